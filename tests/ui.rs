//! Every error and warning, pinned.
//! `TRYBUILD=overwrite cargo test --workspace --test ui` records them anew.

use std::fs;
use std::path::Path;

#[test]
fn errors_in_the_words_of_the_macro() {
    trybuild::TestCases::new().compile_fail("tests/ui/macro/*.rs");
}

#[rustversion::attr(not(stable(1.95)), ignore = "recorded with Rust 1.95")]
#[test]
fn errors_in_the_words_of_rustc() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/rustc/*.rs");
    // With a passing case trybuild builds, and so sees errors that only building finds.
    cases.pass("tests/ui/silenced_warnings.rs");
}

/// Such as `__private`, or a tree's `GuardState0`.
fn is_hidden(word: &str) -> bool {
    let stem = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let roles = ["State", "At", "Memory", "Group", "Bank"];
    word.starts_with("__") || (stem != word && roles.iter().any(|role| stem.ends_with(role)))
}

fn expect_no_hidden_name(path: &Path) {
    let errors = fs::read_to_string(path).unwrap();
    let words = errors.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    // A row of underscores is a line that rustc draws.
    let mut names = words.filter(|word| word.contains(char::is_alphabetic));
    assert_eq!(names.find(|name| is_hidden(name)), None, "in {}", path.display());
}

#[test]
fn no_error_shows_a_hidden_name() {
    let files = ["tests/ui/macro", "tests/ui/rustc"].map(|folder| fs::read_dir(folder).unwrap());
    let paths: Vec<_> = (files.into_iter().flatten().map(|file| file.unwrap().path()))
        .filter(|path| path.extension() == Some("stderr".as_ref()))
        .collect();
    assert!(!paths.is_empty());
    for path in paths {
        expect_no_hidden_name(&path);
    }
}
