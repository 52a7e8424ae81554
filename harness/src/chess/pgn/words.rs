//! What a word of movetext is, as far as that can be told without a position.

use crate::chess::{MoveError, Position};

const WHITE_WINS: &str = "1-0";
const BLACK_WINS: &str = "0-1";
const DRAW: &str = "1/2-1/2";
/// The results that the PGN standard has.
pub(super) const STANDARD_RESULTS: [&str; 4] = [WHITE_WINS, BLACK_WINS, DRAW, "*"];

/// What follows a move number such as `12.` or `12...`.
pub(super) fn without_move_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|digit: char| digit.is_ascii_digit());
    if !matches!(word, "00" | "000" | "0000") && (rest.is_empty() || rest.starts_with('.')) {
        rest.trim_start_matches('.')
    } else {
        word
    }
}

/// The result that a word gives wherever it stands. One that the standard lacks, such as `1/2-0`, is
/// kept. `0-0` is not among them, as it may be castling.
pub(super) fn result(word: &str) -> Option<String> {
    let word = word.trim_end_matches('.');
    match word {
        "*" => return Some(word.into()),
        "1/2" => return Some(DRAW.into()),
        "0-0" => return None,
        _ => {}
    }
    // An `F` marks a forfeit, as in `1F-0F` and `1-0ff`.
    let points = |text: &str| match text.trim_end_matches(['f', 'F']) {
        "0" => Some("0"),
        "1" => Some("1"),
        "1/2" | "0.5" | "0,5" => Some("1/2"),
        _ => None,
    };
    let (white, black) = word.split_once(['-', ':'])?;
    Some(format!("{}-{}", points(white)?, points(black)?))
}

/// The result that a `Result` tag gives. Cross tables write a forfeit with `+` and `-`.
pub(super) fn declared_result(value: &str) -> String {
    let value = value.replace(' ', "");
    match value.as_str() {
        "+-" | "+--" | "+/-" | "+:-" => WHITE_WINS.into(),
        "-+" | "--+" | "-/+" | "-:+" => BLACK_WINS.into(),
        "=" | "=-=" | "=/=" | "=:=" => DRAW.into(),
        "" | "?" => "*".into(),
        _ => result(&value).unwrap_or(value),
    }
}

/// Whether a word is a pass, as ChessBase, Chess Assistant, Scid, WinBoard or UCI writes one.
pub(super) fn is_null_move(word: &str) -> bool {
    let word = word.trim_end_matches(['!', '?']);
    // `--+` is an evaluation.
    let unmarked = word.trim_end_matches(['+', '#']);
    let is_spelt = |spelling: &&str| spelling.eq_ignore_ascii_case(unmarked);
    word == "--"
        || ["Z0", "0000", "@@@@", "<>", "null", "pass"]
            .iter()
            .any(is_spelt)
}

/// Whether a word only comments on a move or a result, as `+-`, `!?`, `e.p.`, the `N` of a novelty
/// and `forfeit` do.
pub(super) fn is_annotation(word: &str) -> bool {
    const FORFEITS: [&str; 6] = ["forfeit", "ff", "default", "walkover", "w/o", "bye"];
    let is_glyph = !word.contains(char::is_alphanumeric) && !is_null_move(word);
    is_glyph
        || matches!(word.trim_end_matches('+'), "e.p." | "ep" | "N")
        || FORFEITS.iter().any(|name| name.eq_ignore_ascii_case(word))
}

/// Whether a word could stand in the movetext of some game.
pub(super) fn is_movetext(word: &str) -> bool {
    let unnumbered = without_move_number(word);
    let as_move = Position::initial().parse_move(unnumbered);
    !matches!(as_move, Err(MoveError::Unreadable(_)))
        || is_annotation(unnumbered)
        || is_null_move(unnumbered)
        || result(word).is_some()
}
