//! Makes Rust names of any text.

use std::collections::HashMap;
use std::hash::Hasher;

use deunicode::deunicode;
use fnv::FnvHasher;
use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

const KEYWORDS: &str = "Self abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield";

/// Longer names would keep rustfmt from laying out the lines that hold them.
const LENGTH: usize = 60;

/// The names of one namespace, each with the last number that was put after it.
#[derive(Default)]
pub struct Names(HashMap<String, usize>);

impl Names {
    pub fn without(taken: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(taken.into_iter().map(|name| (name.into(), 1)).collect())
    }

    pub fn camel(&mut self, text: &str) -> String {
        self.unique(&words(text).to_upper_camel_case(), "")
    }

    pub fn snake(&mut self, text: &str) -> String {
        self.unique(&words(text).to_snake_case(), "_")
    }

    pub fn shouty(&mut self, text: &str) -> String {
        self.unique(&words(text).to_shouty_snake_case(), "_")
    }

    fn unique(&mut self, base: &str, separator: &str) -> String {
        let base = unreserved(base, separator);
        let (mut name, mut number) = (base.clone(), self.0.get(&base).copied().unwrap_or(1));
        while self.0.contains_key(&name) {
            number += 1;
            name = format!("{}{separator}{number}", base.trim_end_matches('_'));
        }
        self.0.insert(name.clone(), 1);
        self.0.insert(base, number);
        name
    }
}

/// ASCII, since rustc merges some other names and warns of many.
fn words(text: &str) -> String {
    let ascii: String = deunicode(text).chars().take(LENGTH).collect();
    match ascii.chars().find(char::is_ascii_alphanumeric) {
        None => "unnamed".into(),
        Some('0'..='9') => format!("n{}", ascii.trim_start_matches(|c: char| !c.is_ascii_digit())),
        Some(_) => ascii,
    }
}

fn unreserved(name: &str, separator: &str) -> String {
    match (KEYWORDS.split(' ').any(|keyword| keyword == name), separator) {
        (false, _) => name.into(),
        (true, "") => format!("{name}Node"),
        (true, _) => format!("{name}_"),
    }
}

/// The same for the same text, in every release.
pub fn checksum(text: &str) -> String {
    let mut hasher = FnvHasher::default();
    hasher.write(text.as_bytes());
    format!("{:08x}", hasher.finish() >> 32 ^ hasher.finish() & 0xFFFF_FFFF)
}

/// A label keeps its script, and need not be unique.
pub fn label(text: &str) -> Option<String> {
    let snake = text.to_snake_case();
    let label: String = snake.chars().filter(|&c| unicode_ident::is_xid_continue(c)).collect();
    let first = label.chars().find(|&c| c != '_')?;
    Some(if unicode_ident::is_xid_start(first) {
        unreserved(&label, "_")
    } else {
        format!("_{label}")
    })
}
