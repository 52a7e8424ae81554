//! Host speed: guest instructions a second with timing on, on each tier, and source lines a second.

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use sim_cray::{Machine, Model, Stop, Tier, Time, assemble};

const SCALAR: &str = include_str!("../tests/data/scalar.cal");
const VECTOR: &str = include_str!("../tests/data/vector.cal");
/// By now both kernels are in their main loops.
const FROM: Time = Time::from_millis(5);
const TO: Time = Time::from_millis(25);

fn kernels(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("kernel");
    group.sample_size(20);
    for (name, source) in [("scalar", SCALAR), ("vector", VECTOR)] {
        let assembly = assemble(source).expect("the kernel assembles");
        for (cpus, tier) in [1, 4]
            .into_iter()
            .flat_map(|n| Tier::ALL.map(|tier| (n, tier)))
        {
            let boot = || {
                let mut machine = Machine::new(Model::default(), cpus).expect("1 to 4 CPUs");
                machine.load(assembly.image()).expect("the kernel fits");
                machine.set_tier(tier);
                machine.run(FROM);
                machine
            };
            let mut counted = boot();
            let before = counted.instructions();
            assert_eq!(counted.run(TO), Stop::Limit);
            group.throughput(Throughput::Elements(counted.instructions() - before));
            group.bench_function(format!("{name}/{cpus}/{tier:?}"), |bencher| {
                bencher.iter_batched_ref(boot, |machine| machine.run(TO), BatchSize::PerIteration);
            });
        }
    }
    group.finish();
}

fn assembler(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("assembler");
    group.throughput(Throughput::Elements(VECTOR.lines().count() as u64));
    group.bench_function("lines", |bencher| bencher.iter(|| assemble(VECTOR)));
    group.finish();
}

criterion_group!(benches, kernels, assembler);
criterion_main!(benches);
