//! Playing a copy of a run ahead, on another thread.

use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use crate::check::forecast::Forecast;
use crate::film;
use crate::model::scene::time::TICKS_PER_SECOND;
use crate::sim::{Player, Until};

/// A run that never rests is played ahead to the next multiple of this many ticks.
pub(super) const STRETCH: u32 = 120 * TICKS_PER_SECOND;
/// Ticks between the partial forecasts of a scene that is slow to play.
const REPORT_SPACING: u32 = 20 * TICKS_PER_SECOND;

/// The tick at which the film of a run ends, found by playing a copy of it at once.
pub(crate) fn film_end(player: &Player) -> u32 {
    film::film_end(player, STRETCH)
}

/// A forecast that is being made. Dropping it stops the work.
pub(crate) struct Forecasting {
    reports: Receiver<Option<Forecast>>,
    /// Whether the last report has been received.
    pub is_finished: bool,
}

impl Forecasting {
    /// `player` is at time zero.
    pub(super) fn start(mut player: Player, limit: u32) -> Self {
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            let mut forecast = Forecast::default();
            let floor_y = player.run.scene().lowest_y();
            // A message is sent on every tick, since a failed send is how the thread learns to stop.
            let played = player.try_play(Until::Rest { limit }, |moment| {
                forecast.observe(&moment, floor_y);
                let is_due = forecast.end > 0 && forecast.end.is_multiple_of(REPORT_SPACING);
                sender.send(is_due.then(|| forecast.clone())).map_err(drop)
            });
            if played.is_ok() {
                forecast.is_complete = true;
                let _ = sender.send(Some(forecast));
            }
        });
        Self { reports: receiver, is_finished: false }
    }

    /// The newest forecast that has come since the last call. With `waits`, that is the complete one.
    pub(super) fn newest(&mut self, waits: bool) -> Option<Forecast> {
        let mut newest = None;
        loop {
            let next =
                if waits { self.reports.recv().map_err(TryRecvError::from) } else { self.reports.try_recv() };
            match next {
                Ok(None) => {}
                Ok(forecast) => newest = forecast,
                Err(error) => {
                    self.is_finished = error == TryRecvError::Disconnected;
                    return newest;
                }
            }
        }
    }
}
