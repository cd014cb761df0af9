//! The whole comparison, written into the pages under `docs/`.

use crate::builds::{self, Scratch};
use crate::figures::{CROWDS, Figures, HAND_WRITTEN, SMALL_WORKLOADS, SOLO_WORKLOADS};
use crate::package::{Package, root};
use crate::{chart, listings, tables};
use anyhow::{Context, Result};
use std::time::Instant;
use std::{fs, thread};

/// Replaces what stands between `<!-- begin NAME -->` and `<!-- end NAME -->`.
fn fill(page: &str, sections: &[(&str, String)]) -> Result<()> {
    let path = root().join("docs").join(page);
    let mut text = fs::read_to_string(&path).with_context(|| format!("reading docs/{page}"))?;
    for (name, content) in sections {
        let [begin, end] = ["begin", "end"].map(|edge| format!("<!-- {edge} {name} -->"));
        let missing = || format!("docs/{page} needs {begin} and then {end}");
        let (before, rest) = text.split_once(&begin).with_context(missing)?;
        let (_, after) = rest.split_once(&end).with_context(missing)?;
        text = format!("{before}{begin}\n\n{content}\n\n{end}{after}");
    }
    Ok(fs::write(path, text)?)
}

fn machine(peers: &Package, figures: &Figures) -> Result<String> {
    let cpus = fs::read_to_string("/proc/cpuinfo")?;
    let model = cpus.lines().find(|line| line.starts_with("model name"));
    let model = model.and_then(|line| line.split_once(": "));
    Ok(format!(
        "Measured on {} with {} cores, with {}. The timing loop alone takes {:.2} ns a tick.",
        model.map_or("an unnamed processor", |(_, name)| name),
        thread::available_parallelism()?,
        peers.compiler()?,
        figures.get("guard", HAND_WRITTEN, "loop_ns")?
    ))
}

fn write_expansion(peers: &Package, scratch: &Scratch, figures: &Figures) -> Result<()> {
    let fenced = |language, code| format!("```{language}\n{code}\n```");
    let guard = bt_shapes::guard().named("Guard");
    let hand = fs::read_to_string(root().join("benches/workloads/src/hand/guard.rs"))?;
    let hand = &hand[hand.find("impl").context("the hand-written guard")?..];
    let sections = [
        ("tree", fenced("rust,ignore", listings::formatted(scratch, &guard)?)),
        ("expansion", fenced("rust,ignore", listings::expansion(scratch, &guard)?)),
        ("hand-written", fenced("rust,ignore", hand.trim_end().to_owned())),
        ("assembly", fenced("text", listings::guards_side_by_side(peers, figures)?)),
    ];
    fill("reference/expansion.md", &sections)
}

pub fn run() -> Result<()> {
    let (start, mut stage) = (Instant::now(), 0);
    let mut announce = |work| {
        stage += 1;
        eprintln!("[{stage}/7] at {} s: {work}", start.elapsed().as_secs());
    };
    let peers = Package::peers()?;
    let workloads = [&SOLO_WORKLOADS[..], &CROWDS].concat();

    announce("building every contender");
    peers.build(&["full"])?;
    announce("proving them equal, and counting instructions, allocations and bytes");
    let mut figures = peers.count_built(&SOLO_WORKLOADS)?;
    announce("expanding and disassembling the guard");
    let scratch = Scratch::with_peers(&peers)?;
    write_expansion(&peers, &scratch, &figures)?;
    announce("timing");
    peers.build(&["full", "timing"])?;
    for workload in workloads {
        eprintln!("      {workload}");
        peers.time(workload, &mut figures)?;
    }
    announce("building the mission each way");
    // Puts back the libraries that `scratch` was set up with.
    peers.build(&["full"])?;
    builds::mission(&scratch, &mut figures)?;
    announce("building trees with tasks");
    let growth = builds::growth(&scratch, &[100, 400, 1000, 4000], 3)?;
    let expansions = builds::expansions(&scratch, 3)?;
    announce("building each library from nothing");
    let libraries = builds::libraries(&peers)?;

    let resumes = &SOLO_WORKLOADS[SMALL_WORKLOADS.len()..];
    let (lanes, alone): (Vec<_>, Vec<_>) =
        SMALL_WORKLOADS.into_iter().partition(|name| name.starts_with("lanes"));
    let mut sections = vec![
        ("machine", machine(&peers, &figures)?),
        ("lanes", tables::everything(&figures, &lanes)),
        ("resume", tables::everything(&figures, resumes)),
        ("crowd", tables::everything(&figures, &CROWDS)),
        ("growth", tables::growth(&growth)),
        ("expansions", tables::expansions(&expansions)),
        ("libraries", tables::costs("library", &libraries)),
    ];
    for name in alone {
        sections.push((name, tables::everything(&figures, &[name])));
    }
    fill("reference/benchmarks.md", &sections)?;
    chart::draw(&root().join("docs/performance.svg"), &figures, "mission")?;
    let seconds = start.elapsed().as_secs();
    eprintln!("Wrote the chart and docs/reference/{{benchmarks,expansion}}.md in {seconds} s.");
    Ok(())
}
