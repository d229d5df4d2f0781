//! Turns changes to JSON values into the smallest splices that make them, in the file's own layout.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::Value;

use super::layout::{Form, Layout, indentation};
use super::{Member, Node, Object, Patch, Span};
use crate::base::geometry::Vec2;

/// Changes to one parse of a document. Nothing may be changed inside a value that is also replaced
/// or removed.
pub(crate) struct Edit<'a> {
    layout: Layout<'a>,
    splices: Vec<(Span, String)>,
    /// Commas depend on all of a container's changes, so those are settled together at the end.
    containers: BTreeMap<usize, Changes<'a>>,
}

/// One element of a list that is being rewritten.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Element {
    /// The one that is at this place now, exactly as it is written.
    Kept(usize),
    New(Arc<Value>),
}

impl Element {
    pub fn new(value: Value) -> Self {
        Self::New(Arc::new(value))
    }
}

/// What leaves and enters one array or object.
struct Changes<'a> {
    container: Node<'a>,
    removed: BTreeSet<usize>,
    /// By the index of the item that they go in front of.
    inserted: BTreeMap<usize, Vec<(Option<String>, Value)>>,
}

impl<'a> Edit<'a> {
    pub fn new(root: Node<'a>) -> Self {
        Self { layout: Layout::of(root), splices: Vec::new(), containers: BTreeMap::new() }
    }

    /// Replaces a value, unless it already means the same.
    pub fn replace(&mut self, node: Node<'a>, value: &Value) {
        let same = match value {
            Value::Number(number) => node.as_f64() == number.as_f64(),
            Value::String(text) => node.as_str() == Some(text),
            _ => serde_json::from_str::<Value>(node.raw()).is_ok_and(|written| written == *value),
        };
        if !same {
            self.splices.push((node.span(), self.layout.item(None, value, self.layout.form_at(node))));
        }
    }

    pub fn rename(&mut self, member: Member<'a>, key: &str) {
        if member.key != key {
            self.splices.push((member.key_span(), Value::from(key).to_string()));
        }
    }

    /// Turns a list into an object, with a key for each element.
    pub fn give_keys<'k>(&mut self, list: Node<'a>, keys: impl Iterator<Item = &'k str>) {
        let Span { start, end } = list.span();
        self.splices.extend([(start..start + 1, "{".into()), (end - 1..end, "}".into())]);
        for (element, key) in list.item_spans().into_iter().zip(keys) {
            self.splices
                .push((element.start..element.start, format!("{}{}", Value::from(key), self.layout.colon)));
        }
    }

    /// Replaces a value with that of another document, whose spelling it keeps.
    pub fn replace_verbatim(&mut self, node: Node<'a>, other: Node<'_>) {
        self.splices.push((node.span(), self.layout.relaid(other, self.layout.form_at(node))));
    }

    /// Replaces a member's value or adds the member. See [`Edit::add`] for `order`.
    pub fn set(&mut self, object: Object<'a>, key: &str, value: Value, order: &[&str]) {
        match object.get(key) {
            Some(node) => self.replace(node, &value),
            None => self.add(object, key, value, order),
        }
    }

    /// Adds a member where a reader would look for it: in alphabetical place if the file is sorted,
    /// else in front of the keys that follow it in `order`, else last.
    pub fn add(&mut self, object: Object<'a>, key: &str, value: Value, order: &[&str]) {
        let keys = || object.members().map(|member| member.key);
        let sorted = self.layout.sorted && keys().is_sorted();
        let followers = order.iter().position(|known| *known == key).map_or(&[][..], |at| &order[at + 1..]);
        let index = keys().position(|other| if sorted { other > key } else { followers.contains(&other) });
        let items = self.changes(object.node).inserted.entry(index.unwrap_or(keys().len())).or_default();
        let at = items.partition_point(|(other, _)| !sorted || other.as_deref() < Some(key));
        items.insert(at, (Some(key.into()), value));
    }

    /// Makes a member a list of these elements. A list is not added, or put in place of something
    /// else, only to be empty.
    pub fn set_list(&mut self, object: Object<'a>, key: &str, elements: &[Element]) {
        let list = object.get(key).filter(|node| node.as_array().is_some());
        let spans = list.map(Node::item_spans).unwrap_or_default();
        if elements.iter().cloned().eq((0..spans.len()).map(Element::Kept)) {
            return;
        }
        let list = if spans.is_empty() || elements.is_empty() { None } else { list };
        let Some(list) = list else {
            let values = elements.iter().filter_map(|element| {
                if let Element::New(value) = element { Some(Value::clone(value)) } else { None }
            });
            return self.set(object, key, values.collect(), &[]);
        };
        let source = list.source();
        let (separator, form) = style(list, &spans, &self.layout);
        let mut text = String::new();
        for (place, element) in elements.iter().enumerate() {
            text += match (&elements[..place], element) {
                ([], _) => "",
                ([.., Element::Kept(before)], Element::Kept(index)) if before + 1 == *index => {
                    &source[spans[*before].end..spans[*index].start]
                }
                _ => &separator,
            };
            match element {
                Element::Kept(index) => text += &source[spans[*index].clone()],
                Element::New(value) => text += &self.layout.item(None, value, form),
            }
        }
        self.splices.push((spans[0].start..spans[spans.len() - 1].end, text));
    }

    /// Like [`Edit::set_list`], starting from the elements that the list has.
    pub fn change_list(&mut self, object: Object<'a>, key: &str, change: impl FnOnce(&mut Vec<Element>)) {
        let mut elements = (0..object.get(key).and_then(Node::as_array).map_or(0, |list| list.len()))
            .map(Element::Kept)
            .collect();
        change(&mut elements);
        self.set_list(object, key, &elements);
    }

    /// Replaces the coordinates of a point that differ.
    pub fn replace_point(&mut self, node: Node<'a>, point: Vec2) {
        if let Some(object) = node.as_object() {
            self.set(object, "x", point.x.into(), &[]);
            self.set(object, "y", point.y.into(), &[]);
        } else if let (Some(pair), Some(_)) = (node.as_array(), node.as_point()) {
            for (written, coordinate) in pair.zip([point.x, point.y]) {
                self.replace(written, &coordinate.into());
            }
        } else if node.as_point() != Some(point) {
            self.replace(node, &node.point_like(point));
        }
    }

    /// Sets a member that is a point. It is not added only to hold its default.
    pub fn set_point(&mut self, object: Object<'a>, key: &str, point: Vec2, default: Vec2) {
        match object.get(key) {
            Some(node) => self.replace_point(node, point),
            None if point == default => {}
            None => self.add(object, key, point.to_json(), &[]),
        }
    }

    /// Removes an element or member by its position.
    pub fn remove(&mut self, container: Node<'a>, index: usize) {
        self.changes(container).removed.insert(index);
    }

    /// Removes every member with a key, so that no earlier copy of it comes to count.
    pub fn remove_key(&mut self, object: Object<'a>, key: &str) {
        for member in object.members().filter(|member| member.key == key) {
            self.remove(object.node, member.index);
        }
    }

    fn changes(&mut self, container: Node<'a>) -> &mut Changes<'a> {
        let new = || Changes { container, removed: BTreeSet::new(), inserted: BTreeMap::new() };
        self.containers.entry(container.span().start).or_insert_with(new)
    }

    pub fn finish(mut self) -> Patch {
        for changes in self.containers.values() {
            self.splices.extend(changes.splices(&self.layout));
        }
        Patch::new(self.splices)
    }
}

impl<'a> Changes<'a> {
    fn splices(&self, layout: &Layout<'a>) -> Vec<(Span, String)> {
        let spans = self.container.item_spans();
        let new_items = |places: std::ops::RangeInclusive<usize>| {
            self.inserted
                .range(places)
                .flat_map(|(_, items)| items)
                .map(|(key, value)| (key.as_deref(), value))
        };
        if spans.is_empty() || (self.removed.len() == spans.len() && self.inserted.is_empty()) {
            let brackets = if self.container.as_object().is_some() { "{}" } else { "[]" };
            let text = layout.container(brackets, new_items(0..=0).collect(), layout.form_at(self.container));
            return vec![(self.container.span(), text)];
        }

        // One splice covers each stretch between two items that stay.
        let (separator, form) = style(self.container, &spans, layout);
        let kept = (0..spans.len()).filter(|index| !self.removed.contains(index));
        let mut splices = Vec::new();
        let mut from = 0;
        for to in kept.chain([spans.len()]) {
            let items: Vec<_> =
                new_items(from..=to).map(|(key, value)| layout.item(key, value, form)).collect();
            if from < to || !items.is_empty() {
                splices.push(if from > 0 {
                    let text = items.iter().flat_map(|item| [separator.as_str(), item]).collect();
                    (spans[from - 1].end..spans[to - 1].end, text)
                } else if to < spans.len() {
                    let text = items.iter().flat_map(|item| [item, separator.as_str()]).collect();
                    (spans[0].start..spans[to].start, text)
                } else {
                    (spans[0].start..spans[to - 1].end, items.join(&separator))
                });
            }
            from = to + 1;
        }
        splices
    }
}

/// What goes between a container's items, and the form that its last one has.
pub(super) fn style<'a>(container: Node<'a>, spans: &[Span], layout: &Layout<'a>) -> (String, Form<'a>) {
    let text = container.source();
    let opening = &text[container.span().start + 1..spans[0].start];
    let (gap, separator) = match spans {
        [.., before, last] => (&text[before.end..last.start], text[before.end..last.start].to_owned()),
        _ if indentation(opening).is_some() => (opening, format!(",{opening}")),
        _ => (opening, layout.comma().to_owned()),
    };
    // Items that are all filled objects are a table, and a new row should look like the others.
    let is_row = |span: &Span| text[span.clone()].strip_suffix('}').is_some_and(|it| !it.ends_with('{'));
    let last = &text[spans[spans.len() - 1].clone()];
    let form = match indentation(gap) {
        Some(indent) if !spans.iter().all(is_row) || indentation(last).is_some() => Form::Block(indent),
        _ => Form::Inline { padded: last.ends_with(" }") },
    };
    (separator, form)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::json::Document;

    fn edited(text: &str, change: impl for<'a> FnOnce(&mut Edit<'a>, Object<'a>)) -> String {
        let mut document = Document::new(text);
        let undo = document.apply(&document.edit(change));
        assert_eq!(document.patched(&undo).text(), text);
        document.text().into()
    }

    #[test]
    fn new_text_copies_the_layout() {
        for (before, after) in [
            (r#"{"b":1}"#, r#"{"b":1,"c":{"z":1,"k":2}}"#),
            (r#"{"b": 1,}"#, r#"{"b": 1, "c": {"z": 1, "k": 2},}"#),
            (
                "{\r\n  \"b\": 1\r\n}",
                "{\r\n  \"b\": 1,\r\n  \"c\": {\r\n    \"z\": 1,\r\n    \"k\": 2\r\n  }\r\n}",
            ),
            ("{\n \"b\": { \"q\": 1 }\n}", "{\n \"b\": { \"q\": 1 },\n \"c\": { \"z\": 1, \"k\": 2 }\n}"),
            (
                "{\n\t\"a\": 1,\n\t\"b\": 1,\n\t\"d\": 1\n}",
                "{\n\t\"a\": 1,\n\t\"b\": 1,\n\t\"c\": {\n\t\t\"k\": 2,\n\t\t\"z\": 1\n\t},\n\t\"d\": 1\n}",
            ),
        ] {
            assert_eq!(edited(before, |edit, root| edit.add(root, "c", json!({"z": 1, "k": 2}), &[])), after);
        }
    }

    #[test]
    fn an_empty_object_is_filled_at_its_own_depth() {
        let after = edited("{\n\t\"a\": {\n\n\t}\n}", |edit, root| {
            edit.add(root.get("a").unwrap().as_object().unwrap(), "b", json!(1), &[]);
        });
        assert_eq!(after, "{\n\t\"a\": {\n\t\t\"b\": 1\n\t}\n}");
    }

    #[test]
    fn a_value_that_already_means_the_same_is_left_as_spelled() {
        let text = r#"{"a": 1e1, "b": "\u0041"}"#;
        let after = edited(text, |edit, root| {
            edit.set(root, "a", json!(10), &[]);
            edit.set(root, "b", json!("A"), &[]);
        });
        assert_eq!(after, text);
    }

    #[test]
    fn any_mix_of_removals_and_additions_gives_the_expected_members() {
        let mut rng = fastrand::Rng::with_seed(2);
        let keys = ["a", "b", "c", "d", "e", "f"];
        for _ in 0..500 {
            let present: Vec<_> = keys.into_iter().filter(|_| rng.bool()).collect();
            let object: Value = present.iter().map(|key| (*key, 0)).collect();
            let text = if rng.bool() { format!("{object}") } else { format!("{object:#}") };
            let mut expected = object.as_object().unwrap().clone();
            let after = edited(&text, |edit, root| {
                for key in keys.into_iter().filter(|_| rng.bool()) {
                    if let Some(member) = root.member(key) {
                        edit.remove(root.node, member.index);
                        expected.remove(key);
                    } else {
                        edit.add(root, key, json!([1]), &keys);
                        expected.insert(key.into(), json!([1]));
                    }
                }
            });
            let members: serde_json::Map<_, _> = serde_json::from_str(&after).unwrap();
            assert_eq!(members, expected, "{text} became {after}");
            assert!(members.keys().is_sorted(), "{after}");
        }
    }
}
