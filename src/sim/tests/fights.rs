//! Blocks, dodges, the styles of a swing, and throws and beams at objects.

use fastrand::Rng;

use super::smoothness::Watch;
use super::*;
use crate::base::words::Keyword;
use crate::model::prop::Hand;
use crate::model::scene::{Part, SwingStyle, Trajectory};

fn at_object(kind: &str, id: &str) -> Value {
    json!({"type": kind, "object_id": id})
}

/// The figure `b` attacks `a` in any way, and `a` has `queue`. Only one who defends holds a prop.
fn bout(seed: u64, queue: &[Value]) -> Run {
    let mut rng = Rng::with_seed(seed);
    let (attack, weapon) = match rng.u8(..5) {
        0 | 1 => (
            json!({"type": "swing", "object_id": "a", "style": rng.choice(SwingStyle::NAMES)}),
            rng.choice(["sword", "staff", "hammer", "frying_pan", "halberd", "briefcase"]).unwrap(),
        ),
        2 | 3 => (json!({"type": "play", "clip": rng.choice(["punch", "kick"]), "object_id": "a"}), ""),
        _ => (
            json!({"type": "throw", "object_id": "a", "part": rng.choice(Part::NAMES), "arc": rng.choice(Trajectory::NAMES)}),
            rng.choice(["mug", "hammer", "football", "book", "sword"]).unwrap(),
        ),
    };
    let nearest = if attack["type"] == "throw" { 450.0 } else { 100.0 };
    let x = between(&mut rng, nearest, 900.0) * if rng.bool() { 1.0 } else { -1.0 };
    let mut defender = of_build(BUILDS[rng.usize(..3)], figure("a", 0.0, 0.0, queue));
    defender["facing"] = json!(rng.choice(["left", "right", "forward"]));
    let guard = rng.choice(["", "", "sword", "shield", "staff", "mug"]).unwrap();
    let attacker = of_build(BUILDS[rng.usize(..3)], figure("b", x, 0.0, &[wait(rng.f64()), attack]));
    let defender = armed(defender, "guard", if queue.is_empty() { "" } else { guard });
    start(&[vec![floor()], defender, armed(attacker, "weapon", weapon)].concat(), &[])
}

fn outcome_of_defence(seed: u64, kind: &str) -> Result<Vec<Event>, String> {
    let mut run = bout(seed, &[at_object(kind, "b")]);
    let mut watch = Watch::default();
    let events = watch.play_out(&mut run);
    let fault = match run.a().queue.entries()[0].ending {
        _ if run.a().body.wounds() > 0 => "it is hit".into(),
        Some(crate::sim::Ending::Done) if watch.faults.is_empty() => return Ok(events),
        ending => format!("{ending:?} {:?}", watch.faults.first()),
    };
    keep(&run, &format!("{kind}-{seed}"));
    Err(fault)
}

#[test]
fn any_attack_hits_a_figure_that_does_nothing() {
    assert_faultless(seeds(60), |seed| {
        let mut run = bout(seed, &[]);
        let events = run.play_out();
        if run.a().body.wounds() == 1 { Ok(()) } else { Err(format!("{:?}", reasons_of(&events))) }
    });
}

#[test]
fn any_attack_is_blocked() {
    assert_faultless(seeds(60), |seed| {
        let events = outcome_of_defence(seed, "block")?;
        let parries: Vec<_> =
            events.iter().filter(|it| it.name() == "parried").map(Event::to_string).collect();
        if parries == ["a parried b"] { Ok(()) } else { Err(format!("{parries:?}")) }
    });
}

#[test]
fn any_attack_is_dodged() {
    assert_faultless(seeds(60), |seed| {
        let events = outcome_of_defence(seed, "dodge")?;
        let touches =
            |it: &&Event| it.name() == "parried" || (it.name() == "impact" && it.target_id() == Some("a"));
        events.iter().find(touches).map_or(Ok(()), |event| Err(event.to_string()))
    });
}

#[test]
fn a_dodge_takes_the_whole_body_out_of_the_way_of_a_blade() {
    for style in SwingStyle::NAMES {
        let swing = json!({"type": "swing", "object_id": "a", "style": style});
        let defender = figure("a", 0.0, 0.0, &[at_object("dodge", "b")]);
        let mut run = start(
            &[vec![floor(), defender], armed(figure("b", 500.0, 0.0, &[swing]), "it", "sword")].concat(),
            &[],
        );
        while run.tick() == 0 || !run.is_idle() {
            run.step();
            let tip = run.transform_of("it").unwrap().apply(vec2(0.0, -108.0));
            assert!(run.a().body.distance_to(tip) > 0.0, "{style}, tick {}", run.tick());
        }
    }
}

#[test]
fn a_dodge_never_goes_over_an_edge() {
    let ledge = terrain("floor", "ground", [460.0, 30.0], [4.0, 1.0]);
    let punch = json!({"type": "play", "clip": "punch", "object_id": "a"});
    let mut run = start(
        &[ledge, figure("a", 0.0, 0.0, &[at_object("dodge", "b")]), figure("b", 400.0, 0.0, &[punch])],
        &[],
    );
    assert_eq!(reasons_of(&run.play_out()), ["missed"]);
    assert_eq!(run.a().body.feet(), Vec2::ZERO);
}

#[test]
fn each_defence_takes_one_attack_and_fails_with_a_reason() {
    let punch = json!({"type": "play", "clip": "punch", "object_id": "a"});
    let play = |defences: &[Value], attacks: &[Value]| {
        let objects = [floor(), figure("a", 0.0, 0.0, defences), figure("b", 300.0, 0.0, attacks)];
        reasons_of(&start(&objects, &[]).play_out())
    };
    let block = at_object("block", "b");
    let all = [block.clone(), at_object("dodge", "b"), block.clone()];
    assert_eq!(play(&all, &[punch.clone(), punch.clone(), punch]), ["parried", "missed", "parried"]);
    assert_eq!(play(&[json!({"type": "block", "object_id": "b", "timeout": 0.5})], &[]), ["timeout"]);
    assert_eq!(play(&[at_object("dodge", "a")], &[]), ["out_of_reach"]);
    assert_eq!(play(&[block], &[]), [""; 0], "without a timeout it waits, and the run comes to rest");
}

#[test]
fn each_style_lunges_and_comes_its_own_way_without_a_slide_or_a_pop() {
    for (build, side) in BUILDS[..3].iter().flat_map(|build| [(build, 1.0), (build, -1.0)]) {
        for (style, slopes) in [("overhead", 0.5..=1.0), ("thrust", -0.6..=0.5), ("sweep", -1.0..=-0.3)] {
            let swing = json!({"type": "swing", "object_id": "b", "style": style});
            let attacker = armed(of_build(build, figure("a", 0.0, 0.0, &[swing])), "it", "sword");
            let target = of_build(build, figure("b", side * 600.0, 0.0, &[]));
            let mut run = start(&[vec![floor()], attacker, vec![target]].concat(), &[]);
            let mut watch = Watch::default();
            let mut tips = Vec::new();
            while run.body_of("b").wounds() == 0 {
                assert!(run.tick() < 600, "{build} {style}");
                run.step();
                watch.observe(&run);
                tips.push(run.transform_of("it").unwrap().apply(vec2(0.0, -108.0)));
            }
            let along = (tips[tips.len() - 1] - tips[tips.len() - 2]).direction().unwrap();
            assert!(slopes.contains(&along.y), "{build} {style}: {along:?}");
            let body = &run.a().body;
            let step = (body.pose().ankle(&body.figure, Hand::Left) - body.feet()).x * side;
            assert!(step > 0.6 * body.figure.leg(), "{build} {style}: {step}");
            watch.play_out(&mut run);
            assert_eq!(watch.faults, [""; 0], "{build} {style}");
        }
    }
}

#[test]
fn a_throw_leads_a_figure_that_walks_or_runs() {
    assert_faultless(seeds(40), |seed| {
        let mut rng = Rng::with_seed(seed);
        let throw = json!({"type": "throw", "object_id": "b", "arc": rng.choice(Trajectory::NAMES)});
        let (from, to, pace) = match rng.u8(..3) {
            0 => (between(&mut rng, 1000.0, 1500.0), 400.0, "walk"),
            1 => (between(&mut rng, 300.0, 600.0), 2300.0, "walk"),
            _ => (between(&mut rng, 200.0, 400.0), between(&mut rng, 900.0, 1600.0), "run"),
        };
        let target =
            figure("b", from, 0.0, &[json!({"type": "walk_to", "target": at(to, 0.0), "pace": pace})]);
        let thrower = armed(figure("a", 0.0, 0.0, &[throw]), "it", "mug");
        let events = start(&[vec![floor()], thrower, vec![target]].concat(), &[]).play_out();
        let hit = events.iter().find(|it| it.name() == "impact").and_then(Event::target_id);
        if hit == Some("b") { Ok(()) } else { Err(format!("it hits {hit:?}")) }
    });
}

#[test]
fn a_throw_and_a_beam_meet_the_part_that_they_are_for() {
    for (part, heights) in [("head", -305.0..=-245.0), ("chest", -240.0..=-160.0), ("legs", -110.0..=-40.0)] {
        let throw = json!({"type": "throw", "object_id": "b", "part": part});
        let aim = json!({"type": "aim", "object_id": "b", "part": part});
        for (queue, name, event) in
            [(vec![throw], "mug", "impact"), (vec![aim, plain("use")], "flashlight", "emitter_hit")]
        {
            let attacker = armed(figure("a", 0.0, 0.0, &queue), "it", name);
            let mut run =
                start(&[vec![floor()], attacker, vec![figure("b", -700.0, 0.0, &[])]].concat(), &[]);
            let event = run.play_to_event(event);
            let point = event.contact.as_ref().unwrap().point;
            assert!(event.target_id() == Some("b") && heights.contains(&point.y), "{part}: {event}");
            assert!(run.body_of("b").distance_to(point) < 1.0, "{part}: {event}");
        }
    }
}

#[test]
fn an_aim_follows_its_object_and_a_shield_stops_the_beam() {
    let queue = [at_object("aim", "b"), wait(3.0), plain("use")];
    let attacker = armed(figure("a", 0.0, 0.0, &queue), "it", "flashlight");
    let walker = figure("b", 200.0, 0.0, &[walk(-400.0), json!({"type": "face", "facing": "right"})]);
    let mut run = start(&[vec![floor()], attacker, armed(walker, "shield", "shield")].concat(), &[]);
    run.play_to(230);
    assert_eq!(run.glows().find_map(|(_, glow)| glow.hit), run.find("shield"));
}

#[test]
fn a_thrown_prop_goes_by_in_front_of_furniture_and_lands_on_top_of_it() {
    let thrower = |throw: Value| armed(figure("a", 0.0, 0.0, &[throw]), "it", "book");
    let room =
        [floor(), kit("door", "door", 500.0), kit("table", "table", -500.0), figure("b", 560.0, 0.0, &[])];
    let mut run = start(&[room.to_vec(), thrower(at_object("throw", "b"))].concat(), &[]);
    assert_eq!(run.play_to_event("impact").target_id(), Some("b"));
    let lob = json!({"type": "throw", "target": at(-420.0, -150.0)});
    let mut run = start(&[room.to_vec(), thrower(lob)].concat(), &[]);
    assert_eq!(run.play_to_event("collided").to_string(), "table collided it");
}
