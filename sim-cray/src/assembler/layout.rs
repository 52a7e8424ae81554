//! The first pass: obeys directives, gives every label its address and every piece its place.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::comment::{self, Term};
use super::error::{Errors, in_range};
use super::expression::{self, Expression, Kind, Scope, Value};
use super::line::{self, Fields, excerpt};
use super::output::{Content, Output, Piece};
use super::statement::Statement;
use super::symbols::{self, Symbols};
use super::{Assembly, AssemblyError, AssemblyOptions, Problem};
use crate::image::MAILBOX_WORDS;
use crate::{Image, InstructionSet, ParcelAddress, WordAddress};

// Positions are counted in bits from the top of word 0.
const PARCEL: u64 = 16;
const WORD: u64 = 64;
const DEFAULT_ORIGIN: u64 = 0o200 * WORD;
const CODE_END: u64 = (1 << 22) * WORD;

/// `S1 S1`, which fills out a word of code that execution may run through.
const FILLER: u16 = 0o051101;

pub(super) struct Layout {
    set: InstructionSet,
    instruction_buffer: u64,
    symbols: Symbols,
    pieces: Vec<Piece>,
    position: u64,
    /// The lowest word that the module may have.
    floor: u64,
    /// The end of the highest thing placed or reserved.
    high_water: u64,
    /// Each radix that `BASE` has set, and `BASE *` has not taken back.
    radixes: Vec<u32>,
    line: usize,
    /// Literals with no place yet, and the line that first used each.
    literals: BTreeMap<Expression, usize>,
    start: Option<(String, usize)>,
    entries: Vec<(String, usize)>,
    /// Labels on lines of their own, since the last statement.
    lone_labels: Vec<String>,
    /// Comments that are errors if the name in them turns out to be defined.
    doubtful_comments: Vec<(String, usize, Problem)>,
    /// The comment of `END`, and its line.
    end: Option<(String, usize)>,
    errors: Errors,
}

impl Layout {
    pub fn new(options: &AssemblyOptions) -> Self {
        let floor = options.origin.map(|origin| u64::from(origin.get()));
        Self {
            set: options.model.instruction_set(),
            instruction_buffer: u64::from(options.model.buffer_words()) * WORD,
            symbols: Symbols::given(&options.definitions),
            pieces: Vec::new(),
            position: floor.map_or(DEFAULT_ORIGIN, |word| word * WORD),
            floor: floor.unwrap_or(0),
            high_water: floor.unwrap_or(0) * WORD,
            radixes: Vec::new(),
            line: 0,
            literals: BTreeMap::new(),
            start: None,
            entries: Vec::new(),
            lone_labels: Vec::new(),
            doubtful_comments: Vec::new(),
            end: None,
            errors: Errors::default(),
        }
    }

    /// A scalar load can name no word beyond this.
    fn direct_reach(&self) -> u64 {
        (1 << (self.set.mode().constant_bits() - 1)) * WORD
    }

    fn memory_end(&self) -> u64 {
        u64::from(self.set.mode().address_space()) * WORD
    }

    /// Breaks off when there are too many errors.
    pub fn add_line(&mut self, number: usize, text: &str) -> ControlFlow<()> {
        self.line = number;
        let outcome = Fields::split(text).and_then(|fields| {
            let outcome = self.statement(&fields);
            if !fields.result.is_empty() {
                self.lone_labels.clear();
            }
            self.check_comment(&fields).and(outcome)
        });
        if let Err(problem) = outcome {
            self.errors.add(number, problem);
            self.recover(text);
        }
        match self.errors.is_full() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }

    /// Keeps a faulty line from making errors of later ones.
    fn recover(&mut self, text: &str) {
        let words = text.split_whitespace().take(2);
        let words: Vec<_> = words.map(str::to_ascii_uppercase).collect();
        // The first word may be a label even if it is indented, or ends in a colon.
        if let Some(first) = words.first() {
            self.errors.lose(line::split_name(first).0);
        }
        if words.iter().any(|word| word == "ORG") {
            self.errors.lose_position();
        }
    }

    fn check_comment(&mut self, fields: &Fields) -> Result<(), Problem> {
        let problem = || Problem::SplitOperand(excerpt(fields.comment.trim()));
        match comment::continuation(fields) {
            Some(Term::Name(name)) => self.doubtful_comments.push((name, self.line, problem())),
            Some(Term::Register | Term::Constant) => return Err(problem()),
            None => {}
        }
        Ok(())
    }

    fn statement(&mut self, fields: &Fields) -> Result<(), Problem> {
        let (label, result, operand) = (&fields.label, &fields.result, &fields.operand);
        if label.is_empty() && result.is_empty() {
            return Ok(());
        }
        // The rest is read as if there were no END, since it may define names used before.
        if self.end.take().is_some() {
            self.errors.add(self.line, Problem::AfterEnd);
        }
        let number = self.line;
        match result.as_str() {
            "" if line::takes_no_operand(label) => Err(Problem::ReservedName(label.clone())),
            "" => {
                self.label(label, Kind::Parcel)?;
                self.lone_labels.push(label.clone());
                Ok(())
            }
            "END" => {
                let comment = fields.comment.split(';').next().unwrap_or_default();
                self.end = Some((comment.trim().to_ascii_uppercase(), number));
                self.label(label, Kind::Parcel)
            }
            "=" | "SET" if label.is_empty() => Err(usage("a definition", "a name in column 1")),
            "=" => {
                let expression = Expression::parse_all(operand, self.scope())?;
                if let Err(Problem::Undefined(name)) = expression.evaluate(&self.symbols)
                    && self.errors.is_lost(&name)
                {
                    return Err(Problem::Undefined(name));
                }
                self.note_literals(&expression);
                self.symbols.equate(label, expression, number)
            }
            "SET" => self.symbols.set(label, self.value_now(operand)?, number),
            "CON" | "DATA" => self.data(label, operand, result == "DATA"),
            "BSS" | "BSSZ" => self.reserve(label, operand),
            "VWD" => self.bit_fields(label, operand),
            "ORG" => self.origin(label, operand),
            "ALIGN" => {
                self.align(self.instruction_buffer, FILLER)?;
                self.label(label, Kind::Parcel)
            }
            _ => {
                self.label(label, Kind::Parcel)?;
                self.control_or_instruction(result, operand)
            }
        }
    }

    fn control_or_instruction(&mut self, result: &str, operand: &str) -> Result<(), Problem> {
        match result {
            "IDENT" | "ABS" | "EXT" => {}
            _ if line::is_listing_control(result) => {}
            "START" | "ENTRY" if operand.is_empty() => {
                return Err(usage("an entry point", "a name"));
            }
            "START" => {
                if let Some((_, line)) = self.start.replace((operand.to_owned(), self.line)) {
                    let name = "START".to_owned();
                    return Err(Problem::Redefined { name, line });
                }
            }
            "ENTRY" => {
                let names = operand.split(',').map(|name| (name.to_owned(), self.line));
                self.entries.extend(names);
            }
            "BASE" => match operand {
                "O" => self.radixes.push(8),
                "D" => self.radixes.push(10),
                "*" => _ = self.radixes.pop(),
                _ => return Err(usage("BASE", "O, D or *")),
            },
            "MACRO" | "OPDEF" | "DUP" | "ECHO" | "INCLUDE" | "COMMON" | "BLOCK" | "SECTION"
            | "IFA" | "IFC" | "IFE" | "MICRO" | "QUAL" | "LOC" => {
                return Err(Problem::Unsupported(result.to_owned()));
            }
            _ => self.instruction(result, operand)?,
        }
        Ok(())
    }

    fn instruction(&mut self, result: &str, operand: &str) -> Result<(), Problem> {
        self.position = self.position.next_multiple_of(PARCEL);
        let statement = Statement::parse(result, operand, self.scope(), self.set)?;
        statement.expressions().for_each(|e| self.note_literals(e));
        let width = statement.parcel_count() as u64 * PARCEL;
        if self.position + width > CODE_END {
            return Err(Problem::TooLarge);
        }
        self.place(width, Content::Instruction(statement))
    }

    fn data(&mut self, label: &str, operand: &str, long_strings: bool) -> Result<(), Problem> {
        self.align(WORD, 0)?;
        self.label_data(label)?;
        self.for_each_item(operand, |layout, text| {
            if long_strings && let Some((words, rest)) = expression::string(text)? {
                for word in words {
                    layout.place_value(WORD, Expression::constant(word))?;
                }
                return Ok(rest);
            }
            let (expression, rest) = Expression::parse(text, layout.scope())?;
            layout.place_value(WORD, expression)?;
            Ok(rest)
        })
    }

    /// Unlabelled fields follow on directly, so that they can stand in for an instruction.
    fn bit_fields(&mut self, label: &str, operand: &str) -> Result<(), Problem> {
        if !label.is_empty() {
            self.align(WORD, FILLER)?;
            self.label(label, Kind::Word)?;
        }
        self.for_each_item(operand, |layout, text| {
            let (width, rest) = Expression::parse_element(text, layout.scope())?;
            let width = within(width.evaluate_now(&layout.symbols)?.number, 1, WORD)?;
            let rest = rest.strip_prefix('/').ok_or(usage("VWD", "width/value"))?;
            let (expression, rest) = Expression::parse(rest, layout.scope())?;
            layout.place_value(width, expression)?;
            Ok(rest)
        })
    }

    fn for_each_item<'t>(
        &mut self,
        list: &'t str,
        mut read: impl FnMut(&mut Self, &'t str) -> Result<&'t str, Problem>,
    ) -> Result<(), Problem> {
        let mut rest = read(self, list)?;
        while let Some(next) = rest.strip_prefix(',') {
            rest = read(self, next)?;
        }
        match rest {
            "" => Ok(()),
            _ => Err(Problem::BadExpression(excerpt(list))),
        }
    }

    fn reserve(&mut self, label: &str, operand: &str) -> Result<(), Problem> {
        let size = within(self.value_now(operand)?.number, 0, self.memory_end() / WORD)? * WORD;
        self.align(WORD, FILLER)?;
        let pool = self.literals.len() as u64 * WORD;
        if self.position < self.direct_reach() && self.position + size + pool > self.direct_reach()
        {
            self.place_literals()?;
        }
        self.label_data(label)?;
        self.advance(size)
    }

    fn origin(&mut self, label: &str, operand: &str) -> Result<(), Problem> {
        let word = self.value_now(operand)?.as_word()?;
        let position = within(word, 0, self.memory_end() / WORD - 1)? * WORD;
        if position < self.floor * WORD {
            return Err(Problem::BelowOrigin);
        }
        if position >= self.direct_reach() {
            self.place_literals()?;
        }
        self.position = position;
        self.label(label, Kind::Word)
    }

    /// Moves up to a boundary. After an instruction the gap is filled with `filler`.
    fn align(&mut self, boundary: u64, filler: u16) -> Result<(), Problem> {
        let follows_code = self.pieces.last().is_some_and(|piece| {
            piece.end() == self.position && !matches!(piece.content, Content::Value(_))
        });
        while follows_code && !self.position.is_multiple_of(boundary) {
            self.place(PARCEL, Content::Filler(filler))?;
        }
        self.advance(self.position.next_multiple_of(boundary) - self.position)
    }

    /// A label on a line of its own belongs to the data below it, and so counts words.
    fn label_data(&mut self, name: &str) -> Result<(), Problem> {
        let address = Value::new((self.position / WORD) as i64, Kind::Word);
        for label in &self.lone_labels {
            self.symbols.move_label(label, address);
        }
        self.label(name, Kind::Word)
    }

    fn label(&mut self, name: &str, kind: Kind) -> Result<(), Problem> {
        if name.is_empty() {
            return Ok(());
        }
        let unit = if kind == Kind::Word { WORD } else { PARCEL };
        let address = Value::new(self.position.div_ceil(unit) as i64, kind);
        self.symbols.define(name, address, self.line)
    }

    fn place_value(&mut self, width: u64, expression: Expression) -> Result<(), Problem> {
        self.note_literals(&expression);
        self.place(width, Content::Value(expression))
    }

    fn place(&mut self, width: u64, content: Content) -> Result<(), Problem> {
        self.pieces.push(Piece {
            line: self.line,
            position: self.position,
            width,
            content,
        });
        self.advance(width)
    }

    fn advance(&mut self, bits: u64) -> Result<(), Problem> {
        if self.position + bits > self.memory_end() {
            return Err(Problem::TooLarge);
        }
        self.position += bits;
        self.high_water = self.high_water.max(self.position);
        Ok(())
    }

    fn note_literals(&mut self, expression: &Expression) {
        for literal in expression.literals() {
            if self.symbols.literal_address(literal).is_err() {
                self.literals.entry(literal.clone()).or_insert(self.line);
                self.note_literals(literal);
            }
        }
    }

    /// Literals go after everything else, or ahead of a table that would put them out of reach.
    fn place_literals(&mut self) -> Result<(), Problem> {
        for (literal, line) in std::mem::take(&mut self.literals) {
            let position = self.high_water.next_multiple_of(WORD);
            self.symbols
                .place_literal(literal.clone(), (position / WORD) as i64);
            self.pieces.push(Piece {
                line,
                position,
                width: WORD,
                content: Content::Literal(literal),
            });
            self.position = position;
            self.advance(WORD)?;
        }
        Ok(())
    }

    fn scope(&self) -> Scope<'_> {
        Scope {
            symbols: &self.symbols,
            radix: self.radixes.last().copied().unwrap_or(10),
            here: self.position.div_ceil(PARCEL) as i64,
        }
    }

    fn value_now(&self, text: &str) -> Result<Value, Problem> {
        Expression::parse_all(text, self.scope())?.evaluate_now(&self.symbols)
    }

    pub fn finish(mut self) -> Result<Assembly, AssemblyError> {
        // Of a source that was not read to its end, no name can be called undefined.
        let (image, output) = match self.errors.is_full() {
            true => (None, Output::default()),
            false => self.second_pass(),
        };
        self.errors.into_result()?;
        Ok(Assembly {
            image: image.expect("there is an image unless there are errors"),
            listing: output.listing(&self.pieces),
            symbols: self.symbols.into_public(),
            end: self.high_water.div_ceil(WORD) as u32,
        })
    }

    fn second_pass(&mut self) -> (Option<Image>, Output) {
        if let Err(problem) = self.place_literals() {
            self.errors.add(self.line, problem);
            self.errors.lose(symbols::LITERAL);
        }
        self.symbols.resolve(&mut self.errors);
        for (name, line, problem) in std::mem::take(&mut self.doubtful_comments) {
            if self.symbols.line_of(&name).is_some() {
                self.errors.add(line, problem);
            }
        }
        let output = Output::build(&self.pieces, &self.symbols, &mut self.errors);
        for (name, line) in &self.entries {
            if let Err(problem) = self.symbols.value(name) {
                self.errors.add(*line, problem);
            }
        }
        let (start, console) = (self.start_address(), self.console());
        let start = start.map_err(|(line, problem)| self.errors.add(line, problem));
        let console = console.map_err(|(line, problem)| self.errors.add(line, problem));
        let image = (start
            .ok()
            .zip(console.ok())
            .filter(|_| self.errors.is_empty()))
        .map(|(start, console)| Image::from_parts(output.segments(), start, console, self.set));
        (image, output)
    }

    /// The START directive, the symbol START, the first ENTRY, or else the first instruction.
    fn start_address(&self) -> Result<ParcelAddress, (usize, Problem)> {
        let symbol = (self.symbols.line_of("START")).map(|line| ("START".to_owned(), line));
        let named = self.start.iter().chain(&symbol).chain(&self.entries).next();
        let parcel = if let Some((name, line)) = named {
            let value = self.symbols.value(name);
            let parcel =
                value.and_then(|value| within(value.as_parcel(), 0, CODE_END / PARCEL - 1));
            parcel.map_err(|problem| (*line, problem))?
        } else {
            let first = self.pieces.iter().find(|piece| piece.is_instruction());
            first.map_or(DEFAULT_ORIGIN, |piece| piece.position) / PARCEL
        };
        // Other assemblers take the start address from END.
        if let Some((name, line)) = &self.end
            && let Some(label) = self.symbols.get(name)
            && label.kind == Kind::Parcel
            && label.number != parcel as i64
        {
            return Err((*line, Problem::StartAfterEnd(name.clone())));
        }
        Ok(ParcelAddress::new(parcel as u32))
    }

    fn console(&self) -> Result<Option<WordAddress>, (usize, Problem)> {
        const NAME: &str = "CONSOLE";
        let label = self.symbols.get(NAME).filter(|v| v.kind == Kind::Word);
        let Some((Value { number, .. }, line)) = label.zip(self.symbols.line_of(NAME)) else {
            return Ok(None);
        };
        let last = self.memory_end() / WORD - u64::from(MAILBOX_WORDS);
        let word = within(number, 0, last).map_err(|problem| (line, problem))?;
        Ok(Some(WordAddress::new(word as u32)))
    }
}

fn usage(directive: &'static str, needs: &'static str) -> Problem {
    Problem::Usage { directive, needs }
}

fn within(value: i64, least: u64, greatest: u64) -> Result<u64, Problem> {
    in_range(value, least as i64, greatest as i64).map(i64::cast_unsigned)
}
