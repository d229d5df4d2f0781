//! Where a scene's own camera is in each tick.

use std::collections::BTreeSet;
use std::ops::Range;

use super::composition::{Composer, FULL_HEIGHT, Framing};
use super::cues::CueSheet;
use super::operator::Operator;
use super::speech::BubbleSizes;
use super::watcher::{Focus, Watcher};
use crate::base::geometry::{Rect, smoothstep};
use crate::model::rig::Figure;
use crate::model::scene::shots::{ShotSize, Subject, View};
use crate::model::scene::time::MAX_TICKS;
use crate::sim::Run;

#[derive(Clone)]
pub(crate) struct Track {
    /// One for each tick from zero.
    framings: Vec<Framing>,
    /// The ticks in which the picture jumps.
    cuts: BTreeSet<u32>,
}

impl Track {
    pub fn at(&self, tick: u32) -> Framing {
        self.framings[(tick as usize).min(self.framings.len() - 1)]
    }

    pub fn cuts_at(&self, tick: u32) -> bool {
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
    /// For the whole scene.
    composer: Composer,
}

struct RehearsedShot {
    view: View,
    /// Until the camera has finished its move to a later one.
    shown: Range<u32>,
    composer: Composer,
    /// For each of those ticks so far, if it follows something.
    focuses: Vec<Focus>,
}

impl TrackRehearsal {
    /// `None` if no shot points the camera.
    pub fn new(run: &Run, cues: &CueSheet, aspect: f64) -> Option<Self> {
        let is_indoors = run.scene().contents().scenery.wall.is_some();
        let composer = Composer {
            aspect,
            size: ShotSize::Full,
            stature: stature(run, &Subject::Action),
            floor_bottom: if is_indoors { f64::MAX } else { run.scene().lowest_y() },
        };
        let mut shots = Vec::new();
        let mut end = MAX_TICKS + 1;
        for shot in cues.shots.iter().rev() {
            let Some(view) = &shot.what.view else { continue };
            if shot.from < end {
                let composer = Composer { size: view.size, stature: stature(run, &view.subject), ..composer };
                shots.push(RehearsedShot {
                    view: view.clone(),
                    shown: shot.from..end,
                    composer,
                    focuses: Vec::new(),
                });
            }
            end = end.min(shot.from + view.move_ticks);
        }
        shots.reverse();
        (!shots.is_empty()).then(|| Self { shots, watcher: Watcher::new(run), composer })
    }

    pub fn observe(&mut self, run: &Run, sizes: &dyn BubbleSizes) {
        self.watcher.observe(run, sizes);
        for shot in self.shots.iter_mut().filter(|shot| shot.shown.contains(&run.tick())) {
            let focus = match &shot.view.subject {
                Subject::Action => self.watcher.focus_on_action(shot.focuses.last().copied(), &shot.composer),
                Subject::Objects(objects) => self.watcher.focus_on(objects, &shot.composer),
                Subject::Everything | Subject::Place(_) => continue,
            };
            shot.focuses.push(focus);
        }
    }

    /// The run has been observed at least to `last_tick`. `overview` has all its action, and shows until the first shot.
    pub fn finish(self, last_tick: u32, overview: Rect) -> Track {
        let whole = |height: Option<f64>| {
            self.composer
                .framing(overview, height.unwrap_or_else(|| self.composer.height_for(overview.size())))
        };
        let mut track = Track { framings: vec![whole(None); last_tick as usize + 1], cuts: BTreeSet::new() };
        for RehearsedShot { view, shown, composer, focuses } in &self.shots {
            let height = view.zoom.map(|zoom| FULL_HEIGHT / zoom);
            let stretches = match view.subject {
                Subject::Place(center) => {
                    vec![vec![Framing { center, height: height.unwrap_or(FULL_HEIGHT) }]]
                }
                Subject::Everything => vec![vec![whole(height)]],
                Subject::Action | Subject::Objects(_) => {
                    Operator { composer: *composer, height }.shoot(focuses)
                }
            };
            let mut start = shown.start;
            for stretch in &stretches {
                if start > shown.start || view.move_ticks == 0 {
                    track.cuts.insert(start);
                }
                start += stretch.len() as u32;
            }
            let own = stretches.concat();
            let Some(last) = own.last() else { continue };
            for (age, tick) in (shown.start..shown.end.min(last_tick + 1)).enumerate() {
                let moved = (age as f64 + 1.0) / f64::from(view.move_ticks + 1);
                let wanted = *own.get(age).unwrap_or(last);
                let framing = &mut track.framings[tick as usize];
                *framing = if moved < 1.0 { framing.toward(wanted, smoothstep(moved)) } else { wanted };
            }
        }
        track
    }
}

/// The mean height of the figures in a subject, or that of the built-in one.
fn stature(run: &Run, subject: &Subject) -> f64 {
    let actors = match subject {
        Subject::Objects(objects) => objects.iter().filter_map(|id| run.actor(*id)).collect(),
        _ => Vec::from_iter(run.actors()),
    };
    if actors.is_empty() {
        return Figure::default().height();
    }
    actors.iter().map(|actor| actor.body.figure.height()).sum::<f64>() / actors.len() as f64
}
