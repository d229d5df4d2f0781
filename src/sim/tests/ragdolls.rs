//! Going limp, coming to rest, and getting up.

use super::*;

fn joint_gap(run: &Run) -> f64 {
    run.actors().iter().map(|actor| actor.body.joint_gap(&run.world)).fold(0.0, f64::max)
}

/// Plays until all is at rest, and returns the worst joint gap on the way.
#[track_caller]
fn settle(run: &mut Run) -> f64 {
    let mut worst: f64 = 0.0;
    while run.tick() == 0 || !run.is_idle() {
        assert!(run.tick() < 900, "it never comes to rest");
        run.step();
        worst = worst.max(joint_gap(run));
    }
    worst
}

#[test]
fn in_every_facing_it_falls_from_its_pose_lies_there_and_gets_up_without_a_jump() {
    for facing in ["forward", "left", "right"] {
        let mut stickman = figure("a", 0.0, 0.0, &[plain("ragdoll"), wait(1.0), plain("recover")]);
        stickman["facing"] = json!(facing);
        let mut run = start(&[floor(), stickman], &[]);
        assert!(largest_jump(&mut run, 2) < 3.0);
        assert_eq!(run.world.count_bodies_and_joints(), (10, 9));
        while run.a().body.posture() == Posture::Ragdoll {
            assert!(joint_gap(&run) < 2.0 && run.tick() <= 241);
            let head = crate::film::crown(run.a()).y;
            assert!(largest_jump(&mut run, 1) < 25.0);
            assert!(
                run.a().body.posture() == Posture::Ragdoll || head > -130.0,
                "{facing}: it stayed up at {head}"
            );
        }
        let jump = largest_jump(&mut run, 58);
        assert!(jump < 28.0, "{facing}: {jump}");
        assert_eq!(run.a().body.posture(), Posture::Recovering);
        assert!(largest_jump(&mut run, 3) < 2.0);
        assert_eq!((run.a().body.posture(), run.world.count_bodies_and_joints().0), (Posture::Animated, 2));
        assert!(run.a().body.feet().y.abs() < 0.01);
    }
}

#[test]
fn a_figure_that_falls_from_standing_ends_flat_on_the_ground() {
    for facing in ["forward", "left", "right"] {
        for size in [0.8, 1.0, 1.25] {
            let keys = json!({"facing": facing, "scale": at(size, size)});
            let mut run = start(&[floor(), with(figure("a", 0.0, 0.0, &[plain("ragdoll")]), keys)], &[]);
            settle(&mut run);
            let body = &run.a().body;
            let highest = body.pose().hip.y.min(body.pose().shoulder(&body.figure).y);
            assert!(highest > -30.0 * size, "{facing}, {size}: {highest}");
        }
    }
}

#[test]
fn a_walking_figure_keeps_its_speed() {
    let mut run = solo(&[walk(-300.0), plain("ragdoll")]);
    run.play_to(90);
    let before = run.a().body.pose().hip.x;
    run.play_to(93);
    assert!((run.a().body.pose().hip.x - before + 10.0).abs() < 3.0);
}

#[test]
fn at_3000_px_a_second_nothing_tunnels_and_joints_hold() {
    let thin = terrain("thin", "step", [0.0, 5.0], [40.0, 1.0 / 3.0]);
    let mut pebble = prop("pebble", "ball", "metal", 900.0, -6200.0);
    pebble["scale"] = at(0.1, 0.1);
    let mut run = start(&[thin.clone(), pebble], &[]);
    run.play_out();
    assert!(run.transform_of("pebble").unwrap().origin.y < 0.0);

    for (facing, height) in [("forward", 6000.0), ("left", 6130.0), ("right", 6270.0)] {
        let mut stickman = figure("a", 0.0, -height, &[plain("ragdoll")]);
        stickman["facing"] = json!(facing);
        let mut run = start(&[thin.clone(), stickman], &[]);
        run.play_to(215);
        assert!(largest_jump(&mut run, 1) * 60.0 > 2900.0);
        let gap = settle(&mut run);
        assert!(
            gap < 2.0 && run.a().body.bounds().max.y < 6.0,
            "{facing}: gap {gap}, {:?}",
            run.a().body.bounds()
        );
    }
}

#[test]
fn half_inside_the_floor_it_comes_to_rest_on_top() {
    for depth in [20.0, 59.0, 150.0] {
        let mut run = start(&[floor(), figure("a", 0.0, depth, &[plain("ragdoll")])], &[]);
        assert!(settle(&mut run) < 2.0);
        assert!(run.a().body.bounds().max.y < 6.0, "from {depth}");
    }
}

#[test]
fn a_pile_comes_to_rest() {
    for seed in 0..2 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut objects = vec![
            floor(),
            terrain("left", "ground", [-280.0, -300.0], [1.0, 10.0]),
            terrain("right", "ground", [280.0, -300.0], [1.0, 10.0]),
        ];
        objects.extend((0..8).map(|n| {
            figure(&format!("f{n}"), rng.f64() * 120.0 - 60.0, -320.0 * f64::from(n), &[plain("ragdoll")])
        }));
        objects.push(prop("box", "crate", "wood", 0.0, -2800.0));
        let mut run = start(&objects, &[]);
        let gap = settle(&mut run);
        assert!(gap < 2.0, "seed {seed}: {gap}");
    }
}

#[test]
fn told_to_get_up_in_mid_air_it_hits_the_ground_first() {
    let mut run = start(&[floor(), figure("a", 0.0, -7000.0, &[plain("ragdoll"), plain("recover")])], &[]);
    let events = run.play_out();
    assert!(ticks_of(&events, "collided")[0] < ticks_of(&events, "action_finished")[1]);
    assert_eq!(run.a().body.posture(), Posture::Animated);
}

#[test]
fn in_a_narrow_shaft_it_gets_up_on_its_own_side_of_the_wall() {
    let walls =
        [-1.0, 1.0].map(|side| terrain(&format!("wall{side}"), "ground", [side * 49.0, -300.0], [0.2, 10.0]));
    let mut run = start(
        &[&[floor(), figure("a", 0.0, 0.0, &[plain("ragdoll"), plain("recover")])], &walls[..]].concat(),
        &[],
    );
    run.play_out();
    assert!(run.a().body.feet().x.abs() < 25.0);
}

#[test]
fn joints_hold_after_any_fall_and_under_any_weight() {
    let mut rng = fastrand::Rng::with_seed(1);
    for case in 0..9 {
        let mut fallen = figure("a", 0.0, -rng.f64() * 700.0, &[plain("ragdoll")]);
        fallen["facing"] = json!(rng.choice(["forward", "left", "right"]));
        let x = rng.f64() * 200.0 - 100.0;
        let y = -1100.0 - rng.f64() * 400.0;
        let mut giant = figure("b", x + 150.0, 0.0, &[wait(2.0), plain("ragdoll")]);
        (giant["scale"], giant["facing"]) = (at(2.5, 2.5), json!("left"));
        let other = [prop("box", "crate", "metal", x, y), giant, figure("b", x, y, &[plain("ragdoll")])];
        let gap = settle(&mut start(&[floor(), fallen, other[case % 3].clone()], &[]));
        assert!(gap < 2.0, "case {case}: {gap}");
    }
}
