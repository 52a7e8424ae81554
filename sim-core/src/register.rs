//! Registers, described so that a debugger can name and show those of any machine.

use std::fmt;

/// What a register's contents mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A signed number or a pattern of bits.
    Data,
    /// The unsigned length of vector operations.
    VectorLength,
    /// The code address of the next instruction.
    ProgramCounter,
}

/// Registers of one kind. Each simulator has a table of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterFile {
    /// The letters that begin each register's name, in upper case.
    pub name: &'static str,
    /// How many registers it has.
    pub count: usize,
    /// The elements in each: 1, unless they are vector registers.
    pub elements: usize,
    /// The width of an element.
    pub bits: u32,
    /// What they hold.
    pub role: Role,
}

impl RegisterFile {
    /// So many scalar registers for data.
    pub const fn new(name: &'static str, count: usize, bits: u32) -> Self {
        Self {
            name,
            count,
            elements: 1,
            bits,
            role: Role::Data,
        }
    }

    /// The one register that has this role.
    pub const fn special(name: &'static str, bits: u32, role: Role) -> Self {
        Self {
            role,
            ..Self::new(name, 1, bits)
        }
    }

    /// One of its registers, or element 0 of that.
    pub const fn register(&'static self, number: usize) -> Register {
        Register {
            file: self,
            number,
            element: 0,
        }
    }
}

/// One register, or one element of a vector register. It displays as `AC3`, `B17` or `V1[63]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    /// Its kind.
    pub file: &'static RegisterFile,
    /// Its number in the file.
    pub number: usize,
    /// The element, which is 0 unless it is a vector register.
    pub element: usize,
}

impl Register {
    /// The register of this name, in either case. Registers are numbered in octal.
    pub fn named(files: &'static [RegisterFile], name: &str) -> Option<Self> {
        let (letters, digits) = name.split_at(name.find(char::is_numeric).unwrap_or(name.len()));
        let file = (files.iter()).find(|file| file.name.eq_ignore_ascii_case(letters))?;
        let number = match file.count {
            1 => digits.is_empty().then_some(0)?,
            _ => usize::from_str_radix(digits, 8).ok()?,
        };
        (number < file.count).then(|| file.register(number))
    }

    /// Its name without any element, as `V1`.
    pub fn name(self) -> String {
        let (name, number) = (self.file.name, self.number);
        match self.file.count {
            1 => name.to_owned(),
            ..=8 => format!("{name}{number}"),
            _ => format!("{name}{number:02o}"),
        }
    }

    /// Whether it is the program counter.
    pub fn is_pc(self) -> bool {
        self.file.role == Role::ProgramCounter
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.file.elements {
            1 => f.pad(&self.name()),
            _ => f.pad(&format!("{}[{}]", self.name(), self.element)),
        }
    }
}
