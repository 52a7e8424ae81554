//! Literal pools and branch relaxation: gives code its addresses, and puts each literal within
//! reach of its uses.
//!
//! An instruction reaches 200 words back and 177 on. A jump that cannot reach goes through a
//! literal; that takes room, which may put other jumps out of reach; and so on until nothing
//! changes. Jumps only ever become far, so the process ends.

use std::collections::HashMap;

use super::Literal;
use super::page_zero::{Entry, PAGE_WORDS, PageZero};
use crate::nova::block_layout::Statement;
use crate::nova::code::{Instruction, Label, Place};

const REACH_BACK: u32 = 0o200;
const REACH_ON: u32 = 0o177;

/// How a statement gets at its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Direct,
    PageZero(Literal),
    /// The number of a word in the pools, counted through the whole program.
    Pooled(Literal, usize),
}

pub struct Pool {
    /// The statement that the pool comes before.
    pub before: usize,
    /// Whether execution would run into the pool, and needs a jump around it.
    pub is_in_the_way: bool,
    pub literals: Vec<Literal>,
}

#[derive(Default)]
pub struct Placement {
    /// The address of each statement, and of the word after the last pool.
    pub addresses: Vec<u32>,
    pub routes: Vec<Route>,
    pub pools: Vec<Pool>,
}

/// Places the code from `start`. `known` has the address of everything outside `statements` that is
/// near enough to matter.
pub fn place(
    statements: &[Statement],
    start: u32,
    page_zero: &PageZero,
    known: &HashMap<Label, u32>,
) -> Placement {
    let mut defined_at = HashMap::new();
    for (position, statement) in statements.iter().enumerate() {
        defined_at.extend(statement.labels.iter().map(|&label| (label, position)));
    }
    let places: Vec<Option<Place>> = statements
        .iter()
        .map(|statement| statement.instruction.place())
        .collect();
    let through_literal = |place: Place| {
        Literal::for_reaching(place).map_or(Route::Direct, |literal| {
            if page_zero.has(Entry::Literal(literal)) {
                Route::PageZero(literal)
            } else {
                Route::Pooled(literal, 0)
            }
        })
    };
    // The statements that may be near enough to what they name.
    let mut hopeful = Vec::new();
    let mut routes = vec![Route::Direct; statements.len()];
    for (position, place) in places
        .iter()
        .enumerate()
        .filter_map(|(position, place)| Some((position, (*place)?)))
    {
        match place.label() {
            Some(label) if defined_at.contains_key(&label) || known.contains_key(&label) => {
                hopeful.push((position, place, label));
            }
            _ if is_on_page_zero(place, page_zero) => {}
            _ => routes[position] = through_literal(place),
        }
    }

    let gaps = gaps(statements);
    loop {
        let placement = Placer::new(start).run(&routes, &gaps);
        let before = hopeful.len();
        hopeful.retain(|&(position, place, label)| {
            let target = defined_at
                .get(&label)
                .map_or_else(|| known[&label], |&at| placement.addresses[at]);
            let here = placement.addresses[position];
            let is_near = here <= target + REACH_BACK && target <= here + REACH_ON;
            if !is_near {
                routes[position] = through_literal(place);
            }
            is_near
        });
        if hopeful.len() == before {
            return placement;
        }
    }
}

fn is_on_page_zero(place: Place, page_zero: &PageZero) -> bool {
    let (Place::At(word) | Place::Through(word)) = place else {
        return false;
    };
    let start = word.label.map_or(Some(&0), |label| {
        page_zero.addresses.get(&Entry::Data(label))
    });
    start
        .and_then(|start| start.checked_add_signed(word.offset.into()))
        .is_some_and(|address| address < PAGE_WORDS)
}

/// Whether a pool can go before a statement.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    /// No pool can, since the statement follows a skip.
    Closed,
    /// A pool can, with a jump around it.
    Passable,
    /// A pool can, and execution never runs into it.
    Free,
}

/// The gap before each statement and after the last, with the distances from it to the next gaps
/// that are at least passable, and free.
fn gaps(statements: &[Statement]) -> Vec<(Gap, u32, u32)> {
    let skips = |position: Option<usize>| {
        position.is_some_and(|position| statements[position].instruction.may_skip())
    };
    let mut gaps = vec![(Gap::Free, PAGE_WORDS, PAGE_WORDS)];
    for position in (0..statements.len()).rev() {
        let previous = position.checked_sub(1);
        let follows_jump = previous
            .is_none_or(|previous| matches!(statements[previous].instruction, Instruction::Jmp(_)));
        let gap = match () {
            () if skips(previous) => Gap::Closed,
            () if follows_jump && !skips(position.checked_sub(2)) => Gap::Free,
            () => Gap::Passable,
        };
        let (next, to_passable, to_free) = gaps[gaps.len() - 1];
        let distance = |kind, onwards: u32| if next >= kind { 1 } else { onwards + 1 };
        gaps.push((
            gap,
            distance(Gap::Passable, to_passable),
            distance(Gap::Free, to_free),
        ));
    }
    gaps.reverse();
    gaps
}

struct Placer {
    address: u32,
    placement: Placement,
    /// The number and address of the latest copy of each literal.
    copies: HashMap<Literal, (usize, u32)>,
    pooled: usize,
    /// The literals for the next pool, in the order of their first use. If the first is in reach,
    /// all are.
    waiting: Vec<Literal>,
    /// The last address that the first waiting literal can have.
    deadline: u32,
}

impl Placer {
    fn new(address: u32) -> Self {
        Self {
            address,
            placement: Placement::default(),
            copies: HashMap::new(),
            pooled: 0,
            waiting: Vec::new(),
            deadline: 0,
        }
    }

    /// Puts off each pool for as long as it can, so that more instructions share its words.
    fn run(mut self, routes: &[Route], gaps: &[(Gap, u32, u32)]) -> Placement {
        for (position, &(gap, to_passable, to_free)) in gaps.iter().enumerate() {
            let is_due = match gap {
                Gap::Closed => false,
                Gap::Passable => {
                    self.address + to_free > self.deadline
                        && self.address + to_passable + 1 > self.deadline
                }
                Gap::Free => self.address + to_free > self.deadline,
            };
            if is_due && !self.waiting.is_empty() {
                self.flush(position, gap == Gap::Passable);
            }
            self.placement.addresses.push(self.address);
            if let Some(&route) = routes.get(position) {
                let route = match route {
                    Route::Pooled(literal, _) => Route::Pooled(literal, self.request(literal)),
                    _ => route,
                };
                self.placement.routes.push(route);
                self.address += 1;
            }
        }
        self.placement
    }

    fn request(&mut self, literal: Literal) -> usize {
        if let Some(&(number, address)) = self.copies.get(&literal)
            && self.address <= address + REACH_BACK
        {
            return number;
        }
        if self.waiting.is_empty() {
            self.deadline = self.address + REACH_ON;
        }
        let known = self.waiting.iter().position(|&waiting| waiting == literal);
        self.pooled
            + known.unwrap_or_else(|| {
                self.waiting.push(literal);
                self.waiting.len() - 1
            })
    }

    fn flush(&mut self, before: usize, is_in_the_way: bool) {
        self.address += u32::from(is_in_the_way);
        let literals = std::mem::take(&mut self.waiting);
        for &literal in &literals {
            self.copies.insert(literal, (self.pooled, self.address));
            self.pooled += 1;
            self.address += 1;
        }
        self.placement.pools.push(Pool {
            before,
            is_in_the_way,
            literals,
        });
    }
}
