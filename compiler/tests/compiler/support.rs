//! Running a program in every way that the compiler offers.

use std::sync::LazyLock;

use ironmate_compiler::{
    Compiled, Ending, Options, Package, Profile, Target, TrapSite, compile, interpret,
};
use sim_core::{Executed, Inspect};
use sim_cray::Model;

const MAX_STEPS: u64 = 50_000_000;

/// The Crays whose code differs from the X-MP/48's: three of ours, and two odd mixtures.
pub static OTHER_CRAYS: LazyLock<[Model; 5]> = LazyLock::new(|| {
    [
        "cray1",
        "ymp",
        "xmp22",
        "ymp has_recursion=on has_gather=off vector_length=256",
        "xmp48 has_compress=off has_controls=off has_extended_addressing=off",
    ]
    .map(cray)
});

/// A model from its name and any settings, such as `ymp cpus=2`.
pub fn cray(description: &str) -> Model {
    let mut words = description.split(' ');
    let mut model = Model::named(words.next().unwrap()).unwrap();
    for (name, value) in words.map(|setting| setting.split_once('=').unwrap()) {
        model.set(name, value).unwrap();
    }
    model
}

/// The options in a line.
pub fn describe(mut options: Options) -> String {
    let model = options
        .cray
        .take()
        .map(|it| (it.name(), it.instruction_set()));
    format!("{options:?} for {model:?}")
}

/// What the program prints, checked and not, optimised and not, with the name of each way. A
/// program for the Cray also runs on the oldest and the newest.
pub fn run_every_way(package: &Package, target: Target, input: &str) -> Vec<(String, String)> {
    let mut runs = Vec::new();
    for (optimise, checks) in [(false, true), (true, true), (true, false)] {
        let mut options = Options::new(target);
        options.optimise = optimise;
        options.checks = Some(checks);
        let run = interpret(package, options, input, MAX_STEPS).unwrap_or_else(|e| panic!("{e}"));
        assert!(
            matches!(run.ending, Ending::Returned(_)),
            "{:?}",
            run.ending
        );
        runs.push((format!("interpreted, {options:?}"), run.console));
        let run = simulate(package, options, input);
        assert!(
            matches!(run.finish, Finish::Returned(_)),
            "{:?}",
            run.finish
        );
        runs.push((format!("simulated, {options:?}"), run.console));
    }
    for model in OTHER_CRAYS[..2].iter().filter(|_| target == Target::Cray) {
        let options = Options::new(target).for_cray(model);
        let (way, run) = (describe(options), simulate(package, options, input));
        assert!(
            matches!(run.finish, Finish::Returned(_)),
            "{way}: {:?}",
            run.finish
        );
        runs.push((way, run.console));
    }
    runs
}

pub fn simulate(package: &Package, options: Options, input: &str) -> Run {
    let compiled = compile(package, options).unwrap_or_else(|error| panic!("{error}"));
    Loaded::new(options, &compiled).run(input.replace('\n', "\r").as_bytes())
}

/// The profile of one run.
pub fn profile_of(package: &Package, mut options: Options, input: &str) -> Profile {
    options.instrument = true;
    let compiled = compile(package, options).unwrap_or_else(|error| panic!("{error}"));
    let mut counts = vec![0; 1 << 18];
    run_watched(options, &compiled, input, |run| {
        counts[run.address as usize] += 1;
    });
    compiled.probes.profile(&counts)
}

/// Runs a program until it stops, telling `watch` of each instruction.
pub fn run_watched(
    options: Options,
    compiled: &Compiled,
    input: &str,
    mut watch: impl FnMut(Executed),
) {
    let mut machine: Box<dyn Inspect> = match Loaded::new(options, compiled).binary {
        Binary::Tape(tape) => {
            let mut nova = sim_nova::System::new(sim_nova::Model::default(), 1).unwrap();
            nova.machines_mut()[0].load(&tape);
            nova.machines_mut()[0].console().set_baud(None);
            Box::new(nova)
        }
        Binary::Image(image, model) => {
            let mut cray = sim_cray::Machine::new(model, 1).unwrap();
            cray.load(&image).unwrap();
            Box::new(cray)
        }
    };
    machine.type_bytes(input.as_bytes());
    machine.run_observed(std::time::Duration::from_secs(1000), &mut watch);
}

pub struct Run {
    pub finish: Finish,
    /// With `\n` for line ends.
    pub console: String,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Finish {
    Returned(i64),
    Trapped(TrapSite),
    Stopped(String),
}

impl Run {
    pub fn trap(self) -> TrapSite {
        match self.finish {
            Finish::Trapped(trap) => trap,
            other => panic!("no trap: {other:?}"),
        }
    }
}

/// A tape or an image, with the traps that it declares.
pub struct Loaded {
    binary: Binary,
    traps: Vec<TrapSite>,
}

enum Binary {
    Tape(sim_nova::Tape),
    Image(sim_cray::Image, Model),
}

impl Loaded {
    pub fn new(options: Options, compiled: &Compiled) -> Self {
        let binary = match options.target {
            Target::Nova => Binary::Tape(sim_nova::Tape::from_bytes(&compiled.binary).unwrap()),
            Target::Cray => Binary::Image(
                sim_cray::Image::from_bytes(&compiled.binary).unwrap(),
                options.cray.cloned().unwrap_or_default(),
            ),
        };
        let traps = match &binary {
            Binary::Tape(tape) => TrapSite::all_in(tape.words().map(|(_, word)| word.into())),
            Binary::Image(image, _) => TrapSite::all_in(image.words().map(|(_, word)| word)),
        };
        Self { binary, traps }
    }

    pub fn run(&self, keys: &[u8]) -> Run {
        let (finish, printed) = match &self.binary {
            Binary::Tape(tape) => self.on_a_nova(tape, keys),
            Binary::Image(image, model) => self.on_a_cray(image, model, keys),
        };
        let console = String::from_utf8_lossy(&printed).replace("\r\n", "\n");
        Run { finish, console }
    }

    fn trap_at(&self, address: u32) -> Option<Finish> {
        let trap = self.traps.iter().find(|trap| trap.address == address);
        trap.cloned().map(Finish::Trapped)
    }

    fn on_a_nova(&self, tape: &sim_nova::Tape, keys: &[u8]) -> (Finish, Vec<u8>) {
        use sim_nova::{Machine, Model, Stop, Time};

        let mut nova = Machine::new(Model::named("supernova").unwrap());
        nova.load(tape);
        nova.console().set_baud(None);
        nova.console().type_when_idle(keys);
        let finish = match nova.run(Time::from_secs(1000)) {
            Stop::Halt => (self.trap_at(nova.registers().pc.offset(-1).value().into())).unwrap_or(
                Finish::Returned(nova.registers().ac[0].cast_signed().into()),
            ),
            stop => Finish::Stopped(format!("{stop:?}")),
        };
        (finish, nova.console().take_output())
    }

    fn on_a_cray(&self, image: &sim_cray::Image, model: &Model, keys: &[u8]) -> (Finish, Vec<u8>) {
        use sim_cray::{Machine, Stop, Time};

        let mut cray = Machine::new(model.clone(), 1).unwrap();
        cray.load(image).unwrap();
        cray.check_memory_order(true);
        cray.console().type_bytes(keys);
        let finish = match cray.run(Time::from_secs(10)) {
            Stop::Exit => Finish::Returned(cray.cpu(0).s(1).cast_signed()),
            Stop::Fault(fault) if let Some(trap) = self.trap_at(fault.p.get()) => trap,
            stop => Finish::Stopped(format!("{stop:?}")),
        };
        (finish, cray.console().take_output())
    }
}
