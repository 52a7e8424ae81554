//! The directives that define and measure micros.

use super::Pass;
use crate::assembler::Problem;
use crate::assembler::directive::LayoutOp;
use crate::assembler::line::{self, Fields, Head, excerpt, is_name};
use crate::assembler::problem::within;

/// Enough for a word in octal.
const MAX_DIGITS: u64 = 22;

impl Pass<'_> {
    /// `name MICRO 'string',length,first`, where `first` counts from 1.
    pub(super) fn define_micro(&mut self, head: &Head) -> Result<(), Problem> {
        let (string, rest) = line::optional_delimited(head.rest.trim_start())?;
        let (counts, _) = line::field(rest)?;
        let second = line::unenclosed(&counts).filter(|&(_, c)| c == ',').nth(1);
        let (length, first) = counts.split_at(second.map_or(counts.len(), |(index, _)| index));
        let length = self.count(length)?.unwrap_or(usize::MAX);
        let skipped = self.count(first)?.unwrap_or(1).saturating_sub(1);
        let part = string.chars().skip(skipped).take(length);
        self.set_micro(&head.label, part.collect())
    }

    /// `name OCTMIC value,digits`, which adds leading zeros up to so many digits, and `DECMIC`.
    pub(super) fn define_number(
        &mut self,
        fields: &Fields,
        write: fn(i64) -> String,
    ) -> Result<(), Problem> {
        let (number, rest) = self.layout.scope().number(&fields.operand)?;
        let width = within(self.count(rest)?.unwrap_or(0) as i64, 0, MAX_DIGITS)? as usize;
        let text = write(number);
        let (sign, digits) = text.split_at(text.starts_with('-').into());
        self.set_micro(&fields.label, format!("{sign}{digits:0>width$}"))
    }

    fn set_micro(&mut self, name: &str, string: String) -> Result<(), Problem> {
        if !is_name(name) {
            return Err(Problem::usage("a micro", "a name in column 1"));
        }
        self.micros.define(name, string);
        Ok(())
    }

    /// `symbol MICSIZE name` sets the symbol to the micro's length.
    pub(super) fn measure_micro(&mut self, mut fields: Fields) -> Result<(), Problem> {
        let micro = self.micros.get(&fields.operand);
        let micro = micro.ok_or_else(|| Problem::NoMicro(excerpt(&fields.operand)))?;
        self.reader.budget.spend_characters(micro.len())?;
        fields.operand = format!("D'{}", micro.chars().count());
        self.layout_directive(LayoutOp::Set, &fields)
    }
}
