//! Machines that talk through their communications adapters.

use sim_nova::{Executed, Machine, Model, Network, Observer, Stop, Time};

use crate::{HOUR, SECOND, program, state, word};

const WAIT_TO_SEND: &str = "SKPDN MCAT\nJMP .-1";
const WAIT_TO_RECEIVE: &str = "SKPDN MCAR\nJMP .-1";

pub fn network(sources: &[&str]) -> Network {
    let mut network = Network::new(Model::default(), sources.len()).unwrap();
    for (machine, source) in network.machines_mut().iter_mut().zip(sources) {
        machine.load(program(source).tape());
    }
    network
}

fn constant(value: &str) -> String {
    format!("LDA 0,.+2\nJMP .+2\n{value}")
}

/// Starts sending `count` words from 1000.
fn send(to: u16, count: u16) -> String {
    let [address, count, to] = ["1000", &format!("-{count}."), &format!("{to}.B3")].map(constant);
    format!("{address}\nDOA 0,MCAT\n{count}\nDOB 0,MCAT\n{to}\nDOCS 0,MCAT")
}

/// Starts receiving `count` words.
fn receive(address: &str, count: u16) -> String {
    let [address, count] = [address, &format!("-{count}.")].map(constant);
    format!("{address}\nDOA 0,MCAR\n{count}\nDOBS 0,MCAR")
}

/// Sends four words to machine 1, trying again after each time-out.
fn persistent_sender(first: u16) -> String {
    let retry = "DIB 0,MCAT\nMOV 0,0,SNR\nHALT\nNIOS MCAT\nJMP .-6";
    format!(
        "{}\n{WAIT_TO_SEND}\n{retry}\n.LOC 1000\n{first}\n2\n3\n4",
        send(1, 4)
    )
}

fn words(machine: &Machine, from: u16, count: u16) -> Vec<u16> {
    (from..from + count)
        .map(|address| word(machine, address))
        .collect()
}

#[test]
fn each_machine_reads_its_own_number() {
    let mut network = network(&["DIC 0,MCAT\nDIC 1,MCAR\nHALT"; 15]);
    assert_eq!(network.run(SECOND), Stop::Halt);
    for (number, machine) in (1..).zip(network.machines()) {
        assert_eq!(machine.registers().ac[..2], [number << 8, number << 12]);
    }
    assert!(Network::new(Model::default(), 0).is_err());
    assert!(Network::new(Model::default(), 16).is_err());
}

#[test]
fn a_transfer_takes_time_and_steals_cycles() {
    struct Stolen([Time; 2]);
    impl Observer for Stolen {
        fn instruction(&mut self, _: Executed) {}
        fn overhead(&mut self, cpu: usize, time: sim_core::Time) {
            self.0[cpu] += Time::from_picos(time.as_picos());
        }
    }
    let mut network = network(&[
        &format!(
            "{}\n{WAIT_TO_RECEIVE}\nDIC 0,MCAR\nDIA 1,MCAR\nHALT",
            receive("2000", 1400)
        ),
        &format!(
            "{}\n{WAIT_TO_SEND}\nDIC 0,MCAT\nHALT\n.LOC 1000+1399.\n77",
            send(1, 1400)
        ),
    ]);
    let mut stolen = Stolen([Time::ZERO; 2]);
    assert_eq!(network.run_observed(SECOND, &mut stolen), Stop::Halt);
    let [receiver, sender] = network.machines() else {
        unreachable!()
    };
    assert_eq!(word(receiver, 0o2000 + 1399), 0o77);
    assert_eq!(receiver.registers().ac[..2], [0x1205, 0o2000 + 1400]);
    assert_eq!(sender.registers().ac[0], 0x1202);
    assert_eq!(
        network.elapsed().as_nanos() / 1_000_000,
        10,
        "140,000 words a second"
    );
    assert_eq!(
        stolen.0,
        [Time::from_nanos(1400 * 800), Time::from_nanos(1400 * 1000)]
    );
}

#[test]
fn the_bus_is_shared_between_transfers() {
    let ring = (1..=10).map(|number| {
        format!(
            "{}\n{}\n{WAIT_TO_SEND}\nHALT",
            receive("4000", 1025),
            send(number % 10 + 1, 1025)
        )
    });
    let ring: Vec<_> = ring.collect();
    let mut network = network(&ring.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(network.run(SECOND), Stop::Halt);
    assert_eq!(
        network.elapsed().as_nanos() / 1_000_000,
        20,
        "500,000 words a second in all"
    );
}

#[test]
fn a_transmitter_that_nobody_hears_times_out() {
    for to in [0, 2, 3] {
        let sender = format!(
            "{}\n{WAIT_TO_SEND}\nDIC 0,MCAT\nDIB 1,MCAT\nHALT",
            send(to, 4)
        );
        let mut network = network(&[&sender, "JMP ."]);
        assert_eq!(network.run(SECOND), Stop::Halt);
        assert_eq!(network.elapsed().as_nanos() / 1_000_000, 10);
        assert_eq!(
            network.machines()[0].registers().ac[..2],
            [to << 12 | 0x108, 0xfffc]
        );
    }
}

#[test]
fn a_locked_receiver_times_out_on_a_short_message() {
    let receiver = format!(
        "{}\n{WAIT_TO_RECEIVE}\nDIC 0,MCAR\nDIB 1,MCAR\nHALT",
        receive("2000", 5)
    );
    let mut network = network(&[&receiver, &persistent_sender(1)]);
    assert_eq!(network.run(SECOND), Stop::Halt);
    assert_eq!(network.machines()[0].registers().ac[..2], [0x120c, 0xffff]);
}

/// Machine 1 dawdles past a time-out, takes one message in two parts, unlocks, and takes another.
fn contest() -> Network {
    let parts = [
        receive("2000", 1),
        receive("2001", 3),
        format!("NIOC MCAR\n{}", receive("2004", 4)),
    ];
    let parts = parts
        .map(|start| format!("{start}\n{WAIT_TO_RECEIVE}"))
        .join("\n");
    let receiver = format!("NIOS RTC\nSKPDN RTC\nJMP .-1\n{parts}\nSKPDN TTI\nJMP .-1\nHALT");
    network(&[&receiver, &persistent_sender(6), &persistent_sender(7)])
}

#[test]
fn the_lock_keeps_two_messages_apart() {
    let mut network = contest();
    assert_eq!(network.run(SECOND), Stop::AwaitingInput);
    assert_eq!(
        words(&network.machines()[0], 0o2000, 8),
        [6, 2, 3, 4, 7, 2, 3, 4]
    );
    network.console().type_when_idle(b"K");
    assert_eq!(network.run(SECOND), Stop::Halt);
}

#[test]
fn slices_and_observers_change_nothing() {
    let states = |network: &Network| network.machines().iter().map(state).collect::<Vec<_>>();
    let mut whole = contest();
    whole.run(SECOND);
    for slice in [777, 33_333, 100_000, 1_234_567] {
        let mut sliced = contest();
        let stop = (1..)
            .map(|n| sliced.run(Time::from_nanos(n * slice)))
            .find(|&stop| stop != Stop::Limit);
        assert_eq!(stop, Some(Stop::AwaitingInput));
        assert_eq!(states(&sliced), states(&whole), "slices of {slice} ns");
    }
    let mut observed = contest();
    observed.run_observed(SECOND, &mut |_: Executed| {});
    assert_eq!(states(&observed), states(&whole));
}

#[test]
fn input_is_awaited_only_once_the_others_are_idle() {
    let worker = format!(
        "INC 1,1,SZR\nJMP .-1\n{}\n{WAIT_TO_RECEIVE}",
        receive("2000", 1)
    );
    let mut network = network(&["SKPDN TTI\nJMP .-1", &worker, "HALT"]);
    assert_eq!(network.run(HOUR), Stop::AwaitingInput);
    assert_eq!(
        network.elapsed().as_nanos() / 1_000_000,
        65536 * 1600 / 1_000_000
    );

    let year = Time::from_secs(365 * 24 * 3600);
    assert_eq!(network.idle_until(year), Stop::Limit);
    assert!(
        network.machines()[..2]
            .iter()
            .all(|machine| machine.elapsed() >= year)
    );
}

#[test]
fn a_message_can_interrupt() {
    let receiver = format!(
        "{}\nINTEN\nJMP .\n.LOC 1\n2\nINTA 0\nHALT",
        receive("2000", 4)
    );
    let mut network = network(&[&receiver, &persistent_sender(1)]);
    assert_eq!(network.run(SECOND), Stop::Halt);
    assert_eq!(network.machines()[0].registers().ac[0], 7);
}

#[test]
fn a_fault_names_its_machine() {
    let Stop::Fault(fault) = network(&["JMP .", "JMP @.+1\n@."]).run(HOUR) else {
        panic!("no fault")
    };
    assert_eq!(fault.cpu, 1);
}
