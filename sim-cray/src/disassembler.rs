//! Turns instructions and images back into CAL.

use std::fmt;

use crate::isa::{Operand, Token};
use crate::{Image, Instruction, InstructionSet, ParcelAddress, Segment};

/// Code cannot lie above this word, because P has 24 bits.
const CODE_END: u32 = 1 << 22;

/// CAL source that assembles back to the same words, start address and console, for the machine
/// that its first line names.
///
/// An instruction for which the assembler would choose another encoding is written as `VWD`, with
/// its meaning in the comment.
pub fn disassemble(image: &Image) -> String {
    let machine =
        (image.usual_model()).filter(|model| model.instruction_set() == image.instruction_set());
    let machine = machine
        .as_ref()
        .map_or("a machine of your own", |model| model.name());
    let mut text = line("", "IDENT IMAGE", &format!("for {machine}"));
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
            text.extend(code_lines(segment, image.instruction_set()));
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

fn code_lines(segment: &Segment, set: InstructionSet) -> impl Iterator<Item = String> {
    let mut next = ParcelAddress::new(segment.address.get() * 4);
    (segment.instructions(set.mode())).map(move |(instruction, present)| {
        let address = next;
        next = next.offset(present as u32);
        code_line(address, instruction, &instruction.parcels()[..present], set)
    })
}

/// `present` is the instruction's parcels, less any that the segment's end cuts off.
fn code_line(
    address: ParcelAddress,
    instruction: Instruction,
    present: &[u16],
    set: InstructionSet,
) -> String {
    let cal = instruction.to_string();
    let octal = Vec::from_iter(present.iter().map(|parcel| format!("{parcel:06o}")));
    let comment = format!("{address:>8}  {}", octal.join(" "));
    if present == instruction.parcels() && Instruction::parse(&cal, set) == Ok(instruction) {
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
