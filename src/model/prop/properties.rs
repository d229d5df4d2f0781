//! Setting what belongs to a prop as a whole, as a patch that touches nothing else.

use serde_json::{Value, json};

use super::color::{color_json, color_of};
use super::edit_art::set_quality;
use super::normalize::PROP_KEYS;
use super::read_shapes::{DEFAULT_OUTLINE, has_default_outline_color};
use super::shape_keys::{ShapeKey, WrittenShape};
use super::{Collision, Material, Prop, Quality};
use crate::base::geometry::Color;
use crate::base::words::{Keyword, counted};
use crate::json::{Document, Edit, Member, Node, Object, Patch};

/// What is `None` or empty is left as it is.
#[derive(Default)]
pub(crate) struct Properties {
    pub name: Option<String>,
    pub material: Option<Material>,
    pub collision: Option<Collision>,
    pub is_fixed: Option<bool>,
    pub is_passable: Option<bool>,
    /// `None` leaves one to the material.
    pub qualities: Vec<(Quality, Option<f64>)>,
    pub recolorings: Vec<Recoloring>,
    /// Each value is JSON, kept as text so that a long number keeps its digits. `None` removes its key.
    pub metadata: Vec<(String, Option<Document>)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Recoloring {
    pub old: Color,
    pub new: Color,
}

#[derive(Debug, thiserror::Error)]
#[error("its \"metadata\" is not an object, and would be lost")]
pub(crate) struct UnusableMetadata;

impl Properties {
    /// Also says what changes, in a few words each.
    pub fn patch(&self, document: &Document) -> Result<(Patch, Vec<String>), UnusableMetadata> {
        let mut changes = Ok(Vec::new());
        let mut new = document.patched(&document.edit(|edit, root| changes = self.apply(edit, root)));
        for (key, json) in self.wanted_metadata() {
            let Some(json) = json else { continue };
            new.apply(&new.edit(|edit, root| {
                let Some(node) = root.child("metadata").and_then(|table| table.get(key)) else { return };
                json.read(|exact, _| {
                    Ok((exact.fingerprint() != node.fingerprint())
                        .then(|| edit.replace_verbatim(node, exact)))
                });
            }));
        }
        Ok((Patch::between(document.text(), new.text()), changes?))
    }

    /// The colours to replace that a prop doesn't have.
    pub fn absent_colors(&self, prop: &Prop) -> Vec<Color> {
        let has = |color| {
            prop.shapes_with_hidden()
                .iter()
                .any(|(it, _)| it.fill == Some(color) || it.outline.is_some_and(|line| line.color == color))
        };
        self.recolorings.iter().map(|it| it.old).filter(|old| !has(*old)).collect()
    }

    /// Where a key is given twice, the last counts.
    fn wanted_metadata(&self) -> Vec<&(String, Option<Document>)> {
        let mut wanted: Vec<&(String, _)> = Vec::new();
        for entry @ (key, _) in &self.metadata {
            wanted.retain(|(earlier, _)| earlier != key);
            wanted.push(entry);
        }
        wanted
    }

    fn apply<'a>(&self, edit: &mut Edit<'a>, root: Object<'a>) -> Result<Vec<String>, UnusableMetadata> {
        let mut changes = Vec::new();
        if let Some(name) = self.name.as_deref().filter(|name| root.text("prop_name") != Some(name)) {
            edit.set(root, "prop_name", json!(name), &PROP_KEYS);
            changes.push("name".into());
        }
        if let Some(material) = set_word(edit, root, "material_preset", self.material) {
            changes.push(format!("material {material}"));
        }
        if let Some(collision) = set_word(edit, root, "collision", self.collision) {
            changes.push(format!("collision {collision}"));
        }
        for (key, wanted) in [("fixed", self.is_fixed), ("passable", self.is_passable)] {
            let now = root.get(key).map_or(Some(false), Node::as_bool);
            if let Some(flag) = wanted.filter(|flag| now != Some(*flag)) {
                edit.set(root, key, json!(flag), &PROP_KEYS);
                changes.push(format!("{key} {flag}"));
            }
        }
        for &(quality, value) in &self.qualities {
            if set_quality(edit, root, quality, value) {
                changes
                    .push(format!("{quality} {}", value.map_or("auto".into(), |number| number.to_string())));
            }
        }
        let recolored = self.recolor(edit, root);
        if recolored > 0 {
            changes.push(counted(recolored, "colour"));
        }
        if self.set_metadata(edit, root)? {
            changes.push("metadata".into());
        }
        Ok(changes)
    }

    /// All at once, so that two colours can be swapped.
    fn recolor<'a>(&self, edit: &mut Edit<'a>, root: Object<'a>) -> usize {
        let is_color = |member: &Member<'_>| {
            matches!(ShapeKey::of(member.key), Some(ShapeKey::Fill | ShapeKey::Outline))
        };
        let replacement = |old: Option<Color>| {
            let wanted = self.recolorings.iter().rfind(|it| Some(it.old) == old)?;
            (wanted.old != wanted.new).then(|| color_json(wanted.new))
        };
        let mut count = 0;
        for shape in root.children("shapes") {
            for member in shape.members().filter(is_color) {
                if let Some(new) = replacement(color_of(member.value)) {
                    edit.replace(member.value, &new);
                    count += 1;
                }
            }
            if has_default_outline_color(&WrittenShape::new(shape))
                && let Some(new) = replacement(Some(DEFAULT_OUTLINE.color))
            {
                let order = [ShapeKey::Outline, ShapeKey::Width].map(ShapeKey::name);
                edit.set(shape, ShapeKey::Outline.name(), new, &order);
                count += 1;
            }
        }
        count
    }

    fn set_metadata<'a>(&self, edit: &mut Edit<'a>, root: Object<'a>) -> Result<bool, UnusableMetadata> {
        let wanted = self.wanted_metadata();
        let Some(table) = root.child("metadata") else {
            let added: serde_json::Map<_, _> = wanted
                .into_iter()
                .filter_map(|(key, it)| Some((key.clone(), it.as_ref()?.to_value()?)))
                .collect();
            if added.is_empty() {
                return Ok(false);
            }
            if root.given("metadata").is_some() {
                return Err(UnusableMetadata);
            }
            edit.set(root, "metadata", Value::Object(added), &PROP_KEYS);
            return Ok(true);
        };
        let mut is_changed = false;
        for (key, value) in wanted {
            let meaning = value.as_ref().and_then(Document::meaning);
            if table.get(key).map(Node::fingerprint) == meaning {
                continue;
            }
            is_changed = true;
            match value.as_ref().and_then(Document::to_value) {
                Some(value) => edit.set(table, key, value, &[]),
                None => edit.remove_key(table, key),
            }
        }
        Ok(is_changed)
    }
}

/// Gives the word if it was written. A default is not added.
fn set_word<'a, K: Keyword + Default + PartialEq>(
    edit: &mut Edit<'a>,
    root: Object<'a>,
    key: &str,
    word: Option<K>,
) -> Option<K> {
    let now = root.get(key).map_or(Some(K::default()), Node::as_keyword);
    let word = word.filter(|word| now != Some(*word))?;
    edit.set(root, key, word.name().into(), &PROP_KEYS);
    Some(word)
}
