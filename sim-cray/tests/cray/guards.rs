//! The guards that keep generated code within its memory, which the JIT's SAFETY comment lists.
//!
//! Each loop is hot long before it reaches the limit under test, and takes the same path there as
//! before, so it is generated code that meets the limit.

use sim_cray::{Assembly, FaultKind, Machine, Stop, Tier, TierCounters, Time, WordAddress};

use crate::fast::state;
use crate::tiers::{assert_mostly, best_tier};
use crate::{LIMIT, address_of, boot, cal, cal_for};

const PASSES: u32 = 3000;
/// The end of the window is a side exit too, and at any one length it may hide the one under test.
const LENGTHS: [u32; 3] = [PASSES, PASSES + 1, PASSES + 2];
const FOUR_M_WORDS: u32 = 4 << 20;

/// A loop that runs `body` and adds A3 to A1, until A1 equals A2. S1 holds the letter A.
fn walk(mode: &str, body: &str) -> Assembly {
    walk_for("", mode, body)
}

fn walk_for(settings: &str, mode: &str, body: &str) -> Assembly {
    cal_for(
        settings,
        &format!(
            "{mode}|S1 'A'R|TOP: {body}|A1 A1+A3|A0 A1-A2|JAN TOP|EX
         ALIGN|BSS D'4000|CONSOLE: BSS 3"
        ),
    )
}

/// Runs a [`walk`] on every tier, with A1, A2 and A3 as given and each element of V1 equal to its
/// index. All must end as stepping does. Returns the stop, and the machine of the highest tier.
fn agreed(program: &Assembly, settings: &str, registers: [u32; 3]) -> (Stop, Machine) {
    let prepared = || {
        let mut machine = boot(program, settings, 1);
        let cpu = machine.cpu_mut(0);
        (1..).zip(registers).for_each(|(n, a)| cpu.set_a(n, a));
        (0..).zip(cpu.v_mut(1)).for_each(|(n, word)| *word = n);
        machine
    };
    let mut stepped = prepared();
    let stop = (0..1_000_000).find_map(|_| stepped.step()).unwrap();
    let expected = state(&mut stepped);
    for tier in Tier::ALL {
        let mut machine = prepared();
        machine.set_tier(tier);
        assert_eq!(machine.run(LIMIT), stop, "{tier:?}");
        assert!(state(&mut machine) == expected, "{tier:?}");
        assert_mostly(tier, machine.tier_counters());
    }
    let mut machine = prepared();
    machine.run(LIMIT);
    let exits_at_every_pass = machine.tier_counters().cached >= PASSES.into();
    assert_eq!(exits_at_every_pass, best_tier() == Tier::Cached);
    (stop, machine)
}

#[test]
fn the_first_word_past_memory_is_a_fault() {
    for body in ["S2 0,A1", "0,A1 S1"] {
        for passes in LENGTHS {
            let registers = [FOUR_M_WORDS - passes, FOUR_M_WORDS + 1, 1];
            let (stop, _) = agreed(&walk("ERI", body), "memory=4", registers);
            let Stop::Fault(fault) = stop else {
                panic!("{body}: {stop:?}");
            };
            let address = WordAddress::new(FOUR_M_WORDS);
            assert_eq!(fault.kind, FaultKind::OperandRange(address));
        }
    }
}

#[test]
fn without_the_range_interrupt_words_past_memory_read_as_zero() {
    let program = walk("DRI", "0,A1 S1|S2 0,A1|S3 S3+S2");
    let registers = [FOUR_M_WORDS - PASSES, FOUR_M_WORDS + 5, 1];
    let (_, machine) = agreed(&program, "memory=4", registers);
    assert_eq!(machine.cpu(0).s(3), u64::from(PASSES) * u64::from(b'A'));
}

#[test]
fn an_address_wraps_at_24_bits() {
    let program = walk("ERI", "D'20000,A1 S1|S2 D'20000,A1|S3 S3+S2");
    let (_, machine) = agreed(&program, "", [(1 << 24) - PASSES, 0, 1]);
    assert_eq!(machine.cpu(0).s(3), u64::from(PASSES) * u64::from(b'A'));
    assert_eq!(machine.memory().words()[19_999], u64::from(b'A'));
}

#[test]
fn in_y_mode_an_address_wraps_at_32_bits_and_not_before() {
    let program = walk_for("ymp", "ERI", "D'20000,A1 S1|S2 D'20000,A1|S3 S3+S2");
    let (_, machine) = agreed(&program, "ymp", [PASSES.wrapping_neg(), 0, 1]);
    assert_eq!(machine.memory().words()[19_999], u64::from(b'A'));
    let (_, machine) = agreed(&program, "ymp", [(1 << 24) - PASSES, 1 << 24, 1]);
    assert_eq!(
        machine.memory().words()[(1 << 24) + 19_999],
        u64::from(b'A')
    );
}

#[test]
fn addresses_share_a_subsection_modulo_their_number() {
    let clocks = |second: u32| {
        let program = walk_for("ymp", "ERI", &format!("0,A1 S1|D'{second},A1 S1"));
        agreed(
            &program,
            "ymp subsection_busy=20",
            [10_000, 10_000 + 2 * PASSES, 2],
        )
        .1
        .clocks()
    };
    assert_eq!(clocks(32), clocks(96));
    assert!(clocks(32) > clocks(33));
}

#[test]
fn stores_reach_the_console_at_both_ends_of_its_mailbox() {
    // The displacement makes every address wrap, so the check must come after the mask.
    let program = walk("ERI", "D'20000,A1 S1");
    let printer = (address_of(&program, "CONSOLE") as u32).wrapping_sub(20_000);
    for passes in LENGTHS {
        let (stop, mut machine) = agreed(&program, "", [printer - passes, printer + 1, 1]);
        assert_eq!(stop, Stop::Exit);
        assert_eq!(machine.console().take_output(), b"A");
        let (stop, _) = agreed(&program, "", [printer + passes, printer + 1, u32::MAX]);
        assert_eq!(stop, Stop::AwaitingInput);
    }
}

#[test]
fn the_index_of_an_element_wraps_at_the_length_of_the_register() {
    for length in [8, 64, 256] {
        let settings = &format!("vector_length={length}");
        let program = walk_for(settings, "ERI", "S2 V1,A1|S3 S3+S2");
        let (_, machine) = agreed(&program, settings, [0, PASSES, 1]);
        let sum: u32 = (0..PASSES).map(|index| index % length).sum();
        assert_eq!(machine.cpu(0).s(3), u64::from(sum));
    }
}

#[test]
fn a_vector_operation_leaves_the_elements_from_vl_on() {
    let settings = "vector_length=256";
    let program = walk_for(settings, "ERI", "A4 A1+1|VL A4|V2 V2+V1|V7 V1<A3");
    let (_, machine) = agreed(&program, settings, [0, PASSES, 1]);
    let passes = |element| (0..PASSES).filter(|pass| pass % 256 >= element).count() as u64;
    assert!(
        (0..256)
            .map(|n| u64::from(n) * passes(n))
            .eq(machine.cpu(0).v(2).iter().copied())
    );
}

/// The routines are decoded long after the loop and its return have been compiled.
#[test]
fn a_return_to_a_block_that_is_newer_than_the_code_is_a_side_exit() {
    let calls: String = (0..300)
        .map(|n| format!("R BACK|S2 {n}|S3 S3+S2|"))
        .collect();
    let program = cal(&format!(
        "TOP: R BACK|A1 A1+A3|A0 A1-A2|JAN TOP|{calls}EX|ALIGN|BACK: J B00"
    ));
    let (_, machine) = agreed(&program, "", [0, 4 * PASSES, 1]);
    assert_eq!(machine.cpu(0).s(3), 299 * 300 / 2);
}

#[test]
fn addresses_share_a_bank_modulo_the_number_of_banks() {
    let clocks = |second: u32| {
        let program = walk("ERI", &format!("0,A1 S1|D'{second},A1 S1"));
        let registers = [10_000, 10_000 + 2 * PASSES, 2];
        // A lone CPU takes a short cut with the second, and the table with the first.
        [
            "banks=4 bank_busy=8",
            "banks=4 bank_busy=8 after_scalar=7 load_port=7",
        ]
        .map(|set| agreed(&program, set, registers).1.clocks())
    };
    assert_eq!(clocks(4), clocks(64));
    assert!((0..2).all(|n| clocks(4)[n] > clocks(5)[n]));
}

/// What the tiers do in `span`, once an endless loop is hot. A wrong window of the reservation
/// table can leave every simulated result right, so the tests below count side exits.
fn steady_state(program: &str, settings: &str, span: Time) -> TierCounters {
    let mut machine = boot(&cal(program), settings, 1);
    machine.cpu_mut(0).set_vl(1);
    machine.run(span);
    let before = machine.tier_counters();
    assert_eq!(machine.run(span + span), Stop::Limit);
    let after = machine.tier_counters();
    assert_mostly(Tier::Jit, after);
    TierCounters {
        reference: after.reference - before.reference,
        cached: after.cached - before.cached,
        jit: after.jit - before.jit,
        ..after
    }
}

#[test]
fn a_reference_at_the_end_of_the_window_is_a_side_exit() {
    // A pass takes 64 periods of 9.5 ns and the window has 1,024, so every sixteenth load is beyond
    // it. With one of the 64 paddings, that load falls in the very first period beyond it.
    const PASSES: u64 = 3200;
    // The first setting denies a lone CPU its short cut.
    let settings = "after_scalar=0 branch_taken=62";
    for padding in 0..64 {
        let program = format!("{}TOP: S1 0,0|J TOP", "PASS|".repeat(padding));
        let counters = steady_state(&program, settings, Time::from_nanos(PASSES * 608));
        assert_eq!(
            counters.reference + counters.cached + counters.jit,
            2 * PASSES
        );
        assert!(
            counters.cached >= PASSES / 16 - 1,
            "{padding}: {counters:?}"
        );
    }
}

#[test]
fn generated_code_sees_the_window_that_a_transfer_has_moved() {
    // Eleven jumps outlast the window, so each transfer moves it. The load is in the new one.
    let jumps: String = (0..10).map(|n| format!("J L{n}|L{n}: ")).collect();
    let program = format!("TOP: V1 ,A0,1|S1 1,0|{jumps}J TOP");
    let counters = steady_state(
        &program,
        "store_port=0 branch_taken=100",
        Time::from_millis(20),
    );
    // Of over 1,800 passes, only those at the ends of the run may need the interpreter.
    let stayed_in_generated_code = counters.cached < 50;
    assert_eq!(
        stayed_in_generated_code,
        best_tier() == Tier::Jit,
        "{counters:?}"
    );
}
