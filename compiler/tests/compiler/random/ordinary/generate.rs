//! Makes up a program from a seed. No operation that it writes can panic.

use std::rc::Rc;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::types::Type;

const PREAMBLE: &str = "\
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Pair<T> { low: T, high: T }
impl<T: Ord> std::ops::BitOr for Pair<T> {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Pair { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}
trait Choose: Sized {
    type Item;
    const OFFSET: usize = 1;
    fn at(self, index: usize) -> Self::Item;
    fn choose(self, key: u8) -> Self::Item { self.at(key as usize + Self::OFFSET) }
}
impl<T: Copy, const N: usize> Choose for [T; N] {
    type Item = T;
    fn at(self, index: usize) -> T { self[index % N] }
}
impl<T> Choose for Pair<T> {
    type Item = T;
    const OFFSET: usize = 2;
    fn at(self, index: usize) -> T { if index % 2 == 0 { self.low } else { self.high } }
}
fn last_of<T: Copy>(items: &[T], otherwise: T) -> T {
    match items { [] => otherwise, [first, rest @ ..] => last_of(rest, *first) }
}
fn both<T, E>(one: Result<T, E>, other: Result<T, E>) -> Result<Pair<T>, E> {
    Ok(Pair { low: one?, high: other? })
}
";

const INTEGERS: [&str; 8] = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64"];

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub is_mutable: bool,
}

pub struct Generator {
    random: TestRng,
    /// The few types of one program, so that its values meet. Each is made of earlier ones.
    pub types: Vec<Type>,
    pub scope: Vec<Variable>,
    /// The name, the parameters and the result of each function so far.
    pub functions: Vec<(String, Vec<Type>, Type)>,
    /// Whether the code in hand must keep to what a `const fn` may do.
    pub is_constant: bool,
    names: usize,
}

pub fn program(seed: u64) -> String {
    let mut generator = Generator {
        random: TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4)),
        types: vec![Type::Bool, Type::Str, Type::Integer("u8")],
        scope: Vec::new(),
        functions: Vec::new(),
        is_constant: true,
        names: 0,
    };
    let mut source = PREAMBLE.to_owned() + &generator.declare_types(seed as usize);
    source += &generator.function("const fn");
    let (name, parameters, result) = generator.functions[0].clone();
    let arguments = Vec::from_iter(parameters.iter().map(|ty| generator.expression(ty, 1)));
    source += &format!(
        "static KNOWN: {result} = {name}({});\n",
        arguments.join(", ")
    );
    generator.is_constant = false;
    source += &generator.function("fn");
    generator.scope.push(Variable {
        name: "KNOWN".to_owned(),
        ty: result,
        is_mutable: false,
    });
    let body = generator.statements(7, 2);
    let shown = generator
        .scope
        .iter()
        .map(|it| format!("println!(\"{{:?}}\", {});\n", it.name));
    format!(
        "{source}pub fn main() {{\n{body}{}}}\n",
        String::from_iter(shown)
    )
}

impl Generator {
    pub fn below(&mut self, limit: usize) -> usize {
        self.bits() as usize % limit
    }

    pub fn bits(&mut self) -> u64 {
        self.random.next_u64()
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn any_type(&mut self) -> Type {
        self.pick(&self.types.clone())
    }

    pub fn type_that(&mut self, test: impl Fn(&Type) -> bool) -> Type {
        self.pick(&Vec::from_iter(
            self.types.iter().filter(|ty| test(ty)).cloned(),
        ))
    }

    pub fn integer_type(&mut self) -> Type {
        self.type_that(|ty| matches!(ty, Type::Integer(_)))
    }

    pub fn declare(&mut self, ty: &Type, is_mutable: bool) -> String {
        self.names += 1;
        let (name, ty) = (format!("v{}", self.names), ty.clone());
        self.scope.push(Variable {
            name: name.clone(),
            ty,
            is_mutable,
        });
        name
    }

    /// Runs `write`, and forgets the variables that it declares.
    pub fn scoped(&mut self, write: impl FnOnce(&mut Self) -> String) -> String {
        let outer = self.scope.len();
        let text = write(self);
        self.scope.truncate(outer);
        text
    }

    /// Chooses the types, with one of each kind, and returns the definition of the enum.
    fn declare_types(&mut self, seed: usize) -> String {
        for name in [INTEGERS[seed % INTEGERS.len()], self.pick(&INTEGERS)] {
            self.types.push(Type::Integer(name));
        }
        let (first, second) = (self.integer_type().into(), self.any_type().into());
        self.types.push(Type::Tuple(first, second));
        let inner = self.any_type().into();
        self.types.push(Type::Option(inner));
        let fields = [self.any_type(), self.integer_type(), self.any_type()];
        let [b, x, y] = &fields;
        let definition = format!(
            "#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]\n\
             enum E0 {{ A, B({b}), C {{ x: {x}, y: {y} }} }}\n"
        );
        self.types.push(Type::Enum(0, Rc::new(fields)));
        let (inner, element, length) = (
            self.integer_type().into(),
            self.any_type().into(),
            1 + self.below(4),
        );
        self.types
            .extend([Type::Pair(inner), Type::Array(element, length)]);
        definition
    }

    fn function(&mut self, keyword: &str) -> String {
        let (name, result) = (format!("f{}", self.functions.len()), self.any_type());
        let types = vec![self.integer_type(), self.any_type()];
        let text = self.scoped(|this| {
            let parameters = types
                .iter()
                .map(|ty| format!("mut {}: {ty}", this.declare(ty, true)));
            let parameters = Vec::from_iter(parameters).join(", ");
            let (ty, value) = (this.any_type(), this.expression(&result, 1));
            let (subject, pattern) = (this.expression(&ty, 1), this.pattern(&ty, 1));
            let exit = format!("let {pattern} = ({subject}) else {{ return {value} }};\n");
            let (body, tail) = (this.statements(3, 1), this.expression(&result, 2));
            format!("{keyword} {name}({parameters}) -> {result} {{\n{exit}{body}{tail}\n}}\n")
        });
        self.functions.push((name, types, result));
        text
    }
}
