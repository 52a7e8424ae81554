//! The registers that the CPUs of a cluster share.
//!
//! Not modelled: the two clock periods in which a read of an SB register still sees its old value.

/// Clusters are numbered from 1; a CPU in cluster 0 shares nothing. A Y-MP has this many, and
/// since a user program cannot change its cluster, every model is given as many.
pub(crate) const CLUSTERS: usize = 9;

/// One set of shared registers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cluster {
    /// SB0 to SB7, as wide as an A register.
    pub sb: [u32; 8],
    /// ST0 to ST7.
    pub st: [u64; 8],
    /// SM00 to SM37. SM00 is the top bit.
    pub semaphores: u32,
}

pub(crate) fn semaphore_bit(number: usize) -> u32 {
    1 << (31 - number)
}
