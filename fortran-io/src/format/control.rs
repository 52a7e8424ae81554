//! Format control: the walk through a format's groups, and reversion (13.3).

use std::sync::Arc;

use super::{Format, Step};

/// A place in a format.
pub(crate) struct Control {
    format: Arc<Format>,
    next: usize,
    /// The groups that are open, with the innermost last.
    groups: Vec<Group>,
}

struct Group {
    first: usize,
    passes_left: usize,
}

impl Control {
    pub fn new(format: Arc<Format>) -> Self {
        Self {
            format,
            next: 0,
            groups: Vec::new(),
        }
    }

    /// The step in hand. It stays so until it is passed, so one that waits can be tried again.
    pub fn step(&self) -> &Step {
        &self.format.steps[self.next]
    }

    /// Whether reversion leads to a descriptor for another item.
    pub fn can_revert(&self) -> bool {
        self.format.reversion.is_some()
    }

    pub fn pass(&mut self) {
        let following = self.next + 1;
        self.next = match *self.step() {
            Step::Open(times) => {
                self.groups.push(Group {
                    first: following,
                    passes_left: times - 1,
                });
                following
            }
            Step::Close => match self.groups.last_mut() {
                Some(group) if group.passes_left > 0 => {
                    group.passes_left -= 1;
                    group.first
                }
                _ => {
                    self.groups.pop();
                    following
                }
            },
            Step::End => self.format.reversion.unwrap_or(self.next),
            _ => following,
        };
    }
}
