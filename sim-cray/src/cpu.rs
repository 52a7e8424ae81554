//! The registers of one CPU.
//!
//! Modelled: all that a user program can see, with any extended addressing on and a base of zero.
//! Not modelled: monitor mode, exchange packages and the programmable clock.

use derive_more::{Deref, DerefMut};

use crate::cluster::CLUSTERS;
use crate::scalars::{Place, Scalars};
use crate::{Feature, InstructionSet, ParcelAddress, WordAddress};

/// The room for a V register. The extra words keep the eight out of the same sets of a host's cache.
pub(crate) const ROW: usize = InstructionSet::MAX_VECTOR_LENGTH + 8;

/// VM has a bit for each element. Element 0 is the top bit of the first word.
pub(crate) type Mask = [u64; InstructionSet::MAX_VECTOR_LENGTH / 64];

/// The V registers, aligned for the host's vector loads and stores.
#[derive(Clone, Debug, PartialEq, Eq, Deref, DerefMut)]
#[repr(C, align(64))]
pub(crate) struct Vectors([[u64; ROW]; 8]);

/// The registers of one CPU. The accessors panic on a register number that does not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cpu {
    pub(crate) p: ParcelAddress,
    pub(crate) set: InstructionSet,
    /// From 1 to the length of a V register.
    pub(crate) vl: usize,
    pub(crate) vm: Mask,
    pub(crate) cluster: usize,
    pub(crate) modes: Modes,
    pub(crate) scalars: Scalars,
    pub(crate) v: Vectors,
    /// The count of floating-point results. Every tier computes those in `execute`, so keeping the
    /// count here costs other instructions nothing.
    pub(crate) flops: u64,
}

/// The mode and status bits that a user program can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Modes {
    pub float_error_seen: bool,
    pub float_interrupt: bool,
    pub range_interrupt: bool,
    pub bidirectional: bool,
}

impl Cpu {
    /// A user program cannot read its CPU's number, so it is handed that in A1.
    pub(crate) fn new(number: usize, set: InstructionSet) -> Self {
        let mut scalars = Scalars::new(set.mode());
        scalars[Place::a(1)] = number as u64;
        Self {
            p: ParcelAddress::default(),
            set,
            vl: set.vector_length(),
            vm: Mask::default(),
            cluster: 1,
            modes: Modes {
                float_error_seen: false,
                float_interrupt: false,
                range_interrupt: true,
                bidirectional: set.has(Feature::Controls),
            },
            scalars,
            v: Vectors([[0; ROW]; 8]),
            flops: 0,
        }
    }

    /// The address of the next instruction.
    pub fn p(&self) -> ParcelAddress {
        self.p
    }

    /// A0 to A7.
    #[inline]
    pub fn a(&self, number: usize) -> u32 {
        self.scalars[Place::a(number)] as u32
    }

    /// B00 to B77, numbered 0 to 63.
    #[inline]
    pub fn b(&self, number: usize) -> u32 {
        self.scalars[Place::b(number)] as u32
    }

    /// S0 to S7.
    #[inline]
    pub fn s(&self, number: usize) -> u64 {
        self.scalars[Place::s(number)]
    }

    /// T00 to T77, numbered 0 to 63.
    #[inline]
    pub fn t(&self, number: usize) -> u64 {
        self.scalars[Place::t(number)]
    }

    /// V0 to V7.
    pub fn v(&self, number: usize) -> &[u64] {
        &self.v[number][..self.set.vector_length()]
    }

    /// The vector length, from 1 to that of a V register.
    pub fn vl(&self) -> usize {
        self.vl
    }

    /// The vector mask of the first 64 elements. Element 0 is the top bit.
    pub fn vm(&self) -> u64 {
        self.vm[0]
    }

    /// The cluster whose shared registers it uses, or 0 for none.
    pub fn cluster(&self) -> usize {
        self.cluster
    }

    /// Sets P.
    pub fn set_p(&mut self, address: ParcelAddress) {
        self.p = address;
    }

    /// Sets an A register to as much of `value` as fits.
    #[inline]
    pub fn set_a(&mut self, number: usize, value: u32) {
        self.scalars[Place::a(number)] = self.address(value).get().into();
    }

    /// Sets a B register to as much of `value` as fits.
    #[inline]
    pub fn set_b(&mut self, number: usize, value: u32) {
        self.scalars[Place::b(number)] = self.address(value).get().into();
    }

    /// Sets an S register.
    #[inline]
    pub fn set_s(&mut self, number: usize, value: u64) {
        self.scalars[Place::s(number)] = value;
    }

    /// Sets a T register.
    #[inline]
    pub fn set_t(&mut self, number: usize, value: u64) {
        self.scalars[Place::t(number)] = value;
    }

    /// A V register, to change.
    pub fn v_mut(&mut self, number: usize) -> &mut [u64] {
        &mut self.v[number][..self.set.vector_length()]
    }

    /// Sets the vector length as the hardware does: modulo a V register's, with 0 meaning all of it.
    pub fn set_vl(&mut self, length: usize) {
        self.vl = self.element(length.wrapping_sub(1)) + 1;
    }

    /// Sets the vector mask of the first 64 elements, and clears that of any others.
    pub fn set_vm(&mut self, mask: u64) {
        self.vm = Mask::default();
        self.vm[0] = mask;
    }

    /// Joins cluster 1 to 9, or none with 0.
    ///
    /// # Panics
    /// If there is no such cluster.
    pub fn set_cluster(&mut self, number: usize) {
        assert!(number <= CLUSTERS, "there is no cluster {number}");
        self.cluster = number;
    }

    /// The bits of `value` that an A register holds.
    #[inline(always)]
    pub(crate) fn address(&self, value: u32) -> WordAddress {
        WordAddress::new(value & self.scalars[Place::ADDRESS_BITS] as u32)
    }

    /// The value of an A register as two's complement.
    #[inline]
    pub(crate) fn signed(&self, value: u32) -> i64 {
        let sign = self.scalars[Place::ADDRESS_SIGN].cast_signed();
        (i64::from(value) ^ sign) - sign
    }

    /// The element that an index stands for, which wraps.
    #[inline]
    pub(crate) fn element(&self, index: usize) -> usize {
        index & (self.set.vector_length() - 1)
    }

    /// Operands, where register 0 stands for a constant: see [`Place`].
    #[inline]
    pub(crate) fn aj(&self, j: usize) -> u32 {
        self.scalars[Place::aj(j)] as u32
    }

    #[inline]
    pub(crate) fn ak(&self, k: usize) -> u32 {
        self.scalars[Place::ak(k)] as u32
    }

    #[inline]
    pub(crate) fn sj(&self, j: usize) -> u64 {
        self.scalars[Place::sj(j)]
    }

    #[inline]
    pub(crate) fn sk(&self, k: usize) -> u64 {
        self.scalars[Place::sk(k)]
    }

    /// What `Si SR0` reads in user mode.
    pub(crate) fn status(&self) -> u64 {
        u64::from(self.cluster != 0) << 63
            | u64::from(self.modes.float_error_seen) << 51
            | u64::from(self.modes.float_interrupt) << 50
            | u64::from(self.modes.range_interrupt) << 49
            | u64::from(self.modes.bidirectional) << 48
            | u64::from(u32::MAX)
    }
}
