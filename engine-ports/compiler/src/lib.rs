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

use interpret::Checks;

pub use diagnostic::CompileError;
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
    /// Whether an `i32` that outgrows the Cray's 24 bits is a guest fault, or just wraps. With
    /// `None` it is a fault in a [`Package::file`], and wraps in crates.
    pub check_overflow: Option<bool>,
}

impl Options {
    /// Optimised code for `target`.
    pub fn new(target: Target) -> Self {
        Self {
            target,
            optimise: true,
            check_overflow: None,
        }
    }
}

/// Compiles and assembles a program. The same input always gives the same output.
pub fn compile(package: &Package, options: Options) -> Result<Compiled, CompileError> {
    with_ir(package, options, false, |program, sources| {
        match options.target {
            Target::Nova => nova::generate(program, sources),
            Target::Cray => cray::generate(program, sources),
        }
    })
}

/// Runs a program in the IR interpreter for at most `max_steps` operations, typing `input`.
///
/// With the optimiser off this finds the faults that a guest lets pass: an `i32` that outgrows 24
/// bits on the Cray, a shift that is too long, and an access outside its variable.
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
    let checks = if options.optimise {
        Checks::AsAGuest
    } else {
        Checks::All
    };
    with_ir(package, options, true, |program, sources| {
        Ok(interpret::run(program, sources, checks, input, max_steps))
    })
}

/// The IR that a back end would be given, as text for people to read. Its form may change.
pub fn ir_listing(package: &Package, options: Options) -> Result<String, CompileError> {
    with_ir(package, options, true, |program, _| Ok(program.to_string()))
}

/// Builds the IR and hands it to `finish`, on a thread with stack enough for any accepted source.
fn with_ir<T: Send>(
    package: &Package,
    options: Options,
    checked: bool,
    finish: impl FnOnce(&ir::Program, &source::SourceMap) -> diagnostic::Result<T> + Send,
) -> Result<T, CompileError> {
    let work = || {
        let mut sources = source::SourceMap::default();
        build_ir(package, options, checked, &mut sources)
            .and_then(|program| finish(&program, &sources))
            .map_err(|diagnostic| diagnostic.render(&sources))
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

/// If `checked`, each stage's output is verified, which takes as long again.
fn build_ir(
    package: &Package,
    options: Options,
    checked: bool,
    sources: &mut source::SourceMap,
) -> diagnostic::Result<ir::Program> {
    let mut program = front::translate(package, options, sources)?;
    optimise::prepare(&mut program)?;
    if checked && let Err(fault) = analysis::verify(&program) {
        panic!("the IR is faulty as translated: {fault}\n{program}");
    }
    if options.optimise {
        optimise::optimise(&mut program, checked);
    }
    Ok(program)
}
