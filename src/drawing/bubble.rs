//! Speech bubbles.

use super::node::Drawing;
use super::text::Typeface;
use crate::base::geometry::{Color, Rect, Transform, Vec2, edges, vec2};
use crate::film::BubbleSizes;
use crate::model::prop::{Geometry, Stroke};
use crate::model::scene::Speech;
use crate::model::theme::{BubbleShape, Theme};

/// The widest line of text, in font sizes, and the most lines that a bubble shows.
const LINE_WIDTH: f64 = 10.0;
const MAX_LINES: usize = 10;
/// From the speaker's head to the text's box, in font sizes.
const TAIL: f64 = 1.15;
/// The gap to what a bubble makes way for: in the picture's pixels above or below it, and in font sizes beside it.
const GAP: f64 = 2.0;
const SIDE_GAP: f64 = 0.8;
/// How many of the nearest obstacles a bubble tries to go round, and how many it minds covering.
const MAX_DODGED: usize = 8;
const MAX_AVOIDED: usize = 4 * MAX_DODGED;

// What a place for a bubble costs, where moving it a pixel up or down costs 1.
/// For covering anything at all. It outweighs any move.
const COVERING_COST: f64 = 1e6;
/// For each square pixel that is covered.
const COVERED_AREA_COST: f64 = 10.0;
/// For each pixel sideways, which makes it less plain who speaks.
const SIDEWAYS_COST: f64 = 1.5;
/// For each pixel that it reaches below the top of its speaker's head.
const SINKING_COST: f64 = 2.0;

/// A bubble laid out on the picture.
pub(crate) struct Bubble<'a> {
    face: Typeface<'a>,
    lines: Vec<String>,
    shape: BubbleShape,
    /// The text with its padding.
    body: Rect,
    /// Where the tail points.
    tip: Vec2,
    radius: f64,
    /// The font size, which the spikes, puffs and tail are in proportion to.
    unit: f64,
    fill: Color,
    ink: Color,
    border: Stroke,
    is_displaced: bool,
}

impl<'a> Bubble<'a> {
    /// Above `head`, at `zoom` times the theme's sizes.
    pub fn new(speech: &Speech, head: Vec2, zoom: f64, theme: &'a Theme) -> Self {
        let look = theme.bubble(speech.visual.bubble_style.as_deref());
        let unit = theme.speech_size([speech.visual.size_preset.as_deref(), Some(&look.size_preset)]) * zoom;
        let face = Typeface::new(theme.speech_font(&look.style, speech.visual.font_preset.as_deref()), unit);
        let lines = face.wrapped(&speech.text, unit * LINE_WIDTH, MAX_LINES);
        let text = vec2(
            lines.iter().map(|line| face.width(line)).fold(unit, f64::max),
            face.line_height() * lines.len().max(1) as f64,
        );
        let size = text + vec2(2.0, 1.4) * (look.style.padding * zoom);
        let fill = speech.visual.color.unwrap_or(look.color);
        // An action may choose any colour, and its words must stay readable on it.
        let ink = match look.style.text_color {
            ink if ink.is_dark() != fill.is_dark() => ink,
            _ => fill.readable_ink(),
        };
        let mut bubble = Self {
            face,
            lines,
            shape: look.shape(),
            body: Rect::default(),
            tip: head - vec2(0.0, unit * 0.25),
            radius: look.style.corner_radius * zoom,
            unit,
            fill,
            ink,
            is_displaced: false,
            border: Stroke { color: look.style.border_color, width: look.style.border_width * zoom },
        };
        bubble.body = Rect::centered(head - vec2(0.0, unit * TAIL + bubble.fringe() + size.y / 2.0), size);
        bubble
    }

    /// How far the spikes or puffs stand out from the body.
    fn fringe(&self) -> f64 {
        match self.shape {
            BubbleShape::Burst => self.unit * 0.75,
            BubbleShape::Cloud => self.unit * 0.5,
            BubbleShape::Rounded | BubbleShape::Dashed => 0.0,
        }
    }

    pub fn bounds(&self) -> Rect {
        self.body.grown(self.fringe() + self.border.width)
    }

    /// Like [`Bubble::new`], and smaller if it would not fit the frame.
    pub fn fitting(speech: &Speech, head: Vec2, zoom: f64, frame: Rect, theme: &'a Theme) -> Self {
        let bubble = Self::new(speech, head, zoom, theme);
        let size = bubble.bounds().size();
        let room = frame.size();
        let share = (room.x / size.x).min(room.y / size.y);
        if share >= 1.0 { bubble } else { Self::new(speech, head, zoom * share.max(0.01) * 0.98, theme) }
    }

    /// Moves it into the frame, and as little as it takes to be off the other bubbles and off the faces.
    pub fn place(&mut self, bubbles: &[Rect], faces: &[Rect], frame: Rect) {
        let wanted = self.bounds().moved_into(frame);
        let mut obstacles: Vec<_> = bubbles.iter().chain(faces).copied().collect();
        let mut best = wanted;
        if obstacles.iter().any(|obstacle| obstacle.overlaps(wanted)) {
            obstacles.sort_by(|a, b| a.center().distance(self.tip).total_cmp(&b.center().distance(self.tip)));
            obstacles.truncate(MAX_AVOIDED);
            let places = self.places_beside(&obstacles, wanted, frame);
            let costs = places.into_iter().map(|place| (self.cost(place, wanted, &obstacles), place));
            best = costs.min_by(|(a, _), (b, _)| a.total_cmp(b)).map_or(wanted, |(_, place)| place);
            self.is_displaced = true;
        }
        self.body = Rect::centered(best.center(), self.body.size());
    }

    /// The places to try: on each axis, just clear of one of the first obstacles or as it is `wanted`.
    fn places_beside(&self, obstacles: &[Rect], wanted: Rect, frame: Rect) -> Vec<Rect> {
        let size = wanted.size();
        let side_gap = self.unit * SIDE_GAP;
        let nearest = || obstacles.iter().take(MAX_DODGED);
        let xs = nearest()
            .flat_map(|it| [it.min.x - size.x - side_gap, it.max.x + side_gap])
            .chain([wanted.min.x]);
        let ys = nearest().flat_map(|it| [it.min.y - size.y - GAP, it.max.y + GAP]).chain([wanted.min.y]);
        xs.flat_map(|x| ys.clone().map(move |y| Rect::sized(vec2(x, y), size).moved_into(frame))).collect()
    }

    fn cost(&self, place: Rect, wanted: Rect, obstacles: &[Rect]) -> f64 {
        let covered: f64 = obstacles.iter().map(|obstacle| obstacle.shared_area(place)).sum();
        let covering = if covered > 0.0 { COVERING_COST + COVERED_AREA_COST * covered } else { 0.0 };
        let moved = place.min - wanted.min;
        let sunk = (place.max.y - self.tip.y).max(0.0);
        covering + SIDEWAYS_COST * moved.x.abs() + moved.y.abs() + SINKING_COST * sunk
    }

    /// Whether it had to make way for something.
    pub fn is_displaced(&self) -> bool {
        self.is_displaced
    }

    /// The tail of a bubble that is beside its speaker, or below.
    fn draw_side_tail(&self, drawing: &mut Drawing, border: Option<Stroke>) {
        let inside = self.body.grown(-self.unit * 0.6);
        let mouth = self.tip + vec2(0.0, self.unit);
        let root = Rect::at(mouth).moved_into(inside).min;
        let Some(along) = (mouth - root).direction() else { return };
        let length =
            (root.distance(mouth) - self.unit).clamp(self.unit * 1.25, self.unit * 1.6 + self.fringe());
        let aside = along.perpendicular() * (self.unit * 0.5);
        let tail = Geometry::Polygon(vec![root + aside, root + along * length, root - aside]);
        drawing.draw(&tail, &Transform::IDENTITY, Some(self.fill), border);
    }

    pub fn draw(&self, drawing: &mut Drawing) {
        let view = &Transform::IDENTITY;
        let border = Some(self.border).filter(|border| border.width > 0.0);
        // Where the tail leaves the body.
        let root = vec2(
            self.tip.x.min(self.body.max.x - self.unit).max(self.body.min.x + self.unit),
            self.body.max.y,
        );
        if self.is_displaced && self.tip.y <= root.y && self.shape != BubbleShape::Cloud {
            self.draw_side_tail(drawing, border);
        }
        match self.shape {
            BubbleShape::Rounded => drawing.draw(&self.with_tail(root), view, Some(self.fill), border),
            BubbleShape::Dashed => {
                drawing.fill(&self.with_tail(root), view, self.fill.faded(0.82));
                let stroke = Stroke { color: self.ink.faded(0.75), width: self.border.width.max(1.0) };
                let inner = Geometry::Polygon(self.body.grown(-self.unit * 0.14).rounded(self.radius));
                drawing.dashed(&inner, view, stroke, [self.unit * 0.3, self.unit * 0.22]);
            }
            BubbleShape::Burst => drawing.draw(&self.burst(root), view, Some(self.fill), border),
            BubbleShape::Cloud => {
                drawing.draw(&self.cloud(), view, Some(self.fill), border);
                for puff in self.trail(root) {
                    drawing.draw(&puff, view, Some(self.fill), border);
                }
            }
        }
        self.face.draw_lines(drawing, &self.lines, self.body.center(), self.ink);
    }

    /// The two small puffs that a cloud has for a tail.
    fn trail(&self, root: Vec2) -> [Geometry; 2] {
        let start = root + vec2(self.unit * 0.4, self.fringe() + self.unit * 0.1);
        let puff = |along, radius: f64| Geometry::Circle {
            center: start.lerp(self.tip, along),
            radius: self.unit * radius,
        };
        [puff(0.3, 0.22), puff(0.9, 0.13)]
    }

    fn with_tail(&self, root: Vec2) -> Geometry {
        let mut outline = self.body.rounded(self.radius);
        // The bottom side runs right to left, between the third and the fourth corner.
        let bottom = outline.len() / 4 * 3;
        let aside = vec2(self.unit * 0.35, 0.0);
        if self.tip.y > root.y {
            outline.splice(bottom..bottom, [root + aside, self.tip, root - aside]);
        }
        Geometry::Polygon(outline)
    }

    /// Points about `spacing` font sizes apart around the body, clockwise.
    fn around(&self, spacing: f64) -> Vec<Vec2> {
        let outline = self.body.rounded(self.unit * 0.9);
        let sides: Vec<_> = edges(&outline).map(|(a, b)| (a, b, a.distance(b))).collect();
        let perimeter: f64 = sides.iter().map(|(.., length)| length).sum();
        let count = (perimeter / (self.unit * spacing)).round().clamp(6.0, 200.0);
        let at = |mut distance: f64| {
            for &(a, b, length) in &sides {
                distance -= length;
                if distance < 0.0 {
                    return b.lerp(a, -distance / length);
                }
            }
            outline[0]
        };
        (0..count as u32).map(|step| at(perimeter * f64::from(step) / count)).collect()
    }

    /// The spike that is nearest to `root` is the tail.
    fn burst(&self, root: Vec2) -> Geometry {
        const SPIKE_HEIGHTS: [f64; 3] = [1.0, 0.6, 0.85];
        let valleys = self.around(1.05);
        let distances = edges(&valleys).map(|(a, b)| a.lerp(b, 0.5).distance(root));
        let nearest = distances.enumerate().min_by(|(_, a), (_, b)| a.total_cmp(b));
        let tail = if self.tip.y > root.y { nearest.map(|(index, _)| index) } else { None };
        let spike = |(index, (a, b)): (usize, (Vec2, Vec2))| {
            let outward = -(b - a).perpendicular().direction().unwrap_or_default();
            let peak = a.lerp(b, 0.5) + outward * self.fringe() * SPIKE_HEIGHTS[index % SPIKE_HEIGHTS.len()];
            [a, if tail == Some(index) { self.tip } else { peak }]
        };
        Geometry::Polygon(edges(&valleys).enumerate().flat_map(spike).collect())
    }

    fn cloud(&self) -> Geometry {
        let joints = self.around(1.5);
        // Each puff is half an ellipse.
        let puff = |(a, b): (Vec2, Vec2)| {
            let middle = a.lerp(b, 0.5);
            let half = (b - a) / 2.0;
            let outward = -half.perpendicular().direction().unwrap_or_default() * self.fringe();
            (0..10)
                .map(move |step| Vec2::from_degrees(18.0 * f64::from(step)))
                .map(move |turn| middle - half * turn.x + outward * turn.y)
        };
        Geometry::Polygon(edges(&joints).flat_map(puff).collect())
    }
}

impl BubbleSizes for Theme {
    fn bubble_bounds(&self, speech: &Speech) -> Rect {
        Bubble::new(speech, Vec2::ZERO, 1.0, self).bounds()
    }
}
