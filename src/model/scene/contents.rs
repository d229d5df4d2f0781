//! The model that reading a scene gives.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::action::Equip;
use super::assets::Assets;
use super::attachment::Mount;
use super::entity::{ByEntity, EntityId};
use super::event_rule::RuleEntry;
use super::expectation::Expectation;
use super::ids::ObjectsById;
use super::joint::{Joint, JointsById};
use super::object::Object;
use super::presentation::Presentation;
use super::scenery::Scenery;
use super::shots::Shot;
use super::sound::Sound;
use super::source::Source;
use crate::json::Document;

#[derive(Clone)]
pub(crate) struct Contents {
    pub document: Document,
    pub assets: Assets,
    pub name: String,
    /// Whether figures are drawn breathing and gesturing.
    pub is_lively: bool,
    /// In file order. Without any, a picture is fitted to all the action.
    pub shots: Vec<Shot>,
    pub presentation: Presentation,
    pub scenery: Scenery,
    pub sound: Sound,
    /// In file order, without those that are skipped.
    pub objects: Arc<ByEntity<Object>>,
    /// Every rule in the file, in order.
    pub rules: Vec<RuleEntry>,
    /// In file order, without those that are skipped.
    pub joints: Vec<Joint>,
    pub(super) joint_ids: JointsById,
    /// Each host comes before what is mounted on it.
    pub mounts: Vec<Mount>,
    /// The props that are mounted on others, in order.
    pub(super) mounted: Vec<EntityId>,
    /// What objects start on.
    pub(super) hosts: BTreeMap<EntityId, EntityId>,
    /// What stickmen start with in their hands.
    pub holdings: Vec<(EntityId, Equip)>,
    /// Every entry of `expect`, in order.
    pub expectations: Vec<Expectation>,
    /// Set if it was compiled from a skit.
    pub source: Option<Arc<Source>>,
    pub(super) ids: ObjectsById,
}
