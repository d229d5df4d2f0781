//! The whole sound of a film.

use std::collections::BTreeSet;
use std::ops::Range;

use super::crowding::{self, Audible};
use super::cue::{Cue, Line};
use super::delivery::{self, Delivery, MIDDLE_PITCH, Speaker};
use super::dice::Dice;
use super::files::{Files, as_loud_as_speech};
use super::mixer::{Mixer, Placement};
use super::music::{self, Stretch};
use super::stage::Stage;
use super::track::Track;
use super::units::{self, RATE, Stereo, gain};
use super::{blips, effects, espeak, listener, loudness, named, synth};
use crate::film::Cued;
use crate::json::limits;
use crate::model::scene::time::{self, TICKS_PER_SECOND};
use crate::model::sound::{SoundRef, VoiceKind};
use crate::picture::Sequence;

/// A recording that leaves out the beginning may still hear an effect from so many ticks before it.
const LONGEST_RING_TICKS: u32 = 3 * TICKS_PER_SECOND;

/// All of a film's sound is held in memory, which limits its length.
#[derive(Debug, thiserror::Error)]
#[error("a film with sound has a limit of {} minutes; shorten it", limits::SOUND_MINUTES)]
pub(crate) struct TooLong;

impl TooLong {
    /// The message for a film that has a picture too.
    pub fn or_mute(&self) -> String {
        format!("{self}, or pass --mute")
    }
}

#[derive(Default)]
pub(crate) struct Soundtrack {
    /// It lasts as long as the film. A muted film has none.
    pub track: Option<Track>,
    /// What is left out or stood in for, and why.
    pub warnings: Vec<String>,
}

impl Soundtrack {
    pub fn of(sequence: &Sequence<'_>) -> Result<Self, TooLong> {
        let seconds = time::seconds(sequence.length());
        if seconds > f64::from(limits::SOUND_MINUTES * 60) {
            return Err(TooLong);
        }
        let stages: Vec<_> = sequence.segments.iter().map(Stage).collect();
        let mut session = Session {
            mixer: Mixer::new(seconds),
            files: Files::new(seconds - stages[0].seconds(0.0)),
            speech: Vec::new(),
            warnings: BTreeSet::new(),
        };
        for stage in &stages {
            session.add_run(*stage);
        }
        session.add_music(&stages);
        let mut audio = session.mixer.audio;
        loudness::master(&mut audio);
        Ok(Self {
            track: Some(Track { audio, rate: RATE }),
            warnings: session.warnings.into_iter().collect(),
        })
    }
}

struct Session {
    mixer: Mixer,
    files: Files,
    /// The seconds in which someone speaks, in order of their starts.
    speech: Vec<Range<f64>>,
    warnings: BTreeSet<String>,
}

impl Session {
    fn add_run(&mut self, stage: Stage<'_>) {
        let film = stage.film();
        let heard = listener::listen(film.player_at_start(), stage.last_tick());
        let volume = film.scene().contents().sound.effects_volume;
        if volume > 0.0 {
            self.add_effects(&heard.cues, volume, stage);
        }
        let speakers = delivery::cast(film.scene());
        for line in &heard.lines {
            if let Some(speaker) = speakers.get(&line.speaker) {
                self.add_line(line, speaker, stage);
            }
        }
        for Cued { from, what: cue, .. } in film.cues.sounds.iter().filter(|it| it.from <= stage.last_tick())
        {
            let start = stage.seconds(f64::from(*from));
            match &cue.sound {
                SoundRef::Named(sound) => {
                    let level = cue.volume * gain(named::decibels(*sound));
                    self.mixer.add_mono(&named::wave(*sound), Placement::at(start, level));
                }
                SoundRef::File(file) => {
                    if let Some(audio) = self.files.samples(file, |warning| _ = self.warnings.insert(warning))
                    {
                        self.mixer.add_stereo(&audio, Placement::at(start, cue.volume));
                    }
                }
            }
        }
    }

    fn add_effects(&mut self, cues: &[Cue], volume: f64, stage: Stage<'_>) {
        let audible = crowding::thinned(cues, |cue| stage.nearness(cue.place, cue.tick.into()));
        for (index, Audible { cue, level }) in audible.into_iter().enumerate() {
            let lasts = cue.effect.seconds();
            if cue.tick + LONGEST_RING_TICKS + time::ticks(lasts).unwrap_or(0) < stage.first_tick() {
                continue;
            }
            let tick = f64::from(cue.tick);
            let start = stage.seconds(tick);
            // Slow motion draws a sound out and lowers it, but less than the picture, or it would be lost in rumble.
            let slowness = stage.slowness(cue.tick).sqrt();
            let shown_for = stage.seconds(tick + lasts * f64::from(TICKS_PER_SECOND)) - start;
            let effect = cue.effect.lasting(shown_for / slowness);
            let mut dice = Dice(index as u64);
            let parts = effects::slowed(effect.parts(cue.strength, &mut dice), slowness);
            let placement = Placement {
                pan: stage.pan(cue.place, tick),
                ..Placement::at(start - effect.lead() * slowness, level * volume)
            };
            self.mixer.add_mono(&synth::evened(synth::render(&parts, &mut dice)), placement);
        }
    }

    fn add_line(&mut self, line: &Line, speaker: &Speaker, stage: Stage<'_>) {
        let first_tick = f64::from(line.ticks.start);
        let start = stage.seconds(first_tick);
        let whole_end = stage.seconds(first_tick + f64::from(line.speech.ticks));
        let cut = if line.is_cut_short() { stage.seconds(line.ticks.end.into()) } else { stage.end() };
        let delivery = Delivery::of(line.mood, line.speech.visual.bubble_style.as_deref());
        let placement =
            Placement { start, end: cut, level: 1.0, pan: stage.pan(line.place_at(first_tick), first_tick) };

        let warn = |warning| _ = self.warnings.insert(warning);
        if let Some(recording) = line.speech.audio.as_ref().and_then(|file| self.files.samples(file, warn)) {
            return self.add_words(&recording, placement);
        }
        match speaker.kind {
            VoiceKind::None => return,
            VoiceKind::Espeak if line.speech.text.chars().any(char::is_alphanumeric) => {
                let request = espeak::Request {
                    text: &line.speech.text,
                    language: &speaker.language,
                    semitones: 12.0 * libm::log2(speaker.hertz / MIDDLE_PITCH) + delivery.lift / 2.0,
                    pace: delivery.pace.sqrt(),
                    seconds: whole_end - start,
                };
                match espeak::speak(&request) {
                    Ok(words) => {
                        let placement = Placement { level: gain(delivery.decibels), ..placement };
                        return self.add_words(&as_loud_as_speech(words), placement);
                    }
                    Err(cause) => {
                        _ = self.warnings.insert(format!("blips stand in for words, since {cause}"))
                    }
                }
            }
            VoiceKind::Espeak | VoiceKind::Blips => {}
        }

        let mut dice = Dice(line.ticks.start.into());
        let mut end = start;
        for blip in blips::of(&line.speech.text, time::seconds(line.speech.ticks), speaker, delivery) {
            let tick = first_tick + blip.start * f64::from(TICKS_PER_SECOND);
            let start = stage.seconds(tick);
            if start >= cut {
                break;
            }
            let wave =
                synth::render(&effects::slowed(blip.parts, stage.slowness(tick as u32).sqrt()), &mut dice);
            self.mixer
                .add_mono(&wave, Placement { start, pan: stage.pan(line.place_at(tick), tick), ..placement });
            end = start + units::seconds(wave.len());
        }
        if end > start {
            self.speech.push(start..end.min(cut));
        }
    }

    /// A voice comes from one place, whatever channels its recording has.
    fn add_words(&mut self, words: &[Stereo], placement: Placement) {
        self.mixer.add(words.len(), |index| [(words[index][0] + words[index][1]) / 2.0; 2], placement);
        self.speech.push(placement.start..placement.end.min(placement.start + units::seconds(words.len())));
    }

    /// Scenes in a row that have the same music, at the same volume, share one stretch of it.
    fn add_music(&mut self, stages: &[Stage<'_>]) {
        let music_of = |stage: &Stage<'_>| {
            let sound = &stage.film().scene().contents().sound;
            sound.music.clone().map(|file| (file, sound.music_volume))
        };
        let identity = |stage: &Stage<'_>| music_of(stage).map(|(file, volume)| (file.checksum, volume));
        for together in stages.chunk_by(|a, b| identity(a) == identity(b)) {
            let Some((file, volume)) = music_of(&together[0]) else { continue };
            let Some(audio) = self.files.samples(&file, |warning| _ = self.warnings.insert(warning)) else {
                continue;
            };
            let time = together[0].seconds(0.0)..together[together.len() - 1].end().min(self.mixer.seconds());
            music::add(&mut self.mixer, &audio, &Stretch { time, volume }, &self.speech);
        }
    }
}
