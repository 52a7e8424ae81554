//! Type inference by unification, arriving at the same types as rustc.

use super::types::{Integer, Type, Unknown};
use crate::ir::IdVec;

#[derive(Default)]
pub struct Inference {
    unknowns: IdVec<Unknown, Variable>,
    /// The unknowns that have been found, in order, so that a trial can be undone.
    found: Vec<Unknown>,
    /// The generic types that are known to be integers. Only the library can say so.
    pub generic_integers: Vec<Type>,
}

struct Variable {
    is_integer: bool,
    value: Option<Type>,
}

impl Inference {
    pub fn anything(&mut self) -> Type {
        self.unknown(false)
    }

    pub fn some_integer(&mut self) -> Type {
        self.unknown(true)
    }

    fn unknown(&mut self, is_integer: bool) -> Type {
        let value = None;
        Type::Unknown(self.unknowns.push(Variable { is_integer, value }))
    }

    /// The type with what is known of its outermost part filled in.
    pub fn shallow<'a>(&'a self, mut ty: &'a Type) -> &'a Type {
        while let Type::Unknown(unknown) = ty
            && let Some(known) = &self.unknowns[*unknown].value
        {
            ty = known;
        }
        ty
    }

    /// The type with all that is known of it filled in.
    pub fn resolved(&self, ty: &Type) -> Type {
        self.shallow(ty).map(|part| self.resolved(part))
    }

    pub fn is_integer(&self, ty: &Type) -> bool {
        match self.shallow(ty) {
            Type::Unknown(unknown) => self.unknowns[*unknown].is_integer,
            Type::Integer(_) => true,
            generic @ (Type::Parameter(..) | Type::Projection(..)) => {
                self.generic_integers.contains(&self.resolved(generic))
            }
            _ => false,
        }
    }

    /// Whether the machine's own instructions compare values of this type.
    pub fn is_primitive(&self, ty: &Type) -> bool {
        self.is_integer(ty) || matches!(self.shallow(ty), Type::Bool | Type::Char)
    }

    /// Whether nothing at all is known of a type.
    pub fn is_open(&self, ty: &Type) -> bool {
        matches!(self.shallow(ty), Type::Unknown(_)) && !self.is_integer(ty)
    }

    /// Makes two types the same, if they can be. If not, nothing changes.
    pub fn unify(&mut self, one: &Type, other: &Type) -> bool {
        let before = self.progress();
        let agree = self.unify_parts(one, other);
        if !agree {
            self.undo(before);
        }
        agree
    }

    pub fn unify_all(&mut self, ones: &[Type], others: &[Type]) -> bool {
        self.unify(&Type::Tuple(ones.into()), &Type::Tuple(others.into()))
    }

    fn unify_parts(&mut self, one: &Type, other: &Type) -> bool {
        match (self.shallow(one).clone(), self.shallow(other).clone()) {
            (Type::Unknown(one), Type::Unknown(other)) if one == other => true,
            (Type::Unknown(unknown), ty) if self.admits(unknown, &ty) => self.learn(unknown, ty),
            (ty, Type::Unknown(unknown)) if self.admits(unknown, &ty) => self.learn(unknown, ty),
            (one, other) => {
                let mut pairs = one.parts().zip(other.parts());
                one.has_head_of(&other) && pairs.all(|(one, other)| self.unify_parts(one, other))
            }
        }
    }

    /// How many unknowns have been found.
    pub fn progress(&self) -> usize {
        self.found.len()
    }

    /// Forgets all that was found since [`Self::progress`] was `mark`.
    pub fn undo(&mut self, mark: usize) {
        for unknown in self.found.drain(mark..) {
            self.unknowns[unknown].value = None;
        }
    }

    /// Makes an `i32` of each integer that nothing has constrained, as Rust does.
    pub fn fall_back(&mut self) {
        for variable in self.unknowns.values_mut().filter(|it| it.is_integer) {
            variable.value.get_or_insert(Type::Integer(Integer::I32));
        }
    }

    /// The type as an error message shows it.
    pub fn describe(&self, ty: &Type) -> String {
        match self.resolved(ty) {
            Type::Unknown(_) if self.is_integer(ty) => "an integer".to_owned(),
            ty => format!("`{ty}`"),
        }
    }

    fn admits(&self, unknown: Unknown, ty: &Type) -> bool {
        match self.unknowns[unknown].is_integer {
            true => self.is_integer(ty),
            false => !self.mentions(ty, unknown),
        }
    }

    fn mentions(&self, ty: &Type, unknown: Unknown) -> bool {
        let ty = self.shallow(ty);
        *ty == Type::Unknown(unknown) || ty.parts().any(|part| self.mentions(part, unknown))
    }

    fn learn(&mut self, unknown: Unknown, ty: Type) -> bool {
        self.unknowns[unknown].value = Some(ty);
        self.found.push(unknown);
        true
    }
}
