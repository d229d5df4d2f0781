//! Text as outlines: measuring it, breaking it into lines, and drawing those.

use skrifa::MetadataProvider;
use skrifa::outline::{DrawSettings, OutlineGlyphCollection, OutlinePen};
use skrifa::prelude::{LocationRef, Size};
use unicode_bidi::{Direction, get_base_direction};
use unicode_segmentation::UnicodeSegmentation;

use super::node::{Content, Drawing, Segment, TextLine};
use super::shaping::{Glyph, Line, Shaper};
use crate::base::geometry::{Color, Transform, Vec2, vec2};
use crate::model::theme::{FontChain, FontFile};

/// In font sizes: from one baseline to the next, and from the middle of a line to its baseline.
const LINE_HEIGHT: f64 = 1.3;
const BASELINE: f64 = 0.36;

const LEFT_TO_RIGHT_MARK: &str = "\u{200e}";
const RIGHT_TO_LEFT_MARK: &str = "\u{200f}";

/// Fonts at one size.
pub(crate) struct Typeface<'a> {
    shaper: Shaper<'a>,
    /// For each font.
    outlines: Vec<OutlineGlyphCollection<'a>>,
    size: f64,
}

impl<'a> Typeface<'a> {
    pub fn new(fonts: FontChain<'a>, size: f64) -> Self {
        let outlines = fonts.0.iter().map(|font| font.tables.outline_glyphs()).collect();
        Self { shaper: Shaper::new(fonts, size), outlines, size }
    }

    pub fn line_height(&self) -> f64 {
        self.size * LINE_HEIGHT
    }

    pub fn width(&self, text: &str) -> f64 {
        self.shaper.line(text).width
    }

    /// The longest start of `text` that fits, and at least one character.
    fn fitting<'t>(&self, text: &'t str, room: f64) -> &'t str {
        let mut used = 0.0;
        for (at, grapheme) in text.grapheme_indices(true) {
            used += self.width(grapheme);
            if at > 0 && used > room {
                return &text[..at];
            }
        }
        text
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
            // Each line keeps the direction of its paragraph, whatever word it begins with.
            let mark = match get_base_direction(rest) {
                _ if rest.is_ascii() => "",
                Direction::Rtl => RIGHT_TO_LEFT_MARK,
                Direction::Ltr | Direction::Mixed => LEFT_TO_RIGHT_MARK,
            };
            while lines.len() <= max_lines {
                let end = line_end(rest, self.fitting(rest, room).len());
                lines.push(format!("{mark}{}", rest[..end].trim_end()));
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

    fn outline(&self, text: &str, center: Vec2) -> Vec<Segment> {
        let Line { glyphs, width } = self.shaper.line(text);
        let start = vec2((center.x - width / 2.0).round(), (center.y + self.size * BASELINE).round());
        glyphs.iter().flat_map(|glyph| self.glyph_outline(glyph, start + glyph.offset)).collect()
    }

    fn glyph_outline(&self, glyph: &Glyph, origin: Vec2) -> Vec<Segment> {
        let mut pen = Pen { segments: Vec::new(), x: origin.x as f32, y: origin.y as f32 };
        let settings = DrawSettings::unhinted(Size::new(self.size as f32), LocationRef::default());
        // A damaged glyph in a user's font leaves a gap.
        if let Some(outline) = self.outlines[glyph.font].get(glyph.id) {
            let _ = outline.draw(settings, &mut pen);
        }
        pen.segments
    }

    /// Draws lines one under another, about their centre.
    pub fn draw_lines(&self, drawing: &mut Drawing, lines: &[String], center: Vec2, color: Color) {
        let top = center.y - self.line_height() * (lines.len() as f64 - 1.0) / 2.0;
        for (row, line) in lines.iter().enumerate() {
            self.draw(drawing, line, vec2(center.x, top + self.line_height() * row as f64), color);
        }
    }

    /// Draws one line about its centre.
    pub fn draw(&self, drawing: &mut Drawing, text: &str, center: Vec2, color: Color) {
        let fonts = self.shaper.fonts.0.iter().map(|font| font.file.clone()).collect();
        let outlines = self.outline(text, center);
        let line = TextLine { text: text.into(), fonts, size: self.size, center, color, outlines };
        drawing.add(Content::Text(line), &Transform::IDENTITY);
    }
}

/// A line of text about (0, 0), for a medium that scales it.
pub(crate) struct Lettering {
    pub text: String,
    pub width: f64,
    pub glyphs: Vec<PlacedGlyph>,
    /// Those that its glyphs come from, the preferred one first.
    pub fonts: Vec<FontFile>,
    /// The y that is halfway between those fonts' ascent and their descent.
    pub middle: f64,
}

pub(crate) struct PlacedGlyph {
    pub origin: Vec2,
    /// About its origin.
    pub outline: Vec<Segment>,
}

impl TextLine {
    pub fn set_at(&self, size: f64) -> Lettering {
        let face = Typeface::new(FontChain::of(&self.fonts), size);
        let Line { glyphs, width } = face.shaper.line(&self.text);
        let start = vec2(-width / 2.0, size * BASELINE);
        let fonts = face.shaper.fonts.0.iter().enumerate();
        let used: Vec<_> =
            fonts.filter(|(place, _)| glyphs.iter().any(|glyph| glyph.font == *place)).collect();
        let metrics =
            used.iter().map(|(_, font)| font.tables.metrics(Size::new(size as f32), LocationRef::default()));
        let ascent = metrics.clone().map(|it| it.ascent).fold(0.0, f32::max);
        let descent = metrics.map(|it| it.descent).fold(0.0, f32::min);
        let placed = |glyph: &Glyph| PlacedGlyph {
            origin: start + glyph.offset,
            outline: face.glyph_outline(glyph, Vec2::ZERO),
        };
        Lettering {
            text: self.text.clone(),
            width,
            glyphs: glyphs.iter().map(placed).collect(),
            fonts: used.iter().map(|(_, font)| font.file.clone()).collect(),
            middle: start.y - f64::from(ascent + descent) / 2.0,
        }
    }
}

/// Where to end a line of which `fits` bytes have room. Scripts with spaces break at those, and Chinese and
/// Japanese wherever Unicode allows, which is never before a comma or a closing bracket.
fn line_end(text: &str, fits: usize) -> usize {
    if fits == text.len() || text[fits..].starts_with(' ') {
        return fits;
    }
    let is_unspaced = |c: char| matches!(c, '\u{200b}' | '\u{2e80}'..='\u{d7ff}' | '\u{f900}'..='\u{ffef}' | '\u{20000}'..='\u{3ffff}');
    let is_by_unspaced =
        |at: &usize| text[..*at].ends_with(is_unspaced) || text[*at..].starts_with(is_unspaced);
    // Whether a line may break depends on what follows, so a little more than fits is looked at.
    let seen = &text[..text.ceil_char_boundary(fits + 8)];
    let allowed = unicode_linebreak::linebreaks(seen).map(|(at, _)| at).take_while(|at| *at <= fits);
    let space = text[..fits].rfind(' ').filter(|at| *at > 0);
    space.max(allowed.filter(is_by_unspaced).last()).unwrap_or(fits)
}

/// Turns a glyph's outline, which has Y up, into segments at a place in the picture.
struct Pen {
    segments: Vec<Segment>,
    x: f32,
    y: f32,
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.segments.push(Segment::Move([self.x + x, self.y - y]));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.segments.push(Segment::Line([self.x + x, self.y - y]));
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.segments.push(Segment::Quad([self.x + cx, self.y - cy, self.x + x, self.y - y]));
    }

    fn curve_to(&mut self, ax: f32, ay: f32, bx: f32, by: f32, x: f32, y: f32) {
        self.segments.push(Segment::Cubic([
            self.x + ax,
            self.y - ay,
            self.x + bx,
            self.y - by,
            self.x + x,
            self.y - y,
        ]));
    }

    fn close(&mut self) {
        self.segments.push(Segment::Close);
    }
}
