//! Which files refer to which: scenes to props, figures and clips, themes to fonts, and edit lists to their
//! scenes and clips.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::configs::{Configs, from_here};
use super::discover::discover;
use super::git;
use super::reference::Reference;
use crate::document::{Document, Error, Node};
use crate::library::{Builtin, Kind, Locator, Roots, is_project, resolved, scene_of_edits};
use crate::scene::mentions;

/// A scene, a theme or an edit list.
pub(crate) struct User {
    /// From the working folder.
    pub path: PathBuf,
    pub kind: Kind,
    pub document: Document,
    pub locator: Locator,
    pub references: Vec<Reference>,
    pub builtins: BTreeSet<Builtin>,
}

fn font_paths<'a>(node: Node<'a>, found: &mut Vec<Node<'a>>) {
    for member in node.as_object().into_iter().flat_map(|object| object.distinct_members()) {
        let is_font = ["path", "font_path"].contains(&member.key) || member.key.ends_with("_font");
        if is_font && member.value.as_str().is_some_and(|path| !path.is_empty()) {
            found.push(member.value);
        } else if member.key != "metadata" {
            font_paths(member.value, found);
        }
    }
}

impl User {
    fn read(path: &Path, kind: Kind, roots: &Roots) -> Result<Self, Error> {
        let document = Document::open(path)?;
        let locator = if kind == Kind::Theme { Roots::default().locator(path) } else { roots.locator(path) };
        let reading = document.read(|root, findings| {
            let (mut nodes, mut builtins) = (Vec::new(), BTreeSet::new());
            if kind == Kind::Theme {
                font_paths(root, &mut nodes);
            } else if kind == Kind::Edits {
                nodes = mentions::files_in_edits(root);
            } else {
                let scene = root.envelope("scene", findings)?;
                nodes = mentions::files(scene);
                builtins = mentions::builtins(scene);
            }
            let mut places = HashMap::new();
            let reference = |node: Node<'_>| {
                let written = node.as_str().unwrap_or_default().to_owned();
                let place =
                    places.entry(written.clone()).or_insert_with(|| resolved(&locator.locate(&written)));
                Reference { span: node.span(), place: place.clone(), written }
            };
            Ok((nodes.into_iter().map(reference).collect(), builtins))
        });
        let ((references, builtins), _) = reading.usable(path)?;
        Ok(Self { path: path.into(), kind, document, locator, references, builtins })
    }

    /// Each file that it uses, once, and what those that are links lead to.
    fn files(&self) -> Vec<PathBuf> {
        let mut references: Vec<_> = self.references.iter().collect();
        references.sort_by_key(|reference| reference.place.as_os_str());
        references.dedup_by_key(|reference| reference.place.as_os_str());
        references.into_iter().flat_map(|it| [Some(it.place.clone()), it.link_target()]).flatten().collect()
    }
}

/// Every file that one file uses, directly or through another, whether or not it exists.
pub(crate) fn used_by_file(path: &Path, kind: Kind, roots: &Roots) -> Vec<PathBuf> {
    match kind {
        Kind::Edits => {
            let scene = scene_of_edits(path);
            let clips = User::read(path, kind, roots).map(|user| user.files()).unwrap_or_default();
            [vec![resolved(&scene)], used_by_file(&scene, Kind::Scene, roots), clips].concat()
        }
        Kind::Scene | Kind::Theme if path.is_file() => {
            User::read(path, kind, roots).map(|user| user.files()).unwrap_or_default()
        }
        _ => Vec::new(),
    }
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

/// The folder that holds whatever may refer to a file or a folder.
fn project_of(path: &Path) -> PathBuf {
    let (place, repository) = (resolved(path), git::top_of(path));
    let outermost = place.ancestors().filter(|above| is_project(above)).last();
    if let Some(top) = repository.as_deref().or(outermost) {
        return top.into();
    }
    let (folder, here) =
        (place.ancestors().find(|above| above.is_dir()).unwrap_or(&place), resolved(".".as_ref()));
    let beside_scenes = folder.ancestors().take(4).find(|above| above.join("scenes").is_dir());
    let candidates = [Some(folder), beside_scenes, place.starts_with(&here).then_some(&here)];
    candidates.into_iter().flatten().min_by_key(|folder| folder.as_os_str().len()).unwrap_or(folder).into()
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
    /// Reads the scenes and themes of the projects that some paths are in. That includes those which
    /// the settings ignore, since they would break like any other.
    pub fn around(paths: &[PathBuf], roots: &Roots) -> Self {
        let mut folders: Vec<_> = paths
            .iter()
            .map(|path| if path.is_dir() { path } else { path.parent().unwrap_or(path) })
            .collect();
        folders.sort();
        folders.dedup();
        let mut projects: Vec<_> =
            folders.iter().map(|folder| project_of(&Path::new(".").join(folder))).collect();
        projects.extend(roots.res.as_deref().map(resolved));
        projects.sort();
        projects.dedup_by(|inner, outer| inner.starts_with(outer));
        let projects: Vec<_> =
            projects.iter().map(|project| Path::new(".").join(from_here(project))).collect();
        let mut found =
            discover(&projects, &[Kind::Scene, Kind::Theme, Kind::Edits], &Configs::default()).assets;
        // An edit list names no file but a clip.
        let plays_clip =
            |path: &Path| Document::open(path).is_ok_and(|list| list.text().contains("\"clip\""));
        found.retain(|file| !file.is_alias && (file.kind != Kind::Edits || plays_clip(&file.path)));

        let read = |path: &Path, kind| User::read(path, kind, roots).map(|user| (user.files(), user));
        let readings: Vec<_> = found.par_iter().map(|file| read(&file.path, file.kind)).collect();
        let mut index = Self::default();
        for (file, reading) in found.into_iter().zip(readings) {
            match reading {
                Ok((files, user)) => {
                    for used in files {
                        index.by_file.entry(used).or_default().push(index.users.len());
                    }
                    index.users.push(user);
                }
                Err(error) => {
                    let bytes = crate::document::read_bytes(&file.path).ok();
                    let text = bytes.map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned());
                    index.unread.push(Unread { path: file.path, error, text });
                }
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
