//! Watching a file, in a context that borrows and with a task that is not `Sync`.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bt_runtime::files::{Either, FileTree, LoadError, TreeFile};
use bt_runtime::{bt_registry, prelude::*};

struct Frame<'w, 's> {
    log: &'w mut Vec<&'static str>,
    name: &'s &'static str,
}

#[derive(Default)]
struct Hold(Rc<()>);

impl Task<Frame<'_, '_>> for Hold {
    fn tick(&mut self, frame: &mut Frame) -> Status {
        assert_eq!(Rc::strong_count(&self.0), 1);
        frame.log.push(frame.name);
        Status::Running
    }

    fn halt(&mut self, frame: &mut Frame) {
        frame.log.push("halt");
    }
}

fn rest(frame: &mut Frame) {
    frame.log.push("rest");
}

bt_registry!(
    type Leaves: Registry<Frame<'_, '_>> {
        task(Hold);
        act(rest);
    }
);

bt!(
    type Main: Tree<Frame<'_, '_>> = task(Hold);
);

/// As many editors do, by putting a new file in the place of the old.
fn save(path: &Path, root: &str) {
    let draft = path.with_extension("draft");
    fs::write(&draft, format!("bt!(type Main: Tree<Frame<'_, '_>> = {root};);")).unwrap();
    fs::rename(draft, path).unwrap();
}

fn next_edit<T: FileTree>(file: &mut TreeFile<T>) -> Result<(), LoadError> {
    // The bound only keeps a failure from hanging.
    for _ in 0..6_000 {
        if file.poll()? {
            return Ok(());
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("the edit went unnoticed");
}

fn frame<T: FileTree + for<'w, 's> Tree<Frame<'w, 's>>>(
    file: &TreeFile<T>,
    tree: &mut T,
) -> Vec<&'static str> {
    let mut log = Vec::new();
    let frame = &mut Frame { log: &mut log, name: &"hold" };
    file.definition().update(tree, frame);
    tree.tick(frame);
    log
}

#[test]
fn a_good_edit_takes_over_and_a_bad_one_leaves_the_old_tree_running() {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("watched.bt");
    save(&path, "task(Hold)");
    let mut file = TreeFile::<Either<Main, Leaves, true>>::watch(&path, "Main").unwrap();
    let mut tree = file.definition().tree();
    assert_eq!(frame(&file, &mut tree), ["hold"]);

    assert!(
        serde_json::to_string(&tree).unwrap_err().to_string().contains("Hold` cannot be saved")
    );

    save(&path, "wait<1s>");
    assert!(next_edit(&mut file).unwrap_err().to_string().contains("implements `Clock`"));
    assert_eq!(file.poll(), Ok(false));
    fs::remove_file(&path).unwrap();
    assert!(next_edit(&mut file).unwrap_err().to_string().contains("cannot read"));
    assert_eq!(frame(&file, &mut tree), ["hold"]);

    save(&path, "act(rest)");
    next_edit(&mut file).unwrap();
    assert_eq!(frame(&file, &mut tree), ["halt", "rest"]);
    assert_eq!(frame(&file, &mut tree), ["rest"]);
}

#[test]
fn the_compiled_form_needs_no_file() {
    let mut file = TreeFile::<Either<Main, Leaves, false>>::watch("absent.bt", "Main").unwrap();
    let mut tree: Main = file.definition().tree();
    assert_eq!((file.poll(), frame(&file, &mut tree)), (Ok(false), vec!["hold"]));
    assert!(TreeFile::<Either<Main, Leaves, true>>::watch("absent.bt", "Main").is_err());
}
