//! Lowering: the typed tree to IR, plainly, leaving every improvement to the optimiser.

mod aggregate;
mod arithmetic;
mod bits;
mod call;
mod checks;
mod constant;
mod control;
mod conversion;
mod data;
mod debug_frame;
mod debug_types;
mod external;
mod float;
mod integer;
mod linkage;
mod matching;
mod multiword;
mod place;
mod program;
mod small;
mod value;
mod vector;
mod vector_checks;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub use constant::constant;
use linkage::Linkage;
use place::{Memory, Place};
pub use program::program;
use value::Value;

use super::attributes;
use super::declarations::Declarations;
use super::layout::{Form, Layout, Numeric, Shape, Widths};
use super::tree::{Body, Callee, Capture, Entry, Expr, ExprId, Kind, Label, LocalId, PatternId};
use super::types::Type;
use crate::analysis::Range;
use crate::checks::Checks;
use crate::diagnostic::{Diagnostic, MOST_ERRORS, Result};
use crate::ir::{Address, Base, Builder, Function, IdVec, Inlining, Storage, Terminator, Ty};
use crate::source::Span;
use crate::target::Description;

/// In a function that uses the library, any variable of up to this many words may be a value.
const MOST_VALUE_WORDS: u32 = 8;

/// A derived method of a type with up to this many words is inlined.
const MOST_DERIVED_WORDS: u32 = 4;

/// Lowers a callee that was first asked for at `span`.
fn function(
    declarations: &mut Declarations,
    linkage: &mut Linkage,
    callee: &Callee,
    span: Span,
) -> Result<Function> {
    if let Callee::Function(function) = callee
        && let item = declarations.item(function.item)
        && item.is_external()
    {
        return external::function(declarations, linkage, &item);
    }
    let body = declarations.instance_body(callee, span)?;
    let prepared = Prepared::new(declarations, linkage, &body)?;
    let (mut entry, mut closure) = (body.entry(), None);
    let (id, name, span) = match callee {
        Callee::Function(function) => {
            let item = declarations.item(function.item);
            (Some(function.item), item.path.clone(), item.span)
        }
        Callee::Closure(ty @ Type::Closure(owner, id, _)) => {
            let layout = linkage.layouts.of(declarations, ty, span)?;
            (entry, closure) = (
                &body.closures[*id].entry,
                Some((layout, &body.closures[*id].captures)),
            );
            (
                Some(*owner),
                format!("{}::closure", declarations.item(*owner).path),
                body.closures[*id].span,
            )
        }
        Callee::Derived(method) => {
            let name = format!(
                "{}::{}",
                method.arguments[0],
                declarations.item(method.item).name.text
            );
            (
                None,
                name.replace(' ', ""),
                body.expressions[entry.root].span,
            )
        }
        _ => (None, "runtime::thunk".to_owned(), span),
    };
    let item = id.map(|id| declarations.item(id));
    // The runtime's own code reads past the length that its tables declare.
    let runtime = declarations.modules.library_module("runtime");
    let is_runtime = item
        .as_ref()
        .is_some_and(|item| item.scope.module == runtime);
    let is_library = item.as_ref().is_none_or(|item| item.scope.is_library) && !is_runtime;
    let inlining = match (callee, &item) {
        (Callee::Derived(method), _) => {
            let is_small = linkage
                .layouts
                .of(declarations, &method.arguments[0], span)?
                .words
                <= MOST_DERIVED_WORDS;
            match is_small && !declarations.item(method.item).name.is("fmt") {
                true => Inlining::Transparent,
                false => Inlining::IfWorthwhile,
            }
        }
        (_, Some(item)) if is_library && attributes::has(&item.attributes, "outline") => {
            Inlining::IfWorthwhile
        }
        _ if is_library => Inlining::Transparent,
        (Callee::Function(_), Some(item)) => attributes::inlining(&item.attributes),
        _ => Inlining::IfWorthwhile,
    };
    let is_main = id == linkage.main && matches!(callee, Callee::Function(_));
    let mut lowerer = Lowerer::new(
        declarations,
        linkage,
        &body,
        &prepared,
        Function::new(name, span, inlining),
    );
    lowerer.is_library = is_library;
    if is_runtime {
        lowerer.checks = Checks::default();
    }
    if !is_library && !is_runtime {
        lowerer.add_frame();
    }
    Ok(lowerer.run(|this| {
        this.may_give_references = closure.is_some() || this.can_give_references(entry)?;
        this.receive_result(entry);
        if let Some((layout, captures)) = closure {
            this.receive_captures(&layout, captures);
        }
        for &parameter in &entry.parameters {
            match is_main {
                true => this.receive_common(parameter)?,
                false => this.receive(parameter)?,
            }
        }
        this.link_frame(&entry.parameters);
        this.mark_statement(entry.root);
        this.return_value(entry.root)
    }))
}

/// What is worked out for a whole body before any of it is lowered.
struct Prepared {
    expressions: IdVec<ExprId, Rc<Layout>>,
    locals: IdVec<LocalId, Rc<Layout>>,
    patterns: IdVec<PatternId, Rc<Layout>>,
    /// The variables whose address is taken, so that they have to be in memory.
    borrowed: BTreeSet<LocalId>,
}

impl Prepared {
    fn new(declarations: &mut Declarations, linkage: &mut Linkage, body: &Body) -> Result<Self> {
        let mut of = |ty, span| linkage.layouts.of(declarations, ty, span);
        let places = body
            .expressions
            .values()
            .filter_map(|expr| body.borrowed_by(&expr.kind));
        let captures = body.closures.values().flat_map(|closure| &closure.captures);
        let captured = captures.filter(|it| it.is_reference).map(|it| it.local);
        let prepared = Self {
            locals: body
                .locals
                .values()
                .map(|it| of(&it.ty, it.span))
                .collect::<Result<_>>()?,
            expressions: body
                .expressions
                .values()
                .map(|it| of(&it.ty, it.span))
                .collect::<Result<_>>()?,
            patterns: body
                .patterns
                .values()
                .map(|it| of(&it.ty, it.span))
                .collect::<Result<_>>()?,
            borrowed: places
                .filter_map(|place| body.variable_of(place))
                .chain(captured)
                .collect(),
        };
        linkage.needs_machine_widths |= prepared
            .expressions
            .values()
            .any(|it| it.shape == Shape::Vector || it.ty.library_arguments("Lanes").is_some());
        Ok(prepared)
    }
}

struct Lowerer<'a, 'p> {
    target: Description,
    checks: Checks,
    declarations: &'a mut Declarations<'p>,
    linkage: &'a mut Linkage,
    body: &'a Body,
    prepared: &'a Prepared,
    ir: Builder,
    is_library: bool,
    uses_library: bool,
    /// Whether the caller can be left with a reference that this function made.
    may_give_references: bool,
    variables: BTreeMap<LocalId, Place>,
    /// The range of each expression that has been asked about, if it is small.
    small_ranges: BTreeMap<ExprId, Option<Range>>,
    /// Borrowed constant expressions that outlive the call.
    promoted: BTreeMap<ExprId, Memory>,
    exits: BTreeMap<Label, control::Exit>,
    /// The caller's memory, if the result goes there.
    result: Place,
    frame: Option<debug_frame::Frame>,
    /// The errors so far, each with whether it is in a `let`.
    errors: Vec<(Diagnostic, bool)>,
}

impl<'a, 'p> Lowerer<'a, 'p> {
    fn new(
        declarations: &'a mut Declarations<'p>,
        linkage: &'a mut Linkage,
        body: &'a Body,
        prepared: &'a Prepared,
        header: Function,
    ) -> Self {
        Self {
            target: linkage.layouts.widths.target,
            checks: linkage.checks,
            declarations,
            linkage,
            body,
            prepared,
            ir: Builder::new(header),
            is_library: false,
            uses_library: false,
            may_give_references: false,
            variables: BTreeMap::new(),
            small_ranges: BTreeMap::new(),
            promoted: BTreeMap::new(),
            exits: BTreeMap::new(),
            result: Place::Nowhere,
            frame: None,
            errors: Vec::new(),
        }
    }

    /// Writes the function. Its errors are left in the declarations.
    fn run(mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Function {
        if let Err(error) = write(&mut self) {
            self.fail(error, false);
        }
        for (error, _) in self.errors {
            self.declarations.modules.errors.push(error);
        }
        let mut function = self.ir.finish();
        // The library borrows what plain code would keep in a register.
        for slot in function.slots.values_mut() {
            slot.is_value |=
                (self.uses_library || self.is_library) && slot.words <= MOST_VALUE_WORDS;
        }
        if let Some(frame) = self.frame {
            function.slots[frame.slot].is_value = false;
        }
        function
    }

    fn expr(&self, id: ExprId) -> &'a Expr {
        &self.body.expressions[id]
    }

    fn layout(&self, id: ExprId) -> &'a Layout {
        &self.prepared.expressions[id]
    }

    fn shape(&self, id: ExprId) -> Shape {
        self.layout(id).shape
    }

    fn widths(&self) -> Widths {
        self.linkage.layouts.widths
    }

    /// How a scalar is held. An enum's tag and an address count as the index type.
    fn numeric_of(&self, layout: &Layout) -> Numeric {
        match layout.inner().form {
            Form::Number(numeric) => numeric,
            _ => self.widths().index(),
        }
    }

    fn numeric(&self, id: ExprId) -> Numeric {
        self.numeric_of(self.layout(id))
    }

    fn index_type(&self) -> Ty {
        self.target.index_type()
    }

    /// Lowers something, crediting its instructions to the place of `id` in the source.
    fn at<T>(&mut self, id: ExprId, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let span = self.expr(id).span;
        let outer = std::mem::replace(&mut self.ir.span, span);
        let outcome = lower(self);
        self.ir.span = outer;
        outcome
    }

    /// Records an error, unless it repeats what a `let` was told of its variable's type.
    fn fail(&mut self, error: Diagnostic, is_in_let: bool) {
        let mut recent = self.errors.iter().rev().take(MOST_ERRORS);
        let repeats = |(earlier, was_in_let): &_| *was_in_let && error.says_the_same(earlier);
        if is_in_let || !recent.any(repeats) {
            self.errors.push((error, is_in_let));
        }
    }

    fn can_give_references(&mut self, entry: &Entry) -> Result<bool> {
        let mut can = self.layout(entry.root).has_references;
        for &parameter in &entry.parameters {
            let layout = &self.prepared.locals[parameter];
            can |= match layout.ty.referent() {
                Some(to) => {
                    self.linkage
                        .layouts
                        .of(self.declarations, to, self.ir.span)?
                        .has_references
                }
                None => layout.has_references,
            };
        }
        Ok(can)
    }

    fn receive_result(&mut self, entry: &Entry) {
        let layout = self.layout(entry.root);
        if !layout.is_returned_in_memory() {
            self.ir.function.results = layout.registers(self.index_type());
            return;
        }
        self.result = Place::Memory(Memory::behind(self.ir.parameter(self.index_type())));
        // A variable that is only ever returned at the end is built where the caller wants it.
        if let Kind::Block {
            statements,
            tail: Some(tail),
        } = &self.expr(entry.root).kind
            && let Kind::Local(returned) = self.expr(*tail).kind
            && layout.shape == Shape::Aggregate
            && !layout.is_spread()
            && statements
                .iter()
                .any(|&it| matches!(self.expr(it).kind, Kind::Let(local, _) if local == returned))
            && !(self.body.expressions.values()).any(|expr| matches!(expr.kind, Kind::Return(_)))
        {
            self.variables.insert(returned, self.result);
        }
    }

    fn receive_captures(&mut self, layout: &Layout, captures: &[Capture]) {
        let (closure, index) = (
            Memory::behind(self.ir.parameter(self.index_type())),
            self.index_type(),
        );
        for (position, capture) in captures.iter().enumerate() {
            let mut memory = self.field(closure, layout, 0, position);
            if capture.is_reference {
                memory = Memory::behind(self.load(memory, index));
            }
            self.variables.insert(capture.local, Place::Memory(memory));
        }
    }

    fn receive(&mut self, parameter: LocalId) -> Result<()> {
        let layout = &*self.prepared.locals[parameter];
        if layout.is_spread() {
            let home = self.variable_slot(parameter)?;
            self.variables.insert(parameter, Place::Memory(home));
            for (memory, scalar) in self.scalars(home, layout) {
                let value = self.arriving(scalar);
                self.write(Place::Memory(memory), scalar, value);
            }
        } else if layout.shape == Shape::Aggregate {
            layout.check_storable(self.body.locals[parameter].span)?;
            let copy = Memory::behind(self.ir.parameter(self.index_type()));
            self.variables.insert(parameter, Place::Memory(copy));
        } else {
            let value = self.arriving(layout);
            self.bind(parameter, value)?;
        }
        Ok(())
    }

    /// The value in the next parameters.
    fn arriving(&mut self, layout: &Layout) -> Value {
        let types = layout.registers(self.index_type());
        let registers: Vec<_> = types.into_iter().map(|ty| self.ir.parameter(ty)).collect();
        Value::held_in(&registers, layout.shape)
    }

    fn receive_common(&mut self, parameter: LocalId) -> Result<()> {
        let local = &self.body.locals[parameter];
        let to = local.ty.referent().ok_or(Diagnostic::CONSEQUENCE)?;
        let words = self
            .linkage
            .layouts
            .of(self.declarations, to, local.span)?
            .words;
        let name = format!("{}::{}", self.ir.function.name, local.name);
        let common = self
            .linkage
            .add_global(name, local.span, words, Storage::Common);
        let address = (self.ir).address_of(self.index_type(), Address::of(Base::Global(common)));
        self.bind(parameter, Value::Scalar(address))
    }

    fn return_value(&mut self, id: ExprId) -> Result<()> {
        let results = if self.layout(id).is_returned_in_memory() {
            self.evaluate_into(id, self.result)?;
            Vec::new()
        } else {
            self.value(id)?.operands()
        };
        self.at(id, |this| {
            this.unlink_frame();
            this.ir.leave(Terminator::Return(results));
            Ok(())
        })
    }
}
