//! The X-MP through the interfaces that all machines share.

use sim_core::{Inspect, Register, Stop};
use sim_cray::{Model, registers};

use super::{LIMIT, boot, cal};

#[test]
fn a_register_that_is_set_by_name_is_the_one_that_the_guest_reads() {
    let named = |name| Register::named(registers::files(Default::default()), name).unwrap();
    for (from, instruction, to, value, expected) in [
        ("a3", "A2 A3", "A2", 5, 5),
        ("B17", "A2 B17", "A2", 6, 6),
        ("S3", "S2 S3", "S2", u64::MAX, u64::MAX),
        ("T77", "S2 T77", "S2", 7, 7),
        ("V4", "A2 0|S2 V4,A2", "S2", 8, 8),
        ("VM", "S2 VM", "S2", 9, 9),
        ("SB6", "A2 SB6", "A2", 10, 10),
        ("ST7", "S2 ST7", "S2", 11, 11),
        ("SM01", "S2 SM", "S2", 1, 1 << 62),
    ] {
        let machine: &mut dyn Inspect = &mut boot(&cal(&format!("{instruction}|EX")), "", 1);
        machine.set_register(0, named(from), value);
        assert_eq!(machine.register(0, named(from)), value, "{from}");
        assert_eq!(machine.run(LIMIT.into()), Stop::Exit);
        assert_eq!(machine.register(0, named(to)), expected, "{from}");
    }
}

#[test]
fn a_value_may_be_followed_by_its_own_unit_and_by_no_other() {
    let set = |name: &str, value| {
        let mut model = Model::default();
        model.set(name, value).ok()?;
        let mut parameters = model.parameters().iter();
        Some(parameters.find(|p| p.note == "set by the user")?.value)
    };
    for (name, value, expected) in [
        ("clock", "8000", Some(8000)),
        ("clock", "8000ps", Some(8000)),
        ("CLOCK", " 8000 PS ", Some(8000)),
        ("clock", "8000ns", None),
        ("clock", "999ps", None),
        ("clock", "ps", None),
        ("bank-busy", "8cp", Some(8)),
        ("banks", "16 banks", Some(16)),
        ("banks", "on", None),
        ("chaining", "Off", Some(0)),
        ("chaining", "false", Some(0)),
        ("second_logical", "1", Some(1)),
        ("second_logical", "2", None),
    ] {
        assert_eq!(set(name, value), expected, "{name}={value}");
    }
}
