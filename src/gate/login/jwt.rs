//! A signed JSON Web Token, such as an ID token or a service account's token.
//!
//! The `openidconnect` crate checks the signature and the claims that matter. It never sees the other claims, since it
//! would refuse a token in which one of them has an unusual type, such as `"amr": "pwd"`.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use openidconnect::core::{
    CoreIdToken, CoreIdTokenVerifier, CoreJsonWebKey, CoreJsonWebKeySet, CoreJwsSigningAlgorithm,
};
use openidconnect::{ClientId, IssuerUrl, JsonWebKey, JsonWebKeyId, JwsSigningAlgorithm, Nonce};
use serde::Deserialize;
use serde_json::{Value, json};

pub struct Jwt<'a> {
    header: Header,
    encoded_header: &'a str,
    /// The header and the payload as they were signed.
    signed: &'a str,
    signature: Vec<u8>,
    /// Nothing in the claims may be trusted before the signature has been checked.
    pub claims: Value,
}

#[derive(Deserialize)]
struct Header {
    alg: CoreJwsSigningAlgorithm,
    kid: Option<JsonWebKeyId>,
}

impl<'a> Jwt<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (signed, signature) = text.rsplit_once('.')?;
        let (encoded_header, payload) = signed.split_once('.')?;
        let decode = |part| URL_SAFE_NO_PAD.decode(part).ok();
        Some(Self {
            header: serde_json::from_slice(&decode(encoded_header)?).ok()?,
            claims: serde_json::from_slice(&decode(payload)?).ok().filter(Value::is_object)?,
            signature: decode(signature)?,
            encoded_header,
            signed,
        })
    }

    pub fn algorithm(&self) -> &CoreJwsSigningAlgorithm {
        &self.header.alg
    }

    /// Whether one of these published keys has signed the token. A shared secret that is published proves nothing, so
    /// a token with an HMAC never passes here.
    pub fn is_signed_by(&self, keys: &CoreJsonWebKeySet) -> bool {
        let is_named = |key: &&CoreJsonWebKey| self.header.kid.as_ref().is_none_or(|id| key.key_id() == Some(id));
        !self.header.alg.uses_shared_secret() && keys.keys().iter().filter(is_named).any(|key| self.verifies(key))
    }

    pub fn is_signed_with_secret(&self, secret: &str) -> bool {
        !secret.is_empty() && self.verifies(&CoreJsonWebKey::new_symmetric(secret.into()))
    }

    fn verifies(&self, key: &CoreJsonWebKey) -> bool {
        key.verify_signature(&self.header.alg, self.signed.as_bytes(), &self.signature).is_ok()
    }

    /// Checks the header, issuer, audience, expiry and nonce of an ID token. Check its signature first.
    pub fn check_id_claims(&self, issuer: &IssuerUrl, client_id: &str, nonce: &Nonce) -> Result<(), String> {
        let mut checked = json!({"sub": "", "iat": 0});
        for name in ["iss", "aud", "exp", "nonce"].into_iter().filter(|name| !self.claims[name].is_null()) {
            checked[name] = self.claims[name].clone();
        }
        let token = format!("{}.{}.", self.encoded_header, URL_SAFE_NO_PAD.encode(checked.to_string()));
        let token: CoreIdToken = token.parse().map_err(|error| format!("{error}"))?;
        let client_id = ClientId::new(client_id.to_owned());
        let verifier = CoreIdTokenVerifier::new_public_client(client_id, issuer.clone(), CoreJsonWebKeySet::default())
            // The signature is that of the whole token, and does not fit this extract.
            .insecure_disable_signature_check()
            // The gate must be among the token's audiences. Like the API server, it accepts further audiences.
            .set_other_audience_verifier_fn(|_| true);
        token.claims(&verifier, nonce).map(drop).map_err(|error| error.to_string())
    }
}

#[cfg(test)]
mod tests {
    use ring::hmac;

    use super::*;

    #[test]
    fn an_hmac_counts_only_with_the_clients_secret_and_no_signature_never_counts() {
        let token = |algorithm: &str, secret: &str| {
            let signed = [json!({"alg": algorithm}), json!({})].map(|part| URL_SAFE_NO_PAD.encode(part.to_string()));
            let signed = signed.join(".");
            let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes()), signed.as_bytes());
            format!("{signed}.{}", URL_SAFE_NO_PAD.encode(tag))
        };
        let published = CoreJsonWebKeySet::new(vec![CoreJsonWebKey::new_symmetric(b"secret".into())]);
        for (algorithm, signed_with, secret, is_valid) in [
            ("HS256", "secret", "secret", true),
            ("HS256", "guess", "secret", false),
            ("HS256", "", "", false),
            ("none", "secret", "secret", false),
        ] {
            let text = token(algorithm, signed_with);
            let jwt = Jwt::parse(&text).unwrap();
            assert_eq!((jwt.is_signed_with_secret(secret), jwt.is_signed_by(&published)), (is_valid, false), "{text}");
        }
    }
}
