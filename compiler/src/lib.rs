//! A compiler from a subset of Rust to Data General Nova and Cray machine code, and from Fortran 77
//! to the Cray's.
//!
//! Source goes through `front` or `fortran` to a typed IR, through `optimise`, then through `nova` or `cray` to
//! assembly text, which the simulator's own assembler turns into a loadable program.
//!
//! ```
//! use ironmate_compiler::{Options, Package, Target, compile};
//! use sim_nova::{Machine, Model, Stop, Tape, Time};
//!
//! let package = Package::file("answer.rs", "pub fn main() { print_number(6 * 7); }");
//! let compiled = compile(&package, Options::new(Target::Nova))?;
//!
//! let mut nova = Machine::new(Model::default());
//! nova.load(&Tape::from_bytes(&compiled.binary)?);
//! assert_eq!(nova.run(Time::from_secs(1)), Stop::Halt);
//! assert_eq!(nova.console().take_output(), b"42");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod backend;
mod checks;
mod cray;
pub mod debug_info;
mod diagnostic;
mod fortran;
mod front;
mod interpret;
mod ir;
mod line_table;
mod linker;
mod nova;
mod optimise;
mod output;
mod package;
mod pass;
mod profile;
mod source;
mod target;

use std::borrow::Cow;

use checks::Checks;
use diagnostic::Diagnostics;
use pass::PassManager;
use sim_cray::Model;
use source::SourceMap;
use target::{Description, MASK_LANES};

pub use checks::TrapSite;
pub use diagnostic::{CompileError, Report};
pub use front::STACK_BYTES;
pub use interpret::{Ending, Interpreted};
pub use line_table::{IntermediateRegister, Label, LineEntry, LineTable, SourceLine};
pub use output::{Compiled, Symbol, SymbolKind};
pub use package::{Folder, Package};
pub use pass::{Dump, Pass};
pub use profile::{Probes, Profile, ProfileError};
pub use sim_core::{Constant, Definition, Includes, Source};
pub use target::{Target, usable_memory};

/// How to compile.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options<'m> {
    /// The family of the machine.
    pub target: Target,
    /// For [`Target::Cray`], the model whose instructions, sizes and times the code is made for.
    /// With `None` it is the X-MP/48.
    pub cray: Option<&'m Model>,
    /// Whether to run the optimiser. It is on unless turned off.
    pub optimise: bool,
    /// Whether the optimiser vectorises the loops of Fortran. It does unless turned off.
    pub vectorise: bool,
    /// Whether Fortran's `DOUBLE PRECISION` may have two words. If this is turned off, it is `REAL`.
    pub double_precision: bool,
    /// Whether to make a debug build, which is never optimised: named variables stay in memory, and
    /// [`debug_info`] says where. It is off unless turned on.
    pub debug: bool,
    /// Whether the program is checked as it runs. With `None` a [`Package::file`] is, as is
    /// Fortran, and crates are not.
    pub checks: Option<bool>,
    /// Whether overflow is a guest fault, or just wraps. With `None` it goes with the other checks.
    pub check_overflow: Option<bool>,
    /// Whether only the first CPU of a Cray is to run the program, while any others exit at once. Its
    /// variables then have fixed addresses, which are quicker to index. It is off unless turned on.
    pub one_cpu: bool,
    /// Whether to put in the [`Probes`] by which a [`Profile`] is taken. It is off unless turned on.
    pub instrument: bool,
    /// Whether the compiler starts a thread to get [`STACK_BYTES`] of stack. If not, it runs on the
    /// caller's stack, which should be that large. It is on except on WebAssembly.
    pub spawn_thread: bool,
}

impl<'m> Options<'m> {
    /// Optimised code for `target`.
    pub fn new(target: Target) -> Self {
        Self {
            target,
            cray: None,
            optimise: true,
            vectorise: true,
            double_precision: true,
            debug: false,
            checks: None,
            check_overflow: None,
            one_cpu: false,
            instrument: false,
            spawn_thread: cfg!(not(target_family = "wasm")),
        }
    }

    /// The same options, for this model if the target is a Cray.
    pub fn for_cray(self, model: &'m Model) -> Self {
        let cray = Some(model);
        Self { cray, ..self }
    }

    fn cray_model(self) -> Cow<'m, Model> {
        self.cray.map_or_else(Cow::default, Cow::Borrowed)
    }

    fn description(self) -> Description {
        match self.target {
            Target::Nova => Description::NOVA,
            Target::Cray => Description::of_cray(&self.cray_model()),
        }
    }
}

/// How to make the IR.
#[derive(Clone, Copy)]
struct Build<'m> {
    options: Options<'m>,
    checks: Checks,
    optimise_for_size: bool,
    /// Whether each stage's output is verified, which takes as long again.
    verifies: bool,
    dump_after: Option<Pass>,
}

impl<'m> Build<'m> {
    fn new(mut options: Options<'m>, is_checked_by_default: bool, verifies: bool) -> Self {
        options.optimise &= !options.debug;
        let general = options.checks.unwrap_or(is_checked_by_default);
        let checks = Checks {
            general,
            overflow: options.check_overflow.unwrap_or(general),
            lane_by_lane: options.description().vector_length() > MASK_LANES,
        };
        Self {
            options,
            checks,
            optimise_for_size: false,
            verifies,
            dump_after: None,
        }
    }
}

/// Compiles and assembles a program. The same input always gives the same output.
pub fn compile(package: &Package, options: Options) -> Result<Compiled, CompileError> {
    generate(package, options, None).map(|(compiled, _)| compiled)
}

/// Compiles a program, and returns the code around each run of `pass`.
///
/// Most passes run several times on each function. One that `options` leave out never runs.
///
/// ```
/// use ironmate_compiler::{Options, Package, Pass, Target, dump_after};
///
/// let package = Package::file("twice.rs", "pub fn main() { put_char(get_char() * 2); }");
/// let dumps = dump_after(&package, Options::new(Target::Nova), Pass::Gvn)?;
/// assert!(dumps[0].before.contains("* 2") && dumps[0].after.contains("<< 1"));
/// # Ok::<(), ironmate_compiler::CompileError>(())
/// ```
pub fn dump_after(
    package: &Package,
    options: Options,
    pass: Pass,
) -> Result<Vec<Dump>, CompileError> {
    generate(package, options, Some(pass)).map(|(_, dumps)| dumps)
}

fn generate(
    package: &Package,
    options: Options,
    dump_after: Option<Pass>,
) -> Result<(Compiled, Vec<Dump>), CompileError> {
    let model = options.cray_model();
    let back_end = |mut program: ir::Program, sources: &SourceMap, mut passes: PassManager| {
        if !options.optimise || options.debug {
            passes.run(Pass::ExpandChecks, &mut program, checks::expand);
        }
        let compiled = match options.target {
            Target::Nova => linker::Linked::new(&program, sources).and_then(|linked| {
                let mut compiled = nova::generate(&program, &linked, sources, &mut passes)?;
                linked.describe(&mut compiled, &program, sources);
                Ok(compiled)
            }),
            Target::Cray => cray::generate(&mut program, &model, sources, &mut passes),
        };
        let mut compiled = compiled.map_err(|errors| errors.render(sources))?;
        compiled.probes = program.probes.located(&compiled.lines);
        let warnings = program.warnings.into_iter().take(diagnostic::MOST_ERRORS);
        compiled.warnings = warnings.map(|it| it.into_warning(sources)).collect();
        Ok((compiled, passes.dumps))
    };
    let mut build = Build {
        dump_after,
        ..Build::new(options, package.is_lone_file, false)
    };
    with_ir(package, build, back_end)?.or_else(|_| {
        // No profile may keep a program from compiling.
        if package.profile.is_some() {
            let mut unprofiled = package.clone();
            unprofiled.profile = None;
            return generate(&unprofiled, options, dump_after);
        }
        // The program may yet fit its memory and its V registers, if none is spent on speed.
        (build.optimise_for_size, build.checks.lane_by_lane) = (true, true);
        with_ir(package, build, back_end)?
    })
}

/// The machine that the signature of `main` calls for: the Nova if it returns `i16`, and the Cray
/// if `i64`, through any type alias. Other signatures, and source that does not parse, name none.
///
/// Names such as `Int` are read as on `options.target`.
pub fn target_of_main(package: &Package, options: Options) -> Option<Target> {
    on_large_stack(options, || {
        front::target_of_main(package, options.description())
    })
}

/// Runs a program in the IR interpreter for at most `max_steps` operations, typing `input`.
///
/// With the optimiser off, crates too are checked by default, and a failed check shows its values.
///
/// ```
/// use ironmate_compiler::{Ending, Options, Package, Target, interpret};
///
/// let package = Package::file("answer.rs", "pub fn main() -> i16 { 6 * 7 }");
/// let run = interpret(&package, Options::new(Target::Nova), "", 1000)?;
/// assert!(matches!(run.ending, Ending::Returned(Some(42))));
/// # Ok::<(), ironmate_compiler::CompileError>(())
/// ```
pub fn interpret(
    package: &Package,
    options: Options,
    input: &str,
    max_steps: u64,
) -> Result<Interpreted, CompileError> {
    let build = Build::new(options, package.is_lone_file || !options.optimise, true);
    with_ir(package, build, |program, sources, _| {
        interpret::run(&program, sources, input, max_steps)
    })
}

/// The IR that a back end would be given, as text for people to read. Its form may change.
pub fn ir_listing(package: &Package, options: Options) -> Result<String, CompileError> {
    let build = Build::new(options, package.is_lone_file, true);
    with_ir(package, build, |program, _, _| program.to_string())
}

/// Builds the IR and hands it to `finish`.
fn with_ir<T: Send>(
    package: &Package,
    build: Build,
    finish: impl FnOnce(ir::Program, &SourceMap, PassManager) -> T + Send,
) -> Result<T, CompileError> {
    on_large_stack(build.options, || {
        let (mut sources, mut passes) = (SourceMap::default(), PassManager::new(build.dump_after));
        match build_ir(package, build, &mut sources, &mut passes) {
            Ok(program) => Ok(finish(program, &sources, passes)),
            Err(errors) => Err(errors.render(&sources)),
        }
    })
}

fn on_large_stack<T: Send>(options: Options, work: impl FnOnce() -> T + Send) -> T {
    if !options.spawn_thread {
        let result = work();
        // The parser keeps a copy of every source for as long as its thread lives.
        proc_macro2::extra::invalidate_current_thread_spans();
        return result;
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let running = thread
            .spawn_scoped(scope, work)
            .expect("the host can start a thread");
        running
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn build_ir(
    package: &Package,
    build: Build,
    sources: &mut SourceMap,
    passes: &mut PassManager,
) -> Result<ir::Program, Diagnostics> {
    let mut program = if package.fortran.is_empty() {
        let mut program = front::translate(package, build.options, build.checks, sources)?;
        if build.options.target == Target::Cray {
            linker::read_modules(&mut program.assembly, &build.options.cray_model(), sources)?;
        }
        program
    } else {
        fortran::translate(package, build.options, build.checks, sources)?
    };
    program.optimise_for_size = build.optimise_for_size;
    program.has_one_cpu |= build.options.one_cpu;
    program.groups.clone_from(&package.groups);
    if let Some(name) = &package.separate_crate {
        optimise::keep_calls_into(&mut program, name);
    }
    passes.lowered(&program);
    passes.run_on_program(Pass::Prepare, &mut program, |it| {
        optimise::prepare(it, build.options.optimise)
    })?;
    if build.options.instrument {
        program.probes = passes.run_on_program(Pass::Instrument, &mut program, |it| {
            profile::instrument(it, sources)
        });
        // The probes need the room, and no count depends on speed.
        program.optimise_for_size = true;
    } else if let Some(counts) = package.profile.as_ref().filter(|_| build.options.optimise) {
        passes.run_on_program(Pass::Annotate, &mut program, |it| {
            profile::annotate(it, counts, sources);
        });
    }
    passes.run_on_program(Pass::CountRecursion, &mut program, checks::count_recursion);
    if build.verifies
        && let Err(fault) = analysis::verify(&program)
    {
        panic!("the IR is faulty as translated: {fault}\n{program}");
    }
    if build.options.optimise {
        optimise::optimise(&mut program, passes, build.verifies);
    }
    Ok(program)
}
