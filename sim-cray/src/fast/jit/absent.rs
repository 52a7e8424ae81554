//! The back end of a build without a JIT. It compiles nothing, so every block is interpreted.

use crate::fast::cache::Graph;
use crate::fast::decode::{BlockId, Decoder};
use crate::fast::interpret::BlockResult;
use crate::machine::{Processor, Queue, Shared, Turn};
use crate::timing::Banks;

pub(super) enum Code {}

impl Code {
    pub fn new(_: &Decoder, _: &Banks, _: &[BlockId]) -> Option<Self> {
        None
    }

    pub fn run(
        &self,
        _: &mut [Processor],
        _: &mut Shared,
        _: &Graph,
        _: &mut Turn,
        _: &mut Queue,
        _: u64,
    ) -> Option<BlockResult> {
        match *self {}
    }
}
