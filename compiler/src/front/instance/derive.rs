//! The bodies that the compiler writes: derived methods, and what function pointers lead to.

use crate::diagnostic::{Diagnostic, Result};
use crate::front::constant::Value;
use crate::front::declarations::{Brackets, Declarations};
use crate::front::traits::Solver;
use crate::front::tree::{
    Body, Callee, Entry, ExprId, Instance, Kind, Local, LocalId, Pattern, PatternKind, Variant,
};
use crate::front::types::{Integer, Type};
use crate::ir::Condition;
use crate::source::Span;

/// The one required method of a derived trait, for a struct, an enum, a tuple or a closure.
pub fn method(declarations: &mut Declarations, method: &Instance) -> Result<Body> {
    let (item, ty) = (declarations.item(method.item), &method.arguments[0]);
    let span = match ty {
        Type::Adt(name, _) => declarations.item(name.item).span,
        _ => item.span,
    };
    let mut writer = Writer::new(declarations, span);
    let (parameters, result) = writer.signature(method)?;
    writer.receive(parameters);
    let cases = writer.cases(ty)?;
    let root = match &*item.name.text {
        "clone" => writer.clone(method, &cases)?,
        "default" => writer.default(method, &cases)?,
        "eq" => writer.equal(method, &cases)?,
        "fmt" => writer.debug(&cases, &result)?,
        "cmp" => writer.order(method, &cases, ["cmp::is_tie", "cmp::tie"])?,
        _ => writer.order(method, &cases, ["cmp::is_partial_tie", "cmp::partial_tie"])?,
    };
    Ok(writer.finish(root))
}

/// A function that calls the one value of a type that has no words.
pub fn thunk(declarations: &mut Declarations, callee: &Type, span: Span) -> Result<Body> {
    let signature = Solver::new(declarations).signature_of(callee, span);
    let (parameters, result) = signature.ok_or(Diagnostic::CONSEQUENCE)?;
    let mut writer = Writer::new(declarations, span);
    writer.receive(parameters.tuple_fields().to_vec());
    let arguments = (0..writer.parameters.len())
        .map(|at| writer.parameter(at))
        .collect();
    let callee = writer.add(Kind::Zeros, callee.clone());
    let callee = writer.borrow(callee, false);
    let root = writer.add(Kind::CallValue(callee, arguments), result);
    Ok(writer.finish(root))
}

/// One variant of an enum, or all of anything else.
struct Case {
    name: String,
    variant: Option<Variant>,
    brackets: Brackets,
    fields: Vec<(String, Type)>,
}

impl Case {
    fn position(&self) -> usize {
        self.variant.map_or(0, |variant| variant.position)
    }
}

struct Writer<'a, 'p> {
    declarations: &'a mut Declarations<'p>,
    body: Body,
    parameters: Vec<LocalId>,
    span: Span,
}

impl<'a, 'p> Writer<'a, 'p> {
    fn new(declarations: &'a mut Declarations<'p>, span: Span) -> Self {
        Self {
            declarations,
            body: Body::default(),
            parameters: Vec::new(),
            span,
        }
    }

    fn finish(mut self, root: ExprId) -> Body {
        let parameters = self.parameters;
        self.body.entry = Some(Entry { parameters, root });
        self.body
    }

    fn cases(&mut self, ty: &Type) -> Result<Vec<Case>> {
        let Type::Adt(name, _) = ty else {
            let fields = ty
                .tuple_fields()
                .iter()
                .map(|ty| (String::new(), ty.clone()));
            return Ok(vec![Case {
                name: String::new(),
                variant: None,
                brackets: Brackets::Round,
                fields: fields.collect(),
            }]);
        };
        let adt = self.declarations.adt(name.item)?;
        let cases = adt.variants.iter().map(|variant| {
            let types = self
                .declarations
                .field_types(ty, variant.id.position, self.span)?;
            Ok(Case {
                name: variant.name.clone(),
                variant: adt.is_enum.then_some(variant.id),
                brackets: variant.brackets,
                fields: variant
                    .fields
                    .iter()
                    .map(|it| it.name.clone())
                    .zip(types)
                    .collect(),
            })
        });
        cases.collect()
    }

    fn clone(&mut self, method: &Instance, cases: &[Case]) -> Result<ExprId> {
        let (ty, copy) = (&method.arguments[0], self.operand(0));
        let has_fields = cases.iter().filter(|case| !case.fields.is_empty());
        self.by_case(has_fields, copy, |this, case| {
            let fields = (0..case.fields.len()).map(|at| this.of_fields(method, case, at, &[0]));
            let kind = Kind::construct(case.variant, fields.collect::<Result<_>>()?);
            Ok(this.add(kind, ty.clone()))
        })
    }

    fn default(&mut self, method: &Instance, cases: &[Case]) -> Result<ExprId> {
        let case = match &method.arguments[0] {
            Type::Adt(name, _) => &cases[self.declarations.adt(name.item)?.default],
            _ => &cases[0],
        };
        let fields = (0..case.fields.len()).map(|at| self.of_fields(method, case, at, &[]));
        let kind = Kind::construct(case.variant, fields.collect::<Result<_>>()?);
        Ok(self.add(kind, method.arguments[0].clone()))
    }

    fn equal(&mut self, method: &Instance, cases: &[Case]) -> Result<ExprId> {
        let has_fields = cases.iter().filter(|case| !case.fields.is_empty());
        let yes = self.add(Kind::Literal(1), Type::Bool);
        let fields = self.by_case(has_fields, yes, |this, case| {
            let mut all = this.of_fields(method, case, 0, &[0, 1])?;
            for at in 1..case.fields.len() {
                let next = this.of_fields(method, case, at, &[0, 1])?;
                all = this.add(Kind::And(all, next), Type::Bool);
            }
            Ok(all)
        })?;
        if cases.len() < 2 {
            return Ok(fields);
        }
        let [left, right] = [0, 1].map(|side| self.tag(side));
        let tags = self.add(Kind::Compare(Condition::Equal, left, right), Type::Bool);
        Ok(self.add(Kind::And(tags, fields), Type::Bool))
    }

    /// Compares the tags and then the fields, and returns the first result that is not a tie.
    fn order(
        &mut self,
        method: &Instance,
        cases: &[Case],
        [is_tie, tie]: [&str; 2],
    ) -> Result<ExprId> {
        let decide = |this: &mut Self, order: ExprId, statements: &mut Vec<ExprId>| {
            let kept = this.keep(order, statements);
            let [tested, returned] = [kept; 2].map(|local| this.read(local));
            let (tested, unit) = (
                this.library(is_tie, &[], vec![tested])?,
                this.add(Kind::UNIT, Type::Unit),
            );
            let returned = this.add(Kind::Return(returned), Type::Never);
            statements.push(this.add(Kind::choice(tested, unit, Some(returned)), Type::Unit));
            Ok(())
        };
        let mut statements = Vec::new();
        if cases.len() > 1 {
            let tags = [0, 1].map(|side| self.tag(side));
            let tags = tags.map(|tag| self.borrow(tag, false));
            let order = self.call_for(method, &self.tag_type(), tags.into())?;
            decide(self, order, &mut statements)?;
        }
        let (has_fields, unit) = (
            cases.iter().filter(|case| !case.fields.is_empty()),
            self.add(Kind::UNIT, Type::Unit),
        );
        statements.push(self.by_case(has_fields, unit, |this, case| {
            let mut statements = Vec::new();
            for at in 0..case.fields.len() {
                let order = this.of_fields(method, case, at, &[0, 1])?;
                decide(this, order, &mut statements)?;
            }
            Ok(this.add(Kind::block(statements, None), Type::Unit))
        })?);
        let tie = self.library(tie, &[], Vec::new())?;
        Ok(self.add(Kind::block(statements, Some(tie)), self.type_of(tie)))
    }

    fn debug(&mut self, cases: &[Case], result: &Type) -> Result<ExprId> {
        let done = self.library("fmt::done", &[], Vec::new())?;
        self.by_case(cases.iter(), done, |this, case| {
            let (formatter, name) = (this.parameter(1), this.text(&case.name));
            if case.fields.is_empty() {
                return this.library("fmt::write_name", &[], vec![formatter, name]);
            }
            let is_named = case.brackets == Brackets::Curly;
            let open = if is_named {
                "fmt::open_struct"
            } else {
                "fmt::open_tuple"
            };
            let (group, mut statements) =
                (this.library(open, &[], vec![formatter, name])?, Vec::new());
            let group = this.keep(group, &mut statements);
            let with_group = |this: &mut Self| {
                let group = this.read(group);
                vec![this.borrow(group, true)]
            };
            for (at, (name, ty)) in case.fields.iter().enumerate() {
                let mut arguments = with_group(this);
                arguments.push(this.text(if is_named { name } else { "" }));
                arguments.push(this.field(0, case, at));
                statements.push(this.library(
                    "fmt::add_entry",
                    std::slice::from_ref(ty),
                    arguments,
                )?);
            }
            let arguments = with_group(this);
            let closed = this.library("fmt::close_group", &[], arguments)?;
            Ok(this.add(Kind::block(statements, Some(closed)), result.clone()))
        })
    }

    /// What `value` gives for the case that `self` is, or `otherwise` if it is none of these.
    fn by_case<'c>(
        &mut self,
        cases: impl DoubleEndedIterator<Item = &'c Case>,
        mut otherwise: ExprId,
        mut value: impl FnMut(&mut Self, &Case) -> Result<ExprId>,
    ) -> Result<ExprId> {
        for case in cases.rev() {
            let then = value(self, case)?;
            if case.variant.is_none() {
                return Ok(then);
            }
            let subject = self.operand(0);
            let pattern = self.body.patterns.push(Pattern {
                kind: PatternKind::Fields(case.variant, Vec::new()),
                ty: self.type_of(subject),
                span: self.span,
            });
            let condition = self.add(Kind::Matches(subject, pattern), Type::Bool);
            otherwise = self.add(
                Kind::choice(condition, then, Some(otherwise)),
                self.type_of(then),
            );
        }
        Ok(otherwise)
    }

    /// The same method, applied to one field of each of some parameters.
    fn of_fields(
        &mut self,
        method: &Instance,
        case: &Case,
        at: usize,
        sides: &[usize],
    ) -> Result<ExprId> {
        let arguments = sides
            .iter()
            .map(|&side| self.field(side, case, at))
            .collect();
        self.call_for(method, &case.fields[at].1, arguments)
    }

    fn call_for(&mut self, method: &Instance, ty: &Type, arguments: Vec<ExprId>) -> Result<ExprId> {
        let types = method.arguments.iter().map(|_| ty.clone()).collect();
        self.call(
            Instance {
                item: method.item,
                arguments: types,
            },
            arguments,
        )
    }

    fn library(&mut self, path: &str, types: &[Type], arguments: Vec<ExprId>) -> Result<ExprId> {
        let item = self.declarations.modules.library_item(path);
        self.call(
            Instance {
                item,
                arguments: types.into(),
            },
            arguments,
        )
    }

    fn call(&mut self, function: Instance, arguments: Vec<ExprId>) -> Result<ExprId> {
        let (_, result) = self.signature(&function)?;
        Ok(self.add(Kind::Call(Callee::Function(function), arguments), result))
    }

    fn signature(&mut self, function: &Instance) -> Result<(Vec<Type>, Type)> {
        let signature = self.declarations.signature(function.item)?;
        let here = |ty: &Type| ty.substituted(&function.arguments);
        Ok((
            signature.parameters.iter().map(here).collect(),
            here(&signature.result),
        ))
    }

    /// A reference to a field of what a parameter refers to.
    fn field(&mut self, side: usize, case: &Case, at: usize) -> ExprId {
        let whole = self.operand(side);
        let field = self.add(
            Kind::Field(whole, case.position(), at),
            case.fields[at].1.clone(),
        );
        self.borrow(field, false)
    }

    fn tag(&mut self, side: usize) -> ExprId {
        let whole = self.operand(side);
        self.add(Kind::Cast(whole), self.tag_type())
    }

    fn tag_type(&self) -> Type {
        Type::Integer(Integer::index(self.declarations.target()))
    }

    /// What a parameter refers to.
    fn operand(&mut self, side: usize) -> ExprId {
        let reference = self.parameter(side);
        let ty = self.type_of(reference).referent().cloned();
        self.add(
            Kind::Deref(reference),
            ty.expect("derived methods take references"),
        )
    }

    fn receive(&mut self, types: Vec<Type>) {
        self.parameters = types.into_iter().map(|ty| self.local(ty)).collect();
    }

    fn parameter(&mut self, position: usize) -> ExprId {
        self.read(self.parameters[position])
    }

    fn keep(&mut self, value: ExprId, statements: &mut Vec<ExprId>) -> LocalId {
        let local = self.local(self.type_of(value));
        statements.push(self.add(Kind::Let(local, Some(value)), Type::Unit));
        local
    }

    fn local(&mut self, ty: Type) -> LocalId {
        self.body.locals.push(Local {
            name: String::new(),
            ty,
            span: self.span,
            is_mutable: false,
        })
    }

    fn read(&mut self, local: LocalId) -> ExprId {
        self.add(Kind::Local(local), self.body.locals[local].ty.clone())
    }

    fn borrow(&mut self, place: ExprId, is_mutable: bool) -> ExprId {
        self.add(
            Kind::Borrow(place),
            Type::reference(self.type_of(place), is_mutable),
        )
    }

    fn text(&mut self, text: &str) -> ExprId {
        let value = Value::bytes(text.trim_start_matches("r#").as_bytes());
        self.add(Kind::Value(value, None), Type::reference(Type::Str, false))
    }

    fn type_of(&self, id: ExprId) -> Type {
        self.body.expressions[id].ty.clone()
    }

    fn add(&mut self, kind: Kind, ty: Type) -> ExprId {
        self.body.add(kind, ty, self.span)
    }
}
