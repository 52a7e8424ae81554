//! The ways to list moves and to detect attacks, by name.

use ironmate_lachex::{Detector, Generator};

use crate::{Config, Engine, Error};

/// What a method is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    /// Listing moves.
    Generator,
    /// Finding the men that attack a square.
    Detector,
}

impl Job {
    /// Both jobs.
    pub const ALL: [Self; 2] = [Self::Generator, Self::Detector];

    /// The methods that Lachex can choose among, with the scalar baseline first.
    pub fn methods(self) -> impl Iterator<Item = &'static Method> {
        self.all_methods()
            .filter(|method| method.number().is_some())
    }

    /// Those, and then the methods of other engines.
    pub fn all_methods(self) -> impl Iterator<Item = &'static Method> {
        METHODS.iter().filter(move |method| method.job == self)
    }

    /// Its method of this name, in either case.
    pub fn method(self, name: &str) -> Result<&'static Method, Error> {
        let found = (self.all_methods()).find(|method| method.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            let names: Vec<_> = self.all_methods().map(|method| method.name).collect();
            let (job, names) = (self.name(), names.join(", "));
            Error::Config(format!("unknown {job} `{name}`; they are {names}"))
        })
    }

    /// `generator` or `detector`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Generator => "generator",
            Self::Detector => "detector",
        }
    }

    pub(super) fn option(self) -> &'static str {
        match self {
            Self::Generator => "MOVEGEN",
            Self::Detector => "ATTACK",
        }
    }

    /// The routine whose call is timed, in any engine that has a method.
    pub(super) fn routine(self) -> &'static str {
        match self {
            Self::Generator => "::generate::all_moves",
            Self::Detector => "::generate::checks_after_move",
        }
    }
}

/// A move generator or an attack detector.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Method {
    /// What it is for.
    pub job: Job,
    /// The name that commands take.
    pub name: &'static str,
    /// Whether it uses the vector unit.
    pub is_vector: bool,
    /// How it works, in a line.
    pub summary: &'static str,
    /// How much of it is documented, and for which program.
    pub origin: &'static str,
    owner: Owner,
}

/// The engine that has a method.
#[derive(Debug, PartialEq, Eq)]
enum Owner {
    /// Lachex, by this value of its option.
    Lachex(u16),
    /// The engine of this name, which has no other.
    Only(&'static str),
}

static METHODS: [Method; 11] = [
    Method {
        job: Job::Generator,
        name: "mailbox",
        is_vector: false,
        summary: "Scalar walk from square to square",
        origin: "Documented: Cray Blitz, in Fortran",
        owner: Owner::Lachex(Generator::Mailbox as u16),
    },
    Method {
        job: Job::Generator,
        name: "bitboards",
        is_vector: false,
        summary: "Scalar ray masks, cut at the nearest man",
        origin: "Ours, as a control",
        owner: Owner::Lachex(Generator::Bitboards as u16),
    },
    Method {
        job: Job::Generator,
        name: "rays",
        is_vector: true,
        summary: "One strided vector load for each ray",
        origin: "Documented: Cray Blitz, in assembly",
        owner: Owner::Lachex(Generator::Rays as u16),
    },
    Method {
        job: Job::Generator,
        name: "fill",
        is_vector: true,
        summary: "Shifts and masks, with a lane for each slider",
        origin: "Documented in outline: Lachex before the X-MP/48. The vectors are conjecture",
        owner: Owner::Lachex(Generator::Fill as u16),
    },
    Method {
        job: Job::Generator,
        name: "inc",
        is_vector: true,
        summary: "Whole rows of the INC array, by gather and compress index",
        origin: "The array is documented: Lachex. The vectors are conjecture",
        owner: Owner::Lachex(Generator::Inc as u16),
    },
    Method {
        job: Job::Generator,
        name: "packed",
        is_vector: true,
        summary: "Rows of the INC array cut down to the squares in reach",
        origin: "Ours",
        owner: Owner::Lachex(Generator::Packed as u16),
    },
    Method {
        job: Job::Generator,
        name: "magic",
        is_vector: false,
        summary: "Onno's fixed-shift magic bitboards, with a 64-bit product for each slider",
        origin: "Documented: Onno, on the PC. The magics are ours",
        owner: Owner::Only("onno"),
    },
    Method {
        job: Job::Detector,
        name: "loop",
        is_vector: false,
        summary: "Scalar loop over each man's word of the INC array",
        origin: "Documented: Cray Blitz, in Fortran",
        owner: Owner::Lachex(Detector::Loop as u16),
    },
    Method {
        job: Job::Detector,
        name: "gather",
        is_vector: true,
        summary: "One gather of each man's word of the INC array",
        origin: "Documented: Cray Blitz, in assembly. Conjecture for Lachex",
        owner: Owner::Lachex(Detector::Gather as u16),
    },
    Method {
        job: Job::Detector,
        name: "rays",
        is_vector: true,
        summary: "Eight strided vector loads outward from the square",
        origin: "Documented: Cray Blitz, for exchanges",
        owner: Owner::Lachex(Detector::Rays as u16),
    },
    Method {
        job: Job::Detector,
        name: "magic",
        is_vector: false,
        summary: "Onno's magic look-ups from the square, if a slider is on its lines",
        origin: "Documented in outline: Onno, on the PC",
        owner: Owner::Only("onno"),
    },
];

impl Method {
    /// The one engine that has a choice of methods.
    pub fn engine() -> &'static Engine {
        Engine::named("lachex").expect("Lachex is an engine")
    }

    /// The engine that has this method.
    pub fn owner(&self) -> &'static Engine {
        match self.owner {
            Owner::Lachex(_) => Self::engine(),
            Owner::Only(name) => Engine::named(name).expect("a method's owner is an engine"),
        }
    }

    /// Whether Lachex uses it unless told otherwise.
    pub fn is_default(&self) -> bool {
        self.number()
            == Some(match self.job {
                Job::Generator => Generator::default() as u16,
                Job::Detector => Detector::default() as u16,
            })
    }

    /// Makes its owner use it.
    pub fn apply_to(&self, config: Config) -> Result<Config, Error> {
        let (engine, owner) = (config.engine().name(), self.owner().name());
        if engine != owner {
            let (job, name) = (self.job.name(), self.name);
            let cause = format!("{engine} has no {job} `{name}`: only {owner} has");
            return Err(Error::Config(cause));
        }
        match self.number() {
            Some(number) => config.with_option(self.job.option(), number.into()),
            None => Ok(config),
        }
    }

    /// `config` if that is for its owner, and otherwise the owner on the same machine.
    pub(super) fn owner_like(&self, config: &Config) -> Result<Config, Error> {
        match config.engine().name() == self.owner().name() {
            true => Ok(config.clone()),
            false => Config::new(self.owner()).with_machine(config.machine().clone()),
        }
    }

    /// Its value of Lachex's option.
    pub(super) fn number(&self) -> Option<u16> {
        match self.owner {
            Owner::Lachex(number) => Some(number),
            Owner::Only(_) => None,
        }
    }
}
