//! Atomic writes: a reader sees the whole old file or the whole new one, never a part.
//!
//! Both kinds keep an existing file's mode, and write through a symlink to its target.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::Error;

/// For people's work: the new content is on disk before the old is let go.
pub(crate) fn durably(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        let Some(target) = target(path)? else { return fs::write(path, bytes) };
        let mut file = AtomicWriteFile::open(target)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|source| Error::write(path, source))
}

/// For output that can be made again. It doesn't wait for the disk, and leaves an identical file alone.
pub(crate) fn derived(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let same_size = fs::metadata(path).is_ok_and(|old| old.is_file() && old.len() == bytes.len() as u64);
    if same_size && fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    streamed(path, |file| file.write_all(bytes))
}

/// Like [`derived`], for output that is too large to hold in memory.
pub(crate) fn streamed<T>(
    path: &Path,
    fill: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<T>,
) -> Result<T, Error> {
    let buffered = |file: &File| {
        let mut writer = BufWriter::new(file);
        let value = fill(&mut writer)?;
        writer.flush().map(|()| value)
    };
    let write = || {
        let Some(target) = target(path)? else { return buffered(&File::create(path)?) };
        let folder = target.parent().unwrap_or(Path::new("."));
        // Opened the ordinary way, so that a new file gets the ordinary mode.
        let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&target) {
            file.as_file().set_permissions(old.permissions())?;
        }
        let value = buffered(file.as_file())?;
        file.persist(&target)?;
        Ok(value)
    };
    write().map_err(|source| Error::write(path, source))
}

/// The file to replace, with its folder made. `None` for a device or pipe, which can't be replaced.
fn target(path: &Path) -> io::Result<Option<PathBuf>> {
    match fs::metadata(path) {
        Ok(existing) if existing.is_file() => fs::canonicalize(path).map(Some),
        Ok(_) => Ok(None),
        Err(_) => {
            let path = std::path::absolute(path)?;
            path.parent().map(fs::create_dir_all).transpose()?;
            Ok(Some(path))
        }
    }
}
