//! Makes up a program from a seed.
//!
//! Nothing here avoids overflow or a bad index by caution. Each risky operation is an attempt with
//! a fallback, and evaluating the program shows which can stay as they are.

mod expressions;
mod statements;
mod vectors;

use std::cell::Cell;
use std::rc::Rc;

use ironmate_compiler::Target;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::random::operators::{arithmetic, comparison, literal};
use crate::random::tree::{Access, Expr, Function, Node, Program, Variable, only_if, read};
use crate::random::types::{Integer, Type};

/// What a caller needs to know of a function.
struct Signature {
    /// The first says how much deeper calls may recurse. References come last.
    parameters: Vec<Variable>,
    result: Type,
}

struct Generator {
    random: TestRng,
    target: Target,
    structs: Vec<Type>,
    signatures: Vec<Signature>,
    /// The number of the function in hand.
    function: usize,
    /// Whether that may call itself and those before it.
    may_recurse: bool,
    scope: Vec<Variable>,
    /// The labels of the loops that can be left from here.
    loops: Vec<usize>,
    variables: usize,
    switches: Vec<Rc<Cell<bool>>>,
    /// How many more statements the function in hand may have.
    allowance: usize,
}

/// `size` is the number of statements in a typical function.
pub fn program(target: Target, seed: u64, size: usize) -> Program {
    let mut generator = Generator {
        random: TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4)),
        target,
        structs: Vec::new(),
        signatures: Vec::new(),
        function: 0,
        may_recurse: false,
        scope: Vec::new(),
        loops: Vec::new(),
        variables: 0,
        switches: Vec::new(),
        allowance: 0,
    };
    generator.program(size)
}

impl Generator {
    fn program(&mut self, size: usize) -> Program {
        let state = self.state_type();
        let mut statics = Vec::new();
        for _ in 0..2 {
            let ty = self.table_type();
            statics.push((
                self.variable(ty.clone(), Access::Static),
                self.constant(&ty),
            ));
        }
        for _ in 0..self.below(size.min(5) + 1) {
            let signature = self.signature(&state);
            self.signatures.push(signature);
        }
        let result = Type::from(self.widest_signed());
        self.signatures.push(Signature {
            parameters: Vec::new(),
            result,
        });

        let mut functions = Vec::new();
        for number in 0..self.signatures.len() {
            self.scope = statics
                .iter()
                .map(|(variable, _)| variable.clone())
                .collect();
            self.function = number;
            self.allowance = 1 + self.below(2 * size);
            functions.push(self.function(&state));
        }
        let preamble = if self.target == Target::Cray {
            vectors::PREAMBLE
        } else {
            ""
        };
        Program {
            structs: self.structs.clone(),
            statics,
            functions,
            switches: self.switches.clone(),
            mistakes: Default::default(),
            preamble,
        }
    }

    /// The struct that `main` owns, with the smaller ones that it is made of.
    fn state_type(&mut self) -> Type {
        for _ in 0..3 {
            let fields = (0..=self.below(3)).map(|_| self.small_type()).collect();
            self.structs.push(Type::Struct(self.structs.len(), fields));
        }
        let mut fields: Vec<_> = (0..4).map(|_| self.small_type()).collect();
        fields.extend([
            self.table_type(),
            self.index_type().into(),
            self.table_type(),
        ]);
        if self.target == Target::Cray {
            fields.extend([vectors::table_type(), vectors::table_type()]);
        }
        let state = Type::Struct(self.structs.len(), fields.into());
        self.structs.push(state.clone());
        state
    }

    fn signature(&mut self, state: &Type) -> Signature {
        let mut parameters = vec![self.variable(self.index_type().into(), Access::Immutable)];
        let most = self.pick(&[3, 3, 12]);
        for _ in 0..self.below(most) {
            let (ty, access) = (
                self.small_type(),
                self.pick(&[Access::Immutable, Access::Mutable]),
            );
            parameters.push(self.variable(ty, access));
        }
        if self.chance(40) {
            let ty = self.small_type();
            parameters.push(self.variable(ty, Access::Reference));
        }
        if self.chance(70) {
            parameters.push(self.variable(state.clone(), Access::Reference));
        }
        Signature {
            parameters,
            result: self.small_type(),
        }
    }

    fn is_in_main(&self) -> bool {
        self.function + 1 == self.signatures.len()
    }

    fn function(&mut self, state: &Type) -> Function {
        let Signature { parameters, result } = &self.signatures[self.function];
        let (parameters, result) = (parameters.clone(), result.clone());
        self.scope.extend(parameters.iter().cloned());
        self.may_recurse = false;
        let mut statements = Vec::new();
        let mut attribute = "";
        if let Some(depth) = parameters.first() {
            attribute = self.pick(&["", "", "#[inline(never)]\n", "#[inline(always)]\n"]);
            if self.chance(40) {
                let is_deep = comparison("<=").of(&[&read(depth), &literal(self.index_type(), 0)]);
                let result = self.expression(&result, 0);
                statements.push(only_if(is_deep, Rc::new(Expr::Return(result))));
                self.may_recurse = true;
            }
        } else {
            statements.push(self.declare(state.clone()));
        }

        // Variables that are all wanted at the end keep registers busy.
        let most = self.pick(&[3, 5, 16]);
        for _ in 0..self.below(most) {
            let ty = self.small_type();
            statements.push(self.declare(ty));
        }
        if self.is_in_main() {
            for callee in 0..self.function {
                statements.extend(self.call_and_keep(callee));
            }
        }
        while self.allowance > 0 {
            statements.push(self.statement(3));
        }
        let value = self.digest(&result, &mut statements);
        let body = Rc::new(Expr::Block(statements, Some(value)));
        Function {
            attribute,
            parameters,
            result,
            body,
        }
    }

    /// What a callee is given as its first argument.
    fn depth_argument(&mut self) -> Node {
        let int = self.index_type();
        match self.signatures[self.function].parameters.first() {
            Some(depth) => arithmetic(
                int,
                "-",
                &read(depth),
                &literal(int, self.may_recurse.into()),
            ),
            None => literal(int, 1 + self.below(3) as i128),
        }
    }

    fn optional(&mut self, statement: Node) -> Node {
        if matches!(*statement, Expr::Let(..)) {
            return statement;
        }
        let switch = Rc::new(Cell::new(true));
        self.switches.push(Rc::clone(&switch));
        Rc::new(Expr::Optional(switch, statement))
    }

    fn variable(&mut self, ty: Type, access: Access) -> Variable {
        self.variables += 1;
        Variable {
            number: self.variables,
            ty,
            access,
        }
    }

    fn index_type(&self) -> Integer {
        if self.target == Target::Nova {
            Integer::I16
        } else {
            Integer::I32
        }
    }

    fn widest_signed(&self) -> Integer {
        if self.target == Target::Nova {
            Integer::I16
        } else {
            Integer::I64
        }
    }

    fn integer_type(&mut self) -> Integer {
        match self.target {
            Target::Nova => self.pick(&[Integer::I16, Integer::I16, Integer::U16]),
            Target::Cray => self.pick(&[Integer::I32, Integer::I32, Integer::I64, Integer::U64]),
        }
    }

    /// A type that is cheap to copy.
    fn small_type(&mut self) -> Type {
        match self.below(12) {
            0 => Type::Bool,
            1 => Type::Table(Rc::new(self.integer_type().into()), 2 + self.below(3)),
            2 | 3 if !self.structs.is_empty() => {
                let number = self.below(self.structs.len().min(3));
                self.structs[number].clone()
            }
            _ => self.integer_type().into(),
        }
    }

    fn table_type(&mut self) -> Type {
        let element = self.small_type();
        let length = if element.words() > 2 {
            self.pick(&[2, 3, 4])
        } else {
            self.pick(&[4, 8, 11])
        };
        Type::Table(Rc::new(element), length)
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.random.next_u64() % limit as u64) as usize
    }

    fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}
