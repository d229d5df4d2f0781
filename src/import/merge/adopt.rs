//! A prop from 0.2, whose record doesn't say what the art gave.

use super::pairing::{Pairs, have_same_colors};
use super::shapes::InProp;
use crate::base::geometry::{Rect, Transform, signed_area};
use crate::base::words::counted;
use crate::model::prop::{ImportedShape, Shape};

/// How far a shape's bounds, and the mean of its sides, may be from the art's, as a share of the whole's size.
const SAME_PLACE: f64 = 0.002;

/// What the art most likely gave. Colours and solidity that differ from the art's are taken for the user's, and
/// outlines that differ are taken for the artist's.
pub(super) fn guess_base(
    in_prop: &[InProp<'_>],
    art: &[Shape],
    drawn: &[ImportedShape],
    placement: &Transform,
    notes: &mut Vec<String>,
) -> Vec<ImportedShape> {
    let described: Vec<_> = in_prop.iter().map(|it| it.described.clone()).collect();
    let mut pairs = Pairs::none(&described, drawn);
    pairs.join_alike(&described, drawn);
    let size = drawn.iter().map(|it| it.bounds).reduce(Rect::union).unwrap_or_default().longest_side();
    let tolerance = SAME_PLACE * size * placement.zoom();
    let is_same = |old: usize, new: usize| has_same_outline(in_prop[old].shape, &art[new], tolerance);
    let is_redrawn =
        pairs.old_of.iter().enumerate().any(|(new, old)| old.is_none_or(|old| !is_same(old, new)));

    let mut base = Vec::new();
    let mut recolored = 0;
    let mut extra = 0;
    for (old, own) in described.iter().enumerate() {
        match pairs.new_of[old] {
            Some(new) => {
                let in_art = if is_same(old, new) { drawn[new].in_art } else { !drawn[new].in_art };
                recolored += usize::from(!have_same_colors(own, &drawn[new]));
                let outline = drawn[new].outline.map(|mut outline| {
                    outline.width = own.outline.map_or(outline.width, |own| own.width);
                    outline
                });
                base.push(ImportedShape { in_prop: own.in_prop, in_art, outline, ..drawn[new].clone() });
            }
            None if is_redrawn => base.push(ImportedShape { is_solid: true, ..own.clone() }),
            None => extra += 1,
        }
    }
    for (count, difference) in
        [(recolored, "in another colour than the art's"), (extra, "that the art lacks")]
    {
        if count > 0 {
            let shapes = counted(count, "shape");
            notes.push(format!("the prop keeps {shapes} {difference}; --replace-shapes takes the art's"));
        }
    }
    if is_redrawn {
        notes
            .push("the prop doesn't record its old outlines, so it takes the art's where they differ".into());
    }
    base
}

/// Curves get other corners at another size, so this goes by bounds and area.
fn has_same_outline(a: &Shape, b: &Shape, tolerance: f64) -> bool {
    let [bounds_a, bounds_b] = [a, b].map(|shape| shape.geometry.bounds(&Transform::IDENTITY));
    let [area_a, area_b] = [a, b].map(|shape| signed_area(&shape.geometry.points()).abs());
    let perimeter = 2.0 * (bounds_a.size().x + bounds_a.size().y);
    bounds_a.min.distance(bounds_b.min) <= tolerance
        && bounds_a.max.distance(bounds_b.max) <= tolerance
        && (area_a - area_b).abs() <= tolerance * perimeter / 2.0
}
