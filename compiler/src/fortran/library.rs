//! The run-time library, which is guest Rust in `library/fortran.rs` and `library/double`, and the
//! names by which a program calls those of its routines that have effects.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use ironmate_fortran_io::request;
use sim_cray::Feature;

use super::tree::Type;
use crate::checks::Checks;
use crate::diagnostic::Diagnostics;
use crate::ir::{
    Address, Base, BinaryOp, Builder, Cause, Check, FloatOp, Function, FunctionId, Global,
    Inlining, Intrinsic, Op, Operand, Program, Region, Storage, Terminator, Ty,
};
use crate::source::SourceMap;
use crate::{Options, Package, front};

/// The private blocks of a program that has tasks, and the words of each one's row in their table.
pub const TASK_ROWS: u32 = 32;
const ROW_WORDS: u32 = 256;
/// What is left of a row for the words of a task's arguments.
pub const TASK_ARGUMENT_WORDS: usize = 124;

/// Period assembly takes its semaphores from the middle.
const SEMAPHORE: u8 = 0;

/// The files of the module `double`.
const DOUBLE: [(&str, &str); 4] = [
    ("mod.rs", include_str!("../../library/double/mod.rs")),
    (
        "elementary.rs",
        include_str!("../../library/double/elementary.rs"),
    ),
    (
        "fraction.rs",
        include_str!("../../library/double/fraction.rs"),
    ),
    ("long.rs", include_str!("../../library/double/long.rs")),
];

pub struct Service {
    pub routine: &'static str,
    pub arguments: usize,
    pub gives: Type,
}

macro_rules! services {
    ($($names:literal $routine:ident $arguments:literal $gives:ident;)*) => {
        &[$(($names, Service { routine: stringify!($routine), arguments: $arguments, gives: Type::$gives })),*]
    };
}

const FUNCTIONS: &[(&str, Service)] = services! {
    "RANF" random 0 Real;
    "SECOND" seconds 0 Real;
    "TIMEF" milliseconds 0 Real;
    "RTC" real_clocks 0 Real;
    "IRTC" clocks 0 Integer;
    "ETIME" store_times 1 Real;
    "TSKTEST" task_is_running 1 Logical;
    "LOCKTEST" test_lock 1 Logical;
    "EVTEST" poll 1 Logical;
};

const SUBROUTINES: &[(&str, Service)] = services! {
    "RANSET" set_seed 1 Integer;
    "RANGET" get_seed 1 Integer;
    "SECOND CPU_TIME" store_seconds 1 Integer;
    "ABORT" abort 0 Integer;
    "TSKWAIT" wait_for_task 1 Integer;
    "TSKVALUE" task_value 1 Integer;
    "TSKTUNE LOCKREL EVREL BARREL" ignore 0 Integer;
    "LOCKASGN LOCKOFF EVASGN EVCLEAR" clear 1 Integer;
    "LOCKON" set_lock 1 Integer;
    "EVPOST" post 1 Integer;
    "EVWAIT" wait_for_event 1 Integer;
    "BARASGN" new_barrier 2 Integer;
    "BARSYNC" wait_at_barrier 1 Integer;
};

fn find(table: &'static [(&str, Service)], name: &str) -> Option<&'static Service> {
    table
        .iter()
        .find(|(names, _)| names.split(' ').any(|it| it == name))
        .map(|(_, service)| service)
}

pub fn function(name: &str) -> Option<&'static Service> {
    find(FUNCTIONS, name)
}

pub fn subroutine(name: &str) -> Option<&'static Service> {
    find(SUBROUTINES, name)
}

/// A program that so far has only the library, and its routines by name. What is never called is
/// pruned later.
pub fn load(
    options: Options,
    sources: &mut SourceMap,
) -> Result<(Program, HashMap<String, FunctionId>), Diagnostics> {
    let package = Package::file(
        "library/fortran.rs",
        include_str!("../../library/fortran.rs"),
    );
    let modules = DOUBLE.map(|(path, text)| (format!("double/{path}"), text.as_bytes().to_vec()));
    let package = package.with_folder(Arc::new(BTreeMap::from(modules)));
    let options = Options {
        debug: false,
        ..options
    };
    let mut program = front::translate(&package, options, Checks::default(), sources)?;
    let mut routines = HashMap::new();
    for id in program.functions.ids() {
        let function = &mut program.functions[id];
        reword_faults(function);
        if let Some(name) = function.name.strip_prefix("program::").map(str::to_owned) {
            function.name = format!("runtime::{name}");
            if function.inlining == Inlining::Always {
                function.inlining = Inlining::Transparent;
            }
            if let Some(body) = primitive(&name, id, &mut program) {
                program.functions[id] = body;
            }
            routines.insert(name, id);
        }
    }
    Ok((program, routines))
}

/// To a Fortran program a failed assertion is just a fault, so only its message is shown.
fn reword_faults(function: &mut Function) {
    let blocks = function.blocks.values_mut();
    for inst in blocks.flat_map(|block| &mut block.instructions) {
        if let Op::Check(Check { trap, .. }) = &mut inst.op
            && let Cause::Assertion(message) | Cause::Panic(Some(message)) = trap.cause
        {
            trap.cause = Cause::Quoted(message);
        }
    }
}

/// The body of a routine that guest Rust cannot write.
fn primitive(name: &str, id: FunctionId, program: &mut Program) -> Option<Function> {
    let (declared, target) = (&program.functions[id], program.target);
    let (index, span) = (target.index_type(), declared.span);
    let mut ir = Builder::new(Function::new(
        declared.name.clone(),
        span,
        Inlining::Transparent,
    ));
    let parameters = Vec::from_iter(
        declared
            .parameters
            .iter()
            .map(|_| Operand::from(ir.parameter(Ty::I64))),
    );
    let pointer = parameters
        .first()
        .and_then(|&address| ir.convert(Ty::I64, index, address).reg());
    let region = if name.ends_with("_shared") {
        Region::Shared
    } else {
        Region::Unknown
    };
    let effect = |ir: &mut Builder, intrinsic| {
        ir.effect(intrinsic, pointer.map(Operand::Reg));
        None
    };
    let mut table = |ir: &mut Builder, words, storage| {
        let global = program.globals.push(Global {
            name: format!("runtime::{name}"),
            span,
            words,
            storage,
            fields: Vec::new(),
        });
        let address = ir.address_of(index, Address::of(Base::Global(global)));
        Some(ir.convert(index, Ty::I64, address))
    };
    let result = match name {
        "peek" | "peek_shared" => Some(ir.load(Ty::I64, Address::held_in(pointer?), region).into()),
        "poke" | "poke_shared" => {
            ir.emit(Op::Store {
                ty: Ty::I64,
                from: parameters[1],
                address: Address::held_in(pointer?),
                region,
            });
            None
        }
        "piece_product" => {
            let multiply = BinaryOp::Float(FloatOp::Multiply);
            Some(ir.binary(multiply, Ty::I64, parameters[0], parameters[1]))
        }
        // A machine with no semaphores has one CPU, whose tasks are never interrupted.
        "lock" | "unlock" if !target.has(Feature::SharedRegisters) => None,
        "lock" => effect(&mut ir, Intrinsic::Acquire(SEMAPHORE)),
        "unlock" => effect(&mut ir, Intrinsic::Release(SEMAPHORE)),
        "synchronise" => effect(&mut ir, Intrinsic::Synchronise),
        "ask_front_end" => effect(&mut ir, Intrinsic::Request),
        "switch_task" => effect(&mut ir, Intrinsic::SwitchTask),
        "own_words" => table(&mut ir, request::WORDS, Storage::Private),
        "library_words" => table(&mut ir, 2, Storage::Common),
        "task_table" => table(&mut ir, TASK_ROWS * ROW_WORDS, Storage::Common),
        _ => return None,
    };
    ir.function.results.extend(result.map(|_| Ty::I64));
    ir.leave(Terminator::Return(result.into_iter().collect()));
    Some(ir.finish())
}
