//! The calls to the OpenID provider: its discovery document and keys, the exchange of a code, and UserInfo.
//!
//! This is the authorization code flow with PKCE, `state` and `nonce`. Each response is read into a struct with only
//! the fields that the gate uses, so no other field can stop a login.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use http::StatusCode;
use http::header::ACCEPT;
use http_body_util::{BodyExt, Limited};
use openidconnect::core::CoreJsonWebKeySet;
use openidconnect::url::form_urlencoded::byte_serialize;
use openidconnect::{IssuerUrl, Nonce, PkceCodeChallenge, PkceCodeVerifier};
use reqwest::{RequestBuilder, Url};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use tracing::warn;

use super::claims::Claims;
use super::jwt::Jwt;
use crate::framework::finding::shorten;
use crate::gate::limits::{Digest, LogLimit, TtlCache};
use crate::gate::pages::CALLBACK;
use crate::gate::refusal::Refusal;
use crate::gate::settings::Oidc;
use crate::workspace::gated::Domain;

const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_RESPONSE_BYTES: usize = 1 << 20;
/// How long the discovery document and the keys are cached. It is short, so that nobody is sent to a provider that is down.
const DISCOVERY_TTL: Duration = Duration::from_secs(5);
/// Further logins wait in order. A rate would let a stranger's made-up codes use up everybody's share.
const MAX_CONCURRENT_EXCHANGES: usize = 32;

/// The secrets of one login.
#[derive(Serialize, Deserialize)]
pub struct Challenge {
    nonce: Nonce,
    verifier: PkceCodeVerifier,
}

/// Why a code did not give an ID token.
pub enum ExchangeError {
    /// The code has expired or has been used. A new login may well work.
    StaleCode,
    Refused(Refusal),
}

impl From<Refusal> for ExchangeError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

#[derive(Deserialize)]
struct Discovery {
    issuer: String,
    authorization_endpoint: String,
    token_endpoint: String,
    userinfo_endpoint: Option<String>,
    jwks_uri: String,
    token_endpoint_auth_methods_supported: Option<Vec<String>>,
    id_token_signing_alg_values_supported: Vec<Value>,
    #[serde(skip)]
    keys: CoreJsonWebKeySet,
}

#[derive(Deserialize)]
struct TokenResponse {
    id_token: Option<String>,
    access_token: Option<String>,
    error: Option<String>,
}

pub struct Provider {
    pub settings: Oidc,
    pub issuer: IssuerUrl,
    client_id: String,
    callback: String,
    http: reqwest::Client,
    discovery: TtlCache<Result<Arc<Discovery>, Refusal>>,
    exchanges: Semaphore,
    log_limit: LogLimit,
}

impl Provider {
    /// This makes no request, so the gate can start while the provider is down.
    pub fn new(settings: &Oidc, domain: &Domain) -> anyhow::Result<Option<Self>> {
        let Some(issuer) = settings.issuer_url.clone() else { return Ok(None) };
        client_secret(settings)?;
        Ok(Some(Self {
            settings: settings.clone(),
            issuer: IssuerUrl::new(issuer)?,
            client_id: settings.client_id.clone().unwrap_or_default(),
            callback: format!("{}{CALLBACK}", domain.home()),
            http: http_client(settings.ca_file.as_deref())?,
            discovery: TtlCache::default(),
            exchanges: Semaphore::new(MAX_CONCURRENT_EXCHANGES),
            log_limit: LogLimit::default(),
        }))
    }

    /// Returns the provider's URL to which the browser is sent. With `must_ask`, the provider is told to ask for
    /// credentials even if it has a session of its own.
    pub(super) async fn begin(&self, state: &str, must_ask: bool) -> Result<(String, Challenge), Refusal> {
        let discovery = self.discovery().await?;
        let (pkce, verifier) = PkceCodeChallenge::new_random_sha256();
        let nonce = Nonce::new_random();
        let scopes = self.settings.scopes.iter().map(|scope| scope.trim()).filter(|it| !["", "openid"].contains(it));
        let scope = ["openid"].into_iter().chain(scopes).collect::<Vec<_>>().join(" ");
        let mut query = vec![
            ("response_type", "code"),
            ("client_id", &self.client_id),
            ("redirect_uri", &self.callback),
            ("scope", &scope),
            ("state", state),
            ("nonce", nonce.secret()),
            ("code_challenge", pkce.as_str()),
            ("code_challenge_method", "S256"),
        ];
        if must_ask {
            query.push(("prompt", "login"));
        }
        let url = Url::parse_with_params(&discovery.authorization_endpoint, query);
        let url = url.context("the authorization endpoint is not a URL").map_err(|error| self.unusable(error))?;
        Ok((url.into(), Challenge { nonce, verifier }))
    }

    /// Exchanges the code, and returns the claims of the verified ID token. Those that it lacks come from UserInfo.
    pub(super) async fn finish(&self, challenge: Challenge, code: &str) -> Result<Claims, ExchangeError> {
        let _permit = tokio::time::timeout(TIMEOUT, self.exchanges.acquire()).await.map_err(|_| Refusal::TooMany)?;
        let discovery = self.discovery().await?;
        let secret = client_secret(&self.settings).map_err(|error| self.unusable(error))?;
        let tokens = self.exchange(&discovery, secret.as_deref(), code, &challenge).await;
        let tokens = tokens.context("the token endpoint").map_err(|error| self.unusable(error))?;
        match tokens.error.as_deref() {
            Some("invalid_grant") => return Err(ExchangeError::StaleCode),
            Some(error) => {
                let why = format!("The provider refused to finish it: {}.", shorten(error, 100));
                return Err(Refusal::LoginFailed(why).into());
            }
            None => {}
        }
        let verified = self.verify(tokens.id_token.as_deref(), &discovery, secret.as_deref(), &challenge.nonce);
        let mut claims = verified.map_err(|why| Refusal::LoginFailed(format!("The ID token is not valid: {why}.")))?;

        if let (Some(url), Some(token)) = (&discovery.userinfo_endpoint, &tokens.access_token)
            && !claims.has_all_for(&self.settings)
        {
            match self.get_json(self.http.get(url).bearer_auth(token)).await.context("UserInfo") {
                Ok(user_info) => claims.add_user_info(user_info)?,
                Err(error) => {
                    self.unusable(error);
                    claims.user_info_failed = true;
                }
            }
        }
        Ok(claims)
    }

    fn verify(
        &self,
        token: Option<&str>,
        discovery: &Discovery,
        secret: Option<&str>,
        nonce: &Nonce,
    ) -> Result<Claims, String> {
        let jwt = Jwt::parse(token.ok_or("the provider sent none")?).ok_or("it is not a signed JSON Web Token")?;
        let is_offered = discovery.id_token_signing_alg_values_supported.contains(&json!(jwt.algorithm()));
        let is_signed = jwt.is_signed_by(&discovery.keys) || secret.is_some_and(|it| jwt.is_signed_with_secret(it));
        if !is_offered || !is_signed {
            return Err("its signature is not the provider's".to_owned());
        }
        jwt.check_id_claims(&self.issuer, &self.client_id, nonce)?;
        Ok(Claims::new(jwt.claims))
    }

    async fn exchange(
        &self,
        discovery: &Discovery,
        secret: Option<&str>,
        code: &str,
        challenge: &Challenge,
    ) -> anyhow::Result<TokenResponse> {
        let mut request = self.http.post(&discovery.token_endpoint);
        let mut form = vec![
            ("grant_type", "authorization_code"),
            ("code", code),
            ("redirect_uri", &self.callback),
            ("code_verifier", challenge.verifier.secret()),
        ];
        let methods = discovery.token_endpoint_auth_methods_supported.as_ref();
        match secret {
            Some(secret) if methods.is_none_or(|methods| methods.iter().any(|it| it == "client_secret_basic")) => {
                // RFC 6749 section 2.3.1 has both parts form-encoded first.
                let [id, secret] = [&self.client_id, secret].map(|it| String::from_iter(byte_serialize(it.as_bytes())));
                request = request.basic_auth(id, Some(secret));
            }
            Some(secret) => form.extend([("client_id", &*self.client_id), ("client_secret", secret)]),
            None => form.push(("client_id", &self.client_id)),
        }
        let (status, body) = send(request.form(&form)).await?;
        match decode::<TokenResponse>(&body) {
            Ok(tokens) if status.is_success() || (status.is_client_error() && tokens.error.is_some()) => Ok(tokens),
            Err(error) if status.is_success() => Err(error),
            _ => bail!("it answered {status}"),
        }
    }

    async fn discovery(&self) -> Result<Arc<Discovery>, Refusal> {
        let discover = async {
            let discovery = self.discover().await.map(Arc::new).map_err(|error| self.unusable(error));
            (discovery, DISCOVERY_TTL)
        };
        self.discovery.get(Digest::default(), discover).await
    }

    async fn discover(&self) -> anyhow::Result<Discovery> {
        let url = format!("{}/.well-known/openid-configuration", self.issuer.trim_end_matches('/'));
        let mut discovery: Discovery = self.get_json(self.http.get(&url)).await.context(url)?;
        ensure!(
            discovery.issuer == *self.issuer,
            "the provider calls itself {:?}, so --oidc-issuer-url must be exactly that",
            shorten(&discovery.issuer, 300)
        );
        discovery.keys = self.get_json(self.http.get(&discovery.jwks_uri)).await.context("the provider's keys")?;
        Ok(discovery)
    }

    async fn get_json<T: DeserializeOwned>(&self, request: RequestBuilder) -> anyhow::Result<T> {
        let (status, body) = send(request).await?;
        ensure!(status.is_success(), "it answered {status}");
        decode(&body)
    }

    /// Anybody can make the gate call the provider, so these failures are logged only now and then.
    fn unusable(&self, error: anyhow::Error) -> Refusal {
        if self.log_limit.allows() {
            warn!(error = format!("{error:#}"), "the OpenID provider cannot be used");
        }
        Refusal::ProviderDown
    }
}

async fn send(request: RequestBuilder) -> anyhow::Result<(StatusCode, axum::body::Bytes)> {
    let (head, body) = http::Response::from(request.header(ACCEPT, "application/json").send().await?).into_parts();
    let body = Limited::new(body, MAX_RESPONSE_BYTES).collect().await.map_err(anyhow::Error::from_boxed)?;
    Ok((head.status, body.to_bytes()))
}

/// The parser's own error may quote the response, which may hold a token. So only the position is given.
fn decode<T: DeserializeOwned>(body: &[u8]) -> anyhow::Result<T> {
    serde_json::from_slice(body).map_err(|error| {
        anyhow!("the response is not the expected JSON, at line {} and column {}", error.line(), error.column())
    })
}

/// Returns a client that follows no redirect. It trusts the authorities in this file, or else the system's.
fn http_client(ca_file: Option<&Path>) -> anyhow::Result<reqwest::Client> {
    // Common firewalls block a request that has no `User-Agent`.
    let mut client = reqwest::Client::builder()
        .user_agent(concat!("berth/", env!("CARGO_PKG_VERSION")))
        .redirect(reqwest::redirect::Policy::none())
        .timeout(TIMEOUT);
    if let Some(path) = ca_file {
        let text = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let authorities = reqwest::Certificate::from_pem_bundle(&text).ok().filter(|found| !found.is_empty());
        client =
            client.tls_certs_only(authorities.with_context(|| format!("{} has no PEM certificate", path.display()))?);
    }
    Ok(client.build()?)
}

fn client_secret(settings: &Oidc) -> anyhow::Result<Option<String>> {
    let Some(path) = &settings.client_secret_file else { return Ok(None) };
    let text = std::fs::read_to_string(path);
    let text = text.with_context(|| format!("cannot read {} (--oidc-client-secret-file)", path.display()))?;
    Ok(Some(text.trim_start_matches('\u{feff}').trim().to_owned()))
}
