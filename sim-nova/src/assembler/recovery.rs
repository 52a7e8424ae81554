//! The errors of a pass, and which of them only follow from others.

use std::collections::{HashMap, HashSet};
use std::mem::discriminant;

use super::error::{AssemblyError, Cause, Diagnostic};

#[derive(Default)]
pub(super) struct Errors {
    found: Vec<Diagnostic>,
    /// Names whose definition is at fault, or was skipped because of a fault.
    lost: HashSet<String>,
    /// For a name defined by another that has no value, that other name.
    waiting: HashMap<String, String>,
    /// The latest error of placement, until a word is placed without one.
    misplacement: Option<Cause>,
    /// A `.LOC` has failed, so addresses mean nothing.
    pub location_lost: bool,
    /// The last `.RDX` has failed, so digits cannot be judged.
    pub radix_lost: bool,
    is_unsettled: bool,
}

impl Errors {
    pub fn add(&mut self, line: usize, cause: Cause) {
        match &cause {
            Cause::Number(..) if self.radix_lost => return,
            // It may be a label without its colon.
            Cause::UnknownInstruction(name) => self.lose(name.clone()),
            // A run of misplaced words is one mistake.
            Cause::Overlap(..)
            | Cause::BelowOrigin
            | Cause::BeyondMemory
            | Cause::BeyondPageZero => {
                let before = self.misplacement.replace(cause.clone());
                if before.is_some_and(|before| discriminant(&before) == discriminant(&cause)) {
                    return;
                }
            }
            _ => {}
        }
        self.found.push(Diagnostic::new(line, cause));
    }

    pub fn add_unsettled(&mut self, error: Diagnostic) {
        self.found
            .retain(|found| !matches!(found.cause, Cause::NoValue(_)));
        self.found.push(error);
        self.is_unsettled = true;
    }

    pub fn note_good_placement(&mut self) {
        self.misplacement = None;
    }

    pub fn lose(&mut self, name: String) {
        self.lost.insert(name);
    }

    pub fn note_failed_definition(&mut self, name: String, cause: &Cause) {
        match cause {
            Cause::NoValue(other) => _ = self.waiting.insert(name, other.clone()),
            _ => self.lose(name),
        }
    }

    pub fn into_result(mut self) -> Result<(), AssemblyError> {
        let mut found = std::mem::take(&mut self.found);
        let first = found.first().cloned();
        found.retain(|error| !self.is_consequence(&error.cause));
        // A condition on a name that it defines is its own consequence.
        if found.is_empty() {
            found.extend(first);
        }
        AssemblyError::new(found).map_or(Ok(()), Err)
    }

    fn is_consequence(&mut self, cause: &Cause) -> bool {
        match cause {
            Cause::Undefined(name) => self.lost.contains(name),
            Cause::NoValue(name) => self.leads_to_lost(name),
            _ => cause.depends_on_placement() && (self.location_lost || self.is_unsettled),
        }
    }

    /// Follows the definitions that `name` waits for. They are then lost too, so that a circle of
    /// them is reported once.
    fn leads_to_lost(&mut self, name: &str) -> bool {
        let mut chain = HashSet::new();
        let mut next = Some(name);
        while let Some(link) = next
            && !self.lost.contains(link)
            && chain.insert(link.to_owned())
        {
            next = self.waiting.get(link).map(String::as_str);
        }
        let is_lost = next.is_some_and(|link| self.lost.contains(link));
        self.lost.extend(chain);
        is_lost
    }
}
