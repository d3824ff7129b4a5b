//! The two ways in which KubeSpawner names a user's folder.

use clap::ValueEnum;
use data_encoding::HEXLOWER;
use ring::digest::{SHA256, digest};

/// The longest slug of the scheme `safe`.
const MAX_LENGTH: usize = 48;
const HASH_DIGITS: usize = 8;
const BEFORE_HASH: &str = "---";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Scheme {
    /// The scheme before KubeSpawner 7: ada.l becomes ada-2el
    Escape,
    /// The later scheme: ada.l becomes ada-l--- and a hash
    Safe,
}

fn is_plain(byte: u8) -> bool {
    byte.is_ascii_lowercase() || byte.is_ascii_digit()
}

impl Scheme {
    pub fn slug(self, name: &str) -> String {
        match self {
            Self::Escape => name
                .bytes()
                .map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("-{byte:x}") })
                .collect(),
            Self::Safe if is_its_own_slug(name) => name.to_owned(),
            Self::Safe => {
                let hash = HEXLOWER.encode(digest(&SHA256, name.as_bytes()).as_ref());
                format!("{}{BEFORE_HASH}{}", readable_part(name), &hash[..HASH_DIGITS])
            }
        }
    }
}

fn is_its_own_slug(name: &str) -> bool {
    name.len() <= MAX_LENGTH
        && name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.split('-').all(|word| !word.is_empty() && word.bytes().all(is_plain))
}

/// Returns the name's runs of letters and digits, joined by dashes and cut to fit before the hash.
fn readable_part(name: &str) -> String {
    const ROOM: usize = MAX_LENGTH - HASH_DIGITS - BEFORE_HASH.len();
    let lower = name.to_lowercase();
    let words = lower.split(|letter: char| !u8::try_from(letter).is_ok_and(is_plain)).filter(|word| !word.is_empty());
    let mut part = words.collect::<Vec<_>>().join("-");
    part.truncate(ROOM);
    let mut part = match part.trim_end_matches('-') {
        "" => "x".to_owned(),
        part if part.starts_with(|first: char| first.is_ascii_digit()) => format!("x-{part}"),
        part => part.to_owned(),
    };
    part.truncate(ROOM);
    part
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line has a name, and what KubeSpawner 7.1 made of it under `escape` and `safe`.
    #[test]
    fn both_schemes_agree_with_kubespawner() {
        for line in include_str!("slugs.tsv").lines() {
            let [name, escape, safe] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
            assert_eq!([Scheme::Escape.slug(name), Scheme::Safe.slug(name)], [escape, safe], "{name}");
        }
    }
}
