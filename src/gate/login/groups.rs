//! Which of a user's groups go into the session, and how to tell the user which groups the gate knows of.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::framework::finding::shorten;

/// The group that every user is in.
pub const EVERYONE: &str = "system:authenticated";
const MAX_LISTED_BYTES: usize = 1000;

/// Why a session lacks some or all of its user's groups.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum MissingGroups {
    /// The provider named the claim in `_claim_names` and left it out, as Entra does past 200 groups.
    Withheld,
    UserInfoFailed,
    /// This many groups did not fit in the cookie.
    Dropped(usize),
}

impl MissingGroups {
    /// Whether a new login may bring a group that this session lacks.
    pub fn may_change(self) -> bool {
        self != Self::Withheld
    }
}

/// How much a group is needed, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relevance {
    /// A binding names it for the namespace that the user is going to, or for the whole cluster.
    BoundHere,
    BoundElsewhere,
    Unbound,
}

/// Keeps the most relevant groups that fit in so many bytes of JSON. Dropping a group is safe, since a group only ever
/// adds rights.
pub fn fit(groups: Vec<String>, relevance: Vec<Relevance>, mut bytes: usize) -> Vec<String> {
    let mut ranked: Vec<_> = relevance.into_iter().zip(groups).collect();
    ranked.sort_by_key(|(relevance, group)| (group != EVERYONE, *relevance));
    ranked.retain(|(_, group)| {
        let left = bytes.checked_sub(Value::from(group.as_str()).to_string().len() + 1);
        bytes = left.unwrap_or(bytes);
        left.is_some()
    });
    ranked.into_iter().map(|(_, group)| group).collect()
}

/// Returns a sentence for a page or the log.
pub fn describe(groups: &[String], missing: Option<MissingGroups>) -> String {
    let groups: Vec<_> = groups.iter().map(String::as_str).filter(|group| *group != EVERYONE).collect();
    let list = shorten(&groups.join(", "), MAX_LISTED_BYTES);
    match missing {
        Some(MissingGroups::Withheld) => "The provider withheld the groups, since there are too many.".to_owned(),
        Some(MissingGroups::UserInfoFailed) => "No groups came, since the provider's UserInfo failed.".to_owned(),
        Some(MissingGroups::Dropped(count)) => format!("The provider sent the groups {list}, and {count} more."),
        None if groups.is_empty() => "The provider sent no groups.".to_owned(),
        None if groups.len() == 1 => format!("The provider sent the group {list}."),
        None => format!("The provider sent the groups {list}."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_too_many_groups_those_with_a_binding_are_kept_and_first_those_bound_where_the_user_is_going() {
        let groups: Vec<_> = (0..1000).map(|number| format!("course-{number}")).chain([EVERYONE.into()]).collect();
        let mut relevance = vec![Relevance::Unbound; groups.len()];
        relevance[500..1000].fill(Relevance::BoundElsewhere);
        relevance[999] = Relevance::BoundHere;
        let kept = fit(groups, relevance, 2200);
        assert_eq!(kept[..3], [EVERYONE, "course-999", "course-500"]);
        assert!(Value::from(kept).to_string().len() <= 2201);
    }
}
