//! Composing one still of a run.

use super::bubble::Bubble;
use super::node::{Content, Drawing, Group};
use super::stickman::Stickman;
use super::text::Typeface;
use super::{machinery, overlay, scenery};
use crate::base::geometry::{Color, Rect, Transform, Vec2, vec2};
use crate::film::{Art, Entity, FigureStill, Overlay, Still, bubble_zoom};
use crate::model::prop::{Geometry, Stroke};
use crate::model::scene::scenery::Depth;
use crate::model::scene::{EntityId, time};
use crate::model::theme::Theme;

/// Scene pixels to each side of the picture from which a figure is heard. Its bubble is then at the edge.
const EARSHOT: f64 = 700.0;
/// Picture pixels between the edge and the timestamp.
const BADGE_MARGIN: f64 = 12.0;

#[derive(Clone, Copy)]
pub(crate) struct Stage<'a> {
    pub still: &'a Still,
    pub theme: &'a Theme,
    /// From the scene to the picture.
    pub view: Transform,
    pub areas: bool,
    /// Whether to show the still's plans, as paths, waypoints and drop lines.
    pub paths: bool,
}

impl<'a> Stage<'a> {
    pub fn new(still: &'a Still, theme: &'a Theme, view: Transform, overlay: Overlay) -> Self {
        let is_shown = overlay == Overlay::Shown;
        Self { still, theme, view, areas: is_shown, paths: is_shown }
    }

    /// Everything but the clock.
    pub fn compose(&self, size: [u32; 2]) -> Drawing {
        let mut drawing = Drawing::new(size);
        self.scenery(&mut drawing);
        self.labels(&mut drawing);
        if self.paths {
            overlay::badges(&mut drawing, &self.still.plans, &self.view, self.theme);
        }
        self.bubbles(&mut drawing);
        drawing
    }

    /// Everything but text: the backdrop, areas, terrain, props, figures and the foreground, each in file order.
    pub fn scenery(&self, drawing: &mut Drawing) {
        let Self { still, theme, view, .. } = self;
        scenery::sky(drawing, still);
        scenery::room(drawing, still, view, theme);
        scenery::decorations(drawing, still, view, Depth::Behind);
        if self.areas {
            self.area_boxes(drawing);
        }
        scenery::terrain(drawing, still, view, theme);
        scenery::shadows(drawing, still, view);
        machinery::lines(drawing, still, view);
        self.loose_props(drawing);
        machinery::pins(drawing, still, view);
        if self.areas {
            machinery::guides(drawing, still, view, theme);
        }
        if self.paths {
            overlay::paths(drawing, &still.plans, view, theme);
        }
        for (id, figure) in still.figures() {
            self.figure(drawing, id, figure);
        }
        machinery::emissions(drawing, still, view, theme);
        scenery::impact_marks(drawing, still, view);
        scenery::decorations(drawing, still, view, Depth::Front);
        drawing.begin(Group::Other);
    }

    fn area_boxes(&self, drawing: &mut Drawing) {
        for entity in &self.still.entities {
            if let Art::Area { outline } | Art::Hidden { outline } = &entity.art {
                self.dashed_box(drawing, entity, outline, self.theme.stage.area_color);
            }
        }
    }

    /// The props that nothing carries, and a placeholder for each that is missing. Passable ones are behind the rest.
    fn loose_props(&self, drawing: &mut Drawing) {
        let is_passable = |entity: &&Entity| matches!(entity.art, Art::Prop { is_passable: true, .. });
        let (behind, in_front): (Vec<_>, Vec<_>) = self.still.entities.iter().partition(is_passable);
        for entity in behind.into_iter().chain(in_front) {
            match &entity.art {
                Art::Prop { is_carried: false, .. } => self.prop(drawing, entity.id),
                Art::Missing { outline, .. } => self.placeholder(drawing, entity, outline),
                _ => {}
            }
        }
    }

    /// A prop, and all that is mounted on it.
    fn prop(&self, drawing: &mut Drawing, host: EntityId) {
        for entity in self.still.set.with_riders(host).filter_map(|id| self.still.entity(id)) {
            if let Art::Prop { prop, .. } = &entity.art {
                drawing.begin(Group::Entity(entity.id));
                drawing.add(Content::Prop(prop.clone()), &self.view.after(&entity.transform));
            }
        }
    }

    /// A box with a cross in it.
    fn placeholder(&self, drawing: &mut Drawing, entity: &Entity, outline: &[Vec2]) {
        let color = self.theme.stage.missing_color;
        self.dashed_box(drawing, entity, outline, color);
        let view = self.view.after(&entity.transform);
        for corner in [vec2(22.0, 22.0), vec2(22.0, -22.0)] {
            drawing.stroke(&Geometry::Line(vec![corner, -corner]), &view, Stroke { color, width: 7.0 });
        }
    }

    /// A figure and what it holds. As in the preview, that is behind it unless its grip says otherwise.
    fn figure(&self, drawing: &mut Drawing, id: EntityId, still: &FigureStill) {
        let FigureStill { figure, pose, facing, bearing, look, face, held, .. } = still;
        if let Some(held) = held.filter(|held| !held.is_in_front) {
            self.prop(drawing, held.prop);
        }
        drawing.begin(Group::Entity(id));
        Stickman { figure, pose, facing: *facing, bearing: *bearing, look: *look, face: *face }
            .draw(drawing, &self.view, self.theme, None);
        if let Some(held) = held.filter(|held| held.is_in_front) {
            self.prop(drawing, held.prop);
        }
    }

    fn dashed_box(&self, drawing: &mut Drawing, entity: &Entity, outline: &[Vec2], color: Color) {
        let outline = Geometry::Polygon(outline.into());
        let view = self.view.after(&entity.transform);
        let line = &self.theme.overlays.style_defaults;
        drawing.begin(Group::Entity(entity.id));
        drawing.fill(&outline, &view, color.faded(0.14));
        drawing.dashed(
            &outline,
            &view,
            Stroke { color, width: line.line_width },
            [line.dash_length, line.dash_gap],
        );
    }

    /// The names of missing props, and with the overlay the IDs of areas and hidden props.
    fn labels(&self, drawing: &mut Drawing) {
        let stage = &self.theme.stage;
        let face = Typeface::new(self.theme.font(&stage.style, None), self.theme.fonts.sizes.asset_badge);
        for entity in &self.still.entities {
            let (text, color, outline) = match &entity.art {
                Art::Missing { reference, outline } => {
                    (reference.rsplit(['/', '\\']).next().unwrap_or_default(), stage.missing_color, outline)
                }
                Art::Area { outline } | Art::Hidden { outline } if self.areas => {
                    (&*entity.name, stage.area_color, outline)
                }
                _ => continue,
            };
            let bounds =
                Rect::around(outline.iter().map(|point| entity.transform.apply(*point))).unwrap_or_default();
            let above =
                self.view.apply(vec2(bounds.center().x, bounds.min.y)) - vec2(0.0, face.line_height() * 0.7);
            if drawing.bounds().grown(200.0).overlaps(Rect::at(above)) {
                drawing.begin(Group::Label(entity.id));
                face.draw(drawing, &face.shortened(text, 240.0), above, color);
            }
        }
    }

    pub fn bubbles(&self, drawing: &mut Drawing) {
        let frame = drawing.bounds().grown(-4.0);
        let zoom = self.view.zoom();
        let face = |(_, it): (_, &FigureStill)| {
            Rect::at(self.view.apply(it.head)).grown(it.figure.head_radius * zoom)
        };
        let faces: Vec<_> = self.still.figures().map(face).filter(|face| face.overlaps(frame)).collect();
        let mut bubbles = Vec::new();
        let mut taken = Vec::new();
        for (id, FigureStill { figure, head, speech, .. }) in self.still.figures() {
            let Some(speech) = speech else { continue };
            let crown = self.view.apply(*head - vec2(0.0, figure.headroom()));
            let reach = vec2(2.0 * EARSHOT, figure.height()) * zoom;
            if Rect::centered(crown, reach).overlaps(drawing.bounds()) {
                let tip = vec2(crown.x.min(frame.max.x).max(frame.min.x), crown.y);
                let bubble_zoom = bubble_zoom(zoom, drawing.bounds().size());
                let mut bubble = Bubble::fitting(speech, tip, bubble_zoom, frame, self.theme);
                bubble.place(&taken, &faces, frame);
                taken.push(bubble.bounds());
                bubbles.push((id, bubble));
            }
        }
        // A tail that has to pass another bubble goes behind it.
        let (displaced, in_place): (Vec<_>, Vec<_>) =
            bubbles.into_iter().partition(|(_, bubble)| bubble.is_displaced());
        for (speaker, bubble) in displaced.iter().rev().chain(&in_place) {
            drawing.begin(Group::Bubble(*speaker));
            bubble.draw(drawing);
        }
    }

    pub fn time_badge(&self, drawing: &mut Drawing) {
        drawing.begin(Group::Clock);
        let style = &self.theme.chrome.timestamp_badge;
        let face = Typeface::new(self.theme.font(style, None), self.theme.fonts.sizes.timestamp_badge);
        let text = time::timestamp(self.still.tick);
        let icon = face.line_height().round();
        let size = vec2(face.width(&text).round() + icon + style.padding * 2.0, icon + style.padding);
        let badge = Rect::sized(vec2(drawing.bounds().max.x - BADGE_MARGIN - size.x, BADGE_MARGIN), size);
        drawing.panel(
            badge,
            style.corner_radius,
            style.bg_color,
            Some(Stroke { color: style.border_color, width: style.border_width }),
        );
        face.draw(drawing, &text, badge.center() + vec2(icon / 2.0, 0.0), style.text_color);

        // A stopwatch, drawn rather than set, because few fonts have one.
        let view = Transform::new(
            vec2(badge.min.x + style.padding + icon * 0.35, badge.center().y + 1.0),
            0.0,
            Vec2::ONE * (icon * 0.27),
        );
        let hand = Geometry::Line(vec![Vec2::ZERO, vec2(0.35, -0.45)]);
        let button = Geometry::Line(vec![vec2(-0.3, -1.4), vec2(0.3, -1.4)]);
        for part in [Geometry::Circle { center: Vec2::ZERO, radius: 1.0 }, hand, button] {
            drawing.stroke(&part, &view, Stroke { color: style.text_color, width: 0.26 });
        }
    }
}
