//! Figures as Markdown tables.

use crate::builds::{Cost, Expansion};
use crate::figures::{Figures, Row};
use tabled::builder::Builder;
use tabled::settings::{Alignment, Style, object::Columns};

/// A metric as a table or a chart shows it.
#[derive(Clone, Copy)]
pub struct Column {
    pub metric: &'static str,
    pub title: &'static str,
    decimals: usize,
}

pub const TIME: Column = column("ns", "ns a tick", 2);
pub const INSTRUCTIONS: Column = column("instructions", "instructions a tick", 1);
pub const ALLOCATIONS: Column = column("allocs", "allocations a tick", 1);
pub const STATE: Column = column("state", "state bytes", 0);
pub const CODE: Column = column("code", "code bytes", 0);
pub const MAKING: Column = column("make_ns", "ns to make and drop", 0);
pub const BUILD: Column = column("build", "build seconds", 2);

const fn column(metric: &'static str, title: &'static str, decimals: usize) -> Column {
    Column { metric, title, decimals }
}

impl Column {
    pub fn cell(self, row: &Row) -> String {
        let value = row.value(self.metric);
        value.map_or(String::new(), |value| format!("{value:.0$}", self.decimals))
    }
}

/// The columns after the first `text_columns` hold numbers.
pub fn markdown(
    heading: &[&str],
    text_columns: usize,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let mut builder: Builder = rows.into_iter().collect();
    builder.insert_record(0, heading.iter().copied());
    let mut table = builder.build();
    table.modify(Columns::new(text_columns..), Alignment::right());
    table.with(Style::markdown()).to_string()
}

/// A line for each comparable contender of these workloads.
fn by_workload<'a>(rows: impl Iterator<Item = &'a Row>, columns: &[Column]) -> String {
    let mut heading = vec!["workload", "contender"];
    heading.extend(columns.iter().map(|column| column.title));
    let lines = rows.filter(|row| row.differs.is_none()).map(|row| {
        let cells = columns.iter().map(|column| column.cell(row));
        let names = [row.workload.clone(), row.title()];
        names.into_iter().chain(cells).collect()
    });
    markdown(&heading, 2, lines)
}

pub fn counts(figures: &Figures) -> String {
    by_workload(figures.rows.iter(), &[INSTRUCTIONS, STATE, CODE])
}

pub fn times(figures: &Figures) -> String {
    let columns = [TIME, column("loop_ns", "ns of the loop alone", 2)];
    by_workload(figures.rows.iter(), &columns)
}

/// A frame has a million agents, so nanoseconds for one are milliseconds for all.
pub fn sleepy(figures: &Figures) -> String {
    let columns = [
        column("ns", "CPU ms a frame", 2),
        column("instructions", "million instructions a frame", 2),
    ];
    by_workload(figures.rows.iter(), &columns)
}

/// Every figure that was taken for these workloads, and who could not run them.
pub fn everything(figures: &Figures, workloads: &[&str]) -> String {
    let rows = || workloads.iter().flat_map(|workload| figures.of(workload));
    let mut columns = vec![TIME, INSTRUCTIONS, ALLOCATIONS, STATE, CODE, MAKING, BUILD];
    columns.retain(|column| rows().any(|row| row.value(column.metric).is_some()));
    let mut parts = vec![by_workload(rows(), &columns)];
    let notes: Vec<_> = rows()
        .filter_map(|row| Some(format!("- {}: {}.", row.title(), row.differs.as_ref()?)))
        .collect();
    if !notes.is_empty() {
        parts.extend(["Different behaviour:".to_owned(), notes.join("\n")]);
    }
    parts.join("\n\n")
}

pub fn costs(subject: &str, costs: &[(impl ToString, Cost)]) -> String {
    let lines = costs.iter().map(|(name, Cost { wall, cpu })| {
        vec![name.to_string(), format!("{wall:.2}"), format!("{cpu:.2}")]
    });
    markdown(&[subject, "seconds", "CPU seconds"], 1, lines)
}

pub fn growth(growth: &[(u16, Cost)]) -> String {
    costs("nodes", growth)
}

pub fn expansions(expansions: &[Expansion]) -> String {
    let heading = ["tree", "KB of 100 nodes", "seconds to check 1,000", "CPU seconds"];
    let lines = expansions.iter().map(|Expansion { tree, bytes, check }| {
        let seconds = [check.wall, check.cpu].map(|seconds| format!("{seconds:.2}"));
        [[(*tree).to_owned(), (bytes / 1000).to_string()], seconds].concat()
    });
    markdown(&heading, 1, lines)
}
