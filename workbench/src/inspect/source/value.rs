//! Values in guest memory, and their text, which is that of Rust's `{:?}`.

use ironmate_compiler::debug_info::{Form, Location, Variable, Variant};
use ironmate_fortran_io::binary::Precision;
use ironmate_fortran_io::real;
use itertools::Itertools;

use super::View;
use crate::isa::signed;

/// Of an array within another value, so many elements are shown.
const INNER_ELEMENTS: usize = 64;
const MOST_TEXT_BYTES: u32 = 1000;
/// References may lead round in a ring.
const MOST_DEPTH: usize = 16;

/// Why there is no value.
pub(super) type Absence = &'static str;

const OUTSIDE: Absence = "outside memory";
const INVALID: Absence = "not a value of its type";

/// What a variable or an expression stands for.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::inspect) enum Value {
    Integer(i128),
    Float(f64),
    /// The digits of a double, which are more than the host's floats hold.
    Double(String),
    Bool(bool),
    Char(char),
    /// The name of a variant, to compare an enum with.
    Variant(String),
    /// The address and the type of something in memory.
    Object(u32, usize),
    /// The address, the type and the number of some elements in memory.
    Elements(u32, usize, u32),
}

impl<'a> View<'a> {
    pub(super) fn form(self, ty: usize) -> &'a Form {
        &self.info.types[ty].form
    }

    /// A variable of the frame at `frame`.
    pub(super) fn variable(self, variable: &Variable, frame: u32) -> Result<Value, Absence> {
        if (variable.assigned_flag).is_some_and(|flag| self.index(frame + flag) == Some(0)) {
            return Err("not yet assigned");
        }
        let address = match variable.location {
            Location::Frame(offset) => frame + offset,
            Location::Indirect(offset) => self.index(frame + offset).ok_or(OUTSIDE)?,
            Location::OptimisedOut => return Err("optimised out"),
        };
        Ok(Value::Object(address, variable.ty))
    }

    /// What a reference leads to, or the elements of an array. Anything else has no `Some`.
    pub(super) fn inside(self, value: &Value) -> Result<Option<Value>, Absence> {
        let &Value::Object(address, ty) = value else {
            return Ok(None);
        };
        let word = |offset: u32| self.index(address + offset).ok_or(OUTSIDE);
        Ok(match *self.form(ty) {
            Form::Reference(to) => Some(Value::Object(word(0)?, to)),
            Form::SliceReference(element) => Some(Value::Elements(word(0)?, element, word(1)?)),
            Form::Array(element, length) => Some(Value::Elements(address, element, length)),
            _ => None,
        })
    }

    /// The value behind any references, with arrays as their elements.
    pub(super) fn followed(self, mut value: Value) -> Result<Value, Absence> {
        while let Some(inner) = self.inside(&value)? {
            value = inner;
        }
        Ok(value)
    }

    /// The same, with a number, a `bool` or a `char` read out of memory.
    pub(super) fn loaded(self, value: Value) -> Result<Value, Absence> {
        let value = self.followed(value)?;
        let Value::Object(address, ty) = value else {
            return Ok(value);
        };
        let index = || self.index(address).ok_or(OUTSIDE);
        Ok(match *self.form(ty) {
            Form::Integer { bits, is_signed } => {
                let (words, mut all) = (self.info.types[ty].words, 0);
                for word in 0..words {
                    all |= self.bits(address + word, bits).ok_or(OUTSIDE)? << (word * bits);
                }
                Value::Integer(match is_signed {
                    true => signed(all, words * bits).into(),
                    false => all.into(),
                })
            }
            Form::Bool if index()? > 1 => return Err(INVALID),
            Form::Bool => Value::Bool(index()? == 1),
            Form::Char => Value::Char(char::from_u32(index()?).ok_or(INVALID)?),
            Form::Float => Value::Float(float(self.bits(address, 64).ok_or(OUTSIDE)?)?),
            Form::Double => {
                let word = |offset: u32| self.bits(address + offset, 64).ok_or(OUTSIDE);
                Value::Double(real::show([word(0)?, word(1)?], Precision::Double).ok_or(INVALID)?)
            }
            _ => value,
        })
    }

    /// The variant that a struct, a tuple or an enum is.
    pub(super) fn variant(self, address: u32, ty: usize) -> Result<Option<&'a Variant>, Absence> {
        match self.form(ty) {
            Form::Struct(only) => Ok(Some(only)),
            Form::Enum(variants) => {
                let tag = self.index(address).ok_or(OUTSIDE)?;
                let tag = signed(tag.into(), self.info.index_bits);
                let found = variants.iter().find(|variant| variant.tag == tag);
                found.map(Some).ok_or(INVALID)
            }
            _ => Ok(None),
        }
    }

    pub(super) fn element_address(self, first: u32, element: usize, index: u32) -> u32 {
        // Whatever lies so far out is outside memory, and there is still room to add to it.
        let offset = index.saturating_mul(self.info.types[element].words);
        first.saturating_add(offset).min(u32::MAX / 2)
    }

    pub fn show_variable(self, variable: &Variable, frame: u32, most_parts: usize) -> String {
        match self.variable(variable, frame) {
            Ok(value) => self.text(value, 1, &mut { most_parts }),
            Err(absence) => format!("<{absence}>"),
        }
    }

    /// A value's text, with `..` for whatever comes after so many parts.
    pub fn show(self, value: Value, mut most_parts: usize) -> String {
        self.text(value, 0, &mut most_parts)
    }

    fn text(self, value: Value, depth: usize, parts: &mut usize) -> String {
        *parts = parts.saturating_sub(1);
        (self.try_text(value, depth, parts)).unwrap_or_else(|absence| format!("<{absence}>"))
    }

    fn try_text(self, value: Value, depth: usize, parts: &mut usize) -> Result<String, Absence> {
        Ok(match self.loaded(value)? {
            Value::Integer(number) => number.to_string(),
            Value::Float(number) => format!("{number:?}"),
            Value::Bool(truth) => truth.to_string(),
            Value::Char(character) => format!("{character:?}"),
            Value::Double(text) | Value::Variant(text) => text,
            Value::Elements(first, ty, length) => {
                let at = |index| Value::Object(self.element_address(first, ty, index), ty);
                let elements = (0..length).map(|index| (String::new(), at(index)));
                let most = if depth == 0 { *parts } else { INNER_ELEMENTS };
                format!("[{}]", self.list(elements, most, depth, parts))
            }
            Value::Object(address, ty) => match self.variant(address, ty)? {
                Some(variant) => self.variant_text(variant, address, depth, parts),
                None if matches!(self.form(ty), Form::StrReference) => self.string(address)?,
                None => format!("<{}>", self.info.types[ty].name),
            },
        })
    }

    fn variant_text(self, it: &Variant, address: u32, depth: usize, parts: &mut usize) -> String {
        let is_tuple = it.fields.first().is_none_or(|field| field.name == "0");
        let fields = it.fields.iter().map(|field| {
            let label = (!is_tuple).then(|| format!("{}: ", field.name));
            let value = Value::Object(address + field.offset, field.ty);
            (label.unwrap_or_default(), value)
        });
        let (name, list) = (&it.name, self.list(fields, usize::MAX, depth, parts));
        match (name.is_empty(), it.fields.len()) {
            (false, 0) => name.clone(),
            (true, 1) => format!("({list},)"),
            _ if is_tuple => format!("{name}({list})"),
            _ => format!("{name} {{ {list} }}"),
        }
    }

    /// Up to `most` values, each after its label.
    fn list(
        self,
        items: impl Iterator<Item = (String, Value)>,
        most: usize,
        depth: usize,
        parts: &mut usize,
    ) -> String {
        let mut texts = Vec::new();
        for (label, value) in items {
            if *parts == 0 || texts.len() == most || depth == MOST_DEPTH {
                texts.push("..".to_owned());
                break;
            }
            texts.push(label + &self.text(value, depth + 1, parts));
        }
        texts.iter().join(", ")
    }

    fn string(self, reference: u32) -> Result<String, Absence> {
        let both = self.index(reference).zip(self.index(reference + 1));
        let (first, length) = both.ok_or(OUTSIDE)?;
        let bytes =
            (0..length.min(MOST_TEXT_BYTES)).map(|at| Some(self.bits(first + at, 8)? as u8));
        let bytes: Vec<u8> = bytes.collect::<Option<_>>().ok_or(OUTSIDE)?;
        let more = if length > MOST_TEXT_BYTES { ".." } else { "" };
        Ok(format!("{:?}{more}", String::from_utf8_lossy(&bytes)))
    }
}

/// A Cray's number, to the 14 digits that its 48 bits are good for.
fn float(word: u64) -> Result<f64, Absence> {
    let exact = sim_cray::float::to_f64(word);
    if !exact.is_normal() && word << 16 != 0 {
        return Err("beyond the range of the host's floats");
    }
    format!("{exact:.13e}").parse().map_err(|_| INVALID)
}
