//! Follows a user's server's redirects, as long as they stay on that server.

use reqwest::Url;

use super::http::{Http, Reply};

const MAX_REDIRECTS: usize = 5;
/// Jupyter does not count a request with this query as use.
const QUERY: &str = "no_track_activity=1";

/// The last response in a chain of redirects.
pub struct FinalReply {
    /// The response is itself a redirect if it leads to another host, or if there were too many redirects.
    pub reply: Reply,
    pub was_redirected: bool,
}

/// Requests `path` and follows redirects. `root` is the URL at which berth reaches the server's `/`, and `what` names
/// the request in error messages.
pub async fn get(http: &Http, what: &str, root: &str, path: &str, token: Option<&str>) -> Result<FinalReply, String> {
    let mut path = path.to_owned();
    let mut redirects = 0;
    loop {
        let reply =
            http.get(what, &format!("{root}{path}?{QUERY}"), token.map(|token| format!("token {token}"))).await?;
        let next = reply.location.as_deref().filter(|_| reply.status.is_redirection() && redirects < MAX_REDIRECTS);
        match next.and_then(|location| path_on_the_same_host(root, &path, location)) {
            Some(next) => path = next,
            None => return Ok(FinalReply { reply, was_redirected: redirects > 0 }),
        }
        redirects += 1;
    }
}

/// Returns the path of a redirect's target, if the host is unchanged. The port and scheme are ignored, since a server
/// behind a Service may give its container port, or the scheme that browsers use.
fn path_on_the_same_host(root: &str, path: &str, location: &str) -> Option<String> {
    let mut requested = Url::parse(root).ok()?;
    requested.set_path(path);
    let next = requested.join(location).ok()?;
    (next.host() == requested.host()).then(|| next.path().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_is_followed_only_on_the_servers_own_host() {
        for (location, expected) in [
            ("kernels/", Some("/lab/api/kernels/")),
            ("/other?next=1", Some("/other")),
            ("../../../../up", Some("/up")),
            ("https://lab.team.svc:8888/lab/api/kernels/", Some("/lab/api/kernels/")),
            ("http://login.example.org/lab/api/kernels/", None),
            ("//login.example.org/", None),
            ("http://lab.team.svc@login.example.org/", None),
        ] {
            let path = path_on_the_same_host("http://lab.team.svc:80/prefix", "/lab/api/kernels", location);
            assert_eq!(path.as_deref(), expected, "{location}");
        }
    }
}
