//! Random statements.

use std::rc::Rc;

use ironmate_compiler::Target;

use super::Generator;
use crate::random::operators::{
    self, ARITHMETIC, arithmetic, below, cast, comparison, compound, literal,
};
use crate::random::tree::{Access, Expr, Node, Place, Step, attempt, block, only_if, read};
use crate::random::types::Type;

impl Generator {
    /// `nesting` is how many more levels of statements it may have inside.
    pub(super) fn statement(&mut self, nesting: u32) -> Node {
        self.allowance = self.allowance.saturating_sub(1);
        let kinds = if nesting == 0 || self.allowance == 0 {
            14
        } else {
            25
        };
        let special = match self.below(kinds) {
            0 | 1 => {
                let ty = self.small_type();
                Some(self.declare(ty))
            }
            2 | 3 => self.callee().and_then(|callee| self.call_and_keep(callee)),
            4 | 5 => self.escape(),
            6 => Some(self.print()),
            7 if self.target == Target::Cray => self.vector_block(),
            14..=17 => {
                let condition = self.expression(&Type::Bool, 3);
                let then = self.body(nesting - 1);
                let otherwise = if self.chance(50) {
                    self.body(nesting - 1)
                } else {
                    block(Vec::new())
                };
                Some(Rc::new(Expr::If(condition, then, otherwise)))
            }
            18 => Some(self.selection(|this| this.body(nesting - 1))),
            19..=21 => Some(self.for_loop(nesting - 1)),
            22 | 23 => Some(self.while_loop(nesting - 1)),
            24 => self.borrowing_block(nesting - 1),
            _ => None,
        };
        let statement = special.unwrap_or_else(|| self.assignment(3));
        self.optional(statement)
    }

    fn statements(&mut self, nesting: u32) -> Vec<Node> {
        let outer = self.scope.len();
        let statements = (0..=self.below(3))
            .map(|_| self.statement(nesting))
            .collect();
        self.scope.truncate(outer);
        statements
    }

    fn body(&mut self, nesting: u32) -> Node {
        block(self.statements(nesting))
    }

    pub(super) fn declare(&mut self, ty: Type) -> Node {
        let value = self.expression(&ty, 2);
        self.bind(ty, Access::Mutable, value)
    }

    pub(super) fn bind(&mut self, ty: Type, access: Access, value: Node) -> Node {
        let variable = self.variable(ty, access);
        self.scope.push(variable.clone());
        Rc::new(Expr::Let(variable, value))
    }

    pub(super) fn call_and_keep(&mut self, callee: usize) -> Option<Node> {
        let call = self.call(callee, 1)?;
        Some(self.bind(
            self.signatures[callee].result.clone(),
            Access::Mutable,
            call,
        ))
    }

    pub(super) fn assignment(&mut self, depth: u32) -> Node {
        let ty = self.small_type();
        let Some(place) = self.mutable_place(&ty) else {
            return self.print();
        };
        let (Type::Integer(integer), true) = (ty.clone(), self.chance(60)) else {
            return operators::assignment().updating(place, &[&self.expression(&ty, depth)]);
        };
        let (name, safe, value) = match self.below(6) {
            0 => (self.pick(&["<<", ">>"]), ">>", self.shift_count(integer, 1)),
            1 | 2 => (self.pick(&["+", "-"]), "^", literal(integer, 1)),
            _ => (self.pick(&ARITHMETIC), "^", self.expression(&ty, depth - 1)),
        };
        let [bold, safe] =
            [name, safe].map(|name| compound(integer, name).updating(place.clone(), &[&value]));
        attempt(bold, safe)
    }

    /// Prints a capital letter.
    fn print(&mut self) -> Node {
        let int = self.index_type();
        let number = below(int, 16, &self.expression(&int.into(), 1));
        Rc::new(Expr::PutChar(
            operators::binary(int, "+").of(&[&number, &literal(int, 65)]),
        ))
    }

    fn escape(&mut self) -> Option<Node> {
        let jump = if !self.loops.is_empty() && self.chance(85) {
            let label = self.pick(&self.loops.clone());
            if self.chance(50) {
                Expr::Break(label)
            } else {
                Expr::Continue(label)
            }
        } else if !self.is_in_main() && self.chance(50) {
            Expr::Return(self.expression(&self.signatures[self.function].result.clone(), 2))
        } else {
            return None;
        };
        Some(only_if(self.expression(&Type::Bool, 2), Rc::new(jump)))
    }

    fn for_loop(&mut self, nesting: u32) -> Node {
        let integer = if self.chance(70) {
            self.index_type()
        } else {
            self.integer_type()
        };
        let (low, high) = integer.range().into_inner();
        let (from, to) = match self.below(8) {
            0 => (literal(integer, high - 2), literal(integer, high)),
            1 => (literal(integer, low), literal(integer, low + 2)),
            2..=4 => (
                literal(integer, self.below(2) as i128),
                literal(integer, self.below(9) as i128),
            ),
            _ => [4, 8]
                .map(|limit| below(integer, limit, &self.expression(&integer.into(), 1)))
                .into(),
        };
        let counter = self.variable(integer.into(), Access::Immutable);
        self.scope.push(counter.clone());
        self.loops.push(counter.number);
        let body = self.body(nesting);
        self.loops.pop();
        self.scope.pop();
        Rc::new(Expr::For {
            counter,
            from,
            to,
            inclusive: self.chance(30),
            reversed: self.chance(25),
            body,
        })
    }

    /// A counter that nothing else may change ends it.
    fn while_loop(&mut self, nesting: u32) -> Node {
        let int = self.index_type();
        let mut counter = self.variable(int.into(), Access::Mutable);
        let (limit, step) = (1 + self.below(7) as i128, 1 + self.below(2) as i128);
        let (start, end, test, name) = self.pick(&[
            (0, limit, "<", "+"),
            (limit, 0, ">", "-"),
            (limit, 0, ">=", "-"),
        ]);
        let start = Rc::new(Expr::Let(counter.clone(), literal(int, start)));
        let label = counter.number;
        let mut goes_on = comparison(test).of(&[&read(&counter), &literal(int, end)]);
        let mut body = vec![compound(int, name).updating(&counter, &[&literal(int, step)])];

        counter.access = Access::Immutable;
        self.scope.push(counter);
        if self.chance(30) {
            goes_on = Rc::new(Expr::Lazy(true, goes_on, self.expression(&Type::Bool, 2)));
        }
        let condition = self.chance(60).then(|| goes_on.clone());
        if condition.is_none() {
            body.push(only_if(
                operators::negation().of(&[&goes_on]),
                Rc::new(Expr::Break(label)),
            ));
        }
        self.loops.push(label);
        body.extend(self.statements(nesting));
        self.loops.pop();
        self.scope.pop();
        block(vec![
            start,
            Rc::new(Expr::While {
                label,
                condition,
                body: block(body),
            }),
        ])
    }

    fn borrowing_block(&mut self, nesting: u32) -> Option<Node> {
        let ty = self.small_type();
        let place = self.mutable_place(&ty)?;
        Some(self.without(&place.root.clone(), |this| {
            let mut statements =
                vec![this.bind(ty, Access::Reference, Rc::new(Expr::Borrow(place)))];
            statements.extend(this.statements(nesting));
            block(statements)
        }))
    }

    /// A function's result, which depends on most of its variables, or in `main` on all of them.
    pub(super) fn digest(&mut self, result: &Type, statements: &mut Vec<Node>) -> Node {
        let Type::Integer(integer) = *result else {
            return self.expression(result, 3);
        };
        let widest = self.widest_signed();
        let sum = self.variable(widest.into(), Access::Mutable);
        statements.push(Rc::new(Expr::Let(sum.clone(), literal(widest, 0))));
        for variable in self.scope.clone() {
            let is_wanted = self.is_in_main() || variable.ty.words() <= 4 && self.chance(80);
            if is_wanted && variable.access != Access::Static {
                statements.push(self.absorb(
                    &Place::from(&sum),
                    Place::from(&variable),
                    &variable.ty,
                ));
            }
        }
        let mut value = read(&sum);
        if integer.bits() < widest.bits() {
            value = arithmetic(widest, "&", &value, &literal(widest, 0x7f_ffff));
        }
        cast(&widest.into(), integer, &value)
    }

    /// Mixes every word of a place into `sum`.
    fn absorb(&mut self, sum: &Place, place: Place, ty: &Type) -> Node {
        let further = |step| Place {
            path: [&place.path[..], &[step]].concat(),
            ..place.clone()
        };
        let statement = match ty {
            Type::Struct(_, fields) => {
                let fields = fields.iter().enumerate();
                block(
                    fields
                        .map(|(at, field)| self.absorb(sum, further(Step::Field(at)), field))
                        .collect(),
                )
            }
            Type::Table(element, length) => {
                let int = self.index_type();
                let counter = self.variable(int.into(), Access::Immutable);
                let body = block(vec![self.absorb(
                    sum,
                    further(Step::Index(read(&counter))),
                    element,
                )]);
                let (from, to) = (literal(int, 0), literal(int, *length as i128));
                Rc::new(Expr::For {
                    counter,
                    from,
                    to,
                    inclusive: false,
                    reversed: false,
                    body,
                })
            }
            _ => {
                let widest = self.widest_signed();
                operators::mixing(widest).updating(sum.clone(), &[&cast(ty, widest, &read(place))])
            }
        };
        self.optional(statement)
    }
}
