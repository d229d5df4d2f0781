//! Reads `shapes`. One that can't be understood is reported and skipped, and stays in the file.

use super::{Geometry, Shape, Stroke, lints};
use crate::base::geometry::{Color, Vec2, vec2};
use crate::base::words::{Keyword, keywords};
use crate::json::{Finding, Findings, Lint, Member, Node, Object, Span, limits};

/// The outline of a shape that gives only one of colour and width, or would otherwise not show.
pub(super) const DEFAULT_OUTLINE: Stroke = Stroke { color: Color::hex(0x222222ff), width: 2.0 };

/// A key that may also be written by a shorter name.
#[derive(Clone, Copy)]
pub(super) struct ShapeKey {
    pub name: &'static str,
    pub alias: &'static str,
}

pub(super) const TYPE: ShapeKey = ShapeKey { name: "shape_type", alias: "type" };
pub(super) const FILL: ShapeKey = ShapeKey { name: "fill_color", alias: "fill" };
pub(super) const OUTLINE: ShapeKey = ShapeKey { name: "outline_color", alias: "outline" };
pub(super) const WIDTH: ShapeKey = ShapeKey { name: "outline_width", alias: "width" };

impl ShapeKey {
    /// The member with its name, or else its alias. `null` counts as left out.
    pub fn find(self, shape: Object<'_>) -> Option<Member<'_>> {
        shape.given_member(self.name).or_else(|| shape.given_member(self.alias))
    }

    /// The spelling that a shape uses, or should be given.
    pub fn spelled_in(self, shape: Object<'_>) -> &str {
        self.find(shape).map_or(self.name, |member| member.key)
    }

    pub fn matches(self, key: &str) -> bool {
        key == self.name || key == self.alias
    }
}

keywords! {
    enum ShapeKind {
        Polygon = "polygon",
        Circle = "circle",
        Line = "line",
    }
}

/// Why reading a shape stopped.
enum Stop {
    /// The shape is left out, and the rest of the prop is still read.
    Skip(Finding),
    /// A limit was exceeded.
    Refuse(Finding),
}

/// The shapes that can be drawn, each with its place in the list and the span to report on.
pub(super) fn shapes(
    root: Object<'_>,
    findings: &mut Findings,
) -> Result<Vec<(Shape, usize, Span)>, Finding> {
    let Some(list) = root.given("shapes") else { return Ok(Vec::new()) };
    let Some(nodes) = list.as_array() else {
        let problem = "\"shapes\" is not a list, so nothing is drawn";
        findings.push(lints::INVALID_SHAPE.at(list.span(), problem, "put the shapes in [square brackets]"));
        return Ok(Vec::new());
    };
    let mut reader = Reader { index: 0, points: 0 };
    let mut shapes = Vec::new();
    for (index, node) in nodes.enumerate() {
        reader.index = index;
        match reader.shape(node, findings) {
            Ok((shape, span)) => shapes.push((shape, index, span)),
            Err(Stop::Skip(finding)) => findings.push(finding),
            Err(Stop::Refuse(finding)) => return Err(finding),
        }
    }
    Ok(shapes)
}

/// Whether a shape is drawn with an outline whose colour it doesn't give.
pub(super) fn has_default_outline_color(shape: Object<'_>) -> bool {
    let read = Reader { index: 0, points: 0 }.shape(shape.node, &mut Findings::default());
    // A line takes its fill colour for its own.
    let is_given = |geometry: &Geometry| {
        OUTLINE.find(shape).is_some() || (!geometry.is_closed() && FILL.find(shape).is_some())
    };
    read.is_ok_and(|(read, _)| read.outline.is_some() && !is_given(&read.geometry))
}

fn report_near_misses(shape: Object<'_>, findings: &mut Findings) {
    const ALIASED: [ShapeKey; 4] = [TYPE, FILL, OUTLINE, WIDTH];
    const OTHERS: [&str; 4] = ["points", "center", "radius", "solid"];
    let is_known = |key| OTHERS.contains(&key) || ALIASED.iter().any(|known| known.matches(key));
    for member in shape.members().filter(|member| !is_known(member.key)) {
        let lacking = ALIASED.iter().filter(|key| key.find(shape).is_none());
        let candidates: Vec<_> = lacking.flat_map(|key| [key.name, key.alias]).chain(OTHERS).collect();
        shape.report_near_miss(member, &candidates, findings);
    }
}

fn is_solid(shape: Object<'_>, findings: &mut Findings) -> bool {
    let Some(node) = shape.given("solid") else { return true };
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

    fn shape(&mut self, node: Node<'_>, findings: &mut Findings) -> Result<(Shape, Span), Stop> {
        let object = node.as_object().ok_or_else(|| {
            self.invalid(node.span(), "it is not an object", "write {\"shape_type\": …} or remove it")
        })?;
        object.report_repeats(findings);
        report_near_misses(object, findings);
        let geometry = self.geometry(object)?;
        let fill = self.color(FILL.find(object))?;
        let color = self.color(OUTLINE.find(object))?;
        let width = WIDTH.find(object).map(|member| self.length(member)).transpose()?;

        // A line has nothing to fill, so a fill colour can only be meant for the line itself.
        let (fill, color) = if geometry.is_closed() { (fill, color) } else { (None, color.or(fill)) };
        let outline = (color.is_some() || width.is_some() || fill.is_none())
            .then(|| Stroke {
                color: color.unwrap_or(DEFAULT_OUTLINE.color),
                width: width.unwrap_or(DEFAULT_OUTLINE.width),
            })
            .filter(|outline| outline.width > 0.0);
        let span = object.member("points").map_or(object.opening(), Member::key_span);
        Ok((Shape { geometry, fill, outline, is_solid: is_solid(object, findings) }, span))
    }

    fn geometry(&mut self, object: Object<'_>) -> Result<Geometry, Stop> {
        let written = TYPE.find(object).ok_or_else(|| {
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
        let list = object.given("points");
        let points = list.map(|list| self.point_list(list)).transpose()?.unwrap_or_default();
        let needed = if kind == ShapeKind::Line { 2 } else { 3 };
        match kind {
            ShapeKind::Circle if points.is_empty() => self.circle(object),
            _ if points.len() < needed => Err(self.invalid(
                list.map_or(object.opening(), Node::span),
                &format!("a {kind} needs at least {needed} \"points\", and it has {}", points.len()),
                "add points, or remove the shape",
            )),
            ShapeKind::Line => Ok(Geometry::Line(points)),
            ShapeKind::Polygon | ShapeKind::Circle => Ok(Geometry::Polygon(points)),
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
        let Some((x, y)) = node.as_object().and_then(|object| object.member("x").zip(object.member("y")))
        else {
            let cause = format!("{what} is {}, which is not an object with \"x\" and \"y\"", node.quoted());
            return Err(self.invalid(node.span(), &cause, "write it as {\"x\": 0, \"y\": 0}"));
        };
        Ok(vec2(self.number(x)?, self.number(y)?))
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
        member.value.as_str().and_then(Color::parse).map(Some).ok_or_else(|| {
            let cause =
                format!("{} is {}, which is not a colour", member.quoted_key(), member.value.quoted());
            let remedy = "write 3, 4, 6 or 8 hex digits in quotes, such as \"#8b5a2b\"";
            self.skip(&lints::INVALID_COLOR, member.value.span(), &cause, remedy)
        })
    }
}
