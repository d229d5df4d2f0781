//! The anchors or objects that have been renamed since a file was saved. Saving mends the files that name them.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::kind::FileKind;
use crate::fs::paths::canonical;
use crate::json::Document;
use crate::model::prop::Prop;
use crate::project::plan::Plan;
use crate::refactor::anchor_mentions::{self, Affected};
use crate::refactor::objects;
use crate::sources::Roots;

#[derive(Clone, Serialize, Deserialize)]
struct Rename {
    from: String,
    to: String,
}

/// In the order that they were made.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Renames(Vec<Rename>);

impl Renames {
    pub fn one(from: &str, to: &str) -> Self {
        Self(vec![Rename { from: from.into(), to: to.into() }])
    }

    pub fn inverse(&self) -> Self {
        Self(self.0.iter().rev().map(|it| Rename { from: it.to.clone(), to: it.from.clone() }).collect())
    }

    pub fn extend(&mut self, later: &Self) {
        self.0.extend(later.0.iter().cloned());
    }

    /// The present ID of each thing that had another when the file was saved.
    pub fn new_ids(&self) -> BTreeMap<String, String> {
        let mut new_ids = BTreeMap::<String, String>::new();
        for Rename { from, to } in &self.0 {
            match new_ids.values_mut().find(|present| *present == from) {
                Some(present) => present.clone_from(to),
                // If the ID has been renamed already, this is something new that has taken it since.
                None => _ = new_ids.entry(from.clone()).or_insert_with(|| to.clone()),
            }
        }
        new_ids.retain(|old, new| old != new);
        new_ids
    }

    /// What must change in other files when the one at `path` goes from `saved` to `text`.
    pub fn plan(&self, path: &Path, saved: &Document, text: &Document, roots: &Roots) -> Plan {
        let mut plan = Plan::default();
        let new_ids = self.new_ids();
        if new_ids.is_empty() {
            return plan;
        }
        if FileKind::of(path) == Some(FileKind::Scene) {
            objects::follow(path, &new_ids, roots, &mut plan);
        } else if let (Ok(place), Ok((old, _)), Ok((new, _))) =
            (canonical(path), Prop::from_document(saved, path), Prop::from_document(text, path))
        {
            let new_ids =
                new_ids.into_iter().map(|(from, to)| (from, new.anchor(&to).map(|_| to.clone()))).collect();
            let props = BTreeMap::from([(place, Affected { old, new, new_ids })]);
            // Nothing in another file may keep the user from saving, so a risk is only told.
            anchor_mentions::follow(&props, &[path.into()], roots, true, &mut plan);
        }
        plan
    }
}
