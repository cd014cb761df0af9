//! What a save says of each record before the record itself, which can be read only once.

use core::fmt::{self, Write};
use core::hash::Hasher;

use fnv::FnvHasher;
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Number;
use super::checksum::Checksum;
use crate::identity::{Entry, Outline, Tag, ending_key};
use crate::shape::{Kind, Node};

/// The record's node, the index of its variant, the number that its place depends on, and the name
/// and arguments for a report.
#[derive(Serialize, Deserialize)]
pub struct Mark<T>(pub u32, pub u8, pub Number, pub T, pub T);

impl<'a> Mark<Name<'a>> {
    pub fn new(outline: Outline<'a>, Entry { node: id, tag, number }: Entry) -> Self {
        let node = outline.root.with_id(id);
        let decides_place = matches!(tag, Tag::Child | Tag::Position | Tag::Tried);
        let number = if tag == Tag::Ended {
            ending_key(outline, node)
        } else {
            number * u64::from(decides_place)
        };
        let (name, text) = (Name::of(node, tag), node.describe());
        let has_arguments = text.kind == Kind::Finally && tag != Tag::Ended;
        let arguments = if has_arguments { text.parameter } else { "" };
        Self(id, tag as u8, Number(number), name, Name([arguments, "", ""]))
    }
}

impl<T: Text> Mark<T> {
    pub fn checksum(&self) -> Checksum {
        let numbers = [self.0.into(), self.1.into(), self.2.0, self.4.hash()];
        Checksum::of_numbers(FnvHasher::with_key(self.3.hash()), numbers)
    }
}

/// What a report calls the node, in pieces.
#[derive(Clone, Copy, Default)]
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
            (_, Tag::Variable) => [text.parameter, "", ""],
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

/// Text in a mark, as far as the checksum needs it.
pub trait Text: Default {
    fn hash(&self) -> u64;
}

impl<T: fmt::Display + Default> Text for T {
    fn hash(&self) -> u64 {
        let mut hash = TextHash::default();
        _ = write!(hash, "{self}");
        hash.hash()
    }
}

/// All that the strict load, which has no allocator, keeps of a text.
#[derive(Default)]
pub struct TextHash(FnvHasher);

impl Text for TextHash {
    fn hash(&self) -> u64 {
        self.0.finish()
    }
}

impl Write for TextHash {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.write(text.as_bytes());
        Ok(())
    }
}

impl<'de> Deserialize<'de> for TextHash {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Self::default())
    }
}

impl Visitor<'_> for TextHash {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a node")
    }

    fn visit_str<E: Error>(mut self, text: &str) -> Result<Self, E> {
        self.0.write(text.as_bytes());
        Ok(self)
    }
}
