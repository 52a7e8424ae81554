//! Real and virtual registers, and sets of them.

use std::fmt;

use crate::analysis::IdSet;
use crate::ir::{Id, Ty};
use crate::line_table::IntermediateRegister;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum File {
    A,
    S,
    V,
    B,
    T,
    Vl,
    Vm,
}

impl File {
    const ALL: [Self; 7] = [
        Self::A,
        Self::S,
        Self::V,
        Self::B,
        Self::T,
        Self::Vl,
        Self::Vm,
    ];

    pub fn holding(ty: Ty) -> Self {
        match ty {
            Ty::I16 | Ty::U16 | Ty::A(_) => Self::A,
            Ty::I64 | Ty::U64 => Self::S,
            Ty::Vector => Self::V,
        }
    }

    /// The file that backs A or S: B or T.
    pub fn backing(self) -> Self {
        if self == Self::A { Self::B } else { Self::T }
    }

    /// The file that B or T backs: A or S.
    pub fn served(self) -> Self {
        if self == Self::B { Self::A } else { Self::S }
    }

    /// The A or S registers that may hold values. Register 0 reads as a constant in most fields.
    pub fn allocatable(self) -> impl DoubleEndedIterator<Item = Reg> {
        let last = if self == Self::A { 6 } else { 7 };
        (1..=last).map(move |number| Reg::new(self, number))
    }
}

/// A number and a file. Numbers past the largest file's are virtual.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg(u32);

impl Reg {
    pub const FIRST_VIRTUAL: u32 = 64;

    pub const A0: Self = Self::new(File::A, 0);
    pub const S0: Self = Self::new(File::S, 0);
    pub const VL: Self = Self::new(File::Vl, 0);
    pub const VM: Self = Self::new(File::Vm, 0);
    /// Where this CPU's private memory starts.
    pub const PRIVATE: Self = Self::new(File::A, 7);
    /// Where `R` leaves the return address.
    pub const LINK: Self = Self::new(File::B, 0);
    /// The lowest word of the stack that is in use.
    pub const STACK: Self = Self::new(File::B, 1);

    pub const fn new(file: File, number: u32) -> Self {
        Self(number << 3 | file as u32)
    }

    pub fn file(self) -> File {
        File::ALL[self.0 as usize & 7]
    }

    pub fn number(self) -> u32 {
        self.0 >> 3
    }

    pub fn is_virtual(self) -> bool {
        self.number() >= Self::FIRST_VIRTUAL
    }

    /// Whether this is a virtual A or S register.
    pub fn is_value(self) -> bool {
        self.is_virtual() && self.file() <= File::S
    }
}

impl From<IntermediateRegister> for Reg {
    fn from(register: IntermediateRegister) -> Self {
        match register {
            IntermediateRegister::B(number) => Self::new(File::B, number),
            IntermediateRegister::T(number) => Self::new(File::T, number),
        }
    }
}

impl Id for Reg {
    fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.number()) {
            (file, number) if self.is_virtual() => write!(f, "{file:?}%{number}"),
            (File::Vl, _) => f.write_str("VL"),
            (File::Vm, _) => f.write_str("VM"),
            (file @ (File::B | File::T), number) => write!(f, "{file:?}{number:02o}"),
            (file, number) => write!(f, "{file:?}{number}"),
        }
    }
}

impl fmt::Debug for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub type RegSet = IdSet<Reg>;

/// A table with an entry for every register, which is the default until it is set.
#[derive(Clone, Debug, Default)]
pub struct RegMap<T>(Vec<T>);

impl<T: Copy + Default> RegMap<T> {
    pub fn get(&self, reg: Reg) -> T {
        self.0.get(reg.index()).copied().unwrap_or_default()
    }

    pub fn entry(&mut self, reg: Reg) -> &mut T {
        if self.0.len() <= reg.index() {
            self.0.resize(reg.index() + 1, T::default());
        }
        &mut self.0[reg.index()]
    }

    pub fn set(&mut self, reg: Reg, value: T) {
        *self.entry(reg) = value;
    }
}
