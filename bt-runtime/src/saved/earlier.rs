//! How saves of formats 1 and 2 know their tree. None of this may ever change.

use core::hash::Hasher;

use fnv::FnvHasher;
use serde::Deserialize;

use super::Number;
use super::checksum::Checksum;
use super::mark::{Mark, Text};
use crate::identity::Tag;
use crate::shape::{Kind, Node};

/// What format 2 hashes of a tree: its shape, and its wording in any order and in order.
pub type Sums = [u64; 3];

/// Hashes of all that is written in the nodes, tuning included.
#[derive(Clone, Copy, Deserialize)]
pub struct Wording {
    in_any_order: Number,
    in_order: Number,
}

impl Wording {
    /// Nodes that differ only in their tuning can trade places without a change of the shape.
    pub fn is_rearranged(self, [_, in_any_order, in_order]: Sums) -> bool {
        self.in_any_order.0 == in_any_order && self.in_order.0 != in_order
    }
}

/// A node, the size of its branch, its level, the variant of its record, a key and a name.
#[derive(Deserialize)]
pub struct MarkOfFormat2<T>(u32, u32, u32, u8, u64, T);

impl<T: Text> MarkOfFormat2<T> {
    pub fn split(self) -> (Checksum, Mark<T>) {
        let Self(node, size, level, tag, key, name) = self;
        let numbers = [node.into(), size.into(), level.into(), tag.into(), key];
        let checksum = Checksum::of_numbers(FnvHasher::with_key(name.hash()), numbers);
        // It does not tell the result of a finished child, so this stands for neither result.
        let number = if tag == Tag::Child as u8 { 2 } else { 0 };
        (checksum, Mark(node, tag, Number(number), name, T::default()))
    }
}

/// The generic arguments of the tree come from the `name` of its type, without the modules and
/// lifetimes that compilers print differently.
pub fn fingerprint_of_format_2([hash, ..]: Sums, name: &str) -> u64 {
    let is_generic = name.ends_with('>');
    let (_, arguments) = name.split_once('<').filter(|_| is_generic).unwrap_or_default();
    let mut hasher = FnvHasher::with_key(hash);
    let paths =
        arguments.split(|letter: char| !letter.is_alphanumeric() && !"_:'-".contains(letter));
    for path in paths.filter(|path| !path.is_empty() && !matches!(*path, "'_" | "'static")) {
        hasher.write(path.rsplit("::").next().unwrap_or(path).as_bytes());
        hasher.write(b";");
    }
    hasher.finish()
}

pub fn fingerprint_of_format_1(root: Node<'_>) -> u64 {
    let mut hasher = FnvHasher::default();
    for node in root.walk() {
        hasher.write(node.kind().keyword().as_bytes());
        if matches!(node.kind(), Kind::Act | Kind::Task | Kind::Custom) {
            hasher.write(b":");
            identity(node.name().unwrap_or_default()).for_each(|byte| hasher.write(&[byte]));
        }
        hasher.write(b";");
        hasher.write(&node.describe().size.to_le_bytes());
    }
    hasher.finish()
}

/// The last segment of a path, with the words of its generic arguments. The arguments of a call
/// and the text of a closure are left out, since they hold what gets tuned.
fn identity(name: &str) -> impl Iterator<Item = u8> {
    let name = name.split_once('(').map_or(name, |(function, _)| function);
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_' || !letter.is_ascii();
    let is_path = name.chars().all(|letter| is_word(letter) || ":<>, #".contains(letter));
    let (mut last_segment, mut depth) = (0, 0);
    for (at, letter) in name.char_indices() {
        match letter {
            '<' => depth += 1,
            '>' => depth -= 1,
            ':' if depth == 0 && name[at + 1..].starts_with(is_word) => last_segment = at + 1,
            _ => {}
        }
    }
    let words = if is_path { &name[last_segment..] } else { "" };
    words.bytes().filter(move |&byte| is_word(char::from(byte)))
}
