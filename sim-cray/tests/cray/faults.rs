//! Guests' mistakes, and hosts'.

use sim_cray::{Fault, FaultKind, Machine, MachineError, Model, Stop, Time, WordAddress};

use crate::{LIMIT, boot, cal, run_to_exit};

fn fault(lines: &str) -> Fault {
    let mut machine = boot(&cal(lines), "", 1);
    let stop = machine.run(LIMIT);
    assert_eq!(machine.run(LIMIT), stop, "a fault stays");
    match stop {
        Stop::Fault(fault) => fault,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_fault_names_p_and_the_instruction() {
    assert_eq!(
        fault("PASS").to_string(),
        "CPU 0 at P = 200b (ERR): error exit"
    );
    assert_eq!(
        fault("PASS|PASS|VWD 16/O'174123").to_string(),
        "CPU 0 at P = 200c (undefined 174123): undefined instruction"
    );
}

#[test]
fn every_kind_of_reference_is_range_checked() {
    let end = FaultKind::OperandRange(WordAddress::new(1 << 23));
    let setup = "A1 O'37777777|A0 A1|A2 2|VL A2|S1 1|V2,A0 S1";
    for reference in
        "S1 1,A1|1,A1 A2|V1 ,A0,1|,A0,1 V1|V1 ,A0,V2|,A0,V2 V1|T0,A2 ,A0|,A0 B0,A2".split('|')
    {
        assert_eq!(
            fault(&format!("{setup}|{reference}|EX")).kind,
            end,
            "{reference}"
        );
        run_to_exit(&cal(&format!("DRI|{setup}|{reference}|EX")), "", 1);
    }
}

#[test]
fn overflow_is_a_fault_only_after_efi() {
    let overflow = "S1 =X'5FFF800000000000,0|S1 S1*FS1|S2 SR0|EX";
    assert_eq!(
        run_to_exit(&cal(overflow), "", 1).cpu(0).s(2),
        0x800b_0000_ffff_ffff
    );
    assert_eq!(
        fault(&format!("EFI|{overflow}")).kind,
        FaultKind::FloatingPoint
    );
}

#[test]
fn an_endless_loop_stops_at_the_limit() {
    let mut machine = boot(&cal("X: J X"), "", 4);
    assert_eq!(machine.run(Time::from_micros(100)), Stop::Limit);
    assert!((100_000..100_100).contains(&machine.elapsed().as_nanos()));
}

#[test]
fn the_xmp416_is_faster_and_larger() {
    let assembly = cal("EX|ORG 9000000|CON 1");
    let load = |name| {
        let mut machine = Machine::new(Model::named(name).unwrap(), 1).unwrap();
        machine.load(assembly.image()).map(|()| machine)
    };
    assert!(matches!(
        load("xmp48"),
        Err(MachineError::ImageTooLarge { .. })
    ));
    let mut machine = load("xmp416").unwrap();
    assert_eq!(machine.run(LIMIT), Stop::Exit);
    assert_eq!(machine.elapsed().as_picos(), machine.clocks().get() * 8500);
}

#[test]
fn bad_settings_are_refused_helpfully() {
    let refusal = |name, value| Model::default().set(name, value).unwrap_err().to_string();
    assert!(refusal("bank", "16").contains("banks, bank_busy"));
    assert!(refusal("banks", "12").contains("a power of two from 4 to 1024"));
    assert!(refusal("chaining", "maybe").contains("on or off"));
    assert!(refusal("scalar_load", "-1").contains("from 1 to 100"));
    for cpus in [0, 5] {
        assert_eq!(
            Machine::new(Model::default(), cpus).err(),
            Some(MachineError::CpuCount {
                asked: cpus,
                most: 4
            })
        );
    }
}

#[test]
fn a_machine_can_move_to_another_thread() {
    let mut machine = boot(&cal("EX"), "", 1);
    assert_eq!(
        std::thread::spawn(move || machine.run(LIMIT))
            .join()
            .unwrap(),
        Stop::Exit
    );
}
