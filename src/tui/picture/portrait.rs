//! A picture of one whole asset, for lists and galleries.

use std::sync::Arc;

use ratatui::layout::Rect;

use super::{Easel, Mark, Slot, Viewport};
use crate::editor::fresh_revision;
use crate::geometry::Transform;
use crate::prop::Prop;
use crate::render::{Frame, Stickman, Survey};
use crate::rig::{Facing, Figure, Pose};
use crate::sim::Run;
use crate::tui::surface::Surface;

#[derive(Clone)]
enum Sitter {
    Prop(Arc<Prop>),
    Figure(Figure),
    Scene(Arc<Run>),
}

#[derive(Clone)]
pub(in crate::tui) struct Portrait {
    sitter: Sitter,
    identity: u64,
    pub marks: Vec<Mark>,
}

impl Portrait {
    fn of(sitter: Sitter) -> Self {
        Self { sitter, identity: fresh_revision(), marks: Vec::new() }
    }

    pub fn prop(prop: Arc<Prop>) -> Self {
        Self::of(Sitter::Prop(prop))
    }

    pub fn figure(figure: Figure) -> Self {
        Self::of(Sitter::Figure(figure))
    }

    pub fn scene(run: Run) -> Self {
        Self::of(Sitter::Scene(Arc::new(run)))
    }

    pub fn show<C>(&self, surface: &mut Surface<'_, C>, slot: Slot, area: Rect) {
        let mut viewport = Viewport::new(match &self.sitter {
            Sitter::Prop(prop) => prop.painted_bounds(&Transform::IDENTITY).unwrap_or_default(),
            Sitter::Figure(figure) => Pose::standing(figure, Facing::Forward).bounds(figure, |_| true),
            Sitter::Scene(run) => Survey::at_a_glance(run, &surface.env.theme),
        });
        viewport.place(area, surface.env.display);
        surface.picture(slot, &viewport, (self.identity, ()), &self.marks, || {
            let sitter = self.sitter.clone();
            move |Easel { canvas, view, theme, .. }: &mut Easel<'_>| match &sitter {
                Sitter::Prop(prop) => canvas.shapes(&prop.shapes, view),
                Sitter::Figure(figure) => Stickman {
                    figure,
                    pose: &Pose::standing(figure, Facing::Forward),
                    facing: Facing::Forward,
                }
                .draw(canvas, view, theme, None),
                Sitter::Scene(run) => {
                    Frame { run, theme, view: *view, areas: true, paths: false }.scenery(canvas)
                }
            }
        });
    }
}
