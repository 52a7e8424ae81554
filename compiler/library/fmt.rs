//! Formatting. There is one console and no `String`, so a formatter only holds options.

use crate::marker::Integer;
use crate::runtime::{Int, put_char};

// The flags of a format string's field, as the checker writes them. `^` is both sides.
const LEFT: u8 = 1;
const RIGHT: u8 = 2;
const PLUS: u8 = 4;
const ALTERNATE: u8 = 8;
const ZERO: u8 = 16;
const PRECISION: u8 = 32;
const LOWER_HEX: u8 = 64;
const UPPER_HEX: u8 = 128;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Error;

pub type Result = crate::result::Result<(), Error>;

pub struct Formatter<'a> {
    fill: u8,
    flags: u8,
    width: usize,
    precision: usize,
    /// How deep `{:#?}` has gone.
    depth: u8,
}

pub trait Display {
    fn fmt(&self, f: &mut Formatter) -> Result;
    /// What `print!` calls for `{}`. Numbers and strings do without a formatter.
    fn print_plainly(&self) {
        succeed(Display::fmt(self, &mut formatter(b' ', 0, 0, 0)));
    }
}
pub trait Debug {
    fn fmt(&self, f: &mut Formatter) -> Result;
}
pub trait LowerHex {
    fn fmt(&self, f: &mut Formatter) -> Result;
}
pub trait UpperHex {
    fn fmt(&self, f: &mut Formatter) -> Result;
}
pub trait Octal {
    fn fmt(&self, f: &mut Formatter) -> Result;
}
pub trait LowerExp {
    fn fmt(&self, f: &mut Formatter) -> Result;
}
pub trait UpperExp {
    fn fmt(&self, f: &mut Formatter) -> Result;
}
pub trait Binary {
    fn fmt(&self, f: &mut Formatter) -> Result;
}

/// A formatter has these methods as its own, so this is only a name to import.
pub trait Write {}

// The checker turns `print!` and `write!` into calls of these.
fn formatter(fill: u8, flags: u8, width: usize, precision: usize) -> Formatter {
    Formatter {
        fill,
        flags,
        width,
        precision,
        depth: 0,
    }
}
fn inner_formatter(
    fill: u8,
    flags: u8,
    width: usize,
    precision: usize,
    outer: &Formatter,
) -> Formatter {
    Formatter {
        fill,
        flags,
        width,
        precision,
        depth: outer.depth,
    }
}
fn done() -> Result {
    Ok(())
}
fn succeed(outcome: Result) {
    assert!(
        outcome.is_ok(),
        "a formatting trait's implementation returned an error"
    );
}
fn write_text(f: &Formatter, text: &str) {
    print_bytes(text.as_bytes(), f.depth);
}
fn print_str(text: &str) {
    print_bytes(text.as_bytes(), 0);
}

#[outline]
fn print_bytes(bytes: &[u8], depth: u8) {
    for &byte in bytes {
        print_byte(byte as Int);
        if byte == b'\n' {
            print_many(b' ', 4 * depth as usize);
        }
    }
}

#[outline]
fn print_byte(code: Int) {
    assert!(0 <= code && code < 0x80, "the console prints only ASCII");
    if code == b'\n' as Int {
        put_char(b'\r' as Int);
    }
    put_char(code);
}

#[outline]
fn print_many(byte: u8, count: usize) {
    for _ in 0..count {
        put_char(byte as Int);
    }
}

impl Formatter<'_> {
    pub fn write_str(&mut self, text: &str) -> Result {
        write_text(self, text);
        Ok(())
    }
    pub fn write_char(&mut self, character: char) -> Result {
        print_byte(character as Int);
        Ok(())
    }
    #[outline]
    pub fn pad(&mut self, text: &str) -> Result {
        let length = self
            .precision()
            .map_or(text.len(), |most| most.min(text.len()));
        let after = self.fill_before(length, LEFT);
        print_bytes(&text.as_bytes()[..length], self.depth);
        print_many(self.fill, after);
        Ok(())
    }
    pub fn width(&self) -> Option<usize> {
        if self.width > 0 {
            Some(self.width)
        } else {
            None
        }
    }
    pub fn precision(&self) -> Option<usize> {
        if self.has(PRECISION) {
            Some(self.precision)
        } else {
            None
        }
    }
    pub fn alternate(&self) -> bool {
        self.has(ALTERNATE)
    }
    pub fn debug_struct(&mut self, name: &str) -> DebugStruct {
        DebugStruct(open_struct(self, name))
    }
    pub fn debug_tuple(&mut self, name: &str) -> DebugTuple {
        DebugTuple(open_tuple(self, name))
    }
    pub fn debug_list(&mut self) -> DebugList {
        print_byte(b'[' as Int);
        DebugList(Group {
            f: self,
            brackets: b'[',
            count: 0,
        })
    }

    fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    /// Prints the fill that goes before `length` characters, and returns how much goes after.
    #[outline]
    fn fill_before(&self, length: usize, usual_side: u8) -> usize {
        let (spare, side) = (
            self.width.saturating_sub(length),
            self.flags & (LEFT | RIGHT),
        );
        let before = match if side == 0 { usual_side } else { side } {
            LEFT => 0,
            RIGHT => spare,
            _ => spare / 2,
        };
        print_many(self.fill, before);
        spare - before
    }

    /// `prefix` is the letter that `#` puts after a zero, or 0 for none.
    #[outline]
    fn pad_digits(&self, is_negative: bool, prefix: u8, digits: &[u8]) {
        let (has_sign, has_prefix) = (
            is_negative || self.has(PLUS),
            prefix != 0 && self.alternate(),
        );
        let length = digits.len() + has_sign as usize + 2 * has_prefix as usize;
        let after = if self.has(ZERO) {
            0
        } else {
            self.fill_before(length, RIGHT)
        };
        print_many(if is_negative { b'-' } else { b'+' }, has_sign as usize);
        if has_prefix {
            print_bytes(&[b'0', prefix], 0);
        }
        if self.has(ZERO) {
            print_many(b'0', self.width.saturating_sub(length));
        }
        print_bytes(digits, 0);
        print_many(self.fill, after);
    }
}

/// The digits of a number's magnitude, at the end of `room`. `ten` is the digit after 9.
#[outline]
fn digits<T: Integer>(mut number: T, radix: u8, ten: u8, room: &mut [u8]) -> &[u8] {
    let mut at = room.len();
    loop {
        let digit = (number % radix as T).abs() as u8;
        at -= 1;
        room[at] = if digit < 10 {
            b'0' + digit
        } else {
            ten + (digit - 10)
        };
        number /= radix as T;
        if number == 0 {
            return &room[at..];
        }
    }
}

#[outline]
fn print_decimal<T: Integer>(number: T) {
    if number < 0 {
        put_char(b'-' as Int);
    }
    print_bytes(digits(number, 10, 0, &mut [0; 20]), 0);
}

#[outline]
fn write_decimal<T: Integer>(number: T, f: &Formatter) {
    f.pad_digits(number < 0, 0, digits(number, 10, 0, &mut [0; 20]));
}

#[outline]
fn write_bits<T: Integer>(number: T, radix: u8, prefix: u8, ten: u8, f: &Formatter) {
    f.pad_digits(false, prefix, digits(number, radix, ten, &mut [0; 64]));
}

impl<T: Integer> Display for T {
    fn fmt(&self, f: &mut Formatter) -> Result {
        Ok(write_decimal(*self, f))
    }
    fn print_plainly(&self) {
        print_decimal(*self);
    }
}
impl<T: Integer> Debug for T {
    #[outline]
    fn fmt(&self, f: &mut Formatter) -> Result {
        if f.has(LOWER_HEX | UPPER_HEX) {
            let ten = if f.has(LOWER_HEX) { b'a' } else { b'A' };
            return Ok(write_bits(*self as T::Unsigned, 16, b'x', ten, f));
        }
        Display::fmt(self, f)
    }
}
impl<T: Integer> LowerHex for T {
    fn fmt(&self, f: &mut Formatter) -> Result {
        Ok(write_bits(*self as T::Unsigned, 16, b'x', b'a', f))
    }
}
impl<T: Integer> UpperHex for T {
    fn fmt(&self, f: &mut Formatter) -> Result {
        Ok(write_bits(*self as T::Unsigned, 16, b'x', b'A', f))
    }
}
impl<T: Integer> Octal for T {
    fn fmt(&self, f: &mut Formatter) -> Result {
        Ok(write_bits(*self as T::Unsigned, 8, b'o', 0, f))
    }
}
impl<T: Integer> Binary for T {
    fn fmt(&self, f: &mut Formatter) -> Result {
        Ok(write_bits(*self as T::Unsigned, 2, b'b', 0, f))
    }
}

impl Display for str {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.pad(self)
    }
    fn print_plainly(&self) {
        print_str(self);
    }
}
impl Display for char {
    #[outline]
    fn fmt(&self, f: &mut Formatter) -> Result {
        let after = f.fill_before(1, LEFT);
        self.print_plainly();
        Ok(print_many(f.fill, after))
    }
    fn print_plainly(&self) {
        print_byte(*self as Int);
    }
}
impl Display for bool {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.pad(if *self { "true" } else { "false" })
    }
    fn print_plainly(&self) {
        print_str(if *self { "true" } else { "false" });
    }
}

impl Debug for bool {
    fn fmt(&self, f: &mut Formatter) -> Result {
        Display::fmt(self, f)
    }
}
impl Debug for char {
    fn fmt(&self, _: &mut Formatter) -> Result {
        assert!(self.is_ascii(), "the console prints only ASCII");
        Ok(print_quoted(&[*self as u8], b'\''))
    }
}
impl Debug for str {
    fn fmt(&self, _: &mut Formatter) -> Result {
        Ok(print_quoted(self.as_bytes(), b'"'))
    }
}

#[outline]
fn print_quoted(bytes: &[u8], quote: u8) {
    put_char(quote as Int);
    for &byte in bytes {
        match byte {
            b'\n' => print_str("\\n"),
            b'\r' => print_str("\\r"),
            b'\t' => print_str("\\t"),
            0 => print_str("\\0"),
            ..b' ' | 127 => {
                print_str("\\u{");
                print_bytes(digits(byte, 16, b'a', &mut [0; 2]), 0);
                print_str("}");
            }
            _ => {
                print_many(b'\\', (byte == quote || byte == b'\\') as usize);
                print_byte(byte as Int);
            }
        }
    }
    put_char(quote as Int);
}

impl<T: Debug> Debug for [T] {
    #[outline]
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.debug_list().entries(self).finish()
    }
}
impl<T: Debug, const N: usize> Debug for [T; N] {
    fn fmt(&self, f: &mut Formatter) -> Result {
        Debug::fmt(self.as_slice(), f)
    }
}

impl<T: Display> Display for &T {
    fn fmt(&self, f: &mut Formatter) -> Result {
        Display::fmt(*self, f)
    }
    fn print_plainly(&self) {
        T::print_plainly(*self);
    }
}
impl<T: Display> Display for &mut T {
    fn fmt(&self, f: &mut Formatter) -> Result {
        Display::fmt(&**self, f)
    }
    fn print_plainly(&self) {
        T::print_plainly(*self);
    }
}
impl<T: Debug> Debug for &T {
    fn fmt(&self, f: &mut Formatter) -> Result {
        Debug::fmt(*self, f)
    }
}
impl<T: Debug> Debug for &mut T {
    fn fmt(&self, f: &mut Formatter) -> Result {
        Debug::fmt(&**self, f)
    }
}
impl<T: LowerHex> LowerHex for &T {
    fn fmt(&self, f: &mut Formatter) -> Result {
        LowerHex::fmt(*self, f)
    }
}
impl<T: UpperHex> UpperHex for &T {
    fn fmt(&self, f: &mut Formatter) -> Result {
        UpperHex::fmt(*self, f)
    }
}
impl<T: Octal> Octal for &T {
    fn fmt(&self, f: &mut Formatter) -> Result {
        Octal::fmt(*self, f)
    }
}
impl<T: Binary> Binary for &T {
    fn fmt(&self, f: &mut Formatter) -> Result {
        Binary::fmt(*self, f)
    }
}

/// The fields of a struct or a tuple, or the entries of a list, as `{:?}` prints them.
struct Group<'a> {
    f: &'a mut Formatter<'a>,
    /// `{`, `(` or `[`, and `,` for a tuple that has no name.
    brackets: u8,
    count: u8,
}

// A derived `Debug` calls these.
fn write_name(f: &mut Formatter, name: &str) -> Result {
    if name.is_empty() {
        f.pad("()")
    } else {
        f.write_str(name)
    }
}
fn open_struct(f: &mut Formatter, name: &str) -> Group {
    print_str(name);
    Group {
        f,
        brackets: b'{',
        count: 0,
    }
}
fn open_tuple(f: &mut Formatter, name: &str) -> Group {
    print_str(name);
    Group {
        f,
        brackets: if name.is_empty() { b',' } else { b'(' },
        count: 0,
    }
}
fn add_entry<T: Debug>(group: &mut Group, name: &str, value: &T) {
    begin_entry(group, name);
    succeed(Debug::fmt(value, group.f));
}

#[outline]
fn begin_entry(group: &mut Group, name: &str) {
    print_str(match group.brackets {
        _ if group.count > 0 => ",",
        b'{' => " {",
        b'[' => "",
        _ => "(",
    });
    if group.f.alternate() {
        group.f.depth += (group.count == 0) as u8;
        write_text(group.f, "\n");
    } else if group.count > 0 || group.brackets == b'{' {
        print_str(" ");
    }
    if group.brackets == b'{' {
        print_str(name);
        print_str(": ");
    }
    group.count = (group.count + 1).min(2);
}

#[outline]
fn close_group(group: &mut Group) -> Result {
    let is_spread = group.count > 0 && group.f.alternate();
    if is_spread {
        group.f.depth -= 1;
        write_text(group.f, ",\n");
    }
    print_str(match group.brackets {
        b'[' => "]",
        _ if group.count == 0 => "",
        b'{' if is_spread => "}",
        b'{' => " }",
        b',' if group.count == 1 && !is_spread => ",)",
        _ => ")",
    });
    Ok(())
}

pub struct DebugStruct<'a>(Group<'a>);

impl DebugStruct<'_> {
    pub fn field<T: Debug>(&mut self, name: &str, value: &T) -> &mut Self {
        add_entry(&mut self.0, name, value);
        self
    }
    pub fn finish(&mut self) -> Result {
        close_group(&mut self.0)
    }
}

pub struct DebugTuple<'a>(Group<'a>);

impl DebugTuple<'_> {
    pub fn field<T: Debug>(&mut self, value: &T) -> &mut Self {
        add_entry(&mut self.0, "", value);
        self
    }
    pub fn finish(&mut self) -> Result {
        close_group(&mut self.0)
    }
}

pub struct DebugList<'a>(Group<'a>);

impl DebugList<'_> {
    pub fn entry<T: Debug>(&mut self, value: &T) -> &mut Self {
        add_entry(&mut self.0, "", value);
        self
    }
    pub fn entries<T: Debug, I: IntoIterator<Item = T>>(&mut self, values: I) -> &mut Self {
        for value in values {
            self.entry(&value);
        }
        self
    }
    pub fn finish(&mut self) -> Result {
        close_group(&mut self.0)
    }
}
