//! Hand-written assembly that is linked with a program, and the routines in it that are called.

use sim_core::Definition;

use super::{Builder, Function, IdVec, Inlining, Op, Operand, Terminator, Ty, define_ids};
use crate::source::{FileId, Span};

define_ids! {
    ExternalId;
}

#[derive(Clone, Debug, Default)]
pub struct Assembly {
    /// Each file is a module, with names of its own.
    pub files: Vec<FileId>,
    pub routines: IdVec<ExternalId, External>,
    /// The symbols that every module is given.
    pub definitions: Vec<Definition>,
    /// The names of those that the front end had no use for, and so some module must have.
    pub unclaimed: Vec<String>,
}

/// A routine in assembly. It may read and write whatever a pointer can reach, and calls no function.
#[derive(Clone, Debug)]
pub struct External {
    /// The path of its declaration.
    pub name: String,
    pub span: Span,
    pub label: String,
    pub parameters: Vec<Ty>,
    pub result: Option<Ty>,
}

impl Assembly {
    /// Adds a routine, and returns a function that calls it, so that a front end has one kind of call.
    pub fn declare(&mut self, external: External) -> Function {
        let (name, span) = (external.name.clone(), external.span);
        let mut ir = Builder::new(Function::new(name + "::call", span, Inlining::Transparent));
        let arguments = (external.parameters.iter())
            .map(|&ty| ir.parameter(ty).into())
            .collect();
        let result = external.result.map(|ty| ir.register(ty));
        ir.function.results.extend(external.result);
        ir.emit(Op::CallExternal {
            routine: self.routines.push(external),
            arguments,
            result,
        });
        let results = result.into_iter().map(Operand::Reg).collect();
        ir.leave(Terminator::Return(results));
        ir.finish()
    }
}
