//! If-conversion: a body with forward branches, as a line of steps that each have a guard.

use std::collections::BTreeMap;

use super::{Obstacle, Setting};
use crate::fortran::tree::{Action, Advice, Callee, Expr, Kind, Label, Reference, Statement};

/// The trips in which some steps run.
pub type Guard = usize;
pub const ALWAYS: Guard = 0;

pub enum Step<'t> {
    Assign {
        guard: Guard,
        target: &'t Reference,
        value: &'t Expr,
    },
    /// Divides the trips of `guard` in two.
    Test {
        guard: Guard,
        condition: &'t Expr,
        then: Guard,
        otherwise: Guard,
    },
    Join {
        from: Vec<Guard>,
        to: Guard,
    },
}

struct Flattener<'t> {
    setting: Setting<'t>,
    steps: Vec<Step<'t>>,
    /// Absent where no trip comes.
    current: Option<Guard>,
    guards: usize,
    /// The guards that have jumped to each label ahead.
    jumped: BTreeMap<Label, Vec<Guard>>,
    /// How many guards wait in all, there and for the rest of an `IF`.
    waiting: usize,
}

pub fn flatten<'t>(setting: Setting<'t>, body: &'t [Statement]) -> Result<Vec<Step<'t>>, Obstacle> {
    let mut flattener = Flattener {
        setting,
        steps: Vec::new(),
        current: Some(ALWAYS),
        guards: 0,
        jumped: BTreeMap::new(),
        waiting: 0,
    };
    if has_loop(body) {
        return Err("it is not an inner loop".into());
    }
    flattener.statements(body)?;
    match flattener.waiting {
        0 => Ok(flattener.steps),
        _ => Err("a GO TO leaves it".into()),
    }
}

/// A list's implied loops do not count, since its input or output is the better reason to give.
fn has_loop(statements: &[Statement]) -> bool {
    statements.iter().any(|statement| match &statement.action {
        Action::Do(inner) => inner.advice != Advice::Implied,
        Action::If(_, then, otherwise) => has_loop(then) || has_loop(otherwise),
        _ => false,
    })
}

impl<'t> Flattener<'t> {
    fn statements(&mut self, statements: &'t [Statement]) -> Result<(), Obstacle> {
        statements.iter().try_for_each(|statement| {
            let line = self.setting.sources.line_number(statement.span);
            self.action(&statement.action)
                .map_err(|what| format!("{what} at line {line}"))?;
            match (&statement.action, self.current) {
                (Action::If(condition, then, otherwise), Some(guard)) => {
                    self.conditional(guard, condition, then, otherwise)
                }
                (Action::If(..), None) => Err(format!("no trip reaches line {line}")),
                _ => Ok(()),
            }
        })
    }

    fn action(&mut self, action: &'t Action) -> Result<(), &'static str> {
        match action {
            Action::Assign(target, value) => {
                self.steps.extend(self.current.map(|guard| Step::Assign {
                    guard,
                    target,
                    value,
                }));
            }
            Action::Label(label) => {
                let arrivals = self.jumped.remove(label).unwrap_or_default();
                if self
                    .setting
                    .unit
                    .jumps
                    .get(label)
                    .is_some_and(|&all| all > arrivals.len())
                {
                    return Err("a GO TO from outside it, or from further on, leads to the label");
                }
                self.join(arrivals);
            }
            Action::GoTo(label) => {
                let guard = self.park();
                self.jumped.entry(*label).or_default().extend(guard);
            }
            Action::If(..) => {}
            Action::Evaluate(Expr {
                kind: Kind::Call(call),
                ..
            }) if let Callee::Request(_) = call.callee => {
                return Err("it has input, output or a STOP");
            }
            Action::Evaluate(_) => return Err("it has a CALL"),
            Action::Return(_) => return Err("it has a RETURN"),
            Action::Switch(..) | Action::Fault(_) | Action::Do(_) => {
                return Err("it has a branch of several ways");
            }
        }
        Ok(())
    }

    fn conditional(
        &mut self,
        guard: Guard,
        condition: &'t Expr,
        first: &'t [Statement],
        second: &'t [Statement],
    ) -> Result<(), Obstacle> {
        let [then, otherwise] = [(); 2].map(|()| self.new_guard());
        self.steps.push(Step::Test {
            guard,
            condition,
            then,
            otherwise,
        });
        (self.current, self.waiting) = (Some(then), self.waiting + 1);
        self.statements(first)?;
        let after_first = self.park();
        (self.current, self.waiting) = (Some(otherwise), self.waiting - 1);
        self.statements(second)?;
        self.join(after_first.into_iter().collect());
        Ok(())
    }

    /// Sets the current trips aside.
    fn park(&mut self) -> Option<Guard> {
        self.current.take().inspect(|_| self.waiting += 1)
    }

    fn join(&mut self, mut from: Vec<Guard>) {
        if from.is_empty() {
            return;
        }
        self.waiting -= from.len();
        from.extend(self.current);
        let to = if self.waiting == 0 {
            ALWAYS
        } else {
            self.new_guard()
        };
        self.steps.push(Step::Join { from, to });
        self.current = Some(to);
    }

    fn new_guard(&mut self) -> Guard {
        self.guards += 1;
        self.guards
    }
}
