//! Reading a file of art.

use std::io::Read;

use encoding_rs::Encoding;
use flate2::read::MultiGzDecoder;

use super::unusable::Unusable;
use crate::base::geometry::Vec2;
use crate::json::limits;
use crate::raster::Image;

/// Pixels along a side of a PNG.
const MAX_SIDE: u32 = 4096;
const GZIP_SIGNATURE: &[u8] = b"\x1f\x8b";

pub(crate) enum Art {
    Svg(String),
    /// `corner` is where the picture starts in the art's coordinates, if it is cut from a sheet.
    Png {
        image: Image,
        corner: Vec2,
    },
}

impl Art {
    #[cfg(test)]
    pub fn png(bytes: &[u8]) -> Result<Self, Unusable> {
        Ok(Self::Png { image: Self::image(bytes)?, corner: Vec2::ZERO })
    }

    pub fn image(bytes: &[u8]) -> Result<Image, Unusable> {
        Image::decode(bytes, MAX_SIDE).map_err(Unusable::because)
    }

    /// The bytes of an SVG, which `.svgz` keeps compressed.
    pub fn unpacked(bytes: Vec<u8>) -> Result<Vec<u8>, Unusable> {
        if !bytes.starts_with(GZIP_SIGNATURE) {
            return Ok(bytes);
        }
        let mut unpacked = Vec::new();
        match MultiGzDecoder::new(&bytes[..]).take(limits::FILE_BYTES + 1).read_to_end(&mut unpacked) {
            Ok(size) if size as u64 <= limits::FILE_BYTES => Ok(unpacked),
            Ok(_) => Err(Unusable::because("unpacked, it is larger than the limit of 16 MiB")),
            Err(error) => Err(Unusable::because(format!("it can't be unpacked: {error}"))),
        }
    }

    /// The encoding that an XML declaration names. One that could be read as ASCII is not UTF-16, whatever it says.
    pub fn declared_encoding(xml: &[u8]) -> Option<&'static Encoding> {
        let declaration =
            xml.trim_ascii_start().strip_prefix(b"<?xml")?.split(|byte| *byte == b'>').next()?;
        let (_, rest) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
        Encoding::for_label(rest.split(['"', '\'']).nth(1)?.as_bytes()).map(Encoding::output_encoding)
    }
}
