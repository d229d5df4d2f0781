//! The `id` of an action, and the `action_id` that names it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::lints;
use crate::base::escape::excerpt;
use crate::base::words::{MAX_IDS_TO_SUGGEST, advice};
use crate::json::{Finding, Span};

/// Those of one scene. A trigger may name an action that is further down, so they are compared at the end.
#[derive(Default)]
pub(super) struct ActionIds {
    /// Several actions may share one.
    pub given: BTreeSet<Arc<str>>,
    pub named: Vec<(Arc<str>, Span)>,
}

impl ActionIds {
    pub fn dangling(&self) -> impl Iterator<Item = Finding> {
        let may_suggest = (1..=MAX_IDS_TO_SUGGEST).contains(&self.given.len().max(self.named.len()));
        self.named.iter().filter(|(id, _)| !self.given.contains(id)).map(move |(id, span)| {
            let problem = format!("action_id is \"{}\", and no action has that ID", excerpt(id));
            let remedy = if may_suggest && !self.given.is_empty() {
                advice(id, self.given.iter().map(|id| &**id))
            } else {
                "correct the ID, or give it to an action".into()
            };
            lints::DANGLING_REFERENCE.at(span.clone(), problem, remedy)
        })
    }
}
