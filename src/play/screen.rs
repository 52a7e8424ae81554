//! The full screen, which fits 80 columns by 24.

use cozy_chess::{BitBoard, Square};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Padding, Paragraph, Wrap};

use super::Game;
use super::board::{letter, rows};
use super::commands::HELP;
use crate::Family;
use crate::game::{Side, clock_face, player_name};

const LEAST_COLUMNS: u16 = 80;
const LEAST_ROWS: u16 = 24;
const PANES_IN_A_ROW: usize = 4;

// From the 256 colours that terminals share, so that no theme makes a piece invisible.
const LIGHT_SQUARE: Color = Color::Indexed(137);
const DARK_SQUARE: Color = Color::Indexed(94);
const LAST_MOVE: Color = Color::Indexed(65);
const WHITE_PIECE: Color = Color::Indexed(231);
const BLACK_PIECE: Color = Color::Indexed(16);

pub(super) struct Screen<'a> {
    pub game: &'a Game,
    pub message: &'a str,
    pub typed: &'a str,
}

impl Game {
    pub(super) fn heading(&self) -> String {
        format!(
            "{} on {}",
            player_name(&self.config),
            self.config.machine_label()
        )
    }
}

impl Screen<'_> {
    pub fn draw(&self, frame: &mut Frame) {
        let [top, panes, message, prompt] =
            Layout::vertical([Length(11), Fill(1), Length(2), Length(1)]).areas(frame.area());
        let [board, moves, players] =
            Layout::horizontal([Length(29), Length(22), Fill(1)]).areas(top);
        frame.render_widget(self.board(), board);
        frame.render_widget(self.moves(moves.height.saturating_sub(2).into()), moves);
        frame.render_widget(
            self.players(players.width.saturating_sub(4).into()),
            players,
        );
        if frame.area().width >= LEAST_COLUMNS && frame.area().height >= LEAST_ROWS {
            self.draw_processors(frame, panes);
        } else {
            let advice = format!("The processors need {LEAST_COLUMNS}x{LEAST_ROWS}.");
            frame.render_widget(advice.dim(), panes);
        }
        // A long message takes the place of the reminder.
        let lines = vec![Line::from(self.message), Line::from(HELP).dim()];
        frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: true }), message);

        let typed = Line::from(format!("> {}", self.typed));
        let width = typed.width() as u16;
        let hidden = (width + 1).saturating_sub(prompt.width);
        frame.render_widget(Paragraph::new(typed).scroll((0, hidden)), prompt);
        frame.set_cursor_position((width.saturating_sub(hidden), prompt.y));
    }

    fn board(&self) -> Paragraph<'_> {
        let position = self.game.sheet.position();
        let last_move = position.history().last().map(|last| last.squares());
        let cell = |square: Square| {
            let letter = letter(position, square);
            let ground = match BitBoard::LIGHT_SQUARES.has(square) {
                _ if last_move.is_some_and(|ends| ends.contains(&square)) => LAST_MOVE,
                true => LIGHT_SQUARE,
                false => DARK_SQUARE,
            };
            let style = match letter {
                'A'..='Z' => Style::new().fg(WHITE_PIECE).bold(),
                'a'..='z' => Style::new().fg(BLACK_PIECE).bold(),
                _ => Style::new().fg(ground),
            };
            Span::styled(format!(" {letter} "), style.bg(ground))
        };
        let rows = rows(self.game.viewpoint);
        let rank = |row: [Square; 8]| {
            let label = Span::from(format!("{} ", row[0].rank()));
            Line::from_iter([label].into_iter().chain(row.map(cell)))
        };
        let files = rows[0]
            .map(|square| format!(" {} ", square.file()))
            .concat();
        let mut lines = Vec::from(rows.map(rank));
        lines.push(format!("  {files}").into());
        let title = match (self.game.sheet.outcome(), Side::to_move(position)) {
            (Some(outcome), _) => format!(" {} ", outcome.result()),
            (None, side) if position.in_check() => format!(" {side} is in check "),
            (None, side) => format!(" {side} to move "),
        };
        Paragraph::new(lines).block(Block::bordered().title(title))
    }

    /// The last so many rows of the move list.
    fn moves(&self, rows: usize) -> Paragraph<'_> {
        let position = self.game.sheet.position();
        let origin = position.origin();
        let mut plies = origin.san_line(position.history());
        if !origin.white_to_move() {
            plies.insert(0, "...".into());
        }
        let row = |(number, pair): (usize, &[String])| {
            let black = pair.get(1).map_or("", String::as_str);
            Line::from(format!("{number:>3}. {:7} {black}", pair[0]))
        };
        let numbered = (usize::from(origin.move_number())..).zip(plies.chunks(2));
        let hidden = plies.len().div_ceil(2).saturating_sub(rows);
        Paragraph::new(Vec::from_iter(numbered.skip(hidden).map(row)))
            .block(Block::bordered().title(" Moves "))
    }

    /// The clocks, and the engine's last report.
    fn players(&self, width: usize) -> Paragraph<'_> {
        let game = self.game;
        let player = |side: Side| {
            let name = match side == game.person {
                true => "You",
                false => game.config.engine().title(),
            };
            let clock = game.clock(side).map(clock_face).unwrap_or_default();
            let room = width.saturating_sub(clock.len());
            let line = Line::from(format!("{:room$.room$}{clock}", format!("{side} {name}")));
            match game.sheet.mover() == Some(side) {
                true => line.reversed(),
                false => line,
            }
        };
        let mut lines = Vec::from(Side::BOTH.map(player));
        lines.push(Line::default());
        lines.extend(game.info.summary.split(", ").map(Line::from));
        lines.push(game.info.line.join(" ").into());
        let kind = (game.config.engine().is_built_in()).then_some(" a reconstruction ");
        let block = Block::bordered()
            .title(format!(" {} ", game.config.machine_label()))
            .title_bottom(Line::from(kind.unwrap_or_default()).right_aligned())
            .padding(Padding::horizontal(1));
        Paragraph::new(lines)
            .wrap(Wrap { trim: false })
            .block(block)
    }

    /// A pane for each processor, with its line of play and the routine that it is in. Between
    /// searches they are dimmed, and hold the last that was seen.
    fn draw_processors(&self, frame: &mut Frame, area: Rect) {
        let (config, info) = (&self.game.config, &self.game.info);
        let kind = match config.machine().family() {
            Some(Family::Nova) => "Nova",
            Some(Family::Cray) => "CPU",
            None => {
                return frame
                    .render_widget("A native build has no processors to show.".dim(), area);
            }
        };
        let rows = config.cpus().div_ceil(PANES_IN_A_ROW);
        let across = Layout::horizontal(vec![Fill(1); config.cpus().div_ceil(rows)]);
        let strips = Layout::vertical(vec![Fill(1); rows]).split(area);
        let places = strips
            .iter()
            .flat_map(|&strip| across.split(strip).to_vec());
        for (number, place) in places.take(config.cpus()).enumerate() {
            let snapshot = info.snapshots.get(number).cloned().unwrap_or_default();
            let mut block = Block::bordered().title(format!(" {kind} {number} "));
            if !snapshot.routine.is_empty() {
                let room = usize::from(place.width.saturating_sub(4));
                let ply = format!(" ply {} ", snapshot.line.len());
                block = (block.title(Line::from(ply).right_aligned()))
                    .title_bottom(format!(" {:.room$} ", snapshot.routine));
            }
            let pane = Paragraph::new(snapshot.line.join(" ")).wrap(Wrap { trim: true });
            match self.game.is_engine_thinking() {
                true => frame.render_widget(pane.block(block), place),
                false => frame.render_widget(pane.block(block).dim(), place),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use ratatui::Terminal;
    use ratatui::backend::TestBackend;

    use super::*;
    use crate::play::Setup;
    use crate::{Config, Engine};

    fn picture(game: &Game, columns: u16, rows: u16) -> String {
        let mut terminal = Terminal::new(TestBackend::new(columns, rows)).unwrap();
        let screen = Screen {
            game,
            message: "Hello.",
            typed: "Nf3",
        };
        terminal.draw(|frame| screen.draw(frame)).unwrap();
        terminal.backend().to_string()
    }

    #[test]
    fn eight_novas_fit_a_small_terminal_and_no_size_is_fatal() {
        let config = Config::new(Engine::named("ostrich").unwrap());
        let mut setup = Setup::new(config.with_cpus(8).unwrap().without_book());
        (setup.speed, setup.control) = (0, Some("10s".parse().unwrap()));
        let mut game = setup.begin().unwrap();
        assert!(game.execute("e4").is_continue());
        while game.is_engine_thinking() {
            game.listen(Duration::MAX).unwrap();
        }
        let shown = picture(&game, 80, 24);
        for part in [
            "4  .  .  .  .  P  .  .  . ",
            "1. e4 ",
            "White You",
            "Black Ostrich 81  0:00:09",
            " Nova 0 ",
            " Nova 7 ",
            " ply ",
            HELP,
            "> Nf3",
        ] {
            assert!(shown.contains(part), "{part} is not in\n{shown}");
        }
        for (columns, rows) in [(1, 1), (30, 5), (54, 12), (200, 60)] {
            picture(&game, columns, rows);
        }
    }
}
