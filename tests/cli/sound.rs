//! The sound of whole films, and what the other commands know of sound files.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Sandbox, finish, pretty};

const RATE: f64 = 48_000.0;

/// A WAV file of ours, or any other with two channels of 16 bits at that rate.
struct Wav(Vec<[f64; 2]>);

impl Wav {
    fn of(bytes: &[u8]) -> Self {
        let data = bytes.windows(4).position(|name| name == b"data").unwrap() + 8;
        let sample = |low, high| f64::from(i16::from_le_bytes([low, high])) / 32768.0;
        Self(bytes[data..].as_chunks().0.iter().map(|&[a, b, c, d]| [sample(a, b), sample(c, d)]).collect())
    }

    fn seconds(&self) -> f64 {
        self.0.len() as f64 / RATE
    }

    fn between(&self, from: f64, to: f64) -> &[[f64; 2]] {
        &self.0[(from * RATE) as usize..(to * RATE) as usize]
    }

    /// The root mean square of each side.
    fn levels(&self, from: f64, to: f64) -> [f64; 2] {
        let part = self.between(from, to);
        [0, 1].map(|side| (part.iter().map(|it| it[side] * it[side]).sum::<f64>() / part.len() as f64).sqrt())
    }

    fn peak(&self) -> f64 {
        self.0.as_flattened().iter().fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    /// The second at which it is first heard, from some time on.
    fn onset(&self, from: f64) -> f64 {
        let rest = &self.0[(from * RATE) as usize..];
        from + rest.iter().position(|it| it[0].abs().max(it[1].abs()) > 0.02).unwrap() as f64 / RATE
    }

    /// The amplitude of one pitch on the left.
    fn amplitude(&self, hertz: f64, from: f64, to: f64) -> f64 {
        let part = self.between(from, to);
        let mut sums = [0.0; 2];
        for (index, sample) in part.iter().enumerate() {
            let (sine, cosine) = libm::sincos(std::f64::consts::TAU * hertz * index as f64 / RATE);
            sums = [sums[0] + sample[0] * sine, sums[1] + sample[0] * cosine];
        }
        2.0 * libm::hypot(sums[0], sums[1]) / part.len() as f64
    }
}

/// A user's file: one channel of a sine, at 32 kHz.
fn tone(hertz: f64, seconds: f64) -> Vec<u8> {
    let sample =
        |index| (3000.0 * libm::sin(std::f64::consts::TAU * hertz * f64::from(index) / 32_000.0)) as i16;
    let data: Vec<_> =
        (0..(seconds * 32_000.0) as u32).flat_map(|index| sample(index).to_le_bytes()).collect();
    let size = |more: usize| ((data.len() + more) as u32).to_le_bytes();
    let format = b"WAVEfmt \x10\0\0\0\x01\0\x01\0\0\x7d\0\0\0\xfa\0\0\x02\0\x10\0data";
    [b"RIFF", &size(36)[..], format, &size(0), &data].concat()
}

fn figure(id: &str, x: f64, queue: Value) -> Value {
    json!({"id": id, "type": "stickman", "position": {"x": x, "y": 0}, "action_queue": queue})
}

fn wait(seconds: f64) -> Value {
    json!({"type": "wait", "duration": seconds})
}

fn say(text: &str, seconds: f64) -> Value {
    json!({"type": "speak", "text": text, "duration": seconds})
}

/// The scene has a floor, these objects, and these other members.
fn scene(objects: &[Value], members: Value) -> String {
    let floor = json!({"id": "floor", "type": "terrain", "template": "ground",
                       "position": {"x": 0, "y": 30}, "scale": {"x": 20, "y": 1}});
    let objects = [&[floor], objects].concat();
    let mut scene = json!({"version": "1.0", "objects": objects});
    members.as_object().unwrap().iter().for_each(|(key, value)| scene[key] = value.clone());
    pretty(&scene)
}

fn stage(objects: &[Value], members: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.scene", scene(objects, members));
    sandbox
}

/// A figure waits for a second, and speaks for one.
fn greeting(members: Value) -> Sandbox {
    stage(&[figure("sam", 0.0, json!([wait(1.0), say("Hello there, you", 1.0)]))], members)
}

#[track_caller]
fn record(sandbox: &Sandbox, args: &str) -> Wav {
    sandbox.run(&format!("simulate {args} --record out.wav")).exits(0).lacks("warning");
    Wav::of(&sandbox.bytes("out.wav"))
}

fn cue(seconds: f64, sound: &str) -> Value {
    json!({"cues": [{"at": seconds, "sound": sound}]})
}

#[test]
fn a_line_is_heard_in_its_time_and_on_its_side() {
    let [left, right] = [json!([say("Over here", 1.0)]), json!([wait(2.0), say("And here", 1.0)])];
    let wav =
        record(&stage(&[figure("sam", -400.0, left), figure("max", 400.0, right)], json!({})), "a.scene");
    assert!((wav.seconds() - 3.0).abs() < 0.3, "{}", wav.seconds());
    assert!((wav.onset(1.5) - 2.0).abs() < 0.03);
    assert_eq!(wav.levels(1.3, 1.9), [0.0; 2]);
    let [first, second] = [wav.levels(0.0, 1.0), wav.levels(2.0, 3.0)];
    assert!(first[0] > 1.5 * first[1] && second[1] > 1.5 * second[0], "{first:?} {second:?}");
}

#[test]
fn the_bytes_are_the_same_on_any_platform_and_with_any_threads() {
    let ball = json!({"id": "ball", "type": "prop", "asset_id": "ball", "position": {"x": 200, "y": -200}});
    let sandbox = stage(&[ball], json!({"duration": 1}));
    let with_threads = |count| {
        finish(sandbox.command("simulate a.scene --record a.wav").env("RAYON_NUM_THREADS", count), b"")
            .exits(0);
        sandbox.bytes("a.wav")
    };
    assert!(with_threads("1") == with_threads("3"));
    // Nothing moves in this one, so only a change to the sound changes its checksum.
    let cues = json!([{"sound": "boing"}, {"at": 0.5, "sound": "crash"}]);
    let sandbox = stage(&[], json!({"sound": {"cues": cues}}));
    record(&sandbox, "a.scene");
    assert_eq!(format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&sandbox.bytes("out.wav"))), "972f7fc3b00c311d");
}

#[test]
fn a_pile_of_crates_neither_clips_nor_drowns_a_line() {
    let place =
        |index: i32| json!({"x": 300 + index % 10 * 105 + index / 10 * 9, "y": -300 - index / 10 * 130});
    let mut objects: Vec<_> = (0..60)
        .map(|index| json!({"id": format!("c{index}"), "type": "prop", "position": place(index)}))
        .collect();
    objects.push(figure("sam", -400.0, json!([wait(4.0), say("Well, that was a lot of crates", 2.0)])));
    let wav = record(&stage(&objects, json!({"duration": 6})), "a.scene");
    let loudness = |from: f64| wav.levels(from, from + 1.0).iter().sum::<f64>();
    let pile = (0..6).map(|step| loudness(0.5 * f64::from(step))).fold(0.0, f64::max);
    assert!(wav.peak() < 0.8, "{}", wav.peak());
    assert!((0.5..2.0).contains(&(pile / loudness(4.1))), "{}", pile / loudness(4.1));
}

#[test]
fn a_film_lasts_until_its_last_cue_has_sounded() {
    let when = json!({"type": "speech_finished"});
    let sandbox = greeting(json!({"sound": {"cues": [{"when": when, "delay": 0.5, "sound": "ding"}]}}));
    let wav = record(&sandbox, "a.scene");
    assert!((wav.onset(2.2) - 2.5).abs() < 0.002 && (wav.seconds() - 4.0).abs() < 0.002);
    sandbox.write("long.wav", tone(500.0, 3.0)).replace("a.scene", "ding", "long.wav");
    assert_eq!(record(&sandbox, "a.scene").seconds(), 5.5);
    sandbox.run("simulate a.scene --record frames --fps 2 --size 64").exits(0).complains("12 frames");
}

#[test]
fn slow_motion_joins_and_a_late_start_keep_sound_in_step() {
    let sandbox = stage(&[], json!({"camera": [{"at": 0.5, "speed": 0.25}], "sound": cue(1.0, "bonk")}));
    sandbox.write("b.scene", scene(&[], json!({"sound": cue(0.5, "pop")})));
    let wav = record(&sandbox, "a.scene b.scene");
    // The bonk keeps its 0.4 s.
    assert!((wav.onset(0.0) - 2.5).abs() < 0.002 && (wav.onset(3.0) - 3.4).abs() < 0.002);
    assert!((record(&sandbox, "a.scene --from 0.75").onset(0.0) - 1.0).abs() < 0.002);
}

#[test]
fn music_repeats_ducks_under_speech_and_fades_out() {
    let sandbox = greeting(json!({"duration": 6, "sound": {"music": "tune.wav"}}));
    sandbox.write("tune.wav", tone(8000.0, 0.5));
    let wav = record(&sandbox, "a.scene");
    let [before, under, after, end] =
        [0.2, 1.3, 3.5, 5.8].map(|from| wav.amplitude(8000.0, from, from + 0.15));
    assert!(before > 0.05 && (after / before - 1.0).abs() < 0.02, "{before} {after}");
    assert!((0.25..0.32).contains(&(under / before)) && end < 0.15 * before, "{under} {end}");
}

#[test]
fn music_goes_on_through_a_join() {
    let sandbox = stage(&[], json!({"duration": 2, "sound": {"music": "tune.wav"}}));
    sandbox.write("tune.wav", tone(500.0, 0.5));
    let wav = record(&sandbox, "a.scene a.scene");
    assert!((wav.amplitude(500.0, 1.9, 2.1) / wav.amplitude(500.0, 0.1, 0.3) - 1.0).abs() < 0.02);
}

#[test]
fn a_recorded_line_is_heard_and_sets_its_duration() {
    let line = json!({"type": "speak", "text": "Hi", "audio": "hi.wav"});
    let sandbox = stage(&[figure("sam", 0.0, json!([wait(0.5), line]))], json!({}));
    sandbox.write("hi.wav", tone(3000.0, 3.0)).write("stickstage.toml", "");
    sandbox.run("mv hi.wav lines/").exits(0);
    sandbox.run("simulate a.scene").exits(0).says("00:03.50  sam speech_finished");
    let wav = record(&sandbox, "a.scene");
    assert!((wav.onset(0.0) - 0.5).abs() < 0.02 && wav.amplitude(3000.0, 3.0, 3.4) > 0.05);
    sandbox.replace("a.scene", "\"Hi\"", "\"Hi\", \"duration\": 1");
    sandbox.run("simulate a.scene").exits(0).says("00:01.50  sam speech_finished");
}

#[test]
fn a_take_brings_the_recording_of_an_edit() {
    let sandbox = stage(&[figure("sam", 0.0, json!([]))], json!({}));
    let line = json!({"type": "speak", "text": "Hi", "audio": "hi.wav"});
    sandbox
        .write("a.edits.json", pretty(&json!([{"at": 1, "op": "append", "actor": "sam", "action": line}])));
    sandbox.write("hi.wav", tone(3000.0, 0.5));
    sandbox.run("simulate a.scene --edits a.edits.json --save-take a.take").exits(0);
    std::fs::remove_file(sandbox.path("hi.wav")).unwrap();
    assert!(record(&sandbox, "a.take").amplitude(3000.0, 1.1, 1.4) > 0.05);
}

#[test]
fn a_voice_comes_from_the_figures_file_and_then_from_its_object() {
    let with = |voice: Value| {
        let mut sam = figure("sam", 0.0, json!([say("na na na na na", 1.5)]));
        sam["asset_id"] = json!("a.stk");
        sam["voice"] = voice;
        let sandbox = stage(&[sam], json!({}));
        sandbox.write("a.stk", pretty(&json!({"version": "1.0", "voice": {"pitch": 100, "timbre": "soft"}})));
        sandbox
    };
    let low_part = |voice| {
        let wav = record(&with(voice), "a.scene");
        (16..24).map(|step| wav.amplitude(5.0 * f64::from(step), 0.03, 0.1)).fold(0.0, f64::max)
    };
    assert!(low_part(Value::Null) > 10.0 * low_part(json!({"pitch": 600})));
    assert_eq!(record(&with(json!("none")), "a.scene").peak(), 0.0);
    let faulty = with(json!({"pitch": 5, "language": "-w x", "timber": "soft"})).run("validate a.scene");
    faulty.exits(1).says("from 60 to 800").says("an espeak-ng voice").says("\"timbre\"");
}

fn speaking_words(text: &str) -> Sandbox {
    let mut sam = figure("sam", 0.0, json!([say(text, 1.5)]));
    sam["voice"] = json!("espeak");
    stage(&[sam], json!({"duration": 3}))
}

#[test]
fn without_espeak_blips_stand_in() {
    let sandbox = speaking_words("Hello there");
    let output =
        finish(sandbox.command("simulate a.scene --record a.wav").env("PATH", sandbox.path("")), b"");
    output.exits(0).complains("espeak-ng is not on the PATH").says("00:01.50  sam speech_finished");
    sandbox.replace("a.scene", "espeak", "blips");
    assert!(record(&sandbox, "a.scene").0 == Wav::of(&sandbox.bytes("a.wav")).0);
}

#[test]
#[ignore = "it needs espeak-ng, which .ci/run installs"]
fn espeak_hurries_to_fit_the_bubble_and_takes_no_text_for_an_option() {
    let sandbox = speaking_words("-w stolen.wav is rather a long line");
    let words = record(&sandbox, "a.scene");
    assert!(words.levels(1.0, 1.3)[0] > 0.02 && words.levels(1.6, 2.9)[0] < 0.001);
    assert!(!sandbox.path("stolen.wav").exists());
}

#[test]
fn effects_can_be_turned_off() {
    let walker = [figure("sam", 0.0, json!([{"type": "walk_to", "target": {"x": 300, "y": 0}}]))];
    assert!(record(&stage(&walker, json!({})), "a.scene").peak() > 0.3);
    assert_eq!(record(&stage(&walker, json!({"sound": {"effects_volume": 0}})), "a.scene").peak(), 0.0);
}

#[test]
fn validate_says_what_is_wrong_with_a_sound() {
    let names = ["gone.wav", "notes.mp3", "empty.wav", "huge.wav", "dign"];
    let cues: Vec<_> = names.iter().map(|name| json!({"sound": name})).collect();
    let sandbox = greeting(json!({"sound": {"cues": cues, "music_volume": 9}}));
    sandbox.write("notes.mp3", "my password").write("empty.wav", tone(500.0, 0.0));
    std::fs::File::create(sandbox.path("huge.wav")).unwrap().set_len(65 << 20).unwrap();
    let found = sandbox.run("validate a.scene").exits(1).says("missing-sound").says("gone.wav");
    let found = found.says("no WAV, Ogg Vorbis or MP3").says("no samples").says("limit of 64 MiB");
    found.says("\"ding\"").says("from 0 to 4").lacks("password");
    sandbox.run("simulate a.scene --record a.wav").exits(0).complains("gone.wav");
}

#[test]
fn a_recording_replaces_only_its_own_kind_and_never_its_input() {
    let sandbox = greeting(json!({"sound": {"music": "tune.wav"}}));
    sandbox.write("tune.wav", tone(500.0, 0.5)).write("voice.wav", tone(300.0, 0.5));
    sandbox
        .run("simulate a.scene --record voice.wav")
        .exits(2)
        .complains("not a sound that stickstage recorded");
    sandbox.run("simulate a.scene --record tune.wav --force").exits(2).complains("an input of the run");
    sandbox.run("simulate a.scene --record a.wav --mute").exits(2).complains("leave out --mute");
    assert!(sandbox.bytes("tune.wav") == tone(500.0, 0.5) && sandbox.bytes("voice.wav") == tone(300.0, 0.5));
}

#[test]
fn a_film_too_long_for_sound_is_refused() {
    let sandbox = stage(&[], json!({"duration": 70, "camera": [{"speed": 0.05}]}));
    let wav = sandbox.run("simulate a.scene --record a.wav").exits(2).complains("limit of 20 minutes");
    assert!(!wav.stderr.contains("--mute"), "{}", wav.stderr);
    sandbox.run("simulate a.scene --record a.html").exits(2).complains("or pass --mute");
    assert!(!sandbox.path("a.wav").exists() && !sandbox.path("a.html").exists());
}

#[test]
fn a_take_brings_its_sounds_or_says_that_one_is_too_large() {
    let sandbox = greeting(json!({"sound": cue(0.0, "tune.wav")}));
    sandbox.write("tune.wav", tone(500.0, 0.5));
    let before = record(&sandbox, "a.scene").0;
    sandbox.run("simulate a.scene --pause-at 0.5 --save-take a.take").exits(0).lacks("warning");
    let mut padded = tone(500.0, 0.5);
    padded.resize(13 << 20, 0);
    sandbox.write("tune.wav", padded);
    assert!(record(&sandbox, "a.take").0 == before);
    sandbox.run("simulate a.scene --save-take b.take").exits(0).complains("too large to keep in a take");
    sandbox.run("simulate b.take --record out.wav").exits(0).complains("\"tune.wav\" is left out");
}

#[test]
fn mv_follows_sound_files() {
    let sandbox =
        greeting(json!({"sound": {"music": "tune.wav", "cues": [{"sound": "tune.wav"}, {"sound": "ding"}]}}));
    sandbox.write("tune.wav", tone(500.0, 0.1)).write("stickstage.toml", "");
    sandbox.run("mv tune.wav audio/theme.wav").exits(0);
    sandbox.run("mv a.scene films/").exits(0);
    let path = "../audio/theme.wav";
    assert_eq!(
        sandbox.json("films/a.scene")["sound"],
        json!({"music": path, "cues": [{"sound": path}, {"sound": "ding"}]})
    );
}

#[test]
fn diff_merge_and_snapshot_know_cues() {
    let with = |cues: Value| scene(&[], json!({"sound": {"cues": cues}}));
    let [ding, pop, bonk] =
        [(1, "ding"), (2, "pop"), (3, "bonk")].map(|(at, sound)| json!({"at": at, "sound": sound}));
    let sandbox = Sandbox::new();
    sandbox.write("base.scene", with(json!([ding]))).write("ours.scene", with(json!([ding, pop])));
    sandbox.write("theirs.scene", with(json!([{"at": 1, "sound": "ding", "volume": 2}, bonk])));
    sandbox.run("diff --files base.scene theirs.scene").exits(0).says("sound cue 0").says("sound cue 1");
    sandbox.run("merge base.scene ours.scene theirs.scene").exits(0);
    assert_eq!(
        sandbox.json("ours.scene")["sound"]["cues"],
        json!([{"at": 1, "sound": "ding", "volume": 2}, pop, bonk])
    );
    sandbox.run("snapshot base.scene --update").exits(0);
    sandbox.replace("base.scene", "ding", "tada").run("snapshot base.scene").exits(1);
}

#[test]
fn a_page_and_a_cutscene_have_sound_unless_they_are_muted() {
    let sandbox = greeting(json!({}));
    for (option, has_sound) in [("--mute", false), ("", true)] {
        sandbox.run(&format!("simulate a.scene --record a.html {option}")).exits(0);
        assert_eq!(sandbox.text("a.html").contains("id=\"sound\""), has_sound);
        sandbox.run(&format!("export godot a.scene -o game {option}")).exits(0);
        assert_eq!(sandbox.text("game/a.tscn").contains("AudioStreamPlayer"), has_sound);
        assert_eq!(sandbox.path("game/stickstage/sounds/a.tres").exists(), has_sound);
    }
    sandbox.run("export godot a.scene -o game --check").exits(0);
}

/// Returns what it prints.
fn ffmpeg(sandbox: &Sandbox, args: &str) -> String {
    let mut command = Command::new("ffmpeg");
    command.args(["-nostats", "-y"]).args(args.split_whitespace()).current_dir(sandbox.path(""));
    finish(&mut command, b"").exits(0).stderr
}

#[test]
#[ignore = "it needs ffmpeg, which .ci/run installs"]
fn a_video_has_sound_in_step_and_at_the_usual_loudness() {
    let sandbox = greeting(json!({"sound": cue(2.5, "bonk")}));
    for (name, codec) in [("a.mp4", "aac"), ("a.webm", "opus")] {
        sandbox.run(&format!("simulate a.scene --record {name} --size 64")).exits(0);
        let said = ffmpeg(&sandbox, &format!("-i {name} -af ebur128=peak=true -ar 48000 back.wav"));
        let last = |label| {
            said.rsplit(label).next().unwrap().split_whitespace().next().unwrap().parse::<f64>().unwrap()
        };
        assert!(said.contains(&format!("Audio: {codec}")), "{said}");
        assert!((last(" I:") + 16.0).abs() < 0.5 && last("Peak:") < -1.0, "{said}");
        assert!((Wav::of(&sandbox.bytes("back.wav")).onset(2.3) - 2.5).abs() < 0.01);
        sandbox.run(&format!("simulate a.scene --record {name} --size 64 --mute")).exits(0);
        assert!(!ffmpeg(&sandbox, &format!("-i {name} -f null -")).contains("Audio:"));
    }
}
