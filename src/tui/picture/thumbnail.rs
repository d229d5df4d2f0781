//! A picture of one whole asset, for lists and galleries.

use std::sync::Arc;

use ratatui::layout::Rect;

use super::viewport::Viewport;
use crate::base::geometry::Transform;
use crate::drawing::{Stage, Stickman};
use crate::editor::fresh_revision;
use crate::film::{Still, Survey};
use crate::model::prop::Prop;
use crate::model::rig::{Facing, Figure, Pose};
use crate::sim::Run;
use crate::tui::raster::{DrawContext, Mark, Slot};
use crate::tui::surface::Surface;

#[derive(Clone)]
enum Subject {
    Prop(Arc<Prop>),
    Figure(Figure),
    Scene(Arc<Run>),
}

#[derive(Clone)]
pub(in crate::tui) struct Thumbnail {
    subject: Subject,
    identity: u64,
    pub marks: Vec<Mark>,
}

impl Thumbnail {
    fn of(subject: Subject) -> Self {
        Self { subject, identity: fresh_revision(), marks: Vec::new() }
    }

    pub fn prop(prop: Arc<Prop>) -> Self {
        Self::of(Subject::Prop(prop))
    }

    pub fn figure(figure: Figure) -> Self {
        Self::of(Subject::Figure(figure))
    }

    pub fn scene(run: Run) -> Self {
        Self::of(Subject::Scene(Arc::new(run)))
    }

    pub fn show<C>(&self, surface: &mut Surface<'_, C>, slot: Slot, area: Rect) {
        let mut viewport = Viewport::new(match &self.subject {
            Subject::Prop(prop) => prop.painted_bounds(&Transform::IDENTITY).unwrap_or_default(),
            Subject::Figure(figure) => figure.dressed_bounds(&Pose::standing(figure, Facing::Forward)),
            Subject::Scene(run) => Survey::at_a_glance(run, &*surface.env.theme),
        });
        viewport.place(area, surface.env.display);
        surface.picture(slot, &viewport, self.identity, (), &self.marks, || {
            let subject = self.subject.clone();
            move |DrawContext { drawing, view, theme, .. }: &mut DrawContext<'_>| match &subject {
                Subject::Prop(prop) => drawing.art_on(theme.stage.style.bg_color, &prop.shapes, view),
                Subject::Figure(figure) => {
                    let facing = Facing::Forward;
                    let pose = Pose::standing(figure, facing);
                    Stickman::posed(figure, &pose, facing).draw(drawing, view, theme, None)
                }
                Subject::Scene(run) => {
                    Stage { still: &Still::of(run), theme, view: *view, areas: true, paths: false }
                        .scenery(drawing)
                }
            }
        });
    }
}
