//! Writes the module as a folder, in which the generated files stand apart from the user's.
//!
//! `mod.rs` lists each of the user's files with what it stands for and its signature, which is how
//! the next import knows what has changed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use indexmap::IndexMap;

use crate::module::Module;
use crate::names::{Names, checksum};
use crate::print::{self, UserItem};
use crate::report::{Messages, Result, error};
use crate::rustfmt::rustfmt;

const HEADING: &str =
    "// Written by bt-import. Do not edit: your code goes in `nodes/`. Checksum: ";

/// What an earlier import recorded of one of the user's files.
struct Record<'a> {
    source: &'a str,
    signature: &'a str,
}

pub fn write(module: &Module, folder: &Path, messages: &mut Messages) -> Result<()> {
    let [index, generated] = ["mod.rs", "generated.rs"].map(|name| folder.join(name));
    let earlier_index = read_generated(&index)?;
    read_generated(&generated)?;
    let mut earlier = records(&earlier_index);

    let mut names = Names::default();
    let items = print::user_items(module).into_iter().map(|item| (names.snake(&item.name), item));
    let items: IndexMap<_, _> = items.collect();
    let path_of = |file: &str| folder.join("nodes").join(format!("{file}.rs"));
    // Nothing is written until nothing but the disk can fail.
    let (mut new, mut notes) = (Vec::new(), Vec::new());
    for (file, item) in &items {
        let path = path_of(file);
        match earlier.shift_remove(&**file) {
            _ if !path.exists() => {
                new.push((
                    path.clone(),
                    rustfmt(format!("{}\n\n{}\n", item.imports, item.code).trim_start())?,
                ));
                notes.push((path, format!("new stub for {}", item.source)));
            }
            Some(Record { source, .. }) if source != item.source => {
                let message = format!(
                    "this was written for {source}, but would now stand for {}: move it away, \
                     import again, and put its code into the new stub of its own",
                    item.source
                );
                return Err(error(path.display(), message));
            }
            Some(Record { signature, .. }) if signature == item.signature => {}
            Some(Record { signature, .. }) => {
                notes.push((
                    path,
                    format!("its signature changed from `{signature}` to `{}`", item.signature),
                ));
            }
            None => notes
                .push((path, format!("used again, for {}, as `{}`", item.source, item.signature))),
        }
    }
    for path in earlier.keys().map(|file| path_of(file)).filter(|path| path.exists()) {
        notes.push((path, "no tree uses this any more, so it is left out of the module".into()));
    }
    let outputs = [(generated, rustfmt(&print::generated(module))?), (index, index_of(&items))];

    fs::create_dir_all(folder.join("nodes")).map_err(|cause| error(folder.display(), cause))?;
    for (path, code) in new {
        let written = File::create_new(&path).and_then(|mut file| file.write_all(code.as_bytes()));
        written.map_err(|cause| error(path.display(), cause))?;
    }
    for (path, code) in outputs {
        let text = format!("{HEADING}{}\n\n{code}", code_checksum(&code));
        // An unchanged file keeps its time, so that Cargo builds nothing.
        if fs::read_to_string(&path).ok().as_ref() != Some(&text) {
            fs::write(&path, text).map_err(|cause| error(path.display(), cause))?;
        }
    }
    for (path, note) in notes {
        messages.note(path.display(), note);
    }
    Ok(())
}

/// Other line ends and other indentation are no edit.
fn code_checksum(code: &str) -> String {
    checksum(&code.split_whitespace().collect::<String>())
}

/// The code in a file that is about to be replaced, which must be as an import left it.
fn read_generated(path: &Path) -> Result<String> {
    let text = match fs::read_to_string(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(String::new()),
        other => other.map_err(|cause| error(path.display(), cause))?,
    };
    let parts = text.trim_start_matches('\u{feff}').strip_prefix(HEADING);
    let reason = match parts.and_then(|rest| rest.split_once('\n')) {
        Some((stated, code)) if stated.trim() == code_checksum(code) => return Ok(code.into()),
        Some(_) => {
            "this was edited after it was imported: move the changes into `nodes/`, and delete it"
        }
        None => "bt-import did not write this, and will not replace it: choose another folder",
    };
    Err(error(path.display(), reason))
}

fn records(index: &str) -> IndexMap<&str, Record<'_>> {
    let lines: Vec<_> = index.lines().map(str::trim).collect();
    let each = lines.windows(3).filter_map(|lines| {
        let file = lines[2].strip_prefix("pub mod ")?.strip_suffix(';')?;
        let (source, signature) =
            (lines[0].strip_prefix("// For ")?, lines[1].strip_prefix("// ")?);
        Some((file, Record { source, signature }))
    });
    each.collect()
}

/// Laid out so that no setting of rustfmt reorders it.
fn index_of(items: &IndexMap<String, UserItem>) -> String {
    let (mut modules, mut exports) = (Vec::new(), Vec::new());
    for (file, UserItem { name, source, signature, is_function, .. }) in items {
        modules.push(format!("\n    // For {source}\n    // {signature}\n    pub mod {file};\n"));
        let visibility = if *is_function { "pub(crate)" } else { "pub" };
        exports.push(format!("    {visibility} use super::nodes::{file}::{name};\n"));
    }
    format!(
        "#[rustfmt::skip]
#[allow(dead_code, clippy::wildcard_imports)]
mod generated;

#[allow(clippy::module_inception)]
mod nodes {{
    #[allow(unused_imports, clippy::wildcard_imports)]
    use super::*;
{}}}

#[rustfmt::skip]
#[allow(unused_imports)]
mod exports {{
    pub use super::generated::*;
{}}}

pub use exports::*;
",
        modules.concat(),
        exports.concat()
    )
}
