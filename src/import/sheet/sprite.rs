//! One picture out of a sheet.

use crate::base::geometry::Vec2;
use crate::fs::checksum;
use crate::import::unusable::Unusable;
use crate::raster::Image;

pub(super) const MAX_SPRITES: usize = 4096;
/// How far a backdrop's channels may be from those of the sheet's corner.
const BACKDROP_TOLERANCE: u8 = 24;

pub(crate) struct Sprite {
    pub name: String,
    pub image: Image,
    /// Where the image starts, in the coordinates that stay the same when the sprite is redrawn.
    pub corner: Vec2,
}

impl Sprite {
    pub fn checksum(&self) -> String {
        let place = format!("{} {} {}", self.corner.x, self.corner.y, self.image.width());
        checksum::of(&[place.as_bytes(), self.image.rgba()].concat())
    }
}

/// What a sheet has between its sprites.
#[derive(Clone, Copy)]
pub(super) struct Backdrop(pub [u8; 4]);

impl Backdrop {
    /// The colour of the corner, if the whole sheet is opaque.
    pub fn of(sheet: &Image) -> Self {
        let is_opaque = sheet.rows().flatten().all(|pixel| pixel[3] == u8::MAX);
        Self(if is_opaque { sheet.pixel(0, 0).unwrap_or_default() } else { [0; 4] })
    }

    pub fn is(self, pixel: [u8; 4]) -> bool {
        let is_like = self.0.iter().zip(pixel).all(|(a, b)| a.abs_diff(b) <= BACKDROP_TOLERANCE);
        if self.0[3] == 0 { pixel[3] == 0 } else { is_like }
    }

    pub fn fills(self, image: &Image) -> bool {
        image.rows().flatten().all(|pixel| self.is(*pixel))
    }
}

pub(super) fn too_many() -> Unusable {
    Unusable::because("it has more than the limit of 4,096 sprites")
}

/// Those cells of a grid that aren't empty, named by row and column.
pub(in crate::import) fn cells(sheet: &Image, [width, height]: [u32; 2]) -> Result<Vec<Sprite>, Unusable> {
    if !sheet.width().is_multiple_of(width) || !sheet.height().is_multiple_of(height) {
        return Err(Unusable::because(format!(
            "it is {} × {} px, which cells of {width} × {height} don't fill; if they have gaps, use --split islands",
            sheet.width(),
            sheet.height()
        )));
    }
    let rows = sheet.height() / height;
    let columns = sheet.width() / width;
    if (rows * columns) as usize > MAX_SPRITES {
        return Err(too_many());
    }
    let cell = |row: u32, column: u32| Sprite {
        name: format!("{}-{}", row + 1, column + 1),
        image: Image::from_fn(width, height, |x, y| {
            sheet.pixel(column * width + x, row * height + y).unwrap_or_default()
        }),
        corner: Vec2::ZERO,
    };
    let backdrop = Backdrop::of(sheet);
    let all = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    let sprites: Vec<_> =
        all.map(|(row, column)| cell(row, column)).filter(|it| !backdrop.fills(&it.image)).collect();
    if sprites.is_empty() { Err(Unusable::because("every cell is empty")) } else { Ok(sprites) }
}
