//! A scene's camera: its shots, in order of time. Nothing in a run depends on them.

use serde_json::{Value, json};

use super::entity::EntityId;
use super::reader::Reader;
use super::role::ObjectRole;
use super::{lints, time};
use crate::base::geometry::Vec2;
use crate::base::words::{Keyword, spells};
use crate::json::{Document, Element, Member, Node, Object, limits};

pub(crate) const AUTO: &str = "auto";
pub(crate) const ZOOMS: std::ops::RangeInclusive<f64> = 0.01..=20.0;
/// Seconds.
pub(crate) const LONGEST_MOVE: f64 = 60.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Subject {
    /// Whoever acts or speaks.
    Action,
    Objects(Vec<EntityId>),
    /// The middle of the picture.
    Place(Vec2),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shot {
    /// The tick that it begins at.
    pub at: u32,
    pub subject: Subject,
    /// Without one, it fits its subject.
    pub zoom: Option<f64>,
    /// Zero is a cut.
    pub move_ticks: u32,
}

impl Reader<'_> {
    pub(super) fn shots(&mut self, root: Object<'_>) -> Vec<Shot> {
        let Some(member) = root.given_member("camera") else { return Vec::new() };
        if member.value.as_str().is_some_and(|text| spells(text, AUTO)) {
            return vec![Shot { at: 0, subject: Subject::Action, zoom: None, move_ticks: 0 }];
        }
        let Some(nodes) =
            member.value.as_array().or_else(|| self.invalid(member, "\"auto\" or a list of shots"))
        else {
            return Vec::new();
        };
        let count = limits::count(nodes.len(), limits::SHOTS, "shots in a scene", member.key_span());
        if self.within_limit(count).is_none() {
            return Vec::new();
        }
        let mut shots: Vec<Shot> = Vec::new();
        for node in nodes {
            let Some(shot) = self.shot(node) else { continue };
            if shots.iter().any(|earlier| earlier.at == shot.at) {
                let problem =
                    format!("an earlier shot also begins at {}, and is never seen", time::timestamp(shot.at));
                let start = node.span().start;
                self.findings.push(lints::SIMULTANEOUS_SHOTS.at(
                    start..start + 1,
                    problem,
                    "remove one, or give it another time",
                ));
            }
            shots.push(shot);
        }
        shots.sort_by_key(|shot| shot.at);
        shots
    }

    fn shot(&mut self, node: Node<'_>) -> Option<Shot> {
        let shot = self.object(node, "shot")?;
        self.known_keys(shot, &[&["at", "follow", "position", "zoom", "move"]]);
        let at = shot.given_member("at").map_or(Some(0), |member| self.time(member));
        let zoom = shot.given_member("zoom").and_then(|member| self.number_in(member, ZOOMS));
        let seconds = shot.given_member("move").and_then(|member| self.number_in(member, 0.0..=LONGEST_MOVE));
        let subject = match self.exactly_one(shot, ["follow", "position"])? {
            member if member.key == "position" => Subject::Place(self.point(member)?),
            member => self.followed(member)?,
        };
        Some(Shot { at: at?, subject, zoom, move_ticks: seconds.and_then(time::ticks).unwrap_or(0) })
    }

    fn followed(&mut self, member: Member<'_>) -> Option<Subject> {
        let ids: Vec<_> = match (member.value.as_str(), member.value.as_array()) {
            (Some(AUTO), _) => return Some(Subject::Action),
            (Some(_), _) => vec![member.value],
            (None, Some(ids)) if ids.len() > 0 => ids.collect(),
            _ => return self.invalid(member, "a list of IDs, or \"auto\""),
        };
        let found =
            ids.into_iter().filter_map(|value| self.reference(member.with_value(value), ObjectRole::ALL));
        let mut objects: Vec<_> = found.collect();
        objects.sort_unstable();
        objects.dedup();
        (!objects.is_empty()).then_some(Subject::Objects(objects))
    }
}

/// The tick that a written shot begins at, if its time can be read.
pub(crate) fn start_of(shot: Node<'_>) -> Option<u32> {
    match shot.as_object().and_then(|shot| shot.given("at")) {
        Some(at) => at.as_f64().map_or_else(|| time::parse(at.as_str()?), time::ticks),
        None => Some(0),
    }
}

/// A scene's text with `shot` in place of any that begins at `tick`, or with none there.
pub(crate) fn with_shot(scene: &Document, tick: u32, shot: Option<&Value>) -> Document {
    scene.patched(&scene.edit(|edit, root| {
        let Some(list) = root.get("camera").and_then(Node::as_array) else {
            // An automatic camera stays so until the new shot begins.
            let was_automatic = root.text("camera").is_some_and(|text| spells(text, AUTO)) && tick > 0;
            let first = was_automatic.then(|| json!({"at": 0, "follow": AUTO}));
            let shots = first.into_iter().chain(shot.cloned()).collect();
            edit.set(root, "camera", shots, &["camera", "objects"]);
            return;
        };
        let others: Vec<_> = list.map(start_of).enumerate().filter(|(_, at)| *at != Some(tick)).collect();
        let place = others.iter().position(|(_, at)| *at > Some(tick)).unwrap_or(others.len());
        let mut elements: Vec<_> = others.into_iter().map(|(index, _)| Element::Kept(index)).collect();
        elements.splice(place..place, shot.cloned().map(Element::new));
        edit.set_list(root, "camera", &elements);
    }))
}
