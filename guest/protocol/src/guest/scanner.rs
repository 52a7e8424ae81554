//! The words, numbers and squares of a line, read as they are typed, so no line is too long.
//!
//! A scanner never reads past the end of its line. After a mistake it goes on giving harmless
//! values, so that a caller need check only once, at the end.

use super::Count;
use super::name::{NAME_LENGTH, Name};
use super::setup::{EMPTY, KING, PAWN, PIECE_LETTERS};
use super::target::{Int, get_char};

const END_OF_LINE: Int = b'\r' as Int;
const BLANK: Int = b' ' as Int;
const ZERO: Int = b'0' as Int;
const RADIX: Int = 10;
const MAX_DIGITS: Int = 12;
const MAX_SMALL_NUMBER: Int = 9_999;

#[derive(Debug, Default)]
pub(super) struct Scanner {
    next: Int,
    word: Name,
    failed: bool,
}

impl Scanner {
    /// Waits for a line that is not empty.
    pub(super) fn begin_line(&mut self) {
        self.failed = false;
        loop {
            self.next = BLANK;
            if !self.at_end() {
                return;
            }
        }
    }

    /// Reads to the end of the line, and says whether all of it made sense.
    pub(super) fn finish_line(&mut self) -> bool {
        while !self.at_end() {
            self.failed = true;
            self.advance();
        }
        !self.failed
    }

    /// Marks the line as wrong unless `condition` holds.
    pub(super) fn require(&mut self, condition: bool) {
        if !condition {
            self.failed = true;
        }
    }

    /// Skips blanks, and says whether the line ends there.
    pub(super) fn at_end(&mut self) -> bool {
        while self.next == BLANK {
            self.advance();
        }
        self.next == END_OF_LINE
    }

    pub(super) fn at_end_of_word(&self) -> bool {
        self.next == BLANK || self.next == END_OF_LINE
    }

    /// Takes one character as it was typed.
    #[inline(never)]
    fn advance(&mut self) -> Int {
        let taken = self.next;
        if taken != END_OF_LINE {
            self.next = match get_char() {
                0x09 => BLANK,
                0x0a => END_OF_LINE,
                character => character,
            };
        }
        taken
    }

    /// Takes one character, in upper case.
    #[inline(never)]
    pub(super) fn character(&mut self) -> Int {
        let taken = self.advance();
        if taken >= b'a' as Int {
            taken - (b'a' as Int - b'A' as Int)
        } else {
            taken
        }
    }

    /// Takes the next character after any blanks, if it is `wanted`.
    pub(super) fn accept(&mut self, wanted: Int) -> bool {
        let found = !self.at_end() && self.next == wanted;
        if found {
            self.advance();
        }
        found
    }

    /// Reads a word, for [`Self::word_is`] to compare.
    pub(super) fn word(&mut self) {
        self.at_end();
        for place in 0..NAME_LENGTH {
            let mut character = 0;
            if !self.at_end_of_word() {
                character = self.character();
                self.require(character > BLANK);
            }
            self.word[place] = character;
        }
        self.require(self.at_end_of_word());
    }

    #[inline(never)]
    pub(super) fn word_is(&self, name: &Name) -> bool {
        for place in 0..NAME_LENGTH {
            if self.word[place] != name[place] {
                return false;
            }
        }
        true
    }

    /// Reads a number of up to twelve digits.
    pub(super) fn count(&mut self, count: &mut Count) {
        count.clear();
        self.at_end();
        for _ in 0..MAX_DIGITS {
            let digit = self.advance() - ZERO;
            if !matches!(digit, 0..=9) {
                break;
            }
            let so_far = *count;
            for _ in 1..RADIX {
                count.add_count(&so_far);
            }
            count.add(digit);
            if self.at_end_of_word() {
                return;
            }
        }
        self.failed = true;
    }

    /// Reads a number from 0 to 9,999.
    pub(super) fn small_number(&mut self) -> Int {
        let mut count = Count::default();
        self.count(&mut count);
        let number = count.saturated();
        self.require(number <= MAX_SMALL_NUMBER);
        number
    }

    /// Reads a square such as `E4`.
    pub(super) fn square(&mut self) -> Int {
        let file = self.character() - b'A' as Int;
        let rank = self.character() - b'1' as Int;
        self.require((file | rank) & !7 == 0);
        rank * 8 + file
    }

    /// Reads what stands on a square: a dot, White's letter, or Black's digit.
    pub(super) fn piece(&mut self) -> Int {
        // Lower case is refused here, since whoever types it means a black piece.
        let character = self.advance();
        if matches!(character - ZERO, PAWN..=KING) {
            return ZERO - character;
        }
        self.kind_of(character)
    }

    /// The kind of piece that a letter stands for.
    pub(super) fn kind_of(&mut self, letter: Int) -> Int {
        for kind in EMPTY..=KING {
            if PIECE_LETTERS[kind] == letter {
                return kind;
            }
        }
        self.failed = true;
        EMPTY
    }
}
