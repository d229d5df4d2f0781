//! `stickstage anchor suggest`, and what other commands say about a suggestion that they took.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::args::Format;
use super::table::{self, number};
use super::{Console, Problem};
use crate::base::escape::shown;
use crate::base::geometry::Vec2;
use crate::import::grips::{self, NO_ART, Suggestion};
use crate::model::prop::Prop;

/// Below this confidence, a suggestion is wrong about as often as it is right.
pub(super) const UNSURE: f64 = 0.5;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The prop
    file: PathBuf,
    /// How to print them
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

pub(super) fn to_json(suggestion: &Suggestion) -> Value {
    let Suggestion { kind, confidence, grip, tip, faces_left } = suggestion;
    json!({
        "kind": kind,
        "confidence": confidence,
        "grip": {"x": grip.position.x, "y": grip.position.y, "rotation_deg": grip.rotation_deg},
        "tip": tip.map(Vec2::to_json),
        "faces_left": faces_left,
    })
}

/// What follows the anchors' names in a line about a prop.
pub(super) fn remark(suggestion: Option<&Suggestion>) -> String {
    let Some(Suggestion { kind, confidence, faces_left, .. }) = suggestion else { return String::new() };
    let doubt = if *confidence < UNSURE { ", unsure" } else { "" };
    let direction = if *faces_left { ", faces left" } else { "" };
    format!(" ({kind}{doubt}{direction})")
}

/// Explains the remarks on a batch of suggestions. `mirror_with` is the command or option that mirrors art.
pub(super) fn explain<'a>(
    suggestions: impl Iterator<Item = &'a Suggestion>,
    mirror_with: &str,
    console: &mut Console,
) {
    let mut is_unsure = false;
    let mut faces_left = false;
    for suggestion in suggestions {
        is_unsure |= suggestion.confidence < UNSURE;
        faces_left |= suggestion.faces_left;
    }
    if is_unsure {
        console.note("Check the unsure grips with `stickstage preview --sheet`");
    }
    if faces_left {
        console.note(format!("A scene holds art that faces left upside down; {mirror_with} mends that"));
    }
}

pub(super) fn run(args: &Args, console: &mut Console) -> Result<(), Problem> {
    let path: &Path = &args.file;
    let (prop, warnings) = Prop::load_for_use(path)?;
    console.warn_about(path, &warnings);
    let suggestions = grips::suggest(&prop);
    if suggestions.is_empty() {
        return Err(Problem::refused(path, NO_ART));
    }
    if args.format == Format::Json {
        console.json(&suggestions.iter().map(to_json).collect::<Value>());
        return Ok(());
    }
    let row = |Suggestion { kind, confidence, grip, tip, .. }: &Suggestion| {
        let [confidence, x, y, rotation] =
            [*confidence, grip.position.x, grip.position.y, grip.rotation_deg].map(number);
        let tip = tip.map_or("-".into(), |tip| format!("{},{}", number(tip.x), number(tip.y)));
        [kind.to_string(), confidence, x, y, rotation, tip]
    };
    let rows: Vec<_> = suggestions.iter().map(row).collect();
    table::print(["KIND", "CONFIDENCE", "X", "Y", "ROTATION", "TIP"], &rows, console);
    if suggestions[0].faces_left {
        console.note(format!(
            "It faces left, so a scene would hold it upside down; run `stickstage transform {} --mirror x`",
            shown(path)
        ));
    }
    Ok(())
}
