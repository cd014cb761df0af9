//! Runs `bt-import`.

use std::fs;
use std::path::Path;
use std::process::Command;

pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

pub struct Output {
    pub source: String,
    pub messages: String,
    pub code: Option<i32>,
}

pub fn run(directory: &Path, arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bt-import"));
    let output = command.current_dir(directory).args(arguments).output().unwrap();
    let [source, messages] = [output.stdout, output.stderr].map(|o| String::from_utf8(o).unwrap());
    Output { source, messages, code: output.status.code() }
}

/// Imports the texts as `0.xml`, `1.xml` and so on.
pub fn import(texts: &[&str]) -> Output {
    let directory = tempfile::tempdir().unwrap();
    let names: Vec<_> = (0..texts.len()).map(|index| format!("{index}.xml")).collect();
    for (name, text) in names.iter().zip(texts) {
        fs::write(directory.path().join(name), text).unwrap();
    }
    run(directory.path(), &names.iter().map(String::as_str).collect::<Vec<_>>())
}

/// The node is on line 2.
pub fn file(node: &str) -> String {
    format!("<root BTCPP_format='4'><BehaviorTree ID='T'>\n{node}</BehaviorTree></root>")
}
