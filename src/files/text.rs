//! Decodes text files as editors save them.

/// UTF-8, or UTF-16 with a byte order mark. The mark is dropped.
pub(crate) fn decode_text(bytes: &[u8]) -> Result<String, String> {
    let utf16 = |body: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = body.as_chunks();
        let text = String::from_utf16(&pairs.iter().copied().map(unit).collect::<Vec<_>>());
        text.ok().filter(|_| odd.is_empty()).ok_or_else(|| "it is not valid UTF-16; save it as UTF-8".to_owned())
    };
    match bytes {
        [0xFF, 0xFE, body @ ..] => utf16(body, u16::from_le_bytes),
        [0xFE, 0xFF, body @ ..] => utf16(body, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, body @ ..] | body => str::from_utf8(body).map(str::to_owned).map_err(|error| {
            let line = body[..error.valid_up_to()].iter().filter(|byte| **byte == b'\n').count() + 1;
            format!("line {line} is not valid UTF-8; save the file as UTF-8")
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_encoding_that_declares_itself() {
        for bytes in [&b"\xC3\xA9"[..], b"\xEF\xBB\xBF\xC3\xA9", b"\xFF\xFE\xE9\x00", b"\xFE\xFF\x00\xE9"] {
            assert_eq!(decode_text(bytes).unwrap(), "é");
        }
        assert_eq!(decode_text(b"a\n\xE9").unwrap_err(), "line 2 is not valid UTF-8; save the file as UTF-8");
    }
}
