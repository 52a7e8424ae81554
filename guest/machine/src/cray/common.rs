//! What CPUs may share. `main` can take one `&` parameter, which is zeroed common memory; all else
//! that a program changes is private to each CPU. So rustc itself rejects unmarked sharing.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};

/// A word of common memory. The compiler never keeps one in a register or reorders its accesses.
#[derive(Debug, Default)]
pub struct Shared(AtomicU64);

impl Shared {
    /// Reads the word.
    #[inline]
    pub fn get(&self) -> u64 {
        self.0.load(SeqCst)
    }

    /// Writes the word.
    #[inline]
    pub fn set(&self, value: u64) {
        self.0.store(value, SeqCst);
    }
}

/// `N` [`Shared`] words. Unlike a `Table` it is on the heap natively, so it can fill the machine.
#[derive(Debug)]
pub struct SharedTable<const N: usize>(Box<[Shared]>);

impl<const N: usize> Default for SharedTable<N> {
    fn default() -> Self {
        Self((0..N).map(|_| Shared::default()).collect())
    }
}

impl<const N: usize> std::ops::Index<i32> for SharedTable<N> {
    type Output = Shared;

    #[inline]
    #[track_caller]
    fn index(&self, index: i32) -> &Shared {
        &self.0[index as usize]
    }
}

/// Hardware semaphore `N`, from 0 to 31. It is part of the type because instructions encode it.
#[derive(Debug, Default)]
pub struct Semaphore<const N: usize>(AtomicBool);

impl<const N: usize> Semaphore<N> {
    /// Waits until the semaphore is clear, and sets it.
    ///
    /// # Panics
    /// Natively, if it is set: with one CPU that is a deadlock.
    #[track_caller]
    pub fn acquire(&self) {
        assert!(!self.0.swap(true, SeqCst), "deadlock on semaphore {N}");
    }

    /// Completes this CPU's memory references, then clears the semaphore. Any CPU may do so.
    pub fn release(&self) {
        self.0.store(false, SeqCst);
    }
}
