//! The events of a run, up to a limit, since rules that set each other off can make any number.

use super::event::Event;

const MAX_EVENTS: usize = 1_000_000;

#[derive(Clone, Default)]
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

    /// The tick of the first event that only one of the two has.
    pub fn first_difference(&self, other: &Self) -> Option<u32> {
        let same = self.events.iter().zip(&other.events).take_while(|(ours, theirs)| ours == theirs).count();
        self.events.get(same).into_iter().chain(other.events.get(same)).map(Event::tick).min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Run, Scene};

    #[test]
    fn events_past_the_limit_are_counted_and_the_earliest_kept() {
        let (scene, _) = Scene::load("scenes/greeting.scene").unwrap();
        let first = Run::start(&scene).step().remove(0);
        let mut history = History::default();
        history.extend(vec![first.clone(); MAX_EVENTS - 1]);
        history.extend([2, 3, 4].map(|tick| Event { tick, ..first.clone() }).into());
        assert_eq!(
            (history.events.len(), history.events[MAX_EVENTS - 1].tick, history.omitted),
            (MAX_EVENTS, 2, 2)
        );
    }
}
