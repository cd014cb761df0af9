//! What is a warning, and what only a note.

use std::fs;

use crate::program::{file, import, run};

const MODEL: &str = "<root><TreeNodesModel><Action ID='A'><input_port name='n' type='uint8_t'/>
    <input_port name='x' type='double'/><input_port name='s' type='string'/>
    <output_port name='out' type='int'/></Action></TreeNodesModel></root>";
const PART: &str = "<BehaviorTree ID='Part'><Sequence><A s='{s}'/>
    <SetBlackboard output_key='own' value='x'/></Sequence></BehaviorTree>";

/// Imports the nodes at once, each on a line and in a tree of its own.
#[track_caller]
fn assert_said(format: u8, level: &str, cases: &[(&str, &str)]) {
    let trees = cases.iter().map(|(node, _)| format!("<BehaviorTree>{node}</BehaviorTree>\n"));
    let trees = trees.collect::<Vec<_>>().concat();
    let output = import(&[&format!("<root BTCPP_format='{format}'>{trees}{PART}</root>"), MODEL]);
    assert_eq!(output.code, Some(0), "{}", output.messages);
    for (line, (node, message)) in (1..).zip(cases) {
        let start = format!("0.xml:{line}: {level}: ");
        let mut said = output.messages.lines().filter(|said| said.starts_with(&start));
        assert!(said.any(|said| said.contains(message)), "{node}\n{}", output.messages);
    }
}

#[test]
fn what_format_4_does_differently_is_warned_of() {
    let cases = [
        ("<A n='256'/>", "`256` is not a value of its port's type"),
        ("<Subtree ID='T'/>", "has an `ID`, which is ignored"),
        ("<TryCatch catch_on_halt='1'><A/><A/></TryCatch>", "its last child on a halt"),
        ("<Fallback><Sequence><A _while='x'/></Sequence><A/></Fallback>", "when it is skipped"),
        ("<PipelineSequence><Script code='a:=1' _skipIf='x'/><A/></PipelineSequence>", "skipped"),
        ("<A _onHalted='a := 1'/>", "also runs it for every node at `haltTree()`"),
        (
            "<Precondition if='a'><KeepRunningUntilFailure><AlwaysSuccess/>\
            </KeepRunningUntilFailure></Precondition>",
            "asks again after a halt",
        ),
        ("<IfThenElse><A/><A/></IfThenElse>", "starts its first child afresh after a failure"),
        ("<RoundRobin><A/></RoundRobin>", "does not wrap around"),
        ("<SubTree ID='Part' s='{@g}'/>", "makes another unless that exists already"),
        ("<SubTree ID='Part' s='0.5'/>", "stores it as a number"),
        ("<UnsetBlackboard key='@g'/>", "with `@`, BehaviorTree.CPP does nothing"),
        (
            "<Sequence><UnsetBlackboard key='u'/><SetBlackboard output_key='v' value='{u}'/>\
            </Sequence>",
            "throws when it is then copied",
        ),
        (
            "<Switch2 variable='{o}' case_1='1' case_2='2'><A out='{o}'/><A/><A/></Switch2>",
            "as another type than its ports do",
        ),
        ("<A out='{whole}' _post='whole := 1 / 2'/>", "converts the value for `whole` to `i32`"),
        ("<A out='{k}' _post=\"k := 1; t := 'n' .. k\"/>", "spells a number by its entry's type"),
        ("<A x='{real}' _post='real := 1'/>", "converts the value for `real` to `f64`"),
        (
            "<Sequence><SetBlackboard output_key='p' value='1'/>\
            <SetBlackboard output_key='q' value='{p}'/></Sequence>",
            "may then throw or store nothing",
        ),
        ("<ScriptCondition code='a := 1'/>", "where a stub can only read"),
    ];
    assert_said(4, "warning", &cases);
    let output = import(&[&file("<A n='{e}' x='{e}'/>"), MODEL]);
    assert!(
        output.messages.contains("1.xml:2: warning: this `double` is connected to a `uint8_t`")
    );
}

#[test]
fn what_format_3_does_differently_is_warned_of() {
    let cases = [
        ("<SubTree ID='Part' s='{t}'/>", "takes the whole text for the key"),
        ("<SubTreePlus ID='Part' __autoremap='1' s='t'/>", "sets the parent's"),
        ("<Action ID='Part' name='Other'/>", "looks for its `name`"),
        ("<SetBlackboard output_key='{a}' value='1'/>", "the one that its value names"),
        ("<SubTree ID='Part' _s='t'/>", "format 3 takes it for a port"),
        ("<SubTree ID='Part' s=''/>", "an entry without a name"),
        ("<A _successIf='a'/>", "needs format 4"),
        ("<RunOnce><A/></RunOnce>", "needs format 4"),
    ];
    assert_said(3, "warning", &cases);
}

#[test]
fn chores_are_notes() {
    let cases = [
        ("<A m='1'/>", "has no port `m` in its model"),
        ("<A _skipif='x'/>", "has the unknown attribute `_skipif`"),
        ("<Parallel success_count='{n}'><A/></Parallel>", "`success_count` is not a literal"),
        ("<RateController rate='2'><A/></RateController>", "differs from Nav2's"),
        ("<Sleep msec='1e3'/>", "reads `1e3` as 1"),
        ("<ScriptCondition code='level == HIGH'/>", "if it is an enumerator"),
        ("<Script code='a := (b := 1)'/>", "this script is not translated"),
        (&format!("<Script code='a := {}1'/>", "-".repeat(100_000)), "is not translated"),
    ];
    assert_said(4, "note", &cases);
}

#[test]
fn strict_refuses_a_change_of_meaning_and_not_a_chore() {
    let directory = tempfile::tempdir().unwrap();
    let strict = |node, options: &[&str]| {
        fs::write(directory.path().join("0.xml"), file(node)).unwrap();
        run(directory.path(), &[&["0.xml", "--strict", "--out", "tree"], options].concat())
    };
    let node = "<PipelineSequence><A/><Mine><Script code='a := ~1'/></Mine></PipelineSequence>";
    let output = strict(node, &[]);
    assert_eq!(output.code, Some(1));
    assert!(output.messages.contains("0.xml:2: error: `A` is ticked again"), "{}", output.messages);
    assert!(!directory.path().join("tree").exists());

    let output = strict(node, &["--restarts", "A", "--keeps-result", "A"]);
    assert!(output.messages.contains("error: `A` is also named in --restarts"));
    let output = strict(node, &["--restarts", "A,Typo"]);
    assert_eq!(output.code, Some(0), "{}", output.messages);
    assert!(output.messages.contains("--restarts: note: no tree has a leaf `Typo`"));
}
