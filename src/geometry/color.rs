//! sRGB colours with straight alpha.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Color {
    pub r: u8,
    pub g: u8,
    pub b: u8,
    pub a: u8,
}

impl Color {
    /// From `0xRRGGBBAA`.
    pub const fn hex(rgba: u32) -> Self {
        let [r, g, b, a] = rgba.to_be_bytes();
        Self { r, g, b, a }
    }

    /// Reads 3, 4, 6 or 8 hex digits, alpha last, with or without `#`.
    pub fn parse(text: &str) -> Option<Self> {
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
