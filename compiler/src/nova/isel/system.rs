//! Calls, returns, and input and output.

use super::{A, Selector};
use crate::ir::{Buffer, Cause, Intrinsic, Operand, Pulse};
use crate::nova::auto_index::CURSOR;
use crate::nova::code::Function::Sub;
use crate::nova::code::Skip::Skp;
use crate::nova::code::{ACCUMULATORS, Flag, Instruction, Io, LINK, Label, Place, Word};
use crate::nova::pattern::{ANY_AC, Constraint, Exit, OperandKind, Pattern, Value};
use crate::nova::runtime::Libcall;

const KEYBOARD: u8 = 0o10;
const PRINTER: u8 = 0o11;
const CPU: u8 = 0o77;

/// The customary polling loop, which simulators recognise as idle.
fn wait(flag: Flag, until: bool, device: u8) -> [Instruction; 2] {
    [
        Instruction::Io(Io::Skip(flag, until), device),
        Instruction::Jmp(Place::Previous),
    ]
}

impl Selector<'_> {
    pub(super) fn call(&mut self, callee: Label, arguments: &[Operand], result: Option<Value>) {
        let clobbered = match callee {
            Label::Function(function) => self.context.clobbers[function] | 1 << LINK,
            _ => ANY_AC,
        };
        let constraints = (0..ACCUMULATORS).filter_map(|ac| {
            let input = arguments.get(ac).map(|&argument| self.value(argument));
            let kind = match result {
                Some(_) if ac == 0 => OperandKind::Def,
                _ if clobbered >> ac & 1 == 1 => OperandKind::Clobber,
                _ => input.map(|_| OperandKind::Use)?,
            };
            Some(Constraint {
                input,
                kind,
                ..Constraint::scratch().only_in(ac)
            })
        });
        let pattern = Pattern::new(Vec::from_iter(constraints), [Instruction::Jsr(callee)]);
        self.perform(result, [pattern]);
        self.sums.clear();
    }

    pub(super) fn leave(&mut self, operands: &[Operand]) -> Exit {
        let mut values: Vec<Value> = operands
            .iter()
            .map(|&operand| self.value(operand))
            .collect();
        let is_main = self.id == self.context.program.entry;
        let link = if is_main { None } else { values.pop() };
        let result: Vec<Constraint> = values
            .iter()
            .map(|&value| Constraint::read(value).only_in(0))
            .collect();
        let Some(link) = link else {
            let exit = Instruction::jump(Label::Runtime(Libcall::Exit));
            self.perform(None, [Pattern::new(result, [exit])]);
            return Exit::Leave;
        };
        let back = Instruction::Jmp(Place::Indexed(result.len(), Word::number(0)));
        let direct = Pattern::new([&result[..], &[Constraint::base(link)]].concat(), [back]);
        let through = Instruction::Jmp(Place::Through(Label::Variable(link).into()));
        self.perform(
            None,
            [
                direct,
                Pattern::new(result, [through]).finding_in_memory(link),
            ],
        );
        Exit::Leave
    }

    pub(super) fn unreachable(&mut self) -> Exit {
        let trap = (self.context.program).trap(Cause::Unreachable(None), self.span);
        self.perform(None, [Pattern::new([], [Instruction::Halt(trap)])]);
        Exit::Leave
    }

    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        argument: Option<Operand>,
        result: Option<Value>,
    ) {
        let constraint = match argument {
            Some(argument) => Some(Constraint::read(self.value(argument))),
            None => result.map(|_| Constraint::result()),
        };
        let flag = |flag, device| {
            let (zero, one) = (
                Sub.of(A, A).skip(Skp),
                Instruction::constant(A, Word::number(1)),
            );
            vec![
                Instruction::Io(Io::Skip(flag, true), device),
                zero.into(),
                one,
            ]
        };
        let cursor = Word::number(CURSOR as i16);
        let code = match intrinsic {
            Intrinsic::PutChar => {
                let print = Instruction::Io(Io::Out(A, Buffer::A, Some(Pulse::Start)), PRINTER);
                [&wait(Flag::Busy, false, PRINTER)[..], &[print]].concat()
            }
            Intrinsic::Statement => {
                self.perform(None, [Pattern::new([], [Instruction::Nothing])]);
                return;
            }
            Intrinsic::Probe(probe) => {
                self.perform(None, [Pattern::new([], [Instruction::Probe(probe)])]);
                return;
            }
            Intrinsic::Append => vec![Instruction::Sta(A, Place::Through(cursor))],
            Intrinsic::SetCursor => vec![Instruction::Sta(A, Place::At(cursor))],
            Intrinsic::Cursor => vec![Instruction::Lda(A, Place::At(cursor))],
            Intrinsic::GetChar => return self.get_char(result),
            Intrinsic::CharWaiting => flag(Flag::Done, KEYBOARD),
            Intrinsic::Clock => vec![Instruction::Lda(
                A,
                Place::At(Label::Runtime(Libcall::Clock).into()),
            )],
            Intrinsic::Switches => vec![Instruction::Io(Io::In(A, Buffer::A, None), CPU)],
            Intrinsic::DeviceRead(device, buffer) => {
                vec![Instruction::Io(Io::In(A, buffer, None), device)]
            }
            Intrinsic::DeviceWrite(device, buffer) => {
                vec![Instruction::Io(Io::Out(A, buffer, None), device)]
            }
            Intrinsic::DevicePulse(device, pulse) => {
                vec![Instruction::Io(Io::Pulse(pulse), device)]
            }
            Intrinsic::DeviceBusy(device) => flag(Flag::Busy, device),
            Intrinsic::DeviceDone(device) => flag(Flag::Done, device),
            Intrinsic::DeviceWait(device) => wait(Flag::Done, true, device).into(),
            Intrinsic::CpuNumber
            | Intrinsic::Acquire(_)
            | Intrinsic::Release(_)
            | Intrinsic::Request
            | Intrinsic::OrderVectors
            | Intrinsic::Synchronise
            | Intrinsic::SwitchTask => {
                unreachable!("the front end refuses the Cray's built-ins on the Nova")
            }
        };
        self.perform(
            result,
            [Pattern::new(
                [constraint.unwrap_or(Constraint::scratch())],
                code,
            )],
        );
    }

    fn get_char(&mut self, result: Option<Value>) {
        let key = self.temporary();
        let read = Instruction::Io(Io::In(A, Buffer::A, Some(Pulse::Clear)), KEYBOARD);
        let code = wait(Flag::Done, true, KEYBOARD).into_iter().chain([read]);
        self.perform(Some(key), [Pattern::new([Constraint::result()], code)]);
        if let Some(result) = result {
            let without_parity = self.number(0o177);
            self.and(result, key, without_parity);
        }
    }
}
