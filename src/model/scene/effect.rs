//! What a rule can do to a prop or a joint.

use std::fmt;

use super::action::{Action, ActionKind};
use super::entity::{EntityId, JointId};
use super::ids::AnchorIndex;
use super::reader::Reader;
use super::{ObjectRole, lints};
use crate::base::escape::excerpt;
use crate::base::geometry::Vec2;
use crate::base::words::{Keyword, advice, keywords};
use crate::json::{Member, Object};
use crate::model::prop::Role;

keywords! {
    /// The `type` of a rule's action on a thing.
    pub(crate) enum EffectKind {
        /// Undoes a joint, or lets a fixed prop move.
        Release = "release",
        /// Adds to a prop's velocity.
        Push = "push",
        /// Sets the speed of a hinge or a slider.
        Motor = "motor",
        /// Brings a hidden prop or stickman into the scene.
        Show = "show",
        /// Takes a prop or a stickman out of the scene, where it is.
        Hide = "hide",
        /// Sets off a prop's emitter.
        Use = "use",
    }
}

impl EffectKind {
    /// The objects that it can be done to.
    pub fn targets(self) -> &'static [ObjectRole] {
        match self {
            Self::Show | Self::Hide => &[ObjectRole::Prop, ObjectRole::Stickman],
            _ => &[ObjectRole::Prop],
        }
    }

    /// Those of its `params`.
    pub fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Push => &["velocity", "spin"],
            Self::Motor => &["speed"],
            Self::Use => &["duration", "anchor"],
            Self::Release | Self::Show | Self::Hide => &[],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Effect {
    Undo(JointId),
    Loosen(EntityId),
    /// Pixels a second, and degrees a second.
    Push {
        prop: EntityId,
        velocity: Vec2,
        spin: f64,
    },
    Drive {
        joint: JointId,
        speed: f64,
    },
    Show(EntityId),
    Hide(EntityId),
    Use {
        prop: EntityId,
        anchor: AnchorIndex,
        ticks: u32,
    },
}

/// What an effect is done to.
#[derive(Clone, Copy)]
pub(crate) enum Thing {
    Prop(EntityId),
    Joint(JointId),
}

impl Effect {
    pub fn kind(&self) -> EffectKind {
        match self {
            Self::Undo(_) | Self::Loosen(_) => EffectKind::Release,
            Self::Push { .. } => EffectKind::Push,
            Self::Drive { .. } => EffectKind::Motor,
            Self::Show(_) => EffectKind::Show,
            Self::Hide(_) => EffectKind::Hide,
            Self::Use { .. } => EffectKind::Use,
        }
    }

    pub fn thing(&self) -> Thing {
        match *self {
            Self::Undo(joint) | Self::Drive { joint, .. } => Thing::Joint(joint),
            Self::Loosen(prop) | Self::Show(prop) | Self::Hide(prop) => Thing::Prop(prop),
            Self::Push { prop, .. } | Self::Use { prop, .. } => Thing::Prop(prop),
        }
    }
}

/// Without its thing.
impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Push { velocity, .. } => write!(f, "push ({}, {})", velocity.x, velocity.y),
            Self::Drive { speed, .. } => write!(f, "motor {speed}"),
            other => other.kind().fmt(f),
        }
    }
}

impl Reader<'_> {
    /// `None` for an action that is a stickman's. Either may be a `use`.
    pub(super) fn effect_kind(&self, action: Object<'_>) -> Option<EffectKind> {
        let is_prop = |id| self.role_of(id) == Some(ObjectRole::Prop);
        let kind = action.get("type")?.as_keyword()?;
        (kind != EffectKind::Use || action.text("target_id").is_some_and(is_prop)).then_some(kind)
    }

    pub(super) fn effect(
        &mut self,
        kind: EffectKind,
        target: Member<'_>,
        params: Object<'_>,
    ) -> Option<Effect> {
        if kind == EffectKind::Motor {
            return self.drive(target, params);
        }
        if let (EffectKind::Release, Some((joint, _))) = (kind, self.find_joint(target)) {
            return Some(Effect::Undo(joint));
        }
        let is_unknown = target.value.as_str().is_some_and(|id| !self.is_object(id));
        if kind == EffectKind::Release && is_unknown && self.joints.is_some_and(|joints| !joints.0.is_empty())
        {
            return self.joint_reference(target).map(|(joint, _)| Effect::Undo(joint));
        }
        let prop = self.reference(target, kind.targets())?;
        if self.objects[prop].role() == ObjectRole::Prop {
            // A missing prop has been reported already.
            self.objects[prop].prop()?;
        }
        match kind {
            EffectKind::Release if !self.objects[prop].fixing().is_fixed => {
                self.report(lints::WRONG_KIND_REFERENCE.at(
                    target.value.span(),
                    format!(
                        "target_id is {}, which is not fixed, so there is nothing to release",
                        target.value.quoted()
                    ),
                    "name the joint that holds it, or give it \"fixed\": true",
                ))
            }
            EffectKind::Release | EffectKind::Motor => Some(Effect::Loosen(prop)),
            EffectKind::Show => Some(Effect::Show(prop)),
            EffectKind::Hide => Some(Effect::Hide(prop)),
            EffectKind::Use => self.firing(prop, target, params),
            EffectKind::Push => {
                let spin = params.given_member("spin").and_then(|member| self.spin(member));
                let velocity = match (params.given_member("velocity"), spin) {
                    (None, Some(_)) => Vec2::ZERO,
                    _ => self.required(params, "velocity").and_then(|member| self.velocity(member))?,
                };
                Some(Effect::Push { prop, velocity, spin: spin.unwrap_or(0.0) })
            }
        }
    }

    fn drive(&mut self, target: Member<'_>, params: Object<'_>) -> Option<Effect> {
        let (joint, kind) = self.joint_reference(target)?;
        if !kind.can_be_driven() {
            let problem =
                format!("target_id is {}, which is a {kind} and has no motor", target.value.quoted());
            return self.report(lints::WRONG_KIND_REFERENCE.at(
                target.value.span(),
                problem,
                "name a hinge or a slider",
            ));
        }
        Some(Effect::Drive {
            joint,
            speed: self.required(params, "speed").and_then(|member| self.spin(member))?,
        })
    }

    fn firing(&mut self, prop: EntityId, target: Member<'_>, params: Object<'_>) -> Option<Effect> {
        let Action::Use(request) = self.action(ActionKind::Use, params)? else { return None };
        let object = &self.objects[prop];
        let anchors = &object.prop()?.anchors;
        if let Some(anchor) = AnchorIndex::of_emitter(anchors, request.anchor.as_deref()) {
            return Some(Effect::Use { prop, anchor, ticks: request.ticks });
        }
        let known: Vec<_> =
            anchors.iter().filter(|it| it.role == Role::Emitter).map(|it| it.id.as_str()).collect();
        let remedy = match request.anchor {
            Some(id) if !known.is_empty() => advice(&id, known),
            _ => format!("give the prop an anchor with the role {}", Role::Emitter.name()),
        };
        let problem = format!("\"{}\" has no such emitter", excerpt(&object.id));
        self.report(lints::MISSING_ANCHOR.at(
            params.get("anchor").unwrap_or(target.value).span(),
            problem,
            remedy,
        ))
    }
}
