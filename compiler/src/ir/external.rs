//! Hand-written assembly that is linked with a program, and the routines in it that are called.

use std::collections::BTreeMap;
use std::sync::Arc;

use sim_core::{Definition, Includes};

use super::{
    Builder, Function, GlobalId, IdVec, Inlining, Op, Operand, Terminator, Ty, define_ids,
};
use crate::Package;
use crate::line_table::IntermediateRegister;
use crate::source::{FileId, Span};

define_ids! {
    ExternalId;
}

#[derive(Clone, Debug, Default)]
pub struct Assembly {
    /// Each has one module or more, with names of its own.
    pub files: Vec<FileId>,
    pub routines: IdVec<ExternalId, External>,
    /// The symbols that every module is given.
    pub definitions: Vec<Definition>,
    /// The names of those that the front end had no use for, and so some module must have.
    pub unclaimed: Vec<String>,
    pub includes: Option<Arc<dyn Includes>>,
    /// For the Cray, the modules of the files.
    pub modules: Vec<CalModule>,
    /// Whether a module that is never called may be left out.
    pub is_library: bool,
    /// The storage that assembly or another task may use at any call, by the name of its common block.
    pub commons: BTreeMap<String, GlobalId>,
    /// The name of the function that stands behind each name that assembly may call.
    pub gates: BTreeMap<String, String>,
    /// The B registers that hold the addresses of common blocks from the start.
    pub presets: Vec<(u32, String)>,
    /// The registers that are the assembly's own, besides those that it names.
    pub reserved: Vec<IntermediateRegister>,
}

#[derive(Clone, Debug)]
pub struct CalModule {
    pub file: FileId,
    pub code: sim_cray::Module,
}

/// A routine in assembly. It may read and write whatever a pointer can reach.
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
    pub fn take_options(&mut self, package: &Package) {
        self.definitions.clone_from(&package.definitions);
        self.includes.clone_from(&package.includes);
        self.presets.clone_from(&package.presets);
        self.reserved.clone_from(&package.reserved);
    }

    pub fn shares(&self, global: GlobalId) -> bool {
        self.commons.values().any(|&shared| shared == global)
    }

    /// Whether assembly may call a function, which must then keep its parameters and its result.
    pub fn calls(&self, function: &Function) -> bool {
        self.gates.values().any(|name| *name == function.name)
    }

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
            callbacks: Vec::new(),
        });
        let results = result.into_iter().map(Operand::Reg).collect();
        ir.leave(Terminator::Return(results));
        ir.finish()
    }
}
