//! Refusing an SVG that would take too long to resolve.

use std::collections::HashMap;

use svgtypes::{PathParser, PathSegment};
use usvg::roxmltree::{Document, Node};

use super::unusable::Unusable;
use crate::document::limits;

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
    let (longest, is_nested) = values.fold((0, false), |(longest, nested), value| {
        (longest.max(value.len() as u64), nested || value.contains('&'))
    });
    let references = text.matches('&').count() as u64 * if is_nested { ENTITIES_PER_REFERENCE } else { 1 };
    match longest * references > limits::FILE_BYTES {
        true => Err(Unusable::because("its entities could expand to more than the limit of 16 MiB")),
        false => Ok(()),
    }
}

pub(super) fn href<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == "href")?.value().trim().strip_prefix('#')
}

/// The IDs in a text's `url(#…)`s.
pub(super) fn linked_ids(text: &str) -> impl Iterator<Item = &str> {
    let links = text.split("url(").skip(1).filter_map(|rest| rest.split_once(')')?.0.split_once('#'));
    links.filter_map(|(_, id)| id.split(['"', '\'', '&', ' ']).next())
}

/// Walks the elements as usvg will, through every `use`, and stops at the first limit. `with_clips` goes through
/// every clip path and mask too, which usvg may copy for each element that has them.
pub(super) fn check_elements(xml: &Document<'_>, with_clips: bool) -> Result<(), Unusable> {
    let mut by_id = HashMap::new();
    xml.descendants()
        .filter_map(|node| Some((node.attribute("id")?, node)))
        .for_each(|(id, node)| _ = by_id.entry(id).or_insert(node));
    let styles = || {
        xml.descendants()
            .filter(|node| node.tag_name().name() == "style")
            .flat_map(|style| style.children())
            .filter_map(|text| text.text())
    };
    let selectors: u64 = styles().map(|css| css.matches(['{', ',']).count() as u64).sum();
    let clips = |text| {
        let linked = linked_ids(text).filter_map(|id| by_id.get(id).copied());
        linked.filter(|node| with_clips && matches!(node.tag_name().name(), "clipPath" | "mask"))
    };
    // A style sheet's clips, by the class or ID that the rule's selector ends in. Any other rule is taken to match all.
    let mut styled = HashMap::<_, Vec<_>>::new();
    for (selectors, body) in styles().flat_map(|css| css.split('}')).filter_map(|rule| rule.rsplit_once('{'))
    {
        for clip in clips(body) {
            for selector in selectors.split(',').map(str::trim) {
                let name = selector.rsplit_once(['.', '#']).map(|(_, name)| name);
                let name = name.filter(|name| name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)));
                styled.entry(name).or_default().push(clip);
                if styled[&name].len() as u64 > MAX_ELEMENTS {
                    return Err(Unusable::because("its style sheets have too many clip paths"));
                }
            }
        }
    }
    let (mut elements, mut bytes, mut tries) = (0, 0, 0);
    let mut pending = vec![(xml.root_element(), 1)];
    while let Some((node, depth)) = pending.pop() {
        elements += 1;
        tries += selectors * depth as u64;
        // An image's data is never decoded.
        bytes += node
            .attributes()
            .filter(|it| it.name() != "href")
            .map(|it| it.value().len() as u64 + 1)
            .sum::<u64>();
        let cause = match () {
            () if depth > MAX_DEPTH => {
                "elements are nested deeper than the limit of 100, or a <use> refers to itself"
            }
            () if elements > MAX_ELEMENTS => {
                "there are more than the limit of 100,000 elements, counting each <use> as a copy"
            }
            () if bytes > limits::FILE_BYTES => {
                "with each <use> as a copy, it is larger than the limit of 16 MiB"
            }
            () if tries > MAX_SELECTOR_TRIES => {
                "its style sheets have too many selectors for this many elements"
            }
            () if node.attribute("d").is_some_and(has_vast_arc) => {
                "this path has arcs, and a number beyond the limit of ±1,000,000,000"
            }
            () => "",
        };
        if !cause.is_empty() {
            return Err(Unusable::at(node, cause));
        }
        let used =
            href(node).filter(|_| node.tag_name().name() == "use").and_then(|id| by_id.get(id).copied());
        let names =
            node.attribute("class").unwrap_or_default().split_whitespace().chain(node.attribute("id"));
        let by_style = names.map(Some).chain([None]).filter_map(|name| styled.get(&name)).flatten().copied();
        let own = ["clip-path", "mask", "style"]
            .into_iter()
            .filter_map(|name| node.attribute(name))
            .flat_map(clips);
        let inner = node.children().filter(Node::is_element).chain(used).chain(own).chain(by_style);
        pending.extend(inner.take(MAX_ELEMENTS as usize + 1).map(|child| (child, depth + 1)));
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
