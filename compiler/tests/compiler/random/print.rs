//! A generated program as Rust.

use crate::random::tree::{Access, Arm, Expr, Node, Place, Program, Step, Variable, Verdict};
use crate::random::types::Type;

pub fn source(program: &Program) -> String {
    let mut text = program.preamble.to_owned();
    for ty in &program.structs {
        if let Type::Struct(_, fields) = ty {
            let fields = fields
                .iter()
                .enumerate()
                .map(|(at, field)| format!("f{at}: {field}"));
            text += &format!(
                "#[derive(Clone, Copy, Default)]\nstruct {ty} {{ {} }}\n",
                list(fields)
            );
        }
    }
    for (variable, value) in &program.statics {
        text += &format!(
            "static {} = {};\n",
            declaration(variable),
            expression(value)
        );
    }
    for (number, function) in program.functions.iter().enumerate() {
        let is_main = number + 1 == program.functions.len();
        let name = if is_main {
            "pub fn main".to_owned()
        } else {
            format!("fn f{number}")
        };
        let parameters = list(function.parameters.iter().map(declaration));
        let (attribute, result, body) = (
            function.attribute,
            &function.result,
            expression(&function.body),
        );
        text += &format!("\n{attribute}{name}({parameters}) -> {result} {body}\n");
    }
    text
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn declaration(Variable { number, ty, access }: &Variable) -> String {
    match access {
        Access::Static => format!("V{number}: {ty}"),
        Access::Immutable => format!("v{number}: {ty}"),
        Access::Mutable => format!("mut v{number}: {ty}"),
        Access::Reference => format!("v{number}: &mut {ty}"),
    }
}

fn place(Place { root, path }: &Place) -> String {
    let mut text = match root.access {
        Access::Static => format!("V{}", root.number),
        Access::Reference if path.is_empty() => format!("(*v{})", root.number),
        _ => format!("v{}", root.number),
    };
    for step in path {
        text += &match step {
            Step::Field(number) => format!(".f{number}"),
            Step::Index(index) => format!("[{}]", expression(index)),
        };
    }
    text
}

/// Puts operands in place of `$0`, `$1` and so on.
fn fill(template: &str, operands: &[String]) -> String {
    let mut pieces = template.split('$');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|digit: char| digit.is_ascii_digit());
        text += &operands[piece[..piece.len() - rest.len()].parse::<usize>().unwrap()];
        text += rest;
    }
    text
}

/// An expression that can stand beside an operator.
fn operand(node: &Node) -> String {
    let text = expression(node);
    let needs_brackets = ["{", "if ", "match "]
        .iter()
        .any(|start| text.starts_with(start));
    if needs_brackets {
        format!("({text})")
    } else {
        text
    }
}

fn braces(lines: impl Iterator<Item = String>) -> String {
    let lines: String = lines
        .map(|line| format!("\n{line}").replace('\n', "\n    "))
        .collect();
    format!("{{{lines}\n}}")
}

fn arm(arm: &Arm) -> String {
    let pattern = |&(low, high): &(i128, i128)| match low == high {
        true => low.to_string(),
        false => format!("{low}..={high}"),
    };
    let patterns: Vec<_> = arm.patterns.iter().map(pattern).collect();
    let guard = arm
        .guard
        .as_ref()
        .map_or(String::new(), |guard| format!(" if {}", operand(guard)));
    format!("{}{guard} => {},", patterns.join(" | "), operand(&arm.body))
}

fn expression(node: &Node) -> String {
    match &**node {
        Expr::Read(source) => place(source),
        Expr::Apply(operator, operands) => fill(
            &operator.text,
            &Vec::from_iter(operands.iter().map(operand)),
        ),
        Expr::Update(operator, target, operands) => {
            let operands = std::iter::once(place(target)).chain(operands.iter().map(operand));
            fill(&operator.text, &Vec::from_iter(operands))
        }
        Expr::Attempt(bold, _, verdict) if verdict.get() == Verdict::Sound => expression(bold),
        Expr::Attempt(_, safe, _) => expression(safe),
        Expr::Optional(is_on, statement) if is_on.get() => expression(statement),
        Expr::Optional(..) => String::new(),
        Expr::Lazy(true, left, right) => format!("({} && {})", operand(left), operand(right)),
        Expr::Lazy(false, left, right) => format!("({} || {})", operand(left), operand(right)),
        Expr::Let(variable, value) => {
            format!("let {} = {}", declaration(variable), expression(value))
        }
        Expr::Borrow(target) => format!("&mut {}", place(target)),
        Expr::Block(statements, value) => {
            let statements = statements
                .iter()
                .map(expression)
                .filter(|text| !text.is_empty())
                .map(|text| text + ";");
            braces(statements.chain(value.iter().map(operand)))
        }
        Expr::If(condition, then, otherwise) => {
            let start = format!("if {} {}", operand(condition), expression(then));
            match &**otherwise {
                Expr::Block(statements, None) if statements.is_empty() => start,
                _ => format!("{start} else {}", expression(otherwise)),
            }
        }
        Expr::Match(value, arms, otherwise) => {
            let last = format!("_ => {},", operand(otherwise));
            format!(
                "match {} {}",
                operand(value),
                braces(arms.iter().map(arm).chain([last]))
            )
        }
        Expr::For {
            counter,
            from,
            to,
            inclusive,
            reversed,
            body,
        } => {
            let range = format!(
                "{}..{}{}",
                operand(from),
                if *inclusive { "=" } else { "" },
                operand(to)
            );
            let range = if *reversed {
                format!("({range}).rev()")
            } else {
                range
            };
            format!(
                "'l{0}: for v{0} in {range} {1}",
                counter.number,
                expression(body)
            )
        }
        Expr::While {
            label,
            condition,
            body,
        } => {
            let head = condition
                .as_ref()
                .map_or("loop".to_owned(), |test| format!("while {}", operand(test)));
            format!("'l{label}: {head} {}", expression(body))
        }
        Expr::Break(label) => format!("break 'l{label}"),
        Expr::Continue(label) => format!("continue 'l{label}"),
        Expr::Return(value) => format!("return {}", operand(value)),
        Expr::Call(number, arguments) => {
            format!("f{number}({})", list(arguments.iter().map(expression)))
        }
        Expr::PutChar(character) => format!("put_char({})", expression(character)),
    }
}
