//! Delays to transfers that have already issued, and have since been overtaken at the banks.
//!
//! A CPU takes them into account at its next instruction that happens in order with the others'.
//! That point is the same on every tier, however far the CPU had run ahead.

use super::banks::Revision;
use super::{Arrival, Slot, Stream, Timing};
use crate::Cause;

impl Timing {
    /// Makes the CPU wait for `transfers` as they now stand. `report` is told the first parcel of
    /// each instruction that may end later, and by how much.
    pub fn revise(&mut self, transfers: &[Revision], mut report: impl FnMut(u16, u64)) {
        let (mut under_way, mut past) = (Vec::new(), Vec::new());
        for transfer in transfers {
            match self.in_port(transfer.parcel) {
                Some(stream) => under_way.push((stream, transfer.grant)),
                None => past.push(transfer),
            }
        }
        // A CPU that has gone past the end of its transfers is taken to have waited for the last.
        let known_end = past.iter().map(|it| it.known_end).max().unwrap_or(0);
        let end = past.iter().map(|it| it.known_end + it.delay).max();
        let stall = end.unwrap_or(0) - known_end;
        past.iter().for_each(|it| report(it.parcel, it.delay));
        self.spend(stall, Cause::Bank);
        self.board.postpone(stall);
        self.arrivals = self.arrivals.map(|arrival| arrival.later(stall));

        for (transfer, grant) in under_way {
            let (mut link, mut flow) = (Some(transfer), Arrival::of(grant));
            while let Some(stream) = link {
                let before = self.board[stream.slot].until();
                self.reserve(stream, flow);
                report(
                    stream.parcel,
                    stall + self.board[stream.slot].until() - before,
                );
                link = stream.result().and_then(|register| {
                    flow = self.arrivals[register];
                    self.reader(register)
                });
            }
        }
    }

    /// The transfer with this first parcel, if it still has its port.
    fn in_port(&self, parcel: u16) -> Option<Stream> {
        let ports = 0..Slot::PORTS.len();
        (ports.filter_map(|port| self.port_user(port))).find(|stream| stream.parcel == parcel)
    }

    /// The transfer that has a port.
    pub(super) fn port_user(&self, port: usize) -> Option<Stream> {
        self.ports[port].filter(|stream| self.board[stream.slot].until() > self.now)
    }

    /// The instruction that is chained to a V register.
    pub(super) fn reader(&self, register: usize) -> Option<Stream> {
        self.readers[register].filter(|_| self.board[Slot::v_operand(register)].until() > self.now)
    }
}
