//! The moments between two ticks. Whatever can't be blended is as it is in the earlier one.

use super::shadows::Shadow;
use super::still::{Art, FigureStill, Still};
use crate::base::geometry::{Transform, Vec2};
use crate::sim::{IMPACT_MARK_TICKS, Outlet};

impl Still {
    /// `next` is a tick later, and `share` is from 0 to 1.
    pub(super) fn blended(&self, next: &Self, share: f64) -> Self {
        let mut still = self.clone();
        for entity in &mut still.entities {
            let Some(later) = next.entity(entity.id) else { continue };
            entity.transform = transform_between(&entity.transform, &later.transform, share);
            if let (Art::Figure(figure), Art::Figure(later)) = (&mut entity.art, &later.art) {
                figure.move_toward(later, share);
            }
        }
        for shadow in &mut still.shadows {
            if let Ok(place) = next.shadows.binary_search_by_key(&shadow.caster, |later| later.caster) {
                shadow.move_toward(&next.shadows[place], share);
            }
        }
        for link in &mut still.links {
            if let Ok(place) = next.links.binary_search_by_key(&link.id, |later| later.id) {
                move_points(&mut link.ends, &next.links[place].ends, share);
                move_points(&mut link.line, &next.links[place].line, share);
            }
        }
        for (outlet, glow) in &mut still.glows {
            if let Some(later) = from_outlet(&next.glows, *outlet) {
                glow.from = glow.from.lerp(later.from, share);
                move_points(&mut glow.ends, &later.ends, share);
            }
        }
        for (outlet, spray) in &mut still.sprays {
            let later = from_outlet(&next.sprays, *outlet).into_iter().flat_map(|later| &later.drops);
            for (drop, later) in
                spray.drops.iter_mut().zip(later).filter(|(drop, later)| drop.age < later.age)
            {
                drop.position = drop.position.lerp(later.position, share);
            }
        }
        for impact in &mut still.impacts {
            impact.age += share / f64::from(IMPACT_MARK_TICKS);
        }
        still
    }
}

fn from_outlet<T>(emissions: &[(Outlet, T)], outlet: Outlet) -> Option<&T> {
    emissions.iter().find(|(known, _)| *known == outlet).map(|(_, emission)| emission)
}

/// An axis turns, and doesn't shrink on the way. A prop that is mirrored in that tick only moves.
fn transform_between(from: &Transform, to: &Transform, share: f64) -> Transform {
    let origin = from.origin.lerp(to.origin, share);
    if from.handedness() != to.handedness() {
        return Transform { origin, ..*from };
    }
    let axis = |from: Vec2, to: Vec2| {
        let length = from.length() + (to.length() - from.length()) * share;
        from.lerp(to, share).direction().map_or(from, |direction| direction * length)
    };
    Transform { origin, x_axis: axis(from.x_axis, to.x_axis), y_axis: axis(from.y_axis, to.y_axis) }
}

impl FigureStill {
    fn move_toward(&mut self, later: &Self, share: f64) {
        self.pose = self.pose.blended(&later.pose, share);
        self.bearing = self.bearing.blended(&later.bearing, share);
        self.look = self.look.lerp(later.look, share);
        self.face = self.face.blended(&later.face, share);
        self.head = self.head.lerp(later.head, share);
    }
}

impl Shadow {
    fn move_toward(&mut self, later: &Self, share: f64) {
        self.nearness += (later.nearness - self.nearness) * share;
        // At an edge it gains or loses points.
        if self.outline.len() == later.outline.len() {
            move_points(&mut self.outline, &later.outline, share);
        }
    }
}

fn move_points(points: &mut [Vec2], later: &[Vec2], share: f64) {
    for (point, later) in points.iter_mut().zip(later) {
        *point = point.lerp(*later, share);
    }
}
