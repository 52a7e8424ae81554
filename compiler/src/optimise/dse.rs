//! Dead store elimination: removes the stores that no load can see.
//!
//! With load forwarding before it, this is what takes a small struct out of memory altogether.

use crate::analysis::{Aliases, Place};
use crate::ir::{Address, Base, Function, Inst, Op, Region};

/// How many later stores are tracked.
const WINDOW: usize = 32;

/// The function must be in SSA form.
pub fn run(function: &mut Function, aliases: &Aliases<'_>) {
    let names_slot = |op: &&Op| {
        op.address()
            .is_some_and(|at| matches!(at.base, Base::Slot(_)))
    };
    let operations = function.instructions().map(|inst| &inst.op);
    let slot_reads: Vec<_> = operations
        .filter(names_slot)
        .filter_map(Place::read_by)
        .collect();
    let is_read = |address: Address, region| {
        let place = Place::word(address, region).with_any_index();
        address.base == Base::Absolute
            || aliases.may_be_read(place)
            || slot_reads
                .iter()
                .any(|&read| aliases.may_overlap(read, place))
    };

    for block in function.blocks.values_mut() {
        let mut overwritten: Vec<(Address, Region)> = Vec::new();
        let mut is_needed = |inst: &Inst| match inst.op {
            Op::Store {
                address, region, ..
            } if region != Region::Shared => {
                if overwritten.iter().any(|later| later.0 == address) {
                    return false;
                }
                overwritten.truncate(WINDOW);
                overwritten.insert(0, (address, region));
                is_read(address, region)
            }
            ref op if !op.callees().is_empty() => {
                overwritten.clear();
                true
            }
            ref op => {
                if let Some(read) = Place::read_by(op) {
                    overwritten.retain(|&(at, region)| {
                        !aliases.may_overlap(read, Place::word(at, region))
                    });
                }
                true
            }
        };
        block.instructions.reverse();
        block.instructions.retain(&mut is_needed);
        block.instructions.reverse();
    }
}
