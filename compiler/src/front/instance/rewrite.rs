//! What concrete types let an expression become: a direct call, a value, or one operation.

use crate::diagnostic::Result;
use crate::front::attributes;
use crate::front::declarations::{Declarations, MAX_DEPENDENCY_DEPTH};
use crate::front::intrinsic::Operation;
use crate::front::tree::{Body, Callee, ExprId, Instance, Kind};
use crate::front::types::Type;
use crate::ir::Condition;
use crate::source::Span;

pub fn expression(declarations: &mut Declarations, body: &mut Body, id: ExprId) -> Result<()> {
    let span = body.expressions[id].span;
    let mut rewriter = Rewriter {
        declarations,
        body,
        span,
    };
    let kind = match &rewriter.body.expressions[id].kind {
        Kind::Parameter(Type::Number(number)) => Kind::Literal(*number),
        Kind::Constant(constant) => {
            // A constant of the library that has no value, such as `f64::NAN`, is its user's error.
            let is_library = rewriter.declarations.item(constant.item).scope.is_library;
            let (value, source) = (rewriter.declarations.constant(constant, span))
                .map_err(|error| if is_library { error.at(span) } else { error })?;
            Kind::Value(value, Some(source))
        }
        Kind::Call(Callee::Function(function), arguments) => {
            rewriter.call(&function.clone(), arguments.clone())?
        }
        Kind::CallValue(callee, arguments) => {
            rewriter.call_value(id, *callee, arguments.clone())?
        }
        &Kind::Cast(operand) => rewriter.cast(operand, id),
        _ => return Ok(()),
    };
    body.expressions[id].kind = kind;
    Ok(())
}

struct Rewriter<'a, 'p> {
    declarations: &'a mut Declarations<'p>,
    body: &'a mut Body,
    span: Span,
}

impl Rewriter<'_, '_> {
    fn call(&mut self, function: &Instance, arguments: Vec<ExprId>) -> Result<Kind> {
        if let Some(shortcut) = self.shortcut(function, &arguments)? {
            return Ok(shortcut);
        }
        let callee = self.declarations.implementation(function, self.span)?;
        if let Callee::Function(Instance {
            item,
            arguments: types,
        }) = &callee
            && let item = self.declarations.item(*item)
            && let Some(name) =
                attributes::intrinsic(&item.attributes).filter(|_| item.scope.is_library)
        {
            return Ok(intrinsic(&name, types, arguments));
        }
        Ok(Kind::Call(callee, arguments))
    }

    /// A cast to or from a float is the library's work.
    fn cast(&mut self, operand: ExprId, id: ExprId) -> Kind {
        let [from, to] = [operand, id].map(|id| self.body.expressions[id].ty.clone());
        let (path, integer) = match (from.is_float(), to.is_float()) {
            (false, false) => return Kind::Cast(operand),
            (true, true) => return Kind::block(Vec::new(), Some(operand)),
            (false, true) => ("float::from_integer", from),
            (true, false) => ("float::to_integer", to),
        };
        let function = Instance {
            item: self.declarations.modules.library_item(path),
            arguments: [integer].into(),
        };
        Kind::Call(Callee::Function(function), vec![operand])
    }

    fn call_value(
        &mut self,
        call: ExprId,
        mut reference: ExprId,
        mut arguments: Vec<ExprId>,
    ) -> Result<Kind> {
        let referent = |this: &Self, id: ExprId| this.body.expressions[id].ty.referent().cloned();
        let mut ty = referent(self, reference).expect("a callee is borrowed");
        while let Some(inner) = ty.referent().cloned() {
            (reference, ty) = (self.place(reference), inner);
        }
        let kind = match ty {
            Type::Closure(..) => {
                arguments.insert(0, reference);
                return Ok(Kind::Call(Callee::Closure(ty), arguments));
            }
            Type::Function(name, types) => {
                let function = Instance {
                    item: name.item,
                    arguments: types,
                };
                self.call(&function, arguments)?
            }
            Type::Constructor(made, position) => {
                Kind::construct(self.declarations.variant_of(&made, position)?, arguments)
            }
            _ => return Ok(Kind::CallValue(self.place(reference), arguments)),
        };
        let result = self
            .body
            .add(kind, self.body.expressions[call].ty.clone(), self.span);
        Ok(Kind::block(vec![self.place(reference)], Some(result)))
    }

    /// What a reference leads to. A `&` that was written only for the call is dropped, so that its
    /// variable need not be in memory.
    fn place(&mut self, reference: ExprId) -> ExprId {
        let expr = &mut self.body.expressions[reference];
        if let Kind::Borrow(place) = expr.kind {
            expr.kind = Kind::UNIT;
            return match self.body.expressions[place].kind {
                Kind::Deref(inner)
                    if matches!(self.body.expressions[inner].kind, Kind::Borrow(_)) =>
                {
                    self.body.expressions[place].kind = Kind::UNIT;
                    self.place(inner)
                }
                _ => place,
            };
        }
        let ty = expr.ty.referent().expect("it is a reference").clone();
        self.body.add(Kind::Deref(reference), ty, self.span)
    }

    /// Does without a call where a derived method would only compare one scalar, copy, or write
    /// zeros.
    fn shortcut(&mut self, function: &Instance, arguments: &[ExprId]) -> Result<Option<Kind>> {
        let owner = self
            .declarations
            .trait_with(function.item)
            .map(|id| self.declarations.item(id));
        let Some(owner) = owner.filter(|owner| owner.scope.is_library) else {
            return Ok(None);
        };
        let (name, ty) = (&*owner.name.text, &function.arguments[0]);
        let condition = match (name, &*self.declarations.item(function.item).name.text) {
            ("Default", _) => return Ok(self.is_derived(name, ty, 0)?.then_some(Kind::Zeros)),
            ("Clone", "clone") if self.is_derived(name, ty, 0)? => {
                return Ok(Some(Kind::block(
                    Vec::new(),
                    Some(self.place(arguments[0])),
                )));
            }
            ("PartialEq", "eq") => Condition::Equal,
            ("PartialEq", "ne") => Condition::NotEqual,
            ("PartialOrd", "lt") => Condition::Less,
            ("PartialOrd", "le") => Condition::LessOrEqual,
            ("PartialOrd", "gt") => Condition::Greater,
            ("PartialOrd", "ge") => Condition::GreaterOrEqual,
            _ => return Ok(None),
        };
        if function.arguments[1] != *ty
            || !self.is_one_number(ty)?
            || !self.is_derived(name, ty, 0)?
        {
            return Ok(None);
        }
        Ok(Some(Kind::Compare(
            condition,
            self.place(arguments[0]),
            self.place(arguments[1]),
        )))
    }

    /// Whether a type is a primitive or an enum without data, within any one-field structs.
    fn is_one_number(&mut self, ty: &Type) -> Result<bool> {
        let mut ty = ty.clone();
        for _ in 0..MAX_DEPENDENCY_DEPTH {
            let Type::Adt(name, _) = &ty else { break };
            let adt = self.declarations.adt(name.item)?;
            if adt.is_enum {
                return Ok(adt.variants.iter().all(|variant| variant.fields.is_empty()));
            }
            match &self.declarations.field_types(&ty, 0, self.span)?[..] {
                [only] => ty = only.clone(),
                _ => break,
            }
        }
        Ok(ty.as_integer().is_some())
    }

    /// Whether a trait is derived for a type and all that it holds. For `Default`, it must also be
    /// all zeros.
    fn is_derived(&mut self, name: &str, ty: &Type, depth: usize) -> Result<bool> {
        let mut parts = Vec::new();
        match ty {
            _ if depth > MAX_DEPENDENCY_DEPTH => return Ok(false),
            Type::Reference { .. } | Type::Pointer(..) | Type::Function(..) => {
                return Ok(name == "Clone");
            }
            Type::Unit | Type::Tuple(_) => parts.extend_from_slice(ty.tuple_fields()),
            Type::Array(element, _) => parts.push((**element).clone()),
            Type::Adt(adt, _) if adt.is("Option") && name == "Default" => {}
            Type::Adt(adt, _) if self.declarations.derives(adt.item, name) => {
                let adt = self.declarations.adt(adt.item)?;
                for variant in &adt.variants {
                    let is_default = variant.id.position == adt.default;
                    if name == "Default" && is_default && variant.id.tag != 0 {
                        return Ok(false);
                    } else if name != "Default" || is_default {
                        parts.extend(self.declarations.field_types(
                            ty,
                            variant.id.position,
                            self.span,
                        )?);
                    }
                }
            }
            _ => return Ok(ty.as_integer().is_some()),
        }
        parts.dedup();
        for part in parts {
            if !self.is_derived(name, &part, depth + 1)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// A call of a function that the library declares with `#[intrinsic(name)]`.
fn intrinsic(name: &str, types: &[Type], arguments: Vec<ExprId>) -> Kind {
    match (name, types.first().and_then(Type::as_integer)) {
        ("cast", _) => Kind::Cast(arguments[0]),
        ("same", _) => Kind::block(Vec::new(), Some(arguments[0])),
        ("zeroed", _) => Kind::Zeros,
        ("lowest", Some(integer)) => Kind::Literal(integer.range().low),
        ("highest", Some(integer)) => Kind::Literal(integer.range().high),
        ("bits", Some(integer)) => Kind::Literal(integer.bits.into()),
        ("is_signed", Some(integer)) => Kind::Literal(integer.is_signed.into()),
        _ => {
            let operation = Operation::named(name, types);
            Kind::Builtin(
                operation.expect("the library names only known operations"),
                arguments,
            )
        }
    }
}
