//! How an engine's crate describes it to the host. Not for guests.

use std::time::Duration;

use include_dir::Dir;
use ironmate_machine::host::GeneratedWords;

/// All that the host needs to build an engine, run it and watch it.
#[derive(Debug)]
pub struct Description {
    /// The name that commands take, in lower case.
    pub name: &'static str,
    /// The program that it reconstructs.
    pub title: &'static str,
    /// The machines that it is written for.
    pub family: Family,
    /// The most processors that can share its search.
    pub max_cpus: usize,
    /// The greatest value of `HASH`, which is its default, if it has a transposition table.
    pub max_hash_bits: Option<u16>,
    /// Its own options, beyond those that the protocol shares.
    pub options: &'static [EngineOption],
    /// The numbers of processors that a plain `bench` runs it on, if any.
    pub bench_cpus: &'static [usize],
    /// The simulated time that `bench` and `profile` give it for each position.
    pub bench_time: Duration,
    /// The path of its entry point, which begins with the name of the crate in `sources`.
    pub entry: &'static str,
    /// The crate's `src` folder.
    pub sources: &'static Dir<'static>,
    /// The contents of its `Generated` tables.
    pub tables: fn() -> Vec<GeneratedWords>,
    /// Its entry point as rustc builds it, on one processor.
    pub native: fn(),
    /// Reads from one processor's memory what it is searching.
    pub current_line: fn(&Variables) -> Option<Line>,
}

/// An option that `SET` takes.
#[derive(Clone, Copy, Debug)]
pub struct EngineOption {
    /// Its name, in capitals.
    pub name: &'static str,
    /// What its values mean.
    pub kind: OptionKind,
    /// Its value until it is set.
    pub default: u16,
}

/// The values of an [`EngineOption`].
#[derive(Clone, Copy, Debug)]
pub enum OptionKind {
    /// 0 for off and 1 for on.
    Switch,
    /// A number from 0 to this.
    Number(u16),
    /// The place of one of these names, from 0.
    Choice(&'static [&'static str]),
}

impl EngineOption {
    /// An option that is on or off.
    pub const fn switch(name: &'static str, is_on: bool) -> Self {
        Self {
            name,
            kind: OptionKind::Switch,
            default: is_on as u16,
        }
    }

    /// An option from 0, which is its default, to `max`.
    pub const fn number(name: &'static str, max: u16) -> Self {
        Self {
            name,
            kind: OptionKind::Number(max),
            default: 0,
        }
    }

    /// An option whose default is the first of its choices.
    pub const fn choice(name: &'static str, choices: &'static [&'static str]) -> Self {
        Self {
            name,
            kind: OptionKind::Choice(choices),
            default: 0,
        }
    }

    /// Its greatest value.
    pub fn max(&self) -> u16 {
        match self.kind {
            OptionKind::Switch => 1,
            OptionKind::Number(max) => max,
            OptionKind::Choice(choices) => choices.len() as u16 - 1,
        }
    }
}

/// The size of an entry in a transposition table: two of the Cray's words.
pub const HASH_ENTRY_BYTES: u64 = 16;

/// Machines with one instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// The Data General Novas.
    Nova,
    /// The Cray X-MPs.
    Cray,
}

/// Gives the words of the variable whose name in the symbol map ends so, such as `searcher.path`.
///
/// On the X-MP only tables are sure to be up to date, since a busy scalar may live in a register.
pub type Variables<'a> = dyn Fn(&str) -> Option<Vec<u64>> + 'a;

/// The moves from the root of a search to the board that a processor is working on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// The moves. The host drops the first that is not legal, and all after it.
    pub steps: Vec<Step>,
    /// For an engine whose ply is only in a register: the occupied squares of its board, with a1 as
    /// the top bit. The host ends the line where it is most like that.
    pub occupied: Option<u64>,
}

/// A move in a [`Line`]. Castling is the king's move, and a move that goes nowhere is a pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// The square that it leaves, from 0 (a1) to 63 (h8).
    pub from: u64,
    /// The square that it reaches.
    pub to: u64,
    /// What a pawn becomes, from the protocol's `KNIGHT` to its `QUEEN`, or 0.
    pub promotion: u64,
}
