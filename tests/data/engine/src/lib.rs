//! Knows one position and one pawn, and just enough of the protocol.

mod pawns;

use ironmate_machine::cray::*;

pub fn main() {
    let mut step = 1;
    while cpu_number() == 0 {
        let first = get_char();
        let mut last = first;
        let mut key = first;
        while key != 13 {
            last = key;
            key = get_char();
        }
        if first == 83 {
            // Any SET chooses the step.
            step = last - 48;
        } else if first == 77 {
            print("MOVES ");
            pawns::list(step);
            print("\n");
        } else if first == 71 {
            print("BEST ");
            pawns::list(step);
            judge();
        }
        if first != 13 {
            print("OK\n");
        }
    }
}

#[inline(never)]
fn judge() {
    print(" DEPTH 1 SCORE 0 NODES 1 LEAVES 1 GENERATED 1\n");
}
