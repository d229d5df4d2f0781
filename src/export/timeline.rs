//! A run's events, as lines for people.

use crate::base::words::counted;
use crate::sim::{Event, EventKind};

/// More collisions than this in one tick are counted instead of listed.
const MAX_LISTED_COLLISIONS: usize = 6;

/// Each with its tick.
pub(crate) fn lines(events: &[Event]) -> Vec<(u32, String)> {
    let mut lines = Vec::new();
    for events in events.chunk_by(|a, b| a.tick == b.tick) {
        let is_collision = |event: &Event| event.kind == EventKind::Collided;
        let collisions = events.iter().filter(|event| is_collision(event)).count();
        let lists_collisions = collisions <= MAX_LISTED_COLLISIONS;
        if !lists_collisions {
            lines.push((events[0].tick, counted(collisions, "collision")));
        }
        let is_listed = |event: &&Event| lists_collisions || !is_collision(event);
        lines.extend(events.iter().filter(is_listed).map(|event| (event.tick, event.to_string())));
    }
    lines
}
