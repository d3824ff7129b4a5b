//! Whatever step of a login has gone stale, the user gets to the address that they asked for.

use xtask::stand_in::provider::parameters;

use super::*;

const STEPS: [&str; 4] = ["/login?to=", "/authorise?", "/callback?", "/.berth/login?"];

fn addresses(team: &Team) -> [String; 2] {
    [team.lab("lab/tree/a.ipynb?x=1&y=%2F"), team.lab(&format!("git-pull?{}", &"repo=a%2Fb&".repeat(800)[..8 << 10]))]
}

#[track_caller]
fn assert_arrives(visitor: &mut Visitor, from: &str, address: &str) {
    let page = visitor.open(from);
    assert!(page.status == 200 && page.url == address, "{:?} at {:.200}, from {from:.200}", page.verdict(), page.url);
}

#[test]
fn the_back_button_after_a_login_leads_to_the_address() {
    let team = Team::new();
    team.member();
    for address in addresses(&team) {
        for step in STEPS {
            let mut ada = Visitor::new(team.site, &team.user);
            let earlier = ada.follow_until(&address, step).unwrap();
            assert_arrives(&mut ada, &earlier, &address);
            assert_arrives(&mut ada, &earlier, &address);
        }
    }
}

#[test]
fn a_login_that_was_left_overnight_leads_to_the_address() {
    let team = Team::new();
    team.member();
    for address in addresses(&team) {
        for step in STEPS {
            let mut ada = Visitor::new(team.site, &team.user);
            let left_at = ada.follow_until(&address, step).unwrap();
            // Only the cookies of a long address last that long.
            ada.cookies.retain(|(_, name), _| name.contains("-return-"));
            assert_arrives(&mut ada, &left_at, &address);
        }
    }
}

#[test]
fn twenty_restored_tabs_each_get_to_their_own_address() {
    let team = Team::new();
    team.member();
    let addresses: Vec<_> = (0..20).map(|tab| team.lab(&format!("tab-{tab}?{}", "q".repeat(tab * 60)))).collect();
    // Tabs that load at the same time do not send the cookies that the others have been given.
    for at_the_same_time in [true, false] {
        let mut ada = Visitor::new(team.site, &team.user);
        let mut at_the_provider = Vec::new();
        for address in &addresses {
            let mut tab = if at_the_same_time { Visitor::new(team.site, &team.user) } else { ada.clone() };
            at_the_provider.push(tab.follow_until(address, "/authorise?").unwrap());
            if !at_the_same_time {
                ada.cookies.clear();
            }
            ada.cookies.extend(tab.cookies);
        }
        for (url, address) in at_the_provider.iter().zip(&addresses) {
            assert_arrives(&mut ada, url, address);
        }
    }
}

#[test]
fn a_browser_that_refuses_cookies_is_told_so_and_does_not_loop() {
    let team = Team::new();
    for host in [DOMAIN.to_owned(), format!("{}.{DOMAIN}", team.ns.name)] {
        let mut ada = Visitor::new(team.site, &team.user);
        ada.blocked_host = Some(host);
        assert_has(&ada.open(&team.lab("")).body, "allows cookies");
    }
}

#[test]
fn a_refusal_offers_to_log_in_as_somebody_else_and_then_leads_to_the_address() {
    let team = Team::new();
    team.member();
    for address in addresses(&team) {
        for (is_verified, code) in [(true, "not-allowed"), (false, "login-failed")] {
            let mut browser = Visitor::new(team.site, &format!("bo@{}.example.org", team.ns.name));
            browser.claims["email_verified"] = is_verified.into();
            let page = browser.open(&address);
            assert_eq!(page.verdict(), (403, code));
            let mut cookies_of_bo = browser.clone();

            let url = browser.follow_until(&page.link("Log in as somebody else"), "/authorise?").unwrap();
            assert_eq!(parameters(&url)["prompt"], "login");
            browser.claims = json!({"email": team.user, "email_verified": true});
            assert_arrives(&mut browser, &url, &address);
            assert_eq!(cookies_of_bo.fetch(&address).status, 401, "the previous user is logged out");
        }
    }
}

#[test]
fn start_on_a_page_whose_session_has_ended_leads_through_a_login_to_that_page() {
    let team = Team::new();
    let mut ada = team.member();
    team.ns.patch("Notebook", "lab", annotated(STOPPED, "now"));
    for address in addresses(&team).into_iter().chain([format!("{HOME}/")]) {
        let start = ada.await_page(&address, |page| page.button("Start lab").is_some()).button("Start lab").unwrap();
        ada.cookies.clear();
        let next = ada.press(&start).location().to_owned();
        let page = ada.open(&next);
        assert!(
            page.url.split("?changed=").next() == Some(&address) && page.button("Start lab").is_some(),
            "{:?} at {:.200}",
            page.verdict(),
            page.url
        );
    }
}
