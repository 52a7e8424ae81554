//! The lines of the console protocol, as the host writes and reads them.

use std::str::{FromStr, SplitWhitespace};
use std::time::Duration;

use cozy_chess::{Color, Square};

use super::{
    Basis, Evaluation, Iteration, Limits, Score, SearchOptions, SearchResult, Status, Term, excerpt,
};
use crate::chess::{Move, Position};

const MAX_SMALL_NUMBER: u16 = 9_999;
/// A guest looks at its clock only every few ticks, so it must not plan to use the last ones.
const RESERVE_TICKS: u64 = 16;
pub(super) const MAX_COUNT: u64 = 999_999_999_999;

/// The request that starts a game from `position`, whose history is ignored.
pub(super) fn set_up(position: &Position) -> String {
    if position.without_history() == Position::initial() {
        return "NEW".to_owned();
    }
    let board = position.board();
    let letter = |square| match (board.piece_on(square), board.color_on(square)) {
        (Some(piece), Some(Color::White)) => char::from(b"PNBRQK"[piece as usize]),
        (Some(piece), _) => char::from(b"123456"[piece as usize]),
        (None, _) => '.',
    };
    let squares: String = Square::ALL.into_iter().map(letter).collect();
    let side = if position.white_to_move() { 'W' } else { 'B' };
    let [white, black] = Color::ALL.map(|side| {
        let rights = board.castle_rights(side);
        u8::from(rights.short.is_some()) + 2 * u8::from(rights.long.is_some())
    });
    let castling = white + 4 * black;
    let en_passant = position.en_passant().map_or("-".into(), |s| s.to_string());
    let clock = position.halfmove_clock().min(MAX_SMALL_NUMBER);
    let number = position.move_number().min(MAX_SMALL_NUMBER);
    format!("POS {squares} {side} {castling} {en_passant} {clock} {number}").to_ascii_uppercase()
}

pub(super) fn go(limits: &Limits, options: &SearchOptions, tick_picos: u64) -> String {
    let ticks = |time: Duration| {
        let ticks = time.as_nanos() * 1000 / u128::from(tick_picos);
        u64::try_from(ticks).unwrap_or(MAX_COUNT)
    };
    let small = |number: u16| u64::from(number.min(MAX_SMALL_NUMBER));
    let clock = limits.clock;
    let fields = [
        ("DEPTH", limits.depth.map(small)),
        ("NODES", limits.nodes),
        ("TICKS", limits.time.map(ticks)),
        ("CLOCK", clock.map(|c| spendable(ticks(c.remaining)))),
        ("INC", clock.map(|c| ticks(c.increment))),
        ("MOVES", clock.and_then(|c| c.moves_to_go).map(small)),
        ("MATE", limits.mate.map(small)),
        ("LINES", (options.lines > 1).then(|| small(options.lines))),
    ];
    let mut request = "GO".to_owned();
    for (keyword, value) in fields {
        request.extend(value.map(|value| format!(" {keyword} {}", value.min(MAX_COUNT))));
    }
    request.extend(options.ponders.then_some(" PONDER"));
    request.extend(options.shows_status.then_some(" STATUS"));
    request.extend((!options.root_moves.is_empty()).then_some(" ONLY"));
    request.extend(options.root_moves.iter().map(|only| format!(" {only}")));
    request.to_ascii_uppercase()
}

/// The ticks on a tournament clock that the guest may plan with.
fn spendable(ticks: u64) -> u64 {
    ticks.saturating_sub(RESERVE_TICKS).max(1)
}

/// The form of the answer to a request, for a message.
pub(super) fn expected_answer(request: &str) -> &'static str {
    match request.split(' ').next() {
        Some("GO") => {
            "any `ITER` lines, `BEST move DEPTH d SCORE s NODES n LEAVES n GENERATED n` and `OK`"
        }
        Some("MOVES") => "`MOVES move move ...` and `OK`",
        Some("PERFT") => "`PATHS n` and `OK`",
        Some("EVAL") => "any `TERM name score` lines, `TOTAL score` and `OK`",
        _ => "`OK`",
    }
}

struct Words<'a>(SplitWhitespace<'a>);

impl<'a> Words<'a> {
    fn of(line: &'a str) -> Self {
        Self(line.split_whitespace())
    }

    fn keyword(&mut self, keyword: &str) -> Option<()> {
        (self.0.next()? == keyword).then_some(())
    }

    fn field<T: FromStr>(&mut self, keyword: &str) -> Option<T> {
        self.keyword(keyword)?;
        self.0.next()?.parse().ok()
    }

    /// A count that is small enough to be summed.
    fn count(&mut self, keyword: &str) -> Option<u64> {
        self.field(keyword).filter(|&count| count <= MAX_COUNT)
    }

    fn moves(mut self, keyword: &str) -> Option<Vec<Move>> {
        self.keyword(keyword)?;
        self.0.map(|word| word.parse().ok()).collect()
    }
}

pub(super) fn moves(line: &str) -> Option<Vec<Move>> {
    Words::of(line).moves("MOVES")
}

pub(super) fn paths(line: &str) -> Option<u64> {
    Words::of(line).field("PATHS")
}

pub(super) fn evaluation(lines: &[String]) -> Option<Evaluation> {
    let term = |line: &String| {
        let (name, score) = line.strip_prefix("TERM ")?.rsplit_once(' ')?;
        Some(Term {
            name: excerpt(name).to_ascii_lowercase(),
            score_cp: score.parse().ok()?,
        })
    };
    let (total, terms) = lines.split_last()?;
    Some(Evaluation {
        score_cp: Words::of(total).field("TOTAL")?,
        terms: terms.iter().map(term).collect::<Option<_>>()?,
    })
}

pub(super) fn iteration(line: &str) -> Option<Iteration> {
    let mut words = Words::of(line);
    Some(Iteration {
        rank: match words.0.next()? {
            "ITER" | "PART" => 1,
            "ALT" => words.0.next()?.parse().ok()?,
            _ => return None,
        },
        depth: words.field("DEPTH")?,
        score: Score(words.field("SCORE")?),
        nodes: words.count("NODES")?,
        variation: words.moves("PV")?,
        usage: None,
    })
}

pub(super) fn status(line: &str) -> Option<Status> {
    let mut words = Words::of(line);
    words.keyword("STATUS")?;
    Some(Status {
        nodes: words.count("NODES")?,
        variation: words.moves("PV")?,
        usage: None,
    })
}

pub(super) fn best(line: &str) -> Option<SearchResult> {
    let basis = match line.split_whitespace().next_back()? {
        "BOOK" => Basis::Book,
        "STATIC" => Basis::Static,
        "BOUND" => Basis::LowerBound,
        _ => Basis::Exact,
    };
    let mut words = Words::of(line);
    Some(SearchResult {
        best: match words.field::<String>("BEST")?.as_str() {
            "NONE" => None,
            chosen => Some(chosen.parse().ok()?),
        },
        depth: words.field("DEPTH")?,
        score: Score(words.field("SCORE")?),
        basis,
        nodes: words.count("NODES")?,
        leaves: words.count("LEAVES")?,
        generated: words.count("GENERATED")?,
        from_book: basis == Basis::Book,
        iterations: Vec::new(),
        usage: None,
    })
}
