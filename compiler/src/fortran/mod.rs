//! The second front end: Fortran 77 to IR, for the Crays.
//!
//! 1. `cards`, `parse` and `files` read each file into units of `syntax`.
//! 2. `check` turns a unit into the typed `tree`, finding its calls among the `procedures`, with
//!    the `precision` that the whole program calls for.
//! 3. With the whole program known, `storage` lays it out, and `aliasing` says what each dummy may be.
//! 4. `lower` writes the IR, and asks `loops` how to make each inner loop fast.
//!
//! The run-time `library` is guest Rust. Input and output are requests to `ironmate_fortran_io`.

mod aliasing;
mod arguments;
mod arithmetic;
mod cards;
mod check;
mod files;
mod library;
mod loops;
mod lower;
mod parse;
mod precision;
mod procedures;
mod storage;
mod syntax;
mod tree;

use std::collections::BTreeSet;
use std::path::Path;

use sim_core::Source;

use self::aliasing::Aliasing;
use self::check::{Checker, Context, MOST_OPERANDS};
use self::files::{Reader, UnitText};
use self::procedures::{Body, Directory};
use self::storage::Storage;
use self::syntax::Kind;
use self::tree::{Callee, Role, Type, Unit, UnitId};
use crate::checks::Checks;
use crate::debug_info::DebugInfo;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::ir::{IdVec, Program};
use crate::linker::{self, Exports};
use crate::source::{SourceMap, Span};
use crate::target::Target;
use crate::{Options, Package};

type Units = IdVec<UnitId, Unit>;

/// A program as far as it has been read.
struct Translation<'a> {
    package: &'a Package,
    sources: &'a mut SourceMap,
    errors: Diagnostics,
    warnings: Vec<Diagnostic>,
    notes: Vec<String>,
}

pub fn translate(
    package: &Package,
    options: Options,
    checks: Checks,
    sources: &mut SourceMap,
) -> Result<Program, Diagnostics> {
    let first = &package.fortran[0];
    let start = Span::new(sources.add(&first.path, &first.text), 0..0);
    if options.target != Target::Cray {
        return Err(Diagnostic::new(start, "Fortran runs only on the Crays").into());
    }
    let (mut program, routines) = library::load(options, sources)?;
    let assembly = &mut program.assembly;
    assembly.files.extend(
        package
            .assembly
            .iter()
            .map(|(path, text)| sources.add(path, text)),
    );
    assembly.take_options(package);
    assembly.is_library = true;
    let exports = linker::read_modules(assembly, &options.cray_model(), sources)?;
    let mut translation = Translation {
        package,
        sources,
        errors: Diagnostics::default(),
        warnings: Vec::new(),
        notes: Vec::new(),
    };
    let (texts, main) = translation.read(start, &exports)?;
    let double = match options.double_precision {
        true => precision::double_type(texts.values(), translation.sources, &mut translation.notes),
        false => Type::Real,
    };
    let (mut units, directory, claimed) = translation.check(&texts, double, &exports)?;
    assembly.unclaimed = package
        .definitions
        .iter()
        .map(|it| it.name.clone())
        .filter(|name| !claimed.contains(&**name))
        .collect();
    let Translation {
        sources,
        mut errors,
        mut warnings,
        notes,
        ..
    } = translation;

    let reached = directory.reached(main, &units, &exports, &mut errors);
    let calls = || {
        units
            .iter()
            .filter(|&(id, _)| reached[id])
            .flat_map(|(_, unit)| &unit.calls)
    };
    calls().for_each(|call| arguments::check(call, &units, &directory, &mut errors, &mut warnings));
    let has_tasks = calls().any(|call| matches!(call.callee, Callee::Task(_)));
    if options.debug {
        let variables = units
            .values_mut()
            .flat_map(|unit| unit.variables.values_mut());
        variables
            .filter(|it| it.role != Role::Temporary)
            .for_each(|it| it.is_located = true);
        program.debug = Some(DebugInfo {
            index_bits: program.target.index_type().bits(),
            ..DebugInfo::default()
        });
    }
    let storage = Storage::new(
        &units,
        has_tasks,
        program.target.memory_words(),
        &mut errors,
    );
    errors.into_result()?;

    let exported = exports
        .imports()
        .filter_map(|name| directory.defined(name))
        .collect();
    let checked = lower::Checked {
        units: &units,
        main,
        directory: &directory,
        exports: &exports,
        aliasing: &Aliasing::new(&units, &storage, &directory, &exported),
        storage: &storage,
        has_tasks,
        optimises: options.optimise,
        vectorises: options.vectorise,
        sources,
    };
    (program.is_checked, program.has_one_cpu) = (checks.general, !has_tasks);
    (program.warnings, program.notes) = (warnings, notes);
    Ok(lower::lower(checked, program, routines))
}

/// The name of a main program, and its first statement.
fn main_program(unit: &UnitText) -> Option<(&str, Span)> {
    let first = unit
        .iter()
        .find(|it| !matches!(it.kind, Kind::Directive(_)))?;
    match &first.kind {
        Kind::Subroutine(_) | Kind::Function(..) | Kind::BlockData => None,
        Kind::Program(name) => Some((&name.text, first.span)),
        _ => Some(("MAIN", first.span)),
    }
}

impl<'a> Translation<'a> {
    /// The units of the program, and the main one. If there is none, the assembly's start is called.
    fn read(
        &mut self,
        start: Span,
        exports: &Exports,
    ) -> Result<(IdVec<UnitId, UnitText>, UnitId), Diagnostics> {
        let mut read = |files: &[Source]| {
            Reader::new(
                self.package.includes.as_deref(),
                self.sources,
                &mut self.errors,
                &mut self.warnings,
            )
            .units(files)
        };
        let mut files = read(&self.package.fortran);
        if let Some(entry) = exports.start().filter(|_| {
            files
                .iter()
                .flatten()
                .all(|unit| main_program(unit).is_none())
        }) {
            let (path, text) = (
                "library/main.f".into(),
                format!("      CALL {entry}\n      END"),
            );
            files.extend(read(&[Source { path, text }]));
        }
        std::mem::take(&mut self.errors).into_result()?;
        let chosen = self.choose_main(&files, start)?;
        let has_main =
            |units: &Vec<UnitText>| units.iter().any(|unit| main_program(unit).is_some());
        let (mut texts, mut main) = (IdVec::default(), None);
        for (number, units) in files.into_iter().enumerate() {
            if number != chosen.0 && has_main(&units) {
                let path = &self.package.fortran[number].path;
                self.notes
                    .push(format!("{path} is another main program, and is left out"));
                continue;
            }
            for (place, unit) in units.into_iter().enumerate() {
                let id = texts.push(unit);
                main = main.or(((number, place) == chosen).then_some(id));
            }
        }
        Ok((texts, main.expect("the main program has been kept")))
    }

    /// The file and the unit of the main program: the only one, the one asked for, or that of `main.f`.
    fn choose_main(
        &self,
        files: &[Vec<UnitText>],
        start: Span,
    ) -> Result<(usize, usize), Diagnostic> {
        let mut mains = Vec::new();
        for (number, units) in files.iter().enumerate() {
            let found = Vec::from_iter(
                units
                    .iter()
                    .enumerate()
                    .filter_map(|(place, unit)| Some(((number, place), main_program(unit)?))),
            );
            if let [_, (_, (_, span)), ..] = found[..] {
                return Err(Diagnostic::new(span, "this begins a second main program")
                    .help("is there an `END` too many?"));
            }
            mains.extend(found);
        }
        let asked = &self.package.entry;
        let is_chosen = |&&((number, _), (name, _)): &&((usize, usize), (&str, Span))| {
            let path = self
                .package
                .fortran
                .get(number)
                .map(|file| Path::new(&file.path));
            let stem = path.and_then(Path::file_stem).unwrap_or_default();
            match asked.is_empty() {
                true => mains.len() == 1 || stem.eq_ignore_ascii_case("main"),
                false => name.eq_ignore_ascii_case(asked) || stem.eq_ignore_ascii_case(asked),
            }
        };
        mains
            .iter()
            .find(is_chosen)
            .map(|main| main.0)
            .ok_or_else(|| match &mains[..] {
                _ if !asked.is_empty() => {
                    Diagnostic::new(start, format!("there is no main program `{asked}`"))
                }
                [(_, (first, _)), (_, (_, span)), ..] => Diagnostic::new(
                    *span,
                    format!("this is a main program, and so is `{first}`"),
                )
                .help("choose one with --main NAME"),
                _ => Diagnostic::new(start, "there is no main program"),
            })
    }

    /// Gives the names of the definitions that were used too.
    fn check(
        &mut self,
        texts: &IdVec<UnitId, UnitText>,
        double: Type,
        exports: &Exports,
    ) -> Result<(Units, Directory, BTreeSet<String>), Diagnostics> {
        let mut directory = Directory::default();
        for (id, text) in texts.iter() {
            directory.add_unit(id, text, self.sources, &mut self.errors);
        }
        let displaced = directory.add_assembly(exports);
        if !displaced.is_empty() {
            self.notes.push(format!(
                "entries in CAL displace the Fortran of {}",
                displaced.join(", ")
            ));
        }
        let mut context = Context {
            directory: &mut directory,
            errors: &mut self.errors,
            double,
            operands_left: MOST_OPERANDS,
            definitions: &self.package.definitions,
            claimed: BTreeSet::new(),
        };
        let mut units = texts.map(|text| Checker::new(&mut context).unit(text));
        for id in context.directory.procedures.ids() {
            let procedure = &context.directory.procedures[id];
            if procedure.body == Body::Intrinsic {
                let name = procedure.name.clone();
                let unit = Checker::new(&mut context).intrinsic_unit(&name)?;
                context.directory.procedures[id].body = Body::Fortran(units.push(unit), 0);
            }
        }
        let claimed = context.claimed.into_iter().map(str::to_owned).collect();
        std::mem::take(&mut self.errors).into_result()?;
        Ok((units, directory, claimed))
    }
}
