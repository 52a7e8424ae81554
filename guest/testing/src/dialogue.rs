//! Writing requests and reading replies.

use std::fmt::Write;

use ironmate_machine::host::transcript;
use ironmate_protocol::cray::Request;

/// The `POS` request for a FEN, whose two counters may be left out.
pub fn position(fen: &str) -> String {
    let fields: Vec<&str> = fen.split(' ').chain(["0", "1"]).collect();
    let mut request = String::from("POS ");
    for letter in fields[0].rsplit('/').flat_map(str::chars) {
        match (letter.to_digit(10), "pnbrqk".find(letter)) {
            (Some(gap), _) => request += &".".repeat(gap as usize),
            (_, Some(kind)) => write!(request, "{}", kind + 1).unwrap(),
            _ => request.push(letter),
        }
    }
    let rights = fields[2].chars().filter_map(|right| "KQkq".find(right));
    let castling: u32 = rights.map(|bit| 1 << bit).sum();
    let [side, passed, clock, number] = [1, 3, 4, 5].map(|field| fields[field]);
    format!("{request} {side} {castling} {passed} {clock} {number}\n").to_uppercase()
}

/// The rest of each line that begins with the word `key`.
pub fn lines<'a>(printed: &'a str, key: &str) -> Vec<&'a str> {
    let tails = printed.lines().filter_map(|line| line.strip_prefix(key));
    tails.map(str::trim).collect()
}

/// The number after the word `key` in a line.
pub fn field(line: &str, key: &str) -> i64 {
    let mut words = line.split(' ').skip_while(|&word| word != key);
    words.nth(1).expect(key).parse().unwrap()
}

/// A line as an engine on the X-MP receives it. It must be well formed.
pub fn read_request(line: &str) -> Request {
    let mut request = Request::default();
    assert_eq!(transcript(line, || request.read()), "", "{line}");
    request
}
