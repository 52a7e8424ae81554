//! The first pass: reads a file a statement at a time, and makes an object of each module.

mod conditions;
mod micros;
mod sequences;

use std::borrow::Cow;
use std::sync::Arc;

use sim_core::Source;

use super::directive::{Directive, LayoutOp, TextOp};
use super::expression::Base;
use super::layout::{Globals, Layout};
use super::line::{self, Fields, Head, excerpt};
use super::symbols::Symbols;
use super::text::{self, Line, Micros, Operation, Operations, Reader};
use super::{AssemblyError, AssemblyOptions, Errors, Object, Problem, Site};

/// What it costs to copy a global definition for a module, beside its text, counted in characters.
const GLOBAL_COST: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    /// Every module, with the first in place at the origin.
    Whole,
    /// Only the first module, to be placed anywhere.
    FirstRelocatable,
}

/// Gives at least one object. With the errors of this pass come those that the second would find.
pub(super) fn read(
    source: Source,
    options: &AssemblyOptions,
    reading: Reading,
) -> Result<Vec<Object>, AssemblyError> {
    let mut pass = Pass::new(source, options, reading);
    while !pass.is_stopped && !pass.errors.is_full() && pass.step() {}
    pass.finish()
}

struct Pass<'o> {
    options: &'o AssemblyOptions,
    reading: Reading,
    reader: Reader,
    operations: Operations,
    micros: Micros,
    /// The line that an error belongs to.
    site: Site,
    /// What the next module starts with, and what it costs to copy.
    globals: Globals,
    globals_cost: usize,
    layout: Layout,
    objects: Vec<Object>,
    errors: Errors,
    /// Whether an error has left the rest of the file without meaning.
    is_stopped: bool,
}

impl<'o> Pass<'o> {
    fn new(source: Source, options: &'o AssemblyOptions, reading: Reading) -> Self {
        let reader = Reader::new(source, options.includes.clone());
        let site = reader.site().clone();
        let globals = Globals {
            symbols: Symbols::given(&options.definitions),
            base: Base::default(),
        };
        let in_place = reading == Reading::Whole;
        Self {
            options,
            reading,
            reader,
            operations: Operations::default(),
            micros: Micros::default(),
            layout: Layout::new(options, in_place, globals.clone(), site.clone()),
            site,
            globals,
            globals_cost: 0,
            objects: Vec::new(),
            errors: Errors::default(),
            is_stopped: false,
        }
    }

    /// Says whether there is more to read.
    fn step(&mut self) -> bool {
        match self.reader.next_line() {
            Ok(Some(line)) => {
                self.site.clone_from(&line.site);
                if let Err(problem) = self.obey(&line) {
                    self.report(problem);
                }
            }
            Ok(None) => return false,
            Err(problem) => {
                self.site.clone_from(self.reader.site());
                self.report(problem);
            }
        }
        self.reading == Reading::Whole || self.objects.is_empty()
    }

    fn report(&mut self, problem: Problem) {
        self.is_stopped |= problem.is_fatal();
        self.errors.add(&self.site, problem);
    }

    fn edit<'l>(&mut self, line: &'l Line) -> Result<Cow<'l, str>, Problem> {
        let qualifier = self.layout.scope().symbols.qualifier();
        self.micros.edit(line, qualifier, &mut self.reader.budget)
    }

    fn obey(&mut self, line: &Line) -> Result<(), Problem> {
        let text = self.edit(line)?;
        let (is_nested, items) = (self.reader.is_nested(), self.layout.item_count());
        let outcome = self.statement(&text);
        if !self.objects.is_empty() && !self.layout.is_named() && !self.layout.is_blank() {
            return Err(Problem::AfterEnd);
        }
        if let Err(problem) = outcome {
            self.recover(&text, problem);
        }
        let made = self.layout.item_count().saturating_sub(items);
        self.reader
            .budget
            .spend_items(if is_nested { made } else { 0 })
    }

    /// Reports a faulty line, and keeps it from making errors of later ones.
    fn recover(&mut self, text: &str, problem: Problem) {
        let is_unreadable = matches!(
            problem,
            Problem::NoSuchInstruction(_) | Problem::BadExpression(_) | Problem::BadName(_)
        );
        let micro = text::unknown_micro(text).filter(|_| is_unreadable);
        self.report(micro.unwrap_or(problem));
        let words = text.split_whitespace().take(2);
        let words: Vec<_> = words.map(str::to_ascii_uppercase).collect();
        // The first word may be a label even if it is indented, or ends in a colon.
        if let Some(first) = words.first() {
            let label = line::split_name(first).0;
            (self.errors).lose(&self.layout.scope().symbols.qualified(label));
            self.errors.lose(label);
        }
        if words.iter().any(|word| word == "ORG") {
            self.errors.lose_position();
        }
    }

    fn statement(&mut self, text: &str) -> Result<(), Problem> {
        let mut head = Head::split(text)?;
        let mut is_built_in = false;
        match self.operations.get(&head.result).cloned() {
            Some(Operation::Macro(prototype, definition)) => {
                return self.call_macro(&prototype, &definition, head);
            }
            Some(Operation::BuiltIn(name)) => (head.result, is_built_in) = (name, true),
            Some(Operation::Removed) => {
                return Err(Problem::NoSuchInstruction(excerpt(&head.result)));
            }
            None => {}
        }
        match Directive::named(&head.result) {
            Some(Directive::Text(directive)) => self.text_directive(directive, head),
            Some(Directive::Layout(directive)) => {
                self.layout_directive(directive, &head.into_fields()?)
            }
            None => {
                let (label, fields) = (head.written_label, head.into_fields()?);
                let opdef = self.operations.opdef(&fields, self.layout.scope());
                match opdef.filter(|_| !is_built_in) {
                    Some((definition, arguments)) => {
                        self.call(&definition, arguments, &fields, label)
                    }
                    None => self.layout.add(None, &fields, &self.site),
                }
            }
        }
    }

    fn text_directive(&mut self, directive: TextOp, head: Head) -> Result<(), Problem> {
        use TextOp::*;
        let outcome = match directive {
            Include => self.include(&head),
            Format => self.reader.change_format(&head.into_fields()?.operand),
            Edit => self.micros.change_editing(&head.into_fields()?.operand),
            Macro => self.define_macro(&head),
            Opdef => self.define_opdef(&head),
            Local => Err(Problem::misplaced(
                "LOCAL",
                "first in a macro or a repetition",
            )),
            Exitm => self.exit_macro(),
            Endm => Err(Problem::misplaced("ENDM", "at the end of a macro")),
            Opsyn => self.define_synonym(&head.into_fields()?),
            Dup => self.duplicate(&head.into_fields()?),
            Echo => self.echo(&head),
            Nextdup => self.repetition(&head.label).map(text::Expansion::end_round),
            Stopdup => self.repetition(&head.label).map(text::Expansion::stop),
            Ifa => self.if_attribute(&head.into_fields()?),
            Ifc => self.if_characters(&head),
            Ife => self.if_expressions(&head.into_fields()?),
            Skip => self.skip_always(&head.into_fields()?),
            Else => self.skip(&head.label, None),
            // A count may have ended the sequence already.
            Endif | Enddup => Ok(()),
            Error => conditions::error(&head),
            Micro => self.define_micro(&head),
            Octmic => self.define_number(&head.into_fields()?, |number| format!("{number:o}")),
            Decmic => self.define_number(&head.into_fields()?, |number| number.to_string()),
            Micsize => self.measure_micro(head.into_fields()?),
        };
        self.is_stopped |=
            outcome.is_err() && matches!(directive, Include | Macro | Opdef | Dup | Echo);
        outcome
    }

    /// The name may be left without quotes.
    fn include(&mut self, head: &Head) -> Result<(), Problem> {
        self.layout.lone_label(&head.label, &self.site)?;
        let name = match head.arguments().0 {
            "" => return Err(Problem::usage("INCLUDE", "the name of a file")),
            name if name.starts_with(['\'', '"']) => line::delimited(head.rest.trim_start())?.0,
            name => name.to_owned(),
        };
        self.reader.include(&name, &self.site)
    }

    fn layout_directive(&mut self, directive: LayoutOp, fields: &Fields) -> Result<(), Problem> {
        let is_between_modules = self.layout.is_blank() && !self.layout.is_named();
        if is_between_modules && directive == LayoutOp::Ident {
            self.begin_module()?;
        }
        let names = self.layout.scope().symbols.count();
        let outcome = self.layout.add(Some(directive), fields, &self.site);
        let symbols = self.layout.scope().symbols;
        if symbols.count() > names {
            if is_between_modules {
                self.globals_cost += GLOBAL_COST + fields.label.len() + fields.operand.len();
            }
            if directive == LayoutOp::Equate {
                symbols.pass_on_loss(&fields.label, &mut self.errors);
            }
        }
        if directive == LayoutOp::End && (self.layout.is_named() || self.objects.is_empty()) {
            self.end_module();
        }
        outcome
    }

    /// All that has been defined since the last module serves the rest of the file.
    fn begin_module(&mut self) -> Result<(), Problem> {
        if !self.objects.is_empty() {
            self.reader.budget.spend_characters(self.globals_cost)?;
        }
        self.globals = self.layout.make_global();
        self.operations.make_global();
        self.micros.make_global();
        Ok(())
    }

    fn end_module(&mut self) {
        let next = Layout::new(self.options, false, self.globals.clone(), self.site.clone());
        let layout = std::mem::replace(&mut self.layout, next);
        self.objects.push(layout.finish(&mut self.errors));
        self.operations.end_module();
        self.micros.end_module();
    }

    fn finish(mut self) -> Result<Vec<Object>, AssemblyError> {
        // Of a source that was not read to its end, no name can be called undefined.
        if !self.is_stopped && !self.errors.is_full() {
            if self.layout.is_named() || self.objects.is_empty() {
                self.objects.push(self.layout.finish(&mut self.errors));
            }
            if !self.errors.is_empty() {
                (self.objects.iter()).for_each(|object| object.survey(&mut self.errors));
            }
        }
        self.errors.into_result()?;
        let sources: Arc<[Source]> = self.reader.into_sources().into();
        for object in &mut self.objects {
            object.sources = Arc::clone(&sources);
        }
        Ok(self.objects)
    }
}
