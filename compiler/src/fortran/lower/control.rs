//! Statements.

use super::place::Place;
use super::{Lowerer, WORD, ZERO};
use crate::fortran::tree::{Action, Expr, Kind, Label, Loop, Operator, Statement, Type};
use crate::ir::{BinaryOp, BlockId, Cause, Condition, Operand, Reg, Terminator};

/// The state of a `DO` loop.
#[derive(Clone, Copy)]
pub struct Count {
    /// The value of its variable in the next trip.
    pub next: Reg,
    pub step: Operand,
    /// There is another trip until this is negative.
    pub left: Reg,
    /// What each trip takes from `left`.
    pub pace: Operand,
}

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn statements(&mut self, statements: &'p [Statement]) {
        for statement in statements {
            (self.ir.span, self.temporaries_taken) = (statement.span, 0);
            if !matches!(statement.action, Action::Label(_)) {
                self.mark_statement();
            }
            self.action(&statement.action);
        }
    }

    pub(super) fn label(&mut self, label: Label) -> BlockId {
        *self.labels.entry(label).or_insert_with(|| self.ir.block())
    }

    pub(super) fn fault(&mut self, cause: Cause) {
        self.require((Condition::NotEqual, WORD, ZERO, ZERO), cause);
        self.ir.leave(Terminator::Unreachable);
    }

    fn action(&mut self, action: &'p Action) {
        match action {
            Action::Label(label) if self.unit.jumps.contains_key(label) => {
                let block = self.label(*label);
                self.ir.enter(block);
                self.forget_position();
            }
            Action::Label(_) => {}
            Action::Assign(target, value) => self.assign(target, value),
            Action::Evaluate(Expr {
                kind: Kind::Call(call),
                ..
            }) => _ = self.call(call, Type::Integer),
            Action::Evaluate(value) => _ = self.word(value),
            Action::GoTo(label) => {
                let block = self.label(*label);
                self.ir.jump(block);
            }
            Action::Switch(value, cases) => {
                let (value, after) = (self.word(value), self.ir.block());
                self.switch(value, cases, after);
                self.ir.enter(after);
            }
            Action::If(condition, then, otherwise) => {
                let [other, after] = [(); 2].map(|()| self.ir.block());
                self.jump_if(condition, false, other);
                self.statements(then);
                self.ir.terminate(Terminator::Jump(after), other);
                self.statements(otherwise);
                self.ir.enter(after);
            }
            Action::Do(head) => self.do_loop(head),
            Action::Return(number) => {
                if let Some(number) = number {
                    let number = self.word(number);
                    self.ir.assign(self.outcome, number);
                }
                self.ir.jump(self.exit);
            }
            Action::Fault(cause) => self.fault(Cause::Stated(cause)),
        }
    }

    /// A binary search, of cases that are in rising order.
    fn switch(&mut self, value: Operand, cases: &[(i64, Label)], otherwise: BlockId) {
        const MOST_IN_LINE: usize = 3;
        if cases.len() > MOST_IN_LINE {
            let ((low, high), above) = (cases.split_at(cases.len() / 2), self.ir.block());
            let margin = self.scalar(BinaryOp::Subtract, WORD, value, Operand::Const(high[0].0));
            self.ir.unless((Condition::Less, WORD, margin, ZERO), above);
            self.switch(value, low, otherwise);
            self.ir.enter(above);
            return self.switch(value, high, otherwise);
        }
        for &(case, label) in cases {
            let block = self.label(label);
            self.ir.unless(
                (Condition::NotEqual, WORD, value, Operand::Const(case)),
                block,
            );
        }
        self.ir.jump(otherwise);
    }

    fn do_loop(&mut self, head: &'p Loop) {
        let (span, ty) = (self.ir.span, head.first.ty);
        let (count, [finish, top, done]) = (self.count(head), [(); 3].map(|()| self.ir.block()));
        let has_trips = (Condition::GreaterOrEqual, WORD, count.left.into(), ZERO);
        self.ir.unless(has_trips, finish);
        self.fast_loop(head, count, finish);

        self.ir.span = span;
        let variable = self.place(&head.variable);
        self.write(variable, 0, count.next.into());
        self.ir.enter(top);
        self.forget_position();
        self.statements(&head.body);
        self.ir.span = span;
        self.mark_statement();
        let before = self.read(variable, 0);
        let after = self.apply(Operator::Add, ty, before, count.step);
        self.write(variable, 0, after);
        // With a constant limit to compare with, the optimiser knows the variable's range.
        let is_over = match (head.limit.as_word(), count.step, variable) {
            (Some(limit), Operand::Const(step), Place::Variable(_)) if ty == Type::Integer => {
                let beyond = if step > 0 {
                    Condition::Greater
                } else {
                    Condition::Less
                };
                (beyond, WORD, self.read(variable, 0), Operand::Const(limit))
            }
            _ => {
                self.ir.update(BinaryOp::Subtract, count.left, count.pace);
                (Condition::Less, WORD, count.left.into(), ZERO)
            }
        };
        self.ir.unless(is_over, top);
        self.ir.terminate(Terminator::Jump(done), finish);
        self.write(variable, 0, count.next.into());
        self.ir.enter(done);
    }

    /// An integer loop counts down the distance to its limit, which needs no division.
    fn count(&mut self, head: &'p Loop) -> Count {
        let (ty, one) = (head.first.ty, Operand::Const(1));
        let [first, limit, step] = [&head.first, &head.limit, &head.step].map(|it| self.word(it));
        self.check(
            (Condition::NotEqual, WORD, step, ZERO),
            Cause::Stated("the step of this loop is zero"),
        );
        let distance = self.apply(Operator::Subtract, ty, limit, first);
        let (left, pace) = match step {
            _ if ty == Type::Real => {
                let reach = self.apply(Operator::Add, ty, distance, step);
                let trips = self.apply(Operator::Divide, ty, reach, step);
                let trips = self.fix(trips);
                (self.integer(BinaryOp::Subtract, trips, one), one)
            }
            Operand::Const(1..) => (distance, step),
            Operand::Const(_) => [distance, step]
                .map(|it| self.integer(BinaryOp::Subtract, ZERO, it))
                .into(),
            Operand::Reg(_) => [distance, step]
                .map(|it| self.with_sign(ty, it, step))
                .into(),
        };
        Count {
            next: self.ir.copy(WORD, first),
            step,
            left: self.ir.copy(WORD, left),
            pace,
        }
    }
}
