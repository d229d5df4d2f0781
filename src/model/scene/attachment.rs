//! Props that are held or mounted: a stickman's `holding` and a prop's `mounted_on`.

use std::collections::BTreeSet;

use super::action::{Action, ActionKind, Equip};
use super::entity::EntityId;
use super::hosts::{Hosts, MAX_DEPTH};
use super::ids::AnchorIndex;
use super::reader::Reader;
use super::{ObjectRole, lints};
use crate::base::escape::excerpt;
use crate::base::words::advice;
use crate::json::{Object, Span};
use crate::model::prop::{Anchor, Role};

/// A prop whose origin is fixed to an anchor of its host.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mount {
    pub prop: EntityId,
    pub host: EntityId,
    pub anchor: AnchorIndex,
}

impl Reader<'_> {
    /// What a stickman starts with. `taken` is what earlier ones start with.
    pub(super) fn holding(&mut self, stickman: Object<'_>, taken: &mut BTreeSet<EntityId>) -> Option<Equip> {
        let holding = self.object(stickman.given("holding")?, "holding")?;
        self.known_keys(holding, &[&ActionKind::Equip.keys()]);
        let Action::Equip(equip) = self.action(ActionKind::Equip, holding)? else { return None };
        let was_free = taken.insert(equip.prop.index);
        if was_free {
            return Some(equip);
        }
        let problem =
            format!("\"{}\" can't be held: an earlier stickman starts with it", excerpt(&equip.prop.id));
        self.report(lints::UNHOLDABLE_PROP.at(holding.opening(), problem, "give this one another prop"))
    }

    pub(super) fn mount(&mut self, prop: EntityId, entry: Object<'_>) -> Option<(Mount, Span)> {
        let mounted = self.object(entry.given("mounted_on")?, "mounted_on")?;
        self.known_keys(mounted, &[&["prop_id", "anchor"]]);
        let host = self
            .required(mounted, "prop_id")
            .and_then(|member| self.reference(member, &[ObjectRole::Prop]))?;
        let wanted = mounted.given_member("anchor").and_then(|member| self.text(member));
        // A missing prop has been reported already.
        self.objects[prop].prop()?;
        let anchors = &self.objects[host].prop()?.anchors;
        let is_wanted =
            |anchor: &Anchor| anchor.role == Role::Mount && wanted.is_none_or(|id| id == anchor.id);
        let Some(anchor) = AnchorIndex::find(anchors, is_wanted) else {
            let known: Vec<_> = anchors
                .iter()
                .filter(|anchor| anchor.role == Role::Mount)
                .map(|anchor| anchor.id.as_str())
                .collect();
            let remedy = if known.is_empty() {
                "give that prop an anchor with the role mount".into()
            } else {
                advice(wanted.unwrap_or_default(), known)
            };
            return self.report(lints::INVALID_MOUNT.at(
                mounted.opening(),
                format!("\"{}\" has no such mount anchor", excerpt(&self.objects[host].id)),
                remedy,
            ));
        };
        Some((Mount { prop, host, anchor }, mounted.opening()))
    }

    /// Orders mounts so that each host comes before what is on it, and leaves out circles.
    pub(super) fn ordered(&mut self, mounts: Vec<(Mount, Span)>) -> Vec<Mount> {
        let hosts = Hosts::new(self.objects, mounts.iter().map(|(mount, _)| (mount.prop, mount.host)));
        let mut ordered = Vec::new();
        for (mount, span) in mounts {
            let depth = hosts.depth_on(mount.host);
            if depth <= MAX_DEPTH {
                ordered.push((depth, mount));
            } else {
                let problem = "these mounts go round in a circle, or are more than 64 deep";
                self.findings.push(lints::INVALID_MOUNT.at(span, problem, "take one of them off"));
            }
        }
        ordered.sort_by_key(|(depth, _)| *depth);
        ordered.into_iter().map(|(_, mount)| mount).collect()
    }
}
