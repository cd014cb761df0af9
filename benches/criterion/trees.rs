//! `cargo bench -p bt-criterion`: each contender's tick of each workload, and the making of its tree.
//!
//! One iteration of `tick/` is a whole walk of four agents, or one tick of a whole crowd, so
//! read the throughput. A filter picks some: `-- tick/squad`.

use bt_workloads::catalogue::contenders;
use bt_workloads::contender::{Contender, prove_equal};
use criterion::{Criterion, SamplingMode, Throughput};
use std::time::Duration;

const TREES_MADE: u32 = 100;

fn tick(criterion: &mut Criterion, workload: &[Contender]) {
    let mut group = criterion.benchmark_group(format!("tick/{}", workload[0].workload));
    group.sampling_mode(SamplingMode::Flat);
    for contender in workload {
        let mut run = (contender.start)();
        run.pass();
        group.throughput(Throughput::Elements(run.ticks().into()));
        group.bench_function(contender.name, |bencher| bencher.iter(|| run.pass()));
    }
}

fn make(criterion: &mut Criterion, workload: &[Contender]) {
    let mut group = criterion.benchmark_group(format!("make/{}", workload[0].workload));
    group.throughput(Throughput::Elements(TREES_MADE.into()));
    for contender in workload {
        if let Some(factory) = &contender.factory {
            group.bench_function(contender.name, |bencher| {
                bencher.iter(|| (factory.churn)(TREES_MADE));
            });
        }
    }
}

fn main() {
    let contenders = contenders();
    prove_equal(&contenders);
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .sample_size(30)
        .configure_from_args();
    for workload in contenders.chunk_by(|a, b| a.workload == b.workload) {
        tick(&mut criterion, workload);
        make(&mut criterion, workload);
    }
    criterion.final_summary();
}
