//! Inlines the core library into its callers, before anything else sees it.
//!
//! The copies take the caller's place in the source. So a failed `unwrap` names the user's line, and
//! neither the debugger nor a profile shows the inside of an iterator.

use super::{mem2reg, prune, simplify_cfg, splice};
use crate::ir::{Cause, Check, Function, FunctionId, IdVec, Inlining, Op, Program};
use crate::source::Span;

/// No function grows past this many blocks by it.
const MOST_BLOCKS: usize = 20_000;

/// If the program must be small, a larger function than this stays a call.
const LARGEST_IF_TIGHT: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Waiting,
    Started,
    Done,
}

pub fn inline(program: &mut Program) {
    let mut progress = program.functions.map(|_| Progress::Waiting);
    for id in program.functions.ids() {
        flatten(program, id, &mut progress);
    }
}

/// Inlines a function's transparent callees, and theirs. One that calls itself stays a call.
fn flatten(program: &mut Program, id: FunctionId, progress: &mut IdVec<FunctionId, Progress>) {
    if progress[id] != Progress::Waiting {
        return;
    }
    progress[id] = Progress::Started;
    let is_transparent = |id: &FunctionId| program.functions[*id].inlining == Inlining::Transparent;
    let mut callees = Vec::from_iter(program.functions[id].callees().filter(is_transparent));
    let quotes_calls = !is_transparent(&id);
    callees.sort_unstable();
    callees.dedup();
    for &callee in &callees {
        flatten(program, callee, progress);
        let is_too_large =
            program.optimise_for_size && program.functions[callee].size() > LARGEST_IF_TIGHT;
        if progress[callee] != Progress::Done || is_too_large {
            continue;
        }
        let body = program.functions[callee].clone();
        let caller = &mut program.functions[id];
        for site in splice::sites(caller, callee) {
            if caller.blocks.len() + body.blocks.len() <= MOST_BLOCKS {
                let span = caller.blocks[site.block].instructions[site.index].span;
                splice::replace_call(caller, site, &moved(body.clone(), span, quotes_calls));
            }
        }
    }
    let function = &mut program.functions[id];
    if !callees.is_empty() || !quotes_calls {
        simplify_cfg::run(function);
        prune::blocks(function);
    }
    if mem2reg::applies(function) {
        mem2reg::run(function);
    }
    progress[id] = Progress::Done;
}

/// A function with all of it credited to one call. A panic that has no message, as that of `expect`
/// has none, may quote the call instead.
fn moved(mut function: Function, call: Span, quotes_call: bool) -> Function {
    let place = |span: &mut Span| {
        *span = if span.is_check {
            call.for_check()
        } else {
            call
        }
    };
    for block in function.blocks.values_mut() {
        place(&mut block.terminator_span);
        for inst in &mut block.instructions {
            place(&mut inst.span);
            if let Op::Checked { trap, .. } | Op::Check(Check { trap, .. }) = &mut inst.op {
                trap.place = Some(call);
                if quotes_call && trap.cause == Cause::Panic(None) {
                    trap.cause = Cause::Panic(Some(call));
                }
            }
        }
    }
    function
}
