//! A log that rotates by size, and that several processes may share.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

pub(super) struct LogFile {
    /// The current file, then ever older ones.
    paths: Vec<PathBuf>,
    max_bytes: u64,
}

impl LogFile {
    pub(super) fn new(paths: Vec<PathBuf>, max_bytes: u64) -> Self {
        Self { paths, max_bytes }
    }

    /// Lines that the file cannot take go to standard error.
    pub(super) fn append(&mut self, lines: &str) {
        if let Err(error) = self.try_append(lines) {
            let _ = write!(io::stderr(), "({}: {error}; check log_dir) {lines}", self.paths[0].display());
        }
    }

    /// Opens the file anew each time, since another process or an operator may have moved it.
    fn try_append(&self, lines: &str) -> io::Result<()> {
        let open = || File::options().create(true).append(true).open(&self.paths[0]);
        let mut file = open()?;
        let size = file.metadata()?.len();
        if size > 0 && size + lines.len() as u64 > self.max_bytes {
            self.rotate(&file)?;
            file = open()?;
        }
        file.write_all(lines.as_bytes())
    }

    fn rotate(&self, full: &File) -> io::Result<()> {
        full.lock()?;
        let still_current =
            fs::metadata(&self.paths[0]).is_ok_and(|now| full.metadata().is_ok_and(|it| it.ino() == now.ino()));
        if still_current {
            for pair in self.paths.windows(2).rev().filter(|pair| pair[0].exists()) {
                fs::rename(&pair[0], &pair[1])?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_newest_files_within_their_size() {
        let folder = tempfile::tempdir().unwrap();
        let paths: Vec<PathBuf> = (0..3).map(|age| folder.path().join(format!("log.{age}"))).collect();
        let mut writers = [LogFile::new(paths.clone(), 4), LogFile::new(paths.clone(), 4)];
        for line in 0..9 {
            writers[line % 2].append(&format!("{line}\n"));
        }
        let contents: Vec<String> = paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
        assert_eq!(contents, ["8\n", "6\n7\n", "4\n5\n"]);
        assert_eq!(folder.path().read_dir().unwrap().count(), 3);
    }
}
