//! Asks Kubernetes whose a token is and what a user may do, and caches the results for a few seconds.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use super::required;
use crate::cluster::client::Client;
use crate::gate::limits::{self, Digest, RateLimit, TtlCache};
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
    bearers: TtlCache<Result<Option<Arc<User>>, Refusal>>,
    access_reviews: RateLimit,
    token_reviews: RateLimit,
}

fn ttl<T>(answer: &Result<T, Refusal>, is_yes: impl Fn(&T) -> bool) -> Duration {
    answer.as_ref().map_or(Duration::ZERO, |answer| if is_yes(answer) { ALLOWED_TTL } else { DENIED_TTL })
}

impl Access {
    pub fn new(client: Client) -> Self {
        Self {
            client,
            rights: TtlCache::default(),
            bearers: TtlCache::default(),
            access_reviews: RateLimit::per_second(limits::ACCESS_REVIEWS),
            token_reviews: RateLimit::per_second(limits::TOKEN_REVIEWS),
        }
    }

    pub async fn may(&self, user: &User, right: Right, scope: Scope<'_>) -> Result<bool, Refusal> {
        let Scope { resource, namespace, name } = scope;
        let (verb, subresource) = match right {
            Right::Connect => ("create", CONNECT),
            Right::Patch => ("patch", ""),
        };
        let groups = user.groups.iter().map(String::as_str);
        let key = Digest::of([verb, resource.plural, namespace, name, &user.name].into_iter().chain(groups));
        let review = async {
            self.access_reviews.admit(&user.name)?;
            let attributes = json!({
                "group": resource.group,
                "resource": resource.plural,
                "subresource": subresource,
                "verb": verb,
                "namespace": namespace,
                "name": name,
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
        self.rights.get(key, ask).await
    }

    /// Returns the user whose token this is, if it was issued for the gate. Reviews are rate-limited by `name`, which
    /// is empty for all callers that have no session.
    pub async fn bearer(&self, token: &str, name: &str) -> Result<Option<Arc<User>>, Refusal> {
        if token.is_empty() || token.len() > LONGEST_TOKEN {
            return Ok(None);
        }
        let review = async {
            self.token_reviews.admit(name)?;
            let status = self.review(&TOKEN_REVIEW, json!({"token": token, "audiences": [AUDIENCE]})).await?;
            let is_ours = status.authenticated && status.audiences.iter().any(|audience| audience == AUDIENCE);
            Ok(is_ours.then(|| Arc::new(User { name: status.user.username, groups: status.user.groups })))
        };
        let ask = async {
            let answer = review.await;
            let ttl = ttl(&answer, Option::is_some);
            (answer, ttl)
        };
        self.bearers.get(Digest::of([token]), ask).await
    }

    async fn review(&self, resource: &Resource, spec: serde_json::Value) -> Result<ReviewStatus, Refusal> {
        let review = Object::new(json!({"metadata": {}, "spec": spec}));
        let call = Box::pin(self.client.create(resource, &review));
        let answer = required(&format!("create a {}", resource.kind), call).await?;
        Ok(decode(answer.status()))
    }
}
