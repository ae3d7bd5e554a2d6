//! A memo inside a function that DataFusion compares and hashes.

use std::fmt;
use std::hash::{Hash, Hasher};

use arrow::datatypes::DataType;
use parking_lot::Mutex;

use crate::error::Result;

/// What a site has made for each list of argument types. It is no part of the function's identity.
pub(super) struct PerTypes<T>(Mutex<Vec<(Vec<DataType>, T)>>);

impl<T: Clone> PerTypes<T> {
    pub(super) fn all(&self) -> Vec<(Vec<DataType>, T)> {
        self.0.lock().clone()
    }

    /// Never waits, so it also gives `None` while another thread is making a value.
    pub(super) fn peek(&self, types: &[DataType]) -> Option<T> {
        self.0.try_lock()?.iter().find(|(other, _)| other == types).map(|(_, value)| value.clone())
    }

    pub(super) fn get_or_make(&self, types: &[DataType], make: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut made = self.0.lock();
        if let Some((_, value)) = made.iter().find(|(other, _)| other == types) {
            return Ok(value.clone());
        }
        let value = make()?;
        made.push((types.to_vec(), value.clone()));
        Ok(value)
    }
}

impl<T> From<Vec<(Vec<DataType>, T)>> for PerTypes<T> {
    fn from(made: Vec<(Vec<DataType>, T)>) -> Self {
        Self(Mutex::new(made))
    }
}

impl<T> Default for PerTypes<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> PartialEq for PerTypes<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for PerTypes<T> {}

impl<T> Hash for PerTypes<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<T> fmt::Debug for PerTypes<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}
