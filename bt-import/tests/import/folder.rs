//! Importing into a folder, and importing again.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::program::{FIXTURES, Output, file, run};

struct Project(TempDir);

impl Project {
    fn new(node: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        assert_eq!(project.import(node).code, Some(0));
        project
    }

    fn import(&self, node: &str) -> Output {
        self.write("0.xml", &file(node));
        run(self.0.path(), &["0.xml", "--out", "tree"])
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }
}

#[test]
fn importing_again_keeps_the_users_files_and_says_what_changed() {
    let project = Project::new("<Sequence><Same/><Grows a='1'/><Gone/></Sequence>");
    let own = ["same", "grows", "gone", "world"].map(|name| format!("tree/nodes/{name}.rs"));
    for name in &own {
        project.write(name, "// Mine.");
    }
    let output = project.import("<Sequence><New/><Grows a='{a}' b='2'/><Same/></Sequence>");
    assert_eq!(
        output.messages.replace('\\', "/").lines().collect::<Vec<_>>(),
        [
            "tree/nodes/new.rs: note: new stub for the node \"New\"",
            "tree/nodes/grows.rs: note: its signature changed from \
             `struct Grows: TaskWith<Context, &GrowsPorts>; a: String` to \
             `struct Grows: TaskWith<Context, &GrowsPorts>; a: String; b: String`",
            "tree/nodes/gone.rs: note: no tree uses this any more, so it is left out of the module",
        ]
    );
    assert_eq!(own.map(|name| project.read(&name)), ["// Mine."; 4]);
    assert!(project.read("tree/generated.rs").contains("task(New)"));
    assert!(!project.read("tree/mod.rs").contains("gone"));
}

#[test]
fn a_file_never_comes_to_stand_for_something_else() {
    let project = Project::new("<Sequence><Script code='a := ~1'/><Go_on/></Sequence>");
    let output = project
        .import("<Sequence><Script code='a := ~~1'/><Script code='a := ~1'/><Go_on/></Sequence>");
    let new: Vec<_> = output.messages.lines().filter(|line| line.contains("nodes")).collect();
    assert!(matches!(new[..], [only] if only.ends_with("new stub for the script \"a := ~~1\"")));

    let output = project.import("<Sequence><GoOn/><Go_on/></Sequence>");
    assert_eq!(output.code, Some(1));
    assert!(output.messages.contains("go_on.rs: error: this was written for the node \"Go_on\""));
}

#[test]
fn a_generated_file_is_replaced_only_if_it_is_as_it_was_left() {
    let project = Project::new("<A/>");
    for name in ["tree/mod.rs", "tree/generated.rs"] {
        let clean = project.read(name);
        for (text, message) in
            [(format!("{clean}fn mine() {{}}"), "was edited"), ("// Mine.".into(), "did not write")]
        {
            project.write(name, &text);
            let output = project.import("<B/>");
            assert!(
                output.code == Some(1) && output.messages.contains(message),
                "{}",
                output.messages
            );
            assert_eq!(project.read(name), text);
        }
        project.write(name, &clean.replace('\n', "\r\n"));
    }
    assert!(!project.0.path().join("tree/nodes/b.rs").exists());
    assert_eq!(project.import("<A/>").messages, "");
}

#[test]
fn the_checked_in_folders_are_up_to_date() {
    let nodes = "nodes.xml nav2.xml format_3.xml --restarts Again --keeps-result Stays";
    let example = format!("{FIXTURES}/../../../examples/nav2");
    for (directory, arguments, folder) in
        [(FIXTURES, nodes, "nodes"), (&example, "navigate.xml --strict", "navigate")]
    {
        let (kept, fresh) = (Path::new(directory).join(folder), tempfile::tempdir().unwrap());
        let out = if std::env::var_os("BLESS").is_some() { &kept } else { fresh.path() };
        let arguments: Vec<_> =
            arguments.split(' ').chain(["--out", out.to_str().unwrap()]).collect();
        let output = run(directory.as_ref(), &arguments);
        assert_eq!(output.code, Some(0), "{}", output.messages);
        for name in ["mod.rs", "generated.rs"] {
            let [found, wanted] =
                [out, &kept].map(|folder| fs::read_to_string(folder.join(name)).unwrap());
            assert_eq!(found, wanted);
        }
    }
}
