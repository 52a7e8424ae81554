fn show_all(vector: Vector) {
    for lane in 0..vector.lanes().count() {
        print_number(vector.get(lane) as i64);
        print(" ");
    }
    print("\n");
}

fn scrambled(vector: Vector) -> Vector {
    let mut mixed = vector ^ (vector << 13);
    mixed ^= mixed >> 7;
    mixed
}

fn narrow_lanes(squares: &Table<u64, 100>) {
    let mut offsets: Table<i32, 12> = Table([4, -3, 0, 9, -1, 2, 0, 0, 0, 0, 0, 0]);
    let steps = Lanes::new(6).load(&offsets, 0);
    (steps + steps - 1).store(&mut offsets, 6);
    show_all(steps.gather_from(squares, 10));
    show_all((steps + 3).widen());
    for i in 6..12 {
        show(offsets[i] + (5 - steps).get(i - 6));
    }
}

pub fn main() {
    let mut squares: Table<u64, 100> = Table::default();
    for i in 0..100 {
        squares[i] = (i * i) as u64;
    }
    let all = Lanes::new(64).load(&squares, 1);
    show_all(scrambled(all).count_ones());

    let chosen = (all & 7).zero_indices();
    show_all(chosen.gather(&squares) - chosen);
    print_number((all - 500).as_i64().negative_mask() as i64);
    show(all.zero_indices().lanes().count());

    let mut sum = Lanes::new(9).splat(1);
    for round in 0..5 {
        let backwards = sum.lanes().load_strided(&squares, 90 - round, -7);
        let kept = sum;
        sum = if round % 2 == 0 { sum + backwards } else { !sum | 2 };
        sum = sum.merge((backwards & 1).nonzero_mask(), 1000 - kept);
    }
    show_all(sum);

    sum.store_strided(&mut squares, 3, 2);
    sum.scatter(&mut squares, (sum & 15).as_i32());
    show_all(Lanes::new(24).load(&squares, 0));
    narrow_lanes(&squares);
}
