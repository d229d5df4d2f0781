//! Props that are held or mounted: a stickman's `holding` and a prop's `mounted_on`.

use std::collections::BTreeSet;

use super::action::{Action, ActionKind, Equip};
use super::reader::Reader;
use super::{ObjectRole, rules};
use crate::document::escape::excerpt;
use crate::document::words::advice;
use crate::document::{Object, Span};
use crate::prop::Role;

/// The longest chain of props that are mounted on each other.
const MAX_DEPTH: usize = 64;

/// A prop's origin is fixed to an anchor of its host, by that anchor's place in the host's anchors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mount {
    pub prop: usize,
    pub host: usize,
    pub anchor: usize,
}

impl Reader<'_> {
    /// What a stickman starts with. `taken` is what earlier ones start with.
    pub(super) fn holding(&mut self, stickman: Object<'_>, taken: &mut BTreeSet<usize>) -> Option<Equip> {
        let holding = self.object(stickman.given("holding")?, "holding")?;
        self.known_keys(holding, &[&ActionKind::Equip.keys()]);
        let Action::Equip(equip) = self.action(ActionKind::Equip, holding)? else { return None };
        if taken.insert(equip.prop.index) {
            return Some(equip);
        }
        let problem =
            format!("\"{}\" can't be held: an earlier stickman starts with it", excerpt(&equip.prop.id));
        self.report(rules::UNHOLDABLE_PROP.at(holding.opening(), problem, "give this one another prop"))
    }

    pub(super) fn mount(&mut self, prop: usize, entry: Object<'_>) -> Option<(Mount, Span)> {
        let mounted = self.object(entry.given("mounted_on")?, "mounted_on")?;
        self.known_keys(mounted, &[&["prop_id", "anchor"]]);
        let host = self
            .required(mounted, "prop_id")
            .and_then(|member| self.reference(member, &[ObjectRole::Prop]))?;
        let wanted = mounted.given_member("anchor").and_then(|member| self.text(member));
        // A missing prop has been reported already.
        let (_, anchors) = (self.objects[prop].prop()?, &self.objects[host].prop()?.anchors);
        let Some(anchor) = anchors
            .iter()
            .position(|anchor| anchor.role == Role::Mount && wanted.is_none_or(|id| id == anchor.id))
        else {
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
            return self.report(rules::INVALID_MOUNT.at(
                mounted.opening(),
                format!("\"{}\" has no such mount anchor", excerpt(&self.objects[host].id)),
                remedy,
            ));
        };
        Some((Mount { prop, host, anchor }, mounted.opening()))
    }

    /// Orders mounts so that each host comes before what is on it, and leaves out circles.
    pub(super) fn ordered(&mut self, mounts: Vec<(Mount, Span)>) -> Vec<Mount> {
        let mut hosts = vec![None; self.objects.len()];
        mounts.iter().for_each(|(mount, _)| hosts[mount.prop] = Some(mount.host));
        let mut ordered = Vec::new();
        for (mount, span) in mounts {
            match std::iter::successors(Some(mount.prop), |prop| hosts[*prop]).take(MAX_DEPTH + 2).count() {
                depth if depth <= MAX_DEPTH + 1 => ordered.push((depth, mount)),
                _ => self.findings.push(rules::INVALID_MOUNT.at(
                    span,
                    "these mounts go round in a circle, or are more than 64 deep",
                    "take one of them off",
                )),
            }
        }
        ordered.sort_by_key(|(depth, _)| *depth);
        ordered.into_iter().map(|(_, mount)| mount).collect()
    }
}
