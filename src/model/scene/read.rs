//! Lowers a `.scene` document to its contents.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::assets::is_path;
use super::costume::Wardrobe;
use super::emitter_check::StickmanEntry;
use super::entity::{ByEntity, EntityId};
use super::ids::{KnownObject, ObjectsById};
use super::joint::JointsById;
use super::object::Entrance;
use super::reader::Reader;
use super::{Assets, Contents, Object as SceneObject, ObjectKind, ObjectRole, RuleEntry, lints, stacking};
use crate::base::escape::excerpt;
use crate::base::geometry::{Rect, Vec2};
use crate::base::words::Keyword;
use crate::json::{Document, Element, Finding, Findings, Member, Node, Object, Span, limits};
use crate::model::builtin::Builtin;
use crate::model::prop::{Material, Physique};
use crate::model::rig::{Facing, Figure};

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
const COMMON_KEYS: &[&str] = &["id", "type", "position", "rotation_deg", "scale"];

const PROP_KEYS: &[&str] = &[
    "asset_id",
    "material_preset",
    "color",
    "mounted_on",
    "fixed",
    "passable",
    "on",
    "mass",
    "friction",
    "bounce",
    "gravity_scale",
    "drag",
    "velocity",
    "spin",
    "hidden",
];

/// The objects that could be read. Stickmen have empty queues so far.
#[derive(Default)]
struct ObjectList<'a> {
    objects: ByEntity<SceneObject>,
    /// The JSON of each of `objects`.
    entries: ByEntity<Object<'a>>,
    ids: ObjectsById,
}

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

fn repeated(what: &str, id: &str, span: Span) -> Finding {
    let problem = format!("an earlier {what} also has the ID \"{}\", so this one is skipped", excerpt(id));
    lints::REPEATED_ID.at(span, problem, "give it another ID")
}

impl Reader<'_> {
    fn object_list<'a>(&mut self, nodes: Vec<Node<'a>>, assets: &mut Assets) -> ObjectList<'a> {
        let mut list = ObjectList::default();
        for (index_in_file, node) in nodes.into_iter().enumerate() {
            let Some(entry) = self.object(node, "object") else { continue };
            let Some(member) = self.required(entry, "id") else { continue };
            let Some(id) = self.text(member).map(Arc::<str>::from) else { continue };
            let object = self.scene_object(entry, id.clone(), index_in_file, assets);
            if list.ids.contains_key(&id) {
                self.findings.push(repeated("object", &id, member.value.span()));
                continue;
            }
            let index = EntityId::at(list.objects.len());
            list.ids.insert(id, object.as_ref().map(|object| KnownObject { index, role: object.role() }));
            if let Some(object) = object {
                list.objects.push(object);
                list.entries.push(entry);
            }
        }
        list
    }

    fn rules(&mut self, root: Object<'_>) -> Vec<RuleEntry> {
        let mut entries = Vec::new();
        let mut seen_ids = HashSet::new();
        for (index, node) in self.list(root, "rules").into_iter().enumerate() {
            let mut entry = self.rule_entry(node, Element::Kept(index));
            let id = node.as_object().and_then(|rule| rule.get("id")).filter(|id| id.as_str().is_some());
            if let Some(id) = id {
                let is_new = seen_ids.insert(entry.id.clone());
                if !is_new {
                    self.findings.push(repeated("rule", &entry.id, id.span()));
                    entry.rule = None;
                }
            }
            entries.push(entry);
        }
        entries
    }

    fn scene_object(
        &mut self,
        object: Object<'_>,
        id: Arc<str>,
        entry: usize,
        assets: &mut Assets,
    ) -> Option<SceneObject> {
        let role = self.required(object, "type").and_then(|member| self.word(member))?;
        let position = self.position(object);
        let rotation_deg =
            object.given_member("rotation_deg").and_then(|member| self.number(member)).unwrap_or(0.0);
        let scale = self.nonzero(object, "scale").unwrap_or(Vec2::ONE);
        let (kind, keys): (_, &[_]) = match role {
            ObjectRole::Terrain => (
                self.required(object, "template")
                    .and_then(|member| self.word(member))
                    .map(ObjectKind::Terrain),
                &["template", "color"],
            ),
            ObjectRole::Prop => (self.prop(object, scale, assets), PROP_KEYS),
            ObjectRole::Area => (
                self.required(object, "size")
                    .and_then(|_| self.nonzero(object, "size"))
                    .map(|size| ObjectKind::Area { size }),
                &["size"],
            ),
            ObjectRole::Stickman => (
                Some(self.stickman(object, scale, assets)),
                &[
                    "asset_id",
                    "facing",
                    "action_queue",
                    "holding",
                    "on",
                    "stance",
                    "hidden",
                    "color",
                    "mood",
                    "voice",
                    "wears",
                    "skin",
                    "face",
                ],
            ),
        };
        self.known_keys(object, &[COMMON_KEYS, keys]);
        let result = SceneObject { id, entry, position: position?, rotation_deg, scale, kind: kind? };
        if let Some(node) = object.given("scale") {
            let size = Rect::around(result.placed(&result.transform())).unwrap_or_default().longest_side();
            self.within_limit(limits::coordinate(size / 2.0, node.span()))?;
        }
        Some(result)
    }

    fn prop(&mut self, object: Object<'_>, scale: Vec2, assets: &mut Assets) -> Option<ObjectKind> {
        let material = Material::read(object, self.findings);
        let member = object.given_member("asset_id");
        let reference = member.map_or(Some(Builtin::Crate.name()), |member| self.text(member))?;
        let body = match (Builtin::parse(reference), member) {
            (Some(builtin), _) => assets.builtin(builtin, material),
            (None, Some(member)) if is_path(reference) => match assets.prop(reference) {
                Ok(body) => body,
                Err(cause) => {
                    let problem = format!("a placeholder stands in for this prop: {cause}");
                    self.report_unusable_file(&lints::MISSING_PROP, member, problem);
                    return Some(ObjectKind::Placeholder { reference: reference.into() });
                }
            },
            (None, member) => return self.unknown_prop(member?, reference),
        };
        let body = match self.solid_color(object, "color") {
            Some(color) => Arc::new(body.painted(color)),
            None => body,
        };
        let fixing = body.prop.fixing.overridden_by(object, self.findings);
        let material = material.unwrap_or(body.prop.material);
        let of_prop = body.prop.physique.enlarged((scale.x * scale.y).abs());
        let of_prop = if material == body.prop.material { of_prop } else { of_prop.for_another_material() };
        let physique = Physique::read(object, self.findings).or(of_prop);
        if let (Some(member), Some(Err(cause))) = (member, body.projectiles.values().find(|it| it.is_err())) {
            let problem = format!("this prop's emitter fires nothing: {cause}");
            self.report_unusable_file(&lints::MISSING_PROP, member, problem);
        }
        Some(ObjectKind::Prop { material, fixing, physique, entrance: self.entrance(object), body })
    }

    fn entrance(&mut self, object: Object<'_>) -> Entrance {
        Entrance {
            velocity: object
                .given_member("velocity")
                .and_then(|member| self.velocity(member))
                .unwrap_or_default(),
            spin: object.given_member("spin").and_then(|member| self.spin(member)).unwrap_or_default(),
            is_hidden: self.flag(object, "hidden"),
            fired_from: None,
        }
    }

    /// The figure that a stickman's `asset_id` names, if it names one that can be used.
    fn figure(&mut self, member: Member<'_>, assets: &mut Assets) -> Option<Arc<Figure>> {
        let reference = self.text(member).filter(|reference| !reference.is_empty())?;
        match assets.dressed_figure(reference) {
            Ok(figure) => {
                self.report_faults(member, || assets.faults(reference));
                Some(figure)
            }
            Err(cause) => {
                let problem = format!("the built-in figure stands in for this one: {cause}");
                self.report_unusable_file(&lints::MISSING_FIGURE, member, problem);
                None
            }
        }
    }

    fn stickman(&mut self, object: Object<'_>, scale: Vec2, assets: &mut Assets) -> ObjectKind {
        let figure = object.given_member("asset_id").and_then(|member| self.figure(member, assets));
        let mut figure = figure.map_or_else(Figure::default, Arc::unwrap_or_clone).scaled(scale.y.abs());
        figure.color = self.solid_color(object, "color").or(figure.color);
        figure.mood = object.given_member("mood").and_then(|member| self.word(member)).unwrap_or(figure.mood);
        self.voice(object, &mut figure.voice);
        self.costume(object, &mut figure.costume, &mut Wardrobe { assets, owner: "" });
        let facing: Facing =
            object.given_member("facing").and_then(|member| self.word(member)).unwrap_or_default();
        let queue = Vec::new();
        ObjectKind::Stickman {
            figure: Arc::new(figure),
            facing: if scale.x < 0.0 { facing.mirrored() } else { facing },
            queue,
            stance: object.given_member("stance").and_then(|member| self.word(member)).unwrap_or_default(),
            seat: None,
            is_hidden: self.flag(object, "hidden"),
        }
    }
}
