//! Setting a scene up at time zero.

use super::Run;
use crate::model::rig::Facing;
use crate::model::scene::{ObjectKind, Scene, Stance};
use crate::sim::actions::plan_hold;
use crate::sim::actor::Actor;
use crate::sim::contacts::Contacts;
use crate::sim::emitters::{Emitters, Projectiles};
use crate::sim::event::Log;
use crate::sim::figure::{Body, Surroundings};
use crate::sim::linkage::Linkage;
use crate::sim::milestones::Milestones;
use crate::sim::physics::World;
use crate::sim::props::Props;
use crate::sim::route::Planner;
use crate::sim::rulebook::Rulebook;
use crate::sim::strikes::Strikes;

/// Whatever falls this many pixels below the lowest object has left the world, and stops.
const KILL_PLANE_DEPTH: f64 = 10_000.0;
/// So has what floats this far above the highest.
const FLOATING_HEIGHT: f64 = 3_000.0;

impl Run {
    /// A run at time zero, playing.
    pub fn start(scene: &Scene) -> Self {
        let mut world = World::new(scene.objects());
        let objects = scene.objects().with_ids();
        let mut props = Props::new(scene, &mut world);
        world.add_fixed(scene.objects());
        let linkage = Linkage::new(scene, &mut props, &mut world);
        world.refresh();
        props.follow_shelves(&mut world);
        let mut actors: Vec<_> = objects
            .filter_map(|(index, object)| match &object.kind {
                ObjectKind::Stickman { figure, facing, queue, stance, .. } => {
                    let is_side_on = matches!(stance, Stance::Sitting | Stance::Lying);
                    let facing = if is_side_on { Facing::along(facing.sign()) } else { *facing };
                    let body = Body::new(&mut world, index, figure.clone(), object.position, facing);
                    Some(Actor::new(body, queue))
                }
                _ => None,
            })
            .collect();
        let mut contacts = Contacts::default();
        let log = Log { scene, entities: scene.objects(), tick: 0, events: Vec::new() };
        let mut around = Surroundings { world: &mut world, props: &mut props, contacts: &mut contacts, log };
        for actor in &mut actors {
            if let ObjectKind::Stickman { stance, seat, is_hidden, .. } = scene.objects()[actor.object()].kind
            {
                actor.set_hidden(is_hidden, around.world);
                actor.body.start_in(stance, seat, &mut around);
            }
        }
        for (holder, equip) in &scene.contents().holdings {
            // A prop that can't be held was reported when the scene was read.
            if let Some(index) = Actor::index_in(&actors, *holder)
                && let Ok(held) = plan_hold(equip, &around)
            {
                actors[index].body.start_holding(held, &mut around);
            }
        }
        props.follow_mounts(&mut world);
        world.refresh();

        world.touching(|a, b| contacts.keep(a, b, 0));
        for actor in &actors {
            if let Some(ground) = actor.body.ground() {
                contacts.keep(actor.object(), ground, 0);
            }
        }
        let highest_y = scene.objects().iter().map(|object| object.position.y).fold(0.0, f64::min);
        let heights = highest_y - FLOATING_HEIGHT..=scene.lowest_y() + KILL_PLANE_DEPTH;
        let rules = Rulebook::new(&scene.contents().rules);
        Self {
            scene: scene.clone(),
            entities: scene.contents().objects.clone(),
            tick: 0,
            paused: false,
            world,
            props,
            actors,
            rules,
            contacts,
            strikes: Strikes::default(),
            milestones: Milestones::default(),
            linkage,
            emitters: Emitters::default(),
            projectiles: Projectiles::default(),
            effects: Vec::new(),
            planner: Planner::default(),
            recent_impacts: Vec::new(),
            place: None,
            heights,
            edits: Vec::new(),
        }
    }
}
