//! Which pairs of files `diff` compares, and reading each side.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::changes::Version;
use crate::cli::Problem;
use crate::document::escape::shown;
use crate::document::{Document, Error};
use crate::library::{Kind, Roots, resolved};
use crate::project::git::{ChangedFile, Revision};
use crate::project::{Configs, checksum, from_here};
use crate::scene::{Assets, Scene};

/// What git passes for the side that a new or deleted file lacks.
const NO_FILE: &str = "/dev/null";

pub(super) struct Side {
    /// Where it belongs, which is where its references start from.
    pub path: PathBuf,
    /// The file that has its text. `None` for one that comes from the revision.
    file: Option<PathBuf>,
}

pub(super) struct Pair {
    pub kind: Kind,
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
            names.iter().filter_map(|name| Kind::of(name)).filter(|kind| Kind::ASSETS.contains(kind));
        let kind = match (kinds.next(), kinds.next()) {
            (Some(old), Some(new)) if old != new => Err(format!("a {old} can't be compared with a {new}")),
            (Some(kind), _) => Ok(kind),
            (None, _) => Err("this is not a prop, scene, figure, theme, take or edit list".into()),
        };
        let kind = kind.map_err(|cause| Problem::failure(format!("{}: {cause}", shown(names[1]))))?;
        let [old, new] = [0, 1].map(|side| {
            (files[side] != Path::new(NO_FILE))
                .then(|| Side { path: names[side].into(), file: Some(files[side].into()) })
        });
        Ok(Self { kind, old, new })
    }

    /// The assets under `paths` that differ from a revision, in order.
    pub fn since(revision: &Revision, paths: &[PathBuf], configs: &Configs) -> Result<Vec<Self>, Problem> {
        let files = revision.changed_files()?;
        let is_under = |file: &ChangedFile, scope: &Path| {
            [&file.old, &file.new].into_iter().flatten().any(|it| it.starts_with(scope))
        };
        let scopes: Vec<_> = paths.iter().map(|path| resolved(path)).collect();
        for (path, scope) in paths.iter().zip(&scopes) {
            if !path.exists() && !files.iter().any(|file| is_under(file, scope)) {
                return Err(Problem::failure(format!(
                    "{}: there is no such file, now or in that revision",
                    shown(path)
                )));
            }
        }
        let mut pairs = Vec::new();
        for file in files.into_iter().filter(|file| scopes.iter().any(|scope| is_under(file, scope))) {
            let Some(place) = file.new.as_ref().or(file.old.as_ref()) else { continue };
            // What a link leads to is compared under its own name.
            let kind =
                Kind::of_found(place).filter(|kind| Kind::ASSETS.contains(kind) && !place.is_symlink());
            let Some(kind) = kind else { continue };
            if configs.ignores(place) && !scopes.contains(place) {
                continue;
            }
            let old = file.old.map(|path| Side { path: from_here(&path), file: None });
            let new = file.new.map(|path| Side { path: from_here(&path), file: Some(from_here(&path)) });
            pairs.push(Self { kind, old, new });
        }
        find_untracked_moves(&mut pairs, revision)?;
        pairs.sort_by(|a, b| a.path().cmp(b.path()));
        Ok(pairs)
    }
}

/// Git sees a move only once the new file has been added. This finds the others, by pairing a removed file with
/// a new one that has the same bytes.
fn find_untracked_moves(pairs: &mut Vec<Pair>, revision: &Revision) -> Result<(), Problem> {
    if pairs.iter().all(|pair| pair.old.is_some()) {
        return Ok(());
    }
    let mut removed_by_checksum = BTreeMap::new();
    for (index, pair) in pairs.iter().enumerate().filter(|(_, pair)| pair.new.is_none()) {
        if let Some(bytes) = revision.read(pair.path())? {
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

fn decode(bytes: &[u8], path: &Path) -> Result<Document, Error> {
    Document::from_reader(bytes, bytes.len() as u64, path)
}

impl Side {
    pub fn read(&self, kind: Kind, revision: Option<&Revision>, roots: &Roots) -> Result<Version, Problem> {
        let opened = match (&self.file, revision) {
            (None, Some(revision)) => decode(&revision.read(&self.path)?.unwrap_or_default(), &self.path),
            _ => Document::open(self.file.as_ref().unwrap_or(&self.path)),
        };
        let document = match opened {
            Err(Error::Invalid { diagnostic, .. }) => return Ok(Version::unusable(diagnostic.to_string())),
            opened => opened?,
        };
        let on_disk = || Assets::on_disk(roots.locator(&self.path));
        let assets = || match revision.filter(|_| self.file.is_none()) {
            Some(revision) => assets_at(revision, &document, on_disk()),
            None => on_disk(),
        };
        Ok(Version::read(&document, kind, assets))
    }
}

/// A scene's props and figures as a revision has them. Those that git doesn't track come from the disk.
fn assets_at(revision: &Revision, scene: &Document, on_disk: Assets) -> Assets {
    let Some(scene) = Scene::read(scene, on_disk.clone()).value else { return on_disk };
    let file = |reference: &str| {
        let path = on_disk.locate(reference)?;
        let real = fs::canonicalize(&path).unwrap_or(path);
        let document = match revision.read(&real).ok()? {
            Some(bytes) => decode(&bytes, &real),
            None if real.is_file() => Document::open(&real),
            None => return None,
        };
        Some((reference.to_owned(), document.ok()?))
    };
    Assets::embedded(scene.contents().assets.references().filter_map(file))
}
