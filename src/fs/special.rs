//! Paths that are not plain files: links, pipes and devices.

use std::fs::{self, File, OpenOptions};
use std::path::{self, Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;
use std::{io, iter, thread};

/// As many links in a row as Linux follows.
pub(crate) const MAX_LINKS: usize = 40;
/// Opening a named pipe waits for a program at its other end, which may never come.
const PIPE_PATIENCE: Duration = Duration::from_secs(2);
/// Folders whose entries are this process's open files.
const DESCRIPTOR_FOLDERS: [&str; 2] = ["/dev/fd", "/proc/self/fd"];

/// The path made absolute, and then each path that its links lead to. The last one may not exist.
pub(crate) fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    iter::successors(path::absolute(path).ok(), follow).take(MAX_LINKS + 1)
}

/// Where a path's links end.
pub(crate) fn link_target(path: &Path) -> PathBuf {
    link_chain(path).last().unwrap_or_else(|| path.into())
}

/// The number of the open file that a path such as `/dev/stdout` stands for.
fn descriptor(path: &Path) -> Option<u32> {
    link_chain(path).find_map(|step| {
        let number = DESCRIPTOR_FOLDERS.iter().find_map(|folder| step.strip_prefix(folder).ok())?;
        number.to_str()?.parse().ok()
    })
}

pub(crate) fn is_stdout(path: &Path) -> bool {
    descriptor(path) == Some(1)
}

/// Whether a path is written into and never replaced: a device, a pipe or a file that the shell opened.
pub(crate) fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_dir() && (!found.is_file() || descriptor(path).is_some()))
}

/// Opens something that may be a named pipe, without waiting for ever.
pub(super) fn open_stream(path: &Path, options: &OpenOptions) -> io::Result<File> {
    let path = path.to_owned();
    let options = options.clone();
    let (sender, opened) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(options.open(path)))?;
    opened
        .recv_timeout(PIPE_PATIENCE)
        .map_err(|_| io::Error::other("it is a pipe, and no program is at its other end"))?
}

/// What the names of one file have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FileId {
    volume: u64,
    index: u64,
}

/// `None` unless a path leads to a file that has another name too, as a hard link.
pub(crate) fn shared_id(path: &Path) -> Option<FileId> {
    let found = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    id_if_shared(path, &found)
}

pub(crate) fn has_other_names(path: &Path) -> bool {
    shared_id(path).is_some()
}

#[cfg(unix)]
fn id_if_shared(_: &Path, file: &fs::Metadata) -> Option<FileId> {
    use std::os::unix::fs::MetadataExt;
    (file.nlink() > 1).then(|| FileId { volume: file.dev(), index: file.ino() })
}

#[cfg(windows)]
fn id_if_shared(path: &Path, _: &fs::Metadata) -> Option<FileId> {
    let file = File::open(path).and_then(winapi_util::file::information).ok()?;
    (file.number_of_links() > 1)
        .then(|| FileId { volume: file.volume_serial_number(), index: file.file_index() })
}

#[cfg(not(any(unix, windows)))]
fn id_if_shared(_: &Path, _: &fs::Metadata) -> Option<FileId> {
    None
}
