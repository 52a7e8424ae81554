//! Guest code that calls the crate `added` with the arguments that the host types.
//!
//! A request is fifteen hexadecimal words: twelve bitboards, the side, the occupied squares, and a
//! set of squares. Each call is answered by hexadecimal words between STX and ETX.

use ironmate_bitboard::movegen::*;
use ironmate_machine::cray::{get_char, put_char};

const STX: Int = 2;
const ETX: Int = 3;
const BLANK: Int = 32;

/// The words before `end` that are watched.
const GUARD_WORDS: Int = 8;
const GUARD: u64 = 0x5a5a_5a5a_5a5a_5a5a;

#[derive(Default)]
struct Request {
    bitboards: Bitboards,
    mailbox: Mailbox,
    side: Int,
    occupied: u64,
    squares: u64,
}

/// Calls with the set as the targets. The answer is the number of moves, the number of guard words
/// that were overwritten, and the moves.
pub fn generator() {
    let mut request = Request::default();
    let mut list: MoveList = Table::default();
    loop {
        request.read();
        let end = GUARD_WORDS + count(request.squares);
        for index in end - GUARD_WORDS..end {
            list[index] = GUARD;
        }
        let new_end: Int = added::moves(
            request.side,
            &request.bitboards,
            &request.mailbox,
            request.occupied,
            request.squares,
            &mut list,
            end,
        );
        let mut overwritten = 0;
        for index in end - GUARD_WORDS..end {
            overwritten += u64::from(list[index] != GUARD);
        }
        put_char(STX);
        write((new_end as i64 - end as i64) as u64);
        write(overwritten);
        for index in end..new_end.min(end + ROOM) {
            write(list[index]);
        }
        put_char(ETX);
    }
}

/// Calls for each square of the set. Each answer is the attackers.
pub fn detector() {
    let mut request = Request::default();
    loop {
        request.read();
        let mut squares = request.squares;
        while squares != 0 {
            let square = first(squares);
            squares ^= bit(square);
            let found: u64 = added::attackers(
                request.side,
                &request.bitboards,
                &request.mailbox,
                request.occupied,
                square,
            );
            put_char(STX);
            write(found);
            put_char(ETX);
        }
    }
}

impl Request {
    fn read(&mut self) {
        for square in 0..64 {
            self.mailbox[square] = 0;
        }
        let mut number = 0;
        for piece in KING..=QUEEN + BLACK {
            let mut squares = read();
            self.bitboards[piece] = squares;
            while squares != 0 {
                number += 1;
                self.mailbox[first(squares)] = number;
                squares ^= bit(first(squares));
            }
        }
        self.side = read() as Int;
        self.occupied = read();
        self.squares = read();
    }
}

fn read() -> u64 {
    let mut word = 0;
    loop {
        let key = get_char();
        if key == BLANK {
            return word;
        }
        word = word << 4
            | (key
                - if key > '9' as Int {
                    'a' as Int - 10
                } else {
                    '0' as Int
                }) as u64;
    }
}

fn write(word: u64) {
    let mut shift = (63 - first(word | 1)) & !3;
    while shift >= 0 {
        let digit = (word >> shift & 15) as Int;
        put_char(
            digit
                + if digit > 9 {
                    'a' as Int - 10
                } else {
                    '0' as Int
                },
        );
        shift -= 4;
    }
    put_char(BLANK);
}
