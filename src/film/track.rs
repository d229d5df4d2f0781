//! Where a scene's own camera is in each tick.
//!
//! What a shot has to show is widened over the ticks around each one and then averaged over no more than those. That
//! keeps it in the picture, moves early, and has no sudden change of speed.

use std::collections::BTreeSet;
use std::ops::Range;

use super::speech::{BubbleMeasurer, BubbleSizes, crown};
use crate::base::geometry::{Rect, Vec2, smoothstep, vec2};
use crate::model::scene::shots::{Shot, Subject};
use crate::model::scene::time::MAX_TICKS;
use crate::model::scene::{Action, ByEntity, EntityId, ObjectRole, Posture};
use crate::sim::{Actor, Player, Run, Until};

/// Scene pixels from the top to the bottom of a picture at a zoom of 1.
pub(crate) const FULL_HEIGHT: f64 = 720.0;
/// The least that a shot without a zoom shows.
const CLOSEST: f64 = 620.0;
/// Scene pixels that are kept around a subject.
const MARGIN: Vec2 = vec2(110.0, 60.0);
/// How much of a picture's spare height is below its subject.
const SHARE_BELOW: f64 = 0.3;
/// Ticks to each side that one pass of averaging covers. There are two passes.
const SMOOTHING_TICKS: usize = 24;
/// Ticks before and after one that its view depends on.
const INFLUENCE_TICKS: u32 = 8 * SMOOTHING_TICKS as u32;
/// Scene pixels. A figure that is this near to the action is part of it.
const BYSTANDER_REACH: f64 = 260.0;
/// Pixels a tick. A loose prop that is faster is part of the action.
const FLYING_SPEED: f64 = 2.5;
/// Ticks at the start in which a prop that moves is only dropping into place, and is not part of the action.
const SETTLING_TICKS: u32 = 2 * SMOOTHING_TICKS as u32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Framing {
    pub center: Vec2,
    /// Scene pixels from the top to the bottom.
    pub height: f64,
}

impl Framing {
    pub fn bounds(&self, aspect: f64) -> Rect {
        Rect::centered(self.center, vec2(self.height * aspect, self.height))
    }

    fn toward(self, other: Self, share: f64) -> Self {
        Self {
            center: self.center.lerp(other.center, share),
            height: self.height + (other.height - self.height) * share,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Track {
    /// One for each tick from zero.
    framings: Vec<Framing>,
    /// The ticks in which a shot begins with no move.
    cuts: BTreeSet<u32>,
}

impl Track {
    pub fn at(&self, tick: u32) -> Framing {
        self.framings[(tick as usize).min(self.framings.len() - 1)]
    }

    pub(super) fn cuts_at(&self, tick: u32) -> bool {
        self.cuts.contains(&tick)
    }

    /// For a time between two ticks. Before a cut, the camera goes on as it was going.
    pub(super) fn between(&self, ticks: f64) -> Framing {
        let tick = ticks as u32;
        let now = self.at(tick);
        if !self.cuts.contains(&(tick + 1)) {
            now.toward(self.at(tick + 1), ticks.fract())
        } else if tick == 0 || self.cuts.contains(&tick) {
            now
        } else {
            now.toward(self.at(tick - 1), -ticks.fract())
        }
    }
}

/// Gathers what each shot has to show.
pub(super) struct TrackRehearsal {
    shots: Vec<RehearsedShot>,
    watcher: Watcher,
}

impl TrackRehearsal {
    pub fn new(run: &Run) -> Self {
        let shots = &run.scene().contents().shots;
        let shown = shots.iter().zip(spans(shots)).filter(|(_, shown)| !shown.is_empty());
        let shots = shown.map(|(shot, shown)| RehearsedShot::new(shot.clone(), shown)).collect();
        Self { shots, watcher: Watcher::new(run) }
    }

    pub fn observe(&mut self, run: &Run, sizes: &dyn BubbleSizes) {
        self.watcher.observe(run, sizes);
        for shot in self.shots.iter_mut().filter(|shot| shot.watched.contains(&run.tick())) {
            shot.subjects.push(self.watcher.bounds_of(&shot.shot.subject));
        }
    }

    /// `player` has been observed up to `last_tick`. `overview` is what shows until the first shot.
    pub fn finish(
        mut self,
        mut player: Player,
        last_tick: u32,
        overview: Framing,
        aspect: f64,
        sizes: &dyn BubbleSizes,
    ) -> Track {
        player.play(Until::Tick(last_tick + INFLUENCE_TICKS), |moment| self.observe(moment.run, sizes));
        self.shots.retain(|rehearsed| rehearsed.shot.at <= last_tick && !rehearsed.subjects.is_empty());
        let mut framings = vec![overview; last_tick as usize + 1];
        for rehearsed @ RehearsedShot { shot, shown, watched, .. } in &self.shots {
            let own = rehearsed.framings(aspect);
            for tick in shown.start..shown.end.min(last_tick + 1) {
                let moved = f64::from(tick - shot.at + 1) / f64::from(shot.move_ticks + 1);
                let wanted = own[((tick - watched.start) as usize).min(own.len() - 1)];
                let before = framings[tick as usize];
                framings[tick as usize] =
                    if moved < 1.0 { before.toward(wanted, smoothstep(moved)) } else { wanted };
            }
        }
        let cuts =
            self.shots.iter().map(|it| &it.shot).filter(|shot| shot.move_ticks == 0).map(|shot| shot.at);
        Track { framings, cuts: cuts.collect() }
    }
}

/// The ticks in which each shot shows: until the camera has finished its move to a later one.
fn spans(shots: &[Shot]) -> Vec<Range<u32>> {
    let mut spans = Vec::new();
    let mut end = MAX_TICKS + 1;
    for shot in shots.iter().rev() {
        spans.push(shot.at..end);
        end = end.min(shot.at + shot.move_ticks);
    }
    spans.reverse();
    spans
}

/// One shot, with what it has to show.
struct RehearsedShot {
    shot: Shot,
    shown: Range<u32>,
    watched: Range<u32>,
    /// For each watched tick.
    subjects: Vec<Rect>,
}

impl RehearsedShot {
    fn new(shot: Shot, shown: Range<u32>) -> Self {
        let watched = shown.start.saturating_sub(INFLUENCE_TICKS)..shown.end + INFLUENCE_TICKS;
        Self { shot, shown, watched, subjects: Vec::new() }
    }

    /// For each watched tick.
    fn framings(&self, aspect: f64) -> Vec<Framing> {
        let height = FULL_HEIGHT / self.shot.zoom.unwrap_or(1.0);
        match (&self.shot.subject, self.shot.zoom) {
            (Subject::Place(center), _) => vec![Framing { center: *center, height }],
            (_, Some(_)) => self.at_fixed_height(height),
            (_, None) => self.zoomed_to_fit(aspect),
        }
    }

    /// One value for each watched tick.
    fn series(&self, of: impl Fn(&Rect) -> f64) -> Vec<f64> {
        self.subjects.iter().map(of).collect()
    }

    fn at_fixed_height(&self, height: f64) -> Vec<Framing> {
        // A close-up keeps the top of its subject, where faces and speech are, with 8% of the picture above it.
        let middle_y = |subject: &Rect| {
            let spare = height - subject.size().y;
            let margins = 0.16 * height;
            if spare > margins {
                subject.center().y - (spare - margins) * (0.5 - SHARE_BELOW)
            } else {
                subject.min.y + 0.42 * height
            }
        };
        let xs = averaged(&self.series(|subject| subject.center().x));
        let ys = averaged(&self.series(middle_y));
        xs.into_iter().zip(ys).map(|(x, y)| Framing { center: vec2(x, y), height }).collect()
    }

    fn zoomed_to_fit(&self, aspect: f64) -> Vec<Framing> {
        // How far the picture must reach from the scene's origin in each direction, so left and up are negated.
        let left = upper_envelope(&self.series(|subject| MARGIN.x - subject.min.x));
        let up = upper_envelope(&self.series(|subject| MARGIN.y - subject.min.y));
        let right = upper_envelope(&self.series(|subject| subject.max.x + MARGIN.x));
        let down = upper_envelope(&self.series(|subject| subject.max.y + MARGIN.y));
        let ticks = 0..self.subjects.len();
        let size = |tick: usize| vec2(left[tick] + right[tick], up[tick] + down[tick]);
        let needed = ticks.clone().map(|tick| size(tick).y.max(size(tick).x / aspect).max(CLOSEST));
        let heights = upper_envelope(&needed.collect::<Vec<_>>());
        let framing = |tick: usize| {
            let height = heights[tick];
            let bottom = down[tick] + (height - size(tick).y) * SHARE_BELOW;
            Framing { center: vec2((right[tick] - left[tick]) / 2.0, bottom - height / 2.0), height }
        };
        ticks.map(framing).collect()
    }
}

/// Each value becomes what `of` makes of those within `reach` of it. The ends are repeated.
fn filtered(values: &[f64], reach: usize, of: impl Fn(&[f64]) -> f64) -> Vec<f64> {
    let padded: Vec<_> = (0..values.len() + 2 * reach)
        .map(|at| values[at.saturating_sub(reach).min(values.len() - 1)])
        .collect();
    padded.windows(2 * reach + 1).map(of).collect()
}

fn averaged(values: &[f64]) -> Vec<f64> {
    let mean = |window: &[f64]| window.iter().sum::<f64>() / window.len() as f64;
    filtered(&filtered(values, SMOOTHING_TICKS, mean), SMOOTHING_TICKS, mean)
}

/// A smooth series that is nowhere below this one.
fn upper_envelope(values: &[f64]) -> Vec<f64> {
    averaged(&filtered(values, 2 * SMOOTHING_TICKS, |window| window.iter().copied().fold(f64::MIN, f64::max)))
}

/// Follows a run, to say where its objects and its action are.
struct Watcher {
    /// What has dropped below this is falling out of the scene, and is not followed.
    floor_y: f64,
    /// Each object, with its bubble, as it was last seen above that.
    bounds: ByEntity<Rect>,
    bubbles: ByEntity<BubbleMeasurer>,
    /// As it was when something last happened.
    action: Rect,
}

impl Watcher {
    fn new(run: &Run) -> Self {
        let objects = run.entities();
        let bounds: ByEntity<_> = objects.ids().map(|index| run.steady_bounds(index)).collect();
        let all = |role| {
            objects
                .iter()
                .zip(bounds.iter())
                .filter(|(it, _)| it.role() == role)
                .map(|(_, it)| *it)
                .reduce(Rect::union)
        };
        let action = all(ObjectRole::Stickman)
            .or(all(ObjectRole::Prop))
            .or(all(ObjectRole::Terrain))
            .unwrap_or_default();
        Self {
            floor_y: run.scene().lowest_y(),
            bubbles: objects.iter().map(|_| BubbleMeasurer::default()).collect(),
            bounds,
            action,
        }
    }

    fn observe(&mut self, run: &Run, sizes: &dyn BubbleSizes) {
        for spawned in run.entities().ids().skip(self.bounds.len()) {
            self.bounds.push(run.steady_bounds(spawned));
            self.bubbles.push(BubbleMeasurer::default());
        }
        let mut active = Vec::new();
        for (index, object) in run.entities().with_ids() {
            if !matches!(object.role(), ObjectRole::Prop | ObjectRole::Stickman) {
                continue;
            }
            let bounds = run.steady_bounds(index);
            if run.tick() > 0 && bounds.min.y > self.floor_y {
                continue;
            }
            let has_moved = bounds.center().distance(self.bounds[index].center()) > FLYING_SPEED;
            self.bounds[index] = bounds;
            match run.actor(index) {
                Some(actor) => {
                    self.bounds[index] = self.with_bubble(actor, bounds, sizes);
                    if is_acting(actor) {
                        active.push(index);
                    }
                    active.extend(actor.doing().and_then(partner));
                }
                None if has_moved && !run.is_carried(index) && run.tick() > SETTLING_TICKS => {
                    active.push(index)
                }
                None => {}
            }
        }
        let Some(action) = active.into_iter().map(|index| self.bounds[index]).reduce(Rect::union) else {
            return;
        };
        let figures = run.actors().iter().map(|actor| self.bounds[actor.object()]);
        self.action =
            figures.filter(|figure| figure.overlaps(action.grown(BYSTANDER_REACH))).fold(action, Rect::union);
    }

    fn with_bubble(&mut self, actor: &Actor, bounds: Rect, sizes: &dyn BubbleSizes) -> Rect {
        let Some(speech) = actor.speech() else { return bounds };
        let head = if actor.body.posture() == Posture::Animated {
            vec2(bounds.center().x, bounds.min.y)
        } else {
            crown(actor)
        };
        bounds.union(self.bubbles[actor.object()].bounds(speech, head, sizes))
    }

    fn bounds_of(&self, subject: &Subject) -> Rect {
        match subject {
            Subject::Action => self.action,
            Subject::Objects(objects) => {
                objects.iter().map(|index| self.bounds[*index]).reduce(Rect::union).unwrap_or_default()
            }
            Subject::Place(place) => Rect::at(*place),
        }
    }
}

fn is_acting(actor: &Actor) -> bool {
    let is_busy = actor.doing().is_some_and(|action| !matches!(action, Action::Wait(_) | Action::WaitFor(_)));
    is_busy || actor.speech().is_some() || actor.body.is_airborne() || actor.body.is_staggering()
}

/// Whom an action is done to.
fn partner(action: &Action) -> Option<EntityId> {
    match action {
        Action::Give(_) | Action::Swing(_) | Action::Throw(_) | Action::Aim(_) => action.object(),
        _ => None,
    }
}
