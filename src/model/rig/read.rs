//! Lowers a `.stk` document to a [`Figure`].

use super::{Figure, MAX_LENGTH, Mood, lints};
use crate::base::geometry::Color;
use crate::base::words::{Keyword, advice};
use crate::json::{Finding, Findings, Member, Node};
use crate::model::sound::Voice;

const TOP_KEYS: &[&str] = &[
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
];

impl Figure {
    /// Without its costume, which takes other files: see [`Figure::read_dressed`].
    pub fn read(root: Node<'_>, findings: &mut Findings) -> Result<Self, Finding> {
        let root = root.envelope("figure", findings)?;
        root.report_near_misses(TOP_KEYS, findings);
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
}

fn invalid_value(member: Member<'_>, expected: &str) -> Finding {
    let problem =
        format!("{} is {}, so the built-in figure's is used", member.quoted_key(), member.value.quoted());
    lints::INVALID_FIGURE_VALUE.at(member.value.span(), problem, format!("write {expected}"))
}
