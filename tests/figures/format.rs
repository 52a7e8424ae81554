//! Reads stored values, and writes them as the manual does.

use serde_json::Value;
use thousands::Separable;

pub fn number(value: &Value) -> f64 {
    (value.as_f64()).unwrap_or_else(|| panic!("{value} is not a number"))
}

/// A string's text. Null is empty.
pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

pub fn list(value: &Value) -> &[Value] {
    (value.as_array()).unwrap_or_else(|| panic!("{value} is not an array"))
}

/// The element of an array in which `key` has this text.
pub fn find<'a>(array: &'a Value, key: &str, wanted: &str) -> &'a Value {
    (list(array).iter().find(|element| element[key] == wanted))
        .unwrap_or_else(|| panic!("no {key} is {wanted}"))
}

pub fn whole(value: f64) -> String {
    value.round().separate_with_commas()
}

/// To three significant figures, as the reports give a rate.
pub fn rounded(value: &Value) -> String {
    let value = number(value);
    let unit = 10_f64.powf((value.log10().floor() - 2.0).max(0.0));
    whole((value / unit).round() * unit)
}

pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

pub fn seconds(nanoseconds: &Value) -> String {
    format!("{:.1} s", number(nanoseconds) / 1e9)
}

pub fn ratio(value: &Value, base: &Value) -> String {
    format!("{:.2}", number(value) / number(base))
}

/// Wins, draws and losses.
pub fn score(result: &Value) -> String {
    let [wins, draws, losses] = ["wins", "draws", "losses"].map(|key| &result[key]);
    format!("+{wins} ={draws} -{losses}")
}

/// A table on lines of its own. The heading's cells are between bars, and a column of figures,
/// whose heading begins with `>`, is set to the right.
pub fn table(heading: &str, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let (names, rule): (Vec<_>, Vec<_>) = (heading.split('|'))
        .map(|cell| (cell.strip_prefix('>')).map_or((cell, "---"), |name| (name, "--:")))
        .unzip();
    let mut table = format!("\n| {} |\n|{}|\n", names.join(" | "), rule.join("|"));
    for row in rows {
        assert_eq!(row.len(), names.len(), "{row:?} under {heading}");
        table += &format!("| {} |\n", row.join(" | "));
    }
    table
}
