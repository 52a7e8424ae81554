//! Finds transfers that the real machine might carry out in the wrong order.
//!
//! With bidirectional memory on, a load and a store run side by side in different ports, and the
//! program has to keep them apart. Here each takes effect as it issues, which would hide the
//! mistake. So a transfer is a fault if it shares a word with an unfinished one in the other
//! direction. `CMR`, a scalar reference and `DBM` need no rule of their own: each makes the later
//! transfer wait until the earlier has finished.
//!
//! The exception is an update in place. A store that chains to a load writes element n only after
//! elements 0 to n have arrived. Chains are not traced: any store that starts so late is taken for one.
//!
//! The verdict rests only on addresses and on times that the fast path knows too.

use crate::execute::Addresses;
use crate::timing::{Decoded, Grant, Times, is_load};
use crate::{Cpu, FaultKind, Instruction, WordAddress};

#[derive(Clone, Debug, Default)]
struct Transfer {
    addresses: Vec<WordAddress>,
    /// When the first word of a load is in its register.
    first_arrival: u64,
    /// No later than anything that waits for it can issue.
    finished: u64,
}

/// One CPU's latest transfers, one to a port.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hazards {
    loads: [Transfer; 2],
    store: Transfer,
    /// The addresses of the transfer in hand.
    next: Addresses,
}

impl Hazards {
    /// Judges a transfer before it moves anything. It could make its first reference at `begins`.
    #[inline(never)]
    pub fn check(
        &mut self,
        cpu: &Cpu,
        decoded: &Decoded,
        x: Instruction,
        begins: u64,
    ) -> Result<(), FaultKind> {
        self.next.compute(cpu, decoded.op, x);
        let next = self.next.as_slice();
        let is_unfinished = |earlier: &&Transfer| begins < earlier.finished;
        let hazard = if is_load(decoded.class) {
            (Some(&self.store).filter(is_unfinished))
                .and_then(|store| shared_word(&store.addresses, next, false))
                .map(FaultKind::LoadOvertakesStore)
        } else {
            (self.loads.iter().filter(is_unfinished))
                .find_map(|load| shared_word(&load.addresses, next, begins >= load.first_arrival))
                .map(FaultKind::StoreOvertakesLoad)
        };
        hazard.map_or(Ok(()), Err)
    }

    /// Notes that the transfer which was last checked has issued.
    #[inline(never)]
    pub fn record(&mut self, decoded: &Decoded, grant: Grant, times: &Times) {
        let (class, length) = (decoded.class, grant.length as u64);
        let (latency, release) = (times.latency(class), times.port_release(class, length));
        let (port, release) = match &mut self.loads {
            _ if !is_load(class) => (&mut self.store, release),
            [a, b] if a.finished <= b.finished => (a, release.min(latency)),
            [_, b] => (b, release.min(latency)),
        };
        self.next.as_slice().clone_into(&mut port.addresses);
        port.first_arrival = grant.first + latency;
        port.finished = grant.steady + length + release;
    }
}

/// The first word of `later` that is in `earlier`. If `later` is chained to it, an element is safe
/// from all of `earlier` up to the same element.
fn shared_word(
    earlier: &[WordAddress],
    later: &[WordAddress],
    is_chained: bool,
) -> Option<WordAddress> {
    let (mut filter, mut filtered_from) = (Filter::default(), earlier.len());
    let mut shared = None;
    for (element, address) in later.iter().enumerate().rev() {
        let from = if is_chained { element + 1 } else { 0 };
        while filtered_from > from {
            filtered_from -= 1;
            filter.insert(earlier[filtered_from]);
        }
        if filter.may_contain(*address) && earlier[filtered_from..].contains(address) {
            shared = Some(*address);
        }
    }
    shared
}

/// A Bloom filter with one hash, which saves comparing every pair of addresses.
#[derive(Default)]
struct Filter([u64; 32]);

impl Filter {
    fn place(address: WordAddress) -> (usize, u64) {
        let hash = address.get().wrapping_mul(0x9e37_79b9) >> 21;
        (hash as usize / 64, 1 << (hash % 64))
    }

    fn insert(&mut self, address: WordAddress) {
        let (word, bit) = Self::place(address);
        self.0[word] |= bit;
    }

    fn may_contain(&self, address: WordAddress) -> bool {
        let (word, bit) = Self::place(address);
        self.0[word] & bit != 0
    }
}
