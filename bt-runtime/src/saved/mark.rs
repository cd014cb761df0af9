//! What a save holds beside each record, so that an edited tree can place it or report it.

use core::fmt::{self, Write};
use core::hash::Hasher;

use bt_kinds::{Behavior, Resumes};
use fnv::FnvHasher;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::checksum::{Checksum, Entry, Tag};
use super::outline::{Claim, Detail, Outline, ancestors, has_variable, is_transparent};
use crate::shape::{Kind, Node};

/// It is written as a tuple.
pub struct Mark<N> {
    pub node: u32,
    /// How many nodes its branch has.
    pub size: u32,
    /// How many nodes above it are not transparent.
    pub level: u32,
    /// The index of the record's variant.
    pub tag: u8,
    /// 0 if the node is found from what runs below it.
    pub key: u64,
    pub name: N,
}

/// What a record with a key says of the node that the key is made from.
pub fn claim(tag: Tag) -> Claim {
    match (tag, tag.is_about_a_run()) {
        (Tag::Child, _) => Claim::HasFinished,
        (Tag::Position, _) => Claim::IsNext,
        (Tag::Ended, _) => Claim::HasEnded,
        (_, true) => Claim::Runs,
        (_, false) => Claim::Remembers,
    }
}

impl<'a> Mark<Name<'a>> {
    pub fn new(outline: Outline<'a>, entry: Entry) -> Self {
        let (node, claim) = (outline.root.with_id(entry.node), claim(entry.tag));
        let child = |index: u64| node.children().nth(index.try_into().ok()?);
        let is_innermost = match node.kind().behavior() {
            _ if entry.tag == Tag::Held => true,
            Behavior::Act | Behavior::Task | Behavior::Running | Behavior::Wait => true,
            // These can run while none of their children does.
            Behavior::Rounds { .. }
            | Behavior::Custom
            | Behavior::Chain { resumes: Resumes::AtPosition, .. }
            | Behavior::Uninterruptible => entry.tag == Tag::Running,
            Behavior::Cond
            | Behavior::Future
            | Behavior::Subtree
            | Behavior::Answer(_)
            | Behavior::Chain { .. }
            | Behavior::RandomOrder { .. }
            | Behavior::Choice { .. }
            | Behavior::Parallel
            | Behavior::Race
            | Behavior::Map { .. }
            | Behavior::Timeout
            | Behavior::Cooldown
            | Behavior::Once
            | Behavior::Limit
            | Behavior::Variable(_)
            | Behavior::Finally
            | Behavior::Fresh
            | Behavior::Interruptible => false,
        };
        let key = match claim {
            Claim::HasFinished => {
                child(entry.number / 4).map(|lane| outline.key(lane, claim, Detail::Work))
            }
            Claim::IsNext => child(entry.number).map(|step| outline.unique_key(step, claim)),
            Claim::Runs if !is_innermost => None,
            Claim::Runs | Claim::Remembers | Claim::HasEnded => {
                Some(outline.unique_key(node, claim))
            }
        };
        Self {
            node: entry.node,
            size: node.describe().size,
            level: ancestors(node).map(|above| u32::from(!is_transparent(above))).sum(),
            tag: entry.tag as u8,
            key: key.unwrap_or(0),
            name: Name::of(node, entry.tag),
        }
    }
}

impl<N> Mark<N> {
    /// What it adds to the save's checksum.
    pub fn checksum(&self, name: NameHash) -> Checksum {
        let mut hasher = FnvHasher::with_key(name.0);
        for number in
            [self.node.into(), self.size.into(), self.level.into(), self.tag.into(), self.key]
        {
            hasher.write(&number.to_le_bytes());
        }
        hasher.write(&hasher.finish().to_le_bytes());
        Checksum(hasher.finish())
    }
}

impl<N: Serialize> Serialize for Mark<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.node, self.size, self.level, self.tag, self.key, &self.name).serialize(serializer)
    }
}

impl<'de, N: Deserialize<'de>> Deserialize<'de> for Mark<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (node, size, level, tag, key, name) = Deserialize::deserialize(deserializer)?;
        Ok(Self { node, size, level, tag, key, name })
    }
}

/// What a report calls the node, in pieces.
#[derive(Clone, Copy)]
pub struct Name<'a>([&'a str; 3]);

impl<'a> Name<'a> {
    pub fn of(node: Node<'a>, tag: Tag) -> Self {
        let text = node.describe();
        // The text of a closure would make the save large.
        let function = if text.name.contains('|') { "" } else { text.name };
        Self(match (text.kind, tag) {
            // It holds nothing any more, whatever its kind.
            (_, Tag::Ended) => [""; 3],
            (Kind::Finally, _) => ["finally(", function, ")"],
            // A `with` that holds a value for a subtree declares no name or type.
            (Kind::With, _) if !text.parameter.contains(':') => {
                let subtree = node.walk().find(|below| below.kind() == Kind::Subtree);
                [text.parameter, " of ", subtree.and_then(Node::name).unwrap_or_default()]
            }
            (_, Tag::Variable) if has_variable(node) => [text.parameter, "", ""],
            (_, Tag::Task | Tag::Control) => [text.name, "", ""],
            // A report lists what may hold something or was remembered, and no mere progress.
            _ if tag.is_about_a_run() => [""; 3],
            _ if text.label.is_empty() => [text.kind.keyword(), "", ""],
            _ => [text.label, ": ", text.kind.keyword()],
        })
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|piece| f.write_str(piece))
    }
}

impl Serialize for Name<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// All that the strict load, which has no allocator, keeps of a name.
#[derive(Clone, Copy)]
pub struct NameHash(u64);

impl NameHash {
    pub fn of(name: &dyn fmt::Display) -> Self {
        let mut hash = Self(FnvHasher::default().finish());
        _ = write!(hash, "{name}");
        hash
    }
}

impl Write for NameHash {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let mut hasher = FnvHasher::with_key(self.0);
        hasher.write(text.as_bytes());
        self.0 = hasher.finish();
        Ok(())
    }
}

impl<'de> Deserialize<'de> for NameHash {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Self(0))
    }
}

impl Visitor<'_> for NameHash {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a node")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Self, E> {
        Ok(Self::of(&name))
    }
}

/// All that the strict load keeps of the marks.
#[derive(Default)]
pub struct MarksChecksum(pub Checksum);

impl<'de> Deserialize<'de> for MarksChecksum {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for MarksChecksum {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of marks")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut marks: A) -> Result<Self, A::Error> {
        while let Some(mark) = marks.next_element::<Mark<NameHash>>()? {
            self.0 += mark.checksum(mark.name);
        }
        Ok(self)
    }
}
