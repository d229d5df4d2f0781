//! `-` and `--stdin-filename`: an editor's unsaved text, in place of a file.

use std::io;
use std::path::{Path, PathBuf};

use super::{Console, Problem, batch};
use crate::base::kind::FileKind;
use crate::json::{Document, Error, read_within_limit};
use crate::project::Asset;
use crate::sources::privacy::kind_by_content;

/// The path that stands for standard input.
pub(super) const STDIN: &str = "-";

#[derive(clap::Args)]
pub(super) struct BufferArg {
    /// Read standard input as the text of this file, so that its kind, settings and references apply
    #[arg(long, value_name = "FILE")]
    stdin_filename: Option<PathBuf>,
}

pub(super) struct Buffer {
    /// What messages call it.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl BufferArg {
    /// Whether the command is to read standard input. Then it takes no other path.
    pub fn is_asked_for(&self, paths: &[PathBuf]) -> Result<bool, Problem> {
        let is_only = |name: &str| matches!(paths, [path] if path.as_os_str() == name);
        let is_asked_for = self.stdin_filename.is_some() || paths.iter().any(|it| it.as_os_str() == STDIN);
        // `.` is what a command gets when it is given no path.
        if is_asked_for && !is_only(STDIN) && !is_only(".") {
            return Err(Problem::failure("standard input is read by itself; give no other path with it"));
        }
        Ok(is_asked_for)
    }

    pub fn read(&self, kinds: &[FileKind]) -> Result<Buffer, Problem> {
        let path = self.stdin_filename.clone().unwrap_or_else(|| STDIN.into());
        let bytes = read_within_limit(io::stdin().lock(), 0, &path)?;
        if self.stdin_filename.is_some() && !FileKind::of(&path).is_some_and(|kind| kinds.contains(&kind)) {
            return Err(batch::wrong_kind(&path, kinds));
        }
        Ok(Buffer { path, bytes })
    }
}

impl Buffer {
    pub fn document(&self) -> Result<Document, Error> {
        Document::from_bytes(&self.bytes, encoding_rs::UTF_8, &self.path)
    }

    /// Without a name, it is a file in the working folder, of the kind that its keys show.
    pub fn asset(&self, console: &Console) -> Result<Asset, Problem> {
        let kind = FileKind::of(&self.path).or_else(|| self.kind_by_content());
        let kind = kind.ok_or_else(|| unknown_kind(&self.path))?;
        Ok(Asset::standing_for(&self.path, kind, &console.configs)?)
    }

    fn kind_by_content(&self) -> Option<FileKind> {
        let read = self.document().ok().and_then(|it| it.read(|root, _| Ok(kind_by_content(root))).value);
        // Text that is not JSON gets the same finding as any kind.
        read.unwrap_or(Some(FileKind::Prop))
    }
}

fn unknown_kind(path: &Path) -> Problem {
    Problem::failure_at(path, "its keys don't show what kind of file it is; name it with --stdin-filename")
}
