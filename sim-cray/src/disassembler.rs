//! Turns instructions and images back into CAL.

use std::fmt;

use crate::address::parcels_of;
use crate::isa::{Operand, Token};
use crate::{Image, Instruction, ParcelAddress, Segment};

/// Code cannot lie above this word, because P has 24 bits.
const CODE_END: u32 = 1 << 22;

/// CAL source that assembles back to the same words, start address and console.
///
/// An instruction for which the assembler would choose another encoding is written as `VWD`, with
/// its meaning in the comment.
pub fn disassemble(image: &Image) -> String {
    let mut text = line("", "IDENT IMAGE", "");
    text += &line("", "ABS", "");
    let (start, parcel) = (image.start(), image.start().get());
    text += &line("START", &format!("= O'{parcel:o}"), &start.to_string());
    if let Some(console) = image.console() {
        text += &line("CONSOLE", &format!("= W.O'{console}"), "");
    }
    text + &disassemble_segments(image) + &line("", "END", "")
}

/// The part of [`disassemble`] that makes the words. It defines no symbol, and so can stand in
/// another source.
pub fn disassemble_segments(image: &Image) -> String {
    let mut text = String::new();
    for segment in image.segments() {
        text += &line("", &format!("ORG O'{}", segment.address), "");
        if segment.is_code && segment.end() <= CODE_END {
            text.extend(code_lines(segment));
        } else {
            text.extend(data_lines(segment));
        }
    }
    text
}

fn data_lines(segment: &Segment) -> impl Iterator<Item = String> {
    (0..).zip(&segment.words).map(|(offset, word)| {
        let address = segment.address.offset(offset);
        line("", &format!("CON X'{word:016X}"), &format!("{address:>7}"))
    })
}

fn code_lines(segment: &Segment) -> Vec<String> {
    let parcels: Vec<u16> = segment.words.iter().copied().flat_map(parcels_of).collect();
    let mut rest = &parcels[..];
    let mut address = ParcelAddress::new(segment.address.get() * 4);
    let mut lines = Vec::new();
    while let [first, others @ ..] = rest {
        let instruction = Instruction::decode(*first, others.first().copied().unwrap_or(0));
        let (present, after) = rest.split_at(instruction.parcels().len().min(rest.len()));
        lines.push(code_line(address, instruction, present));
        address = address.offset(present.len() as u32);
        rest = after;
    }
    lines
}

/// `present` is the instruction's parcels, less any that the segment's end cuts off.
fn code_line(address: ParcelAddress, instruction: Instruction, present: &[u16]) -> String {
    let cal = instruction.to_string();
    let octal = Vec::from_iter(present.iter().map(|parcel| format!("{parcel:06o}")));
    let comment = format!("{address:>8}  {}", octal.join(" "));
    if present == instruction.parcels() && cal.parse() == Ok(instruction) {
        return line("", &cal, &comment);
    }
    let fields = format!("VWD 16/O'{}", octal.join(",16/O'"));
    line("", &fields, &format!("{comment}  {cal}"))
}

fn line(label: &str, statement: &str, comment: &str) -> String {
    let (result, operand) = statement.split_once(' ').unwrap_or((statement, ""));
    let text = format!("{label:<8} {result:<9} {operand:<19} ; {comment}");
    format!("{}\n", text.trim_end_matches([' ', ';']))
}

impl fmt::Display for Instruction {
    /// Addresses are octal and other numbers decimal. An undefined instruction shows its bits.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(form) = self.form() else {
            return f.pad(&format!("undefined {:06o}", self.first()));
        };
        let show = |tokens: &[Token]| -> String {
            tokens.iter().map(|&token| self.show_token(token)).collect()
        };
        f.pad(format!("{} {}", show(&form.result), show(&form.operand)).trim_end())
    }
}

impl Instruction {
    fn show_token(self, token: Token) -> String {
        match token {
            Token::Character(character) => character.to_string(),
            Token::Register(file, field) => {
                let digits = if file.size() > 8 { 2 } else { 1 };
                format!("{}{:0digits$o}", file.prefix(), self.field(field))
            }
            Token::Expression(operand) => match (operand, operand.decode(self)) {
                (Operand::Parcel | Operand::Word, address @ 8..) => format!("O'{address:o}"),
                (_, value) => value.to_string(),
            },
        }
    }
}
