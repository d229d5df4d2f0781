//! What each named sound is made of.

use super::dice::Dice;
use super::effects::{Stuff, knock};
use super::synth::{self, Part, buzz, noise, tone};
use super::units::{interval, samples};
use crate::model::prop::Material;
use crate::model::scene::time;
use crate::model::sound::NamedSound;

/// The harmonics of a brass instrument.
const BRASS: [f64; 9] = [1.0, 0.9, 0.75, 0.6, 0.4, 0.3, 0.2, 0.12, 0.06];

/// It is no longer than the scene reckons with.
pub(super) fn wave(sound: NamedSound) -> Vec<f32> {
    let mut dice = Dice(sound as u64);
    let mut wave = synth::render(&parts(sound, &mut dice), &mut dice);
    wave.truncate(samples(time::seconds(sound.ticks())));
    synth::evened(wave)
}

/// Against speech.
pub(super) fn decibels(sound: NamedSound) -> f64 {
    match sound {
        NamedSound::Crickets => -12.0,
        NamedSound::Ring | NamedSound::Buzzer | NamedSound::Whistle | NamedSound::Ding => -4.0,
        NamedSound::Bonk | NamedSound::Crash | NamedSound::Knock => 3.0,
        NamedSound::Boom => 5.0,
        _ => -1.0,
    }
}

fn parts(sound: NamedSound, dice: &mut Dice) -> Vec<Part> {
    match sound {
        NamedSound::Bonk => vec![
            tone(620.0).gliding(390.0, 0.05).decay(0.39),
            tone(1490.0).gliding(1080.0, 0.05).decay(0.16).level(0.5),
            noise(2200.0, 1.0).decay(0.03).level(0.7),
        ],
        NamedSound::Ding => vec![
            tone(1568.0).decay(1.49),
            tone(1572.0).decay(1.4).level(0.4),
            tone(4327.0).decay(0.6).level(0.3),
            tone(8467.0).decay(0.2).level(0.12),
        ],
        NamedSound::Boing => {
            let spring =
                buzz(130.0, [1.0, 0.7, 0.6, 0.35, 0.2, 0.1]).gliding(340.0, 0.35).wobbling(0.2, 15.0);
            vec![spring.attack(0.004).hold(0.12).decay(0.77)]
        }
        NamedSound::Applause => applause(dice),
        NamedSound::Pop => {
            vec![tone(320.0).gliding(1100.0, 0.035).decay(0.15), noise(1800.0, 1.0).decay(0.015).level(0.6)]
        }
        NamedSound::Whoosh => vec![
            noise(300.0, 2.0).gliding(1700.0, 0.22).attack(0.22).decay(0.1),
            noise(1700.0, 2.0).gliding(450.0, 0.3).after(0.19).attack(0.04).decay(0.36),
        ],
        NamedSound::Crash => crash(dice),
        NamedSound::Boom => vec![
            tone(110.0).gliding(38.0, 0.3).attack(0.003).decay(1.5),
            noise(700.0, 0.6).gliding(90.0, 0.8).attack(0.003).hold(0.08).decay(1.9),
            noise(2500.0, 0.6).decay(0.25).level(0.7),
        ],
        NamedSound::Knock => {
            let door = Stuff::Prop(Material::Wood);
            [0.0, 0.18, 0.36]
                .into_iter()
                .flat_map(|start| after(start, knock(door, 14.0, 0.8, dice)))
                .collect()
        }
        NamedSound::Ring => ring(),
        NamedSound::Buzzer => {
            let harmonics = || (1..24).map(|multiple| 1.0 / f64::from(multiple).sqrt());
            [117.0, 123.0].map(|hertz| buzz(hertz, harmonics()).attack(0.005).hold(0.58).decay(0.1)).into()
        }
        NamedSound::Whistle => {
            let slide = |part: Part| part.gliding(480.0, 0.8).attack(0.04).hold(0.68).decay(0.17);
            vec![slide(buzz(2000.0, [1.0, 0.1]).wobbling(0.012, 7.0)), slide(noise(2000.0, 8.0).level(0.15))]
        }
        NamedSound::Drumroll => {
            let stroke = |index: u8| snare(0.3 + f64::from(index) / 70.0, f64::from(index) * 0.042);
            (0..38).flat_map(stroke).chain(snare(2.0, 1.66)).collect()
        }
        NamedSound::Rimshot => {
            let tom = tone(150.0).gliding(100.0, 0.1).after(0.15).decay(0.35).level(1.3);
            [snare(1.0, 0.0), vec![tom], after(0.45, cymbal())].concat()
        }
        NamedSound::Tada => {
            let note = |semitones| buzz(392.0 * interval(semitones), BRASS).attack(0.015);
            let short = [0.0, 4.0, 7.0].map(|it| note(it).hold(0.07).decay(0.1));
            let long = [-7.0, 5.0, 9.0, 12.0]
                .map(|it| note(it).wobbling(0.005, 6.0).after(0.18).hold(0.6).decay(0.7));
            short.into_iter().chain(long).collect()
        }
        NamedSound::Trombone => {
            let note = |index: f64| {
                let hertz = 293.7 * interval(-index);
                buzz(hertz * 0.95, BRASS).gliding(hertz, 0.12).after(index * 0.42).attack(0.08)
            };
            let last = note(3.0).wobbling(0.025, 6.5).hold(0.75).decay(0.4);
            [0.0, 1.0, 2.0].map(|index| note(index).hold(0.22).decay(0.2)).into_iter().chain([last]).collect()
        }
        NamedSound::Crickets => {
            let pulse = |start| tone(4400.0).gliding(4250.0, 0.03).after(start).attack(0.008).decay(0.05);
            let chirp = |start: f64| [0.0, 0.04, 0.08, 0.12].map(|offset| pulse(start + offset));
            [0.0, 0.55, 1.15, 1.72].into_iter().flat_map(chirp).collect()
        }
    }
}

fn after(seconds: f64, parts: Vec<Part>) -> Vec<Part> {
    parts.into_iter().map(|part| part.after(seconds)).collect()
}

/// Each person claps at a pitch and a pace of their own, and stops in their own time.
fn applause(dice: &mut Dice) -> Vec<Part> {
    const PEOPLE: usize = 22;
    let mut parts = vec![noise(1500.0, 0.7).attack(0.4).hold(1.0).decay(1.55).level(0.25)];
    for _ in 0..PEOPLE {
        let hertz = dice.between(800.0, 2600.0);
        let pace = dice.between(0.17, 0.28);
        let end = dice.between(1.7, 2.9);
        let mut time = dice.between(0.0, 0.35);
        while time < end {
            let tiring = (end - time + 0.3).min(1.0);
            parts.push(noise(hertz, 1.8).after(time).decay(0.07).level(tiring * dice.between(0.5, 1.2)));
            time += pace * dice.near_one(0.12);
        }
    }
    parts
}

fn crash(dice: &mut Dice) -> Vec<Part> {
    let mut parts = [cymbal(), knock(Stuff::Prop(Material::Metal), 40.0, 1.0, dice)].concat();
    for _ in 0..14 {
        let start = dice.between(0.03, 0.9);
        let shard = knock(Stuff::Prop(Material::Metal), dice.between(0.3, 3.0), 1.0, dice);
        parts.extend(shard.into_iter().map(|part| part.after(start).level(0.6 * (1.0 - start))));
    }
    parts
}

/// A clapper goes between two bells, in two bursts.
fn ring() -> Vec<Part> {
    let strike = |burst: f64, index: u8| {
        let hertz = if index.is_multiple_of(2) { 1180.0 } else { 1440.0 };
        let start = burst + f64::from(index) * 0.033;
        [tone(hertz).after(start).decay(0.4), tone(hertz * 2.4).after(start).decay(0.15).level(0.5)]
    };
    [0.0, 0.68].into_iter().flat_map(|burst| (0..13).flat_map(move |index| strike(burst, index))).collect()
}

fn snare(level: f64, start: f64) -> Vec<Part> {
    let skin = tone(230.0).gliding(185.0, 0.03).decay(0.13);
    [skin, noise(3500.0, 0.6).decay(0.26)].map(|part| part.after(start).level(level)).into()
}

fn cymbal() -> Vec<Part> {
    vec![noise(7000.0, 0.9).attack(0.003).decay(1.04).level(0.8), noise(3900.0, 6.0).decay(0.8).level(0.4)]
}
