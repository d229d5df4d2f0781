//! The fills and strokes of an SVG, back to front, each in one flat colour.

use std::borrow::Cow;

use usvg::tiny_skia_path::{Path, PathSegment};
use usvg::{BlendMode, FillRule, Group, LineCap, LineJoin, Node, PaintOrder};

use super::anchors::Markers;
use super::clip::{Clipper, Region};
use super::flatten::{self, Detail};
use super::gradient::flat;
use super::layer::Layer;
use super::options::Options;
use super::selection::Selected;
use super::source::Source;
use super::unusable::Unusable;
use crate::convert::svg::NOT_SOLID;
use crate::document::limits;
use crate::document::words::counted;
use crate::geometry::{Color, Rect, Transform, Vec2, convex_hull, signed_area};
use crate::prop::Stroke;

/// A stroke is outlined as finely as if the page were drawn this many pixels wide.
const OUTLINING_PIXELS: f64 = 2048.0;

pub(super) fn of<'a>(
    source: &'a Source<'_>,
    markers: &Markers,
    selected: Option<&Selected>,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<Vec<Layer<'a>>, Unusable> {
    let collect = |solid_lines| {
        let mut collector = Collector {
            source,
            markers,
            selected: selected.map(Selected::drawn_id),
            clipper: Clipper::new(source.page()),
            solid_lines,
            soft_masks: 0,
            layers: Vec::new(),
            segments: 0,
            faded: 0,
            blended: 0,
            off_page: 0,
        };
        let page = Inherited {
            placed: Transform::IDENTITY,
            opacity: 1.0,
            window: None,
            is_taken: selected.is_none(),
        };
        collector.group(source.tree.root(), page)?;
        let backdrops = collector.layers.iter().take_while(|layer| layer.covers(source.page())).count();
        // Art that is nothing but a full page is no backdrop to anything.
        let backdrops = backdrops.min(collector.layers.len().saturating_sub(1));
        collector.layers.drain(..if options.drop_background { backdrops } else { 0 });
        Ok((collector, backdrops))
    };
    let (mut collector, backdrops) = collect(false)?;
    // Lines don't collide, so art that is mostly lines would have little or no body.
    let area = |points| convex_hull(points).map_or(0.0, |hull| signed_area(&hull));
    let solid = area(
        collector.layers.iter().flat_map(Layer::solid).flat_map(|contour| contour.points.clone()).collect(),
    );
    if markers.origin().is_none()
        && solid * 2.0 <= area(collector.layers.iter().flat_map(Layer::points).collect())
    {
        collector = collect(true)?.0;
    }
    if backdrops > 0 && !options.drop_background && markers.origin().is_none() {
        notes.push("a backdrop fills the page and becomes the hull; --drop-background leaves it out".into());
    }
    for (count, noun, fate) in [
        (collector.faded, "see-through group", "faded shape by shape, so overlaps show"),
        (collector.soft_masks, "mask", "that is not plain black and white ignored"),
        (collector.blended, "blend mode", "ignored"),
        (collector.off_page, "shape", "off the page left out"),
    ] {
        notes.extend((count > 0).then(|| format!("{} {fate}", counted(count, noun))));
    }
    match (collector.layers.is_empty(), &notes[..]) {
        (false, _) => Ok(collector.layers),
        (true, []) => Err(Unusable::because("it has no shape that can be drawn")),
        (true, _) => {
            Err(Unusable::because(format!("it has no shape that can be drawn ({})", notes.join(", "))))
        }
    }
}

struct Collector<'a, 'b> {
    source: &'a Source<'a>,
    markers: &'b Markers,
    /// The ID of the one element to take.
    selected: Option<&'b str>,
    clipper: Clipper,
    /// Whether open strokes become polygons even where a line would draw the same.
    solid_lines: bool,
    layers: Vec<Layer<'a>>,
    segments: usize,
    soft_masks: usize,
    faded: usize,
    blended: usize,
    off_page: usize,
}

/// What an element gets from the groups around it.
#[derive(Clone, Copy)]
struct Inherited<'a> {
    placed: Transform,
    opacity: f64,
    /// What its clips and masks leave to be seen.
    window: Option<&'a Region>,
    /// Whether it is within what is imported.
    is_taken: bool,
}

impl<'a> Collector<'a, '_> {
    fn group(&mut self, group: &'a Group, outer: Inherited<'_>) -> Result<(), Unusable> {
        let placed = outer.placed.after(&flatten::transform(group.transform()));
        let own_opacity = f64::from(group.opacity().get());
        let is_clipped = group.clip_path().is_some() || group.mask().is_some();
        let own_window = if is_clipped {
            self.clipper.window(group, &placed, outer.window, &mut self.soft_masks)?
        } else {
            None
        };
        let window = own_window.as_ref().or(outer.window);
        let before = self.layers.len();
        for node in group.children().iter().filter(|node| !self.markers.is_marker(node.id())) {
            let is_taken = outer.is_taken || Some(node.id()) == self.selected;
            let inherited = Inherited { placed, opacity: outer.opacity * own_opacity, window, is_taken };
            let first = self.layers.len();
            match node {
                Node::Group(inner) => self.group(inner, inherited)?,
                Node::Path(path) if is_taken => self.path(path, inherited)?,
                _ => {}
            }
            if node.id().starts_with(NOT_SOLID) {
                for layer in &mut self.layers[first..] {
                    layer.is_solid = false;
                }
            }
        }
        let paints: usize = self.layers[before..]
            .iter()
            .take(2)
            .map(|layer| usize::from(layer.fill.is_some()) + usize::from(layer.outline.is_some()))
            .sum();
        self.faded += usize::from(own_opacity < 1.0 && paints > 1);
        self.blended += usize::from(group.blend_mode() != BlendMode::Normal);
        Ok(())
    }

    fn path(&mut self, path: &'a usvg::Path, inherited: Inherited<'_>) -> Result<(), Unusable> {
        let Inherited { placed, opacity, window, .. } = inherited;
        // An SVG that marks its origin is a prop already, whose unpainted shapes are part of its hull.
        let is_prop = self.markers.origin().is_some();
        let color = |paint, own: usvg::Opacity, is_fill| {
            flat(paint, path, is_fill)
                .map(|color| color.faded(opacity * f64::from(own.get())))
                .filter(|color| color.a > 0 || is_prop)
        };
        let fill =
            path.fill().and_then(|fill| Some((color(fill.paint(), fill.opacity(), true)?, fill.rule())));
        let stroke =
            path.stroke().and_then(|stroke| Some((stroke, color(stroke.paint(), stroke.opacity(), false)?)));
        if let Some(window) = window.filter(|_| path.is_visible())
            && self.add_if_cut(path, fill, stroke, &placed, window)?
        {
            return Ok(());
        }
        let layer =
            |path, fill, outline| Layer { path, placed, fill, outline, rough: Vec::new(), is_solid: true };
        let data = || Cow::Borrowed(path.data());
        let Some((stroke, color)) = stroke.filter(|_| path.is_visible()) else {
            let is_kept = if fill.is_some() { path.is_visible() } else { is_prop };
            return if is_kept { self.add(layer(data(), fill, None)) } else { Ok(()) };
        };
        let stroked = match self.is_round(path.data(), stroke, color, &placed) {
            true => Some(layer(
                data(),
                None,
                Some(Stroke { color, width: f64::from(stroke.width().get()) * placed.zoom() }),
            )),
            false => self
                .outlined(path.data(), stroke, &placed)?
                .map(|outline| layer(Cow::Owned(outline), Some((color, FillRule::NonZero)), None)),
        };
        let filled = fill.map(|fill| layer(data(), Some(fill), None));
        let layers = match (filled, stroked, path.paint_order()) {
            (Some(filled), Some(Layer { outline: outline @ Some(_), .. }), PaintOrder::FillAndStroke) => {
                [Some(Layer { outline, ..filled }), None]
            }
            (filled, stroked, PaintOrder::FillAndStroke) => [filled, stroked],
            (filled, stroked, PaintOrder::StrokeAndFill) => [stroked, filled],
        };
        layers.into_iter().flatten().try_for_each(|layer| self.add(layer))
    }

    /// Adds what a window leaves of a path's fill and stroke, unless that is all of them. Says whether it did.
    fn add_if_cut(
        &mut self,
        path: &usvg::Path,
        fill: Option<(Color, FillRule)>,
        stroke: Option<(&usvg::Stroke, Color)>,
        placed: &Transform,
        window: &Region,
    ) -> Result<bool, Unusable> {
        let mut parts = Vec::new();
        if let Some((color, rule)) = fill {
            parts.push((self.clipper.filled(path.data(), placed, rule)?, color));
        }
        if let Some((stroke, color)) = stroke
            && let Some(outline) = self.outlined(path.data(), stroke, placed)?
        {
            parts.push((self.clipper.filled(&outline, placed, FillRule::NonZero)?, color));
        }
        if path.paint_order() == PaintOrder::StrokeAndFill {
            parts.reverse();
        }
        let mut is_cut = false;
        for (area, _) in &mut parts {
            if let Some(left) = self.clipper.cut(area, window)? {
                (*area, is_cut) = (left, true);
            }
        }
        if is_cut {
            for layer in parts.iter().filter_map(|(area, color)| Layer::filled(area.rings(), *color)) {
                self.add(layer)?;
            }
        }
        Ok(is_cut)
    }

    /// Whether a prop's own outline, which is round and unbroken, draws the same as this stroke.
    fn is_round(&self, path: &Path, stroke: &usvg::Stroke, color: Color, placed: &Transform) -> bool {
        let count = |wanted: fn(&PathSegment) -> bool| path.segments().filter(wanted).count();
        let (starts, closes) =
            (count(|it| matches!(it, PathSegment::MoveTo(_))), count(|it| *it == PathSegment::Close));
        let has_corners = path.len() > 2 * starts && flatten::circle(path, placed).is_none();
        let is_even = [placed.x_axis, placed.y_axis]
            .iter()
            .all(|axis| (axis.length() / placed.zoom() - 1.0).abs() < 0.01);
        is_even
            && stroke.dasharray().is_none()
            && (stroke.linejoin() == LineJoin::Round || !has_corners)
            && (starts == closes || (stroke.linecap() == LineCap::Round && !self.solid_lines))
            && (starts == 1 || color.a == u8::MAX)
    }

    /// The area that a stroke covers.
    fn outlined(
        &self,
        path: &Path,
        stroke: &usvg::Stroke,
        placed: &Transform,
    ) -> Result<Option<Path>, Unusable> {
        let (stroke, page) = (stroke.to_tiny_skia(), self.source.page());
        let resolution = (placed.zoom() * OUTLINING_PIXELS / page.x.max(page.y))
            .min(OUTLINING_PIXELS / f64::from(stroke.width)) as f32;
        let dashed = match &stroke.dash {
            Some(dash) => path.dash(dash, resolution).map(Cow::Owned),
            None => Some(Cow::Borrowed(path)),
        };
        match dashed {
            Some(dashed) if self.segments + dashed.len() <= limits::PROP_POINTS => {
                Ok(dashed.stroke(&stroke, resolution))
            }
            Some(_) => Err(Unusable::too_many_points()),
            None => Ok(None),
        }
    }

    fn add(&mut self, mut layer: Layer<'a>) -> Result<(), Unusable> {
        self.segments += layer.path.segments().filter(|segment| *segment != PathSegment::Close).count();
        let rough = (self.segments <= limits::PROP_POINTS)
            .then(|| flatten::contours(&layer.path, &layer.placed, Detail::Rough, usize::MAX - 1));
        layer.rough = rough.flatten().ok_or_else(Unusable::too_many_points)?;
        let painted = layer.bounds().grown(layer.outline.map_or(0.0, |outline| outline.width / 2.0));
        if layer.points().all(Vec2::is_finite)
            && (painted.overlaps(Rect::sized(Vec2::ZERO, self.source.viewport()))
                || self.markers.origin().is_some()
                || self.selected.is_some())
        {
            self.layers.push(layer);
        } else {
            self.off_page += 1;
        }
        Ok(())
    }
}
