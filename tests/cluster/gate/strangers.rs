//! A caller with no account shares no rate, connection or log with the users.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::replica::token;
use super::*;

/// Runs `test` while a stranger sends requests as fast as it can, on four connections. It stops after 20,000.
fn during_a_flood(send: impl Fn(usize) + Sync, test: impl FnOnce()) {
    struct StopOnDrop<'a>(&'a AtomicBool);
    impl Drop for StopOnDrop<'_> {
        fn drop(&mut self) {
            self.0.store(true, Ordering::Relaxed);
        }
    }
    let is_over = AtomicBool::new(false);
    let sent = AtomicUsize::new(0);
    std::thread::scope(|scope| {
        let _stop = StopOnDrop(&is_over);
        for _ in 0..4 {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) && sent.load(Ordering::Relaxed) < 20_000 {
                    send(sent.fetch_add(1, Ordering::Relaxed));
                }
            });
        }
        eventually("the flood to be under way", || sent.load(Ordering::Relaxed) > 300);
        test();
    });
}

#[test]
fn made_up_tokens_keep_no_script_out() {
    let team = Team::new();
    team.bind("edit", "ServiceAccount", "default");
    team.member();
    let replica = team.site.replica(&[]);
    let tokens = [(); 20].map(|()| token(&team.site.world.cluster, &team.ns.name, "default", Some("berth")));
    let status = |token: &str| {
        let mut script = Visitor::at(&replica, &team.site.provider, "");
        script.request("GET", &team.lab(""), &[("authorization", &format!("Bearer {token}"))]).status
    };
    // Every twentieth claims to be the script's own account, with a wrong signature.
    let made_up = |number: usize| match number % 20 {
        0 => format!("{}.{number:0>8}", tokens[0].rsplit_once('.').unwrap().0),
        _ => format!("made-up-{number}"),
    };
    let flood = |number| assert!([401, 429].contains(&status(&made_up(number))));
    during_a_flood(flood, || assert_eq!(tokens.each_ref().map(|token| status(token)), [200; 20]));
}

#[test]
fn replayed_and_made_up_returns_keep_nobody_from_logging_in_and_stay_out_of_the_log() {
    let site = Site::shared();
    let replica = site.replica(&[]);
    let home = format!("{HOME}/");
    let mut stranger = Visitor::at(&replica, &site.provider, "");
    let callback = stranger.follow_until(&home, "/callback?").unwrap();
    let returns = [
        callback.replace("code=", "code=wrong"),
        callback.replace("code=", "error=graffiti&error_description=graffiti&x="),
    ];
    let flood = |number: usize| drop(stranger.clone().step(&returns[number % 2]));
    during_a_flood(flood, || {
        for number in 0..20 {
            let mut user = Visitor::at(&replica, &site.provider, &format!("{number}@example.org"));
            assert_eq!(user.open(&home).verdict(), (200, ""));
        }
    });
    let log = replica.log();
    assert!(!log.contains("graffiti") && log.matches("login refused").count() < 20, "{log:.3000}");
}
