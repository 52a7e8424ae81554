// Every integer type, and constants that have to be run.

const fn splitmix(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed ^ (mixed >> 27)
}

static KEYS: [[u64; 2]; 3] = {
    let (mut keys, mut state, mut at) = ([[0; 2]; 3], 1, 0);
    while at < 6 {
        keys[at / 2][at % 2] = splitmix(&mut state);
        at += 1;
    }
    keys
};

const fn longest<'a>(words: &[&'a str]) -> Option<(&'a str, usize)> {
    let [first, rest @ ..] = words else {
        return None;
    };
    match longest(rest) {
        Some((word, length)) if length > first.len() => Some((word, length)),
        _ => Some((*first, first.len())),
    }
}

const LONGEST: Option<(&str, usize)> = longest(&["rook", "bishop", "queen"]);

fn narrow(a: u8, b: i8) {
    println!("{} {} {:08b}", a.wrapping_mul(a), b.wrapping_sub(100), !a.rotate_left(3));
    println!("{:?} {} {}", a.checked_add(60), b.saturating_mul(3), a as i8);
    println!("{} {} {:#X}", b.rem_euclid(7), b.leading_zeros() + a.trailing_zeros(), b as u16);
}

fn wide(a: i32, b: u64) {
    println!("{} {} {}", a * 1000, a / -7, (a << 9) % 1001);
    println!("{} {:o}", b / 1_000_003 % 999_983, (b >> (a & 63)) as u32);
    println!("{} {}", b.count_ones() + a.leading_zeros(), b.isqrt());
    println!("{:?} {:?}", a.checked_mul(a), i64::from(a).checked_pow(3));
    println!("{:x?} {}", (b as u32).swap_bytes().to_le_bytes(), (b as i64).abs_diff(a.into()));
    println!("{}", b as usize % 10 + (b as usize & 3));
}

pub fn main() {
    let mut state = 1;
    println!("{} {LONGEST:?}", KEYS[0][0] == splitmix(&mut state));
    for (a, b) in [(200, -128), (12, 77)] {
        narrow(a, b);
    }
    for (a, keys) in [-70_000, 255, 1_234_567].into_iter().zip(&KEYS) {
        wide(a, keys[1]);
    }
    let mut total = 0;
    for n in 1..=300 {
        total += n * n;
    }
    println!("{total} {} {}", i32::MIN, (1..=20).product::<u64>());
}
