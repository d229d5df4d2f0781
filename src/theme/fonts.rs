//! Font files. The system's fonts are never used, so text is the same on every machine.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use epaint_default_fonts::{HACK_REGULAR, NOTO_EMOJI_REGULAR};
use skrifa::{FontRef, MetadataProvider};
use xxhash_rust::xxh3::Xxh3Default;

/// Room for a whole CJK collection.
const MAX_FONT_BYTES: u64 = 128 * 1024 * 1024;

/// Fonts to try in turn for each character. The embedded ones end it.
pub(crate) type FontChain<'a> = Vec<FontRef<'a>>;

/// The fonts that a theme names, each loaded once, by their paths as written.
#[derive(Clone, Default)]
pub(super) struct FontFiles(BTreeMap<String, Arc<[u8]>>);

impl FontFiles {
    pub fn load(&mut self, written: &str, file: &Path) -> io::Result<()> {
        if self.0.contains_key(written) {
            return Ok(());
        }
        let metadata = fs::metadata(file)?;
        let held: u64 = self.0.values().map(|bytes| bytes.len() as u64).sum();
        if !metadata.is_file() || held + metadata.len() > MAX_FONT_BYTES {
            return Err(io::Error::other(
                "it is not a file, or takes the theme's fonts over the limit of 128 MiB",
            ));
        }
        let bytes = fs::read(file)?;
        if !FontRef::from_index(&bytes, 0).is_ok_and(|font| font.outline_glyphs().format().is_some()) {
            return Err(io::Error::other("it is not a TrueType or OpenType font with outlines"));
        }
        self.0.insert(written.into(), bytes.into());
        Ok(())
    }

    pub fn checksum_with(&self, text: &str) -> u128 {
        let mut hasher = Xxh3Default::new();
        hasher.update(text.as_bytes());
        self.0.values().for_each(|font| hasher.update(font));
        hasher.digest128()
    }

    pub fn chain(&self, paths: &[&str]) -> FontChain<'_> {
        let loaded = paths.iter().filter_map(|path| self.0.get(*path)).map(|bytes| &bytes[..]);
        loaded
            .chain([HACK_REGULAR, NOTO_EMOJI_REGULAR])
            .filter_map(|bytes| FontRef::from_index(bytes, 0).ok())
            .collect()
    }
}
