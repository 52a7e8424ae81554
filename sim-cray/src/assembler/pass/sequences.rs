//! Defines and calls macros and opdefs, and starts and stops repetitions.

use std::rc::Rc;

use super::Pass;
use crate::assembler::Problem;
use crate::assembler::directive::{Directive, TextOp};
use crate::assembler::line::{Fields, Head, excerpt, is_name};
use crate::assembler::problem::within;
use crate::assembler::text::{
    Definition, Expansion, JOIN, Line, Pattern, Prototype, Sequence, arguments, echo_lists,
};

/// What closes a sequence.
#[derive(Clone, Copy)]
enum End<'n> {
    /// An `ENDM` with this label or none.
    Macro(&'n str),
    /// An `ENDDUP` with this label, or else this many statements.
    Repetition(&'n str, Option<usize>),
}

impl Pass<'_> {
    /// The label and the directive of a line that is not being assembled, and may be anything.
    pub(super) fn glance(&self, line: &Line) -> (String, Option<TextOp>) {
        let text = line.text.split(';').next().unwrap_or_default();
        let (label, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let result = rest.split_whitespace().next().unwrap_or_default();
        let [label, result] =
            [label, result].map(|word| word.replace(JOIN, "").to_ascii_uppercase());
        match self.operations.directive(&result) {
            Some(Directive::Text(directive)) => (label, Some(directive)),
            _ => (label, None),
        }
    }

    /// Reads the local names and the body of a sequence.
    fn collect(&mut self, sequence: &mut Sequence, end: End) -> Result<(), Problem> {
        let mut inner_macros = 0_usize;
        while !matches!(end, End::Repetition(_, Some(count)) if count == sequence.line_count()) {
            let line = self.reader.next_in_frame()?.ok_or_else(|| end.missing())?;
            match (self.glance(&line), end) {
                ((_, Some(TextOp::Local)), _) if sequence.line_count() == 0 => {
                    let text = self.edit(&line)?;
                    let names = arguments(Head::split(&text)?.arguments().0);
                    let declared = names
                        .into_iter()
                        .try_for_each(|name| sequence.declare(name));
                    declared.inspect_err(|_| self.site.clone_from(&line.site))?;
                    continue;
                }
                ((label, Some(TextOp::Enddup)), End::Repetition(name, _))
                    if label == name && !name.is_empty() =>
                {
                    break;
                }
                ((_, Some(TextOp::Macro | TextOp::Opdef)), End::Macro(_)) => inner_macros += 1,
                ((_, Some(TextOp::Endm)), End::Macro(_)) if inner_macros > 0 => inner_macros -= 1,
                ((label, Some(TextOp::Endm)), End::Macro(name)) => {
                    if label.is_empty() || label == name {
                        break;
                    }
                    self.site = line.site;
                    return Err(Problem::usage("ENDM", "the name of its macro in column 1"));
                }
                _ => {}
            }
            sequence.push(line.text, line.site.written);
        }
        Ok(())
    }

    /// The line after `MACRO` or `OPDEF`, which shows how a call looks.
    fn prototype(&mut self) -> Result<String, Problem> {
        let usage = Problem::usage("a macro", "a prototype on the next line");
        let line = self.reader.next_in_frame()?.ok_or(usage)?;
        self.site.clone_from(&line.site);
        Ok(self.edit(&line)?.into_owned())
    }

    fn definition(
        &mut self,
        mut sequence: Sequence,
        prototype: &Head,
        name: &str,
    ) -> Result<Definition, Problem> {
        let takes_label = !prototype.label.is_empty();
        if takes_label {
            sequence.declare(prototype.written_label)?;
        }
        self.collect(&mut sequence, End::Macro(name))?;
        Ok(Definition {
            sequence: Rc::new(sequence),
            takes_label,
        })
    }

    pub(super) fn define_macro(&mut self, head: &Head) -> Result<(), Problem> {
        let usage = Problem::usage(
            "MACRO",
            "no label, and on the next line `label NAME parameters`",
        );
        if !head.label.is_empty() {
            return Err(usage);
        }
        let text = self.prototype()?;
        let head = Some(Head::split(&text)?).filter(|head| is_name(&head.result));
        let (head, mut sequence) = (head.ok_or(usage)?, Sequence::default());
        let prototype = Prototype::parse(head.arguments().0, &mut sequence)?;
        let definition = self.definition(sequence, &head, &head.result)?;
        (self.operations).define_macro(head.result, prototype, definition);
        Ok(())
    }

    pub(super) fn define_opdef(&mut self, head: &Head) -> Result<(), Problem> {
        let text = self.prototype()?;
        let (prototype, mut sequence) = (Head::split(&text)?, Sequence::default());
        if prototype.result.is_empty() {
            return Err(Problem::usage("OPDEF", "a prototype such as `S.I S.J/@N`"));
        }
        let pattern = Pattern::parse(&prototype, &mut sequence)?;
        let definition = self.definition(sequence, &prototype, &head.label)?;
        self.operations.define_opdef(pattern, definition)
    }

    pub(super) fn define_synonym(&mut self, fields: &Fields) -> Result<(), Problem> {
        if !is_name(&fields.label) {
            return Err(Problem::usage("OPSYN", "a name in column 1"));
        }
        let mode = self.options.model.instruction_set().mode();
        (self.operations).define_synonym(&fields.label, &fields.operand, mode)
    }

    pub(super) fn call_macro(
        &mut self,
        prototype: &Prototype,
        definition: &Definition,
        head: Head,
    ) -> Result<(), Problem> {
        let (list, comment) = match prototype.is_empty() {
            true => ("", head.rest),
            false => head.arguments(),
        };
        let fields = Fields {
            label: head.label,
            result: head.result,
            operand: list.to_owned(),
            comment,
        };
        self.call(
            definition,
            prototype.bind(list)?,
            &fields,
            head.written_label,
        )
    }

    /// A label that the macro has no parameter for goes to its first statement.
    pub(super) fn call(
        &mut self,
        definition: &Definition,
        arguments: Vec<String>,
        fields: &Fields,
        written_label: &str,
    ) -> Result<(), Problem> {
        if !definition.takes_label {
            self.layout.lone_label(&fields.label, &self.site)?;
        }
        (self.reader).expand(definition.expand(arguments, written_label), &self.site)?;
        self.layout.check_comment(fields, &self.site)
    }

    pub(super) fn exit_macro(&mut self) -> Result<(), Problem> {
        let call = self.reader.unwind_to(|it| it.repetition().is_none());
        (call.map(Expansion::stop)).ok_or(Problem::misplaced("EXITM", "in a macro"))
    }

    /// `name DUP times,count`
    pub(super) fn duplicate(&mut self, fields: &Fields) -> Result<(), Problem> {
        let (times, rest) = self.layout.scope().number(&fields.operand)?;
        let times = within(times, 0, u32::MAX.into())? as usize;
        let count = self.count(rest)?;
        if fields.label.is_empty() && count.is_none() {
            let needs = "a count of statements, or a name in column 1 that its ENDDUP has too";
            return Err(Problem::usage("DUP", needs));
        }
        self.repeat(Sequence::default(), &fields.label, count, Vec::new(), times)
    }

    /// `name ECHO P=(a,b),Q=(c,d)`, which goes on until the longest list is used up.
    pub(super) fn echo(&mut self, head: &Head) -> Result<(), Problem> {
        if head.label.is_empty() {
            let needs = "a name in column 1 that its ENDDUP has too";
            return Err(Problem::usage("ECHO", needs));
        }
        let mut sequence = Sequence::default();
        let lists = echo_lists(head, &mut sequence)?;
        let rounds = lists.iter().map(Vec::len).max().unwrap_or(0);
        self.repeat(sequence, &head.label, None, lists, rounds)
    }

    fn repeat(
        &mut self,
        mut sequence: Sequence,
        name: &str,
        count: Option<usize>,
        lists: Vec<Vec<String>>,
        rounds: usize,
    ) -> Result<(), Problem> {
        self.collect(&mut sequence, End::Repetition(name, count))?;
        let expansion = Expansion::of_repetition(sequence, name, lists, rounds);
        self.reader.expand(expansion, &self.site)
    }

    /// Leaves all within the innermost repetition of this name, or of any if there is none.
    pub(super) fn repetition(&mut self, name: &str) -> Result<&mut Expansion, Problem> {
        let is_meant = |own: &str| name.is_empty() || name == own;
        let found = (self.reader).unwind_to(|it| it.repetition().is_some_and(is_meant));
        let belongs = "in a repetition, whose name it may have in column 1";
        found.ok_or(Problem::misplaced("STOPDUP or NEXTDUP", belongs))
    }
}

impl End<'_> {
    fn missing(self) -> Problem {
        let (name, directive) = match self {
            Self::Macro(name) => (name, "ENDM"),
            Self::Repetition(_, Some(_)) => {
                return Problem::usage("DUP", "as many statements after it as it counts");
            }
            Self::Repetition(name, None) => (name, "ENDDUP"),
        };
        Problem::Unclosed(excerpt(format!("{name} {directive}").trim_start()))
    }
}
