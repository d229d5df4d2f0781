//! Comparing a fresh snapshot with its baseline.

use similar::TextDiff;

use super::artifact::Artifact;
use super::capture::{Snapshot, Subject};
use super::provenance::Provenance;
use crate::document::words::counted;
use crate::render::Image;
use crate::sim::summary;

const HIGHLIGHT: [u8; 4] = [255, 0, 128, 255];

pub(crate) struct Mismatch {
    pub summary: String,
    /// Those of expected, actual and difference that there are, under those names.
    pub views: Vec<(&'static str, Artifact)>,
}

pub(crate) enum Comparison {
    Same,
    /// The same, as far as a baseline from another revision can tell.
    Outdated,
    Different(Mismatch),
}

/// Pixels agree when no channel differs by more than `tolerance`.
pub(crate) fn compare(baseline: &[u8], actual: &Snapshot, now: &Provenance, tolerance: u8) -> Comparison {
    let Some((expected, then)) = actual.artifact.decode_like(baseline) else {
        let views = vec![("actual", actual.artifact.clone())];
        return Comparison::Different(Mismatch {
            summary: "the baseline is not a readable PNG".into(),
            views,
        });
    };
    let difference = match (&expected, &actual.artifact, &actual.subject) {
        (Artifact::Text(old), _, Subject::Timeline(played)) if then.simulation != now.simulation => {
            let (run, history) = &**played;
            let new = summary::text_as_of(then.simulation, run, history);
            let Some(difference) = texts(&without_hash(old), &without_hash(&new)) else {
                return Comparison::Outdated;
            };
            Some(difference)
        }
        (Artifact::Text(old), Artifact::Text(new), _) => texts(old, new),
        (Artifact::Picture(old), Artifact::Picture(new), _) => pictures(old, new, tolerance),
        _ => unreachable!("a baseline is decoded as the kind of its snapshot"),
    };
    let Some((mut summary, difference)) = difference else { return Comparison::Same };
    if let Some(blame) = now.blame(&then, !matches!(actual.subject, Subject::Prop)) {
        summary = format!("{summary}; {blame}");
    }
    let views = vec![("expected", expected), ("actual", actual.artifact.clone()), ("difference", difference)];
    Comparison::Different(Mismatch { summary, views })
}

fn without_hash(timeline: &str) -> String {
    format!("{}\n", timeline.rsplit_once(", hash ").map_or(timeline, |(rest, _hash)| rest))
}

fn texts(old: &str, new: &str) -> Option<(String, Artifact)> {
    if old == new {
        return None;
    }
    let line = old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count() + 2;
    let difference = TextDiff::from_lines(old, new).unified_diff().to_string();
    Some((format!("differs from line {line}"), Artifact::Text(difference)))
}

fn pictures(old: &Image, new: &Image, tolerance: u8) -> Option<(String, Artifact)> {
    if old == new {
        return None;
    }
    let (mut count, mut largest) = (0, 0);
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
        let [r, g, b, a] = new.pixel(x, y).unwrap_or_default().map(u32::from);
        let faded = (255 - (255 - (r + g + b) / 3) * a / 255 / 4) as u8;
        [faded, faded, faded, 255]
    });
    let sizes = [old, new].map(|image| format!("{} × {}", image.width(), image.height()));
    let summary = match count {
        _ if sizes[0] != sizes[1] => format!("was {}, is {}", sizes[0], sizes[1]),
        0 => return None,
        _ => format!("{} off, by up to {largest}", counted(count, "pixel")),
    };
    Some((summary, Artifact::Picture(difference)))
}
