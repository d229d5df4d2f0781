//! Finding room for a prop that is let go. It was not solid while it was held, and may have been poked into a wall or
//! right through it.

use super::physics::{SOLVER_REACH, Shape, World};
use crate::base::geometry::{Transform, Vec2, mean};
use crate::model::scene::Object;

/// Moves a prop to the nearest free place that is on the same side of every wall as its holder's `chest`.
pub(super) fn move_clear_of_terrain(prop: &mut Object, chest: Vec2, world: &World) {
    /// How many distances are tried, each in this many directions.
    const RINGS: u8 = 24;
    const DIRECTIONS: u8 = 16;
    /// How many rotations are tried, in half a turn.
    const ROTATIONS: u8 = 12;

    let shape = Shape::of_prop(prop);
    let outline = prop.outline();
    let middle = mean(&outline);
    let held_at = prop.transform().apply(middle);
    let placed =
        |center: Vec2, degrees: f64| center - Transform::new(Vec2::ZERO, degrees, prop.scale).apply(middle);
    let is_free = |&(center, degrees): &(Vec2, f64)| {
        world.wall_between(chest, center).is_none()
            && world.is_clear_of_fixtures(&shape, placed(center, degrees), Vec2::from_degrees(degrees))
    };
    if is_free(&(held_at, prop.rotation_deg)) {
        return;
    }
    let size = prop.bounds().longest_side();
    let farthest = held_at.distance(chest) + size;
    let around = |center: Vec2, degrees: f64| {
        (0..=RINGS).flat_map(move |ring| {
            let share = f64::from(ring) / f64::from(RINGS);
            let step = 360.0 / f64::from(DIRECTIONS);
            (0..DIRECTIONS).map(move |way| {
                let direction = Vec2::from_degrees(f64::from(way) * step - 90.0);
                (center + direction * (farthest * share * share), degrees)
            })
        })
    };
    // In a narrow place it may only fit another way round.
    let turned =
        (0..ROTATIONS).flat_map(|turns| around(chest, 180.0 / f64::from(ROTATIONS) * f64::from(turns)));
    let (center, degrees) =
        around(held_at, prop.rotation_deg).chain(turned).find(is_free).unwrap_or((chest, prop.rotation_deg));
    let position = placed(center, degrees);
    if position.length() < SOLVER_REACH {
        prop.position = position;
        prop.rotation_deg = degrees;
    }
}
