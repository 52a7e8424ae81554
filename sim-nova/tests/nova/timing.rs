//! Models, and the times of single instructions.

use sim_nova::{Executed, Model, Origin, Stop};

use crate::{SECOND, load, parameter};

/// The time of the first instruction.
fn time(model: &str, source: &str) -> u64 {
    let mut machine = load(Model::named(model).unwrap(), source);
    machine.step();
    machine.elapsed().as_nanos()
}

#[test]
fn instructions_take_their_published_times() {
    let models = ["supernova", "nova", "nova800", "nova1200", "nova2"];
    let cases = [
        ("LDA 0,0", [1600, 5200, 1600, 2550, 2000]),
        ("STA 0,1,2", [1600, 5800, 1600, 2550, 2000]),
        ("LDA 0,@20", [2600, 7800, 2600, 4350, 3500]),
        ("LDA 0,@.+1\n@0", [3200, 10400, 3200, 4950, 4000]),
        ("DSZ .+1\n1", [1800, 5200, 1800, 4500, 2300]),
        ("JSR 0", [1400, 3500, 800, 1350, 1200]),
        ("ADD 0,0", [800, 5900, 800, 1350, 1000]),
        ("MOV 0,0,SKP", [1600, 5600, 1000, 2700, 1200]),
        ("NIO 0", [3300, 4400, 2200, 3150, 1700]),
        ("DIAS 0,0", [2900, 4400, 2800, 2550, 1800]),
        ("SKPBZ 0", [2900, 4400, 1600, 2550, 1500]),
        ("INTA 0", [3700, 4400, 2200, 2550, 1500]),
        ("DIV", [1600, 5600, 1600, 2550, 1700]),
    ];
    for (source, times) in cases {
        assert_eq!(models.map(|model| time(model, source)), times, "{source}");
    }
}

#[test]
fn every_figure_says_where_it_comes_from() {
    for model in Model::all() {
        assert_eq!(Model::named(model.name()).as_ref(), Some(&model));
        assert!(
            model
                .parameters()
                .iter()
                .all(|parameter| !parameter.note.is_empty())
        );
    }
    let origin = |model| Model::named(model).unwrap().parameters()[0].origin;
    assert_eq!(origin("nova1200"), Origin::Sourced);
    assert_eq!(origin("supernova"), Origin::Recalled);
    assert_eq!(origin("nova4"), Origin::Estimated);
}

#[test]
fn a_parameter_can_be_set_within_its_range() {
    let mut model = Model::default();
    model.set("lda", "123ns").unwrap();
    for value in ["0", "-1", "fast", "", "99999999999999999999"] {
        assert!(
            model
                .set("lda", value)
                .unwrap_err()
                .to_string()
                .contains("from 1 to")
        );
    }
    assert!(
        model
            .set("ldx", "1")
            .unwrap_err()
            .to_string()
            .contains("lda, sta")
    );
    assert_eq!(parameter(&model, "lda"), 123);

    let mut machine = load(model, "LDA 0,0");
    machine.step();
    assert_eq!(machine.elapsed().as_nanos(), 123);
}

#[test]
fn an_observer_sees_each_instruction_and_its_time() {
    let mut machine = load(Model::default(), "MOV 0,0,SKP\n0\nLDA 0,0\nHALT");
    let mut seen = Vec::new();
    let mut note = |e: Executed| seen.push((e.address, e.time.as_nanos()));
    assert_eq!(machine.run_observed(SECOND, &mut note), Stop::Halt);
    assert_eq!(seen, [(0o400, 1600), (0o402, 1600), (0o403, 3300)]);
}
