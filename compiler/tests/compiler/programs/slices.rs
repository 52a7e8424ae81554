// Arrays, slices and strings.

const NAMES: [&str; 3] = ["pawn", "knight", "bishop"];
static GRID: [[u8; 3]; 2] = [*b"abc", [1, 2, 3]];

fn quicksort<T: PartialOrd>(items: &mut [T]) {
    let Some(last) = items.len().checked_sub(1) else {
        return;
    };
    let mut split = 0;
    for at in 0..last {
        if items[at] <= items[last] {
            items.swap(at, split);
            split += 1;
        }
    }
    items.swap(split, last);
    let (low, high) = items.split_at_mut(split);
    quicksort(low);
    quicksort(&mut high[1..]);
}

fn is_palindrome(bytes: &[u8]) -> bool {
    match bytes {
        [] | [_] => true,
        [first, middle @ .., last] => first == last && is_palindrome(middle),
    }
}

fn primes() -> &'static [u8] {
    &[2, 3, 5, 7]
}

fn arrays() {
    let mut numbers: [i16; 24] = std::array::from_fn(|at| (at as i16 * 37) % 23 - 9);
    let (mut by_heap, mut by_key) = (numbers, numbers);
    quicksort(&mut numbers);
    by_heap.sort_unstable();
    by_key.sort_by_key(|n| std::cmp::Reverse(n.abs() / 4));
    println!("{} {by_key:?}", numbers == by_heap);
    println!("{:?} {:?}", numbers.binary_search(&-9), numbers.binary_search(&99));
    numbers[..4].fill(1);
    numbers[4..8].copy_from_slice(&[9, 8, 7, 6]);
    numbers[2..=9].rotate_left(3);
    numbers[20..].reverse();
    numbers.copy_within(0..3, 1);
    for (chunk, n) in numbers.chunks_mut(10).zip(1..) {
        chunk[0] *= n;
    }
    println!("{numbers:?} {}", numbers.windows(2).filter(|w| w[0] > w[1]).count());
    println!("{:?} {:?} {:?}", numbers.get(24), numbers.get(22..), GRID[0].last());
    println!("{} {}", primes().contains(&5), is_palindrome(b"level"));
}

fn strings() {
    let text = "  the quick, brown fox\r\n12,-7,x\n";
    for line in text.lines() {
        for word in line.split_whitespace() {
            print!("{word:?}{}", word.len());
        }
    }
    for field in text.trim().rsplit_once('\n').unwrap().1.split(',') {
        println!(" {:?}", field.parse::<i8>());
    }
    println!("{:?} {:?} {}", text.find("fox"), text.rfind(' '), &text[6..11]);
    let accented = "a\u{e9}\u{20ac}z";
    for (at, character) in accented.char_indices().rev() {
        print!("{at}:{:x} ", character as u16);
    }
    for name in NAMES {
        let value = match name {
            "pawn" => 1,
            _ if name.starts_with('k') && name > "j" => 3,
            _ => name.chars().filter(|c| "aeiou".contains(*c)).count(),
        };
        print!("[{name:^8}|{:*<3}|{value:02}]", name.as_bytes()[0].to_ascii_uppercase() as char);
    }
    println!("{:?}", std::str::from_utf8(&GRID[0]));
}

pub fn main() {
    arrays();
    strings();
}
