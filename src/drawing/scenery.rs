//! The sky, decorations, terrain, contact shadows and the marks of impacts.

use super::node::{Content, Drawing, Group};
use crate::base::geometry::{Color, Transform, Vec2, vec2};
use crate::film::{Shadow, Still};
use crate::model::prop::{Geometry, Stroke};
use crate::model::scene::scenery::Depth;
use crate::model::theme::Theme;

/// Scene pixels of turf on terrain that faces up.
const TURF: f64 = 7.0;
const SHADOW_OPACITY: f64 = 0.42;
/// Scene pixels from the middle of a mark to its longest spike, at its largest.
const MARK_RADIUS: f64 = 62.0;
const MARK_SPIKES: u8 = 8;
/// The corners of a mark in turn, as shares of its radius: a long spike, a valley, a short spike, a valley.
const MARK_PROFILE: [f64; 4] = [1.0, 0.42, 0.74, 0.42];
const MARK_FILL: Color = Color::hex(0xfff3b0ff);
const MARK_OUTLINE: Stroke = Stroke { color: Color::hex(0xff8c1aff), width: 4.0 };

pub(super) fn sky(drawing: &mut Drawing, still: &Still) {
    if let Some(sky) = still.set.scenery.sky {
        drawing.begin(Group::Sky);
        drawing.add(Content::Sky(sky), &Transform::IDENTITY);
    }
}

pub(super) fn decorations(drawing: &mut Drawing, still: &Still, view: &Transform, depth: Depth) {
    let camera = view.inverse().apply(drawing.bounds().center());
    for (index, piece) in
        still.set.scenery.decorations.iter().enumerate().filter(|(_, piece)| piece.depth == depth)
    {
        let placed =
            Transform { origin: camera.lerp(piece.transform.origin, piece.parallax), ..piece.transform };
        drawing.begin(Group::Decoration(index));
        drawing.add(Content::Prop(piece.art.clone()), &view.after(&placed));
    }
}

/// Earth, with turf on the sides that face up. A piece that rests on another covers the turf under it.
pub(super) fn terrain(drawing: &mut Drawing, still: &Still, view: &Transform, theme: &Theme) {
    let strip = |&(a, b): &(Vec2, Vec2)| vec![a, b, b + vec2(0.0, TURF), a + vec2(0.0, TURF)];
    for ground in &still.set.terrain {
        drawing.begin(Group::Entity(ground.entity));
        for earth in [ground.outline.clone()].into_iter().chain(ground.bases.iter().map(strip)) {
            drawing.add(Content::Tile(Geometry::Polygon(earth), theme.stage.terrain_color), view);
        }
        for turf in ground.tops.iter().map(strip) {
            drawing.add(Content::Tile(Geometry::Polygon(turf), theme.stage.terrain_top_color), view);
        }
    }
}

pub(super) fn shadows(drawing: &mut Drawing, still: &Still, view: &Transform) {
    for Shadow { caster, outline, nearness } in &still.shadows {
        drawing.begin(Group::Shadow(*caster));
        drawing.fill(
            &Geometry::Polygon(outline.clone()),
            view,
            Color::BLACK.faded(SHADOW_OPACITY * nearness),
        );
    }
}

/// A star that bursts where a blow has just landed.
pub(super) fn impact_marks(drawing: &mut Drawing, still: &Still, view: &Transform) {
    if !still.set.scenery.marks_impacts {
        return;
    }
    for mark in &still.impacts {
        drawing.begin(Group::Impacts(mark.tick));
        let age = mark.age;
        // It grows to its full size in the first third of its time, and shrinks ever faster towards the end.
        let growing = 0.6 + 0.4 * (age * 3.0).min(1.0);
        let shrinking = 1.0 - age * age * age * 0.7;
        let radius = MARK_RADIUS * growing * shrinking;
        let corner = |index: u8| {
            let degrees = 12.0 + 180.0 * f64::from(index) / f64::from(MARK_SPIKES);
            let length = radius * MARK_PROFILE[usize::from(index) % MARK_PROFILE.len()];
            mark.point + Vec2::from_degrees(degrees) * length
        };
        let star = Geometry::Polygon((0..2 * MARK_SPIKES).map(corner).collect());
        drawing.draw(&star, view, Some(MARK_FILL), Some(MARK_OUTLINE));
    }
}
