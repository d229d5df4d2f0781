//! Where things will be once some files and folders have moved.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// From each moved file or folder to where it will be. The links in the folders of these paths are resolved.
#[derive(Default)]
pub(crate) struct Mapping(pub HashMap<PathBuf, PathBuf>);

impl Mapping {
    /// Where something will be, if it or a folder above it is moved.
    pub fn get(&self, place: &Path) -> Option<PathBuf> {
        place.ancestors().find_map(|above| {
            let below = place.strip_prefix(above).ok()?;
            Some(self.0.get(above)?.components().chain(below.components()).collect())
        })
    }

    pub fn apply(&self, place: &Path) -> PathBuf {
        self.get(place).unwrap_or_else(|| place.into())
    }
}
