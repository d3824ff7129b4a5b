//! The validation rules for a Hub, and their finding codes.

use super::trials::{self, MAX_CHOICES};
use crate::framework::codes::{IGNORED_FIELD, INVALID_NAME, INVALID_QUANTITY, INVALID_VALUE, MISSING_FIELD};
use crate::framework::field::FieldPath;
use crate::framework::finding::{Finding, add_findings, codes, quote};
use crate::framework::view::{Context, Unknown};
use crate::k8s::json::{Json, at};
use crate::k8s::names::is_subdomain;
use crate::k8s::pod_spec::{EnvVar, PodSpec};
use crate::k8s::quantity::{self, Quantity};
use crate::k8s::types::Claim;
use crate::kinds::hub::Hub;
use crate::kinds::hub::api::{Homes, HubSpec, Image, People, SharedFolder};
use crate::kinds::hub::program::{self, CODE_SERVER_SECRET, JUPYTER_SECRET, Program};
use crate::kinds::hub::servers::is_plain_folder;
use crate::workspace::lifecycle::parse_time_limit;
use crate::workspace::naming::NameRule;
use crate::workspace::pod_checks::{self, values};

codes! {
    EXPOSES_HOMES = "exposes-homes", Blocks,
        "A shared folder is the whole claim that holds the homes, so every member could read every home.",
        "home: {claim: homes}, shared: [{claim: homes, path: shared}]",
        "Give the shared folder a `subPath`, or another claim.";
    NO_SECRET = "no-secret", Warns,
        "The server has no secret of its own, so only the NetworkPolicy keeps other members out of it.",
        "server: other",
        "Check that the Hub's condition `Protected` is true.";
    ONE_NODE = "one-node", Warns,
        "A claim that every server mounts can be used on only one node at a time.",
        "home: {claim: a-read-write-once-disk}",
        "Use a claim with the access mode `ReadWriteMany`, unless the cluster has one node.";
}

const NAME: NameRule = NameRule {
    limit: 40,
    limit_reason: "the name begins those of its servers and their claims",
    needs_letter: false,
    forbids_dots: true,
    prefix: "hub",
};

pub fn validate(hub: &Hub) -> Vec<Finding> {
    let spec = &hub.spec;
    let top = FieldPath::from(["spec"]);
    let mut findings = Vec::new();
    findings.extend(NAME.check(&hub.metadata));
    findings.extend(has_members(spec));
    findings.extend(names_are_plain(top.field("members"), &spec.members));
    findings.extend(names_are_plain(top.field("staff"), &spec.staff));
    findings.extend(has_a_few_choices(spec));
    let images = || spec.images.iter().enumerate().map(|(index, image)| (top.item("images", index), image));
    let sizes = || spec.sizes.iter().enumerate().map(|(index, size)| (top.item("sizes", index), size));
    findings.extend(values::names_are_usable(images().map(|(field, it)| (field, it.name.as_str())), "image"));
    findings.extend(values::names_are_usable(sizes().map(|(field, it)| (field, it.name.as_str())), "size"));
    for (field, image) in images() {
        findings.extend(can_be_started(&field, image));
        findings.extend(leaves_the_login_alone(&field, image.env.iter().map(EnvVar)));
    }
    let base = PodSpec::of(&spec.pod_spec);
    let variables = base.first_container().into_iter().flat_map(|server| server.env());
    findings.extend(leaves_the_login_alone(&top.field("podSpec").item("containers", 0), variables));
    findings.extend(limits_are_durations(&top, &spec.idle_time, &spec.max_run_time));
    findings
        .extend(sizes().flat_map(|(field, size)| limits_are_durations(&field, &size.idle_time, &size.max_run_time)));
    findings.extend(homes_can_be_made(&spec.home));
    for (index, shared) in spec.shared.iter().enumerate() {
        findings.extend(can_be_shared(&top.item("shared", index), shared, &spec.home));
    }
    findings.extend(egress_has_addresses(spec));
    if spec.spare < 0 {
        findings
            .push(INVALID_VALUE.at(["spec", "spare"], "the number of placeholders is negative").fix("Use 0 for none"));
    }
    add_findings(&mut findings, pods_are_valid(hub));
    findings
}

fn has_members(spec: &HubSpec) -> Option<Finding> {
    if !spec.members.is_empty() || !spec.staff.is_empty() {
        return None;
    }
    let finding = MISSING_FIELD.at(["spec", "members"], "the Hub has no members");
    Some(finding.fix("List their groups or users. The group system:authenticated is everybody who can log in"))
}

/// A name that was pasted from a list with a space or a comma would match nobody.
fn names_are_plain(field: FieldPath, people: &People) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (list, names) in [("users", &people.users), ("groups", &people.groups)] {
        for (index, name) in names.iter().enumerate() {
            let plain = name.trim_matches(|letter: char| letter.is_whitespace() || ",\u{feff}".contains(letter));
            if plain != name || name.is_empty() {
                let finding = INVALID_VALUE.at(field.item(list, index), format!("{} would match nobody", quote(name)));
                let fix = if plain.is_empty() { "Remove it".to_owned() } else { format!("Write {}", quote(plain)) };
                findings.push(finding.fix(fix).non_blocking());
            }
        }
    }
    findings
}

fn has_a_few_choices(spec: &HubSpec) -> Vec<Finding> {
    let mut findings = Vec::new();
    if spec.images.is_empty() {
        let finding = MISSING_FIELD.at(["spec", "images"], "the Hub has no image to run");
        findings.push(finding.fix("Add one, with a name and an image"));
    }
    for (field, count) in [("images", spec.images.len()), ("sizes", spec.sizes.len())] {
        if count > MAX_CHOICES {
            let finding =
                INVALID_VALUE.at(["spec", field], format!("there are {count}, and at most {MAX_CHOICES} are allowed"));
            findings.push(finding.fix("Split the Hub"));
        }
    }
    findings
}

fn can_be_started(field: &FieldPath, image: &Image) -> Vec<Finding> {
    let mut findings = Vec::from_iter(values::one_of(field.field("server"), &image.server, &program::NAMES));
    if image.program() == Program::Other && findings.is_empty() {
        if image.port == 0 {
            let finding = MISSING_FIELD.at(field.field("port"), "berth does not know this server's port");
            findings.push(finding.fix("Give the one that it listens on, such as 8787 for RStudio"));
        }
        let finding =
            NO_SECRET.at(field.field("server"), "only the NetworkPolicy keeps other members out of this server");
        findings.push(finding.fix("Check that the Hub's condition Protected is true"));
    }
    if !image.home_path.is_empty() && !image.home_path.starts_with('/') {
        let finding =
            INVALID_VALUE.at(field.field("homePath"), format!("{} is not an absolute path", quote(&image.home_path)));
        findings.push(finding.fix("Write one such as \"/home/rstudio\""));
    }
    findings
}

fn leaves_the_login_alone<'a>(container: &FieldPath, variables: impl Iterator<Item = EnvVar<'a>>) -> Vec<Finding> {
    let check = |(index, variable): (usize, EnvVar)| {
        let why = match variable.name() {
            JUPYTER_SECRET | CODE_SERVER_SECRET => "berth gives each pod a secret of its own in this variable",
            "JUPYTERHUB_API_TOKEN" => "this variable makes Jupyter's images wait for a JupyterHub",
            _ => return None,
        };
        Some(INVALID_VALUE.at(container.item("env", index).field("name"), why).fix("Remove it"))
    };
    variables.enumerate().filter_map(check).collect()
}

fn limits_are_durations(field: &FieldPath, idle_time: &str, max_run_time: &str) -> Vec<Finding> {
    let limits = [("idleTime", idle_time), ("maxRunTime", max_run_time)].into_iter();
    let invalid = limits.filter(|(_, text)| !text.is_empty() && parse_time_limit(text).is_err());
    let finding =
        |(name, text)| INVALID_VALUE.at(field.field(name), format!("{} is not a duration above zero", quote(text)));
    invalid.map(|limit| finding(limit).fix("Write one such as \"30m\" or \"8h\", or \"never\"")).collect()
}

fn homes_can_be_made(homes: &Homes) -> Option<Finding> {
    let field = FieldPath::from(["spec", "home"]);
    if !homes.claim.is_empty() {
        if !is_subdomain(&homes.claim) {
            return Some(not_a_claim(field.field("claim"), &homes.claim));
        }
        let unused = [("size", homes.size.is_some()), ("storageClass", !homes.storage_class.is_empty())];
        let (name, _) = unused.into_iter().find(|(_, is_set)| *is_set)?;
        let finding = IGNORED_FIELD.at(field.field(name), "this has no effect on the folders of one claim");
        return Some(finding.fix("Remove it, or remove claim"));
    }
    let size = homes.size.as_ref()?;
    let text = size.as_str().map_or_else(|| size.to_string(), str::to_owned);
    match Quantity::of(size) {
        None => Some(
            INVALID_QUANTITY
                .at(field.field("size"), format!("{} is not a quantity", quote(&text)))
                .fix(quantity::correction(&text)),
        ),
        Some(bytes) if bytes < Quantity::whole(1 << 20) => Some(
            INVALID_VALUE
                .at(field.field("size"), format!("{} is less than 1Mi", quote(&text)))
                .fix("Give it a unit, as in \"5Gi\""),
        ),
        Some(_) => None,
    }
}

fn not_a_claim(field: FieldPath, name: &str) -> Finding {
    INVALID_NAME
        .at(field, format!("no claim can be named {}", quote(name)))
        .fix("Name a PersistentVolumeClaim in the Hub's namespace")
}

fn can_be_shared(field: &FieldPath, shared: &SharedFolder, homes: &Homes) -> Option<Finding> {
    let not_a_folder = |name, text: &str| {
        INVALID_VALUE
            .at(field.field(name), format!("{} is not a plain path", quote(text)))
            .fix("Write one such as \"shared\"")
    };
    if !is_subdomain(&shared.claim) {
        Some(not_a_claim(field.field("claim"), &shared.claim))
    } else if !is_plain_folder(shared.path.trim_matches('/')) {
        Some(not_a_folder("path", &shared.path))
    } else if !shared.sub_path.is_empty() && !is_plain_folder(&shared.sub_path) {
        Some(not_a_folder("subPath", &shared.sub_path))
    } else if shared.claim == homes.claim && shared.sub_path.is_empty() {
        let finding =
            EXPOSES_HOMES.at(field.field("claim"), "this claim holds the homes, so every member could read them all");
        Some(finding.fix("Give the shared folder a subPath, or another claim"))
    } else {
        None
    }
}

fn egress_has_addresses(spec: &HubSpec) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (rule_index, rule) in spec.egress.iter().enumerate() {
        for (index, peer) in at(rule, &["to"]).items().iter().enumerate() {
            let Some(block) = peer.get("ipBlock") else { continue };
            let cidr = at(block, &["cidr"]).text();
            if cidr.parse::<ipnet::IpNet>().is_err() {
                let field = FieldPath::from(["spec"])
                    .item("egress", rule_index)
                    .item("to", index)
                    .field("ipBlock")
                    .field("cidr");
                let finding = INVALID_VALUE.at(field, format!("{} is not a range of addresses", quote(cidr)));
                findings.push(finding.fix("Write one such as \"10.1.2.0/24\", or \"10.1.2.3/32\" for one address"));
            }
        }
    }
    findings
}

/// Checks the pods as they would be rendered, and blames each fault on the field of the Hub that it comes from.
fn pods_are_valid(hub: &Hub) -> Vec<Finding> {
    let mut findings = Vec::new();
    for trial in trials::of(hub) {
        let Some(origin) = &trial.origin else { continue };
        let found = pod_checks::check(["spec"], &trial.pod_spec()).into_iter();
        add_findings(
            &mut findings,
            found.map(|finding| Finding { field: origin.blame(&finding.field), ..finding }).collect(),
        );
    }
    findings
}

pub fn homes_stay(hub: &Hub, old: Option<&Hub>) -> Option<Finding> {
    old.filter(|old| old.spec.home != hub.spec.home)?;
    let finding = IGNORED_FIELD.at(["spec", "home"], "this applies only to members who have no home yet");
    Some(finding.fix("The others keep theirs. To grow one, edit its claim"))
}

pub fn claims_can_be_shared(hub: &Hub, cx: Context) -> Result<Vec<Finding>, Unknown> {
    let top = FieldPath::from(["spec"]);
    let shared = hub.spec.shared.iter().enumerate().map(|(index, shared)| (top.item("shared", index), &shared.claim));
    let mut findings = Vec::new();
    for (field, name) in shared.chain([(top.field("home"), &hub.spec.home.claim)]) {
        let is_for_one_node = |claim: Claim| !claim.spec.access_modes.iter().any(|mode| mode.ends_with("Many"));
        if cx.get(hub.namespace(), name)?.is_some_and(is_for_one_node) {
            let finding =
                ONE_NODE.at(field.field("claim"), format!("claim {name:?} can be used on only one node at a time"));
            findings.push(finding.fix("Use one with the access mode ReadWriteMany, unless the cluster has one node"));
        }
    }
    Ok(findings)
}
