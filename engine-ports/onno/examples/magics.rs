//! Searches for Onno's magics, and prints them as `src/host/magics.txt` holds them.

use ironmate_onno::{MAGIC_SEED, Magic, find_magics};

fn main() {
    let magics = find_magics(MAGIC_SEED);
    for magic in &magics {
        println!("{magic}");
    }
    let words = magics.iter().map(Magic::end).max().unwrap_or(0);
    eprintln!("The tables take {words} words.");
}
