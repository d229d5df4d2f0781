//! One moment of a run.

use std::sync::Arc;

use super::links::Link;
use super::plans::Plan;
use super::set::Set;
use super::shadows::Shadow;
use crate::base::geometry::{Rect, Transform, Vec2, vec2};
use crate::model::prop::Prop;
use crate::model::rig::{Bearing, Bone, Face, Facing, Figure, Pose};
use crate::model::scene::{EntityId, Object, ObjectKind, Speech};
use crate::sim::{Actor, Glow, IMPACT_MARK_TICKS, Outlet, Run, Spray};

/// It holds nothing of the physics, and two that are a tick apart can be blended.
#[derive(Clone)]
pub(crate) struct Still {
    pub tick: u32,
    pub set: Arc<Set>,
    /// All but the terrain, in the order of their IDs.
    pub entities: Vec<Entity>,
    pub links: Vec<Link>,
    pub glows: Vec<(Outlet, Glow)>,
    pub sprays: Vec<(Outlet, Spray)>,
    pub shadows: Vec<Shadow>,
    pub impacts: Vec<Impact>,
    /// Only if they have been asked for.
    pub plans: Vec<Plan>,
}

#[derive(Clone)]
pub(crate) struct Entity {
    pub id: EntityId,
    pub name: Arc<str>,
    /// Of a figure's feet, a prop's origin, or the centre of anything else.
    pub transform: Transform,
    pub art: Art,
}

#[derive(Clone)]
pub(crate) enum Art {
    Area {
        outline: Vec<Vec2>,
    },
    /// A prop or a figure that is out of the scene for now.
    Hidden {
        outline: Vec<Vec2>,
    },
    /// It stands in for a prop whose file can't be used.
    Missing {
        outline: Vec<Vec2>,
        reference: String,
    },
    Prop {
        prop: Arc<Prop>,
        /// Whether it is held or mounted, and so is drawn with its carrier.
        is_carried: bool,
        is_passable: bool,
    },
    Figure(Box<FigureStill>),
}

#[derive(Clone)]
pub(crate) struct FigureStill {
    pub figure: Arc<Figure>,
    /// With its breathing and its gestures.
    pub pose: Pose,
    pub facing: Facing,
    pub bearing: Bearing,
    /// Where a clip turns the face, from -1 to 1 on each axis.
    pub look: Vec2,
    pub face: Face,
    /// The middle of the head without those gestures, so that a bubble holds still.
    pub head: Vec2,
    pub held: Option<Held>,
    pub speech: Option<Speech>,
}

#[derive(Clone, Copy)]
pub(crate) struct Held {
    pub prop: EntityId,
    pub is_in_front: bool,
}

/// A blow that has just landed.
#[derive(Clone, Copy)]
pub(crate) struct Impact {
    pub tick: u32,
    pub point: Vec2,
    /// From 0, when it lands, to 1, when its mark is gone.
    pub age: f64,
}

impl Still {
    pub fn of(run: &Run) -> Self {
        Self::on(&Set::of(run), run)
    }

    /// `set` is that of the run.
    pub(super) fn on(set: &Arc<Set>, run: &Run) -> Self {
        let impacts = run.recent_impacts().iter().map(|mark| Impact {
            tick: mark.tick,
            point: mark.point,
            age: f64::from(run.tick() - mark.tick) / f64::from(IMPACT_MARK_TICKS),
        });
        Self {
            tick: run.tick(),
            set: set.clone(),
            entities: run
                .entities()
                .with_ids()
                .filter_map(|(id, object)| Entity::of(id, object, run))
                .collect(),
            links: Link::all_of(run),
            glows: run.glows().map(|(outlet, glow)| (outlet, glow.clone())).collect(),
            sprays: run.sprays().map(|(outlet, spray)| (outlet, spray.clone())).collect(),
            shadows: if set.scenery.has_shadows { Shadow::all_of(run) } else { Vec::new() },
            impacts: impacts.collect(),
            plans: Vec::new(),
        }
    }

    /// Adds where each figure is going.
    pub fn with_plans(self, run: &Run) -> Self {
        Self { plans: run.actors().iter().map(|actor| Plan::of(run, actor)).collect(), ..self }
    }

    pub fn entity(&self, id: EntityId) -> Option<&Entity> {
        Some(&self.entities[self.place_of(id)?])
    }

    pub fn figures(&self) -> impl Iterator<Item = (EntityId, &FigureStill)> {
        self.entities.iter().filter_map(|entity| match &entity.art {
            Art::Figure(figure) => Some((entity.id, &**figure)),
            _ => None,
        })
    }

    fn place_of(&self, id: EntityId) -> Option<usize> {
        self.entities.binary_search_by_key(&id, |entity| entity.id).ok()
    }
}

impl Entity {
    /// `None` for terrain, for a projectile that is gone, and for what a hidden figure holds.
    fn of(id: EntityId, object: &Object, run: &Run) -> Option<Self> {
        let art = match &object.kind {
            ObjectKind::Terrain(_) => return None,
            ObjectKind::Area { .. } => Art::Area { outline: object.outline() },
            ObjectKind::Placeholder { reference } => {
                Art::Missing { outline: object.outline(), reference: reference.clone() }
            }
            ObjectKind::Prop { entrance, .. } if entrance.is_hidden => match entrance.fired_from {
                Some(_) => return None,
                None => Art::Hidden { outline: object.outline() },
            },
            ObjectKind::Prop { .. } if run.is_hidden(id) => return None,
            ObjectKind::Stickman { figure, .. } if run.is_hidden(id) => {
                let size = vec2(figure.leg() / 2.0, figure.height());
                Art::Hidden { outline: Rect::centered(vec2(0.0, -size.y / 2.0), size).corners().into() }
            }
            ObjectKind::Prop { body, .. } => Art::Prop {
                prop: body.prop.clone(),
                is_carried: run.is_carried(id),
                is_passable: object.fixing().is_passable,
            },
            ObjectKind::Stickman { .. } => {
                Art::Figure(Box::new(FigureStill::of(run.actor(id)?, &object.id, run)))
            }
        };
        Some(Self { id, name: object.id.clone(), transform: run.transform(id), art })
    }
}

impl FigureStill {
    fn of(actor: &Actor, name: &str, run: &Run) -> Self {
        let body = &actor.body;
        let held = body.held().and_then(|held| {
            let grip = &run.entities()[held.prop].prop()?.anchors[held.grip];
            Some(Held { prop: held.prop, is_in_front: grip.is_in_front() })
        });
        let pose = actor.drawn_pose(name, run.tick());
        Self {
            figure: body.figure.clone(),
            pose,
            bearing: run.bearing(actor, &pose),
            facing: body.facing,
            look: body.look(),
            face: actor.face(name, run.tick()),
            head: body.pose().end(&body.figure, Bone::Head),
            held,
            speech: actor.speech().cloned(),
        }
    }
}
