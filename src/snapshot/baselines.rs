//! The files in a snapshot or report folder.

use std::path::Path;
use std::{fs, io};

use ignore::WalkBuilder;

use super::Artifact;
use super::artifact::is_stamped;
use crate::document::escape::portable;
use crate::document::{Error, write};

/// The names of the files under a folder that stickstage made there, in order.
pub(crate) fn ours(folder: &Path) -> Vec<String> {
    let entries =
        WalkBuilder::new(folder).standard_filters(false).sort_by_file_name(Ord::cmp).build().flatten();
    let files = entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    let named = files.filter_map(|file| Some((portable(file.path().strip_prefix(folder).ok()?), file)));
    named.filter(|(name, file)| is_stamped(file.path(), name)).map(|(name, _)| name).collect()
}

/// `None` if there is no such baseline yet.
pub(crate) fn read(folder: &Path, name: &str) -> Result<Option<Vec<u8>>, Error> {
    match fs::read(folder.join(name)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some).map_err(|source| Error::read(&folder.join(name), source)),
    }
}

pub(crate) fn save(folder: &Path, name: &str, artifact: &Artifact) -> Result<(), Error> {
    write::derived(&folder.join(name), &artifact.to_bytes(name))
}

/// Removes a file, and the folders that this leaves empty, up to and including `folder`.
pub(crate) fn remove(folder: &Path, name: &str) -> Result<(), Error> {
    let path = folder.join(name);
    fs::remove_file(&path).map_err(|source| Error::write(&path, source))?;
    let _ =
        path.ancestors().skip(1).take_while(|above| above.starts_with(folder)).try_for_each(fs::remove_dir);
    Ok(())
}
