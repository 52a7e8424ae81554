//! The parser. Blanks mean nothing and no word is reserved, so it has no tokens: it reads
//! characters, and goes back when a guess proves wrong.

mod declaration;
mod expression;
mod io;
mod literal;
mod statement;

use super::cards::{Cards, Line, WIDTH};
use super::syntax::{Directive, Kind, Label, Statement};
use super::tree::Name;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Span;

/// The most brackets that may be open at once.
const MOST_DEPTH: u32 = 100;

/// The statements on some cards: one, unless there are semicolons.
pub fn statements(line: &Line) -> Result<Vec<Statement>> {
    let cards = match line {
        Line::Statement(cards) => cards,
        Line::Directive(words, span) => return Ok(directive(words, *span).into_iter().collect()),
    };
    let mut parser = Parser {
        cards,
        at: 0,
        depth: 0,
    };
    let mut label = cards.label.map(|(number, span)| Label { number, span });
    let mut statements = Vec::new();
    loop {
        if parser.peek().is_some() || label.is_some() {
            statements.push(parser.statement(label.take())?);
        }
        parser.at = parser.next_column() + 1;
        if parser.at > cards.text.len() {
            return Ok(statements);
        }
    }
}

/// Other directives are comments, as they are to other compilers.
fn directive(words: &str, span: Span) -> Option<Statement> {
    let directive = match words.split_whitespace().next()? {
        "IVDEP" => Directive::IgnoreDependences,
        "NEXTSCALAR" => Directive::NextScalar,
        "NOVECTOR" => Directive::NoVector,
        "VECTOR" => Directive::Vector,
        _ => return None,
    };
    Some(Statement {
        label: None,
        kind: Kind::Directive(directive),
        span,
    })
}

#[derive(Clone, Copy)]
struct Parser<'c> {
    cards: &'c Cards,
    /// The column after the last that was read.
    at: usize,
    depth: u32,
}

fn is_name_character(character: u8) -> bool {
    character.is_ascii_alphanumeric() || b"_$@".contains(&character)
}

impl Parser<'_> {
    /// The next column that is neither blank nor in a comment.
    fn next_column(&self) -> usize {
        let mut at = self.at;
        loop {
            at = match self.cards.text.get(at) {
                Some(b' ' | b'\t') => at + 1,
                Some(b'!') => (at + 1).next_multiple_of(WIDTH),
                _ => return at,
            };
        }
    }

    /// The next character, as a capital, unless the statement has ended.
    fn peek(&self) -> Option<u8> {
        let next = self.cards.text.get(self.next_column());
        next.map(u8::to_ascii_uppercase).filter(|&it| it != b';')
    }

    fn take_if(&mut self, test: impl Fn(u8) -> bool) -> Option<u8> {
        let character = self.peek().filter(|&character| test(character))?;
        self.at = self.next_column() + 1;
        Some(character)
    }

    fn take_while(&mut self, test: impl Fn(u8) -> bool) -> String {
        std::iter::from_fn(|| self.take_if(&test).map(char::from)).collect()
    }

    /// What `read` finds. If that is nothing, nothing is consumed.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = *self;
        read(self).or_else(|| {
            *self = before;
            None
        })
    }

    fn eat(&mut self, word: &str) -> bool {
        let all = |this: &mut Self| {
            (word.bytes()).try_for_each(|wanted| this.take_if(|it| it == wanted).map(drop))
        };
        self.attempt(all).is_some()
    }

    fn sees(&self, word: &str) -> bool {
        self.clone().eat(word)
    }

    /// Whether `word` is all that is left.
    fn eat_last(&mut self, word: &str) -> bool {
        let read = |this: &mut Self| (this.eat(word) && this.peek().is_none()).then_some(());
        self.attempt(read).is_some()
    }

    fn expect(&mut self, word: &str) -> Result<()> {
        match self.eat(word) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{word}`"))),
        }
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let at = self.next_column();
        match self.peek() {
            Some(_) => Diagnostic::new(self.cards.span(at, at + 1), format!("expected {what}")),
            None => Diagnostic::new(
                self.cards.span(self.at.saturating_sub(1), self.at),
                format!("expected {what}, but the statement ends"),
            ),
        }
    }

    /// From column `start` to what was last read.
    fn since(&self, start: usize) -> Span {
        self.cards.span(start, self.at)
    }

    fn name(&mut self) -> Result<Name> {
        let start = self.next_column();
        if !self.peek().is_some_and(|it| it.is_ascii_alphabetic()) {
            return Err(self.expected("a name"));
        }
        let text = self.take_while(is_name_character).into();
        let span = self.since(start);
        Ok(Name { text, span })
    }

    fn digits(&mut self) -> String {
        self.take_while(|it| it.is_ascii_digit())
    }

    fn sees_digit(&self) -> bool {
        self.peek().is_some_and(|it| it.is_ascii_digit())
    }

    fn label(&mut self) -> Result<Label> {
        let (start, missing) = (
            self.next_column(),
            self.expected("a label, from 1 to 99999"),
        );
        let Ok(number @ 1..=99_999) = self.digits().parse() else {
            return Err(missing);
        };
        let span = self.since(start);
        Ok(Label { number, span })
    }

    /// One or more, with commas between.
    fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut list = vec![read(self)?];
        while self.eat(",") {
            list.push(read(self)?);
        }
        Ok(list)
    }

    fn bracketed<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MOST_DEPTH {
            return Err(self.expected(&format!("at most {MOST_DEPTH} open brackets")));
        }
        self.expect("(")?;
        self.depth += 1;
        let inside = read(self)?;
        self.depth -= 1;
        self.expect(")").map(|()| inside)
    }

    /// A list in brackets, which may be empty.
    fn bracketed_list<T>(&mut self, read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        match self.eat("()") {
            true => Ok(Vec::new()),
            false => self.bracketed(|this| this.list(read)),
        }
    }
}
