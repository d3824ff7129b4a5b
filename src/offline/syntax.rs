//! The YAML parser's errors in the user's terms. It reports where it gave up, which is often a line after the cause.

/// Returns the message and a fix for an error at `line` of `document`, counted from 1.
pub fn explain(error: &str, document: &str, line: usize) -> (String, Option<&'static str>) {
    let said = error.split(" at line ").next().unwrap_or_default();
    let near: Vec<_> = document.lines().take(line).skip(line.saturating_sub(2)).collect();
    let here = near.last().copied().unwrap_or_default();
    let (message, fix) = if said.contains("recursion limit") || said.contains("Depth") {
        ("the document nests more than 64 levels deep", None)
    } else if said.contains("budget") || said.contains("limit exceeded") {
        ("the document is too large, with any aliases expanded", None)
    } else if here.trim_start().starts_with("```") {
        ("this is Markdown, not YAML", Some("Remove the ``` lines"))
    } else if here.contains("{{") {
        ("this is a template, not YAML", Some("Check what it renders to: helm template . | berth check -"))
    } else if here[..here.len() - here.trim_start().len()].contains('\t') {
        ("YAML cannot be indented with tabs", Some("Use spaces"))
    } else if let Some(fix) = near.iter().copied().find_map(odd_space) {
        ("this cannot be read as YAML", Some(fix))
    } else if said.contains("mapping values are not allowed") {
        (
            "a key is not expected here",
            Some("Check the indentation and the space after each colon, and put a value that has \": \" in quotes"),
        )
    } else if said.contains("into string") || said.contains("expected string") {
        ("a key must be text", Some("Put it in quotes"))
    } else {
        (said, None)
    };
    (message.to_owned(), fix)
}

/// Text that was copied from a web page or a chat has spaces that YAML takes for letters.
pub fn odd_space(line: &str) -> Option<&'static str> {
    line.contains(|c: char| !c.is_ascii() && (c.is_whitespace() || c == '\u{200b}'))
        .then_some("There is a no-break or invisible space here or just above. Type a plain one in its place")
}
