//! The SVG as XML: resolving it, and noting what a prop can't hold.

use std::collections::HashSet;

use usvg::roxmltree::{self, Document, Node, ParsingOptions};
use usvg::{ImageHrefResolver, Resolvers, Tree};

use super::cost::{self, Clips, MAX_ELEMENTS, href};
use super::marker::{COLLISION, MATERIAL};
use super::unusable::Unusable;
use crate::base::escape::printable;
use crate::base::geometry::{Transform, Vec2, vec2};
use crate::base::words::{Keyword, counted};
use crate::model::prop::{Collision, Material};

/// Turns off what is left out anyway, since usvg would copy its content for each element that uses it.
const PLAIN: &str = "* { filter: none !important; \
    marker-start: none !important; marker-mid: none !important; marker-end: none !important } \
    pattern > * { display: none !important }";

const UNCLIPPED: &str = "* { clip-path: none !important; mask: none !important }";

/// A kind of element that a prop has no match for.
struct Unsupported {
    tags: &'static [&'static str],
    /// Its name for people.
    noun: &'static str,
    /// What becomes of it.
    fate: &'static str,
}

/// These are noted wherever they are.
const UNSUPPORTED_CONTENT: [Unsupported; 3] = [
    Unsupported {
        tags: &["text", "flowRoot"],
        noun: "text element",
        fate: "left out; convert text to paths first",
    },
    Unsupported { tags: &["image"], noun: "image", fate: "left out" },
    Unsupported { tags: &["foreignObject"], noun: "foreign object", fate: "left out" },
];

/// These are noted only if something refers to them.
const UNSUPPORTED_DEFINITIONS: [Unsupported; 4] = [
    Unsupported {
        tags: &["linearGradient", "radialGradient"],
        noun: "gradient",
        fate: "approximated by one colour",
    },
    Unsupported { tags: &["pattern"], noun: "pattern", fate: "left out" },
    Unsupported { tags: &["filter"], noun: "filter", fate: "ignored" },
    Unsupported { tags: &["marker"], noun: "line marker", fate: "left out" },
];

struct ViewBox {
    center: Vec2,
    size: Vec2,
    /// How much it is enlarged to fit the viewport.
    zoom: f64,
}

pub(super) struct Source<'a> {
    pub xml: Document<'a>,
    pub tree: Tree,
}

impl<'a> Source<'a> {
    pub fn parse(text: &'a str, notes: &mut Vec<String>) -> Result<Self, Unusable> {
        // XML forbids blank lines before its declaration, and people leave them.
        let text = if text.trim_start().starts_with("<?xml") { text.trim_start() } else { text };
        cost::check_entities(text)?;
        let options =
            ParsingOptions { allow_dtd: true, nodes_limit: 4 * MAX_ELEMENTS as u32, ..Default::default() };
        let xml = Document::parse_with_options(text, options).map_err(|error| malformed(text, &error))?;
        if xml.root_element().tag_name().name() != "svg" {
            return Err(Unusable::at(xml.root_element(), "this is XML, but not SVG"));
        }
        let can_clip = cost::check_elements(&xml, Clips::Followed).is_ok();
        if !can_clip {
            cost::check_elements(&xml, Clips::Ignored)?;
            notes.push(
                "clip paths and masks ignored, because they are too many or refer to themselves".into(),
            );
        }
        note_unsupported(&xml, notes);
        Ok(Self { tree: resolve(&xml, if can_clip { "" } else { UNCLIPPED })?, xml })
    }

    /// The tree with what is hidden shown.
    pub fn revealed(&self) -> Result<Tree, Unusable> {
        resolve(&self.xml, &format!("{UNCLIPPED} * {{ display: inline !important }}"))
    }

    pub fn title(&self) -> Option<&str> {
        let title = self.xml.root_element().children().find(|child| child.tag_name().name() == "title")?;
        title.text().map(str::trim).filter(|title| !title.is_empty())
    }

    pub fn material(&self) -> Option<Material> {
        self.xml.root_element().attribute(MATERIAL).and_then(Material::parse)
    }

    pub fn collision(&self) -> Collision {
        self.xml.root_element().attribute(COLLISION).and_then(Collision::parse).unwrap_or_default()
    }

    pub fn viewport(&self) -> Vec2 {
        vec2(self.tree.size().width().into(), self.tree.size().height().into())
    }

    fn view_box(&self) -> ViewBox {
        let written = self.xml.root_element().attribute("viewBox").unwrap_or_default();
        let viewport = self.viewport();
        match written.split([' ', ',']).filter_map(|number| number.parse().ok()).collect::<Vec<f64>>()[..] {
            [x, y, w, h] if w > 0.0 && h > 0.0 => ViewBox {
                center: vec2(x + w / 2.0, y + h / 2.0),
                size: vec2(w, h),
                zoom: (viewport.x / w).min(viewport.y / h),
            },
            _ => ViewBox { center: viewport * 0.5, size: viewport, zoom: 1.0 },
        }
    }

    /// The size of the view box, as it is fitted into the viewport.
    pub fn page(&self) -> Vec2 {
        let ViewBox { size, zoom, .. } = self.view_box();
        size * zoom
    }

    /// From the viewport to the coordinates that the file is written in.
    pub fn to_user_units(&self) -> Transform {
        let ViewBox { center, zoom, .. } = self.view_box();
        Transform::new(center - self.viewport() * (0.5 / zoom), 0.0, Vec2::ONE * (1.0 / zoom))
    }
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
            Unusable::at(xml.root_element(), "its width, height or viewBox is not a positive size")
        }
        _ => Unusable::at(xml.root_element(), &format!("this is not usable SVG: {error}")),
    })
}

/// Adds a note such as "2 images left out", unless the count is zero.
pub(super) fn note_count(notes: &mut Vec<String>, count: usize, noun: &str, fate: &str) {
    if count > 0 {
        notes.push(format!("{} {fate}", counted(count, noun)));
    }
}

fn note_unsupported(xml: &Document<'_>, notes: &mut Vec<String>) {
    let elements = |tags: &'static [&'static str]| {
        xml.descendants().filter(move |node| tags.contains(&node.tag_name().name()))
    };
    for Unsupported { tags, noun, fate } in UNSUPPORTED_CONTENT {
        note_count(notes, elements(tags).count(), noun, fate);
    }
    let linked_ids: HashSet<_> = cost::linked_ids(xml.input_text()).collect();
    let is_linked = |node: &Node<'_, '_>| node.attribute("id").is_some_and(|id| linked_ids.contains(id));
    for Unsupported { tags, noun, fate } in UNSUPPORTED_DEFINITIONS {
        note_count(notes, elements(tags).filter(is_linked).count(), noun, fate);
    }
    let external = elements(&["use"]).filter(|node| href(*node).is_none());
    note_count(notes, external.count(), "reference", "to another file left out");
}
