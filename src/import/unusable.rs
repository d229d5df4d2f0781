//! Why art can't be imported.

use usvg::roxmltree::{Node, TextPos};

use crate::base::words::grouped;
use crate::json::limits;

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub(crate) struct Unusable {
    pub place: Option<TextPos>,
    pub(super) cause: String,
}

impl Unusable {
    pub(super) fn because(cause: impl Into<String>) -> Self {
        Self { place: None, cause: cause.into() }
    }

    pub(super) fn at(node: Node<'_, '_>, cause: &str) -> Self {
        Self { place: Some(node.document().text_pos_at(node.range().start)), cause: cause.into() }
    }

    pub(super) fn check_anchor_count(count: usize) -> Result<(), Self> {
        if count > limits::PROP_ANCHORS {
            return Err(Self::because("there would be more than the limit of 1,000 anchors in a prop"));
        }
        Ok(())
    }

    pub(super) fn too_many_points() -> Self {
        let limit = grouped(limits::PROP_POINTS);
        Self::because(format!(
            "the art needs more than the limit of {limit} points in a prop; simplify it, or raise --tolerance"
        ))
    }
}
