//! What the command prints, and what it refuses.

use std::fmt::Write;
use std::fs;

use crate::program::{FIXTURES, file, import, run};

#[track_caller]
fn assert_refused(text: &str, message: &str) {
    let output = import(&[text]);
    assert_eq!((output.code, &*output.source), (Some(1), ""), "{}", output.messages);
    assert!(output.messages.contains(message), "{}", output.messages);
}

#[test]
fn the_fixtures_give_their_checked_in_outputs() {
    for name in ["awkward", "entries"] {
        let output = run(FIXTURES.as_ref(), &[&format!("{name}.xml")]);
        assert_eq!(output.code, Some(0), "{}", output.messages);
        for (extension, found) in [("rs", output.source), ("stderr", output.messages)] {
            let path = format!("{FIXTURES}/{name}.{extension}");
            if std::env::var_os("BLESS").is_some() {
                fs::write(&path, &found).unwrap();
            }
            assert_eq!(found, fs::read_to_string(path).unwrap());
        }
    }
}

#[test]
fn line_ends_marks_and_comments_make_no_difference() {
    let clean = file("<Say text='a\nb'/>\n<!-- -->");
    let saved =
        format!("\u{feff}<?xml version='1.0'?><!-- <A> -- -->{}", clean.replace('\n', "\r\n"));
    let (clean, saved) = (import(&[&clean]), import(&[&saved]));
    assert!(clean.source.contains(r#"text: Value(|| "a\nb".into())"#), "{}", clean.source);
    assert_eq!((clean.source, clean.messages), (saved.source, saved.messages));
}

#[test]
fn a_call_names_its_ports_and_leaves_out_their_defaults() {
    let model = "<root><TreeNodesModel><Action ID='Go'><input_port name='to' type='int'/>
        <input_port name='speed' type='double' default='0.50'/></Action></TreeNodesModel></root>";
    let output = import(&[&file("<Go to='3.0' speed='0.5'/>"), model]);
    assert!(output.source.contains("&GoPorts { to: Value(|| 3), ..GoPorts::DEFAULT }"));
    assert!(output.source.contains("speed: Value(|| 0.5)"));
}

#[test]
fn a_model_alone_gives_its_stubs() {
    let output = run(FIXTURES.as_ref(), &["parts/model.xml"]);
    assert!(
        output.source.contains("fn locate(context: &mut Context, ports: &LocatePorts) -> bool")
    );
    assert!(output.source.contains("impl Control<Context> for Throttle"));
}

#[test]
fn files_that_are_named_apart_keep_their_own_subtrees() {
    let text = "<root BTCPP_format='4'><BehaviorTree ID='Top'><SubTree ID='Part'/></BehaviorTree>
        <BehaviorTree ID='Part'><A/></BehaviorTree></root>";
    let output = import(&[text, text]);
    assert!(output.source.contains("type Top: Tree<Context> = subtree(Part);"));
    assert!(output.source.contains("type Top2: Tree<Context> = subtree(Part2);"));
    assert!(output.messages.contains("1.xml:2: warning: `Part` is also defined at 0.xml:2"));
}

#[test]
fn a_node_of_format_3_may_have_a_name_that_was_built_in_later() {
    let output = import(&["<root><BehaviorTree><Sleep seconds='2'/></BehaviorTree></root>"]);
    assert!(
        output.source.contains("TaskWith<Context, &SleepPorts> for Sleep"),
        "{}",
        output.messages
    );
    assert!(output.messages.contains("0.xml:1: warning: `Sleep` is taken for a node of yours"));
}

#[test]
fn a_bad_file_is_refused_at_its_line() {
    assert_refused("", "0.xml:1: error: there is no <root>");
    assert_refused("<html/>", "0.xml:1: error: expected <root>");
    assert_refused("<root>\n<BehaviorTree>", "0.xml:2: error: <BehaviorTree> is not closed");
    assert_refused("<root BTCPP_format='5'/>", "0.xml:1: error: format `5`");
    assert_refused("<root>\n<include path='no.xml'/></root>", "0.xml:2: error: there is no file");
    for (node, message) in [
        ("<A>", "ill-formed document"),
        ("<A x='1' x='2'/>", "in <A>"),
        ("<A/><B/>", "the tree `T` has a second root"),
        ("<Action/>", "<Action> needs `ID"),
        ("<Sequence/>", "`Sequence` has 0 children, but takes at least 1"),
        ("<SubTree ID='T'/>", "the tree `T` contains itself"),
        ("<Sleep/>", "<Sleep> needs `msec"),
        ("<Sleep msec='soon'/>", "`Sleep` needs a whole number"),
        ("<RecoveryNode><A/></RecoveryNode>", "`RecoveryNode` has 1 children, but takes 2"),
        ("<LoopInt queue='1;x'><A/></LoopInt>", "`LoopInt` needs `int` items"),
        ("<Sleep ms='1'/>", "`Sleep` has no port `ms`"),
        ("<Parallel success_count='2'><A/></Parallel>", "`Parallel` has a `success_count` of 2"),
    ] {
        assert_refused(&file(node), &format!("0.xml:2: error: {message}"));
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let nested = |tag: &str, depth| {
        file(&format!(
            "{}<A/>{}",
            format!("<{tag}>").repeat(depth),
            format!("</{tag}>").repeat(depth)
        ))
    };
    assert_eq!(import(&[&nested("Inverter", 127)]).code, Some(0));
    assert_refused(&nested("Inverter", 100_000), "128 levels");
    assert_refused(&nested("RunOnce", 50), "128 levels");
    assert_refused(&nested("Parallel", 25), "24 nested");
    assert_refused(&file(&format!("<Sequence>{}</Sequence>", "<A/>".repeat(4096))), "4096 nodes");
    assert_refused(&" ".repeat((4 << 20) + 1), "4 MiB");
    assert_refused(&file(&"<A/>".repeat(50_000)), "50000 elements");

    let chain = |length: usize, uses: usize, last: &str| {
        let mut text = format!("<root><BehaviorTree ID='T0'>{last}</BehaviorTree>");
        for tree in 1..length {
            let calls = format!("<SubTree ID='T{}'/>", tree - 1).repeat(uses);
            write!(text, "<BehaviorTree ID='T{tree}'><Sequence>{calls}</Sequence></BehaviorTree>")
                .unwrap();
        }
        text + "</root>"
    };
    assert_refused(&chain(65, 1, "<A/>"), "nested 64 deep");
    assert_refused(&chain(40, 2, "<A/>"), "100000 nodes with its subtrees");
    assert_refused(&chain(40, 2, "<A x='{x}'/>"), "10000 blackboard entries");
    assert!(import(&[&chain(64, 1, "<A/>")]).messages.contains("recursion_limit"));
    assert!(import(&["<root/>"; 257]).messages.contains("256 files at most"));
}
