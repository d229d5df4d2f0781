//! The sprites of a sheet that has no description: patches of pixels that don't touch.

use super::sprite::{Backdrop, MAX_SPRITES, Sprite, too_many};
use crate::base::geometry::{Rect, vec2};
use crate::import::unusable::Unusable;
use crate::raster::Image;

/// A patch with less than this share of a neighbour's pixels is a loose bit of it, such as a spark.
const BIT_SHARE: f64 = 0.1;
/// How near a loose bit is, as a share of the neighbour's size.
const BIT_REACH: f64 = 0.15;
/// Pixels of backdrop that are left around a sprite.
const MARGIN: f64 = 2.0;
/// A picture with this many sprites, each with at least [`BIT_SHARE`] of the largest's pixels, looks like a sheet.
const SHEET_SPRITES: usize = 4;

/// A sprite that has a prop, and keeps its number when others come and go.
pub(in crate::import) struct Known {
    pub number: usize,
    pub bounds: Rect,
}

struct Island {
    bounds: Rect,
    pixels: Vec<[u16; 2]>,
}

/// Numbered in reading order, after the known ones.
pub(in crate::import) fn islands(sheet: &Image, known: &[Known]) -> Result<Vec<Sprite>, Unusable> {
    let backdrop = Backdrop::of(sheet);
    let found = in_reading_order(with_bits_joined(patches(sheet, backdrop).ok_or_else(too_many)?));
    if found.is_empty() {
        return Err(Unusable::because("it has no sprite"));
    }
    let mut free: Vec<_> = known.iter().collect();
    let mut last = known.iter().map(|it| it.number).max().unwrap_or(0);
    let mut sprites = Vec::new();
    for island in found {
        let distance = |it: &&&Known| it.bounds.center().distance(island.bounds.center());
        let overlapping = free.iter().filter(|it| it.bounds.overlaps(Rect::at(island.bounds.center())));
        let number = match overlapping.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            Some(earlier) => earlier.number,
            None => last.saturating_add(1),
        };
        last = last.max(number);
        free.retain(|it| it.number != number);
        sprites.push(island.cut(sheet, backdrop, number));
    }
    Ok(sprites)
}

pub(in crate::import) fn note_if_sheet(image: &Image) -> Option<String> {
    let found = with_bits_joined(patches(image, Backdrop::of(image))?);
    let largest = found.first()?.pixels.len() as f64;
    let count = found.iter().filter(|it| it.pixels.len() as f64 >= largest * BIT_SHARE).count();
    (count >= SHEET_SPRITES)
        .then(|| format!("this looks like a sheet of {count} sprites; --split islands makes a prop of each"))
}

/// `None` if there are too many.
fn patches(sheet: &Image, backdrop: Backdrop) -> Option<Vec<Island>> {
    let width = sheet.width() as usize;
    let height = sheet.height() as usize;
    let mut unclaimed: Vec<_> = sheet.rows().flatten().map(|pixel| !backdrop.is(*pixel)).collect();
    let mut found = Vec::new();
    for start in 0..unclaimed.len() {
        if !std::mem::take(&mut unclaimed[start]) {
            continue;
        }
        let mut pixels = vec![[(start % width) as u16, (start / width) as u16]];
        let mut next = 0;
        while let Some([x, y]) = pixels.get(next).map(|pixel| pixel.map(usize::from)) {
            next += 1;
            for near_y in y.saturating_sub(1)..height.min(y + 2) {
                for near_x in x.saturating_sub(1)..width.min(x + 2) {
                    if std::mem::take(&mut unclaimed[near_y * width + near_x]) {
                        pixels.push([near_x as u16, near_y as u16]);
                    }
                }
            }
        }
        let centers = pixels.iter().map(|[x, y]| vec2(f64::from(*x) + 0.5, f64::from(*y) + 0.5));
        found.push(Island { bounds: Rect::around(centers)?.grown(0.5), pixels });
        if found.len() > MAX_SPRITES {
            return None;
        }
    }
    Some(found)
}

/// The largest first.
fn with_bits_joined(mut patches: Vec<Island>) -> Vec<Island> {
    patches.sort_by_key(|patch| std::cmp::Reverse(patch.pixels.len()));
    let mut islands: Vec<Island> = Vec::new();
    for patch in patches {
        let is_owner = |island: &&mut Island| {
            let is_inside = island.bounds.union(patch.bounds) == island.bounds;
            let is_small = (patch.pixels.len() as f64) < island.pixels.len() as f64 * BIT_SHARE;
            let reach = island.bounds.grown(island.bounds.longest_side() * BIT_REACH);
            is_inside || (is_small && reach.overlaps(patch.bounds))
        };
        let distance = |island: &Island| island.bounds.center().distance(patch.bounds.center());
        match islands.iter_mut().filter(is_owner).min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            Some(owner) => {
                owner.bounds = owner.bounds.union(patch.bounds);
                owner.pixels.extend(patch.pixels);
            }
            None => islands.push(patch),
        }
    }
    islands
}

/// A row is the highest island that is left, and all that start above its middle or have theirs above its foot.
fn in_reading_order(mut islands: Vec<Island>) -> Vec<Island> {
    islands.sort_by(|a, b| a.bounds.min.y.total_cmp(&b.bounds.min.y));
    let mut ordered = Vec::new();
    while let Some(top) = islands.first().map(|island| island.bounds) {
        let is_in_row =
            |it: &mut Island| it.bounds.min.y < top.center().y || it.bounds.center().y < top.max.y;
        let mut row: Vec<_> = islands.extract_if(.., is_in_row).collect();
        row.sort_by(|a, b| a.bounds.min.x.total_cmp(&b.bounds.min.x));
        ordered.extend(row);
    }
    ordered
}

impl Island {
    fn cut(&self, sheet: &Image, backdrop: Backdrop, number: usize) -> Sprite {
        let frame = self.bounds.grown(MARGIN);
        let width = frame.size().x as usize;
        let height = frame.size().y as usize;
        let mut pixels = vec![backdrop.0; width * height];
        for [x, y] in &self.pixels {
            let inside = vec2(f64::from(*x), f64::from(*y)) - frame.min;
            pixels[inside.y as usize * width + inside.x as usize] =
                sheet.pixel((*x).into(), (*y).into()).unwrap_or_default();
        }
        let image =
            Image::from_fn(width as u32, height as u32, |x, y| pixels[y as usize * width + x as usize]);
        Sprite { name: number.to_string(), image, corner: frame.min }
    }
}
