//! The back end of a build without a JIT. It compiles nothing, so every node is interpreted.

use crate::fast::cache::{Graph, NodeId};
use crate::fast::interpret::BlockResult;
use crate::machine::{Processor, Shared, Turn};

pub(super) enum Code {}

impl Code {
    pub fn new(_: &Graph, _: &[NodeId]) -> Option<Self> {
        None
    }

    pub fn run(
        &mut self,
        _: &mut [Processor],
        _: &mut Shared,
        _: &Graph,
        _: &mut Turn,
        _: u64,
    ) -> Option<BlockResult> {
        match *self {}
    }
}
