//! Watching files, in a context that borrows and with a task that is not `Sync`.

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

/// A new, empty folder.
pub struct Folder(PathBuf);

impl Folder {
    pub fn new(name: &str) -> Self {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        _ = fs::remove_dir_all(&path);
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    pub fn copy_of_colony(name: &str) -> Self {
        let folder = Self::new(name);
        for file in ["farmer.bt", "miner.bt", "shared/jobs.bt"] {
            folder.write(file, &fs::read_to_string(format!("tests/files/colony/{file}")).unwrap());
        }
        folder
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.0.join(file).parent().unwrap()).unwrap();
        fs::write(self.0.join(file), text).unwrap();
    }

    pub fn replace(&self, file: &str, old: &str, new: &str) {
        self.write(file, &fs::read_to_string(self.0.join(file)).unwrap().replace(old, new));
    }
}

impl AsRef<Path> for Folder {
    fn as_ref(&self) -> &Path {
        &self.0
    }
}

/// As many editors do, by putting a new file in the place of the old.
fn save(path: &Path, root: &str) {
    let draft = path.with_extension("draft");
    fs::write(&draft, format!("bt!(type Main: Tree<Frame<'_, '_>> = {root};);")).unwrap();
    fs::rename(draft, path).unwrap();
}

pub fn next_edit<T: FileTree>(file: &mut TreeFile<T>) -> Result<(), LoadError> {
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
fn watching_outlasts_a_new_folder_and_a_new_link() {
    let folder = Folder::new("replaced");
    let (path, link) = (folder.0.join("main.bt"), folder.0.with_extension("bt"));
    save(&path, "task(Hold)");
    _ = fs::remove_file(&link);
    #[cfg(unix)]
    std::os::unix::fs::symlink(&path, &link).unwrap();
    #[cfg(not(unix))]
    fs::copy(&path, &link).unwrap();
    let watch = |path| TreeFile::<Either<Main, Leaves, true>>::watch(path, "Main").unwrap();
    let (mut of_folder, mut of_link) = (watch(&folder.0), watch(&link));
    for (root, expected) in [("act(rest)", "rest"), ("task(Hold)", "hold")] {
        Folder::new("replaced");
        save(&path, root);
        save(&link, root);
        for file in [&mut of_folder, &mut of_link] {
            // On a busy machine the folder can be missing for long enough to be reported.
            next_edit(file).or_else(|_| next_edit(file)).unwrap();
            assert_eq!(frame(file, &mut file.definition().tree()), [expected]);
        }
    }
}

#[test]
fn the_compiled_form_needs_no_file() {
    let mut file = TreeFile::<Either<Main, Leaves, false>>::watch("absent.bt", "Main").unwrap();
    let mut tree: Main = file.definition().tree();
    assert_eq!((file.poll(), frame(&file, &mut tree)), (Ok(false), vec!["hold"]));
    assert!(TreeFile::<Either<Main, Leaves, true>>::watch("absent.bt", "Main").is_err());
}
