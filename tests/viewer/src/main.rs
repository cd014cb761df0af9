//! Writes pages and diagrams into the directory given, for the checks that `.ci/viewer` runs.
//! With `--live PORT` in place of a directory, it serves a live page.

mod live;

use std::error::Error;
use std::{env, fs};

use bt_runtime::dynamic::{self, DynTree};
use bt_runtime::inspect::{Inspect, Node, Observe};
use bt_runtime::replay::Recorder;
use bt_runtime::{Clock, Random, prelude::*};

/// Text that means something to HTML, JSON, DOT, Mermaid or Markdown.
const AWKWARD: [&str; 14] = [
    r#"say "hi" & 'bye'"#,
    "a < b && c > d",
    "순찰 경로",
    "</script><script>document.title = 'broken'</script>",
    "<!-- <script>",
    "<b>bold</b> &amp; &lt; #35;",
    r"back\slash \n \N \",
    "`code` *star* _under_ __twice__ snake_case_name",
    "|x| [y] {z} --> end",
    "%%{init: {}}%% $$x^2$$",
    "fa:fa-car www.example.com",
    "style::a<b classDef::c<d",
    "direction LR",
    "1. first",
];

struct Tick(u64);

impl Clock for Tick {
    fn now_micros(&self) -> u64 {
        self.0
    }
}

impl Random for Tick {
    /// Draws the last child that is left.
    fn next_u32(&mut self) -> u32 {
        u32::MAX
    }
}

fn record(tree: &mut dyn Observe<Tick>, ticks: u64, room: usize) -> Recorder {
    let mut recorder = Recorder::new(tree.shape(), room);
    for tick in 1..=ticks {
        tree.tick_observed(&mut Tick(tick), &mut recorder);
    }
    recorder
}

fn draw(name: &str, shape: Node<'_>) -> std::io::Result<()> {
    let nodes: Vec<_> = shape.walk().map(|node| node.to_string()).collect();
    let arms: Vec<_> = shape.walk().filter_map(Node::arm).collect();
    let texts = serde_json::json!({ "nodes": nodes, "arms": arms });
    fs::write(format!("{name}.json"), texts.to_string())?;
    fs::write(format!("{name}.dot"), shape.dot().to_string())?;
    fs::write(format!("{name}.mmd"), shape.mermaid().to_string())
}

fn awkward() -> Result<(), Box<dyn Error>> {
    let leaves = AWKWARD.map(|text| dynamic::act(|_| false).name(text).label(text).arm(text));
    let mut tree = DynTree::new(dynamic::selector(leaves))?;
    draw("awkward", tree.shape())?;
    fs::write("awkward.html", record(&mut tree, 1, 1).to_html())?;

    let mut tree = bt!(for Tick: selector<
        공격: cond(|tick| tick.0 < 1 && "</script>" == "적 & 나"),
        switch<from(|_| "문"), case<"문" | "<&>", running>, case<_, retry<3, failure>>>,
    >);
    draw("generated", tree.shape())?;
    Ok(fs::write("generated.html", record(&mut tree, 1, 1).to_html())?)
}

/// Each tick has another kind of reason.
fn reasons() -> std::io::Result<()> {
    fn is_safe(tick: &Tick) -> bool {
        tick.0 != 3
    }
    fn is_stuck(tick: &Tick) -> bool {
        tick.0 == 7
    }
    fn fire(_: &mut Tick) {}

    let mut tree = bt!(for Tick: selector<
        flee: sequence<invert<cond(is_safe)>, running>,
        shoot: cooldown<1s, act(fire)>,
        work: sequence<invert<cond(is_stuck)>, timeout<2us, dig: running>>,
    >);
    let mut recorder = record(&mut tree, 8, 100);
    tree.halt_observed(&mut Tick(8), &mut recorder);
    tree.tick_observed(&mut Tick(9), &mut recorder);
    fs::write("reasons.html", recorder.to_html())?;
    fs::write("empty.html", record(&mut tree, 0, 100).to_html())
}

/// A reason from an earlier tick, every sort of value, and a task that restarts from tick 7 on.
#[allow(deprecated)] // The macro warns of the restart too.
fn values() -> std::io::Result<()> {
    fn is_charged(_: &Tick) -> bool {
        false
    }
    fn target(tick: &Tick) -> Option<&'static str> {
        (tick.0 > 0).then_some("</script>")
    }
    fn is_late(tick: &Tick) -> bool {
        tick.0 > 6
    }
    #[derive(Default)]
    struct Aim;
    impl Task<Tick> for Aim {
        fn tick(&mut self, _: &mut Tick) -> Status {
            Status::Success
        }
    }

    let mut tree = bt!(for Tick: selector<
        sequence<cond(is_late), task(Aim), linger: wait<1s>>,
        memory_selector<
            sequence<cond(is_charged), fly: running>,
            with_some<_target: &'static str, from(target), utility<
                score<0.25, hide: running>,
                score<0.75, retry<9, timeout<2us, a_walk_with_a_rather_long_name: running>>>,
            >>,
        >,
    >);
    fs::write("forgetful.html", record(&mut tree, 5, 2).to_html())?;
    tree.reset(&mut Tick(0));
    let mut recorder = Recorder::new(tree.shape(), 100);
    for tick in 1..=12 {
        recorder.note("fuel", 100 - tick);
        tree.tick_observed(&mut Tick(tick), &mut recorder);
    }
    fs::write("values.html", recorder.to_html())
}

/// 1,000 nodes, with 324 jobs in 9 groups. Job 0 runs up to tick 50,000, then another at each tick.
fn large() -> Result<(), Box<dyn Error>> {
    use dynamic::{cond, running, selector, sequence};
    fn wanted(tick: &Tick) -> u64 {
        tick.0.saturating_sub(50_000) * 37 % 324
    }
    let job = |job| {
        let is_wanted = cond(move |tick| wanted(tick) == job).name(format!("wants_{job}"));
        sequence([is_wanted, running()]).label(format!("job_{job}"))
    };
    let group = |group: u64| {
        let is_wanted = cond(move |tick| wanted(tick) / 36 == group).name(format!("in_{group}"));
        let jobs = selector((36 * group..36 * (group + 1)).map(job));
        sequence([is_wanted, jobs]).label(format!("group_{group}"))
    };
    let mut tree = DynTree::new(selector((0..9).map(group)))?;
    Ok(fs::write("large.html", record(&mut tree, 100_500, 100_000).to_html())?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let argument = env::args_os().nth(1).ok_or("name a directory")?;
    if argument == "--live" {
        return live::serve(env::args().nth(2).ok_or("name a port")?.parse()?);
    }
    env::set_current_dir(argument)?;
    awkward()?;
    reasons()?;
    values()?;
    large()
}
