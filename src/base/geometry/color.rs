//! sRGB colours with straight alpha.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, de};

/// An sRGB colour. It is displayed as `#RRGGBBAA`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity. The other three are not multiplied by it.
    pub a: u8,
}

impl Color {
    pub(crate) const BLACK: Self = Self::hex(0x000000ff);
    pub(crate) const WHITE: Self = Self::hex(0xffffffff);

    /// From `0xRRGGBBAA`.
    pub(crate) const fn hex(rgba: u32) -> Self {
        let [r, g, b, a] = rgba.to_be_bytes();
        Self { r, g, b, a }
    }

    pub(crate) fn opaque(self) -> Self {
        Self { a: u8::MAX, ..self }
    }

    /// With its alpha multiplied by `opacity`.
    pub(crate) fn faded(self, opacity: f64) -> Self {
        Self { a: (f64::from(self.a) * opacity).round() as u8, ..self }
    }

    /// This much of the way to another colour, keeping its own alpha.
    pub(crate) fn mixed(self, other: Self, amount: f64) -> Self {
        let mix = |a: u8, b: u8| (f64::from(a) + (f64::from(b) - f64::from(a)) * amount).round() as u8;
        Self { r: mix(self.r, other.r), g: mix(self.g, other.g), b: mix(self.b, other.b), ..self }
    }

    /// How light it is, from 0 to 255, by the weights of Rec. 601.
    pub(crate) fn luma(self) -> f64 {
        f64::from(299 * u32::from(self.r) + 587 * u32::from(self.g) + 114 * u32::from(self.b)) / 1000.0
    }

    /// Whether white shows on it better than black does.
    pub(crate) fn is_dark(self) -> bool {
        self.luma() < 128.0
    }

    /// Black or white, whichever shows on it.
    pub(crate) fn readable_ink(self) -> Self {
        if self.is_dark() { Self::WHITE } else { Self::BLACK }
    }

    /// Reads 3, 4, 6 or 8 hex digits, alpha last, with or without `#`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let digits = text.strip_prefix('#').unwrap_or(text);
        let short = matches!(digits.len(), 3 | 4);
        if !short && !matches!(digits.len(), 6 | 8) {
            return None;
        }
        let mut value = 0;
        for digit in digits.chars() {
            let digit = digit.to_digit(16)?;
            value = if short { (value << 8) | (digit * 0x11) } else { (value << 4) | digit };
        }
        Some(Self::hex(if matches!(digits.len(), 3 | 6) { (value << 8) | 0xff } else { value }))
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).ok_or_else(|| de::Error::custom("not a colour"))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02X}{:02X}{:02X}{:02X}", self.r, self.g, self.b, self.a)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_length_reads_with_alpha_last() {
        for (text, rgba) in
            [("#f80", 0xff8800ff), ("f808", 0xff880088), ("66CCff", 0x66ccffff), (" #8b5a2b40 ", 0x8b5a2b40)]
        {
            assert_eq!(Color::parse(text), Some(Color::hex(rgba)), "{text}");
        }
        for text in ["", "#", "#12345", "red", "+ff", "##fff", "éé", "#gggggg"] {
            assert_eq!(Color::parse(text), None, "{text}");
        }
    }
}
