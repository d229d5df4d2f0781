//! Themes: colours, sizes and fonts, resolved once and then read as plain fields.
//!
//! `themes/dark.json` is both the default theme and the schema: a key has the type that it has
//! there. Every fault in a user's theme falls back, so there is always a complete theme.

mod fonts;
pub(crate) mod lints;
mod read;
mod resolve;
mod tokens;

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use fonts::FontFiles;
pub(crate) use fonts::{FontChain, FontFile, is_invisible};
pub(crate) use tokens::{BubbleShape, Style, Tokens};

use crate::base::geometry::Color;
use crate::base::kind::FileKind;
use crate::base::words::keywords;
use crate::json::{Diagnostic, Document, Error, Finding, Findings, Node, Reading};
use crate::sources::{Locator, Memory, Roots};

keywords! {
    pub(crate) enum Bundled {
        Dark = "dark",
        Light = "light",
        HighContrast = "high-contrast",
    }
}

impl Bundled {
    fn text(self) -> &'static str {
        match self {
            Self::Dark => include_str!("../../../themes/dark.json"),
            Self::Light => include_str!("../../../themes/light.json"),
            Self::HighContrast => include_str!("../../../themes/high-contrast.json"),
        }
    }

    pub fn theme(self) -> Theme {
        let no_files = Roots::within(Arc::new(Memory::default()));
        let reading = Theme::read_at(&Document::new(self.text()), Path::new(""), &no_files);
        reading.value.expect("the bundled themes are valid")
    }
}

#[derive(Clone)]
pub(crate) struct Theme {
    tokens: Tokens,
    /// The same values as a tree, with the keys that mean nothing here too.
    tree: Value,
    font_files: FontFiles,
    checksum: u128,
}

impl Deref for Theme {
    type Target = Tokens;

    fn deref(&self) -> &Tokens {
        &self.tokens
    }
}

impl Theme {
    /// The stage's background, which a picture is drawn on.
    pub(crate) fn backdrop(&self) -> Color {
        self.stage.style.bg_color.opaque()
    }

    pub fn open(path: &Path, roots: &Roots) -> Result<(Self, Vec<Diagnostic>), Error> {
        Self::read_at(&roots.sources.open(FileKind::Theme, path)?, path, roots).usable(path)
    }

    /// For the text of a file at `path`. Its fonts are found from there, whatever roots a command is given.
    pub fn read_at(document: &Document, path: &Path, roots: &Roots) -> Reading<Self> {
        document.read(|root, findings| Self::read(root, findings, &roots.unset().locator(path)))
    }

    fn read(root: Node<'_>, findings: &mut Findings, locator: &Locator) -> Result<Self, Finding> {
        let defaults: Value =
            serde_json::from_str(Bundled::Dark.text()).expect("the default theme is plain JSON");
        let (loaded, font_files) = read::accepted(root.top_object("theme")?, &defaults, findings, locator);
        let tree = resolve::tree(&defaults, &loaded);
        let tokens = Tokens::deserialize(&tree).expect("only values of the default's types are accepted");
        let checksum = font_files.checksum_with(&tree.to_string());
        Ok(Self { tokens, tree, font_files, checksum })
    }

    /// Changes with any value, and with the content of any font.
    pub fn checksum(&self) -> u128 {
        self.checksum
    }

    /// The resolved values under a dotted path, or all of them for an empty one.
    pub fn resolved(&self, path: &str) -> Option<&Value> {
        path.split('.').filter(|key| !key.is_empty()).try_fold(&self.tree, |value, key| value.get(key))
    }

    /// The fonts for a component's text. `preset` overrides the component's own choice.
    pub fn font(&self, style: &Style, preset: Option<&str>) -> FontChain<'_> {
        self.font_chain(style, preset, fonts::Spacing::Fixed)
    }

    /// Like [`Theme::font`], for a speech bubble.
    pub fn speech_font(&self, style: &Style, preset: Option<&str>) -> FontChain<'_> {
        self.font_chain(style, preset, fonts::Spacing::Proportional)
    }

    /// That of the standard bubble.
    pub fn title_font(&self) -> FontChain<'_> {
        self.speech_font(&self.bubble(None).style, None)
    }

    fn font_chain(&self, style: &Style, preset: Option<&str>, spacing: fonts::Spacing) -> FontChain<'_> {
        let presets = &self.fonts.presets;
        let path_of = |id: &str| presets.get(id).map_or("", |preset| &preset.path);
        let chosen = match preset.filter(|id| presets.contains_key(*id)) {
            Some(id) => path_of(id),
            None if style.font_path.is_empty() => path_of(&style.font_preset),
            None => &style.font_path,
        };
        self.font_files.chain(&[chosen, path_of("ui"), &self.fonts.ui_font, &self.fonts.emoji_font], spacing)
    }
}

#[cfg(test)]
mod tests;
