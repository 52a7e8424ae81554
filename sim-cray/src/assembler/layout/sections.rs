//! The sections of a module, each with its own counters: `BLOCK`, `COMMON` and `SECTION`.

use rustc_hash::FxHashMap;

use super::{PARCEL, WORD};
use crate::assembler::expression::{Kind, Value};
use crate::assembler::line::{excerpt, is_name};
use crate::assembler::object::Content;
use crate::assembler::{AssemblyOptions, Problem, Site};

/// The number of a section in its module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SectionId(u32);

impl SectionId {
    /// The section that starts at word 0, so that its offsets are addresses. It is the main section
    /// of a module that is laid out in place, and of any other after an `ORG`.
    pub const ABSOLUTE: Self = Self(0);
    /// The section that starts at the origin of a relocatable module.
    pub const NOMINAL: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A bit of a section.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Position {
    pub section: SectionId,
    pub bit: u64,
}

impl Position {
    /// The first word or parcel that starts here or later.
    pub fn address(self, kind: Kind) -> Value {
        let unit = if kind == Kind::Word { WORD } else { PARCEL };
        Value::offset(self.bit.div_ceil(unit) as i64, kind, self.section)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Counters {
    /// Where the next piece goes.
    pub origin: Position,
    /// What its label is worth. That differs only after `LOC`.
    pub location: Position,
}

impl Counters {
    fn at(position: Position) -> Self {
        let (origin, location) = (position, position);
        Self { origin, location }
    }

    pub fn move_to(&mut self, bit: u64) {
        self.location.bit = (self.location.bit + bit).saturating_sub(self.origin.bit);
        self.origin.bit = bit;
    }
}

/// Sections of one name and kind are one section. The first three kinds are otherwise alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SectionKind {
    Mixed,
    Code,
    Data,
    Common,
    TaskCommon,
}

/// What a section's last piece was.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tail {
    Code,
    /// Fields of `VWD` that may be code.
    Fields,
    Data,
    /// The items of `DATA`, which may end in the middle of a word.
    Items,
}

impl Tail {
    pub fn of(content: &Content) -> Self {
        match content {
            Content::Instruction(_) | Content::Filler(_) | Content::Literal(_) => Self::Code,
            Content::Field(_) => Self::Fields,
            Content::Value(_) => Self::Data,
        }
    }
}

pub struct Section {
    pub name: String,
    pub kind: SectionKind,
    /// Where it is first named.
    pub site: Site,
    /// It has to start on a multiple of this many words.
    pub boundary: u64,
    pub counters: Counters,
    /// The start of the lowest thing placed or reserved, and the end of the highest.
    low_water: Option<u64>,
    high_water: u64,
    /// The last piece, and the bit after it.
    tail: Option<(Tail, u64)>,
}

impl Section {
    fn new(section: SectionId, name: &str, kind: SectionKind, site: &Site) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            site: site.clone(),
            boundary: 1,
            counters: Counters::at(Position { section, bit: 0 }),
            low_water: None,
            high_water: 0,
            tail: None,
        }
    }

    pub fn is_common(&self) -> bool {
        matches!(self.kind, SectionKind::Common | SectionKind::TaskCommon)
    }

    pub fn first_word(&self) -> Option<u64> {
        Some(self.low_water? / WORD)
    }

    pub fn words(&self) -> u64 {
        self.high_water.div_ceil(WORD)
    }

    /// Counts the next bits as part of the section.
    pub fn take(&mut self, bits: u64) {
        let start = self.counters.origin.bit;
        self.counters.move_to(start + bits);
        self.low_water = Some(self.low_water.map_or(start, |low| low.min(start)));
        self.high_water = self.high_water.max(start + bits);
    }

    /// The last piece, if the next will follow it directly.
    pub fn tail(&self) -> Option<Tail> {
        let (tail, end) = self.tail?;
        (end == self.counters.origin.bit).then_some(tail)
    }

    pub fn set_tail(&mut self, end: u64, tail: Tail) {
        self.tail = Some((tail, end));
    }
}

pub struct Sections {
    all: Vec<Section>,
    named: FxHashMap<(SectionKind, String), SectionId>,
    /// The section that has no name, which holds the literals too.
    main: SectionId,
    current: SectionId,
    /// The sections that `*` goes back to.
    left: Vec<SectionId>,
}

impl Sections {
    pub fn new(options: &AssemblyOptions, in_place: bool, site: &Site) -> Self {
        let [mut absolute, nominal] = [SectionId::ABSOLUTE, SectionId::NOMINAL]
            .map(|id| Section::new(id, "", SectionKind::Mixed, site));
        let mut main = SectionId::NOMINAL;
        if in_place {
            main = SectionId::ABSOLUTE;
            (absolute.counters).move_to(u64::from(options.first_word().get()) * WORD);
            absolute.high_water = options.origin.map_or(0, |_| absolute.counters.origin.bit);
        }
        Self {
            all: vec![absolute, nominal],
            named: FxHashMap::default(),
            main,
            current: main,
            left: Vec::new(),
        }
    }

    pub fn get(&self, id: SectionId) -> &Section {
        &self.all[id.index()]
    }

    pub fn current(&self) -> &Section {
        self.get(self.current)
    }

    pub fn current_mut(&mut self) -> &mut Section {
        &mut self.all[self.current.index()]
    }

    pub fn is_in_main(&self) -> bool {
        self.current == self.main
    }

    pub fn return_to_main(&mut self) {
        self.current = self.main;
    }

    pub fn into_all(self) -> Vec<Section> {
        self.all
    }

    /// Only the main section can be left for an address that is not its own.
    pub fn go_to(&mut self, position: Position) -> Result<(), Problem> {
        if position.section != self.current {
            if position.section.max(self.current) > SectionId::NOMINAL {
                return Err(Problem::usage("ORG", "an address in the current section"));
            }
            (self.main, self.current) = (position.section, position.section);
        }
        self.current_mut().counters = Counters::at(position);
        Ok(())
    }

    /// `BLOCK name`
    pub fn block(&mut self, name: &str, site: &Site) -> Result<(), Problem> {
        self.switch(name, SectionKind::Mixed, site)
    }

    /// `COMMON name`
    pub fn common(&mut self, name: &str, site: &Site) -> Result<(), Problem> {
        self.switch(name, SectionKind::Common, site)
    }

    /// `name SECTION kind,CM`, where CM is the only memory that these machines have.
    pub fn section(&mut self, name: &str, operand: &str, site: &Site) -> Result<(), Problem> {
        let mut words = operand
            .split(',')
            .filter(|word| !matches!(*word, "" | "CM"));
        let kind = match (words.next(), words.next()) {
            (Some("*"), None) => return self.switch("*", SectionKind::Mixed, site),
            (None | Some("MIXED"), None) => SectionKind::Mixed,
            (Some("CODE"), None) => SectionKind::Code,
            (Some("DATA"), None) => SectionKind::Data,
            (Some("COMMON"), None) => SectionKind::Common,
            (Some("TASKCOM"), None) => SectionKind::TaskCommon,
            (Some(other @ ("STACK" | "DYNAMIC" | "LM" | "EM")), _)
            | (_, Some(other @ ("LM" | "EM"))) => {
                return Err(Problem::Unsupported(format!("SECTION {other}")));
            }
            _ => {
                let needs = "MIXED, CODE, DATA, COMMON, TASKCOM or *";
                return Err(Problem::usage("SECTION", needs));
            }
        };
        self.switch(name, kind, site)
    }

    fn switch(&mut self, name: &str, kind: SectionKind, site: &Site) -> Result<(), Problem> {
        let next = match (name, kind) {
            ("*", _) => {
                self.current = self.left.pop().unwrap_or(self.main);
                return Ok(());
            }
            ("", SectionKind::Mixed) => self.main,
            ("", SectionKind::TaskCommon) => {
                return Err(Problem::usage("a task common block", "a name in column 1"));
            }
            _ if name.is_empty() || is_name(name) => self.find_or_add(name, kind, site)?,
            _ => return Err(Problem::BadName(excerpt(name))),
        };
        // The other sections come after this one, even if it has nothing in it.
        self.current_mut().take(0);
        self.left.push(self.current);
        self.current = next;
        Ok(())
    }

    fn find_or_add(
        &mut self,
        name: &str,
        kind: SectionKind,
        site: &Site,
    ) -> Result<SectionId, Problem> {
        let rival = match kind {
            SectionKind::Common => Some(SectionKind::TaskCommon),
            SectionKind::TaskCommon => Some(SectionKind::Common),
            _ => None,
        };
        if let Some(&other) = rival.and_then(|rival| self.named.get(&(rival, name.to_owned()))) {
            return Err(Problem::MixedCommon(self.get(other).site.place().clone()));
        }
        let add = || {
            let id = SectionId(self.all.len() as u32);
            self.all.push(Section::new(id, name, kind, site));
            id
        };
        Ok(*self
            .named
            .entry((kind, name.to_owned()))
            .or_insert_with(add))
    }
}
