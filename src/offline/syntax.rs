//! Rewrites the YAML parser's errors in the user's terms. The parser reports where it gave up, which is often one line
//! after the cause.

/// Returns the message and a fix for an error at `line` of `document`, counted from 1.
pub fn explain(error: &str, document: &str, line: usize) -> (String, Option<&'static str>) {
    let parser_message = error.split(" at line ").next().unwrap_or_default();
    let near: Vec<_> = document.lines().take(line).skip(line.saturating_sub(2)).collect();
    let here = near.last().copied().unwrap_or_default();
    let (message, fix) = if parser_message.contains("recursion limit") || parser_message.contains("Depth") {
        ("the document nests more than 64 levels deep", None)
    } else if parser_message.contains("budget") || parser_message.contains("limit exceeded") {
        ("the document is too large, with any aliases expanded", None)
    } else if here.trim_start().starts_with("```") {
        ("this is Markdown, not YAML", Some("Remove the ``` lines"))
    } else if here.contains("{{") {
        ("this is a template, not YAML", Some("Check what it renders to: helm template . | berth check -"))
    } else if here[..here.len() - here.trim_start().len()].contains('\t') {
        ("YAML cannot be indented with tabs", Some("Use spaces"))
    } else if let Some(fix) = near.iter().copied().find_map(non_ascii_space_fix) {
        ("this cannot be read as YAML", Some(fix))
    } else if parser_message.contains("mapping values are not allowed") {
        (
            "a key is not expected here",
            Some("Check the indentation and the space after each colon, and put a value that has \": \" in quotes"),
        )
    } else if parser_message.contains("into string") || parser_message.contains("expected string") {
        ("a key must be text", Some("Put it in quotes"))
    } else {
        (parser_message, None)
    };
    (message.to_owned(), fix)
}

/// Returns a fix if the line has a non-ASCII space. Text copied from a web page or a chat often has such spaces, and
/// YAML treats them as letters.
pub fn non_ascii_space_fix(line: &str) -> Option<&'static str> {
    line.contains(|c: char| !c.is_ascii() && (c.is_whitespace() || c == '\u{200b}'))
        .then_some("There is a no-break or invisible space here or just above. Type a plain one in its place")
}
