//! Font files. The system's fonts are never used, so text is the same on every machine.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, LazyLock};

use epaint_default_fonts::{HACK_REGULAR, NOTO_EMOJI_REGULAR};
use skrifa::charmap::Charmap;
use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider};
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::Xxh3Default;

use crate::json::lfs;
use crate::sources::Locator;

/// Room for a whole CJK collection.
const MAX_FONT_BYTES: u64 = 128 * 1024 * 1024;

/// A font file, with what shaping has worked out about it so far.
#[derive(Clone)]
pub(crate) struct FontFile {
    bytes: Arc<dyn AsRef<[u8]> + Send + Sync>,
    shaping: harfrust::Font,
}

impl PartialEq for FontFile {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.bytes, &other.bytes) || self.bytes() == other.bytes()
    }
}

impl FontFile {
    fn new(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Option<Self> {
        let bytes: Arc<dyn AsRef<[u8]> + Send + Sync> = Arc::new(bytes);
        FontRef::from_index((*bytes).as_ref(), 0).ok()?.outline_glyphs().format()?;
        Some(Self { shaping: harfrust::Font::new(bytes.clone(), 0)?, bytes })
    }

    pub fn bytes(&self) -> &[u8] {
        (*self.bytes).as_ref()
    }

    /// Empty if the font gives none.
    pub fn family(&self) -> String {
        let name = self.font().and_then(|font| {
            Some(font.tables.localized_strings(StringId::FAMILY_NAME).english_or_first()?.to_string())
        });
        name.unwrap_or_default()
    }

    fn font(&self) -> Option<Font<'_>> {
        let tables = FontRef::from_index(self.bytes(), 0).ok()?;
        Some(Font { charmap: tables.charmap(), tables, shaping: &self.shaping, file: self })
    }
}

/// The Latin, Greek and Cyrillic that Hack lacks, such as Vietnamese. It was cut from Noto Sans Mono by
/// `pyftsubset --unicodes=U+20-7E,U+A0-24F,U+2B0-52F,U+1E00-1FFF,U+20AB --no-hinting
/// --layout-features=ccmp,mark,mkmk --name-IDs=*`.
const NOTO_SANS_MONO: &[u8] = include_bytes!("NotoSansMono-Subset.ttf");

/// For speech and titles. It was cut from Inter by `pyftsubset --no-hinting --layout-features=ccmp,kern,mark,mkmk
/// --unicodes=U+20-7E,U+A0-24F,U+2B0-52F,U+1E00-1EFF,U+2010-2027,U+2030-203A,U+20A9-20BF,U+2116,U+2122,U+2212
/// --name-IDs=*` and `fonttools varLib.instancer wght=600 opsz=14 --remove-overlaps --update-name-table`. Godot's
/// distance fields need outlines that don't overlap.
const INTER: &[u8] = include_bytes!("Inter-SemiBold-Subset.ttf");

static PROPORTIONAL: LazyLock<Option<FontFile>> = LazyLock::new(|| FontFile::new(INTER));

/// Which of the embedded fonts comes first.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spacing {
    Fixed,
    Proportional,
}

static EMBEDDED: LazyLock<Vec<FontFile>> = LazyLock::new(|| {
    [HACK_REGULAR, NOTO_EMOJI_REGULAR, NOTO_SANS_MONO].into_iter().filter_map(FontFile::new).collect()
});

pub(crate) struct Font<'a> {
    pub tables: FontRef<'a>,
    pub charmap: Charmap<'a>,
    pub shaping: &'a harfrust::Font,
    pub file: &'a FontFile,
}

impl Font<'_> {
    /// A letter with accents can also be put together from its parts.
    fn has(&self, c: char) -> bool {
        let has = |c| self.charmap.map(c).is_some();
        is_invisible(c) || has(c) || [c].into_iter().nfd().all(has)
    }
}

/// Whether a character only joins, directs, spaces or varies others, and so needs no glyph.
pub(crate) fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
        || matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{1f3fb}'..='\u{1f3ff}' | '\u{e0000}'..='\u{e0fff}')
}

/// Fonts to try in turn for each character. The embedded ones come last.
pub(crate) struct FontChain<'a>(pub Vec<Font<'a>>);

impl<'a> FontChain<'a> {
    pub fn of(files: &'a [FontFile]) -> Self {
        Self(files.iter().filter_map(FontFile::font).collect())
    }

    pub fn lacks(&self, c: char) -> bool {
        !c.is_whitespace() && !self.0.iter().any(|font| font.has(c))
    }

    /// The place of the first font that has all of a character and its marks, or else the character.
    pub fn font_for(&self, grapheme: &str) -> usize {
        let with_all = self.0.iter().position(|font| grapheme.chars().all(|c| font.has(c)));
        let with_base = || {
            let base = grapheme.chars().next()?;
            self.0.iter().position(|font| font.has(base))
        };
        with_all.or_else(with_base).unwrap_or(0)
    }
}

/// The fonts that a theme names, each loaded once, by their paths as written.
#[derive(Clone, Default)]
pub(super) struct FontFiles(BTreeMap<String, FontFile>);

impl FontFiles {
    pub fn load(&mut self, written: &str, locator: &Locator) -> io::Result<()> {
        if self.0.contains_key(written) {
            return Ok(());
        }
        let held: u64 = self.0.values().map(|file| file.bytes().len() as u64).sum();
        let read = locator.sources.read(&locator.locate(written), MAX_FONT_BYTES - held);
        let bytes = read.map_err(|cause| match cause.kind() {
            io::ErrorKind::FileTooLarge => {
                io::Error::other("it takes the theme's fonts over the limit of 128 MiB")
            }
            _ => cause,
        })?;
        if lfs::is_pointer(&bytes) {
            return Err(io::Error::other(lfs::POINTER));
        }
        let font = FontFile::new(bytes);
        let font =
            font.ok_or_else(|| io::Error::other("it is not a TrueType or OpenType font with outlines"))?;
        self.0.insert(written.into(), font);
        Ok(())
    }

    pub fn checksum_with(&self, text: &str) -> u128 {
        let mut hasher = Xxh3Default::new();
        hasher.update(text.as_bytes());
        for font in self.0.values() {
            hasher.update(font.bytes());
        }
        hasher.digest128()
    }

    pub fn chain(&self, paths: &[&str], spacing: Spacing) -> FontChain<'_> {
        let loaded = paths.iter().filter_map(|path| self.0.get(*path));
        let proportional = if spacing == Spacing::Proportional { PROPORTIONAL.as_ref() } else { None };
        FontChain(loaded.chain(proportional).chain(&*EMBEDDED).filter_map(FontFile::font).collect())
    }
}
