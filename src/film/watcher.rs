//! Following a run, to say what a shot should show in each tick.

use std::cmp::Reverse;

use super::composition::{COMFORTABLE, Composer};
use super::speech::{BubbleMeasurer, BubbleSizes, crown};
use crate::base::geometry::{Rect, Vec2, vec2};
use crate::model::scene::{Action, ByEntity, EntityId, ObjectRole};
use crate::sim::{Actor, Run};

/// In figure heights: the picture that is worth it to keep two separate deeds in view.
const ROOMY: f64 = 3.5;
/// In figure heights. An idle figure that is this near to the action is part of it, if there is room.
const BYSTANDER_REACH: f64 = 2.5;
/// In figure heights: the room to each side of a figure for its arms, and for what it wields.
const ELBOW_ROOM: f64 = 0.15;
/// Pixels a tick. A loose prop that is faster is part of the action.
const FLYING_SPEED: f64 = 2.5;
/// Pixels a tick. The camera needn't follow what is slower.
const STILL_SPEED: f64 = 1.0;
/// Ticks at the start in which a prop that moves is only dropping into place, and is not part of the action.
const SETTLING_TICKS: u32 = 48;

/// Why something is worth showing, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Interest {
    Idle,
    Gesturing,
    Acting,
    Flying,
    Speaking,
}

/// What a shot has to show in one tick.
#[derive(Clone, Copy)]
pub(super) struct Focus {
    pub bounds: Rect,
    /// The part of them that must be in view even while the camera is on its way.
    pub essential: Rect,
    /// What the automatic camera has chosen them for.
    pub lead: Option<(EntityId, Interest)>,
    pub is_moving: bool,
}

impl Focus {
    pub fn is_speech(&self) -> bool {
        matches!(self.lead, Some((_, Interest::Speaking)))
    }
}

/// An object, as it was last seen.
#[derive(Clone)]
struct Sighting {
    bounds: Rect,
    /// Only a figure has one.
    crown: Option<Vec2>,
    bubble_height: Option<f64>,
    interest: Interest,
    is_moving: bool,
    /// Whether it is a prop that flew on while somebody spoke. The camera doesn't go back to it between lines.
    is_upstaged: bool,
    bubble: BubbleMeasurer,
}

impl Sighting {
    fn of(run: &Run, id: EntityId) -> Self {
        Self {
            bounds: run.steady_bounds(id),
            crown: run.actor(id).map(crown),
            bubble_height: None,
            interest: Interest::Idle,
            is_moving: false,
            is_upstaged: false,
            bubble: BubbleMeasurer::default(),
        }
    }

    /// What a shot shows of it.
    fn subject(&self, composer: &Composer) -> Rect {
        let body = self.crown.map_or(self.bounds, |crown| composer.crop(self.bounds, crown));
        self.bubble_height.map_or(body, |height| composer.with_bubble(body, height))
    }
}

pub(super) struct Watcher {
    /// What has dropped below this is falling out of the scene, and is not followed.
    floor_y: f64,
    seen: ByEntity<Sighting>,
    /// The figures, and the props that fly.
    candidates: Vec<EntityId>,
    /// What there is to show before anything happens.
    opening: Rect,
}

impl Watcher {
    pub fn new(run: &Run) -> Self {
        let objects = run.entities();
        let seen: ByEntity<_> = objects.ids().map(|id| Sighting::of(run, id)).collect();
        let all = |role| {
            objects
                .ids()
                .filter(|id| objects[*id].role() == role && run.is_subject(*id))
                .map(|id| seen[id].bounds)
                .reduce(Rect::union)
        };
        let opening = [ObjectRole::Stickman, ObjectRole::Prop, ObjectRole::Terrain].into_iter().find_map(all);
        Self {
            floor_y: run.scene().lowest_y(),
            seen,
            candidates: Vec::new(),
            opening: opening.unwrap_or_default(),
        }
    }

    pub fn observe(&mut self, run: &Run, sizes: &dyn BubbleSizes) {
        for spawned in run.entities().ids().skip(self.seen.len()) {
            self.seen.push(Sighting::of(run, spawned));
        }
        self.candidates.clear();
        let has_speech = run.actors().iter().any(|actor| actor.speech().is_some());
        for (id, object) in run.entities().with_ids() {
            if !matches!(object.role(), ObjectRole::Prop | ObjectRole::Stickman) {
                continue;
            }
            let seen = &mut self.seen[id];
            let bounds = run.steady_bounds(id);
            if !run.is_subject(id) || (run.tick() > 0 && bounds.min.y > self.floor_y) {
                seen.is_moving = false;
                continue;
            }
            let speed = bounds.center().distance(seen.bounds.center());
            seen.bounds = bounds;
            seen.is_moving = speed > STILL_SPEED;
            if let Some(actor) = run.actor(id) {
                let bubble = actor.speech().map(|speech| seen.bubble.bounds(speech, Vec2::ZERO, sizes));
                seen.bubble_height = bubble.map(|bubble| -bubble.min.y);
                seen.crown = Some(crown(actor));
                // A clip is played on the spot.
                seen.is_moving &= !matches!(actor.doing(), Some(Action::Play(_)));
                seen.interest = interest_in(actor, seen.is_moving);
                self.candidates.push(id);
            } else if speed > FLYING_SPEED && !run.is_carried(id) && run.tick() > SETTLING_TICKS {
                seen.interest = Interest::Flying;
                seen.is_upstaged |= has_speech;
                if has_speech || !seen.is_upstaged {
                    self.candidates.push(id);
                }
            } else if speed == 0.0 || run.is_carried(id) {
                seen.is_upstaged = false;
            }
        }
        // What a deed is aimed at is worth as much as a gesture.
        for target in run.actors().iter().filter_map(|actor| partner(actor.doing()?)) {
            let seen = &mut self.seen[target];
            if self.candidates.contains(&target) {
                seen.interest = seen.interest.max(Interest::Gesturing);
            } else if run.entities()[target].role() == ObjectRole::Prop {
                seen.interest = Interest::Gesturing;
                self.candidates.push(target);
            }
        }
    }

    pub fn focus_on(&self, objects: &[EntityId], composer: &Composer) -> Focus {
        let seen = || objects.iter().map(|id| &self.seen[*id]);
        let bounds = seen().map(|it| it.subject(composer)).reduce(Rect::union).unwrap_or_default();
        Focus { bounds, essential: bounds, lead: None, is_moving: seen().any(|it| it.is_moving) }
    }

    /// The most interesting thing, and as much of the rest as fits beside it. While nothing happens, the focus stays
    /// what it was `before`.
    pub fn focus_on_action(&self, before: Option<Focus>, composer: &Composer) -> Focus {
        let last_lead = before.and_then(|focus| focus.lead).map(|(id, _)| id);
        let follows_a_line = before.is_some_and(|focus| focus.is_speech());
        let rank = |id: &EntityId| {
            let interest = self.seen[*id].interest;
            // Among equals it stays with one, but after a line the listener's gesture says more than the speaker's.
            let wants_another = follows_a_line && interest == Interest::Gesturing;
            (interest, (Some(*id) == last_lead) != wants_another, Reverse(*id))
        };
        let lead = self.candidates.iter().copied().max_by_key(rank);
        let Some(lead) = lead.filter(|id| self.seen[*id].interest > Interest::Idle) else {
            let opening =
                Focus { bounds: self.opening, essential: self.opening, lead: None, is_moving: false };
            return Focus { is_moving: false, ..before.unwrap_or(opening) };
        };
        let distance = |id: EntityId| self.seen[id].bounds.center().distance(self.seen[lead].bounds.center());
        let mut others: Vec<_> = self.candidates.iter().copied().filter(|id| *id != lead).collect();
        others.sort_by(|a, b| {
            self.seen[*b].interest.cmp(&self.seen[*a].interest).then(distance(*a).total_cmp(&distance(*b)))
        });

        let Sighting { interest, is_moving, .. } = self.seen[lead];
        let bounds = self.busy(lead, composer);
        let mut focus = Focus { bounds, essential: bounds, lead: Some((lead, interest)), is_moving };
        for id in others {
            let together = focus.bounds.union(self.busy(id, composer));
            let has_room = match self.seen[id].interest {
                Interest::Speaking => true,
                Interest::Flying | Interest::Acting if interest < Interest::Speaking => {
                    composer.fits(together, ROOMY)
                }
                Interest::Idle if distance(id) > BYSTANDER_REACH * composer.stature => false,
                _ => composer.fits(together, COMFORTABLE),
            };
            if has_room {
                focus.bounds = together;
                focus.is_moving |= self.seen[id].is_moving;
            }
            if self.seen[id].interest == Interest::Speaking {
                focus.essential = together;
            }
        }
        focus
    }

    /// An object's subject, with room for what it is doing.
    fn busy(&self, id: EntityId, composer: &Composer) -> Rect {
        let subject = self.seen[id].subject(composer);
        if self.seen[id].interest != Interest::Acting {
            return subject;
        }
        let room = vec2(ELBOW_ROOM * composer.stature, 0.0);
        Rect { min: subject.min - room, max: subject.max + room }
    }
}

/// Whom an action is done to.
fn partner(action: &Action) -> Option<EntityId> {
    match action {
        Action::Give(_) | Action::Swing(_) | Action::Throw(_) | Action::Aim(_) => action.object(),
        _ => None,
    }
}

fn interest_in(actor: &Actor, is_moving: bool) -> Interest {
    match actor.doing() {
        _ if actor.speech().is_some() => Interest::Speaking,
        _ if is_moving || actor.body.is_airborne() || actor.body.is_staggering() => Interest::Acting,
        None | Some(Action::Wait(_) | Action::WaitFor(_)) => Interest::Idle,
        Some(Action::Play(_)) => Interest::Gesturing,
        Some(_) => Interest::Acting,
    }
}
