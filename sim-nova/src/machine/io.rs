//! Input-output instructions and interrupts.

use super::Machine;
use crate::address::Address;
use crate::cpu::Interrupts;
use crate::devices::{Buffer, Flags};
use crate::execute::follow_chain;
use crate::fault::{FaultKind, Stop};
use crate::isa::{Instruction, Mode, PAGE_ZERO_WORDS, Pulse, Test, Transfer, code};
use crate::memory::Store;

const INTERRUPT_RETURN: Address = Address::new(0);
const INTERRUPT_VECTOR: Address = Address::new(1);

impl Machine {
    pub(super) fn io(&mut self, instruction: Instruction) -> Option<Stop> {
        self.now += self.timing.io(instruction);
        self.advance_pc();
        let (keyboard, printed) = (
            self.bus.console.keyboard.state,
            self.bus.console.printer.paper.len(),
        );
        match (Transfer::of(instruction.0), instruction.device()) {
            (Transfer::Skp, device) => self.skip_on_flag(device, Test::of(instruction.0)),
            (transfer, code::CPU) => return self.cpu_function(transfer, instruction),
            (transfer, device) => self.transfer(transfer, device, instruction),
        }
        let console = &self.bus.console;
        let stop = console.stops_on_output && console.printer.paper.len() > printed;
        if console.keyboard.state != keyboard {
            self.device_changed(code::TTI);
        }
        stop.then_some(Stop::Output)
    }

    fn advance_pc(&mut self) {
        self.cpu.registers.pc = self.cpu.registers.pc.offset(1);
    }

    /// Whether the next instruction is `JMP .-1`, in either of its forms.
    fn jumps_back(&self) -> bool {
        let pc = self.cpu.registers.pc;
        let word = self.read(pc);
        word == Mode::Relative.bits() | 0o377
            || word < PAGE_ZERO_WORDS && word == pc.offset(-1).value()
    }

    fn skip_on_flag(&mut self, code: u8, test: Test) {
        let waits = self.jumps_back();
        if waits
            && code == code::TTO
            && matches!(test, Test::Done | Test::NotBusy)
            && self.bus.console.printer.hurry()
        {
            self.device_changed(code);
        }
        let (busy, done) = match self.bus.device(code) {
            Some(device) => {
                device.observe();
                (device.flags().is_busy(), *device.flags() == Flags::Done)
            }
            // The processor's Done would be power failure.
            None => (code == code::CPU && self.interrupts_on(), false),
        };
        let skips = match test {
            Test::Busy => busy,
            Test::NotBusy => !busy,
            Test::Done => done,
            Test::NotDone => !done,
        };
        if skips {
            self.now += self.timing.io_skip_taken;
            self.advance_pc();
        } else if waits {
            self.watch.look_now();
        }
    }

    fn transfer(&mut self, transfer: Transfer, code: u8, instruction: Instruction) {
        let ac = &mut self.cpu.registers.ac[instruction.ac()];
        let is_input = matches!(transfer, Transfer::Dia | Transfer::Dib | Transfer::Dic);
        let Some(device) = self.bus.device(code) else {
            if is_input {
                *ac = 0;
            }
            return;
        };
        match transfer {
            Transfer::Dia => *ac = device.input(Buffer::A),
            Transfer::Dib => *ac = device.input(Buffer::B),
            Transfer::Dic => *ac = device.input(Buffer::C),
            Transfer::Doa => device.output(Buffer::A, *ac),
            Transfer::Dob => device.output(Buffer::B, *ac),
            Transfer::Doc => device.output(Buffer::C, *ac),
            Transfer::Nio | Transfer::Skp => {}
        }
        let pulse = Pulse::of(instruction.0);
        match pulse {
            Pulse::Start => device.start(self.now),
            Pulse::Clear => device.clear(),
            Pulse::None | Pulse::Special => {}
        }
        // Waiting loops often pulse the keyboard to no effect, so the caller looks for a change.
        if code != code::TTI && !(is_input && pulse == Pulse::None) {
            self.device_changed(code);
        }
    }

    fn device_changed(&mut self, code: u8) {
        if matches!(code, code::MCAT | code::MCAR) {
            return self.adapter_changed();
        }
        self.bus.refresh();
        if code == code::RTC {
            self.watch.note_event();
        } else {
            self.watch.note_activity(self.now);
        }
    }

    /// The instructions of device 77.
    fn cpu_function(&mut self, transfer: Transfer, instruction: Instruction) -> Option<Stop> {
        let ac = &mut self.cpu.registers.ac[instruction.ac()];
        match transfer {
            Transfer::Dia => *ac = self.switches,
            Transfer::Dib => *ac = self.bus.acknowledge(self.cpu.mask).into(),
            Transfer::Dob => self.cpu.mask = *ac,
            // It is the C pulse of IORST, and not the reset, that turns interrupts off.
            Transfer::Dic => {
                self.bus.reset();
                self.cpu.mask = 0;
                self.disturb();
            }
            Transfer::Doc => {
                self.booting = false;
                self.disturb();
            }
            Transfer::Nio | Transfer::Doa | Transfer::Skp => {}
        }
        match Pulse::of(instruction.0) {
            Pulse::Start => self.cpu.interrupts = Interrupts::Enabling,
            Pulse::Clear => self.cpu.interrupts = Interrupts::Off,
            Pulse::None | Pulse::Special => {}
        }
        (transfer == Transfer::Doc).then_some(Stop::Halt)
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.cpu.interrupts == Interrupts::On && self.bus.requests & !self.cpu.mask != 0
    }

    /// Saves the program counter in location 0 and jumps through location 1.
    pub(super) fn enter_interrupt(&mut self) -> Result<(), FaultKind> {
        self.watch.note_event();
        self.bus.acknowledge(self.cpu.mask);
        self.memory
            .write(INTERRUPT_RETURN, self.cpu.registers.pc.value());
        let began = self.now;
        let handler = follow_chain(
            &mut self.memory,
            INTERRUPT_VECTOR,
            &self.timing,
            &mut self.now,
        );
        // The entry time includes the first indirect level.
        self.now = began + self.timing.interrupt + (self.now - began - self.timing.indirect);
        self.cpu.registers.pc = handler.ok_or(FaultKind::EndlessInterruptVector)?;
        self.cpu.interrupts = Interrupts::Off;
        Ok(())
    }
}
