//! Reading a scene's `joints`, and the IDs that name them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::entity::JointId;
use super::joint::{End, JointKind, WrittenJoint};
use super::reader::Reader;
use super::{ObjectRole, lints};
use crate::base::escape::excerpt;
use crate::base::geometry::Vec2;
use crate::base::words::{MAX_IDS_TO_SUGGEST, advice};
use crate::json::{Member, Node, Object, limits};

const COMMON_KEYS: &[&str] = &["id", "type", "a", "b", "break_force"];
/// The largest force, torque or stiffness that the solver's numbers hold with room to spare.
pub(crate) const MAX_FORCE: f64 = 1e15;
/// Degrees. The solver can't tell a hinge that has turned farther from one that has turned the other way.
const WIDEST_LIMIT: f64 = 179.0;

impl Reader<'_> {
    pub(super) fn joints(&mut self, root: Object<'_>) -> Vec<WrittenJoint> {
        let nodes = self.limited_list(root, "joints", limits::JOINTS, "joints in a scene");
        let mut taken = BTreeSet::new();
        nodes
            .into_iter()
            .enumerate()
            .filter_map(|(entry, node)| self.joint(entry, node, &mut taken))
            .collect()
    }

    fn joint(
        &mut self,
        entry: usize,
        node: Node<'_>,
        taken: &mut BTreeSet<Arc<str>>,
    ) -> Option<WrittenJoint> {
        let joint = self.object(node, "joint")?;
        let id_member = self.required(joint, "id")?;
        let id: Arc<str> = self.text(id_member)?.into();
        let kind: JointKind = self.required(joint, "type").and_then(|member| self.word(member))?;
        self.known_keys(joint, &[COMMON_KEYS, kind.keys()]);
        let [a, b] = ["a", "b"].map(|key| self.end(joint, key));
        if self.is_object(&id) || !taken.insert(id.clone()) {
            let problem =
                format!("an object or an earlier joint has the ID \"{}\", so this is skipped", excerpt(&id));
            return self.report(lints::REPEATED_ID.at(id_member.value.span(), problem, "give it another ID"));
        }
        let ends = [a?, b?];
        if ends[0].prop == ends[1].prop {
            let problem = "this joint is skipped, since its ends can't move apart";
            let remedy = "join a prop to another prop, or to a place";
            return self.report(lints::INVALID_JOINT.at(joint.opening(), problem, remedy));
        }
        let given = |key| {
            if key == "break_force" || kind.keys().contains(&key) { joint.given_member(key) } else { None }
        };
        let motor = given("motor").and_then(|member| self.object_like(member, r#"{"speed": 180}"#));
        if let Some(motor) = motor {
            self.known_keys(motor, &[&["speed", "strength"]]);
        }
        let force =
            |reader: &mut Self, member: Option<Member<'_>>| reader.number_in(member?, 0.0..=MAX_FORCE);
        Some(WrittenJoint {
            id,
            entry,
            span: joint.opening(),
            kind,
            ends,
            limits: given("limits").and_then(|member| self.limits(member, kind)),
            motor_speed: motor
                .and_then(|motor| self.required(motor, "speed"))
                .and_then(|speed| self.spin(speed)),
            motor_strength: force(self, motor.and_then(|motor| motor.given_member("strength"))),
            axis_deg: given("axis_deg").and_then(|member| self.number(member)),
            length: given("length").and_then(|member| self.number_in(member, 0.0..=limits::COORDINATE)),
            stiffness: force(self, given("stiffness")),
            break_force: force(self, given("break_force")),
        })
    }

    fn object_like<'a>(&mut self, member: Member<'a>, example: &str) -> Option<Object<'a>> {
        match member.value.as_object() {
            Some(_) => self.object(member.value, member.key),
            None => self.invalid(member, &format!("an object such as {example}")),
        }
    }

    fn limits(&mut self, member: Member<'_>, kind: JointKind) -> Option<[f64; 2]> {
        let limits = self.object_like(member, r#"{"min": -30, "max": 30}"#)?;
        self.known_keys(limits, &[&["min", "max"]]);
        let most = if kind == JointKind::Hinge { WIDEST_LIMIT } else { limits::COORDINATE };
        let [min, max] =
            [("min", -most), ("max", most)].map(|(key, default)| match limits.given_member(key) {
                Some(member) if kind == JointKind::Hinge => {
                    Some(self.number_in(member, -180.0..=180.0)?.clamp(-most, most))
                }
                Some(member) => self.number_in(member, -most..=most),
                None => Some(default),
            });
        if min? <= max? {
            Some([min?, max?])
        } else {
            self.report(lints::INVALID_VALUE.at(
                member.value.span(),
                "\"min\" is more than \"max\"",
                "swap them",
            ))
        }
    }

    fn end(&mut self, joint: Object<'_>, key: &str) -> Option<End> {
        let Some(member) = joint.given_member(key) else {
            let problem = format!("this joint has no end \"{key}\", and is skipped");
            let remedy = "add it, with an \"object_id\" or a \"position\"";
            return self.report(lints::INVALID_JOINT.at(joint.opening(), problem, remedy));
        };
        let end = self.object_like(member, r#"{"object_id": "ball"} or {"position": {"x": 0, "y": 0}}"#)?;
        self.known_keys(end, &[&["object_id", "anchor", "offset", "position"]]);
        let place = self.exactly_one(end, ["object_id", "position"])?;
        if place.key == "position" {
            return Some(End { prop: None, point: self.point(place)? });
        }
        let id = self.reference(place, &[ObjectRole::Prop, ObjectRole::Terrain])?;
        let object = &self.objects[id];
        let offset = end.given_member("offset").map_or(Some(Vec2::ZERO), |member| self.point(member))?;
        if object.role() == ObjectRole::Terrain {
            return Some(End { prop: None, point: object.position + offset });
        }
        // A missing prop has been reported already.
        let prop = object.prop()?;
        if self.mounted.binary_search(&id).is_ok() {
            let problem =
                format!("\"{}\" is mounted on another prop, so this joint is skipped", excerpt(&object.id));
            return self.report(lints::INVALID_JOINT.at(place.value.span(), problem, "weld it on instead"));
        }
        let Some(anchor) = end.given_member("anchor") else {
            return Some(End { prop: Some(id), point: offset });
        };
        let wanted = self.text(anchor)?;
        let Some(found) = prop.anchor(wanted) else {
            let problem = format!(
                "\"{}\" has no anchor {}, so this joint is skipped",
                excerpt(&object.id),
                anchor.value.quoted()
            );
            let remedy = advice(wanted, prop.anchors.iter().map(|anchor| anchor.id.as_str()));
            return self.report(lints::INVALID_JOINT.at(anchor.value.span(), problem, remedy));
        };
        Some(End { prop: Some(id), point: found.position + offset })
    }

    /// The joint that a member names, with no finding if it names none.
    pub(super) fn find_joint(&self, member: Member<'_>) -> Option<(JointId, JointKind)> {
        self.joints?.0.get(member.value.as_str()?).copied()
    }

    pub(super) fn joint_reference(&mut self, member: Member<'_>) -> Option<(JointId, JointKind)> {
        let id = self.text(member)?;
        let known = &self.joints?.0;
        self.find_joint(member).or_else(|| {
            let problem = format!("{} is {}, and no joint has that ID", member.key, member.value.quoted());
            let remedy = match known.len() {
                1..=MAX_IDS_TO_SUGGEST => advice(id, known.keys().map(|id| &**id)),
                _ => "correct the ID, or add the joint".into(),
            };
            self.report(lints::DANGLING_REFERENCE.at(member.value.span(), problem, remedy))
        })
    }
}
