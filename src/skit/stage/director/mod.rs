//! Directing a script from its first beat to its last. Each is tried in the rehearsal, in other ways if it goes wrong,
//! and the best is written into the scene with its shots, titles and expectations.

mod camera;
mod expectations;
mod highlights;
mod trials;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::blocking::{Blocking, Memory};
use super::floor::Floor;
use super::plan::{Label, Plan, end_of, seconds};
use super::rehearsal::{Gate, Mishap, Rehearsal};
use super::setting::Setting;
use crate::base::escape::excerpt;
use crate::json::{Finding, Reading, Span, lints as file_lints};
use crate::model::rig::Mood;
use crate::model::scene::presentation::{FADE_TICKS, TitleKind};
use crate::model::scene::source::{Highlight, Source};
use crate::model::scene::time::{self, MAX_TICKS, TICKS_PER_SECOND};
use crate::model::scene::{Scene, reading_time};
use crate::skit::book::{PromptBook, Purpose, Timing, cause};
use crate::skit::inventory::Inventory;
use crate::skit::lints;
use crate::skit::read::words::Piece;
use crate::skit::script::{Act, Beat, Blow, Deed, Place, Script, Shot, Speech, Who, Written};
use crate::skit::set::Set;
use crate::skit::sheet::{List, Sheet, add_keys};
use crate::skit::supplies::Supplies;

/// Words of a beat that the ID of its action has.
const WORDS_IN_AN_ID: usize = 5;
/// Ticks that a shot is held for if the script gives it nothing to show, and that the last beat is.
const HELD_SHOT: u32 = TICKS_PER_SECOND * 3 / 2;
const CURTAIN: u32 = TICKS_PER_SECOND;
/// Seconds that the camera takes to get back from an entrance or an exit.
const RETURN: f64 = 0.8;
/// A scene is only played for a minute, unless an expectation names a later time.
const LONG_SKIT: u32 = 50 * TICKS_PER_SECOND;

pub(in crate::skit) fn stage(
    script: &Script,
    supplies: &Supplies,
    set: &Set,
    inventory: &Inventory,
    source: Source,
) -> Reading<(Scene, PromptBook)> {
    let (setting, sheet) = Setting::build(script, supplies, set, inventory);
    let assets = &inventory.scene.contents().assets;
    let opening = sheet.clone().read(assets.clone(), source.clone());
    let Some(opening) = opening.value else {
        return Reading { value: None, diagnostics: opening.diagnostics };
    };
    let is_set_apart = |who: &Who| matches!(script[*who].place(), Some(Place::Beside { is_far: true, .. }));
    let mut director = Director {
        script,
        text: source.script.text(),
        inventory,
        setting: &setting,
        rehearsal: Rehearsal::new(script, &opening),
        memory: Memory {
            moods: script.members.iter().map(|it| it.mood.unwrap_or_default()).collect(),
            placed: script.cast().filter(is_set_apart).collect(),
            ..Memory::default()
        },
        sheet,
        book: PromptBook::default(),
        actions: BTreeMap::new(),
        ids: BTreeSet::new(),
        highlights: Vec::new(),
        findings: Vec::new(),
        is_camera_lent: false,
    };
    director.cut(&(0..0), director.view_of(&Shot::Automatic));
    for (index, beat) in script.beats.iter().enumerate() {
        director.direct(beat, &script.beats[index + 1..]);
    }
    director.finish();

    let Director { sheet, book, actions, highlights, findings, rehearsal, .. } = director;
    let places = source.script.places(actions.values().copied());
    let actions = actions.into_iter().map(|(id, start)| (id, places[&start])).collect();
    let mut diagnostics = Finding::locate_all(findings, source.script.text());
    let reading =
        sheet.read(assets.clone(), Source { actions, highlights, ticks: rehearsal.tick(), ..source });
    diagnostics.extend(reading.diagnostics);
    Reading { value: reading.value.map(|scene| (scene, book)), diagnostics }
}

struct Director<'a> {
    script: &'a Script,
    text: &'a str,
    inventory: &'a Inventory,
    setting: &'a Setting<'a>,
    rehearsal: Rehearsal<'a>,
    memory: Memory,
    sheet: Sheet,
    book: PromptBook,
    /// Where the part of the script that each action is for starts, by its ID.
    actions: BTreeMap<String, usize>,
    ids: BTreeSet<String>,
    highlights: Vec<Highlight>,
    findings: Vec<Finding>,
    /// Whether an entrance or an exit has taken the camera from what the script asked for.
    is_camera_lent: bool,
}

/// One way that a beat has been played.
struct Trial<'a> {
    plan: Plan,
    after: Rehearsal<'a>,
    mishaps: Vec<Mishap>,
    overlaps: usize,
}

impl<'a> Director<'a> {
    /// The first words of a part, as an ID that nothing else has. It stays the same when other lines change.
    fn label(&mut self, span: &Span) -> Label {
        let words = Piece::whole(self.text).within(span).words();
        let kept = words.iter().enumerate().filter(|(index, word)| *index == 0 || !word.is_article());
        let plain = kept.map(|(_, word)| {
            word.folded.chars().filter(|it| it.is_alphanumeric()).take(24).collect::<String>()
        });
        let stem = Vec::from_iter(plain.filter(|word| !word.is_empty()).take(WORDS_IN_AN_ID)).join("_");
        let stem = stem.strip_prefix("the_").unwrap_or(&stem);
        let earlier = self.ids.range(format!("{stem}#")..format!("{stem}$")).count();
        let id = if self.ids.contains(stem) || stem.is_empty() {
            format!("{stem}#{}", earlier + 2)
        } else {
            stem.into()
        };
        self.ids.insert(id.clone());
        Label { id, span: span.clone() }
    }

    /// An entry of a list that begins when the next beat does.
    fn cued(&self, keys: &Value) -> Value {
        let mut entry = self.rehearsal.gate.start();
        add_keys(&mut entry, keys);
        entry
    }

    fn cue(&mut self, list: List, span: &Span, keys: &Value) {
        self.sheet.push(list, Written::at(span.clone(), self.cued(keys)));
    }

    fn direct(&mut self, beat: &Beat, later: &[Beat]) {
        let start = self.rehearsal.tick();
        let labels = Vec::from_iter(beat.parts.iter().map(|part| self.label(&part.span)));
        if beat.acts().next().is_some() && std::mem::take(&mut self.is_camera_lent) {
            let mut view = self.view_of(self.memory.shot.as_ref().unwrap_or(&Shot::Automatic));
            view["move"] = json!(RETURN);
            self.cut(&beat.span, view);
        }
        let least_ticks = beat.parts.iter().map(|part| self.present(part, later)).max().unwrap_or(0);
        let mut trial = self.best_trial(beat, later, &labels, least_ticks);
        if self.outgrows_shot(&trial) {
            self.memory.shot = Some(Shot::Automatic);
            self.cut(&beat.span, self.view_of(&Shot::Automatic));
        }
        if let Some(view) = trial.plan.view.take() {
            self.cut(&beat.span, view);
            self.is_camera_lent = true;
        }
        for Written { what, span } in std::mem::take(&mut trial.plan.captions) {
            self.cue(List::Titles, &span, &what);
        }
        self.report(beat, &trial);
        self.remember(beat, later);
        self.keep(trial);
        for part in &beat.parts {
            if let Deed::Expect(claim) = part.what {
                self.expect(claim, &part.span);
            }
        }
        let ticks = start..self.rehearsal.tick();
        let best = beat
            .parts
            .iter()
            .filter_map(|part| highlights::best_tick(&part.what, &ticks, self.rehearsal.climax))
            .min();
        self.highlights.extend(best.map(|tick| Highlight {
            line: beat.line,
            span: beat.span.clone(),
            start,
            tick,
        }));
        self.book.timings.push(Timing {
            span: beat.span.clone(),
            line: beat.line,
            ticks,
            last_action: self.rehearsal.gate.action(),
        });
    }

    /// Cues a part that no figure acts. Returns the ticks that it lasts for.
    fn present(&mut self, Written { what, span }: &Written<Deed>, later: &[Beat]) -> u32 {
        match what {
            Deed::Shot(shot) => {
                self.cut(span, self.view_of(shot));
                self.memory.shot = Some(shot.clone());
                self.is_camera_lent = false;
                let next = later
                    .iter()
                    .flat_map(|beat| &beat.parts)
                    .find(|part| !matches!(part.what, Deed::Expect(_)));
                let is_covered =
                    |deed: &Deed| matches!(deed, Deed::Shot(_) | Deed::Title(TitleKind::Card, _));
                if next.is_some_and(|next| is_covered(&next.what)) { HELD_SHOT } else { 0 }
            }
            Deed::Title(kind, text) => {
                let ticks =
                    time::ticks((reading_time(text).max(1.8) * 10.0).ceil() / 10.0).unwrap_or_default();
                self.cue(
                    List::Titles,
                    span,
                    &json!({"duration": seconds(ticks), "text": text, "kind": kind}),
                );
                ticks
            }
            Deed::Fade(to) => {
                self.cue(List::Fades, span, &json!({"duration": seconds(FADE_TICKS), "to": to}));
                FADE_TICKS
            }
            Deed::Sound(name) => {
                self.cue(List::Sounds, &name.span, &json!({"sound": name.what}));
                self.inventory.ticks_of_sound(&name.what)
            }
            Deed::Pause(ticks) => *ticks,
            Deed::Act(..) | Deed::Expect(_) | Deed::Unread(_) => 0,
        }
    }

    fn blocking<'b>(&'b self, beat: &'b Beat, later: &'b [Beat], attempt: usize) -> Blocking<'b> {
        let Self { script, setting, memory, rehearsal, .. } = self;
        Blocking {
            script,
            setting,
            memory,
            floor: Floor::new(script, rehearsal),
            beat,
            later,
            attempt,
            plan: Plan::default(),
        }
    }

    /// Warns of the first thing that the script asks for and doesn't get.
    fn report(&mut self, beat: &Beat, trial: &Trial<'_>) {
        if self.rehearsal.has_stalled || self.rehearsal.tick() >= MAX_TICKS {
            return;
        }
        if trial.after.tick() >= MAX_TICKS {
            let problem = "the skit passes the limit of one hour here";
            return self.findings.push(file_lints::LIMIT_EXCEEDED.at(
                beat.span.clone(),
                problem,
                "split it into several",
            ));
        }
        let trouble = trial.mishaps.iter().find_map(|mishap| match mishap {
            Mishap::Failed(id, reason) => {
                let duty = trial.plan.duties.iter().find(|duty| duty.label.id == *id)?;
                Some((&duty.label.span, cause(&self.script[duty.figure].name, *reason)))
            }
            Mishap::Missed(landing) => {
                Some((&landing.label.span, format!("it misses {}", self.script[landing.target].called())))
            }
            Mishap::Stalled => Some((&beat.span, "it never ends".into())),
            Mishap::Unmoved | Mishap::Stray => None,
        });
        if let Some((span, cause)) = trouble {
            let problem =
                format!("\"{}\" fails: {cause}", excerpt(self.text[span.clone()].trim_end_matches('.')));
            self.findings.push(lints::FAILED_BEAT.at(
                span.clone(),
                problem,
                "change where they are, or what comes before it",
            ));
        }
    }

    fn remember(&mut self, beat: &Beat, later: &[Beat]) {
        for (who, act) in beat.acts() {
            let partner = match act {
                Act::Say(speech) => self.blocking(beat, later, 0).addressee(who, speech),
                _ => act.partner(),
            };
            let memory = &mut self.memory;
            memory.recent.retain(|(earlier, _)| *earlier != who);
            memory.recent.push((who, partner));
            if act.is_bodily() && !matches!(act, Act::Face(_)) {
                memory.placed.remove(&who);
            }
            if !matches!(act, Act::Look(_) | Act::Play { toward: None, .. }) {
                memory.turned.remove(&who);
            }
            match *act {
                Act::Go { .. } => _ = memory.placed.insert(who),
                Act::Face(_) => _ = memory.turned.insert(who),
                Act::Say(Speech { mood: Some(Mood::Angry | Mood::Sad | Mood::Scared), .. }) => {
                    _ = memory.upset.insert(who)
                }
                Act::Say(_) => _ = memory.upset.remove(&who),
                Act::Look(mood) => memory.moods[who.0] = mood,
                Act::Strike { blow: Blow::Hit, .. } => memory.swings += 1,
                Act::Exit(_) => self.release_camera(who),
                _ => {}
            }
        }
    }

    fn keep(&mut self, Trial { plan, after, .. }: Trial<'a>) {
        self.rehearsal = after;
        for (figure, step) in std::mem::take(&mut self.rehearsal.steps) {
            self.actions.extend(step.what["id"].as_str().map(|id| (id.to_owned(), step.span.start)));
            self.sheet.append(&self.script[figure].id, "action_queue", step);
        }
        for rule in plan.rules {
            self.sheet.push(List::Rules, rule);
        }
        for duty in plan.duties {
            let never = json!({"never": {"type": duty.failure, "action_id": duty.label.id}});
            self.require(
                &duty.label.span,
                never,
                Purpose::Succeeds { figure: duty.figure, action: duty.label.id.clone() },
            );
        }
        for landing in plan.landings {
            let event = json!({"event": self.rehearsal.landing_event(&landing)});
            self.require(&landing.label.span, event, Purpose::Hits { target: landing.target });
        }
    }

    /// Holds the last picture for a moment, and expects the script to get there.
    fn finish(&mut self) {
        let Some(last) = self.script.beats.last() else { return };
        let mut shown = self.script.parts().filter(|part| !matches!(part.what, Deed::Expect(_)));
        let is_covered =
            shown.next_back().is_some_and(|part| matches!(part.what, Deed::Fade(_) | Deed::Title(..)));
        if !is_covered {
            let label = Label { id: "curtain#".into(), span: last.span.clone() };
            let trial =
                self.played(self.rehearsal.clone(), Plan { label, least_ticks: CURTAIN, ..Plan::default() });
            self.keep(trial);
        }
        if let Gate::After { action, .. } = &self.rehearsal.gate {
            let mut ends = json!({"event": end_of(action)});
            if self.rehearsal.tick() > LONG_SKIT {
                let latest = self.rehearsal.tick().next_multiple_of(TICKS_PER_SECOND) + 10 * TICKS_PER_SECOND;
                ends["before"] = seconds(latest.min(MAX_TICKS));
            }
            self.require(&last.span, ends, Purpose::Ends);
        }
    }
}
