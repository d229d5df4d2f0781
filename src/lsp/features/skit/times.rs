//! When each beat plays, and whether it passes.

use gen_lsp_types::{Contents, Hover, MarkupContent, MarkupKind};

use crate::check::beats;
use crate::lsp::features::playing::{Note, seconds};
use crate::lsp::workspace::File;
use crate::skit::Skit;
use crate::skit::book::Timing;
use crate::skit::script::{Beat, Deed};

/// There are none for a skit that has an error.
pub(in crate::lsp) fn notes(skit: &Skit, file: &File) -> Vec<Note> {
    let Some(staged) = &skit.staged else { return Vec::new() };
    let unmet = beats::unmet(&skit.script, &staged.book, &file.text.document, &staged.scene, None);
    let note = |(timing, beat): (&Timing, &Beat)| {
        let start = seconds(timing.ticks.start);
        let end = seconds(timing.ticks.end);
        let is_a_test = beat.parts.iter().any(|part| matches!(part.what, Deed::Expect(_)));
        let (brief, full) = match unmet.iter().find(|unmet| timing.span.contains(&unmet.index)) {
            Some(unmet) => (format!("{start}, failed"), unmet.message.clone()),
            None if is_a_test => (format!("{start}, passed"), format!("passed at {end}")),
            None if timing.ticks.is_empty() => (start.clone(), format!("at {start}")),
            None => (start.clone(), format!("from {start} to {end}")),
        };
        Note { span: timing.span.clone(), brief, full }
    };
    staged.book.timings.iter().zip(&skit.script.beats).map(note).collect()
}

pub(in crate::lsp) fn hover(file: &File, offset: usize, notes: &[Note]) -> Option<Hover> {
    let note = notes.iter().find(|note| note.span.contains(&offset))?;
    let contents =
        Contents::MarkupContent(MarkupContent { kind: MarkupKind::PlainText, value: note.full.clone() });
    Some(Hover { contents, range: Some(file.text.range(note.span.clone())) })
}
