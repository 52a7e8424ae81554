//! Native tests. Those that need the simulated X-MP are in the root package.

use ironmate_machine::host::transcript;

use crate::Memory;

/// What a fresh engine prints in answer to `requests`.
fn ask(requests: &str) -> String {
    transcript(requests, || crate::main(&Memory::default()))
}

#[test]
fn perft_gives_the_published_counts() {
    ironmate_testing::check_perft(ask, 4);
}
