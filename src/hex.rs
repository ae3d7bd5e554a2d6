//! Hexadecimal text: digests, and names that nobody can guess.

use crate::error::{Error, Result};

pub(crate) fn encode(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Of 256 bits, so it serves as a token too.
pub(crate) fn random() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(Error::internal)?;
    Ok(encode(&bytes))
}
