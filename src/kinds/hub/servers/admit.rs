//! The validation rules for a UserServer, and their finding codes.

use super::home;
use crate::framework::codes::{DUPLICATE, IMMUTABLE, INVALID_NAME, INVALID_VALUE, MISSING_FIELD, MISSING_REFERENCE};
use crate::framework::finding::{Finding, codes, quote};
use crate::framework::kind::Checks;
use crate::framework::view::{Context, Unknown};
use crate::k8s::names::{is_label, is_subdomain};
use crate::k8s::resource::CLAIM;
use crate::kinds::hub::api::{Home, HubSpec, Image, Size};
use crate::kinds::hub::{Choice, Hub, UserServer};
use crate::workspace::lifecycle;
use crate::workspace::naming::NameRule;
use crate::workspace::pod_checks::references::warn_if_missing;

codes! {
    HOME_TAKEN = "home-taken", Denies,
        "A UserServer's home is another user's, holds another user's, or is shared with all members.",
        "home: {claim: claim-of-somebody-else}",
        "To give a home to another user, change `owner` in the UserServer that has it.";
}

const NAME: NameRule = NameRule {
    limit: 63,
    limit_reason: "the name becomes a label",
    needs_letter: false,
    forbids_dots: true,
    prefix: "server",
};
const MAX_FOLDER_BYTES: usize = 512;

/// Whether a relative path has only one spelling, so that two different paths are two different folders.
pub fn is_plain_folder(path: &str) -> bool {
    path.len() <= MAX_FOLDER_BYTES && path.split('/').all(|segment| !["", ".", ".."].contains(&segment))
}

pub fn validate(server: &UserServer) -> Vec<Finding> {
    let spec = &server.spec;
    let mut findings = Vec::from_iter(NAME.check(&server.metadata));
    if !is_label(&spec.hub) {
        let finding = match spec.hub.as_str() {
            "" => MISSING_FIELD.at(["spec", "hub"], "the UserServer belongs to no Hub"),
            name => INVALID_NAME.at(["spec", "hub"], format!("no Hub can be named {}", quote(name))),
        };
        findings.push(finding.fix("Name a Hub in the same namespace"));
    }
    if spec.owner.name.is_empty() {
        let finding = MISSING_FIELD.at(["spec", "owner", "name"], "the UserServer has no owner");
        findings.push(finding.fix("Give the name with which the user logs in"));
    }
    findings.extend(has_a_home(&spec.home).filter(|_| !spec.hub.is_empty()));
    findings.extend(lifecycle::admit::validate(&server.metadata));
    findings
}

fn has_a_home(home: &Home) -> Option<Finding> {
    if home.claim.is_empty() {
        let finding = MISSING_FIELD
            .at(["spec", "home", "claim"], "there is no home, and berth chooses one only from a Hub that exists");
        Some(finding.fix("Create the Hub first, or name a claim"))
    } else if !is_subdomain(&home.claim) {
        let finding =
            INVALID_NAME.at(["spec", "home", "claim"], format!("no claim can be named {}", quote(&home.claim)));
        Some(finding.fix("Name a PersistentVolumeClaim in the same namespace"))
    } else if !home.sub_path.is_empty() && !is_plain_folder(&home.sub_path) {
        let finding = INVALID_VALUE
            .at(["spec", "home", "subPath"], format!("{} is not a plain relative path", quote(&home.sub_path)));
        Some(finding.fix("Leave out any . or .., and slashes at its ends"))
    } else {
        None
    }
}

pub fn validate_change(server: &UserServer, old: Option<&UserServer>, cx: Context) -> Checks {
    let mut checks = Checks::default();
    checks.add(old.and_then(|old| keeps_its_hub_and_home(server, old)));
    if old.is_none_or(|old| old.spec.owner != server.spec.owner || old.spec.home != server.spec.home) {
        checks.attempt(is_its_owners_only_one(server, cx));
        checks.attempt(has_its_home_to_itself(server, cx));
    }
    let Some(hub) = checks.known(server.stored_hub(cx)) else { return checks };
    let Some(hub) = hub.map(|hub| hub.read::<Hub>().spec) else {
        let finding = MISSING_REFERENCE.at(["spec", "hub"], format!("Hub {} does not exist", quote(&server.spec.hub)));
        checks.add(old.is_none().then(|| finding.fix("The server can start when it does")));
        return checks;
    };
    checks.add(is_offered::<Image>(&hub, &server.spec.image, old.map(|old| &old.spec.image)));
    checks.add(is_offered::<Size>(&hub, &server.spec.size, old.map(|old| &old.spec.size)));
    if old.is_none() {
        checks.add(is_not_shared(&server.spec.home, &hub));
        if home::claim(server, &hub).is_none() && is_subdomain(&server.spec.home.claim) {
            let field = ["spec", "home", "claim"];
            checks.add(warn_if_missing(field, &CLAIM, server.namespace(), &server.spec.home.claim, cx));
        }
    }
    checks
}

fn keeps_its_hub_and_home(server: &UserServer, old: &UserServer) -> Option<Finding> {
    let finding = if server.spec.hub != old.spec.hub {
        IMMUTABLE.at(["spec", "hub"], "a UserServer cannot move to another Hub")
    } else if server.spec.home != old.spec.home && !old.spec.home.claim.is_empty() {
        IMMUTABLE.at(["spec", "home"], format!("the home is {}, and cannot be changed", old.spec.home))
    } else {
        return None;
    };
    Some(finding.fix("Delete the UserServer, which keeps its files, and create another"))
}

fn is_its_owners_only_one(server: &UserServer, cx: Context) -> Result<Option<Finding>, Unknown> {
    let all = cx.tagged::<UserServer>(server.namespace(), &home::owner_tag(&server.spec))?;
    Ok(all.iter().find(|other| other.name() != server.name()).map(|other| {
        let finding =
            DUPLICATE.at(["spec", "owner"], format!("this user has UserServer {:?} in this Hub already", other.name()));
        finding.fix("Delete that first, which keeps its files")
    }))
}

fn has_its_home_to_itself(server: &UserServer, cx: Context) -> Result<Option<Finding>, Unknown> {
    Ok(home::rival(server, cx)?.filter(|_| !server.spec.home.claim.is_empty()).map(|other| {
        let message = format!(
            "{} is the home of {}, in UserServer {:?}",
            other.spec.home,
            quote(&other.spec.owner.name),
            other.name()
        );
        HOME_TAKEN.at(["spec", "home"], message).fix("To give it to another user, change the owner there")
    }))
}

fn is_not_shared(home: &Home, hub: &HubSpec) -> Option<Finding> {
    let within = |outer: &str, inner: &str| std::path::Path::new(inner).starts_with(outer);
    let mut shared = hub.shared.iter().filter(|shared| shared.claim == home.claim);
    let why = if shared.any(|it| within(&it.sub_path, &home.sub_path) || within(&home.sub_path, &it.sub_path)) {
        "overlaps a folder that the Hub shares with all members"
    } else if !home.claim.is_empty() && home.claim == hub.home.claim && home.sub_path.is_empty() {
        "holds the homes of all members"
    } else {
        return None;
    };
    Some(HOME_TAKEN.at(["spec", "home"], format!("{home} {why}")).fix("Give it a subPath of its own"))
}

/// A choice that has gone is left alone in an update. In a new UserServer it only warns, since that may be restored.
fn is_offered<C: Choice>(hub: &HubSpec, name: &str, old: Option<&String>) -> Option<Finding> {
    if name.is_empty() || old.is_some_and(|old| old == name) || C::named(hub, name).is_some() {
        return None;
    }
    let names = || C::all(hub).iter().map(C::name);
    let finding = INVALID_VALUE.at(["spec", C::FIELD], format!("the Hub has no {} named {}", C::FIELD, quote(name)));
    let finding = finding.suggest(name, names(), format!("Use one of {}", names().collect::<Vec<_>>().join(", ")));
    Some(if old.is_some() { finding } else { finding.warning() })
}
