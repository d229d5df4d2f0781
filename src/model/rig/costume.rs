//! What a figure wears, and the art that stands in for its bones.
//!
//! Art is drawn for the built-in figure, standing and facing right. It grows and shrinks with its bone.

use std::sync::Arc;

use super::Bone;
use crate::base::geometry::{Color, Transform, Vec2, signed_area};
use crate::base::words::{Keyword, keywords};
use crate::model::prop::Hand::{Left, Right};
use crate::model::prop::{Anchor, Prop, Role, Shape};

keywords! {
    /// A bone, or the same bone on both sides.
    pub(crate) enum BoneName {
        Head = "head",
        Torso = "torso",
        LeftUpperArm = "left_upper_arm",
        LeftForearm = "left_forearm",
        LeftThigh = "left_thigh",
        LeftShin = "left_shin",
        RightUpperArm = "right_upper_arm",
        RightForearm = "right_forearm",
        RightThigh = "right_thigh",
        RightShin = "right_shin",
        UpperArms = "upper_arms",
        Forearms = "forearms",
        Thighs = "thighs",
        Shins = "shins",
    }
}

impl BoneName {
    pub fn bones(self) -> &'static [Bone] {
        match self {
            Self::Head => &[Bone::Head],
            Self::Torso => &[Bone::Torso],
            Self::LeftUpperArm => &[Bone::UpperArm(Left)],
            Self::LeftForearm => &[Bone::Forearm(Left)],
            Self::LeftThigh => &[Bone::Thigh(Left)],
            Self::LeftShin => &[Bone::Shin(Left)],
            Self::RightUpperArm => &[Bone::UpperArm(Right)],
            Self::RightForearm => &[Bone::Forearm(Right)],
            Self::RightThigh => &[Bone::Thigh(Right)],
            Self::RightShin => &[Bone::Shin(Right)],
            Self::UpperArms => &[Bone::UpperArm(Left), Bone::UpperArm(Right)],
            Self::Forearms => &[Bone::Forearm(Left), Bone::Forearm(Right)],
            Self::Thighs => &[Bone::Thigh(Left), Bone::Thigh(Right)],
            Self::Shins => &[Bone::Shin(Left), Bone::Shin(Right)],
        }
    }

    pub fn of(bone: Bone) -> Self {
        *Self::ALL.iter().find(|name| name.bones() == [bone]).expect("each bone has a name")
    }
}

impl Prop {
    /// Its mount anchors whose IDs name bones. Each is the point of it that sits on that bone.
    fn fittings(&self) -> impl Iterator<Item = (BoneName, &Anchor)> {
        let mounts = self.anchors.iter().filter(|anchor| anchor.role == Role::Mount);
        mounts.filter_map(|anchor| Some((BoneName::parse(&anchor.id)?, anchor)))
    }

    /// Where it is worn unless a figure says otherwise.
    pub(crate) fn worn_on(&self) -> Option<BoneName> {
        self.fittings().map(|(name, _)| name).min()
    }

    pub(super) fn fitting(&self, bone: Bone) -> Option<&Anchor> {
        let suitable = self.fittings().filter(|(name, _)| name.bones().contains(&bone));
        suitable.min_by_key(|(name, _)| *name).map(|(_, anchor)| anchor)
    }

    /// That of its largest opaque fill, or else of its topmost outline.
    pub(crate) fn main_color(&self) -> Option<Color> {
        let fill = |shape: &Shape| {
            let color = shape.fill.filter(|color| color.a == u8::MAX)?;
            Some((signed_area(&shape.geometry.points()).abs(), color))
        };
        let largest = self.shapes.iter().filter_map(fill).max_by(|a, b| a.0.total_cmp(&b.0));
        let topmost = || self.shapes.iter().rev().find_map(|shape| Some(shape.outline?.color));
        largest.map(|(_, color)| color).or_else(topmost)
    }
}

/// A prop on a bone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Worn {
    /// As it is written.
    pub reference: Arc<str>,
    pub bone: Bone,
    pub art: Arc<Prop>,
    /// The same shapes with the same number of points, as they are seen from the front.
    pub front: Option<Arc<Prop>>,
    /// From the art to its bone's [socket](super::Figure::socket).
    pub placement: Transform,
    /// Takes the place of the art's main colour.
    pub color: Option<Color>,
    /// Whether it is behind the whole figure, and not in front of its bone.
    pub is_behind: bool,
    /// Whether it trails in the wind and gives way to the ground.
    pub is_cloth: bool,
}

impl Worn {
    /// With its anchor for that bone on the bone, or else its origin.
    pub fn new(reference: &str, art: Arc<Prop>, bone: Bone) -> Self {
        let fitting = art.fitting(bone);
        let onto_bone =
            |anchor: &Anchor| Transform::new(anchor.position, anchor.rotation_deg, Vec2::ONE).inverse();
        Self {
            reference: reference.into(),
            bone,
            front: None,
            placement: fitting.map_or(Transform::IDENTITY, onto_bone),
            color: None,
            is_behind: fitting.is_some_and(|anchor| anchor.z_index_offset < 0),
            is_cloth: false,
            art,
        }
    }

    pub fn main_color(&self) -> Option<Color> {
        self.color.or_else(|| self.art.main_color())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Costume {
    /// Back to front, among those on one bone.
    pub wears: Vec<Worn>,
    /// At most one for each bone.
    pub skin: Vec<Worn>,
    /// A skin for the head may have a face of its own.
    pub has_face: bool,
}

impl Costume {
    pub const NONE: Self = Self { wears: Vec::new(), skin: Vec::new(), has_face: true };

    pub fn skin_of(&self, bone: Bone) -> Option<&Worn> {
        self.skin.iter().find(|skin| skin.bone == bone)
    }

    pub fn set_skin(&mut self, skin: Worn) {
        self.skin.retain(|old| old.bone != skin.bone);
        self.skin.push(skin);
    }

    pub fn all(&self) -> impl Iterator<Item = &Worn> {
        self.skin.iter().chain(&self.wears)
    }
}
