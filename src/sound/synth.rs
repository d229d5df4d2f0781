//! The synthesizer. Every sound is a list of parts, each a tone or a band of noise that swells and dies away.

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use super::dice::Dice;
use super::units::{RATE, samples};

/// Entries in one period of a wave.
const PERIOD: usize = 1024;
/// Pitch and level are worked out once for so many samples.
const BLOCK: usize = 32;
/// Hertz. Nothing is made above this, so nothing folds back from past half the sample rate.
const HIGHEST: f64 = 16_000.0;
/// The natural logarithm of the 60 dB that a part falls by as it dies away.
const DECAY: f64 = 6.907_755_278_982_137;

/// The first entry is there again at the end, to blend towards.
static SINE: LazyLock<Vec<f64>> =
    LazyLock::new(|| (0..=PERIOD).map(|step| libm::sin(TAU * step as f64 / PERIOD as f64)).collect());

#[derive(Clone)]
enum Source {
    Sine,
    /// The level of each, from the fundamental up.
    Harmonics(Vec<f64>),
    /// The band's centre over its width.
    Noise {
        sharpness: f64,
    },
}

/// Its times are in seconds.
#[derive(Clone)]
pub(super) struct Part {
    source: Source,
    start: f64,
    hertz: f64,
    /// The pitch that it has after `glide`, and keeps.
    last_hertz: f64,
    glide: f64,
    /// The share by which the pitch swings, and how many times a second.
    wobble: f64,
    wobble_rate: f64,
    attack: f64,
    hold: f64,
    decay: f64,
    level: f64,
}

pub(super) fn tone(hertz: f64) -> Part {
    Part {
        source: Source::Sine,
        start: 0.0,
        hertz,
        last_hertz: hertz,
        glide: 1.0,
        wobble: 0.0,
        wobble_rate: 0.0,
        attack: 0.001,
        hold: 0.0,
        decay: 0.1,
        level: 1.0,
    }
}

/// `harmonics` are the levels of the fundamental and of each multiple of it.
pub(super) fn buzz(hertz: f64, harmonics: impl IntoIterator<Item = f64>) -> Part {
    Part { source: Source::Harmonics(harmonics.into_iter().collect()), ..tone(hertz) }
}

/// At a `sharpness` of 0.5 it is a broad hiss, and at 10 nearly a note.
pub(super) fn noise(hertz: f64, sharpness: f64) -> Part {
    Part { source: Source::Noise { sharpness }, ..tone(hertz) }
}

impl Part {
    pub fn after(self, seconds: f64) -> Self {
        Self { start: self.start + seconds, ..self }
    }

    pub fn gliding(self, last_hertz: f64, glide: f64) -> Self {
        Self { last_hertz, glide, ..self }
    }

    pub fn wobbling(self, wobble: f64, wobble_rate: f64) -> Self {
        Self { wobble, wobble_rate, ..self }
    }

    pub fn attack(self, attack: f64) -> Self {
        Self { attack, ..self }
    }

    pub fn hold(self, hold: f64) -> Self {
        Self { hold, ..self }
    }

    pub fn decay(self, decay: f64) -> Self {
        Self { decay, ..self }
    }

    /// At 1, every source has the power of a sine whose peak is 1.
    pub fn level(self, factor: f64) -> Self {
        Self { level: self.level * factor, ..self }
    }

    /// Longer and lower by a factor, as a tape that is slowed.
    pub fn slowed(self, factor: f64) -> Self {
        Self {
            start: self.start * factor,
            hertz: self.hertz / factor,
            last_hertz: self.last_hertz / factor,
            glide: self.glide * factor,
            wobble_rate: self.wobble_rate / factor,
            attack: self.attack * factor,
            hold: self.hold * factor,
            decay: self.decay * factor,
            ..self
        }
    }

    fn length(&self) -> f64 {
        self.attack + self.hold + self.decay
    }

    fn hertz_at(&self, time: f64) -> f64 {
        let mut hertz = self.last_hertz;
        if time < self.glide && self.hertz != self.last_hertz {
            hertz = self.hertz * libm::pow(self.last_hertz / self.hertz, time / self.glide);
        }
        if self.wobble > 0.0 {
            hertz *= 1.0 + self.wobble * libm::sin(TAU * self.wobble_rate * time);
        }
        hertz.min(HIGHEST)
    }

    fn level_at(&self, time: f64) -> f64 {
        let dying = time - self.attack - self.hold;
        if time < self.attack {
            let share = time / self.attack;
            self.level * share * share * (3.0 - 2.0 * share)
        } else if dying > 0.0 {
            self.level * libm::exp(-DECAY * dying / self.decay)
        } else {
            self.level
        }
    }

    fn add_to(&self, wave: &mut [f32], dice: &mut Dice) {
        let period;
        let mut generator = match &self.source {
            Source::Sine => Generator::Table { period: &SINE, phase: 0.0 },
            Source::Harmonics(levels) => {
                let audible = (HIGHEST / self.hertz.max(self.last_hertz)) as usize;
                period = period_of(&levels[..levels.len().min(audible.max(1))]);
                Generator::Table { period: &period, phase: 0.0 }
            }
            Source::Noise { sharpness } => Generator::Band { damping: 1.0 / sharpness, band: 0.0, low: 0.0 },
        };
        let block_seconds = BLOCK as f64 / f64::from(RATE);
        let mut level = 0.0;
        let own = &mut wave[samples(self.start)..][..samples(self.length())];
        for (index, block) in own.chunks_mut(BLOCK).enumerate() {
            let time = index as f64 * block_seconds;
            let next_level = self.level_at(time + block_seconds);
            generator.add_to(block, self.hertz_at(time), [level, next_level], dice);
            level = next_level;
        }
    }
}

/// One period, with the power of a sine.
fn period_of(harmonics: &[f64]) -> Vec<f64> {
    let sine = &SINE[..];
    let strength = harmonics.iter().map(|level| level * level).sum::<f64>().sqrt();
    let mut period = vec![0.0; PERIOD + 1];
    for (multiple, level) in (1..).zip(harmonics).filter(|(_, level)| **level > 0.0) {
        // Harmonics that all began together would pile up in one sharp peak.
        let mut step = multiple * multiple * PERIOD / (2 * harmonics.len());
        let level = level / strength;
        for entry in &mut period {
            *entry += level * sine[step % PERIOD];
            step += multiple;
        }
    }
    period
}

enum Generator<'a> {
    Table {
        period: &'a [f64],
        phase: f64,
    },
    /// A state-variable filter, which stays stable however fast its centre moves.
    Band {
        damping: f64,
        band: f64,
        low: f64,
    },
}

impl Generator<'_> {
    fn add_to(&mut self, block: &mut [f32], hertz: f64, [mut level, last_level]: [f64; 2], dice: &mut Dice) {
        let rise = (last_level - level) / BLOCK as f64;
        match self {
            Self::Table { period, phase } => {
                let step = hertz * PERIOD as f64 / f64::from(RATE);
                for sample in block {
                    let index = *phase as usize;
                    let value = period[index] + (period[index + 1] - period[index]) * (*phase - index as f64);
                    *sample += (value * level) as f32;
                    level += rise;
                    *phase += step;
                    if *phase >= PERIOD as f64 {
                        *phase -= PERIOD as f64;
                    }
                }
            }
            Self::Band { damping, band, low } => {
                let tuning = libm::tan(PI * hertz / f64::from(RATE));
                let feedback = 1.0 / (1.0 + tuning * (tuning + *damping));
                // The band passes `tuning * feedback / damping` of the dice's power, which is 1/3. A sine has 1/2.
                let make_up = (1.5 * *damping / (tuning * feedback)).sqrt();
                for sample in block {
                    let value = feedback * (*band + tuning * (dice.signed() - *low));
                    *band = 2.0 * value - *band;
                    *low += 2.0 * tuning * value;
                    *sample += (value * make_up * level) as f32;
                    level += rise;
                }
            }
        }
    }
}

/// One channel, which ends when the last part has died away.
pub(super) fn render(parts: &[Part], dice: &mut Dice) -> Vec<f32> {
    let ends = parts.iter().map(|part| samples(part.start) + samples(part.length()));
    let mut wave = vec![0.0; ends.max().unwrap_or(0)];
    for part in parts {
        part.add_to(&mut wave, dice);
    }
    wave
}

/// Scales a wave so that its loudest tenth of a second has a power of 1, and rounds off what then stands far above
/// that. A level then means about the same for a click as for a bell.
pub(super) fn evened(mut wave: Vec<f32>) -> Vec<f32> {
    const SLICES: usize = 10;
    /// No sample passes this.
    const PEAK: f32 = 4.0;
    let slice = samples(0.01);
    let mut energies: Vec<f32> =
        wave.chunks(slice).map(|slice| slice.iter().map(|it| it * it).sum()).collect();
    energies.resize(energies.len().max(SLICES), 0.0);
    let loudest = energies.windows(SLICES).map(|window| window.iter().sum()).fold(0.0, f32::max);
    if loudest > 0.0 {
        let scale = ((SLICES * slice) as f32 / loudest).sqrt();
        for sample in &mut wave {
            let scaled = *sample * scale;
            *sample = scaled / (1.0 + scaled * scaled / (PEAK * PEAK)).sqrt();
        }
    }
    wave
}
