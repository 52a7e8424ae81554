//! Each tier gives what `step()` gives, to the nanosecond.

use proptest::prelude::*;
use sim_nova::{Address, Executed, Machine, Model, Network, Stop, Tape, Tier, Time};

use crate::tiers::{assert_mostly, best_tier, check_tiers, seeded};
use crate::{SECOND, state, supernova};

const CLOCK_HANDLER: [u16; 3] = [0o60114, 0o60177, 0o2000];
const HANDLER_AT: u16 = 0o40000;
/// `SUB 0,0`, `COM 0,0`, `DOAS 0,RTC` and `INTEN`: interrupts at 1,000 Hz.
const START_CLOCK: [u16; 4] = [0o102400, 0o100000, 0o61114, 0o60177];
const EDGES: [u16; 4] = [0, 1, 0o100000, 0o177777];
/// Long enough for a loop of a few thousand words to be compiled.
const WARM_UP: Time = Time::from_millis(400);

/// A named model, or one whose every time is different, so that none can stand in for another.
fn model() -> impl Strategy<Value = Model> {
    let nanos = prop_oneof![40 => 1..3000_u64, 1 => 100_000..2_000_000_u64];
    let count = Model::default().parameters().len();
    let random = prop::collection::vec(nanos, count).prop_map(|values| {
        let mut model = Model::default();
        for (parameter, value) in Model::default().parameters().iter().zip(values) {
            if parameter.unit == sim_core::Unit::Nanoseconds {
                model.set(parameter.name, &value.to_string()).unwrap();
            }
        }
        model
    });
    prop_oneof![prop::sample::select(Model::all()), random]
}

/// An instruction whose address, if it has one, is apt to be among its neighbours.
fn instruction() -> impl Strategy<Value = u16> {
    let near = (-8..8_i8).prop_map(|words| u16::from(words.cast_unsigned()));
    let address = prop_oneof![
        2 => 2..0o60_u16,
        1 => (0o16..0o42_u16).prop_map(|word| word | 0o2000),
        4 => (1..4_u16, near.clone()).prop_map(|(mode, words)| mode << 8 | words),
        1 => (1..4_u16, near.clone()).prop_map(|(mode, words)| 0o2000 | mode << 8 | words),
    ];
    prop_oneof![
        4 => 0o100000..=u16::MAX,
        4 => (0o100000..=u16::MAX).prop_map(|word| word & !0o317),
        5 => (4..8_u16, address.clone()).prop_map(|(lda, address)| lda << 11 | address),
        3 => (0..12_u16, address).prop_map(|(operation, address)| operation << 11 | address),
        2 => near.prop_map(|words| 0o400 | words),
        1 => prop::sample::select(vec![0o73301, 0o73101, 0o60177, 0o63514]),
    ]
}

/// An instruction, or two of the sort that the decoder fuses.
fn phrase() -> impl Strategy<Value = Vec<u16>> {
    let carry = prop_oneof![3 => Just(0), 1 => 0..4_u16];
    let decrement = (0..4_u16, 0..4_u16, [carry.clone(), carry]).prop_map(|(from, to, [a, b])| {
        let (neg, com) = (0o100400 | from << 13, 0o100000 | to << 13);
        vec![neg | to << 11 | a << 4, com | to << 11 | b << 4]
    });
    let load_and_use = (0..4_u16, 0o16..0o42_u16, instruction()).prop_map(|(ac, address, word)| {
        let names_ac = word >= 0o20000 && word >> 13 != 3;
        let second = if names_ac {
            word & !0o14000 | ac << 11
        } else {
            word
        };
        vec![0o20000 | ac << 11 | address, second]
    });
    prop_oneof![
        12 => instruction().prop_map(|word| vec![word]),
        1 => decrement,
        3 => load_and_use,
    ]
}

/// A loop of random code that takes interrupts, in page zero, just above it or across the top of
/// memory. The low words point into it, so it often stores into itself.
fn guest() -> impl Strategy<Value = Tape> {
    let origin = prop::sample::select(vec![0o40_u16, 0o400, 0o77760]);
    let pointer = prop_oneof![8 => 0..48_u16, 1 => any::<u16>()];
    let pointers = prop::collection::vec(pointer, 0o56);
    let code = prop::collection::vec(phrase(), 4..32).prop_map(|phrases| phrases.concat());
    (origin, pointers, code).prop_map(|(origin, pointers, code)| {
        let pointers = pointers.iter().map(|n| n.wrapping_add(origin));
        let back = 0o400 | u16::from((code.len() as u8).wrapping_neg());
        let tail = [back, back - 1];
        let start = origin - START_CLOCK.len() as u16;
        let words = ((2..).zip(pointers))
            .chain((start..).zip([&START_CLOCK[..], &code, &tail].concat()))
            .chain((HANDLER_AT..).zip(CLOCK_HANDLER))
            .chain([(1, HANDLER_AT)])
            .map(|(address, word)| (Address::new(address), word));
        Tape::new(words, Some(Address::new(start)))
    })
}

/// What the host does between runs.
#[derive(Clone, Copy, Debug)]
struct Slice {
    length: Time,
    /// A word to put so far from the program counter.
    patch: Option<(i16, u16)>,
    /// Whether to rescue the guest from wherever it has strayed.
    restart: bool,
}

fn slices() -> impl Strategy<Value = Vec<Slice>> {
    let nanos = prop_oneof![1..20_000_u64, 1..1_500_000_u64];
    let patch = prop::option::weighted(0.3, (-4..4_i16, instruction()));
    let slice = (nanos, patch, any::<bool>()).prop_map(|(nanos, patch, restart)| Slice {
        length: Time::from_nanos(nanos),
        patch,
        restart,
    });
    prop::collection::vec(slice, 12)
}

impl Slice {
    fn prepare(self, machine: &mut Machine, tape: &Tape) {
        if self.restart {
            machine.set_pc(tape.start().unwrap());
        }
        if let Some((distance, word)) = self.patch {
            machine.write(machine.registers().pc.offset(distance), word);
        }
    }
}

pub fn step_until(machine: &mut Machine, limit: Time) -> Stop {
    while machine.elapsed() < limit {
        match machine.step() {
            None | Some(Stop::AwaitingInput) => {}
            Some(stop) => return stop,
        }
    }
    Stop::Limit
}

/// Goes on for `span`, beside a copy that takes single steps.
fn agree_for(fast: &mut Machine, span: Time) {
    let (mut reference, limit) = (fast.clone(), fast.elapsed() + span);
    assert_eq!(fast.idle_until(limit), step_until(&mut reference, limit));
    assert!(
        state(fast) == state(&reference),
        "{fast:?} is not {reference:?}"
    );
}

/// Runs to `HALT` on every tier and by steps, and gives the accumulators.
fn agreed_result(source: &str) -> [u16; 4] {
    let mut reference = supernova(source);
    assert_eq!(step_until(&mut reference, SECOND), Stop::Halt);
    for tier in Tier::ALL {
        let mut fast = supernova(source);
        fast.set_tier(tier);
        assert_eq!(fast.run(SECOND), Stop::Halt);
        assert_eq!(state(&fast), state(&reference), "{tier:?}");
        assert_eq!(fast.tier_counters().cached > 0, tier > Tier::Reference);
    }
    reference.registers().ac
}

#[test]
fn every_arithmetic_instruction_agrees_in_the_cached_interpreter() {
    let mut fast = supernova("JMP .+1\n0\nHALT\nHALT");
    fast.set_tier(Tier::Cached);
    let mut reference = fast.clone();
    for word in 0o100000..=u16::MAX {
        for (turn, carry) in [(0, false), (1, true), (2, true), (3, false)] {
            for machine in [&mut fast, &mut reference] {
                machine.write(Address::new(0o401), word);
                let registers = machine.registers_mut();
                (registers.ac, registers.carry) = (EDGES, carry);
                registers.ac.rotate_left(turn);
                registers.pc = Address::new(0o400);
            }
            assert_eq!(fast.run(Time::MAX), step_until(&mut reference, Time::MAX));
            assert_eq!(fast.registers(), reference.registers(), "{word:06o}");
            assert_eq!(fast.elapsed(), reference.elapsed(), "{word:06o}");
        }
    }
    // One word in 16 neither loads nor skips, and before a `HALT` that makes no superinstruction.
    assert_eq!(fast.tier_counters().cached, 4 * (32_768 - 2048));
}

#[test]
fn every_arithmetic_instruction_agrees_once_compiled() {
    // The accumulators and carry come from words 50 to 54, and what becomes of them is logged.
    let trial = |word: u16| {
        format!(
            "LDA 0,54\nMOVR 0,0\nLDA 0,50\nLDA 1,51\nLDA 2,52\nLDA 3,53\n{word:o}\nSTA 0,@20
             STA 0,@20\nSTA 1,@20\nSTA 2,@20\nSTA 3,@20\nMOVR 0,0\nSTA 0,@20\n"
        )
    };
    for first in (0o100000..=u16::MAX).step_by(256) {
        let trials: String = (first..=first + 255).map(trial).collect();
        let mut fast = supernova(&format!(
            "TOP: LDA 0,55\nSTA 0,20\n{trials}JMP @56\n.LOC 55\n40000\nTOP"
        ));
        fast.idle_until(WARM_UP);
        let warm = fast.tier_counters();
        for turn in 0..8 {
            let mut inputs = EDGES.to_vec();
            inputs.rotate_left(turn % 4);
            inputs.push(u16::from(turn >= 4));
            for (address, word) in (0o50..).zip(inputs) {
                fast.write(Address::new(address), word);
            }
            agree_for(&mut fast, Time::from_millis(12));
        }
        let counters = fast.tier_counters();
        let was_compiled = counters.jit - warm.jit > 20 * (counters.cached - warm.cached);
        assert_eq!(was_compiled, best_tier() == Tier::Jit, "{counters:?}");
    }
}

#[test]
fn a_loop_may_change_its_own_next_instruction() {
    // Each turn steps the address in the load, so that AC1 sums the table.
    for change in ["ISZ FETCH", "ISZ 0,2", "ISZ @WHERE"] {
        let [_, sum, ..] = agreed_result(&format!(
            "       LDA 2,WHERE
            TURN:   {change}
            FETCH:  LDA 0,TABLE-1
                    ADD 0,1
                    DSZ LEFT
                    JMP TURN
                    HALT
            WHERE:  FETCH
            LEFT:   4
            TABLE:  1\n20\n300\n4000"
        ));
        assert_eq!(sum, 0o4321, "{change}");
    }
}

#[test]
fn a_jump_after_a_skip_may_be_replaced() {
    for store in ["STA 0,BACK", "STA 0,@WHERE"] {
        let [_, turns, ..] = agreed_result(&format!(
            "TURN:  INC 1,1
                    DSZ LEFT
            BACK:   JMP TURN
                    LDA 0,STOP
                    {store}
                    JMP TURN
            WHERE:  BACK
            LEFT:   7
            STOP:   HALT"
        ));
        assert_eq!(turns, 8, "{store}");
    }
}

#[test]
fn a_pointer_that_was_jumped_through_may_change() {
    for change in ["ISZ VECTOR", "ISZ 0,2"] {
        let [_, turns, ..] = agreed_result(&format!(
            "       LDA 2,WHERE
            TURN:   INC 1,1
                    JMP @VECTOR
            LADDER: JMP STEP
                    JMP STEP
                    HALT
            STEP:   {change}
                    JMP TURN
            WHERE:  VECTOR
            VECTOR: LADDER"
        ));
        assert_eq!(turns, 3, "{change}");
    }
}

#[test]
fn a_copy_is_not_mistaken_for_an_original_that_has_changed() {
    let begin = "LDA 2,WHERE\nLDA 0,20";
    let end = "HALT\nWHERE: 20\n.LOC 20\n100";
    for change in ["STA 1,20", "STA 1,0,2"] {
        let [.., copy] = agreed_result(&format!("{begin}\n{change}\nMOV 0,3\n{end}"));
        assert_eq!(copy, 0o100, "{change}");
    }
    let [.., stored] = agreed_result(&format!("{begin}\nSTA 0,@20\nLDA 3,101\n{end}"));
    assert_eq!(stored, 0o100);
}

#[test]
fn the_data_channel_may_replace_running_code() {
    let sender = "LDA 0,FROM\nDOA 0,MCAT\nADC 0,0\nDOB 0,MCAT\nLDA 0,TO\nDOCS 0,MCAT\nJMP .
                  FROM: .+1\nHALT\nTO: 1B3";
    let receiver = "LDA 0,TO\nDOAS 0,MCAR\nTURN: INC 1,1\nWORD: INC 2,2\nJMP TURN\nTO: WORD";
    let mut fast = Network::new(Model::default(), 2).unwrap();
    for (machine, source) in fast.machines_mut().iter_mut().zip([receiver, sender]) {
        machine.load(crate::program(source).tape());
    }
    let mut reference = fast.clone();
    assert_eq!(fast.run(SECOND), Stop::Halt);
    assert_eq!(
        reference.run_observed(SECOND, &mut |_: Executed| {}),
        Stop::Halt
    );
    assert_eq!(state(&fast.machines()[0]), state(&reference.machines()[0]));
}

#[test]
fn the_tier_is_the_fastest_until_it_is_set_and_outlasts_a_load() {
    let program = crate::program("TOP: INC 1,1\nSTA 1,50\nJMP TOP");
    for tier in [None].into_iter().chain(Tier::ALL.map(Some)) {
        let mut network = Network::new(Model::default(), 2).unwrap();
        if let Some(tier) = tier {
            network.set_tier(tier);
        }
        network.load(program.tape());
        network.run(Time::from_millis(50));
        let counters = network.tier_counters();
        assert_mostly(tier.unwrap_or(Tier::Jit), counters);
        let executed = counters.reference + counters.cached + counters.jit;
        assert_eq!(executed, network.instructions());
    }
}

#[test]
fn lowering_the_tier_stops_the_higher_ones() {
    let mut machine = supernova("TOP: INC 1,1\nJMP TOP");
    let [hot, cached, reference] = [Tier::Jit, Tier::Cached, Tier::Reference].map(|tier| {
        machine.set_tier(tier);
        machine.run(machine.elapsed() + Time::from_millis(50));
        machine.tier_counters()
    });
    assert_mostly(Tier::Jit, hot);
    assert!(cached.cached > hot.cached && reference.reference > cached.reference);
    assert_eq!((reference.jit, reference.cached), (hot.jit, cached.cached));
}

#[test]
fn a_skipped_idle_loop_counts_for_no_tier() {
    let mut machine = supernova("JMP .");
    machine.idle_until(crate::HOUR);
    assert!(machine.tier_counters().skipped > machine.instructions() / 100 * 99);
}

#[test]
fn runs_agree_with_steps() {
    let cases = (model(), guest(), slices());
    check_tiers(&seeded(256), 10, cases, |tier, (model, tape, slices)| {
        let mut fast = Machine::new(model);
        fast.set_tier(tier);
        fast.load(&tape);
        let mut reference = fast.clone();
        for slice in slices {
            slice.prepare(&mut fast, &tape);
            slice.prepare(&mut reference, &tape);
            let limit = fast.elapsed() + slice.length;
            prop_assert_eq!(fast.idle_until(limit), step_until(&mut reference, limit));
            prop_assert_eq!(fast.registers(), reference.registers());
            prop_assert_eq!(fast.elapsed(), reference.elapsed());
        }
        prop_assert_eq!(state(&fast), state(&reference));
        prop_assert_eq!(reference.tier_counters().highest_tier(), Tier::Reference);
        Ok(fast.tier_counters())
    });
}

/// Restarts keep the guest in its own code for long enough to make it hot.
#[test]
fn hot_runs_agree_with_steps() {
    let cases = (model(), guest(), slices());
    check_tiers(&seeded(128), 60, cases, |tier, (model, tape, slices)| {
        let mut fast = Machine::new(model);
        fast.set_tier(tier);
        fast.load(&tape);
        for slice in slices.iter().cycle().take(200) {
            let patch = slice
                .patch
                .filter(|_| fast.instructions().is_multiple_of(64));
            Slice {
                patch,
                restart: true,
                ..*slice
            }
            .prepare(&mut fast, &tape);
            agree_for(&mut fast, slice.length.min(Time::from_micros(400)));
        }
        Ok(fast.tier_counters())
    });
}

#[test]
fn a_network_agrees_while_words_land_in_its_code() {
    let cases = ([guest(), guest()], 1..40_u16);
    check_tiers(&seeded(256), 10, cases, |tier, (tapes, count)| {
        let mut fast = Network::new(Model::default(), 2).unwrap();
        fast.set_tier(tier);
        for (n, (machine, tape)) in fast.machines_mut().iter_mut().zip(&tapes).enumerate() {
            let (start, other) = (tape.start().unwrap().value(), 2 - n);
            let swap_code = sim_nova::assemble(&format!(
                ".LOC 50000
                 GO: LDA 0,CODE\nLDA 1,COUNT\nLDA 2,OTHER
                 DOA 0,MCAR\nDOBS 1,MCAR\nDOA 0,MCAT\nDOB 1,MCAT\nDOCS 2,MCAT
                 LDA 1,MASK\nMSKO 1\nJMP @CODE
                 CODE: {start}.\nCOUNT: -{count}.\nOTHER: {other}B3\nMASK: 1B12
                 .END GO"
            ));
            machine.load(tape);
            machine.load(swap_code.unwrap().tape());
        }
        let mut reference = fast.clone();
        let limit = Time::from_millis(3);
        prop_assert_eq!(
            fast.run(limit),
            reference.run_observed(limit, &mut |_: Executed| {})
        );
        for (one, other) in fast.machines().iter().zip(reference.machines()) {
            prop_assert_eq!(state(one), state(other));
        }
        Ok(fast.tier_counters())
    });
}
