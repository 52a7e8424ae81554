//! Lowering: from the typed tree to IR.
//!
//! A scalar lives in a register unless something other than a call needs its address. One that may be
//! read before it is set is kept between calls, so a program may rely on static storage, as period
//! programs do, and not pay for it elsewhere.

mod assembly;
mod call;
mod control;
mod debug;
mod double;
mod elementary;
mod entry;
mod expression;
mod fast;
mod lanes;
mod linkage;
mod place;
mod spill;
mod strip;
mod text;
mod unrolled;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use self::debug::Frame;
pub use self::linkage::Checked;
use self::linkage::Linkage;
use self::place::Place;
use self::strip::Strip;
use super::tree::{Label, Reference, Unit, UnitId, VariableId};
use crate::ir::{
    BinaryOp, BlockId, Builder, Cause, FunctionId, Operand, Program, Reg, SlotId, Test, Trap, Ty,
};

/// The type of every Fortran word.
const WORD: Ty = Ty::I64;
const ZERO: Operand = Operand::Const(0);

/// Adds all that the main program reaches to a `program` that has the `library`.
pub fn lower(checked: Checked, program: Program, library: HashMap<String, FunctionId>) -> Program {
    let mut linkage = Linkage::new(checked, program, library);
    while let Some(unit) = linkage.next_wanted() {
        let functions = entry::lower_unit(&mut linkage, unit);
        linkage.define(unit, functions);
    }
    linkage.finish()
}

/// What one of a variable's registers holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Value,
    /// Of a double or a complex number.
    SecondWord,
    /// The address of a dummy's word.
    Pointer,
    /// The address of a dummy's first character.
    Text,
    Length,
}

/// Lowers one entry of a unit.
struct Lowerer<'l, 'p> {
    linkage: &'l mut Linkage<'p>,
    id: UnitId,
    unit: &'p Unit,
    ir: Builder,
    registers: BTreeMap<(VariableId, Part), Reg>,
    /// The dummies that are copied into registers, and the variables in registers that may change.
    copied: BTreeSet<VariableId>,
    changed: BTreeSet<VariableId>,
    /// Where each variable in registers is while it is an argument.
    homes: BTreeMap<VariableId, SlotId>,
    /// The slots for passing values, and how many of them the current statement has taken.
    temporaries: Vec<SlotId>,
    temporaries_taken: usize,
    labels: HashMap<Label, BlockId>,
    exit: BlockId,
    /// The number of the alternate return.
    outcome: Reg,
    /// In an unrolled loop: the place of each reference, and the registers that echo some stores.
    places: HashMap<*const Reference, Place>,
    echoes: HashMap<*const Reference, Reg>,
    /// In a vectorised loop, the state of the strip.
    strip: Option<Strip<'p>>,
    /// The length of vector operations, and the lanes whose results matter if that is not all.
    length: Operand,
    mask: Option<lanes::Mask>,
    frame: Option<Frame>,
}

impl Lowerer<'_, '_> {
    fn index_type(&self) -> Ty {
        self.linkage.program.target.index_type()
    }

    fn narrowed(&mut self, word: Operand) -> Operand {
        let index = self.index_type();
        match word {
            Operand::Const(value) => Operand::Const(index.wrap(value)),
            Operand::Reg(_) => self.ir.convert(WORD, index, word),
        }
    }

    fn widened(&mut self, index: Operand) -> Operand {
        self.ir.convert(self.index_type(), WORD, index)
    }

    /// Scalar arithmetic, with what needs no instruction left out.
    fn scalar(&mut self, op: BinaryOp, ty: Ty, left: Operand, right: Operand) -> Operand {
        use BinaryOp::{Add, Multiply, Subtract};
        use Operand::Const;
        match (op, left, right) {
            (_, Const(a), Const(b)) if let Some(value) = op.apply(ty, a, b) => {
                Const(ty.wrap(value))
            }
            (Add | Subtract, same, Const(0)) | (Add, Const(0), same) => same,
            (Multiply, same, Const(1)) | (Multiply, Const(1), same) => same,
            _ => self.ir.binary(op, ty, left, right),
        }
    }

    /// A check that `--no-checks` leaves out.
    fn check(&mut self, test: Test, cause: Cause) {
        if self.linkage.program.is_checked {
            self.require(test, cause);
        }
    }

    fn require(&mut self, test: Test, cause: Cause) {
        let place = Some(self.ir.span);
        self.ir.check(test, Trap { cause, place });
    }
}
