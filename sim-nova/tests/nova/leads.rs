//! A network gives the same results whether its machines run ahead or take turns in every frame.

use std::cell::Cell;

use proptest::prelude::*;
use sim_nova::{Address, Executed, Model, Network, NetworkCounters, Stop, Tier, Time};

use crate::network::network;
use crate::tiers::{assert_mostly, best_tier, check_tiers, seeded};
use crate::{SECOND, program, state};

const FRAME: Time = Time::from_micros(100);

/// Subroutines and variables. `WORK` reads the inbox whether or not words are landing in it, and
/// the handler notes where it interrupted, so any error in timing changes the outbox.
const LIBRARY: &str = "
        .LOC 1
        HANDLER
        .LOC 20
LOG:    10000
        .LOC 40
SAVED:  0
LEFT:   0
INBOX:  .BLK 10
OUTBOX: .BLK 10
WORK:   STA 0,LEFT
TURN:   LDA 0,INBOX+1
        ADDL 0,1
SPOT:   INC 1,1
        STA 1,OUTBOX+1
        DSZ LEFT
        JMP TURN
        JMP 0,3
PATCH:  INCS 1,1
        .LOC 400";

/// Loads AC0.
fn constant(value: impl std::fmt::Display) -> String {
    format!("LDA 0,.+2\nJMP .+2\n{value}")
}

fn listen() -> impl Strategy<Value = String> {
    let inbox = (1..8_i16).prop_map(|count| ("INBOX", count));
    prop_oneof![12 => inbox, 1 => Just(("SPOT", 1))].prop_map(|(buffer, count)| {
        let [buffer, count] = [constant(buffer), constant(-count)];
        format!("NIOC MCAR\n{buffer}\nDOA 0,MCAR\n{count}\nDOBS 0,MCAR")
    })
}

fn send() -> impl Strategy<Value = String> {
    let buffer = prop_oneof![3 => Just("OUTBOX"), 1 => Just("PATCH")];
    let wait = prop::sample::select(vec!["", "SKPDN MCAT\nJMP .-1"]);
    let to = prop::sample::select(vec![1, 2, 2, 2, 3, 3, 4]);
    (buffer, 1..8_i16, to, wait).prop_map(|(buffer, count, to, wait)| {
        let [buffer, count, to] = [
            constant(buffer),
            constant(-count),
            constant(format!("{to}B3")),
        ];
        format!("{buffer}\nDOA 0,MCAT\n{count}\nDOB 0,MCAT\n{to}\nDOCS 0,MCAT\n{wait}")
    })
}

/// A few instructions of a guest's main loop.
fn phrase() -> impl Strategy<Value = String> {
    let turns = prop_oneof![1..100, 100..4000];
    let work = turns.prop_map(|turns| format!("{}\nJSR WORK", constant(format!("{turns}."))));
    let common = vec![
        "SKPDN MCAR\nINC 1,1",
        "DIB 0,MCAR\nADD 0,1",
        "DIC 0,MCAT\nADD 0,1",
        "DIC 0,MCAR\nADDS 0,1",
        "DOAS 1,TTO",
        "DOAS 1,PTP",
        "DIAS 0,PTR\nADD 0,1",
        "SKPDZ TTI\nDIAC 1,TTI",
        "STA 1,@LOG",
    ];
    let rare = vec![
        "SKPDN MCAR\nJMP .-1",
        "SKPDN TTI\nJMP .-1\nDIAC 1,TTI",
        "SKPBZ MCAR\nJMP .+2\nJMP .+2\nJMP .-3",
        "LDA 0,PATCH\nSTA 0,SPOT",
        "LDA 2,.+2\nJMP .+2\nSPOT\nLDA 0,PATCH\nSTA 0,0,2",
        "IORST",
        "HALT",
        "MOVR# 1,1,SZC\nJMP .+3\nJMP @.+1\n@.",
    ];
    prop_oneof![
        10 => work,
        7 => listen(),
        5 => send(),
        8 => prop::sample::select(common).prop_map(String::from),
        2 => prop::sample::select(rare).prop_map(String::from),
    ]
}

/// A loop that works and talks, perhaps with the clock running. The handler's first instruction
/// may be one that the network must notice.
fn guest() -> impl Strategy<Value = String> {
    let clock = prop::option::weighted(0.7, 2..4);
    let first = prop::sample::select(vec!["", "", "", "NIOS MCAR", "NIOS MCAT", "DOAS 1,TTO"]);
    let phrases = prop::collection::vec(phrase(), 3..10);
    (clock, first, listen(), phrases).prop_map(|(clock, first, listen, phrases)| {
        let clock = clock.map_or(String::new(), |rate| {
            let [rate, mask] = [constant(rate), constant("-1-1B13")];
            format!("{rate}\nDOAS 0,RTC\n{mask}\nMSKO 0\nINTEN")
        });
        let phrases = phrases.join("\n");
        format!(
            "{LIBRARY}\n{clock}\n{listen}\nDIC 1,MCAR
            TOP: {phrases}\nJMP TOP
            HANDLER: {first}
                STA 0,SAVED\nLDA 0,0\nSTA 0,OUTBOX\nLDA 0,SAVED
                NIOS RTC\nNIOC PTP\nINTEN\nJMP @0"
        )
    })
}

/// Two to four machines, which run one program or each its own.
fn guests() -> impl Strategy<Value = Vec<String>> {
    let alike = (guest(), 2..5_usize).prop_map(|(guest, count)| vec![guest; count]);
    prop_oneof![alike, prop::collection::vec(guest(), 2..5)]
}

fn model() -> impl Strategy<Value = Model> {
    let timeout = prop::sample::select(vec!["10000000", "700000"]);
    (prop::sample::select(Model::all()), timeout).prop_map(|(mut model, timeout)| {
        model.set("mca_timeout", timeout).unwrap();
        model
    })
}

/// The length of a run, and what the host does before it.
#[derive(Clone, Copy, Debug)]
struct Slice {
    length: Time,
    stops_on_output: bool,
    key: Option<u8>,
    /// A machine whose working loop is to be changed, so that it differs from the others'.
    patched: Option<prop::sample::Index>,
}

fn slices() -> impl Strategy<Value = Vec<Slice>> {
    let nanos = prop_oneof![
        1 => 1..300_000_u64,
        1 => (1..200_u64).prop_map(|frames| frames * FRAME.as_nanos()),
        3 => 1..40_000_000_u64,
    ];
    let patched = prop::option::weighted(0.2, any::<prop::sample::Index>());
    let slice = (
        nanos,
        prop::bool::weighted(0.3),
        any::<Option<u8>>(),
        patched,
    );
    let slice = slice.prop_map(|(nanos, stops_on_output, key, patched)| Slice {
        length: Time::from_nanos(nanos),
        stops_on_output,
        key,
        patched,
    });
    prop::collection::vec(slice, 6)
}

impl Slice {
    fn prepare(self, network: &mut Network) {
        const SPOT: Address = Address::new(0o65);
        const NEG_1_1: u16 = 0o124400;
        network.console().stop_on_output(self.stops_on_output);
        for machine in network.machines_mut() {
            machine.console().type_when_idle(self.key.as_slice());
        }
        if let Some(index) = self.patched {
            index.get_mut(network.machines_mut()).write(SPOT, NEG_1_1);
        }
    }
}

/// The definition of a run: every instruction by the reference interpreter, and every frame in
/// turn. `reached` is how far such runs have gone.
fn run_by_frames(network: &mut Network, reached: &mut Time, limit: Time) -> Stop {
    loop {
        let next = limit.min(*reached + FRAME);
        let stop = network.run_observed(next, &mut |_: Executed| {});
        if stop != Stop::Limit {
            return stop;
        }
        *reached = next;
        if next == limit {
            return stop;
        }
    }
}

/// All that the host can learn of a network. It tears off what has been printed and punched.
fn outcome(network: &mut Network) -> impl PartialEq + std::fmt::Debug + use<> {
    let halted = network.halted().count();
    let machines = network.machines_mut().iter_mut().map(|machine| {
        let outputs = (machine.console().take_output(), machine.take_punched());
        let inputs = (machine.console().keys_queued(), machine.frames_unread());
        (state(machine), outputs, inputs)
    });
    (halted, machines.collect::<Vec<_>>())
}

/// Runs the guests on `tier` beside a copy that goes by frames, and compares them at every stop.
fn compare(
    tier: Tier,
    model: Model,
    guests: &[String],
    slices: &[Slice],
) -> Result<Network, TestCaseError> {
    /// A guest may print or halt in a tight loop.
    const MOST_STOPS: usize = 24;
    let mut fast = Network::new(model, guests.len()).unwrap();
    for (machine, guest) in fast.machines_mut().iter_mut().zip(guests) {
        machine.load(program(guest).tape());
        machine.mount_tape(b"A LENGTH OF PAPER TAPE");
    }
    fast.set_tier(tier);
    let mut reference = fast.clone();
    let (mut limit, mut reached, mut stops) = (Time::ZERO, Time::ZERO, 0);
    for slice in slices {
        slice.prepare(&mut fast);
        slice.prepare(&mut reference);
        limit += slice.length;
        loop {
            let stop = fast.run(limit);
            prop_assert_eq!(stop, run_by_frames(&mut reference, &mut reached, limit));
            prop_assert_eq!(outcome(&mut fast), outcome(&mut reference));
            stops += 1;
            if stops >= MOST_STOPS || matches!(stop, Stop::Fault(_)) {
                return Ok(fast);
            } else if matches!(stop, Stop::Limit | Stop::AwaitingInput) {
                break;
            }
        }
    }
    Ok(fast)
}

/// The same for two SuperNOVAs, for a tenth of a second.
fn compare_pair(first: &str, second: &str) -> Network {
    let slice = Slice {
        length: Time::from_millis(100),
        stops_on_output: true,
        key: None,
        patched: None,
    };
    let guests = [first, second].map(String::from);
    compare(Tier::Jit, Model::default(), &guests, &[slice]).unwrap()
}

#[test]
fn talking_networks_agree_with_turns_in_every_frame() {
    let sum = Cell::new(NetworkCounters::default());
    let cases = (model(), guests(), slices());
    check_tiers(&seeded(160), 50, cases, |tier, (model, guests, slices)| {
        let network = compare(tier, model, &guests, &slices)?;
        let counters = network.counters();
        prop_assert!(tier > Tier::Reference || counters.solo + counters.ahead == 0);
        sum.update(|sum| sum + counters);
        Ok(network.tier_counters())
    });
    let sum = sum.get();
    assert!(sum.solo.min(sum.ahead) > 1_000_000, "{sum:?}");
    assert!(sum.undone > 100_000, "{sum:?}");
    assert!(sum.rollbacks_for_words > 40, "{sum:?}");
    assert!(sum.rollbacks_for_stops > 100, "{sum:?}");
    assert_eq!(sum.adoptions > 50, best_tier() == Tier::Jit, "{sum:?}");
}

/// Loops for about so many microseconds.
fn delay(micros: u16) -> String {
    let turns = constant(format!("-{}.", micros / 8 * 5));
    format!("{turns}\nINC 0,0,SZR\nJMP .-1")
}

const PRINT: &str = "LDA 0,.+2\nJMP .+2\n101\nDOAS 0,TTO";
const LISTEN_AT_100: &str = "LDA 0,.+2\nJMP .+2\n100\nDOAS 0,MCAR";
const SEND_A_WORD_TO_2: &str = "
        LDA 0,.+2
        JMP .+2
        2B3
        DOC 0,MCAT
        LDA 0,.+2
        JMP .+2
        400
        DOA 0,MCAT
        ADC 0,0
        DOBS 0,MCAT";

#[test]
fn a_lead_that_ends_in_a_wait_is_not_seen_early() {
    let second = format!("{}\nSKPDN PTR\nJMP .-1", delay(40_000));
    let awaiting = compare_pair(&format!("{}\nSKPDN TTI\nJMP .-1", delay(39_000)), &second);
    assert_eq!(awaiting.elapsed().as_nanos() / 1_000_000, 40);

    let printing = compare_pair(&format!("{}\n{PRINT}\nJMP .", delay(39_000)), &second);
    assert_eq!(printing.counters().rollbacks_for_stops, 1);
}

/// In its lead the second machine writes an instruction and executes it. In truth a word comes
/// first, and it executes the one that was there.
#[test]
fn code_that_a_lead_wrote_is_undone_with_it() {
    let second = format!(
        "{LISTEN_AT_100}\n{}
                LDA 0,NEW
                LDA 2,WHERE
                LDA 3,100
                MOV 3,3,SNR
                STA 0,0,2
                JMP 0,2
        NEW:    ADC 1,1
        WHERE:  OLD
        OLD:    SUBZL 1,1
                JMP .",
        delay(40_000)
    );
    let network = compare_pair(
        &format!("{}\n{SEND_A_WORD_TO_2}\nJMP .", delay(39_000)),
        &second,
    );
    assert_eq!(network.counters().rollbacks_for_words, 1);
    assert_eq!(network.machines()[1].registers().ac[1], 1);
}

/// Times are in half frames, so that things happen at the very ends of frames and all at once.
#[test]
fn ties_and_the_ends_of_frames_are_settled_as_turns_settle_them() {
    let mut model = Model::default();
    for parameter in Model::default().parameters() {
        if parameter.unit == sim_core::Unit::Nanoseconds && parameter.name != "mca_timeout" {
            model.set(parameter.name, "50000").unwrap();
        }
    }
    model.set("interrupt", "150000").unwrap();
    let slice = Slice {
        length: Time::from_millis(25),
        stops_on_output: true,
        key: None,
        patched: None,
    };
    let pad = |count| "MOV 0,0\n".repeat(count);
    let mut rollbacks = 0;
    for action in ["NIOC MCAR", "HALT", SEND_A_WORD_TO_2] {
        // The clock's first tick is at 16.67 ms.
        let by_interrupt =
            format!("NIOS RTC\nINTEN\nINC 1,1\nJMP .-1\nH: {action}\nJMP .\n.LOC 1\nH");
        let directly = format!("{}{action}\nJMP .", pad(331));
        for second in [by_interrupt, directly] {
            let second = format!("{LISTEN_AT_100}\n{second}");
            let as_first = [second.clone(), "INC 1,1\nJMP .-1".into()];
            compare(Tier::Jit, model.clone(), &as_first, &[slice]).unwrap();
            for (event, lengths) in [(PRINT, 328..338), (SEND_A_WORD_TO_2, 322..332)] {
                for length in lengths {
                    let guests = [format!("{}{event}\nJMP .", pad(length)), second.clone()];
                    let network = compare(Tier::Jit, model.clone(), &guests, &[slice]).unwrap();
                    let counters = network.counters();
                    rollbacks += counters.rollbacks_for_words + counters.rollbacks_for_stops;
                }
            }
        }
    }
    assert!((30..120).contains(&rollbacks), "{rollbacks} of 120");
}

/// Takes one-word messages for ever, and counts them in AC1.
const COLLECTOR: &str = "
NEXT:   NIOC MCAR
        SUB 0,0
        DOA 0,MCAR
        ADC 0,0
        DOBS 0,MCAR
WORK:   INC 2,2
        INC 3,3,SZR
        JMP .-1
        LDA 3,TURNS
        SKPDN MCAR
        JMP WORK
        INC 1,1
        JMP NEXT
TURNS:  -1000.";

/// Works for a tenth of a second between messages to machine 1.
const REPORTER: &str = "
        NIOS MCAR
WORK:   INC 1,1,SZR
        JMP .-1
        ADC 0,0
        DOB 0,MCAT
        LDA 0,FIRST
        DOCS 0,MCAT
        SKPDN MCAT
        JMP .-1
        JMP WORK
FIRST:  1B3";

#[test]
fn machines_at_work_seldom_take_turns() {
    let mut network = network(&[COLLECTOR, REPORTER, REPORTER, REPORTER]);
    assert_eq!(network.run(SECOND.times(5)), Stop::Limit);
    let messages = network.machines()[0].registers().ac[1];
    assert!((130..=141).contains(&messages), "{messages}");
    let (counters, instructions) = (network.counters(), network.instructions());
    assert!(counters.frames < 1_000, "of 50,000: {counters:?}");
    assert!(counters.solo + counters.ahead > instructions / 10 * 9);
    assert_eq!(counters.undone, 0);
    let tiers = network.tier_counters();
    assert_mostly(Tier::Jit, tiers);
    assert!(tiers.reference < instructions / 100, "{tiers:?}");
}

#[test]
fn a_machine_that_is_always_being_sent_words_stops_running_ahead() {
    let pest = "SEND: LDA 1,PAUSE\nINC 1,1,SZR\nJMP .-1\nADC 0,0\nDOB 0,MCAT\nLDA 0,SECOND
                DOCS 0,MCAT\nJMP SEND\nPAUSE: -200.\nSECOND: 2B3";
    let mut network = network(&[pest, "NIOS MCAR\nINC 1,1\nJMP .-1"]);
    assert_eq!(network.run(SECOND), Stop::Limit);
    let undone = network.counters().undone;
    assert!(undone < network.instructions() / 100, "{undone}");
}

/// The first machine compiles `LOOP` while the second sleeps. After `NIO 0`, the fast path starts
/// afresh at the routine called.
#[test]
fn shared_code_is_guarded_like_a_machines_own() {
    const SLEEP: &str = "NIOS RTC\nSKPDN RTC\nJMP .-1";
    let stores_into_own_code = format!(
        "NIO 0\nJSR CALLED\n{SLEEP}\n{}\nISZ LEFT\nLDA 0,NEW\nNIO 0\nJSR TURN\nNIO 0\nJSR CALLED",
        // Long enough for the idle watch to lose interest, and leave the rest to the fast path.
        delay(900)
    );
    let is_changed_unseen = format!("{SLEEP}\nLDA 0,NEW\nLDA 2,WHERE\nSTA 0,0,2\nJSR LOOP");
    let is_changed_unchecked =
        format!("LDA 0,SPOT\nJSR PATCH\n{SLEEP}\nLDA 0,NEW\nJSR PATCH\nJSR LOOP");
    for (second, may_adopt) in [
        (stores_into_own_code, true),
        (is_changed_unseen, true),
        (is_changed_unchecked, false),
    ] {
        let source = format!(
            "       DIC 0,MCAT
                    MOVS 0,0
                    MOVR# 0,0,SNC
                    JMP SECOND
            FIRST:  JSR LOOP
                    JMP FIRST
            LOOP:   LDA 0,TURNS
                    STA 0,LEFT
                    LDA 0,NEW
            TURN:   STA 0,WORD
            SPOT:   INC 1,1
                    DSZ LEFT
                    JMP TURN
                    JMP 0,3
            TURNS:  500.
            LEFT:   0
            NEW:    INCS 1,1
            WHERE:  SPOT
            CALLED: MOV 0,0
            WORD:   COM 1,1
                    JMP 0,3
            PATCH:  MOV 0,0
                    STA 0,SPOT
                    JMP 0,3
            SECOND: {second}
                    HALT"
        );
        let network = compare_pair(&source, &source);
        assert_eq!(network.halted().count(), 1);
        let adopts = may_adopt && best_tier() == Tier::Jit;
        assert_eq!(network.counters().adoptions > 0, adopts, "{second}");
    }
}

#[test]
fn code_is_shared_only_where_the_words_are_the_same() {
    let sources = ["INC 1,1", "INC 1,1", "INC 2,2"].map(|count| format!("{count}\nJMP .-1"));
    let mut network = network(&sources.each_ref().map(String::as_str));
    network.run(Time::from_micros(80_000));
    let machines = network.machines().iter();
    let counts: Vec<_> = machines.map(|machine| machine.registers().ac).collect();
    assert_eq!(
        counts,
        [[0, 50_000, 0, 0], [0, 50_000, 0, 0], [0, 0, 50_000, 0]]
    );
    let has_jit = best_tier() == Tier::Jit;
    assert_eq!(network.counters().adoptions > 0, has_jit);
}
