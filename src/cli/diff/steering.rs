//! Changes to the files that steer a project: its settings, and ignore files that hide or reveal assets.

use std::fs;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde_json::Value;

use crate::base::escape::portable;
use crate::base::kind::FileKind;
use crate::cli::Problem;
use crate::fs::paths::{from_here, resolved};
use crate::json::Error;
use crate::project::git::Revision;
use crate::project::{Config, ConfigChoice, Configs, IGNORE_FILES, Ignoring, discover};
use crate::review::changes::{self, Change};
use crate::sources::CONFIG_FILE;

pub(super) struct Steering {
    pub path: PathBuf,
    pub was_there: bool,
    pub changes: Vec<Change>,
}

/// Those that bear on `paths`, and differ from a revision in their effect.
pub(super) fn since(revision: &Revision, paths: &[PathBuf]) -> Result<Vec<Steering>, Problem> {
    let scopes: Vec<_> = paths.iter().map(|path| resolved(path)).collect();
    let mut places: Vec<_> =
        revision.changed_files.iter().flat_map(|file| [&file.old, &file.new]).flatten().collect();
    places.sort();
    places.dedup();
    let mut found = Vec::new();
    for place in places {
        let folder = place.parent().unwrap_or(place);
        let is_settings = place.ends_with(CONFIG_FILE);
        let is_steering = is_settings || IGNORE_FILES.iter().any(|name| place.ends_with(name));
        if !is_steering || !scopes.iter().any(|scope| scope.starts_with(folder) || folder.starts_with(scope))
        {
            continue;
        }
        let path = from_here(place);
        let old = revision
            .read(place)?
            .map(|old| old.bytes.map_or_else(|| text_of(&old.place), |bytes| Ok(decoded(&bytes))));
        let old = old.transpose()?;
        let new = if place.is_file() { text_of(&path)? } else { String::new() };
        let texts = [old.as_deref().unwrap_or_default(), &new];
        let changes = if is_settings { in_settings(&path, texts)? } else { in_ignore_file(folder, texts)? };
        if !changes.is_empty() {
            found.push(Steering { path, was_there: old.is_some(), changes });
        }
    }
    Ok(found)
}

fn decoded(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

fn text_of(path: &Path) -> Result<String, Error> {
    fs::read(path).map(|bytes| decoded(&bytes)).map_err(|cause| Error::read(path, cause))
}

fn in_settings(path: &Path, texts: [&str; 2]) -> Result<Vec<Change>, Problem> {
    // Only valid settings are shown, since a link could lead to anyone's file.
    if path.exists() {
        Config::open(path)?;
    }
    let [old, new] = texts.map(|text| toml::from_str::<Value>(text).unwrap_or_default());
    Ok(changes::in_settings(old, new))
}

fn in_ignore_file(folder: &Path, texts: [&str; 2]) -> Result<Vec<Change>, Problem> {
    let [old, new] = texts.map(|text| {
        let mut builder = GitignoreBuilder::new(folder);
        for line in text.lines() {
            // Git passes over a bad pattern too.
            let _ = builder.add_line(None, line);
        }
        builder.build().unwrap_or_else(|_| Gitignore::empty())
    });
    let everything = Configs::load(ConfigChoice::None, Ignoring::Nothing)?;
    let mut changes = Vec::new();
    for asset in discover(&[folder.into()], FileKind::ASSETS, &everything).assets {
        let [was_ignored, is_ignored] =
            [&old, &new].map(|it| it.matched_path_or_any_parents(&asset.place, false).is_ignore());
        if was_ignored != is_ignored {
            changes.push(changes::in_search(&portable(&from_here(&asset.place)), is_ignored));
        }
    }
    Ok(changes)
}
