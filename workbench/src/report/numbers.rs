//! Counts, rates and times as a reader wants them.

use std::time::Duration;

use thousands::Separable;

/// A count with its thousands marked.
pub fn grouped(count: u64) -> String {
    count.separate_with_commas()
}

/// A rate, to the nearest whole number.
pub fn rounded(rate: Option<f64>) -> String {
    rate.map_or(String::new(), |rate| grouped(rate.round() as u64))
}

/// A time, in the unit that suits it.
pub fn seconds(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ ..1e-3 => format!("{:.1} us", seconds * 1e6),
        seconds @ ..1.0 => format!("{:.1} ms", seconds * 1e3),
        seconds @ ..100.0 => format!("{seconds:.2} s"),
        seconds => format!("{} s", rounded(Some(seconds))),
    }
}

/// A count of things, such as `1 position` or `14 positions`.
pub fn counted(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(count as u64))
}
