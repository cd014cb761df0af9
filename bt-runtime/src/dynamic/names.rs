//! The names that a shape gives to the user's functions and types.

use alloc::string::String;
use core::any::type_name;

/// The name of a type or function without its path and its parameters. A closure has none.
pub(super) fn short_name<T>() -> &'static str {
    shorten(type_name::<T>())
}

/// The name of a type with its parameters, but without any path.
pub(super) fn type_text<T>() -> String {
    let is_in_path = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
    let pieces = type_name::<T>().split_inclusive(|letter| !is_in_path(letter));
    pieces.filter_map(|piece| piece.rsplit("::").next()).collect()
}

fn shorten(full: &str) -> &str {
    let mut depth = 0_usize;
    let mut is_parameters = |character| {
        match character {
            '>' => depth += 1,
            '<' if depth > 0 => depth -= 1,
            _ => return depth > 0,
        }
        true
    };
    let parameters = full.chars().rev().take_while(|&c| is_parameters(c));
    let path = &full[..full.len() - parameters.map(char::len_utf8).sum::<usize>()];
    let name = path.rsplit("::").next().unwrap_or(path);
    if name.starts_with('{') { "" } else { name }
}

/// The name of `F` if it is one function, and not a pointer to any.
pub(super) fn function_name<F>() -> &'static str {
    if size_of::<F>() == 0 { short_name::<F>() } else { "" }
}
