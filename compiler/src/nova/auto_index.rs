//! Appends to a list through an auto-increment location.
//!
//! In a hot loop that does `list[count] = x; count += 1`, where `count` is a word of memory, the
//! location stands in for the count. Each append is then one `STA x,@20`, which needs no index
//! register. The count is worked out again when the loop is left.

use crate::analysis::{
    Aliases, ControlFlow, Dominators, Effects, Frequencies, Liveness, Loop, Loops, Place,
};
use crate::ir::{
    Address, Base, BinaryOp, Block, BlockId, Function, Inst, Intrinsic, Op, Operand, Program, Reg,
    Region, Terminator, Ty,
};

/// The first word that steps whenever it is used as a pointer.
pub const CURSOR: u16 = 0o20;

/// The memory cycles that an append saves, and those spent on entering and leaving the loop.
const SAVED: f64 = 7.0;
const OVERHEAD: f64 = 15.0;
/// The cycles of a profiled run that are worth the words of page zero and the code.
const LEAST_GAIN: f64 = 2000.0;

/// A table, and the word that counts its entries.
#[derive(Clone, Copy, PartialEq)]
struct List {
    table: Base,
    count: Address,
    region: Region,
}

/// Instructions of one block that add some words to a list, by their places.
struct Append {
    block: BlockId,
    stores: Vec<usize>,
    /// Those that load, step and store the count.
    counting: [usize; 3],
}

/// Returns whether any function now uses the location.
pub fn run(program: &mut Program) -> bool {
    let effects = Effects::new(program);
    let mut is_used = false;
    for function in program.functions.values_mut() {
        while improve_a_loop(function, &effects) {
            is_used = true;
        }
    }
    is_used
}

fn improve_a_loop(function: &mut Function, effects: &Effects) -> bool {
    let flow = ControlFlow::new(function);
    let Some(runs) = Frequencies::in_run(function, &flow) else {
        return false;
    };
    let (liveness, aliases) = (Liveness::new(function, &flow), effects.aliases(function));
    for found in Loops::new(&flow, &Dominators::new(&flow)).iter() {
        let mut entries = flow.predecessors[found.header].clone();
        entries.retain(|&from| !found.contains(from));
        let entered: f64 = entries
            .iter()
            .map(|&from| runs.edge(from, found.header))
            .sum();
        for list in lists(function, found) {
            let Some(appends) = appends(function, found, list, &liveness, &aliases) else {
                continue;
            };
            let appended: f64 = appends.iter().map(|it| runs.blocks[it.block]).sum();
            if found.header != Function::ENTRY && appended * SAVED - entered * OVERHEAD > LEAST_GAIN
            {
                appends.iter().for_each(|it| it.rewrite(function));
                surround(function, found, &entries, list);
                return true;
            }
        }
    }
    false
}

fn operations<'f>(function: &'f Function, found: &'f Loop) -> impl Iterator<Item = &'f Op> {
    let blocks = found.blocks.iter().map(|&id| &function.blocks[id]);
    blocks
        .flat_map(|block| &block.instructions)
        .map(|inst| &inst.op)
}

/// Each table that a loop stores in, with a fixed word from which it loads the index.
fn lists(function: &Function, found: &Loop) -> Vec<List> {
    let mut lists = Vec::new();
    for op in operations(function, found) {
        if let Op::Load {
            to,
            address:
                count @ Address {
                    base: Base::Global(_),
                    index: None,
                    ..
                },
            region,
        } = *op
        {
            lists.extend(operations(function, found).filter_map(|op| match *op {
                Op::Store {
                    address:
                        Address {
                            base: table @ Base::Global(_),
                            index,
                            offset: 0,
                        },
                    ..
                } if index == Some(to) => Some(List {
                    table,
                    count,
                    region,
                }),
                _ => None,
            }));
        }
    }
    lists
}

/// The loop's appends, if it has no other use for the count or the table.
fn appends(
    function: &Function,
    found: &Loop,
    list: List,
    liveness: &Liveness,
    aliases: &Aliases<'_>,
) -> Option<Vec<Append>> {
    let count = Place::word(list.count, list.region);
    let table = Place::within(list.table, Region::Unknown);
    let is_in_the_way = |op: &Op| {
        let mut places = Place::read_by(op).into_iter().chain(Place::written_by(op));
        matches!(
            op,
            Op::Call { .. } | Op::CallExternal { .. } | Op::Intrinsic { .. }
        ) || places.any(|it| aliases.may_overlap(it, count) || aliases.may_overlap(it, table))
    };
    let mut appends = Vec::new();
    for &id in &found.blocks {
        let append = Append::find(function, id, list, liveness);
        let is_part = |place| {
            append
                .as_ref()
                .is_some_and(|it| it.stores.contains(&place) || it.counting.contains(&place))
        };
        let mut code = function.blocks[id].instructions.iter().enumerate();
        if code.any(|(place, inst)| !is_part(place) && is_in_the_way(&inst.op)) {
            return None;
        }
        appends.extend(append);
    }
    Some(appends)
}

impl Append {
    /// Matches a load of the count, stores at it and just after it in order, and a store of the count
    /// plus their number. Nothing else may see either value of the count.
    fn find(function: &Function, id: BlockId, list: List, liveness: &Liveness) -> Option<Self> {
        let block = &function.blocks[id];
        let (mut old, mut new): (Option<Reg>, Option<Reg>) = (None, None);
        let (mut stores, mut counting, mut step) = (Vec::new(), Vec::new(), 0);
        for (place, Inst { op, .. }) in block.instructions.iter().enumerate() {
            let is_count = |reg: Option<Reg>| reg.is_some() && (reg == old || reg == new);
            match (op, counting.len()) {
                (&Op::Load { to, address, .. }, 0) if address == list.count => {
                    old = Some(to);
                    counting.push(place);
                }
                (&Op::Store { from, address, .. }, 1..)
                    if old.is_some()
                        && address
                            == Address {
                                base: list.table,
                                index: old,
                                offset: stores.len() as i32,
                            }
                        && !is_count(from.reg()) =>
                {
                    stores.push(place);
                }
                (
                    &Op::Binary {
                        op: BinaryOp::Add,
                        to,
                        left: Operand::Reg(left),
                        right: Operand::Const(words),
                    },
                    1,
                ) if Some(left) == old => {
                    (old, new, step) = (old.filter(|&old| old != to), Some(to), words);
                    counting.push(place);
                }
                (
                    &Op::Store {
                        from: Operand::Reg(from),
                        address,
                        ..
                    },
                    2,
                ) if address == list.count && Some(from) == new => {
                    counting.push(place);
                }
                _ if op.uses().into_iter().any(|reg| is_count(Some(reg))) => return None,
                _ => {
                    for reg in op.definitions() {
                        old.take_if(|old| *old == reg);
                        new.take_if(|new| *new == reg);
                    }
                }
            }
        }
        let is_seen = |reg| liveness.is_live_out(id, reg) || block.terminator.uses().contains(&reg);
        let is_whole = step == stores.len() as i64 && !old.into_iter().chain(new).any(is_seen);
        Some(Self {
            block: id,
            counting: counting.try_into().ok().filter(|_| is_whole)?,
            stores,
        })
    }

    fn rewrite(&self, function: &mut Function) {
        let code = &mut function.blocks[self.block].instructions;
        for &place in &self.stores {
            if let Op::Store { from, .. } = code[place].op {
                code[place].op = intrinsic(Intrinsic::Append, Some(from), None);
            }
        }
        for &place in self.counting.iter().rev() {
            code.remove(place);
        }
    }
}

/// Sets the cursor on each edge into the loop, and the count on each edge out of it.
fn surround(function: &mut Function, found: &Loop, entries: &[BlockId], list: List) {
    let List {
        table,
        count,
        region,
    } = list;
    // The location steps before it is used.
    let before_start = Address::of(table).plus(-1);
    for &from in entries {
        let [words, cursor] = [(); 2].map(|()| function.registers.push(Ty::I16));
        let code = [
            Op::Load {
                to: words,
                address: count,
                region,
            },
            Op::AddressOf {
                to: cursor,
                address: Address {
                    index: Some(words),
                    ..before_start
                },
            },
            intrinsic(Intrinsic::SetCursor, Some(cursor.into()), None),
        ];
        split_edge(function, from, found.header, &code);
    }
    for &from in &found.blocks {
        let successors = function.blocks[from].terminator.successors();
        for to in successors.into_iter().filter(|&to| !found.contains(to)) {
            let [cursor, start, words] = [(); 3].map(|()| function.registers.push(Ty::I16));
            let code = [
                intrinsic(Intrinsic::Cursor, None, Some(cursor)),
                Op::AddressOf {
                    to: start,
                    address: before_start,
                },
                Op::Binary {
                    op: BinaryOp::Subtract,
                    to: words,
                    left: cursor.into(),
                    right: start.into(),
                },
                Op::Store {
                    ty: Ty::I16,
                    from: words.into(),
                    address: count,
                    region,
                },
            ];
            split_edge(function, from, to, &code);
        }
    }
}

fn split_edge(function: &mut Function, from: BlockId, to: BlockId, code: &[Op]) {
    let span = function.blocks[from].terminator_span;
    let mut block = Block::ending_in(Terminator::Jump(to), span);
    block.instructions.extend(code.iter().map(|op| Inst {
        op: op.clone(),
        span,
    }));
    let block = function.blocks.push(block);
    function.blocks[from].terminator.redirect(to, block);
}

fn intrinsic(intrinsic: Intrinsic, argument: Option<Operand>, result: Option<Reg>) -> Op {
    Op::Intrinsic {
        intrinsic,
        argument,
        result,
    }
}
