//! Instructions and code bytes of the tick, from callgrind.

use crate::figures::Figures;
use crate::package::Package;
use anyhow::{Context, Result, ensure};
use std::collections::{BTreeSet, HashMap};
use xshell::cmd;

/// What ran inside `counted_tick` between two dumps.
struct Dump {
    instructions: f64,
    functions: BTreeSet<String>,
}

impl Dump {
    fn parse(text: &str) -> Result<Self> {
        let total = text.lines().find_map(|line| line.strip_prefix("totals: "));
        let instructions = total.context("no total in callgrind's output")?.parse()?;
        ensure!(instructions > 0.0, "callgrind did not see the tick");
        // Functions outside the tick are listed too, when they call it, but cost nothing themselves.
        let (mut functions, mut current, mut of_callee) = (BTreeSet::new(), "", false);
        for line in text.lines() {
            if let Some(name) = line.strip_prefix("fn=") {
                // Recursion adds a suffix, such as '2.
                current = name.split('\'').next().unwrap_or(name);
            } else if !of_callee && costs_something(line) {
                functions.insert(current.to_owned());
            }
            of_callee = line.starts_with("calls=");
        }
        Ok(Self { instructions, functions })
    }
}

fn costs_something(line: &str) -> bool {
    line.split_once(' ').is_some_and(|(position, cost)| {
        position.parse::<u32>().is_ok() && cost.parse().is_ok_and(|cost: u64| cost > 0)
    })
}

/// Adds `instructions`, `code` and the functions to each comparable contender's row.
pub fn count(
    package: &Package,
    program: &str,
    workloads: &[&str],
    figures: &mut Figures,
) -> Result<()> {
    let (shell, probe) = (&package.shell, package.program(program));
    let symbols = cmd!(shell, "nm --defined-only --print-size --radix=d {probe}").read()?;
    let mut sizes = HashMap::new();
    for line in symbols.lines() {
        if let [_, size, _, name] = line.split(' ').collect::<Vec<_>>()[..] {
            sizes.insert(name, size.parse::<f64>()?);
        }
    }
    let marker = sizes.keys().find(|name| name.contains("dump_counts"));
    let marker = marker.context("the probe has no `dump_counts`")?;

    let directory = shell.create_temp_dir()?;
    let out = directory.path().join("dump");
    let lines = cmd!(shell, "valgrind --quiet --tool=callgrind --demangle=no")
        .args(["--compress-strings=no", "--compress-pos=no"])
        .arg("--toggle-collect=*counted_tick*")
        .arg(format!("--dump-after={marker}"))
        .arg(format!("--callgrind-out-file={}", out.display()))
        .arg(&probe)
        .arg("count")
        .args(workloads)
        .read()?;

    let dump =
        |number: usize| Dump::parse(&shell.read_file(out.with_extension(number.to_string()))?);
    for (line, index) in figures.read(&lines)?.into_iter().enumerate() {
        let (warm_up, steady) = (dump(2 * line + 1)?, dump(2 * line + 2)?);
        let row = &mut figures.rows[index];
        let ticks = row.value("ticks").context("the probe gave no tick count")?;
        row.set("instructions", steady.instructions / ticks);
        // What is not in the program, such as the C library's malloc, has no size here.
        let entered = warm_up.functions.union(&steady.functions);
        row.set("code", entered.filter_map(|name| sizes.get(&**name)).sum());
        let in_program = |name: &String| sizes.contains_key(&**name);
        row.functions = steady.functions.into_iter().filter(in_program).collect();
    }
    Ok(())
}
