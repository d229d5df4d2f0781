//! The keys of a shape, and every way to spell them.
//!
//! We have no file from the Godot editor, so the plain spellings that it might use are read beside our own. Whatever
//! reads or changes a shape finds its members here.

use super::color::color_of;
use crate::base::geometry::{Transform, Vec2, vec2};
use crate::base::words::keywords;
use crate::json::{Member, Node, Object};

keywords! {
    pub(super) enum ShapeKind {
        Polygon = "polygon",
        Circle = "circle",
        Line = "line",
    }
}

/// What a member of a shape stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ShapeKey {
    Type,
    Points,
    Center,
    Radius,
    Fill,
    Outline,
    Width,
    Solid,
    Reshaped,
    Closed,
    Visible,
    Position,
    Rotation,
    Scale,
}

const KEY_COUNT: usize = ShapeKey::Scale as usize + 1;

/// Where a shape has two spellings of one key, the earlier counts.
const SPELLINGS: [(&str, ShapeKey); 27] = [
    ("shape_type", ShapeKey::Type),
    ("points", ShapeKey::Points),
    ("fill_color", ShapeKey::Fill),
    ("outline_color", ShapeKey::Outline),
    ("outline_width", ShapeKey::Width),
    ("center", ShapeKey::Center),
    ("radius", ShapeKey::Radius),
    ("solid", ShapeKey::Solid),
    ("reshaped", ShapeKey::Reshaped),
    ("type", ShapeKey::Type),
    ("fill", ShapeKey::Fill),
    ("outline", ShapeKey::Outline),
    ("width", ShapeKey::Width),
    ("closed", ShapeKey::Closed),
    ("visible", ShapeKey::Visible),
    ("position", ShapeKey::Position),
    ("rotation_deg", ShapeKey::Rotation),
    ("rotation_degrees", ShapeKey::Rotation),
    (RADIANS, ShapeKey::Rotation),
    ("scale", ShapeKey::Scale),
    ("color", ShapeKey::Fill),
    ("stroke_color", ShapeKey::Outline),
    ("line_color", ShapeKey::Outline),
    ("default_color", ShapeKey::Outline),
    ("stroke", ShapeKey::Outline),
    ("stroke_width", ShapeKey::Width),
    ("line_width", ShapeKey::Width),
];

/// The spellings from here on may be somebody's own keys, so one with the wrong sort of value is passed over. A wrong
/// value under an earlier one is a fault of the shape.
const FIRST_BORROWED: usize = 13;

/// The one spelling of a rotation that is not in degrees, as in Godot.
pub(crate) const RADIANS: &str = "rotation";

/// A scale nearer to zero leaves nothing to see, and can't be undone to write a point.
const MIN_SCALE: f64 = 1e-6;
const MAX_SCALE: f64 = 1e6;

impl ShapeKey {
    pub fn of(spelling: &str) -> Option<Self> {
        SPELLINGS.iter().find(|(known, _)| *known == spelling).map(|(_, key)| *key)
    }

    /// The spelling that new text has.
    pub fn name(self) -> &'static str {
        self.spellings().next().expect("each key has a spelling")
    }

    pub fn spellings(self) -> impl Iterator<Item = &'static str> {
        SPELLINGS.iter().filter(move |(_, key)| *key == self).map(|(spelling, _)| *spelling)
    }

    pub fn all_spellings() -> impl Iterator<Item = (&'static str, Self)> {
        SPELLINGS.into_iter()
    }

    /// Whether moving, turning or scaling a shape may change it.
    pub fn is_geometry(self) -> bool {
        use ShapeKey::*;
        matches!(self, Points | Center | Radius | Position | Rotation | Scale)
    }

    pub(super) fn takes(self, value: Node<'_>) -> bool {
        match self {
            Self::Type => value.as_str().is_some(),
            Self::Points => value.as_array().is_some(),
            Self::Center | Self::Position => value.as_point().is_some(),
            Self::Radius | Self::Width => value.as_f64().is_some_and(|length| length >= 0.0),
            Self::Fill | Self::Outline => color_of(value).is_some(),
            Self::Solid | Self::Reshaped | Self::Closed | Self::Visible => value.as_bool().is_some(),
            Self::Rotation => value.as_f64().is_some_and(|angle| angle.to_degrees().is_finite()),
            Self::Scale => scale_of(value).is_some(),
        }
    }

    /// What it [takes](Self::takes), in words.
    pub(super) fn wanted_value(self) -> &'static str {
        match self {
            Self::Type => "a word",
            Self::Points => "a list of points",
            Self::Center | Self::Position => "a point",
            Self::Radius | Self::Width => "a number of pixels",
            Self::Fill | Self::Outline => "a colour",
            Self::Solid | Self::Reshaped | Self::Closed | Self::Visible => "true or false",
            Self::Rotation => "an angle",
            Self::Scale => "a factor other than 0, or one for x and one for y",
        }
    }
}

fn scale_of(node: Node<'_>) -> Option<Vec2> {
    let scale = node.as_f64().map(|factor| vec2(factor, factor)).or_else(|| node.as_point())?;
    let is_usable = |factor: f64| (MIN_SCALE..=MAX_SCALE).contains(&factor.abs());
    (is_usable(scale.x) && is_usable(scale.y)).then_some(scale)
}

/// A shape as a file writes it: the member that counts for each key. `null` counts as left out.
pub(super) struct WrittenShape<'a> {
    pub object: Object<'a>,
    /// Each with the place of its spelling in [`SPELLINGS`].
    members: [Option<(usize, Member<'a>)>; KEY_COUNT],
}

impl<'a> WrittenShape<'a> {
    pub fn new(object: Object<'a>) -> Self {
        let mut members = [None; KEY_COUNT];
        let mut met = [false; SPELLINGS.len()];
        // Of a repeated key, only the last counts.
        for member in object.members().rev() {
            let Some(rank) = SPELLINGS.iter().position(|(known, _)| *known == member.key) else { continue };
            let key = SPELLINGS[rank].1;
            let is_hidden = std::mem::replace(&mut met[rank], true);
            if is_hidden || member.value.is_null() || (rank >= FIRST_BORROWED && !key.takes(member.value)) {
                continue;
            }
            if members[key as usize].is_none_or(|(other, _)| rank < other) {
                members[key as usize] = Some((rank, member));
            }
        }
        Self { object, members }
    }

    pub fn member(&self, key: ShapeKey) -> Option<Member<'a>> {
        self.members[key as usize].map(|(_, member)| member)
    }

    pub fn get(&self, key: ShapeKey) -> Option<Node<'a>> {
        self.member(key).map(|member| member.value)
    }

    pub fn has(&self, key: ShapeKey) -> bool {
        self.members[key as usize].is_some()
    }

    /// The spelling that it uses, or should be given.
    pub fn spelling(&self, key: ShapeKey) -> &'a str {
        self.member(key).map_or(key.name(), |member| member.key)
    }

    pub fn counted_members(&self) -> impl Iterator<Item = Member<'a>> {
        self.members.iter().flatten().map(|(_, member)| *member)
    }

    pub fn kind(&self) -> Option<ShapeKind> {
        self.get(ShapeKey::Type)?.as_keyword()
    }

    pub fn is_visible(&self) -> bool {
        self.get(ShapeKey::Visible).and_then(Node::as_bool) != Some(false)
    }

    /// From its own coordinates to the prop's, if it has any of its own.
    pub fn placement(&self) -> Option<Transform> {
        let position = self.get(ShapeKey::Position).and_then(Node::as_point);
        let degrees = self.member(ShapeKey::Rotation).and_then(|member| {
            let angle = member.value.as_f64()?;
            Some(if member.key == RADIANS { angle.to_degrees() } else { angle })
        });
        let scale = self.get(ShapeKey::Scale).and_then(scale_of);
        if position.is_none() && degrees.is_none() && scale.is_none() {
            return None;
        }
        Some(Transform::new(position.unwrap_or_default(), degrees.unwrap_or(0.0), scale.unwrap_or(Vec2::ONE)))
    }
}
