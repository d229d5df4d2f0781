//! Staging entrances and exits: through a door, or past the edge of a picture that holds still for it.

use serde_json::{Value, json};

use super::blocking::{Blocking, TALKING};
use super::floor::{Distance, Floor, Wish};
use super::plan::{end_of, face, start_of, wait, wait_for, whole_pixels};
use crate::base::geometry::{Vec2, vec2};
use crate::film::FULL_HEIGHT;
use crate::model::rig::Mood;
use crate::model::scene::Pace;
use crate::model::scene::time::TICKS_PER_SECOND;
use crate::skit::script::{Act, Shot, Side, Toward, Who, Written};

/// Ticks that a door is open for before somebody is in it, and after.
const DOOR_TICKS: u32 = TICKS_PER_SECOND / 3;
/// From a door, at which one who has come in stops.
const INSIDE: Distance = Distance { least: 170.0, best: 200.0, most: 1200.0 };
/// Pixels beyond the edge of the picture at which a figure can't be seen, nor what it holds.
const OUT_OF_SIGHT: f64 = 150.0;
/// Pixels that a picture keeps between a figure and its edge.
const BORDER: f64 = 220.0;
/// Pixels from the top to the bottom of a picture, at least and at most, if it is as wide as it is high.
const HEIGHTS: [f64; 2] = [760.0, 1300.0];
/// Pixels from the nearest figure at which one can come on without being seen to appear.
const WINGS: f64 = 600.0;

impl Floor<'_> {
    fn aspect(&self) -> f64 {
        self.run().scene().contents().presentation.frame.aspect()
    }

    /// The least and the most pixels across the picture.
    fn widths(&self) -> [f64; 2] {
        HEIGHTS.map(|height| height * self.aspect().sqrt())
    }

    /// Whether some can be in one picture without being too small to make out.
    pub fn fit_in_a_picture(&self, members: &[Who]) -> bool {
        let most = self.widths()[1] - 2.0 * BORDER;
        members.iter().all(|a| members.iter().all(|b| self.distance(*a, *b) <= most))
    }
}

impl Blocking<'_> {
    fn rule(&mut self, trigger: Value, effect: &str, target: &str) {
        let id = format!("{}.{effect}_{target}", self.plan.label.id);
        let rule = json!({"id": id, "once": true, "trigger": trigger, "actions": [{"type": effect, "target_id": target}]});
        self.plan.rules.push(Written::at(self.plan.label.span.clone(), rule));
    }

    /// Shows a door open from the start of one action to the end of another.
    fn open(&mut self, door: Who, from: &str, until: &str) {
        if let Some(doorway) = self.setting.doorways.get(&door) {
            self.rule(start_of(from), "show", doorway);
            self.rule(end_of(until), "hide", doorway);
        }
    }

    fn nearest_door(&self, who: Who) -> Option<Who> {
        let doors = self.setting.layout.doors().filter(|door| self.floor.bearer(*door) == *door);
        doors.min_by(|a, b| self.floor.distance(who, *a).total_cmp(&self.floor.distance(who, *b)))
    }

    /// The middle of the others, or else of the set.
    fn center(&self, who: Who) -> f64 {
        let others = Vec::from_iter(
            self.floor.company().filter(|other| *other != who).map(|other| self.floor.x(other)),
        );
        let [left, right] = self.setting.layout.used();
        if others.is_empty() {
            left.midpoint(right)
        } else {
            others.iter().sum::<f64>() / others.len() as f64
        }
    }

    /// Sends one who can't be seen to where it comes on.
    fn go_unseen(&mut self, who: Who, place: Vec2) {
        if (self.floor.x(who) - place.x).abs() > 30.0 {
            let action = self.way_to(who, place, Pace::Run);
            self.plan.add(who, action);
        }
    }

    pub fn enter(&mut self, who: Who, way: Option<Toward>) {
        let own_side = Side::of(self.floor.x(who) - self.center(who));
        let door = self.nearest_door(who).filter(|door| self.floor.distance(who, *door) < 100.0);
        match way.or(door.map(Toward::Member)).unwrap_or(Toward::Side(own_side)) {
            Toward::Member(door) => self.enter_by_door(who, door),
            Toward::Side(side) => self.enter_from(who, side),
        }
    }

    fn enter_by_door(&mut self, who: Who, door: Who) {
        let sill = self.floor.base(door);
        self.go_unseen(who, sill);
        let inward = Side::of(self.center(who) - sill.x);
        self.plan.add(who, face(inward));
        let opening = self.plan.add(who, wait(DOOR_TICKS));
        self.rule(end_of(&opening), "show", &self.script[who].id);
        self.say_on_entering(who);
        self.plan.add(who, wait(DOOR_TICKS));
        let wish = Wish::beside(sill, inward, INSIDE);
        // It only walks past somebody if there is no room before them.
        let wishes = [Wish { needs_clear_line: true, ..wish }, wish, Wish { side: None, ..wish }];
        let place = wishes.into_iter().find_map(|wish| self.floor.mark(who, wish));
        let action = self.way_to(who, place.unwrap_or(sill), Pace::Walk);
        let walk = self.plan.duty(who, action);
        self.open(door, &opening, &walk);
        self.draw_eyes(who, &opening);
    }

    fn enter_from(&mut self, who: Who, side: Side) {
        let sign = side.sign();
        let others = self.floor.company().filter(|other| *other != who);
        let outermost = others.max_by(|a, b| (sign * self.floor.x(*a)).total_cmp(&(sign * self.floor.x(*b))));
        let inner_x = outermost.map_or_else(|| self.center(who), |other| self.floor.x(other));
        let mut start = self.floor.base(who);
        if let Some(wing) = self.wing(side) {
            // Somebody else comes or goes in this beat, and the picture is set.
            start = self.last_footing(start, wing + sign * TALKING.least - start.x);
            self.go_unseen(who, start);
        } else if sign * (start.x - inner_x) < WINGS - OUT_OF_SIGHT {
            start = self.last_footing(
                vec2(inner_x, outermost.map_or(start.y, |other| self.floor.base(other).y)),
                sign * WINGS,
            );
            self.go_unseen(who, start);
        }
        self.floor.claim(who, start.x);
        let edge = start.x - sign * OUT_OF_SIGHT;
        let [narrowest, widest] = self.floor.widths();
        let width = ((edge - inner_x).abs() + BORDER).clamp(narrowest, widest);
        self.hold_camera(who, vec2(edge - sign * width / 2.0, start.y), width);
        let depth = ((start.x - inner_x).abs() - if outermost.is_some() { TALKING.best + 60.0 } else { 0.0 })
            .min(width - BORDER + OUT_OF_SIGHT);
        // It doesn't walk past what it has come for.
        let errand = self.next_act(who).and_then(|act| match *act {
            Act::Take(thing) | Act::Go { to: thing, .. } | Act::Sit(Some(thing)) | Act::Lie(Some(thing)) => {
                Some(sign * (start.x - self.floor.x(thing)) - self.floor.reach(thing) - TALKING.least)
            }
            _ => None,
        });
        let depth = errand.map_or(depth, |short| depth.min(short));
        let inward = Side::of(-sign);
        let wish =
            Wish::beside(start, inward, Distance { least: OUT_OF_SIGHT + 80.0, best: depth, most: width });
        let place = self.floor.mark(who, wish).unwrap_or(start);
        let appearing = self.plan.add(who, face(inward));
        self.rule(end_of(&appearing), "show", &self.script[who].id);
        self.say_on_entering(who);
        let action = self.way_to(who, place, Pace::Walk);
        self.plan.duty(who, action);
        self.draw_eyes(who, &appearing);
    }

    /// Those who have nothing to do turn to one who comes on.
    fn draw_eyes(&mut self, newcomer: Who, from: &str) {
        let is_free = |who: &Who| {
            let is_to_turn_later = matches!(self.next_act(*who), Some(Act::Face(_)));
            !self.is_involved(*who)
                && self.floor.is_standing(*who)
                && !self.memory.turned.contains(who)
                && !is_to_turn_later
        };
        let looks_away =
            |who: &Who| self.floor.body(*who).facing != self.floor.side_of(newcomer, *who).facing();
        for figure in Vec::from_iter(self.floor.company().filter(is_free).filter(looks_away)) {
            if !self.floor.body(figure).is_aiming() {
                self.plan.add(figure, wait_for(end_of(from)));
                self.turn(figure, newcomer);
            }
        }
    }

    /// The ground so many pixels to the right of a place, or as far as it goes.
    fn last_footing(&self, from: Vec2, offset: f64) -> Vec2 {
        let steps = (offset.abs() / 40.0).ceil().max(1.0);
        let onward = |at: &Vec2| self.floor.footing(*at + vec2(offset / steps, 0.0));
        std::iter::successors(Some(from), onward).take(steps as usize + 1).last().unwrap_or(from)
    }

    /// The X that is just out of sight on one side, if the beat has its picture.
    fn wing(&self, side: Side) -> Option<f64> {
        let [left, right] = self.plan.edges?;
        Some(if side == Side::Left { left - OUT_OF_SIGHT } else { right + OUT_OF_SIGHT })
    }

    /// `ground` is under the middle of the picture. A close shot of somebody else is left as it is, and so is the
    /// picture that the beat has already.
    fn hold_camera(&mut self, mover: Who, ground: Vec2, width: f64) {
        let is_elsewhere = matches!(self.memory.shot, Some(Shot::Close(subject)) if subject != mover);
        if is_elsewhere || self.plan.edges.is_some() {
            return;
        }
        self.plan.edges = Some([ground.x - width / 2.0, ground.x + width / 2.0]);
        let height = width / self.floor.aspect();
        let y = ground.y - (0.3 * height).min(330.0);
        let zoom = (FULL_HEIGHT / height * 1000.0).round() / 1000.0;
        self.plan.view = Some(json!({"position": whole_pixels(vec2(ground.x, y)), "zoom": zoom}));
    }

    pub fn exit(&mut self, who: Who, way: Option<Toward>) {
        let away = match self.floor.nearest_figure(who) {
            Some(_) => Side::of(self.floor.x(who) - self.center(who)),
            None => Side::of(self.floor.body(who).facing.sign()),
        };
        match way.or(self.nearest_door(who).map(Toward::Member)).unwrap_or(Toward::Side(away)) {
            Toward::Member(door) => self.exit_by_door(who, door),
            Toward::Side(side) => self.exit_to(who, side),
        }
    }

    /// One who is scared runs.
    fn pace_of(&self, who: Who) -> Pace {
        if self.memory.moods[who.0] == Mood::Scared { Pace::Run } else { Pace::Walk }
    }

    fn exit_by_door(&mut self, who: Who, door: Who) {
        let action = match self.attempt {
            0 => self.way_to(who, self.floor.base(door), self.pace_of(who)),
            _ => json!({"type": "go_to", "object_id": self.id(door)}),
        };
        self.plan.duty(who, action);
        let opening = self.plan.add(who, wait(DOOR_TICKS));
        self.rule(end_of(&opening), "hide", &self.script[who].id);
        let closing = self.plan.add(who, wait(DOOR_TICKS));
        self.open(door, &opening, &closing);
    }

    fn exit_to(&mut self, who: Who, side: Side) {
        let sign = side.sign();
        let start = self.floor.base(who);
        let [narrowest, widest] = self.floor.widths();
        // The picture holds as many of the others as it can, and ends beyond the last of them.
        let along = Vec::from_iter(self.floor.company().map(|other| sign * self.floor.x(other)));
        let front = along.iter().copied().fold(sign * start.x, f64::max) + BORDER;
        let behind =
            along.iter().copied().filter(|at| front - at + BORDER <= widest).fold(front, f64::min) - BORDER;
        let width = (front - behind.min(sign * start.x - BORDER)).max(narrowest);
        let edge = (front + (width - (front - behind)).max(0.0) / 2.0).min(sign * start.x - BORDER + width);
        let beyond = self.wing(side).map_or(edge + OUT_OF_SIGHT, |x| (sign * x).max(sign * start.x + BORDER));
        let end = self.last_footing(start, sign * beyond - start.x);
        self.hold_camera(who, vec2(end.x - sign * (OUT_OF_SIGHT + width / 2.0), start.y), width);
        let action = self.way_to(who, end, self.pace_of(who));
        let walk = self.plan.duty(who, action);
        self.rule(end_of(&walk), "hide", &self.script[who].id);
        // It is out of sight before the camera moves on.
        self.plan.add(who, wait(DOOR_TICKS / 2));
    }
}
