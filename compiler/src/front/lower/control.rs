//! Conditions, choices and loops.

use super::Lowerer;
use super::place::Place;
use super::value::Value;
use crate::diagnostic::Result;
use crate::front::tree::{ExprId, ForLoop, Kind, Label};
use crate::ir::Operand::Const;
use crate::ir::{BinaryOp, BlockId, Condition, Operand, Terminator, Test};

/// Where `break` and `continue` go.
#[derive(Clone, Copy)]
pub struct Exit {
    pub next_round: BlockId,
    after: BlockId,
    result: Place,
}

impl Lowerer<'_, '_> {
    /// Goes on if the condition is `wanted`, and to `otherwise` if not.
    pub(super) fn require(&mut self, id: ExprId, wanted: bool, otherwise: BlockId) -> Result<()> {
        self.at(id, |this| match (&this.expr(id).kind, wanted) {
            (Kind::Not(operand), _) => this.require(*operand, !wanted, otherwise),
            (Kind::And(left, right), true) | (Kind::Or(left, right), false) => {
                this.require(*left, wanted, otherwise)?;
                this.require(*right, wanted, otherwise)
            }
            (Kind::And(left, right) | Kind::Or(left, right), _) => {
                let decided = this.ir.block();
                this.require(*left, !wanted, decided)?;
                this.require(*right, wanted, otherwise)?;
                this.ir.enter(decided);
                Ok(())
            }
            _ => {
                let test = this.comparison(id, wanted)?;
                this.ir.unless(test, otherwise);
                Ok(())
            }
        })
    }

    /// Evaluates a condition as far as one comparison, which holds if the condition is `wanted`.
    pub(super) fn comparison(&mut self, id: ExprId, wanted: bool) -> Result<Test> {
        let (condition, ty, left, right) = match self.expr(id).kind {
            Kind::Compare(condition, left, right) if self.folded(id)?.is_none() => (
                condition,
                self.ty(left)?,
                self.scalar(left)?,
                self.scalar(right)?,
            ),
            _ => (
                Condition::NotEqual,
                self.index_type(),
                self.scalar(id)?,
                Const(0),
            ),
        };
        let condition = if wanted {
            condition
        } else {
            condition.negated()
        };
        Ok((condition, ty, left, right))
    }

    /// A condition as 1 or 0.
    pub(super) fn truth(&mut self, id: ExprId) -> Result<Operand> {
        let (result, failed, after) = (
            self.ir.register(self.index_type()),
            self.ir.block(),
            self.ir.block(),
        );
        self.require(id, true, failed)?;
        self.ir.assign(result, Const(1));
        self.ir.terminate(Terminator::Jump(after), failed);
        self.ir.assign(result, Const(0));
        self.ir.enter(after);
        Ok(result.into())
    }

    pub(super) fn if_else(
        &mut self,
        condition: ExprId,
        then: ExprId,
        otherwise: Option<ExprId>,
        result: Place,
    ) -> Result<()> {
        let failed = self.ir.block();
        self.require(condition, true, failed)?;
        self.evaluate_into(then, result)?;
        let Some(otherwise) = otherwise else {
            self.ir.enter(failed);
            return Ok(());
        };
        let after = self.ir.block();
        self.ir.terminate(Terminator::Jump(after), failed);
        self.evaluate_into(otherwise, result)?;
        self.ir.enter(after);
        Ok(())
    }

    pub(super) fn labelled(&mut self, label: Label, block: ExprId, result: Place) -> Result<()> {
        let exit = self.open(label, result);
        self.evaluate_into(block, result)?;
        self.ir.enter(exit.after);
        Ok(())
    }

    pub(super) fn plain_loop(&mut self, label: Label, body: ExprId, result: Place) -> Result<()> {
        let exit = self.open(label, result);
        self.ir.enter(exit.next_round);
        self.discard(body)?;
        self.ir
            .terminate(Terminator::Jump(exit.next_round), exit.after);
        Ok(())
    }

    /// Lowers a `for`. The counter never passes the range's ends, so a range may reach its type's
    /// limit.
    pub(super) fn for_loop(&mut self, looping: &ForLoop) -> Result<()> {
        let variable = &self.body.locals[looping.variable];
        let ty = variable.ty.register(self.target, variable.span)?;
        let (start, end) = (self.scalar(looping.start)?, self.scalar(looping.end)?);
        let (first, last, step) = match looping.is_reversed {
            false => (start, end, BinaryOp::Add),
            true => (end, start, BinaryOp::Subtract),
        };
        let counter = self.ir.copy(ty, first);
        let (exit, top) = (self.open(looping.label, Place::Nowhere), self.ir.block());
        let short_of_last = if looping.is_reversed {
            Condition::Greater
        } else {
            Condition::Less
        };
        let has_more = (short_of_last, ty, counter.into(), last);
        let advance = |this: &mut Self| this.ir.update(step, counter, Const(1));

        if looping.is_inclusive {
            self.ir
                .unless((Condition::LessOrEqual, ty, start, end), exit.after);
        }
        self.ir.enter(top);
        if !looping.is_inclusive {
            self.ir.unless(has_more, exit.after);
        }
        let advances_first = looping.is_reversed && !looping.is_inclusive;
        if advances_first {
            advance(self);
        }
        self.bind(looping.variable, Value::Scalar(counter.into()))?;
        self.discard(looping.body)?;
        self.ir.enter(exit.next_round);
        if looping.is_inclusive {
            self.ir
                .unless((Condition::NotEqual, ty, counter.into(), last), exit.after);
        }
        if !advances_first {
            advance(self);
        }
        self.ir.terminate(Terminator::Jump(top), exit.after);
        Ok(())
    }

    pub(super) fn break_out(&mut self, label: Label, value: Option<ExprId>) -> Result<()> {
        let exit = self.exits[&label];
        value.map_or(Ok(()), |value| self.evaluate_into(value, exit.result))?;
        self.ir.jump(exit.after);
        Ok(())
    }

    fn open(&mut self, label: Label, result: Place) -> Exit {
        let exit = Exit {
            next_round: self.ir.block(),
            after: self.ir.block(),
            result,
        };
        self.exits.insert(label, exit);
        exit
    }
}
