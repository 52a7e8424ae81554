//! Tracing, profiling and stepping change no simulated result.

use ironmate::chess::Position;
use ironmate::inspect::{Form, Subject, Tally, Trace, Window};
use ironmate::profile::Profile;
use ironmate::program::{Keyboard, Loader, Setup};
use ironmate::{Batch, Limits};
use proptest::prelude::*;
use proptest::sample::select;

use super::{FIBONACCI, load, session};
use crate::support::{by_family, config, deepening_engines, seeded};

#[test]
fn a_program_takes_the_same_time_run_traced_or_debugged() {
    let source = FIBONACCI.replace("get_char() - 48", "11");
    for (machine, cpus) in [
        ("supernova", 1),
        ("nova1200", 3),
        ("xmp48", 1),
        ("xmp48", 4),
    ] {
        let (program, setup) = load("f.rs", &source, machine, cpus);
        let run = program.run(&setup, &mut Keyboard::script(&b""[..]), &mut Vec::new());
        let usage = run.unwrap().usage.unwrap();
        let fresh = || Subject::program(&program, &setup).unwrap();

        let mut traced = fresh();
        Trace::record(&mut traced, &Window::default()).unwrap();
        assert_eq!(
            traced.instructions(),
            usage.instructions,
            "{machine} x{cpus}"
        );
        assert_eq!(traced.elapsed(), usage.time, "{machine} x{cpus}");

        let time = format!(
            "{} ns, {} instructions",
            usage.time.as_nanos(),
            usage.instructions
        );
        for commands in [
            "continue",
            "break fibonacci|c|c|step 7|delete 1|next 3|trace|c 3us|watch 77|continue",
        ] {
            let printed = session(fresh(), &format!("{commands}|time")).unwrap();
            assert!(printed.contains(&time), "{time}\n{printed}");
        }
    }
}

#[test]
fn an_engine_searches_alike_whether_it_is_stepped_or_not() {
    let alone = deepening_engines().map(|engine| (engine, 1));
    let shared = deepening_engines().filter(|engine| config(engine).engine().max_cpus() > 1);
    for (engine, cpus) in alone.chain(shared.map(|engine| (engine, by_family(engine, 2, 3)))) {
        let config = config(engine).without_book().with_cpus(cpus).unwrap();
        let search = |commands: &str| {
            let subject = config.inspect(&Position::initial(), None).unwrap();
            session(
                subject,
                &format!("type GO DEPTH 2|{commands}|time|registers"),
            )
            .unwrap()
        };
        let (whole, stepped) = (
            search("continue"),
            search("step 20000|watch 0|c 1ms|delete 1|c"),
        );
        let from_the_answer = |printed: &str| printed[printed.find("BEST").unwrap()..].to_owned();
        assert_eq!(from_the_answer(&stepped), from_the_answer(&whole));
        let plain = config.boot().unwrap().search(&Limits::depth(2)).unwrap();
        assert!(whole.contains(&format!(" NODES {} LEAVES {} ", plain.nodes, plain.leaves)));
    }
}

#[test]
fn a_profile_has_the_nodes_and_the_time_of_a_plain_search() {
    for engine in deepening_engines() {
        let (config, limits) = (config(engine).without_book(), Limits::depth(2));
        let start = [ironmate::chess::Record::new(Position::initial())]
            .into_iter()
            .collect();
        let profile = Profile::measure(&config, &start, Some(limits), Batch::default()).unwrap();
        let plain = config
            .boot_at(&Position::initial())
            .unwrap()
            .search(&limits)
            .unwrap();
        assert_eq!(profile.nodes, plain.nodes);
        // A profile also takes in the printing of the answer.
        let ratio = profile.time().div_duration_f64(plain.usage.unwrap().time);
        assert!((1.0..1.1).contains(&ratio), "{engine}: {ratio}");
    }
}

fn cal_program() -> impl Strategy<Value = String> {
    let line = select(&[
        " S1 5,0",
        " 5,0 S3",
        " S3 S1+S3",
        " S2 S1*FS3",
        " A2 A2+A1",
        " A2 7",
        " VL A2",
        " V1 ,A0,A2",
        " ,A0,1 V2",
        " V2 S3+V1",
        " V3 V2&V1",
        " V4 V3<A2",
        " VM V4,Z",
        " S4 VM",
        " V5 PV2",
        " V6 ,A0,V5",
        " V5,VM V1,N",
        " B10,A2 0,A0",
        " 0,A0 T10,A2",
        " CMR",
        " SM01 1,TS\n S5 6,0\n SM01 0",
        " JSZ *+2",
        " J *+2",
    ]);
    let lines = proptest::collection::vec(line, 1..120);
    lines.prop_map(|lines| format!("START A0 4000\n{}\n EX", lines.join("\n")))
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_timeline_adds_up_fits_the_page_and_nests(source in cal_program(), cpus in 1..=4_usize) {
        // Its transfers are in no safe order.
        let mut loader = Loader::default();
        loader.checks = false;
        let program = loader.load("any.cal", source.as_bytes()).unwrap();
        let mut setup = Setup::new(program.family().default_machine());
        setup.cpus = cpus;
        let run = program.run(&setup, &mut Keyboard::script(&b""[..]), &mut Vec::new()).unwrap();
        let mut window = Window::default();
        window.max = 10_000;
        let trace = Trace::record(&mut Subject::program(&program, &setup).unwrap(), &window).unwrap();

        let usage = run.usage.unwrap();
        prop_assert_eq!(trace.rows().len() as u64, usage.instructions);
        let ticks = |cpu| Tally::of(trace.rows().iter().filter(|row| row.cpu == cpu)).ticks();
        let longest = (0..cpus).map(ticks).max().unwrap();
        prop_assert_eq!(u128::from(longest * trace.tick_picos() / 1000), usage.time.as_nanos());

        for scale in [0, 1, 7, u64::MAX] {
            let text = trace.text(scale.try_into().ok());
            prop_assert!(text.lines().all(|line| line.len() <= 100 && !line.ends_with('~')));
        }
        super::trace::slices_of(&trace.display(Form::Chrome).to_string());
    }
}
