//! The figures for every model, each with its origin.

use sim_core::Subsystem::{Arithmetic, InputOutput, Memory};
use sim_core::{Kind, Origin, Range, Subsystem, Unit};

/// One model: a column of [`ROWS`].
pub(crate) struct Column {
    pub name: &'static str,
    pub description: &'static str,
    /// Where its sourced figures, if it has any, were read.
    pub source: &'static str,
}

/// One parameter.
pub(crate) struct Row {
    pub name: &'static str,
    pub kind: Kind,
    pub unit: Unit,
    pub range: Range,
    pub figures: [Figure; MODELS.len()],
}

#[derive(Clone, Copy)]
pub(crate) struct Figure {
    pub value: u64,
    pub origin: Origin,
    /// Where it comes from, if not from the model's source.
    pub note: Option<&'static str>,
}

const MAX_NANOS: u64 = 1_000_000_000;

const MANUALS: &str = "DG manuals 014-000631 and 015-000009, as transcribed in the RC3600 emulator";

pub(crate) const MODELS: [Column; 7] = [
    Column {
        name: "supernova",
        description: "SuperNOVA (1970), 800 ns core memory",
        source: "",
    },
    Column {
        name: "supernova-sc",
        description: "SuperNOVA SC (1971), 300 ns semiconductor memory",
        source: "",
    },
    Column {
        name: "nova",
        description: "Nova (1969), 2.6 µs core memory",
        source: MANUALS,
    },
    Column {
        name: "nova800",
        description: "Nova 800 (1971), 800 ns core memory",
        source: MANUALS,
    },
    Column {
        name: "nova1200",
        description: "Nova 1200 (1970), 1.2 µs core memory",
        source: MANUALS,
    },
    Column {
        name: "nova2",
        description: "Nova 2 (1973), 1 µs core memory on 16K boards",
        source: "the RC3600 instruction timer's tables, and DG's manual as transcribed in its emulator",
    },
    Column {
        name: "nova4",
        description: "Nova 4/C (1978), 400 ns memory; every time is an estimate",
        source: "",
    },
];

#[rustfmt::skip]
pub(crate) const ROWS: [Row; 31] = [
    //                                     supernova supernova-sc nova    nova800   nova1200  nova2     nova4
    time("lda",              Memory,      [r(1600),  r(1200),  s(5200),  s(1600),  s(2550),  s(2000),  e(800)]),
    time("sta",              Memory,      [r(1600),  r(1200),  s(5500),  s(1600),  s(2550),  s(2000),  e(800)]),
    time("isz_dsz",          Memory,      [r(1800),  r(1400),  s(5200),  s(1800),  s(3150),  s(2300),  e(1200)]),
    extra("isz_dsz_skip",    Memory,      [r(0),     r(0),     s(0),     s(0),     s(1350),  s(0),     e(200)]),
    time("jmp",              Memory,      [r(800),   r(600),   r(2600),  s(800),   s(1350),  s(1000),  e(600)]),
    time("jsr",              Memory,      [r(1400),  r(1200),  s(3500),  s(800),   s(1350),  s(1200),  e(600)]),
    extra("indirect",        Memory,      [r(800),   r(600),   s(2600),  s(800),   s(1200),  s(1000),  e(400)]),
    extra("auto_index",      Memory,      [r(200),   r(200),   s(0),     s(200),   s(600),   s(500),   e(400)]),
    extra("base_register",   Memory,      [r(0),     r(0),     s(300),   s(0),     s(0),     s(0),     e(0)]),
    time("com_neg_mov_inc",  Arithmetic,  [r(800),   r(300),   s(5600),  s(800),   s(1350),  s(1000),  e(400)]),
    time("adc_sub_add_and",  Arithmetic,  [r(800),   r(300),   s(5900),  s(800),   s(1350),  s(1000),  e(400)]),
    extra("alc_skip",        Arithmetic,  [r(800),   r(600),   s(0),     s(200),   s(1350),  s(200),   e(200)]),
    time("io_input",         InputOutput, [r(2900),  r(2800),  s(4400),  s(2200),  s(2550),  s(1500),  e(1500)]),
    time("nio",              InputOutput, [r(3300),  r(3200),  s(4400),  s(2200),  s(3150),  s(1700),  e(1700)]),
    time("io_output",        InputOutput, [r(3300),  r(3200),  s(4700),  s(2200),  s(3150),  s(1700),  e(1700)]),
    extra("io_pulse",        InputOutput, [r(0),     r(0),     s(0),     s(600),   s(0),     s(300),   e(300)]),
    time("io_skip",          InputOutput, [r(2900),  r(2800),  s(4400),  s(1400),  s(2550),  s(1200),  e(1200)]),
    extra("io_skip_taken",   InputOutput, [r(0),     r(0),     s(0),     s(200),   s(0),     s(300),   e(300)]),
    time("inta",             InputOutput, [r(3700),  r(3600),  s(4400),  s(2200),  s(2550),  s(1500),  e(1500)]),
    time("mul",              Arithmetic,  [r(3800),  r(3700),  r(11100), r(8800),  r(3750),  r(6000),  e(4400)]),
    time("div",              Arithmetic,  [r(6900),  r(6800),  r(11900), q(8800),  r(4050),  r(6500),  e(5600)]),
    time("div_overflow",     Arithmetic,  [r(1600),  r(1500),  e(5600),  q(1600),  r(2550),  e(1700),  e(1200)]),
    extra("interrupt",       InputOutput, [r(2200),  r(1800),  r(5200),  r(1600),  r(3000),  e(2000),  e(1200)]),
    extra("channel_in",      InputOutput, [r(800),   r(800),   r(3500),  r(800),   r(1200),  e(1200),  e(1200)]),
    extra("channel_out",     InputOutput, [r(1000),  r(1000),  r(4400),  r(1000),  r(1800),  e(1800),  e(1600)]),
    time("mca_word",         InputOutput, [r(7143),  r(7143),  r(14286), r(7143),  e(10000), e(10000), e(7143)]),
    time("mca_slot",         InputOutput, [r(2000); 7]),
    time("mca_timeout",      InputOutput, [r(10_000_000); 7]),
    time("reader_frame",     InputOutput, [r(3_333_333); 7]),
    time("punch_frame",      InputOutput, [r(15_797_788); 7]),
    Row { name: "mains", kind: Kind::Configuration, unit: Unit::Hertz, range: Range::Whole(1, 1000), figures: [r(60); 7] },
];

/// A row for the time of a whole operation, which cannot be zero.
const fn time(name: &'static str, subsystem: Subsystem, figures: [Figure; 7]) -> Row {
    Row {
        name,
        kind: Kind::Latency(subsystem),
        unit: Unit::Nanoseconds,
        range: Range::Whole(1, MAX_NANOS),
        figures,
    }
}

/// A time that is added to another.
const fn extra(name: &'static str, subsystem: Subsystem, figures: [Figure; 7]) -> Row {
    Row {
        range: Range::Whole(0, MAX_NANOS),
        ..time(name, subsystem, figures)
    }
}

/// Read in the model's source.
const fn s(value: u64) -> Figure {
    Figure {
        value,
        origin: Origin::Sourced,
        note: None,
    }
}

/// Read at second hand.
const fn q(value: u64) -> Figure {
    let note =
        Some("the Nova 800 manual, as quoted in Retrocomputing Stack Exchange question 17861");
    Figure {
        value,
        origin: Origin::Sourced,
        note,
    }
}

const fn r(value: u64) -> Figure {
    let note = Some("remembered from DG's literature, not confirmed");
    Figure {
        value,
        origin: Origin::Recalled,
        note,
    }
}

const fn e(value: u64) -> Figure {
    let note = Some("judged from the memory cycle and from neighbouring models");
    Figure {
        value,
        origin: Origin::Estimated,
        note,
    }
}
