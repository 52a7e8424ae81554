//! The commands that show calls and variables.

use itertools::Itertools;

use super::Debugger;
use super::expression::{Cell, count};
use crate::inspect::source::{Expression, Frame, Scope, View};
use crate::inspect::{Result, usage};
use crate::isa::signed;

/// The most parts of a value that `print` shows, and that `locals` does.
const PRINTED_PARTS: usize = 2000;
const LISTED_PARTS: usize = 200;
const MOST_FRAMES: usize = 1_000_000;

impl Debugger<'_> {
    fn view(&self) -> View<'_> {
        View::new(&self.subject, self.cpu)
    }

    /// The active calls, the innermost first. Outside a debug build they are those that were seen
    /// to be made.
    fn frames(&self) -> Box<dyn Iterator<Item = Frame<'_>> + '_> {
        let (symbols, past) = (&self.subject.symbols, &self.past[self.cpu]);
        let here = symbols.site(self.current_address());
        if symbols.is_debug_build() {
            return Box::new(self.view().frames(here));
        }
        let calls = past.calls.sites(self.subject.machine.pc(self.cpu));
        let sites = [here].into_iter().chain(calls.map(|at| symbols.site(at)));
        Box::new(sites.map(Frame::from))
    }

    /// The next instruction or, after a fault, the one to blame.
    fn current_address(&self) -> u32 {
        let fault = self.fault.filter(|&(cpu, _)| cpu == self.cpu);
        let Some((_, address)) = fault.filter(|_| self.ending.is_some()) else {
            return self.subject.machine.pc(self.cpu);
        };
        // A trap may lie apart from the routine that jumps to it.
        let earlier = self.past[self.cpu].history.iter().rev();
        let mut candidates = [address].into_iter().chain(earlier.map(|it| it.address));
        let is_in_routine = |&at: &u32| self.subject.symbols.routine(at).is_some();
        candidates.find(is_in_routine).unwrap_or(address)
    }

    pub(super) fn backtrace(&mut self, words: &[&str]) -> Result<()> {
        let given = words.first().map(|word| count(Some(word), 1, MOST_FRAMES));
        let frames = self.frames().collect_vec();
        let lines = self.view().backtrace(&frames, given.transpose()?);
        self.paper.say(&lines.join("\n"));
        Ok(())
    }

    pub(super) fn choose_frame(&mut self, words: &[&str]) -> Result<()> {
        match words.first().map_or(Ok(self.frame), |word| word.parse()) {
            Ok(number) => self.select(Some(number)),
            Err(_) => usage(format!("`{}` is not the number of a frame", words[0])),
        }
    }

    pub(super) fn up(&mut self, words: &[&str]) -> Result<()> {
        self.select(Some(self.frame + count(words.first(), 1, MOST_FRAMES)?))
    }

    pub(super) fn down(&mut self, words: &[&str]) -> Result<()> {
        self.select((self.frame).checked_sub(count(words.first(), 1, MOST_FRAMES)?))
    }

    fn select(&mut self, number: Option<usize>) -> Result<()> {
        let found = number.and_then(|number| Some((number, self.frames().nth(number)?)));
        let Some((number, frame)) = found else {
            return usage("there is no such frame; `backtrace` lists them");
        };
        let line = self.view().frame_line(number, &frame);
        self.frame = number;
        self.paper.say(&line);
        Ok(())
    }

    pub(super) fn locals(&mut self) -> Result<()> {
        let (view, info) = (self.view(), self.subject.symbols.debug_info());
        let frame = self.frames().nth(self.frame);
        let Some((address, position)) = frame.and_then(|frame| frame.variables) else {
            return usage(view.lack_of_variables());
        };
        let unshadowed = info.variables_at(position).unique_by(|it| it.name.clone());
        let lines = unshadowed.map(|it| {
            let value = view.show_variable(it, address, LISTED_PARTS);
            format!("{}: {} = {value}", it.name, info.types[it.ty].name)
        });
        let text = lines.collect_vec().iter().rev().join("\n");
        self.paper.say(match text.as_str() {
            "" => "No variable is in scope.",
            text => text,
        });
        Ok(())
    }

    pub(super) fn print(&mut self, words: &[&str]) -> Result<()> {
        let expression = Expression::parse(&words.join(" "))?;
        let value = self.in_frame(self.frame, |scope| scope.evaluate(&expression))?;
        let shown = self.view().show(value, PRINTED_PARTS);
        self.paper.say(&format!("{} = {shown}", expression.text));
        Ok(())
    }

    /// The address and the length of a variable of the chosen frame, or of a part of one.
    pub(super) fn variable_extent(&self, text: &str) -> Option<(u32, u32)> {
        let symbols = &self.subject.symbols;
        let is_register = symbols.isa.register(text.split('[').next()?).is_some();
        if is_register || !symbols.is_debug_build() {
            return None;
        }
        let expression = Expression::parse(text).ok()?;
        self.in_frame(self.frame, |scope| scope.extent(&expression))
    }

    pub(super) fn in_frame<T>(&self, number: usize, work: impl FnOnce(&Scope) -> T) -> T {
        work(&Scope {
            view: self.view(),
            frame: self.frames().nth(number),
            machine_value: &|name| self.machine_value(name),
        })
    }

    /// What a register holds, or a word of assembly. Optimised code stores its variables late, so
    /// their words are not taken for their values.
    fn machine_value(&self, name: &str) -> Option<i128> {
        let symbols = &self.subject.symbols;
        if symbols.is_compiled() && name != name.to_ascii_uppercase() {
            return None;
        }
        let cell = match symbols.isa.register(name) {
            Some(register) => Cell::Register(register),
            None if symbols.is_compiled() => return None,
            None => *self.cells(name, Some(1)).ok()?.first()?,
        };
        let value = self.read(self.cpu, cell);
        Some(match self.bits(cell) {
            bits @ 16.. => signed(value, bits).into(),
            _ => value.into(),
        })
    }
}
