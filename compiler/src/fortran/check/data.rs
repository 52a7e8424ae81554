//! `DATA`, and the elements that it and `EQUIVALENCE` name by constants.

use std::rc::Rc;

use super::{Checker, refuse};
use crate::diagnostic::{Diagnostic, Result};
use crate::fortran::syntax::{self, DataSet, Designator, Form, Item};
use crate::fortran::tree::{Datum, Element, Expr, Kind, Type};
use crate::source::Span;

/// The values that are still to be given out, the next last, each with its count.
type Values = Vec<(i64, Expr)>;

impl Checker<'_, '_> {
    pub(super) fn data_set(&mut self, DataSet { targets, values }: &DataSet) -> Result<()> {
        let counted = values.iter().rev().map(|(repeat, value)| {
            let count = repeat
                .as_ref()
                .map_or(Ok(1), |it| self.constant_integer(it))?;
            match count {
                1.. => Ok((count, self.expression(value)?)),
                _ => refuse(value.span, "a repeat count must be above 0"),
            }
        });
        let mut values = counted.collect::<Result<Values>>()?;
        // Long text runs on through an array of numbers, unless each element has a value of its own.
        let (mut run_on, given) = (values.clone(), self.unit.data.len());
        self.data_items(targets, &mut run_on, true)?;
        if run_on.is_empty() {
            return Ok(());
        }
        self.unit.data.truncate(given);
        self.data_items(targets, &mut values, false)?;
        match values.pop() {
            Some((_, spare)) => refuse(spare.span, "there are more values than variables"),
            None => Ok(()),
        }
    }

    fn data_items(&mut self, items: &[Item], values: &mut Values, runs_on: bool) -> Result<()> {
        items.iter().try_for_each(|item| match item {
            Item::Single(syntax::Expr {
                form: Form::Designator(target),
                ..
            }) => self.initialise(target, values, runs_on),
            Item::Single(other) => refuse(other.span, "expected a variable"),
            Item::Loop(items, control) => {
                let first = self.constant_integer(&control.first)?;
                let limit = self.constant_integer(&control.limit)?;
                let step = (control.step.as_ref()).map_or(Ok(1), |it| self.constant_integer(it))?;
                let (name, span) = (&control.variable.text, control.variable.span);
                if step == 0 {
                    return refuse(span, "the step of this loop is zero");
                }
                let counts = std::iter::successors(Some(first), |value| value.checked_add(step));
                for value in
                    counts.take_while(|&it| if step > 0 { it <= limit } else { it >= limit })
                {
                    self.spend(span)?;
                    self.bindings
                        .push((Rc::clone(name), Expr::integer(value, span)));
                    self.data_items(items, values, runs_on)?;
                    self.bindings.pop();
                }
                Ok(())
            }
        })
    }

    fn initialise(
        &mut self,
        target: &Designator,
        values: &mut Values,
        runs_on: bool,
    ) -> Result<()> {
        let mut first = self.element(target)?;
        let variable = &mut self.unit.variables[first.variable];
        variable.is_saved = true;
        let (ty, whole) = (
            variable.ty,
            variable.elements().filter(|_| target.arguments.is_none()),
        );
        let mut left = whole.unwrap_or(1);
        while left > 0 {
            let Some((mut repeats, value)) = values.pop() else {
                // Compilers of the period let the values run out within an array.
                return match whole {
                    Some(elements) if left < elements => Ok(()),
                    _ => refuse(target.span, "the values run out before this"),
                };
            };
            let (count, bytes) = match &value.kind {
                Kind::Text(text)
                    if runs_on
                        && ty != Type::Character
                        && text.len() > 8
                        && left > 1
                        && repeats == 1 =>
                {
                    let part = |text: &[u8]| (1, Expr::text(text.into(), value.span));
                    values.extend(text.chunks(8).rev().map(part));
                    continue;
                }
                // As in an assignment, text is cut to fit.
                Kind::Text(text) if ty != Type::Character => {
                    let cut = Expr::text(text[..text.len().min(8)].into(), value.span);
                    (left.min(repeats), self.initial_bytes(cut, ty)?)
                }
                _ => (left.min(repeats), self.initial_bytes(value.clone(), ty)?),
            };
            self.unit.data.push(Datum {
                first: first.clone(),
                count,
                bytes,
            });
            (first.index, left, repeats) = (first.index + count, left - count, repeats - count);
            values.extend((repeats > 0).then_some((repeats, value)));
        }
        Ok(())
    }

    fn initial_bytes(&mut self, value: Expr, ty: Type) -> Result<Rc<[u8]>> {
        let not_constant = Diagnostic::new(value.span, "this is not a constant");
        self.converted(value, ty)?.bytes().ok_or(not_constant)
    }

    /// An array with no subscripts stands for its first element.
    pub(super) fn element(&mut self, written: &Designator) -> Result<Element> {
        let (id, span) = (self.own_variable(&written.name)?, written.span);
        let variable = self.unit.variables[id].clone();
        let elements = variable
            .elements()
            .ok_or_else(|| too_large(variable.name.span))?;
        let subscripts = written
            .arguments
            .iter()
            .flatten()
            .map(|it| self.constant_integer(it));
        let subscripts = subscripts.collect::<Result<Vec<_>>>()?;
        let lows = variable
            .bounds
            .iter()
            .filter_map(|it| Some((it.low.as_word()?, it.extent()?)));
        // As in Fortran 66, one subscript may count through all the dimensions.
        let dimensions = match subscripts.len() {
            1 if variable.bounds.len() > 1 => vec![(1, elements)],
            count if count == 0 || count == variable.bounds.len() => lows.collect(),
            _ => return Err(self.wrong_rank(id, span)),
        };
        let mut index = 0;
        for (&subscript, &(low, extent)) in subscripts.iter().zip(&dimensions).rev() {
            let Some(offset) = subscript
                .checked_sub(low)
                .filter(|it| (0..extent).contains(it))
            else {
                return refuse(span, format!("the subscript {subscript} is out of bounds"));
            };
            index = index * extent + offset;
        }
        let size = variable.element_bytes().unwrap_or_default();
        let mut ends = [1, size];
        for (end, written) in ends
            .iter_mut()
            .zip(written.substring.iter().flat_map(|it| it.iter()))
        {
            *end = written
                .as_ref()
                .map_or(Ok(*end), |it| self.constant_integer(it))?;
        }
        let [first, last] = ends;
        if first < 1
            || first > last
            || last > size
            || written.substring.is_some() && variable.ty != Type::Character
        {
            return refuse(span, "the variable has no such substring");
        }
        Ok(Element {
            variable: id,
            index,
            characters: first as u32 - 1..last as u32,
            span,
        })
    }
}

fn too_large(span: Span) -> Diagnostic {
    Diagnostic::new(span, "this is larger than any Cray's memory")
}
