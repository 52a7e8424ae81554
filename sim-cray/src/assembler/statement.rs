//! Matches an instruction's text against the forms of the instruction table.

use std::sync::LazyLock;

use itertools::Itertools;

use super::Problem;
use super::expression::{Expression, Scope, Values};
use super::line::{excerpt, split_name};
use super::problem::in_range;
use crate::isa::{self, Field, File, Form, Operand, Token};
use crate::{Feature, Instruction, InstructionSet, Mode};

/// A mode's forms in order of preference: short before long, fixed text before an expression, and
/// the 24-bit constant, which needs extended addressing, last.
fn forms(mode: Mode) -> &'static [&'static Form] {
    fn sorted(mode: Mode) -> Vec<&'static Form> {
        let mut forms: Vec<_> = isa::forms(mode).collect();
        forms.sort_by_key(|form| {
            let has_expression = form.tokens().any(|t| matches!(t, Token::Expression(_)));
            (mode.parcel_count(form.bits), has_expression, is_wide(form))
        });
        forms
    }
    static X: LazyLock<Vec<&Form>> = LazyLock::new(|| sorted(Mode::X));
    static Y: LazyLock<Vec<&Form>> = LazyLock::new(|| sorted(Mode::Y));
    match mode {
        Mode::X => &X,
        Mode::Y => &Y,
    }
}

fn is_wide(form: &Form) -> bool {
    form.tokens().any(|t| t == Token::Expression(Operand::Wide))
}

/// Whether this is the whole result field of an instruction, as `JAZ` is.
pub(super) fn is_mnemonic(name: &str, mode: Mode) -> bool {
    let spelling = || name.chars().map(Token::Character);
    (forms(mode).iter()).any(|form| form.result.iter().copied().eq(spelling()))
}

/// An instruction whose length is settled, though its values may not be.
pub(super) struct Statement {
    /// Never empty, all of one length, best first.
    candidates: Vec<Candidate>,
    mode: Mode,
}

impl Statement {
    /// An instruction that `set` lacks is assembled all the same, and faults if it is reached. But
    /// no such encoding is chosen for a constant.
    pub fn parse(
        result: &str,
        operand: &str,
        scope: Scope,
        set: InstructionSet,
    ) -> Result<Self, Problem> {
        let (mode, mut candidates, mut complaint) = (set.mode(), Vec::new(), None);
        for form in forms(mode) {
            match Candidate::read(form, result, operand, scope) {
                Ok(_) if is_wide(form) && !set.has(Feature::ExtendedAddressing) => {}
                Ok(candidate) => candidates.push(candidate),
                Err(Mismatch::Faulty(problem)) => complaint = Some(problem),
                Err(Mismatch::OtherForm) => {}
            }
        }
        let Some(longest) = candidates.last() else {
            return Err(complaint.unwrap_or_else(|| no_such(result, operand, scope, mode)));
        };
        let longest = mode.parcel_count(longest.form.bits);
        let mut statement = Self { candidates, mode };
        let length = match statement.encode(scope.symbols) {
            Err(Problem::Undefined(_) | Problem::Unplaced) => longest,
            known => known?.parcels().len(),
        };
        (statement.candidates).retain(|c| mode.parcel_count(c.form.bits) == length);
        Ok(statement)
    }

    pub fn parcel_count(&self) -> usize {
        self.mode.parcel_count(self.candidates[0].form.bits)
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.candidates[0]
            .expressions
            .iter()
            .map(|(_, expression)| expression)
    }

    /// The instruction with its registers, and zero for its values.
    pub fn outline(&self) -> Instruction {
        let candidate = &self.candidates[0];
        (candidate.form).fill(self.mode, |field| candidate.register(field), [])
    }

    /// The first candidate that can hold its values.
    pub fn encode(&self, values: &impl Values) -> Result<Instruction, Problem> {
        let (mut value, mut least, mut greatest) = (0, i64::MAX, i64::MIN);
        for candidate in &self.candidates {
            match candidate.encode(values, self.mode) {
                Err(Problem::OutOfRange(v, low, high)) => {
                    (value, least, greatest) = (v, least.min(low), greatest.max(high));
                }
                other => return other,
            }
        }
        Err(Problem::OutOfRange(value, least, greatest))
    }
}

/// The problem with text that is no instruction in `mode`.
fn no_such(result: &str, operand: &str, scope: Scope, mode: Mode) -> Problem {
    let text = excerpt(format!("{result} {operand}").trim());
    let is_in = |mode| {
        (forms(mode).iter()).any(|form| Candidate::read(form, result, operand, scope).is_ok())
    };
    match mode {
        Mode::X if is_in(Mode::Y) => Problem::OnlyInYMode(text),
        Mode::Y if is_in(Mode::X) => Problem::NotInYMode(text),
        _ => Problem::NoSuchInstruction(text),
    }
}

enum Mismatch {
    OtherForm,
    /// The text is wrong whichever form was meant.
    Faulty(Problem),
}

impl From<Problem> for Mismatch {
    fn from(problem: Problem) -> Self {
        match problem {
            Problem::BadExpression(_) => Self::OtherForm,
            other => Self::Faulty(other),
        }
    }
}

/// A form that fits the text, with what was read for its fields.
struct Candidate {
    form: &'static Form,
    registers: [Option<u16>; 5],
    expressions: Vec<(Operand, Expression)>,
}

impl Candidate {
    fn read(
        form: &'static Form,
        result: &str,
        operand: &str,
        scope: Scope,
    ) -> Result<Self, Mismatch> {
        let mut candidate = Self {
            form,
            registers: [None; 5],
            expressions: Vec::new(),
        };
        for (tokens, mut text) in [(&form.result, result), (&form.operand, operand)] {
            for &token in tokens {
                text = candidate.read_token(token, text, scope)?;
            }
            if !text.is_empty() {
                return Err(Mismatch::OtherForm);
            }
        }
        Ok(candidate)
    }

    fn read_token<'t>(
        &mut self,
        token: Token,
        text: &'t str,
        scope: Scope,
    ) -> Result<&'t str, Mismatch> {
        match token {
            Token::Character(character) => text.strip_prefix(character).ok_or(Mismatch::OtherForm),
            Token::Register(file, field) => {
                let (number, rest) = register(file, text, scope)?;
                // A field that is named twice, as in `Si Si<n`, must be the same register.
                let agrees = *self.registers[field as usize].get_or_insert(number) == number;
                agrees.then_some(rest).ok_or(Mismatch::OtherForm)
            }
            Token::Expression(operand) => {
                let (expression, rest) = Expression::parse(text, scope)?;
                self.expressions.push((operand, expression));
                Ok(rest)
            }
        }
    }

    fn register(&self, field: Field) -> u16 {
        self.registers[field as usize].unwrap_or(0)
    }

    fn encode(&self, values: &impl Values, mode: Mode) -> Result<Instruction, Problem> {
        let encode = |(operand, expression): &(Operand, Expression)| {
            let value = expression.evaluate(values)?;
            let value = match operand {
                Operand::Parcel => value.as_parcel()?,
                Operand::Word => value.as_word()?,
                _ => value.as_number()?,
            };
            let (least, greatest) = operand.limits(mode);
            (operand.encode(value, mode)).ok_or(Problem::OutOfRange(value, least, greatest))
        };
        let number = |field| self.register(field);
        (self.expressions.iter().map(encode))
            .process_results(|expressions| self.form.fill(mode, number, expressions))
    }
}

/// Reads `B45`, whose number is octal, or `B.name`.
fn register<'t>(file: File, text: &'t str, scope: Scope) -> Result<(u16, &'t str), Mismatch> {
    let text = text
        .strip_prefix(file.prefix())
        .ok_or(Mismatch::OtherForm)?;
    if let Some(text) = text.strip_prefix('.') {
        let (expression, rest) = Expression::parse_element(text, scope)?;
        let value = expression.evaluate_now(scope.symbols)?.as_number()?;
        return Ok((in_range(value, 0, i64::from(file.size()) - 1)? as u16, rest));
    }
    let (digits, rest) = split_name(text);
    let most_digits = if file.size() > 8 { 2 } else { 1 };
    match u16::from_str_radix(digits, 8) {
        Ok(number) if number < file.size() && digits.len() <= most_digits => Ok((number, rest)),
        _ => Err(Mismatch::OtherForm),
    }
}
