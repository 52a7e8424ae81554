//! A compiler from a subset of Rust to Data General Nova and Cray X-MP machine code.
//!
//! Source goes through `front` to a typed IR, through `optimise`, then through `nova` or `cray` to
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
mod diagnostic;
mod front;
mod interpret;
mod ir;
mod nova;
mod optimise;
mod output;
mod package;
mod source;
mod target;

use checks::Checks;
use diagnostic::Diagnostics;

pub use checks::TrapSite;
pub use diagnostic::{CompileError, Report};
pub use interpret::{Ending, Interpreted};
pub use output::{Compiled, Symbol, SymbolKind};
pub use package::Package;
pub use target::Target;

/// How to compile.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The machine.
    pub target: Target,
    /// Whether to run the optimiser. It is on unless turned off.
    pub optimise: bool,
    /// Whether the program is checked as it runs. With `None` a [`Package::file`] is, and crates
    /// are not.
    pub checks: Option<bool>,
    /// Whether overflow is a guest fault, or just wraps. With `None` it goes with the other checks.
    pub check_overflow: Option<bool>,
}

impl Options {
    /// Optimised code for `target`.
    pub fn new(target: Target) -> Self {
        Self {
            target,
            optimise: true,
            checks: None,
            check_overflow: None,
        }
    }
}

/// How to make the IR.
#[derive(Clone, Copy)]
struct Build {
    options: Options,
    checks: Checks,
    is_frugal: bool,
    /// Whether each stage's output is verified, which takes as long again.
    verifies: bool,
}

impl Build {
    fn new(options: Options, is_checked_by_default: bool, verifies: bool) -> Self {
        let general = options.checks.unwrap_or(is_checked_by_default);
        let checks = Checks {
            general,
            overflow: options.check_overflow.unwrap_or(general),
            lane_by_lane: false,
        };
        Self {
            options,
            checks,
            is_frugal: false,
            verifies,
        }
    }
}

/// Compiles and assembles a program. The same input always gives the same output.
pub fn compile(package: &Package, options: Options) -> Result<Compiled, CompileError> {
    let generate = |mut program: ir::Program, sources: &source::SourceMap| {
        if !options.optimise {
            checks::expand(&mut program);
        }
        let compiled = match options.target {
            Target::Nova => nova::generate(&program, sources),
            Target::Cray => cray::generate(&program, sources),
        };
        compiled.map_err(|error| Diagnostics::from(error).render(sources))
    };
    let mut build = Build::new(options, package.is_lone_file, false);
    with_ir(package, build, generate)?.or_else(|_| {
        // The program may yet fit its memory and its V registers, if none is spent on speed.
        (build.is_frugal, build.checks.lane_by_lane) = (true, true);
        with_ir(package, build, generate)?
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
    with_ir(package, build, |program, sources| {
        interpret::run(&program, sources, input, max_steps)
    })
}

/// The IR that a back end would be given, as text for people to read. Its form may change.
pub fn ir_listing(package: &Package, options: Options) -> Result<String, CompileError> {
    let build = Build::new(options, package.is_lone_file, true);
    with_ir(package, build, |program, _| program.to_string())
}

/// Builds the IR and hands it to `finish`, on a thread with stack enough for any accepted source.
fn with_ir<T: Send>(
    package: &Package,
    build: Build,
    finish: impl FnOnce(ir::Program, &source::SourceMap) -> T + Send,
) -> Result<T, CompileError> {
    let work = || {
        let mut sources = source::SourceMap::default();
        match build_ir(package, build, &mut sources) {
            Ok(program) => Ok(finish(program, &sources)),
            Err(errors) => Err(errors.render(&sources)),
        }
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(front::STACK_BYTES);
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
    sources: &mut source::SourceMap,
) -> Result<ir::Program, Diagnostics> {
    let mut program = front::translate(package, build.options.target, build.checks, sources)?;
    program.is_frugal = build.is_frugal;
    optimise::prepare(&mut program)?;
    checks::count_recursion(&mut program);
    if build.verifies
        && let Err(fault) = analysis::verify(&program)
    {
        panic!("the IR is faulty as translated: {fault}\n{program}");
    }
    if build.options.optimise {
        optimise::optimise(&mut program, build.verifies);
    }
    Ok(program)
}
