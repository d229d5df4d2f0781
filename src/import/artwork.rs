//! Making a prop of the layers and markers that a file of art has given.

use super::anchors::Markers;
use super::grips::{Layout, Request, Suggestion};
use super::hollow;
use super::layer::Layer;
use super::options::{Earlier, Options};
use super::placement::{self, Placement};
use super::settling::{self, Marks};
use super::shapes::{self, Outlines};
use super::unusable::Unusable;
use crate::base::escape::excerpt;
use crate::base::geometry::Transform;
use crate::model::prop::import_record::MarkedAnchor;
use crate::model::prop::turning::Inverted;
use crate::model::prop::{Anchor, Collision, ImportRecord, ImportedShape, Material, Preset, Prop, Shape};

pub(crate) struct Imported {
    pub prop: Prop,
    pub record: ImportRecord,
    /// What placed its grip, if that was found.
    pub suggestion: Option<Suggestion>,
    /// One for each kind of thing that was approximated or left out.
    pub notes: Vec<String>,
}

/// What either kind of file gives.
pub(super) struct Artwork<'a> {
    pub name: &'a str,
    pub material: Option<Material>,
    /// `None` goes by the art.
    pub collision: Option<Collision>,
    pub layers: Vec<Layer<'a>>,
    pub markers: Markers,
    /// From the layers' coordinates to those that stay the same when the page is resized.
    pub to_source: Transform,
}

/// An artwork's shapes, as a prop with no anchors.
struct Placed {
    prop: Prop,
    placement: Placement,
    record: ImportRecord,
}

impl Artwork<'_> {
    pub fn place(
        &self,
        options: &Options,
        earlier: Option<&Earlier>,
        notes: Vec<String>,
    ) -> Result<Imported, Unusable> {
        if earlier.is_some() {
            return self.place_as_settled(options, earlier, notes);
        }
        let marks = Marks { origin: self.markers.origin().is_some(), grip: self.markers.has_grip() };
        let draft = |options: &Options| Ok(self.art(options, None, &mut Vec::new())?.prop);
        let mut imported = self.place_as_settled(&settling::settled(options, marks, draft)?, None, notes)?;
        imported.record.options = options.placing();
        Ok(imported)
    }

    fn art(
        &self,
        options: &Options,
        earlier: Option<&Earlier>,
        notes: &mut Vec<String>,
    ) -> Result<Placed, Unusable> {
        let origin = self.markers.origin();
        let (placement, mut record) =
            placement::of(&self.layers, origin, &self.to_source, options, earlier, notes)?;
        let outlines = if origin.is_some() { Outlines::Verbatim } else { Outlines::Cleaned };
        let by_layer = shapes::of(&self.layers, &placement, options.tolerance(), outlines)?;
        record.shapes = Some(self.remembered(&by_layer, &placement.transform, &record.placement));
        let shapes: Vec<_> = by_layer.into_iter().flatten().collect();
        if shapes.is_empty() {
            return Err(Unusable::because("the art is too small to draw; raise --size"));
        }
        let material = options.material.or(self.material).unwrap_or_default();
        Ok(Placed { prop: Prop::new(self.name.into(), material, shapes, Vec::new()), placement, record })
    }

    fn place_as_settled(
        &self,
        options: &Options,
        earlier: Option<&Earlier>,
        mut notes: Vec<String>,
    ) -> Result<Imported, Unusable> {
        let Placed { prop: art, placement, mut record } = self.art(options, earlier, &mut notes)?;
        let mut anchors = self.markers.placed(&placement);
        let marked_count = anchors.len();
        let marks_grip = self.markers.has_grip();
        let is_new = earlier.is_none();
        let mut suggestion = None;
        if let Some(preset) = options.preset
            && is_new
            && !(marks_grip && preset == Preset::Auto)
            && let Ok(layout) = Layout::of(
                &art,
                &options.things_named(self.name),
                Request { fit: options.fit, ..preset.into() },
            )
        {
            add_unmarked(&mut anchors, layout.anchors);
            suggestion = if marks_grip { None } else { layout.suggestion };
        }
        let mut prop = Prop::new(art.name, art.material, art.shapes, anchors.clone());
        Unusable::check_anchor_count(prop.anchors.len())?;
        // The prop's first anchor is its origin.
        for (Anchor { id: old, .. }, Anchor { id: new, .. }) in anchors.iter().zip(&prop.anchors[1..]) {
            if old != new {
                notes.push(format!(
                    "\"{}\" is taken or not a valid ID, so the anchor is \"{new}\"",
                    excerpt(old)
                ));
            }
        }
        record.anchors = prop.anchors[1..=marked_count].iter().map(MarkedAnchor::of).collect();
        if is_new {
            if marks_grip && placement.transform.handedness() < 0.0 {
                prop.right_grips(None, Inverted::Righted);
            }
            prop.collision = self.collision.unwrap_or_else(|| hollow::collision(&prop));
        }
        Ok(Imported { prop, record, suggestion, notes })
    }

    fn remembered(
        &self,
        by_layer: &[Vec<Shape>],
        from_viewport: &Transform,
        from_source: &Transform,
    ) -> Vec<ImportedShape> {
        let to_source = from_source.inverse().after(from_viewport);
        let mut remembered = Vec::new();
        for (layer, shapes) in self.layers.iter().zip(by_layer) {
            let fingerprint = layer.fingerprint(&to_source);
            let numbered = shapes.iter().zip(0..);
            remembered.extend(
                numbered.map(|(shape, number)| ImportedShape::new(shape, fingerprint ^ number, from_source)),
            );
        }
        remembered
    }
}

/// Adds a preset's anchors to the marked ones, each of which stands in for one of the preset's with its role.
fn add_unmarked(anchors: &mut Vec<Anchor>, preset: Vec<Anchor>) {
    let mut marked_roles: Vec<_> = anchors.iter().map(|anchor| anchor.role).collect();
    for anchor in preset {
        if let Some(index) = marked_roles.iter().position(|role| *role == anchor.role) {
            marked_roles.remove(index);
        } else {
            anchors.push(anchor);
        }
    }
}
