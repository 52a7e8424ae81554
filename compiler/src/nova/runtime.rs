//! The routines that the compiler adds to a program, if it needs them.

use std::collections::BTreeSet;

use super::code::{Instruction, LINK, Label};
use super::pattern::{Constraint, Pattern};

/// A routine of the runtime. They are linked in this order, which keeps each within reach of those
/// that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Libcall {
    Multiply,
    DivisionByZero,
    Divide,
    DivideSigned,
    /// The count of ticks, and the interrupt handler that keeps it.
    Clock,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    CountOnes,
    LeadingZeros,
    Exit,
}

/// Assembly text in which each line that is not a comment makes one word.
#[derive(Clone, Copy)]
pub struct Text(pub &'static str);

impl Text {
    pub fn words(self) -> u32 {
        self.0
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with(';'))
            .count() as u32
    }

    /// The first label.
    pub fn label(self) -> &'static str {
        let mut lines = self.0.lines().filter(|line| !line.starts_with(';'));
        lines
            .find_map(|line| line.split_once(':'))
            .map_or("", |(label, _)| label)
    }
}

impl Libcall {
    /// A call, with `constraints` in AC0, AC1 and so on.
    pub fn pattern(self, constraints: impl IntoIterator<Item = Constraint>) -> Pattern {
        let constraints = constraints
            .into_iter()
            .enumerate()
            .map(|(ac, constraint)| constraint.only_in(ac));
        let constraints: Vec<Constraint> = constraints
            .chain([Constraint::scratch().only_in(LINK)])
            .collect();
        Pattern::new(constraints, [Instruction::Jsr(Label::Runtime(self))])
    }

    /// Adds this libcall and all that it needs.
    pub fn link(self, libcalls: &mut BTreeSet<Self>) {
        libcalls.insert(self);
        match self {
            Self::DivideSigned => Self::Divide.link(libcalls),
            Self::Divide => Self::DivisionByZero.link(libcalls),
            _ => {}
        }
    }

    /// The name of its symbol, and its code.
    pub fn definition(self) -> (&'static str, Text) {
        let (name, text) = match self {
            Self::Multiply => ("runtime::multiply", include_str!("runtime/multiply.sr")),
            Self::Divide => ("runtime::divide", include_str!("runtime/divide.sr")),
            Self::DivideSigned => (
                "runtime::divide_signed",
                include_str!("runtime/divide_signed.sr"),
            ),
            Self::Clock => ("runtime::clock", include_str!("runtime/clock.sr")),
            Self::ShiftLeft => ("runtime::shift_left", include_str!("runtime/shift_left.sr")),
            Self::ShiftRight => (
                "runtime::shift_right",
                include_str!("runtime/shift_right.sr"),
            ),
            Self::ShiftRightSigned => (
                "runtime::shift_right_signed",
                include_str!("runtime/shift_right_signed.sr"),
            ),
            Self::CountOnes => ("runtime::count_ones", include_str!("runtime/count_ones.sr")),
            Self::LeadingZeros => (
                "runtime::leading_zeros",
                include_str!("runtime/leading_zeros.sr"),
            ),
            Self::Exit => ("runtime::exit", include_str!("runtime/exit.sr")),
            Self::DivisionByZero => ("division by zero", ".ZERO:  HALT\n"),
        };
        (name, Text(text))
    }

    /// What it needs done before `main` starts.
    pub fn preparation(self) -> Option<Text> {
        Some(Text(match self {
            Self::Multiply => include_str!("runtime/start_multiply.sr"),
            Self::Divide => include_str!("runtime/start_divide.sr"),
            Self::Clock => include_str!("runtime/start_clock.sr"),
            _ => return None,
        }))
    }
}
