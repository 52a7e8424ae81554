//! The fields, signature or checked body of each item, worked out when it is first needed.

use std::collections::HashMap;
use std::hash::Hash;
use std::rc::Rc;

use super::constant::Value;
use super::generics::Generics;
use super::instance::Instances;
use super::modules::{Item, ItemId, Modules, Syntax};
use super::parse::span;
use super::tree::{Body, Instance, Variant};
use super::types::{Integer, Predicate, TraitRef, Type};
use super::{attributes, check};
use crate::checks::Checks;
use crate::diagnostic::{Diagnostic, Result};
use crate::target::Description;

/// How many types and constants may be defined one in terms of the next.
pub const MAX_DEPENDENCY_DEPTH: usize = 128;

/// The answers to one kind of question. An answer is `None` while it is being worked out.
pub type Memo<K, T> = HashMap<K, Option<Result<T>>>;

pub struct Declarations<'p> {
    pub modules: Modules<'p>,
    pub checks: Checks,
    pub style: Style,
    pub(super) known: Known,
    pub(super) instances: Instances,
    depth: usize,
}

/// Signs of whether the program was written for the machine or for rustc.
#[derive(Default)]
pub struct Style {
    pub names_int: bool,
    pub uses_print_macros: bool,
}

#[derive(Default)]
pub(super) struct Known {
    pub generics: HashMap<ItemId, Rc<Generics>>,
    pub predicates: Memo<ItemId, Rc<[Predicate]>>,
    pub implied: Memo<ItemId, Rc<[Predicate]>>,
    pub constants: Memo<Instance, Value>,
    pub defaults: Memo<(ItemId, usize), Type>,
    types: Memo<ItemId, Type>,
    traits: Memo<ItemId, Option<TraitRef>>,
    adts: Memo<ItemId, Rc<Adt>>,
    signatures: Memo<ItemId, Rc<Signature>>,
    bodies: Memo<ItemId, Rc<Body>>,
}

/// A struct or an enum. A struct has one variant.
pub struct Adt {
    pub is_enum: bool,
    pub variants: Vec<VariantDefinition>,
    /// The position of the variant that a derived `Default` makes.
    pub default: usize,
}

pub struct VariantDefinition {
    pub name: String,
    pub id: Variant,
    pub brackets: Brackets,
    pub fields: Vec<FieldDefinition>,
}

/// What stands around a variant's fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Brackets {
    None,
    Round,
    Curly,
}

pub struct FieldDefinition {
    pub name: String,
    pub ty: Type,
    pub is_public: bool,
}

pub struct Signature {
    /// Any `self` comes first.
    pub parameters: Vec<Type>,
    pub result: Type,
}

impl<'p> Declarations<'p> {
    pub fn new(modules: Modules<'p>, checks: Checks) -> Self {
        Self {
            modules,
            checks,
            style: Style::default(),
            known: Known::default(),
            instances: Instances::default(),
            depth: 0,
        }
    }

    /// Does some work, and records its error if it has one.
    pub fn recover<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let outcome = work(self);
        self.modules.errors.recover(outcome)
    }

    pub fn target(&self) -> Description {
        self.modules.target
    }

    pub fn item(&self, id: ItemId) -> Rc<Item> {
        Rc::clone(&self.modules.items[id])
    }

    /// Answers a question about an item once, and refuses one that depends on its own answer.
    pub(super) fn memoised<K: Clone + Eq + Hash, T: Clone>(
        &mut self,
        (id, key): (ItemId, K),
        memo: fn(&mut Known) -> &mut Memo<K, T>,
        work_out: impl FnOnce(&mut Self, &Item) -> Result<T>,
    ) -> Result<T> {
        let item = self.item(id);
        let refuse = |message| Err(Diagnostic::new(item.span, message));
        match memo(&mut self.known).get(&key) {
            Some(Some(answer)) => return answer.clone(),
            Some(None) => {
                return refuse(format!(
                    "`{}` is defined in terms of itself",
                    item.name.text
                ));
            }
            None if self.depth > MAX_DEPENDENCY_DEPTH => {
                return refuse(format!(
                    "definitions are nested more than {MAX_DEPENDENCY_DEPTH} deep"
                ));
            }
            None => {}
        }
        memo(&mut self.known).insert(key.clone(), None);
        self.depth += 1;
        let answer = match item.scope.is_library {
            true => Ok(()),
            false => attributes::check(item.scope.file, &item.attributes),
        };
        let answer = answer.and_then(|()| work_out(self, &item));
        self.depth -= 1;
        memo(&mut self.known).insert(key, Some(answer.clone()));
        answer
    }

    /// The type that an alias, struct or enum stands for, that a constant has, or that an `impl`
    /// block is for. It is in terms of the item's own generic parameters.
    pub fn type_of(&mut self, id: ItemId) -> Result<Type> {
        self.memoised(
            (id, id),
            |known| &mut known.types,
            |this, item| match &item.syntax {
                Syntax::Struct(_) | Syntax::Enum(_) => {
                    Ok(Type::Adt(item.name.clone(), this.generics(id).identity()))
                }
                Syntax::Alias(ty) | Syntax::Constant(ty, _) | Syntax::Impl(_, ty) => {
                    this.declared_type(item.scope, ty)
                }
                _ => Err(wrong_kind(item, "a type")),
            },
        )
    }

    /// The trait that an `impl` block implements, if any. For a trait, this is the trait itself.
    pub fn trait_of(&mut self, id: ItemId) -> Result<Option<TraitRef>> {
        self.memoised(
            (id, id),
            |known| &mut known.traits,
            |this, item| match &item.syntax {
                Syntax::Impl(Some(path), _) => {
                    let ty = this.type_of(id)?;
                    let segments = Vec::from_iter(&path.segments);
                    this.trait_reference(item.scope, ty, &segments, false)
                        .map(Some)
                }
                Syntax::Trait(_) => Ok(Some(TraitRef {
                    name: item.name.clone(),
                    arguments: this.generics(id).identity(),
                })),
                _ => Ok(None),
            },
        )
    }

    pub fn adt(&mut self, id: ItemId) -> Result<Rc<Adt>> {
        self.memoised(
            (id, id),
            |known| &mut known.adts,
            |this, item| {
                let adt = match &item.syntax {
                    Syntax::Struct(fields) => Adt {
                        is_enum: false,
                        variants: vec![this.variant(
                            item,
                            &item.name.text,
                            Variant::ONLY,
                            fields,
                        )?],
                        default: 0,
                    },
                    Syntax::Enum(variants) => this.enumeration(item, variants)?,
                    _ => return Err(wrong_kind(item, "a struct or enum")),
                };
                Ok(Rc::new(adt))
            },
        )
    }

    pub fn signature(&mut self, id: ItemId) -> Result<Rc<Signature>> {
        self.memoised(
            (id, id),
            |known| &mut known.signatures,
            |this, item| {
                let Syntax::Function(syntax, _) = &item.syntax else {
                    return Err(wrong_kind(item, "a function"));
                };
                let is_plain = syntax.asyncness.is_none()
                    && syntax.abi.is_none()
                    && syntax.variadic.is_none()
                    && (matches!(syntax.safety, syn::Safety::Default) || item.is_external());
                if !is_plain {
                    let what = "`async`, `unsafe` and `extern` functions";
                    return Err(Diagnostic::outside_subset(
                        item.span,
                        what,
                        "write a plain `fn`",
                    ));
                }
                let parameters =
                    (syntax.inputs.iter()).map(|input| this.parameter_type(item, input));
                Ok(Rc::new(Signature {
                    parameters: parameters.collect::<Result<_>>()?,
                    result: match &syntax.output {
                        syn::ReturnType::Default => Type::Unit,
                        syn::ReturnType::Type(_, ty) => this.declared_type(item.scope, ty)?,
                    },
                }))
            },
        )
    }

    /// The checked body of a function or the value of a constant, still generic.
    pub fn body(&mut self, id: ItemId) -> Result<Rc<Body>> {
        self.memoised(
            (id, id),
            |known| &mut known.bodies,
            |this, item| check::item(this, item).map(Rc::new),
        )
    }

    /// Whether a struct or enum has `#[derive]` for a trait of the library.
    pub fn derives(&self, adt: ItemId, name: &str) -> bool {
        attributes::derives(&self.modules.items[adt].attributes, name)
    }

    /// The variant at a position, if the type is an enum.
    pub fn variant_of(&mut self, ty: &Type, position: usize) -> Result<Option<Variant>> {
        let Type::Adt(name, _) = ty else {
            return Ok(None);
        };
        let adt = self.adt(name.item)?;
        Ok(adt.is_enum.then(|| adt.variants[position].id))
    }

    /// The type of a method's `self`, whatever the rest of its signature may be.
    pub fn receiver_type(&mut self, method: &Item) -> Option<Type> {
        let Syntax::Function(syntax, _) = &method.syntax else {
            return None;
        };
        let receiver = syntax.receiver().and(syntax.inputs.first())?;
        self.parameter_type(method, receiver).ok()
    }

    fn parameter_type(&mut self, function: &Item, input: &syn::FnArg) -> Result<Type> {
        let receiver = match input {
            syn::FnArg::Typed(input) => return self.declared_type(function.scope, &input.ty),
            syn::FnArg::Receiver(receiver) => receiver,
        };
        let ty = self.self_type(function.scope, function.span)?;
        match &receiver.kind {
            syn::ReceiverKind::Reference(_, _, mutability) => {
                Ok(Type::reference(ty, mutability.is_some()))
            }
            syn::ReceiverKind::Typed(_, ty) => self.declared_type(function.scope, ty),
            _ => Ok(ty),
        }
    }

    fn variant(
        &mut self,
        item: &Item,
        name: &str,
        id: Variant,
        syntax: &syn::Fields,
    ) -> Result<VariantDefinition> {
        let fields = syntax.iter().enumerate().map(|(position, field)| {
            let ty = self.recover(|this| {
                attributes::check(item.scope.file, &field.attrs)?;
                this.declared_type(item.scope, &field.ty)
            })?;
            Some(FieldDefinition {
                name: (field.ident.as_ref()).map_or(position.to_string(), ToString::to_string),
                ty,
                is_public: !matches!(field.vis, syn::Visibility::Inherited),
            })
        });
        let fields: Option<_> = Vec::from_iter(fields).into_iter().collect();
        Ok(VariantDefinition {
            name: name.to_owned(),
            id,
            brackets: match syntax {
                syn::Fields::Unit => Brackets::None,
                syn::Fields::Unnamed(_) => Brackets::Round,
                syn::Fields::Named(_) => Brackets::Curly,
            },
            fields: fields.ok_or(Diagnostic::CONSEQUENCE)?,
        })
    }

    fn enumeration(&mut self, item: &Item, written: &[syn::Variant]) -> Result<Adt> {
        let representation = attributes::representation(&item.attributes).unwrap_or(Integer::ISIZE);
        let register = self.target().index_type();
        let mut variants: Vec<VariantDefinition> = Vec::new();
        for (position, variant) in written.iter().enumerate() {
            attributes::check(item.scope.file, &variant.attrs)?;
            let tag = match &variant.discriminant {
                Some((_, value)) => {
                    self.number(item.scope, value, Type::Integer(representation))?
                }
                None => variants
                    .last()
                    .map_or(0, |last| i128::from(last.id.tag) + 1),
            };
            if register.number(register.wrap(tag as i64)) != tag {
                let message = format!("{tag} does not fit in {} bits", register.bits());
                return Err(Diagnostic::new(span(item.scope.file, variant), message));
            }
            let id = Variant {
                position,
                tag: tag as i64,
            };
            variants.push(self.variant(item, &variant.ident.to_string(), id, &variant.fields)?);
        }
        let is_default = |variant: &syn::Variant| attributes::has(&variant.attrs, "default");
        let default = written.iter().position(is_default);
        if default.is_none() && attributes::derives(&item.attributes, "Default") {
            return Err(Diagnostic::new(
                item.span,
                "no variant is marked `#[default]`",
            ));
        }
        Ok(Adt {
            is_enum: true,
            variants,
            default: default.unwrap_or(0),
        })
    }
}

pub fn wrong_kind(item: &Item, wanted: &str) -> Diagnostic {
    match &item.syntax {
        Syntax::Refused(diagnostic) => diagnostic.clone(),
        _ => Diagnostic::new(
            item.span,
            format!("`{}` is used as {wanted}, but is not one", item.name.text),
        ),
    }
}
