//! Vectors, bounds, transforms and colours.
//!
//! Units are pixels and degrees. Y points down and positive angles turn clockwise. All trigonometry
//! goes through `libm`, so every platform computes the same bits.

mod box_tree;
mod color;
mod crossing;
mod curve;
mod fit;
mod polygon;
mod ray;
mod rect;
mod region;
mod resting;
mod scalar;
#[cfg(test)]
pub(crate) mod tests;
mod transform;
mod vec2;

pub(crate) use box_tree::BoxTree;
pub use color::Color;
pub(crate) use crossing::SelfCrossing;
pub(crate) use curve::curve;
pub(crate) use fit::fit;
pub(crate) use polygon::{
    centroid, convex_hull, distance_to_path, distance_to_polygon, edges, mass_moments, mean, overlap_depth,
    reduced_hull, signed_area, simplified, winding, winding_of_side,
};
pub(crate) use ray::ray_to_line;
pub(crate) use rect::Rect;
pub(crate) use region::{Mesh, Region};
pub(crate) use resting::{Base, bases, footprint, vertical_overlap};
pub(crate) use scalar::{smoothstep, snap, tidy, wrap_degrees};
pub use transform::Transform;
pub use vec2::Vec2;
pub(crate) use vec2::vec2;
