//! What the prop editor remembers.

use std::path::Path;

use ratatui::layout::Rect;

use super::holding::HoldingPreview;
use crate::base::geometry::{Rect as Bounds, Transform, Vec2};
use crate::editor::prop::{Mode, PropEditor};
use crate::json::Error;
use crate::tui::env::Env;
use crate::tui::picture::Viewport;
use crate::tui::recovery::Autosaver;

/// Pixels each way from the origin that the canvas shows of a prop with no art.
const EMPTY_ROOM: f64 = 80.0;
/// Pixels from the origin. An anchor that is farther would leave the art too small to see, so it is not framed.
const FARTHEST_FRAMED: f64 = 1e6;

/// What the left button holds. Each remembers where it took hold, so that a drag is one change from there.
#[derive(Clone, Copy)]
pub(super) enum Drag {
    Move {
        grabbed: Vec2,
        from: Vec2,
    },
    TurnAnchor,
    TurnShape {
        grabbed: Vec2,
        center: Vec2,
    },
    ScaleShape {
        grabbed: Vec2,
        center: Vec2,
    },
    /// A box that selects what is in it.
    Lasso {
        grabbed: Vec2,
        area: Bounds,
    },
}

/// Settings that are kept when another file is opened in this screen's place.
#[derive(Clone, Copy)]
pub(super) struct Tools {
    /// How far one key press moves or steps.
    pub step: f64,
    pub show_inactive: bool,
    pub show_collider: bool,
    pub show_hand: bool,
    pub is_fullscreen: bool,
}

pub(in crate::tui) struct PropScreen {
    pub(super) editor: PropEditor,
    pub(super) canvas: Viewport,
    pub(super) holding: HoldingPreview,
    pub(super) tools: Tools,
    pub(super) inspector_row: usize,
    pub(super) drag: Option<Drag>,
    /// Whether the right button is down and has not been dragged.
    pub(super) is_right_click: bool,
    /// Where the mouse was last over the canvas.
    pub(super) pointer: Option<Vec2>,
    /// Where each anchor or shape of the list was last drawn.
    pub(super) rows: Vec<(Rect, usize)>,
    pub(super) autosaver: Autosaver,
}

impl PropScreen {
    pub fn open(path: &Path, finding: Option<usize>, env: &Env) -> Result<Self, Error> {
        let mut editor = PropEditor::open(path, &env.workspace)?;
        if let Some(finding) = finding.and_then(|index| editor.findings.get(index).cloned()) {
            editor.go_to(&finding);
        }
        Ok(Self {
            canvas: Viewport::new(Self::subject(&editor)),
            editor,
            holding: HoldingPreview::new(env.figure.clone()),
            tools: Tools {
                step: 1.0,
                show_inactive: true,
                show_collider: false,
                show_hand: true,
                is_fullscreen: false,
            },
            inspector_row: 1,
            drag: None,
            is_right_click: false,
            pointer: None,
            rows: Vec::new(),
            autosaver: Autosaver::default(),
        })
    }

    /// The art and its anchors, or some room to draw in.
    pub(super) fn subject(editor: &PropEditor) -> Bounds {
        let art = editor
            .prop
            .painted_bounds(&Transform::IDENTITY)
            .unwrap_or(Bounds::at(Vec2::ZERO).grown(EMPTY_ROOM));
        let near = editor.prop.anchors.iter().filter(|anchor| anchor.position.length() < FARTHEST_FRAMED);
        near.map(|anchor| Bounds::at(anchor.position)).fold(art, Bounds::union)
    }

    pub(super) fn shows_preview(&self) -> bool {
        self.editor.mode == Mode::Attach && self.holding.shown
    }
}
