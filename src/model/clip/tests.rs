use super::*;
use crate::base::words::Keyword;
use crate::json::Document;
use crate::model::prop::Hand;
use crate::model::rig::Facing;

fn clip(members: &str) -> (Option<Clip>, Vec<String>) {
    let reading = Document::new(format!(r#"{{"version": "1.0", {members}}}"#)).read(Clip::read);
    (reading.value, reading.diagnostics.iter().map(|found| found.message()).collect())
}

fn lean(clip: &Clip, duration: f64, seconds: f64) -> f64 {
    let gesture = Playback::new(clip, duration).gesture(seconds, Facing::Right);
    (gesture.pose.torso.unwrap() * gesture.weight * 1000.0).round() / 1000.0
}

#[test]
fn the_bundled_clips_are_clean() {
    for bundled in BundledClip::ALL {
        assert_eq!(Document::new(bundled.text()).read(Clip::read).diagnostics, [], "{bundled}");
    }
}

#[test]
fn a_part_eases_between_the_keys_that_name_it_and_blends_in_and_out() {
    let keys = r#""release": 1, "keys": [{"time": 1, "pose": {"torso": 10}}, {"time": 1.5, "pose": {"head": 5}},
        {"time": 2, "ease": "in", "pose": {"torso": 50}}]"#;
    let clip = clip(keys).0.unwrap();
    assert_eq!(clip.duration, 3.0);
    assert_eq!(
        [0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0].map(|at| lean(&clip, 3.0, at)),
        [0.0, 5.0, 10.0, 20.0, 50.0, 25.0, 0.0]
    );
    assert_eq!(lean(&clip, 6.0, 3.0), 20.0, "without a part to repeat, it is slowed down");
}

#[test]
fn a_longer_time_is_filled_by_repeats_that_join_smoothly() {
    let keys = r#""release": 1, "repeat": {"from": 1, "to": 2},
        "keys": [{"time": 1, "pose": {"torso": 10}}, {"time": 2, "ease": "linear", "pose": {"torso": 50}}]"#;
    let clip = clip(keys).0.unwrap();
    assert_eq!(
        [1.5, 2.0, 2.5, 3.5, 4.0, 5.0].map(|at| lean(&clip, 5.0, at)),
        [30.0, 50.0, 30.0, 30.0, 50.0, 0.0]
    );
}

#[test]
fn a_fault_is_named_and_the_rest_is_kept() {
    let (read, messages) = clip(
        r#""strike": {"from": 0, "to": 1}, "keys": [{"time": 1, "pose": {"torso": 900, "head": 5, "right_arm": 1}},
        {"time": 0.5, "pose": {}}, 7]"#,
    );
    assert_eq!(
        read.unwrap().values(),
        "duration 1.3\nrelease 0.3\nside_on false\nmoves_prop false\nkey 1 in_out: head 5\n"
    );
    let parts = ["a \"limb\"", "from -720 to 720", "right_forearm", "a time after 1", "give it a \"time\""];
    assert!(
        messages.len() == 5 && messages.iter().zip(parts).all(|(message, part)| message.contains(part)),
        "{messages:#?}"
    );
    assert_eq!(clip(r#""keys": []"#).0, None);
}

#[test]
fn a_hand_with_a_prop_in_it_goes_on_carrying() {
    let moves = |clip: &Clip| [Hand::Left, Hand::Right].map(|side| clip.keys[0].pose.moves_arm(side));
    let [wave, punch, cheer] = [BundledClip::Wave, BundledClip::Punch, BundledClip::Cheer]
        .map(|it| it.clip().with_prop_in(Hand::Right));
    assert_eq!([&wave, &punch, &cheer].map(moves), [[true, false], [true, false], [true, true]]);
    assert_eq!(punch.limb, Some(Limb::LeftHand));
}
