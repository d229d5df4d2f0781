//! Lowers a `.clip` document to its model.

use std::ops::RangeInclusive;

use super::lints;
use super::model::{Clip, Key, PartialPose, PosePart};
use crate::base::geometry::{Vec2, vec2};
use crate::base::words::Keyword;
use crate::json::{Finding, Findings, Member, Node, Object, limits};

pub(crate) const MAX_SECONDS: f64 = 3600.0;
/// Two turns either way.
pub(crate) const MAX_DEGREES: f64 = 720.0;
/// Leg lengths.
pub(crate) const MAX_LEGS: f64 = 3.0;
/// Seconds.
pub(crate) const DEFAULT_RELEASE: f64 = 0.3;
const MIN_DURATION: f64 = 0.05;
/// Seconds. Playback divides by the length of a `repeat`.
const MIN_TIME_RANGE: f64 = 0.01;

const TOP_KEYS: &[&str] = &[
    "version",
    "clip_name",
    "side_on",
    "moves_prop",
    "duration",
    "release",
    "repeat",
    "limb",
    "strike",
    "keys",
    "front_keys",
];

impl Clip {
    pub fn read(root: Node<'_>, findings: &mut Findings) -> Result<Self, Finding> {
        let root = root.envelope("clip", findings)?;
        root.report_near_misses(TOP_KEYS, findings);
        let mut reader = Reader { findings };
        let keys = reader.keys(root, "keys")?;
        let front_keys = reader.keys(root, "front_keys")?;
        let Some(last_time) = keys.last().map(|key| key.time) else {
            return Err(lints::INVALID_CLIP_VALUE.at(
                root.get("keys").map_or(root.opening(), Node::span),
                "this clip has no usable \"keys\"",
                r#"add one, such as {"time": 0.3, "pose": {"torso": 40}}"#,
            ));
        };
        let given = |key| root.given_member(key);
        let length = MIN_DURATION..=MAX_SECONDS;
        let release = given("release").and_then(|member| reader.number(member, 0.0..=MAX_SECONDS, "seconds"));
        let release = release.unwrap_or(DEFAULT_RELEASE);
        let duration = given("duration").and_then(|member| reader.number(member, length, "seconds"));
        let limb = given("limb").and_then(|member| reader.word(member));
        let strike = given("strike").and_then(|member| match limb {
            Some(_) => reader.time_range(member, last_time),
            None => reader.reject(member, "add a \"limb\" that strikes"),
        });
        let name = given("clip_name").and_then(|member| {
            member.value.as_str().or_else(|| reader.reject(member, "write text in quotes"))
        });
        let [is_side_on, moves_prop] =
            ["side_on", "moves_prop"].map(|key| given(key).and_then(|member| reader.flag(member)));
        Ok(Self {
            name: name.unwrap_or_default().into(),
            keys,
            front_keys,
            is_side_on: is_side_on.unwrap_or(false) || limb.is_some(),
            moves_prop: moves_prop.unwrap_or(false),
            release,
            duration: duration.unwrap_or((last_time + release).clamp(MIN_DURATION, MAX_SECONDS)),
            repeat: given("repeat").and_then(|member| reader.time_range(member, last_time)),
            limb,
            strike,
        })
    }
}

/// Each method reports what is wrong and returns `None`.
struct Reader<'a> {
    findings: &'a mut Findings,
}

impl Reader<'_> {
    fn reject<T>(&mut self, member: Member<'_>, remedy: &str) -> Option<T> {
        let problem = format!("{} is {}, so it is left out", member.quoted_key(), member.value.quoted());
        self.findings.push(lints::INVALID_CLIP_VALUE.at(member.value.span(), problem, remedy));
        None
    }

    fn number(&mut self, member: Member<'_>, range: RangeInclusive<f64>, unit: &str) -> Option<f64> {
        let number = member.value.as_f64().filter(|number| range.contains(number));
        number.or_else(|| {
            self.reject(member, &format!("write {unit} from {} to {}", range.start(), range.end()))
        })
    }

    fn flag(&mut self, member: Member<'_>) -> Option<bool> {
        member.value.as_bool().or_else(|| self.reject(member, "write true or false"))
    }

    fn word<K: Keyword>(&mut self, member: Member<'_>) -> Option<K> {
        let text = member.value.as_str().unwrap_or_default();
        K::parse(text).or_else(|| self.reject(member, &K::advice(text)))
    }

    /// An axis that is left out is 0.
    fn point(&mut self, member: Member<'_>, most: f64) -> Option<Vec2> {
        let axis = |key| match member.value.as_object()?.get(key) {
            Some(node) => node.as_f64().filter(|number| number.abs() <= most),
            None => Some(0.0),
        };
        if let Some(object) = member.value.as_object() {
            object.report_near_misses(&["x", "y"], self.findings);
        }
        let remedy = format!("write {{\"x\": number, \"y\": number}}, each from -{most} to {most}");
        axis("x").zip(axis("y")).map(|(x, y)| vec2(x, y)).or_else(|| self.reject(member, &remedy))
    }

    /// A stretch of the clip's time.
    fn time_range(&mut self, member: Member<'_>, last_time: f64) -> Option<RangeInclusive<f64>> {
        let time = |key| member.value.as_object()?.get(key)?.as_f64();
        let is_valid =
            |(from, to): &(f64, f64)| *from >= 0.0 && to - from >= MIN_TIME_RANGE && *to <= last_time;
        let remedy = format!("write {{\"from\": seconds, \"to\": later seconds}}, from 0 to {last_time}");
        let part = time("from").zip(time("to")).filter(is_valid);
        part.map(|(from, to)| from..=to).or_else(|| self.reject(member, &remedy))
    }

    fn keys(&mut self, root: Object<'_>, name: &str) -> Result<Vec<Key>, Finding> {
        let mut keys = Vec::<Key>::new();
        let Some(member) = root.given_member(name) else { return Ok(keys) };
        let Some(nodes) = member.value.as_array().or_else(|| self.reject(member, "write a list")) else {
            return Ok(keys);
        };
        limits::count(nodes.len(), limits::CLIP_KEYS, "keys in a clip", member.key_span())?;
        for node in nodes {
            let key = self.key(node, keys.last().map(|key| key.time));
            keys.extend(key);
        }
        Ok(keys)
    }

    fn key(&mut self, node: Node<'_>, earlier: Option<f64>) -> Option<Key> {
        let members = node.as_object().and_then(|key| Some((key, key.member("time")?, key.child("pose")?)));
        let Some((key, time_member, pose)) = members else {
            let problem = "this key is left out";
            let remedy = "give it a \"time\", and a \"pose\" in braces";
            self.findings.push(lints::INVALID_CLIP_VALUE.at(node.span(), problem, remedy));
            return None;
        };
        key.report_repeats(self.findings);
        key.report_near_misses(&["time", "ease", "pose", "mood"], self.findings);
        let time = self.number(time_member, 0.0..=MAX_SECONDS, "seconds")?;
        if let Some(earlier) = earlier.filter(|earlier| time <= *earlier) {
            return self.reject(time_member, &format!("write a time after {earlier}, or reorder the keys"));
        }
        let ease = key.given_member("ease").and_then(|member| self.word(member)).unwrap_or_default();
        let mood = key.given_member("mood").and_then(|member| self.word(member));
        Some(Key { time, ease, pose: self.pose(pose), mood })
    }

    fn pose(&mut self, object: Object<'_>) -> PartialPose {
        object.report_repeats(self.findings);
        let mut pose = PartialPose::default();
        for member in object.distinct_members().filter(|member| !member.value.is_null()) {
            let Some(part) = PosePart::parse(member.key) else {
                let problem = format!("{} is not a part of the body", member.quoted_key());
                let remedy = PosePart::advice(member.key);
                self.findings.push(lints::UNKNOWN_BODY_PART.at(member.key_span(), problem, remedy));
                continue;
            };
            let mut angle = || self.number(member, -MAX_DEGREES..=MAX_DEGREES, "degrees");
            match part {
                PosePart::Torso => pose.torso = angle(),
                PosePart::Head => pose.head = angle(),
                PosePart::LeftUpperArm => pose.upper_arms.left = angle(),
                PosePart::RightUpperArm => pose.upper_arms.right = angle(),
                PosePart::LeftForearm => pose.forearms.left = angle(),
                PosePart::RightForearm => pose.forearms.right = angle(),
                PosePart::Hip => pose.hip = self.point(member, MAX_LEGS),
                PosePart::LeftFoot => pose.feet.left = self.point(member, MAX_LEGS),
                PosePart::RightFoot => pose.feet.right = self.point(member, MAX_LEGS),
                PosePart::Look => pose.look = self.point(member, 1.0),
            }
        }
        pose
    }
}
