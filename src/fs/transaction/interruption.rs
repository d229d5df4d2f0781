//! Holding back Ctrl-C and other signals while files are half changed.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Once};

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;

/// The default one catches nothing. The editor has its own handler, which waits for a change to end.
#[derive(Default)]
pub(super) struct Interruption {
    /// Installed by the first change, so that a command which only reads keeps the signals that it inherits.
    handlers: Option<Once>,
    /// The number of the signal that was held back, or zero.
    caught: Arc<AtomicUsize>,
    /// While this is set, a signal ends the process at once.
    is_idle: Arc<AtomicBool>,
}

impl Interruption {
    pub fn catching() -> Self {
        Self { handlers: Some(Once::new()), ..Self::default() }
    }

    pub fn hold_during<T>(&self, work: impl FnOnce() -> T) -> T {
        self.is_idle.store(false, Ordering::SeqCst);
        if let Some(handlers) = &self.handlers {
            handlers.call_once(|| self.install());
        }
        let result = work();
        self.is_idle.store(true, Ordering::SeqCst);
        result
    }

    /// Without a handler, a signal is a kill, which the journal covers.
    fn install(&self) {
        for &signal in TERM_SIGNALS {
            let _ = flag::register_conditional_default(signal, self.is_idle.clone());
            let _ = flag::register_usize(signal, self.caught.clone(), signal as usize);
        }
        // A closed terminal lets the change finish, as `nohup` expects.
        #[cfg(unix)]
        let _ = flag::register(signal_hook::consts::SIGHUP, Arc::default());
    }

    pub fn caught(&self) -> Option<i32> {
        match self.caught.load(Ordering::SeqCst) {
            0 => None,
            signal => Some(signal as i32),
        }
    }
}
