//! Conditional assembly. Conditions do not nest: a false one skips so many statements, or up to the
//! `ELSE` or `ENDIF` that has its label.

use super::Pass;
use crate::assembler::Problem;
use crate::assembler::directive::TextOp;
use crate::assembler::expression::{Comparison, Expression, Kind, Relation, Value};
use crate::assembler::layout::SectionKind;
use crate::assembler::line::{self, Fields, Head, excerpt, is_register, split_name};
use crate::assembler::problem::within;

impl Pass<'_> {
    /// `IFE left,relation,right`
    pub(super) fn if_expressions(&mut self, fields: &Fields) -> Result<(), Problem> {
        let scope = self.layout.scope();
        let (comparison, rest) = Comparison::parse(&fields.operand, scope)?;
        let holds = comparison.holds(|side| side.evaluate_now(scope.symbols))?;
        self.unless(holds, &fields.label, rest)
    }

    /// `IFC 'left',relation,'right'`, where any character can stand for the quotes.
    pub(super) fn if_characters(&mut self, head: &Head) -> Result<(), Problem> {
        let (left, rest) = line::optional_delimited(head.rest.trim_start())?;
        let (relation, rest) = Relation::parse(rest)?;
        let (right, rest) = line::optional_delimited(rest)?;
        let holds = relation.holds(&left, &right);
        self.unless(holds, &head.label, &line::field(rest)?.0)
    }

    /// `IFA attribute,expression`, or `IFA #attribute,expression` for the opposite.
    pub(super) fn if_attribute(&mut self, fields: &Fields) -> Result<(), Problem> {
        let negated = fields.operand.strip_prefix('#');
        let usage = Problem::usage("IFA", "an attribute, a comma and what is to have it");
        let (attribute, text) =
            (negated.unwrap_or(&fields.operand).split_once(',')).ok_or(usage)?;
        let end = line::unenclosed(text).find(|&(_, character)| character == ',');
        let (subject, rest) = text.split_at(end.map_or(text.len(), |(index, _)| index));
        let holds = self.has_attribute(attribute, subject)? != negated.is_some();
        self.unless(holds, &fields.label, rest)
    }

    fn has_attribute(&self, attribute: &str, subject: &str) -> Result<bool, Problem> {
        let symbols = self.layout.scope().symbols;
        Ok(match attribute {
            "REG" => match split_name(subject) {
                (name, "") => is_register(name),
                (file, number) => number.starts_with('.') && is_register(&format!("{file}0")),
            },
            "MIC" => self.micros.get(subject).is_some(),
            "SET" => symbols.is_variable(subject),
            "DEF" | "EXT" if subject.is_empty() => false,
            "DEF" | "EXT" => {
                let expression = Expression::parse_all(subject, self.layout.scope())?;
                let mut names = expression.forward_names(symbols);
                match attribute {
                    "DEF" => names.all(|it| symbols.is_external(it) || symbols.is_constant(it)),
                    _ => names.any(|name| symbols.is_external(name)),
                }
            }
            _ => {
                let test = self.test_of_value(attribute)?;
                match self.layout.scope().value(subject) {
                    Err(Problem::Unplaced) => false,
                    value => test(self, value?),
                }
            }
        })
    }

    fn test_of_value(&self, attribute: &str) -> Result<fn(&Self, Value) -> bool, Problem> {
        Ok(match attribute {
            "VAL" => |_, value| !value.is_address(),
            "PA" => |_, value| value.kind == Kind::Parcel,
            "WA" => |_, value| value.kind == Kind::Word,
            "ABS" => |pass, value| !pass.layout.is_relocatable(value),
            "REL" => |pass, value| pass.layout.is_relocatable(value),
            "COM" | "COMMON" => {
                |pass, value| pass.layout.section_kind(value) == SectionKind::Common
            }
            "TASKCOM" => |pass, value| pass.layout.section_kind(value) == SectionKind::TaskCommon,
            other => return Err(Problem::Unsupported(format!("IFA {}", excerpt(other)))),
        })
    }

    /// `SKIP count`
    pub(super) fn skip_always(&mut self, fields: &Fields) -> Result<(), Problem> {
        let count = match fields.operand.as_str() {
            "" => None,
            count => self.count(&format!(",{count}"))?,
        };
        self.skip(&fields.label, count)
    }

    /// Reads the `,count` of statements or characters that may end an operand.
    pub(super) fn count(&self, text: &str) -> Result<Option<usize>, Problem> {
        match text.strip_prefix(',') {
            _ if matches!(text, "" | ",") => Ok(None),
            Some(count) => {
                let count = self.layout.scope().for_counts().value(count)?.as_number()?;
                Ok(Some(within(count, 0, u32::MAX.into())? as usize))
            }
            None => Err(Problem::BadExpression(excerpt(text))),
        }
    }

    fn unless(&mut self, holds: bool, name: &str, count: &str) -> Result<(), Problem> {
        let count = self.count(count)?;
        match holds {
            true => check_extent(name, count),
            false => self.skip(name, count),
        }
    }

    /// With both a name and a count, the first to be met ends the skipping.
    pub(super) fn skip(&mut self, name: &str, count: Option<usize>) -> Result<(), Problem> {
        check_extent(name, count)?;
        for _ in 0..count.unwrap_or(usize::MAX) {
            let line = match self.reader.next_in_frame()? {
                Some(line) => line,
                None if count.is_some() => break,
                None => return Err(Problem::Unclosed(excerpt(&format!("{name} ENDIF")))),
            };
            if let (label, Some(TextOp::Else | TextOp::Endif)) = self.glance(&line)
                && label == name
                && !name.is_empty()
            {
                break;
            }
        }
        Ok(())
    }
}

fn check_extent(name: &str, count: Option<usize>) -> Result<(), Problem> {
    let needs = "a count of statements, or a name in column 1 that its ELSE and ENDIF have too";
    match name.is_empty() && count.is_none() {
        true => Err(Problem::usage("a condition", needs)),
        false => Ok(()),
    }
}

/// `ERROR 'message'`
pub(super) fn error(head: &Head) -> Result<(), Problem> {
    let text = head.rest.trim();
    let message = match text.chars().next() {
        _ if line::is_warning(&head.label) => return Ok(()),
        None => "ERROR".to_owned(),
        Some('\'') => line::delimited(text)?.0,
        Some(_) => text.to_owned(),
    };
    Err(Problem::Reported(excerpt(&message)))
}
