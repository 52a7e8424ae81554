//! The parameters of a macro or an `ECHO`, and the arguments that they are given.

use rustc_hash::FxHashMap;

use super::Sequence;
use crate::assembler::Problem;
use crate::assembler::line::{Head, excerpt, is_name, split_name, unenclosed};

/// The parameters that a macro has in its operand, by their numbers.
#[derive(Default)]
pub struct Prototype {
    /// With whether each keeps the brackets round its argument, as `*NAME` does.
    positional: Vec<(usize, bool)>,
    keywords: FxHashMap<String, usize>,
    defaults: Vec<String>,
}

impl Prototype {
    /// Reads a list such as `P,Q,SIZE=8`, and declares its names.
    pub fn parse(list: &str, sequence: &mut Sequence) -> Result<Self, Problem> {
        let mut prototype = Self::default();
        for (number, item) in arguments(list).into_iter().enumerate() {
            let (name, default) = if let Some((name, default)) = keyword(item) {
                (prototype.keywords).insert(name.to_ascii_uppercase(), number);
                (name, unbracketed(default))
            } else {
                let starred = item.strip_prefix('*');
                prototype.positional.push((number, starred.is_some()));
                (starred.unwrap_or(item), "")
            };
            sequence.declare(name)?;
            prototype.defaults.push(default.to_owned());
        }
        Ok(prototype)
    }

    /// Whether what follows the macro's name in a call is comment.
    pub fn is_empty(&self) -> bool {
        self.defaults.is_empty()
    }

    /// The argument of each parameter in a call.
    pub fn bind(&self, list: &str) -> Result<Vec<String>, Problem> {
        let (mut bound, mut positional) = (self.defaults.clone(), self.positional.iter());
        for item in arguments(list) {
            let surplus = || Problem::BadArgument(excerpt(item));
            let (number, argument) = match keyword(item).filter(|_| !self.keywords.is_empty()) {
                Some((name, argument)) => {
                    let number = self.keywords.get(&name.to_ascii_uppercase());
                    (*number.ok_or_else(surplus)?, unbracketed(argument))
                }
                None => match positional.next() {
                    Some(&(number, true)) => (number, item),
                    Some(&(number, false)) => (number, unbracketed(item)),
                    None if item.is_empty() => continue,
                    None => return Err(surplus()),
                },
            };
            bound[number] = argument.to_owned();
        }
        Ok(bound)
    }
}

/// Reads the operand of `ECHO`, such as `R=(1,2,3),N=5`, and declares its names.
pub fn echo_lists(head: &Head, sequence: &mut Sequence) -> Result<Vec<Vec<String>>, Problem> {
    let read = |item| {
        let usage = Problem::usage("ECHO", "lists such as NAME=(1,2,3)");
        let (name, list) = keyword(item).ok_or(usage)?;
        sequence.declare(name)?;
        let list = arguments(unbracketed(list)).into_iter();
        Ok(list.map(|one| unbracketed(one).to_owned()).collect())
    };
    arguments(head.arguments().0)
        .into_iter()
        .map(read)
        .collect()
}

/// Splits a list at the commas that are outside strings and brackets.
pub fn arguments(list: &str) -> Vec<&str> {
    let commas = unenclosed(list).filter(|&(_, character)| character == ',');
    let ends = commas.map(|(index, _)| index);
    let mut start = 0;
    let item = |end: usize| &list[std::mem::replace(&mut start, end + 1)..end];
    let last = Some(list.len()).filter(|&length| length > 0);
    ends.chain(last).map(item).collect()
}

fn keyword(item: &str) -> Option<(&str, &str)> {
    let (name, rest) = split_name(item);
    Some((name, rest.strip_prefix('=')?)).filter(|_| is_name(name))
}

/// Takes off brackets that enclose a whole argument.
fn unbracketed(item: &str) -> &str {
    let is_enclosed =
        item.starts_with('(') && unenclosed(item).next() == Some((item.len() - 1, ')'));
    match is_enclosed {
        true => &item[1..item.len() - 1],
        false => item,
    }
}
