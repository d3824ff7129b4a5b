//! OpenID Connect's code flow, with PKCE, `state` and `nonce`. The `openidconnect` crate does the protocol.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use futures::FutureExt;
use futures::future::BoxFuture;
use http_body_util::{BodyExt, Limited};
use openidconnect::core::{
    CoreAuthPrompt, CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreProviderMetadata,
};
use openidconnect::{
    AsyncHttpClient, AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet, EndpointNotSet,
    EndpointSet, HttpRequest, HttpResponse, IssuerUrl, Nonce, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl,
    RequestTokenError, Scope, TokenResponse,
};
use serde::{Deserialize, Serialize};
use tracing::warn;

use super::claims;
use crate::gate::limits::{self, Digest, RateLimit, TtlCache};
use crate::gate::login::session::User;
use crate::gate::pages::CALLBACK;
use crate::gate::refusal::Refusal;
use crate::gate::settings::Oidc;
use crate::workspace::gated::Domain;

const DEADLINE: Duration = Duration::from_secs(10);
const LARGEST_ANSWER: usize = 1 << 20;
/// How long the provider's description and keys are kept. It is short, so that nobody is sent to one that is down.
const FRESHNESS: Duration = Duration::from_secs(5);

type Client =
    CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>;

/// The secrets of one login.
#[derive(Serialize, Deserialize)]
pub struct Challenge {
    pub state: String,
    nonce: Nonce,
    verifier: PkceCodeVerifier,
}

pub struct Provider {
    settings: Oidc,
    issuer: IssuerUrl,
    callback: RedirectUrl,
    http: Http,
    client: TtlCache<Result<Arc<Client>, Refusal>>,
    logins: RateLimit,
}

/// Starts a client that follows no redirect. It trusts the authorities in this file, or else the system's.
fn client_trusting(ca_file: Option<&Path>) -> anyhow::Result<reqwest::ClientBuilder> {
    let client = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
    let Some(path) = ca_file else { return Ok(client) };
    let text = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let authorities = reqwest::Certificate::from_pem_bundle(&text).ok().filter(|found| !found.is_empty());
    Ok(client.tls_certs_only(authorities.with_context(|| format!("{} has no PEM certificate", path.display()))?))
}

impl Provider {
    /// This makes no request, so the gate can start while the provider is down.
    pub fn new(settings: &Oidc, domain: &Domain) -> anyhow::Result<Option<Self>> {
        let Some(issuer) = settings.issuer_url.clone() else { return Ok(None) };
        client_secret(settings)?;
        Ok(Some(Self {
            settings: settings.clone(),
            issuer: IssuerUrl::new(issuer)?,
            callback: RedirectUrl::new(format!("{}{CALLBACK}", domain.home()))?,
            http: Http(client_trusting(settings.ca_file.as_deref())?.timeout(DEADLINE).build()?),
            client: TtlCache::default(),
            logins: RateLimit::per_second(limits::LOGINS),
        }))
    }

    /// Returns the provider's URL to which the browser is sent. With `must_ask`, the provider is told to ask for
    /// credentials even if it has a session of its own.
    pub(super) async fn begin(&self, must_ask: bool) -> Result<(String, Challenge), Refusal> {
        let client = self.client().await?;
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let scopes = self.settings.scopes.iter().filter(|scope| !["", "openid"].contains(&scope.as_str()));
        let mut request = client
            .authorize_url(CoreAuthenticationFlow::AuthorizationCode, CsrfToken::new_random, Nonce::new_random)
            .add_scopes(scopes.cloned().map(Scope::new))
            .set_pkce_challenge(challenge);
        if must_ask {
            request = request.add_prompt(CoreAuthPrompt::Login);
        }
        let (url, state, nonce) = request.url();
        Ok((url.into(), Challenge { state: state.into_secret(), nonce, verifier }))
    }

    pub(super) async fn finish(&self, challenge: Challenge, code: String) -> Result<User, Refusal> {
        self.logins.admit("")?;
        let client = self.client().await?;
        let exchange = client.exchange_code(AuthorizationCode::new(code)).map_err(|error| down(error.into()))?;
        let tokens = match exchange.set_pkce_verifier(challenge.verifier).request_async(&self.http).await {
            Ok(tokens) => tokens,
            Err(RequestTokenError::ServerResponse(answer)) => {
                return Err(Refusal::LoginFailed(format!("The provider refused to finish it: {}.", answer.error())));
            }
            // The response may hold a token, and the parser's error may quote it, so only the path is logged.
            Err(RequestTokenError::Parse(error, _)) => {
                return Err(down(anyhow::anyhow!(
                    "the token endpoint's answer is not valid at {:?}",
                    error.path().to_string()
                )));
            }
            Err(error) => return Err(down(error.into())),
        };
        let invalid = |why: &dyn std::fmt::Display| Refusal::LoginFailed(format!("The ID token is not valid: {why}."));
        let token = tokens.id_token().ok_or_else(|| invalid(&"the provider sent none"))?;
        // The gate must be among the token's audiences. Like the API server, it accepts further audiences.
        let verifier = client.id_token_verifier().set_other_audience_verifier_fn(|_| true);
        token.claims(&verifier, &challenge.nonce).map_err(|error| invalid(&error))?;
        // The crate gives only the standard claims, and the settings can name any.
        let payload = URL_SAFE_NO_PAD.decode(token.to_string().split('.').nth(1).unwrap_or_default());
        let claims = serde_json::from_slice(&payload.unwrap_or_default()).map_err(|error| invalid(&error))?;
        claims::user(&claims, &self.settings)
    }

    async fn client(&self) -> Result<Arc<Client>, Refusal> {
        let discover = async { (self.discover().await.map(Arc::new).map_err(down), FRESHNESS) };
        self.client.get(Digest::default(), discover).await
    }

    async fn discover(&self) -> anyhow::Result<Client> {
        let metadata = CoreProviderMetadata::discover_async(self.issuer.clone(), &self.http).await?;
        let methods = metadata.token_endpoint_auth_methods_supported();
        let takes_basic = methods.is_none_or(|methods| methods.contains(&CoreClientAuthMethod::ClientSecretBasic));
        let id = ClientId::new(self.settings.client_id.clone().unwrap_or_default());
        Ok(CoreClient::from_provider_metadata(metadata, id, client_secret(&self.settings)?)
            .set_auth_type(if takes_basic { AuthType::BasicAuth } else { AuthType::RequestBody })
            .set_redirect_uri(self.callback.clone()))
    }
}

fn client_secret(settings: &Oidc) -> anyhow::Result<Option<ClientSecret>> {
    let Some(path) = &settings.client_secret_file else { return Ok(None) };
    let text = std::fs::read_to_string(path);
    let text = text.with_context(|| format!("cannot read {} (--oidc-client-secret-file)", path.display()))?;
    Ok(Some(ClientSecret::new(text.trim_start_matches('\u{feff}').trim().to_owned())))
}

fn down(error: anyhow::Error) -> Refusal {
    warn!(error = format!("{error:#}"), "the OpenID provider cannot be used");
    Refusal::ProviderDown
}

/// The HTTP client that the `openidconnect` crate uses. It limits the size of a response.
struct Http(reqwest::Client);

impl<'c> AsyncHttpClient<'c> for Http {
    type Error = io::Error;
    type Future = BoxFuture<'c, io::Result<HttpResponse>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        let exchange = async move {
            let (head, body) = http::Response::from(self.0.execute(request.try_into()?).await?).into_parts();
            let body = Limited::new(body, LARGEST_ANSWER).collect().await?.to_bytes();
            Ok(HttpResponse::from_parts(head, body.into()))
        };
        exchange.map(|result: Result<_, tower::BoxError>| result.map_err(io::Error::other)).boxed()
    }
}
