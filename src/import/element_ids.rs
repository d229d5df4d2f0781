//! How the elements of an SVG refer to each other.

use std::collections::HashMap;

use usvg::roxmltree::{Document, Node};

/// The ID that an element links to. `None` for a link to another file.
pub(super) fn href<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    let links = node.attributes().filter(|attribute| attribute.name() == "href");
    // A plain `href` overrides an `xlink:href`.
    links.min_by_key(|link| link.namespace().is_some())?.value().trim().strip_prefix('#')
}

/// Where elements share an ID, the first has it.
pub(super) fn elements_by_id<'a, 'input>(xml: &'a Document<'input>) -> HashMap<&'a str, Node<'a, 'input>> {
    xml.descendants().rev().filter_map(|node| Some((node.attribute("id")?, node))).collect()
}

/// The IDs in a text's `url(#…)`s.
pub(super) fn linked_ids(text: &str) -> impl Iterator<Item = &str> {
    let links = text.split("url(").skip(1).filter_map(|rest| rest.split_once(')')?.0.split_once('#'));
    links.filter_map(|(_, id)| id.split(['"', '\'', '&', ' ']).next())
}
