//! From a provider's claims to a user's name and groups, by the rules that the API server has for that. One rule is
//! stricter: an address counts only if the provider says that it is verified.

use serde_json::Value;

use super::groups::{EVERYONE, MissingGroups};
use crate::framework::finding::shorten;
use crate::gate::login::session::User;
use crate::gate::refusal::Refusal;
use crate::gate::settings::{Oidc, RequiredClaim};
use crate::k8s::json::Json;

/// Kubernetes keeps such names for its own parts, and trusts them with everything.
const RESERVED: &str = "system:";
const MAX_NAME_BYTES: usize = 256;
/// OpenID Connect allows no longer `sub`.
const MAX_SUBJECT_BYTES: usize = 255;
const EMAIL: &str = "email";
const EMAIL_VERIFIED: &str = "email_verified";

/// The claims of a verified ID token, and any that UserInfo has added.
pub struct Claims {
    all: Value,
    pub user_info_failed: bool,
}

impl Claims {
    pub fn new(id_token: Value) -> Self {
        Self { all: id_token, user_info_failed: false }
    }

    /// Returns a claim by its whole name, or by a path such as `realm_access.roles`. A missing claim is null.
    fn get(&self, name: &str) -> &Value {
        find(&self.all, name).unwrap_or(&Value::Null)
    }

    /// Whether every claim that the settings name is here, so that UserInfo need not be asked.
    pub fn has_all_for(&self, settings: &Oidc) -> bool {
        let mut names = vec![&*settings.username_claim, &settings.groups_claim];
        names.extend(settings.required_claims.iter().map(|required| &*required.key));
        if settings.username_claim == EMAIL && !settings.trust_email {
            names.push(EMAIL_VERIFIED);
        }
        names.into_iter().all(|name| name.is_empty() || !self.get(name).is_null())
    }

    /// Adds the claims that the ID token lacks.
    pub fn add_user_info(&mut self, user_info: Value) -> Result<(), Refusal> {
        let mut user_info = Self::new(user_info);
        if user_info.subject().ok() != Some(self.subject()?) {
            return Err(Refusal::LoginFailed(
                "The provider's UserInfo is about another account than its ID token.".into(),
            ));
        }
        // `email_verified` vouches only for the address beside it.
        if self.all[EMAIL].is_null() {
            self.all.unset(&[EMAIL_VERIFIED]);
        } else if self.all[EMAIL] != user_info.all[EMAIL] {
            user_info.all.unset(&[EMAIL_VERIFIED]);
        }
        add_missing(&mut self.all, &user_info.all);
        Ok(())
    }

    /// Returns `sub`, by which the provider knows the account for good.
    pub fn subject(&self) -> Result<String, Refusal> {
        let subject = match &self.all["sub"] {
            Value::Number(number) => number.to_string(),
            other => other.text().to_owned(),
        };
        if subject.is_empty() || subject.len() > MAX_SUBJECT_BYTES || subject.contains(char::is_control) {
            let why = format!("The ID token needs a claim \"sub\" of one line and at most {MAX_SUBJECT_BYTES} bytes.");
            return Err(Refusal::LoginFailed(why));
        }
        Ok(subject)
    }

    /// Returns the name as a RoleBinding must spell it. It has not been checked.
    pub fn name(&self, settings: &Oidc) -> Option<String> {
        let name = self.get(&settings.username_claim).as_str().filter(|name| !name.is_empty())?;
        Some(format!("{}{name}", settings.username_prefix))
    }

    /// Returns the groups as a RoleBinding must spell them.
    pub fn groups(&self, settings: &Oidc) -> Vec<String> {
        let groups = items(self.get(&settings.groups_claim)).iter().filter_map(Value::as_str);
        let groups = groups.map(|group| format!("{}{group}", settings.groups_prefix));
        groups.filter(|group| !group.starts_with(RESERVED)).collect()
    }

    /// Says why no groups came, if that is known to be a fault and not a user who has none.
    pub fn missing_groups(&self, settings: &Oidc) -> Option<MissingGroups> {
        if !self.get(&settings.groups_claim).is_null() {
            None
        } else if !self.all["_claim_names"][&settings.groups_claim].is_null() {
            Some(MissingGroups::Withheld)
        } else {
            self.user_info_failed.then_some(MissingGroups::UserInfoFailed)
        }
    }

    /// Lists which claims came, without their values.
    pub fn names(&self) -> String {
        shorten(&self.all.entries().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", "), 500)
    }

    pub fn user(&self, settings: &Oidc) -> Result<User, Refusal> {
        let refuse = |why: String| Err(Refusal::LoginFailed(why));
        // A claim that is missing may well be in the UserInfo that could not be read.
        let missing = |why: String| if self.user_info_failed { Err(Refusal::ProviderDown) } else { refuse(why) };
        let claim = &settings.username_claim;
        let Some(name) = self.name(settings) else {
            return missing(format!(
                "The login has no claim {claim:?}, which the gate takes your name from. The provider sent these: {}.",
                self.names()
            ));
        };
        if name.len() > MAX_NAME_BYTES || name.contains(char::is_control) {
            return refuse(format!("A name must be one line of at most {MAX_NAME_BYTES} bytes."));
        }
        if name.starts_with(RESERVED) {
            return refuse(format!("The name {name} is reserved for Kubernetes itself."));
        }
        match self.get(EMAIL_VERIFIED) {
            _ if claim != EMAIL => {}
            Value::Null if settings.trust_email => {}
            Value::Null => {
                return missing(format!(
                    "The provider does not say whether the address {name} is verified. Your administrator can have it \
                     send the claim email_verified, or set --oidc-trust-email if users cannot choose their addresses."
                ));
            }
            verified if holds(verified, "true") => {}
            _ => return refuse(format!("The provider has not verified the address {name}.")),
        }
        let is_unmet = |required: &&RequiredClaim| !holds(self.get(&required.key), &required.value);
        if let Some(RequiredClaim { key, value }) = settings.required_claims.iter().find(is_unmet) {
            let why =
                format!("This site is only for accounts whose claim {key:?} is {value:?}, and {name} is not one.");
            return if self.get(key).is_null() { missing(why) } else { refuse(why) };
        }
        Ok(User {
            name,
            groups: [EVERYONE.to_owned()].into_iter().chain(self.groups(settings)).collect(),
            id: String::new(),
        })
    }
}

/// A name may have dots of its own, as a URL does, so every dot is tried as the end of a step.
fn find<'a>(claims: &'a Value, path: &str) -> Option<&'a Value> {
    let nested = || path.match_indices('.').find_map(|(dot, _)| find(claims.get(&path[..dot])?, &path[dot + 1..]));
    claims.get(path).or_else(nested)
}

fn add_missing(claims: &mut Value, more: &Value) {
    match claims {
        Value::Null => *claims = more.clone(),
        Value::Object(members) => {
            for (name, value) in more.entries() {
                add_missing(members.entry(name).or_insert(Value::Null), value);
            }
        }
        _ => {}
    }
}

/// Returns the items of a claim. A provider may send a single value in place of a list.
fn items(claim: &Value) -> &[Value] {
    claim.as_array().map_or(std::slice::from_ref(claim), Vec::as_slice)
}

fn holds(claim: &Value, wanted: &str) -> bool {
    items(claim).iter().any(|item| match item {
        Value::String(text) => text == wanted,
        Value::Bool(_) | Value::Number(_) => wanted.parse::<Value>().is_ok_and(|wanted| wanted == *item),
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn user(claims: &Value, settings: &Oidc) -> Result<User, Refusal> {
        Claims::new(claims.clone()).user(settings)
    }

    fn settings(claim: &str, prefix: &str) -> Oidc {
        Oidc {
            username_claim: claim.into(),
            username_prefix: prefix.into(),
            groups_claim: "groups".into(),
            groups_prefix: prefix.into(),
            ..Oidc::default()
        }
    }

    #[test]
    fn names_and_groups_are_those_that_the_api_server_would_give() {
        for (claims, claim, prefix, expected) in [
            (
                json!({"email": "a@x.org", "email_verified": true, "groups": ["g", "system:masters", 3]}),
                "email",
                "",
                Ok("a@x.org g"),
            ),
            (json!({"sub": "a", "groups": "g", "email_verified": false}), "sub", "oidc:", Ok("oidc:a oidc:g")),
            (json!({"email": "a@x.org", "email_verified": "true"}), "email", "", Ok("a@x.org")),
            (json!({"email": "a@x.org", "email_verified": false}), "email", "", Err("has not verified")),
            (json!({"email": "a@x.org", "email_verified": null}), "email", "", Err("does not say whether")),
            (json!({"email": "a@x.org"}), "email", "", Err("does not say whether the address a@x.org is verified")),
            (json!({"sub": "a"}), "email", "", Err("no claim \"email\"")),
            (json!({"sub": "system:admin"}), "sub", "", Err("reserved")),
            (json!({"sub": ":admin"}), "sub", "system", Err("reserved")),
            (json!({"sub": "a\nb"}), "sub", "", Err("one line")),
        ] {
            match (user(&claims, &settings(claim, prefix)), expected) {
                (Ok(User { name, groups, .. }), Ok(expected)) => {
                    assert_eq!(groups[0], EVERYONE);
                    assert_eq!([&[name], &groups[1..]].concat().join(" "), expected);
                }
                (Err(refusal), Err(expected)) => assert!(refusal.message().contains(expected), "{refusal:?}"),
                (got, _) => panic!("{claims}: {got:?}"),
            }
        }
    }

    #[test]
    fn trust_covers_only_an_address_of_which_the_provider_says_nothing() {
        let trusting = Oidc { trust_email: true, ..settings("email", "") };
        assert_eq!(user(&json!({"email": "a@x.org"}), &trusting).unwrap().name, "a@x.org");
        assert!(user(&json!({"email": "a@x.org", "email_verified": false}), &trusting).is_err());
    }

    #[test]
    fn every_required_claim_must_have_its_value() {
        let required = |key: &str, value: &str| RequiredClaim { key: key.into(), value: value.into() };
        let required_claims = vec![required("hd", "x.org"), required("member", "true")];
        let settings = Oidc { required_claims, ..settings("sub", "") };
        for (claims, is_let_in) in [
            (json!({"sub": "a", "hd": "x.org", "member": true}), true),
            (json!({"sub": "a", "hd": ["y.org", "x.org"], "member": "true"}), true),
            (json!({"sub": "a", "hd": "x.org.evil", "member": true}), false),
            (json!({"sub": "a", "hd": "x.org", "member": false}), false),
            (json!({"sub": "a", "member": true}), false),
        ] {
            assert_eq!(user(&claims, &settings).is_ok(), is_let_in, "{claims}");
        }
    }

    #[test]
    fn a_claim_is_found_by_its_whole_name_or_by_a_path_with_dots() {
        for (claims, name) in [
            (json!({"realm_access": {"roles": ["g"]}}), "realm_access.roles"),
            (json!({"https://example.org/groups": ["g"]}), "https://example.org/groups"),
            (json!({"resource_access": {"my": {}, "my.client": {"roles": "g"}}}), "resource_access.my.client.roles"),
            (json!({"a.b": ["g"], "a": {"b": ["other"]}}), "a.b"),
        ] {
            let settings = Oidc { groups_claim: name.into(), ..settings("sub", "") };
            assert_eq!(Claims::new(claims).groups(&settings), ["g"], "{name}");
        }
    }

    #[test]
    fn user_info_only_adds_claims_and_verifies_only_its_own_address() {
        let verified = |email| json!({"sub": "1", "email": email, "email_verified": true});
        for (id_token, user_info, expected) in [
            (json!({"sub": "1"}), verified("a@x.org"), Ok("a@x.org")),
            (json!({"sub": 1}), verified("a@x.org"), Ok("a@x.org")),
            (json!({"sub": "1", "email": "a@x.org"}), verified("a@x.org"), Ok("a@x.org")),
            (verified("a@x.org"), verified("b@x.org"), Ok("a@x.org")),
            (json!({"sub": "1", "email": "boss@x.org"}), verified("a@x.org"), Err("does not say whether")),
            (
                json!({"sub": "1", "email_verified": true}),
                json!({"sub": "1", "email": "boss@x.org"}),
                Err("does not say"),
            ),
            (
                json!({"sub": "1", "email": "a@x.org", "email_verified": false}),
                verified("a@x.org"),
                Err("not verified"),
            ),
            (json!({"sub": "2"}), verified("a@x.org"), Err("another account")),
            (json!({}), json!({"email": "a@x.org", "email_verified": true}), Err("\"sub\"")),
        ] {
            let mut claims = Claims::new(id_token.clone());
            let user = claims.add_user_info(user_info).and_then(|()| claims.user(&settings("email", "")));
            match (user, expected) {
                (Ok(user), Ok(name)) => assert_eq!(user.name, name),
                (Err(refusal), Err(words)) => assert!(refusal.message().contains(words), "{refusal:?}"),
                (got, _) => panic!("{id_token}: {got:?}"),
            }
        }
    }
}
