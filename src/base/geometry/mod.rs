//! Vectors, bounds, transforms and colours.
//!
//! Units are pixels and degrees. Y points down and positive angles turn clockwise. All trigonometry
//! goes through `libm`, so every platform computes the same bits.

mod box_tree;
mod color;
mod crossing;
mod curve;
mod polygon;
mod rect;
mod region;
mod scalar;
mod transform;
mod vec2;

pub(crate) use box_tree::BoxTree;
pub use color::Color;
pub(crate) use crossing::self_crossing;
pub(crate) use curve::curve;
pub(crate) use polygon::{
    centroid, convex_hull, distance_to_path, distance_to_polygon, edges, mass_moments, overlap_depth,
    reduced_hull, signed_area, simplified, winding, winding_of_side,
};
pub(crate) use rect::Rect;
pub(crate) use region::{Mesh, Region};
pub(crate) use scalar::{smoothstep, snap, tidy, wrap_degrees};
pub use transform::Transform;
pub use vec2::Vec2;
pub(crate) use vec2::vec2;

/// The cases of one file in `tests/vectors`, which were computed with Godot's own maths.
#[cfg(test)]
pub(crate) fn godot_cases(name: &str) -> Vec<serde_json::Value> {
    let path = format!("{}/tests/vectors/{name}.json", env!("CARGO_MANIFEST_DIR"));
    let file: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let cases = file["cases"].as_array().unwrap().clone();
    assert!(cases.len() > 20);
    cases
}
