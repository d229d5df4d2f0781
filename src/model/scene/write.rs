//! Writing edited queues and rules back into a scene's text.

use super::entity::EntityId;
use super::{Scene, mentions};
use crate::json::{Document, Edit, Element, Node, Object};
use crate::sources::Locator;

impl Scene {
    /// The scene's text after `change`, which is given the top-level object and the entries of `objects`.
    fn rewritten(
        document: &Document,
        change: impl for<'a> FnOnce(&mut Edit<'a>, Object<'a>, &[Node<'a>]),
    ) -> Document {
        document.patched(&document.edit(|edit, root| {
            let entries: Vec<_> = root.elements("objects").collect();
            change(edit, root, &entries);
        }))
    }

    /// The scene's text with these queues, by object, and these rules. All else stays as written.
    pub(crate) fn with_direction(
        &self,
        queues: impl Iterator<Item = (EntityId, Vec<Element>)>,
        rules: &[Element],
    ) -> Document {
        Self::rewritten(&self.0.document, |edit, root, entries| {
            for (index, queue) in queues {
                if let Some(object) = entries[self.0.objects[index].entry].as_object() {
                    edit.set_list(object, "action_queue", &queue);
                }
            }
            edit.set_list(root, "rules", rules);
        })
    }

    /// A version of this scene's text, made fit to be saved at another place: a reference that would
    /// find nothing from there is rewritten to find the file that it finds now.
    pub(crate) fn relocated(&self, document: &Document, there: &Locator) -> Document {
        Self::rewritten(document, |edit, root, _| {
            for node in mentions::files(root) {
                let Some(reference) = node.as_str() else { continue };
                if let Some(file) = self.0.assets.existing(reference)
                    && !there.finds(reference)
                {
                    edit.replace(node, &there.reference(&file).into());
                }
            }
        })
    }
}
