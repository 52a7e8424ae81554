//! Block layout: puts a routine's blocks in a line, and turns short jumps into skips.

use std::collections::HashSet;

use super::code::Skip::Skp;
use super::code::{Instruction, Label, Line, Place};
use super::jumps;
use super::pattern::Exit;
use super::routine::Routine;
use crate::backend::{Edge, improve_order, order_blocks};
use crate::ir::{BlockId, FunctionId};
use crate::source::Span;

/// The calls in a profiled run from which a better order is searched for.
const WARM: f64 = 10.0;

/// One word of a finished routine.
#[derive(Clone, Debug)]
pub struct Statement {
    pub labels: Vec<Label>,
    pub instruction: Instruction,
    pub span: Span,
    /// The estimated number of times that the statement runs in the whole program.
    pub runs: f64,
}

impl Statement {
    fn jump_target(&self) -> Option<Label> {
        match self.instruction {
            Instruction::Jmp(Place::At(word)) => word.label,
            _ => None,
        }
    }
}

pub fn run(routine: &Routine, id: FunctionId, calls: f64) -> Vec<Statement> {
    let mut statements = lay_out(routine, id, calls);
    drop_unused(&mut statements);
    // The jump around a second arm goes first, which can leave the first arm one instruction long.
    for shorten in [skip_second_arm, skip_only_arm] {
        let mut shorter = Vec::with_capacity(statements.len());
        let mut position = 0;
        while position < statements.len() {
            let follows_skip = shorter
                .last()
                .is_some_and(|last: &Statement| last.instruction.may_skip());
            let replacement = match &statements[position..] {
                [first, jump, arm, after, ..] if !follows_skip && jump.labels.is_empty() => {
                    shorten(first, jump, arm, after)
                }
                _ => None,
            };
            let instruction = replacement.unwrap_or(statements[position].instruction);
            shorter.push(Statement {
                instruction,
                ..statements[position].clone()
            });
            position += if replacement.is_some() { 2 } else { 1 };
        }
        statements = shorter;
        drop_unused(&mut statements);
    }
    statements
}

/// `MOV 0,1; JMP L; arm; L:` becomes `MOV 0,1,SKP; arm`.
fn skip_second_arm(
    first: &Statement,
    jump: &Statement,
    _: &Statement,
    after: &Statement,
) -> Option<Instruction> {
    match first.instruction {
        Instruction::Alc(alc)
            if alc.skip.is_none() && after.labels.contains(&jump.jump_target()?) =>
        {
            Some(alc.skip(Skp).into())
        }
        _ => None,
    }
}

/// `test; JMP L; arm; L:` becomes the opposite test and `arm`. So it does if `JMP L` follows too.
fn skip_only_arm(
    test: &Statement,
    jump: &Statement,
    _: &Statement,
    after: &Statement,
) -> Option<Instruction> {
    let target = jump.jump_target()?;
    let goes_there = after.labels.contains(&target) || after.jump_target() == Some(target);
    test.instruction.inverted().filter(|_| goes_there)
}

/// What is saved if each block directly follows another.
///
/// A skip that is taken costs as much as a jump, so a branch loses nothing by which way it falls.
/// It only needs one of its targets next, or the rarer way pays for a second jump.
fn edges(routine: &Routine) -> Vec<Edge> {
    let flow = routine.flow();
    let mut edges = Vec::new();
    // Of two equal arms the first follows the test and the second runs into the join, so that both
    // stay in line, where their jumps are short.
    let lateness = |block| flow.position(block).unwrap_or(0) as f64 * 1e-9;
    for &from in &flow.order {
        let block = &routine.blocks[from];
        match block.exit {
            Exit::Jump(to) => edges.push(Edge {
                from,
                to,
                weight: block.weight * (1.0 + lateness(from)),
            }),
            Exit::Branch { skipped, otherwise } => {
                let rarer = routine.blocks[skipped]
                    .weight
                    .min(routine.blocks[otherwise].weight)
                    .min(block.weight / 2.0);
                let can_invert = block
                    .code
                    .last()
                    .is_some_and(|test| test.instruction.inverted().is_some());
                for to in [skipped, otherwise] {
                    let arm = &routine.blocks[to];
                    let preference = match (flow.predecessors[to].len(), arm.code.len(), arm.exit) {
                        _ if to == otherwise && !can_invert => 0.1,
                        (_, 1, Exit::Leave) => 0.1,
                        (1, 1, Exit::Jump(_)) => 0.99,
                        (1, ..) => 0.9 + 0.05 * (arm.weight / block.weight).min(1.0),
                        _ => 0.8,
                    };
                    edges.push(Edge {
                        from,
                        to,
                        weight: rarer * (preference - lateness(to)),
                    });
                }
            }
            Exit::Leave => {}
        }
    }
    edges
}

fn lay_out(routine: &Routine, id: FunctionId, calls: f64) -> Vec<Statement> {
    let edges = edges(routine);
    let mut order = order_blocks(routine.blocks.len(), &edges);
    if calls >= WARM && routine.blocks.values().any(|block| block.skips.is_some()) {
        let edges = Vec::from_iter(edges.iter().map(|edge| (edge.from, edge.to)));
        improve_order(&mut order, &edges, |order| jumps::cycles(routine, order));
    }
    let mut statements = Vec::new();
    let mut labels = vec![Label::Function(id)];
    for (position, &current) in order.iter().enumerate() {
        let (block, next) = (&routine.blocks[current], order.get(position + 1).copied());
        // A jump to a return may as well be that return.
        let go_to = |target: BlockId| match (
            &routine.blocks[target].code[..],
            routine.blocks[target].exit,
        ) {
            (&[leave], Exit::Leave) => leave.instruction,
            _ => Instruction::jump(Label::Block(id, target)),
        };
        let mut code = block.code.clone();
        let mut targets = match block.exit {
            Exit::Jump(target) => vec![target],
            Exit::Branch { skipped, otherwise } => {
                let is_better_inverted = next == Some(otherwise)
                    || next != Some(skipped)
                        && block.skips.map_or(
                            routine.blocks[skipped].weight > routine.blocks[otherwise].weight,
                            |skips| skips > 0.5,
                        );
                match code
                    .last_mut()
                    .and_then(|test| Some((test.instruction.inverted()?, test)))
                {
                    Some((inverted, test)) if is_better_inverted => {
                        test.instruction = inverted;
                        vec![skipped, otherwise]
                    }
                    _ => vec![otherwise, skipped],
                }
            }
            Exit::Leave => Vec::new(),
        };
        targets.pop_if(|last| Some(*last) == next);
        code.extend(targets.into_iter().map(|target| Line {
            instruction: go_to(target),
            span: block.span,
        }));

        labels.push(Label::Block(id, current));
        for Line { instruction, span } in code {
            statements.push(Statement {
                labels: std::mem::take(&mut labels),
                instruction,
                span,
                runs: calls * block.weight,
            });
        }
    }
    statements
}

/// Drops labels to which nothing jumps, and then code that nothing reaches.
fn drop_unused(statements: &mut Vec<Statement>) {
    let targets: HashSet<Label> = statements
        .iter()
        .filter_map(Statement::jump_target)
        .collect();
    let (mut is_reached, mut is_next_reached) = (true, false);
    statements.retain_mut(|statement| {
        statement
            .labels
            .retain(|label| targets.contains(label) || matches!(label, Label::Function(_)));
        let runs = is_reached || !statement.labels.is_empty();
        is_reached =
            is_next_reached || runs && !matches!(statement.instruction, Instruction::Jmp(_));
        is_next_reached = runs && statement.instruction.may_skip();
        runs
    });
}
