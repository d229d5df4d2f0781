//! Turns the paths that a user gives into a sorted list of asset files.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use ignore::WalkBuilder;

use crate::document::Error;
use crate::document::words::keywords;

keywords! {
    pub(crate) enum Kind {
        Prop = "prop",
Scene = "scene",
Figure = "figure",
Theme = "theme",
Svg = "SVG",
    }
}

impl Kind {
    /// The sandbox's own formats.
    pub const ASSETS: &[Self] = &[Self::Prop, Self::Scene, Self::Figure, Self::Theme];

    /// What a file holds, going by its name.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "prop" => Some(Self::Prop),
            "scene" => Some(Self::Scene),
            "stk" => Some(Self::Figure),
            "json" => Some(Self::Theme),
            "svg" => Some(Self::Svg),
            _ => None,
        }
    }

    /// Like [`Kind::of`], for a file met in a folder, where most JSON is not a theme.
    fn of_found(path: &Path) -> Option<Self> {
        Self::of(path).filter(|kind| {
            let named = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            *kind != Self::Theme
                || named(path).ends_with("theme.json")
                || resolved(path).ancestors().nth(1).is_some_and(|folder| named(folder) == "themes")
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Asset {
    /// As it was reached from the user's path, without a leading `./`.
    pub path: PathBuf,
    pub kind: Kind,
    /// Its place under the deepest folder that holds every given path. Output folders mirror this.
    pub relative: PathBuf,
    /// Whether it is another name, through a symlink, for an asset that is also in the list.
    pub is_alias: bool,
}

#[derive(Default)]
pub(crate) struct Discovery {
    /// In path order, each once.
    pub assets: Vec<Asset>,
    /// Paths and folders that could not be read.
    pub failures: Vec<Error>,
    /// Files that were named outright, but are not of a wanted kind.
    pub strangers: Vec<PathBuf>,
}

/// An asset on its way into the list.
struct Found {
    asset: Asset,
    /// With every link resolved.
    identity: PathBuf,
    is_link: bool,
}

/// Walks folders recursively. Hidden files, what `.gitignore` excludes and links to folders are
/// passed over, unless they are named outright.
pub(crate) fn discover(paths: &[PathBuf], wanted: &[Kind]) -> Discovery {
    let mut discovery = Discovery::default();
    let mut found = Vec::new();
    let mut common: Option<PathBuf> = None;
    for path in paths {
        let (folder, real_folder) = match folder_of(path) {
            Ok(folders) => folders,
            Err(source) => {
                discovery.failures.push(Error::read(path, source));
                continue;
            }
        };
        let mut add = |file: &Path, kind, is_link: bool| {
            let place = real_folder.join(file.strip_prefix(folder).unwrap_or(file));
            let identity =
                is_link.then(|| fs::canonicalize(file).ok()).flatten().unwrap_or_else(|| place.clone());
            let path = file.components().filter(|part| *part != Component::CurDir).collect();
            found.push(Found {
                asset: Asset { path, kind, relative: place, is_alias: false },
                identity,
                is_link,
            });
        };
        if folder == path {
            walk(path, &real_folder, wanted, &mut add, &mut discovery.failures);
        } else if let Some(kind) = Kind::of(path).filter(|kind| wanted.contains(kind)) {
            add(path, kind, path.is_symlink());
        } else {
            discovery.strangers.push(path.clone());
            continue;
        }
        let shared =
            |old: PathBuf| old.iter().zip(&real_folder).take_while(|(a, b)| a == b).map(|(a, _)| a).collect();
        common = Some(common.map_or_else(|| real_folder.clone(), shared));
    }
    discovery.assets = settle(found, &common.unwrap_or_default());
    discovery
}

/// An absolute path with the links in its folders resolved, as far as those exist. A link to a file
/// keeps its own name.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let folder = path.ancestors().find(|above| above.is_dir());
    let real = folder.and_then(|folder| {
        Some(
            fs::canonicalize(folder)
                .ok()?
                .components()
                .chain(path.strip_prefix(folder).ok()?.components())
                .collect(),
        )
    });
    real.unwrap_or(path)
}

/// The path itself if it is a folder and otherwise its parent, as given and with links resolved.
fn folder_of(path: &Path) -> io::Result<(&Path, PathBuf)> {
    let folder = if fs::metadata(path)?.is_dir() { path } else { path.parent().unwrap_or(path) };
    Ok((folder, fs::canonicalize(Path::new(".").join(folder))?))
}

fn walk(
    folder: &Path,
    real_folder: &Path,
    wanted: &[Kind],
    add: &mut impl FnMut(&Path, Kind, bool),
    failures: &mut Vec<Error>,
) {
    // Inside a repository, ignore files count up to its top. Outside one they count too.
    let in_repository = real_folder.ancestors().any(|above| above.join(".git").exists());
    let mut walker = WalkBuilder::new(folder);
    walker.git_global(false).git_exclude(false).require_git(in_repository).sort_by_file_name(Ord::cmp);
    for entry in walker.build() {
        match entry {
            Ok(entry) => {
                let Some(kind) = Kind::of_found(entry.path()).filter(|kind| wanted.contains(kind)) else {
                    continue;
                };
                let is_link = entry.path_is_symlink();
                // A broken link is kept, to be reported when it is read. A pipe would block forever.
                let readable = match is_link {
                    true => fs::metadata(entry.path()).map_or(true, |target| target.is_file()),
                    false => entry.file_type().is_some_and(|file_type| file_type.is_file()),
                };
                if readable {
                    add(entry.path(), kind, is_link);
                }
            }
            Err(error) if error.io_error().is_some() => {
                failures.push(Error::read(folder, io::Error::other(error)))
            }
            Err(_) => {} // A bad pattern in an ignore file, which git passes over too.
        }
    }
}

/// Sorts, drops files that were reached twice, marks aliases, and makes `relative` relative.
fn settle(mut found: Vec<Found>, common: &Path) -> Vec<Asset> {
    found.sort_by(|a, b| a.asset.path.cmp(&b.asset.path));
    let mut places = HashSet::new();
    found.retain(|file| places.insert(file.asset.relative.clone().into_os_string()));
    let mut targets = HashSet::new();
    let finish = |Found { mut asset, identity, is_link }| {
        asset.is_alias = is_link && (places.contains(identity.as_os_str()) || !targets.insert(identity));
        let below = asset.relative.strip_prefix(common).unwrap_or(&asset.relative);
        asset.relative = below.components().filter(|part| matches!(part, Component::Normal(_))).collect();
        asset
    };
    found.into_iter().map(finish).collect()
}
