//! Opening a save of any format, whatever the order of its fields.
//!
//! The loaded tree must give the same records again: so two leaves that exclude each other, or a
//! timer without its node, cannot get in.

use core::fmt;

use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::checksum::{Checksum, Entry, Tag};
use super::fingerprint::{Fingerprinted, Wording};
use super::mark::MarksChecksum;
use super::outline::{Claim, ancestors, ends_memory, has_variable};
use super::read::{Load, Nodes};
use super::subject::{Reads, Subject};
use super::write::Summary;
use super::{FORMAT, Number, format_1};
use crate::machine::storage::{Machine, Storage};

pub const FIELDS: &[&str] = &["bt_format", "fingerprint", "marks", "nodes", "checksum", "wording"];

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
pub enum Field {
    BtFormat,
    Fingerprint,
    Marks,
    Nodes,
    Checksum,
    Wording,
    #[serde(other)]
    Unknown,
}

pub fn unknown_format<E: Error>(format: u32) -> E {
    E::custom(format_args!(
        "unknown format: the save has format {format}, and this release opens formats 1 to {FORMAT}"
    ))
}

pub fn missing<E: Error>(field: &str) -> E {
    E::custom(format_args!("damaged save: it has no `{field}`"))
}

pub fn check_checksum<E: Error>(written: Number, read: Checksum) -> Result<(), E> {
    if written.0 == read.0 {
        return Ok(());
    }
    Err(E::custom("damaged save: its checksum does not match its records"))
}

/// Checks that the tree gives the records that were loaded into it.
pub fn check_state<E: Error>(storage: &impl Subject, loaded: Checksum) -> Result<(), E> {
    if Summary::of(storage, &mut |_| ()).map_err(E::custom)?.1 == loaded {
        return Ok(());
    }
    Err(E::custom("impossible state: the save's records contradict each other, or one is missing"))
}

/// The fingerprint leaves out what fills a variable, so an edit may have made one differ from run
/// to run. A position that has outlasted that variable no longer holds.
fn check_positions<E: Error>(storage: &impl Subject) -> Result<(), E> {
    let runs = |id| {
        let mut runs = false;
        _ = Summary::of(storage, &mut |entry| {
            runs |= entry.node == id && entry.tag == Tag::Variable;
        });
        runs
    };
    let mut stale = None;
    _ = Summary::of(storage, &mut |Entry { node, tag, .. }| {
        if tag == Tag::Position {
            let mut scopes = ancestors(storage.root().with_id(node))
                .filter(|&above| has_variable(above) && ends_memory(above, Claim::IsNext));
            stale = stale.or(scopes.next().filter(|scope| !runs(scope.id())));
        }
    });
    stale.map_or(Ok(()), |scope| {
        Err(E::custom(format_args!(
            "different tree: a `resume_sequence` has a position, but the variable of `{scope}` has ended and may not be the same next time"
        )))
    })
}

/// What has been read of a save so far.
struct Opening<M> {
    format: Option<u32>,
    fingerprint: Option<Number>,
    marks: Option<MarksChecksum>,
    nodes: Nodes<M>,
    has_nodes: bool,
    checksum: Option<Number>,
    wording: Option<Wording>,
}

impl<'de, M: Reads<'de>> Opening<M> {
    /// Checks the format and then the fingerprint, as far as they have been read.
    fn check_header<E: Error>(&mut self) -> Result<(), E> {
        let own = match self.format {
            None => return Ok(()),
            Some(1) => format_1::fingerprint(self.nodes.storage.root()),
            Some(FORMAT) => self.nodes.storage.identity().0.0,
            Some(other) => return Err(unknown_format(other)),
        };
        match self.fingerprint {
            Some(Number(saved)) if saved != own => Err(E::custom(format_args!(
                "different tree: the save has the fingerprint {saved}, and this tree has {own}"
            ))),
            saved => {
                self.nodes.is_of_this_tree = saved.is_some();
                Ok(())
            }
        }
    }

    fn finish<E: Error>(self) -> Result<M, E> {
        let present = [
            self.format.is_some(),
            self.fingerprint.is_some(),
            self.marks.is_some() || self.format == Some(1),
            self.has_nodes,
            self.checksum.is_some(),
            self.wording.is_some() || self.format == Some(1),
        ];
        if let Some((field, _)) = FIELDS.iter().zip(present).find(|(_, is_present)| !is_present) {
            return Err(missing(field));
        }
        let Nodes { storage, checksum, misfit, .. } = self.nodes;
        if let Some(misfit) = misfit {
            return Err(misfit.error(storage.root()));
        }
        if self.wording.is_some_and(|saved| saved.is_rearranged(storage.identity().1)) {
            return Err(E::custom("different tree: it has the same nodes in another order"));
        }
        let mut read = self.marks.unwrap_or_default().0;
        read += checksum;
        check_checksum(self.checksum.ok_or_else(|| missing("checksum"))?, read)?;
        check_state(&storage, checksum)?;
        check_positions(&storage)?;
        Ok(storage)
    }
}

impl<'de, M: Reads<'de>> Visitor<'de> for Opening<M> {
    type Value = M;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved tree")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut fields: A) -> Result<M, A::Error> {
        self.format = fields.next_element()?;
        self.check_header()?;
        self.fingerprint = fields.next_element()?;
        self.check_header()?;
        if self.format != Some(1) {
            self.marks = fields.next_element()?;
        }
        self.has_nodes = fields.next_element_seed(&mut self.nodes)?.is_some();
        self.checksum = fields.next_element()?;
        if self.format != Some(1) {
            self.wording = fields.next_element()?;
        }
        self.finish()
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<M, A::Error> {
        while let Some(field) = fields.next_key()? {
            match field {
                Field::BtFormat => {
                    self.format = Some(fields.next_value()?);
                    self.check_header()?;
                }
                Field::Fingerprint => {
                    self.fingerprint = Some(fields.next_value()?);
                    self.check_header()?;
                }
                Field::Marks => self.marks = Some(fields.next_value()?),
                Field::Nodes => {
                    self.has_nodes = true;
                    match fields.next_value_seed(&mut self.nodes) {
                        // The reader cannot go on to the fingerprint after an error of its own.
                        Err(error) if !self.nodes.is_of_this_tree => {
                            return Err(Error::custom(format_args!(
                                "different tree or damaged save: {error}"
                            )));
                        }
                        read => read?,
                    }
                }
                Field::Checksum => self.checksum = Some(fields.next_value()?),
                Field::Wording => self.wording = Some(fields.next_value()?),
                Field::Unknown => _ = fields.next_value::<IgnoredAny>()?,
            }
        }
        self.finish()
    }
}

impl<'de, M: Machine<Root: Load<'de>> + Fingerprinted> Deserialize<'de> for Storage<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        open(Self::NEW, deserializer)
    }
}

/// Reads a save into a new tree.
pub(crate) fn open<'de, M: Reads<'de>, D: Deserializer<'de>>(
    new: M,
    deserializer: D,
) -> Result<M, D::Error> {
    let nodes =
        Nodes { storage: new, checksum: Checksum::default(), is_of_this_tree: false, misfit: None };
    let opening = Opening {
        format: None,
        fingerprint: None,
        marks: None,
        nodes,
        has_nodes: false,
        checksum: None,
        wording: None,
    };
    deserializer.deserialize_struct("SavedTree", FIELDS, opening)
}
