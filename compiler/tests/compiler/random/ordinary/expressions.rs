//! Random expressions and patterns. In a template, `$T` is the type wanted, and each of `$a`, `$i`,
//! `$b` and `$n` is a fresh operand: of that type, of some integer type, a `bool`, and a `u8`.

use super::generate::Generator;
use super::types::Type;

const INTEGER: &[&str] = &[
    "$a.wrapping_add($a)",
    "$a.wrapping_sub($a)",
    "$a.wrapping_mul($a)",
    "$a.wrapping_div($a | 1)",
    "$a.wrapping_rem($a | 1)",
    "$a.wrapping_neg()",
    "$a.wrapping_shl($n as u32)",
    "$a.wrapping_shr($i as u32)",
    "$a.rotate_left($n as u32)",
    "$a.rotate_right(5)",
    "$a.saturating_add($a)",
    "$a.saturating_sub($a)",
    "$a.saturating_mul($a)",
    "($a & $a)",
    "($a | $a)",
    "($a ^ !$a)",
    "($a << 3 ^ $a >> 7)",
    "($a / 4 + $a % 8)",
    "($a / 3 - $a / 7 % 1)",
    "($a % 11 * ($a % 11))",
    "($i as $T)",
    "($b as $T)",
    "(($n as usize * 3 % 200) as $T)",
    "(($i.count_ones() + $i.leading_zeros()) as $T)",
    "($i.trailing_zeros() as $T)",
    "($a.abs_diff($a) as $T)",
];

const BOOL: &[&str] = &[
    "($b && $b)",
    "($b || !$b)",
    "($b ^ $b)",
    "$i.checked_mul(77).is_some()",
];

/// For any type, outside a `const fn`.
const GENERIC: &[&str] = &[
    "$a.max($a)",
    "[$a, $a].choose($n)",
    "(Pair { low: $a, high: $a }).choose($n)",
    "last_of(&[$a, $a][$b as usize..], $a)",
    "$b.then_some($a).unwrap_or($a)",
    "[$a, $a].into_iter().min().unwrap()",
];

impl Generator {
    pub fn expression(&mut self, ty: &Type, depth: u32) -> String {
        let variables = Vec::from_iter(
            self.scope
                .iter()
                .filter(|it| it.ty == *ty)
                .map(|it| it.name.clone()),
        );
        if depth == 0 || self.below(5) == 0 {
            return match variables.is_empty() || self.below(5) == 0 {
                true => self.construction(ty, 0),
                false => self.pick(&variables),
            };
        }
        let (depth, other) = (depth - 1, self.any_type());
        let called = self.functions.iter().find(|it| it.2 == *ty).cloned();
        match (self.below(10), ty, called) {
            (0, ..) => self.filled("(if $b { $a } else { $a })", ty, depth),
            (1, ..) => self.choice(&other, ty, depth),
            (2, ..) if !self.is_constant => self.one_of(GENERIC, ty, depth),
            (3, _, Some((name, types, _))) => {
                let arguments = Vec::from_iter(types.iter().map(|ty| self.expression(ty, depth)));
                format!("{name}({})", arguments.join(", "))
            }
            (_, Type::Integer(_), _) => self.one_of(INTEGER, ty, depth),
            (..6, Type::Bool, _) => self.one_of(BOOL, ty, depth),
            (_, Type::Bool, _) => {
                let compared = if self.is_constant {
                    self.integer_type()
                } else {
                    other
                };
                self.one_of(
                    &["($a == $a)", "($a != $a)", "($a < $a)", "($a >= $a)"],
                    &compared,
                    depth,
                )
            }
            (..6, Type::Pair(_), _) if !self.is_constant => self.filled("($a | $a)", ty, depth),
            (6, Type::Pair(inner), _) if !self.is_constant => {
                let pair = self.filled("both(Ok($a), $b.then_some($a).ok_or($n))", inner, depth);
                format!("{pair}.unwrap_or({})", self.expression(ty, depth))
            }
            _ => self.construction(ty, depth),
        }
    }

    fn one_of(&mut self, templates: &[&str], ty: &Type, depth: u32) -> String {
        let template = self.pick(templates);
        self.filled(template, ty, depth)
    }

    pub fn filled(&mut self, template: &str, ty: &Type, depth: u32) -> String {
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let integer = self.integer_type();
            text += &match &piece[..1] {
                "T" => ty.to_string(),
                "a" => self.expression(ty, depth),
                "i" => self.expression(&integer, depth),
                "b" => self.expression(&Type::Bool, depth),
                _ => self.expression(&Type::Integer("u8"), depth),
            };
            text += &piece[1..];
        }
        text
    }

    fn construction(&mut self, ty: &Type, depth: u32) -> String {
        match ty {
            Type::Bool => self.pick(&["true", "false"]).to_owned(),
            Type::Str => self
                .pick(&["\"\"", "\"a\"", "\"ab\"", "\"rook\\n\""])
                .to_owned(),
            Type::Integer(name) => match self.below(6) {
                0 => format!("{name}::{}", self.pick(&["MIN", "MAX"])),
                1 | 2 => format!("({}u64 as {name})", self.bits() >> self.below(64)),
                3 => format!("(-{}i64 as {name})", self.below(300)),
                _ => format!("{}{name}", self.below(10)),
            },
            Type::Tuple(first, second) => {
                format!(
                    "({}, {})",
                    self.expression(first, depth),
                    self.expression(second, depth)
                )
            }
            Type::Array(element, length) if self.below(3) == 0 => {
                format!("[{}; {length}]", self.expression(element, depth))
            }
            Type::Array(element, length) => {
                self.filled(&format!("[{}]", "$a, ".repeat(*length)), element, depth)
            }
            Type::Option(inner) => {
                self.one_of(&["Some($a)", "Some($a)", "None::<$T>"], inner, depth)
            }
            Type::Pair(inner) => self.filled("(Pair { high: $a, low: $a })", inner, depth),
            Type::Enum(_, fields) => match self.below(3) {
                0 => format!("{ty}::A"),
                1 => format!("{ty}::B({})", self.expression(&fields[0], depth)),
                _ => {
                    let [x, y] = [1, 2].map(|at| self.expression(&fields[at], depth));
                    format!("({ty}::C {{ x: {x}, y: {y} }})")
                }
            },
        }
    }

    /// A `match` on a value of type `subject`.
    fn choice(&mut self, subject: &Type, ty: &Type, depth: u32) -> String {
        let mut text = format!("(match {} {{ ", self.expression(subject, depth));
        for _ in 0..=self.below(2) {
            text += &self.scoped(|this| {
                let pattern = this.pattern(subject, 2);
                let rest = this.one_of(&["=> $a, ", "=> $a, ", "if $b => $a, "], ty, depth);
                format!("{pattern} {rest}")
            });
        }
        text + &self.filled("_ => $a })", ty, depth)
    }

    /// A pattern, whose variables are declared.
    pub fn pattern(&mut self, ty: &Type, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match ty {
            _ if depth == 0 && self.below(3) > 0 => self.declare(ty, false),
            Type::Bool => self.pick(&["true", "false", "_"]).to_owned(),
            Type::Str if self.is_constant => "_".to_owned(),
            Type::Str => self.pick(&["\"a\"", "(\"\" | \"ab\")"]).to_owned(),
            Type::Integer(_) => {
                let values = self.pick(&["0..=5", "(1 | 3 | 100..)", "..50"]);
                format!("{} @ ({values})", self.declare(ty, false))
            }
            Type::Tuple(first, second) => {
                format!(
                    "({}, {})",
                    self.pattern(first, inner),
                    self.pattern(second, inner)
                )
            }
            Type::Array(element, _) if self.below(2) == 0 => {
                format!("[{}, ..]", self.pattern(element, inner))
            }
            Type::Array(element, _) => format!("[.., {}]", self.pattern(element, inner)),
            Type::Option(value) => format!("Some({})", self.pattern(value, inner)),
            Type::Pair(value) => {
                let name = self.declare(value, false);
                format!("(Pair {{ low: {name}, high: 0..9 }} | Pair {{ high: {name}, .. }})")
            }
            Type::Enum(_, fields) => match self.below(3) {
                0 => format!("({ty}::A | {ty}::C {{ .. }})"),
                1 => format!("{ty}::B({})", self.pattern(&fields[0], inner)),
                _ => {
                    let [x, y] = [1, 2].map(|at| self.pattern(&fields[at], inner));
                    format!("{ty}::C {{ y: {y}, x: {x} }}")
                }
            },
        }
    }
}
