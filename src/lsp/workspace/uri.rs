//! `file:` URIs.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use url::Url;

/// `None` for anything that is not a file of this computer, such as a buffer with no name.
pub(in crate::lsp) fn to_path(uri: &Uri) -> Option<PathBuf> {
    Url::parse(uri.as_ref()).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

/// `path` is absolute.
pub(super) fn of_path(path: &Path) -> Option<Uri> {
    Url::from_file_path(path).ok().map(|url| url.as_str().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drive_letter_is_read_in_each_spelling() {
        let expected = if cfg!(windows) { r"c:\my game\é#1.prop" } else { "/c:/my game/é#1.prop" };
        for drive in ["c:", "c%3A"] {
            let uri = Uri::from(format!("file:///{drive}/my%20game/%C3%A9%231.prop"));
            assert_eq!(to_path(&uri), Some(expected.into()));
        }
        assert_eq!(to_path(&of_path(expected.as_ref()).unwrap()), Some(expected.into()));
        assert_eq!(to_path(&"untitled:/a.prop".into()), None);
    }
}
