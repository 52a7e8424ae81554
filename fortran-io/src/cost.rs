//! What a request costs the CPU that makes it. **The figures are our choice**, and not history.

use sim_cray::Clocks;

use crate::condition::{Result, within};
use crate::limits;

/// The clock periods for any request.
const REQUEST: usize = 100;
/// And for each value that it transfers. A byte, or a step through a format, costs one.
pub(crate) const VALUE: usize = 10;

/// The cost of the request in hand. It also bounds the host's work, all of which is charged.
#[derive(Default)]
pub(crate) struct Meter(usize);

impl Meter {
    pub fn charge(&mut self, clocks: usize) -> Result<()> {
        self.0 += clocks;
        within(self.0, limits::REQUEST_CLOCKS, "clock periods for one item")
    }

    /// The whole cost. The next request starts from nothing.
    pub fn settle(&mut self) -> Clocks {
        Clocks::new((REQUEST + std::mem::take(&mut self.0)) as u64)
    }
}
