//! Renaming objects, and updating the edit list of their scene.

use std::collections::BTreeMap;
use std::path::Path;

use crate::base::escape::excerpt;
use crate::base::kind::edits_of_scene;
use crate::json::{Document, Error, Patch};
use crate::model::scene::shots::AUTO;
use crate::model::scene::{Scene, mentions};
use crate::project::plan::{Obstacle, Plan, Rewrite};
use crate::sources::Roots;

/// Characters in an ID that is given to an object.
const LONGEST_NAME: usize = 64;

/// Why an object of the scene can't be given an ID, if it can't.
pub(crate) fn fault_of_id(scene: &Scene, id: &str) -> Option<String> {
    if id.is_empty() {
        Some("type a name".into())
    } else if id.chars().count() > LONGEST_NAME {
        Some(format!("a name has at most {LONGEST_NAME} characters"))
    } else if scene.has_id(id) {
        Some(format!("another object is called {}", excerpt(id)))
    } else if id == AUTO {
        Some(format!("the camera would take \"{AUTO}\" for its own word"))
    } else {
        None
    }
}

/// Gives an object another ID, in the scene at `path` and in its edit list.
pub(crate) fn plan(path: &Path, id: &str, new_id: &str, roots: &Roots) -> Result<Plan, Obstacle> {
    let (scene, _) = Scene::open(path, roots)?;
    let lacking = || Obstacle::refused(path, format!("there is no usable object \"{}\"", excerpt(id)));
    let object = &scene.objects()[scene.find(id).ok_or_else(lacking)?];
    if let Some(fault) = fault_of_id(&scene, new_id) {
        return Err(Obstacle::refused(path, fault));
    }
    let document = scene.contents().document.clone();
    let summary = format!("renamed to {}", excerpt(new_id));
    let mut plan = Plan::default();
    plan.rewrites.push(Rewrite::new(path, document, scene.renaming(object, new_id), summary));
    follow(path, &BTreeMap::from([(id.into(), new_id.into())]), roots, &mut plan);
    Ok(plan)
}

/// Adds the update to a plan. `new_ids` go by the old ones.
pub(crate) fn follow(scene: &Path, new_ids: &BTreeMap<String, String>, roots: &Roots, plan: &mut Plan) {
    let path = edits_of_scene(scene);
    if !path.is_file() {
        return;
    }
    match mend(&path, new_ids, roots) {
        Ok(rewrite) => plan.rewrites.extend(rewrite),
        Err(error) => plan.warn(&path, format!("it may name the object, and can't be mended ({error})")),
    }
}

fn mend(path: &Path, new_ids: &BTreeMap<String, String>, roots: &Roots) -> Result<Option<Rewrite>, Error> {
    let document = Document::open_newest(path, &*roots.sources)?;
    let reading = document.read(|list, _| {
        let mentions = mentions::objects_in_edits(list).into_iter();
        Ok(Vec::from_iter(
            mentions.filter_map(|node| Some((node.span(), new_ids.get(node.as_str()?)?.clone()))),
        ))
    });
    let (mends, _) = reading.usable(path)?;
    let count = mends.len();
    Ok((count > 0).then(|| Rewrite::mending(path, document, Patch::of_strings(mends), count)))
}
