//! The fingerprint of format 1, by which its saves are still opened. This must never change.

use core::hash::Hasher;

use fnv::FnvHasher;

use crate::shape::{Kind, Node};

pub fn fingerprint(root: Node<'_>) -> u64 {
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
