//! The events of a run, up to a limit, since rules that set each other off can make any number.

use super::Event;

const MAX_EVENTS: usize = 1_000_000;

#[derive(Default)]
pub(crate) struct History {
    /// The earliest ones.
    pub events: Vec<Event>,
    /// How many came after those.
    pub omitted: usize,
}

impl History {
    pub fn extend(&mut self, mut events: Vec<Event>) {
        let room = MAX_EVENTS - self.events.len();
        self.omitted += events.len().saturating_sub(room);
        events.truncate(room);
        self.events.append(&mut events);
    }
}
