//! From the claims of an ID token to a user's name and groups, by the rules that the API server has for that. One
//! rule is stricter: an address counts only if the provider says that it is verified.

use serde_json::Value;

use crate::gate::login::session::User;
use crate::gate::refusal::Refusal;
use crate::gate::settings::{Oidc, RequiredClaim};

/// Kubernetes keeps such names for its own parts, and trusts them with everything.
const RESERVED: &str = "system:";
const EVERYONE: &str = "system:authenticated";
const LONGEST_NAME: usize = 256;
/// The groups take no more bytes than this as JSON, so that the sealed cookie stays under a browser's 4,096.
const ROOM_FOR_GROUPS: usize = 2200;

pub fn user(claims: &Value, settings: &Oidc) -> Result<User, Refusal> {
    let refuse = |why: String| Err(Refusal::LoginFailed(why));
    let claim = &settings.username_claim;
    let Some(name) = claims[claim].as_str().filter(|name| !name.is_empty()) else {
        return refuse(format!("The provider's ID token has no claim {claim:?}, which the gate takes your name from."));
    };
    let name = format!("{}{name}", settings.username_prefix);
    if name.len() > LONGEST_NAME || name.contains(char::is_control) {
        return refuse(format!("A name must be one line of at most {LONGEST_NAME} bytes."));
    }
    if name.starts_with(RESERVED) {
        return refuse(format!("The name {name} is reserved for Kubernetes itself."));
    }
    if claim == "email" {
        match claims.get("email_verified").filter(|verified| !verified.is_null()) {
            Some(verified) if holds(verified, "true") => {}
            Some(_) => return refuse(format!("The provider has not verified the address {name}.")),
            None if settings.trust_email => {}
            None => {
                return refuse(format!(
                    "The provider does not say whether the address {name} is verified. Your administrator can have it \
                     send the claim email_verified, or set --oidc-trust-email if users cannot choose their addresses."
                ));
            }
        }
    }
    let is_missing = |required: &&RequiredClaim| !holds(&claims[&required.key], &required.value);
    if let Some(RequiredClaim { key, value }) = settings.required_claims.iter().find(is_missing) {
        return refuse(format!(
            "This site is only for accounts whose claim {key:?} is {value:?}, and {name} is not one."
        ));
    }
    let groups = items(&claims[&settings.groups_claim])
        .iter()
        .filter_map(Value::as_str)
        .map(|group| format!("{}{group}", settings.groups_prefix));
    let groups = [EVERYONE.to_owned()].into_iter().chain(groups.filter(|group| !group.starts_with(RESERVED)));
    Ok(User { name, groups: groups.collect() })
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

/// Keeps as many groups as fit in a cookie, and prefers those that some binding names. Dropping a group is safe, since
/// a group only ever adds rights.
pub fn fit(mut user: User, is_bound: impl Fn(&str) -> bool) -> User {
    user.groups.sort_by_cached_key(|group| (group != EVERYONE, !is_bound(group)));
    let mut room = ROOM_FOR_GROUPS;
    let mut bound_and_dropped = 0;
    user.groups.retain(|group| {
        let left = room.checked_sub(Value::from(group.as_str()).to_string().len() + 1);
        room = left.unwrap_or(room);
        bound_and_dropped += usize::from(left.is_none() && is_bound(group));
        left.is_some()
    });
    if bound_and_dropped > 0 {
        tracing::warn!(
            user = user.name,
            groups = bound_and_dropped,
            "some groups with a binding do not fit the cookie"
        );
    }
    user
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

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
                (Ok(User { name, groups }), Ok(expected)) => {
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
    fn of_too_many_groups_those_with_a_binding_are_kept() {
        let groups: Vec<_> = (0..1000).map(|number| format!("department-{number}")).collect();
        let user = user(&json!({"sub": "a", "groups": groups}), &settings("sub", "")).unwrap();
        let fitted = fit(user, |group| group == "department-999");
        assert_eq!(fitted.groups[..3], [EVERYONE, "department-999", "department-0"]);
        assert!(json!(fitted.groups).to_string().len() <= ROOM_FOR_GROUPS + 1);
    }
}
