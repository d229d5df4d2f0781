//! A prop's own coordinates, drawn over it with labels.

use super::node::Drawing;
use super::text::Typeface;
use crate::base::geometry::{Rect, Transform, Vec2, tidy, vec2};
use crate::model::prop::{Geometry, Prop, Stroke};
use crate::model::theme::Theme;

/// There are no more than about this many lines along the art.
const MAX_LINES: f64 = 7.0;

pub(crate) struct Grid {
    step: f64,
    /// In whole steps.
    lines: Rect,
}

struct GridLine {
    /// The coordinate that is the same all along it.
    axis: char,
    /// That coordinate, in steps.
    index: i64,
    /// On the picture. The first is the better place for its label.
    ends: [Vec2; 2],
}

impl Grid {
    /// Over the art, in steps of 1, 2, 2.5 or 5 times a power of ten.
    pub fn over(prop: &Prop) -> Option<Self> {
        let art = prop.painted_bounds(&Transform::IDENTITY)?;
        let powers = std::iter::successors(Some(0.001), |power| Some(tidy(power * 10.0))).take(12);
        let mut steps = powers.flat_map(|power| [1.0, 2.0, 2.5, 5.0].map(|digit| digit * power));
        let step = steps.find(|step| art.longest_side() / step <= MAX_LINES)?;
        let [min, max] = [art.min, art.max].map(|corner| corner * (1.0 / step));
        Some(Self {
            step,
            lines: Rect { min: vec2(min.x.floor(), min.y.floor()), max: vec2(max.x.ceil(), max.y.ceil()) },
        })
    }

    /// With a margin for the labels.
    pub fn bounds(&self) -> Rect {
        let Rect { min, max } = self.lines;
        Rect { min: (min - vec2(0.3, 0.3)) * self.step, max: (max + vec2(0.9, 0.5)) * self.step }
    }

    fn lines_in_picture(&self, placed: &Transform) -> Vec<GridLine> {
        let Rect { min, max } = self.lines;
        let line = |axis, index, ends: [Vec2; 2]| GridLine {
            axis,
            index,
            ends: ends.map(|end| placed.apply(end * self.step)),
        };
        let columns =
            (min.x as i64..=max.x as i64).map(|x| line('x', x, [max.y, min.y].map(|y| vec2(x as f64, y))));
        let rows =
            (min.y as i64..=max.y as i64).map(|y| line('y', y, [max.x, min.x].map(|x| vec2(x, y as f64))));
        columns.chain(rows).collect()
    }

    /// A label goes at either end of its line, and is left out if both places are `taken`.
    pub fn draw(&self, drawing: &mut Drawing, placed: &Transform, theme: &Theme, taken: &mut Vec<Rect>) {
        let lines = self.lines_in_picture(placed);
        let style = &theme.stage.style;
        for GridLine { index, ends, .. } in &lines {
            let opacity = if *index == 0 { 0.9 } else { 0.45 };
            let halo = Stroke { color: theme.gizmos.halo.faded(0.35), width: 2.5 };
            let core = Stroke { color: style.text_color.faded(opacity), width: 1.0 };
            for stroke in [halo, core] {
                drawing.stroke(&Geometry::Line(ends.into()), &Transform::IDENTITY, stroke);
            }
        }
        let face = Typeface::new(theme.font(style, None), theme.fonts.sizes.asset_badge);
        for GridLine { axis, index, ends: [near, far] } in lines {
            let text = format!("{axis} {}", tidy(index as f64 * self.step));
            let size = vec2(face.width(&text) + 4.0, face.line_height());
            let beyond = |end: Vec2, other: Vec2| {
                let outward = (end - other).direction()?;
                let clearance = (size.x / 2.0 / outward.x.abs()).min(size.y / 2.0 / outward.y.abs());
                let label =
                    Rect::centered(end + outward * (clearance + 3.0), size).moved_into(drawing.bounds());
                taken.iter().all(|other| !other.overlaps(label)).then_some(label)
            };
            if let Some(label) = beyond(near, far).or_else(|| beyond(far, near)) {
                drawing.panel(label, 3.0, theme.gizmos.halo, None);
                face.draw(drawing, &text, label.center(), theme.gizmos.halo.opaque().readable_ink());
                taken.push(label);
            }
        }
    }
}
