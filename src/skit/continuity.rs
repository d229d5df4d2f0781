//! Following a script from line to line, to find the beats that can't happen: who holds what, who is on stage and who
//! has which seat.
//!
//! Whatever a line with a mistake is about gets the benefit of the doubt afterwards, so one mistake gives one finding.

use super::inventory::Inventory;
use super::lints;
use super::script::{Act, Beat, Claim, Deed, Place, Script, Toward, Who};
use crate::json::Finding;
use crate::model::scene::Stance;

/// A problem and its remedy.
type Objection = (String, String);

#[derive(Clone, Default)]
struct State {
    /// Of a thing.
    holder: Option<Who>,
    /// What last happened to a thing, such as `was put down`.
    fate: Option<String>,
    is_offstage: bool,
    /// What a figure sits or lies on.
    seat: Option<(Who, Stance)>,
    /// The line on which a thing last changed hands, or a figure last came or went. Zero for the start.
    line: usize,
    /// The last line that names it and can't be read.
    doubted_on: Option<usize>,
}

struct Continuity<'a> {
    script: &'a Script,
    inventory: &'a Inventory,
    /// By member.
    states: Vec<State>,
    line: usize,
}

/// Returns the beats, with each thing that shares its name replaced by the one that is meant.
pub(super) fn check(script: &Script, inventory: &Inventory, findings: &mut Vec<Finding>) -> Vec<Beat> {
    let mut continuity = Continuity::at_start(script, inventory);
    let mut beats = script.beats.clone();
    for beat in &mut beats {
        continuity.line = beat.line;
        for part in &mut beat.parts {
            continuity.choose_kin(&mut part.what);
        }
        let mut objections = beat.parts.iter().enumerate().filter_map(|(index, part)| {
            let Deed::Act(who, act) = &part.what else { return None };
            let objection = continuity
                .check(*who, act, beat)
                .and_then(|()| continuity.check_company(*who, act, beat, index));
            objection
                .err()
                .map(|(problem, remedy)| lints::IMPOSSIBLE_BEAT.at(part.span.clone(), problem, remedy))
        });
        let objection = objections.next();
        for part in &beat.parts {
            continuity.follow(&part.what, beat);
        }
        if objection.is_some() {
            let handled = beat.acts().filter_map(|(_, act)| act.thing());
            continuity.follow(&Deed::Unread(handled.collect()), beat);
        }
        findings.extend(objection);
    }
    beats
}

impl<'a> Continuity<'a> {
    fn at_start(script: &'a Script, inventory: &'a Inventory) -> Self {
        let state = |who: Who| State {
            holder: script.first_holder(who),
            is_offstage: script.is_figure(who) && script.starts_offstage(who),
            seat: match (script[who].place(), script[who].stance) {
                (Some(Place::On(seat)), Some(stance)) => Some((seat, stance)),
                _ => None,
            },
            doubted_on: script[who].is_in_doubt.then_some(0),
            ..State::default()
        };
        let mut states = Vec::from_iter(script.all().map(state));
        let scene = &inventory.scene;
        let member = |entity| script.all().find(|who| scene.find(&script[*who].id) == Some(entity));
        for (holder, equip) in &scene.contents().holdings {
            if let Some(thing) = member(equip.prop.index) {
                states[thing.0].holder = member(*holder);
            }
        }
        Self { script, inventory, states, line: 0 }
    }

    fn state(&self, who: Who) -> &State {
        &self.states[who.0]
    }

    fn called(&self, who: Who) -> String {
        self.script[who].called()
    }

    fn held_by(&self, figure: Who) -> Option<Who> {
        self.script.all().find(|thing| self.state(*thing).holder == Some(figure))
    }

    /// Whether an unread line has named `who` since `what` last changed.
    fn is_doubted(&self, who: Who, what: Who) -> bool {
        self.state(who).doubted_on.is_some_and(|line| line >= self.state(what).line)
    }

    /// Who surely has a thing in hand.
    fn sure_holder(&self, thing: Who) -> Option<Who> {
        self.state(thing)
            .holder
            .filter(|holder| !self.is_doubted(thing, thing) && !self.is_doubted(*holder, thing))
    }

    fn since(&self, who: Who) -> String {
        match self.state(who).line {
            0 => "from the start".into(),
            line => format!("since line {line}"),
        }
    }

    fn choose_kin(&self, deed: &mut Deed) {
        let (thing, holder) = match deed {
            Deed::Act(_, Act::Take(thing)) => (thing, None),
            Deed::Act(_, Act::TakeFrom { thing, giver }) => (thing, Some(*giver)),
            Deed::Expect(Claim::Holds { figure, thing: Some(thing) }) => (thing, Some(*figure)),
            Deed::Act(who, act) => match act.thing_mut() {
                Some(thing) => (thing, Some(*who)),
                None => return,
            },
            _ => return,
        };
        let mut kin = self.script.all().filter(|other| self.script[*other].kin == self.script[*thing].kin);
        *thing = kin.find(|other| self.state(*other).holder == holder).unwrap_or(*thing);
    }

    fn check(&self, who: Who, act: &Act, beat: &Beat) -> Result<(), Objection> {
        let name = &self.script[who].name;
        match act {
            Act::Say(_) | Act::Look(_) => return Ok(()),
            Act::Enter(way) => return self.check_entrance(who).and_then(|()| self.check_door(*way)),
            Act::Play { .. } if beat.brings_on(who) => {}
            _ => self.require_on_stage(who)?,
        }
        if let Some(partner) = act.partner() {
            if partner == who {
                return Err((format!("{name} can't do this to {name}"), "name somebody else".into()));
            }
            if !beat.brings_on(partner) {
                self.require_on_stage(partner)?;
            }
            if self.sure_holder(partner) == Some(who) && !matches!(act, Act::Face(_) | Act::Play { .. }) {
                let thing = self.called(partner);
                return Err((
                    format!("{name} has {thing} in hand"),
                    format!("first write \"{name} puts {thing} down\""),
                ));
            }
        }
        match *act {
            Act::Exit(way) => self.check_door(way),
            Act::Take(thing) => self.check_taking(who, thing),
            Act::TakeFrom { thing, giver } if self.script.is_figure(giver) => {
                self.require_holding(giver, thing)
            }
            Act::TakeFrom { thing, .. } => self.check_taking(who, thing),
            Act::Drop(thing) | Act::ThrowAt { thing, .. } | Act::ThrowTo { thing, .. } => {
                self.require_holding(who, thing)
            }
            Act::Put { thing, on } => self.require_holding(who, thing).and_then(|()| self.require_loose(on)),
            Act::Give { thing, to } => {
                self.require_holding(who, thing).and_then(|()| self.require_free_hand(to))
            }
            Act::Use(thing) => self.require_holding(who, thing).and_then(|()| self.require_emitter(thing)),
            Act::Aim(_) => self.weapon(who, "aim").map(drop),
            Act::Shoot(_) => self.weapon(who, "shoot")?.map_or(Ok(()), |thing| self.require_emitter(thing)),
            Act::Sit(seat) => {
                self.require_loose(seat).and_then(|()| self.require_seat(who, seat, Stance::Sitting))
            }
            Act::Lie(seat) => {
                self.require_loose(seat).and_then(|()| self.require_seat(who, seat, Stance::Lying))
            }
            Act::Block | Act::Dodge => self.check_defence(who, act, beat),
            _ => Ok(()),
        }
    }

    /// Against the parts of its beat that come before it.
    fn check_company(&self, who: Who, act: &Act, beat: &Beat, index: usize) -> Result<(), Objection> {
        let apart = || "put one of them on a line of its own".into();
        let thing = act.thing();
        for part in &beat.parts[..index] {
            let Deed::Act(other, other_act) = &part.what else { continue };
            let is_alike = std::mem::discriminant(act) == std::mem::discriminant(other_act);
            if *other == who && (is_alike || (act.is_bodily() && other_act.is_bodily())) {
                return Err((format!("{} can't do both of these at once", self.called(who)), apart()));
            }
            if let Some(thing) = thing.filter(|thing| other_act.thing() == Some(*thing)) {
                return Err((format!("two figures can't handle {} at once", self.called(thing)), apart()));
            }
        }
        Ok(())
    }

    fn require_on_stage(&self, who: Who) -> Result<(), Objection> {
        let figure = self.sure_holder(who).unwrap_or(who);
        if !self.state(figure).is_offstage || self.is_doubted(figure, figure) {
            return Ok(());
        }
        let name = self.called(figure);
        let subject =
            if figure == who { name.clone() } else { format!("{} is with {name}, who", self.called(who)) };
        Err((
            format!("{subject} is offstage {}", self.since(figure)),
            format!("first write \"{name} enters\""),
        ))
    }

    fn check_entrance(&self, who: Who) -> Result<(), Objection> {
        if self.state(who).is_offstage || self.is_doubted(who, who) {
            return Ok(());
        }
        let name = self.called(who);
        let remedy = match self.state(who).line {
            0 => format!("list {name} as \"offstage\""),
            _ => format!("first write \"{name} exits\""),
        };
        Err((format!("{name} is on stage already, {}", self.since(who)), remedy))
    }

    fn check_door(&self, way: Option<Toward>) -> Result<(), Objection> {
        self.require_loose(if let Some(Toward::Member(door)) = way { Some(door) } else { None })
    }

    fn require_loose(&self, thing: Option<Who>) -> Result<(), Objection> {
        let Some((thing, holder)) = thing.and_then(|thing| Some((thing, self.sure_holder(thing)?))) else {
            return Ok(());
        };
        let [name, called] = [holder, thing].map(|who| self.called(who));
        Err((
            format!("{name} holds {called}, {}", self.since(thing)),
            format!("first write \"{name} puts {called} down\""),
        ))
    }

    fn check_taking(&self, who: Who, thing: Who) -> Result<(), Objection> {
        let [name, called] = [who, thing].map(|who| self.called(who));
        if let Some(hindrance) = self.inventory.item(self.script, thing).and_then(|item| item.hindrance()) {
            return Err((
                format!("{name} can't take {called}, which {hindrance}"),
                "name something smaller".into(),
            ));
        }
        match self.sure_holder(thing) {
            None => Ok(()),
            Some(holder) if holder == who => Err((
                format!("{name} holds {called} already, {}", self.since(thing)),
                "remove this beat".into(),
            )),
            Some(holder) => {
                self.require_on_stage(thing)?;
                let holder = self.called(holder);
                let remedy = format!(
                    "write \"{name} takes {called} from {holder}\" or \"{holder} gives {called} to {name}\""
                );
                Err((format!("{holder} holds {called}, {}", self.since(thing)), remedy))
            }
        }
    }

    fn require_holding(&self, who: Who, thing: Who) -> Result<(), Objection> {
        let State { holder, fate, line, .. } = self.state(thing);
        if *holder == Some(who) || self.is_doubted(thing, thing) {
            return Ok(());
        }
        let [name, called] = [who, thing].map(|who| self.called(who));
        let cause = match (fate, holder) {
            (Some(fate), _) => format!("{fate} on line {line}"),
            (None, Some(holder)) => format!("{} has from the start", self.called(*holder)),
            (None, None) => "nobody has taken".into(),
        };
        let remedy = match holder {
            Some(holder) => format!("first write \"{} gives {called} to {name}\"", self.called(*holder)),
            None => format!("first write \"{name} takes {called}\""),
        };
        Err((format!("{name} is not holding {called}, which {cause}"), remedy))
    }

    fn require_free_hand(&self, who: Who) -> Result<(), Objection> {
        let held = self.held_by(who);
        self.require_loose(held)
            .map_err(|(problem, remedy)| (format!("{problem}, and has no hand free"), remedy))
    }

    /// `None` if that is in doubt.
    fn weapon(&self, who: Who, verb: &str) -> Result<Option<Who>, Objection> {
        let held = self.held_by(who);
        let is_in_doubt = self.script.all().any(|it| !self.script.is_figure(it) && self.is_doubted(it, it));
        if held.is_some() || is_in_doubt || self.state(who).doubted_on.is_some() {
            return Ok(held.filter(|thing| self.sure_holder(*thing).is_some()));
        }
        let name = self.called(who);
        let can_shoot =
            |thing: &Who| self.inventory.item(self.script, *thing).is_some_and(|it| it.emitter().is_some());
        match self.script.all().filter(can_shoot).max_by_key(|thing| self.state(*thing).line) {
            Some(thing) => self.require_holding(who, thing).map(|()| None),
            None => Err((
                format!("{name} holds nothing to {verb} with"),
                format!("first write \"{name} takes THING\""),
            )),
        }
    }

    fn require_emitter(&self, thing: Who) -> Result<(), Objection> {
        if self.inventory.item(self.script, thing).is_none_or(|item| item.emitter().is_some()) {
            return Ok(());
        }
        let remedy = "use a thing that has an emitter, such as the pistol, the bow, the flashlight or the extinguisher";
        Err((format!("{} has nothing to fire, spray or shine", self.called(thing)), remedy.into()))
    }

    fn require_seat(&self, who: Who, seat: Option<Who>, stance: Stance) -> Result<(), Objection> {
        let Some((seat, item)) = seat.and_then(|seat| Some((seat, self.inventory.item(self.script, seat)?)))
        else {
            return Ok(());
        };
        let on_it = self.script.cast().filter(|other| *other != who).filter_map(|other| {
            self.state(other).seat.filter(|(own, _)| *own == seat).map(|(_, stance)| (other, stance))
        });
        let on_it = Vec::from_iter(on_it);
        let is_lain_on = stance == Stance::Lying || on_it.iter().any(|(_, stance)| *stance == Stance::Lying);
        let room = if is_lain_on && item.0.prop().is_some() { 1 } else { item.room_for_sitters() };
        if on_it.len() < room {
            return Ok(());
        }
        let Some((other, stance)) = on_it.last() else { return Ok(()) };
        let name = self.called(*other);
        Err((
            format!("{name} is {stance} on {}, which has no more room", self.called(seat)),
            format!("first write \"{name} stands\""),
        ))
    }

    fn check_defence(&self, who: Who, defence: &Act, beat: &Beat) -> Result<(), Objection> {
        let name = self.called(who);
        let verb = if *defence == Act::Block { "block" } else { "dodge" };
        match beat.attack_on(who) {
            Some((_, Act::Shoot(_))) if *defence == Act::Block => {
                Err(("a shot can't be blocked".into(), format!("write \"{name} dodges\"")))
            }
            None if beat.parts.iter().all(|part| !matches!(part.what, Deed::Unread(_))) => {
                let remedy = format!(
                    "put it on the line of the attack, as in \"NAME hits {name}, while {name} {verb}s\""
                );
                Err((format!("{name} has nothing to {verb} in this beat"), remedy))
            }
            _ => Ok(()),
        }
    }

    fn follow(&mut self, deed: &Deed, beat: &Beat) {
        let (who, act) = match deed {
            Deed::Act(who, act) => (*who, act),
            Deed::Unread(members) => {
                for member in members {
                    let state = &mut self.states[member.0];
                    state.doubted_on = state.doubted_on.max(Some(self.line));
                    state.seat = None;
                }
                return;
            }
            _ => return,
        };
        let name = self.called(who);
        if act.is_bodily() && !matches!(act, Act::Face(_) | Act::Drop(_) | Act::Aim(_) | Act::Use(_)) {
            self.states[who.0].seat = None;
        }
        // One who acts has come on, whether or not the script says so.
        let is_seen = !matches!(act, Act::Say(_) | Act::Look(_));
        for figure in is_seen.then_some(who).into_iter().chain(act.partner()) {
            if self.state(figure).is_offstage && !matches!(act, Act::Enter(_) | Act::Exit(_)) {
                self.states[figure.0].doubted_on = Some(self.line);
            }
        }
        match *act {
            Act::Enter(_) | Act::Exit(_) => {
                self.states[who.0].is_offstage = matches!(act, Act::Exit(_));
                self.states[who.0].line = self.line;
            }
            Act::Sit(seat) => self.states[who.0].seat = seat.map(|seat| (seat, Stance::Sitting)),
            Act::Lie(seat) => self.states[who.0].seat = seat.map(|seat| (seat, Stance::Lying)),
            Act::Take(thing) | Act::TakeFrom { thing, .. } => self.hand(thing, who, format!("{name} took")),
            Act::Give { thing, to } => self.hand(thing, to, format!("was given to {}", self.called(to))),
            Act::ThrowTo { thing, catcher } => {
                self.hand(thing, catcher, format!("was thrown to {}", self.called(catcher)))
            }
            Act::Drop(thing) => self.set_holder(thing, None, "was dropped".into()),
            Act::Put { thing, .. } => self.set_holder(thing, None, "was put down".into()),
            Act::ThrowAt { thing, .. } => self.set_holder(thing, None, "was thrown".into()),
            Act::Fall => self.fell(who),
            Act::Strike { target, is_hard: true, .. } if !beat.is_defended_by(target) => self.fell(target),
            _ => {}
        }
    }

    fn fell(&mut self, figure: Who) {
        self.states[figure.0].seat = None;
        if let Some(thing) = self.held_by(figure) {
            self.set_holder(thing, None, format!("{} dropped in falling", self.called(figure)));
        }
    }

    fn hand(&mut self, thing: Who, holder: Who, fate: String) {
        if self.inventory.item(self.script, thing).is_some_and(|item| item.hindrance().is_some()) {
            self.states[thing.0].doubted_on = Some(usize::MAX);
            return;
        }
        if let Some(earlier) = self.held_by(holder) {
            self.set_holder(
                earlier,
                None,
                format!("{} let go of to take {}", self.called(holder), self.called(thing)),
            );
        }
        self.set_holder(thing, Some(holder), fate);
    }

    fn set_holder(&mut self, thing: Who, holder: Option<Who>, fate: String) {
        let state = &mut self.states[thing.0];
        state.holder = holder;
        state.fate = Some(fate);
        state.line = self.line;
    }
}
