//! Taking a profile, storing it, and compiling by it.

use ironmate_compiler::{Options, Package, Profile, Target, compile};
use sim_core::Stop;

use crate::support::{Finish, Loaded, profile_of, run_watched, simulate};

const TARGETS: [Target; 2] = [Target::Nova, Target::Cray];

const VOWELS: &str = "
    fn is_vowel(key: Int) -> bool { key == 97 || key == 101 }
    pub fn main() {
        let mut vowels = 0;
        loop {
            let key = get_char();
            if key == 46 { break; }
            if is_vowel(key) { vowels += 1; }
        }
        print_number(vowels);
    }";

/// The calls of a function, and its branches' counts in ascending order.
fn counts(profile: &Profile, function: &str) -> (u64, Vec<[u64; 2]>) {
    let text = profile.to_string();
    let mut lines = text.lines().skip_while(|line| !line.ends_with(function));
    let number = |line: &str, field| line.split_whitespace().nth(field).unwrap().parse().unwrap();
    let calls = number(lines.next().unwrap(), 1);
    let branches = lines.take_while(|line| line.starts_with(' '));
    let mut ways = Vec::from_iter(branches.map(|line| [1, 2].map(|field| number(line, field))));
    ways.iter_mut().for_each(|pair| pair.sort_unstable());
    ways.sort_unstable();
    (calls, ways)
}

#[test]
fn the_counts_are_those_of_the_source_however_it_is_optimised() {
    for (target, optimise) in TARGETS.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut options = Options::new(target);
        options.optimise = optimise;
        let profile = profile_of(&Package::file("v.rs", VOWELS), options, "abracadabrexe.");
        let tests = vec![[2, 7], [4, 9]];
        assert_eq!(counts(&profile, "program::is_vowel"), (13, tests));
        assert_eq!(
            counts(&profile, "program::main"),
            (1, vec![[1, 13], [6, 7]])
        );
    }
}

#[test]
fn a_branch_keeps_its_key_when_the_source_around_it_changes() {
    let lines = |source: &str| {
        let package = Package::file("v.rs", source);
        let text = profile_of(&package, Options::new(Target::Nova), "area.").to_string();
        Vec::from_iter(text.lines().map(str::to_owned))
    };
    let edited = VOWELS
        .replace(
            "if key == 46 {",
            "if key == 1 { put_char(7); }\n\n if key==46\n{",
        )
        .replace("vowels += 1", "vowels += 2");
    let (before, after) = (lines(VOWELS), lines(&edited));
    assert!(before.iter().all(|line| after.contains(line)), "{after:?}");
    assert_eq!(after.len(), before.len() + 1);
}

#[test]
fn a_profile_is_read_back_from_its_text() {
    let profile = profile_of(
        &Package::file("v.rs", VOWELS),
        Options::new(Target::Cray),
        "ae.",
    );
    let text = profile.to_string();
    assert_eq!(text.parse(), Ok(profile.clone()));
    assert_eq!(text.replace('\n', " \r\n\r\n").parse(), Ok(profile));
}

#[test]
fn a_damaged_profile_is_refused_by_its_line() {
    for (text, line, cause) in [
        ("", 1, "begins"),
        ("ironmate-map 1\n", 1, "begins"),
        ("ironmate-profile 2\n", 1, "version 1"),
        (
            "ironmate-profile 1\n# note\n 12 3 4\n",
            3,
            "before any function",
        ),
        ("ironmate-profile 1\nfn many f\n", 2, "fn CALLS PATH"),
        ("ironmate-profile 1\nfn 1 f\n 12 3\n", 3, "two counts"),
        ("ironmate-profile 1\nfn 1 f\n 12 -3 4\n", 3, "two counts"),
    ] {
        let error = text.parse::<Profile>().unwrap_err();
        assert!(
            error.line == line && error.cause.contains(cause),
            "{text:?}: {error:?}"
        );
    }
}

/// Most keys take the way that the compiler would guess to be rare.
const SKEWED: &str = "
    fn mix(sum: Int, key: Int) -> Int {
        let mut sum = sum;
        if key == 120 { sum = (sum + key) & 1023; } else { print_number(sum.into()); }
        if sum > 2000 { print_number(key.into()); put_char(33); print_number(sum.into()); put_char(33); }
        if sum == 1999 { print_number(key.into()); put_char(63); print_number(sum.into()); put_char(63); }
        sum
    }
    pub fn main() {
        let (mut sum, key) = (mix(0, get_char()), get_char());
        for _ in 0..500 { sum = mix(sum, key); }
        print_number(mix(sum, get_char()).into());
    }";

#[test]
fn a_true_profile_makes_a_program_quicker() {
    for target in TARGETS {
        let (plain, mut options) = (Package::file("s.rs", SKEWED), Options::new(target));
        options.checks = Some(false);
        let trained = plain
            .clone()
            .with_profile(profile_of(&plain, options, "xxx"));
        let [guessed, measured] = [&plain, &trained].map(|package| {
            let compiled = compile(package, options).unwrap();
            let mut picos = 0;
            run_watched(options, &compiled, "xxx", |run| {
                picos += run.time.as_picos();
            });
            assert_eq!(Loaded::new(options, &compiled).run(b"xxx").console, "848");
            picos
        });
        assert!(
            measured * 10 < guessed * 9,
            "{target:?}: {measured}, {guessed}"
        );
    }
}

/// What Rust does to a list for one number.
type Add = fn(&mut Vec<i64>, i64);

/// `PAIR` is what the loop does with each odd number.
const LIST: &str = "
    #[derive(Default)]
    struct List { count: Int, sum: Int, words: Table<Int, 400> }
    impl List {
        #[inline(never)]
        fn fill(&mut self, last: Int, stop: Int) {
            let mut number = 0;
            while number != last {
                number += 1;
                if number == stop { return; }
                if number & 1 == 1 { PAIR }
            }
            self.sum += 1;
        }
    }
    pub fn main() -> Int {
        let mut list = List::default();
        list.fill(get_char(), get_char());
        list.words[list.count] = 1000;
        list.count += 1;
        list.fill(get_char(), get_char());
        let mut sum = list.sum + list.count;
        for index in 0..list.count { sum = (2 * sum + list.words[index]) % 4001; }
        sum
    }";

#[test]
fn only_a_plain_append_goes_through_an_auto_increment_location() {
    let (first, second) = ("self.words[self.count]", "self.words[self.count + 1]");
    let cases: [(String, bool, Add); 5] = [
        (
            format!("{first} = number; {second} = 7; self.count += 2;"),
            true,
            |list, n| list.extend([n, 7]),
        ),
        (
            format!("{second} = number; {first} = 7; self.count += 2;"),
            false,
            |list, n| list.extend([7, n]),
        ),
        (
            format!("{first} = number; self.count += 2;"),
            false,
            |list, n| list.extend([n, 0]),
        ),
        (
            format!("{first} = self.count; self.count += 1;"),
            false,
            |list, _| list.push(list.len() as i64),
        ),
        (
            format!("{first} = self.words[0] + number; self.count += 1;"),
            false,
            |list, n| list.push(list.first().unwrap_or(&0) + n),
        ),
    ];
    for (pair, is_append, add) in cases {
        let mut list = Vec::new();
        (1..=90)
            .step_by(2)
            .for_each(|number| add(&mut list, number));
        list.push(1000);
        (1..65).step_by(2).for_each(|number| add(&mut list, number));
        let expected =
            (list.iter()).fold(1 + list.len() as i64, |sum, word| (2 * sum + word) % 4001);

        let package = Package::file("list.rs", &LIST.replace("PAIR", &pair));
        let mut options = Options::new(Target::Nova);
        options.checks = Some(false);
        let package = package
            .clone()
            .with_profile(profile_of(&package, options, "ZzZA"));
        let assembly = compile(&package, options).unwrap().assembly;
        assert_eq!(assembly.contains(",@20"), is_append, "{pair}");
        assert_eq!(
            simulate(&package, options, "ZzZA").finish,
            Finish::Returned(expected),
            "{pair}"
        );
    }
}

#[test]
fn in_a_program_for_one_cpu_the_others_exit_at_once() {
    let source = "pub fn main() {
        let mut counts: Table<Int, 8> = Table::default();
        for step in 0..20 { counts[(step + cpu_number()) & 7] += step; }
        print_number(counts[3] as i64);
    }";
    let mut options = Options::new(Target::Cray);
    options.one_cpu = true;
    let compiled = compile(&Package::file("one.rs", source), options).unwrap();
    let mut cray = sim_cray::Machine::new(sim_cray::Model::default(), 4).unwrap();
    cray.load(&sim_cray::Image::from_bytes(&compiled.binary).unwrap())
        .unwrap();
    let machine: &mut dyn sim_core::Machine = &mut cray;
    assert!(matches!(
        machine.run(std::time::Duration::from_secs(1)),
        Stop::Exit
    ));
    assert_eq!(machine.take_output(), b"33");
    let mut main = compiled
        .lines
        .entries
        .iter()
        .filter(|entry| entry.source.is_some());
    assert!(main.all(|entry| !entry.text.contains("A7+")));
}
