//! A canvas that will become block characters. A dot is one pixel wide, and one or two high.

use crate::base::geometry::{Color, Rect, Vec2};
use crate::raster::{Canvas, Image};

pub(super) struct DotCanvas {
    pub pixels: Canvas,
    size: [u32; 2],
    pub dot_height: u32,
    /// For each pixel, the colour that a limb gave it.
    limbs: Vec<Option<Color>>,
}

pub(super) struct DotImage {
    pub image: Image,
    /// For each pixel, whether it shows a limb that nothing was drawn over.
    pub is_limb: Vec<bool>,
}

impl DotCanvas {
    /// `size` is within the image limit.
    pub fn new(size @ [width, height]: [u32; 2], backdrop: Color, dot_height: u32) -> Self {
        let mut pixels = Canvas::filled(width, height, backdrop);
        pixels.thinnest = 1.0;
        Self { pixels, size, dot_height, limbs: vec![None; width as usize * height as usize] }
    }

    pub fn bounds(&self) -> Rect {
        self.pixels.bounds()
    }

    /// The places of a dot's pixels. One that is off the canvas has none.
    fn pixels_of(&self, dot: Vec2) -> impl Iterator<Item = usize> + use<> {
        let Self { size: [width, height], dot_height, .. } = *self;
        let is_inside =
            (0.0..width.into()).contains(&dot.x) && (0.0..(height / dot_height).into()).contains(&dot.y);
        let rows = if is_inside { 0..dot_height } else { 0..0 };
        rows.map(move |row| ((dot.y as u32 * dot_height + row) * width + dot.x as u32) as usize)
    }

    pub fn dot(&mut self, dot: Vec2, color: Color) {
        for pixel in self.pixels_of(dot) {
            self.pixels.set_pixel(pixel, color);
        }
    }

    pub fn limb_dot(&mut self, dot: Vec2, color: Color) {
        self.dot(dot, color);
        for pixel in self.pixels_of(dot) {
            self.limbs[pixel] = Some(color);
        }
    }

    pub fn finish(self) -> DotImage {
        let image = self.pixels.into_image();
        let shows = |(limb, pixel): (&Option<Color>, &[u8; 4])| {
            limb.is_some_and(|it| [it.r, it.g, it.b, 255] == *pixel)
        };
        let is_limb = self.limbs.iter().zip(image.rgba().as_chunks().0).map(shows).collect();
        DotImage { image, is_limb }
    }
}
