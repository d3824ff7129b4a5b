//! Checks the gate's login settings for `berth plan`, without contacting the identity provider.

use super::baseline::Launch;

/// Returns a line for the plan if the gate will refuse everybody whose provider does not send `email_verified`.
pub fn email_verified_warning(gate: &Launch) -> Option<String> {
    gate.setting("oidc-issuer-url")?;
    let uses_email_as_name = gate.setting("oidc-username-claim").is_none_or(|claim| claim == "email");
    if !uses_email_as_name || gate.setting("oidc-trust-email") == Some("true") {
        return None;
    }
    Some(
        "whether the provider sends the claim email_verified. The gate refuses a login without it, \
         unless --oidc-trust-email is set"
            .to_owned(),
    )
}
