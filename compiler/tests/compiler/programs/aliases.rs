#[derive(Clone, Copy, Default)]
struct Point {
    x: Int,
    y: Int,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Id(Int);

#[derive(Clone, Copy, Default)]
struct Only(Table<Int, 1>);

#[derive(Clone, Copy, Default)]
struct Boxed(Point);

#[derive(Clone, Copy, Default)]
struct Shape {
    id: Id,
    from: Point,
    to: Point,
    path: Table<Point, 3>,
    ids: Table<Id, 2>,
    only: Only,
    boxed: Boxed,
}

fn pick(shape: &mut Shape, which: Int) -> &mut Int {
    match which {
        0 => &mut shape.id.0,
        1 => &mut shape.from.y,
        2 => &mut shape.to.x,
        3..=5 => &mut shape.path[which - 3].y,
        6 => &mut shape.ids[1].0,
        7 => &mut shape.only.0[0],
        _ => &mut shape.boxed.0.x,
    }
}

fn corner(shape: &mut Shape, which: Int) -> &mut Point {
    match which % 4 {
        0 => &mut shape.from,
        1 => &mut shape.to,
        2 => &mut shape.boxed.0,
        _ => &mut shape.path[1],
    }
}

fn exchange(one: &mut Point, other: &mut Point) {
    let kept = *one;
    *one = *other;
    *other = kept;
}

#[inline(never)]
fn renumber(id: &mut Id) {
    id.0 += 100;
}

fn next(counter: &mut Int) -> Int {
    *counter += 1;
    *counter
}

fn digits(a: Int, b: Int, c: Int) -> Int {
    a * 100 + b * 10 + c
}

fn sum_then(point: Point, _: Int) -> Int {
    point.x + point.y
}

fn flipped(point: &Point) -> Point {
    let mut result = Point::default();
    result.x = point.y;
    result.y = point.x;
    result
}

fn deep(depth: Int, above: &mut Point) {
    let mut own = flipped(above);
    if depth > 0 {
        deep(depth - 1, if depth % 2 == 0 { &mut own } else { above });
    }
    above.x += own.y + depth;
}

fn show_shape(s: &Shape) {
    show(s.id.0 + 2 * s.from.x + 3 * s.from.y + 4 * s.to.x + 5 * s.to.y);
    show(s.path[0].y + 2 * s.path[1].x + 3 * s.path[1].y + 4 * s.path[2].y);
    show(s.ids[0].0 + 2 * s.ids[1].0 + 3 * s.only.0[0] + 4 * s.boxed.0.x + s.boxed.0.y);
}

fn through_references() {
    let mut shape = Shape::default();
    for which in 0..9 {
        let before = shape;
        *pick(&mut shape, which) += which + 1;
        *corner(&mut shape, which) = flipped(corner(&mut shape, which + 1));
        corner(&mut shape, which).y += 7;
        show(shape.from.y - before.from.y + shape.only.0[0]);
        exchange(&mut shape.to, &mut shape.path[which % 3]);
        renumber(if which < 4 {
            &mut shape.id
        } else {
            &mut shape.ids[which & 1]
        });
        show_shape(&shape);
    }
    let mut one = 1;
    let mut other = 2;
    let mut chosen = &mut one;
    for round in 0..4 as Int {
        *chosen *= 3;
        if round == 1 {
            chosen = &mut other;
        }
    }
    show(one - other);
    let mut point = Point { x: 1, y: 2 };
    deep(5, &mut point);
    show(point.x);
}

fn in_order() {
    let mut n = 0;
    show(digits(n, next(&mut n), n));
    show(n + next(&mut n) * n);
    n += next(&mut n);
    show(n);
    let mut table: Table<Int, 4> = Table::default();
    n = 0;
    table[next(&mut n)] = next(&mut n);
    n = 0;
    table[next(&mut n)] += 10 * next(&mut n);
    table = Table([table[3], table[2], table[1], table[0]]);
    show(table[1] * 100 + table[2]);
    let mut point = Point {
        y: next(&mut n),
        x: next(&mut n),
    };
    point = Point {
        x: point.y,
        y: point.x,
    };
    show(sum_then(point, next(&mut point.x)));
    point = Point {
        x: next(&mut point.y),
        ..point
    };
    point = flipped(&point);
    show(point.x * 10 + point.y);
    let mut end = 3;
    for i in 0..end {
        end += i;
    }
    show(
        end - {
            end = 1;
            end
        },
    );
    show(end.max(next(&mut end) - 5));
}

pub fn main() {
    through_references();
    in_order();
}
