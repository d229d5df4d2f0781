//! How an SVG's own coordinates are fitted into its viewport.

use svgtypes::{Align, AspectRatio};
use usvg::roxmltree::Node;

use crate::base::geometry::{Rect, Transform, Vec2, vec2};

pub(super) struct ViewBox {
    area: Rect,
    viewport: Vec2,
    aspect: AspectRatio,
}

impl ViewBox {
    pub fn of(root: Node<'_, '_>, viewport: Vec2) -> Self {
        let written = root.attribute("viewBox").unwrap_or_default();
        let numbers: Vec<f64> = written.split([' ', ',']).filter_map(|number| number.parse().ok()).collect();
        let area = match numbers[..] {
            [x, y, w, h] if w > 0.0 && h > 0.0 => Rect::sized(vec2(x, y), vec2(w, h)),
            _ => Rect::sized(Vec2::ZERO, viewport),
        };
        let aspect = root.attribute("preserveAspectRatio").and_then(|text| text.parse().ok());
        Self { area, viewport, aspect: aspect.unwrap_or_default() }
    }

    /// As if it had no `preserveAspectRatio`.
    pub fn centered(self) -> Self {
        Self { aspect: AspectRatio::default(), ..self }
    }

    /// How much it is enlarged along each axis.
    fn zoom(&self) -> Vec2 {
        let size = self.area.size();
        let stretch = vec2(self.viewport.x / size.x, self.viewport.y / size.y);
        match self.aspect {
            AspectRatio { align: Align::None, .. } => stretch,
            AspectRatio { slice: true, .. } => Vec2::ONE * stretch.x.max(stretch.y),
            AspectRatio { slice: false, .. } => Vec2::ONE * stretch.x.min(stretch.y),
        }
    }

    /// The size of the part of the viewport that it covers.
    pub fn page(&self) -> Vec2 {
        let fitted = scaled(self.area.size(), self.zoom());
        vec2(fitted.x.min(self.viewport.x), fitted.y.min(self.viewport.y))
    }

    /// From the viewport to the coordinates that the file is written in.
    pub fn to_user_units(&self) -> Transform {
        let zoom = self.zoom();
        let shrink = vec2(1.0 / zoom.x, 1.0 / zoom.y);
        let spare = scaled(self.viewport, shrink) - self.area.size();
        Transform::new(self.area.min - scaled(spare, share_before(self.aspect.align)), 0.0, shrink)
    }
}

fn scaled(size: Vec2, factors: Vec2) -> Vec2 {
    vec2(size.x * factors.x, size.y * factors.y)
}

/// The share of the viewport's spare room that is left of the view box, and above it.
fn share_before(align: Align) -> Vec2 {
    match align {
        Align::None | Align::XMinYMin => vec2(0.0, 0.0),
        Align::XMidYMin => vec2(0.5, 0.0),
        Align::XMaxYMin => vec2(1.0, 0.0),
        Align::XMinYMid => vec2(0.0, 0.5),
        Align::XMidYMid => vec2(0.5, 0.5),
        Align::XMaxYMid => vec2(1.0, 0.5),
        Align::XMinYMax => vec2(0.0, 1.0),
        Align::XMidYMax => vec2(0.5, 1.0),
        Align::XMaxYMax => vec2(1.0, 1.0),
    }
}
