//! Whose voice is which, and how a mood and a bubble's style change it.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64;

use super::figures::size_of;
use super::units::interval;
use crate::base::words::Keyword;
use crate::model::rig::Mood;
use crate::model::scene::{EntityId, ObjectKind, Scene};
use crate::model::sound::{PITCHES, Timbre, VoiceKind};

/// Hertz, for the built-in figure.
pub(super) const MIDDLE_PITCH: f64 = 220.0;
/// Semitones from that. Neighbours in the list are far apart, since a figure whose own is taken gets the next.
const REGISTERS: [f64; 6] = [-5.0, 3.0, -2.5, 5.5, -7.5, 0.5];

/// A figure's voice, with nothing left to choose.
#[derive(Clone)]
pub(super) struct Speaker {
    pub kind: VoiceKind,
    pub hertz: f64,
    pub timbre: Timbre,
    pub language: String,
}

/// A figure keeps its voice from scene to scene, unless one before it in the file would sound the same.
pub(super) fn cast(scene: &Scene) -> BTreeMap<EntityId, Speaker> {
    let mut speakers = BTreeMap::new();
    let mut uses = [0; REGISTERS.len()];
    for (id, object) in scene.objects().with_ids() {
        let ObjectKind::Stickman { figure, .. } = &object.kind else { continue };
        let own = (xxh3_64(object.id.as_bytes()) % REGISTERS.len() as u64) as usize;
        let in_turn = (own..own + REGISTERS.len()).map(|index| index % REGISTERS.len());
        let register = in_turn.min_by_key(|index| uses[*index]).unwrap_or(own);
        uses[register] += 1;
        let by_build = MIDDLE_PITCH * interval(REGISTERS[register]) / size_of(figure);
        let voice = &figure.voice;
        let speaker = Speaker {
            kind: voice.kind,
            hertz: voice.pitch.unwrap_or(by_build.clamp(*PITCHES.start(), *PITCHES.end())),
            timbre: voice.timbre.unwrap_or(Timbre::ALL[register % Timbre::ALL.len()]),
            language: voice.language.clone().unwrap_or_else(|| "en".into()),
        };
        speakers.insert(id, speaker);
    }
    speakers
}

/// How a line is said.
#[derive(Clone, Copy)]
pub(super) struct Delivery {
    /// Semitones: above the speaker's pitch, between syllables, and up or down within one.
    pub lift: f64,
    pub range: f64,
    pub bend: f64,
    /// The share by which the pitch shakes.
    pub tremor: f64,
    /// A factor on the usual pace.
    pub pace: f64,
    /// The share of its time that a syllable is held for.
    pub held: f64,
    /// Above zero, the higher harmonics are stronger.
    pub edge: f64,
    pub decibels: f64,
    pub is_whispered: bool,
}

impl Delivery {
    const PLAIN: Self = Self {
        lift: 0.0,
        range: 2.0,
        bend: -0.5,
        tremor: 0.0,
        pace: 1.0,
        held: 0.5,
        edge: 0.0,
        decibels: 0.0,
        is_whispered: false,
    };

    /// `style` is the name of the bubble's.
    pub fn of(mood: Mood, style: Option<&str>) -> Self {
        let plain = Self { pace: mood.pace(), ..Self::PLAIN };
        let felt = match mood {
            Mood::Neutral => plain,
            Mood::Happy => Self { lift: 3.0, range: 3.5, bend: 2.0, held: 0.4, edge: 0.2, ..plain },
            Mood::Sad => {
                Self { lift: -3.0, range: 0.8, bend: -2.0, held: 0.65, edge: -0.6, decibels: -3.0, ..plain }
            }
            Mood::Angry => {
                Self { lift: -1.5, range: 1.2, bend: -3.0, held: 0.35, edge: 0.7, decibels: 2.0, ..plain }
            }
            Mood::Scared => Self { lift: 6.0, range: 1.5, tremor: 0.05, decibels: -1.5, ..plain },
            Mood::Surprised => Self { lift: 5.0, range: 4.5, bend: 4.0, decibels: 1.0, ..plain },
            Mood::Suspicious => {
                Self { lift: -4.0, range: 0.6, bend: 1.5, held: 0.7, decibels: -2.0, ..plain }
            }
        };
        match style {
            Some("yell") => {
                Self { lift: felt.lift + 3.0, edge: felt.edge + 0.5, decibels: felt.decibels + 4.0, ..felt }
            }
            Some("whisper") => Self { is_whispered: true, decibels: felt.decibels - 10.0, ..felt },
            Some("thought") => {
                Self { range: felt.range / 2.0, held: 0.8, edge: -1.5, decibels: felt.decibels - 8.0, ..felt }
            }
            _ => felt,
        }
    }
}
