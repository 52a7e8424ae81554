//! A lone Nova and a network, through the interfaces that all machines share.

use std::time::Duration;

use sim_core::{Inspect, Register, Stop};
use sim_nova::{Model, System, registers};

use super::program;

const SECOND: Duration = Duration::from_secs(1);

/// SuperNOVAs, each with its own program.
fn system(sources: &[&str]) -> Box<dyn Inspect> {
    let mut system = System::new(Model::default(), sources.len()).unwrap();
    for (machine, source) in system.machines_mut().iter_mut().zip(sources) {
        machine.load(program(source).tape());
    }
    Box::new(system)
}

#[test]
fn a_lone_nova_and_a_network_answer_alike() {
    let echo = "SKPDN TTI\nJMP .-1\nDIAC 0,TTI\nINC 0,0\nDOAS 0,TTO\nHALT";
    for sources in [&[echo][..], &[echo, "JMP .+1\nHALT", "JMP ."]] {
        let mut machine = system(sources);
        assert_eq!(machine.run(SECOND), Stop::AwaitingInput);
        assert_eq!(machine.halt_address(0), None);
        machine.type_bytes(b"H");
        assert_eq!(machine.run(SECOND), Stop::Halt);
        assert_eq!(machine.take_output(), b"I");
        let ac0 = Register::named(registers::ALL, "ac0").unwrap();
        assert_eq!(machine.register(0, ac0), u64::from(b'I'));
        let halts = (0..machine.cpus()).map(|cpu| machine.halt_address(cpu));
        let expected = &[Some(0o405), Some(0o401), None][..sources.len()];
        assert_eq!(halts.collect::<Vec<_>>(), expected);
    }
}

#[test]
fn steps_take_the_machines_in_order_of_time() {
    // A load takes 1,600 ns and a move 800.
    let mut machine = system(&["LDA 0,0\nJMP .", "MOV 0,0\nMOV 0,0\nJMP ."]);
    let mut steps = Vec::new();
    for _ in 0..2 {
        assert_eq!(machine.step(&mut steps), Stop::Limit);
    }
    let seen = (steps.iter()).map(|s| (s.executed.cpu, s.executed.address, s.began, s.finished));
    let expected = [
        (0, 0o400, 0, 1600),
        (1, 0o400, 0, 800),
        (1, 0o401, 800, 1600),
    ];
    assert_eq!(seen.collect::<Vec<_>>(), expected);
}

#[test]
fn a_fault_names_its_machine_and_address() {
    let Stop::Fault(fault) = system(&["JMP .", "JMP @.+1\n@."]).run(SECOND) else {
        panic!("an endless chain is a fault");
    };
    assert_eq!((fault.cpu, fault.address), (1, 0o400));
}
