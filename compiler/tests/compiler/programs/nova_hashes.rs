fn crc(mut c: u16, b: u16) -> u16 {
    c ^= b << 8;
    for _ in 0..8 {
        c = if c & 0x8000 != 0 {
            (c << 1) ^ 0x1021
        } else {
            c << 1
        };
    }
    c
}

fn xs(s: &mut u16) -> u16 {
    *s ^= *s << 7;
    *s ^= *s >> 9;
    *s ^= *s << 8;
    *s
}

#[derive(Clone, Copy)]
struct W {
    hi: u16,
    lo: u16,
}

fn add(a: W, b: W) -> W {
    let lo = a.lo.wrapping_add(b.lo);
    W {
        lo,
        hi: a.hi.wrapping_add(b.hi).wrapping_add((lo < a.lo) as u16),
    }
}

pub fn main() {
    let mut c = 0xffff;
    let mut s = 1;
    let mut l: u16 = 7;
    let mut a = W { hi: 0, lo: 0 };
    let mut b = W { hi: 0, lo: 1 };
    for i in 0..60u16 {
        c = crc(c, i);
        let x = xs(&mut s);
        l = l.wrapping_mul(25173).wrapping_add(13849);
        show(c as i16);
        show((x % 1000) as i16);
        show((l / (x | 1)) as i16);
        show((l as i16) / 7);
        show((l / 40000) as i16);
        show((l as i16) >> (i & 15));
        show(x.rotate_left(i as u32) as i16);
        show(x.leading_zeros() as i16 + l.trailing_zeros() as i16 * 20);
        show((x > l) as i16 + 2 * ((x as i16) > (l as i16)) as i16);
        show(x.min(l) as i16);
        show((x as i16).wrapping_abs());
        show(match x {
            0..=999 => 0,
            1000..40000 => 1,
            40000.. => 2,
        });
        let n = add(a, b);
        a = b;
        b = n;
    }
    show(b.hi as i16);
    for i in 32760..=i16::MAX {
        show(i);
    }
    for i in (i16::MIN..-32765).rev() {
        show(i);
    }
    for i in 65533..=u16::MAX {
        show(i as i16);
    }
    for i in 32766u16..32770 {
        show(i as i16);
    }
    let mut k: u16 = 0;
    for _ in 0..50000u16 {
        k += 1;
    }
    show(k as i16);
    let mut q: i16 = 0;
    for i in -20000..20000 {
        q ^= i;
    }
    show(q);
}
