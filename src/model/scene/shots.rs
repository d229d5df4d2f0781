//! A scene's camera: its shots. Nothing in a run depends on them.

use serde_json::{Value, json};

use super::entity::EntityId;
use super::reader::Reader;
use super::role::ObjectRole;
use super::start::{START_KEYS, Start, written_tick};
use super::{lints, time};
use crate::base::geometry::Vec2;
use crate::base::words::{Keyword, keywords, spells};
use crate::json::{Document, Element, Member, Node, Object, limits};

pub(crate) const AUTO: &str = "auto";
pub(crate) const ZOOMS: std::ops::RangeInclusive<f64> = 0.01..=20.0;
/// Seconds.
pub(crate) const LONGEST_MOVE: f64 = 60.0;
/// Pixels of a picture whose short side has 720.
pub(crate) const SHAKES: std::ops::RangeInclusive<f64> = 0.0..=200.0;
pub(crate) const SPEEDS: std::ops::RangeInclusive<f64> = 0.05..=8.0;

keywords! {
    #[derive(Default)]
    pub(crate) enum ShotSize {
        /// A figure's head and shoulders.
        Close = "close",
        /// A figure from the waist up.
        Medium = "medium",
        /// All of what it follows.
        #[default]
        Full = "full",
        /// What it follows with its surroundings, or else the whole scene.
        Wide = "wide",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Subject {
    /// Whoever acts or speaks.
    Action,
    /// All that ever happens.
    Everything,
    Objects(Vec<EntityId>),
    /// The middle of the picture.
    Place(Vec2),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shot {
    pub start: Start,
    /// Without one, the camera goes on as it was.
    pub view: Option<View>,
    /// How hard the picture is knocked as it begins.
    pub shake: f64,
    /// Seconds of the run for each of the film, until the next shot.
    pub speed: f64,
}

/// Where a shot points the camera.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct View {
    pub subject: Subject,
    pub size: ShotSize,
    /// Without one, it fits its subject.
    pub zoom: Option<f64>,
    /// Zero is a cut.
    pub move_ticks: u32,
}

impl Reader<'_> {
    pub(super) fn shots(&mut self, root: Object<'_>) -> Vec<Shot> {
        let Some(member) = root.given_member("camera") else { return Vec::new() };
        if member.value.as_str().is_some_and(|text| spells(text, AUTO)) {
            let view = View { subject: Subject::Action, size: ShotSize::Full, zoom: None, move_ticks: 0 };
            return vec![Shot { start: Start::At(0), view: Some(view), shake: 0.0, speed: 1.0 }];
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
            let is_hidden = |earlier: &Shot| earlier.start == shot.start && earlier.view.is_some();
            if shot.view.is_some() && shots.iter().any(is_hidden) {
                let when = match shot.start {
                    Start::At(tick) => format!("at {}", time::timestamp(tick)),
                    Start::When { .. } => "on that event".into(),
                };
                let problem = format!("an earlier shot also begins {when}, and is never seen");
                self.findings.push(lints::SIMULTANEOUS_SHOTS.at(
                    node.opening(),
                    problem,
                    "remove one, or give it another time",
                ));
            }
            shots.push(shot);
        }
        shots
    }

    fn shot(&mut self, node: Node<'_>) -> Option<Shot> {
        let shot = self.object(node, "shot")?;
        self.known_keys(
            shot,
            &[START_KEYS, &["follow", "position", "framing", "zoom", "move", "shake", "speed"]],
        );
        let start = self.start(shot);
        let shake = shot.given_member("shake").and_then(|member| self.number_in(member, SHAKES));
        let speed = shot.given_member("speed").and_then(|member| self.number_in(member, SPEEDS));
        let has_any = |keys: &[&str]| keys.iter().any(|key| shot.given(key).is_some());
        let is_only_an_effect =
            has_any(&["shake", "speed"]) && !has_any(&["follow", "position", "framing", "zoom", "move"]);
        let view = if is_only_an_effect { None } else { Some(self.view(shot)?) };
        Some(Shot { start: start?, view, shake: shake.unwrap_or(0.0), speed: speed.unwrap_or(1.0) })
    }

    fn view(&mut self, shot: Object<'_>) -> Option<View> {
        let size = shot.given_member("framing").and_then(|member| self.word(member)).unwrap_or_default();
        let zoom = shot.given_member("zoom").and_then(|member| self.number_in(member, ZOOMS));
        let seconds = shot.given_member("move").and_then(|member| self.number_in(member, 0.0..=LONGEST_MOVE));
        let has_no_subject = shot.given("follow").is_none() && shot.given("position").is_none();
        let subject = if size == ShotSize::Wide && has_no_subject {
            Subject::Everything
        } else {
            match self.exactly_one(shot, ["follow", "position"])? {
                member if member.key == "position" => Subject::Place(self.point(member)?),
                member => self.followed(member)?,
            }
        };
        Some(View { subject, size, zoom, move_ticks: seconds.and_then(time::ticks).unwrap_or(0) })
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
        let others: Vec<_> = list.map(written_tick).enumerate().filter(|(_, at)| *at != Some(tick)).collect();
        let place = others.iter().position(|(_, at)| *at > Some(tick)).unwrap_or(others.len());
        let mut elements: Vec<_> = others.into_iter().map(|(index, _)| Element::Kept(index)).collect();
        elements.splice(place..place, shot.cloned().map(Element::new));
        edit.set_list(root, "camera", &elements);
    }))
}
