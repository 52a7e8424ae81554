//! The front end: Rust source to IR.
//!
//! `parse` and `modules` read the files, and `resolve` finds what a path names. From there on the
//! work is on demand, starting at `main`:
//!
//! 1. `declarations`, `generics` and `type_syntax` give each item its types and bounds.
//! 2. `check` turns a body into the typed `tree`, once however generic it is, with `infer` to find
//!    types and `traits` to prove bounds.
//! 3. `instance` monomorphises the tree for each use, and writes the derived methods.
//! 4. `layout` puts each type in words, and `lower` turns the tree into IR.
//!
//! `constant` evaluates constants. What `main` never reaches is never checked, which is what lets
//! host code stand beside guest code in a crate. `Option`, iterators, slices and the rest of
//! `core` are guest Rust, in the crate's `library` folder.

mod attributes;
mod check;
mod constant;
mod declarations;
mod generics;
mod infer;
mod instance;
mod intrinsic;
mod layout;
mod lower;
mod modules;
mod parse;
mod resolve;
mod traits;
mod tree;
mod type_syntax;
mod types;

use declarations::Declarations;
use modules::{Modules, Namespace, Syntax};
use resolve::Definition;
use types::{Integer, Type};

use crate::checks::Checks;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::ir::Program;
use crate::source::SourceMap;
use crate::target::{Description, Target};
use crate::{Options, Package};

pub use parse::STACK_BYTES;

pub fn translate(
    package: &Package,
    options: Options,
    checks: Checks,
    sources: &mut SourceMap,
) -> Result<Program, Diagnostics> {
    let mut modules = Modules::load(package, options.description(), sources)?;
    let Some(Definition::Item(main)) = modules.find(&package.entry, Namespace::Values) else {
        let name = package.entry.trim_start_matches("program::");
        let error = Diagnostic::new(modules.start(), format!("there is no function `{name}`"));
        modules
            .errors
            .push(error.help("a guest program starts at `fn main()`"));
        return Err(modules.errors);
    };
    let mut declarations = Declarations::new(modules, checks);
    let program = lower::program(&mut declarations, main, options.debug);
    match declarations.modules.errors {
        errors if errors.len() > 0 => Err(errors),
        _ => Ok(program),
    }
}

/// The machine whose `main` may return what this one does. Errors are left for [`translate`].
pub fn target_of_main(package: &Package, assumed: Description) -> Option<Target> {
    let mut sources = SourceMap::default();
    let mut modules = Modules::load(package, assumed, &mut sources).ok()?;
    let Definition::Item(main) = modules.find(&package.entry, Namespace::Values)? else {
        return None;
    };
    let mut declarations = Declarations::new(modules, Checks::default());
    let main = declarations.item(main);
    let Syntax::Function(signature, _) = &main.syntax else {
        return None;
    };
    let syn::ReturnType::Type(_, written) = &signature.output else {
        return None;
    };
    let result = declarations.written_type(main.scope, written).ok()?;
    match result {
        Type::Integer(Integer::I16) => Some(Target::Nova),
        Type::Integer(Integer::I64) => Some(Target::Cray),
        _ => None,
    }
}
