//! Slow motion: how the ticks of a run map to those of its film.

/// A film's tick is a sixtieth of a second on the screen. At a speed of 0.5, each of the run's takes two.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tempo {
    /// In order. Before the first, the speed is 1.
    changes: Vec<Change>,
}

#[derive(Clone, Copy, Debug)]
struct Change {
    run_ticks: f64,
    film_ticks: f64,
    speed: f64,
}

const OPENING: Change = Change { run_ticks: 0.0, film_ticks: 0.0, speed: 1.0 };

impl Tempo {
    /// From each tick of the run at which a speed is set, in order.
    pub(super) fn of(speeds: impl Iterator<Item = (u32, f64)>) -> Self {
        let mut tempo = Self::default();
        for (tick, speed) in speeds {
            if speed != tempo.changes.last().unwrap_or(&OPENING).speed {
                let run_ticks = f64::from(tick);
                tempo.changes.push(Change { run_ticks, film_ticks: tempo.film_ticks(run_ticks), speed });
            }
        }
        tempo
    }

    pub fn film_ticks(&self, run_ticks: f64) -> f64 {
        let change = self.latest(|change| change.run_ticks <= run_ticks);
        change.film_ticks + (run_ticks - change.run_ticks) / change.speed
    }

    pub fn run_ticks(&self, film_ticks: f64) -> f64 {
        let change = self.latest(|change| change.film_ticks <= film_ticks);
        change.run_ticks + (film_ticks - change.film_ticks) * change.speed
    }

    fn latest(&self, has_come: impl FnMut(&Change) -> bool) -> &Change {
        self.changes[..self.changes.partition_point(has_come)].last().unwrap_or(&OPENING)
    }
}
