//! On a host that there is no translator for, every node is interpreted.

use crate::fast::{Graph, NodeId};
use crate::machine::Shared;
use crate::machine::interpret::Acted;
use crate::machine::processor::Processor;
use crate::machine::turn::Turn;

pub(super) enum Translation {}

impl Translation {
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
    ) -> Option<Acted> {
        match *self {}
    }
}
