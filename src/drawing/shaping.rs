//! Turning a line of text into placed glyphs: bidirectional order, a font for each character, and shaping.

use harfrust::{Buffer, Direction, ShapeOptions, ShaperFont};
use skrifa::prelude::{LocationRef, Size};
use skrifa::{GlyphId, MetadataProvider};
use unicode_bidi::ParagraphBidiInfo;
use unicode_normalization::UnicodeNormalization;
use unicode_script::{Script, UnicodeScript};
use unicode_segmentation::UnicodeSegmentation;

use crate::base::geometry::{Vec2, vec2};
use crate::model::theme::{FontChain, is_invisible};

pub(super) struct Glyph {
    /// Its font's place in the chain.
    pub font: usize,
    pub id: GlyphId,
    /// From the left end of the baseline.
    pub offset: Vec2,
}

#[derive(Default)]
pub(super) struct Line {
    pub glyphs: Vec<Glyph>,
    pub width: f64,
}

/// A stretch of one direction, font and script.
struct Run {
    text: String,
    font: usize,
    script: Option<Script>,
}

/// Fonts at one size.
pub(super) struct Shaper<'a> {
    pub fonts: FontChain<'a>,
    size: f64,
}

impl<'a> Shaper<'a> {
    pub fn new(fonts: FontChain<'a>, size: f64) -> Self {
        Self { fonts, size }
    }

    /// Left to right, as it is seen.
    pub fn line(&self, text: &str) -> Line {
        let text: String = text.nfc().map(|c| if c.is_control() { ' ' } else { c }).collect();
        let mut line = Line::default();
        // The bidirectional algorithm panics on an empty paragraph.
        if text.is_empty() {
            return line;
        }
        let (levels, ranges) = ParagraphBidiInfo::new(&text, None).visual_runs(0..text.len());
        for range in ranges {
            let is_rtl = levels[range.start].is_rtl();
            let mut runs = self.runs(&text[range]);
            if is_rtl {
                runs.reverse();
            }
            for run in runs {
                self.shape(&run, is_rtl, &mut line);
            }
        }
        line
    }

    /// In the order of the text. Spaces and punctuation belong to the script around them.
    fn runs(&self, text: &str) -> Vec<Run> {
        let mut runs = Vec::<Run>::new();
        for grapheme in text.graphemes(true) {
            let mut scripts = grapheme.chars().map(|c| c.script());
            let script = scripts
                .find(|script| !matches!(script, Script::Common | Script::Inherited | Script::Unknown));
            let font = match runs.last() {
                Some(run) if grapheme.chars().all(is_invisible) => run.font,
                _ => self.fonts.font_for(grapheme),
            };
            let suits = |run: &&mut Run| {
                run.font == font && run.script.zip(script).is_none_or(|(ours, its)| ours == its)
            };
            match runs.last_mut().filter(suits) {
                Some(run) => {
                    run.text.push_str(grapheme);
                    run.script = run.script.or(script);
                }
                None => runs.push(Run { text: grapheme.into(), font, script }),
            }
        }
        runs
    }

    fn shape(&self, run: &Run, is_rtl: bool, line: &mut Line) {
        let font = &self.fonts.0[run.font];
        let mut buffer = Buffer::new();
        // A skin tone that the font lacks would show as a box.
        for (at, c) in
            run.text.char_indices().filter(|(_, c)| !is_skin_tone(*c) || font.charmap.map(*c).is_some())
        {
            buffer.push(c.into(), at as u32);
        }
        buffer.set_direction(if is_rtl { Direction::RightToLeft } else { Direction::LeftToRight });
        buffer.guess_segment_properties();
        harfrust::shape(&ShaperFont::new(font.shaping), &mut buffer, ShapeOptions::new())
            .expect("the OpenType shaper takes any font, and text whose direction is set");
        let scale = self.size
            / f64::from(font.tables.metrics(Size::unscaled(), LocationRef::default()).units_per_em.max(1));
        for (info, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let id = GlyphId::new(info.glyph_id);
            let shift = vec2(position.x_offset.into(), -f64::from(position.y_offset)) * scale;
            line.glyphs.push(Glyph { font: run.font, id, offset: vec2(line.width, 0.0) + shift });
            line.width += f64::from(position.x_advance) * scale;
        }
    }
}

fn is_skin_tone(c: char) -> bool {
    ('\u{1f3fb}'..='\u{1f3ff}').contains(&c)
}
