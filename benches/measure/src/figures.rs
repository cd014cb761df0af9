//! What was measured, by workload and contender.

use anyhow::{Context, Result, bail};
use std::collections::BTreeMap;

/// The workloads that compile quickly.
pub const SMALL_WORKLOADS: [&str; 13] = [
    "guard",
    "guard_tasks",
    "squad",
    "mission",
    "route",
    "chores",
    "soldier",
    "robot",
    "courier",
    "survey",
    "lanes_running",
    "lanes_tried",
    "lanes_halted",
];
/// The workloads of one tree.
pub const SOLO_WORKLOADS: [&str; 16] = [
    "guard",
    "guard_tasks",
    "squad",
    "mission",
    "route",
    "chores",
    "soldier",
    "robot",
    "courier",
    "survey",
    "lanes_running",
    "lanes_tried",
    "lanes_halted",
    "resume_10",
    "resume_1000",
    "resume_deep",
];
pub const CROWDS: [&str; 2] = ["crowd", "crowd_rayon"];
pub const HAND_WRITTEN: &str = "hand-written";
/// The contenders that `bt!` makes.
pub const GENERATED: [&str; 4] = ["named", "inline", "spliced", "subtrees"];

/// The figures of one contender on one workload.
#[derive(Default)]
pub struct Row {
    pub workload: String,
    pub contender: String,
    /// Why it cannot run this workload.
    pub differs: Option<String>,
    pub values: BTreeMap<String, f64>,
    /// The symbols that a tick runs once the tree is under way.
    pub functions: Vec<String>,
}

impl Row {
    pub fn value(&self, metric: &str) -> Option<f64> {
        self.values.get(metric).copied()
    }

    pub fn set(&mut self, metric: &str, value: f64) {
        self.values.insert(metric.to_owned(), value);
    }

    pub fn is_generated(&self) -> bool {
        GENERATED.contains(&self.contender.as_str())
    }

    /// The contender, as a reader is to see it.
    pub fn title(&self) -> String {
        match self.contender.as_str() {
            "bt_dyn" => "bt_dyn!".to_owned(),
            "boxed" => "plain boxed".to_owned(),
            form if self.is_generated() => format!("bt! {form}"),
            other => other.to_owned(),
        }
    }

    fn is(&self, workload: &str, contender: &str) -> bool {
        self.workload == workload && self.contender == contender
    }
}

#[derive(Default)]
pub struct Figures {
    pub rows: Vec<Row>,
}

impl Figures {
    pub fn of<'a>(&'a self, workload: &'a str) -> impl Iterator<Item = &'a Row> {
        self.rows.iter().filter(move |row| row.workload == workload)
    }

    pub fn row(&self, workload: &str, contender: &str) -> Result<&Row> {
        let row = self.rows.iter().find(|row| row.is(workload, contender));
        row.with_context(|| {
            let known: Vec<_> = self.of(workload).map(|row| &row.contender).collect();
            format!("{workload} has no contender {contender:?}, only {known:?}")
        })
    }

    pub fn get(&self, workload: &str, contender: &str, metric: &str) -> Result<f64> {
        let value = self.row(workload, contender)?.value(metric);
        value.with_context(|| format!("no {metric} for {contender} on {workload}"))
    }

    /// The index of a row, which is added if it is new.
    pub fn place(&mut self, workload: &str, contender: &str) -> usize {
        let found = self.rows.iter().position(|row| row.is(workload, contender));
        found.unwrap_or_else(|| {
            self.rows.push(Row {
                workload: workload.to_owned(),
                contender: contender.to_owned(),
                ..Row::default()
            });
            self.rows.len() - 1
        })
    }

    /// Takes in lines of `workload, contender, metric, value` between tabs, and returns the
    /// index of each line's row.
    pub fn read(&mut self, text: &str) -> Result<Vec<usize>> {
        let read_line = |line: &str| {
            let [workload, contender, metric, value] = line.split('\t').collect::<Vec<_>>()[..]
            else {
                bail!("expected four fields between tabs in {line:?}");
            };
            let index = self.place(workload, contender);
            if metric == "differs" {
                self.rows[index].differs = Some(value.to_owned());
            } else {
                let value = value.parse().with_context(|| format!("in {line:?}"))?;
                self.rows[index].set(metric, value);
            }
            Ok(index)
        };
        text.lines().map(read_line).collect()
    }
}
