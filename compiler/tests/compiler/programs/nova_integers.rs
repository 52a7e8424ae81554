static EDGES: Table<i16, 9> = Table([i16::MIN, -20_000, -7, -1, 0, 1, 12, 20_000, i16::MAX]);

fn signed(a: i16, b: i16, count: i16) -> i16 {
    let mut mix = a.wrapping_add(b) ^ a.wrapping_sub(b).wrapping_mul(3) ^ a.wrapping_mul(b);
    if b != 0 {
        mix ^= a.wrapping_div(b).wrapping_add(a.wrapping_rem(b) << 2);
    }
    mix = mix.rotate_left(count as u32) ^ (a >> count) ^ (b << count) ^ (a | !b);
    mix = mix.wrapping_add(a.min(b)).wrapping_sub(a.max(b) & b.clamp(-5, 300));
    mix.wrapping_add(a.signum() + (a < b) as i16 * 4 + (a >= b) as i16 * 8) ^ b.wrapping_abs()
}

fn unsigned(a: u16, b: u16, count: u16) -> u16 {
    let quotient = if b > 0 { (a / b) ^ (a % b) } else { a.wrapping_neg() };
    let counts = a.count_ones() + b.leading_zeros() + a.trailing_zeros();
    let shifted = (a >> count) ^ b.wrapping_shl((count + 9) as u32) ^ a.rotate_right(3);
    quotient ^ shifted ^ a.min(b) ^ counts as u16 ^ u16::from(a <= b) ^ (count % 4).pow(5)
}

pub fn main() {
    for i in 0..9 {
        for j in 0..9 {
            let count = (i * 9 + j) % 16;
            show(signed(EDGES[i], EDGES[j], count));
            show(unsigned(EDGES[i] as u16, EDGES[j] as u16, count as u16) as i16);
        }
    }
    show(i16::MIN);
    show((60 * 1000 / 7) as i16);
}
