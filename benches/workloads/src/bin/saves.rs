//! What it costs to save and load the courier, and to reload 10,000 agents of 200 nodes.
#![allow(clippy::cast_precision_loss, reason = "the counts are small")]

use std::hint::black_box;
use std::time::Instant;

use bt_runtime::files::{Definition, Loaded};
use bt_runtime::inspect::Inspect;
use bt_runtime::{CarriedOver, Tree, bt_registry};
use bt_workloads::contender::Context;
use bt_workloads::courier::{
    Charge, Follow, HandOver, Path, Place, Plan, Split, claim, close_hatch, free_dock, nth_stop,
    release,
};
use bt_workloads::field::Field;
use bt_workloads::world::WALK;

const AGENTS: usize = 10_000;

fn is_low(field: &Field, sensor: usize) -> bool {
    field.read(sensor) < 30
}

bt_registry!(
    type Leaves: Registry<Field> {
        cond(is_low, usize);
        from(free_dock) -> Option<Place>;
        for_each(nth_stop) -> Option<Place>;
        act(claim, &Place);
        act(release, &Place);
        act(close_hatch);
        task(Plan, &Place, &mut Path);
        task(Follow, &Path);
        task(HandOver, &Place, &mut u32);
        task(Charge);
    }
);

/// Eight jobs, each behind a guard and a `cooldown`.
fn file(first: &str) -> Definition<Loaded<Leaves>> {
    let job =
        |sensor| format!("sequence<cond<is_low, {sensor}>, cooldown<2s, retry<2, subtree(Job)>>>,");
    let jobs: String = (0..8).map(job).collect();
    let text = format!(
        "bt!(
            type GoTo: Tree<Field, goal = &Place> =
                with<path: Path, memory_sequence<task(Plan, &goal, &mut path), task(Follow, &path)>>;
            type Job: Tree<Field> = with_some<dock: Place, from(free_dock), memory_sequence<
                act(claim, &dock),
                finally<with<load: u32, for_each<stop: Place, from(nth_stop), memory_sequence<
                    subtree(GoTo, &stop),
                    finally<uninterruptible<task(HandOver, &stop, &mut load)>, act(close_hatch)>,
                >>>, act(release, &dock)>,
                subtree(GoTo, &dock),
            >>;
            type Main: Tree<Field> = selector<{first} {jobs} task(Charge)>;
        );"
    );
    Definition::load("main.bt", &text, "Main").unwrap()
}

/// The agent as it is after the walk's `steps`.
fn ticked<T: Tree<Field>>(mut agent: T, steps: std::ops::Range<usize>) -> T {
    let mut field = Field::default();
    for step in steps {
        field.sense(step, WALK[step]);
        agent.tick(&mut field);
    }
    agent
}

/// The least of several runs, in seconds. `prepare` is not timed.
fn best<T>(prepare: impl Fn() -> T, run: impl Fn(&mut T)) -> f64 {
    let times = (0..15).map(|_| {
        let (mut input, start) = (prepare(), Instant::now());
        run(&mut input);
        start.elapsed().as_secs_f64()
    });
    times.fold(f64::MAX, f64::min)
}

fn main() {
    let couriers: Vec<_> = (0..1000).map(|at| ticked(Split::new(), at * 3..at * 3 + 40)).collect();
    let save = |courier| postcard::to_allocvec(courier).unwrap();
    let saves: Vec<_> = couriers.iter().map(save).collect();
    let each = |run: &dyn Fn(usize)| {
        best(|| (), |()| (0..saves.len()).for_each(run)) * 1e9 / saves.len() as f64
    };
    println!(
        "The courier in postcard: {} bytes. Save {:.0} ns, strict load {:.0} ns, CarriedOver {:.0} ns.",
        saves.iter().map(Vec::len).sum::<usize>() / saves.len(),
        each(&|at| _ = black_box(save(&couriers[at]))),
        each(&|at| _ = black_box(postcard::from_bytes::<Split>(&saves[at]).unwrap())),
        each(&|at| _ = black_box(postcard::from_bytes::<CarriedOver<Split>>(&saves[at]).unwrap())),
    );

    let old = file("");
    println!("Reloading {AGENTS} agents of {} nodes:", old.tree().shape().walk().len());
    for (edit, first) in [
        ("a comment", "/* new */"),
        ("a new branch", "sequence<cond<is_low, 0>, act(close_hatch)>,"),
    ] {
        let agents = || {
            (0..AGENTS).map(|at| ticked(old.tree(), at % 4000..at % 4000 + 40)).collect::<Vec<_>>()
        };
        let seconds = best(
            || (file(first), agents()),
            |(new, agents)| {
                let mut field = Field::default();
                for agent in agents {
                    new.update(agent, &mut field);
                }
            },
        );
        println!("- after {edit}: {:.1} ms", seconds * 1e3);
    }
}
