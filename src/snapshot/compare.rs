//! Comparing a fresh snapshot with its baseline.

use similar::TextDiff;

use super::Artifact;
use crate::document::words::counted;
use crate::render::Image;

const HIGHLIGHT: [u8; 4] = [255, 0, 128, 255];

pub(crate) struct Mismatch {
    pub summary: String,
    /// Those of expected, actual and difference that there are, under those names.
    pub views: Vec<(&'static str, Artifact)>,
}

/// `None` if they agree. Pixels agree when no channel differs by more than `tolerance`.
pub(crate) fn compare(baseline: &[u8], actual: &Artifact, tolerance: u8) -> Option<Mismatch> {
    let expected = actual.decode_like(baseline);
    let (summary, difference) = match (&expected, actual) {
        (Some(Artifact::Picture(old)), Artifact::Picture(new)) => pictures(old, new, tolerance)?,
        (Some(Artifact::Text(old)), Artifact::Text(new)) if old == new => return None,
        (Some(Artifact::Text(old)), Artifact::Text(new)) => {
            let line = old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count() + 2;
            (
                format!("differs from line {line}"),
                Artifact::Text(TextDiff::from_lines(old, new).unified_diff().to_string()),
            )
        }
        _ => {
            return Some(Mismatch {
                summary: "the baseline is not a readable PNG".into(),
                views: vec![("actual", actual.clone())],
            });
        }
    };
    Some(Mismatch {
        summary,
        views: vec![("expected", expected?), ("actual", actual.clone()), ("difference", difference)],
    })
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
