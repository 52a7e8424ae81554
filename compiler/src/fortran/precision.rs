//! How many words `DOUBLE PRECISION` has in a program.
//!
//! It has two, unless the program says `REAL*8`, `COMPLEX*16` or `DOUBLE COMPLEX`. Such a program is
//! from a machine of bytes, where those are made of doubles, and it may mix them freely. Their parts
//! are one word here, so its doubles must be too, as under the `-dp` of Cray's compiler.

use super::files::UnitText;
use super::syntax::{Declaration, Form, Kind, Length, Statement, TypeSpec};
use super::tree::Type;
use crate::source::SourceMap;

/// The type that `DOUBLE PRECISION` stands for. There is a note if that is less than the source asks.
pub fn double_type<'t>(
    texts: impl Iterator<Item = &'t UnitText>,
    sources: &SourceMap,
    notes: &mut Vec<String>,
) -> Type {
    let (mut by_bytes, mut has_doubles) = (None, false);
    for statement in texts.flatten() {
        for declared in types_in(statement) {
            match declared {
                (Type::Real, Some(8)) | (Type::Complex, Some(16)) => {
                    by_bytes.get_or_insert((statement.span, declared.0));
                }
                (ty, _) => has_doubles |= ty == Type::Double,
            }
        }
    }
    let Some((span, ty)) = by_bytes else {
        return Type::Double;
    };
    let line = sources.line(span);
    notes.extend(has_doubles.then(|| {
        format!(
            "DOUBLE PRECISION is one word in this program, to match the {} at {}:{}; REAL*16 is two",
            if ty == Type::Real { "REAL*8" } else { "COMPLEX*16" },
            line.path,
            line.number
        )
    }));
    Type::Real
}

/// The types that a statement gives, with their lengths in bytes.
fn types_in(statement: &Statement) -> Vec<(Type, Option<i64>)> {
    let sized = |spec: &TypeSpec, own: Option<&Length>| match own.or(spec.length.as_ref()) {
        Some(Length::Given(length)) if let Form::Word(_, bytes) = length.form => {
            (spec.ty, Some(bytes))
        }
        _ => (spec.ty, None),
    };
    match &statement.kind {
        Kind::Function(Some(spec), _) => vec![sized(spec, None)],
        Kind::Declaration(Declaration::Implicit(rules)) => {
            rules.iter().map(|(spec, _)| sized(spec, None)).collect()
        }
        Kind::Declaration(Declaration::Type(spec, names, _)) => {
            let lengths = names.iter().map(|it| it.length.as_ref());
            lengths.map(|own| sized(spec, own)).collect()
        }
        _ => Vec::new(),
    }
}
