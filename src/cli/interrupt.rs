//! Control-C and `kill` during a run. They are held back until the program's files are safe.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use super::{Failure, Outcome};

#[derive(Default)]
pub struct Interrupt {
    is_raised: Arc<AtomicBool>,
    signal: Arc<AtomicUsize>,
    /// Whether the next signal ends the process at once.
    is_fatal: Arc<AtomicBool>,
}

impl Interrupt {
    /// From now on a signal only sets the flag, but for a second Control-C.
    pub fn hold(&self) -> Outcome {
        let register = || {
            for signal in [SIGINT, SIGTERM] {
                flag::register_conditional_default(signal, Arc::clone(&self.is_fatal))?;
                flag::register_usize(signal, Arc::clone(&self.signal), signal as usize)?;
                flag::register(signal, self.flag())?;
            }
            flag::register(SIGINT, Arc::clone(&self.is_fatal)).map(drop)
        };
        register()
            .map_err(|error| Failure::usage(format_args!("signals cannot be caught: {error}")))
    }

    pub fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.is_raised)
    }

    /// Ends the process by the signal that came, if one did, so that a shell's loop stops too.
    pub fn release(self) {
        self.is_fatal.store(true, SeqCst);
        if self.is_raised.load(SeqCst) {
            _ = low_level::emulate_default_handler(self.signal.load(SeqCst) as i32);
        }
    }
}
