//! Collects errors, and knows which only follow from others.

use rustc_hash::FxHashSet;

use super::{Place, Problem, Site};

/// The errors of a CAL source. Once there are too many, the source is read no further.
pub type AssemblyError = sim_core::AssemblyError<Problem>;
/// The error of one line.
pub type Diagnostic = sim_core::Diagnostic<Problem>;

/// The errors found so far.
#[derive(Default)]
pub(crate) struct Errors {
    found: Vec<Diagnostic>,
    /// The lines at fault. One that is repeated counts once.
    places: FxHashSet<Place>,
    /// Names whose definition is at fault.
    lost: FxHashSet<String>,
    /// Whether an error has left the addresses after it meaningless.
    position_lost: bool,
}

impl Errors {
    /// Records an error, unless it follows from an earlier one.
    pub fn add(&mut self, site: &Site, problem: Problem) {
        let is_consequence = match &problem {
            Problem::Undefined(name) | Problem::NotYetDefined(name) => self.is_lost(name),
            Problem::Overlap(_) | Problem::TooLarge => self.position_lost,
            _ => false,
        };
        self.position_lost |= problem == Problem::TooLarge;
        let place = site.place();
        if is_consequence || !self.places.insert(place.clone()) {
            return;
        }
        let cause = match site.call {
            Some(_) => Problem::InMacro(Box::new(problem), site.written.clone()),
            None => problem,
        };
        self.found.push(Diagnostic {
            path: Some(place.path().to_owned()).filter(|path| !path.is_empty()),
            line: place.line(),
            cause,
        });
    }

    /// Takes an outcome of the second pass, in which it is no error to wait for the linker.
    pub fn check<T>(&mut self, site: &Site, outcome: Result<T, Problem>) -> Option<T> {
        match outcome {
            Ok(value) => return Some(value),
            Err(Problem::Unplaced) => {}
            Err(problem) => self.add(site, problem),
        }
        None
    }

    /// Notes that an error, which has been added, has cost `name` its definition.
    pub fn lose(&mut self, name: &str) {
        self.lost.insert(name.to_owned());
    }

    pub fn is_lost(&self, name: &str) -> bool {
        self.lost.contains(name)
    }

    /// Notes that an error, which has been added, has cost the program its place.
    pub fn lose_position(&mut self) {
        self.position_lost = true;
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.found.len() > AssemblyError::MAX_DIAGNOSTICS
    }

    pub fn into_result(self) -> Result<(), AssemblyError> {
        AssemblyError::new(self.found).map_or(Ok(()), Err)
    }

    /// Runs a step that gives nothing only if it has added an error.
    pub fn gather<T>(step: impl FnOnce(&mut Self) -> Option<T>) -> Result<T, AssemblyError> {
        let mut errors = Self::default();
        let outcome = step(&mut errors);
        errors.into_result()?;
        Ok(outcome.expect("there is an outcome unless there are errors"))
    }
}
