//! A child and its descendants as a job, which Windows ends when its handle is closed.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};

use win32job::{ExtendedLimitInfo, Job};

/// Gives the child a hidden console of its own. In ours, Ctrl-C would kill it and forfeit its game.
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub(super) struct Group {
    _job: Job,
}

impl Group {
    /// The child joins the job while it is starting up: `Command` cannot resume a suspended one.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let mut child = command.creation_flags(CREATE_NO_WINDOW).spawn()?;
        // A child that has already ended cannot join, and need not.
        if let Err(error) = job.assign_process(child.as_raw_handle() as isize)
            && child.try_wait()?.is_none()
        {
            child.kill()?;
            return Err(error.into());
        }
        Ok((child, Self { _job: job }))
    }
}

/// Does nothing, since Windows ends every outside program with this one, however that ends.
pub fn end_outside_programs_on_signals() -> io::Result<()> {
    Ok(())
}
