//! Comparing a fresh snapshot with its baseline.

use similar::TextDiff;

use super::artifact::Artifact;
use super::capture::{FIRST_HASH, Snapshot, Subject};
use super::provenance::Provenance;
use super::seal;
use crate::base::words::counted;
use crate::raster::Image;

const HIGHLIGHT: [u8; 4] = [255, 0, 128, 255];
/// The line of a baseline that its text starts in. The first is the stamp.
const FIRST_LINE: usize = 2;

pub(crate) struct Mismatch {
    pub summary: String,
    /// Those of expected, actual and difference that there are, under those names.
    pub views: Vec<(&'static str, Artifact)>,
}

/// How two artifacts differ, in words and as a view.
struct Difference {
    summary: String,
    view: Artifact,
}

pub(crate) enum Comparison {
    Same,
    /// A timeline from another revision, which differs only in its hashes.
    Outdated,
    Different(Mismatch),
}

/// Pixels agree when no channel differs by more than `tolerance`.
pub(crate) fn compare(baseline: &[u8], actual: &Snapshot, now: &Provenance, tolerance: u8) -> Comparison {
    if let Artifact::Picture(picture) = &actual.artifact
        && seal::vouches_for(baseline, picture)
    {
        return Comparison::Same;
    }
    let Some((expected, then)) = actual.artifact.decode_like(baseline) else {
        let views = vec![("actual", actual.artifact.clone())];
        return Comparison::Different(Mismatch {
            summary: "the baseline is not a readable PNG".into(),
            views,
        });
    };
    let difference = match (&expected, &actual.artifact, &actual.subject) {
        (Artifact::Text(old), Artifact::Text(new), Subject::Timeline)
            if then.simulation != now.simulation =>
        {
            let Some(difference) = text_difference(&without_hashes(old), &without_hashes(new)) else {
                return Comparison::Outdated;
            };
            Some(difference)
        }
        (Artifact::Text(old), Artifact::Text(new), _) => text_difference(old, new),
        (Artifact::Picture(old), Artifact::Picture(new), _) => picture_difference(old, new, tolerance),
        _ => unreachable!("a baseline is decoded as the kind of its snapshot"),
    };
    let Some(Difference { mut summary, view }) = difference else { return Comparison::Same };
    let is_simulated = matches!(actual.subject, Subject::Frame | Subject::Timeline);
    if let Some(blame) = now.blame(&then, is_simulated) {
        summary = format!("{summary}; {blame}");
    }
    let views = vec![("expected", expected), ("actual", actual.artifact.clone()), ("difference", view)];
    Comparison::Different(Mismatch { summary, views })
}

fn without_hashes(timeline: &str) -> String {
    let after_first = timeline.strip_prefix(FIRST_HASH).and_then(|rest| rest.split_once("\n\n"));
    let timeline = after_first.map_or(timeline, |(_hash, rest)| rest);
    format!("{}\n", timeline.rsplit_once(", hash ").map_or(timeline, |(rest, _hash)| rest))
}

fn text_difference(old: &str, new: &str) -> Option<Difference> {
    if old == new {
        return None;
    }
    let pairs = old.lines().chain([""]).zip(new.lines().chain([""]));
    let mut differing = (FIRST_LINE..).zip(pairs).filter(|(_, (old, new))| old != new);
    let first = differing.clone().next();
    // A hash tells nobody what changed, so any other line is named first.
    let first_but_hash = differing.find(|(_, (old, _))| !old.starts_with(FIRST_HASH));
    let line = first_but_hash.or(first).map_or(FIRST_LINE, |(line, _)| line);
    let view = Artifact::Text(TextDiff::from_lines(old, new).unified_diff().to_string());
    Some(Difference { summary: format!("differs from line {line}"), view })
}

fn picture_difference(old: &Image, new: &Image, tolerance: u8) -> Option<Difference> {
    if old == new {
        return None;
    }
    let mut count = 0;
    let mut largest = 0;
    let difference = Image::from_fn(old.width().max(new.width()), old.height().max(new.height()), |x, y| {
        let distance = match (old.pixel(x, y), new.pixel(x, y)) {
            // The colour of a clear pixel means nothing, and optimizers change it.
            (Some([.., 0]), Some([.., 0])) => 0,
            (Some(a), Some(b)) => (0..4).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap_or(0),
            _ => u8::MAX,
        };
        largest = largest.max(distance);
        if distance > tolerance {
            count += 1;
            return HIGHLIGHT;
        }
        pale_grey(new.pixel(x, y).unwrap_or_default())
    });
    let [old_size, new_size] = [old, new].map(|image| format!("{} × {}", image.width(), image.height()));
    let summary = if old_size != new_size {
        format!("was {old_size}, is {new_size}")
    } else if count > 0 {
        format!("{} off, by up to {largest}", counted(count, "pixel"))
    } else {
        return None;
    };
    Some(Difference { summary, view: Artifact::Picture(difference) })
}

/// A pixel in grey, at a quarter of its strength on white, so that highlights stand out.
fn pale_grey(pixel: [u8; 4]) -> [u8; 4] {
    let [r, g, b, a] = pixel.map(u32::from);
    let darkness = (255 - (r + g + b) / 3) * a / 255;
    let level = (255 - darkness / 4) as u8;
    [level, level, level, 255]
}
