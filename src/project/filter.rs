//! Choosing props by what they have and who uses them. `list` and the editor's browser share it.

use std::collections::HashMap;

use xxhash_rust::xxh3::Xxh3;

use crate::base::geometry::Color;
use crate::model::prop::{Geometry, Material, Prop, Role};

/// A prop must pass every part.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Filter {
    pub roles: Vec<Role>,
    pub without_roles: Vec<Role>,
    /// Any one of these will do.
    pub materials: Vec<Material>,
    pub unused: bool,
    pub duplicates: bool,
}

/// What a filter needs to know of the rest of the library.
#[derive(Clone, Copy, Default)]
pub(crate) struct Standing {
    pub is_unused: bool,
    pub is_duplicate: bool,
}

impl Filter {
    pub fn admits(&self, prop: &Prop, standing: Standing) -> bool {
        let has = |role: &Role| prop.anchors.iter().any(|anchor| anchor.role == *role);
        self.roles.iter().all(has)
            && !self.without_roles.iter().any(has)
            && (self.materials.is_empty() || self.materials.contains(&prop.material))
            && (!self.unused || standing.is_unused)
            && (!self.duplicates || standing.is_duplicate)
    }
}

/// Equal for props that are drawn the same, whatever their names, materials, anchors and layout.
pub(crate) fn art_fingerprint(prop: &Prop) -> u128 {
    let mut hasher = Xxh3::new();
    for shape in &prop.shapes {
        let paint = |color: Option<Color>| color.map_or([0; 4], |Color { r, g, b, a }| [r, g, b, a]);
        hasher.update(&[paint(shape.fill), paint(shape.outline.map(|outline| outline.color))].concat());
        let points = shape.geometry.points();
        let width = shape.outline.map_or(0.0, |outline| outline.width);
        let header = [f64::from(matches!(shape.geometry, Geometry::Line(_))), width, points.len() as f64];
        for number in header.into_iter().chain(points.iter().flat_map(|point| [point.x, point.y])) {
            // Adding zero turns -0 into 0.
            hasher.update(&(number + 0.0).to_le_bytes());
        }
    }
    hasher.digest128()
}

/// For each fingerprint that occurs more than once, the index of its first occurrence.
pub(crate) fn duplicate_groups(fingerprints: &[Option<u128>]) -> Vec<Option<usize>> {
    let mut occurrences: HashMap<u128, Vec<usize>> = HashMap::new();
    for (index, fingerprint) in fingerprints.iter().enumerate() {
        if let Some(fingerprint) = fingerprint {
            occurrences.entry(*fingerprint).or_default().push(index);
        }
    }
    let first_of_several = |fingerprint: u128| match occurrences[&fingerprint][..] {
        [first, _, ..] => Some(first),
        _ => None,
    };
    fingerprints.iter().map(|fingerprint| fingerprint.and_then(first_of_several)).collect()
}
