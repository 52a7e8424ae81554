// test: cray final
// With load forwarding, this takes a small struct out of memory altogether.

#[derive(Clone, Copy)]
struct Pair {
    low: Int,
    high: Int,
}

fn main() -> i64 {
    let mut pair = Pair { low: 0, high: 1 };
    while get_char() != 13 {
        pair = Pair {
            low: pair.high,
            high: pair.low ^ pair.high,
        };
    }
    pair.low as i64
}
