//! Instruction selection: from the IR to patterns.

mod arithmetic;
mod compare;
mod memory;
mod schedule;
mod shift;
mod system;

use std::collections::HashMap;

use super::bounds::{Bounds, OperandBounds};
use super::code::{ACCUMULATORS, Ac, LINK, Label, Word};
use super::near_tables::NearTables;
use super::pattern::{
    AcSet, Constraint, Effect, Exit, Operation, Origin, Pattern, SelectedBlock, Selection, Value,
};
use super::remat::{FixedWord, Kills, Rematerialisation, Source, may_write_memory};
use crate::analysis::{Aliases, ControlFlow, Effects, Place};
use crate::ir::{BlockId, Function, FunctionId, Id, IdVec, Op, Operand, Program, Reg, Terminator};
use crate::pass::{Pass, PassManager};
use crate::source::Span;

/// The first three operands of a pattern.
const A: Ac = 0;
const B: Ac = 1;
const C: Ac = 2;

/// What selection needs to know about the rest of the program.
pub struct Context<'a> {
    pub program: &'a Program,
    pub effects: &'a Effects,
    pub bounds: &'a OperandBounds,
    pub near_tables: &'a NearTables,
    /// The accumulators that a call of each function may change.
    pub clobbers: &'a IdVec<FunctionId, AcSet>,
}

pub fn select(context: &Context<'_>, id: FunctionId, passes: &mut PassManager) -> Selection {
    let function = &context.program.functions[id];
    let before = passes.before(Pass::Isel, function);
    let flow = ControlFlow::new(function);
    let kills = Kills::new(function, &flow);
    let aliases = context.effects.aliases(function);
    let mut selector = Selector {
        context,
        function,
        id,
        remat: Rematerialisation::new(function, &flow, &kills, &aliases),
        aliases,
        kills,
        origins: function.registers.map(|_| Origin::Variable),
        interned: HashMap::new(),
        fixed_words: Vec::new(),
        block: Function::ENTRY,
        position: 0,
        span: function.span,
        operations: Vec::new(),
        sums: Vec::new(),
    };
    for inst in function.instructions() {
        if let Some(word) = FixedWord::touched_by(&inst.op) {
            selector.fixed_word(word);
        }
    }
    let blocks = function
        .blocks
        .ids()
        .map(|block| match flow.position(block) {
            Some(_) => selector.block(block),
            None => SelectedBlock {
                operations: Vec::new(),
                exit: Exit::Leave,
                span: function.span,
            },
        });
    let blocks = blocks.collect();

    let mut live_ins = [None; ACCUMULATORS];
    if let Some((&link, arguments)) = function.parameters.split_last() {
        live_ins[LINK] = Some(link);
        for (ac, &argument) in arguments.iter().enumerate() {
            live_ins[ac] = Some(argument);
        }
    }
    let mut selection = Selection {
        origins: selector.origins,
        live_ins,
        blocks,
    };
    let liveness = selection.prune();
    passes.after(before, &selection);
    if context.program.debug.is_none() {
        passes.run(Pass::Schedule, &mut selection, |it| {
            schedule::schedule(it, &liveness, &selector.aliases);
        });
    }
    selection
}

/// An operand, and what is known about it.
#[derive(Clone, Copy, Debug)]
struct Input {
    value: Value,
    bounds: Bounds,
}

struct Selector<'a> {
    context: &'a Context<'a>,
    function: &'a Function,
    id: FunctionId,
    aliases: Aliases<'a>,
    kills: Kills,
    remat: Rematerialisation,
    origins: IdVec<Value, Origin>,
    interned: HashMap<Origin, Value>,
    /// Every value of [`Origin::Memory`].
    fixed_words: Vec<(Value, FixedWord)>,
    block: BlockId,
    position: usize,
    span: Span,
    operations: Vec<Operation>,
    /// Addresses that this block has computed and may use again.
    sums: Vec<memory::Sum>,
}

impl Selector<'_> {
    fn block(&mut self, id: BlockId) -> SelectedBlock {
        let block = &self.function.blocks[id];
        (self.block, self.position) = (id, 0);
        self.sums.clear();
        while let Some(inst) = block.instructions.get(self.position) {
            self.span = inst.span;
            if !self.count_in_memory() {
                self.instruction(&inst.op);
            }
            self.position += 1;
        }
        self.span = block.terminator_span;
        let exit = match block.terminator {
            Terminator::Jump(target) => Exit::Jump(target),
            Terminator::Branch {
                condition,
                ty,
                left,
                right,
                then,
                otherwise,
                ..
            } => {
                let (left, right) = (self.input(left), self.input(right));
                if self.skip_on(condition, ty.is_signed(), left, right) {
                    Exit::Branch {
                        skipped: then,
                        otherwise,
                    }
                } else {
                    Exit::Branch {
                        skipped: otherwise,
                        otherwise: then,
                    }
                }
            }
            Terminator::Return(ref operands) => self.leave(operands),
            Terminator::Unreachable => self.unreachable(),
        };
        SelectedBlock {
            operations: std::mem::take(&mut self.operations),
            exit,
            span: self.span,
        }
    }

    fn instruction(&mut self, op: &Op) {
        match *op {
            Op::Copy { to, from } => {
                let from = self.value(from);
                self.copy(to, from);
            }
            Op::Unary { op, to, from } => {
                let from = self.value(from);
                self.unary(op, to, from);
            }
            Op::Binary {
                op,
                to,
                left,
                right,
            } => {
                let (left, right) = (self.input(left), self.input(right));
                self.binary(op, to, left, right);
            }
            Op::Checked { .. } => unreachable!("checked arithmetic has been expanded"),
            Op::Check(check) => self.check(check),
            Op::AddressOf { to, address } => self.address_of(to, address),
            Op::Load { to, address, .. } => self.load(to, address, FixedWord::touched_by(op)),
            Op::Store { from, address, .. } => self.store(from, address, FixedWord::touched_by(op)),
            Op::Call {
                callee,
                ref arguments,
                ref results,
            } => self.call(Label::Function(callee), arguments, results.first().copied()),
            Op::CallExternal {
                routine,
                ref arguments,
                result,
                ..
            } => self.call(Label::External(routine), arguments, result),
            Op::Intrinsic {
                intrinsic,
                argument,
                result,
            } => self.intrinsic(intrinsic, argument, result),
            Op::Vector { .. } | Op::Element { .. } => {
                unreachable!("the front end refuses vectors on the Nova")
            }
        }
        self.note_effect(op);
    }

    /// Records on the last operation what `op` does to memory.
    fn note_effect(&mut self, op: &Op) {
        let is_indexed_load = matches!(op, Op::Load { .. }) && FixedWord::touched_by(op).is_none();
        let effect = match op {
            Op::Store { .. } => {
                Place::written_by(op).map(|place| Effect::Writes(place.with_any_index()))
            }
            _ if is_indexed_load => {
                Place::read_by(op).map(|place| Effect::Reads(place.with_any_index()))
            }
            _ => None,
        };
        if let Some((operation, effect)) = self.operations.last_mut().zip(effect) {
            operation.effect = effect;
        }
        if let Some(operation) = self.operations.last_mut().filter(|_| may_write_memory(op)) {
            let changed = self
                .fixed_words
                .iter()
                .filter(|&&(_, word)| word.may_be_changed_by(op, &self.aliases));
            operation.changes = changed.map(|&(value, _)| value).collect();
            self.sums
                .retain(|sum| !operation.changes.contains(&sum.index));
        }
    }

    fn value(&mut self, operand: impl Into<Operand>) -> Value {
        match operand.into() {
            Operand::Const(number) => self.number(number as i16),
            Operand::Reg(reg) => match self.source(reg) {
                Some(Source::Constant(word)) => self.constant(word),
                Some(Source::Memory(word)) if self.remat.replaces(reg) => self.fixed_word(word),
                _ => reg,
            },
        }
    }

    fn source(&self, reg: Reg) -> Option<Source> {
        self.remat.source(self.block, self.position, reg)
    }

    fn input(&mut self, operand: Operand) -> Input {
        let value = self.value(operand);
        let analysed = operand
            .reg()
            .map(|reg| self.context.bounds.of(self.id, self.span, reg));
        let bounds = self.as_number(value).map(Bounds::exactly).or(analysed);
        Input {
            value,
            bounds: bounds.unwrap_or(Bounds::ANY),
        }
    }

    fn intern(&mut self, origin: Origin) -> Value {
        *self
            .interned
            .entry(origin)
            .or_insert_with(|| self.origins.push(origin))
    }

    fn constant(&mut self, word: Word) -> Value {
        self.intern(Origin::Constant(word))
    }

    fn number(&mut self, number: i16) -> Value {
        self.constant(Word::number(number))
    }

    fn fixed_word(&mut self, word: FixedWord) -> Value {
        let known = self.origins.len();
        let value = self.intern(Origin::Memory(word.address()));
        if self.origins.len() > known {
            self.fixed_words.push((value, word));
        }
        value
    }

    fn is_register(&self, value: Value) -> bool {
        value.index() < self.function.registers.len()
    }

    fn temporary(&mut self) -> Value {
        self.origins.push(Origin::Variable)
    }

    fn as_constant(&self, value: Value) -> Option<Word> {
        match self.origins[value] {
            Origin::Constant(word) => Some(word),
            _ => None,
        }
    }

    fn as_number(&self, value: Value) -> Option<i16> {
        self.as_constant(value)?.as_number()
    }

    /// Adds an operation that does nothing but compute `to`.
    fn compute(&mut self, to: Value, patterns: impl Into<Vec<Pattern>>) {
        self.perform(Some(to), patterns).effect = Effect::None;
    }

    /// Adds an operation that has an effect.
    fn perform(
        &mut self,
        result: Option<Value>,
        patterns: impl Into<Vec<Pattern>>,
    ) -> &mut Operation {
        self.sums.retain(|sum| Some(sum.index) != result);
        let (patterns, span) = (patterns.into(), self.span);
        self.operations.push_mut(Operation {
            patterns,
            result,
            effect: Effect::Anything,
            changes: Vec::new(),
            stores: None,
            span,
        })
    }

    /// A copy takes no code of its own: the allocator moves or loads the value if it must.
    fn copy(&mut self, to: Value, from: Value) {
        if to != from {
            self.compute(
                to,
                [Pattern {
                    constraints: vec![Constraint::update(from)],
                    in_memory: None,
                    code: Vec::new(),
                }],
            );
        }
    }
}
