//! Which workspace a path leads to. Gateways decode, merge and resolve paths in different ways before they route them,
//! so the gate takes only a path that leads to the same workspace in all those ways.

use percent_encoding::percent_decode_str;

use super::refusal::Refusal;

/// The path under which all of a workspace's routes lie.
pub struct Root {
    pub text: String,
    /// It is kept, since each request is compared with every root of its namespace.
    folded: Vec<u8>,
}

impl Root {
    pub fn new(text: String) -> Self {
        Self { folded: fold(text.split('/').map(str::as_bytes)), text }
    }
}

/// Joins the segments that are not empty, in lower case, with a slash after each.
fn fold<'a>(segments: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
    let mut folded = Vec::new();
    for segment in segments.filter(|segment| !segment.is_empty()) {
        folded.extend_from_slice(segment);
        folded.push(b'/');
    }
    folded.make_ascii_lowercase();
    folded
}

/// A path that has no dot segment, however it is read.
pub struct Path<'a> {
    sent: &'a str,
    /// The path as the most lenient gateway would read it: decoded, and then folded.
    folded: Vec<u8>,
}

impl<'a> Path<'a> {
    pub fn new(sent: &'a str) -> Result<Self, Refusal> {
        if !sent.starts_with('/') || !sent.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'#') {
            return Err(Refusal::Malformed("The path has a character that must be escaped."));
        }
        let decoded: Vec<u8> = percent_decode_str(sent).collect();
        let segments = decoded.split(|byte| matches!(byte, b'/' | b'\\'));
        let without_parameters = segments.filter_map(|segment| segment.split(|byte| *byte == b';').next());
        if without_parameters.clone().any(|segment| segment == b"." || segment == b"..") {
            return Err(Refusal::Malformed("The path has a segment that is only one or two dots."));
        }
        Ok(Self { sent, folded: fold(without_parameters) })
    }

    /// Whether some gateway could send it to the workspace whose routes lie under `root`.
    fn may_lead_to(&self, root: &Root) -> bool {
        self.folded.starts_with(&root.folded)
    }

    /// Whether it starts with `root` letter for letter, so that no gateway can send it past that workspace.
    fn names(&self, root: &Root) -> bool {
        self.sent.starts_with(&root.text) || Some(self.sent) == root.text.strip_suffix('/')
    }

    /// Returns the workspaces that the path could lead to, which are several only where one root lies inside another.
    /// Returns none unless the path names each of them letter for letter.
    pub fn among<T>(&self, all: impl IntoIterator<Item = T>, root: impl Fn(&T) -> &Root) -> Vec<T> {
        let reached: Vec<_> = all.into_iter().filter(|candidate| self.may_lead_to(root(candidate))).collect();
        if reached.iter().all(|candidate| self.names(root(candidate))) { reached } else { Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    const ROOTS: [&str; 5] = ["/nb/a/one/", "/nb/a/one-2/", "/nb/a/two/", "/nb/a/", "/files/a/one/"];

    /// Returns the roots that a request for this path is authorised against. With none, it is refused.
    fn authorised(path: &str) -> Vec<&'static str> {
        let roots = ROOTS.map(|text| (text, Root::new(text.to_owned())));
        let reached = Path::new(path).map(|path| path.among(roots, |(_, root)| root)).unwrap_or_default();
        reached.into_iter().map(|(text, _)| text).collect()
    }

    #[test]
    fn a_path_is_taken_only_if_it_names_its_workspace_plainly() {
        let cases: [(&str, &[&str]); 13] = [
            ("/files/a/one/", &["/files/a/one/"]),
            ("/files/a/one", &["/files/a/one/"]),
            ("/files/a/one/my%20data//a%2Fb..c/.hidden", &["/files/a/one/"]),
            ("/nb/a/one-2/lab", &["/nb/a/one-2/", "/nb/a/"]),
            ("/files/a/onerous/", &[]),
            ("/files/a/one/../two/", &[]),
            ("/files/a/one/%2e%2E/two/", &[]),
            ("/files/a/one/..%2ftwo/", &[]),
            ("/files/a/one/..;x/two/", &[]),
            ("/files/a/one/x\\..\\..\\two/", &[]),
            ("/files//a/one/", &[]),
            ("/files/a/%6fne/", &[]),
            ("/nb/a/%6fne/", &[]),
        ];
        for (path, expected) in cases {
            assert_eq!(authorised(path), expected, "{path}");
        }
    }

    /// Reads a path as a gateway might. Each bit of `habits` turns one of the known treatments on.
    fn as_routed(path: &str, habits: u8) -> String {
        let has = |bit: u8| habits & (1 << bit) != 0;
        let mut path = match (has(0), has(1)) {
            (true, _) => percent_decode_str(path).decode_utf8_lossy().into_owned(),
            (false, true) => path.replace("%2e", ".").replace("%2E", ".").replace("%6f", "o"),
            (false, false) => path.to_owned(),
        };
        if has(2) {
            path = path.replace('\\', "/");
        }
        let mut segments = Vec::new();
        for segment in path.split('/').skip(1) {
            match if has(3) { segment.split(';').next().unwrap() } else { segment } {
                "" if has(4) => {}
                "." if has(5) => {}
                ".." if has(5) => drop(segments.pop()),
                segment => segments.push(segment),
            }
        }
        let path = format!("/{}/", segments.join("/"));
        if has(6) { path.to_lowercase() } else { path }
    }

    fn paths() -> impl Strategy<Value = String> {
        let segment = select(vec![
            "nb", "files", "a", "one", "two", "one-2", "One", "%6fne", "two;x", "", ".", "..", "%2e%2E", ".%2e", "..;",
        ]);
        let separator = select(vec!["/", "/", "/", "/", "\\", "%2f", "%5C"]);
        let rest = prop::collection::vec((segment, separator), 0..6);
        (select([&ROOTS[..], &["/", "/nb/"]].concat()), rest)
            .prop_map(|(start, rest)| rest.into_iter().fold(start.to_owned(), |path, (name, end)| path + name + end))
    }

    proptest! {
        #![proptest_config(crate::seeded(20_000))]
        #[test]
        fn no_path_is_authorised_as_one_workspace_and_routed_to_another(path in paths(), habits: u8) {
            let (authorised, routed) = (authorised(&path), as_routed(&path, habits));
            for root in ROOTS.iter().filter(|root| !authorised.is_empty() && routed.starts_with(**root)) {
                prop_assert!(authorised.contains(root), "{path} is read as {routed}, and authorised as {authorised:?}");
            }
        }
    }
}
