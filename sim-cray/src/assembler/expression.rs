//! Expressions, held in postfix order until every symbol in them is known.

use super::Problem;
use super::line::{excerpt, is_register, split_name};
use super::symbols::Symbols;
use crate::execute::float;

pub(super) const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Plain,
    Float,
    Word,
    Parcel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Value {
    pub number: i64,
    pub kind: Kind,
}

impl Value {
    pub fn new(number: i64, kind: Kind) -> Self {
        Self { number, kind }
    }

    pub fn as_parcel(self) -> i64 {
        match self.kind {
            Kind::Word => self.number.wrapping_mul(4),
            _ => self.number,
        }
    }

    pub fn as_word(self) -> Result<i64, Problem> {
        match self.kind {
            Kind::Parcel => Err(Problem::ParcelForWord),
            _ => Ok(self.number),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Term {
    Known(Value),
    Forward(String),
    /// `=value`: the address of a word that holds it.
    Literal(Expression),
    Unary(Unary),
    Binary(char),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Unary {
    Negate,
    Complement,
    ToWord,
    ToParcel,
}

/// What an expression's meaning depends on.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub symbols: &'a Symbols,
    pub radix: u32,
    /// The parcel address that `*` stands for.
    pub here: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Expression(Vec<Term>);

impl Expression {
    pub fn constant(word: u64) -> Self {
        Self(vec![plain(word)])
    }

    /// Reads an expression from the front of `text`, and returns the rest too.
    pub fn parse<'t>(text: &'t str, scope: Scope) -> Result<(Self, &'t str), Problem> {
        let mut parser = Parser::new(text, scope);
        parser.expression(0)?;
        Ok((Self(parser.terms), parser.rest))
    }

    /// Reads one element only: a number, a name or a group in parentheses.
    pub fn parse_element<'t>(text: &'t str, scope: Scope) -> Result<(Self, &'t str), Problem> {
        let mut parser = Parser::new(text, scope);
        parser.element(0)?;
        Ok((Self(parser.terms), parser.rest))
    }

    pub fn parse_all(text: &str, scope: Scope) -> Result<Self, Problem> {
        match Self::parse(text, scope)? {
            (expression, "") => Ok(expression),
            _ => Err(Problem::BadExpression(excerpt(text))),
        }
    }

    /// The values that it wants from the literal pool.
    pub fn literals(&self) -> impl Iterator<Item = &Self> {
        self.0.iter().filter_map(|term| match term {
            Term::Literal(value) => Some(value),
            _ => None,
        })
    }

    pub fn evaluate(&self, symbols: &Symbols) -> Result<Value, Problem> {
        const WELL_FORMED: &str = "the parser emits operands before their operator";
        let mut stack = Vec::new();
        for term in &self.0 {
            let mut pop = || stack.pop().expect(WELL_FORMED);
            let value = match term {
                Term::Known(value) => *value,
                Term::Forward(name) => symbols.value(name)?,
                Term::Literal(value) => symbols.literal_address(value)?,
                Term::Unary(operator) => unary(*operator, pop()),
                Term::Binary(operator) => {
                    let right = pop();
                    binary(*operator, pop(), right)?
                }
            };
            stack.push(value);
        }
        Ok(stack.pop().expect(WELL_FORMED))
    }

    /// The value, where the layout depends on it and so cannot wait.
    pub fn evaluate_now(&self, symbols: &Symbols) -> Result<Value, Problem> {
        self.evaluate(symbols).map_err(|problem| match problem {
            Problem::Undefined(name) => Problem::NotYetDefined(name),
            other => other,
        })
    }
}

fn plain(word: u64) -> Term {
    Term::Known(Value::new(word as i64, Kind::Plain))
}

fn unary(operator: Unary, value: Value) -> Value {
    match (operator, value.kind) {
        (Unary::Negate, Kind::Float) if value.number == 0 => value,
        (Unary::Negate, Kind::Float) => Value::new(value.number ^ i64::MIN, Kind::Float),
        (Unary::Negate, _) => Value::new(value.number.wrapping_neg(), Kind::Plain),
        (Unary::Complement, _) => Value::new(!value.number, Kind::Plain),
        (Unary::ToWord, Kind::Parcel) => Value::new(value.number >> 2, Kind::Word),
        (Unary::ToWord, _) => Value::new(value.number, Kind::Word),
        (Unary::ToParcel, _) => Value::new(value.as_parcel(), Kind::Parcel),
    }
}

fn binary(operator: char, left: Value, right: Value) -> Result<Value, Problem> {
    let number = match operator {
        _ if left.kind == Kind::Float || right.kind == Kind::Float => {
            return Err(Problem::FloatArithmetic);
        }
        '+' => left.number.wrapping_add(right.number),
        '-' => left.number.wrapping_sub(right.number),
        '*' => left.number.wrapping_mul(right.number),
        _ if right.number == 0 => return Err(Problem::DivisionByZero),
        _ => left.number.wrapping_div(right.number),
    };
    let kind = match (operator, left.kind, right.kind) {
        ('+' | '-', kind, Kind::Plain) | ('+', Kind::Plain, kind) => kind,
        ('+' | '-', Kind::Word, Kind::Parcel) | ('+' | '-', Kind::Parcel, Kind::Word) => {
            return Err(Problem::MixedAddresses);
        }
        _ => Kind::Plain,
    };
    Ok(Value::new(number, kind))
}

struct Parser<'t, 's> {
    whole: &'t str,
    rest: &'t str,
    scope: Scope<'s>,
    terms: Vec<Term>,
}

impl<'t, 's> Parser<'t, 's> {
    fn new(text: &'t str, scope: Scope<'s>) -> Self {
        Self {
            whole: text,
            rest: text,
            scope,
            terms: Vec::new(),
        }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let rest = self.rest.strip_prefix(prefix);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn operator(&mut self, operators: [char; 2]) -> Option<char> {
        let operator = self.rest.chars().next().filter(|c| operators.contains(c))?;
        self.rest = &self.rest[1..];
        Some(operator)
    }

    fn malformed(&self) -> Problem {
        Problem::BadExpression(excerpt(self.whole))
    }

    /// A leading `#` complements the whole sum.
    fn expression(&mut self, depth: usize) -> Result<(), Problem> {
        let complemented = self.eat("#");
        self.product(depth)?;
        while let Some(operator) = self.operator(['+', '-']) {
            self.product(depth)?;
            self.terms.push(Term::Binary(operator));
        }
        if complemented {
            self.terms.push(Term::Unary(Unary::Complement));
        }
        Ok(())
    }

    fn product(&mut self, depth: usize) -> Result<(), Problem> {
        self.element(depth)?;
        while let Some(operator) = self.operator(['*', '/']) {
            self.element(depth)?;
            self.terms.push(Term::Binary(operator));
        }
        Ok(())
    }

    fn element(&mut self, depth: usize) -> Result<(), Problem> {
        if depth > MAX_DEPTH {
            return Err(Problem::TooDeep);
        }
        if let Some(word) = self.float()? {
            let value = Value::new(word.cast_signed(), Kind::Float);
            self.terms.push(Term::Known(value));
            return Ok(());
        }
        for (prefix, operator) in [
            ("-", Unary::Negate),
            ("#", Unary::Complement),
            ("W.", Unary::ToWord),
            ("P.", Unary::ToParcel),
        ] {
            if self.eat(prefix) {
                self.element(depth + 1)?;
                self.terms.push(Term::Unary(operator));
                return Ok(());
            }
        }
        if self.eat("+") {
            return self.element(depth + 1);
        }
        if self.eat("(") {
            self.expression(depth + 1)?;
            return self.eat(")").then_some(()).ok_or_else(|| self.malformed());
        }
        let term = if self.eat("=") {
            let start = self.terms.len();
            self.element(depth + 1)?;
            Term::Literal(Expression(self.terms.split_off(start)))
        } else {
            self.atom()?
        };
        self.terms.push(term);
        Ok(())
    }

    fn atom(&mut self) -> Result<Term, Problem> {
        if self.eat("*") {
            return Ok(Term::Known(Value::new(self.scope.here, Kind::Parcel)));
        }
        if let Some((words, rest)) = string(self.rest)? {
            self.rest = rest;
            return match words[..] {
                [word] => Ok(plain(word)),
                _ => Err(Problem::BadString),
            };
        }
        let radix = [("O'", 8), ("D'", 10), ("X'", 16)]
            .into_iter()
            .find_map(|(prefix, radix)| self.eat(prefix).then_some(radix));
        let (name, rest) = split_name(self.rest);
        self.rest = rest;
        if radix.is_some() || name.starts_with(|c: char| c.is_ascii_digit()) {
            let number = u64::from_str_radix(name, radix.unwrap_or(self.scope.radix));
            return number
                .map(plain)
                .map_err(|_| Problem::BadNumber(excerpt(name)));
        }
        if name.is_empty() || is_register(name) {
            return Err(self.malformed());
        }
        Ok(match self.scope.symbols.get(name) {
            Some(value) => Term::Known(value),
            None => Term::Forward(name.to_owned()),
        })
    }

    /// A decimal with a point: `1.5`, `-2.`, `6.02E23`. The sign is part of it, as floating-point
    /// numbers are not two's complement.
    fn float(&mut self) -> Result<Option<u64>, Problem> {
        let skip_digits = |text: &'t str| text.trim_start_matches(|c: char| c.is_ascii_digit());
        let unsigned = self.rest.strip_prefix('-').unwrap_or(self.rest);
        let Some(fraction) = skip_digits(unsigned).strip_prefix('.') else {
            return Ok(None);
        };
        let mut rest = skip_digits(fraction);
        if let Some(exponent) = rest.strip_prefix('E') {
            rest = skip_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent));
        }
        let text = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        let word = text.parse().ok().and_then(float::from_f64);
        word.map(Some)
            .ok_or_else(|| Problem::BadNumber(excerpt(text)))
    }
}

/// Reads a string and its justification from the front of `text`, if there is one.
pub(super) fn string(text: &str) -> Result<Option<(Vec<u64>, &str)>, Problem> {
    let Some(mut rest) = text.strip_prefix('\'') else {
        return Ok(None);
    };
    let mut bytes = Vec::new();
    loop {
        let (part, after) = rest.split_once('\'').ok_or(Problem::OpenString)?;
        bytes.extend(part.bytes());
        rest = after;
        // A doubled quote stands for one.
        let Some(after) = rest.strip_prefix('\'') else {
            break;
        };
        bytes.push(b'\'');
        rest = after;
    }
    if !bytes.is_ascii() {
        return Err(Problem::BadString);
    }
    let suffix = rest.chars().next().filter(|c| "HLRZ".contains(*c));
    if suffix == Some('Z') {
        bytes.push(0);
    }
    let padding = bytes.len().max(1).next_multiple_of(8) - bytes.len();
    let is_blank_filled = matches!(suffix, None | Some('H'));
    let filler = if is_blank_filled { b' ' } else { 0 };
    bytes.resize(bytes.len() + padding, filler);
    if suffix == Some('R') {
        bytes.rotate_right(padding);
    }
    let (words, _) = bytes.as_chunks();
    let words = words.iter().map(|&word| u64::from_be_bytes(word)).collect();
    Ok(Some((words, &rest[usize::from(suffix.is_some())..])))
}
