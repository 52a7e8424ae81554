//! The keyboard and the terminal's modes.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use signal_hook::consts::TERM_SIGNALS;

use super::screen::Screen;
use super::{Game, PlayError};

const FRAME_TIME: Duration = Duration::from_millis(50);
const MAX_TYPED_BYTES: usize = 4096;

/// Puts the terminal back when dropped. Ratatui's hook does so sooner in a panic, so that the
/// message can be read.
struct FullScreen(DefaultTerminal);

impl FullScreen {
    fn enter() -> io::Result<Self> {
        ratatui::try_init()
            .map(Self)
            .inspect_err(|_| drop(ratatui::try_restore()))
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        let _ = ratatui::try_restore();
    }
}

impl Game {
    /// Plays on the whole terminal until `quit`, Ctrl-C or a signal to end, and then restores it.
    /// The process no longer ends by itself on such signals afterwards.
    pub fn play_on_screen(&mut self) -> Result<(), PlayError> {
        let is_signalled = Arc::new(AtomicBool::new(false));
        for &signal in TERM_SIGNALS {
            signal_hook::flag::register(signal, Arc::clone(&is_signalled))?;
        }
        let mut terminal = FullScreen::enter()?;
        let mut typed = String::new();
        let mut message = format!("You have {}.", self.person);
        while !is_signalled.load(Relaxed) {
            self.listen(Duration::ZERO)?;
            if !self.news.is_empty() {
                message = std::mem::take(&mut self.news).join("  ");
            }
            let screen = Screen {
                game: self,
                message: &message,
                typed: &typed,
            };
            terminal.0.draw(|frame| screen.draw(frame))?;
            if event::poll(FRAME_TIME)?
                && let Event::Key(key) = event::read()?
                && self.press(key, &mut typed, &mut message).is_break()
            {
                break;
            }
        }
        Ok(())
    }

    fn press(
        &mut self,
        key: KeyEvent,
        typed: &mut String,
        message: &mut String,
    ) -> ControlFlow<()> {
        let is_control = key.modifiers == KeyModifiers::CONTROL;
        match (key.code, is_control) {
            _ if key.kind == KeyEventKind::Release => {}
            (KeyCode::Char('c' | 'd'), true) => return ControlFlow::Break(()),
            (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => {
                message.clear();
                return self.execute(&std::mem::take(typed));
            }
            (KeyCode::Esc, _) | (KeyCode::Char('u'), true) => typed.clear(),
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => drop(typed.pop()),
            (KeyCode::Char(letter), false) if typed.len() < MAX_TYPED_BYTES => typed.push(letter),
            _ => {}
        }
        ControlFlow::Continue(())
    }
}
