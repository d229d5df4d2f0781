//! Finished pixels, and PNG.

use std::io::{BufRead, Cursor, Seek, Write};

use png::{BitDepth, ColorType, Compression, Decoder, Encoder, Transformations};

use crate::document::limits;

/// 8-bit sRGB pixels with straight (not premultiplied) alpha.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) rgba: Vec<u8>,
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({} × {})", self.width, self.height)
    }
}

impl Image {
    /// In pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Red, green, blue and alpha for each pixel, row by row from the top.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        self.encode(Compression::Fast, &[])
    }

    /// A PNG for keeping: slower to make, smaller, and with notes under keywords.
    pub(crate) fn to_small_png(&self, notes: &[(&str, &str)]) -> Vec<u8> {
        self.encode(Compression::Balanced, notes)
    }

    pub(super) fn encoder<W: Write>(
        out: W,
        width: u32,
        height: u32,
        compression: Compression,
    ) -> Encoder<'static, W> {
        let mut encoder = Encoder::new(out, width, height);
        encoder.set_color(ColorType::Rgba);
        encoder.set_depth(BitDepth::Eight);
        encoder.set_compression(compression);
        encoder
    }

    fn encode(&self, compression: Compression, notes: &[(&str, &str)]) -> Vec<u8> {
        let mut bytes = Vec::new();
        let write = |mut encoder: Encoder<'_, _>| {
            if !notes.is_empty() {
                // A picture that is kept is read far more often than written, and this is the quickest to undo.
                encoder.set_filter(png::Filter::Up);
            }
            for (keyword, note) in notes {
                encoder.add_itxt_chunk((*keyword).into(), (*note).into())?;
            }
            encoder.write_header()?.write_image_data(&self.rgba)
        };
        write(Self::encoder(&mut bytes, self.width, self.height, compression))
            .expect("the size matches the pixels, and memory takes every write");
        bytes
    }

    /// The note that a PNG has under a keyword.
    pub(crate) fn png_note(file: impl BufRead + Seek, keyword: &str) -> Option<String> {
        let reader = Decoder::new(file).read_info().ok()?;
        reader.info().utf8_text.iter().find(|chunk| chunk.keyword == keyword)?.get_text().ok()
    }

    /// Reads a PNG of any colour type, if it is sound and within the image limit.
    pub(crate) fn from_png(bytes: &[u8]) -> Option<Self> {
        let mut decoder = Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
        let mut reader = decoder.read_info().ok()?;
        let (width, height) = reader.info().size();
        let mut samples =
            vec![0; reader.output_buffer_size().filter(|_| width.max(height) <= limits::IMAGE_SIDE)?];
        let rgba = match reader.next_frame(&mut samples).ok()?.color_type {
            ColorType::Rgba => samples,
            _ => samples.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect(),
        };
        (rgba.len() == width as usize * height as usize * 4).then_some(Self { width, height, rgba })
    }

    pub(crate) fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        Self { width, height, rgba: places.flat_map(|(x, y)| pixel(x, y)).collect() }
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[[u8; 4]]> {
        self.rgba.as_chunks().0.chunks(self.width as usize)
    }

    pub(crate) fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        (x < self.width && y < self.height).then(|| self.rgba.as_chunks().0[(y * self.width + x) as usize])
    }
}
