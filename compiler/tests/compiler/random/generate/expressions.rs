//! Random values and places.

use std::rc::Rc;

use proptest::prelude::Rng;

use super::Generator;
use crate::random::operators::{
    self, ARITHMETIC, COMPARISONS, METHODS, arithmetic, below, cast, comparison, literal,
};
use crate::random::tree::{Access, Arm, Expr, Node, Place, Step, Variable, attempt, read};
use crate::random::types::{Integer, Type};

/// Expressions at least this deep may have effects, and so cannot be indices.
const DEPTH_WITH_EFFECTS: u32 = 2;

impl Generator {
    /// A number that is more often at an edge than not.
    pub(super) fn number(&mut self, integer: Integer) -> i128 {
        let (low, high) = integer.range().into_inner();
        let power = 1 << self.below(high.ilog2() as usize + 1);
        let number = match self.below(8) {
            0 => self.pick(&[low, low + 1, high - 1, high, high / 2, high / 2 + 1]),
            1 => power,
            2 => self.pick(&[power - 1, power + 1, -power, -power - 1]),
            3 => self.random.next_u64().into(),
            4 => self.pick(&[0, 1, -1]),
            _ => self.below(24) as i128 - 4,
        };
        (number - low).rem_euclid(high - low + 1) + low
    }

    pub(super) fn constant(&mut self, ty: &Type) -> Node {
        match *ty {
            Type::Bool => operators::truth(self.chance(50)),
            Type::Integer(integer) => literal(integer, self.number(integer)),
            _ => self.aggregate(ty, Self::constant),
        }
    }

    fn aggregate(&mut self, ty: &Type, mut part: impl FnMut(&mut Self, &Type) -> Node) -> Node {
        let parts: Vec<Node> = match ty {
            Type::Table(element, length) if *length > 16 || self.chance(20) => {
                return operators::repeated(*length).of(&[&part(self, element)]);
            }
            Type::Table(element, length) => (0..*length).map(|_| part(self, element)).collect(),
            Type::Struct(_, fields) => fields.iter().map(|field| part(self, field)).collect(),
            _ => unreachable!("a scalar has no parts"),
        };
        operators::aggregate(ty, parts.len()).of(&Vec::from_iter(&parts))
    }

    pub(super) fn expression(&mut self, ty: &Type, depth: u32) -> Node {
        if depth == 0 || self.chance(15) {
            let place = self.chance(80).then(|| self.place(ty, |_| true)).flatten();
            return place.map_or_else(|| self.constant(ty), read);
        }
        let inner = depth - 1;
        match (self.below(24), ty) {
            (0, _) => {
                let condition = self.expression(&Type::Bool, inner);
                let [then, otherwise] = [(); 2]
                    .map(|()| Rc::new(Expr::Block(Vec::new(), Some(self.expression(ty, inner)))));
                Rc::new(Expr::If(condition, then, otherwise))
            }
            (1, _) if depth >= DEPTH_WITH_EFFECTS => self.selection(|this| this.expression(ty, 1)),
            (2, _) if depth >= DEPTH_WITH_EFFECTS => {
                let effect = self.assignment(1);
                Rc::new(Expr::Block(vec![effect], Some(self.expression(ty, inner))))
            }
            (3..=7, _) if depth >= DEPTH_WITH_EFFECTS => {
                let callee = self.callee();
                let call = callee.filter(|&callee| self.signatures[callee].result == *ty);
                call.and_then(|callee| self.call(callee, inner))
                    .unwrap_or_else(|| self.expression(ty, depth))
            }
            (_, Type::Bool) => self.condition(inner),
            (_, &Type::Integer(integer)) => self.calculation(integer, inner),
            (8..=12, _) => operators::zeroed(ty),
            _ => self.aggregate(ty, |this, part| this.expression(part, inner.min(1))),
        }
    }

    fn condition(&mut self, depth: u32) -> Node {
        let (ty, names): (_, &[_]) = match self.below(10) {
            0 => return operators::negation().of(&[&self.expression(&Type::Bool, depth)]),
            1..=3 if depth > 0 => {
                let [left, right] = [(); 2].map(|()| self.expression(&Type::Bool, depth));
                return Rc::new(Expr::Lazy(self.chance(50), left, right));
            }
            4 => (Type::Bool, &["&", "|", "^", "==", "!="]),
            _ => (self.integer_type().into(), &COMPARISONS),
        };
        let [left, right] = [(); 2].map(|()| self.expression(&ty, depth));
        comparison(self.pick(names)).of(&[&left, &right])
    }

    fn calculation(&mut self, integer: Integer, depth: u32) -> Node {
        let ty = Type::from(integer);
        if self.chance(15) {
            let from = if self.chance(25) {
                Type::Bool
            } else {
                self.integer_type().into()
            };
            return cast(&from, integer, &self.expression(&from, depth));
        }
        let left = self.expression(&ty, depth);
        match self.below(10) {
            0 => {
                let operators = operators::unary(integer, self.below(70) as u32);
                attempt(self.pick(&operators).of(&[&left]), left)
            }
            1 | 2 => {
                let name = self.pick(&["<<", ">>"]);
                arithmetic(integer, name, &left, &self.shift_count(integer, depth))
            }
            kind => {
                let name = if kind == 3 {
                    self.pick(&METHODS)
                } else {
                    self.pick(&ARITHMETIC)
                };
                let right = if self.chance(35) {
                    self.constant(&ty)
                } else {
                    self.expression(&ty, depth)
                };
                arithmetic(integer, name, &left, &right)
            }
        }
    }

    pub(super) fn shift_count(&mut self, shifted: Integer, depth: u32) -> Node {
        let (integer, width) = (self.integer_type(), shifted.bits() as usize);
        match self.below(3) {
            0 => literal(integer, self.below(4) as i128),
            1 => literal(integer, self.below(width) as i128),
            _ => below(integer, width, &self.expression(&integer.into(), depth)),
        }
    }

    /// A `match` on an integer.
    pub(super) fn selection(&mut self, mut body: impl FnMut(&mut Self) -> Node) -> Node {
        let integer = self.integer_type();
        let mut value = self.expression(&integer.into(), 1);
        if self.chance(50) {
            value = below(integer, 16, &value);
        }
        let arms = (0..=self.below(4)).map(|_| Arm {
            patterns: (0..=self.below(2)).map(|_| self.pattern(integer)).collect(),
            guard: self.chance(20).then(|| self.expression(&Type::Bool, 1)),
            body: body(self),
        });
        let arms = arms.collect();
        Rc::new(Expr::Match(value, arms, body(self)))
    }

    fn pattern(&mut self, integer: Integer) -> (i128, i128) {
        let one = self.number(integer);
        let other = if self.chance(30) {
            self.number(integer)
        } else {
            one
        };
        (one.min(other), one.max(other))
    }

    /// Somewhere of type `ty` in a variable that passes `allowed`.
    pub(super) fn place(
        &mut self,
        ty: &Type,
        allowed: impl Fn(&Variable) -> bool,
    ) -> Option<Place> {
        let mut roots = self.scope.clone();
        roots.retain(|root| root.ty.holds(ty) && allowed(root));
        let mut place = Place::from(&(!roots.is_empty()).then(|| self.pick(&roots))?);
        let mut reached = place.root.ty.clone();
        while reached != *ty {
            reached = match reached {
                Type::Struct(_, fields) => {
                    let numbers =
                        Vec::from_iter((0..fields.len()).filter(|&at| fields[at].holds(ty)));
                    let number = self.pick(&numbers);
                    place.path.push(Step::Field(number));
                    fields[number].clone()
                }
                Type::Table(element, length) => {
                    place.path.push(Step::Index(
                        self.without(&place.root, |this| this.index(length)),
                    ));
                    Type::clone(&element)
                }
                _ => unreachable!("a scalar has no parts"),
            };
        }
        Some(place)
    }

    pub(super) fn mutable_place(&mut self, ty: &Type) -> Option<Place> {
        self.place(ty, |root| {
            matches!(root.access, Access::Mutable | Access::Reference)
        })
    }

    /// Most often a recent variable, such as a loop's, give or take a little.
    pub(super) fn index(&mut self, length: usize) -> Node {
        let int = self.index_type();
        let recent = self
            .scope
            .iter()
            .rfind(|variable| variable.ty == int.into())
            .map(read);
        let index = match (self.below(10), recent) {
            (0..=2, Some(recent)) => recent,
            (3, Some(recent)) => arithmetic(int, self.pick(&["+", "-"]), &recent, &literal(int, 1)),
            (4 | 5, _) => self.expression(&int.into(), DEPTH_WITH_EFFECTS - 1),
            _ => return literal(int, self.below(length) as i128),
        };
        below(int, length, &index)
    }

    /// Generates something with a variable out of sight, as it is while it is borrowed.
    pub(super) fn without<T>(
        &mut self,
        borrowed: &Variable,
        generate: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let scope = self.scope.clone();
        self.scope
            .retain(|variable| variable.number != borrowed.number);
        let generated = generate(self);
        self.scope = scope;
        generated
    }

    pub(super) fn callee(&mut self) -> Option<usize> {
        let last = self.signatures.len() - 1;
        let first = match self.may_recurse || self.is_in_main() {
            true => 0,
            false => self.function + 1,
        };
        (first < last).then(|| first + self.below(last - first))
    }

    /// `None` if there is nothing to lend to a reference parameter.
    pub(super) fn call(&mut self, callee: usize, depth: u32) -> Option<Node> {
        let parameters = self.signatures[callee].parameters[1..].to_vec();
        let by_value =
            parameters.partition_point(|parameter| parameter.access != Access::Reference);
        let mut arguments = vec![self.depth_argument()];
        let depth = if by_value > 3 { 0 } else { depth };
        arguments.extend(
            parameters[..by_value]
                .iter()
                .map(|parameter| self.expression(&parameter.ty, depth)),
        );
        arguments.extend(self.lend(&parameters[by_value..])?);
        Some(Rc::new(Expr::Call(callee, arguments)))
    }

    fn lend(&mut self, parameters: &[Variable]) -> Option<Vec<Node>> {
        let Some((last, others)) = parameters.split_last() else {
            return Some(Vec::new());
        };
        let place = self.mutable_place(&last.ty)?;
        let mut arguments = self.without(&place.root, |this| this.lend(others))?;
        arguments.push(Rc::new(Expr::Borrow(place)));
        Some(arguments)
    }
}
