//! A file's lists and objects, each under the name that people know it by.

use gen_lsp_types::{
    BaseSymbolInformation, DocumentSymbol, DocumentSymbolResponse, Location, SymbolInformation, SymbolKind,
};

use crate::base::escape::excerpt;
use crate::json::{Member, Node, Object, Span};
use crate::lsp::reading::View;
use crate::lsp::workspace::File;

/// The keys that name an item of a list, the most telling first.
const NAMING_KEYS: [&str; 10] =
    ["id", "type", "op", "shape_type", "event", "never", "object", "asset_id", "time", "at"];
/// The keys that say more of an item, or of an anchor.
const TELLING_KEYS: [&str; 14] = [
    "type",
    "role",
    "trigger",
    "actor",
    "target_id",
    "action",
    "text",
    "clip",
    "prop_id",
    "object_id",
    "to_id",
    "asset_id",
    "rule_id",
    "follow",
];
/// What is under these is no part of the outline.
const LEAF_KEYS: [&str; 11] = [
    "points",
    "metadata",
    "pose",
    "params",
    "trigger",
    "event",
    "never",
    "visual",
    "action",
    "holding",
    "mounted_on",
];
const MAX_DEPTH: usize = 6;
/// Each takes about a kilobyte on its way out.
const MAX_SYMBOLS: usize = 50_000;

pub(in crate::lsp) fn outline(view: View<'_>) -> DocumentSymbolResponse {
    let symbols = Outliner { file: view.file, room: MAX_SYMBOLS }.children(view.root, 0);
    if view.workspace.client.nests_symbols {
        return DocumentSymbolResponse::DocumentSymbolList(symbols);
    }
    let mut flat = Vec::new();
    flatten(view.file, symbols, None, &mut flat);
    DocumentSymbolResponse::SymbolInformationList(flat)
}

struct Outliner<'a> {
    file: &'a File,
    /// How many more symbols there may be.
    room: usize,
}

impl Outliner<'_> {
    fn children(&mut self, node: Node<'_>, depth: usize) -> Vec<DocumentSymbol> {
        let mut symbols = Vec::new();
        for (index, item) in (0..).map_while(|index| node.item(index)).enumerate() {
            if depth >= MAX_DEPTH || self.room == 0 {
                break;
            }
            let member = node.as_object().map(|object| object.member_at(index));
            let symbol = match (member, item.as_object()) {
                (Some(member), _) if depth == 0 || is_section(member) => self.of_member(member, depth),
                (None, Some(object)) => self.of_element(object, index, depth),
                _ => continue,
            };
            symbols.push(symbol);
            self.room = self.room.saturating_sub(1);
        }
        symbols
    }

    fn of_member(&mut self, member: Member<'_>, depth: usize) -> DocumentSymbol {
        let value = member.value;
        let (kind, detail) = match value.as_object() {
            Some(object) => (SymbolKind::Object, detail(object, None)),
            None if value.as_array().is_some() => (SymbolKind::Array, None),
            None => (SymbolKind::Property, word(value)),
        };
        let whole = member.key_span().start..value.span().end;
        let children =
            if LEAF_KEYS.contains(&member.key) { Vec::new() } else { self.children(value, depth + 1) };
        DocumentSymbol {
            detail,
            children: Some(children),
            ..symbol(self.file, excerpt(member.key), kind, whole, member.key_span())
        }
    }

    fn of_element(&mut self, object: Object<'_>, index: usize, depth: usize) -> DocumentSymbol {
        let naming =
            NAMING_KEYS.into_iter().find_map(|key| Some((key, object.get(key)?, word(object.get(key)?)?)));
        let (key, name, name_span) = match naming {
            Some((key @ ("time" | "at"), node, word)) => (Some(key), format!("at {word}"), node.span()),
            Some((key @ "never", node, word)) => (Some(key), format!("never {word}"), node.span()),
            Some((key, node, word)) => (Some(key), word, node.span()),
            None => (None, format!("item {}", index + 1), object.opening()),
        };
        let kind = if key == Some("id") { SymbolKind::Variable } else { SymbolKind::Event };
        DocumentSymbol {
            detail: detail(object, key),
            children: Some(self.children(object.node, depth + 1)),
            ..symbol(self.file, name, kind, object.node.span(), name_span)
        }
    }
}

fn is_section(member: Member<'_>) -> bool {
    let is_table = member.value.as_object().is_some() && member.value.as_plain_point().is_none();
    let is_list =
        member.value.as_array().is_some_and(|mut items| items.all(|item| item.as_object().is_some()));
    (is_table || is_list) && !LEAF_KEYS.contains(&member.key)
}

/// A string or a number, or the `type` of an object.
fn word(node: Node<'_>) -> Option<String> {
    match node.as_object() {
        Some(object) => object.text("type").map(excerpt),
        None => node.as_str().map(excerpt).or_else(|| node.as_f64().map(|number| number.to_string())),
    }
}

/// `named_by` is left out.
fn detail(object: Object<'_>, named_by: Option<&str>) -> Option<String> {
    let keys = TELLING_KEYS.into_iter().filter(|key| Some(*key) != named_by);
    let value = |key| object.get(key).or_else(|| object.child("params")?.get(key));
    let words: Vec<_> = keys.filter_map(|key| word(value(key)?)).collect();
    (!words.is_empty()).then(|| words.join(", "))
}

#[expect(deprecated, reason = "the protocol's type has the field, and no default")]
fn symbol(file: &File, name: String, kind: SymbolKind, whole: Span, name_span: Span) -> DocumentSymbol {
    DocumentSymbol {
        // Editors refuse a blank name.
        name: if name.trim().is_empty() { format!("\"{name}\"") } else { name },
        detail: None,
        kind,
        tags: None,
        deprecated: None,
        range: file.text.range(whole),
        selection_range: file.text.range(name_span),
        children: None,
    }
}

#[expect(deprecated, reason = "the protocol's type has the field, and no default")]
fn flatten(
    file: &File,
    symbols: Vec<DocumentSymbol>,
    container: Option<&str>,
    flat: &mut Vec<SymbolInformation>,
) {
    for DocumentSymbol { name, kind, range, children, .. } in symbols {
        let container_name = container.map(String::from);
        flat.push(SymbolInformation {
            deprecated: None,
            location: Location { uri: file.uri.clone(), range },
            base_symbol_information: BaseSymbolInformation {
                name: name.clone(),
                kind,
                tags: None,
                container_name,
            },
        });
        flatten(file, children.unwrap_or_default(), Some(&name), flat);
    }
}
