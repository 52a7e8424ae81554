//! Finding the square that each lane of a vector stands for.
//!
//! Vectors that meet in one instruction have the same lanes, so they make a family, and what is
//! learnt of one holds for all. The squares are known of a vector that is loaded
//!
//! - from the mailbox;
//! - from another table of the board, which is indexed by the mailbox's numbers for the pieces;
//! - with 64 lanes; or
//! - with a different single square in each lane.
//!
//! A compressed index has the squares of the lanes that passed the test.

use cozy_chess::Square;
use itertools::Itertools;
use sim_core::{Inspect, Register};
use sim_cray::LaneFlow;
use sim_cray::registers::{A, S, V, VM};

use super::contents::{are_moves, are_sets};
use super::{Contents, Lane, Value};
use crate::chess::Position;
use crate::inspect::Row;
use crate::program::{Symbol, SymbolKind, SymbolMap};

/// A family is named by the index of its first value.
type Family = usize;
type Squares = Vec<Option<Square>>;

/// Follows the values of one call.
pub struct Tracker<'a> {
    map: &'a SymbolMap,
    mailbox: Option<&'a Symbol>,
    rows: usize,
    values: Vec<Tracked>,
}

struct Tracked {
    value: Value,
    family: Family,
    origin: Origin,
    is_stored: bool,
}

/// What a value tells of its family's squares.
enum Origin {
    Unknown,
    Squares(Squares),
    /// It has these lanes of an earlier value.
    Picked(usize, Vec<usize>),
}

impl<'a> Tracker<'a> {
    /// `mailbox` is the end of that variable's name in the map.
    pub fn new(map: &'a SymbolMap, mailbox: Option<&str>) -> Self {
        let named = |name| {
            map.of_kind(SymbolKind::Data)
                .find(|it| it.name.ends_with(name))
        };
        Self {
            map,
            mailbox: mailbox.and_then(named),
            rows: 0,
            values: Vec::new(),
        }
    }

    /// Notes what the next row's instruction has written.
    pub fn follow(&mut self, row: &Row, machine: &dyn Inspect) {
        let flow = row.instruction.map(|it| it.dataflow()).unwrap_or_default();
        let vectors = flow.reads.iter().filter(|it| *it.file == V);
        let operands = vectors.filter_map(|&it| self.latest(it)).collect_vec();
        if let (Some(LaneFlow::Store), Some(&stored)) = (flow.lanes, operands.first()) {
            self.values[stored].is_stored = true;
        }
        for &register in &flow.writes {
            match flow.lanes.zip(row.elements) {
                Some((flow, length)) => self.add_vector(register, flow, length, &operands, machine),
                None if *register.file == S => {
                    self.add(register, vec![machine.register(0, register)]);
                }
                None => {}
            }
        }
        self.rows += 1;
    }

    fn latest(&self, register: Register) -> Option<usize> {
        (self.values.iter()).rposition(|it| it.value.register == register)
    }

    fn add(&mut self, register: Register, words: Vec<u64>) {
        let square = None;
        let lanes = Vec::from_iter(words.into_iter().map(|word| Lane { word, square }));
        let contents = match *register.file {
            VM => Contents::Mask,
            _ if are_sets(&lanes) => Contents::Sets,
            _ => Contents::Numbers,
        };
        self.values.push(Tracked {
            value: Value {
                row: self.rows,
                register,
                contents,
                lanes,
            },
            family: self.values.len(),
            origin: Origin::Unknown,
            is_stored: false,
        });
    }

    fn add_vector(
        &mut self,
        register: Register,
        flow: LaneFlow,
        length: usize,
        operands: &[usize],
        machine: &dyn Inspect,
    ) {
        let mask = machine.register(0, VM.register(0));
        let bits = (0..length.min(64))
            .map(|lane| mask << lane >> 63)
            .collect_vec();
        let element = |element| {
            machine.register(
                0,
                Register {
                    element,
                    ..register
                },
            )
        };
        let new = self.values.len();
        match flow {
            _ if *register.file == VM => self.add(register, bits),
            LaneFlow::Compress => {
                let picked = bits.iter().positions(|&bit| bit == 1).collect_vec();
                self.add(register, (0..picked.len()).map(element).collect());
                if let Some(&tested) = operands.first() {
                    self.values[new].origin = Origin::Picked(tested, picked);
                }
                return;
            }
            _ => self.add(register, (0..length).map(element).collect()),
        }
        if let LaneFlow::Load(stride) = flow {
            let squares = self.loaded_squares(&self.values[new].value.lanes, stride, machine);
            self.values[new].origin = squares.map_or(Origin::Unknown, Origin::Squares);
        }
        for &operand in operands {
            self.relate(new, operand, flow);
        }
    }

    fn relate(&mut self, result: usize, operand: usize, flow: LaneFlow) {
        let [new, old] = [result, operand].map(|index| &self.values[index]);
        if new.value.lanes.len() != old.value.lanes.len() {
            return;
        }
        // A set whose squares are all on the last ranks looks like a number.
        let is_set = flow == LaneFlow::Elementwise
            && (old.value.contents, new.value.contents) == (Contents::Sets, Contents::Numbers);
        let (kept, merged) = (new.family.min(old.family), new.family.max(old.family));
        if is_set {
            self.values[result].value.contents = Contents::Sets;
        }
        let members = self.values.iter_mut().filter(|it| it.family == merged);
        members.for_each(|it| it.family = kept);
    }

    fn loaded_squares(
        &self,
        lanes: &[Lane],
        stride: Option<Register>,
        machine: &dyn Inspect,
    ) -> Option<Squares> {
        let first = machine.register(0, A.register(0)) as u32;
        let stride = stride.map_or(1, |register| machine.register(0, register) as u32);
        let addresses =
            (0..lanes.len() as u32).map(|lane| first.wrapping_add(stride.wrapping_mul(lane)));
        let by_lane = || (lanes.len() == Square::NUM).then(|| Square::ALL.map(Some).into());
        (self.on_the_board(first, addresses, machine))
            .or_else(by_lane)
            .or_else(|| single_squares(lanes))
    }

    /// The squares of these addresses, if the `first` is in one of the board's tables.
    fn on_the_board(
        &self,
        first: u32,
        addresses: impl Iterator<Item = u32>,
        machine: &dyn Inspect,
    ) -> Option<Squares> {
        let (mailbox, table) = (self.mailbox?, self.map.find(SymbolKind::Data, first)?);
        let (board, _) = mailbox.name.rsplit_once('.')?;
        let holds = |square: Square, piece: u32| {
            machine.word(0, mailbox.address + square as u32) == Some(piece.into())
        };
        let square = |address: u32| {
            // A negative stride is only as wide as an A register.
            let index = address.wrapping_sub(table.address) % (1 << A.bits);
            match table.length as usize {
                Square::NUM => Square::try_index(index as usize),
                _ => Square::ALL.into_iter().find(|&square| holds(square, index)),
            }
        };
        (table.name.starts_with(board)).then(|| addresses.map(square).collect())
    }

    fn squares_of(&self, family: Family) -> Option<Squares> {
        let mut members = self.values.iter().filter(|it| it.family == family);
        members.find_map(|member| match &member.origin {
            Origin::Unknown => None,
            Origin::Squares(squares) => Some(squares.clone()),
            Origin::Picked(tested, lanes) => {
                // Only an earlier family is asked, so that no two ask each other.
                let tested = Some(self.values[*tested].family).filter(|&it| it < family)?;
                let all = self.squares_of(tested)?;
                Some(lanes.iter().map(|&lane| *all.get(lane)?).collect())
            }
        })
    }

    /// The values, with all that has been learnt of them.
    pub fn finish(self, position: &Position) -> Vec<Value> {
        let finish = |tracked: &Tracked| {
            let mut value = tracked.value.clone();
            let is_vector = *value.register.file != S;
            let squares = is_vector.then(|| self.squares_of(tracked.family)).flatten();
            for (lane, square) in value.lanes.iter_mut().zip(squares.unwrap_or_default()) {
                lane.square = square;
            }
            if tracked.is_stored && are_moves(&value.lanes, position) {
                value.contents = Contents::Moves;
            }
            value
        };
        self.values.iter().map(finish).collect()
    }
}

/// The square in each lane, if they all differ. One lane may be empty, to pad the vector.
fn single_squares(lanes: &[Lane]) -> Option<Squares> {
    let words = || lanes.iter().map(|lane| lane.word);
    (are_sets(lanes) && words().all(|word| word.count_ones() <= 1) && words().all_unique())
        .then(|| lanes.iter().map(|it| it.as_set().next_square()).collect())
}
