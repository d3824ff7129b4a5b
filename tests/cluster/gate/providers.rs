//! What real providers send, and how an administrator learns which name and groups arrived.

use xtask::stand_in::provider::{TOKEN_RESPONSE, USER_INFO};

use super::*;

/// Returns somebody who has no role, but whose provider could name the group that has one.
fn outsider(team: &Team) -> (Visitor, String) {
    let group = format!("staff-of-{}", team.ns.name);
    team.bind("edit", "Group", &group);
    (Visitor::new(team.site, &format!("bo@{}.example.org", team.ns.name)), group)
}

#[test]
fn an_address_and_groups_that_are_only_at_user_info_count() {
    let team = Team::new();
    let (mut bo, group) = outsider(&team);
    bo.claims = json!({USER_INFO: merged(bo.claims.clone(), json!({"groups": [group]}))});
    let mut impostor = bo.clone();
    assert_eq!(bo.open(&format!("{HOME}/")).status, 200);
    bo.await_status(&team.lab(""), 200);

    impostor.claims[USER_INFO]["sub"] = "somebody else".into();
    assert_has(&impostor.open(&team.lab("")).body, "UserInfo is about another account");
}

#[test]
fn a_user_info_that_fails_stops_only_a_login_that_has_no_name_without_it() {
    let team = Team::new();
    let (mut bo, _) = outsider(&team);
    bo.claims[USER_INFO] = false.into();
    let mut nameless = bo.clone();
    assert_has(&bo.open(&team.lab("")).body, "No groups came, since the provider's UserInfo failed.");
    nameless.claims["email"] = Value::Null;
    let page = nameless.open(&team.lab(""));
    assert_eq!(page.verdict(), (424, "provider-down"));
    nameless.claims = json!({"email": team.user, "email_verified": true});
    nameless.await_status(&page.link("Try again"), 200);
}

#[test]
fn a_field_that_the_gate_does_not_use_stops_no_login() {
    for odd in [
        json!({TOKEN_RESPONSE: {"expires_in": "300", "scope": ["openid"], "refresh_token": 7}}),
        json!({"amr": "pwd"}),
        json!({"updated_at": "yesterday", "address": "Main Street", "auth_time": "1", "acr": 1, "locale": [], "sub": 7}),
    ] {
        let mut ada = Visitor::new(Site::shared(), "ada@example.org");
        ada.claims = merged(ada.claims, odd.clone());
        assert_eq!(ada.open(&format!("{HOME}/")).verdict(), (200, ""), "{odd}");
    }
}

#[test]
fn groups_may_be_in_a_nested_claim() {
    let team = Team::new();
    let (mut bo, group) = outsider(&team);
    let replica = team.site.replica(&["--oidc-groups-claim=realm_access.roles"]);
    bo.gate = replica.url.clone();
    bo.claims["realm_access"] = json!({"roles": [group]});
    assert_eq!(bo.open(&team.lab("")).status, 200);
}

#[test]
fn the_page_and_the_log_say_which_name_and_groups_came() {
    let team = Team::new();
    let (bo, _) = outsider(&team);
    let user = bo.claims["email"].as_str().unwrap();
    let is_logged = |message: &str, words: &str| {
        let entry = format!(r#""message":"{message}","user":"{user}""#);
        team.site.gate.log().lines().any(|line| line.contains(&entry) && line.contains(words))
    };
    for (claims, words) in [
        (json!({}), "The provider sent no groups."),
        (json!({"groups": ["/physics", "staff"]}), "The provider sent the groups /physics, staff."),
        (json!({"_claim_names": {"groups": "src1"}}), "The provider withheld the groups"),
    ] {
        let mut bo = bo.clone();
        bo.claims = merged(bo.claims, claims);
        let mut unverified = bo.clone();
        for url in [team.lab(""), format!("{HOME}/")] {
            let page = bo.open(&url).body;
            assert!(page.contains(user) && page.contains(words), "{page}");
        }
        unverified.claims["email_verified"] = false.into();
        unverified.open(&team.lab(""));
        assert!(is_logged("login", words) && is_logged("login refused", words), "{words}");
    }
}

#[test]
fn a_reload_gets_in_once_one_of_very_many_groups_has_a_role() {
    let team = Team::new();
    let groups: Vec<_> =
        (0..120).map(|number| format!("{}-faculty-of-science-course-{number}", team.ns.name)).collect();
    let mut bo = Visitor::new(team.site, "bo@example.org");
    bo.claims["groups"] = json!(groups);
    assert_eq!(bo.open(&team.lab("")).verdict(), (403, "not-allowed"));
    assert_eq!(bo.open(&team.lab("")).verdict(), (403, "not-allowed"));
    team.bind("edit", "Group", &groups[119]);
    bo.await_status(&team.lab(""), 200);
}

#[test]
fn every_request_to_the_provider_names_the_program() {
    let site = Site::shared();
    Visitor::new(site, "ada@example.org").open(&format!("{HOME}/"));
    let mut requests = site.provider.requests();
    // Other tests send Chromium there.
    requests.retain(|(_, agent)| !agent.contains("Chrome"));
    assert!(!requests.is_empty() && requests.iter().all(|(_, agent)| agent.starts_with("berth/")), "{requests:?}");
}

#[test]
fn a_page_that_sends_no_referrer_can_post_to_its_own_workspace() {
    let team = Team::new();
    let headers = [("origin", "null"), ("sec-fetch-site", "same-origin")];
    assert_eq!(team.member().request("POST", &team.lab("form"), &headers).status, 200);
}
