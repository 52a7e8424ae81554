//! The syntax of a format string.

use std::iter::Peekable;
use std::str::Chars;

pub enum Piece {
    Text(String),
    Field(Field),
}

/// One `{..}`.
pub struct Field {
    pub argument: Argument,
    /// The trait of `fmt` that prints it.
    pub style: &'static str,
    pub fill: char,
    /// The flags, as the library's `Formatter` keeps them.
    pub flags: i128,
    pub width: Count,
    pub precision: Count,
}

pub enum Argument {
    Position(usize),
    Name(String),
}

pub enum Count {
    Literal(usize),
    Argument(Argument),
}

const LEFT: i128 = 1;
const RIGHT: i128 = 2;
const PLUS: i128 = 4;
const ALTERNATE: i128 = 8;
const ZERO: i128 = 16;
const PRECISION: i128 = 32;
const LOWER_HEX: i128 = 64;
const UPPER_HEX: i128 = 128;

impl Field {
    /// Whether this is `{}` or `{name}`.
    pub fn is_plain(&self) -> bool {
        self.style == "Display" && self.flags == 0 && matches!(self.width, Count::Literal(0))
    }
}

/// The pieces of a format string, or `None` if it is malformed.
pub fn parse(template: &str) -> Option<Vec<Piece>> {
    let (mut rest, mut next) = (template.chars().peekable(), 0);
    let mut pieces = Vec::new();
    while let Some(character) = rest.next() {
        if matches!(character, '{' | '}') && rest.next_if_eq(&character).is_none() {
            let inside = String::from_iter(std::iter::from_fn(|| rest.next_if(|&it| it != '}')));
            rest.next().filter(|_| character == '{')?;
            pieces.push(Piece::Field(field(&inside, &mut next)?));
        } else if let Some(Piece::Text(text)) = pieces.last_mut() {
            text.push(character);
        } else {
            pieces.push(Piece::Text(character.into()));
        }
    }
    Some(pieces)
}

/// `next` is the position of the argument that a field with no name takes.
fn field(inside: &str, next: &mut usize) -> Option<Field> {
    let (name, options) = inside.trim_end().split_once(':').unwrap_or((inside, ""));
    let mut following = || {
        *next += 1;
        Argument::Position(*next - 1)
    };
    let mut rest = options.chars().peekable();
    let has_fill = matches!(options.chars().nth(1), Some('<' | '^' | '>'));
    let fill = rest.next_if(|_| has_fill).unwrap_or(' ');
    let mut flags = 0;
    for (mark, flag) in [
        ('<', LEFT),
        ('>', RIGHT),
        ('^', LEFT | RIGHT),
        ('+', PLUS),
        ('#', ALTERNATE),
    ] {
        flags |= rest.next_if_eq(&mark).map_or(0, |_| flag);
    }
    if rest.clone().nth(1) != Some('$') && rest.next_if_eq(&'0').is_some() {
        flags |= ZERO;
    }
    let width = count(&mut rest).unwrap_or(Count::Literal(0));
    let mut precision = Count::Literal(0);
    if rest.next_if_eq(&'.').is_some() {
        flags |= PRECISION;
        precision = match rest.next_if_eq(&'*') {
            Some(_) => Count::Argument(following()),
            None => count(&mut rest)?,
        };
    }
    let (style, flag) = match String::from_iter(rest).as_str() {
        "" => ("Display", 0),
        "?" => ("Debug", 0),
        "x?" => ("Debug", LOWER_HEX),
        "X?" => ("Debug", UPPER_HEX),
        "x" => ("LowerHex", 0),
        "X" => ("UpperHex", 0),
        "e" => ("LowerExp", 0),
        "E" => ("UpperExp", 0),
        "o" => ("Octal", 0),
        "b" => ("Binary", 0),
        _ => return None,
    };
    Some(Field {
        argument: if name.trim().is_empty() {
            following()
        } else {
            argument(name.trim())
        },
        style,
        fill,
        flags: flags | flag,
        width,
        precision,
    })
}

fn argument(name: &str) -> Argument {
    name.parse()
        .map_or_else(|_| Argument::Name(name.to_owned()), Argument::Position)
}

/// Reads `12`, `1$` or `name$`, if that comes next.
fn count(rest: &mut Peekable<Chars>) -> Option<Count> {
    let mut ahead = rest.clone();
    let word = String::from_iter(std::iter::from_fn(|| {
        ahead.next_if(|it| it.is_alphanumeric() || *it == '_')
    }));
    if ahead.next_if_eq(&'$').is_some() {
        *rest = ahead;
        return Some(Count::Argument(argument(&word)));
    }
    let digits = String::from_iter(std::iter::from_fn(|| rest.next_if(char::is_ascii_digit)));
    digits
        .parse::<u16>()
        .ok()
        .map(|count| Count::Literal(count.into()))
}
