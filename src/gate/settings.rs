//! The settings that only `berth gate` has.

use std::path::PathBuf;
use std::time::Duration;

use reqwest::Url;

use crate::k8s::duration;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "gate")]
pub struct Settings {
    /// How long a login lasts
    #[arg(long, default_value = "24h", value_name = "DURATION", value_parser = duration::setting)]
    pub gate_session_time: Duration,
    /// How often the key that seals cookies is replaced. Nobody is logged out by that
    #[arg(long, default_value = "7d", value_name = "DURATION", value_parser = duration::setting)]
    pub gate_key_rotation: Duration,
    /// Whom the pages tell users to ask for help: an email address, a web address, or a name [default: your administrator]
    #[arg(long, value_name = "CONTACT")]
    pub gate_contact: Option<String>,
    /// Add a script to workspaces' pages that warns of a stop, and says when a server has crashed or a login has ended
    #[arg(long, action = clap::ArgAction::Set, default_value = "true")]
    pub gate_notice: bool,
    #[command(flatten, next_help_heading = "OpenID Connect")]
    pub oidc: Oidc,
}

#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = "oidc")]
pub struct Oidc {
    /// The provider's issuer. Without one, only bearer tokens get through the gate
    #[arg(long = "oidc-issuer-url", value_name = "URL", value_parser = issuer, requires = "client_id")]
    pub issuer_url: Option<String>,
    /// The gate's name at the provider, where DOMAIN/callback is its redirect URI
    #[arg(long = "oidc-client-id", value_name = "ID", requires = "issuer_url")]
    pub client_id: Option<String>,
    /// The file with the client's secret. It is read at each login. A public client has none
    #[arg(long = "oidc-client-secret-file", value_name = "FILE", requires = "issuer_url")]
    pub client_secret_file: Option<PathBuf>,
    /// The authorities that sign the provider's certificate [default: the system's]
    #[arg(long = "oidc-ca-file", value_name = "FILE")]
    pub ca_file: Option<PathBuf>,
    /// The scopes to ask for, beside openid
    #[arg(long = "oidc-scopes", value_delimiter = ',', default_value = "email,profile", value_name = "SCOPES")]
    pub scopes: Vec<String>,
    /// The claim that names the user, in the ID token or at UserInfo
    #[arg(long = "oidc-username-claim", default_value = "email", value_name = "CLAIM")]
    pub username_claim: String,
    /// What goes before that name in a RoleBinding
    #[arg(long = "oidc-username-prefix", default_value = "", hide_default_value = true, value_name = "PREFIX")]
    pub username_prefix: String,
    /// Take an address as a name although the provider does not say that it is verified. Only for a provider whose users cannot choose theirs
    #[arg(long = "oidc-trust-email", action = clap::ArgAction::Set, default_value = "false")]
    pub trust_email: bool,
    /// Let in only users who have each of these claims, such as a tenant or a domain
    #[arg(long = "oidc-required-claim", value_delimiter = ',', value_name = "KEY=VALUE", value_parser = required_claim)]
    pub required_claims: Vec<RequiredClaim>,
    /// The claim that lists the user's groups. A nested one is written with dots, as in realm_access.roles
    #[arg(long = "oidc-groups-claim", default_value = "groups", value_name = "CLAIM")]
    pub groups_claim: String,
    /// What goes before a group's name in a RoleBinding
    #[arg(long = "oidc-groups-prefix", default_value = "", hide_default_value = true, value_name = "PREFIX")]
    pub groups_prefix: String,
}

/// A claim that an ID token must have, with this value or with a list that holds it.
#[derive(Clone, Debug)]
pub struct RequiredClaim {
    pub key: String,
    pub value: String,
}

fn required_claim(text: &str) -> Result<RequiredClaim, &'static str> {
    match text.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
        Some((key, value)) if !key.is_empty() && !value.is_empty() => {
            Ok(RequiredClaim { key: key.to_owned(), value: value.to_owned() })
        }
        _ => Err("expected KEY=VALUE, such as hd=example.org"),
    }
}

/// The issuer is not normalised, since an ID token's `iss` must equal it letter for letter.
fn issuer(text: &str) -> Result<String, String> {
    let url = Url::parse(text).map_err(|_| "expected a URL such as https://login.example.org")?;
    let host = url.host_str().unwrap_or_default();
    let is_local = matches!(host, "127.0.0.1" | "[::1]") || host.rsplit('.').next() == Some("localhost");
    if url.scheme() != "https" && !(url.scheme() == "http" && is_local) {
        return Err("the issuer must use https, unless it is on localhost".to_owned());
    }
    if url.path().contains("/.well-known/") {
        return Err("expected the issuer itself, without /.well-known/openid-configuration".to_owned());
    }
    Ok(text.to_owned())
}
