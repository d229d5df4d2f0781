//! Refusing an SVG that would take too long to resolve.

use std::collections::HashMap;

use svgtypes::{PathParser, PathSegment};
use usvg::roxmltree::{Document, Node};

use super::element_ids::{elements_by_id, href, linked_ids};
use super::unusable::Unusable;
use crate::json::limits;

const MAX_DEPTH: usize = 100;
/// With every `use` replaced by what it refers to.
pub(super) const MAX_ELEMENTS: u64 = 100_000;
/// Each selector of a style sheet is tried on each element, and on its ancestors.
const MAX_SELECTOR_TRIES: u64 = 50_000_000;
/// In a path with arcs. usvg cuts an arc into more pieces the larger it is, without end.
const MAX_ARC_NUMBER: f64 = 1e9;
/// How many entities the XML parser lets one reference expand to.
const ENTITIES_PER_REFERENCE: u64 = 256;

/// Some editors name a few strings in the DOCTYPE. Many references to long ones would fill the memory.
pub(super) fn check_entities(text: &str) -> Result<(), Unusable> {
    let values = text.split("<!ENTITY").skip(1).filter_map(|rest| {
        let value = &rest[rest.find(['"', '\''])?..];
        Some(value[1..].split_once(&value[..1]).map_or(text, |(value, _)| value))
    });
    let mut longest = 0;
    let mut is_nested = false;
    for value in values {
        longest = longest.max(value.len() as u64);
        is_nested |= value.contains('&');
    }
    let per_reference = if is_nested { ENTITIES_PER_REFERENCE } else { 1 };
    let expansions = text.matches('&').count() as u64 * per_reference;
    if longest * expansions > limits::FILE_BYTES {
        return Err(Unusable::because("its entities could expand to more than the limit of 16 MiB"));
    }
    Ok(())
}

fn style_sheets<'a>(xml: &'a Document<'_>) -> impl Iterator<Item = &'a str> {
    let styles = xml.descendants().filter(|node| node.tag_name().name() == "style");
    styles.flat_map(|style| style.children()).filter_map(|text| text.text())
}

/// Whether to walk through clip paths and masks, which usvg may copy for each element that has them. Only
/// attributes are looked at, so styles must have been inlined.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Clips {
    Followed,
    Ignored,
}

/// What the elements of a file refer to.
struct References<'a, 'input> {
    by_id: HashMap<&'a str, Node<'a, 'input>>,
    clips: Clips,
}

impl<'a, 'input> References<'a, 'input> {
    /// The clip paths and masks that a text links to.
    fn clips_in(&self, text: &'a str) -> impl Iterator<Item = Node<'a, 'input>> {
        let linked = linked_ids(text).filter_map(|id| self.by_id.get(id).copied());
        linked.filter(|node| {
            self.clips == Clips::Followed && matches!(node.tag_name().name(), "clipPath" | "mask")
        })
    }

    /// An element's children or what it uses, and its clips.
    fn inside(&self, node: Node<'a, 'input>) -> impl Iterator<Item = Node<'a, 'input>> {
        let is_use = node.tag_name().name() == "use";
        let used = if is_use { href(node).and_then(|id| self.by_id.get(id).copied()) } else { None };
        let clips = ["clip-path", "mask"]
            .into_iter()
            .filter_map(move |name| node.attribute(name))
            .flat_map(|value| self.clips_in(value));
        node.children().filter(move |child| child.is_element() && !is_use).chain(used).chain(clips)
    }
}

/// Walks the elements as usvg will, through every `use`, and stops at the first limit.
pub(super) fn check_elements(xml: &Document<'_>, clips: Clips) -> Result<(), Unusable> {
    let references = References { by_id: elements_by_id(xml), clips };
    let selectors: u64 = style_sheets(xml).map(|css| css.matches(['{', ',']).count() as u64).sum();
    let mut elements = 0;
    let mut bytes = 0;
    let mut selector_tries = 0;
    let mut pending = vec![(xml.root_element(), 1)];
    while let Some((node, depth)) = pending.pop() {
        elements += 1;
        selector_tries += selectors * depth as u64;
        // An image's data is never decoded, so it costs nothing.
        let attributes = node.attributes().filter(|attribute| attribute.name() != "href");
        bytes += attributes.map(|attribute| attribute.value().len() as u64 + 1).sum::<u64>();

        let refuse = |cause| Err(Unusable::at(node, cause));
        if depth > MAX_DEPTH {
            return refuse("elements are nested deeper than the limit of 100, or a <use> refers to itself");
        }
        if elements > MAX_ELEMENTS {
            return refuse(
                "there are more than the limit of 100,000 elements, counting each <use> as a copy",
            );
        }
        if bytes > limits::FILE_BYTES {
            return refuse("with each <use> as a copy, it is larger than the limit of 16 MiB");
        }
        if selector_tries > MAX_SELECTOR_TRIES {
            return refuse("its style sheets have too many selectors for this many elements");
        }
        if node.attribute("d").is_some_and(has_vast_arc) {
            return refuse("this path has arcs, and a number beyond the limit of ±1,000,000,000");
        }
        let inside = references.inside(node).take(MAX_ELEMENTS as usize + 1);
        pending.extend(inside.map(|child| (child, depth + 1)));
    }
    Ok(())
}

fn has_vast_arc(data: &str) -> bool {
    use PathSegment::*;
    let largest = |segment| match segment {
        EllipticalArc { rx, ry, x, y, .. } => [rx, ry, x, y].map(f64::abs).into_iter().fold(0.0, f64::max),
        MoveTo { x, y, .. }
        | LineTo { x, y, .. }
        | CurveTo { x, y, .. }
        | SmoothCurveTo { x, y, .. }
        | Quadratic { x, y, .. }
        | SmoothQuadratic { x, y, .. } => x.abs().max(y.abs()),
        HorizontalLineTo { x: at, .. } | VerticalLineTo { y: at, .. } => at.abs(),
        ClosePath { .. } => 0.0,
    };
    data.contains(['a', 'A'])
        && PathParser::from(data).map_while(Result::ok).any(|segment| largest(segment) > MAX_ARC_NUMBER)
}
