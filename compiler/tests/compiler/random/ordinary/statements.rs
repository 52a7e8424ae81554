//! Random statements.

use super::generate::{Generator, Variable};
use super::types::Type;

/// What may follow an iterator of known length, and leave its items' type alone.
const ADAPTORS: &[&str] = &[
    "",
    ".rev()",
    ".step_by(2)",
    ".skip(1)",
    ".take(2).rev()",
    ".step_by(3).rev()",
];

/// Statements on the array `$v`, whose elements are `$a`.
const ON_ARRAYS: &[&str] = &[
    "$v.reverse();",
    "$v.sort();",
    "$v.rotate_left(1);",
    "$v[$b as usize..].fill($a);",
    "{ let at = $n as usize % $v.len(); $v.swap(0, at); }",
    "{ let value = $a; for item in &mut $v { *item = value.min(*item); } }",
    "{ let value = $a; if let Some(item) = $v.get_mut(2) { *item = value; } }",
    "{ let value = $a; println!(\"{:?}\", $v.iter().position(|item| *item > value)); }",
];

impl Generator {
    pub fn statements(&mut self, count: usize, depth: u32) -> String {
        (0..count).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        let (ty, mutable) = (
            self.any_type(),
            Vec::from_iter(self.scope.iter().filter(|it| it.is_mutable).cloned()),
        );
        let target = (!mutable.is_empty()).then(|| self.pick(&mutable));
        match (self.below(10), target) {
            (0 | 1, Some(target)) => self.change(&target),
            (2, _) if depth > 0 => self.scoped(|this| {
                let (subject, pattern) = (this.expression(&ty, 1), this.pattern(&ty, 2));
                format!(
                    "if let {pattern} = {subject} {{\n{}}}",
                    this.statements(2, depth - 1)
                )
            }),
            (3, _) if depth > 0 => self.scoped(|this| {
                let (ty, count) = (Type::Integer("u8"), this.below(4));
                let name = this.declare(&ty, false);
                let body = this.statements(2, depth - 1);
                format!(
                    "{{ let mut left = {count}u8; while let Some({name}) = left.checked_sub(1) {{\n\
                     left = {name};\n{body}}} }}"
                )
            }),
            (4 | 5, _) if depth > 0 && !self.is_constant => {
                self.scoped(|this| this.for_loop(depth))
            }
            (6, _) if !self.is_constant => {
                let template = "println!(\"{:?} {:>5} {:#x}\", $a, $i, $i);";
                self.filled(template, &ty, 2)
            }
            _ => {
                let value = self.expression(&ty, 2);
                format!("let mut {}: {ty} = {value};", self.declare(&ty, true))
            }
        }
    }

    fn change(&mut self, Variable { name, ty, .. }: &Variable) -> String {
        // What the operands say must not depend on the variable, which is borrowed meanwhile.
        let whole = self.scope.clone();
        let (template, ty) = match ty {
            Type::Array(element, _) if !self.is_constant => {
                self.scope.retain(|it| it.name != *name);
                (self.pick(ON_ARRAYS), &**element)
            }
            Type::Array(element, _) => ("$v[0] = $a;", &**element),
            Type::Tuple(first, _) => ("$v.0 ^= $a;", &**first),
            Type::Pair(inner) => ("($v.high, $v.low) = ($v.low, $a);", &**inner),
            Type::Option(inner) => (
                "{ let value = $a; if let Some(it) = &mut $v { *it = value; } }",
                &**inner,
            ),
            _ if self.is_constant => ("$v = $a;", ty),
            _ => (
                self.pick(&["$v = $a;", "{ let value = $a; (|it| $v = it)(value); }"]),
                ty,
            ),
        };
        let statement = self.filled(&template.replace("$v", name), ty, 2);
        self.scope = whole;
        statement
    }

    fn for_loop(&mut self, depth: u32) -> String {
        let (array, byte) = (
            self.type_that(|ty| matches!(ty, Type::Array(..))),
            Type::Integer("u8"),
        );
        let (mut source, ty) = match (self.below(4), &array) {
            (0, Type::Array(element, _)) => (
                self.filled("{ $a }.iter().copied()", &array, 1),
                (**element).clone(),
            ),
            (1, Type::Array(element, _)) => (
                self.filled("$a.into_iter()", &array, 1),
                (**element).clone(),
            ),
            (2, _) => (self.filled("$a.bytes()", &Type::Str, 1), byte.clone()),
            _ => (self.filled("($a | 250..=255)", &byte, 1), byte.clone()),
        };
        source += self.pick(ADAPTORS);
        let item = self.declare(&ty, false);
        let (pattern, suffix, first) = match self.below(3) {
            0 => (
                format!("(at, {item})"),
                ".enumerate()",
                "print!(\"{at}:\");",
            ),
            1 => (
                format!("({item}, letter)"),
                ".zip(\"xyz\".chars())",
                "print!(\"{letter}\");",
            ),
            _ => (item.clone(), "", ""),
        };
        let (exit, body) = (
            self.filled("if $b { continue }", &ty, 1),
            self.statements(2, depth - 1),
        );
        format!(
            "for {pattern} in ({source}){suffix} {{\n{first} println!(\"{{{item}:?}}\"); {exit}\n{body}}}"
        )
    }
}
