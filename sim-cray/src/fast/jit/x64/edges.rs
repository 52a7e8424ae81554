//! Code generation for following an edge of the graph.

use std::mem::offset_of;

use dynasmrt::x64::Rq;
use dynasmrt::{DynasmApi, DynasmLabelApi};

use super::emitter::{Emitter, emit, near};
use super::{Entries, Exit, calls};
use crate::fast::cache::{BlockOutcome, Edge, Node};
use crate::fast::interpret::Stage;

const NODE: Rq = Rq::R13;

const fn outcome_at(place: usize) -> i8 {
    (offset_of!(Node, outcomes) + place * size_of::<BlockOutcome>()) as i8
}

const fn edge_at(place: usize) -> usize {
    offset_of!(Node, edges) + place * size_of::<Edge>()
}

impl Emitter {
    /// Follows the edge of a branch, whose place says whether it was taken.
    pub(super) fn follow_branch(&mut self, is_taken: bool) {
        emit!(self
            ; cmp QWORD [BYTE node + outcome_at(is_taken.into())], BlockOutcome::UNSEEN.0 as i32
            ; je =>self.exit(Exit::AtTerminator)
        );
        self.take(NODE, edge_at(is_taken.into()));
    }

    /// Follows the edge for the outcome in `rdx`, which is most likely the node's first.
    pub(super) fn follow_usual(&mut self) {
        let [detour, back] = [(); 2].map(|()| self.label());
        self.detours.push([detour, back]);
        emit!(self; cmp rdx, [BYTE node + outcome_at(0)]; jne =>detour);
        self.take(NODE, edge_at(0));
        self.place(back);
    }

    /// Follows the edge for the outcome in `rdx`, choosing between the node's two without a branch.
    pub(super) fn follow_either(&mut self) {
        let [detour, back] = [(); 2].map(|()| self.label());
        self.detours.push([detour, back]);
        emit!(self
            ; mov rcx, [BYTE node + outcome_at(1)]
            ; lea rax, [BYTE node + size_of::<Edge>() as i8]
            ; cmp rdx, [BYTE node + outcome_at(0)]
            ; cmove rcx, rdx
            ; cmove rax, node
            ; cmp rcx, rdx
            ; jne =>detour
        );
        self.take(Rq::RAX, edge_at(0));
        self.place(back);
    }

    /// Emits the routine that follows any edge for the outcome in `rdx`. If there is none, as for
    /// [`calls::EXITED`], it does not return.
    pub(super) fn other_edge_routine(&mut self) {
        emit!(self
            ; =>self.routines.take_other_edge
            ; lea rax, [BYTE node + edge_at(1) as i8]
            ; cmp rdx, [BYTE node + outcome_at(1)]
            ; je >found
            ; push rdx
            ; mov rdi, frame
            ; mov rsi, node
            ; sub rsi, [BYTE frame + near!(view.nodes)]
            ; mov rax, QWORD calls::other_edge as *const () as i64
            ; call rax
            ; pop rdx
            ; test rax, rax
            ; jz >missing
            ; found:
        );
        self.take(Rq::RAX, 0);
        emit!(self
            // The nodes of a rare path were made one after another.
            ; prefetcht0 [node + size_of::<Node>() as i32]
            ; prefetcht0 [node + 2 * size_of::<Node>() as i32]
            ; ret
            ; missing:
            ; pop rax
            ; jmp =>self.exit(Exit::AfterTerminator)
        );
    }

    /// Emits `Cursor::take`, for the edge at `offset` from `base`.
    fn take(&mut self, base: Rq, offset: usize) {
        let counts = (offset + offset_of!(Edge, counts)) as i8;
        emit!(self
            ; movzx ecx, WORD [BYTE Rq(base) + counts + Edge::CLOCKS as i8]
            ; add now, rcx
            ; add counts0, [BYTE Rq(base) + counts]
            ; add counts1, [BYTE Rq(base) + counts + 8]
            ; mov node32, [BYTE Rq(base) + (offset + offset_of!(Edge, next)) as i8]
            ; add node, [BYTE frame + near!(view.nodes)]
        );
    }

    /// Jumps to the code of the node's block, at `stage`. A block that has been decoded since
    /// `entries` was made is a side exit.
    pub(super) fn dispatch(&mut self, entries: &[Entries], stage: Stage) {
        let absent = self.exit(match stage {
            Stage::AtEntry => Exit::AtEntry,
            _ => Exit::AtTerminator,
        });
        emit!(self
            ; mov eax, [BYTE node + offset_of!(Node, block) as i8]
            ; cmp eax, entries.len() as i32
            ; jae =>absent
            ; mov rcx, QWORD entries.as_ptr() as i64
            ; mov eax, [rcx + rax * 8 + 4 * stage as i32]
            ; lea rcx, [->start]
            ; add rax, rcx
            ; jmp rax
        );
    }
}
