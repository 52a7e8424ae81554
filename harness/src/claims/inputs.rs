//! The uncertain inputs of a simulation, and how far each is varied.

use sim_core::{Kind, Origin, Subsystem};

use crate::{Machine, MachineError};

/// A recalled time is multiplied and divided by this.
pub const RECALLED_FACTOR: f64 = 1.25;
/// An estimated time is multiplied and divided by this.
pub const ESTIMATED_FACTOR: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Slower,
    Faster,
}

/// One departure from our best guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    Memory(&'static Memory),
    /// A subsystem's times are varied together, as an error in one is likely to be in the rest.
    Times(Subsystem, Direction),
    NoOptimiser,
}

/// Another kind of memory for a model.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Memory {
    of: &'static [&'static str],
    description: &'static str,
    direction: Direction,
    model: Option<&'static str>,
    set: &'static [(&'static str, &'static str)],
}

static MEMORIES: [Memory; 4] = [
    Memory {
        of: &["supernova"],
        description: "semiconductor memory",
        direction: Direction::Faster,
        model: Some("supernova-sc"),
        set: &[],
    },
    Memory {
        of: &["supernova-sc"],
        description: "core memory",
        direction: Direction::Slower,
        model: Some("supernova"),
        set: &[],
    },
    // Every Nova 4 time is an estimate, so the last Nova whose times are sourced is the floor.
    Memory {
        of: &["nova4"],
        description: "core memory, as a Nova 2",
        direction: Direction::Slower,
        model: Some("nova2"),
        set: &[],
    },
    // The memory of the smaller X-MPs, as recalled.
    Memory {
        of: &["xmp48", "xmp416"],
        description: "32 banks of MOS memory",
        direction: Direction::Slower,
        model: None,
        set: &[("banks", "32"), ("bank_busy", "8"), ("scalar_load", "17")],
    },
];

impl Change {
    /// Every change, in the order that they are to be made. Some may not affect this model.
    pub(super) fn all(model: &Machine) -> Vec<Self> {
        use Subsystem::*;
        let memories = MEMORIES.iter().filter(|m| m.of.contains(&model.name()));
        let times = [Memory, Arithmetic, InputOutput, Fetch, SharedRegisters].map(|times| {
            [Direction::Slower, Direction::Faster].map(|direction| Self::Times(times, direction))
        });
        (memories.map(Self::Memory))
            .chain(times.into_iter().flatten())
            .chain([Self::NoOptimiser])
            .collect()
    }

    pub(super) fn direction(self) -> Direction {
        match self {
            Self::Memory(memory) => memory.direction,
            Self::Times(_, direction) => direction,
            Self::NoOptimiser => Direction::Slower,
        }
    }

    /// The name of the input that is changed.
    pub(super) fn input(self) -> &'static str {
        match self {
            Self::Memory(_) => "memory type",
            Self::Times(Subsystem::Memory, _) => "memory reference times",
            Self::Times(Subsystem::Arithmetic, _) => "arithmetic times",
            Self::Times(Subsystem::InputOutput, _) => "I/O and adapter times",
            Self::Times(Subsystem::Fetch, _) => "instruction fetch times",
            Self::Times(Subsystem::SharedRegisters, _) => "shared register times",
            Self::NoOptimiser => "code quality",
        }
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Memory(memory) => memory.description,
            Self::Times(_, Direction::Slower) => "longer",
            Self::Times(_, Direction::Faster) => "shorter",
            Self::NoOptimiser => "optimiser off",
        }
    }

    pub(super) fn apply(self, machine: &mut Machine) -> Result<(), MachineError> {
        match self {
            Self::Memory(memory) => {
                if let Some(model) = memory.model {
                    *machine = Machine::named(model)?;
                }
                (memory.set.iter()).try_for_each(|(name, value)| machine.set(name, value))
            }
            Self::Times(times, direction) => scale(machine, times, direction),
            Self::NoOptimiser => Ok(()),
        }
    }
}

/// Rounds outwards, so that a time of a few clocks still moves, but never to nothing.
fn scale(
    machine: &mut Machine,
    subsystem: Subsystem,
    direction: Direction,
) -> Result<(), MachineError> {
    // Setting a parameter forgets its origin.
    let (before, model) = (machine.clone(), machine.unchanged());
    for (parameter, usual) in before.parameters().iter().zip(model.parameters()) {
        let factor = match usual.origin {
            _ if usual.kind != Kind::Latency(subsystem) => continue,
            Origin::Sourced => continue,
            Origin::Recalled => RECALLED_FACTOR,
            Origin::Estimated => ESTIMATED_FACTOR,
        };
        let value = parameter.value as f64;
        let scaled = match direction {
            Direction::Slower => (value * factor).ceil(),
            Direction::Faster => (value / factor).floor().max(value.min(1.0)),
        };
        machine.set(usual.name, &scaled.to_string())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::Direction::{Faster, Slower};
    use super::Subsystem::{Arithmetic, Fetch, InputOutput, Memory, SharedRegisters};
    use super::*;

    /// The expectations were worked out from the origins in docs/nova.md and docs/fidelity.md: a
    /// quarter for a recalled time and a half for an estimate, rounded outwards.
    #[test]
    fn a_change_moves_the_unsourced_times_of_its_subsystem_and_nothing_else() {
        for (model, subsystem, direction, expected) in [
            ("nova1200", Memory, Slower, ""),
            (
                "nova1200",
                Arithmetic,
                Slower,
                "mul=4688 div=5063 div_overflow=3188",
            ),
            (
                "nova2",
                Arithmetic,
                Faster,
                "mul=4800 div=5200 div_overflow=1133",
            ),
            ("nova", Memory, Faster, "jmp=2080"),
            (
                "supernova",
                Memory,
                Slower,
                "lda=2000 sta=2000 isz_dsz=2250 jmp=1000 jsr=1750 indirect=1000 auto_index=250",
            ),
            (
                "nova2",
                InputOutput,
                Slower,
                "interrupt=3000 channel_in=1800 channel_out=2700 mca_word=15000 mca_slot=2500 \
                 mca_timeout=12500000 reader_frame=4166667 punch_frame=19747235",
            ),
            (
                "xmp48",
                Memory,
                Slower,
                "set_vl=2 after_scalar=5 vector_load=22 gather=27 load_port=8 store_port=9 \
                 indexed_port=13 block_load=20 block_store=7 empty_block_load=8 empty_block=5",
            ),
            (
                "xmp416",
                Fetch,
                Faster,
                "fetch_after_jump=8 fetch_in_line=11 fetch_second_parcel=10 fetch_few_banks=1",
            ),
            (
                "xmp48",
                SharedRegisters,
                Slower,
                "shared_access=2 hand_over=2",
            ),
            ("xmp48", SharedRegisters, Faster, ""),
            ("xmp48", Arithmetic, Slower, ""),
            ("xmp48", InputOutput, Slower, ""),
        ] {
            let mut machine = Machine::named(model).unwrap();
            let change = Change::Times(subsystem, direction);
            change.apply(&mut machine).unwrap();
            let changes = machine.changes().map(|p| format!("{}={}", p.name, p.value));
            let changes = changes.collect::<Vec<_>>().join(" ");
            assert_eq!(changes, expected, "{model} {change:?}");
        }
    }
}
