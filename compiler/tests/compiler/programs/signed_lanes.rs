pub fn main() {
    let mut a: Table<i64, 150> = Table::default();
    let mut b: Table<i32, 150> = Table::default();
    let mut c: Table<i64, 150> = Table::default();
    for i in 0..150 {
        a[i] = (i as i64 - 70) * 1_000_003;
        b[i] = 75 - i;
    }
    let mut at = 0;
    while at < 150 {
        let l = Lanes::new((150 - at).min(64));
        let v = l.load(&a, at);
        let m = v.negative_mask();
        (0 - v).merge(m, v).store(&mut c, at);
        let w = l.load(&b, at);
        ((w << 2) - w + -5).store(&mut b, at);
        at += l.count();
    }
    for i in 0..150 {
        print_number(c[i]);
        show(b[i]);
        show((b[i] < 0) as i32);
        print_number(b[i] as i64 * 3);
    }
    let v = Lanes::new(10).load(&b, 70);
    show(v.get(9));
    print_number(v.get(9) as i64);
    show((!v).get(2));
    show((v & -4).get(8));
    show((v ^ v).get(1));
    a[3] = 9;
    let x = Lanes::new(8).load(&a, 0);
    a[3] = 10;
    x.store(&mut a, 1);
    print_number(a[4] + a[3]);
    (x + x).store_strided(&mut a, 20, -2);
    print_number(a[14]);
    let mut acc = Lanes::new(50).splat(0i64);
    for k in 0..3 {
        acc += Lanes::new(50).load(&c, k * 50);
    }
    let mut s = 0;
    for i in 0..50 {
        s += acc.get(i);
    }
    print_number(s);
    let n = Lanes::new(64).load(&a, 30).negative_indices();
    show(n.lanes().count());
    n.gather_from(&a, 30).scatter(&mut c, n);
    print_number(c[5]);
}
