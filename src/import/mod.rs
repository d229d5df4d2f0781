//! SVG and PNG art as a prop.
//!
//! Either becomes [`layers`] of flat colour: by way of usvg, which resolves styles, units and references, or by
//! [`trace`]. The layers are given a [`placement`], are [`flatten`]ed, and have their [`holes`] joined to their
//! outlines. No other file is ever read.

mod anchors;
mod art;
mod artwork;
mod backdrop;
mod clip;
mod content;
mod cost;
mod css;
mod element_ids;
mod flatten;
mod gradient;
pub(crate) mod grips;
mod holes;
mod hollow;
pub(crate) mod job;
pub(crate) mod lattice;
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
pub(crate) use artwork::Imported;
pub(crate) use merge::OldShapes;
pub(crate) use options::{Earlier, Options};
pub(crate) use unusable::Unusable;

use crate::base::geometry::{Transform, Vec2};
use crate::raster::Image;
use anchors::Markers;
use artwork::Artwork;
use source::Source;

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
    let artwork = Artwork {
        name,
        material: None,
        collision: None,
        layers: trace::layers(image, options, &mut notes)?,
        markers: Markers::default(),
        to_source: Transform { origin: corner, ..Transform::IDENTITY },
    };
    artwork.place(options, earlier, notes)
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
    let artwork = Artwork {
        name: options.select.as_deref().or(source.title()).unwrap_or(name),
        material: source.material(),
        collision: source.collision(),
        layers: layers::of(&source, &markers, selected.as_ref(), options, &mut notes)?,
        to_source: source.to_user_units(),
        markers,
    };
    artwork.place(options, earlier.map(|earlier| in_user_units(earlier, &source)).as_ref(), notes)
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
