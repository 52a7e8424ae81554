//! Finding all the code of a program, from `main` outwards.

use super::debug_types::DebugTables;
use super::linkage::Linkage;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::declarations::Declarations;
use crate::front::layout::{Layouts, Widths};
use crate::front::modules::{Item, ItemId, Namespace, Syntax};
use crate::front::resolve::Definition;
use crate::front::tree::{Callee, Instance};
use crate::front::types::{Integer, Type};
use crate::ir::{Id, Program};
use crate::target::Target;

/// Lowers all that `main` reaches. Errors are left in the declarations, and the program is then
/// incomplete.
///
/// `usize`, and the Cray's `i32`, are kept in address registers. A lone program is lowered again
/// with their full widths if it turns out to need those. So is one that shows no sign of being
/// written for the Cray, where that costs little.
pub fn program(declarations: &mut Declarations, main: ItemId, is_debug: bool) -> Program {
    let target = declarations.target();
    declarations.recover(|declarations| check_main(declarations, main));
    let mut linkage = lower_all(declarations, main, false, is_debug);
    let style = &declarations.style;
    let is_portable = target.family == Target::Cray && style.uses_print_macros && !style.names_int;
    let may_widen = declarations.modules.package.is_lone_file && !linkage.needs_machine_widths;
    if may_widen && declarations.modules.errors.len() > 0 {
        linkage.too_narrow.clear();
    } else if may_widen
        && (is_portable || linkage.prefers_full_width || !linkage.too_narrow.is_empty())
    {
        linkage = lower_all(declarations, main, true, is_debug);
    }
    for error in linkage.too_narrow.drain(..) {
        declarations.modules.errors.push(error);
    }
    if declarations.modules.package.is_lone_file {
        declarations.modules.check_imports();
    }
    let mut program = linkage.finish();
    program
        .assembly
        .files
        .clone_from(&declarations.modules.assembly);
    program.assembly.take_options(declarations.modules.package);
    program.assembly.unclaimed = declarations.unclaimed_definitions();
    program.recursion_limit = (declarations.recover(|it| recursion_limit(it, main))).flatten();
    program
}

fn lower_all(
    declarations: &mut Declarations,
    main: ItemId,
    is_full: bool,
    is_debug: bool,
) -> Linkage {
    let target = declarations.target();
    let mut linkage = Linkage::new(Widths { target, is_full }, declarations.checks, Some(main));
    linkage.debug = is_debug.then(DebugTables::default);
    let (item, span) = (declarations.item(main), declarations.item(main).span);
    let mut entry = plain(main);
    if let Ok(signature) = declarations.signature(main)
        && let Some([_, error]) = signature.result.library_arguments("Result")
    {
        entry = Instance {
            item: declarations.modules.library_item("result::start"),
            arguments: [
                Type::Function(item.name.clone(), entry.arguments),
                error.clone(),
            ]
            .into(),
        };
        linkage.main = Some(entry.item);
    }
    linkage.function(Callee::Function(entry), span);
    let mut checked = 0;
    loop {
        linkage.lower_wanted(declarations);
        let count = declarations.modules.items.len();
        if !declarations.modules.package.is_lone_file || checked == count {
            return linkage;
        }
        // Nothing in a lone program is host code, so even what `main` never uses must be in the
        // subset.
        for item in (checked..count).map(ItemId::from_index) {
            let item = declarations.item(item);
            if !item.scope.is_library {
                declarations.recover(|it| check_item(it, &mut linkage, &item));
            }
        }
        checked = count;
    }
}

fn plain(item: ItemId) -> Instance {
    let arguments = [].into();
    Instance { item, arguments }
}

fn check_item(declarations: &mut Declarations, linkage: &mut Linkage, item: &Item) -> Result<()> {
    let id = item.name.item;
    let is_generic = !declarations.generics(id).parameters.is_empty();
    declarations.predicates(id)?;
    match &item.syntax {
        Syntax::Function(_, Some(_)) | Syntax::Constant(_, Some(_)) if is_generic => {
            _ = declarations.body(id)?;
        }
        Syntax::Function(_, Some(_)) => {
            _ = linkage.function(Callee::Function(plain(id)), item.span);
        }
        Syntax::Constant(_, Some(_)) => _ = declarations.constant(&plain(id), item.span)?,
        Syntax::Function(..) => _ = declarations.signature(id)?,
        Syntax::Struct(_) | Syntax::Enum(_) if is_generic => _ = declarations.adt(id)?,
        Syntax::Struct(_) | Syntax::Enum(_) => {
            let ty = declarations.type_of(id)?;
            let layout = linkage.layouts.of(declarations, &ty, item.span)?;
            linkage.layouts.check_size(&layout, item.span)?;
        }
        Syntax::Trait(_) | Syntax::AssociatedType(_) => _ = declarations.implied(id)?,
        Syntax::Impl(..) => check_impl(declarations, item)?,
        _ => _ = declarations.type_of(id)?,
    }
    Ok(())
}

/// Checks that an `impl` of a trait has the trait's members, and no others.
fn check_impl(declarations: &mut Declarations, block: &Item) -> Result<()> {
    declarations.type_of(block.name.item)?;
    let Some(implemented) = declarations.trait_of(block.name.item)? else {
        return Ok(());
    };
    let (modules, name) = (&declarations.modules, &implemented.name.text);
    let members = |id| modules.members.get(&id).into_iter().flatten();
    for (member, &id) in members(block.name.item) {
        if modules.member(implemented.name.item, member).is_none() {
            let message = format!("the trait `{name}` has no `{member}`");
            return Err(Diagnostic::new(modules.items[id].span, message));
        }
    }
    for (member, &id) in members(implemented.name.item) {
        let has_default = matches!(
            modules.items[id].syntax,
            Syntax::Function(_, Some(_)) | Syntax::Constant(_, Some(_))
        );
        if !has_default && modules.member(block.name.item, member).is_none() {
            return Err(Diagnostic::new(
                block.span,
                format!("this `impl` of `{name}` lacks `{member}`"),
            ));
        }
    }
    Ok(())
}

fn check_main(declarations: &mut Declarations, main: ItemId) -> Result<()> {
    let (signature, span) = (declarations.signature(main)?, declarations.item(main).span);
    let target = declarations.target();
    let (machine, widest) = (target.name(), Integer::widest(target));
    let is_fallible = matches!(
        signature.result.library_arguments("Result"),
        Some([Type::Unit, _])
    );
    if !is_fallible && ![Type::Unit, Type::Never, Type::Integer(widest)].contains(&signature.result)
    {
        let message = format!("on the {machine}, `main` returns `{widest}` or nothing");
        return Err(
            Diagnostic::new(span, message).help(format!("cast the result with `as {widest}`"))
        );
    }
    let is_sound = match &signature.parameters[..] {
        [] => true,
        [
            Type::Reference {
                to,
                is_mutable: false,
            },
        ] if !is_fallible => {
            let to = declarations.concrete(to, &[], span)?;
            let mut layouts = Layouts::new(Widths {
                target,
                is_full: false,
            });
            layouts.of(declarations, &to, span)?.is_shared
        }
        _ => false,
    };
    if !is_sound || !declarations.generics(main).parameters.is_empty() {
        return Err(
            Diagnostic::new(span, "`main` has the wrong parameters").help(
                "it takes none, or on the Cray a `&` to a struct of `Shared` words and semaphores",
            ),
        );
    }
    Ok(())
}

fn recursion_limit(declarations: &mut Declarations, main: ItemId) -> Result<Option<u32>> {
    let module = declarations.item(main).scope.module;
    let found = (declarations.modules).lookup(module, Namespace::Values, "RECURSION_LIMIT");
    let Some(Definition::Item(item)) = found else {
        return Ok(None);
    };
    let span = declarations.item(item).span;
    match declarations.constant(&plain(item), span)?.0.number() {
        Some(limit) if let Ok(limit @ 1..) = u32::try_from(limit) => Ok(Some(limit)),
        _ => Err(Diagnostic::new(span, "this must be a positive integer")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Package;
    use crate::checks::Checks;
    use crate::front::attributes;
    use crate::front::modules::Modules;
    use crate::source::SourceMap;

    /// The library is checked only as far as a program uses it, and rustc never sees it.
    #[test]
    fn every_item_of_the_library_passes_the_checker() {
        let (package, mut sources) = (Package::file("empty.rs", ""), SourceMap::default());
        let target = crate::Options::new(Target::Cray).description();
        let mut modules = Modules::load(&package, target, &mut sources).unwrap();
        modules
            .modules
            .ids()
            .for_each(|module| modules.open(module));
        let mut declarations = Declarations::new(modules, Checks::default());
        let widths = Widths {
            target,
            is_full: false,
        };
        let mut linkage = Linkage::new(widths, Checks::default(), None);
        for id in declarations.modules.items.ids() {
            let item = declarations.item(id);
            if matches!(item.syntax, Syntax::Constant(_, Some(_))) {
                // Not evaluated, since some, such as `f64::NAN`, are there to refuse their use.
                declarations.recover(|it| it.body(id));
            } else if attributes::intrinsic(&item.attributes).is_none() {
                declarations.recover(|it| check_item(it, &mut linkage, &item));
                if matches!(item.syntax, Syntax::Function(_, Some(_))) {
                    declarations.recover(|it| it.body(id));
                }
            }
        }
        let errors = declarations.modules.errors;
        assert!(errors.len() == 0, "{}", errors.render(&sources));
    }
}
