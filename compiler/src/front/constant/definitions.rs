//! The constants that are set from outside the source.

use sim_core::{Constant, Definition};

use super::Value;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::declarations::Declarations;
use crate::front::modules::{Item, Syntax};
use crate::front::types::Type;

/// Whether an item is one of the program's constants, and its path ends in the definition's name.
fn sets(definition: &Definition, item: &Item) -> bool {
    let owner = item.path.strip_suffix(&definition.name);
    matches!(item.syntax, Syntax::Constant(..))
        && !item.scope.is_library
        && owner.is_some_and(|owner| owner.is_empty() || owner.ends_with("::"))
}

impl Declarations<'_> {
    /// The value that the package gives a constant, if it gives one.
    pub(super) fn defined(&mut self, item: &Item) -> Result<Option<Value>> {
        let definitions = &self.modules.package.definitions;
        let Some(definition) = definitions.iter().rfind(|it| sets(it, item)) else {
            return Ok(None);
        };
        let ty = self.type_of(item.name.item)?;
        let value = match (definition.value, &ty) {
            (Constant::Bool(truth), Type::Bool) => Some(Value::Number(truth.into())),
            (Constant::Integer(number), Type::Bool | Type::Integer(_)) => (ty.as_integer())
                .filter(|integer| integer.holds(number))
                .map(|_| Value::Number(number)),
            (Constant::Integer(number), _) if ty.is_float() => Value::float(number as f64),
            (Constant::Float(number), _) if ty.is_float() => Value::float(number),
            _ => None,
        };
        let (name, given) = (&item.name.text, definition.value);
        let message = format!("`{name}` is a `{ty}`, so it cannot be set to {given}");
        value
            .map(Some)
            .ok_or_else(|| Diagnostic::new(item.span, message))
    }

    /// The names of the definitions that set no constant.
    pub fn unclaimed_definitions(&self) -> Vec<String> {
        let is_unclaimed =
            |it: &&Definition| !self.modules.items.values().any(|item| sets(it, item));
        let unclaimed = self.modules.package.definitions.iter().filter(is_unclaimed);
        unclaimed.map(|it| it.name.clone()).collect()
    }
}
