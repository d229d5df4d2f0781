//! Reading the values of `stickstage.toml`, with the place of whatever is wrong.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::base::escape::excerpt;
use crate::base::geometry::{Vec2, vec2};
use crate::base::words::{Keyword, advice};
use crate::json::Span;
use crate::model::prop::Size;

/// Where the settings are wrong, and how.
pub(super) struct Fault {
    pub span: Span,
    pub cause: String,
}

impl Fault {
    pub fn at(span: Span, cause: String) -> Self {
        Self { span, cause }
    }
}

pub(super) type Value<'a> = Spanned<DeValue<'a>>;

/// Each key of a table, with its span and its value.
pub(super) fn entries<'a>(table: &'a DeTable<'a>) -> impl Iterator<Item = (&'a str, Span, &'a Value<'a>)> {
    table.iter().map(|(key, value)| (key.get_ref().as_ref(), key.span(), value))
}

/// Where to report a key that a table lacks: at its first key, or else at its `header`.
pub(super) fn start_of(table: &DeTable<'_>, header: Span) -> Span {
    entries(table).map(|(_, span, _)| span).min_by_key(|span| span.start).unwrap_or(header)
}

pub(super) fn expected(value: &Value<'_>, what: &str) -> Fault {
    Fault::at(value.span(), format!("this must be {what}"))
}

pub(super) fn unknown_key(key: &str, span: Span, known: &[&str]) -> Fault {
    Fault::at(
        span,
        format!("there is no setting \"{}\"; {}", excerpt(key), advice(key, known.iter().copied())),
    )
}

pub(super) fn table<'a>(value: &'a Value<'a>) -> Result<&'a DeTable<'a>, Fault> {
    value.get_ref().as_table().ok_or_else(|| expected(value, "a [table]"))
}

pub(super) fn text<'a>(value: &'a Value<'a>) -> Result<&'a str, Fault> {
    value.get_ref().as_str().ok_or_else(|| expected(value, "text in quotes"))
}

pub(super) fn texts<'a>(value: &'a Value<'a>) -> Result<Vec<(&'a str, Span)>, Fault> {
    let list = value.get_ref().as_array().ok_or_else(|| expected(value, "a list in [square brackets]"))?;
    list.iter().map(|item| Ok((text(item)?, item.span()))).collect()
}

pub(super) fn one_or_more<'a>(value: &'a Value<'a>) -> Result<Vec<(&'a str, Span)>, Fault> {
    value.get_ref().as_str().map_or_else(|| texts(value), |one| Ok(vec![(one, value.span())]))
}

pub(super) fn names(value: &Value<'_>) -> Result<Vec<String>, Fault> {
    Ok(one_or_more(value)?.into_iter().map(|(name, _)| name.into()).collect())
}

fn keyword<K: Keyword>((word, span): (&str, Span), what: &str) -> Result<K, Fault> {
    K::parse(word)
        .ok_or_else(|| Fault::at(span, format!("\"{}\" is not a {what}; {}", excerpt(word), K::advice(word))))
}

pub(super) fn word<K: Keyword>(value: &Value<'_>, what: &str) -> Result<K, Fault> {
    keyword((text(value)?, value.span()), what)
}

pub(super) fn words<K: Keyword>(value: &Value<'_>, what: &str) -> Result<Vec<K>, Fault> {
    one_or_more(value)?.into_iter().map(|word| keyword(word, what)).collect()
}

pub(super) fn flag(value: &Value<'_>) -> Result<bool, Fault> {
    value.get_ref().as_bool().ok_or_else(|| expected(value, "true or false"))
}

pub(super) fn number(value: &Value<'_>) -> Result<f64, Fault> {
    let number = match value.get_ref() {
        DeValue::Integer(whole) => i32::from_str_radix(whole.as_str(), whole.radix()).ok().map(f64::from),
        DeValue::Float(number) => number.as_str().parse().ok(),
        _ => None,
    };
    number.filter(|number| number.is_finite()).ok_or_else(|| expected(value, "a number"))
}

pub(super) fn positive(value: &Value<'_>) -> Result<f64, Fault> {
    number(value).ok().filter(|number| *number > 0.0).ok_or_else(|| expected(value, "a number above zero"))
}

pub(super) fn point(value: &Value<'_>) -> Result<Vec2, Fault> {
    match value.get_ref().as_array().map(|list| &list[..]) {
        Some([x, y]) => Ok(vec2(number(x)?, number(y)?)),
        _ => Err(expected(value, "two numbers, as in [90, -30]")),
    }
}

/// A date becomes text.
pub(super) fn json(value: &Value<'_>) -> Result<serde_json::Value, Fault> {
    Ok(match value.get_ref() {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix())
            .map_err(|_| expected(value, "a smaller number"))?
            .into(),
        DeValue::Float(_) => number(value)?.into(),
        DeValue::Datetime(date) => date.to_string().into(),
        DeValue::Array(list) => list.iter().map(json).collect::<Result<_, _>>()?,
        DeValue::Table(table) => {
            entries(table).map(|(key, _, value)| Ok((key, json(value)?))).collect::<Result<_, _>>()?
        }
    })
}

/// The tables of a `[[key]]`, or that of a `[key]`.
pub(super) fn tables<'a>(value: &'a Value<'a>) -> Result<Vec<&'a DeTable<'a>>, Fault> {
    match value.get_ref().as_array() {
        Some(list) => list.iter().map(table).collect(),
        None => Ok(vec![table(value)?]),
    }
}

/// Pixels, a length with its unit, or `auto`.
pub(super) fn size(value: &Value<'_>) -> Result<Size, Fault> {
    match value.get_ref().as_str() {
        Some(text) => Size::parse(text).map_err(|cause| Fault::at(value.span(), cause)),
        None => positive(value).map(Size::Pixels),
    }
}
