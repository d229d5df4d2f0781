//! Putting bytes in a file, so that a reader sees the whole old content or the whole new one.
//!
//! The content is first written to a file with no name, which vanishes if the process is stopped.
//! That file then takes the old one's place, with the same owner and access. A link stays a link, and a
//! read-only file is refused.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::access::{self, Named};
use super::{sharing, special};
use crate::json::{Document, Error};

impl Document {
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        durably(path, &self.to_file_bytes(path)?)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Durability {
    /// The new content is on the disk before the old is let go.
    Synced,
    Unsynced,
}

/// How a new file's content gets into the old one's place.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Placing {
    /// In one step, by [`put_in_place`].
    Rename,
    /// By [`overwrite`], because the old file has hard links, or an owner or attribute that a new one can't have.
    Overwrite,
}

/// For people's work, which must survive a power cut.
pub(crate) fn durably(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write(path, Durability::Synced, |file| file.write_all(bytes))
}

/// For output that can be made again. It doesn't wait for the disk, and leaves an identical file alone.
pub(crate) fn derived(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let same_size = fs::metadata(path).is_ok_and(|old| old.is_file() && old.len() == bytes.len() as u64);
    if same_size && !special::is_stream(path) && fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    streamed(path, |file| file.write_all(bytes))
}

/// Like [`derived`], for output that is too large to hold in memory.
pub(crate) fn streamed<T>(
    path: &Path,
    fill: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<T>,
) -> Result<T, Error> {
    write(path, Durability::Unsynced, fill)
}

/// Opens a file that is about to be replaced, if its permissions allow that. `None` if there is none.
pub(crate) fn open_to_replace(path: &Path) -> io::Result<Option<File>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
        Ok(found) if found.is_dir() => Err(io::Error::other("it is a folder")),
        Ok(found) if !found.is_file() => Err(io::Error::other("it is a pipe or a device, not a file")),
        // The system would let an administrator write it anyway.
        Ok(found) if found.permissions().readonly() => Err(io::Error::other("it is read-only")),
        Ok(_) => sharing::open(|| File::options().read(true).write(true).open(path)).map(Some),
    }
}

fn write<T>(
    path: &Path,
    durability: Durability,
    fill: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<T>,
) -> Result<T, Error> {
    let written = if !special::is_stream(path) {
        replace(path, durability, fill)
    } else if special::is_stdout(path) {
        buffered(io::stdout(), fill)
    } else {
        special::open_stream(path, File::options().append(true)).and_then(|stream| buffered(stream, fill))
    };
    written.map_err(|cause| Error::write(path, cause))
}

fn buffered<T>(
    out: impl Write + Send,
    fill: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<T>,
) -> io::Result<T> {
    let mut writer = BufWriter::new(out);
    let value = fill(&mut writer)?;
    writer.flush()?;
    Ok(value)
}

fn replace<T>(
    path: &Path,
    durability: Durability,
    fill: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<T>,
) -> io::Result<T> {
    let old = open_to_replace(path)?;
    let target = special::link_target(path);
    let folder = target.parent().unwrap_or(Path::new("."));
    if !folder.is_dir() {
        if path.is_symlink() {
            return Err(io::Error::other("it is a link into a folder that doesn't exist"));
        }
        fs::create_dir_all(folder)?;
    }
    let unnamed = tempfile::tempfile_in(folder)?;
    if old.is_some() {
        make_private(&unnamed);
    }
    let value = buffered(&unnamed, fill)?;
    durability.sync(&unnamed)?;

    let new = give_name(unnamed, folder)?;
    // Windows can't replace a file that is open, or move one into place, so both are closed here.
    let placing = old.map_or(Placing::Rename, |old| {
        match_access(Named { file: &old, path: &target }, Named { file: new.as_file(), path: new.path() })
    });
    durability.sync(new.as_file())?;
    let mut new = new.into_temp_path();
    if placing == Placing::Rename {
        put_in_place(&new, &target)?;
        new.disable_cleanup(true);
        durability.sync_folder(folder);
    } else if let Err(cause) = overwrite(&new, &target, durability) {
        let kept = crate::base::escape::shown(&new.keep()?);
        return Err(io::Error::other(format!("{cause}; the whole new content is in {kept}")));
    }
    Ok(value)
}

/// Writes a new file at `path` that is fit to replace `target`, and says how it can.
pub(crate) fn stand_in(path: &Path, bytes: &[u8], target: &Path) -> io::Result<Placing> {
    let old = open_to_replace(target)?.ok_or(ErrorKind::NotFound)?;
    let mut new = File::create_new(path)?;
    make_private(&new);
    new.write_all(bytes)?;
    let placing = match_access(Named { file: &old, path: target }, Named { file: &new, path });
    Durability::Synced.sync(&new)?;
    Ok(placing)
}

impl Durability {
    pub fn sync(self, file: &File) -> io::Result<()> {
        if self == Self::Unsynced {
            return Ok(());
        }
        // On macOS, `sync_all` flushes the whole drive's cache, which is slow and which network volumes refuse.
        #[cfg(unix)]
        return Ok(rustix::fs::fsync(file)?);
        #[cfg(not(unix))]
        file.sync_all()
    }

    /// Makes the names in a folder last. Windows and some file systems can't, and the files are in place anyway.
    pub fn sync_folder(self, folder: &Path) {
        if cfg!(unix) && self == Self::Synced {
            let _ = File::open(folder).and_then(|folder| self.sync(&folder));
        }
    }
}

/// Until a file has the access of the one that it replaces, only its owner may read it.
fn make_private(file: &File) {
    #[cfg(unix)]
    let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600));
    #[cfg(not(unix))]
    let _ = file;
}

/// Gives finished content a short, hidden name. Linux can do that without copying it.
fn give_name(mut unnamed: File, folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().make_in(folder, |name| {
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{AtFlags, CWD, linkat};
            let open_file = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&unnamed));
            if linkat(CWD, open_file, CWD, name, AtFlags::SYMLINK_FOLLOW).is_ok() {
                return unnamed.try_clone();
            }
        }
        let mut named = File::create_new(name)?;
        #[cfg(unix)]
        let _ = named.set_permissions(unnamed.metadata()?.permissions());
        unnamed.rewind()?;
        io::copy(&mut unnamed, &mut named).inspect_err(|_| _ = fs::remove_file(name))?;
        Ok(named)
    })
}

fn match_access(old: Named<'_>, new: Named<'_>) -> Placing {
    let can_stand_in = !special::has_other_names(old.path) && access::copy(old, new).is_ok();
    if can_stand_in { Placing::Rename } else { Placing::Overwrite }
}

/// Neither file may be open.
pub(crate) fn put_in_place(new: &Path, target: &Path) -> io::Result<()> {
    sharing::replace(|| try_to_put_in_place(new, target))
}

fn try_to_put_in_place(new: &Path, target: &Path) -> io::Result<()> {
    // Unlike a rename, this keeps the target's access control list and its other streams. Only the `\\?\` form
    // of a path may be long.
    #[cfg(windows)]
    #[expect(clippy::disallowed_methods)]
    if let (Ok(new), Ok(target)) = (fs::canonicalize(new), fs::canonicalize(target))
        && let (Some(new), Some(target)) = (new.to_str(), target.to_str())
    {
        let replaced = winsafe::ReplaceFile(target, new, None, winsafe::co::REPLACEFILE::default());
        return replaced.map_err(|error| io::Error::from_raw_os_error(error.raw() as i32));
    }
    fs::rename(new, target)
}

/// Copies one file's content into another, which takes more than one step. The target is not emptied first, so
/// content that it has held before fits on a full disk.
pub(crate) fn overwrite(source: &Path, target: &Path, durability: Durability) -> io::Result<()> {
    let mut target = File::options().write(true).open(target)?;
    let length = io::copy(&mut File::open(source)?, &mut target)?;
    target.set_len(length)?;
    durability.sync(&target)
}
