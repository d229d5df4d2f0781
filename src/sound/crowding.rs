//! Keeping many sounds at once from adding up to a roar.

use super::cue::Cue;
use super::units::gain;

/// Sounds that may begin in one tick. The ear can't tell more apart.
const MOST_IN_A_TICK: usize = 4;
/// The power that what has lately begun may add up to, where speech has 1. It is what one hard blow has.
const BUDGET: f64 = 4.0;
/// The share of that power which is still counted a tick later. It halves in about a quarter of a second.
const MEMORY: f64 = 0.95;
/// The share of the budget that a tick has however much has gone before, so that a new blow is still heard.
const ALWAYS_FREE: f64 = 0.04;
/// A sound with less than this share of the recent power is masked by it.
const MASKED: f64 = 0.002;

#[derive(Clone, Copy)]
pub(super) struct Audible {
    pub cue: Cue,
    /// A factor on its amplitude, where speech has 1.
    pub level: f64,
}

/// `cues` are in order of time. `nearness` is the share of a cue's amplitude that reaches the camera.
pub(super) fn thinned(cues: &[Cue], nearness: impl Fn(&Cue) -> f64) -> Vec<Audible> {
    let mut kept = Vec::new();
    let mut recent = 0.0;
    let mut last_tick = 0;
    for together in cues.chunk_by(|a, b| a.tick == b.tick) {
        let tick = together[0].tick;
        recent *= libm::pow(MEMORY, f64::from(tick - last_tick));
        last_tick = tick;
        let audible = |cue: &Cue| Audible {
            cue: *cue,
            level: gain(cue.effect.decibels()) * cue.strength * nearness(cue),
        };
        let mut loudest: Vec<_> = together.iter().map(audible).collect();
        loudest.sort_by(|a, b| b.level.total_cmp(&a.level));
        loudest.truncate(MOST_IN_A_TICK);
        loudest.retain(|it| it.level * it.level > recent * MASKED);
        let wanted: f64 = loudest.iter().map(|it| it.level * it.level).sum();
        let granted = wanted.min((BUDGET - recent).max(BUDGET * ALWAYS_FREE));
        recent += granted;
        kept.extend(loudest.iter().map(|it| Audible { level: it.level * (granted / wanted).sqrt(), ..*it }));
    }
    kept
}
