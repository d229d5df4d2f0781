//! Which pairs of files `diff` compares, and reading each side.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::kind::FileKind;
use crate::cli::Problem;
use crate::fs::checksum;
use crate::fs::paths::{from_here, resolved};
use crate::json::{Document, Error, lfs};
use crate::model::scene::Assets;
use crate::project::git::{ChangedFile, Checkout, OldFile, Revision};
use crate::project::index::paths_used_by;
use crate::project::{Configs, discover};
use crate::review::changes::Version;
use crate::sources::{Roots, Sources};

/// What git passes for the side that a new or deleted file lacks.
const NO_FILE: &str = "/dev/null";

pub(super) struct Side {
    /// Where it belongs, which is where its references start from.
    pub path: PathBuf,
    /// The file that has its text. `None` for one that comes from the revision.
    file: Option<PathBuf>,
}

pub(super) struct Pair {
    pub kind: FileKind,
    pub old: Option<Side>,
    pub new: Option<Side>,
}

impl Pair {
    pub fn path(&self) -> &Path {
        self.new.as_ref().or(self.old.as_ref()).map_or(Path::new(""), |side| &side.path)
    }

    /// Two files. With `names`, they are copies of the files with those names.
    pub fn of_files(files: [&Path; 2], names: Option<[&Path; 2]>) -> Result<Self, Problem> {
        let names = names.unwrap_or(files);
        let mut kinds =
            names.iter().filter_map(|name| FileKind::of(name)).filter(|kind| FileKind::ASSETS.contains(kind));
        let kind = match (kinds.next(), kinds.next()) {
            (Some(old), Some(new)) if old != new => Err(format!("a {old} can't be compared with a {new}")),
            (Some(kind), _) => Ok(kind),
            (None, _) => {
                Err("this is not a prop, scene, skit, figure, clip, theme, take or edit list".into())
            }
        };
        let kind = kind.map_err(|cause| Problem::failure_at(names[1], cause))?;
        let [old, new] = [0, 1].map(|side| {
            (files[side] != Path::new(NO_FILE))
                .then(|| Side { path: names[side].into(), file: Some(files[side].into()) })
        });
        Ok(Self { kind, old, new })
    }

    /// The assets under `paths` that differ from a revision, and the scenes that use a file that does.
    pub fn since(
        revision: &Revision,
        paths: &[PathBuf],
        configs: &Configs,
        roots: &Roots,
    ) -> Result<Vec<Self>, Problem> {
        let files = &revision.changed_files;
        let is_under = |file: &ChangedFile, scope: &Path| {
            [&file.old, &file.new].into_iter().flatten().any(|it| it.starts_with(scope))
        };
        let scopes: Vec<_> = paths.iter().map(|path| resolved(path)).collect();
        for (path, scope) in paths.iter().zip(&scopes) {
            if !path.exists() && !files.iter().any(|file| is_under(file, scope)) {
                return Err(Problem::failure_at(path, "there is no such file, now or in that revision"));
            }
        }
        let mut pairs = Vec::new();
        for file in files.iter().filter(|file| scopes.iter().any(|scope| is_under(file, scope))) {
            let Some(place) = file.new.as_ref().or(file.old.as_ref()) else { continue };
            let Some(kind) = kind_of(place, configs) else { continue };
            if configs.ignores(place) && !scopes.contains(place) {
                continue;
            }
            let old = file.old.as_deref().map(|place| Side::in_revision(from_here(place)));
            let new = file.new.as_deref().map(|place| Side::on_disk(from_here(place)));
            pairs.push(Self { kind, old, new });
        }
        find_untracked_moves(&mut pairs, revision)?;
        if files.is_empty() {
            return Ok(pairs);
        }

        let listed: HashSet<_> = pairs.iter().map(|pair| pair.path().to_owned()).collect();
        for scene in discover(paths, &[FileKind::Scene, FileKind::Skit], configs).assets {
            let path = from_here(&scene.place);
            let uses_a_change = || {
                revision.has_changed_above(&scene.place)
                    || paths_used_by(&path, scene.kind, roots).iter().any(|it| revision.has_changed(it))
            };
            if !scene.is_alias && !listed.contains(&path) && uses_a_change() {
                pairs.push(Self {
                    kind: scene.kind,
                    old: Some(Side::in_revision(path.clone())),
                    new: Some(Side::on_disk(path)),
                });
            }
        }
        Ok(pairs)
    }
}

/// The theme that the settings name is one, whatever it is called.
fn kind_of(place: &Path, configs: &Configs) -> Option<FileKind> {
    let theme = configs.of(place).ok().and_then(|config| config.theme.as_deref().map(resolved));
    if theme.as_deref() == Some(place) {
        return Some(FileKind::Theme);
    }
    FileKind::of_found(place).filter(|kind| FileKind::ASSETS.contains(kind))
}

/// Git sees a move only once the new file has been added. This finds the others, by pairing a removed file with
/// a new one that has the same bytes.
fn find_untracked_moves(pairs: &mut Vec<Pair>, revision: &Revision) -> Result<(), Problem> {
    if pairs.iter().all(|pair| pair.old.is_some()) {
        return Ok(());
    }
    let mut removed_by_checksum = BTreeMap::new();
    for (index, pair) in pairs.iter().enumerate().filter(|(_, pair)| pair.new.is_none()) {
        if let Some(OldFile { bytes: Some(bytes), .. }) = revision.read(pair.path())? {
            removed_by_checksum.insert(checksum::of(&bytes), index);
        }
    }
    for index in 0..pairs.len() {
        let is_added = pairs[index].old.is_none() && pairs[index].new.is_some();
        if !is_added || removed_by_checksum.is_empty() {
            continue;
        }
        let Ok(bytes) = fs::read(pairs[index].path()) else { continue };
        if let Some(origin) = removed_by_checksum.remove(&checksum::of(&bytes)) {
            pairs[index].old = pairs[origin].old.take();
        }
    }
    pairs.retain(|pair| pair.old.is_some() || pair.new.is_some());
    Ok(())
}

impl Side {
    fn in_revision(path: PathBuf) -> Self {
        Self { path, file: None }
    }

    fn on_disk(path: PathBuf) -> Self {
        Self { file: Some(path.clone()), path }
    }

    pub fn read(
        &self,
        kind: FileKind,
        revision: Option<&Arc<Revision>>,
        roots: &Roots,
    ) -> Result<Version, Problem> {
        let (Some(revision), None) = (revision, &self.file) else {
            return self.version(Document::open(self.file.as_ref().unwrap_or(&self.path)), kind, roots);
        };
        let checkout = Arc::new(Checkout::of(revision.clone()));
        let opened = match checkout.open(kind, &self.path) {
            Err(Error::Read { cause, .. }) if cause.kind() == ErrorKind::NotFound => Ok(Document::new("")),
            opened => opened,
        };
        let version = self.version(opened, kind, &Roots { sources: checkout.clone(), ..roots.clone() });
        checkout.check()?;
        version
    }

    fn version(
        &self,
        opened: Result<Document, Error>,
        kind: FileKind,
        roots: &Roots,
    ) -> Result<Version, Problem> {
        let document = match opened {
            Err(Error::Invalid { diagnostic, .. }) => return Ok(Version::unusable(diagnostic.to_string())),
            opened => opened?,
        };
        lfs::refuse_pointer(&self.path, document.text().as_bytes())?;
        if kind == FileKind::Skit {
            return Ok(Version::of_skit(&document, &self.path, roots));
        }
        Ok(Version::read(&document, kind, || Assets::beside(roots.locator(&self.path))))
    }
}
