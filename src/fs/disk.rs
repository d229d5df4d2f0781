//! The disk as a source of assets, and what only a look at it can tell about a file.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::paths::{canonical, resolved};
use super::read::explained;
use super::sharing;
use crate::base::kind::FileKind;
use crate::sources::godot::PROJECT_FILE;
use crate::sources::{self, Roots, Sources};

pub(crate) struct Disk;

impl Sources for Disk {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let found = fs::metadata(path).map_err(|cause| explained(path, cause))?;
        // Reading a pipe or a device might never end.
        if !found.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        if found.len() > limit {
            return Err(ErrorKind::FileTooLarge.into());
        }
        let mut bytes = Vec::with_capacity(found.len() as usize + 1);
        sharing::open(|| File::open(path))?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name()).collect()
    }

    fn place(&self, path: &Path) -> PathBuf {
        resolved(&Path::new(".").join(path))
    }

    fn target(&self, path: &Path) -> PathBuf {
        canonical(path).unwrap_or_else(|_| self.place(path))
    }

    fn data_folder(&self) -> PathBuf {
        dirs::data_dir().unwrap_or_default()
    }
}

impl Roots {
    pub fn on_disk() -> Self {
        Self::within(Arc::new(Disk))
    }
}

pub(crate) fn is_project(folder: &Path) -> bool {
    sources::is_project(&Disk, folder)
}

pub(crate) fn is_godot_project(folder: &Path) -> bool {
    folder.join(PROJECT_FILE).is_file()
}

/// The nearest Godot project that a place is in. `place` has the links in its folders resolved.
pub(crate) fn godot_project_of(place: &Path) -> Option<PathBuf> {
    place.ancestors().find(|folder| is_godot_project(folder)).map(Path::to_owned)
}

pub(crate) fn is_in_godot_project(path: &Path) -> bool {
    godot_project_of(&resolved(path)).is_some()
}

impl FileKind {
    /// Like [`FileKind::of`], for a file met in a folder, where most JSON is not a theme and a `.clip` may be art.
    pub fn of_found(path: &Path) -> Option<Self> {
        match Self::of(path)? {
            Self::Theme => Self::of_place(&resolved(path)),
            Self::Clip if is_clip_studio_drawing(path) => None,
            kind => Some(kind),
        }
    }
}

/// Clip Studio Paint saves its drawings as `.clip`, and they may lie beside the props that were made from them.
pub(crate) fn is_clip_studio_drawing(path: &Path) -> bool {
    let signature = || {
        let mut start = [0; 8];
        File::open(path).ok()?.read_exact(&mut start).ok()?;
        Some(start)
    };
    path.is_file() && signature() == Some(*b"CSFCHUNK")
}
