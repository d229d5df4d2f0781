//! The scene as the curtain rises: its set, and each thing and figure in its place, with nothing to do yet.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::base::geometry::Color;
use crate::model::builtin::Builtin;
use crate::model::rig::Figure;
use crate::model::scene::Stance;
use crate::skit::colors;
use crate::skit::inventory::{Inventory, enter};
use crate::skit::layout::{Layout, Spot};
use crate::skit::script::{Act, Origin, Place, Script, Side, Toward, Who, Written};
use crate::skit::set::{Extent, Set};
use crate::skit::sheet::{List, Sheet, add_keys};
use crate::skit::supplies::Supplies;

/// Pixels of ground to each side of the things and the cast, and more for each beat that can send somebody or
/// something farther.
const MARGIN: f64 = 4_000.0;
const MARGIN_FOR_A_BEAT: f64 = 600.0;
const WIDEST_MARGIN: f64 = 60_000.0;

pub(super) struct Setting<'a> {
    pub layout: Layout<'a>,
    /// The ID of the ground, in a stock set.
    pub floor: Option<String>,
    /// The ID of the hidden prop that shows each of the kit's doors open.
    pub doorways: BTreeMap<Who, String>,
    script: &'a Script,
    supplies: &'a Supplies,
    inventory: &'a Inventory,
}

impl<'a> Setting<'a> {
    pub fn build(
        script: &'a Script,
        supplies: &'a Supplies,
        set: &Set,
        inventory: &'a Inventory,
    ) -> (Self, Sheet) {
        let mut sheet = Sheet::new(set.json());
        let layout = Layout::of(script, supplies, inventory);
        let mut setting =
            Self { layout, floor: None, doorways: BTreeMap::new(), script, supplies, inventory };
        let extent = setting.extent();
        setting.fill_wings();
        if let Some(title) = &script.header.title {
            sheet.top["scene_name"] = json!(title);
        }
        if let Some(frame) = script.header.frame {
            sheet.top["frame"] = json!(frame);
        }
        if let Set::Stock(stock) = set {
            let id = sheet.free_id("floor", script);
            sheet.top["shadows"] = json!(true);
            sheet.top["impact_marks"] = json!(true);
            add_keys(&mut sheet.top, &stock.look(&extent));
            sheet.push(List::Objects, Written::at(0..0, stock.floor(&id, &extent)));
            setting.floor = Some(id);
        }
        // What is larger is drawn behind what is smaller.
        let mut things = Vec::from_iter(setting.layout.things());
        things.sort_by_key(|thing| setting.layout.item(*thing).hindrance().is_none());
        for thing in things {
            setting.add_thing(thing, &mut sheet);
        }
        let mut spare =
            colors::spare(script.members.iter().filter_map(|it| Some(it.color.as_ref()?.what)).collect());
        for figure in script.cast() {
            setting.add_figure(figure, &mut spare, &mut sheet);
        }
        (setting, sheet)
    }

    fn extent(&self) -> Extent {
        let sends_far = |act: &Act| {
            matches!(
                act,
                Act::Strike { .. } | Act::ThrowAt { .. } | Act::Exit(_) | Act::Dodge | Act::Shoot(_)
            )
        };
        let beats = self.script.acts().filter(|(_, act)| sends_far(act)).count();
        let is_tall =
            |who: &Who| !self.script.is_figure(*who) && self.layout.item(*who).bounds(0.0).size().y > 200.0;
        let placed = self.script.all().filter(|who| self.layout.spot(*who).is_some()).filter(is_tall);
        let edges = |who| [-1.0, 1.0].map(|sign| self.layout.x(who) + sign * self.layout.half_width(who));
        let [left, right] = self.layout.used();
        Extent {
            used: left..=right,
            margin: (MARGIN + MARGIN_FOR_A_BEAT * beats as f64).min(WIDEST_MARGIN),
            tall_things: placed.map(edges).collect(),
        }
    }

    /// Each who is offstage waits where it first comes on. Without a door, they take the two sides in turn.
    fn fill_wings(&mut self) {
        let script = self.script;
        let offstage = script.cast().filter(|who| script.starts_offstage(*who));
        for (figure, side) in offstage.zip([Side::Right, Side::Left].into_iter().cycle()) {
            let written = script.acts().find_map(|(who, act)| match act {
                Act::Enter(way) if who == figure => Some(*way),
                _ => None,
            });
            let door = self.layout.doors().next().map(Toward::Member);
            self.layout.send_off(figure, written.flatten().or(door).unwrap_or(Toward::Side(side)));
        }
    }

    /// `x` is that of its origin.
    fn place(&self, who: Who, spot: Spot, x: f64, sheet: &mut Sheet) {
        let member = &self.script[who];
        let (host, x) = match (member.place(), &self.floor, self.layout.terrain_under(spot)) {
            (Some(Place::On(host)), ..) => (self.script[host].id.as_str(), x),
            (_, Some(floor), _) => (floor.as_str(), x),
            (_, None, Some((terrain, footing))) => (terrain, x + footing - spot.x),
            (_, None, None) => return,
        };
        let span = member.place.as_ref().map_or(&member.span, |place| &place.span);
        sheet.set(&member.id, "on", Written::at(span.clone(), json!(host)));
        sheet.object(&member.id)["position"] = json!({"x": x.round() as i64});
    }

    fn add_thing(&mut self, thing: Who, sheet: &mut Sheet) {
        let script = self.script;
        let member = &script[thing];
        let item = self.layout.item(thing);
        enter(sheet, script, self.supplies, thing);
        if let Some(color) = &member.color {
            sheet.set(&member.id, "color", Written::at(color.span.clone(), json!(color.what.to_string())));
        }
        if let Some(spot) = self.layout.spot(thing) {
            let sign = self.side_of_thing(thing).map_or(1.0, Side::sign);
            self.place(thing, spot, spot.x - sign * item.bounds(spot.rotation_deg).center().x, sheet);
            let object = sheet.object(&member.id);
            if spot.rotation_deg != 0.0 {
                object["rotation_deg"] = json!((sign * spot.rotation_deg) as i64);
            }
            if sign < 0.0 {
                object["scale"] = json!({"x": -item.0.scale.x.abs(), "y": item.0.scale.y});
            }
        } else if let Some(holder) = script.first_holder(thing) {
            let chest =
                -Figure::BUILT_IN.height() / 2.0 + self.layout.spot(holder).map_or(0.0, |spot| spot.y);
            sheet.object(&member.id)["position"] =
                json!({"x": self.layout.x(holder).round() as i64, "y": chest as i64});
        }
        if member.origin != Origin::Set {
            self.steady(thing, sheet.object(&member.id));
        }
        if self.layout.is_kit_door(thing)
            && script.acts().any(|(_, act)| matches!(act, Act::Enter(_) | Act::Exit(_)))
        {
            let id = sheet.free_id(&format!("{}_open", member.id), script);
            let mut doorway = sheet.object(&member.id).clone();
            doorway["id"] = json!(id);
            doorway["asset_id"] = json!(Builtin::Doorway);
            doorway["hidden"] = json!(true);
            doorway.as_object_mut().and_then(|keys| keys.shift_remove("color"));
            sheet.push(List::Objects, Written::at(member.span.clone(), doorway));
            self.doorways.insert(thing, id);
        }
    }

    /// Figures walk in front of things, as on a stage, and only what the script moves can move.
    fn steady(&self, thing: Who, object: &mut Value) {
        let item = self.layout.item(thing);
        let is_stood_on = |who: Who| {
            self.script.is_figure(who) && !matches!(self.layout.stance(who), Stance::Sitting | Stance::Lying)
        };
        if !item.0.fixing().is_passable && !self.layout.riders(thing).any(is_stood_on) {
            object["passable"] = json!(true);
        }
        let kin = self.script[thing].kin;
        let is_moved = |(_, act): (Who, &Act)| {
            act.victim() == Some(thing) || act.thing().is_some_and(|handled| self.script[handled].kin == kin)
        };
        let is_held = self.script.first_holder(thing).is_some();
        let is_borne = matches!(self.script[thing].place(), Some(Place::On(host)) if !self.layout.item(host).0.fixing().is_fixed);
        let is_loose = is_held || is_borne || self.script.acts().any(is_moved);
        if !item.0.fixing().is_fixed && (!is_loose || self.layout.is_scenery(thing)) {
            object["fixed"] = json!(true);
        } else if item.0.physics().is_some_and(|physics| physics.gravity_scale < 0.0) && !is_held {
            // A balloon waits to be taken.
            object["gravity_scale"] = json!(0);
        }
    }

    fn side_toward(&self, from: Who, toward: Toward) -> Side {
        match toward {
            Toward::Member(other) => Side::of(self.layout.x(other) - self.layout.x(from)),
            Toward::Side(side) => side,
        }
    }

    fn nearest(&self, to: Who, among: impl Iterator<Item = Who>) -> Option<Who> {
        let distance = |who: &Who| (self.layout.x(*who) - self.layout.x(to)).abs();
        among.filter(|who| distance(who) > 1.0).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// A chair faces as its sitter does, or else the table that it is at, or else the nearest figure.
    fn side_of_thing(&self, thing: Who) -> Option<Side> {
        let script = self.script;
        let is_chair = self.layout.item(thing).marked_seats() == 1;
        let of_sitter =
            if is_chair { self.layout.riders(thing).find_map(|sitter| script[sitter].faces) } else { None };
        let is_near = |table: &Who| {
            (self.layout.x(*table) - self.layout.x(thing)).abs() < 2.0 * self.layout.half_width(*table)
        };
        let table =
            self.nearest(thing, script.all().filter(|who| self.layout.is_table(*who))).filter(is_near);
        let company = if is_chair { table.or_else(|| self.nearest(thing, script.cast())) } else { None };
        Some(self.side_toward(thing, script[thing].faces.or(of_sitter).or(company.map(Toward::Member))?))
    }

    /// Without `faces`, a figure faces the middle of the others who are on stage, or else of the things.
    fn side_of_figure(&self, figure: Who) -> Side {
        let script = self.script;
        if let Some(toward) = script[figure].faces {
            return self.side_toward(figure, toward);
        }
        let others =
            Vec::from_iter(script.cast().filter(|who| *who != figure && !script.starts_offstage(*who)));
        let [left, right] = self.layout.used();
        let middle = match others.len() {
            0 => left.midpoint(right),
            count => others.iter().map(|who| self.layout.x(*who)).sum::<f64>() / count as f64,
        };
        Side::of(middle - self.layout.x(figure))
    }

    fn add_figure(&self, figure: Who, spare: &mut impl Iterator<Item = Color>, sheet: &mut Sheet) {
        let member = &self.script[figure];
        enter(sheet, self.script, self.supplies, figure);
        let has_color = member.origin == Origin::Set
            || self.layout.item(figure).figure().is_some_and(|it| it.color.is_some());
        let color = member
            .color
            .as_ref()
            .map(|color| color.what)
            .or_else(|| if has_color { None } else { spare.next() });
        if let Some(color) = color {
            sheet.object(&member.id)["color"] = json!(color.to_string());
        }
        for worn in &self.supplies.of_member(figure).wears {
            sheet.append(
                &member.id,
                "wears",
                Written::at(worn.span.clone(), self.inventory.worn(&worn.what)),
            );
        }
        let spot = self.layout.spot(figure);
        if let Some(spot) = spot {
            self.place(figure, spot, spot.x, sheet);
        }
        let stance = self.layout.stance(figure);
        let object = sheet.object(&member.id);
        if spot.is_some() || member.faces.is_some() {
            object["facing"] = json!(self.side_of_figure(figure).facing());
        }
        if stance != Stance::Standing {
            object["stance"] = json!(stance);
            // Alone on a seat, it takes the place that has it face the right way.
            if matches!(member.place(), Some(Place::On(seat)) if self.layout.riders(seat).count() == 1) {
                object.as_object_mut().and_then(|keys| keys.shift_remove("position"));
            }
        }
        if let Some(mood) = member.mood {
            object["mood"] = json!(mood);
        }
        if self.script.starts_offstage(figure) {
            object["hidden"] = json!(true);
        }
        if let Some(held) = &member.holds {
            sheet.set(
                &member.id,
                "holding",
                Written::at(held.span.clone(), json!({"prop_id": self.script[held.what].id})),
            );
        }
    }
}
