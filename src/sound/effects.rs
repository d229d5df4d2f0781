//! What the things that happen in a run sound like.

use super::dice::Dice;
use super::synth::{Part, buzz, noise, tone};
use crate::model::prop::Material;

/// The mass of a wooden crate, which the pitches here are for.
const CRATE_MASS: f64 = 12.0;
/// Seconds from the start of a swish to its loudest moment.
const SWISH_RISE: f64 = 0.08;

/// What something is made of, for the ear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stuff {
    Prop(Material),
    Earth,
    /// Terrain indoors.
    Floor,
    Body,
}

/// A `size` is a figure's height over the built-in one's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Effect {
    /// Something is struck, or stopped.
    Knock {
        stuff: Stuff,
        mass: f64,
    },
    Step {
        ground: Stuff,
        size: f64,
    },
    Landing {
        ground: Stuff,
        size: f64,
    },
    /// A limb, or a prop of some pixels, cuts the air.
    Swish {
        length: f64,
    },
    /// A blow lands on a figure.
    Hit,
    Parry {
        guard: Stuff,
    },
    Beam {
        seconds: f64,
    },
    Spray {
        seconds: f64,
    },
    /// A projectile leaves a prop that is made of something.
    Shot {
        weapon: Stuff,
    },
}

impl Effect {
    /// Against speech, at full strength.
    pub fn decibels(self) -> f64 {
        match self {
            Self::Knock { mass, .. } => (5.0 * libm::log10(mass / CRATE_MASS)).clamp(-8.0, 3.0) + 2.0,
            Self::Step { .. } => -7.0,
            Self::Landing { .. } => 0.0,
            Self::Swish { .. } => -4.0,
            Self::Hit | Self::Parry { .. } | Self::Shot { .. } => 4.0,
            Self::Beam { .. } | Self::Spray { .. } => -8.0,
        }
    }

    /// Seconds by which it begins before its moment.
    pub fn lead(self) -> f64 {
        if matches!(self, Self::Swish { .. }) { SWISH_RISE } else { 0.0 }
    }

    /// How long it is kept up, which is zero for what only rings out.
    pub fn seconds(self) -> f64 {
        if let Self::Beam { seconds } | Self::Spray { seconds } = self { seconds } else { 0.0 }
    }

    /// Kept up for another time, if it is kept up at all.
    pub fn lasting(self, seconds: f64) -> Self {
        match self {
            Self::Beam { .. } => Self::Beam { seconds },
            Self::Spray { .. } => Self::Spray { seconds },
            other => other,
        }
    }

    /// `strength` is from 0 to 1. What is stronger is brighter.
    pub fn parts(self, strength: f64, dice: &mut Dice) -> Vec<Part> {
        let parts = match self {
            Self::Knock { stuff, mass } => knock(stuff, mass, strength, dice),
            Self::Step { ground, size } => slowed(step(ground, dice), libm::cbrt(size)),
            Self::Landing { ground, size } => {
                let second_foot = step(ground, dice).into_iter().map(|part| part.after(0.035).level(0.6));
                let parts = [step(ground, dice), second_foot.collect(), thump(0.8)].concat();
                slowed(parts, libm::cbrt(size))
            }
            Self::Swish { length } => swish(length, strength),
            Self::Hit => {
                let smack = [noise(1900.0, 0.9).decay(0.09).level(1.2), noise(650.0, 1.2).decay(0.2)];
                [thump(1.3), smack.into()].concat()
            }
            Self::Parry { guard } => {
                let scrape = noise(3200.0, 2.0).gliding(5200.0, 0.1).decay(0.14).level(0.5);
                [knock(guard, CRATE_MASS / 3.0, 1.0, dice), vec![scrape]].concat()
            }
            Self::Shot { weapon } => shot(weapon),
            // What lasts keeps its exact length.
            Self::Beam { seconds } => return beam(seconds),
            Self::Spray { seconds } => return vec![noise(4200.0, 0.6).attack(0.03).hold(seconds).decay(0.3)],
        };
        slowed(parts, dice.near_one(0.05))
    }
}

pub(super) fn slowed(parts: Vec<Part>, factor: f64) -> Vec<Part> {
    parts.into_iter().map(|part| part.slowed(factor)).collect()
}

/// One way in which a thing vibrates: a multiple of its lowest pitch, and that one's level.
type Mode = (f64, f64);

const BOARD: &[Mode] = &[(1.0, 1.0), (1.63, 0.8), (2.71, 0.6), (4.1, 0.4), (6.3, 0.25)];
const PLATE: &[Mode] = &[(1.0, 0.8), (1.59, 0.7), (2.76, 1.0), (4.07, 0.6), (5.4, 0.6), (8.93, 0.35)];
const SHELL: &[Mode] = &[(1.0, 1.0), (2.32, 0.6), (3.9, 0.3)];

/// The lowest mode rings for `decay`, and the higher ones for less.
fn ringing(modes: &[Mode], hertz: f64, decay: f64, strength: f64, dice: &mut Dice) -> Vec<Part> {
    let part = |&(multiple, level): &Mode| {
        let brightness = libm::pow(multiple, 0.7 * (strength - 1.0));
        tone(hertz * multiple * dice.near_one(0.02))
            .decay(decay / multiple.sqrt())
            .level(level * brightness * dice.near_one(0.3))
    };
    modes.iter().map(part).collect()
}

/// A heavier thing is lower, and rings for longer.
pub(super) fn knock(stuff: Stuff, mass: f64, strength: f64, dice: &mut Dice) -> Vec<Part> {
    // For its size, which is what sets the pitch.
    let (mut parts, usual_mass) = match stuff {
        Stuff::Prop(Material::Wood) => (ringing(BOARD, 190.0, 0.3, strength, dice), CRATE_MASS),
        Stuff::Prop(Material::Metal) => (ringing(PLATE, 290.0, 1.3, strength, dice), 90.0),
        Stuff::Prop(Material::None) | Stuff::Floor => (ringing(SHELL, 240.0, 0.22, strength, dice), 10.0),
        Stuff::Prop(Material::Rubber) => {
            let skin = tone(540.0).gliding(470.0, 0.1).decay(0.2).level(0.2);
            (vec![tone(240.0).gliding(135.0, 0.05).attack(0.003).decay(0.32), skin], 4.0)
        }
        Stuff::Prop(Material::Cardboard) => {
            (vec![noise(330.0, 1.6).decay(0.2), tone(150.0).decay(0.14).level(0.6)], 3.0)
        }
        Stuff::Earth => ([thump(1.0), vec![noise(900.0, 0.7).decay(0.2).level(0.3)]].concat(), CRATE_MASS),
        Stuff::Body => ([thump(1.0), vec![noise(520.0, 0.9).decay(0.14).level(0.5)]].concat(), CRATE_MASS),
    };
    let (click_hertz, click_level) = match stuff {
        Stuff::Prop(Material::Metal) => (4500.0, 1.2),
        Stuff::Prop(Material::Rubber) | Stuff::Earth | Stuff::Body => (1200.0, 0.25),
        Stuff::Prop(_) | Stuff::Floor => (2000.0, 0.9),
    };
    parts.push(noise(click_hertz, 0.8).decay(0.05).level(click_level * (0.3 + 0.7 * strength)));
    slowed(parts, libm::pow(mass / usual_mass, 0.25).clamp(0.35, 2.0))
}

/// Something soft and heavy. The noise keeps it audible from a small speaker.
fn thump(level: f64) -> Vec<Part> {
    let low = tone(150.0).gliding(68.0, 0.07).attack(0.002).decay(0.3);
    vec![low.level(level), noise(260.0, 1.1).attack(0.002).decay(0.24).level(0.7 * level)]
}

/// A heel, and then the sole.
fn step(ground: Stuff, dice: &mut Dice) -> Vec<Part> {
    let sole = dice.between(0.03, 0.05);
    let mut parts = vec![tone(140.0).gliding(90.0, 0.04).attack(0.003).decay(0.16).level(0.7)];
    if ground == Stuff::Earth {
        parts.push(noise(480.0, 0.9).attack(0.004).decay(0.2).level(0.8));
        parts.push(noise(2600.0, 0.8).after(sole).attack(0.02).decay(0.22).level(0.3));
    } else {
        parts.extend(knock(ground, 6.0, 0.5, dice).into_iter().map(|part| part.level(0.6)));
        parts.push(noise(1500.0, 0.9).after(sole).attack(0.006).decay(0.16).level(0.3));
    }
    parts
}

fn swish(length: f64, strength: f64) -> Vec<Part> {
    /// Pixels: an arm.
    const USUAL_LENGTH: f64 = 120.0;
    let peak = (900.0 + 900.0 * strength) / (length / USUAL_LENGTH).clamp(0.6, 3.0).sqrt();
    let coming = noise(peak * 0.35, 2.5).gliding(peak, SWISH_RISE).attack(SWISH_RISE).decay(0.08);
    let going = noise(peak, 2.5).gliding(peak * 0.4, 0.15).after(SWISH_RISE - 0.01).attack(0.015).decay(0.26);
    vec![coming, going]
}

/// A bowstring's twang from wood, and a bang from anything else.
fn shot(weapon: Stuff) -> Vec<Part> {
    if weapon == Stuff::Prop(Material::Wood) {
        let string = buzz(190.0, [1.0, 0.5, 0.35, 0.2]).gliding(150.0, 0.08).decay(0.35);
        return vec![string.level(0.7), noise(1600.0, 1.5).gliding(700.0, 0.12).decay(0.18).level(0.5)];
    }
    let blast = [noise(2400.0, 0.5).decay(0.08).level(1.3), noise(700.0, 0.6).decay(0.45).level(0.9)];
    [thump(1.0), blast.into()].concat()
}

fn beam(seconds: f64) -> Vec<Part> {
    let zap = buzz(2400.0, [1.0, 0.0, 0.3]).gliding(300.0, 0.14).decay(0.35).level(1.6);
    let hum = buzz(220.0, [1.0, 0.6, 0.5, 0.2, 0.2]).wobbling(0.02, 23.0).attack(0.02).hold(seconds);
    vec![zap, hum.level(0.4)]
}
