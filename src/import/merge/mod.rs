//! Giving new art to a prop that people have worked on.
//!
//! There are three versions: what the art gave last time, which the record remembers, what the prop has, and what
//! the art gives now. Whatever only one side has changed is taken from that side. Where both have, the prop's is
//! left, and named as a conflict.

mod adopt;
mod anchors;
mod pairing;
mod shapes;

use std::path::Path;

use serde_json::{Map, Value};

use super::Imported;
use crate::base::escape::excerpt;
use crate::json::{Document, Error};
use crate::model::prop::edit_art::{self, ListedShape};
use crate::model::prop::import_record::own_metadata;
use crate::model::prop::properties::Properties;
use crate::model::prop::{self, ImportRecord, ImportedShape};
use adopt::Adoption;
use shapes::{InProp, Versions};

/// A prop's text on its way to being merged.
pub(super) struct Merge {
    pub document: Document,
    pub notes: Vec<String>,
    pub conflicts: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OldShapes {
    /// The user has asked for the new art, so it has the benefit of any doubt.
    Merged,
    /// Likewise merged, but nobody has asked for this prop, so it has the benefit.
    MergedUnasked,
    /// They give way to the art's, whatever was done to them.
    Replaced,
}

impl Merge {
    pub fn new(document: &Document) -> Self {
        Self { document: document.clone(), notes: Vec::new(), conflicts: Vec::new() }
    }

    /// Takes the shapes and the marked anchors of `art`, whose record it brings in line with the result.
    pub fn take_art(
        &mut self,
        path: &Path,
        earlier: Option<&ImportRecord>,
        art: &mut Imported,
        old_shapes: OldShapes,
    ) -> Result<(), Error> {
        let (file, _) = self.document.read(prop::read).usable(path)?;
        let drawn = art.record.shapes.take().unwrap_or_default();
        let (entries, remembered) = if old_shapes == OldShapes::Replaced {
            (art.prop.shapes.iter().cloned().map(ListedShape::New).collect(), drawn)
        } else {
            let placement = &art.record.placement;
            let own_keys = edit_art::own_keys(&self.document);
            let in_prop = InProp::all(&file, &own_keys, placement);
            let base = match earlier.map(|earlier| &earlier.shapes) {
                Some(Some(shapes)) => shapes.clone(),
                Some(None) => {
                    self.guess_base(&Adoption::new(&in_prop, &art.prop.shapes, &drawn, placement), old_shapes)
                }
                // It was never imported, so every difference is the art's. What art can't hold stays.
                None => in_prop.iter().map(|shape| shape.described.clone()).collect(),
            };
            let versions = Versions {
                base: &base,
                in_prop: &in_prop,
                entry_count: own_keys.len(),
                art: &art.prop.shapes,
                drawn: &drawn,
            };
            versions.merge(&mut self.conflicts)
        };
        art.record.shapes = Some(remembered);
        self.document = edit_art::with_shapes(&self.document, &entries);
        if let Some(earlier) = earlier.filter(|earlier| earlier.shapes.is_some()) {
            anchors::follow_markers(&mut self.document, path, &earlier.anchors, art, &mut self.conflicts)?;
        }
        Ok(())
    }

    fn guess_base(&mut self, adoption: &Adoption<'_>, old_shapes: OldShapes) -> Vec<ImportedShape> {
        if adoption.has_other_outlines() {
            if old_shapes == OldShapes::Merged {
                return adoption.taking_outlines(&mut self.notes);
            }
            self.conflicts.push(
                "a shape differs from the art's, and 0.2 didn't record which of them was changed".into(),
            );
        }
        adoption.keeping_all(&mut self.notes)
    }

    /// Takes the metadata that the settings give, where they gave `earlier` last time.
    pub fn take_metadata(&mut self, earlier: &Map<String, Value>, wanted: &Map<String, Value>) {
        let current = own_metadata(&self.document);
        let meaning = |value: Option<&Value>| Document::of(value?).meaning();
        let dropped = earlier.keys().filter(|key| !wanted.contains_key(*key));
        let mut metadata = Vec::new();
        for key in wanted.keys().chain(dropped) {
            let [was, is, should_be] = [earlier, &current, wanted].map(|table| meaning(table.get(key)));
            if should_be == was || should_be == is {
                continue;
            }
            if is == was {
                metadata.push((key.clone(), wanted.get(key).map(Document::of)));
            } else if was.is_some() && should_be.is_some() {
                self.conflicts
                    .push(format!("metadata \"{}\" was changed here and in the settings", excerpt(key)));
            }
        }
        match (Properties { metadata, ..Properties::default() }).patch(&self.document) {
            Ok((patch, _)) => self.document = self.document.patched(&patch),
            Err(error) => self.conflicts.push(error.to_string()),
        }
    }
}
