//! The directives that make or reserve data.

use super::sections::Tail;
use super::{FILLER, Layout, SectionKind, WORD};
use crate::assembler::Problem;
use crate::assembler::expression::{Characters, Expression, Kind};
use crate::assembler::line::excerpt;
use crate::assembler::object::Content;
use crate::assembler::problem::within;

impl Layout {
    /// `CON`
    pub(super) fn constants(&mut self, label: &str, operand: &str) -> Result<(), Problem> {
        self.align(WORD, 0)?;
        self.label_data(label)?;
        self.for_each_item(operand, Self::word)
    }

    /// `DATA`, in which a string takes as many characters as it has or asks for. The next item
    /// follows on directly, unless it has a label.
    pub(super) fn data(&mut self, label: &str, operand: &str) -> Result<(), Problem> {
        let is_labelled = !label.is_empty() || !self.lone_labels.is_empty();
        if is_labelled || self.sections.current().tail() != Some(Tail::Items) {
            self.align(WORD, 0)?;
        }
        self.label_data(label)?;
        self.for_each_item(operand, |layout, text| {
            let Some((string, rest)) = Characters::parse_item(text, layout.scope().base)? else {
                return layout.word(text);
            };
            for (bits, width) in string.fields() {
                layout.place_value(width, Expression::constant(bits), Content::Value)?;
            }
            Ok(rest)
        })?;
        let end = self.position();
        self.sections.current_mut().set_tail(end, Tail::Items);
        Ok(())
    }

    fn word<'t>(&mut self, text: &'t str) -> Result<&'t str, Problem> {
        let (expression, rest) = Expression::parse(text, self.scope())?;
        self.place_value(WORD, expression, Content::Value)?;
        Ok(rest)
    }

    /// `VWD`. Unlabelled fields follow on directly, so that they can stand in for an instruction.
    pub(super) fn bit_fields(&mut self, label: &str, operand: &str) -> Result<(), Problem> {
        if !label.is_empty() {
            self.align(WORD, FILLER)?;
            self.label(label, Kind::Word)?;
        }
        let tail = self.sections.current().tail();
        let content = match label.is_empty() && !matches!(tail, Some(Tail::Data | Tail::Items)) {
            true => Content::Field,
            false => Content::Value,
        };
        self.for_each_item(operand, |layout, text| {
            let (width, rest) = Expression::parse_element(text, layout.scope().for_counts())?;
            let width = within(width.evaluate_now(&layout.symbols)?.as_number()?, 0, WORD)?;
            let rest = (rest.strip_prefix('/')).ok_or(Problem::usage("VWD", "width/value"))?;
            let (expression, rest) = layout.field_value(rest, width)?;
            if width > 0 {
                layout.place_value(width, expression, content)?;
            }
            Ok(rest)
        })
    }

    /// A string that stands alone is justified in its field, and not in a word.
    fn field_value<'t>(&self, text: &'t str, width: u64) -> Result<(Expression, &'t str), Problem> {
        if let Some((string, rest)) = Characters::parse(text, self.scope().base)?
            && (rest.is_empty() || rest.starts_with(','))
            && let Some(bits) = string.value_in(width)
        {
            return Ok((Expression::constant(bits), rest));
        }
        Expression::parse(text, self.scope())
    }

    /// `BSS` and `BSSZ`, which are alike because memory starts as zeros.
    pub(super) fn reserve(&mut self, label: &str, operand: &str) -> Result<(), Problem> {
        let words = self.scope().value(operand)?.as_number()?;
        let size = within(words, 0, self.memory_words())? * WORD;
        self.align(WORD, FILLER)?;
        self.keep_literals_in_reach(size)?;
        self.label_data(label)?;
        self.advance(size)
    }

    fn for_each_item<'t>(
        &mut self,
        list: &'t str,
        mut read: impl FnMut(&mut Self, &'t str) -> Result<&'t str, Problem>,
    ) -> Result<(), Problem> {
        let mut rest = read(self, list)?;
        while let Some(next) = rest.strip_prefix(',') {
            rest = read(self, next)?;
        }
        match rest {
            "" => Ok(()),
            _ => Err(Problem::BadExpression(excerpt(list))),
        }
    }

    /// A label on a line of its own belongs to the data below it, and so counts words.
    fn label_data(&mut self, name: &str) -> Result<(), Problem> {
        let address = (self.sections.current().counters.location).address(Kind::Word);
        for label in &self.lone_labels {
            self.symbols.move_label(label, address);
        }
        self.label(name, Kind::Word)
    }

    fn place_value(
        &mut self,
        width: u64,
        expression: Expression,
        content: fn(Expression) -> Content,
    ) -> Result<(), Problem> {
        if self.sections.current().kind == SectionKind::TaskCommon {
            return Err(Problem::DataInTaskCommon);
        }
        self.note_literals(&expression);
        self.place(width, content(expression))
    }
}
