//! `cargo measure`: counts, build times, the speed check, and the figures in `docs/`.

mod builds;
mod callgrind;
mod chart;
mod check;
mod figures;
mod listings;
mod package;
mod report;
mod tables;

use anyhow::Result;
use clap::{ArgMatches, Command, arg, value_parser};
use figures::{SMALL_WORKLOADS, SOLO_WORKLOADS};
use package::Package;

fn command() -> Command {
    let workloads =
        arg!([WORKLOAD]...).value_parser(SOLO_WORKLOADS).default_values(SMALL_WORKLOADS);
    let sizes = arg!([NODES]...)
        .value_parser(value_parser!(u16).range(2..=4096))
        .default_values(["100", "1000"]);
    Command::new("measure")
        .bin_name("cargo measure")
        .about("Measures this library. All but `builds`, `expansions` and `times` need Linux, valgrind and binutils.")
        .arg_required_else_help(true)
        .subcommands([
            Command::new("counts")
                .about("Prints instructions a tick, and state and code bytes")
                .arg(workloads.clone())
                .arg(arg!(--dynamic "Adds the interpreted forms, but for resume_1000")),
Command::new("times").about("Prints nanoseconds a tick, without bt_dyn! and the peers").arg(workloads),
            Command::new("asm")
                .about("Prints the assembly of every function that a contender's tick runs")
                .arg(arg!(<WORKLOAD>).value_parser(SOLO_WORKLOADS))
                .arg(arg!([CONTENDER]).default_value("named")),
            Command::new("builds")
                .about("Prints the release build time that a tree with tasks adds")
                .arg(sizes),
            Command::new("expansions")
                .about("Prints the size of an expansion, and the time of a check after an edit"),
            Command::new("sleepy").about(
                "Prints what a frame of a million agents costs, with and without a Scheduler",
            ),
            Command::new("saves").about("Prints what saving, loading and reloading an agent costs"),
            Command::new("proofs").about("Prints how long the proofs of the feature `testing` take"),
            Command::new("check")
                .about("Fails if a count or a size is over its limit in benches/limits.tsv")
                .arg(arg!(--record "Makes the present figures the limits")),
            Command::new("report")
                .about("Runs everything beside the peers, and rewrites the figures in docs/"),
        ])
}

fn values<'a, T: Clone + Send + Sync + 'static>(
    arguments: &'a ArgMatches,
    name: &str,
) -> impl Iterator<Item = &'a T> {
    arguments.get_many(name).into_iter().flatten()
}

fn texts<'a>(arguments: &'a ArgMatches, name: &str) -> Vec<&'a str> {
    values(arguments, name).map(String::as_str).collect()
}

fn main() -> Result<()> {
    match command().get_matches().subcommand() {
        Some(("counts", arguments)) => {
            let figures = Package::ours()?
                .count(&texts(arguments, "WORKLOAD"), arguments.get_flag("dynamic"))?;
            println!("{}", tables::counts(&figures));
        }
        Some(("times", arguments)) => {
            let figures = Package::times(&texts(arguments, "WORKLOAD"))?;
            println!("{}", tables::times(&figures));
        }
        Some(("asm", arguments)) => {
            let (package, workload) = (Package::ours()?, texts(arguments, "WORKLOAD"));
            let contender = texts(arguments, "CONTENDER")[0];
            let figures = package.count(&workload, contender == "bt_dyn")?;
            let row = figures.row(workload[0], contender)?;
            println!("{}", listings::assembly(&package, row)?.join("\n"));
        }
        Some(("builds", arguments)) => {
            let sizes: Vec<u16> = values(arguments, "NODES").copied().collect();
            let growth = builds::growth(&builds::Scratch::ours()?, &sizes, 1)?;
            println!("{}", tables::growth(&growth));
        }
        Some(("expansions", _)) => {
            let expansions = builds::expansions(&builds::Scratch::ours()?, 3)?;
            println!("{}", tables::expansions(&expansions));
        }
        Some(("sleepy", _)) => println!("{}", tables::sleepy(&Package::ours()?.sleepy()?)),
        Some(("saves", _)) => Package::ours()?.run_with_feature("saves")?,
        Some(("proofs", _)) => Package::ours()?.run_with_feature("proofs")?,
        Some(("check", arguments)) => check::run(arguments.get_flag("record"))?,
        Some(("report", _)) => report::run()?,
        _ => unreachable!("clap knows the subcommands"),
    }
    Ok(())
}
