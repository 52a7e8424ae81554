//! No profile may change what a program does: not its own, nor another's, nor nonsense.

use ironmate_compiler::{Options, Package, Profile, Target};

use super::{evaluate, generate, machines, print, seeds_or};
use crate::support::{OTHER_CRAYS, profile_of};

const SEEDS: std::ops::Range<u64> = 100..110;

#[test]
fn no_profile_changes_what_a_nova_program_does() {
    check_all(Target::Nova);
}

#[test]
fn no_profile_changes_what_a_cray_program_does() {
    check_all(Target::Cray);
}

fn check_all(target: Target) {
    let seeds = seeds_or(SEEDS);
    let (mut checked, mut stale) = (0, Profile::default());
    for seed in seeds.clone() {
        let program = generate::program(target, seed, 1 + seed as usize % 6);
        let Some(expected) = evaluate::settle(&program) else {
            continue;
        };
        checked += 1;
        let package = Package::file("random.rs", &print::source(&program));
        let mut options = Options::new(target);
        options.checks = Some(seed % 2 == 1);
        options.one_cpu = seed % 3 == 0;
        let right = profile_of(&package, options, "");
        // A profile that was taken on one Cray serves for the others.
        options.cray = OTHER_CRAYS
            .get(seed as usize % 8)
            .filter(|_| target == Target::Cray);
        let stale = std::mem::replace(&mut stale, right.clone());
        for (kind, profile) in [
            ("nonsense", scrambled(&right, seed)),
            ("right", right),
            ("stale", stale),
        ] {
            let package = package.clone().with_profile(profile);
            for (way, run) in machines::WAYS {
                let outcome = run(&package, options).map_err(|error| error.to_string());
                assert_eq!(
                    outcome.as_ref(),
                    Ok(&expected),
                    "seed {seed}, {kind} profile, {way}"
                );
            }
        }
    }
    assert!(
        checked * 2 > seeds.count(),
        "too few programs were quick enough to run"
    );
}

/// The same functions and branches, with counts from nothing to the greatest.
fn scrambled(profile: &Profile, seed: u64) -> Profile {
    const COUNTS: [u64; 8] = [0, 1, 2, 3, 50, 1000, 1 << 40, u64::MAX];
    let mut state = seed;
    let mut count = || {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        COUNTS[(state >> 61) as usize]
    };
    let text = profile.to_string();
    let lines = text
        .lines()
        .map(|line| match Vec::from_iter(line.splitn(3, ' '))[..] {
            ["fn", _, name] => format!("fn {} {name}\n", count() % 5000),
            ["", "", rest] => format!("{} {} {}\n", &rest[..8], count(), count()),
            _ => format!("{line}\n"),
        });
    String::from_iter(lines).parse().unwrap()
}
