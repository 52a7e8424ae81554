//! From a program's files to the statements of each program unit, with `INCLUDE` obeyed.

use std::collections::BTreeMap;
use std::rc::Rc;

use sim_core::{Includes, Source};

use super::syntax::{Kind, Statement};
use super::{cards, parse};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::source::{SourceMap, Span};

const MOST_INCLUDE_DEPTH: usize = 32;
/// Each copy of an included statement counts.
const MOST_STATEMENTS: usize = 1_000_000;

/// The statements of a unit, up to its `END`.
pub type UnitText = Vec<Rc<Statement>>;

pub struct Reader<'a> {
    includes: Option<&'a dyn Includes>,
    sources: &'a mut SourceMap,
    errors: &'a mut Diagnostics,
    warnings: &'a mut Vec<Diagnostic>,
    /// By path, since a file of declarations may be included in every unit.
    parsed: BTreeMap<String, Rc<[Rc<Statement>]>>,
    /// The file that each `INCLUDE` leads to, by the file that it is in and the name that it gives.
    included: BTreeMap<(String, String), Rc<Source>>,
    statements: usize,
}

impl<'a> Reader<'a> {
    pub fn new(
        includes: Option<&'a dyn Includes>,
        sources: &'a mut SourceMap,
        errors: &'a mut Diagnostics,
        warnings: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Self {
            includes,
            sources,
            errors,
            warnings,
            parsed: BTreeMap::new(),
            included: BTreeMap::new(),
            statements: 0,
        }
    }

    /// The units of each file. A folder's files may well be there only to be included, so one that
    /// another includes, or that only declares, has none.
    pub fn units(mut self, files: &[Source]) -> Vec<Vec<UnitText>> {
        let expand = |file| {
            let mut statements = Vec::new();
            let outcome = self.expand(file, 0, &mut statements);
            self.errors.recover(outcome);
            statements
        };
        let expanded = Vec::from_iter(files.iter().map(expand));
        let is_sound = self.errors.len() == 0;
        let split = |(file, statements): (&Source, UnitText)| {
            let only_declares = (statements.iter())
                .all(|it| matches!(it.kind, Kind::Declaration(_) | Kind::Data(_)));
            if only_declares || self.included.values().any(|it| it.path == file.path) {
                return Vec::new();
            }
            let is_end = |statement: &Rc<Statement>| matches!(statement.kind, Kind::End);
            let mut units = Vec::from_iter(statements.split_inclusive(is_end).map(<[_]>::to_vec));
            let unended = units.pop_if(|unit| !unit.last().is_some_and(is_end));
            let is_code = |it: &&Rc<Statement>| !matches!(it.kind, Kind::Directive(_));
            if let Some(last) = unended.iter().flatten().rfind(is_code).filter(|_| is_sound) {
                let message = "the file ends before this unit's `END`";
                self.errors.push(Diagnostic::new(last.span, message));
            }
            units
        };
        files.iter().zip(expanded).map(split).collect()
    }

    fn parse(&mut self, file: &Source) -> Rc<[Rc<Statement>]> {
        let parsed = self.parsed.entry(file.path.clone()).or_insert_with(|| {
            let id = self.sources.add(&file.path, &file.text);
            let lines = cards::read(id, &file.text, self.errors, self.warnings);
            let statements = lines
                .iter()
                .filter_map(|it| self.errors.recover(parse::statements(it)));
            statements.flatten().map(Rc::new).collect()
        });
        Rc::clone(parsed)
    }

    fn expand(&mut self, file: &Source, depth: usize, into: &mut UnitText) -> Result<()> {
        for statement in self.parse(file).iter() {
            let refusal = |message: String| Err(Diagnostic::new(statement.span, message));
            self.statements += 1;
            match &statement.kind {
                _ if self.statements > MOST_STATEMENTS => {
                    return refusal(format!(
                        "a program may have at most {MOST_STATEMENTS} statements"
                    ));
                }
                Kind::Include(_) if depth == MOST_INCLUDE_DEPTH => {
                    return refusal(format!(
                        "files include one another over {MOST_INCLUDE_DEPTH} deep"
                    ));
                }
                Kind::Include(name) => {
                    let included = self.find(&file.path, name, statement.span)?;
                    self.expand(&included, depth + 1, into)?;
                }
                _ => into.push(Rc::clone(statement)),
            }
        }
        Ok(())
    }

    fn find(&mut self, from: &str, name: &str, span: Span) -> Result<Rc<Source>> {
        let key = (from.to_owned(), name.to_owned());
        if let Some(known) = self.included.get(&key) {
            return Ok(Rc::clone(known));
        }
        let nowhere = Vec::<Source>::new();
        let found = self.includes.unwrap_or(&nowhere).find(from, name);
        let found = found
            .map_err(|error| Diagnostic::new(span, format!("cannot read `{name}`: {error}")))?;
        Ok(Rc::clone(self.included.entry(key).or_insert(found.into())))
    }
}
