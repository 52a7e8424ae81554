//! Expressions, held in postfix order until every symbol in them is known.

mod comparison;
mod number;
mod parser;
mod string;
mod value;

use super::Problem;
use super::layout::Counters;
use super::line::excerpt;
use super::symbols::Symbols;
pub(super) use comparison::{Comparison, Relation};
pub(super) use number::Base;
use parser::Parser;
pub(super) use string::Characters;
use value::Unary;
pub(super) use value::{Kind, Value};

pub(super) const MAX_DEPTH: usize = 64;

const WELL_FORMED: &str = "the parser emits operands before their operator";

/// What an expression's meaning depends on.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub symbols: &'a Symbols,
    pub base: Base,
    pub counters: &'a Counters,
}

impl Scope<'_> {
    /// The scope in which a count of statements, bits or characters is read.
    pub fn for_counts(self) -> Self {
        let base = self.base.for_counts();
        Self { base, ..self }
    }

    /// The value of a whole operand, where the layout depends on it and so cannot wait.
    pub fn value(self, text: &str) -> Result<Value, Problem> {
        Expression::parse_all(text, self)?.evaluate_now(self.symbols)
    }

    /// As [`Self::value`], for a number at the front of `text`. It returns the rest too.
    pub fn number(self, text: &str) -> Result<(i64, &str), Problem> {
        let (expression, rest) = Expression::parse(text, self)?;
        Ok((expression.evaluate_now(self.symbols)?.as_number()?, rest))
    }
}

/// What gives an expression its value: the symbols so far, or those of a module that is in place.
pub(super) trait Values {
    fn symbols(&self) -> &Symbols;

    /// An offset in a section becomes an address, once the section has one.
    fn locate(&self, value: Value) -> Value;

    fn value(&self, name: &str) -> Result<Value, Problem>;
}

/// The order of terms is that of the literal pool.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Term {
    Known(Value),
    Forward(String),
    /// `=value`: the address of the words that hold it.
    Literal(Box<Literal>),
    Unary(Unary),
    Binary(char),
    /// A name under `QUAL`: this qualified symbol if the module defines it, and else the term.
    Qualified(Box<(String, Term)>),
}

impl Term {
    /// The symbol that it stands for, if that had no value when it was read.
    fn forward_name(&self, symbols: &Symbols) -> Option<&str> {
        match self {
            Self::Forward(name) => Some(name),
            Self::Qualified(choice) if symbols.is_constant(&choice.0) => Some(&choice.0),
            Self::Qualified(choice) => choice.1.forward_name(symbols),
            _ => None,
        }
    }

    /// Takes its operands from `stack`.
    fn evaluate(&self, stack: &mut Vec<Value>, values: &impl Values) -> Result<Value, Problem> {
        let symbols = values.symbols();
        let mut pop = || stack.pop().expect(WELL_FORMED);
        match self {
            Self::Known(value) => Ok(values.locate(*value)),
            Self::Forward(name) => values.value(name),
            Self::Literal(literal) => Ok(values.locate(symbols.literal(literal)?)),
            Self::Unary(operator) => pop().unary(*operator),
            Self::Binary(operator) => {
                let right = pop();
                pop().binary(*operator, right)
            }
            Self::Qualified(choice) if symbols.is_constant(&choice.0) => values.value(&choice.0),
            Self::Qualified(choice) => choice.1.evaluate(stack, values),
        }
    }
}

/// Words that the assembler adds to a module.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Literal {
    first: Expression,
    /// The other words of a long string.
    rest: Vec<u64>,
}

impl Literal {
    pub fn words(&self) -> impl Iterator<Item = Expression> {
        let rest = self.rest.iter().copied().map(Expression::constant);
        [self.first.clone()].into_iter().chain(rest)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Expression(Vec<Term>);

impl Expression {
    pub fn constant(word: u64) -> Self {
        Self(vec![Term::Known(Value::plain(word.cast_signed()))])
    }

    /// Reads an expression from the front of `text`, and returns the rest too.
    pub fn parse<'t>(text: &'t str, scope: Scope) -> Result<(Self, &'t str), Problem> {
        let mut parser = Parser::new(text, scope);
        parser.expression(0)?;
        Ok(parser.finish())
    }

    /// Reads one element only: a number, a name or a group in parentheses.
    pub fn parse_element<'t>(text: &'t str, scope: Scope) -> Result<(Self, &'t str), Problem> {
        let mut parser = Parser::new(text, scope);
        parser.element(0)?;
        Ok(parser.finish())
    }

    pub fn parse_all(text: &str, scope: Scope) -> Result<Self, Problem> {
        match Self::parse(text, scope)? {
            (expression, "") => Ok(expression),
            _ => Err(Problem::BadExpression(excerpt(text))),
        }
    }

    /// What it wants from the literal pool.
    pub fn literals(&self) -> impl Iterator<Item = &Literal> {
        self.0.iter().filter_map(|term| match term {
            Term::Literal(literal) => Some(&**literal),
            _ => None,
        })
    }

    /// The symbols that had no value when it was read.
    pub fn forward_names(&self, symbols: &Symbols) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|term| term.forward_name(symbols))
    }

    /// The qualified symbols that would change its meaning if they were defined.
    pub fn open_names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|term| match term {
            Term::Qualified(choice) => Some(choice.0.as_str()),
            _ => None,
        })
    }

    pub fn evaluate(&self, values: &impl Values) -> Result<Value, Problem> {
        let mut stack = Vec::new();
        for term in &self.0 {
            let value = term.evaluate(&mut stack, values)?;
            stack.push(value);
        }
        Ok(stack.pop().expect(WELL_FORMED))
    }

    /// The value, where the layout depends on it and so cannot wait.
    pub fn evaluate_now(&self, symbols: &Symbols) -> Result<Value, Problem> {
        self.evaluate(symbols).map_err(|problem| match problem {
            Problem::Undefined(name) if symbols.is_external(&name) => Problem::Unplaced,
            Problem::Undefined(name) => Problem::NotYetDefined(name),
            other => other,
        })
    }
}
