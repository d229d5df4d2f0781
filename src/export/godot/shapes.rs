//! Fills and outlines as Godot's polygons and lines.

use std::collections::HashMap;

use super::tscn::{Tscn, Version};
use crate::base::geometry::{Mesh, Region, Vec2};

/// Godot's number for round joints and for round caps.
const ROUND: u8 = 2;

/// The triangles that fill an outline. The mesh's points start with the outline's own, so that Godot's editor
/// shows the outline. The points where it crosses itself follow.
fn mesh_of(outline: &[Vec2]) -> Option<Mesh> {
    let found = Region::covered_by(&[outline.to_vec()])?.mesh();
    let key = |point: Vec2| [point.x, point.y].map(|pixels| (pixels * 1000.0).round() as i64);
    let mut points = outline.to_vec();
    let mut places: HashMap<_, _> = outline.iter().map(|point| key(*point)).zip(0..).collect();
    let mut place = |corner: u32| {
        let point = found.points[corner as usize];
        *places.entry(key(point)).or_insert_with(|| {
            points.push(point);
            points.len() as u32 - 1
        })
    };
    let triangles: Vec<_> = found.triangles.iter().map(|corners| corners.map(&mut place)).collect();
    (!triangles.is_empty()).then_some(Mesh { points, triangles })
}

impl Tscn {
    pub fn set_points(&mut self, key: &str, points: &[Vec2]) {
        let numbers: Vec<_> = points.iter().map(|Vec2 { x, y }| format!("{x}, {y}")).collect();
        self.set(
            key,
            format!("{}({})", self.choose("PoolVector2Array", "PackedVector2Array"), numbers.join(", ")),
        );
    }

    /// For a `Polygon2D`. Godot's own triangulator gives up on an outline that touches or crosses itself, and
    /// draws nothing.
    pub fn set_filled(&mut self, outline: &[Vec2]) {
        let Some(Mesh { points, triangles }) = mesh_of(outline) else {
            return self.set_points("polygon", outline);
        };
        self.set_points("polygon", &points);
        let array = self.choose("PoolIntArray", "PackedInt32Array");
        let triangles: Vec<_> = triangles.iter().map(|[a, b, c]| format!("{array}({a}, {b}, {c})")).collect();
        self.set("polygons", format!("[{}]", triangles.join(", ")));
        if points.len() > outline.len() {
            self.set("internal_vertex_count", points.len() - outline.len());
        }
    }

    /// For a `Line2D`. A closed one in Godot 3 repeats its first point instead.
    pub fn set_stroke(&mut self, width: f64, is_closed: bool) {
        if is_closed && self.version == Version::Four {
            self.set("closed", true);
        }
        self.set("width", format!("{width:?}"));
        for key in ["joint_mode", "begin_cap_mode", "end_cap_mode"] {
            self.set(key, ROUND);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::{vec2, winding};

    #[test]
    fn triangles_cover_a_fill_once_even_if_its_outline_crosses_itself() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut anywhere = || vec2(rng.f64(), rng.f64()) * 100.0;
        let mut inside = 0;
        let mut wrong = 0;
        for corners in (3..13).cycle().take(60) {
            let outline: Vec<_> = (0..corners).map(|_| anywhere().snapped(1.0)).collect();
            let mesh = mesh_of(&outline).unwrap();
            assert_eq!(mesh.points[..corners], outline);
            for point in (0..100).map(|_| anywhere()) {
                let covers = |triangle: &&[u32; 3]| {
                    winding(point, &triangle.map(|corner| mesh.points[corner as usize])) != 0
                };
                let expected = usize::from(winding(point, &outline) != 0);
                inside += expected;
                wrong += usize::from(mesh.triangles.iter().filter(covers).count() != expected);
            }
        }
        assert!(inside > 1000 && wrong == 0, "{wrong} points are wrong, with {inside} inside");
    }
}
