//! Giving a new file the owner, the mode, the access control list and the extended attributes of the one that it
//! replaces.

use std::fs::File;
use std::io;
use std::path::Path;

/// A file that is open, with a path that leads to it.
#[derive(Clone, Copy)]
pub(super) struct Named<'a> {
    #[cfg_attr(not(unix), expect(dead_code))]
    pub file: &'a File,
    pub path: &'a Path,
}

/// Windows does this itself as it replaces the file.
#[cfg(not(unix))]
pub(super) fn copy(_old: Named<'_>, _new: Named<'_>) -> io::Result<()> {
    Ok(())
}

/// Fails if anything would be lost.
#[cfg(unix)]
pub(super) fn copy(old: Named<'_>, new: Named<'_>) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let wanted = old.file.metadata()?;
    let fresh = new.file.metadata()?;
    if (fresh.uid(), fresh.gid()) != (wanted.uid(), wanted.gid()) {
        fchown(new.file, Some(wanted.uid()), Some(wanted.gid()))?;
    }
    copy_attributes(old.file, new.file)?;
    #[cfg(target_os = "macos")]
    if let Ok(list) = exacl::getfacl(old.path, None) {
        exacl::setfacl(&[new.path], &list, None)?;
    }
    // Some file systems have no modes, and then there is none to lose.
    let _ = new.file.set_permissions(wanted.permissions());
    Ok(())
}

/// On Linux, an access control list is one of these. A new file may have inherited one that the old file lacks.
#[cfg(unix)]
fn copy_attributes(old: &File, new: &File) -> io::Result<()> {
    use xattr::FileExt;
    // This fails on a file system that has none.
    let names = |file: &File| Vec::from_iter(file.list_xattr().into_iter().flatten());
    for name in names(old).into_iter().chain(names(new)) {
        match old.get_xattr(&name)? {
            Some(value) if new.get_xattr(&name)?.as_ref() == Some(&value) => {}
            Some(value) => new.set_xattr(&name, &value)?,
            None => new.remove_xattr(&name)?,
        }
    }
    Ok(())
}
