//! Which workspace a path leads to. Gateways decode, merge and resolve paths in different ways before they route them,
//! so the gate takes only a path that leads to the same workspace in all those ways.

use percent_encoding::percent_decode_str;

use super::refusal::Refusal;

/// A path that has no dot segment, however it is read.
pub struct Path<'a> {
    sent: &'a str,
    /// The segments as the most lenient gateway would read them: decoded, in lower case, and none empty.
    segments: Vec<Vec<u8>>,
}

impl<'a> Path<'a> {
    pub fn new(sent: &'a str) -> Result<Self, Refusal> {
        if !sent.starts_with('/') || !sent.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'#') {
            return Err(Refusal::Malformed("The path has a character that must be escaped."));
        }
        let decoded: Vec<u8> = percent_decode_str(sent).map(|byte| byte.to_ascii_lowercase()).collect();
        let segments = decoded.split(|byte| matches!(byte, b'/' | b'\\'));
        let without_parameters = segments.filter_map(|segment| segment.split(|byte| *byte == b';').next());
        let segments: Vec<_> = without_parameters.filter(|segment| !segment.is_empty()).map(<[u8]>::to_vec).collect();
        if segments.iter().any(|segment| segment == b"." || segment == b"..") {
            return Err(Refusal::Malformed("The path has a segment that is only one or two dots."));
        }
        Ok(Self { sent, segments })
    }

    /// Whether some gateway could send it to the workspace whose routes lie under `root`.
    fn may_lead_to(&self, root: &str) -> bool {
        let mut own = self.segments.iter();
        let mut wanted = root.split('/').filter(|segment| !segment.is_empty());
        wanted.all(|wanted| own.next().is_some_and(|own| own.eq_ignore_ascii_case(wanted.as_bytes())))
    }

    /// Whether it starts with `root` letter for letter, so that no gateway can send it past that workspace.
    fn names(&self, root: &str) -> bool {
        self.sent.starts_with(root) || Some(self.sent) == root.strip_suffix('/')
    }

    /// Returns the workspaces that the path could lead to, which are several only where one root lies inside another.
    /// Returns none unless the path names each of them letter for letter.
    pub fn among<T>(&self, all: impl IntoIterator<Item = T>, root: impl Fn(&T) -> &str) -> Vec<T> {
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
        Path::new(path).map(|path| path.among(ROOTS, |root| root)).unwrap_or_default()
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
