//! The adjustable figures of a model.

use strum::Display;

/// One figure of a [`Model`](crate::Model).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// The name that [`Model::set`](crate::Model::set) takes.
    pub name: &'static str,
    /// What sort of figure it is.
    pub kind: Kind,
    /// The figure. A switch is 0 or 1.
    pub value: u64,
    /// What the figure counts.
    pub unit: Unit,
    /// The values that it can have.
    pub range: Range,
    /// How far it can be trusted.
    pub origin: Origin,
    /// What it means, and where the figure comes from.
    pub note: &'static str,
}

impl Parameter {
    /// Reads a value in range: a decimal number, perhaps with the unit, or a switch's position.
    pub(crate) fn parse(&self, text: &str) -> Option<u64> {
        let text = text.trim().to_ascii_lowercase();
        let unit = self.unit.to_string().to_ascii_lowercase();
        let value = match (self.range, text.as_str()) {
            (Range::OnOrOff, "on" | "true") => 1,
            (Range::OnOrOff, "off" | "false") => 0,
            (_, text) => (text.strip_suffix(&unit).unwrap_or(text).trim_end().parse()).ok()?,
        };
        self.range.contains(value).then_some(value)
    }

    /// The values that it can have, in words.
    pub(crate) fn expected(&self) -> String {
        let unit = self.unit;
        match self.range {
            Range::Whole(least, most) => format!("a whole number from {least} to {most} {unit}"),
            Range::PowerOfTwo(least, most) => {
                format!("a power of two from {least} to {most} {unit}")
            }
            Range::OnOrOff => "on or off".to_owned(),
        }
    }
}

/// The fields of a report. The value is text, as [`Model::set`](crate::Model::set) takes it.
#[cfg(feature = "serde")]
impl serde::Serialize for Parameter {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([
            ("name", self.name),
            ("value", &self.value.to_string()),
            ("unit", &self.unit.to_string()),
            ("origin", &self.origin.to_string()),
            ("note", self.note),
        ])
    }
}

/// What sort of figure a parameter is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// How long a part of the hardware takes over something.
    Latency(Subsystem),
    /// The length of the clock period, in which the machine's latencies are counted.
    ClockPeriod,
    /// How the machine is built or installed: a size, a count, an option, the mains frequency.
    Configuration,
    /// A setting of the simulator, which the hardware did not have.
    Simulation,
}

/// The part of the hardware that a latency belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subsystem {
    /// References to memory.
    Memory,
    /// The registers and functional units.
    Arithmetic,
    /// Devices, interrupts and the data channel.
    InputOutput,
    /// Branches and instruction fetch.
    Fetch,
    /// The registers and semaphores that CPUs share.
    SharedRegisters,
}

/// What a parameter counts. It displays as its symbol, which may follow a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[allow(missing_docs)]
pub enum Unit {
    #[strum(to_string = "ps")]
    Picoseconds,
    #[strum(to_string = "ns")]
    Nanoseconds,
    #[strum(to_string = "CP")]
    ClockPeriods,
    #[strum(to_string = "Hz")]
    Hertz,
    #[strum(to_string = "M words")]
    Megawords,
    #[strum(to_string = "words")]
    Words,
    #[strum(to_string = "elements")]
    Elements,
    #[strum(to_string = "CPUs")]
    Cpus,
    #[strum(to_string = "subsections")]
    Subsections,
    #[strum(to_string = "banks")]
    Banks,
    #[strum(to_string = "ports")]
    Ports,
    #[strum(to_string = "on/off")]
    Switch,
}

/// The values that a parameter can have. Both bounds are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Range {
    /// Every number from the first to the second.
    Whole(u64, u64),
    /// Every power of two from the first to the second.
    PowerOfTwo(u64, u64),
    /// 0 for off, or 1 for on.
    OnOrOff,
}

impl Range {
    /// Whether `value` is one of them.
    pub fn contains(self, value: u64) -> bool {
        match self {
            Self::Whole(least, most) => (least..=most).contains(&value),
            Self::PowerOfTwo(least, most) => {
                (least..=most).contains(&value) && value.is_power_of_two()
            }
            Self::OnOrOff => value <= 1,
        }
    }
}

/// How far a figure can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[strum(serialize_all = "lowercase")]
pub enum Origin {
    /// Read in the source that the note names.
    Sourced,
    /// Remembered from the manuals, and not confirmed.
    Recalled,
    /// Worked out or chosen by us, or set by the user.
    Estimated,
}
