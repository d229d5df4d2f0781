//! A figure's proportions, and the `.stk` files that change them.

use super::{Bone, Costume, Mood, lints};
use crate::base::geometry::{Color, Vec2};
use crate::base::words::{Keyword, advice};
use crate::json::{Finding, Findings, Member, Node};
use crate::model::sound::Voice;

/// Pixels. No bone or line is longer or wider.
pub(crate) const MAX_LENGTH: f64 = 2000.0;
/// The share of its length that a leg stretches to, so that a knee never locks.
const STRAIGHTEST_LEG: f64 = 0.995;

/// All lengths are in pixels.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Figure {
    pub name: String,
    pub head_radius: f64,
    /// From the shoulders to the underside of the head.
    pub neck: f64,
    pub torso: f64,
    pub upper_arm: f64,
    pub forearm: f64,
    pub thigh: f64,
    pub shin: f64,
    pub line_width: f64,
    /// `None` leaves it to the theme.
    pub color: Option<Color>,
    /// The one that it starts in.
    pub mood: Mood,
    pub voice: Voice,
    pub costume: Costume,
}

impl Default for Figure {
    fn default() -> Self {
        Self { name: "Stickman".into(), ..Self::BUILT_IN }
    }
}

impl Figure {
    /// How the command line names the built-in figure.
    pub const BUILT_IN_NAME: &str = "stickman";
    /// About 300 px tall.
    pub const BUILT_IN: Self = Self {
        name: String::new(),
        head_radius: 25.0,
        neck: 9.0,
        torso: 100.0,
        upper_arm: 64.0,
        forearm: 60.0,
        thigh: 70.0,
        shin: 70.0,
        line_width: 9.0,
        color: None,
        mood: Mood::Neutral,
        voice: Voice::USUAL,
        costume: Costume::NONE,
    };

    /// Without its costume, which takes other files: see [`Figure::read_dressed`].
    pub fn read(root: Node<'_>, findings: &mut Findings) -> Result<Self, Finding> {
        let root = root.envelope("figure", findings)?;
        root.report_near_misses(
            &[
                "version",
                "stickman_name",
                "color",
                "mood",
                "voice",
                "line_width",
                "proportions",
                "wears",
                "skin",
                "face",
            ],
            findings,
        );
        let mut figure = Self::default();
        let mut reject = |member: Member<'_>, expected: &str| findings.push(invalid_value(member, expected));
        let mut lengths = Vec::new();
        for member in root.distinct_members().filter(|member| !member.value.is_null()) {
            match (member.key, member.value.as_str(), member.value.as_object()) {
                ("stickman_name", Some(name), _) => figure.name = name.into(),
                ("stickman_name", ..) => reject(member, "text in quotes"),
                ("color", text, _) => match text.and_then(Color::parse) {
                    Some(color) => figure.color = Some(color),
                    None => reject(member, "a colour such as \"#5CC8FF\""),
                },
                ("mood", text, _) => match text.and_then(Mood::parse) {
                    Some(mood) => figure.mood = mood,
                    None => reject(member, &format!("one of {}", Mood::NAMES.join(", "))),
                },
                ("voice", ..) => figure.voice.read(member, &mut reject),
                ("line_width", ..) => lengths.push(member),
                ("proportions", _, Some(proportions)) => lengths.extend(proportions.distinct_members()),
                ("proportions", ..) => reject(member, "an object of lengths"),
                _ => {}
            }
        }
        if let Some(voice) = root.child("voice") {
            voice.report_near_misses(Voice::KEYS, findings);
        }
        figure.read_lengths(lengths, findings);
        Ok(figure)
    }

    fn read_lengths(&mut self, members: Vec<Member<'_>>, findings: &mut Findings) {
        let mut slots = self.lengths();
        let mut unknown = Vec::new();
        for member in members {
            let min = if member.key == "neck" { 0.0 } else { 1.0 };
            let length = member.value.as_f64().filter(|length| (min..=MAX_LENGTH).contains(length));
            match (slots.iter_mut().find(|(key, _)| *key == member.key), length) {
                (Some((_, slot)), Some(length)) => **slot = length,
                (Some(_), None) => {
                    findings.push(invalid_value(
                        member,
                        &format!("a number of pixels from {min} to {MAX_LENGTH}"),
                    ));
                }
                (None, _) => unknown.push(member),
            }
        }
        for member in unknown {
            let problem = format!("{} is not a proportion", member.quoted_key());
            let remedy = advice(member.key, slots.iter().map(|(key, _)| *key));
            findings.push(lints::UNKNOWN_PROPORTION.at(member.key_span(), problem, remedy));
        }
    }

    pub fn lengths(&mut self) -> [(&'static str, &mut f64); 8] {
        [
            ("head_radius", &mut self.head_radius),
            ("neck", &mut self.neck),
            ("torso", &mut self.torso),
            ("upper_arm", &mut self.upper_arm),
            ("forearm", &mut self.forearm),
            ("thigh", &mut self.thigh),
            ("shin", &mut self.shin),
            ("line_width", &mut self.line_width),
        ]
    }

    /// Every length multiplied, and kept within the limits that a file has.
    pub fn scaled(mut self, factor: f64) -> Self {
        for (_, length) in self.lengths() {
            *length = (*length * factor).clamp(length.min(1.0), MAX_LENGTH);
        }
        self
    }

    /// The head's bone runs from the shoulders to the head's centre.
    pub fn length(&self, bone: Bone) -> f64 {
        match bone {
            Bone::Torso => self.torso,
            Bone::Head => self.neck + self.head_radius,
            Bone::UpperArm(_) => self.upper_arm,
            Bone::Forearm(_) => self.forearm,
            Bone::Thigh(_) => self.thigh,
            Bone::Shin(_) => self.shin,
        }
    }

    /// From the ground to the top of the head, with straight legs.
    pub fn height(&self) -> f64 {
        self.line_width / 2.0 + self.leg() + self.torso + self.neck + 2.0 * self.head_radius
    }

    pub fn leg(&self) -> f64 {
        self.thigh + self.shin
    }

    pub fn arm(&self) -> f64 {
        self.upper_arm + self.forearm
    }

    /// The least Y that a hip above `x` can have without pulling an ankle from its place.
    pub fn highest_hip(&self, x: f64, ankle: Vec2) -> f64 {
        let reach = self.leg() * STRAIGHTEST_LEG;
        let across = ankle.x - x;
        // However far aside the ankle is, the hip stays half a leg above it.
        let height_squared = (reach * reach - across * across).max(reach * reach / 4.0);
        ankle.y - height_squared.sqrt()
    }

    pub fn hand_radius(&self) -> f64 {
        self.line_width * 0.8
    }
}

fn invalid_value(member: Member<'_>, expected: &str) -> Finding {
    let problem =
        format!("{} is {}, so the built-in figure's is used", member.quoted_key(), member.value.quoted());
    lints::INVALID_FIGURE_VALUE.at(member.value.span(), problem, format!("write {expected}"))
}
