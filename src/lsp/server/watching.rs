//! Noticing when another program changes a file that an open one uses. Not every editor would say so.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::thread;

use super::event::Event;
use crate::project::Ignoring;
use crate::project::watch::{Reach, Watch};

pub(super) struct Watching {
    followed: BTreeSet<PathBuf>,
    to_thread: Sender<BTreeSet<PathBuf>>,
    wake: Box<dyn Fn()>,
}

impl Watching {
    /// `None` if the system allows no more watches. Such changes are then seen at the next key or save.
    pub fn start(events: Sender<Event>) -> Option<Self> {
        let mut watch = Watch::new(Ignoring::AsTold).ok()?;
        let wake = Box::new(watch.waker());
        let (to_thread, updates) = mpsc::channel();
        thread::spawn(move || {
            let mut followed = BTreeSet::new();
            loop {
                let changes = watch.wait();
                followed = updates.try_iter().last().unwrap_or(followed);
                if changes.reach == Reach::Everything {
                    let _ = watch.follow_only(followed.iter());
                }
                // This follows a new list too, since a file may have changed before it was watched.
                if events.send(Event::DiskChanged).is_err() {
                    return;
                }
            }
        });
        Some(Self { followed: BTreeSet::new(), to_thread, wake })
    }

    /// Follows these files, and the settings above them. Those that a keystroke drops are often back at the next one.
    pub fn follow(&mut self, files: BTreeSet<PathBuf>) {
        if files.is_subset(&self.followed) {
            return;
        }
        self.followed = files;
        let _ = self.to_thread.send(self.followed.clone());
        (self.wake)();
    }
}
