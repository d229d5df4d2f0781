//! Draws pictures off the input thread. For each slot only the newest request is drawn.

use std::collections::{BTreeMap, VecDeque};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::paint::Picture;

/// Block pictures that are remembered. Graphics are not, since a terminal keeps one image a slot.
const CACHED: usize = 64;

/// An arbitrary number, unlikely to be the ID of another program's kitty image.
const FIRST_IMAGE_ID: u32 = 0x0073_7300;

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
        FIRST_IMAGE_ID + u32::from(self == Self::Preview)
    }
}

type PaintJob = Box<dyn FnOnce() -> Option<Picture> + Send>;

/// Identifies a picture.
#[derive(Clone, Copy, PartialEq)]
struct Ticket {
    slot: Slot,
    /// A hash of the subject and the size. Pictures that share it can stand in for each other.
    subject_key: u64,
    /// A hash of everything that the picture depends on.
    key: u64,
}

struct Wanted {
    ticket: Ticket,
    shown: Option<Arc<Picture>>,
    /// Whether `shown` is the very picture that is wanted.
    exact: bool,
}

/// The channels to and from the thread that draws.
struct Worker {
    jobs: Sender<(Ticket, PaintJob)>,
    results: Receiver<(Ticket, Picture)>,
}

/// Without its thread it draws at once, which is what tests want.
#[derive(Default)]
pub(in crate::tui) struct Painter {
    worker: Option<Worker>,
    slots: BTreeMap<Slot, Wanted>,
    cache: VecDeque<(u64, Arc<Picture>)>,
}

impl Painter {
    /// `wake` is called when a picture is ready.
    pub fn start_thread(&mut self, wake: impl Fn() + Send + 'static) {
        let (jobs, inbox) = mpsc::channel::<(Ticket, PaintJob)>();
        let (outbox, results) = mpsc::channel();
        thread::spawn(move || {
            while let Ok(first) = inbox.recv() {
                let mut newest = BTreeMap::new();
                for (ticket, job) in [first].into_iter().chain(inbox.try_iter()) {
                    newest.insert(ticket.slot, (ticket, job));
                }
                for (ticket, job) in newest.into_values() {
                    // One picture that can't be drawn must not leave the rest undrawn.
                    if let Ok(Some(picture)) = panic::catch_unwind(AssertUnwindSafe(job)) {
                        let _ = outbox.send((ticket, picture));
                    }
                }
                wake();
            }
        });
        self.worker = Some(Worker { jobs, results });
    }

    /// Whether slow work is done at once, and not on other threads.
    pub fn is_synchronous(&self) -> bool {
        self.worker.is_none()
    }

    /// Has every picture drawn again, for a terminal that has lost them.
    pub fn forget(&mut self) {
        self.slots.clear();
        self.cache.clear();
    }

    /// The best picture that there is for a slot. If it is not the one that `key` names, that one is asked for.
    pub fn get(
        &mut self,
        slot: Slot,
        subject_key: u64,
        key: u64,
        job: impl FnOnce() -> PaintJob,
    ) -> Option<Arc<Picture>> {
        let ticket = Ticket { slot, subject_key, key };
        let arrived: Vec<_> = self.worker.iter().flat_map(|worker| worker.results.try_iter()).collect();
        for (ticket, picture) in arrived {
            self.receive(ticket, picture);
        }
        if self.slots.get(&slot).is_none_or(|wanted| wanted.ticket != ticket) {
            self.request(ticket, job);
        }
        self.slots[&slot].shown.clone()
    }

    fn request(&mut self, ticket: Ticket, make_job: impl FnOnce() -> PaintJob) {
        let cached =
            self.cache.iter().find(|(key, _)| *key == ticket.key).map(|(_, picture)| picture.clone());
        let previous = self.slots.remove(&ticket.slot);
        let stand_in =
            previous.filter(|old| old.ticket.subject_key == ticket.subject_key).and_then(|old| old.shown);
        let exact = cached.is_some();
        self.slots.insert(ticket.slot, Wanted { ticket, shown: cached.or(stand_in), exact });
        if exact {
            return;
        }
        let job = make_job();
        if let Some(worker) = &self.worker {
            let _ = worker.jobs.send((ticket, job));
        } else if let Some(picture) = job() {
            self.receive(ticket, picture);
        }
    }

    /// A late picture is shown if it is of the same subject and the wanted one has not come yet.
    /// Otherwise a moving subject would never be seen at all.
    fn receive(&mut self, ticket: Ticket, picture: Picture) {
        let picture = Arc::new(picture);
        if matches!(*picture, Picture::Cells(_)) {
            self.cache.push_front((ticket.key, picture.clone()));
            self.cache.truncate(CACHED);
        }
        let Some(wanted) = self.slots.get_mut(&ticket.slot) else { return };
        if wanted.ticket.subject_key == ticket.subject_key && !wanted.exact {
            wanted.shown = Some(picture);
            wanted.exact = wanted.ticket == ticket;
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
