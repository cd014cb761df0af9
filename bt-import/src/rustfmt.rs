//! Lays out Rust source.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use crate::report::{Result, error};

pub fn rustfmt(source: &str) -> Result<String> {
    run(source).map_err(|cause| {
        error("rustfmt", format!("{cause}; `rustup component add rustfmt` installs it"))
    })
}

fn run(source: &str) -> io::Result<String> {
    let mut command = Command::new("rustfmt");
    command.args(["--edition", "2024"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn()?;
    // It reads all its input before it writes, so the pipes cannot block each other.
    child.stdin.take().expect("it is piped").write_all(source.as_bytes())?;
    let output = child.wait_with_output()?;
    if output.status.success() {
        String::from_utf8(output.stdout).map_err(io::Error::other)
    } else {
        Err(io::Error::other(output.status.to_string()))
    }
}
