//! How readily the scheduler spends registers to save time.

#[derive(Clone, Copy)]
pub struct Tactic {
    /// The most values in A, S and V registers. The other registers are left for constants, for
    /// values being spilled, and for vectors that are still being read.
    pub(super) limits: [i32; 3],
    /// A scalar is scheduled at most this many clocks early if that raises register pressure.
    pub(super) slack: f64,
    /// The shortest wait that is worth filling by passing those limits, if any is.
    pub(super) spill: Option<u32>,
}

impl Tactic {
    pub const CAUTIOUS: Self = Self {
        limits: [4, 5, 6],
        slack: 25.0,
        spill: None,
    };

    /// What is worth trying on hot code. The first is best on average.
    pub const BOLD: [Self; 8] = [
        Self::bold([4, 5, 6], 25.0, 3),
        Self::bold([3, 4, 7], 5.0, 2),
        Self::bold([5, 6, 7], 30.0, 4),
        Self::bold([3, 3, 5], 15.0, 1),
        Self::bold([6, 7, 8], 15.0, 8),
        Self::bold([4, 6, 6], 100.0, 8),
        Self::bold([5, 4, 7], 100.0, 2),
        Self::bold([4, 5, 8], 5.0, 6),
    ];

    const fn bold(limits: [i32; 3], slack: f64, spill: u32) -> Self {
        Self {
            limits,
            slack,
            spill: Some(spill),
        }
    }
}
