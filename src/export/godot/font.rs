//! A font as a Godot resource, which needs no import.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::resource;
use crate::model::theme::FontFile;

/// Godot draws the glyphs of a distance field a fifteenth too large, though it spaces them rightly.
const GLYPH_SCALE: f64 = 15.0 / 16.0;

/// As a distance field it is sharp at any zoom. Without the system's fonts it is the same on every machine.
pub(super) fn font(font: &FontFile) -> String {
    let properties = format!(
        "data = PackedByteArray(\"{}\")\n\
         multichannel_signed_distance_field = true\n\
         allow_system_fallback = false\n\
         hinting = 0\n\
         cache/0/transform = Transform2D({GLYPH_SCALE}, 0, 0, {GLYPH_SCALE}, 0, 0)\n",
        BASE64_STANDARD.encode(font.bytes())
    );
    resource::file("FontFile", &properties)
}
