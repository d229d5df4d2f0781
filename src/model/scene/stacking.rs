//! An object's `on`: starting on top of another.

use std::collections::BTreeSet;

use super::entity::{ByEntity, EntityId};
use super::hosts::{Hosts, MAX_DEPTH};
use super::reader::Reader;
use super::{Object as SceneObject, ObjectKind, ObjectRole, Seat, Stance, lints};
use crate::base::escape::excerpt;
use crate::base::geometry::{Vec2, footprint, vec2, vertical_overlap};
use crate::json::{Findings, Object, Span, limits};

pub(super) struct Stacking {
    pub object: EntityId,
    pub host: EntityId,
    /// Whether its own `position` says where on the host it is.
    has_x: bool,
    span: Span,
}

/// Why an object can't start on its host.
struct Misfit {
    cause: &'static str,
    remedy: &'static str,
}

impl Reader<'_> {
    pub(super) fn stacking(&mut self, object: EntityId, entry: Object<'_>) -> Option<Stacking> {
        let member = entry.given_member("on")?;
        let host = self.reference(member, &[ObjectRole::Prop, ObjectRole::Terrain])?;
        Some(Stacking { object, host, has_x: entry.given("position").is_some(), span: member.value.span() })
    }

    /// An object that is `on` another needs no `y`, and no `position` at all to be in the middle.
    pub(super) fn position(&mut self, entry: Object<'_>) -> Option<Vec2> {
        if entry.given("on").is_some() {
            let Some(position) = entry.given("position") else { return Some(Vec2::ZERO) };
            let only_x =
                position.as_object().filter(|it| it.get("y").is_none()).and_then(|it| it.member("x"));
            if let Some(x) = only_x {
                return Some(vec2(self.number_in(x, -limits::COORDINATE..=limits::COORDINATE)?, 0.0));
            }
        }
        self.required(entry, "position").and_then(|member| self.point(member))
    }
}

/// Moves each object onto its host, the lowest first. `is_carried` says whether a prop starts held or mounted.
pub(super) fn settle(
    stackings: Vec<Stacking>,
    objects: &mut ByEntity<SceneObject>,
    is_carried: impl Fn(EntityId) -> bool,
    findings: &mut Findings,
) {
    let hosts = Hosts::new(objects, stackings.iter().map(|stacking| (stacking.object, stacking.host)));
    let mut ordered: Vec<_> = stackings.into_iter().map(|it| (hosts.depth_on(it.host), it)).collect();
    ordered.sort_by_key(|(depth, _)| *depth);
    let mut taken_seats = BTreeSet::new();
    for (depth, stacking) in ordered {
        let host = &objects[stacking.host].clone();
        let placed = if depth > MAX_DEPTH {
            Err(Misfit {
                cause: "the objects under it go round in a circle, or are more than 64 deep",
                remedy: "take one of them off",
            })
        } else if is_carried(stacking.host) {
            Err(Misfit {
                cause: "that is held or mounted",
                remedy: "use \"mounted_on\" to have it carried along",
            })
        } else if host.role() == ObjectRole::Prop && is_seated(&objects[stacking.object]) {
            take_seat(&stacking, objects, &mut taken_seats)
        } else {
            place_on(&objects[stacking.object], host, stacking.has_x)
        };
        match placed {
            Ok(position) => objects[stacking.object].position = position,
            Err(Misfit { cause, remedy }) => {
                let problem = format!("this can't start on \"{}\": {cause}", excerpt(&host.id));
                findings.push(lints::INVALID_STACKING.at(stacking.span, problem, remedy));
            }
        }
    }
}

fn is_seated(object: &SceneObject) -> bool {
    matches!(object.kind, ObjectKind::Stickman { stance: Stance::Sitting | Stance::Lying, .. })
}

/// Gives a figure the free seat that is nearest to its `position`, or else one that it faces the right way for.
/// Returns where its feet are then. `taken` has each host with the places in its list of seats.
fn take_seat(
    stacking: &Stacking,
    objects: &mut ByEntity<SceneObject>,
    taken: &mut BTreeSet<(EntityId, usize)>,
) -> Result<Vec2, Misfit> {
    let host = objects[stacking.host].clone();
    let position = objects[stacking.object].position;
    let ObjectKind::Stickman { figure, facing, stance, seat, .. } = &mut objects[stacking.object].kind else {
        return Ok(position);
    };
    let floor_y = host.bounds().max.y;
    let seats = host.seats(&host.transform(), figure, *stance, floor_y).into_iter().enumerate();
    let unfitness = |it: &Seat| {
        if stacking.has_x { (it.surface.x - position.x).abs() } else { f64::from(it.facing != *facing) }
    };
    let free = seats.filter(|(index, _)| !taken.contains(&(stacking.host, *index)));
    let (index, chosen) = free
        .min_by(|(_, a), (_, b)| unfitness(a).total_cmp(&unfitness(b)))
        .ok_or(Misfit { cause: "it has no free seat", remedy: "put the figure on something else" })?;
    taken.insert((stacking.host, index));
    *seat = Some((stacking.host, chosen));
    *facing = chosen.facing;
    Ok(vec2(chosen.stand_x, floor_y).tidy())
}

/// The position at which an object rests on its host.
fn place_on(object: &SceneObject, host: &SceneObject, has_x: bool) -> Result<Vec2, Misfit> {
    let is_figure = object.role() == ObjectRole::Stickman;
    if is_figure && host.fixing().is_passable {
        return Err(Misfit {
            cause: "a figure would stand in front of it",
            remedy: "give the figure the \"stance\" \"sitting\" or \"lying\"",
        });
    }
    let across = if has_x { 0.0 } else { host.bounds().center().x - object.bounds().center().x };
    let moved = SceneObject { position: object.position + vec2(across, 0.0), ..object.clone() };
    let parts =
        if is_figure { vec![footprint(moved.position)] } else { moved.placed_parts(&moved.transform()) };
    let solids = host.placed_parts(&host.transform());
    let pairs = parts.iter().flat_map(|part| solids.iter().map(move |solid| (part, solid)));
    let drop = pairs.filter_map(|(part, solid)| Some(vertical_overlap(part, solid)?.start)).reduce(f64::min);
    let drop = drop.ok_or(Misfit {
        cause: "it is not over that",
        remedy: "change its \"position\", or leave that out to have it in the middle",
    })?;
    Ok((moved.position + vec2(0.0, drop)).tidy())
}
