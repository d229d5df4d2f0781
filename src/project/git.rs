//! What has changed since a revision, as the `git` program tells it.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::document::escape::{excerpt, portable, printable, shown};
use crate::library::resolved;

/// Why git can't answer, and what to do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct GitError(String);

/// The top of the repository that a file or folder is in. This needs no `git` program.
pub(crate) fn top_of(path: &Path) -> Option<PathBuf> {
    resolved(path).ancestors().find(|above| above.join(".git").exists()).map(Path::to_owned)
}

/// A file that differs between a revision and the working tree. Paths are absolute.
pub(crate) struct ChangedFile {
    /// `None` if it is new.
    pub old: Option<PathBuf>,
    /// `None` if it is gone.
    pub new: Option<PathBuf>,
}

pub(crate) struct Revision {
    top: PathBuf,
    commit: String,
}

/// Runs git. The outer error is for a git that can't be started. The inner one is what git printed as it failed.
fn git(folder: &Path, args: &[impl AsRef<OsStr>]) -> Result<Result<Vec<u8>, String>, GitError> {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(args).stdin(Stdio::null());
    match command.output() {
        Ok(output) if output.status.success() => Ok(Ok(output.stdout)),
        Ok(output) => Ok(Err(printable(String::from_utf8_lossy(&output.stderr).trim()).into_owned())),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Err(GitError("comparing with a revision needs the `git` program; install it".into()))
        }
        Err(error) => Err(GitError(format!("can't run git: {error}"))),
    }
}

fn trimmed_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end().into()
}

impl Revision {
    /// Finds a revision in the repository around `place`. `main...` is where HEAD parted from `main`.
    pub fn find(name: &str, place: &Path) -> Result<Self, GitError> {
        let Some(top) = top_of(place) else {
            return Err(GitError(format!(
                "{} is not in a git repository; run this inside one, or compare two files with `diff --files`",
                shown(&resolved(place))
            )));
        };
        let branch = name.strip_suffix("...").or(name.strip_suffix("...HEAD"));
        let wanted = format!("{}^{{commit}}", branch.unwrap_or(name));
        let mut found = git(&top, &["rev-parse", "--verify", "--quiet", "--end-of-options", &wanted])?;
        if let (Some(_), Ok(tip)) = (branch, &found) {
            found = git(&top, &["merge-base", &trimmed_text(tip), "HEAD"])?;
        }
        let complaint = match found {
            Ok(commit) => return Ok(Self { top, commit: trimmed_text(&commit) }),
            Err(complaint) => complaint,
        };
        let is_shallow = git(&top, &["rev-parse", "--is-shallow-repository"])?
            .is_ok_and(|answer| trimmed_text(&answer) == "true");
        let advice = match complaint.as_str() {
            _ if is_shallow => {
                "this is a shallow clone, so run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"
            }
            "" => "name a branch, tag or commit that `git log` shows, or `git fetch` it first",
            complaint => complaint,
        };
        Err(GitError(format!("git doesn't know the revision \"{}\"; {advice}", excerpt(name))))
    }

    /// The NUL-separated fields that a git command prints.
    fn fields(&self, args: &[&str]) -> Result<Vec<String>, GitError> {
        let output =
            git(&self.top, args)?.map_err(|complaint| GitError(format!("git failed: {complaint}")))?;
        Ok(String::from_utf8_lossy(&output).split_terminator('\0').map(String::from).collect())
    }

    /// Every file that differs, staged or not, and every new one that git doesn't ignore.
    pub fn changed_files(&self) -> Result<Vec<ChangedFile>, GitError> {
        let diff = ["diff", "--name-status", "-z", "--find-renames", "--no-relative", &self.commit, "--"];
        let mut fields = self.fields(&diff)?.into_iter();
        let mut files = Vec::new();
        while let Some(status) = fields.next() {
            let mut next = || fields.next().map(|path| self.top.join(path));
            let path = next();
            files.push(match status.as_bytes().first() {
                Some(b'A') => ChangedFile { old: None, new: path },
                Some(b'D') => ChangedFile { old: path, new: None },
                Some(b'R') => ChangedFile { old: path, new: next() },
                _ => ChangedFile { old: path.clone(), new: path },
            });
        }
        let untracked = self.fields(&["ls-files", "--others", "--exclude-standard", "-z"])?;
        files.extend(
            untracked.into_iter().map(|path| ChangedFile { old: None, new: Some(self.top.join(path)) }),
        );
        Ok(files)
    }

    /// A file's bytes at the revision, as a checkout would write them. `None` if it had no such file.
    pub fn read(&self, file: &Path) -> Result<Option<Vec<u8>>, GitError> {
        let file = resolved(file);
        let Ok(inside) = file.strip_prefix(&self.top) else { return Ok(None) };
        Ok(git(&self.top, &["cat-file", "--filters", &format!("{}:{}", self.commit, portable(inside))])?.ok())
    }
}
