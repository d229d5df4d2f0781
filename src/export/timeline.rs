//! A run's events, as lines for people.

use crate::base::words::{Keyword, counted};
use crate::model::scene::ActionKind;
use crate::sim::{Event, EventKind};

/// More collisions than this in one tick are counted instead of listed.
const MAX_LISTED_COLLISIONS: usize = 6;

/// Whether the events of a skit say where their beats are. A snapshot must not change with a comment.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Places {
    Shown,
    Hidden,
}

/// The waits that join a skit's beats have no line.
fn line_of(event: &Event, places: Places) -> Option<String> {
    match event.place {
        Some(_) if event.action_type() == Some(ActionKind::WaitFor.name()) => None,
        Some((line, column)) if places == Places::Shown => Some(format!("line {line}:{column}  {event}")),
        _ => Some(event.to_string()),
    }
}

/// Each with its tick.
pub(crate) fn lines(events: &[Event], places: Places) -> Vec<(u32, String)> {
    let mut lines = Vec::new();
    for events in events.chunk_by(|a, b| a.tick == b.tick) {
        let is_collision = |event: &Event| event.kind == EventKind::Collided;
        let collisions = events.iter().filter(|event| is_collision(event)).count();
        let lists_collisions = collisions <= MAX_LISTED_COLLISIONS;
        if !lists_collisions {
            lines.push((events[0].tick, counted(collisions, "collision")));
        }
        let is_listed = |event: &&Event| lists_collisions || !is_collision(event);
        lines.extend(
            events.iter().filter(is_listed).filter_map(|event| Some((event.tick, line_of(event, places)?))),
        );
    }
    lines
}
