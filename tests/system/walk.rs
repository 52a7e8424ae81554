//! Stepping through a method's call, and the squares that its lanes are found to stand for.

use std::sync::LazyLock;

use ironmate::chess::{Collection, Position, Record};
use ironmate::inspect::Tally;
use ironmate::movegen::{Comparison, Contents, Job, Method, Value, Walk};
use ironmate::rom::Build;
use ironmate::{Config, Serial};
use itertools::Itertools;

/// The rook on d4 is blocked at d6 and f4.
const ROOK: &str = "4k3/8/3p4/8/3R1p2/8/8/7K w - -";

static BUILD: LazyLock<Build> = LazyLock::new(|| Method::engine().build(true).unwrap());

fn walk(method: Method, position: &Position) -> Walk {
    (method.walk(&Config::new(Method::engine()), &BUILD, position)).unwrap()
}

fn values(generator: &str, contents: Contents) -> Vec<Value> {
    let method = Job::Generator.method(generator).unwrap();
    let values = walk(method, &Position::from_fen(ROOK).unwrap()).values;
    let is_wanted = |it: &Value| it.contents == contents && it.register.name().starts_with('V');
    values.into_iter().filter(is_wanted).collect()
}

/// The squares of the lanes that are not zero, in order of their names.
fn marked(value: &Value) -> String {
    let lanes = value.lanes.iter().filter(|lane| lane.word != 0);
    (lanes
        .filter_map(|lane| Some(lane.square?.to_string()))
        .sorted())
    .join(" ")
}

#[test]
fn a_walk_is_the_call_that_is_timed() {
    let position = Position::from_fen(ROOK).unwrap();
    let methods = Job::ALL.into_iter().flat_map(Job::methods).collect_vec();
    let positions = Collection::from_iter([Record::new(position.clone())]);
    let config = Config::new(Method::engine());
    let timed = Comparison::measure(&config, &methods, &positions, Serial).unwrap();
    for method in methods {
        let (cost, tally) = (
            timed.total(method),
            Tally::of(walk(method, &position).trace.rows()),
        );
        assert_eq!(
            (tally.ticks(), tally.instructions),
            (cost.clocks, cost.instructions),
            "{}",
            method.name
        );
    }
}

#[test]
fn a_mask_lies_on_the_squares_that_it_has_tested() {
    let reached = "a4 b4 c4 d1 d2 d3 d5 d6 e4 f4";
    for generator in ["packed", "inc"] {
        let masks = values(generator, Contents::Mask);
        assert_eq!(
            masks.iter().map(marked).collect_vec(),
            ["d4", reached],
            "{generator}"
        );
    }
    let rays = values("rays", Contents::Mask);
    assert_eq!(
        rays.iter().map(marked).collect_vec(),
        ["d4 f4", "d4 d6", "d4", "d4"]
    );
}

#[test]
fn moves_and_sets_are_told_from_numbers() {
    let position = Position::from_fen(ROOK).unwrap();
    let legal = position.legal_moves().into_iter().map(|it| it.to_string());
    let legal = legal
        .filter(|it| it.starts_with("d4"))
        .sorted()
        .collect_vec();
    for generator in ["packed", "inc"] {
        let lanes = values(generator, Contents::Moves)
            .into_iter()
            .flat_map(|it| it.lanes);
        let moves = lanes.filter_map(|lane| Some(lane.as_move(&position)?.to_string()));
        assert_eq!(moves.sorted().collect_vec(), legal, "{generator}");
    }
    let filled = values("fill", Contents::Sets).pop().unwrap();
    assert_eq!(marked(&filled), "d4");
    let targets = filled.lanes[0].as_set().iter().map(|it| format!("d4{it}"));
    assert_eq!(targets.sorted().collect_vec(), legal);
}
