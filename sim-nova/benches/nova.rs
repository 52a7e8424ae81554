//! Host speed of the interpreter, the network and the assembler.

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use sim_nova::{Address, Machine, Model, Network, Tape, Tier, Time, assemble, disassemble};

const SPAN: Time = Time::from_secs(5);
const PROGRAMS: [(&str, &[u8]); 3] = [
    ("sieve", include_bytes!("../tests/data/sieve.ab")),
    ("sort", include_bytes!("../tests/data/sort.ab")),
    ("queens", include_bytes!("../tests/data/queens.ab")),
];

/// Guest instructions a second, on each tier.
fn interpreter(c: &mut Criterion) {
    for tier in Tier::ALL {
        bench_programs(c, tier);
    }
}

fn bench_programs(c: &mut Criterion, tier: Tier) {
    let run = |machine: &mut Machine| machine.run(SPAN);
    let mut group = c.benchmark_group(format!("run/{tier:?}"));
    for (name, bytes) in PROGRAMS {
        let mut loaded = Machine::new(Model::default());
        loaded.load(&Tape::from_bytes(bytes).unwrap());
        loaded.set_tier(tier);
        let mut trial = loaded.clone();
        run(&mut trial);
        group.throughput(Throughput::Elements(trial.instructions()));
        group.bench_function(name, |b| {
            b.iter_batched_ref(|| loaded.clone(), run, BatchSize::LargeInput);
        });
    }
}

/// Making a machine, and running a memory full of code once: all decoding and no reward.
fn cold_start(c: &mut Criterion) {
    c.bench_function("new machine", |b| b.iter(|| Machine::new(Model::default())));
    let arithmetic = |n: u16| n.wrapping_mul(40503) | 0o100000;
    let tape = Tape::new((0..1 << 15).map(|n| (Address::new(n), arithmetic(n))), None);
    c.bench_function("decode 32K words", |b| {
        b.iter(|| {
            let mut machine = Machine::new(Model::default());
            machine.load(&tape);
            machine.run(Time::from_millis(26))
        });
    });
}

/// Eight machines, of which some work and the rest wait for a message.
fn network(c: &mut Criterion) {
    let mut group = c.benchmark_group("network");
    let work = Tape::from_bytes(PROGRAMS[2].1).unwrap();
    let wait = assemble("NIOS MCAR\nSKPDN MCAR\nJMP .-1\n.END 0")
        .unwrap()
        .into_tape();
    for working in [1, 8] {
        let mut loaded = Network::new(Model::default(), 8).unwrap();
        for (index, machine) in loaded.machines_mut().iter_mut().enumerate() {
            machine.load(if index < working { &work } else { &wait });
        }
        group.bench_function(format!("{working} of 8 working"), |b| {
            b.iter_batched_ref(
                || loaded.clone(),
                |network| network.run(SPAN),
                BatchSize::LargeInput,
            );
        });
    }
}

fn assembler(c: &mut Criterion) {
    let words = (0..1 << 15).map(|n: u16| (Address::new(n), n.wrapping_mul(40503)));
    let source = disassemble(&Tape::new(words, None));
    c.bench_function("assemble 32K words", |b| {
        b.iter(|| assemble(black_box(&source)).unwrap());
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = interpreter, cold_start, network, assembler
}
criterion_main!(benches);
