//! The code in `docs/migrating.md` comes from the example, which is compiled and run.

use std::fs;

use crate::program::FIXTURES;

#[test]
fn each_block_of_the_manual_is_an_excerpt_of_the_file_that_it_follows() {
    let read = |path: &str| fs::read_to_string(format!("{FIXTURES}/../../../docs/{path}")).unwrap();
    let manual = read("migrating.md");
    let parts: Vec<_> = manual.split("```").collect();
    let mut checked = 0;
    for pair in parts.chunks_exact(2) {
        let (language, block) = pair[1].split_once('\n').unwrap();
        if matches!(language, "rust" | "xml") {
            let (_, link) = pair[0].rsplit_once("](").unwrap();
            let source = read(link.split_once(')').unwrap().0);
            let mut lines = source.lines().map(str::trim);
            for shown in block.lines().map(str::trim) {
                assert!(lines.any(|line| line == shown), "no `{shown}` in\n{source}");
            }
            checked += 1;
        }
    }
    assert_eq!(checked, 4);
}
