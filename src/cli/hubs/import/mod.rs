//! `berth import jupyterhub`: prints a stopped UserServer for each home that a JupyterHub has left. It changes nothing
//! and never guesses. Whatever could be read in two ways is reported, and left out.

mod folders;
mod lists;
mod slugs;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use serde_json::{Value, json};

use self::slugs::Scheme;
use super::list;
use crate::cli::{Access, counted, note, print_documents};
use crate::framework::finding::quote;
use crate::k8s::types::Claim;
use crate::kinds::hub::api::{Home, Owner};
use crate::kinds::hub::{ANY_CASE, Hub, USER_SERVER, UserServer};

const USER_NAME: &str = "hub.jupyter.org/username";

#[derive(clap::Args)]
pub struct Options {
    /// What to import from
    #[arg(value_parser = ["jupyterhub"])]
    source: String,
    #[command(flatten)]
    access: Access,
    /// The Hub that gets the homes [default: the namespace's only one]
    #[arg(long, value_name = "NAME")]
    hub: Option<String>,
    /// What goes before each of JupyterHub's names, such as the gate's --oidc-username-prefix
    #[arg(long, default_value = "", hide_default_value = true)]
    prefix: String,
    /// What goes after each name, such as @example.org
    #[arg(long, default_value = "", hide_default_value = true)]
    suffix: String,
    /// Claims or folders to pass over, as when a user has two
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    ignore: Vec<String>,
    /// For homes on one claim: the answer of JupyterHub's /hub/api/users, or a name on each line
    #[arg(long, value_name = "FILE", requires = "folders", help_heading = "Folders")]
    users: Option<PathBuf>,
    /// The folders on that claim, one on each line, as ls prints them
    #[arg(long, value_name = "FILE", requires = "users", help_heading = "Folders")]
    folders: Option<PathBuf>,
    /// The claim that has the folders [default: the Hub's home.claim]
    #[arg(long, value_name = "NAME", requires = "users", help_heading = "Folders")]
    claim: Option<String>,
    /// The folder on that claim that holds the homes [default: its top]
    #[arg(long, value_name = "PATH", requires = "users", help_heading = "Folders")]
    under: Option<String>,
    /// How KubeSpawner named the folders [default: either]
    #[arg(long, value_enum, requires = "users", help_heading = "Folders")]
    scheme: Option<Scheme>,
}

/// What JupyterHub has left.
#[derive(Default)]
struct Found {
    /// The homes, by JupyterHub's name for their user.
    homes: BTreeMap<String, Vec<Home>>,
    problems: Vec<String>,
}

pub async fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let listed = options.users.as_deref().zip(options.folders.as_deref());
    let listed =
        listed.map(|(users, folders)| anyhow::Ok((lists::users(users)?, lists::folders(folders)?))).transpose()?;
    let client = options.access.connect().await?;
    let namespace = options.access.namespace(&client);
    let hub = choose_hub(list(&client, namespace).await?, options.hub.as_deref(), namespace)?;
    let claims: Vec<Claim> = list(&client, namespace).await?;

    let mut found = Found::default();
    find_claims(&claims, options, &mut found);
    if let Some((users, mut folders)) = listed {
        let claim = options.claim.as_ref().unwrap_or(&hub.spec.home.claim);
        ensure!(!claim.is_empty(), "the Hub has no home.claim, so name the claim that has the folders with --claim");
        ensure!(
            claims.iter().any(|it| it.metadata.name == *claim),
            "there is no claim {claim:?} in namespace {namespace}"
        );
        let under = options.under.as_deref().unwrap_or_default().trim_matches('/');
        let home = |folder: &str| Home::new(claim, format!("{under}/{folder}").trim_start_matches('/'));
        folders.retain(|folder| !options.ignore.contains(folder));
        folders::find(&users, &folders, options.scheme, home, &mut found);
    }
    if found.homes.is_empty() && found.problems.is_empty() {
        bail!(
            "no claim in namespace {namespace} is a home of JupyterHub's. For folders on one claim, give --users and --folders"
        );
    }

    let total = found.homes.len();
    let servers: Vec<UserServer> = list(&client, namespace).await?;
    let new = new_servers(&hub, &servers, options, &mut found);
    found.problems.iter().for_each(|problem| note(&format!("left out: {problem}")));
    note(&format!(
        "{} of {} to import, {}",
        new.len(),
        counted(total, "user"),
        counted(found.problems.len(), "problem")
    ));
    print_documents(new);
    Ok(if found.problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn choose_hub(mut hubs: Vec<Hub>, name: Option<&str>, namespace: &str) -> anyhow::Result<Hub> {
    let names = hubs.iter().map(Hub::name).collect::<Vec<_>>().join(", ");
    ensure!(
        !hubs.is_empty(),
        "namespace {namespace} has no Hub. Create one in JupyterHub's namespace, and name that with -n"
    );
    hubs.retain(|hub| name.is_none_or(|name| hub.name() == name));
    let only = hubs.pop().filter(|_| hubs.is_empty());
    only.with_context(|| format!("name one of the Hubs of namespace {namespace} with --hub: {names}"))
}

/// A claim's name and its label hold only a slug of the user's name. The real one is in an annotation.
fn find_claims(claims: &[Claim], options: &Options, found: &mut Found) {
    let is_a_home = |claim: &&Claim| claim.metadata.label("component") == Some("singleuser-storage");
    for Claim { metadata, .. } in
        claims.iter().filter(is_a_home).filter(|it| !options.ignore.contains(&it.metadata.name))
    {
        match metadata.annotation(USER_NAME).filter(|name| !name.is_empty()) {
            _ if metadata.is_terminating() => {
                found.problems.push(format!("claim {:?} is being deleted", metadata.name))
            }
            Some(user) => found.homes.entry(user.to_owned()).or_default().push(Home::new(&metadata.name, "")),
            None => found.problems.push(format!("claim {:?} lacks the annotation {USER_NAME}", metadata.name)),
        }
    }
}

/// Returns a manifest for each user who has exactly one home and no UserServer yet.
fn new_servers(hub: &Hub, servers: &[UserServer], options: &Options, found: &mut Found) -> Vec<Value> {
    let of_hub = || servers.iter().filter(|server| server.spec.hub == hub.name());
    let by_name: HashMap<_, _> = of_hub().map(|server| (server.spec.owner.name.to_lowercase(), server)).collect();
    let by_home: HashMap<_, _> = of_hub().map(|server| (server.spec.home.to_string(), server)).collect();
    let mut spellings = HashMap::<_, usize>::new();
    found.homes.keys().for_each(|user| *spellings.entry(user.to_lowercase()).or_default() += 1);

    let mut new = Vec::new();
    for (user, homes) in &found.homes {
        let name = format!("{}{user}{}", options.prefix, options.suffix);
        let [home] = &homes[..] else {
            let all = homes.iter().map(Home::to_string).collect::<Vec<_>>().join(" and ");
            found.problems.push(format!("{} has {all}. Choose one, and name the rest with --ignore", quote(user)));
            continue;
        };
        // A home that is in use has been imported before, although its user may have a new name by now.
        if by_home.contains_key(&home.to_string()) {
            continue;
        }
        match by_name.get(&name.to_lowercase()) {
            Some(server) => found.problems.push(format!(
                "{} is already bound to UserServer {:?}, with {}. To use {home} instead, delete that UserServer and import again",
                quote(&name),
                server.name(),
                server.spec.home
            )),
            // JupyterHub's names are in lower case, unless its authenticator was changed to tell `Ada` from `ada`.
            None => new.push(manifest(hub, &name, home, *user == user.to_lowercase() && spellings[user] == 1)),
        }
    }
    new
}

fn manifest(hub: &Hub, name: &str, home: &Home, is_any_case: bool) -> Value {
    let owner = Owner::new(name, "");
    let mut server = json!({
        "apiVersion": USER_SERVER.api_version(),
        "kind": USER_SERVER.kind,
        "metadata": {"name": owner.server_name(hub.name(), 0), "namespace": hub.namespace()},
        "spec": {"hub": hub.name(), "owner": owner, "home": home},
    });
    if is_any_case {
        server["metadata"]["annotations"] = json!({ANY_CASE: "true"});
    }
    server
}
