//! What a host needs to run guest code natively, or to build an image from it. Not for guests.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::time::{Duration, Instant};

/// The console of a guest that runs natively.
pub trait Terminal {
    /// Shows one character.
    fn put(&mut self, character: u8);

    /// Waits for a key. `None` means that no more will come, and ends the guest.
    fn get(&mut self) -> Option<u8>;

    /// Whether the guest should see a key if it looks now.
    fn key_waiting(&mut self) -> bool;
}

/// The contents of one `Generated` table, for the guest compiler.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GeneratedWords {
    /// The name of the `static`, without its module.
    pub name: &'static str,
    /// Every word in order: element by element, and the fields of each as declared.
    pub words: Vec<i64>,
}

/// Runs `guest` on this thread with `terminal` as its console.
///
/// Returns `None` if the guest asked for a key after the last one.
pub fn run<R>(terminal: impl Terminal + 'static, guest: impl FnOnce() -> R) -> Option<R> {
    let outer = TERMINAL.replace(Some(Box::new(terminal)));
    let outcome = panic::catch_unwind(AssertUnwindSafe(guest));
    TERMINAL.set(outer);
    match outcome {
        Ok(result) => Some(result),
        Err(cause) if cause.is::<EndOfInput>() => None,
        Err(cause) => panic::resume_unwind(cause),
    }
}

/// Runs `guest`, typing `input` as it asks for it, and returns what it printed.
///
/// Line ends are `\n` in both. No key is ever typed ahead, so a guest that looks for one while it
/// works is not interrupted.
pub fn transcript<R>(input: &str, guest: impl FnOnce() -> R) -> String {
    let printed = Rc::new(RefCell::new(String::new()));
    let script = Script {
        keys: input.replace('\n', "\r").into_bytes().into(),
        printed: Rc::clone(&printed),
    };
    run(script, guest);
    printed.take().replace("\r\n", "\n")
}

struct Script {
    keys: VecDeque<u8>,
    printed: Rc<RefCell<String>>,
}

impl Terminal for Script {
    fn put(&mut self, character: u8) {
        self.printed.borrow_mut().push(char::from(character));
    }

    fn get(&mut self) -> Option<u8> {
        self.keys.pop_front()
    }

    fn key_waiting(&mut self) -> bool {
        false
    }
}

/// Unwinds a guest that would otherwise wait for ever, as a real one does when nobody types.
struct EndOfInput;

thread_local! {
    static TERMINAL: RefCell<Option<Box<dyn Terminal>>> = const { RefCell::new(None) };
    static POWER_ON: Instant = Instant::now();
}

pub(crate) fn with_terminal<R>(action: impl FnOnce(&mut dyn Terminal) -> R) -> R {
    TERMINAL.with_borrow_mut(|terminal| {
        let terminal = terminal.as_deref_mut();
        action(terminal.expect("a guest that uses the console must run under `host::run`"))
    })
}

pub(crate) fn wait_for_key() -> u8 {
    with_terminal(|terminal| terminal.get())
        .unwrap_or_else(|| panic::resume_unwind(Box::new(EndOfInput)))
}

/// Host time since the guest first looked at a clock.
pub(crate) fn uptime() -> Duration {
    POWER_ON.with(Instant::elapsed)
}

#[cfg(test)]
mod tests {
    use super::transcript;
    use crate::nova::{get_char, print, print_number, put_char};

    #[test]
    fn a_guest_ends_when_its_input_does() {
        let echo = || {
            print_number(-12);
            print("\n");
            loop {
                put_char(get_char() + 1);
            }
        };
        assert_eq!(transcript("HAL", echo), "-12\nIBM");
    }
}
