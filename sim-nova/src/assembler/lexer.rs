//! From text to labels and tokens.

use super::directive::Directive;
use super::error::Cause;
use super::symbols::{Builtin, Definition, Name, Symbols};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Name(Name),
    /// Kept as written, since the radix can change.
    Number(&'a str),
    Character(u8),
    /// `.`, the current location.
    Here,
    /// An operator, a bracket, a comma or an equals sign.
    Mark(char),
    /// Blanks before a sign that touches its number, as in `LDA 0 -1 2`. They may part operands.
    Gap,
}

#[derive(Debug, Default)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub labels: Vec<Name>,
    pub tokens: Vec<Token<'a>>,
    /// `@` and `#` count wherever they stand.
    pub indirect: bool,
    pub no_load: bool,
    /// The characters of a text directive, each an expression.
    pub text: Vec<Vec<Token<'a>>>,
    /// Held back, because the line may never be assembled.
    pub error: Option<Cause>,
}

impl Line<'_> {
    /// The name that it defines with `=`.
    pub fn equated(&self) -> Option<Name> {
        self.tokens.windows(2).find_map(|pair| match *pair {
            [Token::Name(name), Token::Mark('=')] => Some(name),
            _ => None,
        })
    }
}

/// The lines that say anything.
pub(super) fn lex<'a>(source: &'a str, symbols: &mut Symbols) -> Vec<Line<'a>> {
    let source = source.trim_start_matches('\u{feff}');
    let texts = source
        .lines()
        .flat_map(|text| text.trim_end_matches('\r').split('\r'));
    let mut lines = Vec::new();
    for (number, text) in (1..).zip(texts) {
        let mut line = Line {
            number,
            ..Line::default()
        };
        line.error = Lexer {
            rest: text,
            symbols,
        }
        .fill(&mut line)
        .err();
        if !(line.labels.is_empty() && line.tokens.is_empty() && line.error.is_none()) {
            lines.push(line);
        }
    }
    lines
}

/// Besides white space: the NULs, rubouts and end-of-file marks of old files.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\0' | '\x1a' | '\x7f')
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '?' | '$')
}

fn ascii(c: char) -> Result<Token<'static>, Cause> {
    if c.is_ascii() {
        Ok(Token::Character(c as u8))
    } else {
        Err(Cause::Character(c))
    }
}

struct Lexer<'a, 's> {
    rest: &'a str,
    symbols: &'s mut Symbols,
}

impl<'a> Lexer<'a, '_> {
    fn fill(&mut self, line: &mut Line<'a>) -> Result<(), Cause> {
        while let Some(token) = self.token()? {
            match (token, line.tokens.as_slice()) {
                (Token::Mark('@'), _) => line.indirect = true,
                (Token::Mark('#'), _) => line.no_load = true,
                (Token::Gap, []) => {}
                (Token::Mark(':'), &[Token::Name(label)]) => {
                    self.symbols.expect_definition(label, Definition::Label);
                    line.labels.push(label);
                    line.tokens.clear();
                }
                (Token::Mark(':'), _) => return Err(Cause::Misplaced(':')),
                (Token::Mark('='), &[.., Token::Name(name)]) => {
                    self.symbols.expect_definition(name, Definition::Equate);
                    line.tokens.push(token);
                }
                (Token::Name(name), []) => {
                    line.tokens.push(token);
                    match self.symbols.builtin(name) {
                        Some(Builtin::Directive(Directive::Text(_))) => line.text = self.text()?,
                        Some(Builtin::Directive(Directive::Ignored)) => break,
                        _ => {}
                    }
                }
                _ => line.tokens.push(token),
            }
        }
        if line.tokens.is_empty() && (line.indirect || line.no_load) {
            // A lone `@` is an indirect word with address zero.
            line.tokens.push(Token::Number("0"));
        }
        Ok(())
    }

    fn character(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn token(&mut self) -> Result<Option<Token<'a>>, Cause> {
        let text = self.rest.trim_start_matches(is_blank);
        let after_blanks = text.len() < self.rest.len();
        self.rest = text;
        let signed = text.trim_start_matches('@').strip_prefix(['+', '-']);
        if after_blanks && signed.is_some_and(|rest| rest.starts_with(is_in_word)) {
            return Ok(Some(Token::Gap));
        }
        let length = text.find(|c| !is_in_word(c)).unwrap_or(text.len());
        let word;
        (word, self.rest) = text.split_at(length);
        Ok(Some(match word.as_bytes() {
            b"." => Token::Here,
            [b'0'..=b'9', ..] => Token::Number(word),
            [_, ..] => Token::Name(self.symbols.intern(word)),
            [] => match self.character() {
                None | Some(';') => return Ok(None),
                Some('"') => ascii(
                    self.character()
                        .ok_or(Cause::Expected("a character after `\"`"))?,
                )?,
                Some(c) if "+-*/&!(),=:@#".contains(c) => Token::Mark(c),
                Some(c) => return Err(Cause::Character(c)),
            },
        }))
    }

    /// `/TEXT<15><12>/`: the first character is the delimiter, and angle brackets hold expressions.
    fn text(&mut self) -> Result<Vec<Vec<Token<'a>>>, Cause> {
        self.rest = self.rest.trim_start_matches(is_blank);
        let delimiter = self
            .character()
            .ok_or(Cause::Expected("text between delimiters"))?;
        let mut characters = Vec::new();
        loop {
            match self.character().ok_or(Cause::OpenText(delimiter))? {
                c if c == delimiter => return Ok(characters),
                '<' => {
                    let (inside, rest) = self.rest.split_once('>').ok_or(Cause::OpenText('>'))?;
                    self.rest = inside;
                    let tokens = std::iter::from_fn(|| self.token().transpose());
                    characters.push(tokens.collect::<Result<_, _>>()?);
                    self.rest = rest;
                }
                c => characters.push(vec![ascii(c)?]),
            }
        }
    }
}
