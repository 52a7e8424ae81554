// Counts the ways to place eight queens. The same source runs
// on a Cray: choose one above, and compare the times.

/// Each argument is the set of files that are attacked in this rank.
fn count(files: u16, rising: u16, falling: u16) -> u16 {
    if files == 0xff {
        return 1;
    }
    let mut free = !(files | rising | falling) & 0xff;
    let mut found = 0;
    while free != 0 {
        let queen = free & free.wrapping_neg();
        free ^= queen;
        found += count(files | queen, (rising | queen) << 1, (falling | queen) >> 1);
    }
    found
}

pub fn main() {
    println!("{} SOLUTIONS", count(0, 0, 0));
}
