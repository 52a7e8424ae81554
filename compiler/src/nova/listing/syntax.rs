//! Instructions as Data General's assembler writes them.

use std::collections::HashMap;

use crate::backend::Labels;
use crate::ir::{Buffer, Pulse};
use crate::nova::code::{Alc, Carry, Flag, Instruction, Io, Label, Shift, Word};

/// Only this many characters of a name count.
const LABEL_WIDTH: usize = 5;

/// Whether the assembler already gives a name a meaning.
fn is_reserved(name: &str) -> bool {
    const NAMES: &str = "JMP JSR ISZ DSZ LDA STA SKP SZC SNC SZR SNR SEZ SBN SKPBN SKPBZ SKPDN SKPDZ MUL DIV MULS DIVS \
        HALT INTEN INTDS INTA IORST MSKO READS MTFP MFFP MTSP MFSP PSHA POPA SAV RET LDB STB TRAP \
        MDV MCAT MCAR MCAT1 MCAR1 TTI TTO PTR PTP RTC PLT CDR LPT DSK MTA DKP CPU";
    let Some((stem, modifiers)) = name.split_at_checked(3) else {
        return false;
    };
    let modifiers = match stem {
        "COM" | "NEG" | "MOV" | "INC" | "ADC" | "SUB" | "ADD" | "AND" => {
            let shift = modifiers.strip_prefix(['Z', 'O', 'C']).unwrap_or(modifiers);
            shift.strip_prefix(['L', 'R', 'S']).unwrap_or(shift)
        }
        "NIO" | "DIA" | "DIB" | "DIC" | "DOA" | "DOB" | "DOC" => {
            modifiers.strip_prefix(['S', 'C', 'P']).unwrap_or(modifiers)
        }
        _ => return NAMES.split_whitespace().any(|reserved| reserved == name),
    };
    modifiers.is_empty()
}

/// The text of every label.
pub struct Names {
    pub unused: Labels,
    pub given: HashMap<Label, String>,
}

impl Names {
    pub fn new() -> Self {
        Self {
            unused: Labels::new(LABEL_WIDTH, is_reserved),
            given: HashMap::new(),
        }
    }

    pub fn word(&self, word: Word) -> String {
        expression(word.label.map(|label| &*self.given[&label]), word.offset)
    }
}

/// `label + offset`.
pub fn expression(label: Option<&str>, offset: i16) -> String {
    match (label, offset) {
        (None, _) => octal(offset),
        (Some(name), 0) => name.to_owned(),
        (Some(name), ..0) => format!("{name}-{:o}", offset.unsigned_abs()),
        (Some(name), _) => format!("{name}+{offset:o}"),
    }
}

/// A word in octal: small negative numbers with a sign, and the rest as their 16 bits.
pub fn octal(number: i16) -> String {
    match number {
        -0o7777..0 => format!("-{:o}", -number),
        _ => format!("{number:o}"),
    }
}

/// The mnemonic and the operands, given the text of the address if there is one.
pub fn instruction(instruction: Instruction, address: &str) -> (String, String) {
    let (mnemonic, operands) = match instruction {
        Instruction::Alc(code) => return alc(code),
        Instruction::Io(code, device) => return io(code, device),
        Instruction::Lda(ac, _) => ("LDA", format!("{ac},{address}")),
        Instruction::Sta(ac, _) => ("STA", format!("{ac},{address}")),
        Instruction::Count { up, .. } => (if up { "ISZ" } else { "DSZ" }, address.to_owned()),
        Instruction::Jmp(_) => ("JMP", address.to_owned()),
        Instruction::Jsr(_) => ("JSR", address.to_owned()),
        Instruction::Halt(_) => ("HALT", String::new()),
        Instruction::Nothing | Instruction::Probe(_) => ("MOV", "0,0".to_owned()),
    };
    (mnemonic.to_owned(), operands)
}

fn alc(alc: Alc) -> (String, String) {
    let carry = alc.carry.map_or("", |carry| match carry {
        Carry::Zero => "Z",
        Carry::One => "O",
        Carry::Complement => "C",
    });
    let shift = alc.shift.map_or("", |shift| match shift {
        Shift::Left => "L",
        Shift::Right => "R",
        Shift::Swap => "S",
    });
    let no_load = if alc.is_test() { "#" } else { "" };
    let skip = alc.skip.map_or(String::new(), |skip| format!(",{skip:?}"));
    let mnemonic = format!("{:?}{carry}{shift}{no_load}", alc.function);
    (
        mnemonic.to_uppercase(),
        format!("{},{}{skip}", alc.source, alc.destination).to_uppercase(),
    )
}

fn io(io: Io, device: u8) -> (String, String) {
    let device = match device {
        0o10 => "TTI".to_owned(),
        0o11 => "TTO".to_owned(),
        0o77 => "CPU".to_owned(),
        _ => format!("{device:o}"),
    };
    let letter = |pulse: Option<Pulse>| match pulse {
        None => "",
        Some(Pulse::Start) => "S",
        Some(Pulse::Clear) => "C",
        Some(Pulse::Special) => "P",
    };
    let transfer = |way, ac, buffer: Buffer, pulse| {
        (
            format!("D{way}{buffer:?}{}", letter(pulse)),
            format!("{ac},{device}"),
        )
    };
    match io {
        Io::In(ac, buffer, pulse) => transfer('I', ac, buffer, pulse),
        Io::Out(ac, buffer, pulse) => transfer('O', ac, buffer, pulse),
        Io::Pulse(pulse) => (format!("NIO{}", letter(Some(pulse))), device),
        Io::Skip(flag, is_set) => {
            let flag = if flag == Flag::Busy { 'B' } else { 'D' };
            (
                format!("SKP{flag}{}", if is_set { 'N' } else { 'Z' }),
                device,
            )
        }
    }
}
