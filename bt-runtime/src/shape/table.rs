//! The shape of a generated tree, as static data.
#![allow(missing_docs, clippy::must_use_candidate)]

use super::{Description, Kind, Shape};

/// The nodes of one `bt!` tree in pre-order. A subtree's are in its own table.
pub struct Table {
    pub file: &'static str,
    pub rows: &'static [Row],
}

pub struct Row {
    pub(crate) kind: Kind,
    pub(crate) is_constant: bool,
    parent: u16,
    /// The row after the node's last descendant.
    pub(crate) end: u16,
    line: u32,
    /// Label, name, parameter and arm.
    text: [&'static str; 4],
    subtree: Option<&'static Table>,
    /// The node's number once the nodes of subtrees are counted in.
    pub(crate) offset: u32,
    #[cfg(feature = "testing")]
    known: super::Known<'static>,
}

/// Adds to a row whether it awaits, and its fixed operands. Without the feature `testing` they are
/// not even compiled.
#[cfg(feature = "testing")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_known {
    (@) => { ::core::option::Option::None };
    (@ $variant:ident $value:expr) => { $crate::expansion::fixed::$variant($value) };
    ($row:expr, $awaits:literal $(, [$($variant:ident $value:expr)?])*) => {
        $row.known($awaits, const { &[$($crate::__with_known!(@ $($variant $value)?)),*] })
    };
}

#[cfg(not(feature = "testing"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_known {
    ($row:expr, $($known:tt)*) => {
        $row
    };
}

/// Makes the operands of [`Row::known`].
#[cfg(feature = "testing")]
pub mod fixed {
    use crate::number::Number;

    pub const fn count(count: u32) -> Option<Number> {
        Some(Number::Whole(count))
    }

    pub const fn weight(weight: u16) -> Option<Number> {
        Some(Number::Whole(weight as u32))
    }

    pub const fn score(score: f32) -> Option<Number> {
        Some(Number::Score(score))
    }

    pub const fn duration(duration: core::time::Duration) -> Option<Number> {
        Some(Number::Duration(duration))
    }
}

impl Row {
    pub const fn new(
        kind: Kind,
        parent: u16,
        end: u16,
        line: u32,
        text: [&'static str; 4],
    ) -> Self {
        Self {
            kind,
            is_constant: false,
            parent,
            end,
            line,
            text,
            subtree: None,
            offset: 0,
            #[cfg(feature = "testing")]
            known: super::Known { operands: &[], awaits: false, may_match_nothing: false },
        }
    }

    #[cfg(feature = "testing")]
    #[must_use]
    pub const fn known(
        self,
        awaits: bool,
        operands: &'static [Option<crate::number::Number>],
    ) -> Self {
        Self { known: super::Known { operands, awaits, may_match_nothing: false }, ..self }
    }

    #[must_use]
    pub const fn above(self, subtree: &'static Table) -> Self {
        Self { subtree: Some(subtree), ..self }
    }

    /// Says of a `with` whether its variable is the same in every run.
    #[must_use]
    pub const fn constant(self, is_constant: bool) -> Self {
        Self { is_constant, ..self }
    }

    const fn next_offset(&self) -> u32 {
        let below = match self.subtree {
            Some(table) => table.size(),
            None => 0,
        };
        self.offset.saturating_add(1).saturating_add(below)
    }
}

/// Gives each row its node's number in the whole tree, in which the nodes of subtrees count.
pub const fn link<const N: usize>(mut rows: [Row; N]) -> [Row; N] {
    let mut row = 1;
    while row < N {
        rows[row].offset = rows[row - 1].next_offset();
        row += 1;
    }
    rows
}

impl Table {
    const fn size(&self) -> u32 {
        match self.rows.last() {
            Some(row) => row.next_offset(),
            None => 0,
        }
    }

    fn row_holding(&self, offset: u32) -> usize {
        match self.rows.get(offset as usize) {
            // No subtree comes before it, which spares the search.
            Some(row) if row.offset == offset => offset as usize,
            _ => self.rows.partition_point(|row| row.offset <= offset) - 1,
        }
    }

    fn offset(&self, row: u16) -> u32 {
        self.rows.get(usize::from(row)).map_or(self.size(), |row| row.offset)
    }
}

impl Shape for Table {
    fn describe(&self, id: u32) -> Description<'_> {
        let (mut table, mut base) = (self, 0_u32);
        loop {
            let offset = id - base;
            let row = &table.rows[table.row_holding(offset)];
            if let (Some(subtree), true) = (row.subtree, row.offset < offset) {
                (table, base) = (subtree, base + row.offset + 1);
                continue;
            }
            let [label, name, parameter, arm] = row.text;
            return Description {
                kind: row.kind,
                is_constant: row.is_constant,
                parent: match offset {
                    0 => base.checked_sub(1),
                    _ => Some(base + table.offset(row.parent)),
                },
                size: table.offset(row.end) - offset,
                label,
                name,
                parameter,
                arm,
                file: table.file,
                line: row.line,
                #[cfg(feature = "testing")]
                known: row.known,
            };
        }
    }
}

/// Turns the rows of one table, as generated code knows them, into numbers in the whole tree.
#[derive(Clone, Copy)]
pub struct Scope {
    table: &'static Table,
    base: u32,
}

impl Scope {
    pub(crate) const fn new(table: &'static Table, base: u32) -> Self {
        Self { table, base }
    }

    pub(crate) fn id(self, row: u16) -> u32 {
        self.base + self.table.offset(row)
    }

    /// The row of the node `id`, or of the subtree that holds it.
    #[cfg(feature = "serde")]
    pub(crate) fn row(self, id: u32) -> usize {
        self.table.row_holding(id - self.base)
    }

    /// The scope of the subtree in `row`.
    #[must_use]
    pub fn within(self, row: u16) -> Self {
        let subtree = self.table.rows.get(usize::from(row)).and_then(|row| row.subtree);
        Self::new(subtree.unwrap_or(self.table), self.id(row) + 1)
    }
}
