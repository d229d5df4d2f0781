//! A folder of stamped files: the baselines, or a report.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::artifact::{Artifact, stamp_of};
use super::provenance::Provenance;
use crate::base::escape::portable;
use crate::fs::boundary::Boundary;
use crate::fs::disk::is_in_godot_project;
use crate::fs::output::{OutputKind, has_extension};
use crate::fs::{checksum, write};
use crate::json::{Error, lfs};
use crate::sources::godot;

/// The longest file name that common file systems take, in bytes.
const MAX_NAME_BYTES: usize = 255;
/// Bytes that a longer name keeps of its start and of its end. A checksum goes between them.
const KEPT_HEAD: usize = 160;
const KEPT_TAIL: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Folder {
    pub path: PathBuf,
    /// Whether a file of another kind may be replaced.
    force: bool,
    boundary: Boundary,
}

/// Where the snapshot with a name is kept under its folder. A name that is too long for a file loses
/// its middle, and its stamp keeps the whole.
pub(super) fn file_name(name: &str) -> String {
    let start = name.rfind('/').map_or(0, |slash| slash + 1);
    if name.len() - start <= MAX_NAME_BYTES {
        return name.into();
    }
    let head = &name[..name.floor_char_boundary(start + KEPT_HEAD)];
    let tail = &name[name.ceil_char_boundary(name.len() - KEPT_TAIL)..];
    format!("{head}~{}~{tail}", checksum::of(name.as_bytes()))
}

impl Folder {
    /// One that the user has named, which may be anywhere.
    pub fn named(path: &Path, force: bool) -> Self {
        Self { path: path.into(), force, boundary: Boundary::around(&[path.into(), ".".into()]) }
    }

    /// One that a setting or a default names. It may be written only within the project of `owner`.
    pub fn of_project(path: &Path, force: bool, owner: &Path) -> Self {
        Self { path: path.into(), force, boundary: Boundary::around(&[owner.into()]) }
    }

    pub fn check_inside_project(&self) -> Result<(), Error> {
        self.boundary.check(&self.path)
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(file_name(name))
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> + use<> {
        let walk = WalkBuilder::new(&self.path).standard_filters(false).sort_by_file_name(Ord::cmp).build();
        let files = walk.flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
        files.map(|file| file.into_path())
    }

    /// The name of the snapshot in a file, if stickstage wrote it at that very place.
    fn name_of(&self, file: &Path) -> Option<String> {
        let place = portable(file.strip_prefix(&self.path).ok()?);
        stamp_of(file).filter(|name| file_name(name) == place)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        let file = self.file(name);
        file.is_file() && self.name_of(&file).is_some()
    }

    /// The names of the files that stickstage made here, in order.
    pub fn names(&self) -> Vec<String> {
        self.names_except(|_| false)
    }

    /// Like [`Folder::names`], without opening the files at some places under the folder.
    pub(super) fn names_except(&self, is_left_out: impl Fn(&str) -> bool) -> Vec<String> {
        let is_wanted =
            |file: &PathBuf| !file.strip_prefix(&self.path).is_ok_and(|place| is_left_out(&portable(place)));
        let names = self.files().filter(is_wanted).filter_map(|file| self.name_of(&file));
        names.filter(|name| !is_left_out(name)).collect()
    }

    /// `None` if there is no such file.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let path = self.file(name);
        let bytes = match fs::metadata(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Ok(found) if !found.is_file() => Err(std::io::Error::other("it is not a file")),
            _ => fs::read(&path),
        };
        let bytes = bytes.map_err(|cause| Error::read(&path, cause))?;
        lfs::refuse_pointer(&path, &bytes)?;
        // A report shows what it reads here.
        if path.is_symlink() && !bytes.is_empty() && stamp_of(&path).is_none() {
            return Err(Error::read(
                &path,
                std::io::Error::other("it is a link to a file that is no baseline"),
            ));
        }
        Ok(Some(bytes))
    }

    pub(super) fn check(&self, name: &str) -> Result<(), Error> {
        let kind = if name.ends_with(".png") { OutputKind::Png } else { OutputKind::SnapshotText };
        kind.check(&self.file(name), self.force)?;
        self.boundary.check(&self.file(name))
    }

    pub fn save(
        &self,
        name: &str,
        artifact: &Artifact,
        provenance: Option<&Provenance>,
    ) -> Result<(), Error> {
        self.check(name)?;
        write::derived(&self.file(name), &artifact.to_bytes(name, provenance))
    }

    /// Removes a file, and the folders that this leaves empty, up to and including this one.
    pub fn remove(&self, name: &str) -> Result<(), Error> {
        let path = self.file(name);
        fs::remove_file(&path).map_err(|cause| Error::write(&path, cause))?;
        for folder in path.ancestors().skip(1).take_while(|above| above.starts_with(&self.path)) {
            if folder == self.path {
                self.remove_lone_marker();
            }
            if fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }

    /// Removes Godot's ignore file, if it is empty and is all that is left.
    fn remove_lone_marker(&self) {
        let marker = self.path.join(godot::IGNORE_FILE);
        let is_alone = fs::read_dir(&self.path).is_ok_and(|entries| entries.take(2).count() == 1);
        if is_alone && fs::metadata(&marker).is_ok_and(|marker| marker.len() == 0) {
            let _ = fs::remove_file(marker);
        }
    }

    /// Keeps Godot from importing the pictures, unless that would hide files of the game too.
    pub fn hide_from_godot(&self) -> Result<(), Error> {
        let marker = self.path.join(godot::IGNORE_FILE);
        if !self.path.is_dir() || marker.symlink_metadata().is_ok() || !is_in_godot_project(&self.path) {
            return Ok(());
        }
        let is_no_resource = |file: PathBuf| {
            let is_hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            is_hidden || has_extension(&file, &["import", "md"]) || self.name_of(&file).is_some()
        };
        if self.files().all(is_no_resource) { write::derived(&marker, b"") } else { Ok(()) }
    }
}
