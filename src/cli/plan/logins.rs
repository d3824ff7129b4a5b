//! What a plan can say about the gate's logins without asking the provider.

use super::baseline::Launch;

/// Returns a line for the plan if the gate will refuse everybody whose provider does not send `email_verified`.
pub fn doubt_about_addresses(gate: &Launch) -> Option<String> {
    gate.setting("oidc-issuer-url")?;
    let names_by_address = gate.setting("oidc-username-claim").is_none_or(|claim| claim == "email");
    if !names_by_address || gate.setting("oidc-trust-email") == Some("true") {
        return None;
    }
    Some(
        "whether the provider sends the claim email_verified. The gate refuses a login without it, \
         unless --oidc-trust-email is set"
            .to_owned(),
    )
}
