static WIDE: Table<i64, 8> = Table([i64::MIN, -(1 << 47), -7, 0, 1, 0x1234_5678_9abc, 1 << 62, i64::MAX]);
static NARROW: Table<i32, 7> = Table([-8_388_607, -5_000_000, -9, 0, 2, 5_000_000, 8_388_607]);

fn signed(a: i64, b: i64, count: i32) -> i64 {
    let mut mix = a.wrapping_add(b) ^ a.wrapping_sub(b).wrapping_mul(3) ^ a.wrapping_mul(b);
    if b != 0 {
        mix ^= a.wrapping_div(b).wrapping_add(a.wrapping_rem(b) << 2);
    }
    mix = mix.rotate_left(count as u32) ^ (a >> count) ^ (b << count) ^ (a | !b);
    mix.wrapping_add(a.max(b)).wrapping_add(a.signum() + (a < b) as i64 * 4) ^ b.wrapping_abs()
}

fn unsigned(a: u64, b: u64, count: u64) -> u64 {
    let quotient = if b > 0 { (a / b) ^ (a % b) } else { a.wrapping_neg() };
    let counts = a.count_ones() + b.leading_zeros() + a.trailing_zeros();
    quotient ^ (a >> count) ^ a.min(b) ^ counts as u64 ^ u64::from(a <= b) ^ (count % 9).pow(19)
}

fn narrow(a: i32, b: i32, count: i32) -> i64 {
    let quotient = if b != 0 { a / b + a % b / 2 } else { a.abs() };
    let counts = a.count_ones() as i32 * 10_000 + b.leading_zeros() as i32 * 100;
    let logic = (a & b) ^ (a | 0x55) ^ (b >> count) ^ ((a % 100) << (count & 15));
    let order = (a < b) as i32 + a.trailing_zeros() as i32 * 2 + counts;
    i64::from(quotient) + logic as i64 * 3 + order as i64 + (a.max(b) as u64 >> 40) as i64
}

pub fn main() {
    for i in 0..8 {
        for j in 0..8 {
            print_number(signed(WIDE[i], WIDE[j], i * 8 + j));
            print_number(unsigned(WIDE[i] as u64, WIDE[j] as u64, (i * 8 + j) as u64) as i64);
            print_number(narrow(NARROW[i % 7], NARROW[j % 7], (i * 8 + j) % 32));
            print("\n");
        }
    }
    print_number(i64::MIN);
    let seeds = Table::<i64, 2>([5_000_000, 3]);
    print_number((seeds[0] * seeds[1]) as i64);
    show((1 << 30) / 1024);
}
