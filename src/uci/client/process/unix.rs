//! A child and its descendants as a process group.

use std::collections::BTreeSet;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use signal_hook::consts::{SIGINT, SIGTERM};

/// The ids of the children that are running. Each leads a process group of its own.
static RUNNING: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());

fn running() -> MutexGuard<'static, BTreeSet<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct Group {
    leader: u32,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let mut running = running();
        let child = command.process_group(0).spawn()?;
        let leader = child.id();
        running.insert(leader);
        Ok((child, Self { leader }))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let mut running = running();
        kill_group(self.leader);
        running.remove(&self.leader);
    }
}

fn kill_group(leader: u32) {
    let _ = killpg(Pid::from_raw(leader.cast_signed()), Signal::SIGKILL);
}

/// Makes an interrupt or a request to terminate end every outside program, and then this one.
/// They are in process groups of their own, so Ctrl-C would not reach them.
pub fn end_outside_programs_on_signals() -> io::Result<()> {
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    thread::spawn(move || {
        for signal in &mut signals {
            // While this is held, no game can start a program or be lost by one's death.
            let running = running();
            running.iter().copied().for_each(kill_group);
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}
