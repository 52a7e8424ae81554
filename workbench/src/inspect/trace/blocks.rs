//! A timeline as coloured blocks: all of its picture but the scale, which a file fixes and a
//! screen leaves to the reader.

use sim_cray::Cause;

use super::banks::{self, Banks};
use super::{Phase, Row, Span, Trace};
use crate::report::Colour;

/// The colour of a block. It displays as CSS writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
pub enum Paint {
    /// That of the text around it.
    #[display("currentColor")]
    Ink,
    /// This one.
    Colour(Colour),
}

/// A stretch of a row's time.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// Its first tick, and the one after its last.
    pub ticks: [u64; 2],
    /// The pixels from the middle of the row down to its top.
    pub top: isize,
    /// Its height in pixels.
    pub height: usize,
    /// Its colour.
    pub paint: Paint,
    /// What it stands for, in a few words.
    pub hint: String,
}

impl Block {
    /// Waits are thin and coloured by cause; work is thick and blue.
    fn of_phase(phase: Phase, ticks: [u64; 2], hint: String) -> Self {
        let wait = |colour| (Paint::Colour(colour), 6);
        let (paint, height) = match phase {
            Phase::Cpu(Cause::Issue) => (Paint::Ink, 12),
            Phase::Cpu(Cause::Operand) | Phase::Overhead => wait(Colour::ORANGE),
            Phase::Cpu(Cause::Unit) => wait(Colour::GREEN),
            Phase::Cpu(Cause::Memory) => wait(Colour::PURPLE),
            Phase::Cpu(Cause::Bank) => wait(Colour::RED),
            Phase::Cpu(Cause::Branch) => wait(Colour::GOLD),
            Phase::Cpu(Cause::Fetch) => wait(Colour::PINK),
            Phase::Cpu(Cause::Semaphore) => wait(Colour::CYAN),
            Phase::Cpu(_) => wait(Colour::GREY),
            Phase::Chaining => (Paint::Colour(Colour::BLUE), 2),
            Phase::Working => (Paint::Colour(Colour::PALE_BLUE), 12),
            Phase::Delivering | Phase::Executing => (Paint::Colour(Colour::BLUE), 12),
        };
        Self::centred(ticks, height, paint, hint)
    }

    fn centred(ticks: [u64; 2], height: usize, paint: Paint, hint: String) -> Self {
        Self {
            ticks,
            top: -(height as isize / 2),
            height,
            paint,
            hint,
        }
    }

    /// A stripe under an instruction's bar, while one of its references waits for a bank.
    fn of_bank_wait(ticks: [u64; 2], hint: String) -> Self {
        let top = 2;
        Self {
            top,
            ..Self::centred(ticks, 6, Paint::Colour(Colour::RED), hint)
        }
    }
}

impl Phase {
    /// Its colour in a timeline.
    pub fn paint(self) -> Paint {
        Block::of_phase(self, [0; 2], String::new()).paint
    }
}

impl Trace {
    /// The blocks of one of its rows, in the order in which they are drawn.
    pub fn blocks(&self, row: &Row) -> impl Iterator<Item = Block> {
        let phases = row.spans.iter().map(|&Span { phase, start, end }| {
            let hint = format!("{}: {} {}", phase.name(), end - start, self.unit());
            Block::of_phase(phase, [start, end], hint)
        });
        let waits = row.references.iter().filter(|it| it.wait() > 0).map(|it| {
            let hint = format!("waits {} clocks for bank {}", it.wait(), it.bank);
            Block::of_bank_wait([it.requested, it.granted], hint)
        });
        phases.chain(waits)
    }

    /// The caption of each bank that has a row, and its busy times in the colours of the CPUs.
    pub fn bank_blocks(&self) -> impl ExactSizeIterator<Item = (String, Vec<Block>)> {
        Banks::of(self).into_rows().map(|(bank, visits)| {
            let blocks = visits.iter().map(|(it, row)| {
                let hint = format!(
                    "CPU {}: {}, after a wait of {}",
                    row.cpu,
                    row.text,
                    it.wait()
                );
                let paint = Paint::Colour(Colour::nth(row.cpu));
                Block::centred([it.granted, it.released], 12, paint, hint)
            });
            (banks::caption(bank, &visits), blocks.collect())
        })
    }

    /// One block of each kind that its rows have, with the name of that kind for a hint.
    pub fn legend(&self) -> Vec<Block> {
        let phases = self.phases().into_iter().map(|phase| {
            let is_held = phase.is_wait() && phase != Phase::Overhead;
            let name = format!("{}{}", phase.name(), if is_held { " wait" } else { "" });
            Block::of_phase(phase, [0; 2], name)
        });
        let at_bank = || Block::of_bank_wait([0; 2], "word at a busy bank".to_owned());
        phases.chain(self.has_bank_waits().then(at_bank)).collect()
    }
}
