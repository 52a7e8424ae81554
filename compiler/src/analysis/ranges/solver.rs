//! Abstract interpretation: runs blocks on ranges in place of numbers, with a worklist, to a fixed
//! point.

use std::collections::BTreeSet;

use super::memory::MemoryRanges;
use super::value::{Cell, Widening};
use super::{Facts, Range, Ranges, Value};
use crate::analysis::effects::Place;
use crate::analysis::{CallGraph, ControlFlow, Liveness};
use crate::ir::{
    Address, Base, BinaryOp, BlockId, Check, Function, FunctionId, IdVec, Intrinsic, Op, Operand,
    Program, Reg, Storage, Terminator, Ty,
};
use crate::target::Description;

/// What has been found so far about one function.
struct State {
    flow: ControlFlow,
    liveness: Liveness,
    /// For each block that has been reached, a cell for each register that is live on entry.
    entries: IdVec<BlockId, Option<Vec<Cell>>>,
    parameters: Vec<Cell>,
    /// The function's results, or `None` until it has been seen to return.
    results: Option<Vec<Cell>>,
    call_sites: BTreeSet<(FunctionId, BlockId)>,
    /// What each register was last seen to be compared with, in each block that does so.
    limits: IdVec<Reg, (Vec<BlockId>, Vec<Range>)>,
    /// The value of each register in the current block.
    values: IdVec<Reg, Value>,
}

impl State {
    fn new(function: &Function) -> Self {
        let flow = ControlFlow::new(function);
        Self {
            liveness: Liveness::new(function, &flow),
            flow,
            entries: function.blocks.map(|_| None),
            parameters: vec![Cell::default(); function.parameters.len()],
            results: None,
            call_sites: BTreeSet::new(),
            limits: function.registers.map(|_| Default::default()),
            values: function.registers.map(|&ty| Value::any(ty)),
        }
    }

    fn value(&self, operand: Operand, ty: Ty) -> Value {
        match operand {
            Operand::Reg(reg) => self.values[reg].read_as(ty),
            Operand::Const(value) => Value::Number(Range::exactly(ty.number(value))),
        }
    }

    fn range(&self, operand: Operand, ty: Ty) -> Range {
        self.value(operand, ty).range(ty)
    }

    /// Narrows the operands of a check to what passes it. Returns `None` if nothing does.
    fn assume(&mut self, check: Check, types: &IdVec<Reg, Ty>) -> Option<()> {
        let [left, right] = [check.left, check.right].map(|side| self.range(side, check.ty));
        let passing = [
            (check.left, left.restricted(check.condition, right)?),
            (
                check.right,
                right.restricted(check.condition.swapped(), left)?,
            ),
        ];
        for (side, range) in passing {
            if let Operand::Reg(reg) = side
                && matches!(self.values[reg], Value::Number(_))
                && range.fits(types[reg])
            {
                self.values[reg] = Value::Number(range);
            }
        }
        Some(())
    }

    fn note_limit(&mut self, reg: Reg, block: BlockId, limit: Range) {
        let (blocks, limits) = &mut self.limits[reg];
        if let Some(at) = blocks.iter().position(|&seen| seen == block) {
            limits[at] = limit;
        } else {
            blocks.push(block);
            limits.push(limit);
        }
    }
}

struct Solver<'p> {
    program: &'p Program,
    calls: CallGraph,
    states: IdVec<FunctionId, State>,
    memory: MemoryRanges,
    /// The worklist of blocks, by function and position. Callees go first, so that loops in their
    /// callers see whole results.
    pending: BTreeSet<(Option<usize>, FunctionId, usize)>,
}

pub fn solve(program: &Program) -> Ranges {
    let mut solver = Solver {
        program,
        calls: CallGraph::new(program),
        states: program.functions.map(State::new),
        memory: MemoryRanges::new(program),
        pending: BTreeSet::new(),
    };
    solver.enter(program.entry, &[]);
    while let Some((_, id, position)) = solver.pending.pop_first() {
        solver.run(id, solver.states[id].flow.order[position], None);
    }

    let facts = program.functions.iter().map(|(id, function)| {
        let record = |block| {
            let mut facts = Vec::new();
            solver.run(id, block, Some(&mut facts));
            facts
        };
        function.blocks.ids().map(record).collect()
    });
    Ranges {
        facts: facts.collect(),
        parameters: (solver.states).map(|state| state.parameters.iter().map(|c| c.value).collect()),
    }
}

impl Solver<'_> {
    fn schedule(&mut self, id: FunctionId, block: BlockId) {
        if let Some(position) = self.states[id].flow.position(block) {
            self.pending
                .insert((self.calls.component(id), id, position));
        }
    }

    /// Interprets one block. It stops early, returning `None`, at an operation that has not yet
    /// been seen to give a result.
    fn run(
        &mut self,
        id: FunctionId,
        at: BlockId,
        mut record: Option<&mut Vec<Facts>>,
    ) -> Option<()> {
        let block = &self.program.functions[id].blocks[at];
        let state = &mut self.states[id];
        for (reg, cell) in state
            .liveness
            .live_in(at)
            .iter()
            .zip(state.entries[at].as_ref()?)
        {
            state.values[reg] = cell.value?;
        }
        let facts = |state: &State, uses: Vec<Reg>| Facts {
            operands: uses
                .into_iter()
                .map(|reg| (reg, state.values[reg]))
                .collect(),
            result: None,
        };
        for inst in &block.instructions {
            let Some(record) = &mut record else {
                self.execute(id, at, &inst.op)?;
                continue;
            };
            let known = record.push_mut(facts(&self.states[id], inst.op.uses()));
            self.execute(id, at, &inst.op)?;
            known.result = inst
                .op
                .definitions()
                .first()
                .map(|&to| self.states[id].values[to]);
        }
        match record {
            Some(record) => record.push(facts(&self.states[id], block.terminator.uses())),
            None => self.leave(id, at),
        }
        Some(())
    }

    fn execute(&mut self, id: FunctionId, block: BlockId, op: &Op) -> Option<()> {
        let (types, state) = (&self.program.functions[id].registers, &self.states[id]);
        if let Some(place) = Place::written_by(op) {
            let range = match *op {
                Op::Store { ty, from, .. } => state.range(from, ty),
                _ => Range::of(Ty::I64),
            };
            for (reader, block) in self.memory.store(place, range) {
                self.schedule(reader, block);
            }
        }
        if let Op::CallExternal { callbacks, .. } = op {
            for &callback in callbacks {
                let function = &self.program.functions[callback];
                let any = |&parameter: &Reg| Value::any(function.registers[parameter]);
                self.enter(
                    callback,
                    &Vec::from_iter(function.parameters.iter().map(any)),
                );
            }
        }
        let state = &self.states[id];
        let (to, value) = match *op {
            Op::Copy { to, from } => (to, state.value(from, types[to])),
            Op::Unary { op, to, from } => {
                let range = state.range(from.into(), types[from]);
                (to, Value::Number(range.unary(op, types[from], types[to])))
            }
            Op::Binary {
                op,
                to,
                left,
                right,
            } => (to, self.binary(state, op, types[to], left, right)),
            Op::Checked {
                op,
                to,
                left,
                right,
                ..
            } => {
                let [left, right] = [left, right].map(|side| state.range(side, types[to]));
                (to, Value::Number(left.checked(op, right, types[to])?))
            }
            Op::Check(check) => return self.states[id].assume(check, types),
            Op::AddressOf { to, address } => (
                to,
                self.resolve(state, address)
                    .unwrap_or(Value::any(types[to])),
            ),
            Op::Load {
                to,
                address,
                region,
            } => match self.constant_at(state, address) {
                Some(word) => (
                    to,
                    Value::Number(Range::exactly(word.into()).wrapped(types[to])),
                ),
                None => (to, self.memory.load(address.base, region, types[to])),
            },
            Op::Call {
                callee,
                ref arguments,
                ref results,
            } => {
                return self.call((id, block), callee, arguments, results);
            }
            Op::Intrinsic {
                intrinsic,
                result: Some(to),
                ..
            } => (
                to,
                Value::Number(
                    result_of(intrinsic, self.program.target).unwrap_or(Range::of(types[to])),
                ),
            ),
            Op::Store { .. } => return Some(()),
            Op::Intrinsic { .. }
            | Op::CallExternal { .. }
            | Op::Vector { .. }
            | Op::Element { .. } => {
                for to in op.definitions() {
                    self.states[id].values[to] = Value::any(types[to]);
                }
                return Some(());
            }
        };
        self.states[id].values[to] = value;
        Some(())
    }

    fn binary(&self, state: &State, op: BinaryOp, ty: Ty, left: Operand, right: Operand) -> Value {
        let right_type = match op {
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => self.program.target.index_type(),
            _ => ty,
        };
        let (left, right) = (state.value(left, ty), state.value(right, right_type));
        let address = (op == BinaryOp::Add)
            .then(|| self.sum(left, right))
            .flatten();
        address.unwrap_or_else(|| {
            Value::Number(left.range(ty).binary(op, right.range(right_type), ty))
        })
    }

    /// A fixed address plus a constant.
    fn sum(&self, one: Value, other: Value) -> Option<Value> {
        match (one, other) {
            (Value::Address(global, offset), Value::Number(words))
            | (Value::Number(words), Value::Address(global, offset)) => {
                let offset = words.constant()?.wrapping_add(offset.into());
                Some(Value::Address(
                    global,
                    self.program.target.index_type().wrap(offset) as i32,
                ))
            }
            _ => None,
        }
    }

    /// The address, if it is fixed.
    fn resolve(&self, state: &State, address: Address) -> Option<Value> {
        let index = address.index.map_or(Operand::Const(0), Operand::Reg);
        let index = state.value(index, self.program.target.index_type());
        match address.base {
            Base::Global(global) => self.sum(Value::Address(global, address.offset), index),
            Base::Absolute => self.sum(index, Value::Number(Range::exactly(address.offset.into()))),
            Base::Slot(_) => None,
        }
    }

    fn constant_at(&self, state: &State, address: Address) -> Option<i64> {
        if let Value::Address(global, offset) = self.resolve(state, address)?
            && let Storage::Constant(words) = &self.program.globals[global].storage
        {
            return words.get(offset as usize).copied();
        }
        None
    }

    fn call(
        &mut self,
        site @ (caller, _): (FunctionId, BlockId),
        callee: FunctionId,
        arguments: &[Operand],
        results: &[Reg],
    ) -> Option<()> {
        let function = &self.program.functions[callee];
        let passed = arguments
            .iter()
            .zip(&function.parameters)
            .map(|(&argument, &parameter)| {
                self.states[caller].value(argument, function.registers[parameter])
            });
        self.enter(callee, &passed.collect::<Vec<_>>());
        self.states[callee].call_sites.insert(site);
        for (&to, cell) in results.iter().zip(self.states[callee].results.clone()?) {
            let ty = self.program.functions[caller].registers[to];
            self.states[caller].values[to] = cell.value?.read_as(ty);
        }
        Some(())
    }

    fn enter(&mut self, id: FunctionId, arguments: &[Value]) {
        let function = &self.program.functions[id];
        let is_recursive = self.calls.is_recursive(id);
        let state = &mut self.states[id];
        let mut grew = state.entries[Function::ENTRY].is_none();
        for (at, &reg) in function.parameters.iter().enumerate() {
            // Even without recursion, a result can come back as an argument.
            let widening = match is_recursive {
                true => Widening::Towards(&state.limits[reg].1),
                false => Widening::After(24),
            };
            grew |= state.parameters[at].join(arguments[at], function.registers[reg], widening);
        }
        if !grew {
            return;
        }
        // The solver may be in the middle of this function, so its `values` are left alone.
        let live = state.liveness.live_in(Function::ENTRY);
        let cells = state.entries[Function::ENTRY].get_or_insert(vec![Cell::default(); live.len()]);
        for (reg, cell) in live.iter().zip(cells) {
            let ty = function.registers[reg];
            let position = function
                .parameters
                .iter()
                .position(|&parameter| parameter == reg);
            let passed = position.and_then(|at| state.parameters[at].value);
            cell.join(passed.unwrap_or(Value::any(ty)), ty, Widening::Never);
        }
        self.schedule(id, Function::ENTRY);
    }

    fn leave(&mut self, id: FunctionId, block: BlockId) {
        let function = &self.program.functions[id];
        match function.blocks[block].terminator {
            Terminator::Jump(to) => self.follow(id, block, to),
            Terminator::Branch {
                condition,
                ty,
                left,
                right,
                then,
                otherwise,
                ..
            } => {
                let state = &mut self.states[id];
                let (one, other) = (state.range(left, ty), state.range(right, ty));
                let before =
                    [left, right].map(|side| side.reg().map(|reg| (reg, state.values[reg])));
                for (side, limit) in [(left, other), (right, one)] {
                    if let Operand::Reg(reg) = side {
                        state.note_limit(reg, block, limit);
                    }
                }
                for (condition, to) in [(condition, then), (condition.negated(), otherwise)] {
                    let narrowed = one.restricted(condition, other);
                    let Some(ranges) = narrowed.zip(other.restricted(condition.swapped(), one))
                    else {
                        continue;
                    };
                    for (side, range) in before.into_iter().zip([ranges.0, ranges.1]) {
                        if let Some((reg, Value::Number(_))) = side
                            && range.fits(function.registers[reg])
                        {
                            self.states[id].values[reg] = Value::Number(range);
                        } else if let Some((reg, value)) = side {
                            self.states[id].values[reg] = value;
                        }
                    }
                    self.follow(id, block, to);
                }
            }
            Terminator::Return(ref values) => self.propagate_results(id, values),
            Terminator::Unreachable => {}
        }
    }

    fn follow(&mut self, id: FunctionId, from: BlockId, to: BlockId) {
        let types = &self.program.functions[id].registers;
        let state = &mut self.states[id];
        let closes_loop = state.flow.position(to) <= state.flow.position(from);
        let live = state.liveness.live_in(to);
        let mut grew = state.entries[to].is_none();
        let cells = state.entries[to].get_or_insert_with(|| vec![Cell::default(); live.len()]);
        for (reg, cell) in live.iter().zip(cells) {
            let widening = match closes_loop {
                true => Widening::Towards(&state.limits[reg].1),
                false => Widening::Never,
            };
            grew |= cell.join(state.values[reg], types[reg], widening);
        }
        if grew {
            self.schedule(id, to);
        }
    }

    fn propagate_results(&mut self, id: FunctionId, values: &[Operand]) {
        let widening = Widening::After(if self.calls.is_recursive(id) { 3 } else { 24 });
        let state = &mut self.states[id];
        let mut grew = state.results.is_none();
        let mut cells = state
            .results
            .take()
            .unwrap_or(vec![Cell::default(); values.len()]);
        for (at, &ty) in self.program.functions[id].results.iter().enumerate() {
            grew |= cells[at].join(state.value(values[at], ty), ty, widening);
        }
        state.results = Some(cells);
        if grew {
            for (caller, block) in state.call_sites.clone() {
                self.schedule(caller, block);
            }
        }
    }
}

fn result_of(intrinsic: Intrinsic, target: Description) -> Option<Range> {
    let highest = match intrinsic {
        Intrinsic::GetChar => 0x7f,
        Intrinsic::CharWaiting | Intrinsic::DeviceBusy(_) | Intrinsic::DeviceDone(_) => 1,
        Intrinsic::CpuNumber => i128::from(target.most_cpus) - 1,
        _ => return None,
    };
    Some(Range::new(0, highest))
}
