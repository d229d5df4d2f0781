//! Reading a scene's `objects`, without the keys by which one names another.

use std::sync::Arc;

use super::assets::is_path;
use super::costume::Wardrobe;
use super::entity::{ByEntity, EntityId};
use super::ids::{KnownObject, ObjectsById};
use super::object::Entrance;
use super::reader::Reader;
use super::{Assets, Object as SceneObject, ObjectKind, ObjectRole, lints};
use crate::base::geometry::Vec2;
use crate::base::words::Keyword;
use crate::json::{Member, Node, Object, limits};
use crate::model::builtin::Builtin;
use crate::model::prop::{Material, Physique};
use crate::model::rig::{Facing, Figure};

const COMMON_KEYS: &[&str] = &["id", "type", "position", "rotation_deg", "scale"];
const TERRAIN_KEYS: &[&str] = &["template", "color"];
const AREA_KEYS: &[&str] = &["size"];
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
const STICKMAN_KEYS: &[&str] = &[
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
];

/// The objects that could be read. Stickmen have empty queues so far.
#[derive(Default)]
pub(super) struct ObjectList<'a> {
    pub objects: ByEntity<SceneObject>,
    /// The JSON of each of `objects`.
    pub entries: ByEntity<Object<'a>>,
    pub ids: ObjectsById,
}

impl Reader<'_> {
    pub(super) fn object_list<'a>(&mut self, nodes: Vec<Node<'a>>, assets: &mut Assets) -> ObjectList<'a> {
        let mut list = ObjectList::default();
        for (index_in_file, node) in nodes.into_iter().enumerate() {
            let Some(entry) = self.object(node, "object") else { continue };
            let Some(member) = self.required(entry, "id") else { continue };
            let Some(id) = self.text(member).map(Arc::<str>::from) else { continue };
            let object = self.scene_object(entry, id.clone(), index_in_file, assets);
            if list.ids.contains_key(&id) {
                self.report_repeated_id("object", &id, member.value.span());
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
        let (kind, keys) = match role {
            ObjectRole::Terrain => (self.terrain(object), TERRAIN_KEYS),
            ObjectRole::Prop => (self.prop(object, scale, assets), PROP_KEYS),
            ObjectRole::Area => (self.area(object), AREA_KEYS),
            ObjectRole::Stickman => (Some(self.stickman(object, scale, assets)), STICKMAN_KEYS),
        };
        self.known_keys(object, &[COMMON_KEYS, keys]);
        let result = SceneObject { id, entry, position: position?, rotation_deg, scale, kind: kind? };
        if let Some(node) = object.given("scale") {
            let size = result.bounds().longest_side();
            self.within_limit(limits::coordinate(size / 2.0, node.span()))?;
        }
        Some(result)
    }

    fn terrain(&mut self, object: Object<'_>) -> Option<ObjectKind> {
        let template = self.required(object, "template")?;
        self.word(template).map(ObjectKind::Terrain)
    }

    fn area(&mut self, object: Object<'_>) -> Option<ObjectKind> {
        self.required(object, "size")?;
        Some(ObjectKind::Area { size: self.nonzero(object, "size")? })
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
        ObjectKind::Stickman {
            figure: Arc::new(figure),
            facing: if scale.x < 0.0 { facing.mirrored() } else { facing },
            queue: Vec::new(),
            stance: object.given_member("stance").and_then(|member| self.word(member)).unwrap_or_default(),
            seat: None,
            is_hidden: self.flag(object, "hidden"),
        }
    }
}
