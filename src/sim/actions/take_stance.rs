//! `sit`, `lie`, `crouch` and `stand`.

use super::context::{ActionContext, Ending, Performer};
use super::pursuit::Pursuit;
use crate::base::geometry::{Vec2, vec2};
use crate::model::rig::{Bone, Facing};
use crate::model::scene::{EntityId, Reason, Seat, Stance};
use crate::sim::figure::Motion;
use crate::sim::hash::hash_fields;

/// In leg lengths: the highest seat that it gets onto, and how far it may stand from the best place to do so.
const HIGHEST_SEAT: f64 = 1.45;
const FARTHEST_OFF: f64 = 0.2;
/// In leg lengths: two figures whose seats are nearer than this would be on each other.
const ELBOW_ROOM: f64 = 0.4;
/// In leg lengths: how uneven the ground may be where it sits down.
const UNEVENNESS: f64 = 0.35;
/// Ticks that it waits for its feet to settle.
const MAX_SETTLING_TICKS: u32 = 40;

#[derive(Clone)]
pub(super) struct TakeStance {
    stance: Stance,
    /// `None` for the ground.
    object: Option<EntityId>,
    pursuit: Pursuit,
    /// The seat that it is going to, and those that it couldn't get to, by their places in the object's list.
    chosen: Option<usize>,
    given_up: Vec<usize>,
    settling_ticks: u32,
    is_going_down: bool,
}

hash_fields!(TakeStance { stance, object, pursuit, chosen, given_up, settling_ticks, is_going_down });

impl TakeStance {
    pub fn new(stance: Stance, object: Option<EntityId>) -> Self {
        let pursuit = Pursuit::default();
        Self {
            stance,
            object,
            pursuit,
            chosen: None,
            given_up: Vec::new(),
            settling_ticks: 0,
            is_going_down: false,
        }
    }

    /// Returns whether it is in the stance.
    fn take(&mut self, cx: &mut ActionContext<'_, '_>) -> Result<bool, Reason> {
        if let Some(reason) = cx.body.why_it_cannot_stand() {
            return Err(reason);
        }
        cx.controls.motion = Motion::Stand;
        if self.is_going_down {
            // It gets up again by itself if its seat is taken away.
            return if cx.body.stance() == self.stance {
                Ok(cx.body.is_settled_in_stance())
            } else {
                Err(Reason::OutOfReach)
            };
        }
        let may_shift = cx.body.seat().is_none_or(|seat| self.is_clear_of_walls(&seat, cx));
        if self.stance != Stance::Standing && may_shift && cx.body.shift_stance(self.stance, self.object) {
            self.is_going_down = true;
            return Ok(cx.body.is_settled_in_stance());
        }
        cx.body.rise();
        match (self.stance, self.object) {
            (Stance::Standing, _) => return Ok(cx.body.is_standing()),
            (_, Some(object)) if cx.body.ground() != Some(object) || self.chosen.is_some() => {
                self.go_to_seat(object, cx)?
            }
            _ if !cx.body.is_standing() => {}
            (Stance::Crouching, _) if self.is_ready(facing_to_crouch(cx), cx) => {
                cx.body.crouch();
                self.is_going_down = true;
            }
            (Stance::Crouching, _) => {}
            _ => {
                let seat = self.seat_on_ground(cx).ok_or(Reason::NoRoom)?;
                self.get_onto(&seat, cx);
            }
        }
        Ok(false)
    }

    /// Turns the figure, and says whether its feet have settled.
    fn is_ready(&mut self, facing: Facing, cx: &mut ActionContext<'_, '_>) -> bool {
        if !cx.body.is_standing() {
            return false;
        }
        cx.body.facing = facing;
        self.settling_ticks += 1;
        cx.body.are_feet_settled() || self.settling_ticks > MAX_SETTLING_TICKS
    }

    fn get_onto(&mut self, seat: &Seat, cx: &mut ActionContext<'_, '_>) {
        if self.is_ready(seat.facing, cx) {
            cx.body.get_onto(seat, self.stance, self.object, cx.around);
            self.is_going_down = true;
        }
    }

    /// Whether its trunk and its head would be outside terrain, and its hip would get there through none.
    fn is_clear_of_walls(&self, seat: &Seat, cx: &ActionContext<'_, '_>) -> bool {
        let figure = &cx.body.figure;
        let upper_body = figure.height() - figure.leg();
        let lift = vec2(0.0, figure.head_radius);
        let [hip, crown] = if self.stance == Stance::Lying {
            [seat.lying_at - lift, seat.lying_at - lift - seat.facing.flip(vec2(upper_body, 0.0))]
        } else {
            [seat.surface - lift, seat.surface - vec2(0.0, upper_body)]
        };
        let on_the_way_down = vec2(seat.stand_x, seat.surface.y - UNEVENNESS * figure.leg()) - lift;
        let way = [on_the_way_down, seat.surface - lift, hip, crown];
        way.windows(2).all(|ends| cx.around.world.wall_between(ends[0], ends[1]).is_none())
    }

    /// Behind it, or else ahead of it.
    fn seat_on_ground(&self, cx: &ActionContext<'_, '_>) -> Option<Seat> {
        let figure = &cx.body.figure;
        let feet = cx.body.feet();
        let world = &*cx.around.world;
        let slack = UNEVENNESS * figure.leg();
        let facing = Facing::along(cx.body.facing.sign());
        [facing, facing.mirrored()].into_iter().find_map(|facing| {
            let level = Seat::on_ground(figure, feet, facing);
            let above = level.surface - vec2(0.0, slack);
            let ground = world.below(above, 2.0 * slack, |_| true).filter(|hit| hit.distance > 0.0)?;
            let surface = above + vec2(0.0, ground.distance);
            let back =
                if self.stance == Stance::Lying { figure.height() - figure.leg() } else { figure.line_width };
            let clear = |place: Vec2| place - vec2(0.0, figure.head_radius);
            let farthest = surface - facing.flip(vec2(back, 0.0));
            let has_room = world.is_open_to(cx.body.object, clear(feet), clear(farthest));
            let seat = Seat { surface, lying_at: surface, ..level };
            (has_room && self.is_clear_of_walls(&seat, cx)).then_some(seat)
        })
    }

    fn go_to_seat(&mut self, object: EntityId, cx: &mut ActionContext<'_, '_>) -> Result<(), Reason> {
        if cx.around.props.is_carried(object) {
            return Err(Reason::OutOfReach);
        }
        let (index, seat) = self.choose_seat(object, cx)?;
        if self.chosen.replace(index) != Some(index) {
            self.pursuit = Pursuit::default();
        }
        let leg = cx.body.figure.leg();
        let arrival = self.pursuit.come_to(vec2(seat.stand_x, seat.surface.y + 0.5 * leg), cx);
        let feet = cx.body.feet();
        let heights = -UNEVENNESS * leg..=HIGHEST_SEAT * leg;
        let is_in_reach = (feet.x - seat.stand_x).abs() <= FARTHEST_OFF * leg
            && heights.contains(&(feet.y - seat.surface.y));
        match arrival {
            Ok(false) => {}
            Ok(true) if is_in_reach => self.get_onto(&seat, cx),
            Ok(true) | Err(Reason::OutOfReach) => self.given_up.push(index),
            Err(reason) => return Err(reason),
        }
        Ok(())
    }

    /// The one that it is going to while that is free, or else the nearest free one.
    fn choose_seat(&self, object: EntityId, cx: &ActionContext<'_, '_>) -> Result<(usize, Seat), Reason> {
        let figure = &cx.body.figure;
        let entities = cx.around.log.entities;
        let placed = cx.around.props.transform(object, cx.around.world);
        let floor_y = cx.bounds_of(object).max.y;
        let seats = entities[object].seats(&placed, figure, self.stance, floor_y).into_iter().enumerate();
        let seats: Vec<_> = seats.filter(|(index, _)| !self.given_up.contains(index)).collect();
        let others = entities.ids().filter_map(|other| cx.others.body(other));
        let sitters: Vec<_> = others.filter(|body| body.support() == Some(object)).collect();
        let is_free = |seat: &Seat| {
            sitters.iter().all(|body| {
                let room = ELBOW_ROOM * figure.leg();
                let is_apart = body.seat().is_none_or(|taken| taken.surface.distance(seat.surface) >= room);
                // One who lies takes up the whole of a piece of furniture.
                let takes_all = [body.stance(), self.stance].contains(&Stance::Lying)
                    && entities[object].prop().is_some();
                is_apart && !takes_all
            })
        };
        let distance = |(index, seat): &(usize, Seat)| {
            if self.chosen == Some(*index) { -1.0 } else { (seat.stand_x - cx.body.feet().x).abs() }
        };
        let free = seats.iter().filter(|(_, seat)| is_free(seat) && self.is_clear_of_walls(seat, cx));
        let nearest = free.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.copied().ok_or(if seats.is_empty() { Reason::OutOfReach } else { Reason::NoRoom })
    }
}

/// The way that it faces, unless a wall is where its head or its hip would go. Facing forward, it goes straight down.
fn facing_to_crouch(cx: &ActionContext<'_, '_>) -> Facing {
    let figure = &cx.body.figure;
    let has_room = |facing: &Facing| {
        let pose = cx.body.crouched(*facing);
        let brow = pose.end(figure, Bone::Head) + facing.flip(vec2(figure.head_radius, 0.0));
        cx.around.world.wall_between(pose.hip, brow).is_none()
    };
    [cx.body.facing, cx.body.facing.mirrored()].into_iter().find(has_room).unwrap_or(Facing::Forward)
}

impl Performer for TakeStance {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        match self.take(cx) {
            Ok(is_done) => is_done.then_some(Ending::Done),
            Err(reason) => Some(Ending::Failed(reason)),
        }
    }

    fn needs_feet(&self) -> bool {
        true
    }
}
