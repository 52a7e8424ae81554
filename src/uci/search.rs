//! A `go` that has not had its `bestmove`: what is known of it, and when it must end.

use std::time::{Duration, Instant};

use super::go::{Deadlines, Go};
use super::info::Findings;
use crate::chess::Position;
use crate::worker::Ticket;
use crate::{Iteration, SearchResult, Status};

/// How long the guest has to answer `stop` before its last report is taken instead.
const STOP_TIMEOUT: Duration = Duration::from_millis(500);
/// How long a guest that was late with its first move has to better it.
const GRACE: Duration = Duration::from_millis(20);
/// The least time without an `info` line before one is sent just to show progress.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);

/// What is to be done at a deadline.
pub(super) enum Due {
    Stop,
    Answer,
}

pub(super) struct Search {
    /// None once there is nothing more to hear from the guest.
    pub ticket: Option<Ticket>,
    began: Instant,
    /// They wait for `ponderhit`, if the search ponders.
    deadlines: Option<Deadlines>,
    stop_at: Option<Instant>,
    answer_at: Option<Instant>,
    awaits_stop: bool,
    is_pondering: bool,
    last_info: Instant,
    findings: Findings,
}

impl Search {
    pub fn new(go: &Go, deadlines: Option<Deadlines>, lines: u16, now: Instant) -> Self {
        let mut search = Self {
            ticket: None,
            began: now,
            deadlines,
            stop_at: None,
            answer_at: None,
            awaits_stop: go.is_endless(),
            is_pondering: go.ponders,
            last_info: now,
            findings: Findings::new(lines > 1, go.mate),
        };
        if !go.ponders {
            search.start_clock(now);
        }
        search
    }

    fn start_clock(&mut self, now: Instant) {
        self.stop_at = self.deadlines.map(|deadlines| now + deadlines.stop);
        self.answer_at = self.deadlines.map(|deadlines| now + deadlines.answer);
    }

    /// Whether the answer must wait for the client, even if the guest has finished.
    pub fn is_held(&self) -> bool {
        self.awaits_stop || self.is_pondering
    }

    /// The move is always the guest's, so no answer is due before it has named one.
    pub fn next_deadline(&self) -> Option<Instant> {
        (self.stop_at).or(self.answer_at.filter(|_| self.findings.has_move()))
    }

    pub fn due(&self) -> Due {
        self.stop_at.map_or(Due::Answer, |_| Due::Stop)
    }

    pub fn stop(&mut self, now: Instant) {
        let latest = now + STOP_TIMEOUT;
        self.answer_at = Some(self.answer_at.map_or(latest, |at| at.min(latest)));
        (self.stop_at, self.awaits_stop, self.is_pondering) = (None, false, false);
    }

    pub fn ponder_hit(&mut self, now: Instant) {
        if std::mem::take(&mut self.is_pondering) {
            self.start_clock(now);
        }
    }

    /// Takes in a scored line, and gives its `info`.
    pub fn hear_iteration(&mut self, report: &Iteration, root: &Position, now: Instant) -> String {
        self.last_info = now;
        self.findings.note_iteration(report, root, now - self.began)
    }

    /// Takes in a report that has no score, and gives an `info` if one is due.
    pub fn hear_status(
        &mut self,
        status: &Status,
        root: &Position,
        now: Instant,
    ) -> Option<String> {
        if !self.findings.has_move() {
            self.answer_at = self.answer_at.map(|at| at.max(now + GRACE));
        }
        let info = self.findings.note_status(status, root, now - self.began);
        (now >= self.last_info + PROGRESS_INTERVAL).then(|| {
            self.last_info = now;
            info
        })
    }

    pub fn finish(&mut self, result: &SearchResult, now: Instant) {
        self.findings.note_result(result, now - self.began);
        self.ticket = None;
    }

    /// The last `info` lines, and `bestmove`.
    pub fn answer(&self) -> Vec<String> {
        self.findings.answer()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Side;

    fn search(words: &[&str], now: Instant) -> Search {
        let go = Go::parse(words);
        Search::new(&go, go.deadlines(Side::White, Duration::ZERO), 1, now)
    }

    #[test]
    fn no_answer_is_due_until_the_guest_has_named_a_move() {
        let began = Instant::now();
        let mut search = search(&["movetime", "100"], began);
        search.stop(began + Duration::from_millis(100));
        assert_eq!(search.next_deadline(), None);

        let late = began + Duration::from_secs(9);
        let first = Status {
            nodes: 0,
            variation: vec!["g1f3".parse().unwrap()],
            usage: None,
        };
        search.hear_status(&first, &Position::initial(), late);
        assert_eq!(search.next_deadline(), Some(late + GRACE));
        let info = "info depth 0 nodes 0 time 9000 nps 0 pv g1f3";
        assert_eq!(search.answer(), [info, "bestmove g1f3"]);
    }

    #[test]
    fn the_clock_of_a_search_that_ponders_starts_at_the_hit() {
        let began = Instant::now();
        let mut search = search(&["ponder", "movetime", "100"], began);
        assert!(search.is_held() && search.next_deadline().is_none());
        search.ponder_hit(began + Duration::from_secs(5));
        assert!(!search.is_held());
        assert_eq!(
            search.next_deadline(),
            Some(began + Duration::from_millis(5100))
        );
    }
}
