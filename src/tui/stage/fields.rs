//! Forms for some keys of a JSON object.

use serde_json::{Value, json};

use super::state::StageScreen;
use crate::base::geometry::Color;
use crate::editor::stage::KeyChange;
use crate::editor::{Outcome, refuse};
use crate::model::scene::time;
use crate::tui::dialog::{Choice, Form};

/// What a field takes.
#[derive(Clone, Copy)]
pub(super) enum Input {
    Prose,
    Time,
    Color,
    Number([f64; 2]),
    /// The first is the default.
    Word(&'static [&'static str]),
}

/// One row of a form. If it is left blank, its key is removed.
#[derive(Clone, Copy)]
pub(super) struct Field {
    label: &'static str,
    pub key: &'static str,
    /// The member of the key's object that it is for, if it is not for the whole value.
    part: Option<&'static str>,
    /// Whether that member is left out if it is blank. Otherwise it is then the same as the other member.
    is_optional: bool,
    input: Input,
}

pub(super) const fn field(label: &'static str, key: &'static str, input: Input) -> Field {
    Field { label, key, part: None, is_optional: true, input }
}

pub(super) const fn part(label: &'static str, key: &'static str, part: &'static str, input: Input) -> Field {
    Field { label, key, part: Some(part), is_optional: false, input }
}

pub(super) const fn optional_part(
    label: &'static str,
    key: &'static str,
    name: &'static str,
    input: Input,
) -> Field {
    Field { is_optional: true, ..part(label, key, name, input) }
}

pub(super) fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

impl Field {
    /// A sky of one colour has that for both of its parts.
    fn shown(&self, holder: &Value) -> String {
        let value = &holder[self.key];
        match (self.part, self.input) {
            (Some(part), _) if value.is_object() => plain(&value[part]),
            (_, Input::Word(words)) if value.is_null() => words[0].into(),
            _ => plain(value),
        }
    }

    fn read(&self, typed: &str) -> Outcome<Option<Value>> {
        let trimmed = typed.trim();
        let (value, wanted) = match self.input {
            Input::Prose => return Ok(Some(json!(typed))),
            _ if trimmed.is_empty() => return Ok(None),
            Input::Word(_) => return Ok(Some(json!(trimmed))),
            Input::Time => (
                time::parse(trimmed).map(|tick| json!(time::short_seconds(tick))),
                "seconds, such as 1.5".into(),
            ),
            Input::Color => {
                (Color::parse(trimmed).map(|_| json!(trimmed)), "a colour, such as #87CEEB".into())
            }
            Input::Number([least, most]) => {
                let number = trimmed.parse().ok().filter(|number: &f64| (least..=most).contains(number));
                (number.map(|number| json!(number)), format!("a number from {least} to {most}"))
            }
        };
        match value {
            Some(value) => Ok(Some(value)),
            None => refuse(format!("{} takes {wanted}", self.label)),
        }
    }
}

/// The changes that make `holder` what the answers say. Keys whose fields are as they were shown are left alone.
fn answered(fields: &[Field], holder: &Value, answer: impl Fn(&Field) -> String) -> Outcome<Vec<KeyChange>> {
    let mut changes = Vec::new();
    for group in fields.chunk_by(|a, b| a.key == b.key) {
        if group.iter().all(|field| answer(field) == field.shown(holder)) {
            continue;
        }
        let values = group.iter().map(|field| field.read(&answer(field))).collect::<Outcome<Vec<_>>>()?;
        if ["position", "velocity"].contains(&group[0].key) && values.contains(&None) {
            return refuse("X and Y each take a number");
        }
        let value = values.iter().flatten().next().map(|first| match group[0].part {
            None => first.clone(),
            Some(_) => {
                let member = |(field, value): (&Field, &Option<Value>)| {
                    let blank = (!field.is_optional).then_some(first);
                    Some((field.part?, value.as_ref().or(blank)?.clone()))
                };
                group.iter().zip(&values).filter_map(member).collect()
            }
        });
        changes.push((group[0].key, value));
    }
    Ok(changes)
}

/// A form for some keys of `holder`.
pub(super) fn form(
    title: &str,
    fields: Vec<Field>,
    holder: Value,
    save: impl Fn(&mut StageScreen, Vec<KeyChange>) -> Outcome + 'static,
) -> Form<StageScreen> {
    let rows: Vec<_> = fields.iter().map(|field| (*field, field.shown(&holder))).collect();
    let mut form = Form::new(title, move |screen: &mut StageScreen, _, answers| {
        save(screen, answered(&fields, &holder, |field| answers.of(field.label).into())?)
    });
    for (Field { label, input, .. }, shown) in rows {
        form = match input {
            Input::Prose => form.prose(label, &shown),
            Input::Word(words) => {
                form.choices(label, words.iter().copied().map(Choice::plain).collect(), &shown)
            }
            Input::Time | Input::Color | Input::Number(_) => form.text(label, &shown),
        };
    }
    form
}
