//! The file that holds a `Generated` table: its words as whole numbers, in order.

use crate::chess::InputError;

/// Reads numbers between blanks or commas, with comments after `#`. Messages name `file`.
pub(super) fn parse(file: &str, text: &str) -> Result<Vec<i64>, InputError> {
    let mut words = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let data = line.split('#').next().unwrap_or_default();
        let fields = data.split(|c: char| c.is_whitespace() || c == ',');
        for field in fields.filter(|field| !field.is_empty()) {
            words.push(word(field).ok_or_else(|| {
                let shown = field.chars().take(40).collect::<String>();
                let cause = format!("{shown:?} is not a whole number of at most 64 bits");
                InputError::new(file, Some(number), cause)
            })?);
        }
    }
    Ok(words)
}

/// A decimal number, or a hexadecimal one after `0x`. A word may be signed or not.
fn word(field: &str) -> Option<i64> {
    let digits = field.replace('_', "");
    match digits.strip_prefix("0x") {
        Some(hex) => u64::from_str_radix(hex, 16).ok().map(u64::cast_signed),
        None => (digits.parse().ok()).or_else(|| digits.parse().ok().map(u64::cast_signed)),
    }
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn words_are_signed_or_not_and_a_bad_one_is_named() {
        let text = "1, -2 # three\n0xff 18446744073709551615,\n";
        assert_eq!(parse("t", text).unwrap(), [1, -2, 255, -1]);
        let error = parse("t", "1\n2.5").unwrap_err().to_string();
        assert_eq!(
            error,
            "t:2: \"2.5\" is not a whole number of at most 64 bits"
        );
    }
}
