//! Reading lines of FEN or EPD.

use super::problem::{Notes, Problem};
use super::text::{excerpt, is_quote};
use super::{Position, Record, fen};

/// Reads every position of a file, passing over titles and comments.
pub(super) fn read(text: &str, skip_bad: bool, notes: &mut Notes) -> Result<Vec<Record>, Problem> {
    let mut records = Vec::new();
    for (line, content) in (1..).zip(text.lines()) {
        if holds_position(content) {
            match read_line(content, line, notes) {
                Ok(record) => records.push(record),
                Err(problem) if skip_bad => notes.pass_over(problem),
                Err(problem) => return Err(problem),
            }
        } else if !is_comment(content) && content.split(' ').any(is_board) {
            notes.warn(
                line,
                "skipped, because the position does not begin the line",
            );
        } else if !content.trim().is_empty() {
            notes.skip_text(line);
        }
    }
    Ok(records)
}

/// Whether a line is meant as a position. A damaged one must be an error, and not a title.
pub(super) fn holds_position(line: &str) -> bool {
    !is_comment(line) && line.split_whitespace().next().is_some_and(is_board)
}

fn is_board(word: &str) -> bool {
    let is_foreign = |letter: char| letter.is_alphabetic() && !"pnbrqkPNBRQK".contains(letter);
    let is_address =
        word.contains(is_foreign) && (word.starts_with('/') || word.contains(['.', ':']));
    word.matches('/').count() >= 4 && !is_address
}

fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with(['#', ';', '%']) || line.starts_with("//")
}

pub(super) fn read_line(text: &str, line: usize, notes: &mut Notes) -> Result<Record, Problem> {
    let mut warnings = Vec::new();
    let record = parse(&unquote(text.trim()), &mut warnings);
    for warning in warnings {
        notes.warn(line, warning);
    }
    record.map_err(|cause| Problem { line, cause })
}

/// Removes the quotes that a spreadsheet or a shell habit puts round a whole line.
fn unquote(text: &str) -> String {
    let inner = |quote: fn(char) -> bool| text.strip_prefix(quote)?.strip_suffix(quote);
    match inner(is_quote).or_else(|| inner(|mark| mark == '\'')) {
        Some(inner) => inner.replace("\"\"", "\""),
        None => text.to_owned(),
    }
}

fn parse(text: &str, warnings: &mut Vec<String>) -> Result<Record, String> {
    // Some programs escape a quote in a string, and to others a backslash is like any character.
    let (mut clauses, comment) =
        split_clauses(text, true).or_else(|_| split_clauses(text, false))?;
    let is_test = |clause: &str| matches!(clause.split_whitespace().next(), Some("bm" | "am"));
    if comment.split(';').skip(1).any(is_test) {
        warnings.push(format!(
            "`{}` is a comment, with the moves in it",
            excerpt(comment)
        ));
    }
    let first = &mut clauses[0];
    let counters = first.iter().skip(4).take(2);
    let counters = counters.take_while(|word| !word.starts_with(char::is_alphabetic));
    let mut fields: Vec<&str> = first
        .drain(..first.len().min(4 + counters.count()))
        .collect();

    let operations: Vec<(String, &[&str])> = clauses
        .iter()
        .filter_map(|words| words.split_first())
        .map(|(opcode, operands)| (opcode.to_ascii_lowercase(), operands))
        .collect();
    let operands = |wanted: &'static str| {
        let found = operations
            .iter()
            .filter(move |(opcode, _)| opcode == wanted);
        found.flat_map(|(_, operands)| operands.iter().copied())
    };
    if fields.len() == 4 {
        fields.push(operands("hmvc").next().unwrap_or("0"));
        fields.push(operands("fmvn").next().unwrap_or("1"));
    }
    let mut position = fen::parse(&fields, warnings).map_err(|error| error.to_string())?;
    // As after UCI's `position fen`.
    for text in operands("moves") {
        let played = position.parse_move(text);
        (played.and_then(|played| position.play(played))).map_err(|error| error.to_string())?;
    }

    let mut record = Record::new(position);
    for (opcode, operands) in &operations {
        apply(&mut record, opcode, operands)?;
    }
    Ok(record)
}

fn apply(record: &mut Record, opcode: &str, operands: &[&str]) -> Result<(), String> {
    if is_board(opcode) {
        return Err("each position needs a line of its own".into());
    }
    if !opcode.starts_with(char::is_alphabetic) {
        return Err(format!("`{}` is not an operation", excerpt(opcode)));
    }
    let moves = |position: &Position| {
        let words = operands
            .iter()
            .flat_map(|operand| operand.split([',', ' ']));
        words
            .filter(|word| word.contains(char::is_alphanumeric) && *word != "e.p.")
            .map(|word| position.parse_move(word))
            .collect::<Result<Vec<_>, _>>()
            .map_err(|error| format!("{opcode}: {error}"))
    };
    let perft_depth = opcode.strip_prefix('d').and_then(|n| n.parse().ok());
    match (opcode, perft_depth) {
        ("id", _) => record.id = Some(operands.join(" ").replace("\\\"", "\"")),
        ("bm", _) => record.best_moves.extend(moves(&record.position)?),
        ("am", _) => record.avoid_moves.extend(moves(&record.position)?),
        (_, Some(depth)) => {
            let count = operands.concat().replace(',', "").parse();
            let count = count.map_err(|_| format!("D{depth} needs a count"))?;
            record.perft_counts.insert(depth, count);
        }
        _ => {}
    }
    Ok(())
}

/// The words of an operation, or of the position and the first operation.
type Clause<'a> = Vec<&'a str>;

/// Splits a line at semicolons and then into words, and returns any comment that ends it. A quoted
/// string is one word.
fn split_clauses(text: &str, has_escapes: bool) -> Result<(Vec<Clause<'_>>, &str), String> {
    let (mut clauses, mut words) = (Vec::new(), Vec::new());
    let (mut opcode, mut after_string) = (None::<&str>, false);
    let mut rest = text.trim_start();
    while !rest.is_empty() && !begins_comment(rest, opcode) {
        if let Some(after) = rest.strip_prefix(';') {
            clauses.push(std::mem::take(&mut words));
            (rest, opcode, after_string) = (after, None, false);
        } else if let Some(after) = rest.strip_prefix(is_quote) {
            let (string, after) =
                split_string(after, has_escapes).ok_or("a quote is never closed")?;
            words.push(string);
            (rest, after_string) = (after, true);
        } else {
            let end = rest.find(|c| c == ' ' || c == ';' || is_quote(c));
            let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
            let lacks_semicolon = after_string || matches!(opcode, Some("bm" | "am"));
            if lacks_semicolon && matches!(word, "bm" | "am" | "id") {
                clauses.push(std::mem::take(&mut words));
                opcode = None;
            }
            let is_past_position = !clauses.is_empty() || words.len() >= 4;
            if is_past_position && word.starts_with(char::is_alphabetic) {
                opcode.get_or_insert(word);
            }
            words.push(word);
            (rest, after_string) = (after, false);
        }
        rest = rest.trim_start();
    }
    clauses.push(words);
    Ok((clauses, rest))
}

/// Whether `rest` is a comment. Within an operation, as in `id #12;`, its sign may be an operand.
fn begins_comment(rest: &str, opcode: Option<&str>) -> bool {
    let is_operand = |opcode: &str| opcode.eq_ignore_ascii_case("id") || rest.contains(';');
    (rest.starts_with('#') || rest.starts_with("//")) && !opcode.is_some_and(is_operand)
}

/// A string whose opening quote has been read, and what follows its closing one.
fn split_string(text: &str, has_escapes: bool) -> Option<(&str, &str)> {
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        if is_quote(character) {
            return Some((&text[..at], characters.as_str()));
        } else if character == '\\' && has_escapes {
            characters.next();
        }
    }
    None
}
