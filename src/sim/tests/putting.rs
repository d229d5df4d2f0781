//! Putting props down, and the ways of carrying them.

use fastrand::Rng;

use super::smoothness::Watch;
use super::*;
use crate::model::prop::Hand;
use crate::model::rig::Bone;

const UPRIGHT: [&str; 7] = ["mug", "plate", "book", "phone", "briefcase", "lantern", "crate"];
const OTHERS: [&str; 6] = ["sword", "hammer", "football", "flashlight", "ball", "frying_pan"];

fn put_on(surface: &str) -> Value {
    if surface.is_empty() { plain("put") } else { json!({"type": "put", "object_id": "top"}) }
}

#[test]
fn any_prop_is_put_down_level_and_at_rest_beside_what_is_there() {
    assert_faultless(seeds(80), |seed| {
        let mut rng = Rng::with_seed(seed);
        let name = rng.choice([&UPRIGHT[..], &OTHERS].concat()).unwrap();
        let surface = rng.choice(["", "desk", "table", "bed"]).unwrap();
        let x = between(&mut rng, -700.0, 700.0);
        let mut a = of_build(BUILDS[rng.usize(..3)], figure("a", 0.0, 0.0, &[put_on(surface)]));
        a["facing"] = json!(rng.choice(["left", "right", "forward"]));
        let mut objects = [vec![floor()], armed(a, "it", name)].concat();
        let mut other = kit("other", "mug", 70.0);
        if !surface.is_empty() {
            other["on"] = json!("top");
            other["position"]["x"] = json!(x + rng.choice([-95.0, 95.0]).unwrap());
            objects.push(kit("top", surface, x));
        }
        objects.push(other);
        let mut run = start(&objects, &[]);
        let other_before = run.transform_of("other").unwrap().origin;
        let mut watch = Watch::default();
        let mut in_hand = run.transform_of("it").unwrap();
        let mut events = Vec::new();
        while run.a().body.held().is_some() && !run.is_idle() {
            in_hand = run.transform_of("it").unwrap();
            events.extend(run.step());
            watch.observe(&run);
        }
        events.extend(watch.play_out(&mut run));
        let placed = run.transform_of("it").unwrap();
        let bottom = run.bounds(run.find("it").unwrap()).max.y;
        let checks = [
            (reasons_of(&events).is_empty(), "it is done"),
            (watch.faults.is_empty(), "it moves smoothly"),
            (placed.origin.distance(in_hand.origin) < 2.5, "it stays where the hand leaves it"),
            (placed.y_axis.distance(in_hand.y_axis) < 0.05, "it doesn't tip"),
            (!UPRIGHT.contains(&name) || placed.y_axis.y > 0.99, "it is upright"),
            (surface.is_empty() == (bottom > -1.0), "it is on its surface"),
            (run.transform_of("other").unwrap().origin.distance(other_before) < 0.5, "it moves nothing"),
        ];
        let Some((_, wanted)) = checks.into_iter().find(|(holds, _)| !holds) else { return Ok(()) };
        keep(&run, &format!("put-{seed}"));
        Err(format!(
            "{name} on {surface:?}: not so that {wanted} {:?} {:?}",
            reasons_of(&events),
            watch.faults.first()
        ))
    });
}

#[test]
fn a_seated_figure_puts_a_mug_on_its_desk_without_getting_up() {
    let mut a = figure("a", 0.0, 0.0, &[put_on("desk")]);
    a["on"] = json!("chair");
    a["stance"] = json!("sitting");
    let room = vec![floor(), kit("chair", "chair", 0.0), kit("top", "desk", 175.0)];
    let mut run = start(&[room, armed(a, "it", "mug")].concat(), &[]);
    assert_eq!(reasons_of(&run.play_out()), [""; 0]);
    assert!(
        run.a().body.is_settled_in_stance() && (run.transform_of("it").unwrap().origin.y + 142.0).abs() < 1.0
    );
}

#[test]
fn a_put_that_cannot_be_done_fails_with_the_reason() {
    let reasons = |name, top: &[Value]| {
        let holder = armed(figure("a", 0.0, 0.0, &[put_on("it")]), "it", name);
        reasons_of(&start(&[&[floor()], &holder[..], top].concat(), &[]).play_out())
    };
    let mut on_top = kit("other", "crate", 400.0);
    on_top["on"] = json!("top");
    assert_eq!(reasons("", &[kit("top", "desk", 400.0)]), ["nothing_held"]);
    assert_eq!(reasons("mug", &[kit("top", "crate", 400.0), on_top]), ["no_room"]);
    assert_eq!(reasons("mug", &[terrain("top", "step", [400.0, -1500.0], [1.0, 1.0])]), ["out_of_reach"]);
}

#[test]
fn a_crate_is_lifted_in_both_arms_carried_level_and_stacked() {
    for (build, side) in BUILDS[..4].iter().flat_map(|build| [(build, 1.0), (build, -1.0)]) {
        let queue = [json!({"type": "equip", "prop_id": "it"}), put_on("crate")];
        let a = of_build(build, figure("a", 0.0, 0.0, &queue));
        let mut run =
            start(&[floor(), a, kit("it", "crate", side * 300.0), kit("top", "crate", -side * 400.0)], &[]);
        run.play_to_event("equipped");
        while run.a().body.held().is_some() {
            assert!(run.tick() < 900, "{build}: {}", run.statuses());
            let placed = run.transform_of("it").unwrap();
            let body = &run.a().body;
            assert!(placed.x_axis.distance(vec2(1.0, 0.0)) < 0.01, "{build}: {placed:?}");
            for hand in [Hand::Left, Hand::Right] {
                let apart = body.pose().wrist(&body.figure, hand).distance(placed.origin);
                assert!(apart < 0.36 * body.figure.arm(), "{build}, tick {}: {apart}", run.tick());
            }
            run.step();
        }
        assert_eq!(reasons_of(&run.play_out()), [""; 0]);
        assert!((run.transform_of("it").unwrap().origin.y + 144.0).abs() < 1.0, "{build}");
    }
}

#[test]
fn the_carry_suits_the_prop() {
    let carrying = |name| {
        let mut run =
            start(&[vec![floor()], armed(figure("a", 0.0, 0.0, &[walk(400.0)]), "it", name)].concat(), &[]);
        run.play_to(60);
        let body = &run.a().body;
        let hand = body.pose().wrist(&body.figure, Hand::Right) - body.shoulder();
        (run.transform_of("it").unwrap(), hand, body.pose()[Bone::Torso].x)
    };
    let (mug, hand, lean) = carrying("mug");
    assert!(mug.y_axis.y > 0.999 && hand.x > 50.0 && lean > 0.0);
    let (sword, ..) = carrying("sword");
    let blade = sword.turn(vec2(0.0, -1.0));
    assert!(blade.x > 0.8 && blade.y > 0.2, "{blade:?}");
    let (case, hand, _) = carrying("briefcase");
    assert!(case.y_axis.y > 0.95 && hand.y > 115.0, "{hand:?}");
    let (.., lean) = carrying("crate");
    assert!(lean < -0.05, "{lean}");
}
