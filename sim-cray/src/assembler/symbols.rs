//! The symbol table, with the addresses of literals.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use sim_core::{Constant, Definition};

use super::error::Errors;
use super::expression::{Expression, Kind, Value};
use super::line::check_name;
use super::{Problem, Symbol};
use crate::address::PARCEL_MASK;
use crate::{ParcelAddress, WordAddress, float};

/// How many `=` definitions may wait on one another.
pub(super) const MAX_CHAIN: usize = 100;

/// What a literal with no address yet is called.
pub(super) const LITERAL: &str = "a literal";

struct Entry {
    /// Absent while the definition waits for a later one.
    value: Option<Value>,
    line: usize,
    redefinable: bool,
}

/// A value from outside the source.
struct Given {
    value: Value,
    is_used: Cell<bool>,
}

#[derive(Default)]
pub(super) struct Symbols {
    given: BTreeMap<String, Given>,
    entries: BTreeMap<String, Entry>,
    deferred: Vec<(String, Expression)>,
    literals: BTreeMap<Expression, i64>,
}

impl Symbols {
    pub fn given(definitions: &[Definition]) -> Self {
        let entry = |Definition { name, value }: &Definition| {
            let value = match *value {
                Constant::Integer(integer) => Value::new(integer as i64, Kind::Plain),
                Constant::Float(number) => Value::new(float::from_f64(number)? as i64, Kind::Float),
                Constant::Bool(truth) => Value::new(truth.into(), Kind::Plain),
            };
            let is_used = Cell::new(false);
            Some((name.to_ascii_uppercase(), Given { value, is_used }))
        };
        Self {
            given: definitions.iter().filter_map(entry).collect(),
            ..Self::default()
        }
    }

    pub fn get(&self, name: &str) -> Option<Value> {
        match self.given.get(name) {
            Some(given) => {
                given.is_used.set(true);
                Some(given.value)
            }
            None => self.entries.get(name)?.value,
        }
    }

    pub fn value(&self, name: &str) -> Result<Value, Problem> {
        self.get(name)
            .ok_or_else(|| Problem::Undefined(name.to_owned()))
    }

    pub fn line_of(&self, name: &str) -> Option<usize> {
        Some(self.entries.get(name)?.line)
    }

    pub fn define(&mut self, name: &str, value: Value, line: usize) -> Result<(), Problem> {
        if self.given.contains_key(name) {
            return Err(Problem::GivenLabel(name.to_owned()));
        }
        self.insert(name, Some(value), line, false)
    }

    /// Changes the value of a label that has just been defined.
    pub fn move_label(&mut self, name: &str, address: Value) {
        if let Some(entry) = self.entries.get_mut(name) {
            entry.value = Some(address);
        }
    }

    /// `name SET value`
    pub fn set(&mut self, name: &str, value: Value, line: usize) -> Result<(), Problem> {
        self.insert(name, Some(value), line, true)
    }

    /// `name = expression`, which may use later symbols.
    pub fn equate(
        &mut self,
        name: &str,
        expression: Expression,
        line: usize,
    ) -> Result<(), Problem> {
        match expression.evaluate(self) {
            Err(Problem::Undefined(_)) => {
                self.insert(name, None, line, false)?;
                self.deferred.push((name.to_owned(), expression));
                Ok(())
            }
            value => self.insert(name, Some(value?), line, false),
        }
    }

    fn insert(
        &mut self,
        name: &str,
        value: Option<Value>,
        line: usize,
        redefinable: bool,
    ) -> Result<(), Problem> {
        check_name(name)?;
        let name = name.to_owned();
        if let Some(old) = self.entries.get(&name)
            && !(old.redefinable && redefinable)
        {
            let line = old.line;
            return Err(Problem::Redefined { name, line });
        }
        self.entries.insert(
            name,
            Entry {
                value,
                line,
                redefinable,
            },
        );
        Ok(())
    }

    pub fn literal_address(&self, literal: &Expression) -> Result<Value, Problem> {
        let address = self.literals.get(literal);
        let address = address.ok_or_else(|| Problem::Undefined(LITERAL.to_owned()))?;
        Ok(Value::new(*address, Kind::Word))
    }

    pub fn place_literal(&mut self, literal: Expression, word: i64) {
        self.literals.insert(literal, word);
    }

    /// Gives values to the definitions that were waiting.
    pub fn resolve(&mut self, errors: &mut Errors) {
        let mut waits_for = BTreeMap::new();
        for _ in 0..MAX_CHAIN {
            for (name, expression) in std::mem::take(&mut self.deferred) {
                match expression.evaluate(self) {
                    Ok(value) => {
                        let entry = self.entries.entry(name);
                        entry.and_modify(|entry| entry.value = Some(value));
                    }
                    Err(Problem::Undefined(other))
                        if self.entries.contains_key(&other) && !errors.is_lost(&other) =>
                    {
                        waits_for.insert(name.clone(), other);
                        self.deferred.push((name, expression));
                    }
                    Err(problem) => {
                        errors.add(self.entries[&name].line, problem);
                        errors.lose(&name);
                    }
                }
            }
        }
        // A circle is reported once, and not again for each name that depends on it.
        for (name, _) in self.deferred.iter().rev() {
            let (mut chain, mut link) = (BTreeSet::new(), name);
            while !errors.is_lost(link) && chain.insert(link) {
                link =
                    (waits_for.get(link).filter(|next| self.get(next).is_none())).unwrap_or(link);
            }
            if !errors.is_lost(link) {
                errors.add(self.entries[link].line, Problem::Circular(link.clone()));
            }
            chain.into_iter().for_each(|link| errors.lose(link));
        }
    }

    pub fn into_public(self) -> BTreeMap<String, Symbol> {
        let symbol = |Value { number, kind }| match (kind, u32::try_from(number)) {
            (Kind::Word, Ok(word)) => Symbol::Word(WordAddress::new(word)),
            (Kind::Parcel, Ok(p @ ..=PARCEL_MASK)) => Symbol::Parcel(ParcelAddress::new(p)),
            _ => Symbol::Value(number),
        };
        let used = self.given.iter().filter(|(_, given)| given.is_used.get());
        let names = self.entries.keys().chain(used.map(|(name, _)| name));
        names
            .filter_map(|name| Some((name.clone(), symbol(self.get(name)?))))
            .collect()
    }
}
