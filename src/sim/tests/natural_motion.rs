//! Blows meet a body as it is posed, and move it. What gets up is borne by something, and clips run on into each other.

use fastrand::Rng;

use super::smoothness::Watch;
use super::*;
use crate::base::geometry::wrap_degrees;
use crate::model::prop::Hand;
use crate::model::rig::Bone;

const FIXTURES: &str = "tests/fixtures/acting";

fn holding(asset: &str, mut figure: Value) -> [Value; 2] {
    figure["holding"] = json!({"prop_id": "it"});
    [figure, json!({"id": "it", "type": "prop", "asset_id": asset, "position": at(0.0, 0.0)})]
}

impl Run {
    fn joint(&self, id: &str, bone: Bone) -> Vec2 {
        self.body_of(id).pose().end(&self.body_of(id).figure, bone)
    }
}

#[test]
fn a_blow_lands_on_a_seated_figure_and_one_that_is_not_aimed_passes_over_it() {
    for side in [1.0, -1.0] {
        let scene = |punch: Value| {
            let mut seated =
                figure("b", side * 100.0, 0.0, &[json!({"type": "play", "clip": "sit", "duration": 6})]);
            seated["facing"] = json!(if side > 0.0 { "left" } else { "right" });
            let turn = json!({"type": "face", "object_id": "b"});
            start(&[floor(), figure("a", 0.0, 0.0, &[turn, wait(1.2), punch]), seated], &[])
        };
        let mut run = scene(json!({"type": "play", "clip": "punch", "object_id": "b"}));
        let point = run.play_to_event("impact").contact.unwrap().point;
        assert!(run.body_of("b").distance_to(point) <= 12.1 && point.y > -180.0, "{point:?}");
        assert_eq!(ticks_of(&scene(play("punch")).play_out(), "impact"), [0; 0]);
    }
}

#[test]
fn a_blade_stops_where_it_hits_and_the_head_gives() {
    for (build, side) in BUILDS[..3].iter().flat_map(|build| [(build, 1.0), (build, -1.0)]) {
        let swing = json!({"type": "swing", "object_id": "b"});
        let [a, sword] = holding("props/sword.prop", figure("a", 0.0, 0.0, &[swing]));
        let mut b = figure("b", side * 300.0, 0.0, &[]);
        b["asset_id"] = json!(build);
        let mut run = start(&[floor(), a, sword, b], &[]);
        let contact = run.play_to_event("impact").contact.unwrap();
        let blade = run.transform_of("it").unwrap();
        let from_hip = |run: &Run| (run.joint("b", Bone::Head) - run.body_of("b").pose().hip).x * side;
        let head = from_hip(&run);
        assert!(
            (0..=10)
                .any(|step| blade.apply(vec2(5.0, 45.0 - 15.3 * f64::from(step))).distance(contact.point)
                    < 20.0)
        );
        run.play_to(run.tick() + 6);
        assert!(run.transform_of("it").unwrap().origin.distance(blade.origin) < 6.0, "{build}");
        assert!((from_hip(&run) - head).abs() > 25.0, "{build}: {}", from_hip(&run) - head);
        run.play_out();
        assert!((from_hip(&run) - head).abs() < 0.5, "{build}");
    }
}

#[test]
fn a_shield_stops_a_punch_that_would_knock_its_bearer_down() {
    let mut bearer = figure("b", 300.0, 0.0, &[]);
    bearer["facing"] = json!("left");
    let [b, shield] = holding("props/shield.prop", bearer);
    let punch = json!({"type": "play", "clip": "punch", "object_id": "b", "strength": 1});
    let mut run = start(&[floor(), figure("a", 0.0, 0.0, &[punch]), b, shield], &[]);
    let events = run.play_out();
    assert_eq!(Vec::from_iter(events.iter().filter_map(Event::reason)), ["parried"]);
    assert_eq!(run.body_of("b").posture(), Posture::Animated);
}

#[test]
fn a_mug_stays_level_and_whole_as_it_is_given() {
    for (build, side) in BUILDS.iter().flat_map(|build| [(build, 1.0), (build, -1.0)]) {
        let mut giver = figure("a", 0.0, 0.0, &[json!({"type": "give", "to_id": "b"})]);
        giver["facing"] = json!(if side > 0.0 { "right" } else { "left" });
        let [a, mug] = holding(&format!("{FIXTURES}/mug.prop"), giver);
        let mut b = figure("b", side * 400.0, 0.0, &[]);
        b["asset_id"] = json!(build);
        let mut run = start(&[floor(), a, mug, b], &[]);
        while !run.is_idle() {
            let before = run.transform_of("it").unwrap();
            run.step();
            let mug = run.transform_of("it").unwrap();
            assert!(mug.y_axis.y > 0.98 && mug.zoom() > 0.999, "{build}, tick {}: {mug:?}", run.tick());
            assert!(mug.origin.distance(before.origin) < 16.0, "{build}, tick {}", run.tick());
        }
        assert!(run.body_of("b").held().is_some(), "{build}");
    }
}

#[test]
fn a_throw_has_a_wind_up_a_step_and_a_follow_through() {
    for (build, side) in BUILDS[..3].iter().flat_map(|build| [(build, 1.0), (build, -1.0)]) {
        let mut thrower =
            figure("a", 0.0, 0.0, &[wait(0.5), json!({"type": "throw", "target": at(side * 700.0, -200.0)})]);
        thrower["asset_id"] = json!(build);
        let [a, hammer] = holding("props/hammer.prop", thrower);
        let mut run = start(&[floor(), a, hammer], &[]);
        let mut watch = Watch::default();
        let mut leans = Vec::new();
        let mut farthest_foot = 0.0_f64;
        while !run.is_idle() {
            run.step();
            watch.observe(&run);
            leans.push(run.a().body.pose()[Bone::Torso].x * side);
            let foot = run.joint("a", Bone::Shin(Hand::Left));
            if foot.y > -6.0 {
                farthest_foot = farthest_foot.max(foot.x * side);
            }
        }
        assert!(leans.iter().any(|lean| *lean < -0.2) && leans.iter().any(|lean| *lean > 0.5), "{build}");
        assert!(farthest_foot > 0.45 * run.a().body.figure.leg(), "{build}: {farthest_foot}");
        assert_eq!(watch.faults, [""; 0], "{build}");
    }
}

/// How far its weight is to one side of all that touches the floor, in leg lengths. `None` if nothing does.
fn overhang(body: &crate::sim::Body) -> Option<f64> {
    let figure = &body.figure;
    let pose = body.pose();
    let radius = |bone| if bone == Bone::Head { figure.head_radius } else { figure.hand_radius() };
    let undersides = Bone::ALL.map(|bone| pose.end(figure, bone) + vec2(0.0, radius(bone)));
    let undersides = undersides.into_iter().chain([pose.hip + vec2(0.0, figure.hand_radius())]);
    let down: Vec<_> = undersides.filter(|it| it.y > -0.06 * figure.leg()).map(|it| it.x).collect();
    let mass = |bone| figure.length(bone) * if matches!(bone, Bone::Torso | Bone::Head) { 3.0 } else { 1.0 };
    let moment = |bone| mass(bone) * pose.start(figure, bone).lerp(pose.end(figure, bone), 0.5).x;
    let center = Bone::ALL.map(moment).iter().sum::<f64>() / Bone::ALL.map(mass).iter().sum::<f64>();
    let nearest =
        center.clamp(down.iter().copied().reduce(f64::min)?, down.iter().copied().reduce(f64::max)?);
    Some((center - nearest).abs() / figure.leg())
}

#[test]
fn a_figure_that_gets_up_has_its_weight_over_what_bears_it() {
    assert_faultless(seeds(60), |seed| {
        let mut rng = Rng::with_seed(seed);
        let mut a = figure("a", 0.0, 0.0, &[plain("ragdoll"), plain("recover")]);
        a["asset_id"] = json!(BUILDS[rng.usize(..4)]);
        a["facing"] = json!(rng.choice(["left", "right", "forward"]));
        let mut run = start(&[floor(), a], &[]);
        run.shove("a", vec2(rng.f64() * 1200.0 - 600.0, -200.0));
        let mut rising = 0;
        while !run.is_idle() {
            run.step();
            let body = &run.a().body;
            if body.posture() == Posture::Recovering {
                rising += 1;
                let sunk = body.bounds().max.y;
                // A foot is drawn as a point, and would reach about this far. At first it lies as it fell.
                let most = if rising > 19 { 0.18 } else { f64::MAX };
                if overhang(body).is_none_or(|legs| legs > most) || sunk > 6.5 {
                    return Err(format!(
                        "after {rising} ticks, at {}: {:?} aside, {sunk:.1} px deep",
                        run.tick(),
                        overhang(body)
                    ));
                }
            }
        }
        Ok(())
    });
}

#[test]
fn one_seated_clip_runs_into_the_next_without_standing_up() {
    let seated = json!({"type": "play", "clip": format!("{FIXTURES}/seated.clip"), "duration": 1});
    let mut run = solo(&[seated.clone(), seated]);
    run.play_to(20);
    let hip = run.a().body.pose().hip;
    while run.tick() < 112 {
        run.step();
        assert!(run.a().body.pose().hip.distance(hip) < 1.0, "tick {}", run.tick());
    }
    run.play_out();
    assert!(run.a().body.pose().hip.y < -135.0);
}

#[test]
fn any_clip_blends_into_any_other_without_a_pop() {
    use crate::base::words::Keyword;
    let names = crate::model::clip::BundledClip::NAMES;
    assert_faultless(0..(names.len() * names.len()) as u64, |pair| {
        let [first, second] = [pair as usize / names.len(), pair as usize % names.len()].map(|it| names[it]);
        let mut watch = Watch::default();
        watch.play_out(&mut solo(&[play(first), play(second)]));
        watch.faults.first().map_or(Ok(()), |fault| Err(format!("{first}, then {second}: {fault}")))
    });
}

#[test]
fn an_arm_that_has_gone_round_comes_back_the_short_way() {
    for (clip, seconds, turns) in [("windmill", 1.7, 2.0), ("windmill-loop", 3.7, 3.0)] {
        let mut run =
            solo(&[json!({"type": "play", "clip": format!("{FIXTURES}/{clip}.clip"), "duration": seconds})]);
        let mut forward = 0.0;
        let mut backward = 0.0;
        while !run.is_idle() {
            let before = run.a().body.pose()[Bone::UpperArm(Hand::Right)].degrees();
            run.step();
            let turn = wrap_degrees(run.a().body.pose()[Bone::UpperArm(Hand::Right)].degrees() - before);
            forward += (-turn).max(0.0);
            backward += turn.max(0.0);
        }
        assert!(backward < 30.0 && (forward - 360.0 * turns).abs() < 30.0, "{clip}: {forward}, {backward}");
    }
}

#[test]
fn a_fall_buckles_at_the_knees_and_reaches_out() {
    for (build, facing) in BUILDS[..4].iter().flat_map(|build| [(build, "left"), (build, "right")]) {
        let mut a = of_build(build, figure("a", 0.0, 0.0, &[plain("ragdoll")]));
        a["facing"] = json!(facing);
        let mut run = start(&[floor(), a], &[]);
        run.play_to(30);
        let body = &run.a().body;
        let pose = body.pose();
        let knee =
            wrap_degrees(pose[Bone::Shin(Hand::Left)].degrees() - pose[Bone::Thigh(Hand::Left)].degrees());
        let hand = (pose.wrist(&body.figure, Hand::Left) - body.shoulder()).x * body.facing.sign();
        assert!(knee.abs() > 50.0 && hand > 0.4 * body.figure.arm(), "{build} {facing}: {knee}, {hand}");
    }
}

#[test]
fn a_run_leans_forward_and_then_back_to_brake() {
    let mut run = solo(&[json!({"type": "walk_to", "target": at(900.0, 0.0), "pace": "run"})]);
    let mut leans = Vec::new();
    while run.tick() == 0 || !run.is_idle() {
        run.step();
        leans.push((run.a().body.feet().x, run.a().body.pose()[Bone::Torso].x));
    }
    assert!(leans.iter().filter(|(x, _)| (300.0..750.0).contains(x)).all(|(_, lean)| *lean > 0.25));
    assert!(leans.iter().any(|(x, lean)| *x > 830.0 && *lean < -0.15));
}

#[test]
fn a_turn_is_drawn_over_several_frames_and_no_toe_is_under_the_ground() {
    let mut run = solo(&[walk(200.0), walk(-200.0), plain("crouch"), plain("lie")]);
    let mut turns = Vec::new();
    while run.tick() == 0 || !run.is_idle() {
        run.step();
        let body = &run.a().body;
        let bearing = run.bearing(run.a(), body.pose());
        turns.push(bearing.head_turn);
        for side in [Hand::Left, Hand::Right] {
            assert!(bearing.toe(body.pose(), &body.figure, side).y < -4.4, "tick {}", run.tick());
        }
    }
    assert!(turns.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.21) && turns.ends_with(&[-1.0]));
}

#[test]
fn the_spine_is_straight_when_it_stands_and_rounds_when_it_crouches() {
    let bow = |run: &Run| {
        let body = &run.a().body;
        (body.pose().spine(&body.figure)[3] - body.pose().hip).cross(body.pose()[Bone::Torso])
    };
    let mut run = solo(&[plain("crouch")]);
    assert!(bow(&run).abs() < 0.5);
    run.play_out();
    assert!(bow(&run) > 2.0, "{}", bow(&run));
}
