//! Putting bytes in a file, so that a reader sees the whole old content or the whole new one.
//!
//! The content is first written to a file with no name, which vanishes if the process is stopped.
//! That file then takes the old one's place, with its mode and its owner. A link stays a link, and a
//! read-only file is refused.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::{Error, special};

#[derive(Clone, Copy, PartialEq)]
enum Durability {
    /// The new content is on the disk before the old is let go.
    Synced,
    Unsynced,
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
        Ok(_) => File::options().read(true).write(true).open(path).map(Some),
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
    let value = buffered(&unnamed, fill)?;
    durability.sync(&unnamed)?;

    let new = give_name(unnamed, folder)?;
    durability.sync(new.as_file())?;
    match old {
        Some(old) if !can_stand_in(new.as_file(), &old.metadata()?) => overwrite(old, new, durability)?,
        _ => {
            new.persist(&target)?;
            if cfg!(unix) && durability == Durability::Synced {
                File::open(folder)?.sync_all()?;
            }
        }
    }
    Ok(value)
}

impl Durability {
    fn sync(self, file: &File) -> io::Result<()> {
        if self == Self::Synced { file.sync_all() } else { Ok(()) }
    }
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
        unnamed.rewind()?;
        io::copy(&mut unnamed, &mut named).inspect_err(|_| _ = fs::remove_file(name))?;
        Ok(named)
    })
}

/// Gives `new` the owner and the mode of `old`, and says whether it can then replace it with nothing lost.
fn can_stand_in(new: &File, old: &Metadata) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let has_owner = new.metadata().is_ok_and(|new| (new.uid(), new.gid()) == (old.uid(), old.gid()));
        if !has_owner && fchown(new, Some(old.uid()), Some(old.gid())).is_err() {
            return false;
        }
    }
    // Some file systems have no modes, and then there is none to lose.
    let _ = new.set_permissions(old.permissions());
    !special::has_other_names(old)
}

/// Copies the new content into the old file, which keeps its owner and its hard links. That takes
/// more than one step, so the whole new content stays beside it until the copy is done.
fn overwrite(mut old: File, new: NamedTempFile, durability: Durability) -> io::Result<()> {
    let mut copy = || {
        let mut content = new.as_file();
        content.rewind()?;
        let length = io::copy(&mut content, &mut old)?;
        old.set_len(length)?;
        durability.sync(&old)
    };
    let Err(cause) = copy() else { return Ok(()) };
    let (_, kept) = new.keep()?;
    Err(io::Error::other(format!("{cause}; the whole new content is in {}", super::escape::shown(&kept))))
}
