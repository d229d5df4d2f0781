//! An anchor as a file writes it, which may be in a form that the game doesn't read.

use serde_json::Value;

use super::{Anchor, Field, ORIGIN, Role};
use crate::base::escape::excerpt;
use crate::base::geometry::Vec2;
use crate::base::words::{Keyword, nearest, spells};
use crate::json::{Edit, Member, Node, Object, Span};

/// The Godot editor keeps `x` and `y` under the first of these in memory.
const POINT_KEYS: [&str; 2] = ["position", "pos"];
/// Other names that can only mean one field. `rotation` is not one, since Godot's is in radians.
const ALIASES: [(&str, Field); 6] = [
    ("rotation_degrees", Field::Rotation),
    ("rotationdeg", Field::Rotation),
    ("z_offset", Field::ZOffset),
    ("zindexoffset", Field::ZOffset),
    ("hands", Field::Hands),
    ("allowedhands", Field::Hands),
];

/// A member of `anchors` or, if that is a list, an element.
#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    pub key: &'a str,
    pub value: Node<'a>,
    /// `None` in a list.
    pub member: Option<Member<'a>>,
}

impl<'a> Written<'a> {
    pub fn of_member(member: Member<'a>) -> Self {
        Self { key: member.key, value: member.value, member: Some(member) }
    }

    /// One with no ID goes by its role.
    pub fn of_element(element: Object<'a>) -> Self {
        let by_role = match element.get("role").and_then(Node::as_keyword) {
            Some(Role::Pivot) => ORIGIN,
            Some(role) => role.name(),
            None => "anchor",
        };
        let id = id_member(element).and_then(|member| member.value.as_str());
        Self { key: id.unwrap_or(by_role), value: element.node, member: None }
    }

    /// The member of a list's element that has its ID.
    pub fn id_member(self) -> Option<Member<'a>> {
        if self.member.is_some() { None } else { id_member(self.value.as_object()?) }
    }

    /// Where to report on it.
    pub fn span(self) -> Span {
        self.member.map_or(self.value.opening(), Member::key_span)
    }

    pub fn quoted_key(self) -> String {
        self.member.map_or_else(|| excerpt(&Value::from(self.key).to_string()), Member::quoted_key)
    }

    /// Writes some fields where the anchor has them now.
    pub fn write(self, edit: &mut Edit<'a>, anchor: &Anchor, fields: &[Field]) {
        let Some(object) = self.value.as_object() else { return };
        let is_coordinate = |field: &Field| matches!(field, Field::X | Field::Y);
        let point = point_member(object);
        if let Some((member, _)) = point
            && fields.iter().any(is_coordinate)
        {
            edit.replace_point(member.value, anchor.position);
        }
        for field in fields.iter().filter(|field| point.is_none() || !is_coordinate(field)) {
            let key = alias_member(object, *field).map_or(field.name(), |member| member.key);
            edit.set(object, key, field.get(anchor), Field::NAMES);
        }
    }
}

fn id_member(element: Object<'_>) -> Option<Member<'_>> {
    ["id", "name"]
        .into_iter()
        .filter_map(|key| element.member(key))
        .find(|member| member.value.as_str().is_some())
}

/// The member that has a field under another name, if the anchor lacks the field itself.
pub(super) fn alias_member(anchor: Object<'_>, field: Field) -> Option<Member<'_>> {
    if anchor.get(field.name()).is_some() {
        return None;
    }
    let names =
        || ALIASES.iter().filter(|(_, meant)| *meant == field).map(|(name, _)| *name).chain([field.name()]);
    anchor.members().rev().find(|member| names().any(|name| spells(member.key, name)))
}

/// The member that has both coordinates, if the anchor has neither by itself.
pub(super) fn point_member(anchor: Object<'_>) -> Option<(Member<'_>, Vec2)> {
    let has = |field: Field| anchor.get(field.name()).is_some() || alias_member(anchor, field).is_some();
    if has(Field::X) || has(Field::Y) {
        return None;
    }
    let member = POINT_KEYS.into_iter().find_map(|key| anchor.member(key))?;
    if member.value.as_object().is_some_and(|point| point.members().len() != 2) {
        return None;
    }
    Some((member, member.value.as_point()?))
}

/// Whether an unknown key of an anchor seems to hold the value of a field.
pub(super) fn seems_to_hold(key: &str, field: Field) -> bool {
    let others: &[&str] = match field {
        Field::X | Field::Y => &POINT_KEYS,
        Field::Rotation => &["angle"],
        Field::ZOffset => &["z"],
        Field::Hands => &["hand"],
        Field::Role => &["type"],
    };
    others.iter().any(|other| spells(key, other))
        || ALIASES.iter().any(|(alias, meant)| *meant == field && spells(key, alias))
        || nearest(key, Field::NAMES.iter().copied()) == Some(field.name())
}
