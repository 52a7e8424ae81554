//! No text makes the front end panic or run without bound.

use ironmate::program::Loader;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::cards;
use crate::support::seeded;

const SAMPLES: [&str; 5] = [
    include_str!("../../../data/fortran/double.f"),
    include_str!("../../../data/fortran/control.f"),
    include_str!("../../../data/fortran/numbers.f"),
    include_str!("../../../data/fortran/text.f"),
    include_str!("../../../data/fortran/tasks.f"),
];

/// A source cut into names, numbers and single characters.
fn tokens(source: &str) -> Vec<&[u8]> {
    let is_one =
        |a: &u8, b: &u8| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() || *a == b' ';
    source.as_bytes().chunk_by(is_one).collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_damaged_program_compiles_or_is_refused_at_a_line(source in select(&SAMPLES), from: Index, to: Index, is_whole_line: bool) {
        let mut pieces = match is_whole_line {
            true => Vec::from_iter(source.as_bytes().split_inclusive(|&byte| byte == b'\n')),
            false => tokens(source),
        };
        *to.get_mut(&mut pieces) = *from.get(&pieces);
        if let Err(error) = Loader::default().load("a.f", &pieces.concat()) {
            prop_assert!(error.to_string().starts_with("a.f:"), "{error}");
        }
    }
}

#[test]
fn nesting_and_growth_past_the_limits_are_refused() {
    let continued = |statement: String| {
        let pieces = statement
            .as_bytes()
            .chunks(60)
            .map(|it| str::from_utf8(it).unwrap());
        format!(
            "      {}\n      END\n",
            Vec::from_iter(pieces).join("\n     &")
        )
    };
    let doubling = (1..60).map(|n| format!("F{n}(X) = F{0}(X) + F{0}(X)\n", n - 1));
    for source in [
        continued(format!("I = {}1{}", "(".repeat(2_000), ")".repeat(2_000))),
        cards(&format!("{}END", "IF (I .GT. 0) THEN\n".repeat(20_000))),
        cards(&format!(
            "F0(X) = X\n{}PRINT *, F59(Y)\nEND",
            String::from_iter(doubling)
        )),
        cards("DIMENSION K(9)\nDATA (K(1), I = 1, 999999999999) /999999999999*0/\nEND"),
        cards("CHARACTER*999999999999 C(999999999999)\nC(1) = 'A'\nEND"),
    ] {
        let error = Loader::default()
            .load("a.f", source.as_bytes())
            .unwrap_err();
        assert!(error.to_string().starts_with("a.f:"), "{error}");
    }
}
