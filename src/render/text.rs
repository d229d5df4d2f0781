//! Lines of text as outlines. Characters are set one by one, left to right, without shaping.

use skrifa::charmap::Charmap;
use skrifa::metrics::GlyphMetrics;
use skrifa::outline::{DrawSettings, OutlineGlyphCollection, OutlinePen};
use skrifa::prelude::{LocationRef, Size};
use skrifa::{FontRef, GlyphId, MetadataProvider};
use tiny_skia::{Path, PathBuilder};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthChar;

use super::canvas::Canvas;
use crate::geometry::{Color, Vec2, vec2};
use crate::theme::FontChain;

/// In font sizes: from one baseline to the next, and from the middle of a line to its baseline.
const LINE_HEIGHT: f64 = 1.3;
const BASELINE: f64 = 0.36;

/// Fonts at one size.
pub(crate) struct Typeface<'a> {
    fonts: Vec<Font<'a>>,
    size: f64,
}

/// The tables of one font, each looked up once.
struct Font<'a> {
    charmap: Charmap<'a>,
    metrics: GlyphMetrics<'a>,
    outlines: OutlineGlyphCollection<'a>,
}

impl<'a> Typeface<'a> {
    pub fn new(fonts: FontChain<'a>, size: f64) -> Self {
        let font = |file: &FontRef<'a>| Font {
            charmap: file.charmap(),
            metrics: file.glyph_metrics(Size::new(size as f32), LocationRef::default()),
            outlines: file.outline_glyphs(),
        };
        Self { fonts: fonts.iter().map(font).collect(), size }
    }

    pub fn line_height(&self) -> f64 {
        self.size * LINE_HEIGHT
    }

    /// Each visible character's font, glyph and offset, and the width of them all. A character that
    /// no font has is the first font's box.
    fn set(&self, text: &str) -> (Vec<(&Font<'a>, GlyphId, f64)>, f64) {
        let (mut glyphs, mut width, mut previous) = (Vec::new(), 0.0, 0.0);
        for c in text.chars().map(|c| if c.is_control() { ' ' } else { c }) {
            let found = self.fonts.iter().find_map(|font| Some((font, font.charmap.map(c)?)));
            let is_mark = c.width() == Some(0);
            let is_joiner =
                matches!(c, '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}');
            if is_joiner || (is_mark && found.is_none()) {
                continue;
            }
            let (font, glyph) = found.unwrap_or((&self.fonts[0], GlyphId::NOTDEF));
            let advance = f64::from(font.metrics.advance_width(glyph).unwrap_or(0.0));
            if is_mark {
                // A monospaced font draws its accents in a cell of their own, to be put over the last.
                glyphs.push((font, glyph, if advance > 0.0 { previous } else { width }));
            } else {
                glyphs.push((font, glyph, width));
                (previous, width) = (width, width + advance);
            }
        }
        (glyphs, width)
    }

    pub fn width(&self, text: &str) -> f64 {
        self.set(text).1
    }

    /// The longest start of `text` that fits, and at least one character.
    fn fitting<'t>(&self, text: &'t str, room: f64) -> &'t str {
        let mut used = 0.0;
        let overflow = text.grapheme_indices(true).find(|(at, grapheme)| {
            used += self.width(grapheme);
            *at > 0 && used > room
        });
        &text[..overflow.map_or(text.len(), |(at, _)| at)]
    }

    /// `text`, cut with an ellipsis if it is wider than `room`.
    pub fn shortened(&self, text: &str, room: f64) -> String {
        match self.fitting(text, room) {
            whole if whole.len() == text.len() => whole.into(),
            _ => format!("{}…", self.fitting(text, room - self.width("…")).trim_end()),
        }
    }

    /// Breaks text into lines at its line ends and between words, or inside a word that is too long.
    pub fn wrapped(&self, text: &str, room: f64, max_lines: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for mut rest in text.lines() {
            while lines.len() <= max_lines {
                let fits = self.fitting(rest, room);
                let breaks_a_word = fits.len() < rest.len() && !rest[fits.len()..].starts_with(' ');
                let end = fits.rfind(' ').filter(|at| breaks_a_word && *at > 0).unwrap_or(fits.len());
                lines.push(rest[..end].trim_end().to_owned());
                rest = rest[end..].trim_start();
                if rest.is_empty() {
                    break;
                }
            }
        }
        if lines.len() > max_lines {
            lines.truncate(max_lines);
            lines[max_lines - 1] = self.shortened(&format!("{}…", lines[max_lines - 1]), room);
        }
        lines
    }

    fn outline(&self, text: &str, center: Vec2) -> Option<Path> {
        let (glyphs, width) = self.set(text);
        let start = vec2((center.x - width / 2.0).round(), (center.y + self.size * BASELINE).round());
        let mut pen = Pen { path: PathBuilder::new(), x: 0.0, y: start.y as f32 };
        for (font, glyph, offset) in glyphs {
            pen.x = (start.x + offset) as f32;
            let settings = DrawSettings::unhinted(Size::new(self.size as f32), LocationRef::default());
            // A damaged glyph in a user's font leaves a gap.
            let _ = font.outlines.get(glyph).map(|outline| outline.draw(settings, &mut pen));
        }
        pen.path.finish()
    }

    /// Draws one line about its centre.
    pub fn draw(&self, canvas: &mut Canvas, text: &str, center: Vec2, color: Color) {
        if let Some(path) = self.outline(text, center) {
            canvas.fill_path(&path, color);
        }
    }
}

/// Turns a glyph's outline, which has Y up, into a path at a place on the canvas.
struct Pen {
    path: PathBuilder,
    x: f32,
    y: f32,
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.x + x, self.y - y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.x + x, self.y - y);
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.path.quad_to(self.x + cx, self.y - cy, self.x + x, self.y - y);
    }

    fn curve_to(&mut self, ax: f32, ay: f32, bx: f32, by: f32, x: f32, y: f32) {
        self.path.cubic_to(self.x + ax, self.y - ay, self.x + bx, self.y - by, self.x + x, self.y - y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
