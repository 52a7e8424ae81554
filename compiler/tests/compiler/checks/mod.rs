//! Run-time checks: a faulty program stops at its line, and a sound one is not disturbed.

mod arithmetic;
mod faults;
mod narrow;
mod vectors;

use ironmate_compiler::{Ending, Options, Package, Target, interpret};

use crate::support::{self, Finish};

/// Runs a program in every way, and requires that each stops on `line` with these words.
fn stops(target: Target, source: &str, line: usize, words: &str) {
    let package = Package::file("bad.rs", source);
    for optimise in [false, true] {
        let mut options = Options::new(target);
        options.optimise = optimise;
        let context = format!("{options:?}\n{source}");
        let Finish::Trapped(trap) = support::simulate(&package, options, "A").finish else {
            panic!("no trap: {context}");
        };
        assert_eq!(
            trap.place,
            Some(("bad.rs".into(), line)),
            "{trap}: {context}"
        );
        assert!(trap.cause.contains(words), "{trap}: {context}");

        let ending = interpret(&package, options, "A", 1_000_000).unwrap().ending;
        let Ending::Fault(fault) = ending else {
            panic!("{ending:?}: {context}");
        };
        assert_eq!(fault.line(), line, "{fault}: {context}");
        assert!(fault.message().contains(words), "{fault}: {context}");
    }
}

/// Each case is the second line of `frame`, in which `key` is 65 without the compiler knowing it.
fn all_stop(target: Target, frame: &str, cases: &[(&str, &str)]) {
    for (case, words) in cases {
        stops(target, &frame.replace("CASE", case), 2, words);
    }
}
