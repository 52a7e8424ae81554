//! What lies outside the program: the console, the clocks and the semaphores.

use std::collections::VecDeque;

use super::{Fallible, Stop, fault};
use crate::ir::Intrinsic;
use crate::target::Target;

/// About how many steps a Nova takes in a hundredth of a second.
const STEPS_PER_TICK: u64 = 4096;

pub struct World {
    target: Target,
    keys: VecDeque<u8>,
    pub printed: String,
    semaphores: u32,
}

impl World {
    pub fn new(target: Target, input: &str) -> Self {
        let typed = input.replace("\r\n", "\r").replace('\n', "\r");
        Self {
            target,
            keys: typed.into_bytes().into(),
            printed: String::new(),
            semaphores: 0,
        }
    }

    /// Returns the intrinsic's result, or zero if it has none.
    pub fn perform(&mut self, intrinsic: Intrinsic, argument: i64, steps: u64) -> Fallible<i64> {
        match intrinsic {
            Intrinsic::PutChar => self.printed.push(char::from(argument as u8 & 0x7f)),
            Intrinsic::GetChar => {
                let key = self.keys.pop_front().ok_or(Stop::EndOfInput)?;
                return Ok((key & 0x7f).into());
            }
            Intrinsic::Clock => {
                return Ok(match self.target {
                    Target::Nova => steps / STEPS_PER_TICK,
                    Target::Cray => steps,
                } as i64);
            }
            Intrinsic::DeviceWait(device) => {
                return fault(format!("device {device:o} is not on the bus"));
            }
            Intrinsic::Acquire(number) if self.semaphores & (1 << number) != 0 => {
                return fault(format!("deadlock on semaphore {number}"));
            }
            Intrinsic::Acquire(number) => self.semaphores |= 1 << number,
            Intrinsic::Release(number) => self.semaphores &= !(1 << number),
            Intrinsic::Request | Intrinsic::SwitchTask => {
                return fault("the interpreter has no front end and no tasks");
            }
            Intrinsic::OrderVectors | Intrinsic::Synchronise => {}
            Intrinsic::Append | Intrinsic::SetCursor | Intrinsic::Cursor => {
                unreachable!("only the Nova's back end makes {intrinsic:?}")
            }
            // No key is typed ahead, so a program that looks for one is not interrupted.
            Intrinsic::CharWaiting
            | Intrinsic::Switches
            | Intrinsic::DeviceRead(..)
            | Intrinsic::DeviceWrite(..)
            | Intrinsic::DevicePulse(..)
            | Intrinsic::DeviceBusy(_)
            | Intrinsic::DeviceDone(_)
            | Intrinsic::CpuNumber
            | Intrinsic::Statement
            | Intrinsic::Probe(_) => {}
        }
        Ok(0)
    }
}
