//! Spector's two ways with bits and with taking moves back, on the simulated X-MP.

use ironmate::chess::period_sample;
use ironmate::{Config, Limits};

use crate::support::config;

/// The instructions of a short search with these options.
fn instructions(options: &[(&str, u64)]) -> u64 {
    let position = period_sample().records().next().unwrap().position;
    let set =
        |config: Config, &(name, value): &(&str, u64)| config.with_option(name, value).unwrap();
    let config = options.iter().fold(config("spector").without_book(), set);
    let result = config
        .boot_at(&position)
        .unwrap()
        .search(&Limits::nodes(2_000));
    result.unwrap().usage.unwrap().instructions
}

#[test]
fn the_word_tables_are_the_default() {
    assert_eq!(
        instructions(&[]),
        instructions(&[("SCAN", 1), ("COUNT", 1)])
    );
}

#[test]
fn reversing_the_attack_tables_costs_more_instructions_than_copying_them() {
    assert!(10 * instructions(&[("COPY", 0)]) > 11 * instructions(&[]));
}

#[test]
fn each_word_table_costs_instructions_and_changes_no_search() {
    let position = period_sample().records().next().unwrap().position;
    let [neither, scan, count, both] = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(scan, count)| {
        let config = config("spector").without_book().with_option("SCAN", scan);
        let config = config.and_then(|config| config.with_option("COUNT", count));
        let mut session = config.unwrap().boot_at(&position).unwrap();
        let result = session.search(&Limits::nodes(2_000)).unwrap();
        let tree = (result.best, result.depth, result.leaves, result.generated);
        (tree, result.usage.unwrap().instructions)
    });
    assert_eq!([scan.0, count.0, both.0], [neither.0; 3]);
    for one in [scan.1, count.1] {
        // Testing the option alone would cost far less than a twentieth.
        assert!(neither.1 + neither.1 / 20 < one && one < both.1);
    }
}
