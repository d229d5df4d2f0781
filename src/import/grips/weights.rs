//! The fitted weights, which `benches/grips/fit.py` writes.
//!
//! Each *cue* is a weighted sum of the measures, or zero if that is negative. Each verdict is a
//! weighted sum of the cues. Only sums and products are used, so every platform gets the same bits.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::base::words::Keyword;
use crate::project::things::{End, Hold, Thing};

/// A measure counts for no more than this many spreads from its mean.
const MOST_UNUSUAL: f64 = 4.0;
/// Centimetres. The verdict on length is the logarithm of its ratio to this.
const USUAL_LENGTH: f64 = 30.0;

/// A way to hold a thing. Shafts are told apart by their working ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Way {
    pub hold: Hold,
    pub end: Option<End>,
}

pub(super) const WAYS: usize = End::ALL.len() + Hold::ALL.len() - 1;

impl Way {
    /// In the order of the weights.
    pub fn all() -> [Self; WAYS] {
        std::array::from_fn(|index| match End::ALL.get(index) {
            Some(end) => Self { hold: Hold::Shaft, end: Some(*end) },
            None => Self { hold: Hold::ALL[index + 1 - End::ALL.len()], end: None },
        })
    }

    pub fn name(self) -> &'static str {
        self.end.map_or(self.hold.name(), End::name)
    }

    pub fn suits(self, thing: &Thing) -> bool {
        thing.holds.contains(&self.hold) && self.end.is_none_or(|end| thing.ends.contains(&end))
    }
}

#[derive(Deserialize)]
struct Measure {
    #[cfg(test)]
    name: String,
    mean: f64,
    spread: f64,
    /// For each cue.
    weights: Vec<f64>,
}

#[derive(Deserialize)]
struct Sum {
    bias: f64,
    /// For each cue.
    weights: Vec<f64>,
}

/// How often a first suggestion was right, on styles that were left out of the fitting.
#[derive(Deserialize)]
pub(super) struct Calibration {
    /// The log odds of being right are a sum of those that the scores give, with and without the name.
    pub bias: f64,
    pub per_odds: f64,
    pub per_odds_from_art: f64,
    /// Over two thirds of the wrong ones had a smaller chance than this.
    pub unsure_below: f64,
}

#[derive(Deserialize)]
pub(super) struct Weights {
    /// What a name adds to the score of each way that suits it.
    pub name_bonus: f64,
    pub with_name: Calibration,
    pub without_name: Calibration,
    measures: Vec<Measure>,
    cue_biases: Vec<f64>,
    ways: [Sum; WAYS],
    length: Sum,
    /// For a face, an edge and a blade.
    sides: [Sum; 3],
}

/// What the weights make of one candidate.
pub(super) struct Verdict {
    /// For each way. They are log odds against each other, and against those of the other candidates.
    pub scores: [f64; WAYS],
    pub length_cm: f64,
    sides: [f64; 3],
}

impl Verdict {
    pub fn rule_out(&mut self, hold: Hold) {
        for (score, _) in self.scores.iter_mut().zip(Way::all()).filter(|(_, way)| way.hold == hold) {
            *score = f64::NEG_INFINITY;
        }
    }

    /// The log odds that a one-sided end works on its heavy side. `None` for an end with no sides.
    pub fn works_on_heavy_side(&self, end: End) -> Option<f64> {
        let index = [End::Face, End::Edge, End::Blade].iter().position(|sided| *sided == end)?;
        Some(self.sides[index])
    }
}

impl Weights {
    pub fn fitted() -> &'static Self {
        static FITTED: LazyLock<Weights> =
            LazyLock::new(|| serde_json::from_str(include_str!("weights.json")).expect("a test reads them"));
        &FITTED
    }

    #[cfg(test)]
    pub fn measure_names(&self) -> Vec<&str> {
        self.measures.iter().map(|measure| measure.name.as_str()).collect()
    }

    /// What a measure usually is.
    pub fn mean(&self, measure: usize) -> f64 {
        self.measures[measure].mean
    }

    pub fn verdict(&self, values: &[f64]) -> Verdict {
        let mut cues = self.cue_biases.clone();
        for (measure, value) in self.measures.iter().zip(values) {
            let unusual = ((value - measure.mean) / measure.spread).clamp(-MOST_UNUSUAL, MOST_UNUSUAL);
            for (cue, weight) in cues.iter_mut().zip(&measure.weights) {
                *cue += weight * unusual;
            }
        }
        let total = |sum: &Sum| {
            sum.bias + cues.iter().zip(&sum.weights).map(|(cue, weight)| cue.max(0.0) * weight).sum::<f64>()
        };
        Verdict {
            scores: self.ways.each_ref().map(total),
            length_cm: USUAL_LENGTH * libm::exp(total(&self.length)),
            sides: self.sides.each_ref().map(total),
        }
    }
}
