//! Holds each call against the procedure that it reaches.
//!
//! No compiler of the period could, and programs came to rely on that. So what has a meaning on the
//! machine is only a warning.

use super::library::TASK_ARGUMENT_WORDS;
use super::procedures::{Body, Directory};
use super::tree::{Argument, Call, Callee, Entry, Role, Type, Unit, UnitId};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::ir::IdVec;

/// An entry that takes values has them in S1 to S7.
const MOST_BY_VALUE: usize = 7;

pub fn check(
    call: &Call,
    units: &IdVec<UnitId, Unit>,
    directory: &Directory,
    errors: &mut Diagnostics,
    warnings: &mut Vec<Diagnostic>,
) {
    let (id, is_task) = match call.callee {
        Callee::Procedure(id) => (id, false),
        Callee::Task(id) => (id, true),
        _ => return,
    };
    let (procedure, arguments) = (
        &directory.procedures[id],
        &call.arguments[usize::from(is_task)..],
    );
    let name = &procedure.name.text;
    let mut refuse = |message: String| errors.push(Diagnostic::new(call.span, message));
    match &procedure.body {
        Body::Fortran(unit, entry) => {
            let (unit, entry) = (&units[*unit], &units[*unit].entries[*entry]);
            let result = entry.result.map(|it| unit.variables[it].ty);
            if is_task && (result.is_some() || 2 * entry.dummies.len() > TASK_ARGUMENT_WORDS) {
                refuse(format!(
                    "a task must be a subroutine of at most {} arguments",
                    TASK_ARGUMENT_WORDS / 2
                ));
            }
            if let Some(expected) = call
                .gives
                .filter(|&it| result.is_none_or(|ty| differ(ty, it)))
            {
                let is = result.map_or("a subroutine", Type::name);
                let message = format!(
                    "`{name}` is taken to be {} here, but it is {is}",
                    expected.name()
                );
                // A `REAL` is the first word of a double.
                match expected.is_float() && result.is_some_and(Type::is_float) {
                    true => warnings.push(Diagnostic::new(call.span, message)),
                    false => refuse(message),
                }
            }
            warnings.extend(mismatch(call, arguments, unit, entry));
        }
        Body::Assembly(_) if is_task => refuse("a task must begin in Fortran".into()),
        Body::Assembly(_) if call.gives.is_some_and(|ty| !ty.is_one_word()) => {
            refuse("a function in assembly can give only one word".into());
        }
        Body::Assembly(label) if label.ends_with('%') && words_of(arguments) > MOST_BY_VALUE => {
            refuse(format!(
                "`{label}` has only S1 to S{MOST_BY_VALUE} for its arguments"
            ));
        }
        _ => {}
    }
}

/// The registers that arguments take by value. Text is an address and a length.
fn words_of(arguments: &[Argument]) -> usize {
    let words = |argument: &Argument| match argument {
        Argument::Reference(value) if !value.ty.is_one_word() => 2,
        _ => 1,
    };
    arguments.iter().map(words).sum()
}

fn differ(one: Type, other: Type) -> bool {
    one != other && one != Type::Boolean && other != Type::Boolean
}

/// Arrays are left alone, since work space is often of another type.
fn mismatch(call: &Call, arguments: &[Argument], unit: &Unit, entry: &Entry) -> Option<Diagnostic> {
    let (name, wanted) = (&entry.name.text, entry.dummies.len());
    if arguments.len() != wanted {
        return Some(Diagnostic::new(
            call.span,
            format!(
                "`{name}` takes {wanted} arguments, and is given {}",
                arguments.len()
            ),
        ));
    }
    arguments
        .iter()
        .zip(&entry.dummies)
        .find_map(|(argument, &dummy)| {
            let (Argument::Reference(value), dummy) = (argument, &unit.variables[dummy]) else {
                return None;
            };
            let is_hollerith = value.ty == Type::Character && value.bytes().is_some();
            let is_scalar = dummy.role == Role::Dummy && dummy.bounds.is_empty() && dummy.is_named;
            (is_scalar && !is_hollerith && differ(value.ty, dummy.ty)).then(|| {
                Diagnostic::new(
                    value.span,
                    format!(
                        "this is {}, but `{name}` takes it as {}",
                        value.ty.name(),
                        dummy.ty.name()
                    ),
                )
            })
        })
}
