//! Exhaustiveness, by Maranget's algorithm: looks for a value that no row of patterns matches.

use super::Checker;
use crate::analysis::Range;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::declarations::Brackets;
use crate::front::tree::{ExprId, Kind, PatternId, PatternKind};
use crate::front::types::Type;
use crate::source::Span;

/// How many rows the search may look at for one `match`. Its worst case is exponential.
const MAX_ROWS: usize = 2_000_000;

/// Patterns still to be matched, the next one last. `None` matches anything.
type Row = Vec<Option<PatternId>>;

/// One way for a value to begin.
#[derive(Clone, Copy)]
enum Constructor {
    /// A variant's position and how many fields it has. A struct, a tuple or a reference has one.
    Variant(usize, usize),
    /// A number that stands for all those that the patterns do not tell from it.
    Number(i128),
    /// A sequence of this length. The longest that is tried stands for all longer ones.
    Length(usize),
}

impl Constructor {
    fn arity(self) -> usize {
        match self {
            Self::Variant(_, count) | Self::Length(count) => count,
            Self::Number(_) => 0,
        }
    }
}

struct Search {
    span: Span,
    rows_left: usize,
}

impl Checker<'_, '_> {
    /// Checks that an expression, if it is a `match` or a `let`, covers every value.
    pub(super) fn check_exhaustive(&mut self, id: ExprId) -> Result<()> {
        let (subject, rows, what, help): (_, Vec<Row>, _, _) = match &self.body.expressions[id].kind
        {
            _ if self.scope.is_library => return Ok(()),
            Kind::Match(subject, arms) => {
                let unguarded = arms.iter().filter(|arm| arm.guard.is_none());
                let rows = unguarded.map(|arm| vec![Some(arm.pattern)]).collect();
                (*subject, rows, "`match`", "add an arm for it, or `_ => ..`")
            }
            Kind::Destructure(subject, pattern) => (
                *subject,
                vec![vec![Some(*pattern)]],
                "pattern",
                "use `if let`, or `let .. else`",
            ),
            _ => return Ok(()),
        };
        if self.is_uninhabited(&self.type_of(subject))? {
            return Ok(());
        }
        let mut search = Search {
            span: self.span_of(id),
            rows_left: MAX_ROWS,
        };
        match self.missed(rows, 1, &mut search)? {
            Some(missed) => {
                let message = format!("this {what} does not cover `{}`", missed[0]);
                Err(Diagnostic::new(search.span, message).help(help))
            }
            None => Ok(()),
        }
    }

    fn is_uninhabited(&mut self, ty: &Type) -> Result<bool> {
        Ok(match ty {
            Type::Adt(name, _) => self.solver.declarations.adt(name.item)?.variants.is_empty(),
            _ => *ty == Type::Never,
        })
    }

    /// Values, the first one last, that no row matches.
    fn missed(
        &mut self,
        rows: Vec<Row>,
        width: usize,
        search: &mut Search,
    ) -> Result<Option<Vec<String>>> {
        if rows.is_empty() {
            return Ok(Some(vec!["_".to_owned(); width]));
        }
        if rows.iter().any(|row| row.iter().all(Option::is_none)) {
            return Ok(None);
        }
        let mut plain = Vec::new();
        rows.into_iter()
            .for_each(|row| self.simplify(row, &mut plain));
        let heads = Vec::from_iter(plain.iter().filter_map(|row| row[width - 1]));
        let Some(&head) = heads.first() else {
            plain.iter_mut().for_each(|row| _ = row.pop());
            let missed = self.missed(plain, width - 1, search)?;
            return Ok(missed.map(|rest| [rest, vec!["_".to_owned()]].concat()));
        };
        let ty = self.body.patterns[head].ty.clone();
        let mut constructors = self.constructors(&ty, &heads)?;
        // A constructor that no row names is the hardest to cover, so it alone decides.
        let is_unnamed =
            |it: &&Constructor| heads.iter().all(|&head| self.parts(head, **it).is_none());
        if let Some(&unnamed) = constructors.iter().find(is_unnamed) {
            constructors = vec![unnamed];
        }
        for constructor in constructors {
            let too_hard = || {
                Diagnostic::new(search.span, "these patterns are too many to check")
                    .help("split the `match`")
            };
            search.rows_left = search
                .rows_left
                .checked_sub(plain.len())
                .ok_or_else(too_hard)?;
            let rows = plain.iter().filter_map(|row| {
                let parts = match row[width - 1] {
                    Some(head) => self.parts(head, constructor)?,
                    None => vec![None; constructor.arity()],
                };
                Some(
                    row[..width - 1]
                        .iter()
                        .copied()
                        .chain(parts.into_iter().rev())
                        .collect(),
                )
            });
            if let Some(mut missed) =
                self.missed(rows.collect(), width - 1 + constructor.arity(), search)?
            {
                let parts = Vec::from_iter(missed.drain(width - 1..).rev());
                missed.push(self.written(&ty, constructor, &parts)?);
                return Ok(Some(missed));
            }
        }
        Ok(None)
    }

    /// Adds a row as one or more whose next pattern is a constructor or nothing.
    fn simplify(&self, mut row: Row, rows: &mut Vec<Row>) {
        let last = row.len() - 1;
        let cases = match row[last].map(|head| &self.body.patterns[head].kind) {
            Some(PatternKind::Wild) => vec![None],
            Some(PatternKind::Binding { inner, .. }) => vec![*inner],
            Some(PatternKind::Or(cases)) => cases.iter().copied().map(Some).collect(),
            _ => return rows.push(row),
        };
        for case in cases {
            row[last] = case;
            self.simplify(row.clone(), rows);
        }
    }

    fn constructors(&mut self, ty: &Type, heads: &[PatternId]) -> Result<Vec<Constructor>> {
        let kinds = heads.iter().map(|&head| &self.body.patterns[head].kind);
        Ok(match ty {
            _ if let Some(integer) = ty.as_integer() => {
                let Range { low, high } = integer.range();
                let is_value = |number: &i128| match ty {
                    Type::Char => u32::try_from(*number)
                        .ok()
                        .and_then(char::from_u32)
                        .is_some(),
                    _ => (low..=high).contains(number),
                };
                // A gap begins at the bottom, or at an end of some range or of the surrogates.
                let ends = kinds.flat_map(|kind| match *kind {
                    PatternKind::Range(low, high) => [low, high.map(|high| high + 1)],
                    _ => [None; 2],
                });
                let mut starts =
                    Vec::from_iter(ends.flatten().chain([low, 0xe000]).filter(is_value));
                starts.sort_unstable();
                starts.dedup();
                starts.into_iter().map(Constructor::Number).collect()
            }
            Type::Adt(name, _) => {
                let adt = self.solver.declarations.adt(name.item)?;
                let variants = adt.variants.iter().enumerate();
                variants
                    .map(|(at, it)| Constructor::Variant(at, it.fields.len()))
                    .collect()
            }
            Type::Array(..) | Type::Slice(_) | Type::Str => {
                let (mut front, mut back) = (0, 0);
                for kind in kinds {
                    if let PatternKind::Sequence { before, after, .. } = kind {
                        (front, back) = (before.len().max(front), after.len().max(back));
                    }
                }
                match ty.parts().nth(1) {
                    Some(&Type::Number(length)) => {
                        vec![Constructor::Length((front + back).min(length as usize))]
                    }
                    _ => (0..=front + back + 1).map(Constructor::Length).collect(),
                }
            }
            _ => vec![Constructor::Variant(0, ty.parts().count())],
        })
    }

    /// The patterns for the parts of a value that begins so, unless this pattern excludes it.
    fn parts(&self, pattern: PatternId, constructor: Constructor) -> Option<Row> {
        let mut parts = vec![None; constructor.arity()];
        match (&self.body.patterns[pattern].kind, constructor) {
            (&PatternKind::Range(low, high), Constructor::Number(number)) => {
                (low.unwrap_or(number)..=high.unwrap_or(number))
                    .contains(&number)
                    .then_some(())?;
            }
            (PatternKind::Fields(variant, fields), Constructor::Variant(position, _)) => {
                variant
                    .is_none_or(|variant| variant.position == position)
                    .then_some(())?;
                fields
                    .iter()
                    .for_each(|&(at, field)| parts[at] = Some(field));
            }
            (&PatternKind::Deref(inner), _) => parts = vec![Some(inner)],
            (
                PatternKind::Sequence {
                    before,
                    rest,
                    after,
                },
                Constructor::Length(length),
            ) => {
                let gap = length.checked_sub(before.len() + after.len())?;
                (gap == 0 || rest.is_some()).then_some(())?;
                let known = |list: &[PatternId]| Vec::from_iter(list.iter().copied().map(Some));
                parts = [known(before), vec![None; gap], known(after)].concat();
            }
            _ => return None,
        }
        Some(parts)
    }

    /// A missed value, as a pattern would have it.
    fn written(&mut self, ty: &Type, constructor: Constructor, parts: &[String]) -> Result<String> {
        let list = parts.join(", ");
        Ok(match (ty, constructor) {
            (Type::Bool, Constructor::Number(number)) => (number != 0).to_string(),
            (Type::Char, Constructor::Number(code)) => {
                format!("{:?}", char::from_u32(code as u32).unwrap_or('?'))
            }
            (_, Constructor::Number(number)) => number.to_string(),
            (Type::Str, _) => "_".to_owned(),
            (_, Constructor::Length(_)) => format!("[{list}]"),
            (Type::Reference { .. }, _) => format!("&{list}"),
            (Type::Adt(name, _), Constructor::Variant(position, _)) => {
                let variant = &self.solver.declarations.adt(name.item)?.variants[position];
                let fields = variant.fields.iter().zip(parts);
                let fields =
                    Vec::from_iter(fields.map(|(field, part)| format!("{}: {part}", field.name)));
                match variant.brackets {
                    Brackets::None => variant.name.clone(),
                    Brackets::Round => format!("{}({list})", variant.name),
                    Brackets::Curly => format!("{} {{ {} }}", variant.name, fields.join(", ")),
                }
            }
            _ => format!("({list})"),
        })
    }
}
