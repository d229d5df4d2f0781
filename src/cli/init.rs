//! `stickstage init`.

use std::path::PathBuf;

use super::{Console, Problem};
use crate::document::escape::shown;
use crate::document::words::counted;
use crate::document::write;
use crate::library::samples;

/// Write the bundled samples into a folder, overwriting nothing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  stickstage init my-stage")]
pub(super) struct Args {
    /// The folder, which is made if it is missing
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let mut written = 0;
    for (relative, content) in samples::files() {
        let path = args.dir.join(relative);
        // A link counts as a file here, even if it leads nowhere.
        if path.symlink_metadata().is_ok() {
            console.line(format!("kept {}, which already exists", shown(&path)));
        } else {
            write::durably(&path, content)?;
            written += 1;
        }
    }
    console.line(format!("Wrote {} to {}", counted(written, "sample"), shown(&args.dir)));
    Ok(())
}
