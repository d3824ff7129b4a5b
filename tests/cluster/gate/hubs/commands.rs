//! The commands for Hubs.

use xtask::testbed::{Scratch, berth_command};

use super::*;
use crate::harness::BINARY;

#[derive(Debug)]
struct Output {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Class {
    fn berth(&self, line: &str) -> Output {
        let mut command = berth_command(BINARY.as_ref());
        command.env("KUBECONFIG", self.site.world.cluster.kubeconfig(ADMIN));
        let output = command.args(line.split(' ')).args(["-n", &self.ns.name]).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Output { code: output.status.code().unwrap(), stdout, stderr }
    }

    /// Creates a claim as KubeSpawner does.
    fn old_claim(&self, name: &str, user: &str) {
        let metadata =
            json!({"labels": {"component": "singleuser-storage"}, "annotations": {"hub.jupyter.org/username": user}});
        let spec = json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}});
        self.ns.create("PersistentVolumeClaim", name, json!({"metadata": metadata, "spec": spec}));
    }
}

#[test]
fn the_import_of_claims_leaves_out_whatever_it_would_have_to_guess() {
    let class = Class::new(json!({}));
    for (claim, user) in
        [("claim-one", "ada.l"), ("claim-bo", "bo"), ("claim-bo-gpu", "bo"), ("claim-di", "di"), ("claim-no", "no")]
    {
        class.old_claim(claim, user);
    }
    class.start(&mut class.student("di@example.org"));
    let first = class.berth("import jupyterhub --suffix @example.org");
    assert_eq!((first.code, first.stdout.matches("kind: UserServer").count()), (1, 2), "{first:?}");
    assert_has(&first.stderr, r#"left out: "bo" has claim "claim-bo" and claim "claim-bo-gpu". Choose one"#);
    assert_has(&first.stderr, r#"left out: "di@example.org" is already bound"#);
    assert!(class.ns.apply(&first.stdout).succeeded);

    let second = class.berth("import jupyterhub --suffix @example.org --ignore claim-bo-gpu,claim-di");
    assert_eq!((second.code, second.stdout.matches("kind: UserServer").count()), (0, 1), "{second:?}");
    assert_has(&second.stdout, "claim: claim-bo\n");
    class.assistant().await_text(&format!("{HOME}/staff/{}/stats", class.ns.name), "ada.l@example.org");
    let server = class.start(&mut class.student("Ada.L@example.org"));
    assert_eq!(server.pod()["spec"]["volumes"][0]["persistentVolumeClaim"]["claimName"], "claim-one");
}

#[test]
fn the_import_of_folders_reports_one_that_matches_nobody_or_two() {
    let class = Class::new(json!({"home": {"claim": "homes"}}));
    crate::harness::kubeflow::claim(&class.ns, "homes", &["ReadWriteMany"]);
    let dir = Scratch::new().unwrap();
    let users =
        json!([{"name": "ada"}, {"name": "b.o"}, {"name": "c.y"}, {"name": "c-2ey"}, {"name": "never"}]).to_string();
    // PowerShell's redirection saves UTF-16.
    let users: Vec<_> = format!("\u{feff}{users}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files =
        [dir.write("users", users).unwrap(), dir.write("folders", "ada\r\nb-2eo\r\nc-2ey\r\nghost\r\n").unwrap()];
    let line =
        format!("import jupyterhub --under home --users {} --folders {}", files[0].display(), files[1].display());
    let output = class.berth(&line);
    assert_eq!((output.code, output.stdout.matches("kind: UserServer").count()), (1, 2), "{output:?}");
    assert_has(&output.stdout, "subPath: home/b-2eo");
    assert_has(&output.stderr, r#"folder "c-2ey" could be that of "c-2ey" or "c.y""#);
    assert_has(&output.stderr, r#"folder "ghost" matches no user"#);
    assert_eq!(class.berth(&format!("{line} --scheme escape --ignore ghost")).code, 0);
}

#[test]
fn usage_adds_up_by_user_hub_and_size_and_names_stay_text() {
    let class = Class::new(json!({}));
    for (index, name) in ["=cmd|' /C calc'!A0", "007", "Émile, \"E\""].into_iter().enumerate() {
        let server = format!("s{index}");
        class.ns.create("UserServer", &server, json!({"spec": {"hub": "stats", "owner": {"name": name}}}));
        class.ns.reason("UserServer", &server, "Stopped");
        let used = |month, size| json!({"month": month, "size": size, "seconds": 7200, "milliCpuSeconds": 3_600_000, "mebibyteSeconds": 7200 * 2048});
        let usage = json!([used("2030-01", "small"), used("2030-01", "gpu"), used("2030-02", "small")]);
        class.ns.patch("UserServer", &format!("{server}/status"), json!({"status": {"usage": usage}}));
    }
    assert_eq!(
        class.berth("usage --month 2030-01 -o csv").stdout,
        "\u{feff}month,user,hours,cpuHours,memoryGibHours,acceleratorHours\n2030-01,'007,4.0,2.0,8.0,0.0\n\
         2030-01,'=cmd|' /C calc'!A0,4.0,2.0,8.0,0.0\n2030-01,\"Émile, \"\"E\"\"\",4.0,2.0,8.0,0.0\n"
    );
    let by_hub: Value = serde_json::from_str(&class.berth("usage --by hub -o json").stdout).unwrap();
    assert_eq!((&by_hub[0]["hours"], &by_hub[1]["cpuHours"]), (&json!(12.0), &json!(3.0)));
    assert_eq!(class.berth("usage --by size").stdout.lines().count(), 4);
    assert_has(&class.berth("usage --month January").stderr, "expected a month such as 2030-01");
}

#[test]
fn the_usual_commands_work_and_stop_takes_several_a_selector_or_all() {
    let class = Class::new(json!({}));
    let servers = ["a@x.org", "b@x.org", "c@x.org"].map(|name| class.run(&mut class.student(name)));
    class.ns.create("Notebook", "lab", notebook(json!({})));
    let status = class.berth("status").stdout;
    assert!(status.contains(&servers[0].url) && status.contains(&class.link("")), "{status}");

    assert_eq!(class.berth(&format!("stop userserver/{} userserver/absent", servers[0].name)).code, 2);
    let two = class.berth(&format!("stop userserver/{} userserver/{} --wait", servers[0].name, servers[1].name));
    assert_eq!(two.stdout.matches(" stopped\n").count(), 2, "{two:?}");
    assert_eq!(class.berth("stop -l berth.dev/hub=stats").stdout, format!("userserver/{} stopped\n", servers[2].name));
    assert_eq!(class.berth("stop --all").stdout, "notebook/lab stopped\n");
    assert_eq!(class.berth(&format!("start userserver/{}", servers[0].name)).code, 0);
    servers[0].pod();

    class.ns.delete("UserServer", &servers[1].name);
    let homes: Value = serde_json::from_str(&class.berth("homes -o json").stdout).unwrap();
    assert_eq!(
        (&homes[0]["server"], &homes[1]["owner"], &homes[1]["server"]),
        (&json!(servers[0].name), &json!("b@x.org"), &json!(""))
    );
}
