//! Where everybody is as a beat begins, and the free places that there are to stand on.

use std::collections::BTreeMap;

use super::rehearsal::Rehearsal;
use crate::base::geometry::{Rect, Vec2, vec2};
use crate::model::rig::Figure;
use crate::model::scene::{EntityId, ObjectRole, Posture, Stance};
use crate::sim::{Body, Run};
use crate::skit::inventory::Item;
use crate::skit::script::{Script, Side, Who};

/// Pixels between two built-in figures: the least at which they don't overlap, and the least that one chooses.
const TOUCHING: f64 = 105.0;
const ELBOW_ROOM: f64 = 190.0;
/// Pixels between the places that are tried.
const SPACING: f64 = 20.0;
/// Pixels above or below a point within which its ground is looked for, and from its middle to each foot.
const HIGHEST_STEP: f64 = 110.0;
const FOOT_SPREAD: f64 = 35.0;
/// What a place costs, where a pixel from the wanted distance costs 1.
const COST_OF_A_PIXEL_WALKED: f64 = 0.2;
const COST_OF_CROSSING_OVER: f64 = 160.0;
const COST_OF_HIDING_A_THING: f64 = 150.0;
const COST_OF_COMING_BETWEEN: f64 = 60.0;

/// How far from something to stand, in pixels.
#[derive(Clone, Copy)]
pub(super) struct Distance {
    pub least: f64,
    pub best: f64,
    pub most: f64,
}

/// What a place to stand on is wanted for.
#[derive(Clone, Copy)]
pub(super) struct Wish {
    /// What it is measured from, at the level of the ground.
    pub from: Vec2,
    /// Pixels from there.
    pub least: f64,
    pub best: f64,
    pub most: f64,
    /// The one who is there, and so is not in the way.
    pub partner: Option<Who>,
    /// Whether nobody may be between the two.
    pub needs_clear_line: bool,
    pub side: Option<Side>,
}

impl Wish {
    /// To be on one side of a place where nobody is.
    pub fn beside(from: Vec2, side: Side, Distance { least, best, most }: Distance) -> Self {
        Self { from, least, best, most, partner: None, needs_clear_line: false, side: Some(side) }
    }
}

pub(super) struct Floor<'a> {
    script: &'a Script,
    rehearsal: &'a Rehearsal<'a>,
    /// The X of those who have been sent somewhere in this beat.
    claims: BTreeMap<Who, f64>,
}

impl<'a> Floor<'a> {
    pub fn new(script: &'a Script, rehearsal: &'a Rehearsal<'a>) -> Self {
        Self { script, rehearsal, claims: BTreeMap::new() }
    }

    pub fn run(&self) -> &'a Run {
        &self.rehearsal.run
    }

    pub fn entity(&self, who: Who) -> EntityId {
        self.rehearsal.entity(who)
    }

    fn member(&self, entity: EntityId) -> Option<Who> {
        self.script.all().find(|who| self.run().find(&self.script[*who].id) == Some(entity))
    }

    pub fn body(&self, figure: Who) -> &'a Body {
        &self.run().actor(self.entity(figure)).expect("it is one of the cast").body
    }

    pub fn is_shown(&self, who: Who) -> bool {
        !self.run().is_hidden(self.entity(who))
    }

    /// Those who are on stage, or are coming on.
    pub fn company(&self) -> impl Iterator<Item = Who> {
        self.script.cast().filter(|who| self.is_shown(*who) || self.claims.contains_key(who))
    }

    pub fn is_down(&self, figure: Who) -> bool {
        self.body(figure).posture() != Posture::Animated
    }

    pub fn is_standing(&self, figure: Who) -> bool {
        !self.is_down(figure) && self.body(figure).stance() == Stance::Standing
    }

    /// Whether it can turn without getting up.
    pub fn can_turn(&self, figure: Who) -> bool {
        !self.is_down(figure) && self.body(figure).stance() != Stance::Lying
    }

    /// The way that one who sits on a chair has to face.
    pub fn front_of(&self, figure: Who) -> Option<Side> {
        let seat = Item(&self.run().entities()[self.body(figure).support()?]);
        (seat.marked_seats() == 1 && !self.is_claimed(figure))
            .then(|| Side::of(self.body(figure).facing.sign()))
    }

    /// Whether it can be asked to walk somewhere, and lose nothing that the script has given it.
    pub fn can_move(&self, figure: Who) -> bool {
        let is_raised = self
            .run()
            .surface_under(self.entity(figure))
            .is_some_and(|it| self.run().entities()[it].role() == ObjectRole::Prop);
        self.is_standing(figure) && !self.body(figure).is_aiming() && !is_raised
    }

    pub fn held_by(&self, figure: Who) -> Option<Who> {
        self.member(self.body(figure).held()?.prop)
    }

    /// The one who holds a thing, or else the member itself.
    pub fn bearer(&self, who: Who) -> Who {
        let entity = self.entity(who);
        self.script
            .cast()
            .find(|figure| self.body(*figure).held().is_some_and(|held| held.prop == entity))
            .unwrap_or(who)
    }

    pub fn bounds(&self, who: Who) -> Rect {
        self.run().bounds(self.entity(who))
    }

    /// Where it is before it goes anywhere.
    pub fn present_x(&self, who: Who) -> f64 {
        match self.bearer(who) {
            figure if self.script.is_figure(figure) && !self.is_down(figure) => {
                self.body(figure).whereabouts().x
            }
            other => self.bounds(other).center().x,
        }
    }

    /// Where it is, or has been sent in this beat.
    pub fn x(&self, who: Who) -> f64 {
        self.claims.get(&self.bearer(who)).copied().unwrap_or_else(|| self.present_x(who))
    }

    pub fn claim(&mut self, figure: Who, x: f64) {
        self.claims.insert(figure, x);
    }

    pub fn is_claimed(&self, figure: Who) -> bool {
        self.claims.contains_key(&figure)
    }

    /// The ground under it.
    pub fn base(&self, who: Who) -> Vec2 {
        let bounds = self.bounds(self.bearer(who));
        if self.run().entities()[self.entity(who)].role() == ObjectRole::Terrain {
            return vec2(bounds.center().x, bounds.min.y);
        }
        let above = vec2(self.x(who), bounds.center().y.min(bounds.max.y - 10.0));
        self.run().terrain_below(above, 2_000.0).unwrap_or(vec2(above.x, bounds.max.y))
    }

    /// Half of what it takes up of the floor, beyond what one who stands does.
    pub fn reach(&self, who: Who) -> f64 {
        let who = self.bearer(who);
        let is_upright = self.script.is_figure(who) && (self.can_turn(who) || self.is_claimed(who));
        if is_upright { 0.0 } else { self.bounds(who).size().x / 2.0 }
    }

    /// How large two are beside the built-in figure.
    pub fn scale(&self, a: Who, b: Who) -> f64 {
        let height = |who| {
            if self.script.is_figure(who) {
                self.body(who).figure.height()
            } else {
                Figure::BUILT_IN.height()
            }
        };
        (height(a).midpoint(height(b)) / Figure::BUILT_IN.height()).max(0.7)
    }

    pub fn distance(&self, a: Who, b: Who) -> f64 {
        (self.x(a) - self.x(b)).abs()
    }

    pub fn side_of(&self, other: Who, seen_from: Who) -> Side {
        Side::of(self.x(other) - self.x(seen_from))
    }

    pub fn nearest_figure(&self, to: Who) -> Option<Who> {
        let others = self.company().filter(|other| *other != to);
        others.min_by(|a, b| self.distance(*a, to).total_cmp(&self.distance(*b, to)))
    }

    fn figures_between(&self, [a, b]: [f64; 2], exempt: [Option<Who>; 2]) -> Vec<Who> {
        let stretch = a.min(b) - TOUCHING / 2.0..a.max(b) + TOUCHING / 2.0;
        let is_between = |who: &Who| {
            !exempt.contains(&Some(*who)) && !self.is_down(*who) && stretch.contains(&self.x(*who))
        };
        self.company().filter(is_between).collect()
    }

    /// The figures that are in the way from one to a target.
    pub fn between(&self, figure: Who, target: Who) -> Vec<Who> {
        self.figures_between([self.x(figure), self.x(target)], [Some(figure), Some(self.bearer(target))])
    }

    pub fn has_clear_line(&self, figure: Who, target: Who) -> bool {
        self.between(figure, target).is_empty()
    }

    /// A wish to be so many pixels from a member's edge, for built-in figures.
    pub fn near(&self, figure: Who, partner: Who, Distance { least, best, most }: Distance) -> Wish {
        let scale = self.scale(figure, partner);
        // A figure that lies has been allowed for as if it stood.
        let reach = match self.script.is_figure(self.bearer(partner)) {
            true => (self.reach(partner) - 100.0).max(0.0),
            false => self.reach(partner),
        };
        let [least, best, most] = [least, best, most].map(|pixels| reach + scale * pixels);
        let partner_itself = Some(self.bearer(partner));
        Wish {
            from: self.base(partner),
            least,
            best,
            most,
            partner: partner_itself,
            needs_clear_line: false,
            side: None,
        }
    }

    /// The best free place for a figure.
    pub fn mark(&self, figure: Who, wish: Wish) -> Option<Vec2> {
        let others = self.company().filter(|other| *other != figure && Some(*other) != wish.partner);
        let room = |other| (ELBOW_ROOM * self.scale(figure, other)).max(self.reach(other) + TOUCHING / 2.0);
        let others = Vec::from_iter(others.map(|other| (self.x(other), room(other))));
        let run = self.run();
        let props = run
            .entities()
            .with_ids()
            .filter(|(id, it)| it.role() == ObjectRole::Prop && run.is_subject(*id) && !run.is_carried(*id));
        let props = Vec::from_iter(props.map(|(id, object)| (run.bounds(id), object.fixing().is_passable)));
        let start = self.x(figure);
        let cost = |(side, distance): (Side, f64)| {
            let x = wish.from.x + side.sign() * distance;
            let between = self.figures_between([x, wish.from.x], [Some(figure), wish.partner]).len();
            if others.iter().any(|(at, room)| (x - at).abs() < *room)
                || (wish.needs_clear_line && between > 0)
            {
                return None;
            }
            let place = self.footing(vec2(x, wish.from.y))?;
            let mut cost = (distance - wish.best).abs() + COST_OF_A_PIXEL_WALKED * (x - start).abs();
            for (bounds, is_passable) in
                props.iter().filter(|(bounds, _)| (bounds.min.x - 20.0..bounds.max.x + 20.0).contains(&x))
            {
                if !is_passable
                    && bounds.max.y > place.y - Figure::BUILT_IN.height()
                    && bounds.min.y < place.y
                {
                    return None;
                }
                cost += COST_OF_HIDING_A_THING * (bounds.size().y / 100.0).min(1.0);
            }
            let crosses = Side::of(start - wish.from.x) != side;
            Some((
                cost + COST_OF_CROSSING_OVER * f64::from(crosses) + COST_OF_COMING_BETWEEN * between as f64,
                place,
            ))
        };
        let steps = ((wish.most - wish.least) / SPACING).min(200.0) as u32;
        let distances = (0..=steps).map(|step| wish.least + SPACING * f64::from(step));
        let sides =
            [Side::Left, Side::Right].into_iter().filter(|side| wish.side.is_none_or(|only| only == *side));
        let places = sides.flat_map(|side| distances.clone().map(move |distance| (side, distance)));
        places.filter_map(cost).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place)| place)
    }

    /// The ground near a point, if it bears both feet.
    pub fn footing(&self, near: Vec2) -> Option<Vec2> {
        let under =
            |aside: f64| self.run().terrain_below(near + vec2(aside, -HIGHEST_STEP), 2.0 * HIGHEST_STEP);
        under(-FOOT_SPREAD).and(under(FOOT_SPREAD)).and(under(0.0))
    }

    /// The pairs of figures that are drawn over each other, of whom one at least could step aside.
    pub fn overlaps(&self) -> Vec<[Who; 2]> {
        let all = Vec::from_iter(self.company());
        let pairs = all.iter().enumerate().flat_map(|(index, a)| all[..index].iter().map(move |b| [*a, *b]));
        let is_overlap = |[a, b]: &[Who; 2]| {
            let room = (TOUCHING * self.scale(*a, *b)).max(0.8 * (self.reach(*a) + self.reach(*b)));
            self.distance(*a, *b) < room && self.bounds(*a).grown(20.0).overlaps(self.bounds(*b).grown(60.0))
        };
        pairs.filter(is_overlap).filter(|pair| pair.iter().any(|who| self.can_move(*who))).collect()
    }
}
