//! What the functions of a program share: one another, constant data, and the names of regions.

use std::collections::HashMap;

use super::data::Word;
use super::debug_types::DebugTables;
use super::place::Memory;
use crate::checks::Checks;
use crate::diagnostic::Diagnostic;
use crate::front::constant::Value;
use crate::front::declarations::Declarations;
use crate::front::layout::{Layouts, Widths};
use crate::front::modules::ItemId;
use crate::front::tree::{Callee, Instance};
use crate::front::types::Type;
use crate::ir::{
    Address, Assembly, Base, Builder, Condition, Function, FunctionId, Global, GlobalId, Id, IdVec,
    Inlining, Inst, Op, Operand, Program, Region, Storage, Terminator, Ty,
};
use crate::source::Span;

/// The most functions in a program, counting each instance of a generic one.
const MAX_INSTANCES: usize = 20_000;

pub struct Linkage {
    pub layouts: Layouts,
    pub checks: Checks,
    /// The entry, unless this is the code of a constant.
    pub main: Option<ItemId>,
    /// The first is the entry. Each is empty until it is lowered.
    pub functions: IdVec<FunctionId, Function>,
    /// The functions still to be lowered, in the order asked for.
    wanted: std::collections::VecDeque<(FunctionId, Callee)>,
    ids: HashMap<Callee, FunctionId>,
    /// What each function pointer leads to, by its value.
    pub pointers: Vec<Pointer>,
    /// The function that makes the calls through each type of function pointer.
    dispatchers: Vec<(Type, FunctionId)>,
    pub globals: IdVec<GlobalId, Global>,
    pub named_constants: HashMap<Instance, Memory>,
    pub literals: HashMap<(Value, Type), Memory>,
    /// The constants that hold addresses. No image can, so they are filled in at the start.
    pub relocated: Vec<(GlobalId, Vec<Word>)>,
    texts: HashMap<String, GlobalId>,
    cell_regions: HashMap<(usize, usize), Region>,
    regions: u32,
    /// Why the program needs integers of full width.
    pub too_narrow: Vec<Diagnostic>,
    /// Whether it may well stop without them.
    pub prefers_full_width: bool,
    /// Whether it has vectors or assembly, for which `usize` and `i32` stay in address registers.
    pub needs_machine_widths: bool,
    pub assembly: Assembly,
    /// Only a debug build has these.
    pub debug: Option<DebugTables>,
}

pub struct Pointer {
    ty: Type,
    pub function: Type,
    thunk: FunctionId,
}

impl Linkage {
    pub fn new(widths: Widths, checks: Checks, main: Option<ItemId>) -> Self {
        Self {
            layouts: Layouts::new(widths),
            checks,
            main,
            functions: IdVec::default(),
            wanted: [].into(),
            ids: HashMap::new(),
            pointers: Vec::new(),
            dispatchers: Vec::new(),
            globals: IdVec::default(),
            named_constants: HashMap::new(),
            literals: HashMap::new(),
            relocated: Vec::new(),
            texts: HashMap::new(),
            cell_regions: HashMap::new(),
            regions: 0,
            too_narrow: Vec::new(),
            prefers_full_width: false,
            needs_machine_widths: false,
            assembly: Assembly::default(),
            debug: None,
        }
    }

    pub fn reserve(&mut self, name: &str, span: Span) -> FunctionId {
        self.functions
            .push(Function::new(name.to_owned(), span, Inlining::IfWorthwhile))
    }

    /// The id of a callee, which is lowered in its turn.
    pub fn function(&mut self, callee: Callee, span: Span) -> FunctionId {
        if let Some(&id) = self.ids.get(&callee) {
            return id;
        }
        let id = self.reserve("", span);
        self.ids.insert(callee.clone(), id);
        self.wanted.push_back((id, callee));
        id
    }

    pub fn lower_wanted(&mut self, declarations: &mut Declarations) {
        while let Some((id, callee)) = self.wanted.pop_front() {
            let span = self.functions[id].span;
            if id.index() > MAX_INSTANCES {
                let message =
                    format!("the program has more than {MAX_INSTANCES} functions and instances");
                declarations
                    .modules
                    .errors
                    .push(Diagnostic::new(span, message));
                return self.wanted.clear();
            }
            if let Some(function) =
                declarations.recover(|it| super::function(it, self, &callee, span))
            {
                self.functions[id] = function;
            }
        }
    }

    /// The value of a pointer of type `ty` to a function.
    pub fn pointer(&mut self, ty: &Type, function: &Type, span: Span) -> i64 {
        let known = self.pointers.iter().position(|it| it.function == *function);
        known.unwrap_or_else(|| {
            let thunk = self.function(Callee::Thunk(function.clone()), span);
            let (ty, function) = (ty.clone(), function.clone());
            self.pointers.push(Pointer {
                ty,
                function,
                thunk,
            });
            self.pointers.len() - 1
        }) as i64
    }

    /// The function that calls through pointers of this type. It takes the pointer last.
    pub fn dispatcher(
        &mut self,
        ty: &Type,
        parameters: &[Ty],
        results: Vec<Ty>,
        span: Span,
    ) -> FunctionId {
        if let Some(&(_, id)) = self.dispatchers.iter().find(|it| it.0 == *ty) {
            return id;
        }
        let id = self.reserve("runtime::dispatch", span);
        let function = &mut self.functions[id];
        function.parameters = parameters
            .iter()
            .map(|&ty| function.registers.push(ty))
            .collect();
        function.results = results;
        self.dispatchers.push((ty.clone(), id));
        id
    }

    pub fn finish(mut self) -> Program {
        let entry = FunctionId::from_index(0);
        for (ty, id) in std::mem::take(&mut self.dispatchers) {
            self.functions[id] = self.dispatch(&ty, self.functions[id].clone());
        }
        if !self.relocated.is_empty() {
            let span = self.functions[entry].span;
            let callee = self.functions.push(self.relocation(span));
            let op = Op::Call {
                callee,
                arguments: Vec::new(),
                results: Vec::new(),
            };
            self.functions[entry].blocks[Function::ENTRY]
                .instructions
                .insert(0, Inst { op, span });
        }
        Program {
            target: self.layouts.widths.target,
            functions: self.functions,
            globals: self.globals,
            assembly: self.assembly,
            entry,
            recursion_limit: None,
            is_checked: self.checks.general,
            optimise_for_size: false,
            has_one_cpu: false,
            probes: Default::default(),
            groups: Vec::new(),
            remarks: Default::default(),
            warnings: Vec::new(),
            notes: Vec::new(),
            debug: self.debug.map(|tables| tables.info),
        }
    }

    /// The whole program is known, so a call through a pointer is a choice among direct calls.
    fn dispatch(&self, ty: &Type, header: Function) -> Function {
        let mut arguments = Vec::from_iter(header.parameters.iter().map(|&it| Operand::Reg(it)));
        let pointer = arguments.pop().expect("the pointer comes last");
        let (index, mut ir) = (
            self.layouts.widths.target.index_type(),
            Builder::new(header),
        );
        let mut choices = (0..)
            .zip(&self.pointers)
            .filter(|(_, it)| it.ty == *ty)
            .peekable();
        while let Some((value, choice)) = choices.next() {
            let next = ir.block();
            if choices.peek().is_some() {
                ir.unless(
                    (Condition::Equal, index, pointer, Operand::Const(value)),
                    next,
                );
            }
            let results = Vec::from_iter(
                ir.function
                    .results
                    .clone()
                    .into_iter()
                    .map(|ty| ir.register(ty)),
            );
            let returned = Terminator::Return(results.iter().map(|&it| it.into()).collect());
            ir.emit(Op::Call {
                callee: choice.thunk,
                arguments: arguments.clone(),
                results,
            });
            ir.terminate(returned, next);
        }
        ir.finish()
    }

    fn relocation(&self, span: Span) -> Function {
        let mut ir = Builder::new(Function::new(
            "runtime::relocate".to_owned(),
            span,
            Inlining::Never,
        ));
        for (global, words) in &self.relocated {
            for (offset, word) in (0..).zip(words) {
                let (ty, from) = word.operand(&mut ir, self.layouts.widths.target.index_type());
                ir.emit(Op::Store {
                    ty,
                    from,
                    address: Address::of(Base::Global(*global)).plus(offset),
                    region: Region::Unknown,
                });
            }
        }
        ir.leave(Terminator::Return(Vec::new()));
        ir.finish()
    }

    pub fn add_global(
        &mut self,
        name: String,
        span: Span,
        words: u32,
        storage: Storage,
    ) -> GlobalId {
        // Something of no size still needs an address of its own.
        self.globals.push(Global {
            name,
            span,
            words: words.max(1),
            storage,
            fields: Vec::new(),
        })
    }

    /// Text as `print_text` takes it: a character in each word, and then a zero.
    pub fn text(&mut self, text: &str, span: Span) -> GlobalId {
        if let Some(&global) = self.texts.get(text) {
            return global;
        }
        let characters = text.replace('\n', "\r\n").replace('\0', "") + "\0";
        let words: Vec<_> = characters.bytes().map(i64::from).collect();
        let name = format!("runtime::text{}", self.texts.len());
        let global = self.add_global(name, span, words.len() as u32, Storage::Constant(words));
        self.texts.insert(text.to_owned(), global);
        global
    }

    pub fn cell_region(&mut self, record: usize, cell: usize) -> Region {
        let fresh = self.new_region();
        *self.cell_regions.entry((record, cell)).or_insert(fresh)
    }

    pub fn new_region(&mut self) -> Region {
        self.regions += 1;
        Region::Named(self.regions)
    }
}
