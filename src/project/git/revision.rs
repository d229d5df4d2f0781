//! How the working tree differs from a revision, through submodules and links.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::program::{GitError, Repository};
use crate::base::escape::shown;
use crate::fs::boundary::GIT_FOLDER;
use crate::fs::paths::{from_here, resolved};
use crate::fs::special::MAX_LINKS;
use crate::project::discover::is_steering_file;

const ABSENT_MODE: &str = "000000";
const LINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";

/// A file that differs between a revision and the working tree. Paths are absolute.
pub(crate) struct ChangedFile {
    /// `None` if it is new.
    pub old: Option<PathBuf>,
    /// `None` if it is gone.
    pub new: Option<PathBuf>,
}

/// What the revision has at a place that has changed.
enum Before {
    Nothing,
    File {
        repository: Repository,
        name: String,
        blob: String,
    },
    Link {
        repository: Repository,
        blob: String,
    },
    /// Its files went with it.
    RemovedSubmodule,
}

/// A file as a checkout of the revision would have it.
pub(crate) struct OldFile {
    /// Where its path led then.
    pub place: PathBuf,
    /// `None` if it is as it is on disk now.
    pub bytes: Option<Vec<u8>>,
}

#[derive(Default)]
pub(crate) struct Revision {
    /// Every file that differs, staged or not, and every new one that git doesn't ignore.
    pub changed_files: Vec<ChangedFile>,
    /// By the place of each of those.
    before: HashMap<PathBuf, Before>,
    /// The folders whose settings, ignore files or Godot project have changed.
    steered: HashSet<PathBuf>,
}

/// One side of a line of `git diff --raw`.
struct DiffSide<'a> {
    mode: &'a str,
    name: &'a str,
}

impl Revision {
    /// Each path may be in another repository.
    pub fn find(name: &str, paths: &[PathBuf]) -> Result<Self, GitError> {
        let repositories: BTreeSet<_> =
            paths.iter().map(|path| Repository::around(path)).collect::<Result<_, _>>()?;
        let mut revision = Self::default();
        for repository in repositories {
            revision.compare(&repository, &repository.commit(name)?)?;
        }
        let steering = revision.before.keys().filter(|place| is_steering_file(place));
        revision.steered = steering.filter_map(|place| Some(place.parent()?.to_owned())).collect();
        Ok(revision)
    }

    fn compare(&mut self, repository: &Repository, commit: &str) -> Result<(), GitError> {
        let options = "diff --raw -z --no-abbrev --find-renames --no-relative --ignore-submodules=none";
        let fields = repository.fields(&Vec::from_iter(options.split(' ').chain([commit, "--"])))?;
        let mut fields = fields.iter().map(String::as_str);
        while let Some(header) = fields.next() {
            let [old_mode, new_mode, blob, _, status] = header[1..].split(' ').collect::<Vec<_>>()[..] else {
                return Err(repository.failure("its list of changes can't be understood"));
            };
            let old_name = fields.next().unwrap_or_default();
            let new_name = if status.starts_with('R') { fields.next().unwrap_or_default() } else { old_name };
            self.add(
                repository,
                DiffSide { mode: old_mode, name: old_name },
                blob,
                DiffSide { mode: new_mode, name: new_name },
            )?;
        }
        for name in repository.fields(&["ls-files", "--others", "--exclude-standard", "-z"])? {
            let place: PathBuf = repository.top.join(&name).components().collect();
            // Git lists a repository that is not yet a submodule as one folder.
            if name.ends_with('/') {
                self.compare_submodule(&place, None)?;
            } else {
                self.before.entry(place.clone()).or_insert(Before::Nothing);
                self.changed_files.push(ChangedFile { old: None, new: Some(place) });
            }
        }
        Ok(())
    }

    /// `blob` is the ID of what the old entry held.
    fn add(
        &mut self,
        repository: &Repository,
        old: DiffSide<'_>,
        blob: &str,
        new: DiffSide<'_>,
    ) -> Result<(), GitError> {
        let [old_place, new_place]: [PathBuf; 2] =
            [&old, &new].map(|it| repository.top.join(it.name).components().collect());
        if new.mode == SUBMODULE_MODE {
            let is_same_one = old.mode == SUBMODULE_MODE && old.name == new.name;
            self.compare_submodule(&new_place, is_same_one.then_some(blob))?;
            if is_same_one {
                return Ok(());
            }
        }
        let before = match old.mode {
            ABSENT_MODE => Before::Nothing,
            LINK_MODE => Before::Link { repository: repository.clone(), blob: blob.into() },
            SUBMODULE_MODE => Before::RemovedSubmodule,
            _ => Before::File { repository: repository.clone(), name: old.name.into(), blob: blob.into() },
        };
        self.before.insert(old_place.clone(), before);
        self.before.entry(new_place.clone()).or_insert(Before::Nothing);
        let is_file = |entry: &DiffSide<'_>| ![ABSENT_MODE, SUBMODULE_MODE].contains(&entry.mode);
        self.changed_files.push(ChangedFile {
            old: is_file(&old).then_some(old_place),
            new: is_file(&new).then_some(new_place),
        });
        Ok(())
    }

    /// Without a `commit`, all of its files are new.
    fn compare_submodule(&mut self, top: &Path, commit: Option<&str>) -> Result<(), GitError> {
        let unusable = |why: &str| {
            GitError(format!("{}: this submodule has changed, and {why}", shown(&from_here(top))))
        };
        if !top.join(GIT_FOLDER).exists() {
            return Err(unusable("is not checked out; run `git submodule update --init --recursive`"));
        }
        let submodule = Repository { top: top.into() };
        let start = match commit {
            Some(commit) => submodule.commit(commit).map_err(|error| unusable(&format!("there {error}")))?,
            None => submodule.answer(&["hash-object", "-t", "tree", "--stdin"])?.unwrap_or_default(),
        };
        self.compare(&submodule, &start)
    }

    /// Whether a file has changed, or a link on the way to it.
    pub fn has_changed(&self, path: &Path) -> bool {
        let visit = |place: &Path| {
            if self.before.contains_key(place) { Err(()) } else { Ok(fs::read_link(place).ok()) }
        };
        follow(path, visit).is_err()
    }

    /// Whether a settings file or an ignore file above a place has changed, come or gone.
    pub fn has_changed_above(&self, place: &Path) -> bool {
        !self.steered.is_empty() && place.ancestors().any(|above| self.steered.contains(above))
    }

    /// Where a path led in the revision.
    pub(super) fn place_then(&self, path: &Path) -> Result<PathBuf, GitError> {
        follow(path, |place| match self.before.get(place) {
            None => Ok(fs::read_link(place).ok()),
            Some(Before::Link { repository, blob }) => Ok(Some(
                String::from_utf8_lossy(&repository.run(&["cat-file", "blob", blob])?).into_owned().into(),
            )),
            Some(Before::RemovedSubmodule) => Err(GitError(format!(
                "{}: its old version is in a submodule that has been removed or moved",
                shown(path)
            ))),
            Some(Before::Nothing | Before::File { .. }) => Ok(None),
        })
    }

    /// `None` if the revision had no such file. What git ignores is taken to be unchanged.
    pub fn read(&self, path: &Path) -> Result<Option<OldFile>, GitError> {
        let place = self.place_then(path)?;
        Ok(match self.before.get(&place) {
            Some(Before::File { repository, name, blob }) => {
                let bytes = repository.run(&["cat-file", "--filters", &format!("--path={name}"), blob])?;
                Some(OldFile { place, bytes: Some(bytes) })
            }
            None if place.is_file() => Some(OldFile { place, bytes: None }),
            _ => None,
        })
    }
}

/// Where a path leads. `link_at` hears of each place on the way, and gives the target of any link that is there.
fn follow<E>(path: &Path, link_at: impl Fn(&Path) -> Result<Option<PathBuf>, E>) -> Result<PathBuf, E> {
    let mut rest = if path.is_absolute() { path.to_owned() } else { resolved(Path::new(".")).join(path) };
    let mut place = PathBuf::new();
    let mut links = 0;
    loop {
        let mut parts = rest.components();
        let mut target = PathBuf::new();
        match parts.next() {
            None => return Ok(place),
            Some(Component::CurDir) => {}
            Some(Component::ParentDir) => _ = place.pop(),
            Some(part @ (Component::Prefix(_) | Component::RootDir)) => place.push(part),
            Some(Component::Normal(name)) => {
                place.push(name);
                if links < MAX_LINKS
                    && let Some(link) = link_at(&place)?
                {
                    links += 1;
                    place.pop();
                    target = link;
                }
            }
        }
        rest = target.join(parts);
    }
}
