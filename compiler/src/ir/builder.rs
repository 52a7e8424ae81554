//! Writing a function's IR, one instruction after another.

use super::{
    Address, BinaryOp, Block, BlockId, Check, Condition, Function, FunctionId, Inst, Intrinsic, Op,
    Operand, Reg, Region, Terminator, Trap, Ty, UnaryOp,
};
use crate::source::Span;

pub struct Builder {
    pub function: Function,
    /// The source of what is being written.
    pub span: Span,
    /// Whether what is being written serves only a check.
    pub is_in_check: bool,
    current: BlockId,
}

/// A comparison of two operands of one type.
pub type Test = (Condition, Ty, Operand, Operand);

impl Builder {
    /// Starts writing in the entry block.
    pub fn new(function: Function) -> Self {
        Self {
            span: function.span,
            function,
            is_in_check: false,
            current: Function::ENTRY,
        }
    }

    /// Writes a function again, with whatever `replace` emits for each operation, given its place.
    pub fn rewrite(
        function: &mut Function,
        mut replace: impl FnMut(&mut Self, (BlockId, usize), Op),
    ) {
        let placeholder = Function::new(String::new(), function.span, function.inlining);
        let mut builder = Self::new(std::mem::replace(function, placeholder));
        for id in builder.function.blocks.ids() {
            let empty = Block::ending_in(Terminator::Unreachable, builder.span);
            let block = std::mem::replace(&mut builder.function.blocks[id], empty);
            builder.current = id;
            for (index, inst) in block.instructions.into_iter().enumerate() {
                builder.span = inst.span;
                replace(&mut builder, (id, index), inst.op);
            }
            builder.span = block.terminator_span;
            builder.terminate(block.terminator, id);
        }
        *function = builder.finish();
    }

    pub fn finish(self) -> Function {
        self.function
    }

    pub fn register(&mut self, ty: Ty) -> Reg {
        self.function.registers.push(ty)
    }

    pub fn parameter(&mut self, ty: Ty) -> Reg {
        let parameter = self.register(ty);
        self.function.parameters.push(parameter);
        parameter
    }

    pub fn block(&mut self) -> BlockId {
        self.function
            .blocks
            .push(Block::ending_in(Terminator::Unreachable, self.span))
    }

    fn marked_span(&self) -> Span {
        match self.is_in_check {
            true => self.span.for_check(),
            false => self.span,
        }
    }

    pub fn emit(&mut self, op: Op) {
        let span = self.marked_span();
        let block = &mut self.function.blocks[self.current];
        block.instructions.push(Inst { op, span });
    }

    /// Marks all that `write` emits as part of a check.
    pub fn as_check<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_in_check, true);
        let result = write(self);
        self.is_in_check = outer;
        result
    }

    /// Traps unless the test holds.
    pub fn check(&mut self, (condition, ty, left, right): Test, trap: Trap) {
        if let (Operand::Const(left), Operand::Const(right)) = (left, right)
            && condition.holds(ty, left, right)
        {
            return;
        }
        let op = Op::Check(Check {
            condition,
            ty,
            left,
            right,
            trap,
        });
        let span = self.span.for_check();
        let block = &mut self.function.blocks[self.current];
        block.instructions.push(Inst { op, span });
    }

    /// Emits the instruction that `op` makes for a fresh register.
    pub fn define(&mut self, ty: Ty, op: impl FnOnce(Reg) -> Op) -> Reg {
        let to = self.register(ty);
        self.emit(op(to));
        to
    }

    pub fn copy(&mut self, ty: Ty, from: Operand) -> Reg {
        self.define(ty, |to| Op::Copy { to, from })
    }

    pub fn assign(&mut self, to: Reg, from: Operand) {
        self.emit(Op::Copy { to, from });
    }

    pub fn in_register(&mut self, ty: Ty, operand: Operand) -> Reg {
        operand.reg().unwrap_or_else(|| self.copy(ty, operand))
    }

    pub fn unary(&mut self, op: UnaryOp, from_ty: Ty, ty: Ty, operand: Operand) -> Operand {
        let from = self.in_register(from_ty, operand);
        self.define(ty, |to| Op::Unary { op, to, from }).into()
    }

    pub fn convert(&mut self, from: Ty, to: Ty, operand: Operand) -> Operand {
        match operand {
            _ if from == to => operand,
            Operand::Const(value) if to.wrap(value) == value => operand,
            _ => self.unary(UnaryOp::Convert, from, to, operand),
        }
    }

    pub fn binary(&mut self, op: BinaryOp, ty: Ty, left: Operand, right: Operand) -> Operand {
        self.define(ty, |to| Op::Binary {
            op,
            to,
            left,
            right,
        })
        .into()
    }

    /// `to = to op right`.
    pub fn update(&mut self, op: BinaryOp, to: Reg, right: Operand) {
        self.emit(Op::Binary {
            op,
            to,
            left: to.into(),
            right,
        });
    }

    pub fn address_of(&mut self, ty: Ty, address: Address) -> Operand {
        self.define(ty, |to| Op::AddressOf { to, address }).into()
    }

    pub fn load(&mut self, ty: Ty, address: Address, region: Region) -> Reg {
        self.define(ty, |to| Op::Load {
            to,
            address,
            region,
        })
    }

    /// An intrinsic that has no result.
    pub fn effect(&mut self, intrinsic: Intrinsic, argument: Option<Operand>) {
        self.emit(Op::Intrinsic {
            intrinsic,
            argument,
            result: None,
        });
    }

    pub fn call(&mut self, callee: FunctionId, arguments: Vec<Operand>, types: &[Ty]) -> Vec<Reg> {
        let results = Vec::from_iter(types.iter().map(|&ty| self.register(ty)));
        self.emit(Op::Call {
            callee,
            arguments,
            results: results.clone(),
        });
        results
    }

    /// Has the last operation put its result in `to` instead, which spares a vector's copy.
    pub fn retarget(&mut self, to: Reg) {
        let last = self.function.blocks[self.current].instructions.last_mut();
        *last
            .expect("there has been an operation")
            .op
            .definitions_mut()[0] = to;
    }

    /// Ends the current block, and goes on writing in `next`.
    pub fn terminate(&mut self, terminator: Terminator, next: BlockId) {
        let span = self.marked_span();
        let block = &mut self.function.blocks[self.current];
        (block.terminator, block.terminator_span) = (terminator, span);
        self.current = next;
    }

    /// Ends the current block. Whatever is written next is never reached.
    pub fn leave(&mut self, terminator: Terminator) {
        let unreachable = self.block();
        self.terminate(terminator, unreachable);
    }

    pub fn jump(&mut self, target: BlockId) {
        self.leave(Terminator::Jump(target));
    }

    /// Falls into `block`, and goes on writing there.
    pub fn enter(&mut self, block: BlockId) {
        self.terminate(Terminator::Jump(block), block);
    }

    /// Emits a branch that falls through if the test holds, and goes to `otherwise` if not.
    pub fn unless(&mut self, (condition, ty, left, right): Test, otherwise: BlockId) {
        let then = self.block();
        self.terminate(
            Terminator::Branch {
                condition,
                ty,
                left,
                right,
                then,
                otherwise,
                probability: None,
            },
            then,
        );
    }

    /// Does what `then` writes only if the test holds.
    pub fn when(&mut self, test: Test, then: impl FnOnce(&mut Self)) {
        let after = self.block();
        self.unless(test, after);
        then(self);
        self.enter(after);
    }
}
