//! YAML as kubectl reads and writes it.

mod node;
mod scalar;

use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy, Options};

pub use self::node::{Located, Node};

/// kubectl reads YAML 1.1, in which `0644` is octal and `yes` is a boolean. The budget bounds nesting and the expansion
/// of aliases.
fn options() -> Options {
    let mut options = Options::default();
    options.legacy_octal_numbers = true;
    options.duplicate_keys = DuplicateKeyPolicy::LastWins;
    options.non_finite_float_policy = NonFiniteFloatPolicy::AsString;
    options.with_snippet = false;
    if let Some(budget) = &mut options.budget {
        // The limits are generous because a `List` of a large cluster's objects is one document, and all of its items
        // may share one anchor.
        budget.max_nodes = 4_000_000;
        budget.max_events = 8_000_000;
        budget.enforce_alias_anchor_ratio = false;
    }
    options
}

/// Reads every document of a text that has no byte-order mark.
pub fn documents(text: &str) -> Result<Vec<Located<Node>>, Box<serde_saphyr::Error>> {
    let mut documents: Vec<_> = serde_saphyr::from_str_multiple_with_options(text, options())?;
    documents.iter_mut().for_each(|document| node::resolve_words(document, text));
    Ok(documents)
}

/// Reads a text of one document.
pub fn parse(text: &[u8]) -> Result<Value, String> {
    let text = str::from_utf8(text).map_err(|error| error.to_string())?.trim_start_matches('\u{feff}');
    let mut document = serde_saphyr::from_str_with_options(text, options()).map_err(|error| error.to_string())?;
    node::resolve_words(&mut document, text);
    Ok(document.value.into_value())
}

/// Prints with keys in order and no folded lines, so that the text is the same every time.
pub fn print(value: &Value) -> String {
    let mut sorted = value.clone();
    sorted.sort_all_objects();
    let mut options = serde_saphyr::SerializerOptions::default();
    options.folded_wrap_chars = usize::MAX;
    // Falls back to JSON, which is valid YAML.
    serde_saphyr::to_string_with_options(&sorted, options).unwrap_or_else(|_| format!("{sorted}\n"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_bare_word_is_resolved_as_kubectl_resolves_it() {
        let text = "é: [yEs, oN, Yes, 0X1F, 1_0.5]\nquoted: ['0X1F', \"yes\"]\ntagged: [!!str 0X1F, !!str &t yes]\n\
                    block: |-\n  yes\nfolded: >-\n  0X1F\nbase: &base {a: &word oN}\nalias: *word\nmerged: {<<: *base}\non: key";
        let expected = json!({
            "é": ["yEs", "oN", true, 31, 10.5], "quoted": ["0X1F", "yes"], "tagged": ["0X1F", "yes"], "block": "yes",
            "folded": "0X1F", "base": {"a": "oN"}, "alias": "oN", "merged": {"a": "oN"}, "true": "key",
        });
        assert_eq!(parse(text.as_bytes()), Ok(expected));
    }

    proptest! {
        #![proptest_config(crate::seeded(2048))]
        #[test]
        fn text_stays_text(text in r#"(yes|no|oN|null|0|0644|1e3|0X1F|1_0|_|\.5|~|[-:#&*!|>'"%@` \n\ta{\[]){0,6}"#) {
            let value = json!({"keys": [text], "key": text});
            prop_assert_eq!(parse(print(&value).as_bytes()), Ok(value));
        }
    }
}
