//! The times of a machine that no source gives, and how far they are varied.

use sim_core::{Kind, Origin};

use crate::{Machine, MachineError};

/// A recalled time is multiplied and divided by this.
pub const RECALLED_FACTOR: f64 = 1.25;
/// An estimated time is multiplied and divided by this.
pub const ESTIMATED_FACTOR: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Slower,
    Faster,
}

/// A model, and the one that stands for it at an end of its range.
const END_MODELS: [(&str, Direction, &str); 3] = [
    // A source that says only "SuperNOVA" leaves the kind of memory open.
    ("supernova", Direction::Faster, "supernova-sc"),
    ("supernova-sc", Direction::Slower, "supernova"),
    // Every Nova 4 time is an estimate, so the floor is the fastest Nova whose times are sourced.
    ("nova4", Direction::Slower, "nova800"),
];

/// The models that are run beside one whose every time is an estimate, the slowest first.
pub(super) fn neighbours(model: &Machine) -> &'static [&'static str] {
    match model.name() {
        "nova4" => &["nova1200", "nova2", "nova800", "supernova", "supernova-sc"],
        _ => &[],
    }
}

/// The machine at one end of the range of `model`.
pub(super) fn at_end(model: &Machine, direction: Direction) -> Result<Machine, MachineError> {
    let other = (END_MODELS.iter()).find(|&&(of, end, _)| (of, end) == (model.name(), direction));
    scaled(
        &Machine::named(other.map_or(model.name(), |it| it.2))?,
        direction,
    )
}

/// Moves all the unsourced times together, as an error in one is likely to be in the rest. It rounds
/// outwards, so that a time of a few clocks still moves, but never to nothing.
fn scaled(model: &Machine, direction: Direction) -> Result<Machine, MachineError> {
    let mut machine = model.clone();
    for parameter in model.parameters() {
        let factor = match parameter.origin {
            _ if !matches!(parameter.kind, Kind::Latency(_)) => continue,
            Origin::Sourced => continue,
            Origin::Recalled => RECALLED_FACTOR,
            Origin::Estimated => ESTIMATED_FACTOR,
        };
        let value = parameter.value as f64;
        let scaled = match direction {
            Direction::Slower => (value * factor).ceil(),
            Direction::Faster => (value / factor).floor().max(value.min(1.0)),
        };
        machine.set(parameter.name, &scaled.to_string())?;
    }
    Ok(machine)
}

#[cfg(test)]
mod tests {
    use super::Direction::{Faster, Slower};
    use super::*;

    /// The expectations were worked out from the origins that `ironmate machines` shows: a quarter
    /// for a recalled time and a half for an estimate, rounded outwards.
    #[test]
    fn an_end_of_the_range_moves_the_unsourced_times_and_no_others() {
        for (model, direction, base, expected) in [
            ("nova1200", Slower, "nova1200", "lda=2550 mul=4688 div=5063"),
            (
                "nova2",
                Faster,
                "nova2",
                "sta=2000 mul=4800 div_overflow=1133",
            ),
            ("nova4", Faster, "nova4", "lda=533 adc_sub_add_and=266"),
            ("nova4", Slower, "nova800", "lda=1600 adc_sub_add_and=800"),
            ("supernova", Slower, "supernova", "lda=2000 jsr=1750"),
            ("supernova", Faster, "supernova-sc", "lda=960"),
            (
                "xmp48",
                Slower,
                "xmp48",
                "banks=64 bank_busy=4 scalar_load=14",
            ),
            (
                "xmp48",
                Slower,
                "xmp48",
                "vector_load=22 gather=27 hand_over=2",
            ),
            ("xmp48", Slower, "xmp48", "interleave=1 scalar_add=3"),
            ("xmp416", Faster, "xmp416", "fetch_after_jump=8 hand_over=1"),
        ] {
            let machine = at_end(&Machine::named(model).unwrap(), direction).unwrap();
            assert_eq!(machine.base(), base);
            let shown = |it: &sim_core::Parameter| format!("{}={}", it.name, it.value);
            let values = Vec::from_iter(machine.parameters().iter().map(shown));
            for pair in expected.split(' ') {
                assert!(values.iter().any(|it| it == pair), "{model}: {pair}");
            }
        }
    }
}
