//! The table of commands, and the reading of a line.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::Debugger;
use crate::inspect::{Result, clipped, usage};

const MAX_LINE_CHARS: usize = 4096;

/// How a command takes the rest of its line.
#[derive(Clone, Copy)]
enum Action {
    /// As words, of which it needs at least and at most so many.
    Words(usize, usize, fn(&mut Debugger, &[&str]) -> Result<()>),
    Text(fn(&mut Debugger, &str) -> Result<()>),
    Quit,
}

struct Command {
    /// Its name, then any other words for it.
    names: &'static [&'static str],
    arguments: &'static str,
    help: &'static str,
    action: Action,
}

impl Command {
    fn synopsis(&self) -> String {
        format!("{} {}", self.names[0], self.arguments)
    }
}

#[rustfmt::skip]
const COMMANDS: &[Command] = {
    use Action::{Quit, Text, Words};
    const fn row(names: &'static [&str], arguments: &'static str, help: &'static str, action: Action) -> Command {
        Command { names, arguments, help, action }
    }
    &[
        row(&["step", "s"], "[N]", "Execute N lines of a debug build, or else N instructions", Words(0, 1, |d, w| d.step_lines(w, true))),
        row(&["next", "n"], "[N]", "The same, passing over calls", Words(0, 1, |d, w| d.step_lines(w, false))),
        row(&["stepi", "si"], "[N]", "Execute N instructions", Words(0, 1, |d, w| d.step(w))),
        row(&["nexti", "ni"], "[N]", "The same, with each call counted as one", Words(0, 1, |d, w| d.next(w))),
        row(&["finish", "f"], "", "Run until this routine returns", Words(0, 0, |d, _| d.finish())),
        row(&["continue", "c", "go", "run"], "[TIME]", "Run until something stops it, or for a time such as 20ms", Words(0, 1, |d, w| d.resume(w))),
        row(&["trace"], "[N]", "Step N instructions, and draw their timeline", Words(0, 1, |d, w| d.trace(w))),
        row(&["break", "b"], "[WHERE [if EXPR]]", "Stop before an address or a FILE:LINE; alone, list all points", Words(0, usize::MAX, |d, w| d.set_breakpoint(w))),
        row(&["watch", "w"], "PLACE [N]", "Stop when a register or any of N words changes", Words(1, 2, |d, w| d.set_watchpoint(w))),
        row(&["delete"], "NUMBER|all", "Remove breakpoints and watchpoints", Words(1, 1, |d, w| d.delete(w))),
        row(&["backtrace", "bt", "where"], "[N]", "List the active calls; of many, the innermost N and the outermost", Words(0, 1, |d, w| d.backtrace(w))),
        row(&["frame"], "[N]", "Choose the call whose variables are meant", Words(0, 1, |d, w| d.choose_frame(w))),
        row(&["up"], "[N]", "Choose its caller", Words(0, 1, |d, w| d.up(w))),
        row(&["down"], "[N]", "Choose the call that it made", Words(0, 1, |d, w| d.down(w))),
        row(&["locals"], "", "Show its parameters and variables", Words(0, 0, |d, _| d.locals())),
        row(&["print", "p"], "EXPR", "Show a value, such as board.squares[3]", Words(1, usize::MAX, |d, w| d.print(w))),
        row(&["examine", "x", "e", "ex"], "PLACE [N]", "Show a register, or N words", Words(1, 2, |d, w| d.examine(w))),
        row(&["deposit", "d"], "PLACE VALUE...", "Change a register, or words from there on", Words(2, usize::MAX, |d, w| d.deposit(w))),
        row(&["registers", "r"], "", "Show the main registers", Words(0, 0, |d, _| d.registers())),
        row(&["board"], "PLACE [64]|=VALUE", "Draw a word's bits, or 64 words or elements, as an 8x8 board", Words(1, 2, |d, w| d.board(w))),
        row(&["disassemble", "list", "l", "disasm"], "[ADDRESS [N]]", "Show N instructions, with their source lines", Words(0, 2, |d, w| d.disassemble(w))),
        row(&["history"], "[N]", "Show the last N instructions, of up to 1000", Words(0, 1, |d, w| d.history(w))),
        row(&["symbols"], "[TEXT]", "List the names that contain this text", Words(0, 1, |d, w| d.symbols(w))),
        row(&["cpu"], "[N]", "Choose the CPU that commands speak of; alone, list them", Words(0, 1, |d, w| d.choose_cpu(w))),
        row(&["time"], "", "Show the simulated time, and on a Cray its causes", Words(0, 0, |d, _| d.time())),
        row(&["type"], "TEXT", "Type a line at the guest, and a carriage return", Text(|d, t| d.press(&format!("{t}\r")))),
        row(&["keys"], "TEXT", "Type just these keys", Text(|d, t| d.press(t))),
        row(&["eof"], "", "Give the end of the file to a Fortran READ that waits for a line", Words(0, 0, |d, _| d.end_input())),
        row(&["expect", "wait"], "TEXT", "Run until the guest has printed this, and fail if it does not", Text(|d, t| d.expect(t))),
        row(&["echo"], "TEXT", "Print a line", Text(|d, t| d.echo(t))),
        row(&["help", "h", "?"], "[COMMAND]", "List the commands, or explain one", Words(0, 1, |d, w| d.help(w))),
        row(&["quit", "q", "exit"], "", "Leave, as the end of input does", Quit),
    ]
};

const NOTES: &str = "\
Any unique start of a command will do. N is decimal. Addresses and values are octal, unless written
as 100. or 0x64, and may add and subtract symbols, registers and . (the program counter).
A symbol is a label or the end of a Rust path. A Cray's parcels are 200a to 200d.
PLACE is a register such as AC0, S1 or V2[5], or an address: @A1 is the word that A1 points to.
EXPR is written as in Rust, so its numbers are decimal. It may also name registers and labels.
TEXT between double quotes keeps its blanks, and may hold \\r, \\n, \\t, \\e, \\\" and \\\\.";

fn find(word: &str) -> Result<&'static Command> {
    let word = word.to_ascii_lowercase();
    if let Some(command) = COMMANDS.iter().find(|c| c.names.contains(&word.as_str())) {
        return Ok(command);
    }
    let fitting = COMMANDS.iter().filter(|c| c.names[0].starts_with(&word));
    match fitting.collect::<Vec<_>>()[..] {
        // `step` stands for itself, though `stepi` begins alike.
        [command, ref rest @ ..]
            if rest
                .iter()
                .all(|it| it.names[0].starts_with(command.names[0])) =>
        {
            Ok(command)
        }
        [] => usage(format!(
            "there is no command `{}`; try `help`",
            clipped(&word, 40)
        )),
        ref several => {
            let names = several.iter().map(|command| command.names[0]).join(" or ");
            usage(format!("`{word}` could be {names}"))
        }
    }
}

fn is_comment(text: &str) -> bool {
    text.starts_with(['#', ';']) || text.starts_with("//")
}

pub(super) fn obey(debugger: &mut Debugger, line: &str) -> Result<ControlFlow<()>> {
    let line = line.trim();
    if line.is_empty() || is_comment(line) {
        return Ok(ControlFlow::Continue(()));
    }
    if line.chars().nth(MAX_LINE_CHARS).is_some() {
        return usage(format!(
            "the line is longer than {MAX_LINE_CHARS} characters"
        ));
    }
    let (name, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let command = find(name)?;
    match command.action {
        Action::Quit => return Ok(ControlFlow::Break(())),
        Action::Text(action) => action(debugger, &unquote(rest.trim())?)?,
        Action::Words(least, most, action) => {
            let words = rest.split_whitespace().take_while(|word| !is_comment(word));
            let words: Vec<_> = words.collect();
            if !(least..=most).contains(&words.len()) {
                return usage(format!("expected `{}`", command.synopsis().trim_end()));
            }
            action(debugger, &words)?;
        }
    }
    Ok(ControlFlow::Continue(()))
}

/// Text as it stands, or what it says between quotes, straight or curly.
fn unquote(text: &str) -> Result<String> {
    let Some(quoted) = text.strip_prefix(['"', '“']) else {
        return Ok(text.to_owned());
    };
    let (mut characters, mut plain) = (quoted.chars(), String::new());
    while let Some(character) = characters.next() {
        plain.push(match character {
            '"' | '”' => {
                let rest = characters.as_str().trim();
                if rest.is_empty() || is_comment(rest) {
                    return Ok(plain);
                }
                return usage(format!("`{rest}` follows the closing quote"));
            }
            '\\' => match characters.next() {
                Some('r') => '\r',
                Some('n') => '\n',
                Some('t') => '\t',
                Some('e') => '\u{1b}',
                Some(itself @ ('"' | '\\')) => itself,
                _ => return usage(r#"the escapes are \r, \n, \t, \e, \" and \\"#),
            },
            other => other,
        });
    }
    usage("the text has no closing quote")
}

impl Debugger<'_> {
    fn echo(&mut self, text: &str) -> Result<()> {
        self.paper.say(text);
        Ok(())
    }

    fn help(&mut self, words: &[&str]) -> Result<()> {
        let describe = |command: &Command| format!("{:28} {}", command.synopsis(), command.help);
        if let [word] = words {
            let command = find(word)?;
            self.paper.say(&describe(command));
            if let others @ [_, ..] = &command.names[1..] {
                self.paper.say(&format!("Also: {}", others.join(", ")));
            }
        } else {
            let commands = COMMANDS.iter().map(describe).join("\n");
            self.paper.say(&format!("{commands}\n\n{NOTES}"));
        }
        Ok(())
    }
}
