//! The game in plain lines, for a script, a screen reader or a teletype.

use std::io::{self, BufRead, ErrorKind, Write};
use std::time::Duration;

use super::board::{letter, rows};
use super::commands::HELP;
use super::{Game, PlayError};
use crate::files::{Line, read_line};
use crate::game::{Side, clock_face};

const MAX_LINE_BYTES: u64 = 4096;

impl Game {
    /// Plays until `quit` or the end of `input`. No line is read while the engine thinks.
    pub fn play_in_lines(
        &mut self,
        input: impl BufRead,
        output: impl Write,
    ) -> Result<(), PlayError> {
        match self.converse(input, output) {
            Err(PlayError::Terminal(error)) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            outcome => outcome,
        }
    }

    fn converse(
        &mut self,
        mut input: impl BufRead,
        mut output: impl Write,
    ) -> Result<(), PlayError> {
        let (heading, side) = (self.heading(), self.person);
        writeln!(output, "{heading}\nYou have {side}. {HELP}")?;
        let mut shown = None;
        loop {
            self.tell(&mut output)?;
            if self.is_engine_thinking() {
                self.listen(Duration::MAX)?;
                continue;
            }
            let view = Some((self.sheet.position().clone(), self.viewpoint));
            if shown != view {
                self.print_board(&mut output)?;
                shown = view;
            }
            output.flush()?;

            let Some(Line { text: line, .. }) = read_line(&mut input, MAX_LINE_BYTES)? else {
                return Ok(());
            };
            if line.trim().eq_ignore_ascii_case("board") {
                shown = None;
            }
            if self.execute(&line).is_break() {
                return Ok(());
            }
        }
    }

    fn tell(&mut self, output: &mut impl Write) -> io::Result<()> {
        (self.news.drain(..)).try_for_each(|line| writeln!(output, "{line}"))
    }

    fn print_board(&self, output: &mut impl Write) -> io::Result<()> {
        let (position, rows) = (self.sheet.position(), rows(self.viewpoint));
        writeln!(output)?;
        for row in rows {
            let pieces = row.map(|square| format!(" {}", letter(position, square)));
            writeln!(output, "{} {}", row[0].rank(), pieces.concat())?;
        }
        let files = rows[0].map(|square| format!(" {}", square.file()));
        writeln!(output, "  {}\n", files.concat())?;
        if let [Some(white), Some(black)] = Side::BOTH.map(|s| self.sheet.clock(s).map(clock_face))
        {
            writeln!(output, "White {white}, Black {black}")?;
        }
        match self.sheet.mover() {
            Some(side) => writeln!(output, "Your move {}, as {side}:", position.move_number()),
            None => Ok(()),
        }
    }
}
