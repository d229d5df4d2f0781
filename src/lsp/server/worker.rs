//! A thread for work of which only the newest is wanted.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread;

type Job = Box<dyn FnOnce() + Send>;

/// Dropping it cancels its job, and ends its thread.
pub(super) struct Worker {
    jobs: Sender<Job>,
    /// Of the newest job.
    is_cancelled: Arc<AtomicBool>,
}

/// `None` if the work panics. That is a bug, which the panic reports, and no reason to take the server from the user.
pub(super) fn surviving<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}

impl Worker {
    pub fn new() -> Self {
        let (jobs, waiting) = mpsc::channel::<Job>();
        thread::spawn(move || {
            while let Ok(job) = waiting.recv() {
                surviving(waiting.try_iter().last().unwrap_or(job));
            }
        });
        Self { jobs, is_cancelled: Arc::default() }
    }

    /// Cancels the job before it. A job should return soon once its flag is set.
    pub fn start(&mut self, job: impl FnOnce(&AtomicBool) + Send + 'static) {
        self.cancel();
        self.is_cancelled = Arc::default();
        let is_cancelled = self.is_cancelled.clone();
        let _ = self.jobs.send(Box::new(move || job(&is_cancelled)));
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.cancel();
    }
}
