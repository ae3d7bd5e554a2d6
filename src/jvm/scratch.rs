//! A temporary folder for this process's JVM. No shutdown hook runs, so what Java marks `deleteOnExit` would otherwise
//! pile up.

use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::process;

const PREFIX: &str = "sunda-jvm-";
/// Long enough for a folder's maker to have locked it.
const GRACE: Duration = Duration::from_secs(10);

/// The folder, and the lock that tells other processes that it is in use.
static FOLDER: OnceLock<Option<(PathBuf, File)>> = OnceLock::new();

/// It is removed when the process exits or, after a kill, by the next process. `None` when it cannot be made.
pub(super) fn folder() -> Option<&'static Path> {
    FOLDER.get_or_init(|| create(&std::env::temp_dir())).as_ref().map(|(path, _)| path.as_path())
}

fn create(parent: &Path) -> Option<(PathBuf, File)> {
    sweep(parent);
    let nanos = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().subsec_nanos();
    let path = parent.join(format!("{PREFIX}{}-{nanos}", std::process::id()));
    DirBuilder::new().mode(0o700).create(&path).ok()?;
    let lock = File::open(&path).ok()?;
    lock.lock().ok()?;
    // SAFETY: the handler is a plain function that lives as long as the process.
    unsafe { libc::atexit(remove) };
    Some((path, lock))
}

extern "C" fn remove() {
    if let Some(Some((path, _))) = FOLDER.get().filter(|_| process::require_unforked().is_ok()) {
        let _ = fs::remove_dir_all(path);
    }
}

fn sweep(parent: &Path) {
    let entries = parent.read_dir().into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())) {
        let age = entry.metadata().ok().filter(|it| it.is_dir()).and_then(|it| it.modified().ok()?.elapsed().ok());
        if age.is_some_and(|age| age > GRACE) && File::open(entry.path()).is_ok_and(|it| it.try_lock().is_ok()) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_abandoned_folders_are_swept() {
        let parent = tempfile::tempdir().unwrap();
        let open_old = |name: &str| {
            fs::create_dir(parent.path().join(name)).unwrap();
            let folder = File::open(parent.path().join(name)).unwrap();
            folder.set_modified(UNIX_EPOCH).unwrap();
            folder
        };
        let folders = ["sunda-jvm-live", "sunda-jvm-dead", "other"].map(open_old);
        folders[0].lock().unwrap();
        sweep(parent.path());
        assert_eq!(
            crate::files::sorted_entries(parent.path()),
            ["other", "sunda-jvm-live"].map(|it| parent.path().join(it))
        );
    }
}
