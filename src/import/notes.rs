//! What an import says it has left out or approximated.

use crate::base::words::counted;

/// Adds a note such as "2 images left out", unless the count is zero.
pub(super) fn note_count(notes: &mut Vec<String>, count: usize, noun: &str, fate: &str) {
    if count > 0 {
        notes.push(format!("{} {fate}", counted(count, noun)));
    }
}
