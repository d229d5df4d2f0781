//! Merging and marking conflicts line by line, as git does.

use encoding_rs::mem::{decode_latin1, encode_latin1_lossy};
use similar::{DiffTag, MergeResolution, TextDiff, TextMerge};

use super::sides::{Conflict, Side, Versions};

/// Keeps every byte, in whatever encoding.
pub(super) fn merge(
    versions: Versions<&[u8]>,
    winner: Option<Side>,
    marker_size: u16,
) -> (Vec<u8>, Vec<Conflict>) {
    let texts = versions.map(decode_latin1);
    let mut merged = TextMerge::from_lines(&*texts.base, &*texts.ours, &*texts.theirs);
    merged.conflict_marker_size(marker_size.into()).labels("base", "ours", "theirs");
    let Some(winner) = winner else {
        let conflicts = merged.conflicts().map(|region| Conflict {
            place: format!("line {} of ours", region.ours_range().start + 1),
            message: "both sides change it".into(),
        });
        return (encode_latin1_lossy(&merged.to_string()).into_owned(), conflicts.collect());
    };
    let mut text = String::new();
    for region in merged.regions() {
        if region.resolution() == MergeResolution::Theirs || (region.is_conflict() && winner == Side::Theirs)
        {
            text.extend(region.theirs_range().filter_map(|line| merged.theirs_line(line)));
        } else {
            text.extend(region.ours_range().filter_map(|line| merged.ours_line(line)));
        }
    }
    (encode_latin1_lossy(&text).into_owned(), Vec::new())
}

/// Puts git's conflict markers round each run of lines in which two texts differ.
pub(super) fn with_markers(ours: &str, theirs: &str, marker_size: u16) -> String {
    let newline = if ours.contains("\r\n") { "\r\n" } else { "\n" };
    let lines = TextDiff::from_lines(ours, theirs);
    let [our_lines, their_lines] =
        [lines.iter_old_slices().collect::<Vec<_>>(), lines.iter_new_slices().collect()];
    let with_line_end = |lines: &[&str]| match lines.concat() {
        text if text.is_empty() || text.ends_with(['\n', '\r']) => text,
        text => text + newline,
    };
    let [start, middle, end] = ["<", "=", ">"].map(|sign| sign.repeat(marker_size.into()));
    let mut text = String::new();
    for (tag, old, new) in lines.ops().iter().map(|op| op.as_tag_tuple()) {
        if tag == DiffTag::Equal {
            text += &our_lines[old].concat();
        } else {
            let ours = with_line_end(&our_lines[old]);
            let theirs = with_line_end(&their_lines[new]);
            text += &format!("{start} ours{newline}{ours}{middle}{newline}{theirs}{end} theirs{newline}");
        }
    }
    text
}
