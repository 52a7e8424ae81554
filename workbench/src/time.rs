//! Times as people write them.

use std::time::Duration;

const MAX_TIME: Duration = Duration::from_hours(1000);

/// Reads a time such as `500ms`, `180s` or `1.5h`.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let advice = || "give a number and a unit, as in 500ms, 180s, 3m or 2h".to_owned();
    let unit_start = text.find(char::is_alphabetic).ok_or_else(advice)?;
    let (number, unit) = text.split_at(unit_start);
    let nanos = match unit.trim().to_lowercase().as_str() {
        "ns" => 1.0,
        "us" | "µs" => 1e3,
        "ms" => 1e6,
        "s" | "sec" => 1e9,
        "m" | "min" => 60e9,
        "h" => 3600e9,
        _ => return Err(advice()),
    };
    let number: f64 = number.trim().parse().map_err(|_| advice())?;
    Some(Duration::from_nanos((number * nanos).round() as u64))
        .filter(|time| !time.is_zero() && *time <= MAX_TIME)
        .ok_or_else(|| "a time must be above zero, and at most 1000h".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_need_a_unit_and_a_sane_size() {
        for (text, millis) in [
            ("500ms", 500),
            ("180s", 180_000),
            ("3M", 180_000),
            ("0.1 s", 100),
        ] {
            assert_eq!(parse_time(text), Ok(Duration::from_millis(millis)));
        }
        for text in [
            "", "3", "s", "-1s", "0s", "NaNs", "1e400s", "2000h", "3 weeks",
        ] {
            assert!(parse_time(text).is_err(), "{text}");
        }
    }
}
