//! Each program in `programs/` is built twice: by rustc, into this test, and by our compiler. The
//! IR interpreter and the simulator must print what the native build prints.

use ironmate_compiler::{Package, Target};
use ironmate_machine::host::transcript;

use crate::support;

const INPUT: &str = "HAL9001\n";
const SHOW: &str = "fn show(n: Int) { print_number(n as _); print(\" \"); }";

fn agrees_with_rustc(target: Target, source: &str, main: fn()) {
    let widest = if target == Target::Nova {
        "as i16"
    } else {
        "as i64"
    };
    let source = format!("{source}\n{}", SHOW.replace("as _", widest));
    let expected = transcript(INPUT, main);
    assert!(!expected.is_empty());
    for (way, printed) in support::run_every_way(&Package::file("test.rs", &source), target, INPUT)
    {
        assert_eq!(printed, expected, "{way}");
    }
}

/// Rust's own formatting, sent to the guest's console.
macro_rules! print {
    ($($arguments:tt)*) => {
        format!($($arguments)*).replace('\n', "\r\n").bytes().for_each(|byte| put_char(byte.into()))
    };
}

macro_rules! println {
    () => { print!("\n") };
    ($($arguments:tt)*) => { print!("{}\n", format_args!($($arguments)*)) };
}

macro_rules! programs {
    ($machine:ident, $target:expr, [$($name:ident),*]) => {
        mod $machine {
            $(mod $name {
                // The programs do odd things on purpose.
                #![allow(clippy::all, dead_code, unused_assignments)]

                use ironmate_machine::$machine::*;

                include!(concat!("programs/", stringify!($name), ".rs"));

                fn show(n: Int) {
                    print_number(n.into());
                    print(" ");
                }

                #[test]
                fn agrees_with_rustc() {
                    let source = include_str!(concat!("programs/", stringify!($name), ".rs"));
                    crate::language::agrees_with_rustc($target, source, main);
                }
            })*
        }
    };
}

programs!(
    nova,
    ironmate_compiler::Target::Nova,
    [
        control,
        data,
        recursion,
        console,
        nova_integers,
        nova_hashes,
        aliases,
        promotion,
        sorts,
        puzzles,
        stack_machine,
        iterators,
        slices,
        traits,
        widths
    ]
);
programs!(
    cray,
    ironmate_compiler::Target::Cray,
    [
        control,
        data,
        recursion,
        console,
        cray_integers,
        cray_hashes,
        vectors,
        signed_lanes,
        aliases,
        promotion,
        sorts,
        puzzles,
        stack_machine,
        iterators,
        slices,
        traits,
        widths
    ]
);
