//! The names that drawing programs give elements, and taking one object from a sheet by its name.

use usvg::roxmltree::{Attribute, Node};

use super::source::Source;
use super::unusable::Unusable;
use crate::base::escape::{excerpt, xml};
use crate::base::words::{MAX_IDS_TO_SUGGEST, advice};

/// The ID of the `use` that shows a symbol.
const SHOWN: &str = "stickstage-selection";

/// Inkscape's label, Illustrator's and Figma's `data-name`, or Affinity's own ID.
fn label<'a, 'input>(node: Node<'a, 'input>) -> Option<Attribute<'a, 'input>> {
    let inkscape = node.attribute_node(("http://www.inkscape.org/namespaces/inkscape", "label"));
    inkscape.or(node.attribute_node("data-name")).or(node.attribute_node(("http://www.serif.com/", "id")))
}

/// Illustrator writes `_` as `_x5F_`, and likewise whatever an ID can't hold.
fn unescaped(mut id: &str) -> String {
    let mut name = String::new();
    while let Some((plain, escape)) = id.split_once("_x") {
        let decoded = escape.split_once('_').filter(|(digits, _)| matches!(digits.len(), 2 | 4));
        let decoded = decoded
            .and_then(|(digits, rest)| Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest)));
        name += plain;
        match decoded.filter(|(character, _)| !character.is_control()) {
            Some((character, rest)) => {
                name.push(character);
                id = rest;
            }
            None => {
                name += "_x";
                id = escape;
            }
        }
    }
    name + id
}

/// What an element is called, with the name that its author typed first.
pub(super) fn names(node: Node<'_, '_>) -> impl Iterator<Item = String> {
    label(node).map(|label| label.value().to_owned()).into_iter().chain(node.attribute("id").map(unescaped))
}

/// The text with an ID for each marker, and for the selected element, that has only a label, since usvg keeps
/// no other name. `None` if there is no such element.
pub(super) fn with_labels_as_ids(source: &Source<'_>, selected: Option<&str>) -> Option<String> {
    let unnamed = source.xml.descendants().filter(|node| !node.has_attribute("id"));
    let labels = unnamed
        .filter_map(label)
        .filter(|label| label.value().contains(':') || Some(label.value()) == selected);
    let old = source.xml.input_text();
    let mut text = String::new();
    let mut copied = 0;
    for label in labels {
        let quoted = label.range_value().start - 1..label.range_value().end + 1;
        // An element that comes from an entity lies earlier in the text, and is passed over.
        if let Some(before) = old.get(copied..quoted.end).filter(|before| !before.is_empty()) {
            copied = quoted.end;
            text.extend([before, " id=", old.get(quoted)?]);
        }
    }
    (copied > 0).then(|| text + &old[copied..])
}

pub(super) struct Selected {
    pub id: String,
    /// Whether it is only a definition, which draws nothing until it is used.
    is_symbol: bool,
}

pub(super) fn find(source: &Source<'_>, name: &str) -> Result<Selected, Unusable> {
    let elements = || source.xml.root_element().descendants().skip(1);
    let by_id = elements().find(|node| node.attribute("id") == Some(name));
    let found = by_id.or_else(|| elements().find(|node| names(*node).any(|other| other == name)));
    if let Some((node, id)) = found.and_then(|node| Some((node, node.attribute("id")?))) {
        let is_symbol = node.ancestors().any(|above| matches!(above.tag_name().name(), "symbol" | "defs"));
        return Ok(Selected { id: id.into(), is_symbol });
    }
    let known: Vec<_> = elements().filter_map(|node| names(node).next()).take(MAX_IDS_TO_SUGGEST).collect();
    let advice =
        if known.is_empty() { "none has one".into() } else { advice(name, known.iter().map(String::as_str)) };
    Err(Unusable::because(format!("no element has the ID \"{}\"; {advice}", excerpt(name))))
}

/// Whether a style sheet can hold this ID without escapes.
fn is_plain_name(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
}

impl Selected {
    /// The ID of what draws it, once it is [`shown`](Self::shown).
    pub fn drawn_id(&self) -> &str {
        if self.is_symbol { SHOWN } else { &self.id }
    }

    /// The SVG's text, changed so that the element is drawn even if it is a symbol or in a hidden layer.
    pub fn shown(&self, source: &Source<'_>) -> String {
        let text = source.xml.input_text();
        let root = source.xml.root_element();
        let end = text[..root.range().end].rfind("</").unwrap_or(text.len());
        let node = root.descendants().find(|node| node.attribute("id") == Some(&self.id));
        let ids =
            node.into_iter().flat_map(|node| node.ancestors()).filter_map(|above| above.attribute("id"));
        let rules: String = ids
            .filter(|id| is_plain_name(id))
            .map(|id| format!("[id='{id}'] {{ display: inline !important }}"))
            .collect();
        let used = if self.is_symbol {
            format!(r##"<use id="{SHOWN}" href="#{}"/>"##, xml(&self.id))
        } else {
            String::new()
        };
        format!("{}<style>{rules}</style>{used}{}", &text[..end], &text[end..])
    }
}
