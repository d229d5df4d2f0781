//! What the stage remembers.

use std::path::Path;
use std::time::Instant;

use ratatui::layout::{Position, Rect};

use super::activity::{Activity, Pick};
use super::command::Panel;
use super::framing;
use super::palette::Palette;
use crate::base::geometry::{Color, Vec2};
use crate::base::words::Keyword;
use crate::editor::stage::{Mode, OpenedTake, StageEditor};
use crate::film::Track;
use crate::json::Error;
use crate::model::scene::{EntityId, ObjectRole};
use crate::model::theme::Theme;
use crate::tui::env::Env;
use crate::tui::picture::Viewport;
use crate::tui::recovery::Autosaver;

pub(super) const FINISH_FIRST: &str = "finish this first, or cancel it with Esc";

pub(super) struct Playback {
    pub speed: f64,
    /// When the next tick is due, while playing.
    pub due: Option<Instant>,
    /// Whether Play goes on although all is at rest, because it was started then.
    pub is_idling: bool,
    /// Where the timeline was last drawn.
    pub track: Rect,
}

/// The camera's path for one version of the scene.
pub(super) struct Viewfinder {
    /// The scene's text, by which a change is noticed.
    pub text: String,
    pub track: Option<Track>,
}

/// How the screen is shared out.
#[derive(Clone, Copy)]
pub(super) struct ScreenLayout {
    /// Whether the terminal is too small for panes beside the picture.
    pub is_compact: bool,
    pub is_fullscreen: bool,
    /// Whether Play takes the whole of a compact screen.
    pub plays_fullscreen: bool,
}

pub(in crate::tui) struct StageScreen {
    pub(super) editor: StageEditor,
    pub(super) activity: Activity,
    pub(super) viewport: Viewport,
    /// Where placing and picking happen. The mouse and the arrow keys both move it.
    pub(super) cursor: Vec2,
    /// Where the left button last went down.
    pub(super) pressed_at: Position,
    /// How far one key press moves an object.
    pub(super) step: f64,
    pub(super) inspector_row: usize,
    pub(super) palette: Palette,
    pub(super) panel: Panel,
    /// The row of the queue or rule panel.
    pub(super) row: usize,
    pub(super) layout: ScreenLayout,
    pub(super) playback: Playback,
    /// While the stage looks through the camera.
    pub(super) viewfinder: Option<Viewfinder>,
    pub(super) autosaver: Autosaver,
}

impl StageScreen {
    pub fn open(path: &Path, env: &Env) -> Result<Self, Error> {
        StageEditor::open(path, &env.workspace).map(Self::new)
    }

    pub fn open_take(path: &Path, env: &mut Env) -> Result<Self, Error> {
        let OpenedTake { editor, message } = StageEditor::open_take(path, &env.workspace)?;
        if message.is_some() {
            env.message = message;
        }
        Ok(Self::new(editor))
    }

    fn new(editor: StageEditor) -> Self {
        let subject = framing::subject(&editor);
        Self {
            editor,
            activity: Activity::Idle,
            viewport: Viewport::grounded(subject),
            cursor: framing::first_cursor(subject),
            pressed_at: Position::ORIGIN,
            step: 10.0,
            inspector_row: 0,
            palette: Palette::default(),
            panel: Panel::Queue,
            row: 0,
            layout: ScreenLayout { is_compact: false, is_fullscreen: false, plays_fullscreen: true },
            playback: Playback { speed: 1.0, due: None, is_idling: false, track: Rect::default() },
            viewfinder: None,
            autosaver: Autosaver::default(),
        }
    }

    pub(super) fn set_mode(&mut self, mode: Mode) {
        let is_new = mode != self.editor.mode();
        self.activity = Activity::Idle;
        self.editor.set_mode(mode);
        self.playback.is_idling = self.editor.run().tick() > 0 && self.editor.timeline.player.is_finished();
        if is_new && !self.viewport.is_user_adjusted {
            self.viewport.fit(framing::subject(&self.editor));
        }
    }

    /// Whether this is the mode, and nothing is being placed, picked or drafted.
    pub(super) fn is_in(&self, mode: Mode) -> bool {
        self.editor.mode() == mode && matches!(self.activity, Activity::Idle | Activity::Dragging(_))
    }

    pub(super) fn mode_color(&self, theme: &Theme) -> Color {
        match self.editor.mode() {
            Mode::Edit => theme.mode_colors.edit,
            Mode::Direct => theme.mode_colors.direct,
            Mode::Play => theme.mode_colors.play,
        }
    }

    /// Outside Edit, only figures are selected.
    pub(super) fn selectable_roles(&self) -> &'static [ObjectRole] {
        if self.editor.mode() == Mode::Edit { ObjectRole::ALL } else { &[ObjectRole::Stickman] }
    }

    /// The object whose queue is shown. While an action's target is picked, that is still the figure who acts.
    pub(super) fn directed_figure(&self) -> Option<EntityId> {
        match self.activity.pick() {
            Some(Pick::Argument { destination, .. }) => Some(destination.actor()),
            _ => self.editor.selected,
        }
    }

    /// Ends the innermost thing that is going on. A paused run stays paused.
    pub(super) fn escape(&mut self) {
        self.editor.selected = self.directed_figure();
        if self.activity.step_back() {
            return;
        }
        match self.editor.mode() {
            Mode::Play => self.set_mode(Mode::Direct),
            Mode::Edit => self.editor.selected = None,
            Mode::Direct => {}
        }
    }

    /// Selects a row of a figure's queue, and shows that queue.
    pub(super) fn select_action(&mut self, actor: EntityId, row: usize) {
        self.editor.selected = Some(actor);
        self.panel = Panel::Queue;
        self.row = row;
    }

    pub(super) fn select(&mut self, object: Option<EntityId>) {
        self.editor.selected = object;
        self.row = 0;
        let is_hidden =
            |index: &EntityId| !self.editor.run().bounds(*index).overlaps(self.viewport.visible());
        if let Some(index) = object.filter(is_hidden) {
            self.viewport.reveal(self.editor.run().transform(index).origin);
        }
    }
}
