//! Asks Kubernetes whose a token is and what a user may do, and caches the results for a few seconds.

use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use openidconnect::core::CoreJsonWebKeySet;
use serde_json::json;
use tracing::warn;

use super::with_retries;
use crate::cluster::client::Client;
use crate::gate::limits::{self, Digest, LogLimit, RateLimit, TtlCache};
use crate::gate::login::jwt::Jwt;
use crate::gate::login::session::User;
use crate::gate::refusal::Refusal;
use crate::k8s::object::Object;
use crate::k8s::read::{decode, read_types};
use crate::k8s::resource::{ACCESS_REVIEW, Resource, TOKEN_REVIEW};
use crate::workspace::gated::{AUDIENCE, CONNECT};

/// How long an allowed and a denied review are cached. An open connection can outlast its user's right by the first of
/// these, plus the time until the connection's next check.
const ALLOWED_TTL: Duration = Duration::from_secs(20);
const DENIED_TTL: Duration = Duration::from_secs(5);
const LONGEST_TOKEN: usize = 16 << 10;
/// How long the keys with which the cluster signs service accounts' tokens are cached.
const CLUSTER_KEYS_TTL: Duration = Duration::from_secs(300);

#[derive(Clone, Copy)]
pub enum Right {
    Connect,
    /// Starting and stopping a workspace need this right as well as `Connect`.
    Patch,
}

/// Some objects of one resource. An empty name or namespace stands for all.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub resource: &'static Resource,
    pub namespace: &'a str,
    pub name: &'a str,
}

read_types! {
    pub struct ReviewStatus {
        pub allowed: bool,
        pub authenticated: bool,
        pub audiences: Vec<String>,
        pub user: UserInfo,
    }

    pub struct UserInfo {
        pub username: String,
        pub groups: Vec<String>,
    }
}

pub struct Access {
    client: Client,
    rights: TtlCache<Result<bool, Refusal>>,
    /// The results for tokens that the cluster has signed, and for all others. A flood of made-up tokens can push only
    /// the others out.
    signed_tokens: TtlCache<Result<Option<Arc<User>>, Refusal>>,
    other_tokens: TtlCache<Result<Option<Arc<User>>, Refusal>>,
    cluster_keys: TtlCache<Arc<CoreJsonWebKeySet>>,
    log_limit: LogLimit,
    access_reviews: RateLimit,
    /// The results of `seems_to_connect`.
    hints: TtlCache<Result<bool, Refusal>>,
    list_reviews: RateLimit,
    token_reviews: RateLimit,
}

fn ttl<T>(answer: &Result<T, Refusal>, is_yes: impl Fn(&T) -> bool) -> Duration {
    answer.as_ref().map_or(Duration::ZERO, |answer| if is_yes(answer) { ALLOWED_TTL } else { DENIED_TTL })
}

/// Returns the key under which an answer about this user and scope is cached.
fn question(user: &User, topic: &str, scope: Scope) -> Digest {
    let groups = user.groups.iter().map(String::as_str);
    Digest::of([topic, scope.resource.plural, scope.namespace, scope.name, &user.name].into_iter().chain(groups))
}

impl Access {
    pub fn new(client: Client) -> Self {
        Self {
            client,
            rights: TtlCache::default(),
            signed_tokens: TtlCache::default(),
            other_tokens: TtlCache::default(),
            cluster_keys: TtlCache::default(),
            log_limit: LogLimit::default(),
            access_reviews: RateLimit::per_second(limits::ACCESS_REVIEWS),
            hints: TtlCache::default(),
            list_reviews: RateLimit::per_second(limits::LIST_REVIEWS),
            token_reviews: RateLimit::per_second(limits::TOKEN_REVIEWS),
        }
    }

    pub async fn may(&self, user: &User, right: Right, scope: Scope<'_>) -> Result<bool, Refusal> {
        self.cached_right(user, right, scope, async { self.access_reviews.admit(&user.name) }).await
    }

    /// Is `may` for a page that asks about many workspaces. It waits where `may` would refuse, and leaves the user's
    /// other requests their whole rate.
    pub async fn may_in_list(&self, user: &User, right: Right, scope: Scope<'_>) -> Result<bool, Refusal> {
        self.cached_right(user, right, scope, self.list_reviews.wait(&user.name).map(Ok)).await
    }

    /// Whether a workspace is worth listing. The answer may be as old as `ttl`, so it must never let anybody in.
    /// `roles` stands for the user's roles in the scope, so that a change of binding is seen at once.
    pub async fn seems_to_connect(
        &self,
        user: &User,
        scope: Scope<'_>,
        roles: u64,
        ttl: Duration,
    ) -> Result<bool, Refusal> {
        let ask = async {
            let answer = self.may_in_list(user, Right::Connect, scope).await;
            let ttl = if answer.is_ok() { ttl } else { Duration::ZERO };
            (answer, ttl)
        };
        self.hints.get(question(user, &roles.to_string(), scope), ask).await
    }

    /// `turn` completes when the API server may be asked.
    async fn cached_right(
        &self,
        user: &User,
        right: Right,
        scope: Scope<'_>,
        turn: impl Future<Output = Result<(), Refusal>>,
    ) -> Result<bool, Refusal> {
        let (verb, subresource) = match right {
            Right::Connect => ("create", CONNECT),
            Right::Patch => ("patch", ""),
        };
        let review = async {
            turn.await?;
            let attributes = json!({
                "group": scope.resource.group,
                "resource": scope.resource.plural,
                "subresource": subresource,
                "verb": verb,
                "namespace": scope.namespace,
                "name": scope.name,
            });
            let spec = json!({"user": user.name, "groups": user.groups, "resourceAttributes": attributes});
            // The call is boxed, so that the usual request, whose result is cached, has a small future.
            Ok(Box::pin(self.review(&ACCESS_REVIEW, spec)).await?.allowed)
        };
        let ask = async {
            let answer = review.await;
            let ttl = ttl(&answer, |is_allowed| *is_allowed);
            (answer, ttl)
        };
        self.rights.get(question(user, verb, scope), ask).await
    }

    /// Returns the user whose token this is, if it was issued for the gate. `session_user` is empty for a caller with no
    /// session.
    pub async fn bearer(&self, token: &str, session_user: &str) -> Result<Option<Arc<User>>, Refusal> {
        if token.is_empty() || token.len() > LONGEST_TOKEN {
            return Ok(None);
        }
        let key = Digest::of([token]);
        if let Some(result) = self.signed_tokens.peek(key).or_else(|| self.other_tokens.peek(key)) {
            return result;
        }
        let account = self.signed_account(token).await;
        let review = async {
            self.token_reviews.admit(account.as_deref().unwrap_or(session_user))?;
            let status = self.review(&TOKEN_REVIEW, json!({"token": token, "audiences": [AUDIENCE]})).await?;
            let is_ours = status.authenticated && status.audiences.iter().any(|audience| audience == AUDIENCE);
            Ok(is_ours
                .then(|| Arc::new(User { name: status.user.username, groups: status.user.groups, id: String::new() })))
        };
        let ask = async {
            let answer = review.await;
            let ttl = ttl(&answer, Option::is_some);
            (answer, ttl)
        };
        if account.is_some() { &self.signed_tokens } else { &self.other_tokens }.get(key, ask).await
    }

    /// Returns the service account for which the cluster has signed this token. That only chooses whose rate limit the
    /// review counts against. The API server still decides whether the token is valid.
    async fn signed_account(&self, token: &str) -> Option<String> {
        let jwt = Jwt::parse(token)?;
        let fetch_keys = async {
            let text = with_retries(|| self.client.service_account_keys()).await.map_err(anyhow::Error::from);
            match text.and_then(|text| Ok(serde_json::from_slice(&text)?)) {
                Ok(keys) => (Arc::new(keys), CLUSTER_KEYS_TTL),
                Err(error) => {
                    warn!(%error, "cannot read the cluster's keys, so scripts share one rate with strangers");
                    (Arc::default(), ALLOWED_TTL)
                }
            }
        };
        let keys = self.cluster_keys.get(Digest::default(), fetch_keys).await;
        jwt.claims["sub"].as_str().filter(|_| jwt.is_signed_by(&keys)).map(str::to_owned)
    }

    async fn review(&self, resource: &Resource, spec: serde_json::Value) -> Result<ReviewStatus, Refusal> {
        let review = Object::new(json!({"metadata": {}, "spec": spec}));
        match with_retries(|| self.client.create(resource, &review)).await {
            Ok(response) => Ok(decode(response.status())),
            Err(error) => {
                // The cause is for the log, and not for the caller.
                if self.log_limit.allows() {
                    warn!(%error, "cannot create a {}", resource.kind);
                }
                Err(Refusal::ApiServerDown)
            }
        }
    }
}
