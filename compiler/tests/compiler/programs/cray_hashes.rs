fn show_word(n: u64) {
    print_number(n as i64);
    print(" ");
}

fn split(s: &mut u64) -> u64 {
    *s = s.wrapping_add(0x9e3779b97f4a7c15);
    let mut z = *s;
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d049bb133111eb);
    z ^ (z >> 31)
}

fn mulmod(a: i64, b: i64) -> i64 {
    a * b % 1_000_000_007
}

pub fn main() {
    let mut t: Table<u64, 256> = Table::default();
    for n in 0..256 {
        let mut c = n as u64;
        for _ in 0..8 {
            c = if c & 1 == 1 {
                0xedb88320 ^ (c >> 1)
            } else {
                c >> 1
            };
        }
        t[n] = c;
    }
    let mut crc = 0xffff_ffff;
    let mut s = 1;
    let mut f = 0xcbf29ce484222325u64;
    let mut l: i64 = 1;
    let mut m = 1;
    for i in 0..80i32 {
        let x = split(&mut s);
        crc = t[((crc ^ x) & 255) as i32] ^ (crc >> 8);
        f = (f ^ (x & 255)).wrapping_mul(0x100000001b3);
        l = (l * 1103515245 + 12345) % 2147483648;
        m = mulmod(m, l);
        show_word(crc);
        show_word(f);
        show_word(l as u64);
        show_word(m as u64);
        show_word(x / (f >> (i % 64) | 1));
        show_word(x % 10);
        show_word((x as i64 / 1000) as u64);
        show_word((x as i64 % (l + 1)) as u64);
        show_word(x.rotate_right(i as u32));
        show_word((x as i64 >> (i & 63)) as u64);
        show((x > f) as i32);
        show((x % 1000) as i32 - 500);
        show_word((i - 40) as u64);
        show((i - 40).count_ones() as i32);
        show((i - 40).leading_zeros() as i32);
        show((i - 40) >> 28);
        show((x << 32 | 5) as i32);
        show_word(1 << (i % 64));
        show_word((i as i64 - 40).pow(7) as u64);
        show(match x as i64 {
            ..0 => 0,
            0..=4_000_000_000_000_000_000 => 1,
            _ => 2,
        });
    }
    let mut sum: i64 = 0;
    for i in 0..10_000 {
        sum += i;
    }
    show_word(sum as u64);
    for i in u64::MAX - 2..=u64::MAX {
        show_word(i);
    }
    for i in 8_388_605..=8_388_607 {
        show(i);
    }
    for i in (-8_388_608..-8_388_606).rev() {
        show(i);
    }
    print_number(i64::MIN);
}
