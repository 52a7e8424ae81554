//! Each wait of a timeline in a sentence, with the earlier instruction that it was for.
//!
//! The simulator gives the length and the cause of a wait. The instruction to blame is found here:
//! of those that held what the waiting one needs, it is the one that let go nearest the wait's end.

use itertools::{Itertools, chain};
use sim_core::{Cause, Register};
use sim_cray::Unit;

use super::{Phase, Row, Span, Trace};

/// No instruction is still at work when so many more have issued.
const LOOK_BACK: usize = 512;

/// Why an instruction was held up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wait {
    /// The kind of wait.
    pub phase: Phase,
    /// Its length and its reason, in a sentence.
    pub reason: String,
    /// The index of the row that it waited for, if the trace has that.
    pub blamed: Option<usize>,
}

/// Something that an earlier instruction holds, and a later one needs.
struct Hold {
    row: usize,
    until: u64,
    what: Held,
}

#[derive(Clone, Copy)]
enum Held {
    Result(Register),
    Operand(Register),
    Unit(&'static str),
    Port(&'static str),
}

impl Trace {
    /// The waits of the row at `index`, in order.
    pub fn waits(&self, index: usize) -> Vec<Wait> {
        let row = &self.rows[index];
        let is_wait = |span: &&Span| span.phase.is_wait() || span.phase == Phase::Chaining;
        let waits = row.spans.iter().filter(is_wait).map(|span| {
            let hold = self.hold(index, span);
            let cause = match &hold {
                Some(hold) => self.blame(hold, span.phase),
                None => unblamed(row, span).to_owned(),
            };
            let (ticks, unit) = (span.end - span.start, self.unit());
            let unit = if ticks == 1 && unit == "clocks" {
                "clock"
            } else {
                unit
            };
            Wait {
                phase: span.phase,
                reason: format!("It waits {ticks} {unit} {cause}."),
                blamed: hold.map(|hold| hold.row),
            }
        });
        waits.chain(at_banks(row)).collect()
    }

    fn hold(&self, index: usize, wait: &Span) -> Option<Hold> {
        let row = &self.rows[index];
        let earlier = (index.saturating_sub(LOOK_BACK)..index).rev();
        let earlier = earlier.filter(|&at| self.rows[at].cpu == row.cpu);
        let is_under_way = |&at: &usize| self.rows[at].end() > wait.start;
        let holds = (earlier.filter(is_under_way)).flat_map(|at| holds(at, &self.rows[at], row));
        let is_due = |hold: &Hold| {
            let other = &self.rows[hold.row];
            match (wait.phase, hold.what) {
                (Phase::Chaining, Held::Result(register)) => register.file.elements > 1,
                (Phase::Cpu(Cause::Operand), Held::Result(_) | Held::Operand(_)) => true,
                (Phase::Cpu(Cause::Unit), Held::Unit(_)) => true,
                (Phase::Cpu(Cause::Memory), _) => unit_of(other) == Some(Unit::Memory),
                _ => false,
            }
        };
        holds.filter(is_due).min_by_key(|hold| match wait.phase {
            Phase::Chaining => first_result(&self.rows[hold.row]).abs_diff(wait.end),
            _ => hold.until.abs_diff(wait.end),
        })
    }

    fn blame(&self, hold: &Hold, phase: Phase) -> String {
        let other = &self.rows[hold.row];
        let (text, is_load) = (&other.text, unit_of(other) == Some(Unit::Memory));
        match hold.what {
            Held::Result(register) => {
                let part = if phase == Phase::Chaining {
                    "the first element of "
                } else {
                    ""
                };
                let doing = if is_load {
                    "loading from memory"
                } else {
                    "computing"
                };
                format!("for {part}{}, which `{text}` is {doing}", register.name())
            }
            Held::Operand(register) => format!(
                "for {}, which `{text}` is reading: a V register feeds one instruction at a time",
                register.name()
            ),
            Held::Unit(name) => format!("for the {name} unit, which `{text}` has reserved"),
            Held::Port(name) => format!("for memory, while `{text}` has {name}"),
        }
    }
}

fn unit_of(row: &Row) -> Option<Unit> {
    row.instruction?.unit()
}

fn first_result(row: &Row) -> u64 {
    let delivery = row.spans.iter().find(|it| it.phase == Phase::Delivering);
    delivery.map_or(row.finished, |span| span.start)
}

/// What the row at `index` holds of the things that `later` needs.
fn holds(index: usize, earlier: &Row, later: &Row) -> Vec<Hold> {
    let [theirs, ours] =
        [earlier, later].map(|row| row.instruction.map(|it| it.dataflow()).unwrap_or_default());
    let is_needed = |it: &&Register| ours.reads.contains(it) || ours.writes.contains(it);
    let results = theirs.writes.iter().filter(is_needed);
    let results = results.map(|&register| (earlier.finished, Held::Result(register)));
    let operands = theirs.reads.iter().filter(|it| it.file.elements > 1);
    let operands = operands.filter(is_needed).filter_map(|&register| {
        let start = earlier.chain_start.unwrap_or(earlier.issued);
        Some((start + earlier.elements? as u64, Held::Operand(register)))
    });
    let reserved = earlier
        .reserved
        .filter(|(resource, _)| match later.reserved {
            Some((wanted, _)) => *resource == wanted,
            None => unit_of(earlier) == unit_of(later),
        });
    let reserved = reserved.map(|(resource, until)| match unit_of(earlier) {
        Some(Unit::Memory) => (until, Held::Port(resource.name)),
        _ => (until, Held::Unit(resource.name)),
    });
    let row = index;
    (chain![results, operands, reserved].map(|(until, what)| Hold { row, until, what })).collect()
}

/// The cause of a wait for which no one instruction is to blame.
fn unblamed(row: &Row, wait: &Span) -> &'static str {
    match wait.phase {
        Phase::Cpu(Cause::Operand) => "for earlier instructions to finish with their registers",
        Phase::Cpu(Cause::Unit) => "for a functional unit that an earlier instruction has reserved",
        Phase::Cpu(Cause::Memory) => "for earlier references to clear the path to memory",
        Phase::Cpu(Cause::Bank) => "more, since busy banks have held up an earlier reference",
        Phase::Cpu(Cause::Branch) if wait.start < row.issued => {
            "for the register that it tests to settle"
        }
        Phase::Cpu(Cause::Branch) => "after the jump, until the next instruction is ready to issue",
        Phase::Cpu(Cause::Fetch) => "for an instruction buffer to be filled or changed",
        Phase::Cpu(Cause::Semaphore) => "for a semaphore, or for a turn at the shared registers",
        Phase::Chaining => "for the first element from the instruction that it chains to",
        Phase::Overhead => "while the Nova enters an interrupt, or serves the data channel",
        _ => "for the console or the front-end computer",
    }
}

/// The waits of its own references, which do not hold the CPU up.
fn at_banks(row: &Row) -> Option<Wait> {
    const MOST_NAMED: usize = 4;
    let waits = row.bank_waits();
    let clocks: u64 = waits.iter().map(|wait| wait.clocks).sum();
    let banks = match &waits[..] {
        [] => return None,
        [only] => format!("bank {}, which is", only.bank),
        many if many.len() > MOST_NAMED => format!("{} banks, which are", many.len()),
        few => format!(
            "banks {}, which are",
            few.iter().map(|it| it.bank).join(", ")
        ),
    };
    Some(Wait {
        phase: Phase::Cpu(Cause::Bank),
        reason: format!("Its words lose {clocks} clocks at {banks} still busy with earlier words."),
        blamed: None,
    })
}

#[cfg(test)]
mod tests {
    use crate::inspect::{Subject, Trace, Window};
    use crate::program::{Loader, Setup};

    /// The waits of the last of these instructions, which follow a vector length of 64.
    fn waits_of_last(lines: &[&str]) -> Vec<(String, Option<usize>)> {
        let source = format!("START A1 64\n VL A1\n A0 1029\n {}\n EX", lines.join("\n "));
        let program = Loader::default()
            .load("waits.cal", source.as_bytes())
            .unwrap();
        let mut subject = Subject::program(&program, &Setup::new(program.machine())).unwrap();
        let trace = Trace::record(&mut subject, &Window::default()).unwrap();
        let waits = trace.waits(2 + lines.len()).into_iter();
        (waits.map(|wait| (wait.reason, wait.blamed.map(|row| row - 3)))).collect()
    }

    #[test]
    fn a_wait_names_the_instruction_that_it_is_for() {
        for (lines, blamed, words) in [
            // A scalar load takes 14 clocks, and its own two parcels and the next take three.
            (
                &["S1 1000,0", "S3 S4&S5", "S2 S1+S1"][..],
                0,
                "11 clocks for S1, which `S1 1000,0` is loading",
            ),
            (
                &["S1 /HS2", "S3 S1&S1"],
                0,
                "13 clocks for S1, which `S1 /HS2` is computing",
            ),
            (
                &["V1 V2+V3", "V7 V0<1", "V4 V5+V6"],
                0,
                "the add unit, which `V1 V2+V3` has reserved",
            ),
            (
                &["V1 V2+V3", "V4 V2<1"],
                0,
                "for V2, which `V1 V2+V3` is reading",
            ),
            (
                &["V4 V5<1", "V1 ,A0,1", "V2 V1+V4"],
                1,
                "for the first element of V1, which `V1 ,A0,1` is loading",
            ),
            (
                &["V1 ,A0,1", "S1 1000,0"],
                0,
                "for memory, while `V1 ,A0,1` has port B",
            ),
        ] {
            let waits = waits_of_last(lines);
            let is_it =
                |(reason, row): &(String, _)| reason.contains(words) && *row == Some(blamed);
            assert!(waits.iter().any(is_it), "{lines:?}: {waits:?}");
        }
    }

    #[test]
    fn a_stride_of_64_loses_three_clocks_a_word_at_one_bank() {
        let waits = waits_of_last(&["V1 ,A0,A1"]);
        let expected =
            "Its words lose 189 clocks at bank 5, which is still busy with earlier words.";
        assert_eq!(waits.last(), Some(&(expected.to_owned(), None)));
    }
}
