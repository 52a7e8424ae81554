//! A module's symbol table, with the addresses of its literals.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::{FxHashMap, FxHashSet};
use sim_core::{Constant, Definition};

use super::expression::{Expression, Kind, Literal, Value, Values};
use super::line::{check_name, is_name};
use super::problem::limit;
use super::{Errors, Place, Problem, Site};
use crate::float;

/// How many `=` definitions may wait on one another.
pub(super) const MAX_CHAIN: usize = 100;

/// A qualifier is repeated in every name under it.
const MAX_QUALIFIER: usize = 255;

/// What a literal with no address yet is called.
pub(super) const LITERAL: &str = "a literal";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A label, or a name defined by `=`.
    Constant,
    /// A constant that serves every module, which may be stated again with the same value.
    Global,
    /// A name defined by `SET`.
    Variable,
}

#[derive(Clone)]
struct Entry {
    /// Absent while the definition waits for a later one, or for the linker.
    value: Option<Value>,
    place: Place,
    role: Role,
}

/// A definition that has to wait for the second pass.
#[derive(Clone)]
pub(super) struct Deferred {
    pub name: String,
    pub expression: Expression,
    pub site: Site,
}

/// A value from outside the source.
struct Given {
    value: Value,
    is_used: AtomicBool,
}

/// A symbol under `QUAL` is held as `/QUALIFIER/NAME`.
#[derive(Clone, Default)]
pub(super) struct Symbols {
    given: Arc<BTreeMap<String, Given>>,
    entries: FxHashMap<String, Entry>,
    deferred: Vec<Deferred>,
    /// The names that `EXT` has listed. A definition in the module overrides one.
    externals: FxHashSet<String>,
    literals: BTreeMap<Literal, Value>,
    /// Each qualifier that `QUAL` has set, and `QUAL *` has not taken back.
    qualifiers: Vec<String>,
    /// Qualified names that a definition has taken not to exist.
    presumed_absent: FxHashMap<String, Place>,
}

/// The full name of a symbol.
pub(super) fn qualify<'n>(qualifier: &str, name: &'n str) -> Cow<'n, str> {
    match qualifier {
        "" => name.into(),
        _ => format!("/{qualifier}/{name}").into(),
    }
}

impl Symbols {
    pub fn given(definitions: &[Definition]) -> Self {
        let entry = |Definition { name, value }: &Definition| {
            let value = match *value {
                Constant::Integer(integer) => Value::plain(integer as i64),
                Constant::Float(number) => Value::new(float::from_f64(number)? as i64, Kind::Float),
                Constant::Bool(truth) => Value::plain(truth.into()),
            };
            let is_used = AtomicBool::new(false);
            Some((name.to_ascii_uppercase(), Given { value, is_used }))
        };
        Self {
            given: Arc::new(definitions.iter().filter_map(entry).collect()),
            ..Self::default()
        }
    }

    /// Makes all that is defined so far global, and gives the table that later modules start from.
    pub fn make_global(&mut self) -> Self {
        let entries = self.entries.values_mut();
        for entry in entries.filter(|entry| entry.role == Role::Constant) {
            entry.role = Role::Global;
        }
        let qualifiers = Vec::new();
        Self {
            qualifiers,
            ..self.clone()
        }
    }

    pub fn get(&self, name: &str) -> Option<Value> {
        match self.given.get(name) {
            Some(given) => {
                given.is_used.store(true, Ordering::Relaxed);
                Some(given.value)
            }
            None => self.entries.get(name)?.value,
        }
    }

    /// Where the module defines a name.
    pub fn place_of(&self, name: &str) -> Option<&Place> {
        Some(&self.entries.get(name)?.place)
    }

    /// Whether a name is defined by a label or by `=`.
    pub fn is_constant(&self, name: &str) -> bool {
        (self.entries.get(name)).is_some_and(|entry| entry.role != Role::Variable)
    }

    /// Whether a name, as it is written here, is defined by `SET`.
    pub fn is_variable(&self, name: &str) -> bool {
        let entry = (self.entries.get(&*self.qualified(name))).or_else(|| self.entries.get(name));
        entry.is_some_and(|entry| entry.role == Role::Variable)
    }

    pub fn is_external(&self, name: &str) -> bool {
        self.externals.contains(name) && self.place_of(name).is_none() && self.get(name).is_none()
    }

    pub fn has_externals(&self) -> bool {
        !self.externals.is_empty()
    }

    /// The names that the module defines, and those from outside that it uses.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        let used = (self.given.iter()).filter(|(_, given)| given.is_used.load(Ordering::Relaxed));
        self.entries.keys().chain(used.map(|(name, _)| name))
    }

    /// How many names are defined or external.
    pub fn count(&self) -> usize {
        self.entries.len() + self.externals.len()
    }

    pub fn deferred(&self) -> &[Deferred] {
        &self.deferred
    }

    pub fn qualifier(&self) -> &str {
        self.qualifiers.last().map_or("", String::as_str)
    }

    /// The full name that a definition of `name` would have here.
    pub fn qualified<'n>(&self, name: &'n str) -> Cow<'n, str> {
        qualify(self.qualifier(), name)
    }

    /// `QUAL operand`
    pub fn change_qualifier(&mut self, operand: &str) -> Result<(), Problem> {
        limit(operand.len(), MAX_QUALIFIER, "characters in a qualifier")?;
        match operand {
            "*" => _ = self.qualifiers.pop(),
            name if name.is_empty() || is_name(name) => self.qualifiers.push(name.to_owned()),
            _ => return Err(Problem::usage("QUAL", "a name, `*` or nothing")),
        }
        Ok(())
    }

    pub fn declare_external(&mut self, name: &str) {
        self.externals.insert(name.to_owned());
    }

    pub fn define_label(&mut self, name: &str, address: Value, site: &Site) -> Result<(), Problem> {
        if self.given.contains_key(&*self.qualified(name)) {
            return Err(Problem::GivenLabel(name.to_owned()));
        }
        self.insert(name, Some(address), site, Role::Constant)
    }

    /// Changes the value of a label that has just been defined.
    pub fn move_label(&mut self, name: &str, address: Value) {
        if let Some(entry) = self.entries.get_mut(&*self.qualified(name)) {
            entry.value = Some(address);
        }
    }

    /// `name SET value`
    pub fn set(&mut self, name: &str, value: Value, site: &Site) -> Result<(), Problem> {
        self.insert(name, Some(value), site, Role::Variable)
    }

    /// `name = expression`, which may use later symbols.
    pub fn equate(
        &mut self,
        name: &str,
        expression: Expression,
        site: &Site,
    ) -> Result<(), Problem> {
        let value = match expression.evaluate(self) {
            Err(Problem::Undefined(_) | Problem::Unplaced) => None,
            known => Some(known?),
        };
        self.insert(name, value, site, Role::Constant)?;
        if value.is_some() {
            let presumed = |name: &str| (name.to_owned(), site.place().clone());
            (self.presumed_absent).extend(expression.open_names().map(presumed));
        } else {
            self.deferred.push(Deferred {
                name: self.qualified(name).into_owned(),
                expression,
                site: site.clone(),
            });
        }
        Ok(())
    }

    /// If the definition of `name`, which is the latest, waits for one that is at fault, it will
    /// never have a value either.
    pub fn pass_on_loss(&self, name: &str, errors: &mut Errors) {
        if let Some(last) = self.deferred.last()
            && last.name == self.qualified(name)
            && (last.expression.forward_names(self)).any(|awaited| errors.is_lost(awaited))
        {
            errors.lose(&last.name);
        }
    }

    fn insert(
        &mut self,
        name: &str,
        value: Option<Value>,
        site: &Site,
        role: Role,
    ) -> Result<(), Problem> {
        check_name(name)?;
        let name = self.qualified(name).into_owned();
        if let Some(old) = self.entries.get(&name) {
            match (old.role, role) {
                (Role::Variable, Role::Variable) => {}
                (Role::Global, Role::Constant) if value.is_some() && value == old.value => {
                    return Ok(());
                }
                _ => {
                    let place = old.place.clone();
                    return Err(Problem::Redefined { name, place });
                }
            }
        } else if let (Role::Constant, Some(place)) = (role, self.presumed_absent.get(&name)) {
            let place = place.clone();
            return Err(Problem::QualifiedLate { name, place });
        }
        let place = site.place().clone();
        self.entries.insert(name, Entry { value, place, role });
        Ok(())
    }

    pub fn literal(&self, literal: &Literal) -> Result<Value, Problem> {
        let address = self.literals.get(literal).copied();
        address.ok_or_else(|| Problem::Undefined(LITERAL.to_owned()))
    }

    pub fn place_literal(&mut self, literal: Literal, address: Value) {
        self.literals.insert(literal, address);
    }
}

/// In the first pass no section has an address.
impl Values for Symbols {
    fn symbols(&self) -> &Symbols {
        self
    }

    fn locate(&self, value: Value) -> Value {
        value
    }

    fn value(&self, name: &str) -> Result<Value, Problem> {
        self.get(name)
            .ok_or_else(|| Problem::Undefined(name.to_owned()))
    }
}
