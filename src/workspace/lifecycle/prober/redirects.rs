//! Follows a user's server's redirects, as long as they stay on that server.

use reqwest::Url;

use super::http::{Http, Reply};

const MAX_REDIRECTS: usize = 5;
/// Jupyter does not count a request with this query as use.
const QUERY: &str = "no_track_activity=1";

/// The last answer to a request.
pub struct FinalReply {
    /// It is still a redirect if that leads to another host, or if there were too many.
    pub reply: Reply,
    pub was_redirected: bool,
}

/// `root` is where berth reaches the server's `/`, and `what` names the path in an error.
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

/// Only the path is taken. A server behind a Service may name its own port, or the scheme that its users come by.
fn path_on_the_same_host(root: &str, path: &str, location: &str) -> Option<String> {
    let mut asked = Url::parse(root).ok()?;
    asked.set_path(path);
    let next = asked.join(location).ok()?;
    (next.host() == asked.host()).then(|| next.path().to_owned())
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
