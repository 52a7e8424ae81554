//! Short, unique labels made from Rust names.

use std::collections::{HashMap, HashSet};

/// Hands out labels of capitals and digits that start with a letter.
pub struct Labels {
    width: usize,
    is_reserved: fn(&str) -> bool,
    taken: HashSet<String>,
    /// The last number that was put after each stem.
    numbered: HashMap<String, u32>,
}

impl Labels {
    /// Labels have at most `width` characters. `is_reserved` knows the assembler's own names.
    pub fn new(width: usize, is_reserved: fn(&str) -> bool) -> Self {
        Self {
            width,
            is_reserved,
            taken: HashSet::new(),
            numbered: HashMap::new(),
        }
    }

    /// A new label that recalls the last part of `path`: `MAKEMOVE` or `MKMOV` for `a::make_move`.
    /// A name that is already a legal, unused label is kept as it is.
    pub fn named(&mut self, path: &str) -> String {
        let stem = abbreviate(path.rsplit("::").next().unwrap_or(path), self.width);
        if self.claim(&stem) {
            stem
        } else {
            self.after(&stem)
        }
    }

    /// A new label made of as much of the label `stem` as leaves room for a number: `MAKEMO12`.
    pub fn after(&mut self, stem: &str) -> String {
        loop {
            let number = self.numbered.entry(stem.to_owned()).or_default();
            *number += 1;
            let suffix = suffix(*number, self.width - 1);
            let kept = stem.len().min(self.width - suffix.len());
            let label = format!("{}{suffix}", &stem[..kept]);
            if self.claim(&label) {
                return label;
            }
        }
    }

    fn claim(&mut self, label: &str) -> bool {
        !(self.is_reserved)(label) && self.taken.insert(label.to_owned())
    }
}

/// `number` in decimal while that fits `width`, and then in base 36.
fn suffix(number: u32, width: usize) -> String {
    let decimal = number.to_string();
    if decimal.len() <= width {
        return decimal;
    }
    let digit = |place| char::from_digit(number / 36_u32.pow(place) % 36, 36);
    let digits: String = (0..4).rev().filter_map(digit).collect();
    digits.to_ascii_uppercase()
}

/// Shortens the longest word of `name`, by its last vowel or else its last letter, until all fit.
fn abbreviate(name: &str, width: usize) -> String {
    let mut words: Vec<String> = name
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(width - 1)
        .map(|word| word[..word.len().min(2 * width)].to_ascii_uppercase())
        .collect();
    let starts_with_letter = |word: &String| word.as_bytes()[0].is_ascii_alphabetic();
    if !words.first().is_some_and(starts_with_letter) {
        words.insert(0, "X".to_owned());
    }
    if let [word] = words.as_mut_slice() {
        word.truncate(width);
    }
    while words.iter().map(String::len).sum::<usize>() > width {
        let Some(longest) = words.iter_mut().max_by_key(|word| word.len()) else {
            break;
        };
        let vowel = longest[1..].rfind(['A', 'E', 'I', 'O', 'U']);
        longest.remove(vowel.map_or(longest.len() - 1, |at| at + 1));
    }
    words.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_recall_their_names_and_never_repeat() {
        let mut labels = Labels::new(5, |label| label == "ADD");
        assert_eq!(labels.named("board::Board::make_move"), "MAKMV");
        assert_eq!(labels.named("other::make_move"), "MAKM1");
        assert_eq!(labels.named("evaluate"), "EVALU");
        assert_eq!(labels.named("add"), "ADD1");
        assert_eq!(labels.named("_1"), "X1");
        assert_eq!(labels.named("\u{3c0}"), "X");
        let many: HashSet<_> = (0..20_000).map(|_| labels.after("MAKMV")).collect();
        assert_eq!(many.len(), 20_000);
        assert!(many.iter().all(|label| label.len() <= 5));
    }
}
