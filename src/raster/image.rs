//! Finished pixels, and PNG.

use std::io::{BufRead, Cursor, Seek, Write};

use png::{BitDepth, ColorType, Compression, Decoder, Encoder, Transformations};

use crate::base::words::grouped;
use crate::json::limits;

/// 8-bit sRGB pixels with straight (not premultiplied) alpha.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) rgba: Vec<u8>,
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

    pub(crate) fn encoder<W: Write>(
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
            // It is the quickest filter to apply and to undo, and suits flat colours nearly as well as trying each.
            encoder.set_filter(png::Filter::Up);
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
        Self::decode(bytes, limits::IMAGE_SIDE).ok()
    }

    /// Like [`Image::from_png`], with another limit. The error is the cause.
    pub(crate) fn decode(bytes: &[u8], max_side: u32) -> Result<Self, String> {
        let unreadable = |error: png::DecodingError| format!("this is not a readable PNG: {error}");
        let mut decoder = Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
        let (width, height) = decoder.read_header_info().map_err(unreadable)?.size();
        if width.max(height) > max_side {
            return Err(format!(
                "it is {width} × {height} px, and the limit is {} px a side",
                grouped(max_side as usize)
            ));
        }
        let mut reader = decoder.read_info().map_err(unreadable)?;
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut samples).map_err(unreadable)?;
        let rgba = match frame.color_type {
            ColorType::Rgba => samples,
            _ => samples.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect(),
        };
        if (frame.width, frame.height, rgba.len()) != (width, height, width as usize * height as usize * 4) {
            return Err("its first frame doesn't fill the picture".into());
        }
        Ok(Self { width, height, rgba })
    }

    pub(crate) fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            for x in 0..width {
                pixels.push(pixel(x, y));
            }
        }
        Self { width, height, rgba: pixels.into_flattened() }
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[[u8; 4]]> {
        self.rgba.as_chunks().0.chunks(self.width as usize)
    }

    pub(crate) fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        (x < self.width && y < self.height).then(|| self.rgba.as_chunks().0[(y * self.width + x) as usize])
    }
}
