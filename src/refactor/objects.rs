//! Updating the edit list of a scene whose objects are renamed.

use std::collections::BTreeMap;
use std::path::Path;

use crate::base::kind::edits_of_scene;
use crate::base::words::counted;
use crate::json::{Document, Error, Patch};
use crate::model::scene::mentions;
use crate::project::plan::{Plan, Rewrite};

/// Adds the update to a plan. `new_ids` go by the old ones.
pub(crate) fn follow(scene: &Path, new_ids: &BTreeMap<String, String>, plan: &mut Plan) {
    let path = edits_of_scene(scene);
    if !path.is_file() {
        return;
    }
    match mend(&path, new_ids) {
        Ok(rewrite) => plan.rewrites.extend(rewrite),
        Err(error) => plan.warn(&path, format!("it may name the object, and can't be mended ({error})")),
    }
}

fn mend(path: &Path, new_ids: &BTreeMap<String, String>) -> Result<Option<Rewrite>, Error> {
    let document = Document::open(path)?;
    let reading = document.read(|list, _| {
        let mentions = mentions::objects_in_edits(list).into_iter();
        Ok(Vec::from_iter(
            mentions.filter_map(|node| Some((node.span(), new_ids.get(node.as_str()?)?.clone()))),
        ))
    });
    let (mends, _) = reading.usable(path)?;
    let summary = format!("mended {}", counted(mends.len(), "reference"));
    Ok((!mends.is_empty()).then(|| Rewrite::new(path, document, Patch::of_strings(mends), summary)))
}
