//! Type inference by unification, arriving at the same types as rustc.

use std::rc::Rc;

use crate::front::types::{Integer, Type, Unknown};
use crate::ir::IdVec;

#[derive(Default)]
pub struct Inference {
    unknowns: IdVec<Unknown, State>,
}

enum State {
    Anything,
    SomeInteger,
    Known(Type),
}

impl Inference {
    pub fn anything(&mut self) -> Type {
        Type::Unknown(self.unknowns.push(State::Anything))
    }

    pub fn some_integer(&mut self) -> Type {
        Type::Unknown(self.unknowns.push(State::SomeInteger))
    }

    /// The type with what is known of its outermost part filled in.
    pub fn shallow<'a>(&'a self, mut ty: &'a Type) -> Type {
        while let Type::Unknown(unknown) = ty
            && let State::Known(known) = &self.unknowns[*unknown]
        {
            ty = known;
        }
        ty.clone()
    }

    pub fn is_integer(&self, ty: &Type) -> bool {
        match self.shallow(ty) {
            Type::Unknown(unknown) => matches!(self.unknowns[unknown], State::SomeInteger),
            known => matches!(known, Type::Integer(_)),
        }
    }

    /// Makes two types the same, if they can be.
    pub fn unify(&mut self, one: &Type, other: &Type) -> bool {
        match (self.shallow(one), self.shallow(other)) {
            (one, other) if one == other => true,
            (Type::Unknown(unknown), ty) if self.admits(unknown, &ty) => self.learn(unknown, ty),
            (ty, Type::Unknown(unknown)) if self.admits(unknown, &ty) => self.learn(unknown, ty),
            (Type::Table(one, length), Type::Table(other, other_length)) => {
                length == other_length && self.unify(&one, &other)
            }
            (Type::Vector(one), Type::Vector(other)) => self.unify(&one, &other),
            (
                Type::Reference {
                    to: one,
                    is_mutable,
                },
                Type::Reference {
                    to: other,
                    is_mutable: is_other_mutable,
                },
            ) => is_mutable == is_other_mutable && self.unify(&one, &other),
            _ => false,
        }
    }

    /// The final type. An integer that nothing has constrained is an `i32`, as in Rust.
    pub fn settled(&self, ty: &Type) -> Option<Type> {
        Some(match self.shallow(ty) {
            ty @ Type::Unknown(_) => self
                .is_integer(&ty)
                .then_some(Type::Integer(Integer::I32))?,
            Type::Table(element, length) => Type::Table(Rc::new(self.settled(&element)?), length),
            Type::Vector(lane) => Type::Vector(Rc::new(self.settled(&lane)?)),
            Type::Reference { to, is_mutable } => Type::reference(self.settled(&to)?, is_mutable),
            known => known,
        })
    }

    /// The type as an error message shows it.
    pub fn describe(&self, ty: &Type) -> String {
        match self.shallow(ty) {
            ty @ Type::Unknown(_) if self.is_integer(&ty) => "an integer".to_owned(),
            ty => format!("`{}`", self.settled(&ty).unwrap_or(ty)),
        }
    }

    fn admits(&self, unknown: Unknown, ty: &Type) -> bool {
        match self.unknowns[unknown] {
            State::SomeInteger => self.is_integer(ty),
            _ => !self.mentions(ty, unknown),
        }
    }

    fn mentions(&self, ty: &Type, unknown: Unknown) -> bool {
        match self.shallow(ty) {
            Type::Table(inner, _) | Type::Vector(inner) | Type::Reference { to: inner, .. } => {
                self.mentions(&inner, unknown)
            }
            ty => ty == Type::Unknown(unknown),
        }
    }

    fn learn(&mut self, unknown: Unknown, ty: Type) -> bool {
        self.unknowns[unknown] = State::Known(ty);
        true
    }
}
