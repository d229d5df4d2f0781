//! The parts of sound, each by itself. `tests/cli/sound.rs` has whole films.

use std::f64::consts::TAU;

use serde_json::{Value, json};

use super::cue::Cue;
use super::delivery::{Delivery, Speaker};
use super::dice::Dice;
use super::effects::{Effect, Stuff};
use super::listener::{Heard, listen};
use super::track::Track;
use super::units::{RATE, Stereo, gain, samples, seconds};
use super::{blips, crowding, decode, loudness, named, resample, synth};
use crate::base::geometry::Vec2;
use crate::base::words::Keyword;
use crate::json::Document;
use crate::model::prop::Material;
use crate::model::rig::Mood;
use crate::model::scene::{Assets, Scene, time};
use crate::model::sound::syllables::{self, Tune};
use crate::model::sound::{AudioFile, NamedSound, Timbre, VoiceKind};
use crate::sim::Player;

const OGG: &[u8] = include_bytes!("../../tests/fixtures/sound/tone.ogg");
const MP3: &[u8] = include_bytes!("../../tests/fixtures/sound/tone.mp3");

fn sine(hertz: f64, peak: f64, rate: u32, seconds: f64) -> Vec<Stereo> {
    let sample = |index| [(peak * libm::sin(TAU * hertz * f64::from(index) / f64::from(rate))) as f32; 2];
    (0..(seconds * f64::from(rate)) as u32).map(sample).collect()
}

fn left(audio: &[Stereo]) -> Vec<f32> {
    audio.iter().map(|sample| sample[0]).collect()
}

fn power(wave: &[f32]) -> f64 {
    wave.iter().map(|it| f64::from(it * it)).sum::<f64>() / wave.len() as f64
}

/// Hertz: the pitch of a sine, and for any other wave where its energy lies.
fn brightness(wave: &[f32]) -> f64 {
    let slopes: Vec<_> = wave.windows(2).map(|pair| pair[1] - pair[0]).collect();
    (power(&slopes) / power(wave)).sqrt() * f64::from(RATE) / TAU
}

fn rendered(effect: Effect, strength: f64) -> Vec<f32> {
    synth::render(&effect.parts(strength, &mut Dice(1)), &mut Dice(2))
}

#[test]
fn every_source_has_the_power_of_a_sine() {
    let sources = [
        synth::tone(440.0),
        synth::buzz(200.0, [1.0, 0.5, 0.5]),
        synth::noise(300.0, 0.6),
        synth::noise(6000.0, 4.0),
    ];
    for source in sources {
        let wave = synth::render(&[source.hold(2.0).decay(0.001)], &mut Dice(0));
        assert!((power(&wave) - 0.5).abs() < 0.04, "{}", power(&wave));
    }
}

#[test]
fn named_sounds_fill_their_time_and_end_quietly() {
    for sound in NamedSound::ALL {
        let wave = named::wave(*sound);
        let share = seconds(wave.len()) / time::seconds(sound.ticks());
        assert!((0.7..=1.0).contains(&share), "{sound}: {share}");
        assert!(power(&wave[wave.len() - 200..]) < 1e-3, "{sound}");
    }
}

#[test]
fn a_knock_tells_material_mass_and_speed() {
    let knock =
        |material, mass, strength| rendered(Effect::Knock { stuff: Stuff::Prop(material), mass }, strength);
    let wood = knock(Material::Wood, 12.0, 1.0);
    assert!(knock(Material::Metal, 90.0, 1.0).len() > 3 * wood.len());
    let duller = [
        knock(Material::Rubber, 4.0, 1.0),
        knock(Material::Wood, 100.0, 1.0),
        knock(Material::Wood, 12.0, 0.2),
    ];
    let shares = duller.map(|wave| brightness(&wave) / brightness(&wood));
    assert!(shares.iter().all(|share| *share < 0.8), "{shares:?}");
}

#[test]
fn loudness_agrees_with_the_standard() {
    // Its own example: 1 kHz at -23 dB in both channels is -23 LUFS. The gate leaves out the silence.
    let audio = [sine(1000.0, gain(-23.0), RATE, 6.0), vec![[0.0; 2]; samples(5.0)]].concat();
    assert!((loudness::integrated(&audio).unwrap() + 23.0).abs() < 0.15);
    assert_eq!(loudness::integrated(&[[0.0; 2]; 100]), None);
}

#[test]
fn mastering_reaches_the_target_and_never_clips() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..6 {
        let mut audio = sine(200.0 + 2000.0 * rng.f64(), gain(-40.0 + 45.0 * rng.f64()), RATE, 1.5);
        for _ in 0..rng.usize(..4) {
            let spike = &mut audio[rng.usize(100..samples(1.4))];
            spike[0] *= 25.0;
        }
        loudness::master(&mut audio);
        assert!(audio.as_flattened().iter().all(|sample| f64::from(sample.abs()) <= gain(-1.99)));
        let reached = loudness::integrated(&audio).unwrap();
        assert!((reached + 16.0).abs() < 0.3, "{reached}");
    }
}

#[test]
fn resampling_keeps_pitch_and_time_and_drops_what_would_fold_back() {
    for from in [8_000, 22_050, 44_100, 47_999, 96_000] {
        let audio = resample::resampled(&sine(1000.0, 0.5, from, 0.1), from, RATE);
        let exact = sine(1000.0, 0.5, RATE, 0.1);
        let errors: Vec<_> = audio.iter().zip(exact).map(|(found, exact)| found[0] - exact[0]).collect();
        assert!(power(&errors[200..4500]) < 1e-7, "{from}: {}", power(&errors[200..4500]));
    }
    assert!(
        power(&left(&resample::resampled(&sine(17_000.0, 1.0, RATE, 0.1), RATE, 24_000))[50..2300]) < 1e-6
    );
}

fn wav_of(audio: Vec<Stereo>, rate: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    Track { audio, rate }.write_wav(&mut bytes).unwrap();
    bytes
}

#[test]
fn each_format_decodes_to_the_length_that_its_headers_give() {
    for bytes in [&wav_of(sine(1000.0, 0.1, 16_000, 0.5), 16_000), OGG, MP3] {
        let audio = decode::decoded(bytes.into(), 10.0).unwrap();
        assert!((seconds(audio.len()) - 0.5).abs() < 0.01, "{}", seconds(audio.len()));
        assert!((brightness(&left(&audio)) - 1000.0).abs() < 20.0);
        let ticks = AudioFile::new("a", bytes.into()).unwrap().ticks;
        assert!((30..=36).contains(&ticks), "{ticks}");
        assert_eq!(decode::decoded(bytes.into(), 0.1).unwrap().len(), samples(0.1));
    }
}

#[test]
fn a_damaged_file_is_refused_or_gives_finite_samples() {
    let mut rng = fastrand::Rng::with_seed(8);
    let rounds = std::env::var("STICKSTAGE_FUZZ_SEEDS").map_or(25, |count| count.parse().unwrap());
    for whole in [&wav_of(sine(1000.0, 0.1, 48_000, 0.02), 48_000), OGG, MP3] {
        for _ in 0..rounds {
            let mut bytes =
                whole[..if rng.bool() { whole.len() } else { rng.usize(1..whole.len()) }].to_vec();
            for _ in 0..rng.usize(..4) {
                let place = rng.usize(..bytes.len().min(if rng.clone().bool() { 80 } else { usize::MAX }));
                bytes[place] = [0, 255, rng.u8(..)][rng.usize(..3)];
            }
            let Ok(file) = AudioFile::new("a", bytes) else { continue };
            let audio = decode::decoded(file.bytes.unwrap(), 0.1).unwrap_or_default();
            assert!(audio.as_flattened().iter().all(|sample| sample.is_finite()));
        }
    }
}

#[test]
fn syllables_are_found_in_any_script() {
    let count = |text| syllables::of(text).len();
    let texts = ["Hello, world", "don't", "Café olé", "Привет", "你好吗", "مرحبا", "Hmm", "42", "...", "🙂"];
    assert_eq!(texts.map(count), [3, 1, 4, 2, 3, 3, 2, 2, 0, 0]);
    let tunes: Vec<_> = syllables::of("No! Why? Fine").iter().map(|it| it.tune).collect();
    assert_eq!(tunes, [Tune::Exclamation, Tune::Question, Tune::Statement, Tune::Statement]);
}

fn blips_of(text: &str, seconds: f64, mood: Mood) -> Vec<(f64, Vec<f32>)> {
    let speaker =
        Speaker { kind: VoiceKind::Blips, hertz: 220.0, timbre: Timbre::Soft, language: String::new() };
    let blips = blips::of(text, seconds, &speaker, Delivery::of(mood, None));
    blips.iter().map(|blip| (blip.start, synth::render(&blip.parts, &mut Dice(0)))).collect()
}

/// Hertz, by the delay after which a wave is most like itself.
fn pitch(wave: &[f32]) -> f64 {
    let likeness = |delay: &usize| {
        (1500..3000).map(|at| wave[at] * wave[at + delay]).sum::<f32>() / (*delay as f32).sqrt().sqrt()
    };
    f64::from(RATE) / (90..400).max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap() as f64
}

#[test]
fn a_voice_follows_the_mood_and_the_punctuation() {
    let last = |text, mood| blips_of(text, 3.0, mood).pop().unwrap();
    let [sad, plain, scared] = [Mood::Sad, Mood::Neutral, Mood::Scared].map(|mood| last("na na na", mood));
    assert!(pitch(&sad.1) < pitch(&plain.1) && pitch(&plain.1) * 1.25 < pitch(&scared.1));
    assert!(sad.0 > plain.0 && plain.0 > scared.0);
    assert!(pitch(&last("na na na?", Mood::Neutral).1) > pitch(&plain.1) * 1.25);
}

#[test]
fn a_line_fits_its_bubble() {
    assert_eq!(blips_of(&"la ".repeat(10), 1.0, Mood::Sad).len(), 10);
    let crowded = blips_of(&"la ".repeat(5000), 0.5, Mood::Neutral);
    assert!(crowded.len() > 4 && crowded.iter().all(|(start, _)| *start < 0.5));
}

#[test]
fn an_avalanche_has_little_more_power_than_a_few_blows() {
    let effect = Effect::Knock { stuff: Stuff::Prop(Material::Wood), mass: 12.0 };
    let cue = |tick| Cue { tick, place: Vec2::ZERO, effect, strength: 1.0 };
    let total =
        |cues: &[Cue]| crowding::thinned(cues, |_| 1.0).iter().map(|it| it.level * it.level).sum::<f64>();
    let apart: Vec<_> = (0..5).map(|index| cue(index * 60)).collect();
    assert!((total(&apart) - 5.0 * total(&[cue(0)])).abs() < 1e-9);
    let avalanche: Vec<_> = (0..6000).map(|index| cue(index / 100)).collect();
    assert!(total(&avalanche) < 12.0 * total(&[cue(0)]), "{}", total(&avalanche) / total(&[cue(0)]));
}

fn heard(objects: Value) -> Heard {
    let floor = json!({"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}, "scale": {"x": 20, "y": 1}});
    let objects = [&[floor], &objects.as_array().unwrap()[..]].concat();
    let document = Document::new(json!({"version": "1.0", "objects": objects}).to_string());
    let reading = Scene::read(&document, Assets::default());
    assert!(reading.diagnostics.is_empty(), "{:?}", reading.diagnostics);
    listen(Player::new(&reading.value.unwrap()), 360)
}

fn figure(id: &str, x: f64, queue: Value) -> Value {
    json!({"id": id, "type": "stickman", "position": {"x": x, "y": 0}, "action_queue": queue})
}

fn ticks_of(heard: &Heard, is_wanted: impl Fn(Effect) -> bool) -> Vec<u32> {
    heard.cues.iter().filter(|cue| is_wanted(cue.effect)).map(|cue| cue.tick).collect()
}

#[test]
fn what_rests_waves_or_falls_out_is_silent() {
    let quiet = heard(json!([
        figure("sam", 0.0, json!([{"type": "play", "clip": "wave"}])),
        {"id": "box", "type": "prop", "position": {"x": 300, "y": -49}},
        {"id": "lost", "type": "prop", "position": {"x": 9000, "y": 0}},
    ]));
    assert!(quiet.cues.is_empty(), "{:?}", quiet.cues);
}

#[test]
fn a_shot_and_a_spray_are_heard_and_a_light_is_not() {
    let cues = |name: &str| {
        let mut user = figure("sam", 0.0, json!([{"type": "use", "duration": 1}]));
        user["holding"] = json!({"prop_id": "tool"});
        let tool = json!({"id": "tool", "type": "prop", "asset_id": format!("kit://{name}"), "position": {"x": 0, "y": 0}});
        heard(json!([user, tool])).cues
    };
    assert!(matches!(cues("pistol")[0], Cue { tick: 2, effect: Effect::Shot { .. }, .. }));
    assert!(matches!(
        cues("extinguisher")[..],
        [Cue { tick: 1, effect: Effect::Spray { seconds: 1.0 }, .. }]
    ));
    assert!(cues("flashlight").is_empty());
}

#[test]
fn steps_come_evenly_and_a_run_has_louder_ones() {
    let travel = |pace| {
        heard(json!([figure(
            "sam",
            0.0,
            json!([{"type": "walk_to", "target": {"x": 2300, "y": 0}, "pace": pace}])
        )]))
    };
    let [walk, run] = ["walk", "run"].map(travel);
    for travel in [&walk, &run] {
        let ticks = ticks_of(travel, |effect| matches!(effect, Effect::Step { ground: Stuff::Earth, .. }));
        let gaps: Vec<_> = ticks[2..9].windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert!(gaps.iter().all(|gap| gap.abs_diff(gaps[0]) <= 2 && (12..40).contains(gap)), "{gaps:?}");
    }
    assert!(run.cues[4].strength > walk.cues[4].strength * 1.3);
}

#[test]
fn a_ball_bounces_ever_more_softly() {
    let ball =
        heard(json!([{"id": "ball", "type": "prop", "asset_id": "ball", "position": {"x": 0, "y": -500}}]));
    let bounces: Vec<_> = ball
        .cues
        .iter()
        .filter(|cue| matches!(cue.effect, Effect::Knock { stuff: Stuff::Prop(_), .. }))
        .collect();
    // It falls about 460 px, at 980 px/s².
    assert!((57..=62).contains(&bounces[0].tick), "{bounces:?}");
    assert!(
        bounces.len() >= 4 && bounces.windows(2).all(|pair| pair[1].strength <= pair[0].strength),
        "{bounces:?}"
    );
}

#[test]
fn a_jump_lands_once_and_a_fall_thuds() {
    let jump = heard(json!([figure("sam", 0.0, json!([{"type": "jump"}]))]));
    assert_eq!(ticks_of(&jump, |effect| matches!(effect, Effect::Landing { .. })).len(), 1);
    let fall = heard(json!([figure("sam", 0.0, json!([{"type": "ragdoll"}]))]));
    let thuds = ticks_of(&fall, |effect| matches!(effect, Effect::Knock { stuff: Stuff::Body, .. }));
    assert!((1..=4).contains(&thuds.len()), "{thuds:?}");
}

#[test]
fn a_blow_swishes_and_then_hits_or_is_parried() {
    let punch = figure("sam", 0.0, json!([{"type": "play", "clip": "punch", "object_id": "max"}]));
    let hit = heard(json!([punch, figure("max", 200.0, json!([]))]));
    let swishes = ticks_of(&hit, |effect| matches!(effect, Effect::Swish { .. }));
    let hits = ticks_of(&hit, |effect| effect == Effect::Hit);
    assert!(
        swishes.len() == 1 && hits.len() == 1 && swishes[0].abs_diff(hits[0]) < 8,
        "{swishes:?} {hits:?}"
    );
    let parried = heard(json!([punch, figure("max", 200.0, json!([{"type": "block", "object_id": "sam"}]))]));
    assert_eq!(ticks_of(&parried, |effect| effect == Effect::Hit), [0; 0]);
    assert_eq!(ticks_of(&parried, |effect| matches!(effect, Effect::Parry { .. })).len(), 1);
}

#[test]
fn a_line_that_is_said_twice_is_heard_twice() {
    let line = json!({"type": "speak", "text": "Hey", "duration": 1});
    let twice = heard(json!([figure("sam", 0.0, json!([line, line]))]));
    assert_eq!(
        Vec::from_iter(twice.lines.iter().map(|line| (line.ticks.start, line.is_cut_short()))),
        [(1, false), (61, false)]
    );
}
