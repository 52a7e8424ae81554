//! Expressions, by precedence climbing.

use super::Parser;
use crate::diagnostic::Result;
use crate::fortran::syntax::{Control, Designator, Expr, Form, Item};
use crate::fortran::tree::Operator;
use crate::ir::Condition;

const NOT: u8 = 4;
const SIGN: u8 = 7;
const POWER: u8 = 9;

/// Each operator with its precedence. One that begins like another comes before it.
const BINARY: &[(&str, Operator, u8)] = &[
    (".EQV.", Operator::Equivalent, 1),
    (".NEQV.", Operator::Xor, 1),
    (".XOR.", Operator::Xor, 1),
    (".OR.", Operator::Or, 2),
    (".AND.", Operator::And, 3),
    (".EQ.", Operator::Compare(Condition::Equal), 5),
    (".NE.", Operator::Compare(Condition::NotEqual), 5),
    (".LT.", Operator::Compare(Condition::Less), 5),
    (".LE.", Operator::Compare(Condition::LessOrEqual), 5),
    (".GT.", Operator::Compare(Condition::Greater), 5),
    (".GE.", Operator::Compare(Condition::GreaterOrEqual), 5),
    ("==", Operator::Compare(Condition::Equal), 5),
    ("/=", Operator::Compare(Condition::NotEqual), 5),
    ("<=", Operator::Compare(Condition::LessOrEqual), 5),
    ("<", Operator::Compare(Condition::Less), 5),
    (">=", Operator::Compare(Condition::GreaterOrEqual), 5),
    (">", Operator::Compare(Condition::Greater), 5),
    ("//", Operator::Concatenate, 6),
    ("+", Operator::Add, SIGN),
    ("-", Operator::Subtract, SIGN),
    ("**", Operator::Power, POWER),
    ("*", Operator::Multiply, 8),
    ("/", Operator::Divide, 8),
];

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.operators_from(0)
    }

    /// A constant of `DATA`, after which `*` and `/` are not operators.
    pub(super) fn signed_primary(&mut self) -> Result<Expr> {
        self.operators_from(POWER + 1)
    }

    pub(super) fn binary_operator(&mut self) -> Option<(Operator, u8)> {
        let found = BINARY.iter().find(|(spelling, ..)| self.eat(spelling));
        found.map(|&(_, operator, precedence)| (operator, precedence))
    }

    /// An expression whose operators all have at least this precedence.
    fn operators_from(&mut self, least: u8) -> Result<Expr> {
        let start = self.next_column();
        let apply = |this: &Self, operator, operands| Expr {
            form: Form::Apply(operator, operands),
            span: this.since(start),
        };
        let mut left = if self.eat(".NOT.") {
            let operand = self.operators_from(NOT)?;
            apply(self, Operator::Not, vec![operand])
        } else if let Some(sign) = self.take_if(|it| b"+-".contains(&it)) {
            let operand = self.operators_from(least.max(SIGN + 1))?;
            match sign {
                b'-' => apply(self, Operator::Negate, vec![operand]),
                _ => self.in_brackets(operand, start),
            }
        } else {
            self.primary()?
        };
        let binds = |this: &mut Self| this.binary_operator().filter(|it| it.1 >= least);
        while let Some((operator, precedence)) = self.attempt(binds) {
            let right = self.operators_from(precedence + u8::from(precedence != POWER))?;
            left = apply(self, operator, vec![left, right]);
        }
        Ok(left)
    }

    fn in_brackets(&self, inside: Expr, start: usize) -> Expr {
        Expr {
            form: Form::Bracketed(inside.into()),
            span: self.since(start),
        }
    }

    fn primary(&mut self) -> Result<Expr> {
        let start = self.next_column();
        let form = match self.literal()? {
            Some(constant) => constant,
            None if self.sees("(") => self.bracketed(|this| {
                let first = this.expression()?;
                Ok(match this.eat(",") {
                    true => Form::Apply(Operator::Complex, vec![first, this.expression()?]),
                    false => Form::Bracketed(first.into()),
                })
            })?,
            None if self.peek().is_some_and(|it| it.is_ascii_alphabetic()) => {
                Form::Designator(self.designator()?)
            }
            None => return Err(self.expected("an operand")),
        };
        let span = self.since(start);
        Ok(Expr { form, span })
    }

    pub(super) fn designator(&mut self) -> Result<Designator> {
        let start = self.next_column();
        let mut designator = Designator::from(self.name()?);
        if self.eat("()") {
            designator.arguments = Some(Vec::new());
        }
        while self.sees("(") && designator.substring.is_none() {
            self.bracketed(|this| this.qualifier(&mut designator))?;
        }
        designator.span = self.since(start);
        Ok(designator)
    }

    /// Arguments or a substring. Only a colon tells them apart.
    fn qualifier(&mut self, designator: &mut Designator) -> Result<()> {
        let first = (!self.sees(":")).then(|| self.argument()).transpose()?;
        if designator.arguments.is_some() || self.sees(":") {
            self.expect(":")?;
            let last = (!self.sees(")")).then(|| self.expression()).transpose()?;
            designator.substring = Some([first, last].into());
            return Ok(());
        }
        let arguments = designator.arguments.insert(first.into_iter().collect());
        while self.eat(",") {
            arguments.push(self.argument()?);
        }
        Ok(())
    }

    fn argument(&mut self) -> Result<Expr> {
        if self.take_if(|it| b"*&".contains(&it)).is_none() {
            return self.expression();
        }
        let label = self.label()?;
        let (form, span) = (Form::Label(label), label.span);
        Ok(Expr { form, span })
    }

    pub(super) fn control(&mut self) -> Result<Control> {
        let variable = self.name()?;
        self.expect("=")?;
        let first = self.expression()?;
        self.expect(",")?;
        Ok(Control {
            variable,
            first,
            limit: self.expression()?,
            step: self.eat(",").then(|| self.expression()).transpose()?,
        })
    }

    /// An implied `DO`, or else what `single` reads.
    pub(super) fn item(&mut self, single: fn(&mut Self) -> Result<Expr>) -> Result<Item> {
        if !self.sees("(") {
            return single(self).map(Item::Single);
        }
        if let Some(expression) = self.attempt(|this| single(this).ok()) {
            return Ok(Item::Single(expression));
        }
        self.bracketed(|this| {
            let mut items = Vec::new();
            while items.is_empty() || this.clone().keyword().is_none() {
                items.push(this.item(single)?);
                this.expect(",")?;
            }
            Ok(Item::Loop(items, this.control()?.into()))
        })
    }
}
