//! Hockney's model of a vector loop: its time is a start-up, and then the same for each element.

use std::fmt;

use sim_core::Usage;

/// How much of their variance a straight line must explain: of the work, which rules out a square,
/// and of the time, which rises by steps at each new strip.
const STRAIGHT_WORK: f64 = 0.9999;
const STRAIGHT_TIME: f64 = 0.5;

/// The two parameters, from a least-squares line through the time of each length.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hockney {
    /// The rate that long vectors approach, in Mflop/s. For a loop with no floating-point
    /// operations, it is in millions of elements a second.
    pub r_infinity: f64,
    /// The length that reaches half of that rate.
    pub n_half: f64,
    /// The floating-point operations for each element.
    pub flops_per_element: f64,
}

impl Hockney {
    /// The fit, if the numbers are lengths: there are three or more, and the work is linear in them.
    pub fn fit(runs: &[(f64, Usage)]) -> Option<Self> {
        let line = |measure: fn(&Usage) -> f64| {
            Line::through(runs.iter().map(|(length, usage)| (*length, measure(usage))))
        };
        let time = line(|usage| usage.time.as_secs_f64() * 1e6)?;
        let flops_per_element = match line(|usage| usage.flops as f64) {
            Some(flops) if flops.explained >= STRAIGHT_WORK => flops.slope,
            None if time.explained >= 0.99 => 0.0,
            _ => return None,
        };
        let work = if flops_per_element > 0.0 {
            flops_per_element
        } else {
            1.0
        };
        (time.explained >= STRAIGHT_TIME).then_some(Self {
            r_infinity: work / time.slope,
            n_half: time.intercept / time.slope,
            flops_per_element,
        })
    }

    /// The rate that the model gives for a length, in the unit of [`Self::r_infinity`].
    pub fn rate(&self, length: f64) -> f64 {
        self.r_infinity * length / (length + self.n_half)
    }
}

impl fmt::Display for Hockney {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = match self.flops_per_element > 0.0 {
            true => "Mflop/s",
            false => "million elements a second",
        };
        let Self {
            r_infinity, n_half, ..
        } = self;
        let decimals = if *r_infinity < 1.0 { 4 } else { 1 };
        write!(
            f,
            "r-infinity {r_infinity:.decimals$} {unit}, n-half {n_half:.1} elements"
        )
    }
}

struct Line {
    slope: f64,
    intercept: f64,
    /// The coefficient of determination.
    explained: f64,
}

impl Line {
    /// The least-squares line through three points or more, if it rises.
    fn through(points: impl Iterator<Item = (f64, f64)> + Clone) -> Option<Self> {
        let count = points.clone().count() as f64;
        let mean = |term: &dyn Fn((f64, f64)) -> f64| points.clone().map(term).sum::<f64>() / count;
        let (mean_x, mean_y) = (mean(&|(x, _)| x), mean(&|(_, y)| y));
        let covariance = mean(&|(x, y)| (x - mean_x) * (y - mean_y));
        let slope = covariance / mean(&|(x, _)| (x - mean_x).powi(2));
        (count >= 3.0 && slope > 0.0).then(|| Self {
            slope,
            intercept: mean_y - slope * mean_x,
            explained: slope * covariance / mean(&|(_, y)| (y - mean_y).powi(2)),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn fit(nanos: fn(u64) -> u64, flops: fn(u64) -> u64) -> Option<Hockney> {
        let usage = |n| Usage {
            time: Duration::from_nanos(nanos(n)),
            flops: flops(n),
            ..Usage::default()
        };
        Hockney::fit(&[10, 20, 40, 80].map(|n| (n as f64, usage(n))))
    }

    #[test]
    fn only_linear_work_has_the_parameters() {
        let triad = fit(|n| 300 + 10 * n, |n| 2 * n).unwrap();
        assert!((triad.r_infinity - 200.0).abs() < 1e-6 && (triad.n_half - 30.0).abs() < 1e-6);
        assert!((triad.rate(30.0) - 100.0).abs() < 1e-6);
        assert!((fit(|n| 50 * n, |_| 0).unwrap().r_infinity - 20.0).abs() < 1e-6);
        assert_eq!(fit(|n| 10 * n * n, |n| n * n), None);
        assert_eq!(fit(|_| 500, |_| 128), None);
    }
}
