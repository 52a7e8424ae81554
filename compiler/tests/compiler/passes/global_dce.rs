// test: nova
// Once the branch is decided, nothing refers to `never` or its table.

static NAMES: Table<Int, 2> = Table([65, 66]);

fn never() {
    put_char(NAMES[get_char()]);
}

fn main() {
    if get_char() < 0 {
        never();
    }
}
