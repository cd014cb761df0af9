//! Reading the fields of a save for the tolerant load.

use alloc::vec::Vec;
use core::fmt;

use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::CarriedOver;
use super::plan::{Mark, plan};
use super::records::{Placing, Records};
use crate::machine::storage::{Machine, Storage};
use crate::saved::fingerprint::Wording;
use crate::saved::mark::NameHash;
use crate::saved::open::{FIELDS, Field, check_checksum, check_state, missing, unknown_format};
use crate::saved::subject::Reads;
use crate::saved::{FORMAT, Fingerprinted, Load, Number, format_1};

struct Opening<M, D> {
    new: M,
    format: Option<u32>,
    fingerprint: Option<Number>,
    marks: Option<Vec<Mark>>,
    records: Option<Records<M, D>>,
    checksum: Option<Number>,
    is_human_readable: bool,
}

impl<'de, M: Reads<'de>, D> Opening<M, D> {
    fn set_format<E: Error>(&mut self, format: Option<u32>) -> Result<(), E> {
        self.format = format;
        match format {
            None | Some(1 | FORMAT) => Ok(()),
            Some(other) => Err(unknown_format(other)),
        }
    }

    /// Gets ready for the records, which can be read only once.
    fn records<E: Error>(&mut self) -> Result<&mut Records<M, D>, E> {
        let mut records = Records::new(self.new.blank(), self.is_human_readable);
        records.placing = match (self.marks.take(), self.format, self.fingerprint) {
            (Some(marks), ..) => {
                for mark in &marks {
                    records.saved += mark.checksum(NameHash::of(&mark.name));
                }
                let nodes = self.new.with_outline(|outline| plan(outline, &marks));
                Placing::ByMarks(marks.into_iter().zip(nodes))
            }
            (None, Some(1), Some(Number(saved))) => {
                Placing::Unmarked { is_same_tree: saved == format_1::fingerprint(self.new.root()) }
            }
            _ => {
                return Err(E::custom(
                    "damaged save: to be carried over it needs `marks` before `nodes`, or in format 1 `bt_format` and `fingerprint`",
                ));
            }
        };
        Ok(self.records.insert(records))
    }

    fn finish<E: Error>(self) -> Result<CarriedOver<M, D>, E> {
        self.format.ok_or_else(|| missing("bt_format"))?;
        let records = self.records.ok_or_else(|| missing("nodes"))?;
        check_checksum(self.checksum.ok_or_else(|| missing("checksum"))?, records.saved)?;
        check_state(&records.storage, records.loaded)?;
        Ok(CarriedOver {
            tree: records.storage,
            restarted: records.restarted,
            dropped: records.dropped,
        })
    }
}

impl<'de, M, D> Visitor<'de> for Opening<M, D>
where
    M: Reads<'de>,
    D: Deserialize<'de>,
{
    type Value = CarriedOver<M, D>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved tree")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut fields: A) -> Result<Self::Value, A::Error> {
        self.set_format(fields.next_element()?)?;
        self.fingerprint = fields.next_element()?;
        if self.format == Some(FORMAT) {
            self.marks = fields.next_element()?;
        }
        fields.next_element_seed(self.records()?)?;
        self.checksum = fields.next_element()?;
        if self.format == Some(FORMAT) {
            fields.next_element::<Wording>()?;
        }
        self.finish()
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Self::Value, A::Error> {
        while let Some(field) = fields.next_key()? {
            match field {
                Field::BtFormat => self.set_format(Some(fields.next_value()?))?,
                Field::Fingerprint => self.fingerprint = Some(fields.next_value()?),
                Field::Marks => self.marks = Some(fields.next_value()?),
                Field::Nodes => fields.next_value_seed(self.records()?)?,
                Field::Checksum => self.checksum = Some(fields.next_value()?),
                Field::Wording | Field::Unknown => _ = fields.next_value::<IgnoredAny>()?,
            }
        }
        self.finish()
    }
}

impl<'de, T, D> Deserialize<'de> for CarriedOver<T, D>
where
    T: Machine<Root: Load<'de>> + Fingerprinted + Default,
    D: Deserialize<'de>,
{
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        let CarriedOver { tree: storage, restarted, dropped } =
            carry_over(Storage::NEW, deserializer)?;
        let mut tree = T::default();
        *tree.__storage_mut() = storage;
        Ok(Self { tree, restarted, dropped })
    }
}

/// Reads a save into a new tree.
pub(crate) fn carry_over<'de, M: Reads<'de>, D: Deserialize<'de>, R: Deserializer<'de>>(
    new: M,
    deserializer: R,
) -> Result<CarriedOver<M, D>, R::Error> {
    let opening = Opening {
        new,
        format: None,
        fingerprint: None,
        marks: None,
        records: None,
        checksum: None,
        is_human_readable: deserializer.is_human_readable(),
    };
    deserializer.deserialize_struct("SavedTree", FIELDS, opening)
}
