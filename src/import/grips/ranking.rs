//! From every candidate's scores to a few distinct choices, each with its confidence.

use super::candidates::Candidate;
use super::weights::{Calibration, Verdict, WAYS, Way, Weights};
use crate::base::geometry::Vec2;
use crate::base::words::Keyword;
use crate::project::things::{Hold, Named};

const MOST_CHOICES: usize = 3;
/// As shares of the art's length: candidates this near support each other, and those this near are one choice.
const NEAR: f64 = 0.1;
const SAME_HANDLE: f64 = 0.22;
/// A name is disbelieved if the ways that suit it are left with a smaller chance than this.
const DISBELIEVED: f64 = 0.1;
/// Other commands call a grip unsure below this confidence.
pub(super) const UNSURE: f64 = 0.5;

pub(super) struct Scored {
    pub candidate: Candidate,
    pub heavy_side: Vec2,
    pub measures: Vec<f64>,
    pub verdict: Verdict,
}

pub(super) struct Choice<'a> {
    pub scored: &'a Scored,
    pub way: Way,
    /// Of being held this way, if it is held here.
    pub chance_of_way: f64,
    pub taken_for: Option<Named<'a>>,
    /// Of being right.
    pub chance: f64,
    pub confidence: f64,
}

/// For each candidate and way. They add up to 1.
fn chances(all: &[Scored], bonuses: [f64; WAYS]) -> Vec<[f64; WAYS]> {
    let best = all.iter().flat_map(|it| it.verdict.scores).fold(f64::MIN, f64::max);
    let odds =
        |it: &Scored| std::array::from_fn(|way| libm::exp(it.verdict.scores[way] + bonuses[way] - best));
    let odds: Vec<[f64; WAYS]> = all.iter().map(odds).collect();
    let total: f64 = odds.iter().flatten().sum();
    odds.into_iter().map(|ways| ways.map(|odds| odds / total)).collect()
}

fn log_odds(chance: f64) -> f64 {
    let chance = chance.clamp(0.001, 0.999);
    libm::log(chance / (1.0 - chance))
}

/// The scores are surer of themselves than they prove to be on new art.
fn calibrated(fit: &Calibration, chance: f64, chance_from_art: f64) -> f64 {
    let odds = fit.bias + fit.per_odds * log_odds(chance) + fit.per_odds_from_art * log_odds(chance_from_art);
    1.0 / (1.0 + libm::exp(-odds))
}

/// The chance, or less than [`UNSURE`] if it is among the low ones that most mistakes have.
fn confidence(fit: &Calibration, chance: f64) -> f64 {
    if chance >= fit.unsure_below { chance } else { (UNSURE - 0.01) * chance / fit.unsure_below }
}

/// The likeliest hold, and the likeliest end if that is a shaft.
fn likeliest_way(chances: &[f64; WAYS]) -> (Way, f64) {
    let ways = || Way::all().into_iter().zip(*chances);
    let of_hold = |hold: &Hold| ways().filter(|(way, _)| way.hold == *hold).map(|(_, it)| it).sum::<f64>();
    let hold = Hold::ALL.iter().copied().max_by(|a, b| of_hold(a).total_cmp(&of_hold(b)));
    let of_that_hold = ways().filter(|(way, _)| Some(way.hold) == hold);
    let (way, chance) = of_that_hold.max_by(|a, b| a.1.total_cmp(&b.1)).expect("every hold has a way");
    (way, chance / chances.iter().sum::<f64>().max(f64::MIN_POSITIVE))
}

/// `length` is the art's, in cells.
pub(super) fn choices<'a>(all: &'a [Scored], length: f64, names: &[Named<'a>]) -> Vec<Choice<'a>> {
    let weights = Weights::fitted();
    let is_named = Way::all().map(|way| names.iter().any(|named| way.suits(named.thing)));
    let with_names = chances(all, is_named.map(|is_named| f64::from(is_named) * weights.name_bonus));
    let from_art = chances(all, [0.0; WAYS]);
    let of_named_ways =
        |ways: &[f64; WAYS]| (0..WAYS).filter(|it| is_named[*it]).map(|it| ways[it]).sum::<f64>();
    let is_believed = with_names.iter().map(of_named_ways).sum::<f64>() >= DISBELIEVED;
    let fit = if names.is_empty() { &weights.without_name } else { &weights.with_name };

    let apart = |a: usize, b: usize| all[a].candidate.place.distance(all[b].candidate.place) / length;
    let agree = |a: usize, b: usize| all[a].candidate.onward.dot(all[b].candidate.onward) > 0.0;
    let is_same_handle = |a: usize, b: usize| apart(a, b) < if agree(a, b) { SAME_HANDLE } else { NEAR };
    let total = |chances: &[[f64; WAYS]], of: &[usize]| of.iter().flat_map(|it| chances[*it]).sum::<f64>();
    let own_chances: Vec<f64> = with_names.iter().map(|ways| ways.iter().sum()).collect();

    let mut left: Vec<_> = (0..all.len()).collect();
    let mut choices: Vec<Choice<'a>> = Vec::new();
    while choices.len() < MOST_CHOICES {
        // The middle of a likely handle is a safer place than its one best candidate.
        let support = |index: usize| {
            let from = |other: &usize| {
                let distance = apart(index, *other) / NEAR;
                if agree(index, *other) { own_chances[*other] * libm::exp(-distance * distance) } else { 0.0 }
            };
            left.iter().map(from).sum::<f64>() * own_chances[index].sqrt().sqrt()
        };
        let supported = left.iter().map(|index| (*index, support(*index)));
        let Some((best, _)) = supported.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        let handle: Vec<_> = left.extract_if(.., |other| is_same_handle(best, *other)).collect();
        let chance = match (choices.first(), choices.last()) {
            (Some(first), Some(last)) => total(&with_names, &handle).min(last.chance).min(1.0 - first.chance),
            _ => calibrated(fit, total(&with_names, &handle), total(&from_art, &handle)),
        };
        let (way, chance_of_way) = likeliest_way(&with_names[best]);
        let suited = names.iter().find(|named| way.suits(named.thing));
        let held_so = || names.iter().find(|named| named.thing.holds.contains(&way.hold) && is_believed);
        let trusted = || names.iter().find(|named| named.thing.is_own || is_believed);
        choices.push(Choice {
            scored: &all[best],
            way,
            chance_of_way,
            taken_for: suited.or_else(held_so).or_else(trusted).copied(),
            chance,
            confidence: choices
                .last()
                .map_or(confidence(fit, chance), |better| chance.min(better.confidence)),
        });
    }
    choices
}
