//! An SVG's styles, rewritten in the older CSS that usvg reads.
//!
//! usvg knows no variables and few colour functions, and a value that it can't read silently replaces one that it
//! can. So the cascade is worked out here, and each element is written again with plain attributes. A value that is
//! not understood gives way to the next in the cascade, and is noted.

mod budget;
mod colors;
mod losses;
mod properties;
mod sheet;
mod syntax;
mod variables;

use std::collections::{BTreeMap, HashMap};

use usvg::roxmltree::{Document, Node};

use super::element_ids::{elements_by_id, href};
use super::unusable::Unusable;
use crate::base::escape::xml;
use budget::Budget;
use losses::Losses;
use properties::Kind;
use sheet::Sheet;
use syntax::Declaration;
use variables::Variables;

const SVG_NAMESPACE: &str = "http://www.w3.org/2000/svg";
/// A prop has no match for these, so neither their styles nor what is inside them matters.
const LEFT_OUT: [&str; 6] = ["text", "image", "foreignObject", "filter", "pattern", "marker"];
/// The same drawing, without style sheets. `document` must have passed [`super::cost::check_elements`].
pub(super) fn inlined(document: &Document<'_>, notes: &mut Vec<String>) -> Result<String, Unusable> {
    let css = sheet::text_of(document);
    let mut losses = Losses::default();
    let mut writer = Writer {
        sheet: Sheet::parse(&css, &mut losses),
        by_id: elements_by_id(document),
        has_variables: document.input_text().contains("var("),
        variables: Variables::default(),
        budget: Budget::new(),
        copies: 0,
        losses,
        text: String::new(),
    };
    writer.element(document.root_element(), Place::default(), None)?;
    writer.losses.note(notes);
    Ok(writer.text)
}

/// Where an element is being written.
#[derive(Clone, Copy, Default)]
struct Place {
    /// Among definitions, where the variables that a `use` will give it are still missing.
    is_definition: bool,
    /// In the copy that a `use` gets, so that it inherits that `use`'s variables.
    is_copy: bool,
}

struct Writer<'a, 'input> {
    sheet: Sheet<'a>,
    by_id: HashMap<&'a str, Node<'a, 'input>>,
    has_variables: bool,
    variables: Variables,
    budget: Budget,
    /// How many have been made, each with its number in its ID.
    copies: usize,
    losses: Losses,
    text: String,
}

impl<'a, 'input> Writer<'a, 'input> {
    fn element(&mut self, node: Node<'a, 'input>, place: Place, id: Option<&str>) -> Result<(), Unusable> {
        let tag = node.tag_name().name();
        if tag == "style" || node.tag_name().namespace().is_some_and(|it| it != SVG_NAMESPACE) {
            return Ok(());
        }
        let starts_definitions = !place.is_copy && matches!(tag, "defs" | "symbol");
        let place = Place { is_definition: place.is_definition || starts_definitions, ..place };
        self.text.extend(["<", tag]);
        let own_id = if place.is_copy { None } else { node.attribute("id") };
        if let Some(id) = id.or(own_id) {
            self.attribute("id", id);
        }
        let attributes = node.attributes().filter(|it| it.namespace().is_none());
        let attributes = attributes.filter(|it| !matches!(it.name(), "id" | "class" | "style" | "href"));
        let mut cascade = Vec::new();
        for attribute in attributes {
            match properties::kind(attribute.name()) {
                Some(_) => cascade.push(Declaration::plain(attribute.name(), attribute.value())),
                None => self.attribute(attribute.name(), attribute.value()),
            }
        }
        if LEFT_OUT.contains(&tag) {
            self.text += "/>";
            return Ok(());
        }

        let style = syntax::without_comments(node.attribute("style").unwrap_or_default());
        let mut styled = self.sheet.matching(node, &mut self.budget)?;
        styled.extend(syntax::declarations(&style));
        cascade.extend(styled.into_iter().filter(|it| properties::can_be_styled(it.name, tag)));
        cascade.sort_by_key(|declaration| declaration.is_important);
        self.variables.enter(&cascade);
        self.properties(&cascade, place.is_definition && tag != "stop")?;
        self.contents(node, place)?;
        self.variables.leave();
        self.text.extend(["</", tag, ">"]);
        Ok(())
    }

    /// The element's link, the end of its start tag, and its children.
    fn contents(&mut self, node: Node<'a, 'input>, place: Place) -> Result<(), Unusable> {
        let is_use = node.tag_name().name() == "use";
        let link = href(node);
        if is_use
            && self.has_variables
            && let Some(&used) = link.and_then(|id| self.by_id.get(id))
        {
            self.copies += 1;
            let id = format!("stickstage-copy-{}", self.copies);
            self.attribute("href", &format!("#{id}"));
            self.text += ">";
            // What is inside a `use` is not drawn, so the copy can be kept there.
            return self.element(used, Place { is_copy: true, ..place }, Some(&id));
        }
        if let Some(id) = link {
            self.attribute("href", &format!("#{id}"));
        }
        self.text += ">";
        if is_use {
            return Ok(());
        }
        node.children().filter(Node::is_element).try_for_each(|child| self.element(child, place, None))
    }

    /// Writes for each property the last value in the cascade that is understood.
    fn properties(&mut self, cascade: &[Declaration<'_>], may_lack_variables: bool) -> Result<(), Unusable> {
        let mut settled = BTreeMap::new();
        for declaration in cascade.iter().rev().filter(|it| !it.value.is_empty()) {
            let name = declaration.name.to_ascii_lowercase();
            let Some(kind) = properties::kind(&name) else { continue };
            if settled.contains_key(&name) {
                continue;
            }
            let Some(value) = self.variables.substituted(declaration.value, &mut self.budget)? else {
                if !may_lack_variables {
                    self.losses.ignore(declaration);
                }
                continue;
            };
            match kind.read(value.trim(), &mut self.losses) {
                Some(value) => _ = settled.insert(name, (kind, value)),
                None => self.losses.ignore(declaration),
            }
        }
        for (name, (kind, value)) in settled {
            match kind {
                _ if value == properties::UNSET => {}
                Kind::BlendMode => self.attribute("style", &format!("{name}:{value}")),
                _ => self.attribute(&name, &value),
            }
        }
        Ok(())
    }

    fn attribute(&mut self, name: &str, value: &str) {
        self.text.extend([" ", name, "=\"", &xml(value), "\""]);
    }
}
