//! Playing a skit, and saying what went wrong in the words of its script.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;

use super::expect::{self, Unmet};
use crate::base::escape::excerpt;
use crate::json::{Document, Span};
use crate::model::scene::time::timestamp;
use crate::model::scene::{EntityId, EventKind, Posture, Reason, Scene, Stance};
use crate::sim::{Moment, Run};
use crate::skit::book::{PromptBook, Purpose, cause};
use crate::skit::script::{Claim, Script, Who};

/// What a run has shown, besides its verdicts.
#[derive(Default)]
struct Notes {
    /// The IDs of the actions that have ended, and why some went wrong.
    finished: BTreeSet<String>,
    reasons: BTreeMap<String, Option<Reason>>,
    /// How things stood at each `expect`, by its place among the expectations.
    states: BTreeMap<usize, String>,
    last_tick: u32,
}

/// The `index` of each is the byte at which its part of the script starts. A beat that never ends is the last.
pub(crate) fn unmet(
    script: &Script,
    book: &PromptBook,
    text: &Document,
    scene: &Scene,
    limit: Option<u32>,
) -> Vec<Unmet> {
    let mut claims = BTreeMap::<_, Vec<_>>::new();
    for (index, (_, purpose)) in book.purposes.iter().enumerate() {
        if let Purpose::Holds(claim, after) = purpose {
            claims.entry(after.as_deref()).or_default().push((index, *claim));
        }
    }
    let mut notes = Notes::default();
    let Ok(unmet) = expect::try_unmet::<Infallible>(scene, limit, |moment| {
        notes.observe(moment, &claims, script);
        Ok(())
    });
    let is_unfinished = |action: &String| !notes.finished.contains(action);
    let stuck = book.timings.iter().find(|timing| timing.last_action.as_ref().is_some_and(is_unfinished));
    let quoted = |span: &Span| format!("\"{}\"", excerpt(text.text()[span.clone()].trim_end_matches('.')));
    let explain = |Unmet { index, .. }| {
        let (span, purpose) = &book.purposes[index];
        let cause = match purpose {
            _ if stuck.is_some_and(|timing| timing.span.start <= span.start) => return None,
            Purpose::Succeeds { figure, action } => cause(&script[*figure].name, *notes.reasons.get(action)?),
            Purpose::Hits { target } => format!("it misses {}", script[*target].called()),
            Purpose::Holds(..) => notes.states.get(&index)?.clone(),
            Purpose::Ends => return None,
        };
        Some(Unmet { index: span.start, message: format!("{} fails: {cause}", quoted(span)) })
    };
    let mut found = Vec::from_iter(unmet.into_iter().filter_map(explain));
    found.dedup_by_key(|unmet| unmet.index);
    found.extend(stuck.map(|timing| {
        let advice = if notes.last_tick < timing.ticks.end { "; raise --limit" } else { "" };
        let message =
            format!("{} has not ended by {}{advice}", quoted(&timing.span), timestamp(notes.last_tick));
        Unmet { index: timing.span.start, message }
    }));
    found
}

impl Notes {
    /// `claims` are by the action after which they are looked at.
    fn observe(
        &mut self,
        moment: &Moment<'_>,
        claims: &BTreeMap<Option<&str>, Vec<(usize, Claim)>>,
        script: &Script,
    ) {
        self.last_tick = moment.run.tick();
        let mut look = |after: Option<&str>| {
            for (index, claim) in claims.get(&after).into_iter().flatten() {
                self.states.insert(*index, Stage { script, run: moment.run }.state_of(*claim));
            }
        };
        if moment.run.tick() == 0 {
            look(None);
        }
        for (event, id) in moment.events.iter().filter_map(|event| Some((event, event.action_id()?))) {
            match event.kind {
                EventKind::ActionFinished => {
                    look(Some(id));
                    self.finished.insert(id.into());
                }
                EventKind::ActionFailed | EventKind::Blocked => {
                    _ = self.reasons.insert(id.into(), event.reason)
                }
                _ => {}
            }
        }
    }
}

struct Stage<'a> {
    script: &'a Script,
    run: &'a Run,
}

impl Stage<'_> {
    fn called(&self, entity: EntityId) -> String {
        let id = &*self.run.entities()[entity].id;
        self.script
            .members
            .iter()
            .find(|member| member.id == id)
            .map_or("the ground".into(), |member| member.called())
    }

    /// What is so, of whatever a claim is about.
    fn state_of(&self, claim: Claim) -> String {
        let (Claim::Holds { figure: who, .. }
        | Claim::IsOn { member: who, .. }
        | Claim::IsDown(who)
        | Claim::IsUp(who)) = claim;
        format!(
            "{} {}",
            self.script[who].called(),
            self.predicate(who, claim).unwrap_or("is not there".into())
        )
    }

    fn predicate(&self, who: Who, claim: Claim) -> Option<String> {
        let entity = self.run.find(&self.script[who].id)?;
        let body = self.run.actor(entity).map(|actor| &actor.body);
        let mut holders =
            self.run.actors().iter().filter(|it| it.body.held().is_some_and(|held| held.prop == entity));
        Some(match claim {
            Claim::Holds { .. } => {
                format!("holds {}", body?.held().map_or("nothing".into(), |held| self.called(held.prop)))
            }
            Claim::IsOn { .. } => match (holders.next(), self.run.surface_under(entity)) {
                (Some(holder), _) => format!("is in {}'s hand", self.called(holder.object())),
                (None, Some(surface)) => format!("is on {}", self.called(surface)),
                (None, None) => "is in the air".into(),
            },
            Claim::IsDown(_) | Claim::IsUp(_) => match (body?.posture(), body?.stance()) {
                (Posture::Animated, Stance::Standing) => "is up".into(),
                (Posture::Animated, stance) => format!("is {stance}"),
                _ => "is down".into(),
            },
        })
    }
}
