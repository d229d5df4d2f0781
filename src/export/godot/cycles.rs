//! A figure's movements, as the simulation plays them on level ground.

use serde_json::{Value, json};

use crate::base::geometry::{Vec2, vec2};
use crate::json::Document;
use crate::model::clip::Clip;
use crate::model::prop::Hand;
use crate::model::rig::{Facing, Figure, Mood, Pose};
use crate::model::scene::time::{TICK, TICKS_PER_SECOND};
use crate::model::scene::{Assets, Scene};
use crate::sim::Run;

const ID: &str = "figure";
/// Ticks that it takes to get up to speed, or to breathe in full.
const WARM_UP: usize = TICKS_PER_SECOND as usize;
/// Ticks. The longest legs that a figure can have take three strides in less.
const LONGEST_WALK: usize = 300 * WARM_UP;
const LONGEST_JUMP: usize = 10 * WARM_UP;
/// Ticks of breathing, which an idle loop plays forward and then back.
const BREATHING: usize = 3 * WARM_UP;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// In place of the figure's own.
    pub mood: Option<Mood>,
    /// With the ground under the figure at (0, 0).
    pub pose: Pose,
    /// Where the eyes go.
    pub look: Vec2,
}

pub(super) struct Movement {
    pub facing: Facing,
    /// At equal steps. The first is at the start, and the last at the end.
    pub samples: Vec<Sample>,
    pub seconds: f64,
    pub loops: bool,
    /// What a game needs to know to drive it.
    pub facts: Vec<(&'static str, f64)>,
}

impl Movement {
    fn of_ticks(facing: Facing, samples: Vec<Sample>) -> Self {
        Self {
            facing,
            seconds: (samples.len() - 1).max(1) as f64 * TICK,
            samples,
            loops: false,
            facts: Vec::new(),
        }
    }
}

/// One tick of a run, in the scene's coordinates.
#[derive(Clone, Copy)]
struct Observed {
    pose: Pose,
    feet: Vec2,
    look: Vec2,
    is_idle: bool,
}

impl Observed {
    fn in_place(&self) -> Sample {
        Sample { pose: self.pose.moved(-self.feet), look: self.look, mood: None }
    }
}

/// Each tick from zero, of a figure that has the ground to itself.
fn perform(figure: &Figure, facing: Facing, queue: Value) -> impl Iterator<Item = Observed> {
    let lengths: Value = figure.clone().lengths().map(|(key, length)| (key, *length)).into_iter().collect();
    let stk = Document::new(json!({"version": "1.0", "proportions": lengths}).to_string());
    let scene = json!({"version": "1.0", "objects": [
        {"id": ID, "type": "stickman", "asset_id": "a.stk", "facing": facing, "position": {"x": 0, "y": 0}, "action_queue": queue},
        {"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}, "scale": {"x": 1000, "y": 1}},
    ]});
    let assets = Assets::embedded([("a.stk".into(), stk)].into_iter());
    let scene = Scene::read(&Document::new(scene.to_string()), assets).value.expect("a test reads it");
    let mut run = Run::start(&scene);
    std::iter::repeat_with(move || {
        let actor = &run.actors()[0];
        let observed = Observed {
            pose: actor.drawn_pose(ID, run.tick()),
            feet: actor.body.feet(),
            look: actor.body.look(),
            is_idle: run.is_idle(),
        };
        run.step();
        observed
    })
}

/// `ticks` may fall between two.
fn between(all: &[Observed], ticks: f64) -> Observed {
    let now = all[(ticks as usize).min(all.len() - 1)];
    let next = all[(ticks as usize + 1).min(all.len() - 1)];
    Observed {
        pose: now.pose.blended(&next.pose, ticks.fract()),
        feet: now.feet.lerp(next.feet, ticks.fract()),
        ..now
    }
}

pub(super) fn idle(figure: &Figure, facing: Facing) -> Movement {
    let all: Vec<_> = perform(figure, facing, json!([])).skip(WARM_UP).take(BREATHING + 1).collect();
    let steps = 3 * BREATHING;
    let sample = |step: usize| {
        let there_and_back = (1.0 - Vec2::from_degrees(360.0 * step as f64 / steps as f64).x) / 2.0;
        between(&all, there_and_back * BREATHING as f64).in_place()
    };
    Movement { loops: true, ..Movement::of_ticks(facing, (0..=steps).map(sample).collect()) }
}

/// One stride of each leg, on the spot. `pace` is `walk` or `run`.
pub(super) fn stride(figure: &Figure, pace: &str) -> Movement {
    let queue = json!([{"type": "walk_to", "target": {"x": 110_000, "y": 0}, "pace": pace}]);
    let lead = |it: &Observed| it.pose.ankle(figure, Hand::Left).x - it.pose.ankle(figure, Hand::Right).x;
    let mut all = Vec::<Observed>::new();
    // The times at which the left foot passes the right.
    let mut passes = Vec::new();
    for now in perform(figure, Facing::Right, queue).skip(WARM_UP).take(LONGEST_WALK) {
        if let Some(before) = all.last().map(lead).filter(|before| *before < 0.0 && lead(&now) >= 0.0) {
            passes.push((all.len() - 1) as f64 + before / (before - lead(&now)));
        }
        all.push(now);
        if passes.len() == 3 {
            break;
        }
    }
    let (start, ticks) = if let [_, start, end] = passes[..] { (start, end - start) } else { (0.0, 1.0) };
    let steps = ticks.ceil() as usize;
    let at = |step: usize| between(&all, start + ticks * step as f64 / steps as f64);
    let [first, last] = [at(0), at(steps)];
    let closed = |step: usize| {
        let mut sample = at(step).in_place();
        sample.pose = corrected(
            &sample.pose,
            &last.in_place().pose,
            &first.in_place().pose,
            step as f64 / steps as f64,
        );
        sample
    };
    let seconds = ticks * TICK;
    Movement {
        facing: Facing::Right,
        samples: (0..=steps).map(closed).collect(),
        seconds,
        loops: true,
        facts: vec![("ground_speed", (last.feet.x - first.feet.x) / seconds)],
    }
}

/// With a share of the change that takes `from` to `to`.
fn corrected(pose: &Pose, from: &Pose, to: &Pose, share: f64) -> Pose {
    let goal = from.blended(to, share);
    let turned = |index: usize| {
        Vec2::from_degrees(
            pose.directions[index].degrees() + goal.directions[index].degrees()
                - from.directions[index].degrees(),
        )
    };
    Pose { hip: pose.hip + goal.hip - from.hip, directions: std::array::from_fn(turned) }
}

/// Straight up and down, and the same with the feet kept at the origin, for a game that moves the figure itself.
pub(super) fn jumps(figure: &Figure) -> [Movement; 2] {
    let mut all: Vec<_> =
        perform(figure, Facing::Right, json!([{"type": "jump"}])).take(LONGEST_JUMP).collect();
    all.truncate(all.iter().position(|it| it.is_idle).map_or(LONGEST_JUMP, |tick| tick + 1).max(2));
    let height = |it: &Observed| all[0].feet.y - it.feet.y;
    let is_airborne = |it: &Observed| height(it) > 0.5;
    let facts = vec![
        ("takeoff", all.iter().position(is_airborne).map_or(0.0, |tick| (tick - 1) as f64 * TICK)),
        ("landing", all.iter().rposition(is_airborne).map_or(0.0, |tick| (tick + 1) as f64 * TICK)),
        ("height", all.iter().map(height).fold(0.0, f64::max)),
    ];
    [1.0, 0.0].map(|rise| {
        let sample = |it: &Observed| Sample {
            pose: it.in_place().pose.moved(vec2(0.0, -height(it) * rise)),
            ..it.in_place()
        };
        Movement {
            facts: facts.clone(),
            ..Movement::of_ticks(Facing::Right, all.iter().map(sample).collect())
        }
    })
}

pub(super) fn clip(figure: &Figure, clip: &Clip) -> Movement {
    let ticks = (clip.duration / TICK).round().max(1.0) as u32;
    let sample = |tick| {
        let seconds = clip.duration * f64::from(tick) / f64::from(ticks);
        let (pose, look) = clip.pose_at(seconds, figure, Facing::Right);
        Sample { pose, look, mood: clip.mood_at(seconds, Facing::Right) }
    };
    Movement::of_ticks(Facing::Right, (0..=ticks).map(sample).collect())
}
