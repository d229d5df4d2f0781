//! The SVG as XML: resolving it, and noting what a prop can't hold.

use std::collections::HashSet;

use usvg::roxmltree::{self, Document, Node, ParsingOptions};
use usvg::{ImageHrefResolver, Resolvers, Tree};

use super::cost::{self, Clips, MAX_ELEMENTS};
use super::css;
use super::element_ids::{self, href};
use super::marker::{COLLISION, EXPORTED, MATERIAL};
use super::notes::note_count;
use super::unusable::Unusable;
use super::view_box::ViewBox;
use crate::base::escape::{excerpt, printable};
use crate::base::geometry::{Transform, Vec2, vec2};
use crate::base::words::Keyword;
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
const UNSUPPORTED_CONTENT: [Unsupported; 4] = [
    Unsupported {
        tags: &["text", "flowRoot"],
        noun: "text element",
        fate: "left out; convert text to paths first",
    },
    Unsupported { tags: &["image"], noun: "image", fate: "left out" },
    Unsupported { tags: &["foreignObject"], noun: "foreign object", fate: "left out" },
    Unsupported {
        tags: &["animate", "animateMotion", "animateTransform", "set"],
        noun: "animation",
        fate: "ignored",
    },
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

pub(super) struct Source<'a> {
    pub xml: Document<'a>,
    pub tree: Tree,
    /// The text that usvg is given.
    inlined: String,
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
        cost::check_elements(&xml, Clips::Ignored)?;
        note_unsupported(&xml, notes);
        let inlined = css::inlined(&xml, notes)?;
        let plain = parse_inlined(&inlined)?;
        let can_clip = cost::check_elements(&plain, Clips::Followed).is_ok();
        if !can_clip {
            // A place in the inlined text would mean nothing to the author.
            cost::check_elements(&plain, Clips::Ignored).map_err(|it| Unusable::because(it.cause))?;
            notes.push(
                "clip paths and masks ignored, because they are too many or refer to themselves".into(),
            );
        }
        let tree = resolve(&plain, if can_clip { "" } else { UNCLIPPED }, &xml)?;
        Ok(Self { xml, tree, inlined })
    }

    /// The tree with what is hidden shown.
    pub fn revealed(&self) -> Result<Tree, Unusable> {
        let style = format!("{UNCLIPPED} * {{ display: inline !important }}");
        resolve(&parse_inlined(&self.inlined)?, &style, &self.xml)
    }

    pub fn title(&self) -> Option<&str> {
        let title = self.xml.root_element().children().find(|child| child.tag_name().name() == "title")?;
        title.text().map(str::trim).filter(|title| !title.is_empty())
    }

    pub fn material(&self) -> Option<Material> {
        self.xml.root_element().attribute(MATERIAL).and_then(Material::parse)
    }

    /// `None` if the file leaves it open.
    pub fn collision(&self) -> Option<Collision> {
        let root = self.xml.root_element();
        let is_export =
            root.children().any(|it| it.is_comment() && it.text().map(str::trim) == Some(EXPORTED));
        root.attribute(COLLISION).and_then(Collision::parse).or(is_export.then_some(Collision::Hull))
    }

    pub fn viewport(&self) -> Vec2 {
        vec2(self.tree.size().width().into(), self.tree.size().height().into())
    }

    fn view_box(&self) -> ViewBox {
        ViewBox::of(self.xml.root_element(), self.viewport())
    }

    /// The size of the view box, as it shows in the viewport.
    pub fn page(&self) -> Vec2 {
        self.view_box().page()
    }

    /// From the viewport to the coordinates that the file is written in.
    pub fn to_user_units(&self) -> Transform {
        self.view_box().to_user_units()
    }

    /// The same as if the view box were always centred, which is what the import records of 0.2 start from.
    pub fn to_centered_units(&self) -> Transform {
        self.view_box().centered().to_user_units()
    }
}

fn parse_inlined(text: &str) -> Result<Document<'_>, Unusable> {
    Document::parse(text).map_err(|error| Unusable::because(malformed(text, &error).cause))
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

/// An error is placed in the `original`.
fn resolve(plain: &Document<'_>, more_style: &str, original: &Document<'_>) -> Result<Tree, Unusable> {
    let options = usvg::Options { style_sheet: Some(format!("{PLAIN} {more_style}")), ..Default::default() };
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    Tree::from_xmltree(plain, &options, &Resolvers { image_href }).map_err(|error| match error {
        usvg::Error::InvalidSize => {
            Unusable::at(original.root_element(), "its width, height or viewBox is not a positive size")
        }
        _ => Unusable::at(original.root_element(), &format!("this is not usable SVG: {error}")),
    })
}

fn note_unsupported(xml: &Document<'_>, notes: &mut Vec<String>) {
    let elements = |tags: &'static [&'static str]| {
        xml.descendants().filter(move |node| tags.contains(&node.tag_name().name()))
    };
    for Unsupported { tags, noun, fate } in UNSUPPORTED_CONTENT {
        note_count(notes, elements(tags).count(), noun, fate);
    }
    let linked_ids: HashSet<_> = element_ids::linked_ids(xml.input_text()).collect();
    let is_linked = |node: &Node<'_, '_>| node.attribute("id").is_some_and(|id| linked_ids.contains(id));
    for Unsupported { tags, noun, fate } in UNSUPPORTED_DEFINITIONS {
        note_count(notes, elements(tags).filter(is_linked).count(), noun, fate);
    }
    let external = elements(&["use"]).filter(|node| href(*node).is_none());
    note_count(notes, external.count(), "reference", "to another file left out");
    note_unknown_word::<Material>(xml, MATERIAL, notes);
    note_unknown_word::<Collision>(xml, COLLISION, notes);
}

fn note_unknown_word<K: Keyword>(xml: &Document<'_>, attribute: &str, notes: &mut Vec<String>) {
    if let Some(word) = xml.root_element().attribute(attribute)
        && K::parse(word).is_none()
    {
        notes.push(format!("{attribute}=\"{}\" is ignored; {}", excerpt(word), K::advice(word)));
    }
}
