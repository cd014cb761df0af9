//! Holds the counts and sizes of this library's contenders to recorded limits.

use crate::figures::{Figures, HAND_WRITTEN, SOLO_WORKLOADS};
use crate::package::{Package, root};
use crate::tables;
use anyhow::{Context, Result, ensure};
use std::fmt::Write;

const LIMITS: &str = "benches/limits.tsv";
const HEADING: &str = "# Written by `cargo measure check --record` with ";
const METRICS: [&str; 4] = ["instructions", "state", "code", "allocs"];

/// The most that a figure may be. Another compiler chooses other instructions, so there only
/// a gross change fails.
fn ceiling(metric: &str, recorded: f64, same_compiler: bool) -> f64 {
    match (metric, same_compiler) {
        ("instructions", true) => recorded * 1.01 + 0.1,
        ("instructions", false) => recorded * 1.5 + 4.0,
        ("code", true) => recorded * 1.1,
        ("code", false) => recorded * 2.0,
        _ => recorded,
    }
}

/// Every figure that has a limit, as workload, contender, metric and value.
fn guarded(figures: &Figures) -> impl Iterator<Item = (&str, &str, &str, f64)> {
    let ours = (figures.rows.iter())
        .filter(|row| row.is_generated() || ["bt_dyn", "loaded"].contains(&&*row.contender));
    ours.flat_map(|row| {
        METRICS.into_iter().filter_map(move |metric| {
            Some((&*row.workload, &*row.contender, metric, row.value(metric)?))
        })
    })
}

fn faults(figures: &Figures, limits: &Figures, same_compiler: bool) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    for (workload, contender, metric, recorded) in guarded(limits) {
        let value = figures.get(workload, contender, metric)?;
        if value > ceiling(metric, recorded, same_compiler) {
            faults.push(format!(
                "{workload}, {contender}: {metric} rose from {recorded} to {value:.2}"
            ));
        }
    }
    for (workload, contender, metric, _) in guarded(figures) {
        if limits.get(workload, contender, metric).is_err() {
            faults.push(format!("{workload}, {contender}: {metric} has no limit"));
        }
    }
    Ok(faults)
}

pub fn run(record: bool) -> Result<()> {
    let package = Package::ours()?;
    let (figures, compiler) = (package.count(&SOLO_WORKLOADS, true)?, package.compiler()?);
    println!("{}", tables::counts(&figures));
    let path = root().join(LIMITS);
    if record {
        let mut text = format!("{HEADING}{compiler}\n");
        for (workload, contender, metric, value) in guarded(&figures) {
            let value = (value * 100.0).ceil() / 100.0;
            writeln!(text, "{workload}\t{contender}\t{metric}\t{value}")?;
        }
        return Ok(package.shell.write_file(path, text)?);
    }

    let text = package.shell.read_file(path)?;
    let parts = (text.strip_prefix(HEADING)).and_then(|rest| rest.split_once('\n'));
    let (recorded_with, lines) = parts.with_context(|| format!("{LIMITS} lost its first line"))?;
    let mut limits = Figures::default();
    limits.read(lines).context(LIMITS)?;
    if recorded_with != compiler {
        println!("The limits are from {recorded_with}. With {compiler} they are looser.");
    }
    let mut faults = faults(&figures, &limits, recorded_with == compiler)?;
    // This one holds whatever was recorded.
    let by_hand = figures.get("guard", HAND_WRITTEN, "instructions")?;
    for form in ["named", "inline"] {
        if figures.get("guard", form, "instructions")? > by_hand + 1.0 {
            faults.push(format!("guard, {form}: over 1 instruction behind hand-written"));
        }
    }
    ensure!(
        faults.is_empty(),
        "{}\nTo change the limits on purpose, run `cargo measure check --record`.",
        faults.join("\n")
    );
    println!("Every count and size is within its limit.");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn squad(figures: &[(&str, f64)]) -> Figures {
        let mut squad = Figures::default();
        let index = squad.place("squad", "named");
        for &(metric, value) in figures {
            squad.rows[index].set(metric, value);
        }
        squad
    }

    #[test]
    fn one_more_instruction_fails_only_on_the_recorded_compiler() {
        let limits = squad(&[("instructions", 20.0)]);
        for (count, same, failures) in
            [(20.0, true, 0), (21.0, true, 1), (21.0, false, 0), (40.0, false, 1)]
        {
            let found = faults(&squad(&[("instructions", count)]), &limits, same).unwrap();
            assert_eq!(found.len(), failures, "{count}, {same}");
        }
    }

    #[test]
    fn one_more_byte_or_allocation_fails_on_any_compiler() {
        let limits = squad(&[("state", 1.0), ("allocs", 0.0)]);
        let grown = squad(&[("state", 2.0), ("allocs", 0.01)]);
        assert_eq!(faults(&grown, &limits, false).unwrap().len(), 2);
    }

    #[test]
    fn a_figure_and_its_limit_need_each_other() {
        let (some, none) = (squad(&[("state", 1.0)]), squad(&[]));
        assert_eq!(faults(&some, &none, true).unwrap().len(), 1);
        assert!(faults(&none, &some, true).is_err());
    }
}
