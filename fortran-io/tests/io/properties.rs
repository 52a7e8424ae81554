//! What holds for any number, and for any request.

use ironmate_fortran_io::binary::Precision;
use ironmate_fortran_io::real::parse;
use ironmate_fortran_io::request::{HANDLES_END, HANDLES_ERROR, Item, Operation, Statement};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sim_cray::{Reply, float};

use crate::rig::Value::{Bits, Real};
use crate::rig::{LIST, Rig, fmt, given, text, unit};

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1978),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    }
}

fn operand() -> impl Strategy<Value = i64> {
    let edges = vec![i64::MIN, -1, (1 << 20) - 1, 8 << 20, 1 << 40, i64::MAX];
    prop_oneof![6 => 0..12_i64, 3 => 0..200_i64, 1 => select(edges)]
}

fn code() -> impl Strategy<Value = i64> {
    let group = |group: i64, members: i64| (0..members).prop_map(move |member| group << 8 | member);
    let others = (4..9_i64).prop_map(|group| group << 8);
    prop_oneof![2 => group(1, 9), 4 => group(2, 22), 3 => group(3, 7), 2 => others]
}

fn format() -> impl Strategy<Value = String> {
    let pieces = "I3 I0 2I2.2 O4 Z9.9 F5.1 F0.0 F1.7 E9.2 E3.0E1 D8.1 G9.3 G1.0 L2 A A3 A12 R9 R1 \
        2P -3P T4 TL9 3X / : $ SP BZ 'a' 2(A1,1X) (I1,(/)) ( )";
    let pieces: Vec<_> = pieces.split(' ').collect();
    vec(select(pieces), 0..6).prop_map(|pieces| format!("({})", pieces.join(",")))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_real_survives_sixteen_digits(
        is_negative: bool,
        exponent in prop_oneof![0o20000..0o60000_u64, 0o37700..0o40100_u64],
        fraction in 1_u64 << 47..1 << 48,
    ) {
        let word = Bits(u64::from(is_negative) << 63 | exponent << 48 | fraction);
        let mut rig = Rig::new();
        let field = rig.print(fmt("(E26.16)"), std::slice::from_ref(&word)).unwrap();
        prop_assert_eq!(rig.scan(fmt("(E26.16)"), &field, &[Bits(0)]).unwrap(), [word]);
    }

    #[test]
    fn conversion_agrees_with_the_hosts(fraction in 1_u64 << 47..1 << 48, twos in -200..200) {
        let value = fraction as f64 * 2_f64.powi(twos);
        let words = parse(&format!("{value:e}"), Precision::Single);
        prop_assert_eq!(words, float::from_f64(value).map(|word| [word, 0]));
        let shown = Rig::new().print(fmt("(F99.20)"), &[Real(value)]).unwrap();
        prop_assert_eq!(shown, format!("{value:99.20}"));
    }

    #[test]
    fn any_request_gets_a_reply(requests in vec((code(), [operand(), operand(), operand()]), 60)) {
        let mut rig = Rig::new();
        rig.place(&text("(I2,A)  DIRECT  SCRATCH DELETE  (9F3.1)"));
        rig.console.type_bytes(b"1 2\r'a\r");
        for (code, operands) in requests {
            if let Reply::Fault(message) = rig.reply(code, operands) {
                prop_assert!(!message.contains('\n'), "{}", message);
            }
        }
    }

    #[test]
    fn any_transfer_ends_with_a_status(
        statements in vec((any::<bool>(), 0..4, prop::option::of(format())), 6),
        items in vec((0..6_u8, 0..4_i64, 2..4_i64), 0..4),
        words: [u64; 12],
        lines in "[-0-9 ,/*'().ETa\r]{0,60}",
    ) {
        let mut rig = Rig::new();
        rig.words()[900..912].copy_from_slice(&words);
        rig.console.type_bytes(lines.as_bytes());
        rig.execute(Statement::Open, "UNIT=2,ACCESS=DIRECT,FORM=FORMATTED,RECL=30").unwrap();
        for (is_read, file, format) in statements {
            rig.console.type_bytes(b"\r");
            rig.console.end_input();
            let mut list = match file {
                0 => given("UNIT=1"),
                1 => given("UNIT=2,REC=1"),
                _ => vec![unit(5)],
            };
            list.push(format.as_deref().map_or(LIST, fmt));
            let statement = if is_read { Statement::Read } else { Statement::Write };
            rig.begin(statement, HANDLES_ERROR | HANDLES_END, &list).unwrap();
            for &(item, count, size) in &items {
                let item = Item::from_repr(item).unwrap();
                let address = if item == Item::Character { 7203 } else { 900 };
                rig.request(Operation::Transfer(item), [address, count, size]).unwrap();
            }
            prop_assert!((-1..=6).contains(&rig.finish().unwrap()));
            rig.execute(Statement::Backspace, "UNIT=1").unwrap();
        }
    }
}
