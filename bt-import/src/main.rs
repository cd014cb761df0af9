//! Turns BehaviorTree.CPP and Groot XML into `bt!` source. `docs/migrating.md` is the manual.
//!
//! Data goes one way: `load` gathers the files, `convert` makes a `module` of them, and `print`
//! writes that as Rust, for standard output or a `folder`.

mod convert;
mod folder;
mod limits;
mod load;
mod module;
mod names;
mod options;
mod print;
mod report;
mod rustfmt;
mod script;
mod support;
mod term;
mod types;
mod xml;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use options::LeafOptions;
use report::{Messages, Result, error};

/// Turns BehaviorTree.CPP and Groot XML into a Rust module for bt-runtime.
///
/// Wherever the meaning differs, a warning goes to standard error. Needs rustfmt.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Files in format 3 or 4. Add the one with your node models, to get typed ports.
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write the module to this folder instead of standard output. Importing again leaves your
    /// code there alone.
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Make every change of meaning an error.
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    leaves: LeafOptions,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let mut messages = Messages::new(arguments.strict);
    let result = import(&arguments, &mut messages);
    for line in messages.lines.iter().chain(result.as_ref().err()) {
        // There is nowhere left to report a failure of this.
        let _ = writeln!(io::stderr(), "{line}");
    }
    ExitCode::from(u8::from(result.is_err()))
}

fn import(arguments: &Arguments, messages: &mut Messages) -> Result<()> {
    if let Some(id) = arguments.leaves.contradiction() {
        return Err(error("--keeps-result", format!("`{id}` is also named in --restarts")));
    }
    let project = load::load(&arguments.files, messages)?;
    let module = convert::convert(&project, &arguments.leaves, messages)?;
    messages.check_strict()?;
    if let Some(folder) = &arguments.out {
        return folder::write(&module, folder, messages);
    }
    match io::stdout().write_all(rustfmt::rustfmt(&print::whole(&module))?.as_bytes()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(error("standard output", cause))
        }
        _ => Ok(()),
    }
}
