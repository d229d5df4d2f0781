//! The sky or the room, decorations, terrain, contact shadows and the marks of impacts.

use super::node::{Content, Drawing, Group};
use crate::base::geometry::{Color, Rect, Transform, Vec2, vec2};
use crate::film::{Shadow, Still, TURF_DEPTH};
use crate::model::prop::{Geometry, Stroke};
use crate::model::scene::scenery::Depth;
use crate::model::theme::Theme;

/// Scene pixels that a room goes on for beyond its floor, to the sides and down.
const ROOM_REACH: f64 = 8000.0;
/// The bands of a wall: the scene pixels from the floor to the top of each, and its colour as a mix with the wall's.
const WALL_BANDS: [(f64, Color, f64); 3] =
    [(158.0, Color::WHITE, 0.22), (150.0, Color::BLACK, 0.13), (22.0, Color::WHITE, 0.3)];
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

/// A rail, panelling and a skirting board on the wall, and a floor that has no edge.
pub(super) fn room(drawing: &mut Drawing, still: &Still, view: &Transform, theme: &Theme) {
    let scenery = &still.set.scenery;
    let (Some(wall), Some(floor)) = (scenery.wall, still.set.floor()) else { return };
    let Rect { min, max } = floor.bounds();
    drawing.begin(Group::Wall);
    let mut band = |top: f64, bottom: f64, color| {
        let band = Rect { min: vec2(min.x - ROOM_REACH, top), max: vec2(max.x + ROOM_REACH, bottom) };
        drawing.add(Content::Tile(Geometry::Polygon(band.corners().into()), color), view);
    };
    for (height, tint, amount) in WALL_BANDS {
        band(min.y - height, min.y, wall.mixed(tint, amount));
    }
    let color = scenery.terrain_colors.get(&floor.entity).copied().unwrap_or(theme.stage.terrain_color);
    band(min.y, max.y + ROOM_REACH, color);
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

/// Earth, with turf on the sides that face up unless it has a colour.
pub(super) fn terrain(drawing: &mut Drawing, still: &Still, view: &Transform, theme: &Theme) {
    let strip = |&(a, b): &(Vec2, Vec2)| vec![a, b, b + vec2(0.0, TURF_DEPTH), a + vec2(0.0, TURF_DEPTH)];
    for ground in &still.set.terrain {
        drawing.begin(Group::Entity(ground.entity));
        let color = still.set.scenery.terrain_colors.get(&ground.entity).copied();
        let earth = Geometry::Polygon(ground.outline.clone());
        drawing.add(Content::Tile(earth, color.unwrap_or(theme.stage.terrain_color)), view);
        if color.is_some() {
            continue;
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
