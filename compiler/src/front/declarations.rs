//! The type, value or signature of each item, worked out when it is first needed.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::constant::{self, Words};
use super::modules::{Item, ItemId, Modules, Namespace, Scope, Syntax};
use super::parse::span;
use super::resolve::{Builtin, Definition};
use super::types::{Enum, Field, Integer, Nominal, Struct, Type};
use super::{attributes, check};
use crate::Package;
use crate::checks::Checks;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::FileId;
use crate::target::Target;

/// How many types and constants may be defined one in terms of the next.
pub const MAX_DEPENDENCY_DEPTH: usize = 128;

pub struct Declarations<'a> {
    pub modules: Modules,
    pub package: &'a Package,
    pub checks: Checks,
    types: BTreeMap<ItemId, Type>,
    constants: BTreeMap<ItemId, Rc<Constant>>,
    signatures: BTreeMap<ItemId, Rc<Signature>>,
    in_progress: Vec<ItemId>,
    /// The types and constants whose error has been found.
    faulty: BTreeSet<ItemId>,
}

pub struct Constant {
    pub ty: Type,
    pub words: Words,
}

pub struct Signature {
    /// Any `self` comes first.
    pub parameters: Vec<Type>,
    pub result: Type,
    pub is_method: bool,
}

impl<'a> Declarations<'a> {
    pub fn new(modules: Modules, package: &'a Package, checks: Checks) -> Self {
        Self {
            modules,
            package,
            checks,
            types: BTreeMap::new(),
            constants: BTreeMap::new(),
            signatures: BTreeMap::new(),
            in_progress: Vec::new(),
            faulty: BTreeSet::new(),
        }
    }

    /// Does some work, and records its error if it has one.
    pub fn recover<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let outcome = work(self);
        self.modules.errors.recover(outcome)
    }

    pub fn target(&self) -> Target {
        self.modules.target
    }

    pub fn item(&self, id: ItemId) -> Item {
        self.modules.items[id].clone()
    }

    /// The type that a struct, enum or alias stands for.
    pub fn declared_type(&mut self, id: ItemId) -> Result<Type> {
        if let Some(ty) = self.types.get(&id) {
            return Ok(ty.clone());
        }
        let ty = self.without_cycle(id, |this, item| match &*item.syntax {
            Syntax::Struct(syntax) => this.struct_type(id, item, syntax),
            Syntax::Enum(syntax) => this.enum_type(id, item, syntax),
            Syntax::Alias(syntax) => {
                check_header(item.scope.file, &syntax.attrs, &syntax.generics)?;
                this.written_type(item.scope, &syntax.ty)
            }
            _ => Err(wrong_kind(item, "a type")),
        })?;
        self.types.insert(id, ty.clone());
        Ok(ty)
    }

    pub fn constant(&mut self, id: ItemId) -> Result<Rc<Constant>> {
        if let Some(constant) = self.constants.get(&id) {
            return Ok(Rc::clone(constant));
        }
        let constant = Rc::new(self.without_cycle(id, |this, item| {
            let Syntax::Constant(attributes, written, value) = &*item.syntax else {
                return Err(wrong_kind(item, "a constant"));
            };
            attributes::check(item.scope.file, attributes)?;
            let ty = this.written_type(item.scope, written)?;
            let words = if this.is_generated(item.scope, written) {
                this.generated_words(item, &ty)?
            } else {
                this.evaluate(item.scope, value, &ty)?
            };
            Ok(Constant { ty, words })
        })?);
        self.constants.insert(id, Rc::clone(&constant));
        Ok(constant)
    }

    pub fn signature(&mut self, id: ItemId) -> Result<Rc<Signature>> {
        if let Some(signature) = self.signatures.get(&id) {
            return Ok(Rc::clone(signature));
        }
        let item = self.item(id);
        let Syntax::Function(attributes, syntax, _) = &*item.syntax else {
            return Err(wrong_kind(&item, "a function"));
        };
        check_header(item.scope.file, attributes, &syntax.generics)?;
        let is_plain = syntax.asyncness.is_none()
            && syntax.abi.is_none()
            && syntax.variadic.is_none()
            && matches!(syntax.safety, syn::Safety::Default);
        if !is_plain {
            let what = "`async`, `unsafe` and `extern` functions";
            return Err(Diagnostic::outside_subset(
                item.span,
                what,
                "write a plain `fn`",
            ));
        }
        let parameters = syntax
            .inputs
            .iter()
            .map(|input| self.parameter_type(&item, input));
        let signature = Rc::new(Signature {
            parameters: parameters.collect::<Result<_>>()?,
            result: match &syntax.output {
                syn::ReturnType::Default => Type::Unit,
                syn::ReturnType::Type(_, ty) => self.runtime_type(item.scope, ty)?,
            },
            is_method: syntax.receiver().is_some(),
        });
        self.signatures.insert(id, Rc::clone(&signature));
        Ok(signature)
    }

    /// The value of a constant expression.
    pub fn evaluate(&mut self, scope: Scope, syntax: &syn::Expr, ty: &Type) -> Result<Words> {
        let body = check::constant(self, scope, syntax, ty)?;
        constant::evaluate(&body, body.root)
    }

    fn without_cycle<T>(
        &mut self,
        id: ItemId,
        work_out: impl FnOnce(&mut Self, &Item) -> Result<T>,
    ) -> Result<T> {
        let item = self.item(id);
        let name = &item.name;
        if self.faulty.contains(&id) {
            return Err(Diagnostic::CONSEQUENCE);
        }
        if self.in_progress.contains(&id) {
            return Err(Diagnostic::new(
                item.span,
                format!("`{name}` is defined in terms of itself"),
            ));
        }
        if self.in_progress.len() == MAX_DEPENDENCY_DEPTH {
            let message = format!("definitions are nested more than {MAX_DEPENDENCY_DEPTH} deep");
            return Err(Diagnostic::new(item.span, message));
        }
        self.in_progress.push(id);
        let outcome = self.recover(|this| work_out(this, &item));
        self.in_progress.pop();
        if outcome.is_none() {
            self.faulty.insert(id);
        }
        outcome.ok_or(Diagnostic::CONSEQUENCE)
    }

    fn parameter_type(&mut self, function: &Item, input: &syn::FnArg) -> Result<Type> {
        let receiver = match input {
            syn::FnArg::Typed(input) => return self.runtime_type(function.scope, &input.ty),
            syn::FnArg::Receiver(receiver) => receiver,
        };
        let Some(owner) = function.scope.self_type else {
            return Err(Diagnostic::new(
                function.span,
                "`self` belongs in an `impl` block",
            ));
        };
        match &receiver.kind {
            syn::ReceiverKind::Reference(_, _, mutability) => Ok(Type::reference(
                self.declared_type(owner)?,
                mutability.is_some(),
            )),
            syn::ReceiverKind::Typed(_, ty) => self.runtime_type(function.scope, ty),
            _ => self.declared_type(owner),
        }
    }

    fn struct_type(&mut self, id: ItemId, item: &Item, syntax: &syn::ItemStruct) -> Result<Type> {
        check_header(item.scope.file, &syntax.attrs, &syntax.generics)?;
        let mut fields = Vec::new();
        let mut words: u32 = 0;
        let types = syntax.fields.iter().map(|field| {
            self.recover(|this| {
                attributes::check(item.scope.file, &field.attrs)?;
                this.stored_type(item.scope, &field.ty)
            })
        });
        for (position, (field, ty)) in syntax.fields.iter().zip(Vec::from_iter(types)).enumerate() {
            let ty = ty.ok_or(Diagnostic::CONSEQUENCE)?;
            let name = field
                .ident
                .as_ref()
                .map_or(position.to_string(), ToString::to_string);
            let offset = words;
            words = words.saturating_add(ty.words());
            fields.push(Field { name, ty, offset });
        }
        let throughout = |has| fields.iter().all(|field| field.ty.derives(has));
        let mut nominal = nominal(id, item, &syntax.attrs);
        nominal.defaults_to_zero &= throughout(|ty| ty.defaults_to_zero);
        nominal.has_equality &= throughout(|ty| ty.has_equality);
        nominal.has_order &= throughout(|ty| ty.has_order);
        let is_shared = fields.iter().any(|field| field.ty.is_shared());
        let ty = Type::Struct(Rc::new(Struct {
            nominal,
            fields,
            words,
            is_shared,
        }));
        self.check_size(&ty, item.span)?;
        Ok(ty)
    }

    fn enum_type(&mut self, id: ItemId, item: &Item, syntax: &syn::ItemEnum) -> Result<Type> {
        let file = item.scope.file;
        check_header(file, &syntax.attrs, &syntax.generics)?;
        let mut nominal = nominal(id, item, &syntax.attrs);
        let representation = attributes::representation(&syntax.attrs).unwrap_or(Integer::ISIZE);
        let mut variants: Vec<(String, i128)> = Vec::new();
        for variant in &syntax.variants {
            attributes::check(file, &variant.attrs)?;
            if !variant.fields.is_empty() {
                let rewrite = "use a struct with a plain enum as its tag";
                return Err(Diagnostic::outside_subset(
                    span(file, variant),
                    "enums with data",
                    rewrite,
                ));
            }
            let value = match &variant.discriminant {
                Some((_, value)) => {
                    self.evaluate(item.scope, value, &Type::Integer(representation))?[0]
                }
                None => variants.last().map_or(0, |(_, previous)| previous + 1),
            };
            constant::machine_word(value, self.target().index_type(), span(file, variant))?;
            nominal.defaults_to_zero &= value == 0 || !attributes::has(&variant.attrs, "default");
            variants.push((variant.ident.to_string(), value));
        }
        Ok(Type::Enum(Rc::new(Enum { nominal, variants })))
    }

    fn is_generated(&self, scope: Scope, written: &syn::Type) -> bool {
        let syn::Type::Path(ty) = written else {
            return false;
        };
        let definition = self
            .modules
            .resolve_whole(scope, &ty.path, Namespace::Types);
        matches!(definition, Ok(Definition::Builtin(Builtin::Generated)))
    }

    fn generated_words(&self, item: &Item, ty: &Type) -> Result<Words> {
        let name = &item.name;
        let Some(words) = self.package.tables.get(name) else {
            return Err(
                Diagnostic::new(item.span, format!("no words were supplied for `{name}`"))
                    .help("write it as `Table([..])`, or fill a table when the program starts"),
            );
        };
        if words.len() != ty.words() as usize {
            let (supplied, needed) = (words.len(), ty.words());
            let message = format!("`{name}` has {needed} words, but {supplied} were supplied");
            return Err(Diagnostic::new(item.span, message));
        }
        let mut words = words.iter();
        let mut values = Words::new();
        constant::for_each_scalar(ty, &mut |scalar| {
            let word = words.next().copied().unwrap_or_default().into();
            values.push(if let Type::Integer(integer) = scalar {
                integer.wrap(word)
            } else {
                word
            });
        });
        Ok(values)
    }
}

fn nominal(item: ItemId, declaration: &Item, attributes: &[syn::Attribute]) -> Nominal {
    Nominal {
        item,
        name: declaration.name.clone(),
        defaults_to_zero: attributes::derives(attributes, "Default"),
        has_equality: attributes::derives(attributes, "PartialEq"),
        has_order: attributes::derives(attributes, "PartialOrd"),
    }
}

fn check_header(
    file: FileId,
    attributes: &[syn::Attribute],
    generics: &syn::Generics,
) -> Result<()> {
    attributes::check(file, attributes)?;
    if generics.lifetimes().count() < generics.params.len() || generics.where_clause.is_some() {
        let rewrite = "write it once for each type that it is used with";
        return Err(Diagnostic::outside_subset(
            span(file, generics),
            "generics",
            rewrite,
        ));
    }
    Ok(())
}

pub fn wrong_kind(item: &Item, wanted: &str) -> Diagnostic {
    match &*item.syntax {
        Syntax::Refused(diagnostic) => diagnostic.clone(),
        _ => Diagnostic::new(
            item.span,
            format!("`{}` is used as {wanted}, but is not one", item.name),
        ),
    }
}
