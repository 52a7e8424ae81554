//! Profiles: how often each function was called and each branch went either way.
//!
//! A build with [`Options::instrument`](crate::Options) has a probe at each place to be counted.
//! Whoever runs it counts the instructions at their addresses, and [`Probes::profile`] makes the
//! profile. A later build reads that into the IR, where it only ever chooses between correct ways
//! to compile. So a stale or false profile can cost speed, and nothing else.

mod annotate;
mod format;
mod instrument;
mod sites;

use std::collections::BTreeMap;

pub(crate) use annotate::annotate;
pub use format::ProfileError;
pub use instrument::Probes;
pub(crate) use instrument::instrument;

/// What some runs of a program did. It is written and read as text.
///
/// ```
/// use ironmate_compiler::{Options, Package, Profile, Target, compile};
/// use sim_core::Inspect;
///
/// let source = "pub fn main() { for n in 0..50 { if n % 10 == 0 { print_number(n); } } }";
/// let package = Package::file("tens.rs", source);
/// let mut options = Options::new(Target::Nova);
/// options.instrument = true;
/// let instrumented = compile(&package, options)?;
///
/// let mut nova = sim_nova::System::new(Default::default(), 1)?;
/// nova.machines_mut()[0].load(&sim_nova::Tape::from_bytes(&instrumented.binary)?);
/// let mut counts = vec![0; 1 << 15];
/// let mut count = |run: sim_core::Executed| counts[run.address as usize] += 1;
/// nova.run_observed(std::time::Duration::from_secs(1), &mut count);
///
/// let text = instrumented.probes.profile(&counts).to_string();
/// assert!(text.contains(" 5 45\n"));
/// let profile: Profile = text.parse()?;
/// compile(&package.with_profile(profile), Options::new(Target::Nova))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    /// By Rust path. The instances of a generic function are counted together.
    functions: BTreeMap<String, FunctionCounts>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct FunctionCounts {
    calls: u64,
    /// How often each branch that ran went to `then`, and to `otherwise`.
    branches: BTreeMap<sites::Key, [u64; 2]>,
}
