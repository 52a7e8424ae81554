//! Patterns, with Rust's default binding modes.

use syn::Pat;
use syn::punctuated::Punctuated;

use super::path::Named;
use super::{Checker, needs_annotation};
use crate::diagnostic::{Diagnostic, Result};
use crate::front::constant::Value;
use crate::front::modules::{Namespace, Syntax};
use crate::front::resolve::Definition;
use crate::front::tree::{ExprId, Kind, LocalId, Pattern, PatternId, PatternKind};
use crate::front::types::Type;
use crate::source::Span;

type Patterns = Punctuated<Pat, syn::Token![,]>;

/// How a plain name binds: by value, or by a reference that may be mutable.
type Mode = Option<bool>;

/// The variables that one whole pattern has bound so far. Each alternative of a `|` has the same.
type Bound = Vec<LocalId>;

impl Checker<'_, '_> {
    /// Declares the variable of a pattern that is only a name or `_`.
    pub(super) fn plain_variable(&mut self, pattern: &Pat, ty: &Type) -> Option<LocalId> {
        let (name, is_mutable) = match pattern {
            Pat::Wild(_) => ("_".to_owned(), false),
            Pat::Ident(it)
                if it.by_ref.is_none() && it.subpat.is_none() && !self.is_constant(&it.ident) =>
            {
                (it.ident.to_string(), it.mutability.is_some())
            }
            _ => return None,
        };
        Some(self.declare(&name, ty.clone(), is_mutable, self.span(pattern)))
    }

    /// The variable that receives a parameter. Any taking apart is added to the `prologue`.
    pub(super) fn receiving(
        &mut self,
        pattern: &Pat,
        ty: Type,
        prologue: &mut Vec<ExprId>,
    ) -> Result<LocalId> {
        if let Some(local) = self.plain_variable(pattern, &ty) {
            return Ok(local);
        }
        let span = self.span(pattern);
        let local = self.declare("", ty, true, span);
        let whole = self.read(local, span);
        let pattern = self.pattern_for(whole, pattern)?;
        prologue.push(self.add(Kind::Destructure(whole, pattern), Type::Unit, span));
        Ok(local)
    }

    /// A pattern for one variant, with a variable for each field.
    pub(super) fn unpacking(
        &mut self,
        ty: &Type,
        position: usize,
        span: Span,
    ) -> Result<(PatternId, Vec<LocalId>)> {
        let (mut locals, mut fields) = (Vec::new(), Vec::new());
        for (at, ty) in self
            .field_types(ty, position, span)?
            .into_iter()
            .enumerate()
        {
            let local = self.declare("", ty.clone(), false, span);
            let binding = PatternKind::Binding {
                local,
                is_reference: false,
                inner: None,
            };
            fields.push((at, self.add_pattern(binding, ty, span)));
            locals.push(local);
        }
        let kind = PatternKind::Fields(self.variant(ty, position)?, fields);
        Ok((self.add_pattern(kind, ty.clone(), span), locals))
    }

    pub(super) fn pattern_for(&mut self, subject: ExprId, syntax: &Pat) -> Result<PatternId> {
        let first = self.visible.len();
        let pattern = self.pattern(syntax, &self.type_of(subject))?;
        let is_mutable = |local: &LocalId| {
            matches!(
                self.shallow(&self.body.locals[*local].ty),
                Type::Reference {
                    is_mutable: true,
                    ..
                }
            )
        };
        if self.body.borrows(pattern) && self.visible[first..].iter().any(is_mutable) {
            self.make_mutable(subject)?;
        }
        Ok(pattern)
    }

    pub(super) fn pattern(&mut self, syntax: &Pat, ty: &Type) -> Result<PatternId> {
        self.part(syntax, ty, None, &mut Bound::new())
    }

    pub(super) fn add_pattern(&mut self, kind: PatternKind, ty: Type, span: Span) -> PatternId {
        self.body.patterns.push(Pattern { kind, ty, span })
    }

    fn part(
        &mut self,
        syntax: &Pat,
        ty: &Type,
        mode: Mode,
        bound: &mut Bound,
    ) -> Result<PatternId> {
        let (ty, span) = (self.latest(ty), self.span(syntax));
        let kind = match syntax {
            Pat::Paren(inner) => return self.part(&inner.pat, &ty, mode, bound),
            Pat::Wild(_) | Pat::Rest(_) => PatternKind::Wild,
            Pat::Ident(name) if name.subpat.is_some() || !self.is_constant(&name.ident) => {
                self.binding(name, &ty, mode, bound)?
            }
            Pat::Reference(reference) => {
                let to = self.anything();
                self.unify(
                    &Type::reference(to.clone(), reference.mutability.is_some()),
                    &ty,
                    span,
                )?;
                PatternKind::Deref(self.part(&reference.pat, &to, None, bound)?)
            }
            Pat::Or(choice) if !self.looks_through(syntax, &ty) => {
                self.alternatives(choice, &ty, mode, bound)?
            }
            Pat::Lit(_) | Pat::Path(_) | Pat::Ident(_) => {
                return self.constant_pattern(syntax, &ty);
            }
            _ if let Type::Reference { to, is_mutable } = &ty => {
                let mode = Some(*is_mutable && mode != Some(false));
                PatternKind::Deref(self.part(syntax, to, mode, bound)?)
            }
            Pat::Range(range) => self.range_pattern(range, &ty)?,
            Pat::Tuple(tuple) => {
                if !tuple.elems.iter().any(is_rest) {
                    let fields = tuple.elems.iter().map(|_| self.anything()).collect();
                    self.unify(&Type::tuple(fields), &ty, span)?;
                }
                match self.shallow(&ty) {
                    ty @ (Type::Tuple(_) | Type::Unit) => {
                        self.positional(&tuple.elems, (&ty, 0), mode, bound, span)?
                    }
                    _ => return Err(Diagnostic::new(span, "this is not known to be a tuple")),
                }
            }
            Pat::TupleStruct(call) => {
                let Named::Constructor(made, position) =
                    self.named(call.qself.as_ref(), &call.path)?
                else {
                    return Err(Diagnostic::new(span, "this is not a struct or a variant"));
                };
                self.unify(&made, &ty, span)?;
                self.positional(&call.elems, (&made, position), mode, bound, span)?
            }
            Pat::Struct(record) => self.record_pattern(record, &ty, mode, bound, span)?,
            Pat::Slice(list) => self.sequence(&list.elems, &ty, mode, bound, span)?,
            _ => {
                return Err(Diagnostic::outside_subset(
                    span,
                    "such patterns",
                    "use a guard",
                ));
            }
        };
        Ok(self.add_pattern(kind, ty, span))
    }

    /// Whether every alternative is for what a reference leads to, so that all may share the `*`.
    fn looks_through(&mut self, syntax: &Pat, ty: &Type) -> bool {
        match syntax {
            Pat::Or(choice) => choice.cases.iter().all(|case| self.looks_through(case, ty)),
            Pat::Struct(_) | Pat::TupleStruct(_) | Pat::Tuple(_) | Pat::Range(_) => {
                ty.referent().is_some()
            }
            _ => false,
        }
    }

    fn binding(
        &mut self,
        syntax: &syn::PatIdent,
        ty: &Type,
        mode: Mode,
        bound: &mut Bound,
    ) -> Result<PatternKind> {
        let (name, span) = (syntax.ident.to_string(), self.span(&syntax.ident));
        let (own_mode, is_mutable) = match (&syntax.by_ref, syntax.mutability.is_some()) {
            (Some(_), is_mutable) => (Some(is_mutable), false),
            (None, true) => (None, true),
            (None, false) => (mode, false),
        };
        let own_type = own_mode.map_or(ty.clone(), |is_mutable| {
            Type::reference(ty.clone(), is_mutable)
        });
        let local = match bound
            .iter()
            .find(|&&local| self.body.locals[local].name == name)
        {
            Some(&local) => {
                self.unify(&own_type, &self.body.locals[local].ty.clone(), span)?;
                local
            }
            None => self.declare(&name, own_type, is_mutable, span),
        };
        bound.push(local);
        let inner = syntax
            .subpat
            .as_ref()
            .map(|(_, inner)| self.part(inner, ty, mode, bound));
        Ok(PatternKind::Binding {
            local,
            is_reference: own_mode.is_some(),
            inner: inner.transpose()?,
        })
    }

    fn alternatives(
        &mut self,
        syntax: &syn::PatOr,
        ty: &Type,
        mode: Mode,
        bound: &mut Bound,
    ) -> Result<PatternKind> {
        let (mut cases, mut first) = (Vec::new(), None);
        for case in &syntax.cases {
            let before = bound.len();
            cases.push(self.part(case, ty, mode, bound)?);
            let own = std::collections::BTreeSet::from_iter(bound[before..].iter().copied());
            if *first.get_or_insert_with(|| own.clone()) != own {
                let message = "each alternative must bind the same variables";
                return Err(Diagnostic::new(self.span(case), message));
            }
        }
        Ok(PatternKind::Or(cases))
    }

    /// The fields of a tuple, or of a variant with round brackets.
    fn positional(
        &mut self,
        written: &Patterns,
        (ty, position): (&Type, usize),
        mode: Mode,
        bound: &mut Bound,
        span: Span,
    ) -> Result<PatternKind> {
        let types = self.field_types(ty, position, span)?;
        let rests = written.iter().filter(|it| is_rest(it)).count();
        let skipped = types.len().checked_sub(written.len() - rests);
        let Some(skipped) = skipped.filter(|&skipped| rests == 1 || rests == 0 && skipped == 0)
        else {
            let message = format!(
                "this pattern has {} fields, not {}",
                written.len() - rests,
                types.len()
            );
            return Err(Diagnostic::new(span, message));
        };
        let (mut fields, mut at) = (Vec::new(), 0);
        for part in written {
            if is_rest(part) {
                at += skipped;
            } else {
                fields.push((at, self.part(part, &types[at], mode, bound)?));
                at += 1;
            }
        }
        Ok(PatternKind::Fields(self.variant(ty, position)?, fields))
    }

    fn record_pattern(
        &mut self,
        syntax: &syn::PatStruct,
        ty: &Type,
        mode: Mode,
        bound: &mut Bound,
        span: Span,
    ) -> Result<PatternKind> {
        let (made, position) = self.record_named(syntax.qself.as_ref(), &syntax.path)?;
        self.unify(&made, ty, span)?;
        let (types, mut fields) = (self.field_types(&made, position, span)?, Vec::new());
        for field in &syntax.fields {
            let at = self.field_position(&made, position, &field.member)?;
            let at = at.ok_or_else(|| self.no_field(&made, &field.member))?;
            fields.push((at, self.part(&field.pat, &types[at], mode, bound)?));
        }
        Ok(PatternKind::Fields(self.variant(&made, position)?, fields))
    }

    fn sequence(
        &mut self,
        written: &Patterns,
        ty: &Type,
        mode: Mode,
        bound: &mut Bound,
        span: Span,
    ) -> Result<PatternKind> {
        let split = written.iter().position(is_rest);
        let count = written.len() - usize::from(split.is_some());
        if split.is_none() && !matches!(ty, Type::Slice(_)) {
            let array = Type::array(self.anything(), count);
            self.unify(&array, ty, span)?;
        }
        let (element, rest_type) = match self.shallow(ty) {
            Type::Slice(element) => (element, ty.clone()),
            Type::Array(element, length) => match self.shallow(&length) {
                Type::Number(length) if length >= count as i128 => {
                    let rest = Type::array((*element).clone(), length as usize - count);
                    (element, rest)
                }
                _ => {
                    return Err(Diagnostic::new(
                        span,
                        "the array may be shorter than this pattern",
                    ));
                }
            },
            Type::Unknown(_) => return Err(needs_annotation(span)),
            _ => return Err(Diagnostic::new(span, "this is not an array or a slice")),
        };
        let (mut before, mut rest, mut after) = (Vec::new(), None, Vec::new());
        for (at, part) in written.iter().enumerate() {
            match rest {
                None if split == Some(at) => rest = Some(self.part(part, &rest_type, mode, bound)?),
                None => before.push(self.part(part, &element, mode, bound)?),
                Some(_) => after.push(self.part(part, &element, mode, bound)?),
            }
        }
        Ok(PatternKind::Sequence {
            before,
            rest,
            after,
        })
    }

    fn range_pattern(&mut self, syntax: &syn::PatRange, ty: &Type) -> Result<PatternKind> {
        let mut limit = |end: &syn::Expr| {
            let end = self.expression(end)?;
            let end = self.coerce(end, ty)?;
            match self.value_of(end)? {
                Value::Number(number) => Ok(number),
                _ => Err(Diagnostic::new(
                    self.span_of(end),
                    "a range is of numbers or characters",
                )),
            }
        };
        let low = syntax.start.as_deref().map(&mut limit).transpose()?;
        let high = syntax.end.as_deref().map(&mut limit).transpose()?;
        let excluded = i128::from(matches!(syntax.limits, syn::RangeLimits::HalfOpen(_)));
        Ok(PatternKind::Range(low, high.map(|high| high - excluded)))
    }

    /// A literal, a constant or a variant without fields, which may stand for a reference to it.
    fn constant_pattern(&mut self, syntax: &Pat, ty: &Type) -> Result<PatternId> {
        let id = match syntax {
            Pat::Lit(literal) => self.literal(&literal.lit)?,
            Pat::Path(path) => self.path(path.qself.as_ref(), &path.path)?,
            Pat::Ident(name) => self.path(None, &name.ident.clone().into())?,
            _ => unreachable!("the caller has matched these"),
        };
        self.constant_at(id, ty)
    }

    fn constant_at(&mut self, id: ExprId, ty: &Type) -> Result<PatternId> {
        let (ty, own, span) = (self.latest(ty), self.type_of(id), self.span_of(id));
        let referent = ty.referent().map(|to| self.latest(to));
        match (own.referent(), referent) {
            (own, Some(referent)) if own.is_none() || referent.referent().is_some() => {
                let inner = self.constant_at(id, &referent)?;
                return Ok(self.add_pattern(PatternKind::Deref(inner), ty, span));
            }
            (Some(Type::Array(own, _)), Some(Type::Slice(element))) => {
                self.unify(own, &element, span)?;
            }
            _ => self.unify(&own, &ty, span)?,
        }
        let value = self.value_of(id)?;
        self.spelled_out(&value, &ty, span)
    }

    fn value_of(&mut self, id: ExprId) -> Result<Value> {
        self.solve();
        let span = self.span_of(id);
        match self.body.expressions[id].kind.clone() {
            Kind::Literal(number) => Ok(Value::Number(number)),
            Kind::Value(value, _) => Ok(value),
            Kind::Construct { variant, .. } => Ok(Value::record(variant, Vec::new())),
            Kind::Constant(mut instance) => {
                let arguments = instance
                    .arguments
                    .iter()
                    .map(|ty| self.solver.inference.resolved(ty));
                instance.arguments = arguments.collect();
                let is_open = |ty: &Type| matches!(ty, Type::Parameter(..) | Type::Unknown(_));
                if instance.arguments.iter().any(|ty| ty.mentions(&is_open)) {
                    return Err(Diagnostic::new(
                        span,
                        "a constant in a pattern cannot be generic",
                    ));
                }
                Ok(self.solver.declarations.constant(&instance, span)?.0)
            }
            _ => Err(Diagnostic::new(span, "a pattern needs a constant here")),
        }
    }

    /// The pattern that matches one value.
    fn spelled_out(&mut self, value: &Value, ty: &Type, span: Span) -> Result<PatternId> {
        let ty = self.shallow(ty);
        let kind = match (value, &ty) {
            (Value::Number(number), _) => PatternKind::Range(Some(*number), Some(*number)),
            (Value::Reference(referent), Type::Reference { to, .. }) => {
                PatternKind::Deref(self.spelled_out(referent, to, span)?)
            }
            (Value::Parts(elements), Type::Array(..) | Type::Slice(_) | Type::Str) => {
                let element = ty.parts().next().unwrap_or(&Type::U8);
                let before = elements
                    .iter()
                    .map(|it| self.spelled_out(it, element, span));
                PatternKind::Sequence {
                    before: before.collect::<Result<_>>()?,
                    rest: None,
                    after: Vec::new(),
                }
            }
            (Value::Parts(values) | Value::Variant(_, values), _) => {
                let position = value.variant().map_or(0, |variant| variant.position);
                let types = self.field_types(&ty, position, span)?;
                let fields = (values.iter().zip(types).enumerate())
                    .map(|(at, (value, ty))| Ok((at, self.spelled_out(value, &ty, span)?)));
                PatternKind::Fields(value.variant(), fields.collect::<Result<_>>()?)
            }
            _ => return Err(Diagnostic::new(span, "this constant cannot be a pattern")),
        };
        Ok(self.add_pattern(kind, ty, span))
    }

    /// Whether a name in a pattern means a value to compare with, rather than a new variable.
    fn is_constant(&mut self, name: &syn::Ident) -> bool {
        let modules = &mut self.solver.declarations.modules;
        match modules.lookup(self.scope.module, Namespace::Values, &name.to_string()) {
            Some(Definition::Item(item)) => {
                matches!(
                    modules.items[item].syntax,
                    Syntax::Constant(..) | Syntax::Struct(_)
                )
            }
            definition => matches!(definition, Some(Definition::Variant(..))),
        }
    }
}

/// Whether a pattern is `..` or `name @ ..`.
fn is_rest(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(name) => name
            .subpat
            .as_ref()
            .is_some_and(|(_, inner)| is_rest(inner)),
        _ => matches!(pattern, Pat::Rest(_)),
    }
}
