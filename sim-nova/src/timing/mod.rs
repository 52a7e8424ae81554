//! What instructions cost.
//!
//! Modelled: a time for each class of instruction, plus a time for each skip, base register,
//! indirect level and auto-index, as Data General's tables give them. Not modelled: times that
//! depend on the data (the SuperNOVA's multiply takes its mean) or on neighbouring instructions
//! (the overlap of the SuperNOVA SC, the prefetch of the larger Nova 4s).

mod table;

pub(crate) use table::{MODELS, ROWS};

use crate::isa::{Instruction, Pulse, Transfer, code};
use crate::model::Model;
use crate::time::Time;

/// A model's instruction times, in the form that the processor reads them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Timing {
    pub lda: Time,
    pub sta: Time,
    pub isz: Time,
    pub isz_skip: Time,
    pub jmp: Time,
    pub jsr: Time,
    pub indirect: Time,
    pub auto_index: Time,
    pub base_register: Time,
    pub alc_unary: Time,
    pub alc_binary: Time,
    pub alc_skip: Time,
    io_input: Time,
    io_none: Time,
    io_output: Time,
    io_pulse: Time,
    io_skip: Time,
    pub io_skip_taken: Time,
    inta: Time,
    pub mul: Time,
    pub div: Time,
    pub div_overflow: Time,
    pub interrupt: Time,
    pub channel_in: Time,
    pub channel_out: Time,
}

impl Timing {
    pub fn of(model: &Model) -> Self {
        Self {
            lda: model.time("lda"),
            sta: model.time("sta"),
            isz: model.time("isz_dsz"),
            isz_skip: model.time("isz_dsz_skip"),
            jmp: model.time("jmp"),
            jsr: model.time("jsr"),
            indirect: model.time("indirect"),
            auto_index: model.time("auto_index"),
            base_register: model.time("base_register"),
            alc_unary: model.time("com_neg_mov_inc"),
            alc_binary: model.time("adc_sub_add_and"),
            alc_skip: model.time("alc_skip"),
            io_input: model.time("io_input"),
            io_none: model.time("nio"),
            io_output: model.time("io_output"),
            io_pulse: model.time("io_pulse"),
            io_skip: model.time("io_skip"),
            io_skip_taken: model.time("io_skip_taken"),
            inta: model.time("inta"),
            mul: model.time("mul"),
            div: model.time("div"),
            div_overflow: model.time("div_overflow"),
            interrupt: model.time("interrupt"),
            channel_in: model.time("channel_in"),
            channel_out: model.time("channel_out"),
        }
    }

    /// The time of an input-output instruction that does not skip.
    pub fn io(&self, instruction: Instruction) -> Time {
        let transfer = match Transfer::of(instruction.0) {
            Transfer::Skp => return self.io_skip,
            Transfer::Nio => self.io_none,
            Transfer::Dib if instruction.device() == code::CPU => self.inta,
            Transfer::Dia | Transfer::Dib | Transfer::Dic => self.io_input,
            Transfer::Doa | Transfer::Dob | Transfer::Doc => self.io_output,
        };
        match Pulse::of(instruction.0) {
            Pulse::None => transfer,
            _ => transfer + self.io_pulse,
        }
    }
}
