//! CSS colours, in any colour space, as hexadecimal sRGB.

use color::{Rgba8, Srgb};

use super::losses::Losses;
use super::syntax;

/// The range of an sRGB channel, with room for the rounding of a colour that was converted from sRGB.
const GAMUT: std::ops::RangeInclusive<f32> = -0.02..=1.02;

pub(super) fn color(text: &str, losses: &mut Losses) -> Option<String> {
    if text.eq_ignore_ascii_case("currentcolor") {
        return Some("currentColor".into());
    }
    let light = text.strip_prefix("light-dark(").and_then(|both| syntax::split_once(both, ','));
    let text = light.map_or(text, |(light, _)| light.trim());
    let Ok(parsed) = color::parse_color(text) else {
        // usvg forgives some slips that CSS doesn't.
        return text.parse::<svgtypes::Color>().is_ok().then(|| text.into());
    };
    let srgb = parsed.to_alpha_color::<Srgb>();
    if !srgb.components.iter().all(|channel| GAMUT.contains(channel)) {
        losses.clip(text);
    }
    let Rgba8 { r, g, b, a } = srgb.to_rgba8();
    Some(format!("#{r:02x}{g:02x}{b:02x}{a:02x}"))
}

/// A fill or a stroke: a colour, a keyword, or a link that a colour may follow as its fallback.
pub(super) fn paint(text: &str, losses: &mut Losses) -> Option<String> {
    if text.eq_ignore_ascii_case("none") {
        return Some("none".into());
    }
    if let Some(color) = color(text, losses) {
        return Some(color);
    }
    if svgtypes::Paint::from_str(text).is_ok() {
        return Some(text.into());
    }
    // The second part is a link's fallback, or the same colour in an ICC profile.
    let (first, second) = syntax::split_once(text, ' ')?;
    if second.trim_start().starts_with("icc-color(") {
        return color(first, losses);
    }
    svgtypes::FuncIRI::from_str(first).ok()?;
    Some(format!("{first} {}", color(second.trim(), losses)?))
}
