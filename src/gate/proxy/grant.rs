//! Decides who a caller is, which workspace their request is for, and whether they may use it. The check is repeated
//! for as long as the request lasts.

use std::sync::Arc;
use std::time::Duration;

use http::HeaderMap;
use http::header::AUTHORIZATION;
use tokio::time::{Instant, sleep, timeout_at};
use tracing::info;

use crate::framework::finding::shorten;
use crate::gate::Gate;
use crate::gate::cluster::{Endpoint, GatedWorkspace, Right, Scope};
use crate::gate::limits::Permit;
use crate::gate::login::cookies;
use crate::gate::login::session::{self, Session, User};
use crate::gate::refusal::Refusal;
use crate::gate::request_head::RequestHead;

/// How often the session and the right behind an open request are checked again.
const RECHECK: Duration = Duration::from_secs(5);

/// A user who has shown a session or a token.
pub struct Caller {
    credential: Credential,
    /// Whether the header `Authorization` holds a token for the gate. A browser may send one beside its session.
    pub has_our_token: bool,
    _permit: Permit,
}

enum Credential {
    Session { cookie: String, session: Arc<Session> },
    Token { text: String, user: Arc<User> },
}

impl Credential {
    fn user(&self) -> &User {
        match self {
            Self::Session { session, .. } => &session.user,
            Self::Token { user, .. } => user,
        }
    }
}

impl Caller {
    pub fn user(&self) -> &User {
        self.credential.user()
    }
}

/// A caller's permission to make one request of one endpoint.
pub struct Grant {
    pub caller: Caller,
    pub origin: String,
    pub workspace: Arc<GatedWorkspace>,
    endpoint: usize,
}

impl Grant {
    pub fn endpoint(&self) -> &Endpoint {
        &self.workspace.endpoints[self.endpoint]
    }

    /// Completes when the request must end, because its time is up or its caller has lost access.
    pub async fn revoked(self: Arc<Self>, gate: Arc<Gate>, deadline: Option<Instant>) -> Refusal {
        let checks = async {
            loop {
                sleep(RECHECK).await;
                // The check is boxed, so that a request which waits for the next one holds little memory.
                if let Err(refusal) = Box::pin(self.check_again(&gate)).await {
                    info!(user = self.caller.user().name, origin = self.origin, cause = refusal.code(), "closed");
                    return refusal;
                }
            }
        };
        match deadline {
            Some(deadline) => timeout_at(deadline, checks).await.unwrap_or(Refusal::TimedOut),
            None => checks.await,
        }
    }

    async fn check_again(&self, gate: &Gate) -> Result<(), Refusal> {
        let user = self.caller.user();
        let is_known = match &self.caller.credential {
            Credential::Session { cookie, .. } => gate.session_in(&self.origin, cookie)?.is_some(),
            Credential::Token { text, .. } => gate.access.bearer(text, &user.name).await?.is_some(),
        };
        if !is_known {
            return Err(Refusal::NoCredentials);
        }
        // A server in a Hub may have been given to another user meanwhile.
        gate.require_connect(user, gate.directory.latest(&self.workspace).as_ref().unwrap_or(&self.workspace)).await
    }
}

impl Gate {
    /// Decides on a request for a namespace's host.
    pub(in crate::gate) async fn admit(
        &self,
        namespace: &str,
        request: &RequestHead<'_>,
    ) -> Result<Arc<Grant>, Refusal> {
        let origin = self.domain.origin(namespace);
        let session = self.session(&origin, request.headers)?;
        // A caller who is not known is only counted, so that strangers cannot fill the log. The query may hold a token.
        let log = |user: Option<&User>, refusal: &Refusal| {
            if let Some(user) = user {
                let host = origin.split_once("//").unwrap_or_default().1;
                info!(user = user.name, host, path = shorten(request.path(), 200), cause = refusal.code(), "denied");
            }
        };
        request.check_origin(&origin).inspect_err(|refusal| log(session.as_ref().map(|it| &it.user), refusal))?;
        let caller = self.caller(session, request.headers).await?;
        let found = self.find_for(caller.user(), namespace, request.path()).await;
        let (workspace, endpoint) = found.inspect_err(|refusal| log(Some(caller.user()), refusal))?;
        Ok(Arc::new(Grant { caller, origin, workspace, endpoint }))
    }

    /// Returns the user of a request. The request counts against that user's limit of open requests until the result is
    /// dropped.
    pub(in crate::gate) async fn caller(
        &self,
        session: Option<Arc<Session>>,
        headers: &HeaderMap,
    ) -> Result<Caller, Refusal> {
        let mut token = None;
        if let Some(text) = bearer_token(headers)? {
            let asker = session.as_ref().map_or("", |session| &session.user.name);
            let user = Box::pin(self.access.bearer(text, asker)).await?;
            // A token that was not issued for the gate is passed on, since it may be the workspace's own.
            token = user.map(|user| Credential::Token { text: text.to_owned(), user });
        }
        let has_our_token = token.is_some();
        let cookie = || cookies::get(headers, session::COOKIE).unwrap_or_default().to_owned();
        let session = session.map(|session| Credential::Session { cookie: cookie(), session });
        let credential = session.or(token).ok_or(Refusal::NoCredentials)?;
        let place = self.open_requests.take(&credential.user().name)?;
        Ok(Caller { credential, has_our_token, _permit: place })
    }

    async fn find_for(
        &self,
        user: &User,
        namespace: &str,
        path: &str,
    ) -> Result<(Arc<GatedWorkspace>, usize), Refusal> {
        if let Some((workspace, endpoint)) = self.directory.at(namespace, path) {
            return self.require_connect(user, &workspace).await.map(|()| (workspace, endpoint));
        }
        Err(self.absent(user, namespace).await?)
    }

    /// Returns the refusal for a workspace that does not exist. Only a member of the namespace learns that.
    pub(in crate::gate) async fn absent(&self, user: &User, namespace: &str) -> Result<Refusal, Refusal> {
        for resource in self.directory.resources() {
            if self.access.may(user, Right::Connect, Scope { resource, namespace, name: "" }).await? {
                return Ok(Refusal::NotFound);
            }
        }
        Ok(Refusal::NotAllowed(user.name.clone(), "use"))
    }

    /// Whether the user has this right on the workspace.
    pub(in crate::gate) async fn may(
        &self,
        user: &User,
        right: Right,
        workspace: &GatedWorkspace,
    ) -> Result<bool, Refusal> {
        Ok(self.hub_admits(user, workspace) || self.access.may(user, right, workspace.scope()).await?)
    }

    pub(in crate::gate) async fn require_connect(
        &self,
        user: &User,
        workspace: &GatedWorkspace,
    ) -> Result<(), Refusal> {
        if self.may(user, Right::Connect, workspace).await? {
            return Ok(());
        }
        Err(Refusal::NotAllowed(user.name.clone(), "use"))
    }
}

fn bearer_token(headers: &HeaderMap) -> Result<Option<&str>, Refusal> {
    let mut values = headers.get_all(AUTHORIZATION).iter();
    let Some(value) = values.next() else { return Ok(None) };
    if values.next().is_some() {
        return Err(Refusal::Malformed("The request has more than one Authorization header."));
    }
    let (scheme, token) = value.to_str().unwrap_or_default().split_once(' ').unwrap_or_default();
    Ok(Some(token.trim()).filter(|_| scheme.eq_ignore_ascii_case("bearer")))
}
