//! Code layout: each block falls through to its likeliest successor.

use dynasmrt::DynamicLabel;

use super::emitter::Emitter;
use super::{Code, Entries, Exit};
use crate::ParcelAddress;
use crate::fast::decode::{BasicBlock, BlockId, Decoder, Terminator};
use crate::fast::interpret::Stage;
use crate::timing::Banks;

/// A block that is to be compiled.
#[derive(Clone, Copy)]
struct Fragment {
    block: BlockId,
    start: DynamicLabel,
    /// Its place in the order of heat.
    rank: usize,
}

/// The side of a branch whose code is still to be emitted.
struct PendingSide {
    label: DynamicLabel,
    is_taken: bool,
    next: Option<Fragment>,
}

struct Layout<'a> {
    decoder: &'a Decoder,
    emitter: Emitter,
    /// For each block that has been decoded.
    fragments: Vec<Option<Fragment>>,
    entries: Box<[Entries]>,
    absent: Entries,
    pending: Vec<PendingSide>,
}

/// Compiles `blocks`, which should be in order from the hottest.
pub(super) fn compile(decoder: &Decoder, banks: &Banks, blocks: &[BlockId]) -> Option<Code> {
    let mut emitter = Emitter::new(decoder.set)?;
    let absent = [Exit::AtEntry, Exit::AtTerminator].map(|exit| emitter.exit_routine(exit));
    let entries: Box<[Entries]> = vec![absent; decoder.block_count()].into();
    emitter.exit_routine(Exit::AfterTerminator);
    emitter.turn_routines(&entries, banks.cpus(), banks.slot);
    emitter.other_edge_routine();
    emitter.booking_routines(banks);

    let mut fragments = vec![None; entries.len()];
    for (rank, &block) in blocks.iter().enumerate() {
        let start = emitter.label();
        fragments[block.0 as usize] = Some(Fragment { block, start, rank });
    }
    let mut layout = Layout {
        decoder,
        emitter,
        fragments,
        entries,
        absent,
        pending: Vec::new(),
    };
    for block in blocks {
        if layout.entries[block.0 as usize] == absent {
            layout.go_to(layout.fragments[block.0 as usize]);
        }
        while let Some(PendingSide {
            label,
            is_taken,
            next,
        }) = layout.pending.pop()
        {
            layout.emitter.place(label);
            layout.emitter.follow_branch(is_taken);
            layout.go_to(next);
        }
    }
    Some(Code {
        buffer: layout.emitter.finish()?,
        entries: layout.entries,
        absent,
    })
}

impl Layout<'_> {
    /// Emits the code of `next` and its successors, or a jump if it is elsewhere or nowhere.
    fn go_to(&mut self, mut next: Option<Fragment>) {
        while let Some(Fragment { block, start, .. }) = next {
            if self.entries[block.0 as usize] != self.absent {
                return self.emitter.jump(start);
            }
            let (entries, block) = (
                &mut self.entries[block.0 as usize],
                self.decoder.block(block),
            );
            entries[Stage::AtEntry as usize] = self.emitter.offset();
            self.emitter.place(start);
            self.emitter.body(self.decoder.micro_ops(block));
            entries[Stage::AtTerminator as usize] = self.emitter.offset();
            match block.terminator {
                Terminator::Branch { target, .. } => next = self.branch(block, target),
                Terminator::Return(_) | Terminator::Fetch(..) => {
                    self.emitter.terminator(block.terminator);
                    return self.emitter.dispatch(&self.entries, Stage::AtEntry);
                }
                Terminator::Shared(..) | Terminator::Fallback => {
                    return self.emitter.jump(self.emitter.exit(Exit::AtTerminator));
                }
                terminator => {
                    self.emitter.terminator(terminator);
                    next = self.successor(block, None);
                }
            }
        }
        self.emitter.jump(self.emitter.exit(Exit::AtEntry));
    }

    /// Emits a branch as far as its hotter successor, and returns that.
    fn branch(&mut self, block: &BasicBlock, target: ParcelAddress) -> Option<Fragment> {
        let sides = [None, Some(target)].map(|target| self.successor(block, target));
        let [straight, taken] = sides.map(|side| side.map_or(usize::MAX, |it| it.rank));
        let (label, mut is_taken) = (self.emitter.label(), taken < straight);
        if self
            .emitter
            .branch_unless(block.terminator, is_taken, label)
        {
            let next = sides[usize::from(!is_taken)];
            self.pending.push(PendingSide {
                label,
                is_taken: !is_taken,
                next,
            });
        } else {
            is_taken = true;
        }
        self.emitter.follow_branch(is_taken);
        sides[usize::from(is_taken)]
    }

    fn successor(&self, block: &BasicBlock, target: Option<ParcelAddress>) -> Option<Fragment> {
        let (source, p) = self.decoder.successor(block, target);
        self.fragments[self.decoder.find(source, p)?.0 as usize]
    }
}
