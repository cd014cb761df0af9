//! The guard's expansion, and the assembly of ticks.

use crate::builds::Scratch;
use crate::figures::{Figures, HAND_WRITTEN, Row};
use crate::package::Package;
use anyhow::{Context, Result};
use regex_lite::{Captures, Regex};
use xshell::cmd;

/// One function, with numbered labels in place of addresses.
fn tidy(disassembly: &str) -> Result<Vec<String>> {
    let instruction = Regex::new(r"(?m)^ *([0-9a-f]+):\t([^#\n]*)")?;
    let target = Regex::new(r"([0-9a-f]+) <([^>]*)>")?;
    let code: Vec<[&str; 2]> =
        (instruction.captures_iter(disassembly)).map(|found| found.extract().1).collect();
    let jumped_to = |address: &&str| disassembly.contains(&format!(" {address} <"));
    let addresses = code.iter().map(|[address, _]| *address);
    let labels: Vec<_> = addresses.filter(jumped_to).collect();
    let label = |address: &str| labels.iter().position(|label| *label == address);
    let mut lines = Vec::new();
    for [address, text] in code {
        let text = target.replace(text, |found: &Captures| match label(&found[1]) {
            Some(number) => format!(".L{number}"),
            None => found[2].to_owned(),
        });
        let margin = label(address).map_or(String::new(), |number| format!(".L{number}:"));
        lines.push(format!("{margin:6}{}", text.trim_end()));
    }
    Ok(lines)
}

/// Every function that the contender's tick runs.
pub fn assembly(package: &Package, row: &Row) -> Result<Vec<String>> {
    let (probe, mut lines) = (package.program("probe"), Vec::new());
    for function in &row.functions {
        if row.functions.len() > 1 {
            lines.push(format!("{function}:"));
        }
        let objdump = cmd!(package.shell, "objdump --disassemble={function} {probe}");
        let intel = cfg!(target_arch = "x86_64").then_some("-Mintel");
        lines.extend(tidy(&objdump.arg("--no-show-raw-insn").args(intel).read()?)?);
    }
    Ok(lines)
}

/// The generated guard on the left, and the hand-written one on the right.
pub fn guards_side_by_side(package: &Package, figures: &Figures) -> Result<String> {
    let column = |contender| -> Result<_> {
        let row = figures.row("guard", contender)?;
        Ok([vec![format!("; {}", row.title())], assembly(package, row)?].concat())
    };
    let (left, right) = (column("named")?, column(HAND_WRITTEN)?);
    let width = left.iter().map(String::len).max().unwrap_or(0) + 4;
    let line = |index: usize| {
        let [left, right] = [&left, &right].map(|side| side.get(index).map_or("", String::as_str));
        format!("{left:width$}{right}").trim_end().to_owned()
    };
    let lines: Vec<_> = (0..left.len().max(right.len())).map(line).collect();
    Ok(lines.join("\n"))
}

pub fn formatted(scratch: &Scratch, source: &str) -> Result<String> {
    let rustfmt = cmd!(scratch.shell, "rustfmt --edition 2024");
    Ok(rustfmt.stdin(source).read()?)
}

/// The state and the tick in the expansion of `tree`.
pub fn expansion(scratch: &Scratch, tree: &str) -> Result<String> {
    let expanded = scratch.expand(&format!("use bt_workloads::world::*; {tree}"))?;
    let expanded = formatted(scratch, &expanded)?;
    // The items that take several lines, inside the expansion's `const _: () = { .. }`.
    let item = Regex::new(r"(?ms)^    (pub )?(enum|impl)[^\n]*[^}\n]\n.*?^    \}$")?;
    let items: Vec<_> = item.find_iter(&expanded).map(|item| item.as_str()).collect();
    let state = items.iter().find(|item| item.contains("enum "));
    let calls_leaves = |item: &&&str| item.contains("fn ") && item.contains("forever::<0>");
    let (state, tick) = (state.zip(items.iter().find(calls_leaves)))
        .context("the expansion no longer has an enum and a function that calls the leaves")?;
    formatted(scratch, &format!("{state}\n\n{tick}"))
}
