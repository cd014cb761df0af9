//! The one reader of saves, of any format and whatever the order of their fields.
//!
//! The loaded tree must give the same records again: so two leaves that exclude each other, or a
//! timer without its node, cannot get in.

use core::{fmt, iter};

use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::checksum::Checksum;
use super::compare::{Difference, compare};
use super::earlier::{MarkOfFormat2, Wording, fingerprint_of_format_1, fingerprint_of_format_2};
use super::mark::{Mark, Text};
use super::members::Written;
use super::read::half_a_pair;
use super::subject::{Reads, Subject};
use super::write::{Summary, fingerprint};
use super::{FORMAT, Number};
use crate::identity::{Entry, Member};

const FIELDS: &[&str] =
    &["bt_format", "fingerprint", "members", "index", "nodes", "checksum", "marks", "wording"];

/// In the order of `FIELDS`.
#[derive(Clone, Copy, Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
pub enum Field {
    BtFormat,
    Fingerprint,
    Members,
    Index,
    Nodes,
    Checksum,
    Marks,
    Wording,
    #[serde(other)]
    Unknown,
}

/// Those after `bt_format`, as they are written.
fn fields_of(format: u32) -> &'static [Field] {
    use Field::{Checksum, Fingerprint, Index, Marks, Members, Nodes, Wording};
    match format {
        1 => &[Fingerprint, Nodes, Checksum],
        2 => &[Fingerprint, Marks, Nodes, Checksum, Wording],
        _ => &[Fingerprint, Members, Index, Nodes, Checksum],
    }
}

/// What has been read of a save so far, but for its lists.
#[derive(Default)]
pub struct Header {
    /// 0 until it has been read.
    pub format: u32,
    fingerprint: u64,
    checksum: u64,
    wording: Option<Wording>,
    in_members: Option<Difference>,
    /// A bit for each field that has been read.
    fields: u16,
}

impl Header {
    pub fn has(&self, field: Field) -> bool {
        self.fields >> field as u16 & 1 == 1
    }

    /// Whether enough has been read to tell if the save is of a tree.
    pub fn can_tell(&self) -> bool {
        self.format != 0
            && self.has(Field::Fingerprint)
            && (self.format < 3 || self.has(Field::Members))
    }

    /// Only if it [can tell](Self::can_tell).
    pub fn difference(&self, tree: &impl Subject) -> Option<Difference> {
        let (saved, own) = (
            self.fingerprint,
            match self.format {
                1 => fingerprint_of_format_1(tree.root()),
                2 => {
                    let (sums, name) = tree.sums_of_format_2();
                    fingerprint_of_format_2(sums, name)
                }
                _ => tree.with_outline(fingerprint),
            },
        );
        let differing = if self.format < 3 { saved ^ own } else { (saved ^ own) << 32 };
        let is_rearranged = |it: Wording| it.is_rearranged(tree.sums_of_format_2().0);
        (self.in_members.filter(|_| saved != own))
            .or((differing != 0).then_some(Difference::Fingerprints { saved, own }))
            .or(self.wording.is_some_and(is_rearranged).then_some(Difference::Order))
    }
}

/// What the strict load and the tolerant one do differently.
pub trait Loading<'de, M>: Sized {
    type Text: Deserialize<'de> + Text;
    type Loaded;

    fn keep_member(&mut self, _: Member) {}
    fn keep_mark(&mut self, _: Mark<Self::Text>) {}

    /// Comes before the first record.
    fn begin<E: Error>(&mut self, tree: &M, header: &Header) -> Result<(), E>;

    /// Reads the record in `pair`, and gives it as it is in the save, unless that no longer matters.
    fn record<A: SeqAccess<'de>>(
        &mut self,
        tree: &mut M,
        node: u32,
        pair: A,
    ) -> Result<Option<Entry>, A::Error>;

    /// `is_whole` is the result of checking the checksum.
    fn finish<E: Error>(
        self,
        tree: M,
        header: &Header,
        is_whole: Result<(), E>,
    ) -> Result<Self::Loaded, E>;
}

/// Checks that the tree gives the records that were loaded into it.
pub fn check_state<E: Error>(tree: &impl Subject, loaded: Checksum) -> Result<(), E> {
    if Summary::of(tree, &mut |_| ()).map_err(E::custom)?.1 == loaded {
        return Ok(());
    }
    Err(E::custom("impossible state: the save's records contradict each other, or one is missing"))
}

/// Reads a save into a new tree.
pub fn open<'de, M: Reads<'de>, L: Loading<'de, M>, D: Deserializer<'de>>(
    tree: M,
    loading: L,
    save: D,
) -> Result<L::Loaded, D::Error> {
    let (header, checksum) = Default::default();
    save.deserialize_struct("SavedTree", FIELDS, Opening { tree, loading, header, checksum })
}

struct Opening<M, L> {
    tree: M,
    loading: L,
    header: Header,
    /// Of all that has been read.
    checksum: Checksum,
}

impl<'de, M: Reads<'de>, L: Loading<'de, M>> Opening<M, L> {
    fn finish<E: Error>(self) -> Result<L::Loaded, E> {
        let mut fields = [Field::BtFormat].iter().chain(fields_of(self.header.format));
        if let Some(&field) = fields.find(|&&field| !self.header.has(field)) {
            return Err(E::custom(format_args!(
                "damaged save: it has no `{}`",
                FIELDS[field as usize]
            )));
        }
        let is_whole = (self.checksum.0 == self.header.checksum).then_some(());
        let is_whole = is_whole
            .ok_or_else(|| E::custom("damaged save: its checksum does not match its records"));
        self.loading.finish(self.tree, &self.header, is_whole)
    }
}

impl<'de, M: Reads<'de>, L: Loading<'de, M>> Visitor<'de> for Opening<M, L> {
    type Value = L::Loaded;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved tree")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut fields: A) -> Result<L::Loaded, A::Error> {
        fields.next_element_seed(ValueOf(Field::BtFormat, &mut self))?;
        for &field in fields_of(self.header.format) {
            fields.next_element_seed(ValueOf(field, &mut self))?;
        }
        self.finish()
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<L::Loaded, A::Error> {
        while let Some(field) = fields.next_key()? {
            fields.next_value_seed(ValueOf(field, &mut self))?;
        }
        self.finish()
    }
}

struct ValueOf<'o, M, L>(Field, &'o mut Opening<M, L>);

impl<'de, M: Reads<'de>, L: Loading<'de, M>> DeserializeSeed<'de> for ValueOf<'_, M, L> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<(), D::Error> {
        let Self(field, opening) = self;
        let header = &mut opening.header;
        if !matches!(field, Field::Unknown) && header.has(field) {
            return Err(Error::custom(format_args!(
                "damaged save: it has `{}` twice",
                FIELDS[field as usize]
            )));
        }
        header.fields |= 1 << field as u16;
        match field {
            Field::BtFormat => match u32::deserialize(value)? {
                format @ 1..=FORMAT => header.format = format,
                other => {
                    return Err(Error::custom(format_args!(
                        "unknown format: the save has format {other}, and this release opens formats 1 to {FORMAT}"
                    )));
                }
            },
            Field::Fingerprint => header.fingerprint = Number::deserialize(value)?.0,
            Field::Checksum => header.checksum = Number::deserialize(value)?.0,
            Field::Wording => header.wording = Some(Wording::deserialize(value)?),
            Field::Unknown => _ = IgnoredAny::deserialize(value)?,
            Field::Members | Field::Index | Field::Marks => {
                value.deserialize_seq(Self(field, opening))?;
            }
            Field::Nodes => {
                opening.loading.begin(&opening.tree, &opening.header)?;
                let can_tell = opening.header.can_tell();
                return value.deserialize_seq(Self(field, opening)).map_err(|error| {
                    // A reader cannot go on to the fingerprint after an error of its own.
                    if can_tell {
                        error
                    } else {
                        Error::custom(format_args!("different tree or damaged save: {error}"))
                    }
                });
            }
        }
        Ok(())
    }
}

impl<'de, M: Reads<'de>, L: Loading<'de, M>> Visitor<'de> for ValueOf<'_, M, L> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the list `{}`", FIELDS[self.0 as usize])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Self(field, opening) = self;
        if let Field::Nodes = field {
            while list.next_element_seed(Pair(opening))?.is_some() {}
            return Ok(());
        }
        let Opening { tree, loading, header, checksum } = opening;
        if let Field::Members = field {
            let mut result = Ok(());
            let next = || list.next_element().map_err(|error| result = Err(error)).ok()?;
            let mut saved = iter::from_fn(next).fuse().map(|written: Written| {
                *checksum += written.checksum();
                let member = written.member();
                loading.keep_member(member);
                member
            });
            if header.fingerprint != tree.with_outline(fingerprint) {
                header.in_members = tree.with_outline(|outline| compare(outline, &mut saved));
            }
            saved.for_each(drop);
            return result;
        }
        loop {
            let next = if let Field::Marks = field {
                list.next_element()?.map(MarkOfFormat2::split)
            } else {
                list.next_element()?.map(|mark: Mark<_>| (mark.checksum(), mark))
            };
            let Some((sum, mark)) = next else { return Ok(()) };
            *checksum += sum;
            loading.keep_mark(mark);
        }
    }
}

struct Pair<'o, M, L>(&'o mut Opening<M, L>);

impl<'de, M: Reads<'de>, L: Loading<'de, M>> DeserializeSeed<'de> for Pair<'_, M, L> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_tuple(2, self)
    }
}

impl<'de, M: Reads<'de>, L: Loading<'de, M>> Visitor<'de> for Pair<'_, M, L> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a node and its record")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pair: A) -> Result<(), A::Error> {
        let Opening { tree, loading, checksum, .. } = self.0;
        let node = pair.next_element()?.ok_or_else(half_a_pair)?;
        *checksum += loading.record(tree, node, pair)?.map(Checksum::of_record).unwrap_or_default();
        Ok(())
    }
}
