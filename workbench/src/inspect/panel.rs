//! What an onlooker would see of a running machine, from a short exposure of its steps.

use std::ops::Range;

use sim_core::{Breakdown, Cause, Step};
use sim_cray::{Instruction, Mode, Unit};

use crate::Machine;

/// A machine at work. Every figure is a share of the exposure's time, from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub enum Panel {
    /// The front panel of each Nova.
    Novas(Vec<Lamps>),
    /// A Cray.
    Cray {
        /// Each of its CPUs that is in use.
        cpus: Vec<Load>,
        /// How busy each bank of memory is.
        banks: Vec<f32>,
    },
}

/// How long each lamp of a Nova is lit, from the top bit down. A filament shows just that.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lamps {
    /// By the address of the instruction.
    pub address: [f32; 15],
    /// By the instruction itself.
    pub data: [f32; 16],
}

/// What one CPU of a Cray is doing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Load {
    /// How long each unit has work, by its name.
    pub units: Vec<(&'static str, f32)>,
    /// Where the clock periods go. They add up to 1.
    pub causes: Vec<(Cause, f32)>,
}

impl Panel {
    /// So many steps of each processor make an exposure.
    pub const STEPS: usize = 256;

    /// The panel of a simulated machine whose `cpus` have made these steps. With none it is dark.
    pub fn new(machine: &Machine, cpus: usize, steps: &[Step]) -> Self {
        let of = |cpu| Vec::from_iter(steps.iter().filter(|step| step.executed.cpu == cpu));
        match machine {
            Machine::Cray(_) => Self::Cray {
                cpus: (0..cpus).map(|cpu| Load::new(&of(cpu))).collect(),
                banks: banks(machine, steps),
            },
            _ => Self::Novas((0..cpus).map(|cpu| Lamps::new(&of(cpu))).collect()),
        }
    }
}

impl Lamps {
    fn new(steps: &[&Step]) -> Self {
        Self {
            address: glow(steps, |step| step.executed.address),
            data: glow(steps, |step| step.executed.code[0].into()),
        }
    }
}

fn glow<const BITS: usize>(steps: &[&Step], word: fn(&Step) -> u32) -> [f32; BITS] {
    let time = |step: &&Step| step.finished - step.began;
    let whole = steps.iter().map(time).sum();
    std::array::from_fn(|lamp| {
        let is_lit = |step: &&&Step| word(step) >> (BITS - 1 - lamp) & 1 == 1;
        share(steps.iter().filter(is_lit).map(time).sum(), whole)
    })
}

impl Load {
    fn new(steps: &[&Step]) -> Self {
        let pipelines = steps.iter().filter_map(|step| step.pipeline.as_ref());
        let mut spent = pipelines.fold(Breakdown::default(), |sum, it| sum + it.held + it.issuing);
        // A CPU that is parked, or waits on a semaphore, issues nothing.
        spent.charge(Cause::Idle, steps.is_empty().into());
        let window = extent(steps.iter().copied());
        let busy = |unit| {
            // The first parcel decides the unit, in either mode.
            let is_its = |step: &&&Step| {
                Instruction::decode(Mode::X, &step.executed.code).unit() == Some(unit)
            };
            let own = steps.iter().filter(is_its);
            coverage(
                own.map(|step| step.issued..step.finished.max(step.issued + 1)),
                &window,
            )
        };
        let whole = spent.total().get();
        Self {
            units: Unit::ALL.map(|(unit, name)| (name, busy(unit))).into(),
            causes: (spent
                .iter()
                .map(|(cause, it)| (cause, share(it.get(), whole))))
            .collect(),
        }
    }
}

fn banks(machine: &Machine, steps: &[Step]) -> Vec<f32> {
    let count = machine.parameters().iter().find(|it| it.name == "banks");
    let mut cycles = vec![Vec::new(); count.map_or(0, |it| it.value as usize)];
    let pipelines = steps.iter().filter_map(|step| step.pipeline.as_ref());
    for cycle in pipelines.flat_map(|pipeline| &pipeline.references) {
        cycles[cycle.bank].push(cycle.granted.get()..cycle.released.get());
    }
    let window = extent(steps.iter());
    (cycles.into_iter().map(|busy| coverage(busy, &window))).collect()
}

/// From the first issue to the end of the last.
fn extent<'a>(steps: impl Iterator<Item = &'a Step> + Clone) -> Range<u64> {
    let issues = steps.map(|step| step.issued);
    issues.clone().min().unwrap_or(0)..issues.max().map_or(0, |last| last + 1)
}

/// The share of `window` that lies in any of the `spans`.
fn coverage(spans: impl IntoIterator<Item = Range<u64>>, window: &Range<u64>) -> f32 {
    let mut spans = Vec::from_iter(spans);
    spans.sort_by_key(|span| span.start);
    let (mut covered, mut reached) = (0, window.start);
    for span in spans {
        let end = span.end.min(window.end);
        covered += end.saturating_sub(span.start.max(reached));
        reached = reached.max(end);
    }
    share(covered, window.end - window.start)
}

fn share(part: u64, whole: u64) -> f32 {
    part as f32 / whole.max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::inspect::Subject;
    use crate::program::{Loader, Setup};

    fn panel(name: &str, source: &str) -> Panel {
        let program = Loader::default().load(name, source.as_bytes()).unwrap();
        let setup = Setup::new(program.machine());
        let mut machine = Subject::program(&program, &setup).unwrap().machine;
        let mut steps = Vec::new();
        while steps.len() < Panel::STEPS {
            machine.step(&mut steps);
        }
        Panel::new(&program.machine(), 1, &steps)
    }

    #[test]
    fn a_lamp_glows_for_as_long_as_its_bit_is_set() {
        // Both take 800 ns on the SuperNOVA. Their words are 101400 and 000777.
        let Panel::Novas(novas) = panel("loop.sr", ".LOC 400\nA: INC 0,0\nJMP A\n.END A") else {
            panic!("it is a Nova");
        };
        let mut address = [0.0; 15];
        (address[6], address[14]) = (1.0, 0.5);
        assert_eq!(novas[0].address, address);
        assert_eq!(novas[0].data[..9], [0.5, 0., 0., 0., 0., 0., 0.5, 1.0, 0.5]);
    }

    #[test]
    fn a_stride_of_64_keeps_one_bank_busy_and_leaves_the_arithmetic_dark() {
        let source = "START A1 64\n VL A1\n A0 1029\nL V1 ,A0,A1\n J L";
        let Panel::Cray { cpus, banks } = panel("stride.cal", source) else {
            panic!("it is a Cray");
        };
        assert_eq!(banks.len(), 64);
        assert!(banks[5] > 0.9 && banks.iter().filter(|&&it| it > 0.0).count() == 1);
        let busy = |name| cpus[0].units.iter().find(|it| it.0 == name).unwrap().1;
        assert!(busy("memory") > 0.99 && busy("vector add") == 0.0);
    }
}
