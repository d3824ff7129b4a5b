//! Kubernetes' validation messages in plain words: no regular expressions and no dumps of Go structures.

use crate::framework::finding::{nearest, shorten};

/// Returns the message and, where one follows from it, a fix.
pub fn plain(message: &str) -> (String, Option<String>) {
    let (class, rest) = message.split_once(": ").unwrap_or((message, ""));
    let (value, detail) = match class {
        "Invalid value" | "Unsupported value" | "Duplicate value" | "Not found" => split_value(rest),
        _ => ("", rest),
    };
    let example = detail.split_once("(e.g. '").and_then(|(_, examples)| examples.split('\'').next());
    let detail = ["(e.g. ", "(regex used", ", regex used"]
        .iter()
        .fold(detail, |detail, cut| detail.split(cut).next().unwrap_or_default());
    let detail =
        detail.trim().replace(" RFC 1123 label", " name").replace(" RFC 1123 subdomain", " name").replace('`', "");
    let subject = if value.is_empty() { "this".to_owned() } else { shorten(value, 100) };
    let with_detail = |head: String| if detail.is_empty() { head } else { format!("{head}: {detail}") };
    if let Some((problem, fix)) = common_mistake(value, &detail) {
        return (if value.is_empty() { problem.to_owned() } else { format!("{subject} {problem}") }, Some(fix));
    }
    match class {
        "Required value" => (with_detail("this is required".to_owned()), None),
        "Duplicate value" => (format!("{subject} is used twice"), Some("Change one of them".to_owned())),
        "Not found" => (format!("{subject} is not defined"), None),
        "Forbidden" => (with_detail("this is not allowed".to_owned()), None),
        "Unsupported value" => {
            let allowed: Vec<_> = detail.split('"').skip(1).step_by(2).filter(|option| !option.is_empty()).collect();
            let meant = nearest(value.trim_matches('"'), allowed.iter().copied());
            (
                format!("{subject} is not one of {}", allowed.join(", ")),
                meant.map(|meant| format!("Did you mean {meant:?}?")),
            )
        }
        _ => (
            with_detail(format!("{subject} is not valid")),
            example.map(|example| format!("An example is {example:?}")),
        ),
    }
}

/// Rewords the most common errors for which Kubernetes' message does not say what to do. Returns the problem and a fix.
/// The caller puts the value, if there is one, in front of the problem.
fn common_mistake(value: &str, detail: &str) -> Option<(&'static str, String)> {
    let is_number = value.trim_matches('"').parse::<u16>().is_ok();
    let (problem, fix) = match detail {
        "must specify a handler type" => {
            ("this does not say what to do", "Add httpGet, exec or, in a probe, tcpSocket or grpc")
        }
        "may not specify more than 1 handler type" => ("there is another handler beside this one", "Keep one of them"),
        "may not specify more than 1 volume type" => {
            ("the volume has another source beside this one", "Keep one of them")
        }
        "Limit must be set for non overcommitable resources" => {
            ("a GPU or other device is requested without a limit", "Put the amount under limits")
        }
        "must be a standard resource type or fully qualified" => {
            ("is not a resource", "Use cpu, memory, ephemeral-storage or a full name such as nvidia.com/gpu")
        }
        "must contain at least one letter (a-z)" if is_number => {
            ("in quotes is the name of a port, which needs a letter", "For a port's number, remove the quotes")
        }
        _ if detail.contains("0777 (octal)") && is_number && value.len() == 3 && !value.contains(['8', '9']) => {
            return Some(("is read as a decimal number, and is no file mode", format!("In YAML, write 0{value}")));
        }
        _ if detail.starts_with("error converting fieldPath") => {
            ("is not a field that a pod can read", "Use one such as metadata.name, metadata.namespace or status.podIP")
        }
        _ => return None,
    };
    Some((problem, fix.to_owned()))
}

/// Splits `value: detail`. The returned value is empty if the message has a structure or an empty string there.
fn split_value(text: &str) -> (&str, &str) {
    let end = outside_brackets(text).find(|index| text[*index..].starts_with(": ")).unwrap_or(text.len());
    let (value, detail) = text.split_at(end);
    let is_scalar = value.starts_with('"') || value.parse::<f64>().is_ok() || matches!(value, "true" | "false");
    (if is_scalar && value != "\"\"" { value } else { "" }, detail.trim_start_matches(": "))
}

/// Splits at each `, ` that is outside brackets and quotes.
pub fn split_outside_brackets(text: &str) -> Vec<&str> {
    let mut start = 0;
    let ends = outside_brackets(text).filter(|index| text[*index..].starts_with(", ")).chain([text.len()]);
    ends.map(|end| text[std::mem::replace(&mut start, end)..end].trim_start_matches(", ")).collect()
}

fn outside_brackets(text: &str) -> impl Iterator<Item = usize> {
    let mut depth = 0usize;
    let mut is_quoted = false;
    let mut is_escaped = false;
    text.char_indices().filter_map(move |(index, letter)| {
        match letter {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            '(' | '[' | '{' if !is_quoted => depth += 1,
            ')' | ']' | '}' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        (depth == 0 && !is_quoted).then_some(index)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn patterns_and_structures_are_left_out() {
        let say = |message| {
            let (text, fix) = plain(message);
            format!("{text} | {}", fix.unwrap_or_default())
        };
        assert_eq!(
            say(
                r#"Invalid value: "a: B": a lowercase RFC 1123 label must be short (e.g. 'my-name', regex used for validation is '[a-z]')"#
            ),
            r#""a: B" is not valid: a lowercase name must be short | An example is "my-name""#
        );
        assert_eq!(
            say(r#"Invalid value: {"Key": "a"}: value must be empty when `operator` is 'Exists'"#),
            "this is not valid: value must be empty when operator is 'Exists' | "
        );
        assert_eq!(
            say(r#"Unsupported value: "tcp": supported values: "TCP", "UDP""#),
            r#""tcp" is not one of TCP, UDP | Did you mean "TCP"?"#
        );
        assert_eq!(
            say("Invalid value: 644: must be a number between 0 and 0777 (octal), both inclusive"),
            "644 is read as a decimal number, and is no file mode | In YAML, write 0644"
        );
        assert!(say("Invalid value: 1777: must be a number between 0 and 0777 (octal)").ends_with("| "));
    }

    proptest! {
        #![proptest_config(crate::seeded(4096))]
        #[test]
        fn any_message_gets_some_wording(class in "(Invalid value|Unsupported value|Forbidden|é)", rest in r#"(: |, |["\\(){}é']|\(e\.g\. '|a){0,12}"#) {
            let message = format!("{class}{rest}");
            prop_assert!(!plain(&message).0.is_empty() && !split_outside_brackets(&rest).is_empty());
        }
    }
}
