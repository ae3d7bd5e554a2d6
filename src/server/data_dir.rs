//! The folder that one server at a time keeps its state in.

use std::fs::{DirBuilder, File, TryLockError};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use crate::config::Config;
use crate::error::{Error, ErrorKind, Result};
use crate::files::write_private;

const TOKEN_FILE: &str = "admin_token";

/// The system lets go of the lock when the process ends, however it ends.
pub(super) struct DataDir {
    path: PathBuf,
    _lock: File,
}

impl DataDir {
    pub(super) fn lock(path: &Path) -> Result<Self> {
        let open = || {
            DirBuilder::new().recursive(true).mode(0o700).create(path)?;
            File::options().append(true).create(true).mode(0o600).open(path.join("lock"))
        };
        let lock = open().map_err(|error| unusable(path, &error))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path: path.to_owned(), _lock: lock }),
            Err(TryLockError::WouldBlock) => {
                let message =
                    format!("another server is using {}; stop it, or give this one its own data_dir", path.display());
                Err(Error::new(ErrorKind::Config, message))
            }
            Err(TryLockError::Error(error)) => Err(unusable(path, &error)),
        }
    }

    /// The setting, or else the folder's own token, which is made the first time.
    pub(super) fn admin_token(&self, config: &Config) -> Result<String> {
        if let Some(token) = config.admin_token.clone().or_else(|| stored_admin_token(&self.path)) {
            return Ok(token);
        }
        let token = crate::hex::random()?;
        write_private(&self.path.join(TOKEN_FILE), &format!("{token}\n"))
            .map_err(|error| unusable(&self.path, &error))?;
        Ok(token)
    }
}

pub(crate) fn stored_admin_token(data_dir: &Path) -> Option<String> {
    let text = crate::files::decode_text(&std::fs::read(data_dir.join(TOKEN_FILE)).ok()?).ok()?;
    Some(text.trim().to_owned()).filter(|token| !token.is_empty())
}

fn unusable(path: &Path, error: &io::Error) -> Error {
    Error::new(
        ErrorKind::Config,
        format!("{} cannot be written: {error}; change its owner, or data_dir", path.display()),
    )
}
