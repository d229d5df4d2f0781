//! Notes on the CSS that was ignored or approximated.

use std::collections::BTreeSet;

use super::syntax::Declaration;
use crate::base::escape::excerpt;
use crate::import::notes::note_count;

/// How many of the things that were ignored are quoted. The rest are counted.
const MAX_QUOTED: usize = 5;

#[derive(Default)]
pub(super) struct Losses {
    ignored: BTreeSet<String>,
    clipped_colors: BTreeSet<String>,
}

impl Losses {
    pub fn ignore(&mut self, Declaration { name, value, .. }: &Declaration<'_>) {
        self.ignored.insert(format!("\"{name}: {}\"", excerpt(value)));
    }

    pub fn ignore_rule(&mut self, head: &str) {
        self.ignored.insert(format!("the rule for \"{}\"", excerpt(head.trim())));
    }

    pub fn clip(&mut self, color: &str) {
        self.clipped_colors.insert(color.into());
    }

    pub fn note(&self, notes: &mut Vec<String>) {
        let quoted = self.ignored.iter().take(MAX_QUOTED);
        notes.extend(quoted.map(|what| format!("{what} is not understood, and is ignored")));
        note_count(notes, self.ignored.len().saturating_sub(MAX_QUOTED), "other style", "ignored as well");
        note_count(notes, self.clipped_colors.len(), "colour", "outside sRGB approximated");
    }
}
