//! Checks that a program keeps the rules of the IR, so that a faulty stage is caught at once.

use super::{ControlFlow, Liveness};
use crate::ir::{
    Base, BinaryOp, Function, Id, Op, Operand, Program, Reg, Stride, Terminator, Ty, UnaryOp,
    VectorOp,
};

type Checked = Result<(), String>;

/// Checks types, and that each register is written before it is read.
///
/// An operand may differ in signedness from what its place calls for, but not in width.
pub fn verify(program: &Program) -> Checked {
    program.functions.values().try_for_each(|function| {
        let checked = Verifier { program, function }.function();
        checked.map_err(|fault| format!("in {}: {fault}", function.name))
    })
}

struct Verifier<'p> {
    program: &'p Program,
    function: &'p Function,
}

impl Verifier<'_> {
    fn function(&self) -> Checked {
        for (id, block) in self.function.blocks.iter() {
            for inst in &block.instructions {
                let place = |fault| format!("{id}: {fault} in {:?}", inst.op);
                self.operation(&inst.op).map_err(place)?;
            }
            let place = |fault| format!("{id}: {fault} in `{}`", block.terminator);
            self.terminator(&block.terminator).map_err(place)?;
        }
        let liveness = Liveness::new(self.function, &ControlFlow::new(self.function));
        let mut inputs = liveness.live_in(Function::ENTRY).iter();
        match inputs.find(|reg| !self.function.parameters.contains(reg)) {
            Some(reg) => Err(format!("{reg} may be read before it is written")),
            None => Ok(()),
        }
    }

    fn operation(&self, op: &Op) -> Checked {
        let index = self.program.target.index_type();
        if let Some(address) = op.address() {
            let exists = match address.base {
                Base::Absolute => address.index.is_some(),
                Base::Global(global) => global.index() < self.program.globals.len(),
                Base::Slot(slot) => slot.index() < self.function.slots.len(),
            };
            require(exists, "an address with no base")?;
            address.index.map_or(Ok(()), |reg| self.fits(reg, index))?;
        }
        match *op {
            Op::Copy { to, from } => self.fits(from, self.scalar(to)?),
            Op::Unary { op, to, from } => {
                let operand = self.scalar(from)?;
                match op {
                    UnaryOp::Negate | UnaryOp::Not => self.fits(to, operand),
                    UnaryOp::Convert => self.scalar(to).map(drop),
                    UnaryOp::CountOnes | UnaryOp::LeadingZeros => {
                        require(!operand.is_a(), "a bit count of an A register")?;
                        self.fits(to, index)
                    }
                }
            }
            Op::Binary {
                op,
                to,
                left,
                right,
            } => {
                let ty = self.scalar(to)?;
                let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
                self.fits(left, ty)?;
                self.fits(right, if is_shift { index } else { ty })
            }
            Op::Checked {
                to, left, right, ..
            } => self.all_fit(&[left, right], &[self.scalar(to)?; 2]),
            Op::Check(check) => self.all_fit(&[check.left, check.right], &[check.ty; 2]),
            Op::AddressOf { to, .. } => self.fits(to, index),
            Op::Load { to, .. } => self.scalar(to).map(drop),
            Op::Store { ty, from, .. } => self.fits(from, ty),
            Op::Call {
                callee,
                ref arguments,
                ref results,
            } => {
                let callee = &self.program.functions[callee];
                let parameters = callee.parameters.iter().map(|&reg| callee.registers[reg]);
                self.all_fit(arguments, &parameters.collect::<Vec<_>>())?;
                self.all_fit(results, &callee.results)
            }
            Op::CallExternal {
                routine,
                ref arguments,
                result,
                ..
            } => {
                let routine = &self.program.assembly.routines[routine];
                self.all_fit(arguments, &routine.parameters)?;
                self.all_fit(result.as_slice(), routine.result.as_slice())
            }
            Op::Intrinsic { argument, .. } => argument.map_or(Ok(()), |argument| match argument {
                Operand::Reg(reg) => self.fits(reg, index),
                Operand::Const(_) => Ok(()),
            }),
            Op::Vector { op, length } => self.fits(length, index).and(self.vector_operation(op)),
            Op::Element { to, vector, lane } => {
                self.scalar(to)?;
                self.fits(vector, Ty::Vector).and(self.fits(lane, index))
            }
        }
    }

    fn vector_operation(&self, op: VectorOp) -> Checked {
        let index = self.program.target.index_type();
        let vectors = |regs: &[Reg]| regs.iter().try_for_each(|&reg| self.fits(reg, Ty::Vector));
        let lanes = |operand| {
            self.fits(operand, Ty::Vector)
                .or(self.fits(operand, Ty::U64))
        };
        match op {
            VectorOp::Load {
                to: data, stride, ..
            }
            | VectorOp::Store {
                from: data, stride, ..
            } => match stride {
                Stride::Linear(step) => vectors(&[data]).and(self.fits(step, index)),
                Stride::Indexed(offsets) => vectors(&[data, offsets]),
            },
            VectorOp::Fill { to, from } => vectors(&[to]).and(lanes(from)),
            VectorOp::Binary {
                to, left, right, ..
            } => vectors(&[to, right]).and(lanes(left)),
            VectorOp::ShiftLeft { to, from, count } | VectorOp::ShiftRight { to, from, count } => {
                vectors(&[to, from]).and(self.fits(count, index))
            }
            VectorOp::CountOnes { to, from } => vectors(&[to, from]),
            VectorOp::Merge {
                to,
                mask,
                chosen,
                otherwise,
            } => {
                vectors(&[to, otherwise])?;
                lanes(chosen).and(self.fits(mask, Ty::U64))
            }
            VectorOp::Test {
                from,
                mask,
                indices,
                ..
            } => vectors(&[from, indices.unwrap_or(from)]).and(self.fits(mask, Ty::U64)),
        }
    }

    fn terminator(&self, terminator: &Terminator) -> Checked {
        let mut targets = terminator.successors().into_iter();
        let blocks = self.function.blocks.len();
        require(targets.all(|to| to.index() < blocks), "no such block")?;
        match *terminator {
            Terminator::Branch {
                ty, left, right, ..
            } => self.all_fit(&[left, right], &[ty, ty]),
            Terminator::Return(ref values) => self.all_fit(values, &self.function.results),
            Terminator::Jump(_) | Terminator::Unreachable => Ok(()),
        }
    }

    fn scalar(&self, reg: Reg) -> Result<Ty, String> {
        let ty = self.function.registers[reg];
        require(ty != Ty::Vector, "a vector for a scalar").map(|()| ty)
    }

    fn all_fit(&self, operands: &[impl Into<Operand> + Copy], types: &[Ty]) -> Checked {
        require(operands.len() == types.len(), "the wrong number of values")?;
        let mut pairs = operands.iter().zip(types);
        pairs.try_for_each(|(&operand, &ty)| self.fits(operand, ty))
    }

    fn fits(&self, operand: impl Into<Operand>, ty: Ty) -> Checked {
        let operand = operand.into();
        let shape = |ty: Ty| (ty.bits(), ty == Ty::Vector);
        let fits = match operand {
            Operand::Reg(reg) => shape(self.function.registers[reg]) == shape(ty),
            Operand::Const(value) => ty != Ty::Vector && ty.wrap(value) == value,
        };
        if fits {
            Ok(())
        } else {
            Err(format!("{operand} is not {ty}"))
        }
    }
}

fn require(holds: bool, fault: &str) -> Checked {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}
