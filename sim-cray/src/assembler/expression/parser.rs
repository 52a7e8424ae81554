//! The grammar of expressions, by recursive descent.

use super::value::Unary;
use super::{Characters, Expression, Kind, Literal, MAX_DEPTH, Scope, Term, Value, number};
use crate::assembler::Problem;
use crate::assembler::layout::{PARCEL, SectionId, WORD};
use crate::assembler::line::{excerpt, is_name, is_register, split_name};
use crate::assembler::symbols::qualify;

pub(super) struct Parser<'t, 's> {
    whole: &'t str,
    rest: &'t str,
    scope: Scope<'s>,
    terms: Vec<Term>,
}

impl<'t, 's> Parser<'t, 's> {
    pub fn new(text: &'t str, scope: Scope<'s>) -> Self {
        Self {
            whole: text,
            rest: text,
            scope,
            terms: Vec::new(),
        }
    }

    pub fn finish(self) -> (Expression, &'t str) {
        (Expression(self.terms), self.rest)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let rest = self.rest.strip_prefix(prefix);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    /// Moves past what another reader has found at the front of the text.
    fn take<T>(&mut self, found: Option<(T, &'t str)>) -> Option<T> {
        let (item, rest) = found?;
        self.rest = rest;
        Some(item)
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
    pub fn expression(&mut self, depth: usize) -> Result<(), Problem> {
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

    pub fn element(&mut self, depth: usize) -> Result<(), Problem> {
        if depth > MAX_DEPTH {
            return Err(Problem::TooDeep);
        }
        if let Some(value) = self.take(number::parse(self.rest, self.scope.base)?) {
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
            Term::Literal(Box::new(self.literal(depth + 1)?))
        } else if self.eat("*") {
            Term::Known(self.counter())
        } else if let Some(string) = self.string()? {
            Term::Known(Value::plain(string.value()?.cast_signed()))
        } else {
            self.symbol()?
        };
        self.terms.push(term);
        Ok(())
    }

    fn string(&mut self) -> Result<Option<Characters>, Problem> {
        Ok(self.take(Characters::parse(self.rest, self.scope.base)?))
    }

    fn literal(&mut self, depth: usize) -> Result<Literal, Problem> {
        if let Some(string) = self.string()? {
            let mut rest = string.words();
            let first = Expression::constant(rest.remove(0));
            return Ok(Literal { first, rest });
        }
        let start = self.terms.len();
        self.element(depth)?;
        Ok(Literal {
            first: Expression(self.terms.split_off(start)),
            rest: Vec::new(),
        })
    }

    /// What `*` and the letter after it stand for.
    fn counter(&mut self) -> Value {
        let (origin, location) = (self.scope.counters.origin, self.scope.counters.location);
        let absolute = |mut address: Value| {
            address.section = SectionId::ABSOLUTE;
            address
        };
        let (letter, rest) = split_name(self.rest);
        let value = match letter {
            "O" => origin.address(Kind::Parcel),
            "A" => absolute(location.address(Kind::Parcel)),
            "B" => absolute(origin.address(Kind::Parcel)),
            "W" => Value::plain((origin.bit % WORD) as i64),
            "P" => Value::plain((origin.bit % PARCEL) as i64),
            _ => return location.address(Kind::Parcel),
        };
        self.rest = rest;
        value
    }

    /// `NAME`, `/QUALIFIER/NAME`, or `//NAME` for the one that has no qualifier.
    fn symbol(&mut self) -> Result<Term, Problem> {
        let symbols = self.scope.symbols;
        let term = |name: &str| match symbols.get(name) {
            Some(value) => Term::Known(value),
            None => Term::Forward(name.to_owned()),
        };
        let (qualifier, text) = match self.rest.strip_prefix('/').map(split_name) {
            Some((qualifier, rest)) if rest.starts_with('/') => (Some(qualifier), &rest[1..]),
            _ => (None, self.rest),
        };
        let (name, rest) = split_name(text);
        if !is_name(name) || is_register(name) {
            return Err(self.malformed());
        }
        self.rest = rest;
        Ok(match (qualifier, symbols.qualifier()) {
            (Some(qualifier), _) => term(&qualify(qualifier, name)),
            (None, "") => term(name),
            (None, current) => match term(&qualify(current, name)) {
                Term::Forward(qualified) => Term::Qualified(Box::new((qualified, term(name)))),
                known => known,
            },
        })
    }
}
