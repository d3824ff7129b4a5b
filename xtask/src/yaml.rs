//! YAML streams as JSON values.

use anyhow::{Context, Result};
use serde_json::Value;

/// The documents of a stream, without the empty ones.
pub fn documents(text: &str) -> Result<Vec<Value>> {
    let documents: Vec<Value> = serde_saphyr::from_multiple(text).context("reading YAML")?;
    Ok(documents.into_iter().filter(|document| !document.is_null()).collect())
}

/// A stream with keys in order and no folded lines, so that the text is the same every time.
pub fn print(documents: &[Value]) -> Result<String> {
    let print = |document: &Value| {
        let (mut sorted, mut options) = (document.clone(), serde_saphyr::SerializerOptions::default());
        sorted.sort_all_objects();
        options.folded_wrap_chars = usize::MAX;
        serde_saphyr::to_string_with_options(&sorted, options).context("writing YAML")
    };
    Ok(documents.iter().map(print).collect::<Result<Vec<_>>>()?.join("---\n"))
}
