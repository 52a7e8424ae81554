//! The call stack, and backtraces.

use ironmate_compiler::debug_info::{LINK_WORD, POSITION_WORD, Position};
use itertools::Itertools;

use super::View;
use crate::inspect::symbols::short;

/// A faulty program may have linked its frames in a ring. No memory holds more than these.
const MOST_FRAMES: usize = 1 << 22;
/// A long backtrace shows so many of its innermost frames, and a quarter as many of the outermost.
const USUALLY_LISTED: usize = 20;
/// The most parts of one argument that a backtrace shows.
const ARGUMENT_PARTS: usize = 6;

/// A place in the code, as far as it is known.
#[derive(Clone, Copy, Default)]
pub(in crate::inspect) struct Site<'a> {
    pub routine: Option<&'a str>,
    /// The file, and the number of the line.
    pub line: Option<(&'a str, usize)>,
}

/// An active call.
#[derive(Clone, Copy)]
pub(in crate::inspect) struct Frame<'a> {
    pub site: Site<'a>,
    /// The address of its variables and the position that says which are in scope. Only the
    /// program's own functions have these, and only in a debug build.
    pub variables: Option<(u32, &'a Position)>,
}

impl<'a> From<Site<'a>> for Frame<'a> {
    fn from(site: Site<'a>) -> Self {
        let variables = None;
        Self { site, variables }
    }
}

impl<'a> View<'a> {
    /// The frames of a debug build whose CPU is at `site`, the innermost first.
    pub fn frames(self, mut site: Site<'a>) -> impl Iterator<Item = Frame<'a>> {
        let newest = (self.info.newest_frame).map(|at| self.subject.own_address(self.cpu, at));
        let caller = move |frame: &Frame<'a>| self.frame_named_by(frame.variables?.0 + LINK_WORD);
        let mut newest = newest.and_then(|at| self.frame_named_by(at));
        let mut innermost = None;
        match &mut newest {
            Some(frame) if self.is_within(frame, site) => frame.site.line = site.line,
            // The CPU is in the library, or entering or leaving a function.
            _ => {
                site.routine = site.routine.or_else(|| self.function_declared_at(site));
                innermost = site.routine.map(|_| Frame::from(site));
            }
        }
        let linked = std::iter::successors(newest, caller).take(MOST_FRAMES);
        innermost.into_iter().chain(linked)
    }

    /// The frame that a word points to.
    fn frame_named_by(self, pointer: u32) -> Option<Frame<'a>> {
        let address = self.index(pointer).filter(|&address| address != 0)?;
        let number = self.index(address + POSITION_WORD)?;
        let position = self.info.positions.get(number as usize)?;
        let function = &self.info.functions[position.function];
        let site = Site {
            routine: Some(short(&function.name)),
            line: Some((function.file.as_str(), position.line)),
        };
        let variables = Some((address, position));
        Some(Frame { site, variables })
    }

    /// Whether a site is in the body of a frame's function.
    fn is_within(self, frame: &Frame, site: Site) -> bool {
        let (Some((_, position)), Some((file, line))) = (frame.variables, site.line) else {
            return false;
        };
        let function = &self.info.functions[position.function];
        let body = function.first_line + 1..=function.last_line;
        file == function.file && (line == position.line || body.contains(&line))
    }

    fn function_declared_at(self, site: Site) -> Option<&'a str> {
        let mut functions = self.info.functions.iter();
        let found = functions.find(|it| site.line == Some((it.file.as_str(), it.first_line)))?;
        Some(short(&found.name))
    }

    /// A line for each frame. If there are many, those after the `innermost` are mostly left out.
    pub fn backtrace(self, frames: &[Frame], innermost: Option<usize>) -> Vec<String> {
        let innermost = innermost.unwrap_or(USUALLY_LISTED);
        let line = |number: usize| self.frame_line(number, &frames[number]);
        let outermost = frames.len().saturating_sub(USUALLY_LISTED / 4);
        if outermost <= innermost + 1 {
            return (0..frames.len()).map(line).collect();
        }
        let gap = format!("    ... {} more calls ...", outermost - innermost);
        let (first, last) = (0..innermost, outermost..frames.len());
        first.map(line).chain([gap]).chain(last.map(line)).collect()
    }

    /// As in `#1  fibonacci(n = 3) at f.rs:6`.
    pub fn frame_line(self, number: usize, frame: &Frame) -> String {
        let mut text = format!("#{number:<2} {}", frame.site.routine.unwrap_or("?"));
        if let Some((address, position)) = frame.variables {
            let parameters = self
                .info
                .variables_at(position)
                .filter(|it| it.is_parameter);
            let shown = parameters.map(|it| {
                let value = self.show_variable(it, address, ARGUMENT_PARTS);
                format!("{} = {value}", it.name)
            });
            text += &format!("({})", shown.collect_vec().iter().rev().join(", "));
        }
        if let Some((file, line)) = frame.site.line {
            text += &format!(" at {file}:{line}");
        }
        text
    }
}
