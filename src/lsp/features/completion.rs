//! What may be typed at the cursor.

use gen_lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemTextEdit, CompletionList, InsertTextFormat, TextEdit,
};
use serde_json::Value;

use super::snippet::{self, Writer};
use crate::base::escape::printable;
use crate::json::{Member, Node, Object, Span};
use crate::lsp::reading::choices::{self, Choice, Sort};
use crate::lsp::reading::paths::Finder;
use crate::lsp::reading::{Focus, Guide, Spot, View, inside_quotes, is_closed};

/// An editor asks after each of these, as well as in a word.
pub(in crate::lsp) const TRIGGERS: [&str; 2] = ["\"", "/"];

pub(in crate::lsp) fn complete(view: View<'_>, offset: usize) -> CompletionList {
    let spot = view.spot(offset);
    let mut completer = Completer { view, spot: &spot, offset, list: CompletionList::default() };
    let node = spot.value.node;
    match (spot.focus, spot.holders.last(), spot.value.member) {
        (Focus::Key, Some(holder), Some(member)) => completer.in_key(member, holder.node, &holder.guide),
        (Focus::Gap, ..) => match node.as_object() {
            Some(object) => completer.keys(object, &spot.value.guide, None, &completer.item(offset..offset)),
            None => completer.values(&spot.value.guide.element(), &completer.item(offset..offset)),
        },
        _ => completer.in_value(node),
    }
    completer.list
}

/// Where a completion goes, and the commas that it needs there.
struct Slot {
    span: Span,
    /// Where the item before it lacks one.
    comma_before: Option<usize>,
    needs_comma_after: bool,
}

struct Completer<'a> {
    view: View<'a>,
    spot: &'a Spot<'a>,
    offset: usize,
    list: CompletionList,
}

/// One thing to offer.
struct Offer<'a> {
    label: &'a str,
    kind: CompletionItemKind,
    detail: Option<&'a str>,
    text: String,
    is_snippet: bool,
}

impl Completer<'_> {
    fn text(&self) -> &str {
        self.view.file.text.as_str()
    }

    fn has_stops(&self) -> bool {
        self.view.workspace.client.expands_snippets
    }

    /// For something that takes the place of `span`, and needs no comma.
    fn exactly(span: Span) -> Slot {
        Slot { span, comma_before: None, needs_comma_after: false }
    }

    /// For a whole item of a list or an object, in place of `span`.
    fn item(&self, span: Span) -> Slot {
        let before = self.text()[..span.start].trim_end();
        let after = self.text()[span.end..].trim_start();
        Slot {
            comma_before: (!before.is_empty() && !before.ends_with(['{', '[', ',', ':']))
                .then_some(before.len()),
            needs_comma_after: !after.is_empty() && !after.starts_with(['}', ']', ',']),
            span,
        }
    }

    /// Whether the cursor is in a word or a string, and not beside its quotes.
    fn is_in(&self, span: &Span) -> bool {
        let inside = inside_quotes(self.text(), span.clone());
        (inside.start..=inside.end).contains(&self.offset)
    }

    fn in_key(&mut self, member: Member<'_>, holder: Node<'_>, guide: &Guide) {
        let span = member.key_span();
        let Some(object) = holder.as_object() else { return };
        if !self.is_in(&span) {
            return;
        }
        let written = &self.text()[span.clone()];
        let has_more = member.value.span().end > span.end;
        let must_keep_quote = is_closed(written) && !self.view.workspace.client.replaces_past_cursor;
        if !has_more && !must_keep_quote {
            return self.keys(object, guide, Some(member.index), &self.item(span));
        }
        for key in choices::keys(object, guide, Some(member.index)) {
            let detail = guide.member(key).description();
            self.offer_string(key, CompletionItemKind::Property, detail, &Self::exactly(span.clone()));
        }
    }

    /// Offers each key with the start of its value.
    fn keys(&mut self, object: Object<'_>, guide: &Guide, typed: Option<usize>, slot: &Slot) {
        for key in choices::keys(object, guide, typed) {
            let member = guide.member(key);
            let text = format!("\"{key}\": {}", Writer::new(self.has_stops()).value(&member));
            let kind = CompletionItemKind::Property;
            self.offer(
                Offer { label: key, kind, detail: member.description(), text, is_snippet: true },
                slot,
            );
        }
    }

    fn in_value(&mut self, node: Node<'_>) {
        let span = if node.span().is_empty() { self.offset..self.offset } else { node.span() };
        if self.is_in(&span) && !node.is_container() {
            self.values(&self.spot.value.guide, &self.item(span));
        }
    }

    fn values(&mut self, guide: &Guide, slot: &Slot) {
        let typed = self.text()[slot.span.start..self.offset].to_owned();
        let mut choices = choices::strings(self.view, self.spot, guide);
        if let Some(finder) = Finder::new(self.view, guide.text_kind()) {
            let path = typed.trim_start_matches('"').replace("\\\\", "\\");
            // Of the built-in names, only the kit's have a folder.
            if let Some(last_slash) = path.rfind(['/', '\\']) {
                choices.retain(|choice| choice.text.starts_with(&path[..=last_slash]));
            }
            choices.extend(finder.choices(&path));
            self.list.is_incomplete = true;
        }
        for Choice { text, sort, detail } in &choices {
            let kind = match sort {
                Sort::Word => CompletionItemKind::EnumMember,
                Sort::Id => CompletionItemKind::Variable,
                Sort::File => CompletionItemKind::File,
                Sort::Folder => CompletionItemKind::Folder,
            };
            self.offer_string(text, kind, detail.as_deref(), slot);
        }
        if !typed.starts_with('"') {
            self.unquoted_values(guide, slot);
        }
    }

    fn unquoted_values(&mut self, guide: &Guide, slot: &Slot) {
        let literals = guide.types().flat_map(|name| match name {
            "boolean" => &["true", "false"][..],
            "null" => &["null"],
            _ => &[],
        });
        for label in literals {
            let kind = CompletionItemKind::Keyword;
            self.offer(Offer { label, kind, detail: None, text: label.to_string(), is_snippet: false }, slot);
        }
        for template in snippet::templates(guide, self.has_stops()) {
            let offer = Offer {
                label: &template.label,
                kind: CompletionItemKind::Snippet,
                detail: template.meaning,
                text: template.text,
                is_snippet: true,
            };
            self.offer(offer, slot);
        }
    }

    /// The quotes that are there already stay.
    fn offer_string(&mut self, label: &str, kind: CompletionItemKind, detail: Option<&str>, slot: &Slot) {
        let written = &self.text()[slot.span.clone()];
        let quoted = Value::from(label).to_string();
        let start = usize::from(written.starts_with('"'));
        let goes_on = kind == CompletionItemKind::Folder;
        let end = quoted.len() - usize::from(is_closed(written) || goes_on);
        let slot = Slot {
            span: inside_quotes(self.text(), slot.span.clone()),
            comma_before: slot.comma_before,
            needs_comma_after: slot.needs_comma_after && end == quoted.len(),
        };
        self.offer(Offer { label, kind, detail, text: quoted[start..end].into(), is_snippet: false }, &slot);
    }

    fn offer(&mut self, offer: Offer<'_>, slot: &Slot) {
        let Offer { label, kind, detail, mut text, is_snippet } = offer;
        let file = &self.view.file.text;
        let mut comma = slot.comma_before.map(|at| vec![file.edit(at..at, ",")]);
        if slot.comma_before == Some(slot.span.start) {
            text.insert_str(0, ", ");
            comma = None;
        }
        if slot.needs_comma_after {
            text.push(',');
        }
        // Editors match what has been typed of the range, which may start with a quote.
        let quote = if self.text()[slot.span.clone()].starts_with('"') { "\"" } else { "" };
        let typed = &self.text()[slot.span.start..self.offset.max(slot.span.start)];
        let name = label.rsplit('/').next().filter(|name| !name.is_empty() && !typed.contains(['/', '\\']));
        let edit = TextEdit { range: file.range(slot.span.clone()), new_text: text };
        self.list.items.push(CompletionItem {
            label: printable(label).into(),
            kind: Some(kind),
            detail: detail.map(|detail| printable(detail).into()),
            sort_text: Some(format!("{:05}", self.list.items.len())),
            filter_text: Some(format!("{quote}{}", name.unwrap_or(label))),
            insert_text_format: (is_snippet && self.has_stops()).then_some(InsertTextFormat::Snippet),
            text_edit: Some(CompletionItemTextEdit::TextEdit(edit)),
            additional_text_edits: comma,
            ..CompletionItem::default()
        });
    }
}
