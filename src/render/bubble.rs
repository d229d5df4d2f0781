//! Speech bubbles.

use super::canvas::Canvas;
use super::text::Typeface;
use crate::geometry::{Color, Rect, Transform, Vec2, vec2};
use crate::prop::{Geometry, Stroke};
use crate::scene::Speech;
use crate::theme::{BubbleShape, Theme};

/// The widest line of text, in font sizes, and the most lines that a bubble shows.
const LINE_WIDTH: f64 = 12.0;
const MAX_LINES: usize = 10;
/// From the speaker's head to the text's box, in font sizes.
const TAIL: f64 = 1.15;
/// Canvas pixels above or below what a bubble makes way for, and how many of those it tries to go round.
const GAP: f64 = 2.0;
const MAX_DODGED: usize = 8;

/// A bubble laid out on the canvas.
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
        let face = Typeface::new(theme.font(&look.style, speech.visual.font_preset.as_deref()), unit);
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
        let (size, room) = (bubble.bounds().size(), frame.size());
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
            let (size, nearest) = (wanted.size(), &obstacles[..obstacles.len().min(MAX_DODGED)]);
            let xs = nearest
                .iter()
                .flat_map(|it| [it.min.x - size.x - self.unit * 0.8, it.max.x + self.unit * 0.8])
                .chain([wanted.min.x]);
            let ys =
                nearest.iter().flat_map(|it| [it.min.y - size.y - GAP, it.max.y + GAP]).chain([wanted.min.y]);
            let places =
                xs.flat_map(|x| ys.clone().map(move |y| Rect::sized(vec2(x, y), size).moved_into(frame)));
            let cost = |place: &Rect| {
                let covered: f64 =
                    obstacles.iter().take(4 * MAX_DODGED).map(|it| shared_area(*it, *place)).sum();
                let (moved, sunk) = (place.min - wanted.min, (place.max.y - self.tip.y).max(0.0));
                let blocking = if covered > 0.0 { 1e6 + 10.0 * covered } else { 0.0 };
                blocking + 1.5 * moved.x.abs() + moved.y.abs() + 2.0 * sunk
            };
            best = places
                .map(|place| (cost(&place), place))
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map_or(wanted, |(_, place)| place);
            self.is_displaced = true;
        }
        self.body = Rect::centered(best.center(), self.body.size());
    }

    /// Whether it had to make way for something.
    pub fn is_displaced(&self) -> bool {
        self.is_displaced
    }

    /// The tail of a bubble that is beside its speaker, or below.
    fn draw_side_tail(&self, canvas: &mut Canvas, border: Option<Stroke>) {
        let inside = self.body.grown(-self.unit * 0.6);
        let mouth = self.tip + vec2(0.0, self.unit);
        let root = Rect::at(mouth).moved_into(inside).min;
        let Some(along) = (mouth - root).direction() else { return };
        let length =
            (root.distance(mouth) - self.unit).clamp(self.unit * 1.25, self.unit * 1.6 + self.fringe());
        let aside = along.perpendicular() * (self.unit * 0.5);
        let tail = Geometry::Polygon(vec![root + aside, root + along * length, root - aside]);
        canvas.draw(&tail, &Transform::IDENTITY, Some(self.fill), border);
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let view = &Transform::IDENTITY;
        let border = Some(self.border).filter(|border| border.width > 0.0);
        let root = vec2(
            self.tip.x.min(self.body.max.x - self.unit).max(self.body.min.x + self.unit),
            self.body.max.y,
        );
        if self.is_displaced && self.tip.y <= root.y && self.shape != BubbleShape::Cloud {
            self.draw_side_tail(canvas, border);
        }
        match self.shape {
            BubbleShape::Rounded => canvas.draw(&self.with_tail(root), view, Some(self.fill), border),
            BubbleShape::Dashed => {
                canvas.fill(&self.with_tail(root), view, self.fill.faded(0.82));
                let stroke = Stroke { color: self.ink.faded(0.75), width: self.border.width.max(1.0) };
                let inner = Geometry::Polygon(self.body.grown(-self.unit * 0.14).rounded(self.radius));
                canvas.dashed(&inner, view, stroke, [self.unit * 0.3, self.unit * 0.22]);
            }
            BubbleShape::Burst => canvas.draw(&self.burst(root), view, Some(self.fill), border),
            BubbleShape::Cloud => {
                canvas.draw(&self.cloud(), view, Some(self.fill), border);
                for (along, radius) in [(0.3, 0.22), (0.9, 0.13)] {
                    let center =
                        (root + vec2(self.unit * 0.4, self.fringe() + self.unit * 0.1)).lerp(self.tip, along);
                    canvas.draw(
                        &Geometry::Circle { center, radius: self.unit * radius },
                        view,
                        Some(self.fill),
                        border,
                    );
                }
            }
        }
        let top = self.body.center().y - self.face.line_height() * (self.lines.len() as f64 - 1.0) / 2.0;
        for (row, line) in self.lines.iter().enumerate() {
            self.face.draw(
                canvas,
                line,
                vec2(self.body.center().x, top + self.face.line_height() * row as f64),
                self.ink,
            );
        }
    }

    fn with_tail(&self, root: Vec2) -> Geometry {
        let mut outline = self.body.rounded(self.radius);
        // The bottom side runs right to left, between the third and the fourth corner.
        let bottom = outline.len() / 4 * 3;
        let aside = vec2(self.unit * 0.35, 0.0);
        let tail = (self.tip.y > root.y).then_some([root + aside, self.tip, root - aside]);
        outline.splice(bottom..bottom, tail.into_iter().flatten());
        Geometry::Polygon(outline)
    }

    /// Points about `spacing` font sizes apart around the body, clockwise.
    fn around(&self, spacing: f64) -> Vec<Vec2> {
        let outline = self.body.rounded(self.unit * 0.9);
        let sides: Vec<_> = outline
            .iter()
            .zip(outline.iter().cycle().skip(1))
            .map(|(a, b)| (*a, *b, a.distance(*b)))
            .collect();
        let perimeter: f64 = sides.iter().map(|(.., length)| length).sum();
        let count = (perimeter / (self.unit * spacing)).round().clamp(6.0, 200.0);
        let at = |mut distance: f64| {
            let side = sides.iter().find(|(.., length)| {
                distance -= length;
                distance < 0.0
            });
            side.map_or(outline[0], |&(a, b, length)| b.lerp(a, -distance / length))
        };
        (0..count as u32).map(|step| at(perimeter * f64::from(step) / count)).collect()
    }

    fn burst(&self, root: Vec2) -> Geometry {
        let valleys = self.around(1.05);
        let pairs = || valleys.iter().zip(valleys.iter().cycle().skip(1)).enumerate();
        let nearest = pairs().min_by(|(_, a), (_, b)| {
            a.0.lerp(*a.1, 0.5).distance(root).total_cmp(&b.0.lerp(*b.1, 0.5).distance(root))
        });
        let tail = nearest.filter(|_| self.tip.y > root.y).map(|(index, _)| index);
        let spike = |(index, (a, b)): (usize, (&Vec2, &Vec2))| {
            let outward = -(*b - *a).perpendicular().direction().unwrap_or_default();
            let peak = a.lerp(*b, 0.5) + outward * self.fringe() * [1.0, 0.6, 0.85][index % 3];
            [*a, if tail == Some(index) { self.tip } else { peak }]
        };
        Geometry::Polygon(pairs().flat_map(spike).collect())
    }

    fn cloud(&self) -> Geometry {
        let joints = self.around(1.5);
        let puff = |(a, b): (&Vec2, &Vec2)| {
            let (middle, half) = (a.lerp(*b, 0.5), (*b - *a) / 2.0);
            let outward = -half.perpendicular().direction().unwrap_or_default() * self.fringe();
            (0..10)
                .map(move |step| Vec2::from_degrees(18.0 * f64::from(step)))
                .map(move |turn| middle - half * turn.x + outward * turn.y)
        };
        Geometry::Polygon(joints.iter().zip(joints.iter().cycle().skip(1)).flat_map(puff).collect())
    }
}

fn shared_area(a: Rect, b: Rect) -> f64 {
    let (width, height) =
        (a.max.x.min(b.max.x) - a.min.x.max(b.min.x), a.max.y.min(b.max.y) - a.min.y.max(b.min.y));
    width.max(0.0) * height.max(0.0)
}
