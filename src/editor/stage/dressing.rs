//! Changing what only a film shows: shots, titles, fades, the backdrop and scenery. The run's edits stay as they are.

use serde_json::Value;

use super::StageEditor;
use crate::editor::Outcome;
use crate::json::{Document, Edit, Element, Object};
use crate::model::scene::{Scene, shots};

/// A key, with its new value or with none to remove it.
pub(crate) type KeyChange = (&'static str, Option<Value>);

impl StageEditor {
    /// Puts a shot at the present time, in place of any that is there.
    pub fn set_shot(&mut self, shot: Option<&Value>) -> Outcome {
        let tick = self.run().tick();
        self.dress(|text| shots::with_shot(text, tick, shot))
    }

    /// Changes keys at the top of the scene.
    pub fn set_scene_keys(&mut self, changes: &[KeyChange]) -> Outcome {
        self.dress(|text| text.patched(&text.edit(|edit, root| apply(edit, root, changes))))
    }

    /// Changes keys of an entry of one of the scene's lists, or adds an entry if there is no `index`.
    pub fn set_entry(&mut self, list: &str, index: Option<usize>, changes: &[KeyChange]) -> Outcome {
        let given = changes.iter().filter_map(|(key, value)| Some((*key, value.clone()?)));
        let new: Value = given.collect();
        self.dress(|text| {
            text.patched(&text.edit(|edit, root| match (index, root.get(list)) {
                (None, None) => edit.add(root, list, vec![new.clone()].into(), &[list, "objects"]),
                (None, Some(_)) => edit.change_list(root, list, |all| all.push(Element::new(new.clone()))),
                (Some(index), entries) => {
                    if let Some(entry) = entries.and_then(|it| it.as_array()?.nth(index)?.as_object()) {
                        apply(edit, entry, changes);
                    }
                }
            }))
        })
    }

    pub fn remove_entry(&mut self, list: &str, index: usize) -> Outcome {
        self.dress(|text| {
            text.patched(&text.edit(|edit, root| {
                if let Some(entries) =
                    root.get(list).filter(|it| it.as_array().is_some_and(|all| index < all.len()))
                {
                    edit.remove(entries, index);
                }
            }))
        })
    }

    /// Makes one change to the text, and to the scene that the run was started from.
    fn dress(&mut self, changed: impl Fn(&Document) -> Document) -> Outcome {
        let mut script = self.timeline.script();
        let played = script.scene.contents();
        let reading = Scene::read(&changed(&played.document), played.assets.clone());
        (script.scene, _) = reading.usable(self.file.path())?;
        self.commit(&changed(self.file.document()), script)
    }
}

fn apply<'a>(edit: &mut Edit<'a>, holder: Object<'a>, changes: &[KeyChange]) {
    for (key, value) in changes {
        match value {
            Some(value) => edit.set(holder, key, value.clone(), &[key, "objects"]),
            None => edit.remove_key(holder, key),
        }
    }
}
