// test: nova final
// The reference that goes round the recursion is a fixed address, so each field becomes a global.

struct Counter {
    calls: Int,
    seen: Table<Int, 2>,
}

fn visit(counter: &mut Counter, depth: Int) {
    counter.calls += 1;
    counter.seen[depth & 1] = depth;
    if depth > 0 {
        visit(counter, depth - 1);
    }
}

fn main() -> i16 {
    let mut counter = Counter {
        calls: 0,
        seen: Table([0; 2]),
    };
    visit(&mut counter, get_char());
    counter.calls + counter.seen[1]
}
