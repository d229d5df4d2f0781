//! The finder, on shapes that are drawn here.

use fastrand::Rng;

use super::suggestion::HandleKind::{self, Body, Loop, Pistol, Shaft};
use super::weights::Weights;
use super::{Study, Suggestion};
use crate::base::geometry::{Color, Rect, Transform, Vec2, distance_to_path, vec2, wrap_degrees};
use crate::model::prop::{Geometry, Material, Prop, Shape, Stroke};
use crate::project::things;

fn suggest(prop: &Prop) -> Vec<Suggestion> {
    super::suggest(prop, &things::named(&[&prop.name], &[]))
}

fn filled(geometry: Geometry) -> Shape {
    Shape::new(geometry, Some(Color::BLACK), None)
}

fn points(points: &[(i32, i32)]) -> Vec<Vec2> {
    points.iter().map(|&(x, y)| vec2(x.into(), y.into())).collect()
}

fn polygon(corners: &[(i32, i32)]) -> Shape {
    filled(Geometry::Polygon(points(corners)))
}

fn block(left: i32, top: i32, right: i32, bottom: i32) -> Shape {
    polygon(&[(left, top), (right, top), (right, bottom), (left, bottom)])
}

fn wire(path: &[(i32, i32)], width: f64) -> Shape {
    Shape::new(Geometry::Line(points(path)), None, Some(Stroke { color: Color::BLACK, width }))
}

fn prop(shapes: Vec<Shape>) -> Prop {
    Prop::new(String::new(), Material::None, shapes, Vec::new())
}

/// Each is drawn with its business end up, and comes with the line along its handle.
fn tools() -> Vec<(&'static str, Prop, Vec<Vec2>)> {
    let blade = polygon(&[(-7, 20), (-7, -60), (0, -80), (7, -60), (7, 20)]);
    let ring =
        Shape { geometry: Geometry::Circle { center: vec2(0.0, -40.0), radius: 30.0 }, ..wire(&[], 6.0) };
    let tools = [
        ("hammer", vec![block(-5, -60, 5, 60), block(-28, -70, 28, -42)], [(0, 0), (0, 55)]),
        ("sword", vec![blade, block(-22, 20, 22, 27), block(-4, 27, 4, 58)], [(0, 29), (0, 56)]),
        (
            "axe",
            vec![block(-4, -60, 4, 70), polygon(&[(0, -52), (42, -68), (42, -14), (0, -32)])],
            [(0, 10), (0, 65)],
        ),
        ("lens", vec![ring, block(-5, -10, 5, 55)], [(0, 5), (0, 50)]),
        (
            "stencil",
            vec![block(-22, -60, 22, -24), block(-5, -21, 5, 20), block(-5, 23, 5, 60)],
            [(0, 0), (0, 55)],
        ),
        ("screwdriver", vec![block(-3, -65, 3, 0), block(-11, 0, 11, 65)], [(0, 10), (0, 60)]),
    ];
    tools.into_iter().map(|(name, shapes, handle)| (name, prop(shapes), points(&handle))).collect()
}

#[test]
fn a_tool_is_held_by_its_handle_with_its_head_up_however_it_is_drawn() {
    let mut rng = Rng::with_seed(15);
    let mut unsure = 0;
    for (name, tool, handle) in tools() {
        for _ in 0..6 {
            let size = 0.05 + rng.f64() * 20.0;
            let flip = if rng.bool() { 1.0 } else { -1.0 };
            let placed = Transform::new(
                vec2(rng.f64(), rng.f64()) * 500.0,
                rng.f64() * 360.0,
                vec2(size * flip, size),
            );
            let best = suggest(&tool.transformed(&placed)).remove(0);
            let context = format!("{name}, placed by {placed:?}: {best:?}");
            if best.is_unsure() {
                unsure += 1;
                continue;
            }
            assert_eq!(best.kind(), Shaft, "{context}");
            assert!(distance_to_path(placed.inverse().apply(best.grip.position), &handle) < 4.0, "{context}");
            let head_deg = wrap_degrees(placed.turn(vec2(0.0, -1.0)).degrees() - best.grip.rotation_deg);
            assert!((-90.0..-60.0).contains(&head_deg), "{context}");
            assert!(placed.inverse().apply(best.tip.unwrap()).y < -50.0, "{context}");
        }
    }
    assert!(unsure <= 6, "{unsure} of 36");
}

#[test]
fn what_is_drawn_upright_stays_upright_in_the_hand() {
    let bucket = vec![block(-40, 0, 40, 70), wire(&[(-38, 0), (-25, -35), (25, -35), (38, 0)], 5.0)];
    let mug = vec![block(0, -40, 60, 40), wire(&[(0, -25), (-28, -25), (-28, 25), (0, 25)], 8.0)];
    let pistol = vec![block(-20, -30, 80, -8), polygon(&[(-15, -8), (10, -8), (0, 42), (-25, 42)])];
    let pan = vec![block(0, -20, 80, 30), wire(&[(0, -15), (-65, -35)], 9.0)];
    let cases: [(_, HandleKind, _, _); 5] = [
        (bucket, Loop, vec2(0.0, -35.0), 90.0),
        (mug, Loop, vec2(-28.0, 0.0), 0.0),
        (pistol, Pistol, vec2(-9.0, 26.0), 0.0),
        (pan, Shaft, vec2(-48.0, -30.0), 0.0),
        (vec![block(-20, -35, 20, 35)], Body, Vec2::ZERO, 0.0),
    ];
    for (shapes, kind, place, rotation_deg) in cases {
        let art = prop(shapes);
        let best = suggest(&art).remove(0);
        assert_eq!((best.kind(), best.grip.rotation_deg, best.faces_left), (kind, rotation_deg, false));
        assert!(best.grip.position.distance(place) < 6.0, "{best:?}");

        let mirrored = suggest(&art.transformed(&Transform::MIRROR)).remove(0);
        assert!(mirrored.grip.position.distance(place.mirrored()) < 6.0, "{mirrored:?}");
        assert_eq!(mirrored.faces_left, kind != Body && rotation_deg == 0.0, "{mirrored:?}");
    }
}

#[test]
fn confidence_is_shared_where_either_end_would_do() {
    let rod = suggest(&prop(vec![block(-4, -80, 4, 80)]));
    assert!(rod[0].is_unsure() && rod[1].confidence > 0.1, "{rod:?}");
    assert!(suggest(&tools()[0].1)[0].confidence > 0.8);
}

#[test]
fn any_art_gets_one_to_three_suggestions_within_its_bounds() {
    let mut rng = Rng::with_seed(4);
    assert_eq!(suggest(&prop(Vec::new())), []);
    for _ in 0..60 {
        let spread = [1, 3, 100, 900_000][rng.usize(..4)];
        let mut shape = || {
            let corners: Vec<_> = (0..rng.usize(3..7))
                .map(|_| (rng.i32(-spread..=spread), rng.i32(-spread..=spread) / rng.i32(1..40)))
                .collect();
            if rng.bool() { polygon(&corners) } else { wire(&corners, rng.f64() * 9.0) }
        };
        let art = prop(vec![shape(), shape(), wire(&[(0, 0), (0, 0)], 1.0), block(0, 0, 1, 1)]);
        let found = suggest(&art);
        let bounds = art.painted_bounds(&Transform::IDENTITY).unwrap();
        assert!((1..=3).contains(&found.len()), "{art:?}");
        assert!(found.is_sorted_by(|a, b| a.confidence >= b.confidence));
        for suggestion in found {
            assert!(
                bounds.grown(bounds.longest_side() / 30.0).overlaps(Rect::at(suggestion.grip.position)),
                "{art:?}"
            );
            assert!((0.0..=1.0).contains(&suggestion.confidence) && suggestion.grip.rotation_deg.is_finite());
            assert!(suggestion.working.position.is_finite() && suggestion.second_hand.is_finite(), "{art:?}");
        }
    }
}

#[test]
fn the_weights_were_fitted_to_these_measures() {
    let measured = Study::of(&tools()[0].1).unwrap().measurements(&[]);
    assert_eq!(measured["measures"], serde_json::json!(Weights::fitted().measure_names()));
}

#[test]
fn mirrored_art_gets_the_mirrored_suggestions() {
    for (name, tool, _) in tools() {
        let tool = tool.transformed(&Transform::new(vec2(7.0, 3.0), 33.0, Vec2::ONE));
        let seen =
            |prop: &Prop| suggest(prop).into_iter().map(|it| (it.grip.position, it.hold, it.confidence));
        let expected: Vec<_> =
            seen(&tool).map(|(place, hold, sure)| (place.mirrored(), hold, sure)).collect();
        assert_eq!(seen(&tool.transformed(&Transform::MIRROR)).collect::<Vec<_>>(), expected, "{name}");
    }
}

#[test]
fn colour_tells_the_handle_of_an_even_bar_from_its_blade() {
    let painted = |shape, color| Shape { fill: Some(Color::hex(color)), ..shape };
    for wood_at in [-1, 1] {
        let wood = painted(block(wood_at * 25, -7, wood_at * 70, 7), 0x8b5a2bff);
        let steel = painted(block(wood_at * 25, -7, wood_at * -70, 7), 0xccd6ddff);
        let slanted = Transform::new(Vec2::ZERO, 45.0, Vec2::ONE);
        let best = suggest(&prop(vec![steel, wood]).transformed(&slanted)).remove(0);
        assert!(best.grip.position.x * f64::from(wood_at) > 18.0, "{best:?}");
    }
}

#[test]
fn sparkles_are_not_held() {
    let mut shapes = tools().remove(0).1.shapes;
    shapes.extend([(-60, 20), (55, -90), (70, 50)].map(|(x, y)| block(x, y, x + 4, y + 16)));
    let best = suggest(&prop(shapes)).remove(0);
    assert!(distance_to_path(best.grip.position, &tools()[0].2) < 4.0, "{best:?}");
}
