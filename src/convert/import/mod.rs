//! SVG art as a prop.
//!
//! usvg resolves styles, units and references. Its paths become [`layers`], which are [`placement`]d,
//! [`flatten`]ed, and have their [`holes`] joined to their outlines. No other file is ever read.

mod anchors;
mod flatten;
mod holes;
mod layers;
mod placement;
mod shapes;
mod source;

use usvg::roxmltree::TextPos;

use crate::document::escape::excerpt;
use crate::document::limits;
use crate::document::words::grouped;
use crate::prop::{Anchor, Material, Preset, Prop, Role};

pub(crate) struct Options {
    /// The longer side in pixels. `None` keeps the size of an SVG that marks its origin.
    pub size: Option<f64>,
    /// How far a side may be from the curve that it stands for, in pixels.
    pub tolerance: f64,
    pub drop_background: bool,
    pub upright: bool,
    /// Clockwise, after `upright`.
    pub rotation_deg: f64,
    pub preset: Option<Preset>,
    pub material: Option<Material>,
}

/// Why an SVG can't be imported.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub(crate) struct Unusable {
    pub place: Option<TextPos>,
    cause: String,
}

impl Unusable {
    fn because(cause: impl Into<String>) -> Self {
        Self { place: None, cause: cause.into() }
    }

    fn unless_few_anchors(count: usize) -> Result<(), Self> {
        let too_many = || Self::because("there would be more than the limit of 1,000 anchors in a prop");
        (count <= limits::PROP_ANCHORS).then_some(()).ok_or_else(too_many)
    }

    fn too_many_points() -> Self {
        let limit = grouped(limits::PROP_POINTS);
        Self::because(format!(
            "the art needs more than the limit of {limit} points in a prop; simplify it, or raise --tolerance"
        ))
    }
}

/// The prop, and a note for each kind of thing that was approximated or left out. `name` is for an SVG
/// without a title.
pub(crate) fn import(text: &str, name: &str, options: &Options) -> Result<(Prop, Vec<String>), Unusable> {
    let mut notes = Vec::new();
    let source = source::Source::parse(text, &mut notes)?;
    let relabelled = anchors::with_labels_as_ids(&source);
    let source =
        relabelled.as_ref().map_or(Ok(source), |text| source::Source::parse(text, &mut Vec::new()))?;
    let markers = anchors::Markers::find(&source, &mut notes)?;
    let layers = layers::of(&source, &markers, options, &mut notes)?;
    let placement = placement::of(&layers, markers.origin(), options)?;
    let shapes = shapes::of(&layers, &placement, options.tolerance, markers.origin().is_some())?;
    if shapes.is_empty() {
        return Err(Unusable::because("the art is too small to draw; raise --size"));
    }

    let art = Prop::new(
        source.title().unwrap_or(name).into(),
        options.material.or(source.material()).unwrap_or_default(),
        shapes,
        Vec::new(),
    );
    let mut anchors = markers.placed(&placement);
    let preset = options.preset.iter().flat_map(|preset| preset.layout(art.bounds().unwrap_or_default()));
    let mut marked: Vec<Role> = anchors.iter().map(|anchor| anchor.role).collect();
    // Each marker stands in for one of the preset's anchors of its role.
    anchors.extend(preset.filter(|anchor| {
        marked.iter().position(|role| *role == anchor.role).map(|at| marked.remove(at)).is_none()
    }));
    let prop = Prop::new(art.name, art.material, art.shapes, anchors.clone());
    Unusable::unless_few_anchors(prop.anchors.len())?;
    for (Anchor { id: old, .. }, new) in
        anchors.iter().zip(&prop.anchors[1..]).filter(|(old, new)| old.id != new.id)
    {
        notes.push(format!(
            "\"{}\" is taken or not a valid ID, so the anchor is \"{}\"",
            excerpt(old),
            new.id
        ));
    }
    Ok((prop, notes))
}
