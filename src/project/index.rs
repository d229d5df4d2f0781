//! Which files refer to which: scenes to props, figures, clips and sounds, figures to what they wear, themes to fonts, and
//! edit lists to their scenes, clips and sounds.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::configs::Configs;
use super::discover::discover;
use super::inventory::{Inventory, projects_around};
use super::reference::Reference;
use crate::base::kind::{FileKind, scene_of_edits};
use crate::fs::paths::from_here;
use crate::json::{Document, Error, Node, Patch, Span};
use crate::model::builtin::Builtin;
use crate::model::references;
use crate::model::scene::mentions;
use crate::skit::{self, Draft, FileUse};
use crate::sources::{Locator, Roots};

/// The kinds of file that refer to others.
const USERS: [FileKind; 6] =
    [FileKind::Prop, FileKind::Figure, FileKind::Scene, FileKind::Skit, FileKind::Theme, FileKind::Edits];

/// A scene, a skit, a theme, an edit list, a figure that wears a prop, or a prop that fires another.
pub(crate) struct User {
    /// From the working folder.
    pub path: PathBuf,
    pub kind: FileKind,
    pub document: Document,
    pub locator: Locator,
    pub references: Vec<Reference>,
    pub builtins: BTreeSet<Builtin>,
    /// How a skit names each of its references.
    uses: Vec<FileUse>,
}

impl User {
    fn read(path: &Path, kind: FileKind, roots: &Roots) -> Result<Self, Error> {
        let document = Document::open_newest(path, &*roots.sources)?;
        let locator = references::locator(path, kind, roots);
        if kind == FileKind::Skit {
            let Draft { supplies, .. } =
                Draft::read(&document, path, roots).map_err(|it| Error::invalid(path, *it))?;
            let reference =
                |file: &FileUse| Reference::at(file.span.clone(), file.reference.clone(), &locator);
            let references = supplies.files.iter().map(reference).collect();
            let builtins = supplies.builtins().collect();
            return Ok(Self {
                path: path.into(),
                kind,
                document,
                locator,
                references,
                builtins,
                uses: supplies.files,
            });
        }
        let reading = document.read(|root, findings| {
            let mut builtins = BTreeSet::new();
            if kind == FileKind::Scene {
                builtins = mentions::builtins(root.envelope("scene", findings)?);
            }
            // A scene often names one file many times.
            let mut first_mentions = HashMap::new();
            let reference = |node: Node<'_>| {
                let first = first_mentions
                    .entry(node.raw().to_owned())
                    .or_insert_with(|| Reference::of(node, &locator));
                Reference { span: node.span(), ..first.clone() }
            };
            Ok((references::written_in(root, kind).into_iter().map(reference).collect(), builtins))
        });
        let ((references, builtins), _) = reading.usable(path)?;
        Ok(Self { path: path.into(), kind, document, locator, references, builtins, uses: Vec::new() })
    }

    /// The patch that puts a new path in place of the reference at each span.
    pub fn respelling(&self, paths: Vec<(Span, String)>) -> Patch {
        if self.kind != FileKind::Skit {
            return Patch::of_strings(paths);
        }
        let with_use = |(span, path)| Some((self.uses.iter().find(|file| file.span == span)?, path));
        skit::respelling(&self.document, paths.into_iter().filter_map(with_use))
    }

    /// Each file that it uses, once, and what those that are links lead to.
    fn files(&self) -> Vec<PathBuf> {
        let mut references: Vec<_> = self.references.iter().collect();
        references.sort_by_key(|reference| reference.place.as_os_str());
        references.dedup_by_key(|reference| reference.place.as_os_str());
        references.into_iter().flat_map(|it| [Some(it.place.clone()), it.link_target()]).flatten().collect()
    }
}

/// Every path that one file uses, directly or through another, whether or not it exists. No link is resolved.
pub(crate) fn paths_used_by(path: &Path, kind: FileKind, roots: &Roots) -> BTreeSet<PathBuf> {
    let mut used = BTreeSet::new();
    if USERS.contains(&kind)
        && roots.sources.is_file(path)
        && let Ok(user) = User::read(path, kind, roots)
    {
        used.extend(user.references.iter().map(|reference| user.locator.locate(&reference.written)));
    }
    if kind.is_played() {
        let sets = (kind == FileKind::Skit).then_some(FileKind::Scene);
        for kind in sets.into_iter().chain([FileKind::Figure, FileKind::Prop]) {
            let files = Vec::from_iter(used.iter().filter(|it| FileKind::of(it) == Some(kind)).cloned());
            used.extend(files.iter().flat_map(|file| paths_used_by(file, kind, roots)));
        }
    }
    if kind == FileKind::Edits {
        let scene = scene_of_edits(path);
        used.extend(paths_used_by(&scene, FileKind::Scene, roots));
        used.insert(scene);
    }
    used
}

/// A scene or a theme whose references are not known.
pub(crate) struct Unread {
    pub path: PathBuf,
    pub error: Error,
    /// `None` if not even its bytes can be had.
    text: Option<String>,
}

impl Unread {
    pub fn might_name(&self, word: &str) -> bool {
        self.text.as_ref().is_none_or(|text| text.contains(word))
    }

    pub fn might_use(&self, file: &Path) -> bool {
        self.might_name(&file.file_name().unwrap_or_default().to_string_lossy())
    }
}

fn text_of(path: &Path, roots: &Roots) -> Option<String> {
    if let Some(document) = roots.sources.unsaved(path) {
        return Some(document.text().into());
    }
    crate::fs::read::read_bytes(path).ok().map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

#[derive(Default)]
pub(crate) struct Index {
    /// In path order.
    pub users: Vec<User>,
    pub unread: Vec<Unread>,
    /// Places in `users`, by the file that they use.
    by_file: HashMap<PathBuf, Vec<usize>>,
}

impl Index {
    /// Reads the scenes and themes that a search finds in the projects that some paths are in. That includes those
    /// which the settings ignore.
    pub fn around(paths: &[PathBuf], roots: &Roots) -> Self {
        let projects = projects_around(paths, roots);
        let projects: Vec<_> =
            projects.iter().map(|project| Path::new(".").join(from_here(project))).collect();
        let found = discover(&projects, &USERS, &Configs::default()).assets;
        Self::read(
            found.into_iter().filter(|file| !file.is_alias).map(|file| (file.path, file.kind)).collect(),
            roots,
        )
    }

    /// Reads the hidden, ignored and linked ones too.
    pub fn of(inventory: &Inventory, roots: &Roots) -> Self {
        let user_kind = |file: &Path| {
            // A name alone rules most files out, without a look at the disk.
            FileKind::of(file).filter(|kind| USERS.contains(kind)).and_then(|_| FileKind::of_found(file))
        };
        let files = inventory.distinct_files(|file| user_kind(file).is_some());
        Self::read(
            files.into_iter().filter_map(|file| Some((from_here(file), FileKind::of(file)?))).collect(),
            roots,
        )
    }

    fn read(found: Vec<(PathBuf, FileKind)>, roots: &Roots) -> Self {
        // An edit list names no file but a clip or a sound. One that is only a Git LFS pointer may.
        let may_have = |path: &Path, keys: [&str; 2]| {
            text_of(path, roots).is_none_or(|text| keys.iter().any(|key| text.contains(key)))
        };
        let may_fire = |path: &Path| text_of(path, roots).is_some_and(|text| text.contains("\"asset_id\""));
        let may_use_files = |(path, kind): &(PathBuf, FileKind)| match kind {
            FileKind::Edits => may_have(path, ["\"clip\"", "\"audio\""]),
            FileKind::Figure => may_have(path, ["\"wears\"", "\"skin\""]),
            FileKind::Prop => may_fire(path),
            _ => true,
        };
        let mut found: Vec<_> = found.into_par_iter().filter(may_use_files).collect();
        found.sort();

        let read = |path: &Path, kind| User::read(path, kind, roots).map(|user| (user.files(), user));
        let readings: Vec<_> = found.par_iter().map(|(path, kind)| read(path, *kind)).collect();
        let mut index = Self::default();
        for ((path, _), reading) in found.into_iter().zip(readings) {
            match reading {
                Ok((files, user)) => {
                    for used in files {
                        index.by_file.entry(used).or_default().push(index.users.len());
                    }
                    index.users.push(user);
                }
                Err(error) => index.unread.push(Unread { text: text_of(&path, roots), path, error }),
            }
        }
        index
    }

    /// `place` has the links in its folders resolved.
    pub fn users_of(&self, place: &Path) -> Vec<&User> {
        let mut found = self.by_file.get(place).cloned().unwrap_or_default();
        found.dedup();
        found.into_iter().map(|user| &self.users[user]).collect()
    }

    /// Whether no scene uses a file, as far as can be told.
    pub fn is_unused(&self, place: &Path) -> bool {
        !self.by_file.contains_key(place) && !self.unread.iter().any(|scene| scene.might_use(place))
    }
}
