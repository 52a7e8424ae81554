// test: nova profile
// The loop only appends, so location 20 stands in for the count until it ends.

#[derive(Default)]
struct List {
    count: Int,
    words: Table<Int, 200>,
}

#[inline(never)]
fn count_down(list: &mut List, mut left: Int) {
    while left != 0 {
        list.words[list.count] = left;
        list.count += 1;
        left -= 1;
    }
}

fn main() -> i16 {
    let mut list = List::default();
    count_down(&mut list, get_char());
    list.words[list.count - 1]
}
