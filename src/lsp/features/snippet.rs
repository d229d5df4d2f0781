//! The least that can be written for a key or a value, with a stop for the cursor at each blank.
//!
//! A snippet is made only of the schema's own keys and words, and never of a user's text.

use serde_json::Value;

use crate::lsp::reading::{Guide, PARAMS};

/// A whole object that may stand at some place.
pub(super) struct Template {
    /// Such as `walk_to`, or `go_to object_id`.
    pub label: String,
    pub meaning: Option<&'static str>,
    pub text: String,
}

pub(super) struct Writer {
    /// Without stops, each blank has its first value.
    has_stops: bool,
    stops_so_far: usize,
}

/// A key that decides which others an object has, and its word.
type Tag = (&'static str, &'static str);

impl Writer {
    pub fn new(has_stops: bool) -> Self {
        Self { has_stops, stops_so_far: 0 }
    }

    fn blank(&mut self, first_value: &str) -> String {
        if !self.has_stops {
            return first_value.into();
        }
        self.stops_so_far += 1;
        match first_value {
            "" => format!("${}", self.stops_so_far),
            _ => format!("${{{}:{first_value}}}", self.stops_so_far),
        }
    }

    pub fn value(&mut self, guide: &Guide) -> String {
        self.value_like(guide, guide.default())
    }

    fn value_like(&mut self, guide: &Guide, default: Option<&Value>) -> String {
        match (guide.types().next(), &guide.words()[..]) {
            (Some("object"), _) => self.object(guide, None, guide.alternatives().first().copied()),
            (Some("array"), _) => format!("[{}]", self.blank("")),
            (Some("number" | "integer"), _) => self.blank(&default.map_or("0".into(), Value::to_string)),
            // Nobody adds a flag to give it its default.
            (Some("boolean"), _) => {
                self.blank(if default == Some(&Value::Bool(true)) { "false" } else { "true" })
            }
            (None, [only]) => format!("\"{}\"", only.text),
            (None, []) => self.blank(""),
            _ => format!("\"{}\"", self.blank("")),
        }
    }

    fn object(&mut self, guide: &Guide, tag: Option<Tag>, alternative: Option<&'static str>) -> String {
        let needs_more = |key: &&str| *key == PARAMS && guide.member(key).needs_keys();
        let mut members = Vec::new();
        for key in guide.required_keys().chain(alternative).chain(guide.keys().filter(needs_more)) {
            let member = guide.member(key);
            let value = match tag {
                Some((tag_key, word)) if tag_key == key => format!("\"{word}\""),
                _ => self.value_like(&member, member.default().or_else(|| guide.default()?.get(key))),
            };
            members.push(format!("\"{key}\": {value}"));
        }
        if members.is_empty() {
            members.push(self.blank(""));
        }
        format!("{{{}}}", members.join(", "))
    }
}

/// One for each kind of object that a guide allows.
pub(super) fn templates(guide: &Guide, has_stops: bool) -> Vec<Template> {
    if !guide.types().any(|name| name == "object") {
        return Vec::new();
    }
    let mut kinds = Vec::new();
    for case in guide.cases() {
        kinds.extend(case.word.map(|word| (guide.in_case(&case), Some((case.key, word)))));
    }
    if kinds.is_empty() {
        kinds.push((guide.clone(), None));
    }
    let mut templates = Vec::new();
    for (guide, tag) in kinds {
        let mut alternatives: Vec<_> = guide.alternatives().into_iter().map(Some).collect();
        if alternatives.is_empty() {
            alternatives.push(None);
        }
        for alternative in alternatives {
            let words: Vec<_> = tag.map(|(_, word)| word).into_iter().chain(alternative).collect();
            let meaning = match tag {
                Some((key, word)) => guide.member(key).meaning_of(word),
                None => alternative.and_then(|key| guide.member(key).description()),
            };
            let text = Writer::new(has_stops).object(&guide, tag, alternative);
            let label = match words.is_empty() {
                true => Writer::new(false).object(&guide, tag, alternative),
                false => words.join(" "),
            };
            templates.push(Template { label, meaning, text });
        }
    }
    templates
}
