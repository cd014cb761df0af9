//! Build times and sizes of expansions, taken on small crates that are written for the purpose.

use crate::figures::{Figures, HAND_WRITTEN};
use crate::package::{Package, root};
use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use wait4::Wait4;
use xshell::{Cmd, Shell, cmd};

/// Seconds.
#[derive(Clone, Copy)]
pub struct Cost {
    pub wall: f64,
    /// Of all threads. Other work on the machine disturbs it less.
    pub cpu: f64,
}

impl Cost {
    fn of(command: Cmd) -> Result<Self> {
        let (text, start) = (command.to_string(), Instant::now());
        let ended = Command::from(command).spawn()?.wait4()?;
        ensure!(ended.status.success(), "`{text}` failed");
        Ok(Self {
            wall: start.elapsed().as_secs_f64(),
            cpu: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        })
    }

    fn above(self, base: Self) -> Self {
        Self { wall: (self.wall - base.wall).max(0.0), cpu: (self.cpu - base.cpu).max(0.0) }
    }
}

/// A crate of one file, given straight to rustc so that cargo rebuilds nothing else.
pub struct Scratch {
    pub shell: Shell,
    /// Its one dependency, which the package has built.
    library: &'static str,
    imports: &'static str,
}

impl Scratch {
    fn new(package: &Package, library: &'static str, imports: &'static str) -> Result<Self> {
        let shell = package.shell.clone();
        shell.change_dir(shell.create_dir(package.workspace.join("target/scratch"))?);
        Ok(Self { shell, library, imports })
    }

    /// One that has only this library.
    pub fn ours() -> Result<Self> {
        let package = Package::ours()?;
        cmd!(package.shell, "cargo build --release --quiet -p bt-runtime").quiet().run()?;
        Self::new(&package, "bt_runtime", "")
    }

    /// One that can name every contender, once `peers` is built.
    pub fn with_peers(peers: &Package) -> Result<Self> {
        let imports = "use bt_peers::{bt_runtime, bt_workloads};";
        Self::new(peers, "bt_peers", imports)
    }

    /// Writes the crate, and returns the command that compiles it as cargo would for release.
    pub fn rustc(&self, kind: &str, source: &str) -> Result<Cmd<'_>> {
        let (library, imports) = (self.library, self.imports);
        let source = format!("#![allow(unused)]\n{imports} use bt_runtime::prelude::*;\n{source}");
        self.shell.write_file("scratch.rs", source)?;
        let rustc = cmd!(self.shell, "rustc scratch.rs --edition=2024 --crate-type={kind}");
        Ok(rustc
            .args(["--crate-name=scratch", "-Copt-level=3", "-Cembed-bitcode=no"])
            .arg("-Ldependency=../release/deps")
            .arg(format!("--extern={library}=../release/lib{library}.rlib")))
    }

    /// The crate with its macros expanded, asked for the way that `cargo expand` does.
    pub fn expand(&self, source: &str) -> Result<String> {
        let expand = self.rustc("lib", source)?.arg("-Zunpretty=expanded");
        Ok(expand.env("RUSTC_BOOTSTRAP", "scratch").read()?)
    }

    /// Checks the crate as `cargo check` would, with what the last check left in `cache`.
    fn check(&self, source: &str, cache: &Path) -> Result<Cost> {
        let rustc = self.rustc("lib", source)?;
        let check = rustc.args(["--emit=metadata", "-Copt-level=0"]);
        Cost::of(check.arg(format!("-Cincremental={}", cache.display())))
    }

    /// The fastest of at most `tries` builds. A slow one is long enough to trust the first time.
    fn build(&self, source: &str, tries: u32) -> Result<Cost> {
        let cost = Cost::of(self.rustc("lib", source)?)?;
        if tries == 1 || cost.wall > 5.0 {
            return Ok(cost);
        }
        let other = self.build(source, tries - 1)?;
        Ok(if other.wall < cost.wall { other } else { cost })
    }
}

/// Every condition reads its own sensor and every task can end either way, so no branch is dead.
const TASK_LEAVES: &str = "
pub struct World { pub sensors: [u8; 4096], pub work: [u32; 4096] }
fn below<const SENSOR: usize, const LIMIT: u8>(world: &World) -> bool {
    world.sensors[SENSOR] < LIMIT
}
#[derive(Default)]
pub struct Job<const N: usize>(u32);
impl<const N: usize> Task<World> for Job<N> {
    fn start(&mut self, world: &mut World) { self.0 = world.work[N]; }
    fn tick(&mut self, world: &mut World) -> Status {
        self.0 /= 2;
        match self.0 { 0 => Status::Success, 1 => Status::Failure, _ => Status::Running }
    }
    fn halt(&mut self, world: &mut World) { world.work[N] = self.0; }
}
";

/// What the errands need besides.
const ERRAND_LEAVES: &str = "
fn find<const N: usize>(world: &World) -> Option<u32> { world.work[N].checked_sub(1) }
fn nth<const N: usize>(world: &World, index: usize, target: &u32) -> Option<u32> {
    world.work.get(N + index)?.checked_sub(*target)
}
fn is_at<const N: usize>(world: &World, stop: &u32) -> bool { world.work[N] == *stop }
fn claim<const N: usize>(world: &mut World, target: &u32) { world.work[N] += target; }
fn release<const N: usize>(world: &mut World, target: &u32) { world.work[N] -= target; }
fn report<const N: usize>(world: &mut World, target: &u32, load: &u32) { world.work[N] = target + load; }
#[derive(Default)]
pub struct Travel<const N: usize>(Job<N>);
impl<const N: usize> bt_runtime::TaskWith<World, &u32> for Travel<N> {
    fn start(&mut self, _: &mut World, stop: &u32) { self.0.0 = *stop; }
    fn tick(&mut self, world: &mut World, _: &u32) -> Status { self.0.tick(world) }
    fn halt(&mut self, world: &mut World) { self.0.halt(world) }
}
#[derive(Default)]
pub struct Collect<const N: usize>(Job<N>);
impl<const N: usize> bt_runtime::TaskWith<World, (&u32, &mut u32)> for Collect<N> {
    fn start(&mut self, _: &mut World, (stop, _): (&u32, &mut u32)) { self.0.0 = *stop; }
    fn tick(&mut self, world: &mut World, (_, load): (&u32, &mut u32)) -> Status {
        *load += 1;
        self.0.tick(world)
    }
    fn halt(&mut self, world: &mut World) { self.0.halt(world) }
}
";

/// `#[inline(never)]`, or a library would leave the code for its users to generate.
const TICK_AND_HALT: &str = "
#[inline(never)] pub fn tick(tree: &mut Big, world: &mut World) -> Status { tree.tick(world) }
#[inline(never)] pub fn halt(tree: &mut Big, world: &mut World) { tree.halt(world) }
";

/// What a named tree with tasks adds to a build, for each number of nodes.
pub fn growth(scratch: &Scratch, sizes: &[u16], tries: u32) -> Result<Vec<(u16, Cost)>> {
    let base = scratch.build(TASK_LEAVES, 3)?;
    let measure = |&nodes: &u16| {
        eprintln!("      a tree of {nodes} nodes");
        let tree = bt_shapes::campaign(nodes.into()).named("Big");
        let source = [TASK_LEAVES, &tree, TICK_AND_HALT].concat();
        Ok((nodes, scratch.build(&source, tries)?.above(base)))
    };
    sizes.iter().map(measure).collect()
}

/// What a kind of tree costs while it is being written.
pub struct Expansion {
    pub tree: &'static str,
    /// Of 100 nodes, as rustc prints them, without indentation.
    pub bytes: usize,
    /// Of checking 1,000 nodes after an edit.
    pub check: Cost,
}

/// For a tree without variables and one with. Of `tries` edits, the fastest counts.
pub fn expansions(scratch: &Scratch, tries: u8) -> Result<Vec<Expansion>> {
    let leaves = [TASK_LEAVES, ERRAND_LEAVES].concat();
    let size = |source: &str| -> Result<usize> {
        let expanded = scratch.expand(source)?;
        Ok(expanded.lines().map(|line| line.trim_start().len() + 1).sum())
    };
    let base = size(&leaves)?;
    let measure = |tree, define: &dyn Fn(usize) -> String| {
        eprintln!("      a tree {tree}");
        let bytes = size(&(leaves.clone() + &define(100)))? - base;
        let source = [&leaves, &define(1000), TICK_AND_HALT].concat();
        let cache = scratch.shell.create_temp_dir()?;
        scratch.check(&source, cache.path())?;
        // Each is of another length, since an edit that moves no text is checked in half the time.
        let edits = [1, 100].into_iter().cycle().take(tries.into()).map(|limit| {
            let edited = source.replacen("below::<0, 15>", &format!("below::<0, {limit}>"), 1);
            ensure!(edited != source, "the tree {tree} has no guard to edit");
            scratch.check(&edited, cache.path())
        });
        let costs = edits.collect::<Result<Vec<_>>>()?;
        let fastest = costs.into_iter().min_by(|a, b| a.wall.total_cmp(&b.wall));
        let check = fastest.context("no edit was tried")?;
        Ok(Expansion { tree, bytes, check })
    };
    [
        measure("without variables", &|nodes| bt_shapes::campaign(nodes).named("Big")),
        measure("with variables", &|nodes| bt_shapes::errands("Big", nodes)),
    ]
    .into_iter()
    .collect()
}

/// Adds `build`: what making and ticking the mission adds to a build, for each contender.
pub fn mission(scratch: &Scratch, figures: &mut Figures) -> Result<()> {
    let imports = "
        use bt_peers::{with_bhv::Bhv, with_bonsai::Bonsai, with_lite::Lite};
        use bt_workloads::{boxed::Boxed, builder::*, contender::{self, *}, world::{self, *}};";
    let base = scratch.build(imports, 3)?;
    let tree = bt_shapes::mission();
    let (text, built) = (tree.text(), tree.built());
    let hand = root().join("benches/workloads/src/hand/mission.rs");
    let hand = scratch.shell.read_file(hand)?;
    let hand = format!("mod hand {{ {hand} use crate::bt_runtime; }}");
    let peer = |name: &str| format!("type B = {name}; B::new({built})");
    for (contender, make) in [
        ("named", tree.named("T") + "Ours(T::new())"),
        ("inline", format!("Ours(bt!(for World: {text}))")),
        ("subtrees", tree.in_subtrees("T") + "Ours(T::new())"),
        (HAND_WRITTEN, hand + "hand::Mission::default()"),
        ("bt_dyn", format!("Ours(bt_runtime::bt_dyn!(for World: {text}))")),
        ("boxed", format!("type B = Boxed; {built}")),
        ("bhv", peer("Bhv")),
        ("bonsai-bt", peer("Bonsai")),
        ("behavior-tree-lite", peer("Lite")),
    ] {
        let source = format!(
            "{imports}
            #[inline(never)] pub fn run(world: &mut World) {{
                let mut tree = std::hint::black_box({{ {make} }});
                std::hint::black_box(tree.think(world));
                std::hint::black_box(tree);
            }}"
        );
        let added = scratch.build(&source, 2)?.above(base);
        let index = figures.place("mission", contender);
        figures.rows[index].set("build", added.wall);
    }
    Ok(())
}

/// What each library and its dependencies take to build from nothing.
pub fn libraries(peers: &Package) -> Result<Vec<(&'static str, Cost)>> {
    let measure = |library| {
        eprintln!("      {library}");
        let target = peers.shell.create_temp_dir()?;
        let build = cmd!(peers.shell, "cargo build --release --quiet -p {library}");
        let cost = Cost::of(build.env("CARGO_TARGET_DIR", target.path()))?;
        Ok((library, cost))
    };
    let libraries = ["bt-runtime", "bhv", "bonsai-bt", "behavior-tree-lite"];
    libraries.into_iter().map(measure).collect()
}
