//! Lowering: the typed tree to IR, plainly, leaving every improvement to the optimiser.

mod aggregate;
mod call;
mod checks;
mod control;
mod integer;
mod linkage;
mod matching;
mod place;
mod value;
mod vector;
mod vector_checks;

use std::collections::BTreeMap;

use linkage::Linkage;
use place::{Memory, Place};
use value::Value;

use super::declarations::{Declarations, wrong_kind};
use super::modules::{ItemId, Namespace, Syntax};
use super::resolve::Definition;
use super::tree::{Body, Expr, ExprId, Kind, Label, LocalId};
use super::types::{Integer, Shape, Type};
use super::{attributes, check};
use crate::checks::Checks;
use crate::diagnostic::{Diagnostic, MOST_ERRORS, Result};
use crate::ir::{Address, Base, Builder, Function, IdVec, Program, Storage, Terminator, Ty};
use crate::target::Target;

/// Lowers all that `main` reaches. Errors are left in the declarations, and the program is then
/// incomplete.
pub fn program(declarations: &mut Declarations, main: ItemId) -> Program {
    declarations.recover(|declarations| check_main(declarations, main));
    let mut linkage = Linkage::new(declarations, main);
    let entry = linkage.function(main);
    let mut functions = IdVec::default();
    let (mut lowered, mut checked) = (0, 0);
    loop {
        while let Some(&item) = linkage.wanted.get(lowered) {
            lowered += 1;
            let found = declarations.recover(|known| function(known, &mut linkage, item));
            found.map(|function| functions.push(function));
        }
        if !declarations.package.is_lone_file || checked == declarations.modules.items.len() {
            break;
        }
        // Nothing in a lone file is host code, so even what `main` never uses must be in the
        // subset.
        for item in declarations.modules.items.ids().skip(checked) {
            declarations.recover(|known| check_item(known, &mut linkage, item));
            checked += 1;
        }
    }
    if declarations.package.is_lone_file {
        declarations.modules.check_imports();
    }
    Program {
        target: declarations.target(),
        functions,
        globals: linkage.globals,
        entry,
        recursion_limit: (declarations.recover(|known| recursion_limit(known, main))).flatten(),
        is_checked: declarations.checks.general,
        optimise_for_size: false,
    }
}

fn check_item(declarations: &mut Declarations, linkage: &mut Linkage, id: ItemId) -> Result<()> {
    let item = declarations.item(id);
    match &*item.syntax {
        Syntax::Function(..) if item.scope.module == declarations.modules.builtins => {}
        Syntax::Function(..) => _ = linkage.function(id),
        Syntax::Constant(..) => _ = declarations.constant(id)?,
        _ => _ = declarations.declared_type(id)?,
    }
    Ok(())
}

fn check_main(declarations: &mut Declarations, main: ItemId) -> Result<()> {
    let (signature, span) = (declarations.signature(main)?, declarations.item(main).span);
    let (machine, widest) = (
        declarations.target().name(),
        Integer::widest(declarations.target()),
    );
    if ![Type::Unit, Type::Never, Type::Integer(widest)].contains(&signature.result) {
        let message = format!("on the {machine}, `main` returns `{widest}` or nothing");
        return Err(
            Diagnostic::new(span, message).help(format!("cast the result with `as {widest}`"))
        );
    }
    match &signature.parameters[..] {
        [] => Ok(()),
        [
            Type::Reference {
                to,
                is_mutable: false,
            },
        ] if to.is_shared() => Ok(()),
        _ => Err(
            Diagnostic::new(span, "`main` has the wrong parameters").help(
                "it takes none, or on the Cray a `&` to a struct of `Shared` words and semaphores",
            ),
        ),
    }
}

fn recursion_limit(declarations: &mut Declarations, main: ItemId) -> Result<Option<u32>> {
    let module = declarations.item(main).scope.module;
    let found = declarations
        .modules
        .lookup(module, Namespace::Values, "RECURSION_LIMIT");
    let Some(Definition::Item(item)) = found else {
        return Ok(None);
    };
    match declarations.constant(item)?.words[..] {
        [limit] if let Ok(limit @ 1..) = u32::try_from(limit) => Ok(Some(limit)),
        _ => Err(Diagnostic::new(
            declarations.item(item).span,
            "this must be a positive integer",
        )),
    }
}

fn function(
    declarations: &mut Declarations,
    linkage: &mut Linkage,
    id: ItemId,
) -> Result<Function> {
    let item = declarations.item(id);
    let Syntax::Function(attributes, ..) = &*item.syntax else {
        return Err(wrong_kind(&item, "a function"));
    };
    let body = check::function(declarations, id)?;
    // The runtime's own code reads past the length that its tables declare.
    let is_users = item.scope.module != declarations.modules.builtins;
    let inlining = attributes::inlining(attributes);
    let mut lowerer = Lowerer {
        target: declarations.target(),
        checks: if is_users {
            declarations.checks
        } else {
            Checks::default()
        },
        declarations,
        linkage,
        body: &body,
        ir: Builder::new(Function::new(item.path.clone(), item.span, inlining)),
        variables: BTreeMap::new(),
        promoted: BTreeMap::new(),
        exits: BTreeMap::new(),
        result: Place::Nowhere,
        errors: Vec::new(),
    };
    if let Err(error) = lowerer.function_body(id) {
        lowerer.fail(error, false);
    }
    let Lowerer { ir, errors, .. } = lowerer;
    for (error, _) in errors {
        declarations.modules.errors.push(error);
    }
    Ok(ir.finish())
}

struct Lowerer<'a, 'p> {
    target: Target,
    checks: Checks,
    declarations: &'a Declarations<'p>,
    linkage: &'a mut Linkage,
    body: &'a Body,
    ir: Builder,
    variables: BTreeMap<LocalId, Place>,
    /// Borrowed constant expressions that outlive the call.
    promoted: BTreeMap<ExprId, Memory>,
    exits: BTreeMap<Label, control::Exit>,
    /// The caller's memory, if the result is a struct or table.
    result: Place,
    /// The errors so far, each with whether it is in a `let`.
    errors: Vec<(Diagnostic, bool)>,
}

impl<'a> Lowerer<'a, '_> {
    fn expr(&self, id: ExprId) -> &'a Expr {
        &self.body.expressions[id]
    }

    /// The register type of an expression.
    fn ty(&self, id: ExprId) -> Result<Ty> {
        self.expr(id).ty.register(self.target, self.expr(id).span)
    }

    fn index_type(&self) -> Ty {
        self.target.index_type()
    }

    /// Lowers something, crediting its instructions to the place of `id` in the source.
    fn at<T>(&mut self, id: ExprId, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let span = self.expr(id).span;
        let outer = std::mem::replace(&mut self.ir.span, span);
        let outcome = lower(self);
        self.ir.span = outer;
        outcome
    }

    /// Records an error, unless it repeats what a `let` was told of its variable's type.
    fn fail(&mut self, error: Diagnostic, is_in_let: bool) {
        let mut recent = self.errors.iter().rev().take(MOST_ERRORS);
        let repeats = |(earlier, was_in_let): &_| *was_in_let && error.says_the_same(earlier);
        if is_in_let || !recent.any(repeats) {
            self.errors.push((error, is_in_let));
        }
    }

    fn function_body(&mut self, id: ItemId) -> Result<()> {
        self.receive_result()?;
        for &parameter in &self.body.parameters {
            if id == self.linkage.main {
                self.receive_common(parameter);
            } else {
                self.receive(parameter)?;
            }
        }
        self.return_value(self.body.root)
    }

    fn receive_result(&mut self) -> Result<()> {
        let root = self.expr(self.body.root);
        self.ir.function.results = self.register_types(&root.ty)?;
        if root.ty.shape() != Shape::Aggregate {
            return Ok(());
        }
        self.result = Place::Memory(Memory::behind(self.ir.parameter(self.index_type())));
        // A variable that is only ever returned at the end is built where the caller wants it.
        if let Kind::Block {
            tail: Some(tail), ..
        } = root.kind
            && let Kind::Local(returned) = self.expr(tail).kind
            && !self.body.parameters.contains(&returned)
            && !self
                .body
                .expressions
                .values()
                .any(|expr| matches!(expr.kind, Kind::Return(_)))
        {
            self.variables.insert(returned, self.result);
        }
        Ok(())
    }

    fn receive(&mut self, parameter: LocalId) -> Result<()> {
        let ty = &self.body.locals[parameter].ty;
        if ty.shape() == Shape::Aggregate {
            let copy = Memory::behind(self.ir.parameter(self.index_type()));
            self.variables.insert(parameter, Place::Memory(copy));
            return Ok(());
        }
        let types = self.register_types(ty)?;
        let registers: Vec<_> = types.into_iter().map(|ty| self.ir.parameter(ty)).collect();
        self.bind(parameter, Value::held_in(&registers))
    }

    fn receive_common(&mut self, parameter: LocalId) {
        let local = &self.body.locals[parameter];
        let Type::Reference { to, .. } = &local.ty else {
            return;
        };
        let name = format!("{}::{}", self.ir.function.name, local.name);
        let common = self
            .linkage
            .add_global(name, local.span, to.words(), Storage::Common);
        let address = self
            .ir
            .address_of(self.index_type(), Address::of(Base::Global(common)));
        self.variables
            .insert(parameter, Place::Value(Value::Scalar(address)));
    }

    fn return_value(&mut self, id: ExprId) -> Result<()> {
        let results = if self.expr(id).ty.shape() == Shape::Aggregate {
            self.evaluate_into(id, self.result)?;
            Vec::new()
        } else {
            self.value(id)?.operands()
        };
        self.at(id, |this| {
            this.ir.leave(Terminator::Return(results));
            Ok(())
        })
    }

    /// The registers that carry a value of this type into or out of a function.
    fn register_types(&self, ty: &Type) -> Result<Vec<Ty>> {
        Ok(match ty.shape() {
            Shape::Scalar => vec![ty.register(self.target, self.ir.span)?],
            Shape::Vector => vec![Ty::Vector, self.index_type()],
            Shape::Nothing | Shape::Aggregate => Vec::new(),
        })
    }
}
