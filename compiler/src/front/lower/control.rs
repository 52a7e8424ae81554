//! Conditions, choices and loops.

use super::Lowerer;
use super::conversion::constant;
use super::place::Place;
use super::value::Value;
use crate::analysis::Range;
use crate::diagnostic::Result;
use crate::front::constant::Folder;
use crate::front::layout::{Shape, Words};
use crate::front::tree::{ExprId, ForLoop, Kind, Label};
use crate::front::types::Integer;
use crate::ir::Condition::{self, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
use crate::ir::Operand::Const;
use crate::ir::{BinaryOp, BlockId, Operand, Terminator, Test, Ty};

/// Where `break` and `continue` go.
#[derive(Clone, Copy)]
pub struct Exit {
    pub next_round: BlockId,
    after: BlockId,
    result: Place,
}

/// A comparison of two numbers of one or more words.
#[derive(Clone, Copy)]
pub struct Comparison {
    condition: Condition,
    types: Words<Ty>,
    left: Words<Operand>,
    right: Words<Operand>,
}

impl Comparison {
    pub fn new(
        condition: Condition,
        types: Words<Ty>,
        left: Words<Operand>,
        right: Words<Operand>,
    ) -> Self {
        Self {
            condition,
            types,
            left,
            right,
        }
    }

    pub fn negated(self) -> Self {
        let condition = self.condition.negated();
        Self { condition, ..self }
    }

    /// The comparison as one test, if it needs no more.
    pub fn single(self) -> Option<Test> {
        let is_sign = matches!(self.condition, Less | GreaterOrEqual)
            && self.right[..self.right.len() - 1]
                .iter()
                .all(|&word| word == Const(0));
        (self.types.len() == 1 || is_sign).then(|| self.word(self.condition, self.types.len() - 1))
    }

    fn word(self, condition: Condition, at: usize) -> Test {
        (condition, self.types[at], self.left[at], self.right[at])
    }
}

impl Lowerer<'_, '_> {
    /// Goes on if the comparison holds, and to `otherwise` if not.
    pub(super) fn branch(&mut self, comparison: Comparison, otherwise: BlockId) {
        if let Some(test) = comparison.single() {
            return self.ir.unless(test, otherwise);
        }
        let holds = self.ir.block();
        for at in (1..comparison.types.len()).rev() {
            match comparison.condition {
                Equal => self.ir.unless(comparison.word(Equal, at), otherwise),
                Less | LessOrEqual => self.ir.unless(comparison.word(LessOrEqual, at), otherwise),
                Greater | GreaterOrEqual => self
                    .ir
                    .unless(comparison.word(GreaterOrEqual, at), otherwise),
                NotEqual => {}
            }
            if comparison.condition != Equal {
                self.ir.unless(comparison.word(Equal, at), holds);
            }
        }
        self.ir
            .unless(comparison.word(comparison.condition, 0), otherwise);
        self.ir.enter(holds);
    }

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
            (Kind::Matches(subject, pattern), true) => {
                this.require_match(*subject, *pattern, otherwise)
            }
            _ => {
                let comparison = this.comparison(id, wanted)?;
                this.branch(comparison, otherwise);
                Ok(())
            }
        })
    }

    /// Evaluates a condition as far as one comparison, which holds if the condition is `wanted`.
    pub(super) fn comparison(&mut self, id: ExprId, wanted: bool) -> Result<Comparison> {
        let index = Words::one(self.index_type());
        let comparison = match self.expr(id).kind {
            Kind::Compare(condition, left, right) if self.expr(left).ty.is_float() => {
                self.float_comparison(condition, left, right)?
            }
            Kind::Compare(condition, left, right) if Folder::new(self.body).value(id).is_err() => {
                let (types, left, right) = if self
                    .small_range(left)
                    .and(self.small_range(right))
                    .is_some()
                {
                    (index, self.number(left)?.words, self.number(right)?.words)
                } else if self
                    .cast_to_size(left)
                    .or(self.cast_to_size(right))
                    .is_some()
                {
                    (
                        self.widths().numeric(Integer::U64).types,
                        self.as_u64(left)?,
                        self.as_u64(right)?,
                    )
                } else {
                    (
                        self.numeric(left).types,
                        self.words(left)?,
                        self.words(right)?,
                    )
                };
                Comparison::new(condition, types, left, right)
            }
            _ => Comparison::new(NotEqual, index, self.words(id)?, constant(0, index)),
        };
        Ok(if wanted {
            comparison
        } else {
            comparison.negated()
        })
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

    /// The value of a condition that depends only on types and on how the program is compiled.
    fn decided(&self, condition: ExprId) -> Option<bool> {
        match self.expr(condition).kind {
            Kind::Builtin(question, _) => self.setting(question),
            Kind::Not(operand) => self.decided(operand).map(|truth| !truth),
            Kind::And(left, _) if self.decided(left) == Some(false) => Some(false),
            _ => Folder::new(self.body)
                .number(condition)
                .ok()
                .map(|truth| truth != 0),
        }
    }

    pub(super) fn if_else(
        &mut self,
        condition: ExprId,
        then: ExprId,
        otherwise: Option<ExprId>,
        result: Place,
    ) -> Result<()> {
        // The library serves every integer type, and a branch for other types must cost nothing.
        if self.is_library
            && let Some(truth) = self.decided(condition)
        {
            let taken = if truth { Some(then) } else { otherwise };
            return taken.map_or(Ok(()), |taken| self.evaluate_into(taken, result));
        }
        // The variables of a `let else` outlive it. Its empty `then` has the span of the whole.
        let is_let_else = self.expr(then).span == self.ir.span;
        let (failed, scope) = (self.ir.block(), self.open_scope());
        self.require(condition, true, failed)?;
        self.evaluate_into(then, result)?;
        let bound = self.close_scope(scope);
        let Some(otherwise) = otherwise else {
            self.ir.enter(failed);
            return Ok(());
        };
        let after = self.ir.block();
        self.ir.terminate(Terminator::Jump(after), failed);
        if matches!(self.expr(otherwise).kind, Kind::If { .. }) {
            self.mark_statement(otherwise);
        }
        self.evaluate_into(otherwise, result)?;
        self.ir.enter(after);
        if is_let_else {
            self.resume_scope(bound);
        }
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
        self.begin_round();
        self.mark_statement(body);
        self.discard(body)?;
        self.ir
            .terminate(Terminator::Jump(exit.next_round), exit.after);
        Ok(())
    }

    /// Lowers a `for`. The counter never passes the range's ends, so a range may reach its type's
    /// limit.
    pub(super) fn for_loop(&mut self, looping: &ForLoop) -> Result<()> {
        let ends = self
            .small_range(looping.start)
            .zip(self.small_range(looping.end));
        let small = ends.map(|(start, end)| Range::new(start.low, end.high.max(start.low)));
        let (types, start, end) = match (small, self.shape(looping.start)) {
            (None, Shape::Scalar(types)) => {
                (types, self.words(looping.start)?, self.words(looping.end)?)
            }
            _ => (
                Words::one(self.index_type()),
                self.number(looping.start)?.words,
                self.number(looping.end)?.words,
            ),
        };
        let (first, last, step, short_of_last) = match looping.is_reversed {
            false => (start, end, BinaryOp::Add, Less),
            true => (end, start, BinaryOp::Subtract, Greater),
        };
        let counter = self.copies(types, first);
        let count: Words<Operand> = counter.iter().map(|&word| word.into()).collect();
        let (exit, top) = (self.open(looping.label, Place::Nowhere), self.ir.block());
        let advance = |this: &mut Self| match *counter {
            [only] => this.ir.update(step, only, Const(1)),
            _ => {
                let next = this.sum(step, types, [count, constant(1, types)]);
                this.assign_words(counter, next);
            }
        };

        if looping.is_inclusive {
            self.branch(Comparison::new(LessOrEqual, types, start, end), exit.after);
        }
        self.ir.enter(top);
        if !looping.is_inclusive {
            self.branch(
                Comparison::new(short_of_last, types, count, last),
                exit.after,
            );
        }
        let advances_first = looping.is_reversed && !looping.is_inclusive;
        if advances_first {
            advance(self);
        }
        let variable = small.map_or(Place::Value(Value::of(count)), |range| {
            Place::Small(count[0], range)
        });
        if self.needs_home(looping.variable) {
            let value = self.read(variable, self.layout(looping.start));
            self.bind(looping.variable, value)?;
        } else {
            self.variables.insert(looping.variable, variable);
        }
        let scope = self.open_scope();
        self.reveal(looping.variable);
        self.begin_round();
        self.discard(looping.body)?;
        self.ir.enter(exit.next_round);
        self.end_round(scope);
        if looping.is_inclusive {
            self.branch(Comparison::new(NotEqual, types, count, last), exit.after);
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
