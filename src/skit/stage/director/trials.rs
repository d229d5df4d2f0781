//! Trying a beat in several ways, and choosing the one that goes best.

use super::{Director, Trial};
use crate::skit::script::{Beat, Who};
use crate::skit::stage::blocking::Blocking;
use crate::skit::stage::floor::Floor;
use crate::skit::stage::plan::{Label, Plan};
use crate::skit::stage::rehearsal::{Mishap, Rehearsal};

/// Ways that a beat is tried in, at most.
const ATTEMPTS: usize = 8;
/// Beats that went wrong in every way, after which each is tried only once.
const MOST_FAILURES: usize = 20;

impl Trial<'_> {
    /// Zero if it is as good as can be.
    fn badness(&self) -> usize {
        let weight = |mishap: &Mishap| match mishap {
            Mishap::Stalled => 10_000,
            Mishap::Failed(id, _) if self.plan.duties.iter().any(|duty| duty.label.id == *id) => 1_000,
            Mishap::Missed(_) | Mishap::Unmoved => 500,
            Mishap::Failed(..) | Mishap::Stray => 20,
        };
        self.mishaps.iter().map(weight).sum::<usize>() + self.overlaps
    }
}

impl<'a> Director<'a> {
    pub(super) fn best_trial(
        &self,
        beat: &Beat,
        later: &[Beat],
        labels: &[Label],
        least_ticks: u32,
    ) -> Trial<'a> {
        let plan = |attempt| {
            let mut blocking = self.blocking(beat, later, attempt);
            blocking.plan.label = labels[0].clone();
            Plan { least_ticks, ..blocking.plan(labels) }
        };
        let mut tried = vec![plan(0)];
        let mut best = self.try_out(tried[0].clone());
        let attempts =
            if self.rehearsal.has_stalled || self.findings.len() > MOST_FAILURES { 1 } else { ATTEMPTS };
        for attempt in 1..attempts {
            if best.badness() == best.overlaps {
                break;
            }
            let plan = plan(attempt);
            if !tried.contains(&plan) {
                tried.push(plan.clone());
                best = std::cmp::min_by_key(best, self.try_out(plan), Trial::badness);
            }
        }
        best
    }

    /// Where two would end up on one spot, one who stands by steps aside meanwhile. Failing that, one does afterwards.
    fn try_out(&self, plan: Plan) -> Trial<'a> {
        let mut trial = self.played(self.rehearsal.clone(), plan.clone());
        if trial.overlaps == 0 || plan.steps.is_empty() {
            return trial;
        }
        let mut wider = plan.clone();
        let before = Floor::new(self.script, &self.rehearsal);
        let stands_by = |who: Who| {
            !plan.duties.iter().any(|it| it.figure == who)
                && !plan.victims.contains(&who)
                && !plan.receivers.contains(&who)
                && before.is_shown(who)
                && before.can_move(who)
        };
        if Blocking::make_way(&mut wider, &mut Floor::new(self.script, &trial.after), stands_by) {
            trial = std::cmp::min_by_key(trial, self.played(self.rehearsal.clone(), wider), Trial::badness);
        }
        let mut sequel = trial.plan.sequel();
        if trial.overlaps > 0
            && Blocking::make_way(&mut sequel, &mut Floor::new(self.script, &trial.after), |_| true)
        {
            let parted = self.played(trial.after.clone(), sequel);
            if parted.badness() < trial.overlaps {
                trial = Trial { after: parted.after, overlaps: parted.overlaps, ..trial };
            }
        }
        trial
    }

    pub(super) fn played(&self, mut after: Rehearsal<'a>, mut plan: Plan) -> Trial<'a> {
        let mishaps = after.play(&mut plan);
        Trial { overlaps: Floor::new(self.script, &after).overlaps().len(), plan, after, mishaps }
    }
}
