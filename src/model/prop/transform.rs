//! Moving a prop's art and anchors together, as a patch that touches nothing else.

use super::turning::Inverted;
use super::write_shape::ShapeWriter;
use super::{
    Anchor, Field, Geometry, HiddenShape, ImportRecord, ORIGIN, Prop, PropFile, Shape, Stroke, lints,
    normalize,
};
use crate::base::geometry::{Transform, Vec2, snap, tidy, wrap_degrees};
use crate::json::{Diagnostic, Document, Findings, Patch, Repair, limits};

/// What a coordinate is rounded to, unless it is only moved, mirrored or turned by quarters.
const GRID: f64 = 1e-6;

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("a shape can't be read, so it would be left behind; `stickstage validate` says how to mend it")]
    UnreadableShape,
    #[error(
        "an anchor's place can't be read, so it would be left behind; `stickstage validate` says how to mend it"
    )]
    UnreadableAnchor,
    #[error("it would be outside the coordinate limit of ±1,000,000 px")]
    TooLarge,
    #[error("it would be too small to keep its shape")]
    TooSmall,
}

/// A transform that only turns, mirrors, moves and scales evenly, applied with tidy rounding.
struct Similarity<'a> {
    transform: &'a Transform,
}

impl Similarity<'_> {
    fn is_exact(&self) -> bool {
        [self.transform.x_axis.x, self.transform.x_axis.y].iter().all(|part| [0.0, 1.0].contains(&part.abs()))
    }

    fn point(&self, point: Vec2) -> Vec2 {
        let moved = self.transform.apply(point);
        match self.is_exact() {
            true if self.transform.origin == Vec2::ZERO => moved + Vec2::ZERO,
            true => moved.tidy(),
            false => moved.snapped(GRID),
        }
    }

    fn length(&self, length: f64) -> f64 {
        if (self.transform.zoom() - 1.0).abs() < 1e-12 {
            length
        } else {
            tidy(snap(length * self.transform.zoom(), GRID))
        }
    }

    fn shape(&self, shape: &Shape) -> Shape {
        let points = |points: &[Vec2]| points.iter().map(|point| self.point(*point)).collect();
        let geometry = match &shape.geometry {
            Geometry::Polygon(corners) => Geometry::Polygon(points(corners)),
            Geometry::Line(path) => Geometry::Line(points(path)),
            &Geometry::Circle { center, radius } => {
                Geometry::Circle { center: self.point(center), radius: self.length(radius) }
            }
        };
        let outline = shape.outline.map(|outline| Stroke { width: self.length(outline.width), ..outline });
        Shape { geometry, outline, ..*shape }
    }

    fn anchor(&self, anchor: &Anchor) -> Anchor {
        if anchor.id == ORIGIN {
            return anchor.clone();
        }
        let degrees = wrap_degrees(tidy(snap(anchor.heading(self.transform).degrees(), GRID)));
        let is_turned =
            self.transform.x_axis.y != 0.0 || self.transform.x_axis.x < 0.0 || self.transform.y_axis.y < 0.0;
        let rotation_deg = if is_turned { tidy(degrees) } else { anchor.rotation_deg };
        Anchor { position: self.point(anchor.position), rotation_deg, ..anchor.clone() }
    }
}

impl Prop {
    /// The origin stays at (0, 0). Mirrored art is still held the right way up.
    pub(crate) fn transformed(&self, transform: &Transform) -> Self {
        let mut prop = self.moved(transform);
        if transform.handedness() < 0.0 {
            prop.right_grips(None, Inverted::Righted);
        }
        prop
    }

    fn moved(&self, transform: &Transform) -> Self {
        let similarity = Similarity { transform };
        Self {
            name: self.name.clone(),
            material: self.material,
            collision: self.collision,
            fixing: self.fixing,
            physique: self.physique,
            emitters: self.emitters.clone(),
            shapes: self.shapes.iter().map(|shape| similarity.shape(shape)).collect(),
            hidden: self
                .hidden
                .iter()
                .map(|it| HiddenShape { shape: similarity.shape(&it.shape), ..*it })
                .collect(),
            anchors: self.anchors.iter().map(|anchor| similarity.anchor(anchor)).collect(),
        }
    }
}

fn check(old: &Prop, new: &Prop) -> Result<(), Refusal> {
    let lengths = |shape: &Shape| {
        let radius = if let Geometry::Circle { radius, .. } = shape.geometry { Some(radius) } else { None };
        radius.into_iter().chain(shape.outline.map(|outline| outline.width))
    };
    let shapes: Vec<_> = new.shapes_with_hidden().into_iter().map(|(shape, _)| shape).collect();
    let bounds = shapes.iter().map(|shape| shape.geometry.bounds(&Transform::IDENTITY));
    let corners = bounds.flat_map(|bounds| [bounds.min, bounds.max]).flat_map(|at| [at.x, at.y]);
    let is_within = corners
        .chain(shapes.iter().copied().flat_map(lengths))
        .all(|value| value.abs() <= limits::COORDINATE);
    if !is_within || !new.anchors.iter().all(|anchor| anchor.position.is_finite()) {
        return Err(Refusal::TooLarge);
    }
    let is_lost = |prop: &Prop| prop.bounds().is_some_and(|bounds| bounds.longest_side() < 1e3 * GRID);
    if shapes.into_iter().flat_map(lengths).any(|length| length == 0.0) || (is_lost(new) && !is_lost(old)) {
        return Err(Refusal::TooSmall);
    }
    Ok(())
}

/// Whether the text has a position or a direction of an anchor that the model lacks.
fn has_unreadable_place(document: &Document) -> bool {
    let reading =
        document.read(|root, findings| normalize::anchors(root.top_object("prop")?, findings).map(drop));
    reading.diagnostics.iter().any(loses_a_place)
}

/// Whether the repair of a finding would discard something that may be an anchor's place.
fn loses_a_place(found: &Diagnostic) -> bool {
    let Some(Repair { old, new, lossy: true }) = &found.repair else { return false };
    let old = old.as_deref().unwrap_or_default();
    let new = new.as_deref().unwrap_or_default();
    let is_coordinate = found.pointer.ends_with("/x") || found.pointer.ends_with("/y");
    let drops_objects = found.rule == &lints::INVALID_ANCHORS && old.contains('{');
    let drops_text = found.rule == &lints::INVALID_NUMBER && is_coordinate && old.starts_with('"');
    let hides_position = found.rule == &lints::MISSING_FIELD && new.contains("\"x\"");
    drops_objects || drops_text || hides_position
}

/// `file` is what `document` reads as. The transform must scale evenly.
pub(crate) fn patch(document: &Document, file: &PropFile, transform: &Transform) -> Result<Patch, Refusal> {
    patch_to(document, &file.prop, &file.prop.transformed(transform), transform)
}

/// Mirrors the art, so that the prop is turned over in the hand that holds this grip.
pub(super) fn flip(document: &Document, old: &Prop, grip: &str) -> Result<Patch, Refusal> {
    let mut new = old.moved(&Transform::MIRROR);
    new.right_grips(Some(grip), Inverted::Kept);
    patch_to(document, old, &new, &Transform::MIRROR)
}

fn patch_to(document: &Document, old: &Prop, new: &Prop, transform: &Transform) -> Result<Patch, Refusal> {
    check(old, new)?;
    if has_unreadable_place(document) {
        return Err(Refusal::UnreadableAnchor);
    }
    let mut is_whole = true;
    let patch = document.edit(|edit, root| {
        let entries: Vec<_> = root.elements("shapes").collect();
        let shapes = old.shapes_with_hidden();
        is_whole = entries.len() == shapes.len();
        let similarity = Similarity { transform };
        for (entry, (before, _)) in entries.into_iter().zip(shapes) {
            let Some(mut written) = ShapeWriter::new(edit, entry) else { continue };
            let shape = similarity.shape(before);
            written.follow(&shape.geometry, |at| similarity.point(at), |length| similarity.length(length));
            if let Some(outline) = shape.outline
                && shape.outline != before.outline
            {
                written.set_width(outline.width);
            }
        }
        let anchors = normalize::anchors(root, &mut Findings::default()).unwrap_or_default();
        for (entry, anchor) in anchors.iter().zip(&new.anchors).skip(1) {
            let mut fields = vec![Field::X, Field::Y, Field::Rotation];
            fields.retain(|field| field.get(anchor) != field.get(&entry.anchor));
            if let Some(written) = entry.written {
                written.write(edit, anchor, &fields);
            }
        }
        if let Some(record) = ImportRecord::read(root)
            && *transform != Transform::IDENTITY
        {
            record.transformed(transform, old, new).write(edit, root);
        }
    });
    if is_whole { Ok(patch) } else { Err(Refusal::UnreadableShape) }
}
