//! `stickstage init`.

use std::path::{Path, PathBuf};

use super::{Console, Problem};
use crate::base::escape::shown;
use crate::base::words::counted;
use crate::fs::write;
use crate::json::Document;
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

# [[import]]
# files = "art/**"
# preset = "auto"
# mirror = "auto"

# [rules]
# missing-field = "allow"

# [snapshot]
# dir = "snapshots"
"#;
const GITIGNORE: &str = "/snapshots-report/\n/thumbs/\n";

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let mut written = 0;
    for (relative, content) in samples::files() {
        // The samples are laid out by hand, and a new project should pass `fmt --check`.
        let sample = Document::from_reader(content, 0, &relative)?;
        let (layout, _) = sample.formatting().usable(&relative)?;
        let is_written = write_new(&args.dir.join(relative), &sample.patched(&layout).to_bytes(), console)?;
        if is_written {
            written += 1;
        }
    }
    console.line(format!("Wrote {} to {}", counted(written, "sample"), shown(&args.dir)));
    for (name, content) in [(CONFIG_FILE, SETTINGS), (".gitignore", GITIGNORE)] {
        let path = args.dir.join(name);
        let is_written = write_new(&path, content.as_bytes(), console)?;
        if is_written {
            console.line(format!("Wrote {}", shown(&path)));
        }
    }
    Ok(())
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
