//! The generators and detectors on the simulated X-MP, and `ironmate movegen`.

use std::fs;

use ironmate::chess::{Collection, Phase, Position, Record, period_sample};
use ironmate::files::read_collection;
use ironmate::movegen::{Comparison, Job, Method};
use ironmate::{Batch, Limits};
use proptest::prelude::*;
use serde_json::Value;

use crate::support::{config, data, ironmate, json, native, seeded, stdout};

const BARE_ENDING: &str = "8/8/4k3/8/4P3/4K3/8/8 w - -";

fn compare(positions: impl IntoIterator<Item = Position>) -> Comparison<'static> {
    let methods: Vec<_> = Job::ALL.into_iter().flat_map(Job::methods).collect();
    let positions: Collection = positions.into_iter().map(Record::new).collect();
    Comparison::measure(&config("lachex"), &methods, &positions, Batch::default()).unwrap()
}

fn generator(name: &str) -> Method<'static> {
    Job::Generator.method(name).unwrap()
}

/// The detectors take turns, so that each of them passes too. The large trees are cut short here,
/// and `.ci/run` counts them to depth 3.
#[test]
fn every_generator_passes_the_perft_suite() {
    let suite = read_collection(&data("perft.epd")).unwrap();
    let detectors: Vec<_> = Job::Detector.methods().collect();
    for (index, generator) in Job::Generator.methods().enumerate() {
        let detector = match detectors.get(index) {
            Some(detector) => detector.apply_to(config("lachex")).unwrap(),
            None => config("lachex"),
        };
        let mut session = generator.apply_to(detector).unwrap().boot().unwrap();
        for record in suite.records() {
            session.set_position(&record.position).unwrap();
            let depth = if record.perft_counts[&3] < 5_000 {
                3
            } else {
                2
            };
            let (paths, expected) = (session.perft(depth).unwrap(), record.perft_counts[&depth]);
            assert_eq!(paths, expected, "{} {:?}", generator.name, record.id);
        }
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn the_methods_agree_and_their_causes_sum_in_random_games(
        choices in prop::collection::vec(any::<prop::sample::Index>(), 240),
    ) {
        let mut position = Position::initial();
        let game = choices.iter().map_while(|choice| {
            let moves = position.legal_moves();
            position.play(*moves.get(choice.index(moves.len().max(1)))?).unwrap();
            Some(position.without_history())
        });
        let comparison = compare(game.step_by(23));
        prop_assert_eq!(comparison.disagreements().next(), None);
        for call in comparison.trials.iter().flat_map(|trial| &trial.calls) {
            let by_cause: u64 = call.cost.breakdown().map(|(_, clocks)| clocks).sum();
            prop_assert_eq!(by_cause, call.cost.clocks);
            prop_assert!(call.cost.clocks > call.cost.instructions);
            prop_assert!(call.method.is_vector || call.cost.vector_instructions == 0);
        }
    }
}

#[test]
fn the_json_counts_legal_moves_from_none_to_218() {
    for (file, moves) in [("checkmated", 0), ("stalemated", 0), ("218_moves", 218)] {
        let arguments = format!("movegen --nodes 20 --positions inputs/fen/{file}.fen");
        let document = json(&mut ironmate(&arguments));
        assert_eq!(document["agree"], true);
        let generators = document["results"][0]["generators"].as_array().unwrap();
        assert_eq!(generators.len(), 7);
        for fields in generators {
            assert_eq!(fields["moves"], moves, "{file}");
            let causes = fields["breakdown"].as_object().unwrap().values();
            assert_eq!(
                fields["clocks"],
                causes.filter_map(Value::as_u64).sum::<u64>()
            );
        }
    }
}

#[test]
fn the_default_is_the_quickest_and_halves_the_mailbox_in_middle_games() {
    let sample = period_sample();
    let positions = sample.records().map(|record| record.position);
    let comparison = compare(positions.filter(|at| Phase::of(at) == Phase::MiddleGame));
    let clocks = |method: &Method<'static>| comparison.total(*method).clocks;
    for job in Job::ALL {
        let best = job.methods().min_by_key(clocks).unwrap();
        assert!(best.is_default() && best.is_vector, "{}", best.name);
    }
    assert!(2 * clocks(&generator("packed")) <= clocks(&generator("mailbox")));
    assert!(comparison.total(generator("fill")).listing_clocks > 0);
}

#[test]
fn magics_pay_for_a_product_only_where_there_is_a_slider() {
    let methods = Job::ALL.map(|job| job.method("magic").unwrap());
    let queens = "3qk3/8/8/8/8/8/8/Q3K2R w - -";
    let records = [BARE_ENDING, "4k3/8/8/b7/8/8/3P4/4K3 w - -", queens]
        .map(|fen| Record::new(Position::from_fen(fen).unwrap()));
    let positions = records.into_iter().collect();
    let comparison = Comparison::measure(&config("lachex"), &methods, &positions, Batch::default());
    let comparison = comparison.unwrap();
    assert_eq!(comparison.disagreements().next(), None);
    let [generator, detector] = [0, 1].map(|job| {
        let costs = comparison.trials.iter().map(|trial| &trial.calls[job].cost);
        costs.map(|cost| cost.multiply_clocks).collect::<Vec<_>>()
    });
    assert_eq!(generator[..2], [0, 0]);
    // The compiler starts a product ahead of the test that may cancel it.
    assert!(detector[0] < 25 && detector[2] < 25, "{detector:?}");
    // A product is some 25 instructions. The bishop needs one; the queen and the rook, three.
    assert!((25..60).contains(&detector[1]), "{detector:?}");
    assert!((75..180).contains(&generator[2]), "{generator:?}");
}

#[test]
fn scalar_code_wins_a_bare_ending() {
    let comparison = compare([Position::from_fen(BARE_ENDING).unwrap()]);
    let clocks = |name| comparison.total(generator(name)).clocks;
    assert!(clocks("bitboards") < clocks("packed"));
}

#[test]
fn chaining_matters_to_vector_code_alone() {
    let clocks = |flags: &str| -> Vec<u64> {
        let arguments =
            format!("movegen --nodes 0 --generator mailbox,packed --detector loop {flags}");
        let totals = json(&mut ironmate(&arguments))["generators"].take();
        let totals = totals.as_array().unwrap().iter();
        totals
            .map(|total| total["clocks"].as_u64().unwrap())
            .collect()
    };
    let (usual, unchained) = (clocks(""), clocks("--set chaining=off"));
    assert_eq!(unchained[0], usual[0]);
    assert!(unchained[1] > usual[1]);
}

#[test]
fn each_method_searches_as_it_does_natively_and_on_four_cpus() {
    let position = period_sample()
        .records()
        .nth(4)
        .unwrap()
        .position
        .without_history();
    for method in Job::ALL.into_iter().flat_map(Job::methods) {
        let guest = method.apply_to(config("lachex")).unwrap();
        let search = |config: &ironmate::Config| {
            let result = config.boot_at(&position).unwrap().search(&Limits::depth(2));
            result.map(|found| (found.score, found.nodes)).unwrap()
        };
        let alone = search(&guest);
        assert_eq!(alone, search(&native(&guest)), "{}", method.name);
        assert_eq!(
            alone.0,
            search(&guest.with_cpus(4).unwrap()).0,
            "{}",
            method.name
        );
    }
}

#[test]
fn the_csv_has_a_row_for_each_position_and_generator_and_the_page_is_safe() {
    let folder = tempfile::tempdir().unwrap();
    let (input, page) = (
        folder.path().join("two.epd"),
        folder.path().join("two.html"),
    );
    let text = format!("{BARE_ENDING} id \"<b>\";\n{}\n", Position::initial().fen());
    fs::write(&input, &text).unwrap();
    let command = |html| {
        let mut command = ironmate("movegen --csv --nodes 0 --positions");
        command.arg(&input).arg("--html").arg(html);
        command
    };
    assert_eq!(stdout(&mut command(&page)).lines().count(), 1 + 2 * 7);
    let html = fs::read_to_string(&page).unwrap();
    assert_eq!(html.matches("<figure>").count(), 3);
    assert!(html.contains("packed overtakes") && html.contains("&lt;b&gt;"));
    assert!(!html.contains("<b>") && !html.contains("NaN"));
    command(&input).assert().code(2);
    assert_eq!(fs::read_to_string(&input).unwrap(), text);
}

#[test]
fn the_default_positions_span_0_to_218_moves_but_the_totals_are_of_the_games() {
    let arguments = "movegen --nodes 0 --generator mailbox,bitboards,inc --detector gather";
    let document = json(&mut ironmate(arguments));
    let range = [&document["fewest_moves"], &document["most_moves"]];
    assert_eq!(range, [0, 218]);

    let results = document["results"].as_array().unwrap().iter();
    let totalled: Vec<_> = results.filter(|it| it["in_totals"] == true).collect();
    let fens = totalled.iter().map(|it| it["fen"].as_str().unwrap());
    assert!(fens.eq(period_sample().records().map(|it| it.position.fen())));
    let clocks = (totalled.iter()).filter_map(|it| it["generators"][0]["clocks"].as_u64());
    assert_eq!(document["generators"][0]["clocks"], clocks.sum::<u64>());
    assert_eq!(document["generators"][0]["calls"], totalled.len());

    // Whole rows of INC pay only with more moves than a game usually has.
    let mut crossovers = document["crossovers"].as_array().unwrap().iter();
    let at = crossovers.find(|at| at["below"] == "bitboards" && at["above"] == "inc");
    assert!((40.0..218.0).contains(&at.unwrap()["moves"].as_f64().unwrap()));
}

#[test]
fn lines_that_meet_outside_the_measured_range_make_no_crossover() {
    let methods = ["bitboards", "inc"].map(generator);
    let (config, sample) = (config("lachex"), period_sample());
    let comparison = Comparison::measure(&config, &methods, &sample, Batch::default()).unwrap();
    let [scalar, vector] = methods.map(|method| comparison.trend(method).unwrap());
    assert!(scalar.meets(vector).is_some());
    assert_eq!(comparison.crossovers(), []);
}

#[test]
fn a_generator_is_chosen_by_name_and_only_for_its_engine() {
    let perft = json(&mut ironmate("perft lachex --depth 2 --generator Rays"));
    assert_eq!(perft["results"][0]["nodes"], 400);
    assert_eq!(perft["options"]["MOVEGEN"], 3);
    ironmate("perft onno --depth 1 --generator magic")
        .assert()
        .success();
    for arguments in [
        "perft onno --depth 1 --generator rays",
        "perft lachex --depth 1 --generator magic",
        "perft ostrich --depth 1 --generator rays",
        "movegen --machine native",
        "movegen --machine supernova",
        "movegen --set banks=3",
    ] {
        ironmate(arguments).assert().code(2);
    }
}
