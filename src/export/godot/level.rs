//! A scene at time zero, as live bodies.

use serde_json::Value;

use super::animation::Keys;
use super::cutscene::QUALITY;
use super::joints::add_joints;
use super::layers::{LayerWriter, hand_path};
use super::links::Links;
use super::prop::physics;
use super::rig::{IDLE_FORWARD, PLAYER};
use super::tscn::{PROCESS_DISABLED, ROOT, Tscn, Version};
use super::value::{self, Names, node_path, string};
use crate::base::geometry::{Transform, Vec2, vec2};
use crate::drawing::Group;
use crate::export::bake::Reel;
use crate::model::rig::{Bone, Facing, Pose};
use crate::model::scene::scenery::{Decoration, Depth};
use crate::model::scene::{EntityId, Object, ObjectKind};
use crate::picture::Sequence;
use crate::sim::Run;

/// `run` is at time zero, and `sequence` is of that moment.
pub(super) fn level(name: &str, run: &Run, sequence: &mut Sequence<'_>, links: &mut Links<'_>) -> String {
    let reel = Reel::bake(sequence, QUALITY);
    let mut scene = Tscn::new(Version::Four, name, "Level", "Node2D");
    let mut taken = Names::default();
    let names = taken.take_all(&Vec::from_iter(run.entities().iter().map(|object| &*object.id)));
    let written = run.scene().contents().document.to_value().unwrap_or_default();
    let window = vec2(reel.size[0].into(), reel.size[1].into());
    let mut level = Level {
        scene: &mut scene,
        links,
        run,
        names: run.entities().ids().zip(names).collect(),
        written,
        window,
    };

    level.writer().add_sky(&taken.take("Sky"), reel.sky.first());
    if let Some(wall) = reel.layers.iter().find(|layer| layer.group == Group::Wall) {
        let mut writer = level.writer();
        let node = writer.begin(&taken.take("Wall"), wall);
        writer.add_content(&node, wall);
    }
    level.add_scenery(Depth::Behind, &mut taken);
    for layer in reel.slots.iter().map(|slot| &reel.layers[slot.layer]) {
        if let Group::Entity(id) = layer.group
            && matches!(run.entities()[id].kind, ObjectKind::Terrain(_))
        {
            let node = level.add_fixed(id, "StaticBody2D");
            level.writer().add_parts(&node, &layer.parts());
        }
    }
    // Figures are drawn in front of props.
    let mut ids: Vec<_> = run.entities().ids().collect();
    ids.sort_by_key(|id| run.actor(*id).is_some());
    for id in ids {
        level.add_object(id);
    }
    add_joints(level.scene, run, |prop| &level.names[&prop], &mut taken);
    level.add_scenery(Depth::Front, &mut taken);

    let camera = level.scene.node(ROOT, &taken.take("Camera2D"), "Camera2D");
    let mut writer = level.writer();
    writer.animate(&camera, "position", Keys::vectors(&reel.center), "");
    writer.animate(&camera, "zoom", Keys::of(&reel.zoom, |zoom, _| value::vector(Vec2::ONE * zoom[0])), "");
    scene.finish()
}

struct Level<'a, 'b> {
    scene: &'a mut Tscn,
    links: &'a mut Links<'b>,
    run: &'a Run,
    names: std::collections::BTreeMap<EntityId, String>,
    /// The scene's file.
    written: Value,
    /// The game's size. A `Parallax2D` measures from its corner.
    window: Vec2,
}

/// What carries a prop at time zero.
struct Holder {
    /// From the root.
    path: String,
    /// Where that node is.
    frame: Transform,
    z_index: i8,
}

impl<'b> Level<'_, 'b> {
    fn writer(&mut self) -> LayerWriter<'_, 'b> {
        LayerWriter { scene: self.scene, links: Some(self.links), tracks: Vec::new() }
    }

    /// For the node that was begun last.
    fn place(&mut self, Transform { origin, x_axis, y_axis }: Transform) {
        let down = y_axis.direction().unwrap_or(vec2(0.0, 1.0));
        let along = -down.perpendicular();
        self.scene.set("position", value::vector(origin));
        self.scene.set("rotation", value::radians(along.degrees()));
        self.scene.set("scale", value::vector(vec2(x_axis.dot(along), y_axis.length())));
    }

    fn add_scenery(&mut self, depth: Depth, taken: &mut Names) {
        let pieces = self.run.scene().contents().scenery.decorations.iter().enumerate();
        for (index, Decoration { art, transform, parallax, .. }) in
            pieces.filter(|(_, piece)| piece.depth == depth)
        {
            let holder = self.scene.node(ROOT, &taken.take(&format!("Scenery{index}")), "Parallax2D");
            self.scene.set("scroll_scale", value::vector(Vec2::ONE * *parallax));
            self.scene.instance(&holder, "Prop", self.links.prop(art));
            self.scene.set("process_mode", PROCESS_DISABLED);
            self.place(Transform {
                origin: (self.window / 2.0).lerp(transform.origin, *parallax),
                ..*transform
            });
        }
    }

    /// Terrain or an area. Its outline is turned and scaled, and its node is not.
    fn add_fixed(&mut self, id: EntityId, kind: &str) -> String {
        let object = &self.run.entities()[id];
        let node = self.scene.node(ROOT, &self.names[&id], kind);
        self.scene.set("position", value::vector(object.position));
        self.scene.node(&node, "Hull", "CollisionPolygon2D");
        let outline = object.placed(&Transform { origin: Vec2::ZERO, ..object.transform() });
        self.scene.set_points("polygon", &Vec::from_iter(outline.into_iter().map(Vec2::tidy)));
        node
    }

    fn add_object(&mut self, id: EntityId) {
        let object = &self.run.entities()[id];
        match object.kind {
            ObjectKind::Terrain(_) => {}
            ObjectKind::Area { .. } => _ = self.add_fixed(id, "Area2D"),
            ObjectKind::Prop { .. } => self.add_prop(id, object),
            ObjectKind::Placeholder { .. } => {
                self.scene.node(ROOT, &self.names[&id], "Marker2D");
                self.place(object.transform());
            }
            ObjectKind::Stickman { ref figure, facing, .. } => {
                let written = &self.written["objects"][object.entry];
                let has_own_look =
                    ["color", "mood", "wears", "skin", "face"].iter().any(|key| !written[key].is_null());
                // A rig of its own has its size already.
                let (path, scale) = if has_own_look {
                    (self.links.dressed(figure, object.entry), 1.0)
                } else {
                    (self.links.figure(written["asset_id"].as_str()), object.scale.y.abs())
                };
                let node = self.scene.instance(ROOT, &self.names[&id], path);
                self.place(Transform::new(
                    self.run.transform(id).origin,
                    0.0,
                    vec2(facing.sign(), 1.0) * scale,
                ));
                if object.is_hidden() {
                    self.scene.set("visible", false);
                }
                if facing == Facing::Forward {
                    self.scene.change(&node, PLAYER);
                    self.scene.set("autoplay", string(IDLE_FORWARD));
                }
            }
        }
    }

    fn add_prop(&mut self, id: EntityId, object: &Object) {
        let ObjectKind::Prop { body, material, fixing, physique, entrance } = &object.kind else { return };
        let transform = self.run.transform(id);
        self.scene.instance(ROOT, &self.names[&id], self.links.prop(&body.prop));
        self.place(transform);
        // At the size of the prop's own scene, since the helper scales the mass with the rest.
        let unscaled = physique.enlarged(1.0 / (object.scale.x * object.scale.y).abs());
        let own = unscaled.physics(*material, body.collider.area());
        if own != body.prop.physics(&body.collider) {
            for (key, value) in physics(self.scene, &body.collider, own) {
                self.scene.set(&key, value);
            }
        }
        if *material != body.prop.material {
            self.scene.set("metadata/material_preset", string(&material.to_string()));
        }
        if entrance.velocity != Vec2::ZERO {
            self.scene.set("linear_velocity", value::vector(entrance.velocity));
        }
        if entrance.spin != 0.0 {
            self.scene.set("angular_velocity", value::float(entrance.spin.to_radians(), 5));
        }
        if entrance.is_hidden {
            self.scene.set("visible", false);
            self.scene.set("process_mode", PROCESS_DISABLED);
        }
        if fixing.is_fixed != body.prop.fixing.is_fixed {
            self.scene.set("freeze", fixing.is_fixed);
        }
        if fixing.is_passable != body.prop.fixing.is_passable {
            self.scene.set("metadata/passable", fixing.is_passable);
        }
        let holder = self.holder(id);
        if holder.is_none() && object.scale == Vec2::ONE {
            return;
        }
        let script = self.scene.script(include_str!("scripts/placed_prop.gd"));
        let helper = self.scene.external("Script", self.links.helper());
        self.scene.set("script", script);
        self.scene.set("helper", helper);
        if let Some(Holder { path, frame, z_index }) = holder {
            self.scene.set("holder", node_path(&format!("../{path}")));
            self.scene.set("held_at", value::transform(frame.inverse().after(&transform)));
            if z_index != 0 {
                self.scene.set("held_z_index", z_index);
            }
        }
        self.scene
            .set("metadata/stickstage_size", value::vector(vec2(object.scale.x.abs(), object.scale.y.abs())));
    }

    fn holder(&self, prop: EntityId) -> Option<Holder> {
        let run = self.run;
        if let Some(mount) = run.scene().contents().mounts.iter().find(|mount| mount.prop == prop) {
            let anchor = &run.entities()[mount.host].prop()?.anchors[mount.anchor];
            let frame = run.transform(mount.host).after(&Transform::new(
                anchor.position,
                anchor.rotation_deg,
                Vec2::ONE,
            ));
            return Some(Holder {
                path: format!("{}/{}", self.names[&mount.host], anchor.id),
                frame,
                z_index: 0,
            });
        }
        let mut holdings = run.actors().iter().filter_map(|actor| Some((&actor.body, actor.body.held()?)));
        let (body, held) = holdings.find(|(_, held)| held.prop == prop)?;
        // The rig is idle, and the prop keeps its angle although the arm hangs.
        let idle = Pose::standing(&body.figure, body.facing);
        let x_axis = idle[Bone::Forearm(held.hand)] * run.entities()[body.object].scale.y.abs();
        let origin = body.pose().wrist(&body.figure, held.hand);
        Some(Holder {
            path: format!("{}/{}", self.names[&body.object], hand_path(held.hand)),
            frame: Transform { origin, x_axis, y_axis: x_axis.perpendicular() * body.facing.sign() },
            z_index: run.entities()[prop].prop()?.anchors[held.grip].z_index_offset,
        })
    }
}
