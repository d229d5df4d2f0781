//! SVG and PNG art as a prop.
//!
//! Either becomes [`layers`] of flat colour: by way of usvg, which resolves styles, units and references, or by
//! [`trace`]. The layers are given a [`placement`], are [`flatten`]ed, and have their [`holes`] joined to their
//! outlines. No other file is ever read.

mod anchors;
mod art;
mod backdrop;
mod clip;
mod content;
mod cost;
mod css;
mod flatten;
mod gradient;
pub(crate) mod grips;
mod holes;
mod hollow;
pub(crate) mod job;
mod lattice;
mod layer;
mod layers;
pub(crate) mod links;
pub(crate) mod marker;
mod merge;
mod notes;
mod options;
mod orientation;
pub(crate) mod orphans;
mod palette;
mod placement;
pub(crate) mod plan;
mod selection;
mod settling;
mod shapes;
pub(crate) mod sheet;
mod source;
mod trace;
mod translucent;
mod unusable;
mod view_box;
mod warnings;

pub(crate) use art::Art;
pub(crate) use merge::OldShapes;
pub(crate) use options::{Earlier, Options};
pub(crate) use unusable::Unusable;

use crate::base::escape::excerpt;
use crate::base::geometry::{Transform, Vec2};
use crate::model::prop::import_record::MarkedAnchor;
use crate::model::prop::turning::Inverted;
use crate::model::prop::{Anchor, Collision, ImportRecord, ImportedShape, Material, Preset, Prop, Shape};
use crate::raster::Image;
use anchors::Markers;
use grips::{Layout, Request, Suggestion};
use layer::Layer;
use settling::Marks;
use shapes::Outlines;
use source::Source;

pub(crate) struct Imported {
    pub prop: Prop,
    pub record: ImportRecord,
    /// What placed its grip, if that was found.
    pub suggestion: Option<Suggestion>,
    /// One for each kind of thing that was approximated or left out.
    pub notes: Vec<String>,
}

/// What either kind of file gives.
struct Drawing<'a> {
    name: &'a str,
    material: Option<Material>,
    /// `None` goes by the art.
    collision: Option<Collision>,
    layers: Vec<Layer<'a>>,
    markers: Markers,
    /// From the layers' coordinates to those that stay the same when the page is resized.
    to_source: Transform,
}

/// A drawing's shapes, as a prop with no anchors.
struct Placed {
    prop: Prop,
    placement: placement::Placement,
    record: ImportRecord,
}

/// `name` is for art without a title. With `earlier`, the art is placed as that prop's was.
pub(crate) fn import(
    art: &Art,
    name: &str,
    options: &Options,
    earlier: Option<&Earlier>,
) -> Result<Imported, Unusable> {
    match art {
        Art::Svg(text) => import_svg(text, name, options, earlier),
        Art::Png { image, corner } => import_png(image, *corner, name, options, earlier),
    }
}

fn import_png(
    image: &Image,
    corner: Vec2,
    name: &str,
    options: &Options,
    earlier: Option<&Earlier>,
) -> Result<Imported, Unusable> {
    let mut notes = Vec::new();
    let drawing = Drawing {
        name,
        material: None,
        collision: None,
        layers: trace::layers(image, options, &mut notes)?,
        markers: Markers::default(),
        to_source: Transform { origin: corner, ..Transform::IDENTITY },
    };
    drawing.place(options, earlier, notes)
}

fn import_svg(
    text: &str,
    name: &str,
    options: &Options,
    earlier: Option<&Earlier>,
) -> Result<Imported, Unusable> {
    let mut notes = Vec::new();
    let source = Source::parse(text, &mut notes)?;
    let relabelled = selection::with_labels_as_ids(&source, options.select.as_deref());
    let source = reparsed(source, relabelled.as_deref())?;
    let selected = options.select.as_deref().map(|name| selection::find(&source, name)).transpose()?;
    let shown = selected.as_ref().map(|selected| selected.shown(&source));
    let source = reparsed(source, shown.as_deref())?;
    let markers = Markers::find(&source, selected.as_ref(), &mut notes)?;
    let drawing = Drawing {
        name: options.select.as_deref().or(source.title()).unwrap_or(name),
        material: source.material(),
        collision: source.collision(),
        layers: layers::of(&source, &markers, selected.as_ref(), options, &mut notes)?,
        to_source: source.to_user_units(),
        markers,
    };
    drawing.place(options, earlier.map(|earlier| in_user_units(earlier, &source)).as_ref(), notes)
}

/// A record of 0.2 ignored `preserveAspectRatio`.
fn in_user_units(earlier: &Earlier, source: &Source<'_>) -> Earlier {
    let mut earlier = earlier.clone();
    let [centered, user] = [source.to_centered_units(), source.to_user_units()];
    if let Some(record) =
        earlier.record.as_mut().filter(|record| record.shapes.is_none() && !record.from_pivot)
        && centered != user
    {
        record.placement = record.placement.after(&centered).after(&user.inverse());
    }
    earlier
}

/// The source with its text changed, if it is. Its notes were taken when it was first parsed.
fn reparsed<'a>(source: Source<'a>, changed: Option<&'a str>) -> Result<Source<'a>, Unusable> {
    match changed {
        Some(text) => Source::parse(text, &mut Vec::new()),
        None => Ok(source),
    }
}

impl Drawing<'_> {
    fn place(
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
