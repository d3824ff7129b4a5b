//! A stand-in for an OpenID provider, which issues whatever ID token its caller asks for.

use std::collections::HashMap;
use std::net::TcpListener;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};
use axum::http::{Request, Response};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use jiff::Timestamp;
use ring::digest::{SHA256, digest};
use ring::rand::{SystemRandom, generate};
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ES256, EcdsaKeyPair, KeyPair};
use serde_json::{Value, json};

use super::server::{respond, serve};
use crate::digest::hex;

/// Its one client.
pub const CLIENT: &str = "berth";
/// That client's secret.
pub const SECRET: &str = "the-clients-secret";
/// Every access token starts with this.
pub const ACCESS_TOKEN: &str = "the-access-token";

/// Among the claims for [`Provider::authorise`], this member holds those that only UserInfo gives. With `false`,
/// UserInfo answers 503.
pub const USER_INFO: &str = "$userinfo";
/// Among the claims for [`Provider::authorise`], this member holds further fields of the token endpoint's response.
pub const TOKEN_RESPONSE: &str = "$token";

/// Who signs an ID token.
#[derive(Clone, Copy, Debug, Default)]
pub enum Signature {
    /// The provider does.
    #[default]
    Good,
    /// A key that the provider does not publish does.
    OfAStranger,
    /// Nobody does.
    Absent,
}

/// The running stand-in.
#[derive(Clone, Debug)]
pub struct Provider {
    /// Its URL.
    pub issuer: String,
    key: Arc<EcdsaKeyPair>,
    /// The codes that are yet to be exchanged.
    grants: Arc<Mutex<HashMap<String, Grant>>>,
    /// What UserInfo gives for each `Authorization` header.
    user_infos: Arc<Mutex<HashMap<String, Value>>>,
    /// The path and the `User-Agent` of each request.
    requests: Arc<Mutex<Vec<(String, String)>>>,
}

#[derive(Debug)]
struct Grant {
    challenge: String,
    response: Value,
}

impl Provider {
    /// Starts one on a free port.
    pub fn start() -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let issuer = format!("http://{}", listener.local_addr()?);
        let provider = Self {
            issuer,
            key: Arc::new(new_key()?),
            grants: Arc::default(),
            user_infos: Arc::default(),
            requests: Arc::default(),
        };
        let serving = provider.clone();
        serve(listener, move |request| serving.answer(&request))?;
        Ok(provider)
    }

    /// Answers the authorisation request at `url`, and returns where the browser goes next. `claims` replace the usual
    /// ones, and a null removes one.
    pub fn authorise(&self, url: &str, claims: &Value, signature: Signature) -> Result<String> {
        let asked = parameters(url);
        let get = |name: &str| asked.get(name).with_context(|| format!("{url} has no {name}"));
        ensure!(get("response_type")? == "code", "{url} does not ask for a code");
        ensure!(get("code_challenge_method")? == "S256", "{url} has no proper PKCE challenge");

        let now = Timestamp::now().as_second();
        let mut all = json!({"iss": self.issuer, "aud": CLIENT, "sub": "1", "iat": now, "exp": now + 300});
        all["nonce"] = json!(get("nonce")?);
        for (name, value) in claims.as_object().into_iter().flatten() {
            all[name] = value.clone();
        }
        all.as_object_mut().into_iter().for_each(|all| all.retain(|_, value| !value.is_null()));

        let random = generate::<[u8; 8]>(&SystemRandom::new()).map_err(|_| anyhow!("no random numbers"))?;
        let code = format!("code-{}", hex(&random.expose()));
        let mut take = |name| all.as_object_mut().and_then(|all| all.remove(name)).unwrap_or(json!({}));
        let mut user_info = take(USER_INFO);
        let mut response = take(TOKEN_RESPONSE);
        if let Some(user_info) = user_info.as_object_mut() {
            user_info.entry("sub").or_insert(all["sub"].clone());
        }
        lock(&self.user_infos).insert(format!("Bearer {ACCESS_TOKEN}-{code}"), user_info);
        response["token_type"] = "Bearer".into();
        response["access_token"] = format!("{ACCESS_TOKEN}-{code}").into();
        response["id_token"] = self.token(&all, signature)?.into();
        lock(&self.grants).insert(code.clone(), Grant { challenge: get("code_challenge")?.clone(), response });
        Ok(format!("{}?code={code}&state={}", get("redirect_uri")?, encode(get("state")?)))
    }

    /// Returns the path and the `User-Agent` of each request so far.
    pub fn requests(&self) -> Vec<(String, String)> {
        lock(&self.requests).clone()
    }

    fn token(&self, claims: &Value, signature: Signature) -> Result<String> {
        let key = match signature {
            Signature::Good => Some(self.key.clone()),
            Signature::OfAStranger => Some(Arc::new(new_key()?)),
            Signature::Absent => None,
        };
        let header = json!({"alg": if key.is_some() { "ES256" } else { "none" }});
        let signed = [&header, claims].map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
        let Some(key) = key else { return Ok(format!("{signed}.")) };
        let seal = key.sign(&SystemRandom::new(), signed.as_bytes()).map_err(|_| anyhow!("cannot sign a token"))?;
        Ok(format!("{signed}.{}", URL_SAFE_NO_PAD.encode(seal)))
    }

    fn answer(&self, request: &Request<String>) -> Response<String> {
        let header = |name| request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
        lock(&self.requests).push((request.uri().path().to_owned(), header("user-agent").to_owned()));
        let (status, body) = match request.uri().path() {
            "/userinfo" => match lock(&self.user_infos).get(header("authorization")) {
                Some(Value::Bool(false)) => (503, json!({})),
                Some(claims) => (200, claims.clone()),
                None => (401, json!({"error": "invalid_token"})),
            },
            "/.well-known/openid-configuration" => (200, self.description()),
            "/keys" => (200, self.keys()),
            _ => match self.exchange(request) {
                Some(response) => (200, response),
                None => (400, json!({"error": "invalid_grant"})),
            },
        };
        respond(status, &[("content-type", "application/json")], body)
    }

    /// Returns the tokens for a code, once, to the client that proves to have asked for it.
    fn exchange(&self, request: &Request<String>) -> Option<Value> {
        let form = parameters(&format!("?{}", request.body()));
        let grant = lock(&self.grants).remove(form.get("code")?)?;
        let proof = URL_SAFE_NO_PAD.encode(digest(&SHA256, form.get("code_verifier")?.as_bytes()));
        let client = format!("Basic {}", STANDARD.encode(format!("{CLIENT}:{SECRET}")));
        (grant.challenge == proof && *request.headers().get("authorization")? == client).then_some(grant.response)
    }

    fn description(&self) -> Value {
        let issuer = &self.issuer;
        json!({
            "issuer": issuer,
            "authorization_endpoint": format!("{issuer}/authorise"),
            "token_endpoint": format!("{issuer}/token"),
            "userinfo_endpoint": format!("{issuer}/userinfo"),
            "jwks_uri": format!("{issuer}/keys"),
            "response_types_supported": ["code"],
            "subject_types_supported": ["public"],
            "id_token_signing_alg_values_supported": ["ES256", "none"],
        })
    }

    fn keys(&self) -> Value {
        let point = self.key.public_key().as_ref();
        let [x, y] = [&point[1..33], &point[33..]].map(|coordinate| URL_SAFE_NO_PAD.encode(coordinate));
        json!({"keys": [{"kty": "EC", "crv": "P-256", "use": "sig", "x": x, "y": y}]})
    }
}

fn lock<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}

fn new_key() -> Result<EcdsaKeyPair> {
    let random = SystemRandom::new();
    let pkcs8 = EcdsaKeyPair::generate_pkcs8(&ES256, &random).map_err(|_| anyhow!("cannot make a key"))?;
    EcdsaKeyPair::from_pkcs8(&ES256, pkcs8.as_ref(), &random).map_err(|error| anyhow!("cannot make a key: {error}"))
}

/// Returns the decoded parameters of a URL's query.
pub fn parameters(url: &str) -> HashMap<String, String> {
    let query = url.split_once('?').map_or("", |(_, query)| query);
    let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
    pairs.map(|(name, value)| (decode(name), decode(value))).collect()
}

fn decode(text: &str) -> String {
    let text = text.replace('+', " ");
    let mut pieces = text.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(piece.bytes().skip(2))),
            None => bytes.extend([b'%'].into_iter().chain(piece.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn encode(text: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
    text.bytes().map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_survives_encoding() {
        let found = parameters(&format!("https://host/?state={}&scope=a+b&odd=5%", encode("é:/a b&c=%")));
        assert_eq!([&found["state"], &found["scope"], &found["odd"]], ["é:/a b&c=%", "a b", "5%"]);
    }
}
