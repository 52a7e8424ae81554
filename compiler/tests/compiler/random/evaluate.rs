//! What a generated program does, worked out with no help from the compiler.

use std::rc::Rc;

use crate::random::tree::{Access, Arm, Expr, Node, Place, Program, Step, Variable, Verdict};
use crate::random::types::{Type, Words};

/// A program that takes more steps than this is too slow to be a test.
const MOST_STEPS: u32 = 20_000;

/// The result of `main`, and what was printed.
#[derive(Debug, PartialEq, Eq)]
pub struct Outcome {
    pub result: i64,
    pub console: String,
}

/// Runs a program until a run goes through with no attempt failing.
pub fn settle(program: &Program) -> Option<Outcome> {
    loop {
        let mut run = Run {
            program,
            objects: Vec::new(),
            scope: Vec::new(),
            console: String::new(),
            steps: 0,
            has_failed: false,
        };
        for (variable, value) in &program.statics {
            let value = run.value(value).ok()?;
            run.bind(variable, value);
        }
        let result = run.call(program.functions.len() - 1, &[]).ok()?;
        if !run.has_failed {
            return Some(Outcome {
                result: result[0] as i64,
                console: run.console,
            });
        }
    }
}

enum Jump {
    Break(usize),
    Continue(usize),
    Return(Words),
    Failure,
    TooSlow,
}

type Flow<T = Words> = Result<T, Jump>;

struct Run<'p> {
    program: &'p Program,
    objects: Vec<Words>,
    /// Each variable's number, object, and offset there. The innermost is last.
    scope: Vec<(usize, usize, usize)>,
    console: String,
    steps: u32,
    has_failed: bool,
}

impl Run<'_> {
    /// A reference is an object and an offset.
    fn bind(&mut self, variable: &Variable, value: Words) {
        if variable.access == Access::Reference {
            self.scope
                .push((variable.number, value[0] as usize, value[1] as usize));
        } else {
            self.scope.push((variable.number, self.objects.len(), 0));
            self.objects.push(value);
        }
    }

    fn scoped<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> T {
        let (variables, objects) = (self.scope.len(), self.objects.len());
        let result = action(self);
        self.scope.truncate(variables);
        self.objects.truncate(objects);
        result
    }

    fn locate(&mut self, place: &Place) -> Flow<(usize, std::ops::Range<usize>)> {
        let binding = self
            .scope
            .iter()
            .rfind(|binding| binding.0 == place.root.number);
        let &(_, object, mut offset) = binding.expect("a variable is in scope");
        let mut ty = &place.root.ty;
        for step in &place.path {
            match (step, ty) {
                (&Step::Field(number), Type::Struct(_, fields)) => {
                    offset += fields[..number].iter().map(Type::words).sum::<usize>();
                    ty = &fields[number];
                }
                (Step::Index(index), Type::Table(element, _)) => {
                    offset += self.value(index)?[0] as usize * element.words();
                    ty = element;
                }
                _ => unreachable!("a step suits its type"),
            }
        }
        let words = if *ty == Type::Vector {
            self.objects[object].len()
        } else {
            ty.words()
        };
        Ok((object, offset..offset + words))
    }

    fn values(&mut self, nodes: &[Node]) -> Flow<Vec<Words>> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    fn holds(&mut self, condition: &Node) -> Flow<bool> {
        Ok(self.value(condition)?[0] != 0)
    }

    fn call(&mut self, number: usize, arguments: &[Node]) -> Flow {
        let function = &self.program.functions[number];
        let arguments = self.values(arguments)?;
        self.scoped(|run| {
            for (parameter, argument) in function.parameters.iter().zip(arguments) {
                run.bind(parameter, argument);
            }
            match run.value(&function.body) {
                Err(Jump::Return(result)) => Ok(result),
                other => other,
            }
        })
    }

    /// Runs a loop's body once, and returns whether the loop goes on.
    fn trip(&mut self, label: usize, body: &Node) -> Flow<bool> {
        match self.value(body) {
            Err(Jump::Break(target)) if target == label => Ok(false),
            Err(Jump::Continue(target)) if target == label => Ok(true),
            other => other.map(|_| true),
        }
    }

    fn choose(&mut self, value: &Node, arms: &[Arm], otherwise: &Node) -> Flow {
        let value = self.value(value)?[0];
        for arm in arms {
            if arm
                .patterns
                .iter()
                .any(|&(low, high)| (low..=high).contains(&value))
                && arm
                    .guard
                    .as_ref()
                    .map_or(Ok(true), |guard| self.holds(guard))?
            {
                return self.value(&arm.body);
            }
        }
        self.value(otherwise)
    }

    fn value(&mut self, node: &Node) -> Flow {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return Err(Jump::TooSlow);
        }
        match &**node {
            Expr::Read(place) => {
                let (object, words) = self.locate(place)?;
                Ok(self.objects[object][words].to_vec())
            }
            Expr::Borrow(place) => {
                let (object, words) = self.locate(place)?;
                Ok(vec![object as i128, words.start as i128])
            }
            Expr::Apply(operator, operands) => {
                (operator.meaning)(&self.values(operands)?).ok_or(Jump::Failure)
            }
            Expr::Attempt(bold, safe, verdict) => {
                if verdict.get() != Verdict::Failed {
                    verdict.set(Verdict::Sound);
                    match self.value(bold) {
                        Err(Jump::Failure) => {
                            verdict.set(Verdict::Failed);
                            self.program.mistakes.borrow_mut().push(Rc::clone(node));
                        }
                        other => return other,
                    }
                    self.has_failed = true;
                }
                self.value(safe)
            }
            Expr::Optional(is_on, statement) if is_on.get() => self.value(statement),
            Expr::Optional(..) => Ok(Vec::new()),
            Expr::Lazy(is_and, left, right) => match self.holds(left)? {
                left if left == *is_and => self.value(right),
                left => Ok(vec![left.into()]),
            },
            Expr::Block(statements, value) => self.scoped(|run| {
                run.values(statements)?;
                value
                    .as_ref()
                    .map_or(Ok(Vec::new()), |value| run.value(value))
            }),
            Expr::If(condition, then, otherwise) => {
                let chosen = if self.holds(condition)? {
                    then
                } else {
                    otherwise
                };
                self.value(chosen)
            }
            Expr::Match(value, arms, otherwise) => self.choose(value, arms, otherwise),
            Expr::Call(number, arguments) => self.call(*number, arguments),
            statement => self.execute(statement).map(|()| Vec::new()),
        }
    }

    fn execute(&mut self, statement: &Expr) -> Flow<()> {
        match statement {
            Expr::Update(operator, place, operands) => {
                let mut operands = self.values(operands)?;
                let (object, words) = self.locate(place)?;
                operands.insert(0, self.objects[object][words.clone()].to_vec());
                let result = (operator.meaning)(&operands).ok_or(Jump::Failure)?;
                self.objects[object][words].copy_from_slice(&result);
            }
            Expr::Let(variable, value) => {
                let value = self.value(value)?;
                self.bind(variable, value);
            }
            Expr::For {
                counter,
                from,
                to,
                inclusive,
                reversed,
                body,
            } => {
                let mut numbers = self.value(from)?[0]..self.value(to)?[0] + i128::from(*inclusive);
                while let Some(number) = if *reversed {
                    numbers.next_back()
                } else {
                    numbers.next()
                } {
                    let goes_on = self.scoped(|run| {
                        run.bind(counter, vec![number]);
                        run.trip(counter.number, body)
                    });
                    if !goes_on? {
                        break;
                    }
                }
            }
            Expr::While {
                label,
                condition,
                body,
            } => {
                while condition
                    .as_ref()
                    .map_or(Ok(true), |test| self.holds(test))?
                    && self.trip(*label, body)?
                {}
            }
            Expr::Break(label) => return Err(Jump::Break(*label)),
            Expr::Continue(label) => return Err(Jump::Continue(*label)),
            Expr::Return(value) => return Err(Jump::Return(self.value(value)?)),
            Expr::PutChar(character) => {
                let character = self.value(character)?[0];
                self.console.push(char::from(character as u8));
            }
            _ => unreachable!("an expression has a value"),
        }
        Ok(())
    }
}
