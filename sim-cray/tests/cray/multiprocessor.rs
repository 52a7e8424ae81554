//! Several CPUs on one memory.

use sim_cray::{Cause, FaultKind, Stop};

use crate::{LIMIT, address_of, boot, cal, run_to_exit};

fn count_to_4000(lock: &str, unlock: &str) -> u64 {
    let assembly = cal(&format!(
        "A2 1000|S2 1
         AGAIN: {lock}|S1 COUNT,0|S1 S1+S2|COUNT,0 S1|CMR|{unlock}
         A2 A2-1|A0 A2|JAN AGAIN|EX
         COUNT: CON 0"
    ));
    run_to_exit(&assembly, "", 4).memory().words()[address_of(&assembly, "COUNT")]
}

#[test]
fn a_guarded_counter_loses_no_update_and_an_unguarded_one_does() {
    assert_eq!(count_to_4000("SM03 1,TS", "SM03 0"), 4000);
    assert!(count_to_4000("PASS", "PASS") < 4000);
}

#[test]
fn a_semaphore_goes_round_in_order_of_arrival() {
    // Each CPU asks again straight after letting go, and logs its number when it gets in.
    let assembly = cal("
        A2 5|SM00 1,TS
        AGAIN: A3 SB0|LOG,A3 A1|A3 A3+1|SB0 A3|A2 A2-1|A0 A2
        SM00 0|SM00 1,TS|JAN AGAIN|SM00 0|EX
        LOG: BSS 20");
    let machine = run_to_exit(&assembly, "", 4);
    assert_eq!(
        machine.memory().words()[address_of(&assembly, "LOG")..][..20],
        [0, 1, 2, 3].repeat(5)
    );
}

#[test]
fn a_waiting_cpu_issues_nothing_and_its_time_is_accounted_for() {
    let assembly = cal("
        A0 A1|SM00 1|JAN WAIT
        A2 10000|SPIN: A2 A2-1|A0 A2|JAN SPIN|S1 0|SM S1|EX
        WAIT: SM00 1,TS|SM00 0|EX");
    let machine = run_to_exit(&assembly, "", 4);
    assert_eq!(machine.instructions(), 30_007 + 3 * 6);
    for cpu in 1..4 {
        assert!(machine.breakdown(cpu)[Cause::Semaphore].get() > 100_000);
        assert_eq!(machine.breakdown(cpu).total(), machine.clocks());
    }
}

#[test]
fn deadlock_is_a_fault_with_p_on_the_test_and_set() {
    // CPU 0 exits holding the semaphore.
    let mut machine = boot(&cal("PASS|SM07 1,TS|EX"), "", 4);
    let Stop::Fault(fault) = machine.run(LIMIT) else {
        panic!("no fault");
    };
    assert_eq!((fault.kind, fault.cpu), (FaultKind::Deadlock, 1));
    assert!(fault.to_string().contains("P = 200b (SM07 1,TS)"));
    assert_eq!(machine.cpu(1).p(), fault.p);
}

#[test]
fn clusters_are_separate() {
    let mut machine = boot(&cal("SM07 1,TS|SB1 A1|EX"), "", 4);
    (0..4).for_each(|cpu| machine.cpu_mut(cpu).set_cluster(cpu + 2));
    assert_eq!(machine.run(LIMIT), Stop::Exit);
    assert_eq!([2, 3, 4, 5].map(|n| machine.cluster(n).sb[1]), [0, 1, 2, 3]);
}

#[test]
fn a_cpu_that_spins_on_registers_does_not_starve_the_others() {
    let mut machine = boot(&cal("A0 A1|SPIN: JAZ SPIN|S1 0,0|S2 S1|ERR"), "", 2);
    assert!(matches!(machine.run(sim_cray::Time::MAX), Stop::Fault(fault) if fault.cpu == 1));
}

#[test]
fn cpus_that_stream_through_the_same_banks_slow_each_other() {
    // A stride of 16 keeps four banks wholly busy. `spread` decides whether they are the same four.
    let clocks = |cpus, spread| {
        let source = format!(
            "A3 {spread}|A3 A1*A3|A2 16|A4 100
             AGAIN: A0 A3|V1 ,A0,A2|A4 A4-1|A0 A4|JAN AGAIN|EX"
        );
        run_to_exit(&cal(&source), "", cpus).clocks().get()
    };
    let alone = clocks(1, 16);
    assert_eq!(clocks(4, 1), alone);
    // The four banks can serve 4 x 100 x 64 words no faster than one a period. The CPUs take turns,
    // and so finish together, and the banks rest for less than a load's 17 periods each time.
    assert!(
        (25_600..27_300).contains(&clocks(4, 16)),
        "{} against {alone}",
        clocks(4, 16)
    );
}

#[test]
fn scalar_references_to_one_bank_take_turns() {
    let machine = run_to_exit(&cal("S1 RT|S2 0,0|S2 S2|S3 RT|EX"), "", 4);
    let taken = [0, 1, 2, 3].map(|cpu| machine.cpu(cpu).s(3) - machine.cpu(cpu).s(1));
    assert_eq!(taken, [16, 20, 24, 28]);
}
