//! Reads `shapes`. One that can't be understood is reported and skipped, and stays in the file.

use super::color::color_of;
use super::shape_keys::{ShapeKey, ShapeKind, WrittenShape};
use super::{Geometry, HiddenShape, Shape, Stroke, lints, unread_keys};
use crate::base::geometry::{Color, Transform, Vec2, tidy, vec2};
use crate::base::words::Keyword;
use crate::json::{Finding, Findings, Lint, Member, Node, Object, Span, limits};

/// The outline of a shape that gives only one of colour and width, or would otherwise not show.
pub(super) const DEFAULT_OUTLINE: Stroke = Stroke { color: Color::hex(0x222222ff), width: 2.0 };

/// Why reading a shape stopped.
enum Stop {
    /// The shape is left out, and the rest of the prop is still read.
    Skip(Finding),
    /// A limit was exceeded.
    Refuse(Finding),
}

#[derive(Default)]
pub(super) struct Art {
    /// Those that are drawn.
    pub shapes: Vec<Shape>,
    /// The place of each of `shapes` in the file's list.
    pub entries: Vec<usize>,
    /// Where to report on each of `shapes`.
    pub spans: Vec<Span>,
    pub hidden: Vec<HiddenShape>,
}

pub(super) fn art(root: Object<'_>, findings: &mut Findings) -> Result<Art, Finding> {
    let mut art = Art::default();
    if let Some(list) = root.given("shapes")
        && list.as_array().is_none()
    {
        let problem = "\"shapes\" is not a list, so nothing is drawn";
        findings.push(lints::INVALID_SHAPE.at(list.span(), problem, "put the shapes in [square brackets]"));
    }
    let mut reader = Reader { index: 0, points: 0 };
    for (index, node) in root.elements("shapes").enumerate() {
        reader.index = index;
        match reader.add(node, &mut art, findings) {
            Ok(()) => {}
            Err(Stop::Skip(finding)) => findings.push(finding),
            Err(Stop::Refuse(finding)) => return Err(finding),
        }
    }
    if art.shapes.is_empty() && art.hidden.is_empty() {
        findings.extend(unread_keys::nothing_drawn(root));
    }
    Ok(art)
}

/// What one entry reads as, whether or not it is visible.
pub(super) fn shape(written: &WrittenShape<'_>) -> Option<Shape> {
    Reader { index: 0, points: 0 }.shape(written, &mut Findings::default()).ok()
}

/// Whether a shape is drawn with an outline whose colour it doesn't give.
pub(super) fn has_default_outline_color(written: &WrittenShape<'_>) -> bool {
    // A line takes its fill colour for its own.
    let is_given = |geometry: &Geometry| {
        written.has(ShapeKey::Outline) || (!geometry.is_closed() && written.has(ShapeKey::Fill))
    };
    shape(written).is_some_and(|read| read.outline.is_some() && !is_given(&read.geometry))
}

fn is_solid(shape: &WrittenShape<'_>, findings: &mut Findings) -> bool {
    let Some(node) = shape.get(ShapeKey::Solid) else { return true };
    node.as_bool().unwrap_or_else(|| {
        let problem = format!("\"solid\" is {}, so the shape is solid", node.quoted());
        findings.push(lints::INVALID_COLLISION.at(
            node.span(),
            problem,
            "write true or false, without quotes",
        ));
        true
    })
}

struct Reader {
    index: usize,
    /// Points met so far, in all shapes.
    points: usize,
}

impl Reader {
    fn skip(&self, rule: &'static Lint, span: Span, cause: &str, remedy: &str) -> Stop {
        Stop::Skip(rule.at(span, format!("shape {} is not drawn: {cause}", self.index), remedy))
    }

    fn invalid(&self, span: Span, cause: &str, remedy: &str) -> Stop {
        self.skip(&lints::INVALID_SHAPE, span, cause, remedy)
    }

    fn add(&mut self, node: Node<'_>, art: &mut Art, findings: &mut Findings) -> Result<(), Stop> {
        let object = node.as_object().ok_or_else(|| {
            self.invalid(node.span(), "it is not an object", "write {\"shape_type\": …} or remove it")
        })?;
        object.report_repeats(findings);
        let written = WrittenShape::new(object);
        if !written.is_visible() {
            let shape = self.shape(&written, findings)?;
            art.hidden.push(HiddenShape { index: art.shapes.len() + art.hidden.len(), shape });
            return Ok(());
        }
        unread_keys::report(&written, findings);
        art.shapes.push(self.shape(&written, findings)?);
        art.entries.push(self.index);
        art.spans.push(written.member(ShapeKey::Points).map_or(object.opening(), Member::key_span));
        Ok(())
    }

    fn shape(&mut self, written: &WrittenShape<'_>, findings: &mut Findings) -> Result<Shape, Stop> {
        let geometry = self.geometry(written)?;
        let mut fill = self.color(written.member(ShapeKey::Fill))?;
        let mut color = self.color(written.member(ShapeKey::Outline))?;
        let width = written.member(ShapeKey::Width).map(|member| self.length(member)).transpose()?;

        // A line has nothing to fill, so a fill colour can only be meant for the line itself.
        if !geometry.is_closed() {
            color = color.or(fill.take());
        }
        let outline = (color.is_some() || width.is_some() || fill.is_none())
            .then(|| Stroke {
                color: color.unwrap_or(DEFAULT_OUTLINE.color),
                width: width.unwrap_or(DEFAULT_OUTLINE.width),
            })
            .filter(|outline| outline.width > 0.0);
        let shape = Shape { geometry, fill, outline, is_solid: is_solid(written, findings) };
        match written.placement() {
            Some(placement) => self.placed(shape, &placement, written.object.opening()),
            None => Ok(shape),
        }
    }

    fn placed(&mut self, shape: Shape, placement: &Transform, span: Span) -> Result<Shape, Stop> {
        let geometry = shape.geometry.placed(placement);
        if let (Geometry::Circle { .. }, Geometry::Polygon(corners)) = (&shape.geometry, &geometry) {
            self.count(corners.len(), span.clone())?;
        }
        let outline = shape.outline.map(|it| Stroke { width: tidy(it.width * placement.zoom()), ..it });
        let bounds = geometry.bounds(&Transform::IDENTITY);
        let sizes =
            [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y, outline.map_or(0.0, |it| it.width)];
        if !sizes.iter().all(|size| size.abs() <= limits::COORDINATE) {
            let cause = "its position or scale takes it outside the limit of ±1,000,000 px";
            return Err(self.invalid(span, cause, "make them smaller"));
        }
        Ok(Shape { geometry, outline, ..shape })
    }

    fn geometry(&mut self, shape: &WrittenShape<'_>) -> Result<Geometry, Stop> {
        let object = shape.object;
        let written = shape.member(ShapeKey::Type).ok_or_else(|| {
            self.invalid(object.opening(), "it has no \"shape_type\"", &ShapeKind::advice(""))
        })?;
        let kind = written.value.as_keyword().ok_or_else(|| {
            let cause = format!("{} {} is not known", written.quoted_key(), written.value.quoted());
            self.invalid(
                written.value.span(),
                &cause,
                &ShapeKind::advice(written.value.as_str().unwrap_or_default()),
            )
        })?;
        let list = shape.get(ShapeKey::Points);
        let points = list.map(|list| self.point_list(list)).transpose()?.unwrap_or_default();
        let is_closed = match shape.get(ShapeKey::Closed).and_then(Node::as_bool) {
            // Two points enclose nothing, so a line of two stays a line.
            Some(true) => kind != ShapeKind::Line || points.len() > 2,
            Some(false) => false,
            None => kind != ShapeKind::Line,
        };
        let needed = if is_closed { 3 } else { 2 };
        match kind {
            ShapeKind::Circle if points.is_empty() => self.circle(object),
            _ if points.len() < needed => Err(self.invalid(
                list.map_or(object.opening(), Node::span),
                &format!("a {kind} needs at least {needed} \"points\", and it has {}", points.len()),
                "add points, or remove the shape",
            )),
            _ if is_closed => Ok(Geometry::Polygon(points)),
            _ => Ok(Geometry::Line(points)),
        }
    }

    fn circle(&mut self, object: Object<'_>) -> Result<Geometry, Stop> {
        self.count(1, object.opening())?;
        let center = object.given("center").map(|node| self.point(node, "\"center\"")).transpose()?;
        let written = object.member("radius").ok_or_else(|| {
            self.invalid(object.opening(), "a circle needs a \"radius\" or \"points\"", "add \"radius\"")
        })?;
        match self.length(written)? {
            0.0 => Err(self.invalid(
                written.value.span(),
                "\"radius\" is 0",
                "make it larger, or remove the shape",
            )),
            radius => Ok(Geometry::Circle { center: center.unwrap_or_default(), radius }),
        }
    }

    fn count(&mut self, points: usize, span: Span) -> Result<(), Stop> {
        self.points += points;
        limits::count(self.points, limits::PROP_POINTS, "points in a prop", span).map_err(Stop::Refuse)
    }

    fn point_list(&mut self, list: Node<'_>) -> Result<Vec<Vec2>, Stop> {
        let nodes = list.as_array().ok_or_else(|| {
            self.invalid(list.span(), "\"points\" is not a list", "write [{\"x\": 0, \"y\": 0}, …]")
        })?;
        self.count(nodes.len(), list.span())?;
        let mut points = Vec::with_capacity(nodes.len());
        for node in nodes {
            points.push(match node.as_plain_point() {
                Some([x, y]) if x.abs().max(y.abs()) <= limits::COORDINATE => vec2(x, y),
                _ => self.point(node, "one of \"points\"")?,
            });
        }
        Ok(points)
    }

    fn point(&self, node: Node<'_>, what: &str) -> Result<Vec2, Stop> {
        if let Some(object) = node.as_object()
            && let (Some(x), Some(y)) = (object.member("x"), object.member("y"))
        {
            return Ok(vec2(self.number(x)?, self.number(y)?));
        }
        let Some(point) = node.as_point() else {
            let cause = format!("{what} is {}, which is not a point", node.quoted());
            return Err(self.invalid(node.span(), &cause, "write it as {\"x\": 0, \"y\": 0} or [0, 0]"));
        };
        limits::coordinate(point.x.abs().max(point.y.abs()), node.span()).map_err(Stop::Refuse)?;
        Ok(point)
    }

    fn number(&self, member: Member<'_>) -> Result<f64, Stop> {
        let Some(value) = member.value.as_f64() else {
            let cause =
                format!("{} is {}, which is not a number", member.quoted_key(), member.value.quoted());
            return Err(self.invalid(member.value.span(), &cause, "write a number, without quotes"));
        };
        limits::coordinate(value, member.value.span()).map_err(Stop::Refuse)
    }

    fn length(&self, member: Member<'_>) -> Result<f64, Stop> {
        let length = self.number(member)?;
        if length < 0.0 {
            let cause = format!("{} is negative", member.quoted_key());
            return Err(self.invalid(member.value.span(), &cause, "remove the minus sign"));
        }
        Ok(length)
    }

    fn color(&self, member: Option<Member<'_>>) -> Result<Option<Color>, Stop> {
        let Some(member) = member else { return Ok(None) };
        color_of(member.value).map(Some).ok_or_else(|| {
            let cause =
                format!("{} is {}, which is not a colour", member.quoted_key(), member.value.quoted());
            let remedy = "write 3, 4, 6 or 8 hex digits or a name, such as \"#8b5a2b\" or \"brown\"";
            self.skip(&lints::INVALID_COLOR, member.value.span(), &cause, remedy)
        })
    }
}
