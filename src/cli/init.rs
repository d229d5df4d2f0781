//! `stickstage init`.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Console, Problem};
use crate::base::escape::shown;
use crate::base::kind::FileKind;
use crate::base::words::counted;
use crate::fs::disk::{is_godot_project, is_in_godot_project};
use crate::fs::write;
use crate::json::{Document, Patch};
use crate::project::samples;
use crate::sources::CONFIG_FILE;

/// Write the bundled samples and a stickstage.toml into a folder, overwriting nothing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  stickstage init my-stage")]
pub(super) struct Args {
    /// The folder, which is made if it is missing
    #[arg(default_value = ".")]
    dir: PathBuf,
}

/// Also marks the folder as the start of `res://`, which the sample scenes use.
const SETTINGS: &str = r#"# Settings for the files under this folder, which is also where res:// starts.

# theme = "dark"
# ignore = ["drafts/"]

# [preview]
# facing = "right"

# `stickstage build` makes a prop of each SVG or PNG under art/, and merges in each redraw.
[[import]]
files = "art/**"
to = "props"
preset = "auto"

{export}
# [rules]
# missing-field = "allow"

# [snapshot]
# dir = "snapshots"
"#;
const GITIGNORE: &str = "/snapshots-report/\n/thumbs/\n";
const GAME_PROPS: &str = "game/props";

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let mut written = 0;
    for (relative, content) in samples::files() {
        // The samples are laid out by hand, and a new project should pass `fmt --check`.
        let sample = Document::from_reader(content, 0, &relative)?;
        let layout = match FileKind::of(&relative) {
            Some(FileKind::Skit) => Patch::default(),
            _ => sample.formatting().usable(&relative)?.0,
        };
        let is_written = write_new(&args.dir.join(relative), &sample.patched(&layout).to_bytes(), console)?;
        if is_written {
            written += 1;
        }
    }
    console.line(format!("Wrote {} to {}", counted(written, "sample"), shown(&args.dir)));
    let _ = fs::create_dir(args.dir.join("art"));
    let settings = SETTINGS.replace("{export}", &export_table(&args.dir));
    for (name, content) in [(CONFIG_FILE, settings.as_str()), (".gitignore", GITIGNORE)] {
        let path = args.dir.join(name);
        let is_written = write_new(&path, content.as_bytes(), console)?;
        if is_written {
            console.line(format!("Wrote {}", shown(&path)));
        }
    }
    Ok(())
}

/// Where props go in the Godot project that a folder is in, or else in the first one that it has.
fn game_props(folder: &Path) -> Option<String> {
    if is_in_godot_project(folder) {
        return Some(GAME_PROPS.into());
    }
    let mut inner: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    inner.sort();
    let game = inner.iter().find(|inner| is_godot_project(inner))?;
    Some(format!("{}/props", game.file_name()?.to_str()?))
}

/// It is commented out unless the folder is in a Godot project, or has one in it.
fn export_table(folder: &Path) -> String {
    let to = game_props(folder);
    let path = serde_json::Value::from(to.as_deref().unwrap_or(GAME_PROPS));
    let lines = [
        "[[export]]",
        "format = \"godot\"",
        "files = \"props/**\"",
        &format!("to = {path}"),
        "helper = true",
    ];
    lines.map(|line| format!("{}{line}\n", if to.is_some() { "" } else { "# " })).concat()
}

/// Says whether the file was written.
fn write_new(path: &Path, content: &[u8], console: &mut Console) -> Result<bool, Problem> {
    // A link counts as a file here, even if it leads nowhere.
    if path.symlink_metadata().is_ok() {
        console.line(format!("kept {}, which already exists", shown(path)));
        return Ok(false);
    }
    write::durably(path, content)?;
    Ok(true)
}
