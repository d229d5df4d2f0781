//! Checking that the things and the cast can start as their lines say.

use super::inventory::Inventory;
use super::lints;
use super::script::{Place, Script, Who};
use crate::json::Finding;
use crate::model::scene::Stance;

pub(super) fn check(script: &Script, inventory: &Inventory, findings: &mut Vec<Finding>) {
    for who in script.all() {
        findings.extend(check_holding(script, inventory, who));
        findings.extend(check_place(script, inventory, who));
    }
}

fn check_holding(script: &Script, inventory: &Inventory, figure: Who) -> Option<Finding> {
    let held = script[figure].holds.as_ref()?;
    let thing = &script[held.what];
    let (cause, remedy) = match inventory.item(script, held.what)?.hindrance() {
        Some(hindrance) => (hindrance, "name something smaller"),
        None if thing.place.is_some() => ("has a place of its own", "remove that place, or this detail"),
        None => return None,
    };
    let problem = format!("{} can't hold {}, which {cause}", script[figure].name, thing.called());
    Some(lints::CONFLICTING_LINES.at(held.span.clone(), problem, remedy))
}

/// What decides where a member is.
pub(super) fn anchor_of(script: &Script, who: Who) -> Option<Who> {
    script[who].place().and_then(Place::anchor).or_else(|| script.first_holder(who))
}

fn check_place(script: &Script, inventory: &Inventory, who: Who) -> Option<Finding> {
    let member = &script[who];
    let place = member.place.as_ref()?;
    let conflict = |problem: String, remedy: &str| {
        Some(lints::CONFLICTING_LINES.at(place.span.clone(), problem, remedy))
    };
    let Some(anchor) = place.what.anchor() else {
        let stance = member.stance?;
        return conflict(
            format!("{} can't be {stance} while offstage", member.name),
            "remove one of the two",
        );
    };
    let chain = std::iter::successors(Some(anchor), |at| anchor_of(script, *at)).take(script.members.len());
    if chain.clone().any(|at| at == who) {
        // Of those in a circle, only the last that has a place is reported.
        if chain.filter(|at| script[*at].place.is_some()).any(|at| at > who) {
            return None;
        }
        let problem = match anchor == who {
            true => format!("{} is placed by its own place", member.called()),
            false => format!(
                "{} is placed by {}, whose own place depends on this",
                member.called(),
                script[anchor].called()
            ),
        };
        return conflict(problem, "leave this place out");
    }
    let Place::On(host) = place.what else { return None };
    if let Some(holder) = script.first_holder(host) {
        let problem =
            format!("nothing can start on {}, which {} holds", script[host].called(), script[holder].name);
        return conflict(problem, "put it on something else");
    }
    let is_on_it = |other: &Who| script[*other].place() == Some(place.what);
    let earlier = Vec::from_iter(script.cast().take_while(|other| *other < who).filter(is_on_it));
    let is_lain_on = earlier.iter().chain([&who]).any(|figure| script[*figure].stance == Some(Stance::Lying));
    let item =
        inventory.item(script, host).filter(|item| item.0.prop().is_some() && script.is_figure(who))?;
    let room = if is_lain_on { 1 } else { item.room_for_sitters() };
    if earlier.len() < room {
        return None;
    }
    let last = earlier.last()?;
    conflict(
        format!("{} has no room left, since {} is on it", script[host].called(), script[*last].name),
        "list another seat",
    )
}
