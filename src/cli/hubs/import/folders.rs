//! Matches the folders of a shared claim with JupyterHub's users.

use std::collections::{BTreeSet, HashMap};

use super::Found;
use super::slugs::Scheme;
use crate::framework::finding::quote;
use crate::kinds::hub::api::Home;

/// Adds each folder that exactly one user's name leads to, and reports the others.
pub fn find(
    users: &BTreeSet<String>,
    folders: &BTreeSet<String>,
    scheme: Option<Scheme>,
    home: impl Fn(&str) -> Home,
    found: &mut Found,
) {
    let mut by_folder = HashMap::<_, BTreeSet<_>>::new();
    for scheme in [Scheme::Escape, Scheme::Safe].into_iter().filter(|it| scheme.is_none_or(|chosen| chosen == *it)) {
        for user in users {
            by_folder.entry(scheme.slug(user)).or_default().insert(user);
        }
    }
    for folder in folders {
        match Vec::from_iter(by_folder.remove(folder).unwrap_or_default())[..] {
            [user] => found.homes.entry(user.clone()).or_default().push(home(folder)),
            [] => found.problems.push(format!(
                "folder {} matches no user. Check that the list of users is whole, or name it with --ignore",
                quote(folder)
            )),
            ref several => {
                let names = several.iter().map(|user| quote(user)).collect::<Vec<_>>().join(" or ");
                found.problems.push(format!(
                    "folder {} could be that of {names}. Say which --scheme JupyterHub used",
                    quote(folder)
                ));
            }
        }
    }
}
