//! The sky, decorations, contact shadows and the marks of impacts.

use super::canvas::Canvas;
use crate::base::geometry::{Color, Transform, Vec2, vec2};
use crate::model::prop::{Geometry, Stroke};
use crate::model::scene::ObjectRole;
use crate::model::scene::scenery::Depth;
use crate::sim::{IMPACT_MARK_TICKS, Run};

/// Scene pixels: how high a thing still casts a shadow from, and how thick that is.
const SHADOW_REACH: f64 = 420.0;
const SHADOW_DEPTH: f64 = 15.0;
const SHADOW_OPACITY: f64 = 0.42;
/// Points along a shadow.
const SHADOW_POINTS: u8 = 12;
/// Scene pixels from the middle of a mark to its longest spike, at its largest.
const MARK_RADIUS: f64 = 62.0;
const MARK_SPIKES: u8 = 8;
/// The corners of a mark in turn, as shares of its radius: a long spike, a valley, a short spike, a valley.
const MARK_PROFILE: [f64; 4] = [1.0, 0.42, 0.74, 0.42];
const MARK_FILL: Color = Color::hex(0xfff3b0ff);
const MARK_OUTLINE: Stroke = Stroke { color: Color::hex(0xff8c1aff), width: 4.0 };

pub(super) fn sky(canvas: &mut Canvas, run: &Run) {
    if let Some(sky) = run.scene().contents().scenery.sky {
        canvas.fill_rows(|share| sky.top.mixed(sky.bottom, share));
    }
}

pub(super) fn decorations(canvas: &mut Canvas, run: &Run, view: &Transform, depth: Depth) {
    let camera = view.inverse().apply(canvas.bounds().center());
    for piece in run.scene().contents().scenery.decorations.iter().filter(|piece| piece.depth == depth) {
        let placed =
            Transform { origin: camera.lerp(piece.transform.origin, piece.parallax), ..piece.transform };
        canvas.shapes(&piece.art.shapes, &view.after(&placed));
    }
}

/// On the terrain under each figure and loose prop. It shrinks and fades as they rise.
pub(super) fn shadows(canvas: &mut Canvas, run: &Run, view: &Transform) {
    if !run.scene().contents().scenery.has_shadows {
        return;
    }
    let objects = run.scene().objects().iter().enumerate();
    let casts = |index: usize, role| {
        role == ObjectRole::Stickman || (role == ObjectRole::Prop && !run.is_carried(index))
    };
    for (index, _) in objects.filter(|(index, object)| casts(*index, object.role())) {
        let bounds = run.steady_bounds(index);
        let Some(ground) = run.terrain_below(bounds.center(), bounds.size().y / 2.0 + SHADOW_REACH) else {
            continue;
        };
        let nearness = (1.0 - (ground.y - bounds.max.y) / SHADOW_REACH).clamp(0.0, 1.0);
        let half_width = (bounds.size().x / 2.0 + 18.0) * (0.5 + 0.5 * nearness);
        // It follows the surface, and ends at an edge or a step.
        let on_surface = |point: u8| {
            let across = Vec2::from_degrees(180.0 * f64::from(point) / f64::from(SHADOW_POINTS));
            let slack = (across.x * half_width).abs() * 0.7 + 2.0;
            let surface = run.terrain_below(ground + vec2(across.x * half_width, -slack), 2.0 * slack)?;
            Some((surface, surface + vec2(0.0, across.y * SHADOW_DEPTH * nearness)))
        };
        let (top, bottom): (Vec<_>, Vec<_>) = (0..=SHADOW_POINTS).filter_map(on_surface).unzip();
        if top.len() > 1 {
            let outline = top.into_iter().chain(bottom.into_iter().rev()).collect();
            canvas.fill(&Geometry::Polygon(outline), view, Color::BLACK.faded(SHADOW_OPACITY * nearness));
        }
    }
}

/// A star that bursts where a blow has just landed.
pub(super) fn impact_marks(canvas: &mut Canvas, run: &Run, view: &Transform) {
    if !run.scene().contents().scenery.marks_impacts {
        return;
    }
    for mark in run.recent_impacts() {
        let age = f64::from(run.tick() - mark.tick) / f64::from(IMPACT_MARK_TICKS);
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
        canvas.draw(&star, view, Some(MARK_FILL), Some(MARK_OUTLINE));
    }
}
