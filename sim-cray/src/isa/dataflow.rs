//! The registers that an instruction reads and writes, for tools that follow values through a run.

use sim_core::{Register, RegisterFile};

use super::{Class, Definition, Field, File, Instruction, Op, Token};
use crate::registers::{A, B, S, SB, SM, ST, T, V, VL, VM};

/// An instruction's operands and results. A block transfer names only its first B or T register.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dataflow {
    /// The registers that it reads. Where register 0 stands for a constant, it is left out.
    pub reads: Vec<Register>,
    /// Those that it writes.
    pub writes: Vec<Register>,
    /// How it makes a V register or the mask, if it is a vector instruction.
    pub lanes: Option<LaneFlow>,
}

/// Where each lane of a vector result comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneFlow {
    /// From the same lane of each vector operand.
    Elementwise,
    /// From memory, starting at A0, with the stride in this register or else 1.
    Load(Option<Register>),
    /// From memory, at the offset in the same lane of the operand.
    Gather,
    /// The result has the numbers of the lanes that pass a test.
    Compress,
    /// The first vector operand goes to memory.
    Store,
}

impl Instruction {
    /// What it reads and writes, which is nothing if it is undefined.
    ///
    /// ```
    /// let flow = "V1 S2&V3".parse::<sim_cray::Instruction>()?.dataflow();
    /// assert_eq!(flow.writes[0].name(), "V1");
    /// assert_eq!(Vec::from_iter(flow.reads.iter().map(|it| it.name())), ["S2", "V3", "VL"]);
    /// # Ok::<(), sim_cray::AssemblyError>(())
    /// ```
    pub fn dataflow(self) -> Dataflow {
        let Some(definition) = self.definition() else {
            return Dataflow::default();
        };
        let form = &definition.form;
        // Only the first thing that is named on the left is written: the rest say where.
        let (written, place) = match &form.result[..] {
            [first @ Token::Register(..), rest @ ..] => (Some(first), rest),
            all => (None, all),
        };
        let operands = form.operand.iter().chain(place);
        let mut flow = Dataflow {
            reads: (operands.filter_map(|token| self.register(definition, token))).collect(),
            writes: Vec::from_iter(written.and_then(|token| self.register(definition, token))),
            lanes: self.lane_flow(definition),
        };
        let (reads, writes) = implied(definition);
        flow.reads.extend(reads.iter().map(|file| file.register(0)));
        flow.writes
            .extend(writes.iter().map(|file| file.register(0)));
        flow.reads.extend(flow.lanes.map(|_| VL.register(0)));
        flow
    }

    fn register(self, definition: &Definition, token: &Token) -> Option<Register> {
        let &Token::Register(file, field) = token else {
            return None;
        };
        let file = match file {
            _ if self.is_constant(definition, file, field) => return None,
            File::A => &A,
            File::B => &B,
            File::S => &S,
            File::T => &T,
            File::V => &V,
            File::Sb => &SB,
            File::St => &ST,
            File::Sm => &SM,
        };
        Some(file.register(self.field(field)))
    }

    /// Whether a field names register 0 of a file in which that stands for a constant.
    pub(crate) fn is_constant(self, definition: &Definition, file: File, field: Field) -> bool {
        matches!(file, File::A | File::S)
            && self.field(field) == 0
            && field != Field::I
            && definition.op != Op::AWide
    }

    fn lane_flow(self, definition: &Definition) -> Option<LaneFlow> {
        Some(match definition.class {
            Class::VectorLoad => LaneFlow::Load((self.k() != 0).then(|| A.register(self.k()))),
            Class::Gather => LaneFlow::Gather,
            Class::VectorCompress => LaneFlow::Compress,
            Class::VectorStore | Class::Scatter => LaneFlow::Store,
            class if class.is_vector() => LaneFlow::Elementwise,
            _ => return None,
        })
    }
}

type Files = &'static [RegisterFile];

/// The files whose register 0 is read, and those in which it is written, though no field names it.
fn implied(definition: &Definition) -> (Files, Files) {
    use Class::*;
    match (definition.op, definition.class) {
        (Op::ShiftLeftToS0 | Op::ShiftRightToS0, _) => (&[], &[S]),
        (Op::ReturnJump, _) => (&[], &[B]),
        (Op::SetVl, _) => (&[], &[VL]),
        (Op::AFromVl, _) => (&[VL], &[]),
        (Op::ReadVm, _) | (_, VectorMerge) => (&[VM], &[]),
        (_, SetVm | VectorTest | VectorCompress) => (&[], &[VM]),
        (_, BranchOnS) => (&[S], &[]),
        (_, BranchOnA | VectorLoad | VectorStore | Gather | Scatter | BlockLoad | BlockStore) => {
            (&[A], &[])
        }
        _ => (&[], &[]),
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn each_kind_of_instruction_names_what_the_manual_says() {
        for (cal, reads, writes) in [
            ("A1 A2+1", "A2", "A1"),
            ("S0 S3<5", "S3", "S0"),
            ("S1 100,A2", "A2", "S1"),
            ("100,A2 S1", "S1 A2", ""),
            ("T12 S4", "S4", "T12"),
            ("JSN 200", "S0", ""),
            ("VL A3", "A3", "VL"),
            ("S2 VM", "VM", "S2"),
            ("V0,A1 S2", "S2 A1", "V0"),
            ("V1 ,A0,A3", "A3 A0 VL", "V1"),
            (",A0,V2 V1", "V1 V2 A0 VL", ""),
            ("V3,VM V4,Z", "V4 VL", "V3 VM"),
            ("V1 V2!V3&VM", "V2 V3 VM VL", "V1"),
        ] {
            let flow = cal.parse::<Instruction>().unwrap().dataflow();
            let named = [flow.reads, flow.writes]
                .map(|registers| registers.iter().map(|it| it.name()).join(" "));
            assert_eq!(named, [reads, writes], "{cal}");
        }
    }
}
