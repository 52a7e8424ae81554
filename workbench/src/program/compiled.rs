//! Guest Rust and Fortran: which machine a program is for, and compiling it.

use ironmate_compiler::{
    Dump, LineTable, Options, Package, Pass, Target, dump_after, target_of_main,
};

use super::load::read_binary;
use super::{Loader, Program, ProgramError, Result, SymbolMap, cray_target};
use crate::Family;

const FITS_CRAY: &str = "it compiles for the Cray, with --machine xmp48";
const FITS_NOVA: &str = "it compiles for the Nova, with --machine supernova";

/// What is known of a program because it was compiled here.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    pub package: Package,
    pub options: Options<'static>,
    pub cray: sim_cray::Model,
    pub symbols: SymbolMap,
    pub lines: LineTable,
    pub returns_value: bool,
    /// Whether it uses `char_waiting`, and so may never wait for the keys that it wants.
    pub looks_for_keys: bool,
    pub calls_assembly: bool,
    pub remarks: Vec<String>,
}

/// A program's family, its tape or image, its assembly text, and the rest.
pub(super) fn compile(
    package: Package,
    loader: Loader,
) -> Result<(Family, Vec<u8>, String, Origin)> {
    let target = match loader.family {
        Some(Family::Nova) => Target::Nova,
        Some(Family::Cray) => Target::Cray,
        None => target_of_main(&package, Options::new(Target::Nova)).unwrap_or(Target::Nova),
    };
    let (family, other, elsewhere) = match target {
        Target::Nova => (Family::Nova, Target::Cray, FITS_CRAY),
        Target::Cray => (Family::Cray, Target::Nova, FITS_NOVA),
    };
    let options_for = |target, optimise, checks| {
        let mut options = Options::new(target);
        options.optimise = optimise;
        options.vectorise = loader.vectorise;
        options.double_precision = loader.double_precision;
        options.debug = loader.debug;
        options.checks = Some(checks);
        options.check_overflow = Some(checks && loader.check_overflow);
        options
    };
    let cray = cray_target(&loader.cray);
    let compile = |options: Options| ironmate_compiler::compile(&package, options.for_cray(&cray));
    let options = options_for(target, loader.optimise, loader.checks);
    let compiled = compile(options).map_err(|error| {
        let fits_unchecked =
            loader.checks && compile(options_for(target, loader.optimise, false)).is_ok();
        let note = match fits_unchecked {
            true => Some("it compiles without its run-time checks, with --no-checks"),
            false => compile(options_for(other, false, false))
                .is_ok()
                .then_some(elsewhere),
        };
        ProgramError::Compile { error, note }
    })?;
    let warnings = compiled.warnings.iter().map(ToString::to_string);
    let notes = compiled.notes.iter().map(|note| format!("note: {note}"));
    let origin = Origin {
        remarks: warnings.chain(notes).collect(),
        package,
        options,
        cray,
        symbols: SymbolMap::new(&compiled.symbols),
        lines: compiled.lines,
        returns_value: compiled.returns_value,
        calls_assembly: compiled.calls_assembly,
        looks_for_keys: compiled.polls_keyboard,
    };
    Ok((family, compiled.binary, compiled.assembly, origin))
}

impl Program {
    /// The same source as a debug build, if it compiles as one.
    pub(crate) fn debug_build(&self) -> Option<Self> {
        let origin = self.compiled.as_ref()?;
        let mut options = origin.options;
        options.debug = true;
        let compiled =
            ironmate_compiler::compile(&origin.package, options.for_cray(&origin.cray)).ok()?;
        let code = read_binary(&self.name, self.family(), &compiled.binary).ok()?;
        Some(Self {
            name: self.name.clone(),
            traps: code.traps(),
            code,
            assembly: None,
            compiled: Some(Origin {
                options,
                symbols: SymbolMap::new(&compiled.symbols),
                lines: compiled.lines,
                ..origin.clone()
            }),
            ..*self
        })
    }

    /// Compiles the source again, and returns its code around each run of one of the compiler's passes.
    pub fn dump_after(&self, pass: Pass) -> Result<Vec<Dump>> {
        let origin = self.compiled.as_ref();
        let origin = origin
            .ok_or_else(|| self.error("only guest Rust and Fortran go through the compiler"))?;
        Ok(dump_after(
            &origin.package,
            origin.options.for_cray(&origin.cray),
            pass,
        )?)
    }
}
