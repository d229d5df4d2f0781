//! `stickstage anchor suggest`, and what other commands say about a suggestion that they took.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::args::Format;
use super::table::{self, number};
use super::{Console, Problem};
use crate::base::escape::{printable, shown};
use crate::base::geometry::Vec2;
use crate::import::grips::{NO_ART, Study, Suggestion};
use crate::model::prop::Prop;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The prop
    file: PathBuf,
    /// Also name the measures of the art that count most for each
    #[arg(long)]
    explain: bool,
    /// Print every candidate's measures, for fitting the weights
    #[arg(long, hide = true)]
    measures: bool,
    /// How to print them
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

pub(super) fn to_json(suggestion: &Suggestion) -> Value {
    let Suggestion { hold, confidence, object, length_cm, grip, tip, faces_left, .. } = suggestion;
    json!({
        "kind": suggestion.kind(),
        "confidence": confidence,
        "grip": {"x": grip.position.x, "y": grip.position.y, "rotation_deg": grip.rotation_deg},
        "tip": tip.map(Vec2::to_json),
        "faces_left": faces_left,
        "hold": hold,
        "object": object,
        "length_cm": length_cm,
        "chance": suggestion.chance,
        "unsure": suggestion.is_unsure(),
    })
}

/// What follows the anchors' names in a line about a prop.
pub(super) fn remark(suggestion: Option<&Suggestion>) -> String {
    let Some(suggestion) = suggestion else { return String::new() };
    let object = suggestion.object.as_ref().map_or(String::new(), |name| format!(", as {}", printable(name)));
    let doubt = if suggestion.is_unsure() { ", unsure" } else { "" };
    let direction = if suggestion.faces_left { ", faces left" } else { "" };
    format!(" ({}{object}{doubt}{direction})", suggestion.kind())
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
        is_unsure |= suggestion.is_unsure();
        faces_left |= suggestion.faces_left;
    }
    if is_unsure {
        console.note("Check the unsure grips with `stickstage preview --sheet`");
    }
    if faces_left {
        console
            .note(format!("A scene holds art that faces left the wrong way round; {mirror_with} mends that"));
    }
}

pub(super) fn run(args: &Args, console: &mut Console) -> Result<(), Problem> {
    let path: &Path = &args.file;
    let (prop, warnings) = Prop::load_for_use(path)?;
    console.warn_about(path, &warnings);
    let config = console.configs.of(path)?;
    let names = config.things_named(&prop, path);
    let study = Study::of(&prop).ok_or_else(|| Problem::refused(path, NO_ART))?;
    if args.measures {
        console.line(study.measurements(&names));
        return Ok(());
    }
    let suggestions = study.suggestions(&names);
    let reasons = if args.explain { study.reasons(&names) } else { Vec::new() };
    match args.format {
        Format::Json => {
            let mut rows: Vec<_> = suggestions.iter().map(to_json).collect();
            for (row, reasons) in rows.iter_mut().zip(reasons) {
                row["reasons"] = reasons.into_iter().collect();
            }
            console.json(&rows);
        }
        Format::Text => print(path, &suggestions, &reasons, console),
    }
    Ok(())
}

fn print(path: &Path, suggestions: &[Suggestion], reasons: &[Vec<(&str, f64)>], console: &mut Console) {
    let row = |suggestion: &Suggestion| {
        let Suggestion { hold, confidence, object, length_cm, grip, tip, .. } = suggestion;
        let [confidence, x, y, rotation, length] =
            [*confidence, grip.position.x, grip.position.y, grip.rotation_deg, *length_cm].map(number);
        let tip = tip.map_or("-".into(), |tip| format!("{},{}", number(tip.x), number(tip.y)));
        let object = object.as_ref().map_or("-".into(), |name| printable(name).to_string());
        [suggestion.kind().to_string(), confidence, x, y, rotation, tip, hold.to_string(), length, object]
    };
    let rows: Vec<_> = suggestions.iter().map(row).collect();
    table::print(["KIND", "CONFIDENCE", "X", "Y", "ROTATION", "TIP", "HOLD", "CM", "OBJECT"], &rows, console);
    for (reasons, number) in reasons.iter().zip(1..) {
        let reasons: Vec<_> = reasons.iter().map(|(measure, gain)| format!("{measure} {gain:+}")).collect();
        console.line(format!("{number}: {}", reasons.join(", ")));
    }
    if suggestions.first().is_some_and(|best| best.faces_left) {
        console.note(format!(
            "It faces left, so a scene would hold it the wrong way round; run `stickstage transform {} --mirror x`",
            shown(path)
        ));
    }
}
