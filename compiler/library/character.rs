//! The methods of `char` and `bool`, and the ASCII ones of `u8`.

use crate::fmt::{self, Display, Formatter};

/// A `char` or a `u8`.
trait Code: Copy + PartialEq {
    fn code(self) -> u16;
    fn of_ascii(code: u16) -> Self;
}
impl Code for u8 {
    fn code(self) -> u16 {
        self as u16
    }
    fn of_ascii(code: u16) -> u8 {
        code as u8
    }
}
impl Code for char {
    fn code(self) -> u16 {
        if self < '\u{80}' { self as u16 } else { 0x80 }
    }
    fn of_ascii(code: u16) -> char {
        code as char
    }
}

impl<C: Code> C {
    pub fn is_ascii(&self) -> bool {
        C::code(*self) < 0x80
    }
    pub fn is_ascii_digit(&self) -> bool {
        matches!(C::code(*self) as u8, b'0'..=b'9')
    }
    pub fn is_ascii_hexdigit(&self) -> bool {
        matches!(C::code(*self) as u8, b'0'..=b'9' | b'a'..=b'f' | b'A'..=b'F')
    }
    pub fn is_ascii_lowercase(&self) -> bool {
        matches!(C::code(*self) as u8, b'a'..=b'z')
    }
    pub fn is_ascii_uppercase(&self) -> bool {
        matches!(C::code(*self) as u8, b'A'..=b'Z')
    }
    pub fn is_ascii_alphabetic(&self) -> bool {
        matches!(C::code(*self) as u8, b'a'..=b'z' | b'A'..=b'Z')
    }
    pub fn is_ascii_alphanumeric(&self) -> bool {
        matches!(C::code(*self) as u8, b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z')
    }
    pub fn is_ascii_whitespace(&self) -> bool {
        matches!(C::code(*self) as u8, b' ' | b'\t' | b'\n' | 12 | b'\r')
    }
    pub fn is_ascii_punctuation(&self) -> bool {
        matches!(C::code(*self) as u8, b'!'..=b'/' | b':'..=b'@' | b'['..=b'`' | b'{'..=b'~')
    }
    pub fn is_ascii_graphic(&self) -> bool {
        matches!(C::code(*self) as u8, b'!'..=b'~')
    }
    pub fn is_ascii_control(&self) -> bool {
        matches!(C::code(*self) as u8, 0..=31 | 127)
    }
    pub fn to_ascii_lowercase(&self) -> C {
        if self.is_ascii_uppercase() {
            C::of_ascii(C::code(*self) + 32)
        } else {
            *self
        }
    }
    pub fn to_ascii_uppercase(&self) -> C {
        if self.is_ascii_lowercase() {
            C::of_ascii(C::code(*self) - 32)
        } else {
            *self
        }
    }
    pub fn make_ascii_lowercase(&mut self) {
        *self = C::to_ascii_lowercase(self);
    }
    pub fn make_ascii_uppercase(&mut self) {
        *self = C::to_ascii_uppercase(self);
    }
    pub fn eq_ignore_ascii_case(&self, other: &C) -> bool {
        let (own, other) = (self.to_ascii_lowercase(), other.to_ascii_lowercase());
        own == other
    }
}

impl char {
    pub const MIN: char = '\0';
    pub const MAX: char = '\u{10ffff}';

    pub fn from_u32(code: u32) -> Option<char> {
        if matches!(code, 0..0xd800 | 0xe000..0x11_0000) {
            Some(code as char)
        } else {
            None
        }
    }
    pub fn from_digit(digit: u32, radix: u32) -> Option<char> {
        assert!(radix <= 36, "a radix must be at most 36");
        if digit >= radix {
            return None;
        }
        Some((digit as u8 + if digit < 10 { b'0' } else { b'a' - 10 }) as char)
    }
    pub fn to_digit(self, radix: u32) -> Option<u32> {
        assert!(2 <= radix && radix <= 36, "a radix must be from 2 to 36");
        let digit = match self {
            '0'..='9' => self as u8 - b'0',
            'a'..='z' => self as u8 - (b'a' - 10),
            'A'..='Z' => self as u8 - (b'A' - 10),
            _ => return None,
        };
        if digit < radix as u8 {
            Some(digit as u32)
        } else {
            None
        }
    }
    pub fn is_digit(self, radix: u32) -> bool {
        self.to_digit(radix).is_some()
    }
    pub fn len_utf8(self) -> usize {
        match self as u32 {
            0..0x80 => 1,
            0x80..0x800 => 2,
            0x800..0x1_0000 => 3,
            _ => 4,
        }
    }
    pub fn is_whitespace(self) -> bool {
        matches!(self, ' ' | '\t'..='\r' | '\u{85}' | '\u{a0}' | '\u{1680}' | '\u{2000}'..='\u{200a}')
            || matches!(
                self,
                '\u{2028}' | '\u{2029}' | '\u{202f}' | '\u{205f}' | '\u{3000}'
            )
    }

    /// Unicode's tables would fill a Nova, so the methods that need them stop outside ASCII.
    fn in_ascii(self) -> char {
        assert!(
            self.is_ascii(),
            "the class and case of a character are known only within ASCII"
        );
        self
    }
    pub fn is_alphabetic(self) -> bool {
        self.in_ascii().is_ascii_alphabetic()
    }
    pub fn is_alphanumeric(self) -> bool {
        self.in_ascii().is_ascii_alphanumeric()
    }
    pub fn is_numeric(self) -> bool {
        self.in_ascii().is_ascii_digit()
    }
    pub fn is_lowercase(self) -> bool {
        self.in_ascii().is_ascii_lowercase()
    }
    pub fn is_uppercase(self) -> bool {
        self.in_ascii().is_ascii_uppercase()
    }
    pub fn is_control(self) -> bool {
        self.in_ascii().is_ascii_control()
    }
    pub fn to_lowercase(self) -> Recased {
        Recased(Some(self.in_ascii().to_ascii_lowercase()))
    }
    pub fn to_uppercase(self) -> Recased {
        Recased(Some(self.in_ascii().to_ascii_uppercase()))
    }
}

#[derive(Clone)]
pub struct Recased(Option<char>);

impl Iterator for Recased {
    type Item = char;
    fn next(&mut self) -> Option<char> {
        self.0.take()
    }
}
impl Display for Recased {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.clone()
            .try_for_each(|character| f.write_char(character))
    }
}

impl bool {
    pub fn then<T>(self, f: impl FnOnce() -> T) -> Option<T> {
        if self { Some(f()) } else { None }
    }
    pub fn then_some<T>(self, value: T) -> Option<T> {
        if self { Some(value) } else { None }
    }
}
