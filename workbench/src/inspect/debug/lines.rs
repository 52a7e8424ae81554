//! Stepping by source line, in a debug build.

use std::sync::Arc;

use ironmate_compiler::{LineEntry, SourceLine};

/// A run to the start of a later line.
pub(super) struct LineSteps {
    left: usize,
    /// If calls are passed over, the depth of those that are not.
    deepest: Option<usize>,
    /// The depth of calls and the line that the current step began at.
    from: (usize, Option<Arc<SourceLine>>),
    /// The statements of that line that have been met. To meet one again is to have gone round.
    passed: Vec<u32>,
}

impl LineSteps {
    /// So many steps, from an instruction at this depth of calls.
    pub fn new(count: usize, depth: usize, start: Option<&LineEntry>, enters_calls: bool) -> Self {
        // The code that enters a function has that function's line, but is not yet on it.
        let start = start.filter(|entry| entry.is_statement);
        Self {
            left: count,
            deepest: (!enters_calls).then_some(depth),
            from: (depth, start.and_then(|entry| entry.source.clone())),
            passed: Vec::from_iter(start.map(|entry| entry.address)),
        }
    }

    /// Whether the run is over, now that `next` is to be executed at this depth.
    pub fn end_at(&mut self, depth: usize, next: Option<&LineEntry>) -> bool {
        match &mut self.deepest {
            Some(deepest) if depth > *deepest => return false,
            Some(deepest) => *deepest = depth,
            None => {}
        }
        let Some(statement) = next.filter(|entry| entry.is_statement) else {
            return false;
        };
        let here = (depth, statement.source.clone());
        if here == self.from && !self.passed.contains(&statement.address) {
            self.passed.push(statement.address);
            return false;
        }
        (self.from, self.passed) = (here, vec![statement.address]);
        self.left = self.left.saturating_sub(1);
        self.left == 0
    }
}
