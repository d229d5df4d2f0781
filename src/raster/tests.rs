use fastrand::Rng;
use tiny_skia::{FillRule, LineCap, LineJoin, Mask, Path, PathBuilder, Stroke};

use super::Canvas;
use crate::base::geometry::{Color, Transform, Vec2, signed_area, vec2};
use crate::model::prop::Geometry;

const WIDTH: u32 = 90;
const HEIGHT: u32 = 70;

fn alphas(canvas: Canvas) -> Vec<u8> {
    canvas.into_image().rgba().iter().skip(3).step_by(4).copied().collect()
}

fn filled(geometry: &Geometry) -> Vec<u8> {
    let mut canvas = Canvas::new(WIDTH, HEIGHT);
    canvas.draw(geometry, &Transform::IDENTITY, Some(Color::WHITE), None);
    alphas(canvas)
}

fn area(alphas: &[u8]) -> f64 {
    alphas.iter().map(|alpha| f64::from(*alpha) / 255.0).sum()
}

/// It reaches past every side of the canvas.
fn scribble(rng: &mut Rng) -> Path {
    let mut anywhere = || (rng.f32() * 130.0 - 20.0, rng.f32() * 110.0 - 20.0);
    let mut builder = PathBuilder::new();
    let [start, a, b, c, d, e, f] = [(); 7].map(|()| anywhere());
    builder.move_to(start.0, start.1);
    builder.line_to(a.0, a.1);
    builder.quad_to(b.0, b.1, c.0, c.1);
    builder.cubic_to(d.0, d.1, e.0, e.1, f.0, f.1);
    builder.finish().unwrap()
}

#[test]
fn a_triangle_and_a_disc_cover_their_areas() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..200 {
        let corners: Vec<Vec2> = (0..3).map(|_| vec2(rng.f64() * 90.0, rng.f64() * 70.0)).collect();
        let expected = signed_area(&corners).abs();
        let covered = area(&filled(&Geometry::Polygon(corners)));
        assert!((covered - expected).abs() < 2.0, "{covered} for {expected}");
    }
    let disc = area(&filled(&Geometry::Circle { center: vec2(45.3, 35.1), radius: 30.0 }));
    assert!((disc / (900.0 * std::f64::consts::PI) - 1.0).abs() < 0.005, "{disc}");
}

#[test]
fn a_shape_far_larger_than_the_canvas_has_its_edge_in_the_right_place() {
    let half_plane = vec![vec2(-1e6, -1e6), vec2(1e6, 1e6), vec2(-1e6, 1e6)];
    let alphas = filled(&Geometry::Polygon(half_plane));
    let row = &alphas[20 * WIDTH as usize..][19..22];
    assert_eq!(row, [255, 128, 0]);
}

#[test]
fn paths_and_their_strokes_cover_what_tiny_skia_does() {
    let mut rng = Rng::with_seed(3);
    for case in 0..300 {
        let line = scribble(&mut rng);
        let width = 0.5 + rng.f32() * 12.0;
        let stroke =
            Stroke { width, line_join: LineJoin::Round, line_cap: LineCap::Round, ..Stroke::default() };
        for path in [line.stroke(&stroke, 1.0).unwrap(), line] {
            let mut theirs = Mask::new(WIDTH, HEIGHT).unwrap();
            theirs.fill_path(&path, FillRule::Winding, true, tiny_skia::Transform::identity());
            let mut ours = Canvas::new(WIDTH, HEIGHT);
            ours.fill_path(&path, Color::WHITE);
            // They part by more than its coarser sampling explains only where the path crosses itself.
            let apart = alphas(ours).iter().zip(theirs.data()).filter(|(a, b)| a.abs_diff(**b) > 96).count();
            assert!(apart <= 30, "case {case}: {apart} pixels");
        }
    }
}

#[test]
fn a_translucent_colour_keeps_its_value_and_leaves_what_is_opaque_so() {
    let everywhere = Geometry::Circle { center: Vec2::ZERO, radius: 50.0 };
    for alpha in 1..=255 {
        let color = Color { r: 255, g: 0, b: 255, a: alpha };
        let over = |mut canvas: Canvas| {
            canvas.draw(&everywhere, &Transform::IDENTITY, Some(color), None);
            canvas.into_image()
        };
        assert_eq!(over(Canvas::new(7, 1)).rgba(), [255, 0, 255, alpha].repeat(7));
        assert_eq!(over(Canvas::filled(7, 1, Color::BLACK)).rgba(), [alpha, 0, alpha, 255].repeat(7));
    }
}
