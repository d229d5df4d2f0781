//! Playing a run, and noting all that can be heard in it.

use std::collections::BTreeMap;

use super::collisions::{Collisions, knock_of, strength_of};
use super::cue::{Cue, Line};
use super::effects::{Effect, Stuff};
use super::figures::FigureEar;
use crate::model::prop::EmitterKind;
use crate::model::rig::Bone;
use crate::model::scene::time::{self, TICK};
use crate::model::scene::{Action, Part};
use crate::sim::{Actor, Event, EventKind, Outlet, Player, Run, Until};

/// What a fist or a foot sounds as heavy as.
const LIMB_MASS: f64 = 4.0;
/// The least strength of a blow, and that of a prop as it is taken in hand.
const SOFTEST_BLOW: f64 = 0.5;
const GRASP: f64 = 0.1;

#[derive(Default)]
pub(super) struct Heard {
    /// In order of time.
    pub cues: Vec<Cue>,
    /// In order of their starts.
    pub lines: Vec<Line>,
}

/// What is going on for one figure.
struct Ongoing {
    ear: FigureEar,
    /// Its place in [`Heard`].
    line: Option<usize>,
}

/// `player` is at time zero.
pub(super) fn listen(mut player: Player, last_tick: u32) -> Heard {
    let mut heard = Heard::default();
    let mut collisions = Collisions::default();
    let run = &player.run;
    let start = |actor| Ongoing { ear: FigureEar::new(actor, run), line: None };
    let mut figures: Vec<_> = run.actors().iter().map(start).collect();
    let mut emitters = BTreeMap::new();
    player.play(Until::Tick(last_tick), |moment| {
        let run = moment.run;
        collisions.hear(run, &moment.events, &mut heard.cues);
        for (actor, ongoing) in run.actors().iter().zip(&mut figures) {
            ongoing.ear.hear(actor, run, &mut heard.cues);
            if moment.events.iter().any(|event| begins_a_line(event, actor)) {
                ongoing.line = None;
            }
            ongoing.line = heard.follow_line(actor, ongoing.line, run.tick());
        }
        emitters = heard.follow_emitters(run, &emitters);
        for event in &moment.events {
            heard.add_event(event, run);
        }
    });
    heard.cues.sort_by_key(|cue| cue.tick);
    heard
}

/// This tells a line from the same one said again at once.
fn begins_a_line(event: &Event, actor: &Actor) -> bool {
    event.kind == EventKind::ActionStarted
        && event.source.object == actor.object()
        && matches!(event.action.as_deref(), Some(Action::Speak(speech)) if Some(speech) == actor.speech())
}

impl Heard {
    fn follow_line(&mut self, actor: &Actor, current: Option<usize>, tick: u32) -> Option<usize> {
        let speech = actor.speech()?;
        let index = current.filter(|index| self.lines[*index].speech == *speech).unwrap_or_else(|| {
            let line = Line {
                speaker: actor.object(),
                speech: speech.clone(),
                mood: actor.mood(),
                ticks: tick..tick,
                places: Vec::new(),
            };
            self.lines.push(line);
            self.lines.len() - 1
        });
        let line = &mut self.lines[index];
        line.ticks.end = tick + 1;
        line.places.push(actor.body.pose().end(&actor.body.figure, Bone::Head));
        Some(index)
    }

    /// Takes and returns the place of the cue of each emitter that is going. A light is silent.
    fn follow_emitters(&mut self, run: &Run, before: &BTreeMap<Outlet, usize>) -> BTreeMap<Outlet, usize> {
        let tick = run.tick();
        let follow = |(outlet, kind): (Outlet, EmitterKind)| {
            let effect = match kind {
                EmitterKind::Beam => Effect::Beam { seconds: TICK },
                EmitterKind::Spray => Effect::Spray { seconds: TICK },
                EmitterKind::Light | EmitterKind::Projectile => return None,
            };
            let index = before.get(&outlet).copied().unwrap_or_else(|| {
                self.cues.push(Cue { tick, place: run.transform(outlet.prop).origin, effect, strength: 1.0 });
                self.cues.len() - 1
            });
            let cue = &mut self.cues[index];
            cue.effect = effect.lasting(time::seconds(tick + 1 - cue.tick));
            Some((outlet, index))
        };
        run.firings().filter_map(follow).collect()
    }

    fn add_event(&mut self, event: &Event, run: &Run) {
        let source = event.source.object;
        let target = event.target.as_ref().map(|target| target.object);
        let mut add =
            |place, effect, strength| self.cues.push(Cue { tick: event.tick, place, effect, strength });
        match (event.kind, target, &event.contact) {
            (EventKind::Impact, Some(target), Some(contact)) => {
                let strength = strength_of(contact.speed.unwrap_or(0.0)).max(SOFTEST_BLOW);
                let mass = run.entities()[source].mass().max(LIMB_MASS);
                let struck =
                    if run.actor(target).is_some() { Effect::Hit } else { knock_of(target, mass, run) };
                add(contact.point, struck, strength);
                add(contact.point, knock_of(source, mass, run), strength * 0.8);
            }
            (EventKind::Fired, _, Some(contact)) => {
                add(contact.point, Effect::Shot { weapon: Stuff::of(source, run) }, 1.0)
            }
            (EventKind::Parried, ..) => {
                let Some(Actor { body, .. }) = run.actor(source) else { return };
                let guard = body.held().map_or(Stuff::Body, |held| Stuff::of(held.prop, run));
                add(body.place_of(Part::Chest), Effect::Parry { guard }, 1.0);
            }
            (EventKind::Equipped, Some(prop), _) => {
                add(run.transform(prop).origin, knock_of(prop, 0.0, run), GRASP)
            }
            _ => {}
        }
    }
}
