//! Holds a program to its `RECURSION_LIMIT`, by counting the active calls of recursive functions.

use crate::analysis::{CallGraph, Range};
use crate::ir::Operand::Const;
use crate::ir::{
    Address, Base, BinaryOp, Builder, Cause, Condition, Function, Global, Inst, Op, Operand,
    Program, Region, Storage, Trap, Ty,
};

/// Adds the counter. This runs before the optimiser, so that the calls counted are those of the
/// source.
pub fn count_recursion(program: &mut Program) {
    let Some(limit) = program.recursion_limit.filter(|_| program.is_checked) else {
        return;
    };
    let calls = CallGraph::new(program);
    let depth = program.globals.push(Global {
        name: "runtime::depth".to_owned(),
        span: program.functions[program.entry].span,
        words: 1,
        storage: Storage::Private,
        fields: Vec::new(),
    });
    let counter = Counter {
        address: Address::of(Base::Global(depth)),
        ty: program.target.index_type(),
        limit,
    };
    for id in program.functions.ids() {
        let function = &mut program.functions[id];
        function.separate_entry();
        Builder::rewrite(function, |ir, _, op| match op {
            Op::Call { callee, .. } if calls.is_recursive(callee) => counter.around(ir, op),
            _ => ir.emit(op),
        });
        if id == program.entry {
            let (op, span) = (counter.store(Const(0)), function.span.for_check());
            function.blocks[Function::ENTRY].instructions = vec![Inst { op, span }];
        }
    }
}

/// The word that counts active calls.
struct Counter {
    address: Address,
    ty: Ty,
    limit: u32,
}

impl Counter {
    fn around(&self, ir: &mut Builder, call: Op) {
        let trap = Trap {
            cause: Cause::RecursionLimit(self.limit),
            place: Some(ir.span),
        };
        let most = Range::of(self.ty).high.min(self.limit.into()) as i64;
        ir.as_check(|ir| {
            let before = self.step(ir, BinaryOp::Add);
            ir.check((Condition::Less, self.ty, before, Const(most)), trap);
        });
        ir.emit(call);
        ir.as_check(|ir| self.step(ir, BinaryOp::Subtract));
    }

    /// Adds or subtracts one, and returns the count as it was.
    fn step(&self, ir: &mut Builder, op: BinaryOp) -> Operand {
        let before = ir.define(self.ty, |to| Op::Load {
            to,
            address: self.address,
            region: Region::Unknown,
        });
        let after = ir.binary(op, self.ty, before.into(), Const(1));
        ir.emit(self.store(after));
        before.into()
    }

    fn store(&self, from: Operand) -> Op {
        Op::Store {
            ty: self.ty,
            from,
            address: self.address,
            region: Region::Unknown,
        }
    }
}
