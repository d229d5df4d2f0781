//! What lies over the picture of a film: its fade, its cards and its captions.

use super::node::{Drawing, Group};
use super::text::Typeface;
use crate::base::geometry::{Color, Rect, Transform, vec2};
use crate::film::Frame;
use crate::model::prop::Geometry;
use crate::model::scene::presentation::TitleKind;
use crate::model::theme::Theme;

/// Font sizes, as shares of the picture's short side.
const CARD_SIZE: f64 = 0.13;
const CAPTION_SIZE: f64 = 0.052;
/// The share of the picture's width that text may take, and of its height on a card.
const SAFE_SHARE: f64 = 0.84;
/// A card's text shrinks by this much until it fits, down to the size of a caption.
const SHRINKING: f64 = 0.88;
const MAX_CAPTION_LINES: usize = 4;
/// The share of the height that is left under captions. A phone puts its own controls over the foot of a tall picture.
const WIDE_FOOT: f64 = 0.06;
const TALL_FOOT: f64 = 0.14;
const CAPTION_BACKING: Color = Color::hex(0x000000c4);

/// Titles are drawn over the fade, and captions over a card.
pub(crate) fn titles(drawing: &mut Drawing, frame: &Frame, theme: &Theme) {
    if frame.darkness > 0.0 {
        drawing.begin(Group::Fade);
        cover(drawing, Color::BLACK.faded(frame.darkness));
    }
    let of_kind = |kind| frame.titles.iter().filter(move |(_, title)| title.kind == kind);
    if let Some((index, title)) = of_kind(TitleKind::Card).next_back() {
        drawing.begin(Group::Title(*index));
        card(drawing, &title.text, theme);
    }
    let size = drawing.bounds().size();
    let mut bottom = size.y * (1.0 - if size.y > size.x { TALL_FOOT } else { WIDE_FOOT });
    for (index, title) in of_kind(TitleKind::Caption).filter(|(_, title)| !title.text.trim().is_empty()) {
        if bottom > 0.0 {
            drawing.begin(Group::Title(*index));
            bottom = caption(drawing, &title.text, bottom, theme);
        }
    }
}

/// It reaches past the frame, for a game's window of another shape.
fn cover(drawing: &mut Drawing, color: Color) {
    let bounds = drawing.bounds();
    let everything = bounds.grown(2.0 * bounds.longest_side());
    drawing.fill(&Geometry::Polygon(everything.corners().into()), &Transform::IDENTITY, color);
}

fn card(drawing: &mut Drawing, text: &str, theme: &Theme) {
    cover(drawing, Color::BLACK);
    let bounds = drawing.bounds();
    let room = bounds.size() * SAFE_SHARE;
    let short_side = bounds.size().x.min(bounds.size().y);
    let longest_word = text.split_whitespace().max_by_key(|word| word.len()).unwrap_or_default();
    let mut size = short_side * CARD_SIZE;
    loop {
        let face = Typeface::new(theme.title_font(), size);
        let most_lines = ((room.y / face.line_height()) as usize).max(1);
        let fits = face.wrapped(text, room.x, most_lines + 1).len() <= most_lines
            && face.shortened(longest_word, room.x) == longest_word;
        if fits || size <= short_side * CAPTION_SIZE {
            return face.draw_lines(
                drawing,
                &face.wrapped(text, room.x, most_lines),
                bounds.center(),
                Color::WHITE,
            );
        }
        size *= SHRINKING;
    }
}

/// Returns the bottom of one that goes above it.
fn caption(drawing: &mut Drawing, text: &str, bottom: f64, theme: &Theme) -> f64 {
    let picture = drawing.bounds().size();
    let unit = picture.x.min(picture.y) * CAPTION_SIZE;
    let face = Typeface::new(theme.title_font(), unit);
    let lines = face.wrapped(text, picture.x * SAFE_SHARE, MAX_CAPTION_LINES);
    let width = lines.iter().map(|line| face.width(line)).fold(0.0, f64::max);
    let size = vec2(width, face.line_height() * lines.len() as f64) + vec2(1.2, 0.5) * unit;
    let backing = Rect::centered(vec2(picture.x / 2.0, bottom - size.y / 2.0), size);
    drawing.panel(backing, unit * 0.3, CAPTION_BACKING, None);
    face.draw_lines(drawing, &lines, backing.center(), Color::WHITE);
    backing.min.y - unit * 0.25
}
