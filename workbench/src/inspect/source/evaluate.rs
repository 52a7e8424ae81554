//! Expressions in Rust's syntax, over the variables of a frame.

use std::cmp::Ordering;

use ironmate_compiler::debug_info::Form;
use syn::{BinOp, Expr, Lit, Member, RangeLimits, UnOp};

use super::value::{Absence, Value};
use super::{Frame, View};
use crate::inspect::symbols::ends_with;
use crate::inspect::{InspectError, Result, usage};

/// The parser recurses on signs and keywords, so these bound its depth.
const MOST_CHARACTERS: usize = 256;
const MOST_SIGNS: usize = 64;

const SUBSET: &str =
    "an expression may have names, literals, fields, indices, ranges, `.len()`, `as` and operators";

/// An expression, with the text that it was typed as.
pub(in crate::inspect) struct Expression {
    pub text: String,
    syntax: Box<Expr>,
}

impl Expression {
    pub fn parse(text: &str) -> Result<Self> {
        let signs = text.chars().filter(char::is_ascii_punctuation).count();
        if text.len() > MOST_CHARACTERS || signs > MOST_SIGNS {
            return usage(format!(
                "an expression has at most {MOST_CHARACTERS} characters, of which {MOST_SIGNS} may be signs"
            ));
        }
        match syn::parse_str(text) {
            Ok(syntax) => Ok(Self {
                text: text.to_owned(),
                syntax: Box::new(syntax),
            }),
            Err(error) => usage(format!("`{text}` is not an expression: {error}")),
        }
    }
}

/// What the names in an expression mean.
pub(in crate::inspect) struct Scope<'a> {
    pub view: View<'a>,
    pub frame: Option<Frame<'a>>,
    /// The contents of a register or of a labelled word, for a name that the source lacks.
    pub machine_value: &'a dyn Fn(&str) -> Option<i128>,
}

fn absent(absence: Absence) -> InspectError {
    InspectError::Usage(format!("the value is {absence}"))
}

impl Scope<'_> {
    pub fn evaluate(&self, expression: &Expression) -> Result<Value> {
        self.value(&expression.syntax)
    }

    pub fn holds(&self, condition: &Expression) -> Result<bool> {
        self.truth(&condition.syntax)
    }

    /// The address and the length of what an expression names in memory, behind any references.
    pub fn extent(&self, expression: &Expression) -> Option<(u32, u32)> {
        let words = |ty: usize| self.view.info.types[ty].words;
        match self.view.followed(self.evaluate(expression).ok()?).ok()? {
            Value::Object(address, ty) => Some((address, words(ty))),
            Value::Elements(first, ty, length) => Some((first, words(ty).checked_mul(length)?)),
            _ => None,
        }
    }

    fn value(&self, syntax: &Expr) -> Result<Value> {
        match syntax {
            Expr::Lit(it) => literal(&it.lit).map_or_else(|| usage(SUBSET), Ok),
            Expr::Paren(it) => self.value(&it.expr),
            Expr::Path(it) => {
                let segments = it.path.segments.iter().map(|part| part.ident.to_string());
                self.named(&Vec::from_iter(segments).join("::"))
            }
            Expr::Field(it) => match &it.member {
                Member::Named(name) => self.field(&it.base, &name.to_string()),
                Member::Unnamed(number) => self.field(&it.base, &number.index.to_string()),
            },
            Expr::Index(it) => self.indexed(&it.expr, &it.index),
            Expr::MethodCall(it) if it.method == "len" && it.args.is_empty() => {
                Ok(Value::Integer(self.elements(&it.receiver)?.2.into()))
            }
            Expr::Cast(it) => self.cast(&it.expr, &it.ty),
            Expr::Unary(it) => match (&it.op, self.loaded(&it.expr)?) {
                (UnOp::Deref(_), _) => self.view.followed(self.value(&it.expr)?).map_err(absent),
                (UnOp::Not(_), Value::Bool(truth)) => Ok(Value::Bool(!truth)),
                (UnOp::Neg(_), Value::Integer(number)) => Ok(Value::Integer(number.wrapping_neg())),
                (UnOp::Neg(_), value) if let Some(number) = real(&value) => {
                    Ok(Value::Float(-number))
                }
                _ => usage("`!` takes a `bool`, and `-` a number"),
            },
            Expr::Binary(it) => self.binary(&it.op, &it.left, &it.right),
            _ => usage(SUBSET),
        }
    }

    fn loaded(&self, syntax: &Expr) -> Result<Value> {
        self.view.loaded(self.value(syntax)?).map_err(absent)
    }

    fn truth(&self, syntax: &Expr) -> Result<bool> {
        match self.loaded(syntax)? {
            Value::Bool(truth) => Ok(truth),
            _ => usage("a condition must be a `bool`, such as `n == 3`"),
        }
    }

    /// A variable, a constant, a variant, or else a register or a label.
    fn named(&self, path: &str) -> Result<Value> {
        let View { subject, cpu, info } = self.view;
        let variables = self.frame.and_then(|frame| frame.variables);
        if let Some((frame, position)) = variables
            && let Some(variable) = info.variables_at(position).find(|it| it.name == path)
        {
            let lack = |absence| InspectError::Usage(format!("`{path}` is {absence}"));
            return self.view.variable(variable, frame).map_err(lack);
        }
        let constants = info.constants.iter().filter(|it| ends_with(&it.name, path));
        match Vec::from_iter(constants)[..] {
            [] => {}
            [it] => return Ok(Value::Object(subject.own_address(cpu, it.address), it.ty)),
            _ => {
                return usage(format!(
                    "several constants are `{path}`; give more of the path"
                ));
            }
        }
        let last = path.rsplit("::").next().unwrap_or(path);
        let has_it =
            |form: &Form| matches!(form, Form::Enum(all) if all.iter().any(|it| it.name == last));
        if info.types.iter().any(|ty| has_it(&ty.form)) {
            return Ok(Value::Variant(last.to_owned()));
        }
        // A variable that is out of scope must not be taken for the register of its name.
        let is_variable = info.variables.iter().any(|it| it.name == path);
        if !is_variable && let Some(number) = (self.machine_value)(path) {
            return Ok(Value::Integer(number));
        }
        usage(match variables {
            Some((_, here)) if self.view.declares(here.function, path) => {
                return Err(InspectError::OutOfScope(path.to_owned()));
            }
            Some(_) => format!("there is no variable `{path}` in scope; `locals` lists them"),
            None => format!(
                "there is no `{path}` here: {}",
                self.view.lack_of_variables()
            ),
        })
    }

    fn field(&self, owner: &Expr, name: &str) -> Result<Value> {
        if let Value::Object(address, ty) = self.loaded(owner)?
            && let Some(variant) = self.view.variant(address, ty).map_err(absent)?
        {
            let owner = match self.view.form(ty) {
                Form::Enum(_) => &variant.name,
                _ => &self.view.info.types[ty].name,
            };
            return match variant.fields.iter().find(|field| field.name == name) {
                Some(field) => Ok(Value::Object(address + field.offset, field.ty)),
                None => usage(format!("`{owner}` has no field `{name}`")),
            };
        }
        usage(format!(
            "only a struct, a tuple or an enum could have a field `{name}`"
        ))
    }

    fn elements(&self, syntax: &Expr) -> Result<(u32, usize, u32)> {
        match self.loaded(syntax)? {
            Value::Elements(first, ty, length) => Ok((first, ty, length)),
            _ => usage("only an array, a `Table` or a slice has elements"),
        }
    }

    fn integer(&self, syntax: &Expr) -> Result<i128> {
        match self.loaded(syntax)? {
            Value::Integer(number) => Ok(number),
            _ => usage("an index must be an integer"),
        }
    }

    fn indexed(&self, owner: &Expr, index: &Expr) -> Result<Value> {
        let (first, ty, length) = self.elements(owner)?;
        let (start, end) = match index {
            Expr::Range(range) => {
                let bound = |end: &Option<Box<Expr>>, usual: i128| {
                    end.as_ref().map_or(Ok(usual), |end| self.integer(end))
                };
                let is_closed = matches!(range.limits, RangeLimits::Closed(_));
                let end = bound(&range.end, length.into())?.saturating_add(is_closed.into());
                (bound(&range.start, 0)?, end)
            }
            _ => self.integer(index).map(|at| (at, at.saturating_add(1)))?,
        };
        if start < 0 || start > end || end > i128::from(length) {
            return usage(format!(
                "the index is out of bounds: the length is {length}"
            ));
        }
        let address = self.view.element_address(first, ty, start as u32);
        Ok(match index {
            Expr::Range(_) => Value::Elements(address, ty, (end - start) as u32),
            _ => Value::Object(address, ty),
        })
    }

    /// A cast to an integer type, as wide as on a 64-bit host.
    fn cast(&self, operand: &Expr, ty: &syn::Type) -> Result<Value> {
        let number = match self.loaded(operand)? {
            Value::Integer(number) => Some(number),
            Value::Bool(truth) => Some(truth.into()),
            Value::Char(character) => Some(u32::from(character).into()),
            Value::Object(address, ty) if matches!(self.view.form(ty), Form::Enum(_)) => {
                (self.view.variant(address, ty).map_err(absent)?).map(|it| it.tag.into())
            }
            _ => None,
        };
        let name = match ty {
            syn::Type::Path(it) => it.path.get_ident().map(ToString::to_string),
            _ => None,
        };
        let wrapped = number.zip(name).and_then(|(number, name)| {
            let unused = match name.strip_prefix(['i', 'u'])? {
                "8" => 120,
                "16" => 112,
                "32" => 96,
                "64" | "size" => 64,
                _ => return None,
            };
            Some(match name.starts_with('i') {
                true => (number << unused) >> unused,
                false => number & (u128::MAX >> unused).cast_signed(),
            })
        });
        let refusal =
            "`as` makes an integer type such as `u8` of an integer, a `bool`, a `char` or an enum";
        wrapped.map_or_else(|| usage(refusal), |number| Ok(Value::Integer(number)))
    }

    fn binary(&self, op: &BinOp, left: &Expr, right: &Expr) -> Result<Value> {
        let test = match op {
            BinOp::And(_) => return Ok(Value::Bool(self.truth(left)? && self.truth(right)?)),
            BinOp::Or(_) => return Ok(Value::Bool(self.truth(left)? || self.truth(right)?)),
            BinOp::Eq(_) => Ordering::is_eq,
            BinOp::Ne(_) => Ordering::is_ne,
            BinOp::Lt(_) => Ordering::is_lt,
            BinOp::Le(_) => Ordering::is_le,
            BinOp::Gt(_) => Ordering::is_gt,
            BinOp::Ge(_) => Ordering::is_ge,
            _ => return arithmetic(op, &self.loaded(left)?, &self.loaded(right)?),
        };
        let order = match (self.loaded(left)?, self.loaded(right)?) {
            (Value::Integer(left), Value::Integer(right)) => Some(left.cmp(&right)),
            (Value::Bool(left), Value::Bool(right)) => Some(left.cmp(&right)),
            (Value::Char(left), Value::Char(right)) => Some(left.cmp(&right)),
            (left, right) if matches!(op, BinOp::Eq(_) | BinOp::Ne(_)) && real(&left).is_none() => {
                self.variant_order(&left, &right)?
            }
            (left, right) => real(&left)
                .zip(real(&right))
                .and_then(|(a, b)| a.partial_cmp(&b)),
        };
        let refusal = "compare two numbers, `bool`s or `char`s, or an enum with a variant";
        order.map_or_else(|| usage(refusal), |order| Ok(Value::Bool(test(order))))
    }

    /// Compares enums by their variants, unless that would overlook the fields of both.
    fn variant_order(&self, left: &Value, right: &Value) -> Result<Option<Ordering>> {
        let variant = |value: &Value| -> Result<Option<(String, bool)>> {
            Ok(match *value {
                Value::Variant(ref name) => Some((name.clone(), false)),
                Value::Object(address, ty) if matches!(self.view.form(ty), Form::Enum(_)) => {
                    let found = self.view.variant(address, ty).map_err(absent)?;
                    found.map(|it| (it.name.clone(), !it.fields.is_empty()))
                }
                _ => None,
            })
        };
        let both = variant(left)?.zip(variant(right)?);
        let decided = both.filter(|(left, right)| !(left == right && left.1));
        Ok(decided.map(|(left, right)| left.0.cmp(&right.0)))
    }
}

impl View<'_> {
    /// Whether a function has a variable of this name anywhere.
    fn declares(self, function: usize, name: &str) -> bool {
        let positions = (self.info.positions.iter()).filter(|it| it.function == function);
        (positions.flat_map(|it| self.info.variables_at(it))).any(|it| it.name == name)
    }

    /// Why a frame has no variables.
    pub fn lack_of_variables(self) -> &'static str {
        let symbols = &self.subject.symbols;
        match (symbols.is_debug_build(), symbols.is_compiled()) {
            (true, _) => "this frame has no variables; `step` to a line, or go `up` to a caller",
            (_, true) => "variables are optimised out, since this is not a debug build",
            _ => "only guest Rust has variables",
        }
    }
}

fn literal(literal: &Lit) -> Option<Value> {
    Some(match literal {
        Lit::Int(it) => Value::Integer(it.base10_parse().ok()?),
        Lit::Float(it) => Value::Float(it.base10_parse().ok()?),
        Lit::Byte(it) => Value::Integer(it.value().into()),
        Lit::Char(it) => Value::Char(it.value()),
        Lit::Bool(it) => Value::Bool(it.value),
        _ => return None,
    })
}

fn real(value: &Value) -> Option<f64> {
    match *value {
        Value::Integer(number) => Some(number as f64),
        Value::Float(number) => Some(number),
        Value::Double(ref digits) => digits.parse().ok(),
        _ => None,
    }
}

/// Integers are exact, whatever their types. Floats are the host's.
fn arithmetic(op: &BinOp, left: &Value, right: &Value) -> Result<Value> {
    if let (&Value::Integer(left), &Value::Integer(right)) = (left, right) {
        let count = u32::try_from(right).ok().filter(|&count| count <= 64);
        let result = match op {
            BinOp::Add(_) => left.checked_add(right),
            BinOp::Sub(_) => left.checked_sub(right),
            BinOp::Mul(_) => left.checked_mul(right),
            BinOp::Div(_) => left.checked_div(right),
            BinOp::Rem(_) => left.checked_rem(right),
            BinOp::BitAnd(_) => Some(left & right),
            BinOp::BitOr(_) => Some(left | right),
            BinOp::BitXor(_) => Some(left ^ right),
            BinOp::Shl(_) => count.and_then(|count| left.checked_mul(1 << count)),
            BinOp::Shr(_) => count.map(|count| left >> count),
            _ => return usage(SUBSET),
        };
        let refusal = "the arithmetic overflows, or divides by zero";
        return result.map_or_else(|| usage(refusal), |number| Ok(Value::Integer(number)));
    }
    Ok(Value::Float(match (op, real(left).zip(real(right))) {
        (BinOp::Add(_), Some((left, right))) => left + right,
        (BinOp::Sub(_), Some((left, right))) => left - right,
        (BinOp::Mul(_), Some((left, right))) => left * right,
        (BinOp::Div(_), Some((left, right))) => left / right,
        _ => return usage("this operator cannot take these values"),
    }))
}
