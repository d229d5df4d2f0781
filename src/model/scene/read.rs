//! Lowers a `.scene` document to its contents.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::emitter_check::StickmanEntry;
use super::entity::{ByEntity, EntityId};
use super::joint::JointsById;
use super::read_object::ObjectList;
use super::reader::Reader;
use super::{Assets, Contents, Object as SceneObject, ObjectKind, ObjectRole, stacking};
use crate::json::{Document, Element, Finding, Findings, Node, Object, limits};

const TOP_KEYS: &[&str] = &[
    "$schema",
    "version",
    "scene_name",
    "lively",
    "camera",
    "frame",
    "duration",
    "titles",
    "fades",
    "sound",
    "sky",
    "wall",
    "scenery",
    "shadows",
    "impact_marks",
    "objects",
    "joints",
    "rules",
    "expect",
];

pub(super) fn scene(
    root: Node<'_>,
    document: &Document,
    mut assets: Assets,
    findings: &mut Findings,
) -> Result<Contents, Finding> {
    let root = root.envelope("scene", findings)?;
    let mut reader = Reader::new(findings);
    reader.known_keys(root, &[TOP_KEYS]);
    let name =
        root.given_member("scene_name").and_then(|member| reader.text(member)).unwrap_or_default().into();
    let is_lively = reader.flag_or(root, "lively", true);
    let nodes = reader.list(root, "objects");
    let list_span = root.member("objects").map_or(0..0, |member| member.key_span());
    limits::count(nodes.len(), limits::SCENE_OBJECTS, "objects in a scene", list_span)?;

    let ObjectList { mut objects, entries, ids } = reader.object_list(nodes, &mut assets);
    reader.finish(())?;

    // What refers to objects is read once they are all known, since it may name one further down.
    let roles: ByEntity<_> = objects.iter().map(SceneObject::role).collect();
    let of_role = |role: ObjectRole| -> Vec<(EntityId, Object<'_>)> {
        roles.ids().filter(|id| roles[*id] == role).map(|id| (id, entries[id])).collect()
    };
    let mut reader = Reader::new(findings).with_objects(&ids, &objects, &[]);
    let mounts = of_role(ObjectRole::Prop)
        .into_iter()
        .filter_map(|(index, entry)| reader.mount(index, entry))
        .collect();
    let mounts = reader.ordered(mounts);
    let mut mounted: Vec<_> = mounts.iter().map(|mount| mount.prop).collect();
    mounted.sort_unstable();
    // A mounted prop goes where its host does.
    for prop in &mounted {
        if let ObjectKind::Prop { fixing, .. } = &mut objects[*prop].kind {
            fixing.is_fixed = false;
        }
    }
    let mut reader = Reader::new(findings).with_objects(&ids, &objects, &mounted);
    let written_joints = reader.joints(root);
    reader.finish(())?;
    let joint_ids = JointsById::of(&written_joints);
    let mut reader = Reader::new(findings)
        .with_objects(&ids, &objects, &mounted)
        .with_assets(&mut assets)
        .with_joints(&joint_ids);
    let mut stickmen = Vec::new();
    let mut held_props = BTreeSet::new();
    for (object, entry) in of_role(ObjectRole::Stickman) {
        let holding = reader.holding(entry, &mut held_props);
        let nodes = reader.list(entry, "action_queue").into_iter().enumerate();
        let queue = nodes.map(|(index, node)| reader.step(node, Element::Kept(index))).collect();
        stickmen.push(StickmanEntry { object, entry, holding, queue });
    }
    let may_be_stacked = [ObjectRole::Prop, ObjectRole::Stickman].into_iter().flat_map(of_role);
    let stackings: Vec<_> =
        may_be_stacked.filter_map(|(object, entry)| reader.stacking(object, entry)).collect();
    let rules = reader.rules(root);
    reader.check_emitters(&stickmen, root, &rules);
    let expectations = reader.expectations(root, &rules);
    let shots = reader.shots(root);
    let scenery = reader.scenery(root, of_role(ObjectRole::Terrain));
    let presentation = reader.presentation(root);
    let sound = reader.sound(root);
    for finding in reader.action_ids.dangling() {
        reader.findings.push(finding);
    }
    reader.finish(())?;
    let hosts = stackings.iter().map(|it| (it.object, it.host)).collect();
    if !stackings.is_empty() {
        let is_carried = |prop| held_props.contains(&prop) || mounted.binary_search(&prop).is_ok();
        stacking::settle(stackings, &mut objects, is_carried, findings);
    }
    let joints = written_joints.into_iter().map(|joint| joint.fitted(&objects, findings)).collect();
    let mut holdings = Vec::new();
    for stickman in stickmen {
        holdings.extend(stickman.holding.map(|equip| (stickman.object, equip)));
        if let ObjectKind::Stickman { queue, .. } = &mut objects[stickman.object].kind {
            *queue = stickman.queue;
        }
    }
    Ok(Contents {
        document: document.clone(),
        assets,
        name,
        is_lively,
        shots,
        presentation,
        scenery,
        sound,
        objects: Arc::new(objects),
        rules,
        joints,
        joint_ids,
        mounts,
        mounted,
        hosts,
        holdings,
        expectations,
        source: None,
        ids,
    })
}
