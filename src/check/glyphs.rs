//! Warning of characters in speech and titles that no font has.

use std::collections::BTreeSet;

use crate::json::{Diagnostic, Document};
use crate::model::scene::{lints, mentions};
use crate::model::theme::Theme;

/// A file with more missing characters lacks a whole script, which these already show.
const MAX_NAMED: usize = 200;

/// Whether a file could hold more than ASCII, which the embedded fonts have.
pub(super) fn may_be_missing(document: &Document) -> bool {
    !document.text().is_ascii() || document.text().contains("\\u")
}

/// One warning for each such character, where it is first said.
pub(crate) fn missing_glyphs(document: &Document, theme: &Theme) -> Vec<Diagnostic> {
    let reading = document.read(|root, findings| {
        let mut named = BTreeSet::new();
        let spoken = mentions::speeches(root).into_iter().map(|speech| {
            let visual = |key| speech.child("visual")?.text(key);
            (speech, theme.speech_font(&theme.bubble(visual("bubble_style")).style, visual("font_preset")))
        });
        let titles = root.as_object().into_iter().flat_map(|scene| scene.children("titles"));
        for (holder, fonts) in spoken.chain(titles.map(|title| (title, theme.title_font()))) {
            let Some(text) = holder.get("text") else { continue };
            for c in text.as_str().unwrap_or_default().chars().filter(|c| !c.is_ascii() && fonts.lacks(*c)) {
                if named.len() < MAX_NAMED && named.insert(c) {
                    let problem =
                        format!("no font has \"{c}\" (U+{:04X}), so it is drawn as a box", u32::from(c));
                    findings.push(lints::MISSING_GLYPH.at(
                        text.span(),
                        problem,
                        "name a font that has it in the theme",
                    ));
                }
            }
        }
        Ok(())
    });
    reading.diagnostics.into_iter().filter(|found| found.rule == &lints::MISSING_GLYPH).collect()
}
