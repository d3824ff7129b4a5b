//! Rewrites the sizes in a message so that people can read them. Kubernetes quotes sizes in its canonical form, in
//! which 1.2Gi is `1288490188800m`.

use super::quantity::Quantity;

/// A number with fewer digits is easy to read as it is.
const MIN_DIGITS: usize = 6;

/// Returns the text with each long size as people write it.
pub fn sizes(text: String) -> String {
    if text.bytes().filter(u8::is_ascii_digit).count() < MIN_DIGITS {
        return text;
    }
    let is_about_sizes = ["memory", "storage", "hugepages"].iter().any(|resource| text.contains(resource));
    let mut result = String::with_capacity(text.len());
    for piece in text.split_inclusive([' ', '=', '(', ')', '"', ',', ';', '\n']) {
        let word = piece.trim_end_matches([' ', ')', '"', ',', ';', '\n', '.']);
        match readable_size(word, &result, is_about_sizes) {
            Some(size) => result.extend([&size, &piece[word.len()..]]),
            None => result.push_str(piece),
        }
    }
    result
}

fn readable_size(word: &str, before: &str, is_about_sizes: bool) -> Option<String> {
    let suffix = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_size = match suffix {
        "m" | "Ki" => true,
        // A bare number may be anything, such as a user's id.
        "" => is_about_sizes && precedes_a_size(before),
        _ => false,
    };
    if !is_size || word.len() - suffix.len() < MIN_DIGITS {
        return None;
    }
    let size = Quantity::parse(word).filter(|size| *size >= Quantity::whole(1 << 20))?;
    // A size in quotes may be copied into a manifest, so it is never rounded.
    if before.ends_with('"') { size.short_spelling() } else { Some(size.readable()) }
}

/// Whether the text ends with one of the phrases that the API server and the kubelet put before an amount.
fn precedes_a_size(before: &str) -> bool {
    const PHRASES: [&str; 11] = [
        "memory=",
        "storage=",
        "requested: ",
        "used: ",
        "capacity: ",
        "available: ",
        "request is ",
        "request of ",
        "limit is ",
        "limit of ",
        "was using ",
    ];
    PHRASES.iter().any(|phrase| before.ends_with(phrase))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn long_sizes_are_respelt() {
        for (text, expected) in [
            ("its limit is 1288490188800m", "its limit is 1.2Gi"),
            (
                "requested: limits.memory=1288490188800m,pods=1, used: limits.memory=1173741824",
                "requested: limits.memory=1.2Gi,pods=1, used: limits.memory=about 1.09Gi",
            ),
            ("memory, requested: 1288490189, capacity: 4294967296", "memory, requested: about 1.2Gi, capacity: 4Gi"),
            ("was using 2306867Ki, request is 644245094400m.", "was using about 2.2Gi, request is 0.6Gi."),
            (r#"Invalid value: "1288490188800m": too much"#, r#"Invalid value: "1.2Gi": too much"#),
        ] {
            assert_eq!(sizes(text.to_owned()), expected);
        }
    }

    #[test]
    fn nothing_else_is() {
        for text in [
            "cpu=128000m, memory=1536Mi",
            "the memory of user 1000680000",
            "requested: 1288490189",
            r#"Write "1388490188800m" or more"#,
            "pod lab-1288490188800m, image lab:1288490188800m, 1288490188800ms",
        ] {
            assert_eq!(sizes(text.to_owned()), text);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(1024))]
        #[test]
        fn respelling_twice_changes_nothing_more(text in r#"(memory=|[0-9]{1,25}(m|Ki)?|[ ,."é]){0,8}"#) {
            let once = sizes(text);
            prop_assert_eq!(sizes(once.clone()), once);
        }
    }
}
