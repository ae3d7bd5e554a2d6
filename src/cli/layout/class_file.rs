//! Reads which classes a class file refers to.

use std::collections::BTreeSet;

const MAGIC: [u8; 4] = [0xCA, 0xFE, 0xBA, 0xBE];

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self, width: usize) -> Option<usize> {
        Some(self.take(width)?.iter().fold(0, |number, byte| number << 8 | usize::from(*byte)))
    }
}

/// The names, with slashes, in its constant pool and in its members' types. `None` when it is not a class file.
pub(super) fn references(bytes: &[u8]) -> Option<BTreeSet<String>> {
    let mut reader = Reader(bytes.strip_prefix(&MAGIC)?.get(4..)?);
    let mut texts: Vec<Option<&[u8]>> = vec![None; reader.number(2)?];
    let (mut classes, mut descriptors) = (BTreeSet::new(), BTreeSet::new());
    let mut index = 1;
    while index < texts.len() {
        // The tags are those of section 4.4 of the JVM's specification.
        match reader.number(1)? {
            1 => texts[index] = Some(reader.number(2).and_then(|length| reader.take(length))?),
            7 => drop(classes.insert(reader.number(2)?)),
            12 => drop(descriptors.insert(reader.number(4)? & 0xFFFF)),
            16 => drop(descriptors.insert(reader.number(2)?)),
            // A long or a double takes two places.
            5 | 6 => index += reader.take(8).map(|_| 1)?,
            3 | 4 | 9 | 10 | 11 | 17 | 18 => drop(reader.number(4)?),
            8 | 19 | 20 => drop(reader.number(2)?),
            15 => drop(reader.number(3)?),
            _ => return None,
        }
        index += 1;
    }
    reader.take(6)?;
    reader.number(2).and_then(|interfaces| reader.take(2 * interfaces))?;
    for _fields_then_methods in 0..2 {
        for _ in 0..reader.number(2)? {
            descriptors.insert(reader.number(6)? & 0xFFFF);
            for _attribute in 0..reader.number(2)? {
                reader.take(2)?;
                reader.number(4).and_then(|length| reader.take(length))?;
            }
        }
    }
    let text = |index: usize| Some(String::from_utf8_lossy((*texts.get(index)?)?));
    let mut names = BTreeSet::new();
    for index in classes {
        match text(index)? {
            array if array.starts_with('[') => drop(descriptors.insert(index)),
            name => drop(names.insert(name.into_owned())),
        }
    }
    for index in descriptors {
        names.extend(text(index)?.split(';').filter_map(|part| Some(part.split_once('L')?.1.to_owned())));
    }
    Some(names)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{RngSeed, TestRunner};

    use super::*;

    /// `class A extends b.B { static final long N = 1; c.List[] f; }`, cut down to what is read.
    fn sample() -> Vec<u8> {
        let text = |text: &str| [&[1, 0, text.len() as u8], text.as_bytes()].concat();
        let pool =
            [text("A"), vec![7, 0, 1], vec![5, 0, 0, 0, 0, 0, 0, 0, 1], text("b/B"), vec![7, 0, 5], text("[Lc/List;")];
        let rest = [0, 0, 0, 2, 0, 6, 0, 0, 0, 1, 0, 0, 0, 1, 0, 7, 0, 0, 0, 0];
        [&MAGIC[..], &[0, 0, 0, 61, 0, 8], &pool.concat(), &rest].concat()
    }

    #[test]
    fn classes_come_from_the_pool_and_from_members() {
        assert_eq!(Vec::from_iter(references(&sample()).unwrap()), ["A", "b/B", "c/List"]);
        (0..sample().len()).for_each(|length| assert_eq!(references(&sample()[..length]), None));
    }

    #[test]
    fn damage_never_panics_or_invents_long_names() {
        let settings = ProptestConfig { cases: 5_000, rng_seed: RngSeed::Fixed(10), ..ProptestConfig::default() };
        let changes = prop::collection::vec((0..sample().len(), prop_oneof![0..24_u8, any::<u8>()]), 1..6);
        let survives = |changes: Vec<(usize, u8)>| {
            let mut bytes = sample();
            changes.into_iter().for_each(|(position, byte)| bytes[position] = byte);
            prop_assert!(references(&bytes).iter().flatten().all(|name| name.chars().count() < bytes.len()));
            Ok(())
        };
        TestRunner::new(ProptestConfig { failure_persistence: None, ..settings }).run(&changes, survives).unwrap();
    }
}
