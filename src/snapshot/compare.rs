//! Comparing a fresh snapshot with its baseline.

use similar::TextDiff;

use super::artifact::Artifact;
use super::capture::{FIRST_HASH, Snapshot, Subject};
use super::provenance::Provenance;
use super::seal;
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
    if let (Artifact::Picture(picture), Subject::Still | Subject::Frame) = (&actual.artifact, &actual.subject)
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
        (Artifact::Text(old), _, Subject::Timeline(played)) if then.simulation != now.simulation => {
            let (run, history) = &**played;
            let new = summary::text_as_of(then.simulation, run, history);
            let Some(difference) = texts(&without_hashes(old), &without_hashes(&new)) else {
                return Comparison::Outdated;
            };
            Some(difference)
        }
        (Artifact::Picture(old), _, Subject::ReorderedSheet { in_file_order })
            if then == Provenance::UNRECORDED && pictures(old, in_file_order, tolerance).is_none() =>
        {
            return Comparison::Outdated;
        }
        (Artifact::Text(old), Artifact::Text(new), _) => texts(old, new),
        (Artifact::Picture(old), Artifact::Picture(new), _) => pictures(old, new, tolerance),
        _ => unreachable!("a baseline is decoded as the kind of its snapshot"),
    };
    let Some((mut summary, difference)) = difference else { return Comparison::Same };
    if let Some(blame) = now.blame(&then, matches!(actual.subject, Subject::Frame | Subject::Timeline(_))) {
        summary = format!("{summary}; {blame}");
    }
    let views = vec![("expected", expected), ("actual", actual.artifact.clone()), ("difference", difference)];
    Comparison::Different(Mismatch { summary, views })
}

fn without_hashes(timeline: &str) -> String {
    let after_first = timeline.strip_prefix(FIRST_HASH).and_then(|rest| rest.split_once("\n\n"));
    let timeline = after_first.map_or(timeline, |(_hash, rest)| rest);
    format!("{}\n", timeline.rsplit_once(", hash ").map_or(timeline, |(rest, _hash)| rest))
}

fn texts(old: &str, new: &str) -> Option<(String, Artifact)> {
    if old == new {
        return None;
    }
    // A hash tells nobody what changed, so any other line is named first.
    let differing = || {
        (2..).zip(old.lines().chain([""]).zip(new.lines().chain([""]))).filter(|(_, (old, new))| old != new)
    };
    let telling = differing().find(|(_, (old, _))| !old.starts_with(FIRST_HASH));
    let line = telling.or(differing().next()).map_or(2, |(line, _)| line);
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
