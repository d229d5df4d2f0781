//! How two versions of a skit differ, by their lines. Comments, spacing and spellings that mean the same don't count.

use serde_json::{Value, json};
use similar::{Algorithm, capture_diff_slices};

use super::change::{Change, What, code};
use crate::model::scene::Scene;
use crate::skit::read::words::key_of;
use crate::skit::read::{Line, LineKind, Outline};

fn statements(text: &str) -> Vec<Line<'_>> {
    let mut lines = Outline::of(text).lines;
    lines.retain(|line| !matches!(line.kind, LineKind::Blank | LineKind::Comment));
    lines
}

/// The same for two lines that say the same.
fn meaning(line: &Line<'_>) -> String {
    match line.piece.colon().map(|at| line.piece.around(at)) {
        Some((head, rest)) => format!("{}: {}", key_of(&head.words()), rest.prose()),
        None if line.piece.prose().contains(['"', '/']) => line.piece.without_full_stop().prose(),
        None => key_of(&line.piece.words()),
    }
}

pub(super) fn compare(texts: [&str; 2], [before, after]: [&Scene; 2], changes: &mut Vec<Change>) {
    if before.contents().document == after.contents().document {
        return;
    }
    let [old, new] = texts.map(statements);
    let [old_meanings, new_meanings] = [&old, &new].map(|lines| Vec::from_iter(lines.iter().map(meaning)));
    for step in capture_diff_slices(Algorithm::Patience, &old_meanings, &new_meanings) {
        let (tag, gone, come) = step.as_tag_tuple();
        if tag != similar::DiffTag::Equal {
            let pairs = (0..gone.len().max(come.len()))
                .map(|at| [old[gone.clone()].get(at), new[come.clone()].get(at)]);
            changes.extend(pairs.filter_map(change));
        }
    }
}

fn change(lines: [Option<&Line<'_>>; 2]) -> Option<Change> {
    let shown = |line: &Line<'_>| code(line.piece.text);
    let (number, message) = match lines {
        [Some(old), Some(new)] => {
            (new.number, format!("line {}: {} is now {}", new.number, shown(old), shown(new)))
        }
        [None, Some(new)] => (new.number, format!("line {} is new: {}", new.number, shown(new))),
        [Some(old), None] => (old.number, format!("what was line {} is gone: {}", old.number, shown(old))),
        [None, None] => return None,
    };
    let [old, new] = lines.map(|line| line.map_or(Value::Null, |line| json!(line.piece.text)));
    Some(Change::new(What::Line, Some(&number.to_string()), None, old, new, message))
}
