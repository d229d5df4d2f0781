//! Where each thing and figure starts, from its real size and the words that place it.

use std::collections::BTreeMap;

use super::inventory::{Inventory, Item};
use super::opening::anchor_of;
use super::script::{Act, Origin, Place, Script, Side, Toward, Who};
use super::supplies::Supplies;
use crate::base::geometry::{Base, Rect, bases, wrap_degrees};
use crate::model::builtin::Builtin;
use crate::model::rig::Figure;
use crate::model::scene::{ObjectRole, Stance};

/// Pixels between two neighbours.
const BETWEEN_FIGURES: f64 = 170.0;
const BETWEEN_THINGS: f64 = 110.0;
const FIGURE_TO_THING: f64 = 35.0;
const CHAIR_TO_TABLE: f64 = 12.0;
const AROUND_A_DOOR: f64 = 190.0;
/// There is room to come in between the two.
const DOOR_TO_FIGURE: f64 = 300.0;
const FAR: f64 = 500.0;
/// Pixels beyond all the rest at which one who is offstage waits.
const WINGS: f64 = 420.0;
/// In leg lengths: half the width of a figure, with its arms.
const HALF_A_FIGURE: f64 = 0.32;
/// Pixels between things on one top, at most.
const SPREAD: f64 = 100.0;
/// Pixels of height that each degree is worth, in choosing the side that a thing lies on. It keeps a pistol upright.
const TURNING_COST: f64 = 0.15;

#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    /// Of its middle.
    pub x: f64,
    /// Of the ground that it is on, or near to.
    pub y: f64,
    pub rotation_deg: f64,
}

pub(super) struct Layout<'a> {
    script: &'a Script,
    supplies: &'a Supplies,
    inventory: &'a Inventory,
    /// Without one, a member is held, only worn, or where the set has it.
    spots: BTreeMap<Who, Spot>,
}

/// A member and all that is placed by it, from left to right.
struct Row {
    /// Each with the X of its middle.
    members: Vec<(Who, f64)>,
}

impl<'a> Layout<'a> {
    pub fn of(script: &'a Script, supplies: &'a Supplies, inventory: &'a Inventory) -> Self {
        let mut layout = Self { script, supplies, inventory, spots: BTreeMap::new() };
        let roots = Vec::from_iter(script.all().filter(|who| layout.is_root(*who)));
        let (given, own): (Vec<_>, Vec<_>) =
            roots.into_iter().partition(|who| script[*who].origin == Origin::Set);
        for root in given {
            let bounds = layout.bounds_in_set(root);
            let y =
                if layout.item(root).0.role() == ObjectRole::Terrain { bounds.min.y } else { bounds.max.y };
            let mut row = layout.row_around(root);
            row.members.retain(|(who, _)| *who != root);
            layout.settle(row, bounds.center().x, y);
        }
        let mut row = Row { members: Vec::new() };
        for root in own {
            layout.join(&mut row, layout.row_around(root), Side::Right, None);
        }
        let (x, y) = layout.free_stretch(&row);
        layout.settle(row, x, y);
        layout.stack();
        layout
    }

    pub fn item(&self, who: Who) -> Item<'a> {
        self.inventory.item(self.script, who).expect("a skit that lacks an asset is not staged")
    }

    pub fn spot(&self, who: Who) -> Option<Spot> {
        self.spots.get(&who).copied()
    }

    /// Of its middle, wherever it starts.
    pub fn x(&self, who: Who) -> f64 {
        match (self.spot(who), self.script.first_holder(who)) {
            (Some(spot), _) => spot.x,
            (None, Some(holder)) => self.x(holder),
            (None, None) if self.script[who].origin == Origin::Set => self.bounds_in_set(who).center().x,
            (None, None) => 0.0,
        }
    }

    /// Left and right of all that has been placed.
    pub fn used(&self) -> [f64; 2] {
        let edges = self
            .spots
            .iter()
            .flat_map(|(who, spot)| [-1.0, 1.0].map(|sign| spot.x + sign * self.half_width(*who)));
        [edges.clone().reduce(f64::min).unwrap_or(0.0), edges.reduce(f64::max).unwrap_or(0.0)]
    }

    pub fn is_door(&self, who: Who) -> bool {
        let is_named_so =
            self.script[who].id.split('_').any(|word| ["door", "doorway", "gate"].contains(&word));
        !self.script.is_figure(who) && (is_named_so || self.is_kit_door(who))
    }

    pub fn is_kit_door(&self, who: Who) -> bool {
        let asset = self.supplies.of_member(who).asset.as_ref();
        asset.and_then(|asset| Builtin::parse(&asset.what)) == Some(Builtin::Door)
    }

    pub fn doors(&self) -> impl Iterator<Item = Who> {
        self.things().filter(|who| self.is_door(*who))
    }

    /// Those that are in the scene.
    pub fn things(&self) -> impl Iterator<Item = Who> {
        self.script
            .all()
            .filter(|who| !self.script.is_figure(*who) && !self.supplies.of_member(*who).is_only_worn)
    }

    /// Puts one who is offstage at a door, or beyond one side of the rest.
    pub fn send_off(&mut self, figure: Who, way: Toward) {
        let [left, right] = self.used();
        let level = self.spots.values().next().map_or_else(|| self.ground().min.y, |spot| spot.y);
        let x = match way {
            Toward::Member(door) => self.x(door),
            Toward::Side(Side::Left) => left - WINGS,
            Toward::Side(Side::Right) => right + WINGS,
        };
        let y = match way {
            Toward::Member(door) => {
                self.spot(door).map_or_else(|| self.bounds_in_set(door).max.y, |spot| spot.y)
            }
            Toward::Side(_) => level,
        };
        self.spots.insert(figure, Spot { x, y, rotation_deg: 0.0 });
    }

    /// The stance that a figure starts in. One who is `on` a seat sits.
    pub fn stance(&self, figure: Who) -> Stance {
        let seat = match self.script[figure].place() {
            Some(Place::On(host)) => Some(self.item(host)),
            _ => None,
        };
        let must_sit = seat.is_some_and(|seat| seat.marked_seats() > 0 || seat.0.fixing().is_passable);
        self.script[figure].stance.unwrap_or(if must_sit { Stance::Sitting } else { Stance::Standing })
    }

    pub fn riders(&self, host: Who) -> impl Iterator<Item = Who> {
        self.script.all().filter(move |who| self.script[*who].place() == Some(Place::On(host)))
    }

    pub fn half_width(&self, who: Who) -> f64 {
        match self.item(who).figure() {
            Some(figure) if self.stance(who) == Stance::Lying => figure.height() * 0.7,
            Some(figure) => HALF_A_FIGURE * figure.leg(),
            None if self.script[who].origin == Origin::Set => self.bounds_in_set(who).size().x / 2.0,
            None => self.item(who).bounds(self.resting_deg(who)).size().x / 2.0,
        }
    }

    fn bounds_in_set(&self, who: Who) -> Rect {
        self.item(who).0.bounds()
    }

    fn is_on_stage(&self, who: Who) -> bool {
        let is_offstage = self.script.is_figure(who) && self.script.starts_offstage(who);
        !is_offstage && !self.supplies.of_member(who).is_only_worn
    }

    fn is_root(&self, who: Who) -> bool {
        let is_placed_by_another = match self.script[who].place() {
            Some(Place::On(_)) => true,
            _ => self.script.first_holder(who).is_some() || self.neighbour(who).is_some(),
        };
        self.is_on_stage(who) && !is_placed_by_another
    }

    /// The member on the ground that it is beside. What is `left of` a mug is left of the table under that.
    fn neighbour(&self, who: Who) -> Option<Who> {
        let (Place::Beside { anchor, .. } | Place::At(anchor)) = self.script[who].place()? else {
            return None;
        };
        let is_borne = |at: Who| {
            matches!(self.script[at].place(), Some(Place::On(_))) || self.script.first_holder(at).is_some()
        };
        let mut downward = std::iter::successors(Some(anchor), |at| anchor_of(self.script, *at));
        downward.find(|at| !is_borne(*at)).filter(|base| self.is_on_stage(*base))
    }

    /// As it is drawn if it stands firmly so, and otherwise lying flat.
    fn resting_deg(&self, who: Who) -> f64 {
        let object = self.item(who).0;
        let floats = object.physics().is_some_and(|physics| physics.gravity_scale <= 0.0);
        let sides = bases(&object.placed(&object.turned(0.0, 1.0)));
        let is_upright =
            sides.iter().any(|base| wrap_degrees(base.turn_deg).abs() <= 4.0 && base.is_steady());
        let is_round =
            sides.len() > 12 && sides.iter().all(|base| (base.height - sides[0].height).abs() < 2.0);
        if is_upright || is_round || floats || object.fixing().is_fixed || self.is_scenery(who) {
            return 0.0;
        }
        let cost = |base: &Base| base.height + TURNING_COST * wrap_degrees(base.turn_deg).abs();
        sides
            .iter()
            .min_by(|a, b| cost(a).total_cmp(&cost(b)))
            .map_or(0.0, |base| wrap_degrees(base.turn_deg).round())
    }

    /// Whether it is too large for anybody to move.
    pub fn is_scenery(&self, who: Who) -> bool {
        let item = self.item(who);
        item.hindrance().is_some() && item.bounds(0.0).longest_side() > Figure::BUILT_IN.height()
    }

    fn row_around(&self, anchor: Who) -> Row {
        let mut row = Row { members: vec![(anchor, 0.0)] };
        let mut beside = Vec::from_iter(self.script.all().filter(|who| self.neighbour(*who) == Some(anchor)));
        let is_far = |who: Who| matches!(self.script[who].place(), Some(Place::Beside { is_far: true, .. }));
        // Those that are only `at` it take the side that is left.
        beside.sort_by_key(|who| (is_far(*who), matches!(self.script[*who].place(), Some(Place::At(_)))));
        for who in beside {
            let count = |side: Side| row.members.iter().filter(|(_, x)| x * side.sign() > 0.0).count();
            let side = match self.script[who].place() {
                Some(Place::Beside { side, .. }) => side,
                _ if count(Side::Left) <= count(Side::Right) => Side::Left,
                _ => Side::Right,
            };
            let least = is_far(who).then(|| self.half_width(anchor) + FAR + self.half_width(who));
            self.join(&mut row, self.row_around(who), side, least);
        }
        row
    }

    /// `least` is how far from zero the anchor of the added row has to be.
    fn join(&self, row: &mut Row, mut added: Row, side: Side, least: Option<f64>) {
        let sign = side.sign();
        let (outer, inner) = match side {
            Side::Left => (row.members.first(), added.members.last()),
            Side::Right => (row.members.last(), added.members.first()),
        };
        if let (Some(&(outer, outer_x)), Some(&(inner, inner_x))) = (outer, inner) {
            let apart = self.half_width(outer) + self.gap(outer, inner) + self.half_width(inner);
            let shift = (sign * (outer_x - inner_x) + apart).max(least.unwrap_or(f64::MIN));
            added.members.iter_mut().for_each(|(_, x)| *x += sign * shift);
        }
        let at = if side == Side::Left { 0 } else { row.members.len() };
        row.members.splice(at..at, added.members);
    }

    fn gap(&self, a: Who, b: Who) -> f64 {
        let has_figure =
            |who: Who| self.script.is_figure(who) || self.riders(who).any(|it| self.script.is_figure(it));
        let is_at = |who: Who, other: Who| self.script[who].place() == Some(Place::At(other));
        let is_drawn_up =
            |chair: Who, table: Who| self.item(chair).marked_seats() == 1 && self.is_table(table);
        if is_drawn_up(a, b) || is_drawn_up(b, a) {
            CHAIR_TO_TABLE
        } else if has_figure(a) && has_figure(b) {
            BETWEEN_FIGURES
        } else if is_at(a, b) || is_at(b, a) {
            CHAIR_TO_TABLE
        } else if self.is_door(a) || self.is_door(b) {
            if has_figure(a) || has_figure(b) { DOOR_TO_FIGURE } else { AROUND_A_DOOR }
        } else if self.script.is_figure(a) || self.script.is_figure(b) {
            FIGURE_TO_THING
        } else {
            BETWEEN_THINGS
        }
    }

    /// Whether it is as wide and as high as something to sit at.
    pub fn is_table(&self, who: Who) -> bool {
        let size = self.item(who).bounds(0.0).size();
        self.item(who).marked_seats() == 0 && size.x >= 150.0 && (105.0..=132.0).contains(&size.y)
    }

    /// The ID and the bounds of each piece of the set's terrain.
    fn terrain(&self) -> impl Iterator<Item = (&'a str, Rect)> {
        let pieces =
            self.inventory.scene.objects().iter().filter(|object| object.role() == ObjectRole::Terrain);
        pieces.map(|object| (&*object.id, object.bounds()))
    }

    /// The widest terrain of the set.
    fn ground(&self) -> Rect {
        let all = self.terrain().map(|(_, bounds)| bounds);
        all.reduce(|widest, next| if next.size().x > widest.size().x { next } else { widest })
            .unwrap_or_default()
    }

    /// Where the zero of a row goes: as near to the middle of the ground as it can be, clear of what the set has there.
    fn free_stretch(&self, row: &Row) -> (f64, f64) {
        let ground = self.ground();
        let edge = |end: Option<&(Who, f64)>, sign: f64| {
            end.map_or(0.0, |(who, x)| x + sign * self.half_width(*who))
        };
        let [left, right] = [edge(row.members.first(), -1.0), edge(row.members.last(), 1.0)];
        let in_set = self
            .script
            .all()
            .filter(|who| self.script[*who].origin == Origin::Set && self.spot(*who).is_none());
        let standing = in_set.map(|who| (who, self.bounds_in_set(who))).filter(|(who, bounds)| {
            self.item(*who).0.role() != ObjectRole::Area
                && bounds.min.y <= ground.min.y + 1.0
                && *bounds != ground
                && (bounds.min.y < ground.min.y - 1.0 || self.script.is_figure(*who))
                && bounds.max.y > ground.min.y - Figure::BUILT_IN.height()
        });
        let taken = standing.map(|(who, bounds)| (bounds.center().x, self.half_width(who)));
        let taken =
            Vec::from_iter(taken.chain(self.spots.iter().map(|(who, spot)| (spot.x, self.half_width(*who)))));
        let clashes = |zero: f64| {
            let is_hit = |(who, x): &&(Who, f64)| {
                let is_off =
                    (zero + x - ground.center().x).abs() + self.half_width(*who) > ground.size().x / 2.0;
                is_off
                    || taken.iter().any(|(at, half)| {
                        (zero + x - at).abs() < half + self.half_width(*who) + BETWEEN_THINGS
                    })
            };
            row.members.iter().filter(is_hit).count()
        };
        let centered = ground.center().x - left.midpoint(right);
        let shifts =
            (0..=100).flat_map(|step| [step, -step]).map(|step| f64::from(step) * ground.size().x / 200.0);
        let zero = shifts.map(|shift| centered + shift).min_by_key(|zero| clashes(*zero));
        (zero.unwrap_or(centered), ground.min.y)
    }

    fn settle(&mut self, row: Row, zero: f64, y: f64) {
        for (who, x) in row.members {
            self.spots.insert(who, Spot { x: zero + x, y, rotation_deg: self.resting_deg(who) });
        }
    }

    /// Spreads what is `on` each member over its top, the lowest first.
    fn stack(&mut self) {
        let depth = |who: &Who| std::iter::successors(Some(*who), |at| anchor_of(self.script, *at)).count();
        let mut hosts = Vec::from_iter(self.script.all());
        hosts.sort_by_key(depth);
        for host in hosts {
            let mut riders = Vec::from_iter(self.riders(host));
            riders.sort_by_key(|who| self.side_of_taker(*who, host).map_or(0, |side| side.sign() as i8));
            let count = riders.len() as f64;
            let widest = riders.iter().map(|who| 2.0 * self.half_width(*who)).fold(0.0, f64::max);
            let step = SPREAD.max(widest + 20.0).min(1.8 * self.half_width(host) / count);
            for (index, &who) in riders.iter().enumerate() {
                let x = match self.side_of_taker(who, host) {
                    Some(Side::Left) if index == 0 => self.end_of(host, Side::Left, who),
                    Some(Side::Right) if index + 1 == riders.len() => self.end_of(host, Side::Right, who),
                    _ => self.x(host) + (index as f64 - (count - 1.0) / 2.0) * step,
                };
                self.spots.insert(who, Spot { x, y: 0.0, rotation_deg: self.resting_deg(who) });
            }
        }
    }

    /// The side of a table on which the one sits who first takes a thing from it.
    fn side_of_taker(&self, thing: Who, table: Who) -> Option<Side> {
        let (taker, _) =
            self.script.acts().find(|(_, act)| matches!(act, Act::Take(taken) if *taken == thing))?;
        let Place::On(seat) = self.script[taker].place()? else { return None };
        let offset = self.x(seat) - self.x(table);
        let is_at_it = offset.abs() <= self.half_width(table) + self.half_width(seat) + 2.0 * CHAIR_TO_TABLE;
        (is_at_it && self.is_table(table)).then(|| Side::of(offset))
    }

    /// Where a thing is when it is near one end of a top.
    fn end_of(&self, host: Who, side: Side, thing: Who) -> f64 {
        self.x(host)
            + side.sign() * (self.half_width(host) - self.half_width(thing) - FIGURE_TO_THING).max(0.0)
    }

    /// The ID of the set's terrain that is under a spot, and the X at which it is so.
    pub fn terrain_under(&self, spot: Spot) -> Option<(&'a str, f64)> {
        let footings = self.terrain().map(|(id, bounds)| {
            let inset = (bounds.size().x / 2.0).min(40.0);
            let x = spot.x.clamp(bounds.min.x + inset, (bounds.max.x - inset).max(bounds.min.x + inset));
            // What stands on the ground at that place is in the way, and so is what to stand on.
            let is_in_the_way =
                x == spot.x && bounds.min.y < spot.y && bounds.max.y > spot.y - Figure::BUILT_IN.height();
            let height = if is_in_the_way { bounds.min.y - spot.y } else { (bounds.min.y - spot.y).abs() };
            ((x - spot.x).abs() + height, id, x)
        });
        footings.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id, x)| (id, x))
    }
}
