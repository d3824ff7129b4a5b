//! The pages in Chromium, for what only a browser shows: clicks, focus, fragments and scripts.

use std::ops::Deref;
use std::time::Duration;

use xtask::browser::Browser;
use xtask::stand_in::provider::Signature;
use xtask::testbed::free_port;

use super::*;

const DOUBLE_CLICK: Duration = Duration::from_millis(300);

/// A browser that is logged in at a replica of its own, which it reaches over plain HTTP.
pub(super) struct Tab {
    browser: Browser,
    pub home: String,
    _replica: Replica,
}

impl Deref for Tab {
    type Target = Browser;

    fn deref(&self) -> &Browser {
        &self.browser
    }
}

impl Tab {
    pub fn of(team: &Team) -> Self {
        Self::logged_in(team.site, &json!({"email": team.user, "email_verified": true}))
    }

    pub fn logged_in(site: &Site, claims: &Value) -> Self {
        let port = free_port().unwrap();
        let home = format!("http://berth.localhost:{port}");
        let flags = [
            &format!("--gate-domain={home}"),
            &format!("--gate-addr=127.0.0.1:{port}"),
            "--gate-contact=help@example.org",
        ];
        let tab = Self { _replica: site.replica(&flags), browser: Browser::start().unwrap(), home };
        tab.open(&tab.home).unwrap();
        tab.open(&site.provider.authorise(&tab.url().unwrap(), claims, Signature::Good).unwrap()).unwrap();
        tab
    }

    /// Returns a URL of the site's own replica as this browser has to ask for it.
    pub fn local(&self, url: &str) -> String {
        url.replacen("https", "http", 1).replacen(DOMAIN, self.home.trim_start_matches("http://"), 1)
    }

    fn is_true(&self, expression: &str) -> bool {
        self.evaluate(&format!("return {expression}"), &[]).unwrap() == true
    }
}

#[test]
fn no_second_click_of_a_double_click_does_harm_and_the_list_keeps_its_place() {
    let team = Team::new();
    (0..20).for_each(|number| drop(team.ns.create("Notebook", &format!("a{number:02}"), notebook(json!({})))));
    let stopped =
        || team.ns.list("Notebook").iter().filter(|it| it["metadata"]["annotations"][STOPPED].is_string()).count();
    let ada = Tab::of(&team);
    ada.await_page(&ada.home, "unless it is used").unwrap();

    ada.double_click("[aria-label='Stop lab']", DOUBLE_CLICK).unwrap();
    ada.await_text("main", "Running programs end, and anything that is not saved is lost. Files on its disk stay.")
        .unwrap();
    ada.save_pictures("question").unwrap();
    assert_eq!(stopped(), 0);

    eventually("the button to take clicks", || ada.is_true("document.getAnimations().length == 0"));
    ada.double_click("[aria-label='Stop lab']", DOUBLE_CLICK).unwrap();
    ada.await_text("li:target", "Stopping").unwrap();
    assert!(
        ada.is_true("scrollY > 500 && document.querySelector(':target').getBoundingClientRect().bottom < innerHeight")
    );
    team.remove_pod();
    ada.await_text("li:target", &format!("It was stopped by {}, less than a minute ago.", team.user)).unwrap();
    assert!(team.is_stopped() && stopped() == 1);

    // With the page's clock held in its first moment, even a click right on a button does nothing.
    ada.devtools("Animation.enable", json!({})).unwrap();
    ada.devtools("Animation.setPlaybackRate", json!({"playbackRate": 0})).unwrap();
    ada.open(&ada.local(&team.page())).unwrap();
    ada.double_click("[aria-label='Start lab']", DOUBLE_CLICK).unwrap();
    assert!(team.is_stopped() && ada.url().unwrap() == ada.local(&team.page()));
    ada.devtools("Animation.setPlaybackRate", json!({"playbackRate": 1})).unwrap();
    ada.click("[aria-label='Start lab']").unwrap();
    eventually("the start", || !team.is_stopped());
}

#[test]
fn a_double_tap_on_keep_running_keeps_it_and_says_until_when() {
    let team = Team::new();
    team.add_viewers();
    let ada = Tab::of(&team);
    ada.await_page(&ada.local(&team.page()), "unless it is used").unwrap();
    eventually("the button to take clicks", || ada.is_true("document.getAnimations().length == 0"));
    ada.double_click("[aria-label='Keep running lab']", DOUBLE_CLICK).unwrap();
    ada.await_text("main", "It is kept running until").unwrap();
    assert!(!team.is_stopped() && !ada.text("time.clock").unwrap().contains("UTC"));
    ada.save_pictures("running").unwrap();
    ada.open(&ada.home).unwrap();
    ada.save_pictures("list").unwrap();
}

#[test]
fn a_start_shows_its_steps_keeps_the_focus_and_goes_on_to_the_fragment() {
    let team = Team::new();
    team.stop();
    let ada = Tab::of(&team);
    let url = ada.local(&team.lab("page#scalars"));
    ada.open(&url).unwrap();
    ada.await_text("h1", "lab is stopped").unwrap();
    ada.save_pictures("stopped").unwrap();
    ada.type_in(":focus", "\n").unwrap();
    ada.await_text("[aria-current=step]", "Finding a machine").unwrap();
    ada.evaluate("document.querySelector('[aria-label=\"Stop lab\"]').focus()", &[]).unwrap();

    team.ns.wait("StatefulSet", "lab", |set| set["spec"]["replicas"] == 1);
    let address = pod::free_address().unwrap();
    let creating = json!([{"name": "server", "image": "lab:1", "imageID": "", "ready": false, "restartCount": 0,
        "state": {"waiting": {"reason": "ContainerCreating"}}}]);
    let conditions = json!([{"type": "PodReadyToStartContainers", "status": "True"}]);
    let status = json!({"phase": "Pending", "conditions": conditions, "containerStatuses": creating});
    pod_of(&team.ns, "StatefulSet", "lab", Some("node"), merged(running_at(address), status));
    ada.await_text("[aria-current=step]", "Fetching the software").unwrap();
    assert!(ada.is_true("document.activeElement.ariaLabel == 'Stop lab'"));
    ada.save_pictures("starting").unwrap();

    let _server = pod::serve([SocketAddr::from((address, 8888))]).unwrap();
    ada.await_text("h1", "The editor").unwrap();
    assert_eq!(ada.url().unwrap(), url);
}

#[test]
fn the_notice_tells_of_a_login_that_has_ended_and_of_a_stop() {
    let team = Team::new();
    let ada = Tab::of(&team);
    ada.await_page(&ada.local(&team.lab("page")), "The editor").unwrap();
    assert!(ada.is_true("!document.querySelector('berth-notice')"));

    ada.devtools("Network.clearBrowserCookies", json!({})).unwrap();
    ada.await_notice("Your login has ended").unwrap();
    let link = ada.evaluate("return document.querySelector('berth-notice').shadowRoot.querySelector('a').href", &[]);
    ada.in_another_tab(|| {
        ada.open(link?.as_str().unwrap())?;
        let claims = json!({"email": team.user, "email_verified": true});
        ada.open(&team.site.provider.authorise(&ada.url()?, &claims, Signature::Good)?)?;
        ada.await_text("h1", "You are logged in again")
    })
    .unwrap();
    ada.await_notice("You can go on").unwrap();
    ada.evaluate("document.querySelector('berth-notice').shadowRoot.querySelector('button').click()", &[]).unwrap();
    assert!(ada.is_true("!document.querySelector('berth-notice')"));

    let by = json!({"metadata": {"annotations": {STOPPED: "now", "berth.dev/stopped-by": "<i>bo</i>"}}});
    team.stop_with(by);
    ada.await_notice("It was stopped by <i>bo</i>. Leave this tab open.").unwrap();
}
