//! Which answers get the notice's script, and what the notice says.

use xtask::stand_in::pod::PAGE;

use super::*;

fn notice(team: &Team, visitor: &mut Visitor) -> Value {
    let url = format!("{}/.berth/notice?at=/notebook/{}/lab/&age=0&last=", team.origin(), team.ns.name);
    serde_json::from_str(&visitor.fetch(&url).body).unwrap()
}

#[test]
fn only_a_top_level_page_gets_the_script_and_a_setting_turns_that_off() {
    let team = Team::new();
    let mut ada = team.member();
    let page = ada.step(&team.lab("page"));
    assert_eq!(page.body, format!("{PAGE}<script src=\"/.berth/notice.js\" async></script>"));
    assert_eq!(page.header("content-length"), Some(&*page.body.len().to_string()));
    assert_eq!(ada.step(&team.lab("attachment")).body, PAGE);
    assert_eq!(ada.fetch(&team.lab("page")).body, PAGE);
    assert_eq!(ada.request("GET", &team.lab("page"), &[("sec-fetch-dest", "iframe")]).body, PAGE);

    let replica = team.site.replica(&["--gate-notice=false"]);
    ada.gate = replica.url.clone();
    assert_eq!(ada.step(&team.lab("page")).body, PAGE);
}

#[test]
fn asking_for_the_notice_is_no_activity_so_an_idle_stop_is_announced_and_happens() {
    let team = Team::new();
    let mut ada = team.member();
    assert_eq!(notice(&team, &mut ada), Value::Null);
    team.ns.patch("Notebook", "lab", annotated("berth.dev/idle-time", "8s"));
    eventually("the warning", || notice(&team, &mut ada)["link"]["text"] == "Keep it running");
    eventually("the stop", || notice(&team, &mut ada)["title"] == "This server was stopped");

    let mut stranger = Visitor::new(team.site, "bo@example.org");
    stranger.open(&team.lab(""));
    assert_eq!(notice(&team, &mut stranger)["id"], "blocked-not-allowed");
}
