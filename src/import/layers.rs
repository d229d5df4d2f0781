//! The fills and strokes of an SVG, back to front, each in one flat colour.

use std::borrow::Cow;

use usvg::tiny_skia_path::{Path, PathSegment};
use usvg::{BlendMode, FillRule, Group, LineCap, LineJoin, Node, PaintOrder};

use super::anchors::Markers;
use super::clip::{Clipper, Region};
use super::flatten;
use super::gradient::{Painted, flat_color};
use super::layer::Layer;
use super::marker::NOT_SOLID;
use super::notes::note_count;
use super::options::Options;
use super::selection::Selected;
use super::source::Source;
use super::unusable::Unusable;
use crate::base::geometry::{Color, Rect, Transform, Vec2, convex_hull, distance_to_polygon, signed_area};
use crate::json::limits;
use crate::model::prop::Stroke;

/// A stroke is outlined as finely as if the page were drawn this many pixels wide.
const OUTLINING_PIXELS: f64 = 2048.0;
/// A transform whose axes are within this share of its zoom keeps a stroke's width even.
const EVEN_SCALE: f64 = 0.01;

pub(super) fn of<'a>(
    source: &'a Source<'_>,
    markers: &Markers,
    selected: Option<&Selected>,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<Vec<Layer<'a>>, Unusable> {
    let collect = |open_strokes| {
        let mut collector = Collector {
            source,
            markers,
            selected: selected.map(Selected::drawn_id),
            clipper: Clipper::new(source.page()),
            open_strokes,
            layers: Vec::new(),
            segments: 0,
            losses: Losses::default(),
        };
        let page = Inherited {
            placed: Transform::IDENTITY,
            opacity: 1.0,
            window: None,
            is_taken: selected.is_none(),
        };
        collector.group(source.tree.root(), page)?;
        let Collector { mut layers, losses, .. } = collector;
        let backdrops = count_backdrops(&layers, source.page());
        if options.drop_background {
            layers.drain(..backdrops);
        }
        Ok((layers, losses, backdrops))
    };
    let is_prop = markers.origin().is_some();
    let (mut layers, mut losses, backdrops) = collect(OpenStrokes::Lines)?;
    // Lines don't collide, so art that is mostly lines would have little or no body.
    if lacks_body(&layers, is_prop) {
        (layers, losses, _) = collect(OpenStrokes::Polygons)?;
    }
    if backdrops > 0 && !options.drop_background && !is_prop {
        notes.push("a backdrop fills the page and becomes the hull; --drop-background leaves it out".into());
    }
    losses.note(notes);
    if layers.is_empty() {
        let reasons = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
        return Err(Unusable::because(format!("it has no shape that can be drawn{reasons}")));
    }
    Ok(layers)
}

/// How many of the hindmost layers fill the page. The front layer never counts, since nothing would be left.
fn count_backdrops(layers: &[Layer<'_>], page: Vec2) -> usize {
    let behind = &layers[..layers.len().saturating_sub(1)];
    behind.iter().take_while(|layer| layer.is_backdrop(page)).count()
}

/// Whether what is solid has no hull. Unless the art is a prop already, also whether that hull has at most half the
/// area of the hull of everything, or misses the middle, where the origin will be.
fn lacks_body(layers: &[Layer<'_>], is_prop: bool) -> bool {
    let solid = layers.iter().flat_map(Layer::solid).flat_map(|contour| contour.points.iter().copied());
    let solid: Vec<_> = solid.collect();
    // Most art is solid all over, and then neither hull need be worked out.
    if !solid.is_empty() && solid.len() == layers.iter().flat_map(Layer::points).count() {
        return false;
    }
    let Some(body) = convex_hull(solid) else { return true };
    if is_prop {
        return false;
    }
    let whole = convex_hull(layers.iter().flat_map(Layer::points).collect()).unwrap_or_default();
    let middle = Rect::around(whole.iter().copied()).unwrap_or_default().center();
    let misses_middle = distance_to_polygon(middle, &body) > distance_to_polygon(middle, &whole);
    signed_area(&body) * 2.0 <= signed_area(&whole) || misses_middle
}

/// What an open stroke becomes where a prop's line would draw the same.
#[derive(Clone, Copy, PartialEq)]
enum OpenStrokes {
    Lines,
    Polygons,
}

/// How many things of each kind were approximated or left out.
#[derive(Default)]
struct Losses {
    faded_groups: usize,
    soft_masks: usize,
    blend_modes: usize,
    shapes_off_page: usize,
}

impl Losses {
    fn note(&self, notes: &mut Vec<String>) {
        note_count(notes, self.faded_groups, "see-through group", "faded shape by shape, so overlaps show");
        note_count(notes, self.soft_masks, "mask", "that is not plain black and white ignored");
        note_count(notes, self.blend_modes, "blend mode", "ignored");
        note_count(notes, self.shapes_off_page, "shape", "off the page left out");
    }
}

struct Collector<'a, 'b> {
    source: &'a Source<'a>,
    markers: &'b Markers,
    /// The ID of the one element to take.
    selected: Option<&'b str>,
    clipper: Clipper,
    open_strokes: OpenStrokes,
    layers: Vec<Layer<'a>>,
    /// In all paths so far.
    segments: usize,
    losses: Losses,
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
            self.clipper.window(group, &placed, outer.window, &mut self.losses.soft_masks)?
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
        if own_opacity < 1.0 && paints > 1 {
            self.losses.faded_groups += 1;
        }
        if group.blend_mode() != BlendMode::Normal {
            self.losses.blend_modes += 1;
        }
        Ok(())
    }

    fn path(&mut self, path: &'a usvg::Path, inherited: Inherited<'_>) -> Result<(), Unusable> {
        let Inherited { placed, opacity, window, .. } = inherited;
        // An SVG that marks its origin is a prop already, whose unpainted shapes are part of its hull.
        let is_prop = self.markers.origin().is_some();
        let color = |paint, own: usvg::Opacity, painted| {
            flat_color(paint, path, painted)
                .map(|color| color.faded(opacity * f64::from(own.get())))
                .filter(|color| color.a > 0 || is_prop)
        };
        let fill = path
            .fill()
            .and_then(|fill| Some((color(fill.paint(), fill.opacity(), Painted::Fill)?, fill.rule())));
        let stroke = path
            .stroke()
            .and_then(|stroke| Some((stroke, color(stroke.paint(), stroke.opacity(), Painted::Stroke)?)));
        if let Some(window) = window
            && path.is_visible()
            && let Some(layers) = self.cut(path, fill, stroke, &placed, window)?
        {
            return layers.into_iter().try_for_each(|layer| self.add(layer));
        }
        let layer =
            |path, fill, outline| Layer { path, placed, fill, outline, rough: Vec::new(), is_solid: true };
        let data = || Cow::Borrowed(path.data());
        let stroke = if path.is_visible() { stroke } else { None };
        let Some((stroke, color)) = stroke else {
            let is_kept = if fill.is_some() { path.is_visible() } else { is_prop };
            return if is_kept { self.add(layer(data(), fill, None)) } else { Ok(()) };
        };
        let stroked = if self.draws_as_outline(path.data(), stroke, color, &placed) {
            let width = f64::from(stroke.width().get()) * placed.zoom();
            Some(layer(data(), None, Some(Stroke { color, width })))
        } else {
            let area = self.stroke_area(path.data(), stroke, &placed)?;
            area.map(|area| layer(Cow::Owned(area), Some((color, FillRule::NonZero)), None))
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

    /// What a window leaves of a path's fill and stroke. `None` if that is all of them.
    fn cut(
        &mut self,
        path: &usvg::Path,
        fill: Option<(Color, FillRule)>,
        stroke: Option<(&usvg::Stroke, Color)>,
        placed: &Transform,
        window: &Region,
    ) -> Result<Option<Vec<Layer<'a>>>, Unusable> {
        let mut parts = Vec::new();
        if let Some((color, rule)) = fill {
            parts.push((self.clipper.filled(path.data(), placed, rule)?, color));
        }
        if let Some((stroke, color)) = stroke
            && let Some(outline) = self.stroke_area(path.data(), stroke, placed)?
        {
            parts.push((self.clipper.filled(&outline, placed, FillRule::NonZero)?, color));
        }
        if path.paint_order() == PaintOrder::StrokeAndFill {
            parts.reverse();
        }
        let mut is_cut = false;
        for (area, _) in &mut parts {
            if let Some(left) = self.clipper.cut(area, window)? {
                *area = left;
                is_cut = true;
            }
        }
        let layers = parts.iter().filter_map(|(area, color)| Layer::filled(area.rings(), *color));
        Ok(is_cut.then(|| layers.collect()))
    }

    /// Whether a prop's own outline, which is round and unbroken, draws the same as this stroke.
    fn draws_as_outline(&self, path: &Path, stroke: &usvg::Stroke, color: Color, placed: &Transform) -> bool {
        let count = |wanted: fn(&PathSegment) -> bool| path.segments().filter(wanted).count();
        let subpaths = count(|it| matches!(it, PathSegment::MoveTo(_)));
        let closed_subpaths = count(|it| *it == PathSegment::Close);
        let has_corners = path.len() > 2 * subpaths && flatten::circle(path, placed).is_none();
        let is_width_even = [placed.x_axis, placed.y_axis]
            .iter()
            .all(|axis| (axis.length() / placed.zoom() - 1.0).abs() < EVEN_SCALE);
        let joins_match = stroke.linejoin() == LineJoin::Round || !has_corners;
        let ends_match = subpaths == closed_subpaths
            || (stroke.linecap() == LineCap::Round && self.open_strokes == OpenStrokes::Lines);
        // Each subpath becomes a shape, so see-through ones would be darker where they overlap.
        let overlaps_match = subpaths == 1 || color.a == u8::MAX;
        is_width_even && stroke.dasharray().is_none() && joins_match && ends_match && overlaps_match
    }

    /// The area that a stroke covers.
    fn stroke_area(
        &self,
        path: &Path,
        stroke: &usvg::Stroke,
        placed: &Transform,
    ) -> Result<Option<Path>, Unusable> {
        let stroke = stroke.to_tiny_skia();
        let page = self.source.page();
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
        if self.segments > limits::PROP_POINTS {
            return Err(Unusable::too_many_points());
        }
        layer.rough = flatten::rough_contours(&layer.path, &layer.placed);
        let painted = layer.bounds().grown(layer.outline.map_or(0.0, |outline| outline.width / 2.0));
        let is_on_page = painted.overlaps(Rect::sized(Vec2::ZERO, self.source.viewport()));
        let ignores_page = self.markers.origin().is_some() || self.selected.is_some();
        if layer.points().all(Vec2::is_finite) && (is_on_page || ignores_page) {
            self.layers.push(layer);
        } else {
            self.losses.shapes_off_page += 1;
        }
        Ok(())
    }
}
