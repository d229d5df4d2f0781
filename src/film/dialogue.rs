//! The lines that are spoken in a run.

use std::ops::Range;
use std::sync::Arc;

use crate::sim::{Player, Until};

pub(crate) struct Line {
    /// The figure's ID.
    pub speaker: Arc<str>,
    pub text: String,
    /// Those in which its bubble shows.
    pub ticks: Range<u32>,
}

/// In order of their starts. `player` is at time zero.
pub(super) fn lines(mut player: Player, last_tick: u32) -> Vec<Line> {
    let mut lines = Vec::<Line>::new();
    // By actor, the place of the line that it is speaking.
    let mut speaking: Vec<Option<usize>> = vec![None; player.run.actors().len()];
    player.play(Until::Tick(last_tick), |moment| {
        let tick = moment.run.tick();
        for (actor, current) in moment.run.actors().iter().zip(&mut speaking) {
            match (actor.speech(), *current) {
                (None, _) => *current = None,
                (Some(speech), Some(place)) if lines[place].text == speech.text => {
                    lines[place].ticks.end = tick + 1
                }
                (Some(speech), _) => {
                    *current = Some(lines.len());
                    let speaker = moment.run.entities()[actor.object()].id.clone();
                    lines.push(Line { speaker, text: speech.text.clone(), ticks: tick..tick + 1 });
                }
            }
        }
    });
    lines
}
