//! Turns BehaviorTree.CPP and Groot XML into `bt!` source. `docs/migrating.md` is the manual.
//!
//! Data goes one way: `load` gathers the files, `convert` makes a `module` of them, and `print`
//! writes that as Rust.

mod convert;
mod limits;
mod load;
mod module;
mod names;
mod print;
mod report;
mod support;
mod term;
mod types;
mod xml;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};

use clap::Parser;

use report::{Result, Warnings, error};

/// Prints BehaviorTree.CPP and Groot XML as a Rust module for bt-runtime.
///
/// Wherever the meaning differs, a warning goes to standard error. Needs rustfmt.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Files in format 3 or 4. Add the one with your node models, to get typed ports.
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

fn main() -> ExitCode {
    let mut warnings = Warnings::default();
    let result = import(&Arguments::parse().files, &mut warnings);
    for line in warnings.0.iter().chain(result.as_ref().err()) {
        // There is nowhere left to report a failure of this.
        let _ = writeln!(io::stderr(), "{line}");
    }
    ExitCode::from(u8::from(result.is_err()))
}

fn import(files: &[PathBuf], warnings: &mut Warnings) -> Result<()> {
    let project = load::load(files, warnings)?;
    let module = convert::convert(&project, warnings)?;
    let source = rustfmt(&print::print(&module)).map_err(|cause| {
        error("rustfmt", format!("{cause}; `rustup component add rustfmt` installs it"))
    })?;
    match io::stdout().write_all(&source) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(error("standard output", cause))
        }
        _ => Ok(()),
    }
}

fn rustfmt(source: &str) -> io::Result<Vec<u8>> {
    let mut command = Command::new("rustfmt");
    command.args(["--edition", "2024"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn()?;
    // It reads all its input before it writes, so the pipes cannot block each other.
    child.stdin.take().expect("it is piped").write_all(source.as_bytes())?;
    let output = child.wait_with_output()?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(io::Error::other(output.status.to_string()))
    }
}
