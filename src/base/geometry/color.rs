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

/// The names that Godot gives other colours than CSS does. It has those of CSS after `web`.
const GODOT_NAMES: [(&str, u32); 6] = [
    ("gray", 0xbebebeff),
    ("grey", 0xbebebeff),
    ("green", 0x00ff00ff),
    ("maroon", 0xb03060ff),
    ("purple", 0xa020f0ff),
    ("transparent", 0xffffff00),
];

impl Color {
    /// Like [`Color::parse`], and also reads Godot's names, such as `red`, `SKY_BLUE` and `dark orange`.
    pub(crate) fn parse_or_name(text: &str) -> Option<Self> {
        Self::parse(text).or_else(|| Self::named(text))
    }

    fn named(text: &str) -> Option<Self> {
        let name = text.replace([' ', '_', '-'], "").to_ascii_lowercase();
        let godots_own = |name: &str| GODOT_NAMES.iter().find(|(known, _)| *known == name);
        if let Some((_, rgba)) = godots_own(&name) {
            return Some(Self::hex(*rgba));
        }
        if !name.bytes().all(|letter| letter.is_ascii_lowercase()) {
            return None;
        }
        let css_name = name.strip_prefix("web").filter(|rest| godots_own(rest).is_some()).unwrap_or(&name);
        let color = color::parse_color(css_name).ok()?.to_alpha_color::<color::Srgb>();
        Some(Self::hex(u32::from_be_bytes(color.to_rgba8().to_u8_array())))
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
    fn names_are_godots() {
        for (name, rgba) in [
            ("red", 0xff0000ff),
            ("SKY_BLUE", 0x87ceebff),
            ("Dark Orange", 0xff8c00ff),
            ("green", 0x00ff00ff),
            ("web_green", 0x008000ff),
            ("transparent", 0xffffff00),
            ("bad", 0xbbaaddff),
        ] {
            assert_eq!(Color::parse_or_name(name), Some(Color::hex(rgba)), "{name}");
        }
        for text in ["", "none", "webred", "rgb(1, 2, 3)", "#red", "réd"] {
            assert_eq!(Color::parse_or_name(text), None, "{text}");
        }
    }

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
