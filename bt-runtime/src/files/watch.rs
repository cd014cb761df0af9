//! A file or a folder that is loaded again when it is edited.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use core::fmt;
use core::time::Duration;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Instant, SystemTime};

use notify::{Config, PollWatcher, RecursiveMode, Watcher};

use super::source::Sources;
use super::{Definition, FileTree, LoadError};

const SCAN_PERIOD: Duration = Duration::from_millis(50);

/// For how long the files must stay the same. Until then, an editor or git may still be writing.
const SETTLING_TIME: Duration = Duration::from_millis(150);

/// The [`Definition`] of a tree, kept up to date with its file or folder.
///
/// If `T` is a compiled tree, nothing is read or watched, and the path need not exist.
pub struct TreeFile<T: FileTree> {
    definition: Definition<T>,
    watched: Option<Watched>,
}

type Reading = Result<Sources, LoadError>;

struct Watched {
    edit: Arc<Edit>,
    name: String,
    /// The last that was loaded or reported, so that no edit is so twice.
    settled: Reading,
    _watcher: PollWatcher,
}

struct Edit {
    path: PathBuf,
    /// What the files hold, and since when, if they have been touched.
    unsettled: Mutex<Option<(Sighting, Instant)>>,
}

#[derive(PartialEq)]
struct Sighting {
    reading: Reading,
    /// Tells apart two saves that were caught at the same stage, such as an empty file.
    last_written: Option<SystemTime>,
}

impl Sighting {
    fn of(path: &Path) -> Self {
        let reading = Sources::read(path);
        let files = reading.iter().flat_map(|sources| &sources.files);
        let times = files.filter_map(|file| fs::metadata(file.path.as_str()).ok()?.modified().ok());
        Self { last_written: times.max(), reading }
    }
}

impl Edit {
    fn note(&self) {
        let sighting = Sighting::of(&self.path);
        let mut unsettled = self.unsettled.lock().unwrap_or_else(PoisonError::into_inner);
        if unsettled.as_ref().is_none_or(|(before, _)| *before != sighting) {
            *unsettled = Some((sighting, Instant::now()));
        }
    }

    fn take_settled(&self) -> Option<Reading> {
        let lock = || self.unsettled.lock().unwrap_or_else(PoisonError::into_inner);
        let has_settled = |(_, since): &mut (_, Instant)| since.elapsed() >= SETTLING_TIME;
        lock().as_mut().is_some_and(has_settled).then_some(())?;
        // The watcher may not have seen the newest write yet.
        self.note();
        Some(lock().take_if(has_settled)?.0.reading)
    }
}

impl<T: FileTree> TreeFile<T> {
    /// Loads the tree `name` as [`Definition::read`] does, and begins to watch the path.
    ///
    /// # Errors
    ///
    /// If the files have faults, or cannot be read or watched.
    pub fn watch(path: impl AsRef<Path>, name: &str) -> Result<Self, LoadError> {
        if let Some(definition) = Definition::compiled() {
            return Ok(Self { definition, watched: None });
        }
        let edit = Arc::new(Edit { path: path.as_ref().into(), unsettled: Mutex::default() });
        // Before the files are read, so that no edit falls in between.
        let listener = watcher(&edit).map_err(|error| {
            let path = edit.path.display().to_string();
            LoadError::of_file(&path, format!("cannot watch this: {error}"))
        })?;
        let sources = Sources::read(&edit.path)?;
        let definition = Definition::of(&sources, name)?;
        let watched = Watched { edit, name: name.into(), settled: Ok(sources), _watcher: listener };
        Ok(Self { definition, watched: Some(watched) })
    }

    /// Loads the tree again if its files have been edited, and says whether it did. It never waits
    /// for an edit, so call it in every frame.
    ///
    /// # Errors
    ///
    /// Those of a bad edit, once. The last good definition stays.
    pub fn poll(&mut self) -> Result<bool, LoadError> {
        let Some(watched) = &mut self.watched else { return Ok(false) };
        let Some(reading) = watched.edit.take_settled().filter(|it| *it != watched.settled) else {
            return Ok(false);
        };
        watched.settled.clone_from(&reading);
        self.definition = Definition::of(&reading?, &watched.name)?;
        Ok(true)
    }

    /// The last good definition.
    #[must_use]
    pub fn definition(&self) -> &Definition<T> {
        &self.definition
    }
}

/// The system's own notifications follow a folder or a link's target, and end when that is
/// replaced. Scanning follows the path.
fn watcher(edit: &Arc<Edit>) -> notify::Result<PollWatcher> {
    let config = Config::default().with_poll_interval(SCAN_PERIOD).with_compare_contents(true);
    let shared = edit.clone();
    let mut watcher = PollWatcher::new(move |_| shared.note(), config)?;
    watcher.watch(&edit.path, RecursiveMode::Recursive)?;
    Ok(watcher)
}

impl<T: FileTree> fmt::Debug for TreeFile<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.watched.as_ref().map(|watched| &watched.edit.path);
        f.debug_struct("TreeFile").field("path", &path).finish_non_exhaustive()
    }
}
