//! Draws pictures off the input thread. For each slot only the newest request is drawn.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::paint::Picture;

/// Block pictures that are remembered. Graphics are not, since a terminal keeps one image a slot.
const CACHED: usize = 64;

/// A place on the screen that shows one picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::tui) enum Slot {
    Main,
    Preview,
    Card(usize),
}

impl Slot {
    /// What kitty knows its image by. Using one again replaces the last, so none pile up.
    pub fn image_id(self) -> u32 {
        0x0073_7300 + u32::from(self == Self::Preview)
    }
}

type Job = Box<dyn FnOnce() -> Option<Picture> + Send>;

/// `lineage` is the subject and size, and `key` everything that the picture depends on.
#[derive(Clone, Copy, PartialEq)]
struct Ticket {
    slot: Slot,
    lineage: u64,
    key: u64,
}

struct Wanted {
    ticket: Ticket,
    shown: Option<Arc<Picture>>,
    /// Whether `shown` is the very picture that is wanted.
    exact: bool,
}

type Channels = (Sender<(Ticket, Job)>, Receiver<(Ticket, Picture)>);

/// Without its thread it draws at once, which is what tests want.
#[derive(Default)]
pub(in crate::tui) struct Painter {
    thread: Option<Channels>,
    slots: BTreeMap<Slot, Wanted>,
    cache: VecDeque<(u64, Arc<Picture>)>,
}

impl Painter {
    /// `wake` is called when a picture is ready.
    pub fn start_thread(&mut self, wake: impl Fn() + Send + 'static) {
        let ((jobs, inbox), (outbox, results)) = (mpsc::channel::<(Ticket, Job)>(), mpsc::channel());
        thread::spawn(move || {
            while let Ok(first) = inbox.recv() {
                let newest: BTreeMap<_, _> = [first]
                    .into_iter()
                    .chain(inbox.try_iter())
                    .map(|request| (request.0.slot, request))
                    .collect();
                for (ticket, job) in newest.into_values() {
                    // One picture that can't be drawn must not leave the rest undrawn.
                    let picture = std::panic::catch_unwind(std::panic::AssertUnwindSafe(job)).ok().flatten();
                    picture.into_iter().for_each(|picture| drop(outbox.send((ticket, picture))));
                }
                wake();
            }
        });
        self.thread = Some((jobs, results));
    }

    /// Whether slow work is done at once, and not on other threads.
    pub fn is_synchronous(&self) -> bool {
        self.thread.is_none()
    }

    /// Has every picture drawn again, for a terminal that has lost them.
    pub fn forget(&mut self) {
        self.slots.clear();
        self.cache.clear();
    }

    pub fn get(
        &mut self,
        slot: Slot,
        lineage: u64,
        key: u64,
        job: impl FnOnce() -> Job,
    ) -> Option<Arc<Picture>> {
        let ticket = Ticket { slot, lineage, key };
        let arrived: Vec<_> = self.thread.iter().flat_map(|(_, results)| results.try_iter()).collect();
        arrived.into_iter().for_each(|(ticket, picture)| self.receive(ticket, picture));

        if self.slots.get(&slot).is_none_or(|wanted| wanted.ticket != ticket) {
            let cached =
                self.cache.iter().find(|(known, _)| *known == key).map(|(_, picture)| picture.clone());
            let (exact, stand_in) = (
                cached.is_some(),
                self.slots
                    .remove(&slot)
                    .filter(|old| old.ticket.lineage == lineage)
                    .and_then(|old| old.shown),
            );
            self.slots.insert(slot, Wanted { ticket, shown: cached.or(stand_in), exact });
            match &self.thread {
                _ if exact => {}
                Some((jobs, _)) => drop(jobs.send((ticket, job()))),
                None => job()().into_iter().for_each(|picture| self.receive(ticket, picture)),
            }
        }
        self.slots[&slot].shown.clone()
    }

    /// A picture of something else, or one that the right picture has overtaken, is not shown. One
    /// that is only a little behind is, or a moving subject would never be seen at all.
    fn receive(&mut self, ticket: Ticket, picture: Picture) {
        let picture = Arc::new(picture);
        if matches!(*picture, Picture::Cells(_)) {
            self.cache.push_front((ticket.key, picture.clone()));
            self.cache.truncate(CACHED);
        }
        if let Some(wanted) = self
            .slots
            .get_mut(&ticket.slot)
            .filter(|wanted| wanted.ticket.lineage == ticket.lineage && !wanted.exact)
        {
            (wanted.shown, wanted.exact) = (Some(picture), wanted.ticket == ticket);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_picture_is_not_waited_for_or_shown_once_the_subject_has_changed() {
        let ((release, gate), (done, wakes)) = (mpsc::channel::<()>(), mpsc::channel());
        let mut painter = Painter::default();
        painter.start_thread(move || _ = done.send(()));
        let slow = move || gate.recv().ok().map(|()| Picture::Cells(Vec::new()));
        assert!(painter.get(Slot::Main, 1, 1, || Box::new(slow)).is_none());
        release.send(()).unwrap();
        wakes.recv().unwrap();

        assert!(painter.get(Slot::Main, 2, 2, || Box::new(|| None)).is_none());
        assert!(painter.get(Slot::Main, 1, 1, || unreachable!("it is cached")).is_some());
    }
}
