//! What a file's JSON Schema says of one value in it.
//!
//! It knows only the parts of JSON Schema that `export::schema` uses.

use std::sync::OnceLock;

use serde_json::Value;

use crate::base::kind::FileKind;
use crate::base::words::{Keyword, spells};
use crate::export::schema::{Subject, TextKind};
use crate::json::Node;

/// In a rule, an action's parameters may stand beside its `type` as well as under this key.
pub(in crate::lsp) const PARAMS: &str = "params";

#[derive(Clone)]
pub(in crate::lsp) struct Guide {
    /// The whole schema, where references start.
    root: &'static Value,
    /// All that apply, the most particular first. A value that the schema doesn't know has none.
    parts: Vec<&'static Value>,
}

/// More keys that an object has, if it has `key`, with `word` under it.
pub(in crate::lsp) struct Case {
    pub key: &'static str,
    pub word: Option<&'static str>,
    then: &'static Value,
}

/// A word that a string may be.
pub(in crate::lsp) struct Word {
    pub text: &'static str,
    pub meaning: Option<&'static str>,
}

fn texts(list: &'static Value) -> impl Iterator<Item = &'static str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

impl Guide {
    /// For the top of a file. A take has no schema.
    pub(super) fn of(kind: FileKind) -> Self {
        static SCHEMAS: [OnceLock<Value>; Subject::ALL.len()] = [const { OnceLock::new() }; _];
        let schema =
            Subject::of(kind).map(|subject| SCHEMAS[subject as usize].get_or_init(|| subject.schema()));
        Self { root: schema.unwrap_or(&Value::Null), parts: Vec::new() }.with(schema)
    }

    fn with(mut self, schemas: impl IntoIterator<Item = &'static Value>) -> Self {
        for schema in schemas {
            self.parts.push(schema);
            let referred = schema["$ref"].as_str().and_then(|pointer| self.root.pointer(&pointer[1..]));
            let branches = schema["anyOf"].as_array().into_iter().flatten();
            self = self.with(Vec::from_iter(referred.into_iter().chain(branches)));
        }
        self
    }

    fn inner(&self, schemas: impl IntoIterator<Item = &'static Value>) -> Self {
        Self { root: self.root, parts: Vec::new() }.with(schemas)
    }

    /// The value of one of JSON Schema's keywords, from each part that has it.
    fn all(&self, keyword: &'static str) -> impl Iterator<Item = &'static Value> {
        self.parts.iter().filter_map(move |part| part.get(keyword))
    }

    fn listed(&self, keyword: &'static str) -> impl Iterator<Item = &'static Value> {
        self.all(keyword).filter_map(Value::as_array).flatten()
    }

    pub fn is_known(&self) -> bool {
        !self.parts.is_empty()
    }

    pub fn cases(&self) -> impl Iterator<Item = Case> {
        self.listed("allOf").filter_map(|case| {
            let key = texts(&case["if"]["required"]).next()?;
            Some(Case { key, word: case["if"]["properties"][key]["const"].as_str(), then: &case["then"] })
        })
    }

    pub fn in_case(&self, case: &Case) -> Self {
        self.clone().with([case.then])
    }

    /// With the cases that hold for what is written.
    pub(super) fn narrowed(self, node: Node<'_>) -> Self {
        let holds = |case: &Case| {
            let value = node.as_object().and_then(|object| object.get(case.key));
            value.is_some_and(|value| case.word.is_none_or(|word| spells(value.as_str().unwrap_or(""), word)))
        };
        let holding: Vec<_> = self.cases().filter(holds).map(|case| case.then).collect();
        self.with(holding)
    }

    /// In the order that a tidy file has them.
    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.all("properties").filter_map(Value::as_object).flat_map(|keys| keys.keys().map(String::as_str))
    }

    pub fn required_keys(&self) -> impl Iterator<Item = &'static str> {
        self.all("required").flat_map(texts)
    }

    /// Keys of which an object has exactly one.
    pub fn alternatives(&self) -> Vec<&'static str> {
        self.listed("oneOf").flat_map(|branch| texts(&branch["required"])).collect()
    }

    /// Whether an empty object would not do.
    pub fn needs_keys(&self) -> bool {
        self.required_keys().next().is_some() || !self.alternatives().is_empty()
    }

    pub fn member(&self, key: &str) -> Self {
        let under = |key: &str| self.all("properties").find_map(|properties| properties.get(key));
        let parameter = || under(PARAMS)?["properties"].get(key);
        self.inner(under(key).or_else(parameter).or_else(|| self.all("additionalProperties").next()))
    }

    pub fn element(&self) -> Self {
        self.inner(self.all("items"))
    }

    pub fn description(&self) -> Option<&'static str> {
        self.all("description").find_map(Value::as_str)
    }

    pub fn default(&self) -> Option<&'static Value> {
        self.all("default").next()
    }

    /// The least and the greatest that a number may be.
    pub fn bounds(&self) -> Option<[f64; 2]> {
        Some([self.all("minimum").next()?.as_f64()?, self.all("maximum").next()?.as_f64()?])
    }

    /// JSON Schema's names for the types that it may have, the usual one first.
    pub fn types(&self) -> impl Iterator<Item = &'static str> {
        self.all("type").filter_map(Value::as_str)
    }

    pub fn text_kind(&self) -> Option<TextKind> {
        self.parts.iter().find_map(|part| TextKind::of(part))
    }

    pub fn words(&self) -> Vec<Word> {
        let mut words = Vec::new();
        for part in &self.parts {
            let mut meanings = texts(&part["enumDescriptions"]);
            for text in texts(&part["enum"]).chain(texts(&part["examples"])).chain(part["const"].as_str()) {
                words.push(Word { text, meaning: meanings.next().filter(|meaning| !meaning.is_empty()) });
            }
        }
        words
    }

    pub fn meaning_of(&self, written: &str) -> Option<&'static str> {
        self.words().into_iter().find(|word| spells(written, word.text))?.meaning
    }
}
