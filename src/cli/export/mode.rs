//! Whether an export is written or only checked, and what it may replace.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::cli::{Console, Problem};
use crate::export::existing::{self, Existing};
use crate::export::leftover;
use crate::fs::checksum::Comment;
use crate::fs::{output, write};
use crate::project::Asset;

const FOREIGN: &str = "stickstage didn't export this file";
const EDITED: &str = "it has been edited since it was exported";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Write,
    Force,
    Check,
}

impl Mode {
    /// Whether the export may go on, given what is in its place.
    pub fn admit(self, output: &Path, existing: Existing) -> Result<(), Problem> {
        match self {
            Self::Write => require_replaceable(output, existing),
            Self::Force => Ok(()),
            Self::Check => require_current(output, existing),
        }
    }

    /// Writes a text with its checksum or, for `--check`, only compares it with the file.
    pub fn write_or_check(self, output: &Path, comment: Comment, text: String) -> Result<(), Problem> {
        let text = if comment == Comment::Godot { existing::with_uid_of(output, text) } else { text };
        if self != Self::Force {
            let existing = Existing::of_text(output, comment, &text)?;
            self.admit(output, existing)?;
            // Godot may have saved it in its own way, and would only do so again.
            if existing == Existing::Current && comment == Comment::Godot {
                return Ok(());
            }
        }
        if self != Self::Check {
            write::derived(output, comment.seal(&text).as_bytes())?;
        }
        Ok(())
    }

    /// For `--check` of whole folders, reports each export that is not `expected` because its asset is gone.
    pub fn report_leftovers(
        self,
        files: &Files,
        extension: &str,
        expected: &BTreeSet<PathBuf>,
        assets: &[Asset],
        console: &mut Console,
    ) {
        if self != Self::Check || !files.output.is_dir() || !files.paths.iter().any(|path| path.is_dir()) {
            return;
        }
        for file in leftover::find(&files.output, extension, expected, assets, &console.configs) {
            console.report(Problem::refused(&file, "what it was exported from is gone; delete it"));
        }
    }
}

// What every format is given. A doc comment would be taken for the command's help.
#[derive(clap::Args)]
pub(super) struct Files {
    /// Files, or folders to search
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// One file, or a folder
    #[arg(short, long, value_name = "FILE|DIR")]
    pub output: PathBuf,
    /// Replace files that stickstage didn't export, or that were edited since
    #[arg(long)]
    pub force: bool,
}

fn require_current(output: &Path, existing: Existing) -> Result<(), Problem> {
    let reason = match existing {
        Existing::Current => return Ok(()),
        Existing::Nothing => "it is missing; export again",
        Existing::Stale | Existing::Unverifiable => "it is stale; export again",
        Existing::Edited => EDITED,
        Existing::Foreign => FOREIGN,
    };
    Err(Problem::refused(output, reason))
}

/// Only an export that nobody has edited may be replaced. The same path could hold the art that the prop was
/// imported from, or a scene that has since been worked on in Godot.
fn require_replaceable(output: &Path, existing: Existing) -> Result<(), Problem> {
    let reason = match existing {
        Existing::Nothing | Existing::Current | Existing::Stale => return Ok(()),
        Existing::Foreign => FOREIGN,
        Existing::Edited => EDITED,
        Existing::Unverifiable => {
            "it differs from this export, and has no checksum to show that nobody edited it"
        }
    };
    Err(output::occupied(output, reason).into())
}
