//! Patterns: each is tested in turn, from the outside in, and then its variables are bound.

use super::Lowerer;
use super::control::Comparison;
use super::place::Place;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::layout::{Form, Layout, Shape};
use crate::front::tree::{Arm, ExprId, LocalId, PatternId, PatternKind};
use crate::ir::Condition::{Equal, GreaterOrEqual, LessOrEqual};
use crate::ir::Operand::{self, Const};
use crate::ir::{BinaryOp, BlockId, Terminator};

/// The most ways in which the `|`s of one pattern may bind its variables.
const MAX_WAYS: usize = 256;

/// One alternative for each `|` that binds variables. Each such way is lowered by itself, since a
/// guard is tried for each.
type Way = Vec<PatternId>;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn match_arms(
        &mut self,
        subject: ExprId,
        arms: &[Arm],
        result: Place,
    ) -> Result<()> {
        let patterns = Vec::from_iter(arms.iter().map(|arm| arm.pattern));
        let (place, after) = (self.subject(subject, &patterns)?, self.ir.block());
        for (position, arm) in arms.iter().enumerate() {
            let next_arm = self.ir.block();
            // Whatever reaches the last arm matches it.
            let is_sure = position + 1 == arms.len();
            self.at(arm.body, |this| {
                let scope = this.open_scope();
                this.attempt(place, (arm.pattern, arm.guard), is_sure, next_arm)?;
                this.mark_statement(arm.body);
                this.evaluate_into(arm.body, result)?;
                this.close_scope(scope);
                this.ir.terminate(Terminator::Jump(after), next_arm);
                Ok(())
            })?;
        }
        self.ir.terminate(Terminator::Unreachable, after);
        Ok(())
    }

    /// Goes on with the variables bound if the pattern matches, and to `otherwise` if not.
    pub(super) fn require_match(
        &mut self,
        subject: ExprId,
        pattern: PatternId,
        otherwise: BlockId,
    ) -> Result<()> {
        let place = self.subject(subject, &[pattern])?;
        self.attempt(place, (pattern, None), false, otherwise)
    }

    pub(super) fn destructure(&mut self, subject: ExprId, pattern: PatternId) -> Result<()> {
        let (place, never) = (self.subject(subject, &[pattern])?, self.ir.block());
        self.attempt(place, (pattern, None), true, never)
    }

    /// Where the value to be matched is. A scalar is read once.
    fn subject(&mut self, id: ExprId, patterns: &[PatternId]) -> Result<Place> {
        if self.shape(id) == Shape::Aggregate {
            self.place(id)
        } else if patterns.iter().any(|&pattern| self.body.borrows(pattern)) {
            self.memory(id).map(Place::Memory)
        } else {
            self.value(id).map(Place::Value)
        }
    }

    fn attempt(
        &mut self,
        place: Place,
        (pattern, guard): (PatternId, Option<ExprId>),
        is_sure: bool,
        otherwise: BlockId,
    ) -> Result<()> {
        let mut ways = self.ways(pattern)?;
        let last = ways.pop().expect("a pattern has a way");
        let try_way = |this: &mut Self, way: &Way, is_sure: bool, otherwise| {
            if !is_sure {
                this.test_any(place, pattern, way, otherwise)?;
            }
            this.bind_all(place, pattern, way)?;
            for local in this.variables_of(pattern) {
                this.reveal(local);
            }
            if guard.is_some() {
                this.note_position();
            }
            guard.map_or(Ok(()), |guard| this.require(guard, true, otherwise))
        };
        if ways.is_empty() {
            return try_way(self, &last, is_sure, otherwise);
        }
        for local in self.variables_of(pattern) {
            self.home(local)?;
        }
        let matched = self.ir.block();
        for way in &ways {
            let next = self.ir.block();
            try_way(self, way, false, next)?;
            self.ir.terminate(Terminator::Jump(matched), next);
        }
        try_way(self, &last, is_sure, otherwise)?;
        self.ir.enter(matched);
        Ok(())
    }

    fn variables_of(&self, pattern: PatternId) -> Vec<LocalId> {
        let kind = &self.body.patterns[pattern].kind;
        let mut locals = Vec::from_iter(
            kind.parts()
                .into_iter()
                .flat_map(|part| self.variables_of(part)),
        );
        if let PatternKind::Binding { local, .. } = kind {
            locals.push(*local);
        }
        locals
    }

    fn ways(&self, pattern: PatternId) -> Result<Vec<Way>> {
        let mut ways = vec![Way::new()];
        match &self.body.patterns[pattern].kind {
            PatternKind::Or(_) if self.variables_of(pattern).is_empty() => {}
            PatternKind::Or(cases) => {
                ways.clear();
                for &case in cases {
                    ways.extend(
                        self.ways(case)?
                            .into_iter()
                            .map(|way| [way, vec![case]].concat()),
                    );
                }
            }
            kind => {
                for part in kind.parts() {
                    let inner = self.ways(part)?;
                    let pairs = ways
                        .iter()
                        .flat_map(|way| inner.iter().map(move |it| [&way[..], it].concat()));
                    ways = pairs.take(MAX_WAYS + 1).collect();
                }
            }
        }
        if ways.len() > MAX_WAYS {
            let message = format!("this pattern binds its variables in more than {MAX_WAYS} ways");
            return Err(Diagnostic::new(self.body.patterns[pattern].span, message));
        }
        Ok(ways)
    }

    /// The alternatives of a pattern that this way takes.
    fn cases(&self, pattern: PatternId, way: &Way) -> Vec<PatternId> {
        match &self.body.patterns[pattern].kind {
            PatternKind::Or(cases) => match cases.iter().find(|case| way.contains(case)) {
                Some(&chosen) => self.cases(chosen, way),
                None => cases
                    .iter()
                    .flat_map(|&case| self.cases(case, way))
                    .collect(),
            },
            _ => vec![pattern],
        }
    }

    fn test_any(
        &mut self,
        place: Place,
        pattern: PatternId,
        way: &Way,
        otherwise: BlockId,
    ) -> Result<()> {
        if let PatternKind::Binding {
            inner: Some(inner), ..
        } = self.body.patterns[pattern].kind
        {
            return self.test_any(place, inner, way, otherwise);
        }
        let matched = self.ir.block();
        for case in self.cases(pattern, way) {
            let next = self.ir.block();
            self.test_one(place, case, way, next)?;
            self.ir.terminate(Terminator::Jump(matched), next);
        }
        self.ir.terminate(Terminator::Jump(otherwise), matched);
        Ok(())
    }

    fn test_one(
        &mut self,
        place: Place,
        id: PatternId,
        way: &Way,
        otherwise: BlockId,
    ) -> Result<()> {
        let (pattern, layout) = (&self.body.patterns[id], &*self.prepared.patterns[id]);
        let index = self.index_type();
        match (&pattern.kind, place) {
            (PatternKind::Wild | PatternKind::Binding { inner: None, .. }, _) => return Ok(()),
            (PatternKind::Or(_) | PatternKind::Binding { .. }, _) => {
                return self.test_any(place, id, way, otherwise);
            }
            _ => self.ir.span = pattern.span,
        }
        match (&pattern.kind, place) {
            (&PatternKind::Range(low, high), _) => {
                self.test_range(place, layout, (low, high), otherwise)?;
            }
            (PatternKind::Fields(Some(variant), _), _) => {
                let tag = self.tag(place, layout);
                self.ir
                    .unless((Equal, index, tag, Const(variant.tag)), otherwise);
            }
            (
                PatternKind::Sequence {
                    before,
                    rest,
                    after,
                },
                Place::Slice(_, length),
            ) => {
                let condition = if rest.is_some() {
                    GreaterOrEqual
                } else {
                    Equal
                };
                let count = Const(index.wrap((before.len() + after.len()) as i64));
                self.ir.unless((condition, index, length, count), otherwise);
            }
            _ => {}
        }
        for (part, place) in self.parts(place, id)? {
            self.test_one(place, part, way, otherwise)?;
        }
        Ok(())
    }

    fn test_range(
        &mut self,
        place: Place,
        layout: &Layout,
        (low, high): (Option<i128>, Option<i128>),
        otherwise: BlockId,
    ) -> Result<()> {
        let (numeric, value) = (self.numeric_of(layout), self.read(place, layout).words());
        let whole = numeric.integer.range();
        let (low, high) = (low.unwrap_or(whole.low), high.unwrap_or(whole.high));
        if let Some(outside) = [low, high]
            .into_iter()
            .find(|&end| !numeric.integer.holds(end))
        {
            let message = format!("{outside} is out of range for `{}`", numeric.integer);
            return Err(Diagnostic::new(self.ir.span, message));
        }
        let tests = [
            (Equal, low, low == high),
            (GreaterOrEqual, low, low != high && low > whole.low),
            (LessOrEqual, high, low != high && high < whole.high),
        ];
        for (condition, end, _) in tests.into_iter().filter(|&(.., is_needed)| is_needed) {
            let end = self
                .fitted(end, numeric, self.ir.span)
                .iter()
                .map(|&word| Const(word))
                .collect();
            self.branch(
                Comparison::new(condition, numeric.types, value, end),
                otherwise,
            );
        }
        Ok(())
    }

    fn bind_all(&mut self, place: Place, id: PatternId, way: &Way) -> Result<()> {
        let layout = &*self.prepared.patterns[id];
        match self.body.patterns[id].kind {
            _ if self.variables_of(id).is_empty() => return Ok(()),
            PatternKind::Or(_) => return self.bind_all(place, self.cases(id, way)[0], way),
            PatternKind::Binding {
                local,
                is_reference: true,
                ..
            } => {
                let reference = self.address(place, layout)?;
                self.bind(local, reference)?;
            }
            PatternKind::Binding { local, .. } if layout.shape == Shape::Aggregate => {
                let home = self.home(local)?;
                self.transfer_value(place, home, layout);
            }
            PatternKind::Binding { local, .. } => {
                let value = self.read(place, layout);
                self.bind(local, value)?;
            }
            _ => {}
        }
        for (part, place) in self.parts(place, id)? {
            self.bind_all(place, part, way)?;
        }
        Ok(())
    }

    /// The patterns within one, each with the place that it is matched against.
    fn parts(&mut self, place: Place, id: PatternId) -> Result<Vec<(PatternId, Place)>> {
        let layout: &'a Layout = &self.prepared.patterns[id];
        Ok(match &self.body.patterns[id].kind {
            PatternKind::Binding {
                inner: Some(inner), ..
            } => vec![(*inner, place)],
            PatternKind::Deref(inner) => {
                let reference = self.read(place, layout);
                vec![(*inner, self.behind(reference))]
            }
            PatternKind::Fields(variant, fields) => {
                let variant = variant.map_or(0, |variant| variant.position);
                let part = |&(at, field)| (field, self.part(place, layout, variant, at));
                fields.iter().map(part).collect()
            }
            PatternKind::Sequence {
                before,
                rest,
                after,
            } => {
                let (Form::Array(element, _) | Form::Slice(element)) = &layout.form else {
                    unreachable!("checked to be an array or a slice")
                };
                let (start, length) = self.extent(place, layout)?;
                let mut parts = Vec::new();
                for (at, &part) in (0..).zip(before) {
                    parts.push((
                        part,
                        Place::Memory(self.element(start, Const(at), element.words)),
                    ));
                }
                if let Some(rest) = *rest {
                    let first = self.element(start, Const(before.len() as i64), element.words);
                    parts.push(match place {
                        Place::Slice(..) => (
                            rest,
                            Place::Slice(first, self.less(length, before.len() + after.len())),
                        ),
                        _ => (rest, Place::Memory(first)),
                    });
                }
                for (at, &part) in after.iter().enumerate() {
                    let index = self.less(length, after.len() - at);
                    parts.push((
                        part,
                        Place::Memory(self.element(start, index, element.words)),
                    ));
                }
                parts
            }
            _ => Vec::new(),
        })
    }

    fn less(&mut self, length: Operand, count: usize) -> Operand {
        match length {
            Const(length) => Const(length - count as i64),
            _ => self.ir.binary(
                BinaryOp::Subtract,
                self.index_type(),
                length,
                Const(count as i64),
            ),
        }
    }
}
