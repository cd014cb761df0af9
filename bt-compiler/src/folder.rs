//! Which files a path stands for, and `bt_file!`, which compiles them.

use std::io;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};
use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::LitStr;

/// The `.bt` files in and below a folder, by name, or else `path` itself.
///
/// # Errors
///
/// If the folder cannot be listed, or has no such file.
pub fn files_at(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let pattern = Path::new(&Pattern::escape(&path.to_string_lossy())).join("**/*.bt");
    // Editors and macOS leave hidden files, such as `.#guard.bt` and `._guard.bt`.
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let found = glob::glob_with(&pattern.to_string_lossy(), options).map_err(io::Error::other)?;
    let files: Vec<_> = found.collect::<Result<_, _>>().map_err(io::Error::other)?;
    if files.is_empty() {
        return Err(io::Error::other("the folder has no `.bt` file"));
    }
    Ok(files)
}

/// An `include!` of each file, by which rustc reports its lines and Cargo sees its edits.
pub fn expand(input: TokenStream) -> TokenStream {
    let includes = syn::parse2::<LitStr>(input).and_then(|path| {
        let package = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
        let files = files_at(&package.join(path.value()))
            .map_err(|error| syn::Error::new(path.span(), error))?;
        let files = files.iter().map(|file| file.to_string_lossy());
        Ok(quote_spanned!(path.span()=> #(::core::include!(#files);)*))
    });
    includes.unwrap_or_else(syn::Error::into_compile_error)
}
