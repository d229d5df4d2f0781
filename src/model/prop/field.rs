//! The six fields of an anchor, and what each written value comes to.

use serde_json::{Value, json};

use super::anchor::wrapped;
use super::{Anchor, ORIGIN, Role, Z_RANGE, lints};
use crate::base::words::{Keyword, keywords};
use crate::json::{Lint, Node};

keywords! {
    /// In the order that new text has them.
    pub(crate) enum Field {
        Role = "role",
        X = "x",
        Y = "y",
        Rotation = "rotation_deg",
        ZOffset = "z_index_offset",
        Hands = "allowed_hands",
    }
}

/// Why a written value is not the value that the anchor ends up with.
pub(super) struct Fault {
    pub rule: &'static Lint,
    /// Completes "`role` of `tip` is `"girp"`, …".
    pub cause: &'static str,
    /// Something better than the repair, which only the author can decide.
    pub advice: Option<String>,
    pub lossy: bool,
}

impl Fault {
    fn lossless(rule: &'static Lint, cause: &'static str) -> Self {
        Self { rule, cause, advice: None, lossy: false }
    }

    fn lossy(rule: &'static Lint, cause: &'static str) -> Self {
        Self { rule, cause, advice: None, lossy: true }
    }
}

impl Anchor {
    /// The six fields, as a file holds them.
    pub(crate) fn to_json(&self) -> Value {
        Field::ALL.iter().map(|field| (field.name(), field.get(self))).collect()
    }
}

impl Field {
    pub fn get(self, anchor: &Anchor) -> Value {
        match self {
            Self::Role => json!(anchor.role),
            Self::X => json!(anchor.position.x),
            Self::Y => json!(anchor.position.y),
            Self::Rotation => json!(anchor.rotation_deg),
            Self::ZOffset => json!(anchor.z_index_offset),
            Self::Hands => json!(anchor.allowed_hands),
        }
    }

    /// Reads a written value into an anchor that still has this field's default.
    pub(super) fn read(self, node: Node<'_>, anchor: &mut Anchor) -> Option<Fault> {
        let fault = match self {
            Self::Role => word(node, &mut anchor.role, &lints::UNKNOWN_ROLE, "which is not a role"),
            Self::Hands => {
                word(node, &mut anchor.allowed_hands, &lints::UNKNOWN_HANDS, "which is not a choice of hands")
            }
            Self::X => number(node, &mut anchor.position.x),
            Self::Y => number(node, &mut anchor.position.y),
            Self::Rotation => rotation(node, &mut anchor.rotation_deg),
            Self::ZOffset => z_offset(node, &mut anchor.z_index_offset),
        };
        if anchor.id == ORIGIN {
            let fixed = Anchor::new(ORIGIN);
            if *anchor != fixed || fault.as_ref().is_some_and(|fault| fault.lossy) {
                *anchor = fixed;
                return Some(Fault::lossy(&lints::ALTERED_ORIGIN, "but the origin is fixed"));
            }
        } else if anchor.role == Role::Pivot {
            anchor.role = Role::Custom;
            return Some(Fault::lossy(&lints::EXTRA_PIVOT, "but only \"origin\" can be the pivot"));
        }
        fault
    }
}

fn word<K: Keyword>(
    node: Node<'_>,
    slot: &mut K,
    unknown: &'static Lint,
    cause: &'static str,
) -> Option<Fault> {
    let Some(word) = node.as_keyword::<K>() else {
        let advice = K::advice(node.as_str().unwrap_or_default());
        return Some(Fault { advice: Some(advice), ..Fault::lossy(unknown, cause) });
    };
    *slot = word;
    (node.as_str() != Some(word.name()))
        .then(|| Fault::lossless(&lints::MISSPELLED_WORD, "which the game doesn't know in this spelling"))
}

fn number(node: Node<'_>, slot: &mut f64) -> Option<Fault> {
    let quoted = node.as_str().and_then(|text| text.trim().parse().ok());
    let Some(value) = node.as_f64().or(quoted).filter(|value: &f64| value.is_finite()) else {
        let has_comma = node
            .as_str()
            .is_some_and(|text| text.replace(',', ".").trim().parse::<f64>().is_ok() && text.contains(','));
        let advice = if has_comma {
            "write it with no quotes and a decimal point, not a comma"
        } else {
            "write a number"
        };
        return Some(Fault {
            advice: Some(advice.into()),
            ..Fault::lossy(&lints::INVALID_NUMBER, "which is not a finite number")
        });
    };
    *slot = value;
    quoted.map(|_| Fault::lossless(&lints::QUOTED_NUMBER, "a number in quotes"))
}

fn rotation(node: Node<'_>, slot: &mut f64) -> Option<Fault> {
    let fault = number(node, slot);
    if (-180.0..180.0).contains(slot) {
        return fault;
    }
    *slot = wrapped(*slot);
    fault.or(Some(Fault::lossless(&lints::UNWRAPPED_ROTATION, "which is outside [-180, 180)")))
}

fn z_offset(node: Node<'_>, slot: &mut i8) -> Option<Fault> {
    let mut written = 0.0;
    let fault = number(node, &mut written);
    // The cast cuts towards zero and saturates.
    *slot = (written as i8).clamp(*Z_RANGE.start(), *Z_RANGE.end());
    if f64::from(*slot) == written {
        return fault;
    }
    Some(Fault::lossy(&lints::INVALID_Z_OFFSET, "which is not a whole number from -5 to 5"))
}
