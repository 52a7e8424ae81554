//! Names for a function's branches that outlast edits to the rest of its source.

use std::collections::BTreeMap;

use crate::ir::{BlockId, Function, Terminator};
use crate::source::SourceMap;

/// A hash of a branch's source text, and of how many earlier branches have the same text.
pub type Key = u32;

/// Each block that ends in a branch, with the branch's key.
pub fn branches(function: &Function, sources: &SourceMap) -> Vec<(BlockId, Key)> {
    let mut seen = BTreeMap::new();
    let mut branches = Vec::new();
    for (id, block) in function.blocks.iter() {
        if let Terminator::Branch { .. } = block.terminator {
            // The span of a loop or a `match` takes in its body, which is no part of the test.
            let head = sources.snippet(block.terminator_span).bytes();
            let head = head.take_while(|&byte| byte != b'{');
            let text = (head.filter(|byte| !byte.is_ascii_whitespace())).fold(FNV_BASIS, fnv);
            let earlier: &mut u32 = seen.entry(text).or_default();
            branches.push((id, earlier.to_le_bytes().into_iter().fold(text, fnv)));
            *earlier += 1;
        }
    }
    branches
}

const FNV_BASIS: u32 = 0x811c_9dc5;

/// One step of the 32-bit FNV-1a hash.
fn fnv(hash: u32, byte: u8) -> u32 {
    (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
}
