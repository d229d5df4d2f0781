//! A prop from 0.2, whose record doesn't say what the art gave.

use super::pairing::{Pairs, are_within, have_same_colors, slack};
use super::shapes::InProp;
use crate::base::geometry::{Transform, signed_area};
use crate::base::words::counted;
use crate::model::prop::{ImportedShape, Shape, Stroke};

/// The prop's shapes beside the art's. Where they differ, there is no telling which has changed.
pub(super) struct Adoption<'a> {
    own: Vec<ImportedShape>,
    drawn: &'a [ImportedShape],
    pairs: Pairs,
    /// For each of the art's, whether the prop has a shape with that outline.
    is_in_prop: Vec<bool>,
}

impl<'a> Adoption<'a> {
    pub fn new(
        in_prop: &[InProp<'_>],
        art: &[Shape],
        drawn: &'a [ImportedShape],
        placement: &Transform,
    ) -> Self {
        let own: Vec<_> = in_prop.iter().map(|it| it.described.clone()).collect();
        let tolerance = slack(drawn) * placement.zoom();
        let is_same = |old: usize, new: usize| has_same_outline(in_prop[old].shape, &art[new], tolerance);
        let mut pairs = Pairs::none(&own, drawn);
        pairs.join_alike_if(&own, drawn, is_same);
        pairs.join_alike(&own, drawn);
        let partners = pairs.old_of.iter().enumerate();
        let is_in_prop = partners.map(|(new, old)| old.is_some_and(|old| is_same(old, new))).collect();
        Self { own, drawn, pairs, is_in_prop }
    }

    pub fn has_other_outlines(&self) -> bool {
        self.is_in_prop.contains(&false)
    }

    /// A base by which every difference is the user's.
    pub fn keeping_all(&self, notes: &mut Vec<String>) -> Vec<ImportedShape> {
        self.note_what_is_kept(true, notes);
        let mut base = self.drawn.to_vec();
        for (new, shape) in base.iter_mut().enumerate().filter(|(new, _)| self.is_in_prop[*new]) {
            shape.in_prop = self.pairs.old_of[new].map_or(shape.in_prop, |old| self.own[old].in_prop);
        }
        base
    }

    /// A base by which outlines are the artist's, and colours, widths and solidity the user's.
    pub fn taking_outlines(&self, notes: &mut Vec<String>) -> Vec<ImportedShape> {
        // A shape that the art lacks is taken for an old one only if the art has new ones in its place.
        let keeps_extras = !self.pairs.old_of.contains(&None);
        self.note_what_is_kept(keeps_extras, notes);
        notes.push("the prop doesn't record its old outlines, so the art's replace those that differ".into());
        let base_of = |(own, new): (&ImportedShape, &Option<usize>)| {
            let Some(new) = *new else {
                return (!keeps_extras).then(|| ImportedShape { is_solid: true, ..own.clone() });
            };
            let drawn = self.drawn[new].clone();
            let in_art = if self.is_in_prop[new] { drawn.in_art } else { !drawn.in_art };
            let width = |outline: Stroke| own.outline.map_or(outline.width, |own| own.width);
            let outline = drawn.outline.map(|outline| Stroke { width: width(outline), ..outline });
            Some(ImportedShape { in_prop: own.in_prop, in_art, outline, ..drawn })
        };
        self.own.iter().zip(&self.pairs.new_of).filter_map(base_of).collect()
    }

    fn note_what_is_kept(&self, keeps_extras: bool, notes: &mut Vec<String>) {
        let paired = self.own.iter().zip(&self.pairs.new_of).filter_map(|(own, new)| Some((own, (*new)?)));
        let recolored = paired.filter(|(own, new)| !have_same_colors(own, &self.drawn[*new])).count();
        let extra = self.pairs.new_of.iter().filter(|new| keeps_extras && new.is_none()).count();
        for (count, difference) in
            [(recolored, "in another colour than the art's"), (extra, "that the art lacks")]
        {
            if count > 0 {
                let shapes = counted(count, "shape");
                notes.push(format!(
                    "the prop keeps {shapes} {difference}; `import --update --replace-shapes` takes the art's"
                ));
            }
        }
    }
}

/// Curves get other corners at another size, so this goes by bounds and area.
fn has_same_outline(a: &Shape, b: &Shape, tolerance: f64) -> bool {
    let [bounds_a, bounds_b] = [a, b].map(|shape| shape.geometry.bounds(&Transform::IDENTITY));
    let [area_a, area_b] = [a, b].map(|shape| signed_area(&shape.geometry.points()).abs());
    let perimeter = 2.0 * (bounds_a.size().x + bounds_a.size().y);
    are_within(bounds_a, bounds_b, tolerance) && (area_a - area_b).abs() <= tolerance * perimeter / 2.0
}
