//! Running git in one repository.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::base::escape::{excerpt, shown};
use crate::fs::boundary::{repositories_of, repository_of};
use crate::fs::paths::{from_here, resolved};

/// A hook gets these for the repository that it runs in, and they would corrupt any other.
const REPOSITORY_VARIABLES: [&str; 7] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_PREFIX",
];

/// Why git can't answer, and what to do.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct GitError(pub(super) String);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Repository {
    pub top: PathBuf,
}

impl Repository {
    /// The one whose revisions a user means for a path: that of the working folder, if the path is in one of its
    /// submodules.
    pub fn around(path: &Path) -> Result<Self, GitError> {
        let working = repository_of(Path::new("."));
        let outer = repositories_of(path).find(|top| Some(top) == working.as_ref());
        match outer.or_else(|| repository_of(path)) {
            Some(top) => Ok(Self { top }),
            None => Err(GitError(format!(
                "{} is not in a git repository; run this inside one, or compare two files with `diff --files`",
                shown(&resolved(path))
            ))),
        }
    }

    /// `None` if git fails without a word, which is how it says that it has no answer.
    fn try_run(&self, args: &[&str]) -> Result<Option<Vec<u8>>, GitError> {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.top).args(args).stdin(Stdio::null());
        if repository_of(Path::new(".")).as_ref() != Some(&self.top) {
            for name in REPOSITORY_VARIABLES {
                command.env_remove(name);
            }
        }
        match command.output() {
            Ok(output) if output.status.success() => Ok(Some(output.stdout)),
            Ok(output) if output.stderr.is_empty() => Ok(None),
            Ok(output) => Err(self.failure(&excerpt(String::from_utf8_lossy(&output.stderr).trim()))),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err(GitError("comparing with a revision needs the `git` program; install it".into()))
            }
            Err(error) => Err(GitError(format!("can't run git: {error}"))),
        }
    }

    pub fn failure(&self, cause: &str) -> GitError {
        GitError(format!("git failed in {}: {cause}", shown(&Path::new(".").join(from_here(&self.top)))))
    }

    pub fn run(&self, args: &[&str]) -> Result<Vec<u8>, GitError> {
        self.try_run(args)?.ok_or_else(|| self.failure(&format!("`git {}` gave no answer", args[0])))
    }

    pub fn answer(&self, args: &[&str]) -> Result<Option<String>, GitError> {
        Ok(self.try_run(args)?.map(|bytes| String::from_utf8_lossy(&bytes).trim_end().into()))
    }

    /// The NUL-separated fields that a command prints.
    pub fn fields(&self, args: &[&str]) -> Result<Vec<String>, GitError> {
        Ok(String::from_utf8_lossy(&self.run(args)?).split_terminator('\0').map(String::from).collect())
    }

    /// The ID of a revision's commit. `main...` is where HEAD parted from `main`.
    pub fn commit(&self, name: &str) -> Result<String, GitError> {
        let branch = name.strip_suffix("...").or(name.strip_suffix("...HEAD"));
        let wanted = format!("{}^{{commit}}", branch.unwrap_or(name));
        let mut found = self.answer(&["rev-parse", "--verify", "--quiet", "--end-of-options", &wanted])?;
        if let (Some(_), Some(tip)) = (branch, &found) {
            found = self.answer(&["merge-base", tip, "HEAD"])?;
        }
        if let Some(commit) = found {
            return Ok(commit);
        }
        let advice = if self.answer(&["rev-parse", "--is-shallow-repository"])?.as_deref() == Some("true") {
            "this is a shallow clone, so run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"
        } else {
            "name a branch, tag or commit that `git log` shows, or `git fetch` it first"
        };
        Err(GitError(format!("git doesn't know the revision \"{}\"; {advice}", excerpt(name))))
    }
}
