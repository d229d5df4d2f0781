//! Reporting the keys of a shape that have no effect, and those of a prop with nothing to draw.

use std::f64::consts::TAU;

use super::lints;
use super::normalize::PROP_KEYS;
use super::shape_keys::{RADIANS, ShapeKey, ShapeKind, WrittenShape};
use crate::base::words::near_miss;
use crate::json::{Finding, Findings, Member, Object};

/// A key with one of these words in it is probably meant to change the picture.
const TELLING_WORDS: &str = "x y z w h r cx cy rx ry pos position offset origin pivot translate translation \
    transform matrix rotation rotate rot angle skew scale size width height radius diameter center centre point \
    points vertices verts polygon polygons curve hole holes flip flipped mirror mirrored color colour colors \
    colours fill filled stroke outline border thickness opacity alpha modulate tint gradient texture dash dashed \
    cap caps join shadow blend visible hidden closed open";
/// Whatever comes before one of these, the key is a note.
const LABEL_WORDS: [&str; 6] = ["id", "name", "label", "note", "notes", "comment"];
const MAX_LISTED_KEYS: usize = 12;

/// The words of `lineWidth`, `line_width` or `line-width2`.
fn words_of(key: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut is_after_lowercase = false;
    for letter in key.chars() {
        if is_after_lowercase && letter.is_ascii_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
        is_after_lowercase = letter.is_ascii_lowercase();
    }
    spaced.split_whitespace().map(String::from).collect()
}

fn suggests_geometry_or_style(key: &str) -> bool {
    let words = words_of(key);
    let is_note = words.last().is_some_and(|last| LABEL_WORDS.contains(&&**last));
    !is_note && TELLING_WORDS.split(' ').any(|telling| words.iter().any(|word| word == telling))
}

fn no_effect(member: Member<'_>, cause: &str, remedy: impl Into<String>) -> Finding {
    let problem = format!("{} has no effect, because {cause}", member.quoted_key());
    lints::UNREAD_SHAPE_KEY.at(member.key_span(), problem, remedy.into())
}

pub(super) fn report(shape: &WrittenShape<'_>, findings: &mut Findings) {
    let mut counted = 0;
    for member in shape.counted_members() {
        findings.extend(misleading(shape, member));
        counted += 1;
    }
    if counted == shape.object.members().len() {
        return;
    }
    for member in shape.object.distinct_members() {
        match ShapeKey::of(member.key) {
            None if member.key.starts_with('_') => {}
            None => report_unknown(shape, member, findings),
            Some(_) if member.value.is_null() => {}
            Some(key) => findings.extend(passed_over(shape, key, member)),
        }
    }
}

/// For a member that is read, and doesn't do what its author would expect.
fn misleading(shape: &WrittenShape<'_>, member: Member<'_>) -> Option<Finding> {
    let is_circle = || shape.kind() == Some(ShapeKind::Circle);
    match member.key {
        "center" | "radius" if shape.kind().is_some() && !is_circle() => {
            Some(no_effect(member, "only a circle has one", "remove it, or change the points instead"))
        }
        "closed" if member.value.as_bool() == Some(false) && is_circle() && !shape.has(ShapeKey::Points) => {
            Some(no_effect(member, "a circle is always closed", "draw an arc as a line"))
        }
        RADIANS if member.value.as_f64().is_some_and(|angle| angle.abs() > TAU + 1e-3) => {
            let problem = format!("\"rotation\" is in radians, and {} is over a turn", member.value.quoted());
            let remedy = "write \"rotation_deg\" if you meant degrees";
            Some(lints::UNREAD_SHAPE_KEY.at(member.key_span(), problem, remedy))
        }
        _ => None,
    }
}

fn passed_over(shape: &WrittenShape<'_>, key: ShapeKey, member: Member<'_>) -> Option<Finding> {
    match shape.member(key) {
        Some(read) if read.index == member.index => None,
        // Two spellings that agree leave nothing out.
        Some(read) if read.value.fingerprint() == member.value.fingerprint() => None,
        Some(read) => Some(no_effect(
            member,
            &format!("the shape also has {}", read.quoted_key()),
            "keep one of the two",
        )),
        None => {
            let cause = format!("{} is not {}", member.value.quoted(), key.wanted_value());
            Some(no_effect(member, &cause, "mend its value, or start its name with _ if it is your own"))
        }
    }
}

fn report_unknown(shape: &WrittenShape<'_>, member: Member<'_>, findings: &mut Findings) {
    let lacking: Vec<_> =
        ShapeKey::all_spellings().filter(|(_, key)| !shape.has(*key)).map(|(spelling, _)| spelling).collect();
    if near_miss(member.key, lacking.iter().copied()).is_some() {
        shape.object.report_near_miss(member, &lacking, findings);
    } else if suggests_geometry_or_style(member.key) {
        let remedy = "put what it says into the shape's points or colours, or start its name with _";
        findings.push(no_effect(member, "it is not a key that shapes have", remedy));
    }
}

/// Each key once, in its quotes.
fn listed<'a>(members: impl Iterator<Item = Member<'a>>) -> String {
    let mut keys = Vec::new();
    for key in members.map(Member::quoted_key) {
        if keys.contains(&key) {
            continue;
        }
        if keys.len() == MAX_LISTED_KEYS {
            keys.push("…".into());
            break;
        }
        keys.push(key);
    }
    if keys.is_empty() { "none".into() } else { keys.join(", ") }
}

/// For a prop with no shape that can be read. `None` if nothing in it seems meant as art.
pub(super) fn nothing_drawn(root: Object<'_>) -> Option<Finding> {
    let needed = "a \"shape_type\" and \"points\" or a \"radius\", with \"fill_color\", \"outline_color\" and \
                  \"outline_width\" for its look";
    if let Some(list) = root.given_member("shapes") {
        root.children("shapes").next()?;
        let found = listed(root.children("shapes").flat_map(Object::members));
        let problem = format!("no shape can be drawn; the keys found in them are {found}");
        return Some(lints::NOTHING_DRAWN.at(list.key_span(), problem, format!("give each {needed}")));
    }
    let may_be_art = |member: Member<'_>| {
        let is_container = member.value.as_array().is_some() || member.value.as_object().is_some();
        is_container && !PROP_KEYS.contains(&member.key)
    };
    let stranger = root.members().find(|member| may_be_art(*member))?;
    let problem = format!("there is no \"shapes\" to draw; the keys found are {}", listed(root.members()));
    let remedy = format!("list the art under \"shapes\", and give each {needed}");
    Some(lints::NOTHING_DRAWN.at(stranger.key_span(), problem, remedy))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_that_sound_like_art_are_told_from_notes() {
        for key in ["z_index", "strokeOpacity", "OFFSET", "x1", "flip-h", "corner_radius", "self_modulate"] {
            assert!(suggests_geometry_or_style(key), "{key}");
        }
        for key in ["id", "name", "layer_name", "color_name", "locked", "capacity", "zone", ""] {
            assert!(!suggests_geometry_or_style(key), "{key}");
        }
    }
}
