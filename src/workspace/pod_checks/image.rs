//! Checks container image references. The API server accepts nearly any text as an image, and the pod then never
//! starts.

use std::ops::Range;

use crate::framework::codes::INVALID_IMAGE;
use crate::framework::field::FieldPath;
use crate::framework::finding::{Finding, quote};
use crate::k8s::image::{is_tag, split};

fn is_path_segment(segment: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric();
    segment.starts_with(is_plain)
        && segment.ends_with(is_plain)
        && segment.chars().all(|c| is_plain(c) || "_.-".contains(c))
}

pub fn setting(text: &str) -> Result<String, String> {
    match check([], text) {
        None if !text.is_empty() => Ok(text.to_owned()),
        finding => Err(finding.map_or_else(|| "expected an image".to_owned(), |finding| finding.advice())),
    }
}

/// Checks an image reference. An empty one passes, because the caller decides whether an image is required.
pub fn check(field: impl Into<FieldPath>, image: &str) -> Option<Finding> {
    let message = format!("{} {}, so it cannot be pulled", quote(image), problem(image)?);
    let fix = match suggestion(image) {
        Some(suggestion) => format!("Write {}", quote(&suggestion)),
        None => "Write it as repository:tag".to_owned(),
    };
    Some(INVALID_IMAGE.at(field, message).fix(fix))
}

/// Returns the byte range of the repository's path in the image reference, without the registry and the tag.
fn repository_path(image: &str) -> Range<usize> {
    let repository = split(image).0;
    match repository.split_once('/') {
        Some((registry, _)) if registry.contains(['.', ':']) || registry != registry.to_lowercase() => {
            registry.len() + 1..repository.len()
        }
        _ => 0..repository.len(),
    }
}

fn problem(image: &str) -> Option<&'static str> {
    let path = &image[repository_path(image)];
    Some(if image.contains(char::is_whitespace) {
        "has whitespace"
    } else if image.contains("://") {
        "is a URL, not an image reference"
    } else if image.contains(['$', '<', '{']) {
        "has a placeholder that was never filled in"
    } else if !image.is_empty() && !path.split('/').all(is_path_segment) {
        "has a repository that is not made of letters and digits joined by \"/\", \"_\", \".\" or \"-\""
    } else if path != path.to_lowercase() {
        "has upper case in its repository"
    } else if split(image).1.is_some_and(|tag| !is_tag(tag)) {
        "has a tag that is empty, or not made of letters, digits, \"_\", \".\" and \"-\""
    } else {
        return None;
    })
}

/// Returns the image that the user very likely meant, if there is one.
fn suggestion(image: &str) -> Option<String> {
    let mut suggestion = without_scheme(&without_whitespace(image)?)?;
    let path = repository_path(&suggestion);
    suggestion[path].make_ascii_lowercase();
    Some(suggestion).filter(|suggestion| !suggestion.is_empty() && problem(suggestion).is_none())
}

fn without_whitespace(image: &str) -> Option<String> {
    match image.split_whitespace().collect::<Vec<_>>()[..] {
        [only] | [.., "pull", only] | ["FROM" | "image:", only] => Some(only.to_owned()),
        [repository, tag] if repository.ends_with(':') || tag.starts_with(':') => Some(format!("{repository}{tag}")),
        _ => None,
    }
}

/// Turns a URL into an image reference. The URL of an image's web page differs from its reference, so known pages are
/// translated, and `None` is returned where the image cannot be inferred.
fn without_scheme(image: &str) -> Option<String> {
    let Some((_, address)) = image.split_once("://") else { return Some(image.to_owned()) };
    match address.trim_end_matches('/').split('/').collect::<Vec<_>>()[..] {
        ["hub.docker.com", "_", name] => Some(name.to_owned()),
        ["hub.docker.com", "r", owner, name] => Some(format!("{owner}/{name}")),
        ["quay.io", "repository", owner, name] => Some(format!("quay.io/{owner}/{name}")),
        ["hub.docker.com" | "github.com" | "gitlab.com", ..] | [_, "v2" | "repository", ..] => None,
        [host] if host.contains('.') && !image.starts_with("docker:") => None,
        ref parts => Some(parts.join("/")),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_what_cannot_be_pulled_is_refused() {
        for fine in ["", "a", "Host.example:5000/a/b:RELEASE.1_x", "a@sha256:ab", "localhost/a"] {
            assert_eq!(check(["f"], fine), None);
        }
        for (bad, fix) in
            [(" a:1", "a:1"), ("https://host.example/a", "host.example/a"), ("team/Model:V1", "team/model:V1")]
        {
            assert_eq!(check(["f"], bad).unwrap().fix.unwrap(), format!("Write {fix:?}"));
        }
        for (bad, problem) in
            [("lab:${TAG}", "placeholder"), ("a//b", "repository"), ("a:1:2", "repository"), ("a:", "tag")]
        {
            assert!(check(["f"], bad).unwrap().message.contains(problem), "{bad}");
        }
    }

    #[test]
    fn a_fix_is_offered_only_if_it_is_likely_right() {
        for (written, offered) in [
            ("docker pull jupyter/base-notebook", Some("jupyter/base-notebook")),
            ("team/lab: 1.0", Some("team/lab:1.0")),
            (" https://Host.example/Host", Some("Host.example/host")),
            ("https://hub.docker.com/r/jupyter/base-notebook/", Some("jupyter/base-notebook")),
            ("https://quay.io/repository/jupyter/base-notebook", Some("quay.io/jupyter/base-notebook")),
            ("jupyter base-notebook", None),
            ("docker run -it lab bash", None),
            ("https://github.com/jupyter/docker-stacks", None),
            ("https://host.example", None),
            (" lab:${TAG}", None),
        ] {
            let fix = offered.map_or("Write it as repository:tag".to_owned(), |image| format!("Write {image:?}"));
            assert_eq!(check(["f"], written).unwrap().fix.unwrap(), fix, "{written}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(4096))]
        #[test]
        fn any_refusal_has_a_fix(image in "[aAİé:/@. ]{0,12}") {
            prop_assert!(check(["f"], &image).is_none_or(|finding| finding.fix.is_some()));
        }
    }
}
