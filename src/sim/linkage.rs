//! The joints of a run: which still hold, how fast their motors go, and when they break.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::connections::Connections;
use super::event::Log;
use super::hash::hash_fields;
use super::physics::{FINEST_SUBSTEPS, Fastening, Fineness, JointHandle, World};
use super::props::Props;
use crate::base::geometry::Vec2;
use crate::model::scene::time::TICK;
use crate::model::scene::{Assemblies, ByEntity, EntityId, Joint, JointId, JointKind, Object, Scene};

/// An assembly that is this many times as heavy as its lightest loose prop strains that one's joints.
const STRAINING_RATIO: f64 = 12.0;
/// Pixels short of its length at which a rope counts as taut.
const TAUT: f64 = 2.0;
/// Pixels that a joint closes by when a hidden prop is shown. More would fling its props.
const MENDED_GAP: f64 = 4.0;

#[derive(Clone, Copy)]
struct Link {
    handle: JointHandle,
    motor_speed: Option<f64>,
}

hash_fields!(Link { motor_speed } except { handle });

#[derive(Clone)]
pub(super) struct Linkage {
    scene: Scene,
    /// For each of the scene's joints. `None` once it is undone.
    links: Vec<Option<Link>>,
    /// The velocities of the props whose one joint may break, from before this tick's step.
    velocities: BTreeMap<EntityId, Vec2>,
    began_with_motors: bool,
}

hash_fields!(Linkage { links } except { scene, velocities, began_with_motors });

impl Linkage {
    /// Adds the joints to the world.
    pub fn new(scene: &Scene, props: &mut Props, world: &mut World) -> Self {
        let mut link = |joint: &Joint| {
            let ends = joint.ends.map(|end| Fastening {
                body: end.prop.and_then(|prop| props.body(prop)),
                place: end.place(|prop| scene.objects()[prop].transform()),
            });
            Some(Link { handle: world.add_joint(joint, ends), motor_speed: joint.motor_speed })
        };
        let links = scene.joints().iter().map(&mut link).collect();
        let began_with_motors = scene.joints().iter().any(|joint| joint.motor_speed.is_some());
        let linkage = Self { scene: scene.clone(), links, velocities: BTreeMap::new(), began_with_motors };
        linkage.reconnect(props, world);
        linkage.rest_hidden(scene.objects(), |_| true, world);
        linkage
    }

    /// Whether the scene gives any joint a motor.
    pub fn began_with_motors(&self) -> bool {
        self.began_with_motors
    }

    /// The joints that hold.
    pub fn intact(&self) -> impl Iterator<Item = (JointId, &Joint)> + Clone {
        let all = self.scene.joints().iter().enumerate();
        all.filter(|(index, _)| self.links[*index].is_some()).map(|(index, joint)| (JointId(index), joint))
    }

    /// Tells the props and the world what is joined.
    fn reconnect(&self, props: &mut Props, world: &mut World) {
        let objects = self.scene.objects();
        let joints = self.intact().map(|(_, joint)| joint);
        let mut connections =
            Connections { assemblies: Assemblies::of(joints.clone(), objects), ..Default::default() };
        for prop in joints.clone().flat_map(Joint::props) {
            *connections.joint_counts.entry(prop).or_default() += 1;
        }
        // By leader: the whole mass of an assembly, and its least.
        let mut masses = BTreeMap::<_, (f64, f64)>::new();
        for &prop in connections.joint_counts.keys() {
            let mass = objects[prop].mass();
            let (total, least) = masses.entry(connections.assemblies.leader(prop)).or_insert((0.0, mass));
            *total += mass;
            *least = least.min(mass);
        }
        let fineness = |prop| match masses.get(&connections.assemblies.leader(prop)) {
            None => Fineness::Unjointed,
            Some((total, least)) if total / least > STRAINING_RATIO => Fineness::Strained,
            Some(_) => Fineness::Jointed,
        };
        let all = self.scene.joints().iter().flat_map(Joint::props).map(|prop| (prop, fineness(prop)));
        let breakable = joints.filter(|joint| joint.break_force.is_some()).flat_map(Joint::props);
        for (prop, fineness) in all.chain(breakable.map(|prop| (prop, Fineness::Strained))) {
            if let Some(body) = props.body(prop) {
                world.set_fineness(body, fineness);
            }
        }
        props.connections = Arc::new(connections);
    }

    pub fn undo(&mut self, joints: &[JointId], props: &mut Props, world: &mut World) {
        let links: Vec<_> = joints.iter().filter_map(|joint| self.links[joint.0].take()).collect();
        for link in &links {
            world.remove_joint(link.handle);
        }
        if !links.is_empty() {
            self.reconnect(props, world);
        }
    }

    /// A joint holds nothing while one of its props is hidden.
    fn rest_hidden(
        &self,
        entities: &ByEntity<Object>,
        is_affected: impl Fn(&Joint) -> bool,
        world: &mut World,
    ) {
        for (id, joint) in self.intact().filter(|(_, joint)| is_affected(joint)) {
            if let Some(link) = self.links[id.0] {
                world.set_joint_active(link.handle, joint.is_shown(entities));
            }
        }
    }

    /// After a prop has been hidden or shown. A joint whose ends have parted meanwhile is undone.
    pub fn follow_presence(
        &mut self,
        prop: EntityId,
        entities: &ByEntity<Object>,
        props: &mut Props,
        world: &mut World,
    ) {
        let is_affected = |joint: &Joint| joint.props().any(|it| it == prop);
        let is_torn = |(_, joint): &(JointId, &Joint)| {
            is_affected(joint)
                && joint.is_shown(entities)
                && joint.gap(entities, |it| props.transform(it, world)) > MENDED_GAP
        };
        let torn: Vec<_> = self.intact().filter(is_torn).map(|(id, _)| id).collect();
        self.undo(&torn, props, world);
        self.rest_hidden(entities, is_affected, world);
    }

    pub fn drive(&mut self, joint: JointId, speed: f64, world: &mut World) {
        if let Some(link) = self.links[joint.0].as_mut().filter(|link| link.motor_speed != Some(speed)) {
            link.motor_speed = Some(speed);
            world.set_motor_speed(link.handle, self.scene.joint(joint), speed);
        }
    }

    /// Just before physics.
    pub fn note_velocities(&mut self, props: &Props, world: &World) {
        let breakable = self.intact().filter(|(_, joint)| joint.break_force.is_some());
        let alone = breakable
            .flat_map(|(_, joint)| joint.props())
            .filter(|prop| props.connections.joint_counts[prop] == 1);
        let loose = alone.filter(|prop| !props.is_carried(*prop));
        self.velocities = loose.map(|prop| (prop, props.velocity(prop, world))).collect();
    }

    /// After physics: undoes the joints that have been pulled too hard.
    pub fn break_strained(&mut self, props: &mut Props, world: &mut World, log: &mut Log<'_>) {
        let is_broken = |(id, joint): &(JointId, &Joint)| {
            joint.break_force.is_some_and(|most| self.force(*id, props, world) > most)
        };
        let broken: Vec<_> = self.intact().filter(is_broken).map(|(id, _)| id).collect();
        for &joint in &broken {
            log.add_for_joint(joint);
        }
        self.undo(&broken, props, world);
    }

    fn force(&self, id: JointId, props: &Props, world: &World) -> f64 {
        let joint = self.scene.joint(id);
        let Some(link) = self.links[id.0] else { return 0.0 };
        let steady = world.joint_force(link.handle, joint.kind, FINEST_SUBSTEPS);
        let [a, b] = joint.ends.map(|end| end.place(|prop| props.transform(prop, world)));
        let can_jerk = match joint.kind {
            JointKind::Spring => false,
            // A rope that has snapped taut may be slack again by the end of the tick.
            JointKind::Rope => a.distance(b) > joint.length - TAUT - self.slackening(joint, props, world),
            JointKind::Hinge | JointKind::Weld | JointKind::Slider => true,
        };
        let jerk = |prop| Some(world.unexplained_force(props.body(prop)?, *self.velocities.get(&prop)?));
        if can_jerk { joint.props().filter_map(jerk).fold(steady, f64::max) } else { steady }
    }

    /// Pixels that its ends can have come nearer by in this tick.
    fn slackening(&self, joint: &Joint, props: &Props, world: &World) -> f64 {
        joint.props().map(|prop| props.velocity(prop, world).length()).sum::<f64>() * TICK
    }
}
