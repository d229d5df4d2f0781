//! The SVG as XML: refusing what would take too long, and noting what a prop can't hold.

use std::collections::{HashMap, HashSet};

use svgtypes::{PathParser, PathSegment};
use usvg::roxmltree::{self, Document, Node, ParsingOptions};
use usvg::{ImageHrefResolver, Resolvers, Tree};

use super::Unusable;
use crate::convert::svg::MATERIAL;
use crate::document::escape::printable;
use crate::document::limits;
use crate::document::words::{Keyword, counted};
use crate::geometry::{Vec2, vec2};
use crate::prop::Material;

const MAX_DEPTH: usize = 100;
/// With every `use` replaced by what it refers to.
const MAX_ELEMENTS: u64 = 100_000;
/// Each selector of a style sheet is tried on each element, and on its ancestors.
const MAX_SELECTOR_TRIES: u64 = 50_000_000;
/// In a path with arcs. usvg cuts an arc into more pieces the larger it is, without end.
const MAX_ARC_NUMBER: f64 = 1e9;
/// How many entities the XML parser lets one reference expand to.
const ENTITIES_PER_REFERENCE: u64 = 256;

/// Turns off what is left out anyway, since usvg would copy its content for each element that uses it.
const PLAIN: &str = "* { clip-path: none !important; mask: none !important; filter: none !important; \
    marker-start: none !important; marker-mid: none !important; marker-end: none !important } \
    pattern > * { display: none !important }";

/// Elements that a prop has no match for, whether they only count when they are referred to, their name
/// for people, and what becomes of them.
const UNSUPPORTED: [(&[&str], bool, &str, &str); 9] = [
    (&["text", "flowRoot"], false, "text element", "left out; convert text to paths first"),
    (&["image"], false, "image", "left out"),
    (&["foreignObject"], false, "foreign object", "left out"),
    (&["linearGradient", "radialGradient"], true, "gradient", "approximated by one colour"),
    (&["pattern"], true, "pattern", "left out"),
    (&["clipPath"], true, "clip path", "ignored"),
    (&["mask"], true, "mask", "ignored"),
    (&["filter"], true, "filter", "ignored"),
    (&["marker"], true, "line marker", "left out"),
];

pub(super) struct Source<'a> {
    pub xml: Document<'a>,
    pub tree: Tree,
}

impl<'a> Source<'a> {
    pub fn parse(text: &'a str, notes: &mut Vec<String>) -> Result<Self, Unusable> {
        // XML forbids blank lines before its declaration, and people leave them.
        let text = if text.trim_start().starts_with("<?xml") { text.trim_start() } else { text };
        check_entities(text)?;
        let options =
            ParsingOptions { allow_dtd: true, nodes_limit: 4 * MAX_ELEMENTS as u32, ..Default::default() };
        let xml = Document::parse_with_options(text, options).map_err(|error| malformed(text, &error))?;
        if xml.root_element().tag_name().name() != "svg" {
            return Err(at(xml.root_element(), "this is XML, but not SVG"));
        }
        check_cost(&xml)?;
        note_unsupported(&xml, notes);
        Ok(Self { tree: resolve(&xml, "")?, xml })
    }

    /// The tree with what is hidden shown.
    pub fn revealed(&self) -> Result<Tree, Unusable> {
        resolve(&self.xml, "* { display: inline !important }")
    }

    pub fn title(&self) -> Option<&str> {
        let title = self.xml.root_element().children().find(|child| child.tag_name().name() == "title")?;
        title.text().map(str::trim).filter(|title| !title.is_empty())
    }

    pub fn material(&self) -> Option<Material> {
        self.xml.root_element().attribute(MATERIAL).and_then(Material::parse)
    }

    pub fn viewport(&self) -> Vec2 {
        vec2(self.tree.size().width().into(), self.tree.size().height().into())
    }

    /// The size of the view box, as it is fitted into the viewport.
    pub fn page(&self) -> Vec2 {
        let written = self.xml.root_element().attribute("viewBox").unwrap_or_default();
        match written.split([' ', ',']).filter_map(|number| number.parse().ok()).collect::<Vec<f64>>()[..] {
            [_, _, w, h] if w > 0.0 && h > 0.0 => {
                vec2(w, h) * (self.viewport().x / w).min(self.viewport().y / h)
            }
            _ => self.viewport(),
        }
    }
}

fn at(node: Node<'_, '_>, cause: &str) -> Unusable {
    Unusable { place: Some(node.document().text_pos_at(node.range().start)), cause: cause.into() }
}

fn malformed(text: &str, error: &roxmltree::Error) -> Unusable {
    use roxmltree::Error::{NoRootNode, NodesLimitReached, UnclosedRootNode, UnexpectedEndOfStream};
    match error {
        _ if text.trim().is_empty() => Unusable::because("the file is empty"),
        NodesLimitReached => Unusable::because("there are more than the limit of 100,000 elements"),
        UnclosedRootNode | UnexpectedEndOfStream => {
            Unusable::because("the file ends before its XML is complete")
        }
        NoRootNode => Unusable::because("there is no <svg> element"),
        _ => {
            let cause = error.to_string().replace(&format!(" at {}", error.pos()), "");
            Unusable {
                place: Some(error.pos()),
                cause: format!("this is not valid XML: {}", printable(&cause)),
            }
        }
    }
}

fn resolve(xml: &Document<'_>, more_style: &str) -> Result<Tree, Unusable> {
    let options = usvg::Options { style_sheet: Some(format!("{PLAIN} {more_style}")), ..Default::default() };
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    Tree::from_xmltree(xml, &options, &Resolvers { image_href }).map_err(|error| match error {
        usvg::Error::InvalidSize => {
            at(xml.root_element(), "its width, height or viewBox is not a positive size")
        }
        _ => at(xml.root_element(), &format!("this is not usable SVG: {error}")),
    })
}

/// Some editors name a few strings in the DOCTYPE. Many references to long ones would fill the memory.
fn check_entities(text: &str) -> Result<(), Unusable> {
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

fn href<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == "href")?.value().trim().strip_prefix('#')
}

/// Walks the elements as usvg will, through every `use`, and stops at the first limit.
fn check_cost(xml: &Document<'_>) -> Result<(), Unusable> {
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
            return Err(at(node, cause));
        }
        let used =
            href(node).filter(|_| node.tag_name().name() == "use").and_then(|id| by_id.get(id).copied());
        pending.extend(node.children().filter(Node::is_element).chain(used).map(|child| (child, depth + 1)));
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

fn note_unsupported(xml: &Document<'_>, notes: &mut Vec<String>) {
    let links =
        xml.input_text().split("url(").skip(1).filter_map(|rest| rest.split_once(')')?.0.split_once('#'));
    let referred: HashSet<_> = links.filter_map(|(_, id)| id.split(['"', '\'', '&', ' ']).next()).collect();
    let mut note =
        |count, noun, fate| notes.extend((count > 0).then(|| format!("{} {fate}", counted(count, noun))));
    for (tags, only_if_referred, noun, fate) in UNSUPPORTED {
        let counts = |node: &Node<'_, '_>| {
            !only_if_referred || node.attribute("id").is_some_and(|id| referred.contains(id))
        };
        note(
            xml.descendants().filter(|node| tags.contains(&node.tag_name().name())).filter(counts).count(),
            noun,
            fate,
        );
    }
    let outside = xml.descendants().filter(|node| node.tag_name().name() == "use" && href(*node).is_none());
    note(outside.count(), "reference", "to another file left out");
}
