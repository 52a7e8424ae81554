//! Scales, and where their ticks fall.

/// As many labels as fit across a phone.
const MAX_TICKS: usize = 7;

/// A scale that runs between round numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    ticks: Vec<f64>,
    is_log: bool,
    suffix: &'static str,
}

impl Axis {
    /// An even scale that holds zero and all of `values`.
    pub fn linear(values: impl IntoIterator<Item = f64>) -> Self {
        let values = values.into_iter().chain([0.0]);
        let (least, most) = extent(values).filter(|(a, b)| a < b).unwrap_or((0.0, 1.0));
        let rough = (most - least) / (MAX_TICKS - 2) as f64;
        let steps = [1.0, 2.0, 5.0, 10.0].map(|n| n * 10f64.powf(rough.log10().floor()));
        let step = steps.into_iter().find(|&s| s >= rough).unwrap_or(rough);
        let indices = (least / step + 1e-9).floor() as i32..=(most / step - 1e-9).ceil() as i32;
        Self::with_ticks(indices.map(|index| f64::from(index) * step), false)
    }

    /// A logarithmic scale that holds all of `values` that are above zero. Its ticks are powers
    /// of two if they lie close together, and otherwise of ten.
    pub fn log(values: impl IntoIterator<Item = f64>) -> Self {
        let (least, most) = extent(values.into_iter().filter(|&v| v > 0.0)).unwrap_or((1.0, 1.0));
        let base: f64 = if least >= 0.125 && most <= 8.0 {
            2.0
        } else {
            10.0
        };
        let first = (least.log(base) + 1e-9).floor() as i32;
        let span = ((most.log(base) - 1e-9).ceil() as i32 - first).max(1) as usize;
        let stride = span.div_ceil(MAX_TICKS - 1);
        let powers = (0..=span.div_ceil(stride)).map(|index| first + (index * stride) as i32);
        Self::with_ticks(powers.map(|power| base.powi(power)), true)
    }

    fn with_ticks(ticks: impl Iterator<Item = f64>, is_log: bool) -> Self {
        Self {
            ticks: ticks.collect(),
            is_log,
            suffix: "",
        }
    }

    /// Writes a unit, such as `%`, after each label.
    pub fn with_suffix(self, suffix: &'static str) -> Self {
        Self { suffix, ..self }
    }

    /// How far along the scale a value lies, from 0 to 1. One that is off it goes to the end.
    pub fn fraction(&self, value: f64) -> f64 {
        let warp = |value: f64| if self.is_log { value.ln() } else { value };
        let (first, last) = (warp(self.ticks[0]), warp(self.ticks[self.ticks.len() - 1]));
        match (warp(value) - first) / (last - first) {
            fraction if fraction.is_nan() => 0.0,
            fraction => fraction.clamp(0.0, 1.0),
        }
    }

    /// The value and label of each tick.
    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        (self.ticks.iter()).map(|&value| (value, compact(value) + self.suffix))
    }
}

fn extent(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.filter(|value| value.is_finite()).map(|v| (v, v));
    finite.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

fn compact(value: f64) -> String {
    let (unit, prefix) = match value.abs() {
        1e9.. => (1e9, "G"),
        1e6.. => (1e6, "M"),
        1e3.. => (1e3, "k"),
        _ => (1.0, ""),
    };
    // Single precision hides the error in multiples of a tenth.
    format!("{}{prefix}", (value / unit) as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> String {
        let labels: Vec<_> = axis.ticks().map(|(_, label)| label).collect();
        labels.join(" ")
    }

    #[test]
    fn ticks_are_round_and_hold_the_values() {
        for (axis, expected) in [
            (Axis::linear([870.0]), "0 200 400 600 800 1k"),
            (Axis::linear([-0.1, 0.3]), "-0.1 0 0.1 0.2 0.3"),
            (Axis::linear([f64::NAN]), "0 0.2 0.4 0.6 0.8 1"),
            (Axis::log([111.0, 0.0, 50_000.0]), "100 1k 10k 100k"),
            (Axis::log([0.4, 3.0]), "0.25 0.5 1 2 4"),
            (Axis::log([1.0, 1e9]), "1 100 10k 1M 100M 10G"),
            (Axis::log([]), "1 2"),
        ] {
            assert_eq!(labels(&axis), expected);
        }
    }

    #[test]
    fn values_stay_on_the_scale() {
        let axis = Axis::log([10.0, 1000.0]);
        assert!((axis.fraction(100.0) - 0.5).abs() < 1e-12);
        let strays = [0.0, -1.0, f64::NAN, 1e9].map(|value| axis.fraction(value));
        assert_eq!(strays, [0.0, 0.0, 0.0, 1.0]);
    }
}
