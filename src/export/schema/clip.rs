//! The schema of clips.

use serde_json::{Value, json};

use super::parts::{described, flag, list, number, object, or, text, version, with, words};
use crate::base::words::Keyword;
use crate::model::clip::{DEFAULT_RELEASE, Ease, Limb, MAX_DEGREES, MAX_LEGS, MAX_SECONDS, PosePart};
use crate::model::rig::Mood;

fn part(part: PosePart) -> Value {
    let angle = |description| number(description, [-MAX_DEGREES, MAX_DEGREES]);
    let offset = |description, most: f64| {
        let axes = json!({"x": number("Ahead", [-most, most]), "y": number("Down", [-most, most])});
        described(object(&[], axes), description)
    };
    match part {
        PosePart::Torso => angle("Degrees of forward lean"),
        PosePart::Head => angle("Degrees forward from the torso"),
        PosePart::LeftUpperArm | PosePart::LeftForearm | PosePart::RightUpperArm | PosePart::RightForearm => {
            angle("Its direction in degrees: 0 is ahead, 90 is down and -90 is up")
        }
        PosePart::Hip | PosePart::LeftFoot | PosePart::RightFoot => {
            offset("Leg lengths from where it is when the figure stands", MAX_LEGS)
        }
        PosePart::Look => offset("Where the eyes go", 1.0),
    }
}

pub(super) fn clip() -> Value {
    let seconds = |description| number(description, [0.0, MAX_SECONDS]);
    let stretch = |description| {
        described(
            object(&["from", "to"], json!({"from": seconds("Seconds"), "to": seconds("Seconds")})),
            description,
        )
    };
    let pose = object(&[], PosePart::ALL.iter().map(|it| (it.name(), part(*it))).collect());
    let key = json!({
        "time": seconds("Seconds from the start, later than the key before"),
        "ease": or(words::<Ease>("How the way to this key is covered"), Ease::default()),
        "pose": described(pose, "The parts that this key moves"),
        "mood": words::<Mood>("It shows from the move to this key, until another key has one or the clip ends"),
    });
    let keys = list(object(&["time", "pose"], key));
    let properties = json!({
        "version": version(),
        "clip_name": text("The name that people see"),
        "keys": with(described(keys.clone(), "The poses, in order of time"), json!({"minItems": 1})),
        "front_keys": described(keys, "What a figure that faces forward plays instead"),
        "side_on": flag("Whether a figure that faces forward turns first", false),
        "moves_prop": flag("Whether it moves an arm that holds a prop", false),
        "release": or(seconds("From the last key until the figure has its own pose back"), DEFAULT_RELEASE),
        "duration": seconds("How long it plays for, unless the action says"),
        "repeat": stretch("The part that is played again to fill a longer time"),
        "limb": words::<Limb>("What points or strikes"),
        "strike": stretch("When the limb hits what it meets"),
    });
    object(&["version", "keys"], properties)
}
