//! Printing floats. The digits are exact, and come from integer arithmetic, so they cost no flops.

use crate::float::{exponent, fraction};
use crate::fmt::{Formatter, PLUS, RIGHT, ZERO, digits, print_bytes, print_many};
use crate::runtime::{Int, put_char};

/// The most digits that are kept: all of any whole number in Rust's own range.
const ROOM: Int = 320;

/// Every decimal of this many digits comes back from 48 bits.
const SIGNIFICANT: Int = 14;

#[derive(Clone, Copy)]
enum Style {
    Plain,
    Debug,
    /// With its letter.
    Exponent(u8),
}

/// The magnitude `0.DIGITS * 10^point`. The first digit is not zero.
struct Decimal {
    digits: [u8; ROOM as usize],
    length: Int,
    point: Int,
}

impl Decimal {
    fn set(&mut self, x: f64) {
        (self.length, self.point) = (0, 0);
        self.double(0, fraction(x) as i64);
        let mut doublings = if x == 0.0 { 0 } else { exponent(x) - 48 };
        while doublings != 0 {
            let step = doublings.clamp(-56, 56);
            if step > 0 { self.double(step, 0) } else { self.halve(-step) }
            doublings -= step;
        }
    }

    /// Any place outside the digits has a zero.
    fn digit(&self, place: Int) -> u8 {
        if 0 <= place && place < self.length { self.digits[place as usize] } else { 0 }
    }

    /// Multiplies by a power of two, and adds `carry`.
    #[outline]
    fn double(&mut self, times: i64, mut carry: i64) {
        for place in (0..self.length).rev() {
            carry += (self.digit(place) as i64) << times;
            (self.digits[place as usize], carry) = ((carry % 10) as u8, carry / 10);
        }
        while carry > 0 {
            (self.length, self.point) = (ROOM.min(self.length + 1), self.point + 1);
            for place in (1..self.length).rev() {
                self.digits[place as usize] = self.digit(place - 1);
            }
            (self.digits[0], carry) = ((carry % 10) as u8, carry / 10);
        }
    }

    /// Divides by a power of two.
    fn halve(&mut self, times: i64) {
        let (mut read, mut written, mut rest): (Int, Int, i64) = (0, 0, 0);
        while (read < self.length || rest != 0) && written < ROOM {
            rest = 10 * rest + self.digit(read) as i64;
            read += 1;
            let digit = rest >> times;
            rest -= digit << times;
            if written == 0 && digit == 0 {
                self.point -= 1;
            } else {
                self.digits[written as usize] = digit as u8;
                written += 1;
            }
        }
        self.length = written;
    }

    fn trim(&mut self, digit: u8) {
        while self.length > 0 && self.digit(self.length - 1) == digit {
            self.length -= 1;
        }
    }

    /// Keeps so many digits, rounding a half to even, and drops the zeros at the end.
    #[outline]
    fn round(&mut self, kept: Int) {
        self.trim(0);
        let is_tie = self.digit(kept) == 5 && self.length == kept + 1;
        let goes_up = if is_tie { self.digit(kept - 1) & 1 == 1 } else { self.digit(kept) >= 5 };
        self.length = kept.clamp(0, self.length);
        self.trim(if goes_up { 9 } else { 0 });
        if goes_up && self.length == 0 {
            (self.digits[0], self.length, self.point) = (1, 1, self.point + 1);
        } else if goes_up {
            self.digits[(self.length - 1) as usize] += 1;
        }
    }

    /// Prints the whole part, which has a digit at least, and so many decimals.
    fn print(&self, decimals: Int) {
        for place in (self.point - 1).min(0)..self.point + decimals {
            if place == self.point {
                put_char(b'.' as Int);
            }
            put_char((b'0' + self.digit(place)) as Int);
        }
    }
}

#[outline]
fn write(x: f64, style: Style, f: &Formatter) {
    let mut number: Decimal;
    number.set(x);
    let precision = f.precision().map(|precision| precision as Int);
    if precision.is_none() {
        // Whole numbers of one digit more are exact, up to 2^48.
        number.round(SIGNIFICANT + (number.point == SIGNIFICANT + 1) as Int);
    }
    let letter = match style {
        Style::Exponent(letter) => letter,
        Style::Debug if precision.is_none() && !matches!(number.point, -3..=16) => b'e',
        _ => 0,
    };
    if let Some(decimals) = precision {
        number.round(decimals + if letter == 0 { number.point } else { 1 });
    }
    let mut power: Int = 0;
    if letter != 0 {
        (power, number.point) = (if x == 0.0 { 0 } else { number.point - 1 }, 1);
    }
    let least = (matches!(style, Style::Debug) && letter == 0) as Int;
    let decimals = precision.unwrap_or((number.length - number.point).max(least));

    let mut room = [0; 5];
    let power_digits = digits(power, 10, 0, &mut room);
    let has_sign = x < 0.0 || f.has(PLUS);
    let mut length = (has_sign as Int + number.point.max(1) + (decimals > 0) as Int + decimals) as usize;
    if letter != 0 {
        length += 1 + (power < 0) as usize + power_digits.len();
    }
    let after = if f.has(ZERO) { 0 } else { f.fill_before(length, RIGHT) };
    print_many(if x < 0.0 { b'-' } else { b'+' }, has_sign as usize);
    if f.has(ZERO) {
        print_many(b'0', f.width.saturating_sub(length));
    }
    number.print(decimals);
    if letter != 0 {
        put_char(letter as Int);
        print_many(b'-', (power < 0) as usize);
        print_bytes(power_digits, 0);
    }
    print_many(f.fill, after);
}
