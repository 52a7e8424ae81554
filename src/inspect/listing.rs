//! What a program's assembly text says of each address, found by assembling it again.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sim_cray::Symbol;

use super::isa::{Code, Isa};
use crate::Family;
use crate::program::reassemble_nova;

/// A line of Rust, as the compiler quotes it above its instructions.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RustLine {
    pub file: String,
    pub number: usize,
    pub text: String,
}

impl RustLine {
    /// Reads `board.rs:12  let x = y;`.
    fn parse(comment: &str) -> Option<Self> {
        comment.match_indices(':').find_map(|(colon, _)| {
            let rest = &comment[colon + 1..];
            let (digits, text) = rest.split_once("  ").unwrap_or((rest, ""));
            Some(Self {
                number: digits.parse().ok()?,
                file: comment[..colon].to_owned(),
                text: text.to_owned(),
            })
        })
    }
}

/// An instruction as it was written.
#[derive(Clone, Debug)]
pub(super) struct Statement {
    /// What it was assembled to. If memory now differs, the text no longer applies.
    pub code: Code,
    pub text: String,
    pub remark: String,
    /// Its line in the assembly text.
    pub line: usize,
    pub rust: Option<Rc<RustLine>>,
}

/// What a name in assembly text stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Name {
    /// A label on an X-MP's instruction, or on any word of a Nova.
    Code(u32),
    Data(u32),
    Number(u64),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Listing {
    pub statements: BTreeMap<u32, Statement>,
    pub names: BTreeMap<String, Name>,
}

/// The addresses of the instructions that the compiler made from Rust lines holding `text`.
pub(crate) fn addresses_of_lines(family: Family, listing: &str, text: &str) -> BTreeSet<u32> {
    let statements = Listing::new(Isa { family }, listing, true).statements;
    let wanted = statements
        .into_iter()
        .filter_map(|(address, statement)| statement.rust?.text.contains(text).then_some(address));
    wanted.collect()
}

impl Listing {
    /// Is empty if the text does not assemble.
    pub fn new(isa: Isa, source: &str, is_compiled: bool) -> Self {
        let lines: Vec<&str> = source.lines().collect();
        let (made, names) = match isa.family {
            Family::Nova => assemble_nova(source, &lines),
            Family::Cray => assemble_cray(source),
        }
        .unwrap_or_default();
        let rust = if is_compiled {
            rust_lines(&lines)
        } else {
            Vec::new()
        };
        let statement = |(line, address, code): Made| {
            let written = lines.get(line - 1)?;
            let (text, remark) = match isa.family {
                Family::Nova => split_nova(written),
                Family::Cray => split_cal(written, &isa.disassemble(address, code)),
            };
            let statement = Statement {
                code,
                text,
                remark: remark.trim().to_owned(),
                line,
                rust: rust.get(line - 1).cloned().flatten(),
            };
            Some((address, statement))
        };
        Self {
            statements: made.into_iter().filter_map(statement).collect(),
            names,
        }
    }
}

/// A line's number, and the address and code of its one instruction.
type Made = (usize, u32, Code);
type Assembled = (Vec<Made>, BTreeMap<String, Name>);

fn assemble_nova(source: &str, lines: &[&str]) -> Option<Assembled> {
    let assembly = reassemble_nova(source)?;
    let made = assembly.listing().iter().filter_map(|line| {
        let [word] = line.words[..] else { return None };
        Some((line.line, line.address.value().into(), [word, 0]))
    });
    let mut names: BTreeMap<_, _> = (assembly.symbols().iter())
        .map(|(name, &value)| (name.clone(), Name::Number(value.into())))
        .collect();
    for line in lines {
        let code = line.split(';').next().unwrap_or_default();
        for label in code.rsplit(':').skip(1).map(str::trim) {
            if let Some(value) = assembly.symbol(label) {
                names.insert(label.to_ascii_uppercase(), Name::Code(value.into()));
            }
        }
    }
    Some((made.collect(), names))
}

fn assemble_cray(source: &str) -> Option<Assembled> {
    let assembly = sim_cray::assemble(source).ok()?;
    let made = assembly.listing().iter().filter_map(|line| {
        let code = [*line.parcels.first()?, *line.parcels.get(1).unwrap_or(&0)];
        Some((line.line, line.address?.get(), code))
    });
    let names = assembly.symbols().iter().map(|(name, &symbol)| {
        let meaning = match symbol {
            Symbol::Parcel(address) => Name::Code(address.get()),
            Symbol::Word(address) => Name::Data(address.get()),
            Symbol::Value(number) => Name::Number(number.cast_unsigned()),
        };
        (name.clone(), meaning)
    });
    Some((made.collect(), names.collect()))
}

/// The Rust line in force at each line of the compiler's text. Any other comment line is a heading.
fn rust_lines(lines: &[&str]) -> Vec<Option<Rc<RustLine>>> {
    let mut current = None;
    let follow = |line: &&str| {
        if let Some(comment) = line.strip_prefix([';', '*']) {
            current = RustLine::parse(comment.trim()).map(Rc::new);
        }
        current.clone()
    };
    lines.iter().map(follow).collect()
}

fn split_nova(line: &str) -> (String, &str) {
    let (code, remark) = line.split_once(';').unwrap_or((line, ""));
    let statement = code.rsplit(':').next().unwrap_or_default();
    let fields: Vec<_> = statement.split_whitespace().collect();
    (fields.join(" "), remark)
}

/// A CAL comment needs no mark, so the statement is taken to have as many fields as `plain` has.
fn split_cal<'a>(line: &'a str, plain: &str) -> (String, &'a str) {
    let (code, remark) = line.split_once(';').unwrap_or((line, ""));
    let labels = usize::from(!code.starts_with(char::is_whitespace));
    let fields = code.split_whitespace().skip(labels);
    let fields: Vec<_> = fields.take(plain.split(' ').count()).collect();
    let text = fields.join(" ");
    // A blank or a semicolon between quotes has cut a field short.
    let is_whole = !text.contains('\'') || !line.contains("' ") && !line.contains("';");
    (if is_whole { text } else { plain.to_owned() }, remark)
}
