//! Changing an anchor in one prop or in many, and in the scenes and edit lists that name it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::anchor_mentions::{self, Affected};
use crate::base::escape::{excerpt, shown};
use crate::fs::paths::canonical;
use crate::json::{Document, Patch};
use crate::model::prop::Prop;
use crate::model::prop::edit::{self, Change};
use crate::project::plan::{Obstacle, Plan, Rewrite};
use crate::sources::Roots;

pub(crate) struct Request<'a> {
    /// The path that the user gave, and then any `--root`.
    pub named: &'a [PathBuf],
    pub props: &'a [PathBuf],
    /// Whether the props are those of a folder. Then the ones that the change doesn't suit are passed over.
    pub is_batch: bool,
    pub change: &'a Change<'a>,
    pub roots: &'a Roots,
    /// Whether to go on even if a scene may break.
    pub force: bool,
}

struct Planned {
    rewrite: Rewrite,
    warning: Option<String>,
    affected: Option<Affected>,
}

/// `None` for a prop that is passed over.
fn plan_prop(path: &Path, request: &Request<'_>) -> Result<Option<Planned>, Obstacle> {
    let document = Document::open_newest(path, &*request.roots.sources)?;
    let (old, _) = Prop::from_document(&document, path)?;
    let (verb, id, asked) = match *request.change {
        Change::Add { id, .. } => ("added", id, Some(id)),
        Change::Rename { id, to } => ("renamed to", id, Some(to)),
        Change::Remove { id } => ("removed", id, None),
        Change::Set { id, .. } => ("changed", id, None),
        Change::Flip { id } => ("turned over at", id, None),
        Change::Preset { .. } | Change::Suggest { .. } => return Ok(None),
    };
    let is_added = matches!(request.change, Change::Add { .. });
    if request.is_batch && is_added && old.has_anchor_named(id) {
        let rewrite = Rewrite::new(path, document, Patch::default(), format!("has {} already", excerpt(id)));
        return Ok(Some(Planned { rewrite, warning: None, affected: None }));
    }
    if request.is_batch && !is_added && old.anchor(id).is_none() {
        return Ok(None);
    }
    let changed =
        edit::change(&document, &old, request.change).map_err(|why| Obstacle::refused(path, why))?;
    let final_id = changed.ids.concat();
    if changed.patch.is_empty() {
        let rewrite = Rewrite::new(path, document, changed.patch, format!("{final_id} is already so"));
        return Ok(Some(Planned { rewrite, warning: None, affected: None }));
    }
    let warning = asked.filter(|asked| *asked != final_id).map(|asked| {
        let place = if request.is_batch { format!("{}: ", shown(path)) } else { String::new() };
        format!("{place}\"{}\" is taken or not a valid ID, so the anchor is \"{final_id}\"", excerpt(asked))
    });
    let affected = match request.change {
        Change::Rename { .. } | Change::Remove { .. } => {
            let (new, _) = Prop::from_document(&document.patched(&changed.patch), path)?;
            Some(Affected {
                old,
                new,
                new_ids: BTreeMap::from([(id.to_owned(), asked.map(|_| final_id.clone()))]),
            })
        }
        _ => None,
    };
    let rewrite = Rewrite::new(path, document, changed.patch, format!("{verb} {final_id}"));
    Ok(Some(Planned { rewrite, warning, affected }))
}

pub(crate) fn plan(request: &Request<'_>) -> Plan {
    let mut plan = Plan::default();
    let mut props = BTreeMap::new();
    let results: Vec<_> = request.props.par_iter().map(|path| plan_prop(path, request)).collect();
    for result in results.into_iter().filter_map(Result::transpose) {
        match result {
            Ok(Planned { rewrite, warning, affected }) => {
                if let (Ok(place), Some(affected)) = (canonical(&rewrite.path), affected) {
                    props.insert(place, affected);
                }
                plan.warnings.extend(warning);
                plan.rewrites.push(rewrite);
            }
            Err(obstacle) => plan.obstacles.push(obstacle),
        }
    }
    if !props.is_empty() {
        let is_forced = request.force || matches!(request.change, Change::Remove { .. });
        anchor_mentions::follow(&props, request.named, request.roots, is_forced, &mut plan);
    }
    plan
}
