//! A file that is loaded again when it is edited.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::link::too_large;
use super::{Definition, FileTree, LoadError, MAX_BYTES};

/// The [`Definition`] of a tree, kept up to date with its file.
///
/// If `T` is a compiled tree, the file is neither read nor watched, and need not exist.
pub struct TreeFile<T: FileTree> {
    definition: Definition<T>,
    watched: Option<Watched>,
}

struct Watched {
    path: PathBuf,
    name: String,
    /// What the last reading gave, so that each edit is reported once.
    text: Result<String, LoadError>,
    is_touched: Arc<AtomicBool>,
    _watcher: RecommendedWatcher,
}

impl<T: FileTree> TreeFile<T> {
    /// Loads the tree `name` from the file, and begins to watch that.
    ///
    /// # Errors
    ///
    /// If the file has faults, or cannot be read or watched.
    pub fn watch(path: impl AsRef<Path>, name: &str) -> Result<Self, LoadError> {
        if let Some(definition) = Definition::compiled() {
            return Ok(Self { definition, watched: None });
        }
        let (path, is_touched) = (path.as_ref(), Arc::new(AtomicBool::new(false)));
        let shown = path.display().to_string();
        // Before it is read, so that no edit falls in between.
        let listener = watcher(path, is_touched.clone()).map_err(|error| {
            LoadError::of_file(&shown, format!("cannot watch the file: {error}"))
        })?;
        let text = read(path)?;
        let definition = Definition::load(&shown, &text, name)?;
        let watched = Watched {
            path: path.into(),
            name: name.into(),
            text: Ok(text),
            is_touched,
            _watcher: listener,
        };
        Ok(Self { definition, watched: Some(watched) })
    }

    /// Loads the file again if it was edited since the last call, and says whether it did. It
    /// never waits for an edit, so call it in every frame.
    ///
    /// # Errors
    ///
    /// Those of a bad edit, once. The last good definition stays.
    pub fn poll(&mut self) -> Result<bool, LoadError> {
        let Some(watched) = self.watched.as_mut().filter(|own| own.is_touched.swap(false, SeqCst))
        else {
            return Ok(false);
        };
        let text = read(&watched.path);
        if text == watched.text {
            return Ok(false);
        }
        watched.text.clone_from(&text);
        self.definition =
            Definition::load(&watched.path.display().to_string(), &text?, &watched.name)?;
        Ok(true)
    }

    /// The last good definition.
    #[must_use]
    pub fn definition(&self) -> &Definition<T> {
        &self.definition
    }
}

/// Watches the folder, since many editors save by putting a new file in the place of the old.
fn watcher(path: &Path, is_touched: Arc<AtomicBool>) -> notify::Result<RecommendedWatcher> {
    let file = path.canonicalize()?;
    let name = file.file_name().map(std::ffi::OsString::from);
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        let is_edit = |event: Event| {
            let is_ours = event.paths.iter().any(|path| path.file_name() == name.as_deref());
            event.need_rescan() || (is_ours && !event.kind.is_access())
        };
        is_touched.fetch_or(event.map_or(true, is_edit), SeqCst);
    })?;
    watcher.watch(file.parent().unwrap_or(&file), RecursiveMode::NonRecursive)?;
    Ok(watcher)
}

fn read(path: &Path) -> Result<String, LoadError> {
    let (shown, mut bytes) = (path.display().to_string(), Vec::new());
    let unreadable = |error: &dyn fmt::Display| {
        LoadError::of_file(&shown, format!("cannot read the file: {error}"))
    };
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(&error))?;
    if bytes.len() > MAX_BYTES {
        return Err(too_large(&shown));
    }
    String::from_utf8(bytes).map_err(|error| unreadable(&error))
}

impl<T: FileTree> fmt::Debug for TreeFile<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.watched.as_ref().map(|watched| &watched.path);
        f.debug_struct("TreeFile").field("path", &path).finish_non_exhaustive()
    }
}
