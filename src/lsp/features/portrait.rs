//! A prop in a hover: its picture, its size and its anchors.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::page::Page;
use crate::base::geometry::{Transform, snap, tidy};
use crate::base::words::counted;
use crate::lsp::workspace::Client;
use crate::model::prop::{Anchor, Prop};
use crate::picture::thumbnail;
use crate::raster::Image;

/// Pixels along the side of an image.
const IMAGE_SIDE: u32 = 128;
/// Dots along the side of a picture in Braille characters, each of which has two across and four down.
const DOTS: u32 = 56;
/// The bit of each dot of a Braille character, by row and column.
const DOT_BITS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
const BLANK_BRAILLE: u32 = 0x2800;
/// A pixel that is less opaque gets no dot.
const LEAST_ALPHA: u8 = 96;
/// How much darker a line is than what is around it, in the sum of red, green and blue.
const LINE_CONTRAST: i32 = 24;
const MAX_ANCHORS: usize = 12;

pub(super) fn add(page: &mut Page, prop: &Prop, client: &Client) {
    let size = match prop.painted_bounds(&Transform::IDENTITY) {
        Some(bounds) => format!("{:.0} × {:.0} px", bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y),
        None => "no art".into(),
    };
    page.paragraph(format!("{}: {size}, material {}", page.code(&prop.name), prop.material));
    let mut anchors = table(&prop.anchors);
    if client.shows_images && client.shows_markdown {
        let png = BASE64_STANDARD.encode(thumbnail(prop, IMAGE_SIDE).to_png());
        page.paragraph(format!("![Its picture](data:image/png;base64,{png})"));
        return page.block(&anchors);
    }
    // Side by side, since a terminal's hover has few lines.
    let mut picture = in_braille(&thumbnail(prop, DOTS));
    let width = picture.iter().map(|line| line.chars().count()).max().unwrap_or(0);
    let height = picture.len().max(anchors.len());
    picture.resize(height, String::new());
    anchors.resize(height, String::new());
    let line = |(dots, anchor)| format!("{dots:\u{2800}<width$}   {anchor}").trim_end().to_owned();
    page.block(&Vec::from_iter(picture.into_iter().zip(anchors).map(line)));
}

/// Such as `(12, -3.5), 90°`.
pub(super) fn placement(anchor: &Anchor) -> String {
    let [x, y, degrees] =
        [anchor.position.x, anchor.position.y, anchor.rotation_deg].map(|it| tidy(snap(it, 0.1)));
    format!("({x}, {y}), {degrees}°")
}

fn table(anchors: &[Anchor]) -> Vec<String> {
    let (shown, others) = anchors.split_at(anchors.len().min(MAX_ANCHORS));
    let width = shown.iter().map(|anchor| anchor.id.len()).max().unwrap_or(0);
    let row = |anchor: &Anchor| format!("{:width$}  {:7}  {}", anchor.id, anchor.role, placement(anchor));
    let mut rows: Vec<_> = shown.iter().map(row).collect();
    if !others.is_empty() {
        rows.push(format!("and {}", counted(others.len(), "other anchor")));
    }
    rows
}

/// A pixel of the silhouette gets a dot, unless it is inside and darker than its neighbours. So lines show as gaps.
fn has_dot(image: &Image, x: u32, y: u32) -> bool {
    let brightness = |x, y| {
        let [r, g, b, alpha] = image.pixel(x, y)?;
        (alpha >= LEAST_ALPHA).then(|| i32::from(r) + i32::from(g) + i32::from(b))
    };
    let Some(own) = brightness(x, y) else { return false };
    let around = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
    let around: Option<i32> = around.into_iter().map(|(x, y)| brightness(x, y)).sum();
    around.is_none_or(|total| total / 4 - own < LINE_CONTRAST)
}

/// Without its margins.
fn in_braille(image: &Image) -> Vec<String> {
    let has_dot = |x, y| has_dot(image, x, y);
    let columns: Vec<_> = (0..DOTS).filter(|x| (0..DOTS).any(|y| has_dot(*x, y))).collect();
    let rows: Vec<_> = (0..DOTS).filter(|y| (0..DOTS).any(|x| has_dot(x, *y))).collect();
    let extent =
        |used: &[u32]| used.first().map_or(0, |first| *first)..used.last().map_or(0, |last| last + 1);
    let character = |left: u32, top: u32| {
        let mut code = BLANK_BRAILLE;
        for (y, bits) in (top..).zip(DOT_BITS) {
            code += (left..).zip(bits).filter(|(x, _)| has_dot(*x, y)).map(|(_, bit)| bit).sum::<u32>();
        }
        char::from_u32(code)
    };
    let line = |top| extent(&columns).step_by(2).filter_map(|left| character(left, top)).collect();
    extent(&rows).step_by(4).map(line).collect()
}
