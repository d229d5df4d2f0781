//! The sample library that is embedded in the binary.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

static FOLDERS: [(&str, Dir<'_>); 4] = [
    ("props", include_dir!("$CARGO_MANIFEST_DIR/props")),
    ("scenes", include_dir!("$CARGO_MANIFEST_DIR/scenes")),
    ("skits", include_dir!("$CARGO_MANIFEST_DIR/skits")),
    ("themes", include_dir!("$CARGO_MANIFEST_DIR/themes")),
];

/// Every sample's relative path and content, in path order.
pub(crate) fn files() -> Vec<(PathBuf, &'static [u8])> {
    fn collect(top: &Path, folder: &'static Dir<'_>, files: &mut Vec<(PathBuf, &'static [u8])>) {
        files.extend(folder.files().map(|file| (top.join(file.path()), file.contents())));
        for inner in folder.dirs() {
            collect(top, inner, files);
        }
    }
    let mut files = Vec::new();
    for (top, folder) in &FOLDERS {
        collect(Path::new(top), folder, &mut files);
    }
    files.sort();
    files
}
