//! The operations that a source has defined: macros, opdefs and synonyms.

use std::rc::Rc;

use super::scoped::Scoped;
use super::{Expansion, Pattern, Prototype, Sequence};
use crate::Mode;
use crate::assembler::Problem;
use crate::assembler::directive::Directive;
use crate::assembler::expression::Scope;
use crate::assembler::line::{Fields, excerpt};
use crate::assembler::problem::limit;
use crate::assembler::statement::is_mnemonic;

/// Every instruction is tried against each.
const MAX_OPDEFS: usize = 500;

/// The body of a macro or an opdef.
#[derive(Clone)]
pub struct Definition {
    pub sequence: Rc<Sequence>,
    /// Whether its last parameter is the label of the call.
    pub takes_label: bool,
}

impl Definition {
    pub fn expand(&self, mut arguments: Vec<String>, label: &str) -> Expansion {
        arguments.extend(self.takes_label.then(|| label.to_owned()));
        Expansion::of_call(Rc::clone(&self.sequence), arguments)
    }
}

/// What a name in the result field has been made to mean.
#[derive(Clone)]
pub enum Operation {
    Macro(Rc<Prototype>, Definition),
    /// The assembler's own directive or instruction of this name.
    BuiltIn(String),
    Removed,
}

#[derive(Default)]
pub struct Operations {
    named: Scoped<Operation>,
    /// The global ones come first.
    opdefs: Vec<(Pattern, Definition)>,
    global_opdefs: usize,
}

impl Operations {
    pub fn get(&self, name: &str) -> Option<&Operation> {
        self.named.get(name)
    }

    /// The directive that a name stands for.
    pub fn directive(&self, name: &str) -> Option<Directive> {
        match self.get(name) {
            None => Directive::named(name),
            Some(Operation::BuiltIn(name)) => Directive::named(name),
            Some(Operation::Macro(..) | Operation::Removed) => None,
        }
    }

    /// The latest opdef that has the shape of a statement, and its arguments.
    pub fn opdef(&self, fields: &Fields, scope: Scope) -> Option<(Definition, Vec<String>)> {
        self.opdefs.iter().rev().find_map(|(pattern, definition)| {
            let arguments = pattern.bind(fields, scope)?;
            Some((definition.clone(), arguments))
        })
    }

    pub fn define_macro(&mut self, name: String, prototype: Prototype, definition: Definition) {
        (self.named).insert(name, Operation::Macro(Rc::new(prototype), definition));
    }

    pub fn define_opdef(
        &mut self,
        pattern: Pattern,
        definition: Definition,
    ) -> Result<(), Problem> {
        self.opdefs.push((pattern, definition));
        limit(self.opdefs.len(), MAX_OPDEFS, "opdefs in a module")
    }

    /// `new OPSYN old`, which gives `new` the meaning that `old` has now, or none.
    pub fn define_synonym(&mut self, new: &str, old: &str, mode: Mode) -> Result<(), Problem> {
        let operation = match self.get(old) {
            Some(operation) => operation.clone(),
            None if old.is_empty() => Operation::Removed,
            None if Directive::named(old).is_some() || is_mnemonic(old, mode) => {
                Operation::BuiltIn(old.to_owned())
            }
            None => return Err(Problem::NoSuchInstruction(excerpt(old))),
        };
        self.named.insert(new.to_owned(), operation);
        Ok(())
    }

    pub fn make_global(&mut self) {
        self.named.make_global();
        self.global_opdefs = self.opdefs.len();
    }

    pub fn end_module(&mut self) {
        self.named.end_module();
        self.opdefs.truncate(self.global_opdefs);
    }
}
