//! The comparisons of `IFE`, `IFC` and `ERRIF`.

use std::cmp::Ordering;

use super::{Expression, Scope, Value};
use crate::assembler::Problem;

/// Whether an order meets a relation.
#[derive(Clone, Copy)]
pub struct Relation(fn(Ordering) -> bool);

impl Relation {
    /// Reads `,EQ,` or the like from the front of `text`.
    pub fn parse(text: &str) -> Result<(Self, &str), Problem> {
        let usage = || Problem::usage("a comparison", "EQ, NE, LT, LE, GT or GE between commas");
        let parts = text.strip_prefix(',').and_then(|text| text.split_once(','));
        let (name, rest) = parts.ok_or_else(usage)?;
        let test = match name.to_ascii_uppercase().as_str() {
            "EQ" => Ordering::is_eq,
            "NE" => Ordering::is_ne,
            "LT" => Ordering::is_lt,
            "LE" => Ordering::is_le,
            "GT" => Ordering::is_gt,
            "GE" => Ordering::is_ge,
            _ => return Err(usage()),
        };
        Ok((Self(test), rest))
    }

    pub fn holds<T: Ord>(self, left: &T, right: &T) -> bool {
        self.0(left.cmp(right))
    }
}

/// `left,relation,right`
pub struct Comparison {
    pub sides: [Expression; 2],
    relation: Relation,
}

impl Comparison {
    /// Reads one from the front of `text`, and returns the rest too.
    pub fn parse<'t>(text: &'t str, scope: Scope) -> Result<(Self, &'t str), Problem> {
        let (left, rest) = Expression::parse(text, scope)?;
        let (relation, rest) = Relation::parse(rest)?;
        let (right, rest) = Expression::parse(rest, scope)?;
        let sides = [left, right];
        Ok((Self { sides, relation }, rest))
    }

    pub fn holds(
        &self,
        evaluate: impl Fn(&Expression) -> Result<Value, Problem>,
    ) -> Result<bool, Problem> {
        let [left, right] = &self.sides;
        let (left, right) = evaluate(left)?.comparable(evaluate(right)?)?;
        Ok(self.relation.holds(&left, &right))
    }
}
