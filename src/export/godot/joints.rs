//! A scene's joints as Godot's, and what Godot has no joint for.

use super::tscn::{ROOT, Tscn};
use super::value::{self, Names, node_path};
use crate::base::escape::excerpt;
use crate::base::geometry::{Vec2, vec2};
use crate::json::{Diagnostic, limits};
use crate::model::scene::{End, EntityId, Joint, JointKind, Scene, lints};
use crate::sim::Run;

/// Pixels between the two pins of a weld, and between the two grooves of a slider. One alone would let it turn.
const SPACING: f64 = 40.0;
/// Pixels to each side that the groove of a slider with no limits goes on for.
const OPEN_GROOVE: f64 = 10_000.0;

/// `name_of` gives a prop's node.
pub(super) fn add_joints<'a>(
    scene: &mut Tscn,
    run: &Run,
    name_of: impl Fn(EntityId) -> &'a str,
    taken: &mut Names,
) {
    for (id, [a, b]) in run.joints() {
        let joint = run.scene().joint(id);
        if joint.kind == JointKind::Rope {
            continue;
        }
        let mut body = |end: End| match end.prop {
            Some(prop) => name_of(prop).to_owned(),
            None => {
                let name = taken.take(&format!("{}Peg", joint.id));
                scene.node(ROOT, &name, "StaticBody2D");
                scene.set("position", value::vector(end.point));
                name
            }
        };
        // Godot measures its second body from its first.
        let bodies = [body(joint.ends[1]), body(joint.ends[0])];
        let mut begin = |scene: &mut Tscn, kind: &str, place: Vec2| {
            scene.node(ROOT, &taken.take(&joint.id), kind);
            scene.set("position", value::vector(place));
            for (key, name) in ["node_a", "node_b"].into_iter().zip(&bodies) {
                scene.set(key, node_path(&format!("../{name}")));
            }
        };
        let point_down =
            |scene: &mut Tscn, along: Vec2| scene.set("rotation", value::radians(along.degrees() - 90.0));
        match joint.kind {
            JointKind::Hinge => begin(scene, "PinJoint2D", b),
            JointKind::Weld => {
                begin(scene, "PinJoint2D", b - vec2(SPACING / 2.0, 0.0));
                begin(scene, "PinJoint2D", b + vec2(SPACING / 2.0, 0.0));
            }
            JointKind::Slider => {
                let [min, max] = joint
                    .limits
                    .unwrap_or([-limits::COORDINATE, limits::COORDINATE])
                    .map(|it| it.clamp(-OPEN_GROOVE, OPEN_GROOVE));
                for shift in [-SPACING / 2.0, SPACING / 2.0] {
                    begin(scene, "GrooveJoint2D", b + joint.axis * (min + shift));
                    point_down(scene, joint.axis);
                    scene.set("length", value::positive(max - min));
                    scene.set("initial_offset", value::float(-min, 3));
                }
            }
            JointKind::Spring => {
                begin(scene, "DampedSpringJoint2D", b);
                point_down(scene, a - b);
                scene.set("disable_collision", false);
                scene.set("length", value::float(a.distance(b), 3));
                scene.set("rest_length", value::positive(joint.length));
                scene.set("stiffness", value::positive(joint.stiffness));
                scene.set("damping", value::positive(joint.damping()));
            }
            JointKind::Rope => {}
        }
    }
}

/// What a level lacks of a joint, and why. `PinJoint2D` has keys for limits and a motor, but in Godot 4.6 its limits
/// hold nothing, and its motor turns a prop at a fiftieth of its speed.
fn lacks(joint: &Joint, scene: &Scene) -> Vec<(&'static str, &'static str)> {
    if joint.kind == JointKind::Rope {
        return vec![("is left out", "has no rope")];
    }
    if joint.props().any(|prop| scene.objects()[prop].is_hidden()) {
        return vec![("is left out", "can't join a hidden prop")];
    }
    let hinge_limits = if joint.kind == JointKind::Hinge { joint.limits } else { None };
    let lacks = [
        hinge_limits.map(|_| ("has no limits", "doesn't keep a pin within them")),
        joint.motor_speed.map(|_| ("has no motor", "has none that keeps its speed")),
        joint.break_force.map(|_| ("never breaks", "has no joint that breaks")),
    ];
    lacks.into_iter().flatten().collect()
}

/// A warning for each joint that a level lacks, and for each part of one.
pub(super) fn left_out(scene: &Scene) -> Vec<Diagnostic> {
    let reading = scene.contents().document.read(|root, findings| {
        let entries: Vec<_> =
            root.as_object().and_then(|root| root.get("joints")?.as_array()).into_iter().flatten().collect();
        for joint in scene.joints() {
            let Some(entry) = entries[joint.entry].as_object() else { continue };
            for (effect, cause) in lacks(joint, scene) {
                let problem = format!(
                    "in the level, the {} \"{}\" {effect}: Godot {cause}",
                    joint.kind,
                    excerpt(&joint.id)
                );
                let remedy = "script it in Godot, or export a cutscene";
                findings.push(lints::UNEXPORTED_JOINT.at(entry.opening(), problem, remedy));
            }
        }
        Ok(())
    });
    reading.diagnostics.into_iter().filter(|found| found.rule == &lints::UNEXPORTED_JOINT).collect()
}
