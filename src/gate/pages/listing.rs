//! Finds the workspaces that a user may use, with few questions to the API server.
//!
//! RBAC gives a user the same rights in all namespaces in which they have the same ClusterRoles. So one access review
//! stands for all of those. The result only chooses what to list: each row that is shown gets a review of its own.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use futures::{FutureExt, StreamExt, TryStreamExt, stream};

use crate::gate::Gate;
use crate::gate::cluster::{Bound, GatedWorkspace, Right, Scope};
use crate::gate::login::session::User;
use crate::gate::refusal::Refusal;

/// How many access reviews one page has under way at once.
pub const REVIEWS_AT_ONCE: usize = 16;
/// A Role can name single workspaces. One page asks about at most this many of those that match its search.
const MAX_SINGLE_REVIEWS: usize = 500;

type Workspaces = Vec<Arc<GatedWorkspace>>;

pub struct Listing {
    /// The user's own come first. The rest are in the order of their namespaces and names.
    pub workspaces: Workspaces,
    /// Whether some that the user may use could be missing. A narrower search finds them.
    pub is_partial: bool,
}

/// Workspaces of one kind on which a user has the same roles.
struct Group {
    signature: u64,
    may_name_workspaces: bool,
    workspaces: Workspaces,
}

impl Gate {
    /// Lists those of the user's workspaces for which `is_wanted` holds.
    pub(super) async fn list(
        &self,
        user: &User,
        is_wanted: impl Fn(&GatedWorkspace) -> bool,
    ) -> Result<Listing, Refusal> {
        let bound = self.bindings.namespaces_of(user);
        let mut workspaces = Workspaces::new();
        let mut groups = Vec::new();
        for resource in self.directory.resources() {
            let of_kind = |namespace| -> Workspaces {
                let is_listed = |it: &&Arc<GatedWorkspace>| std::ptr::eq(it.kind.resource, resource) && is_wanted(it);
                self.directory.within(namespace, |all| all.filter(is_listed).cloned().collect())
            };
            if self.access.may_in_list(user, Right::Connect, Scope { resource, namespace: "", name: "" }).await? {
                workspaces.extend(of_kind(""));
            } else {
                groups.extend(group_by_roles(&bound, of_kind));
            }
        }

        let mut doubtful = Workspaces::new();
        let whole = groups.iter().map(|group| (Scope { name: "", ..group.workspaces[0].scope() }, group.signature));
        let answers = self.hints(user, whole.collect()).await?;
        for (group, is_allowed) in groups.into_iter().zip(answers) {
            if is_allowed {
                workspaces.extend(group.workspaces);
            } else if group.may_name_workspaces {
                doubtful.extend(group.workspaces);
            }
        }

        let own_first = |it: &Arc<GatedWorkspace>| {
            let is_by_name = bound.get(it.identity.namespace.as_str()).is_some_and(|bound| bound.is_by_name);
            (it.owner != user.name, !is_by_name)
        };
        doubtful.sort_by_cached_key(own_first);
        let is_partial = doubtful.len() > MAX_SINGLE_REVIEWS;
        doubtful.truncate(MAX_SINGLE_REVIEWS);
        let signature = |it: &GatedWorkspace| bound.get(it.identity.namespace.as_str()).map_or(0, Bound::signature);
        let answers = self.hints(user, doubtful.iter().map(|it| (it.scope(), signature(it))).collect()).await?;
        workspaces.extend(doubtful.into_iter().zip(answers).filter(|(_, is_allowed)| *is_allowed).map(|(it, _)| it));

        workspaces
            .sort_by(|a, b| (&a.identity.namespace, &a.identity.name).cmp(&(&b.identity.namespace, &b.identity.name)));
        workspaces.sort_by_cached_key(own_first);
        Ok(Listing { workspaces, is_partial })
    }

    /// Asks about each scope, which comes with the signature of the user's roles there. The more questions there are,
    /// the longer their answers are kept, so that one user's lists cost the API server about ten reviews a second at most.
    async fn hints(&self, user: &User, questions: Vec<(Scope<'_>, u64)>) -> Result<Vec<bool>, Refusal> {
        let ttl = Duration::from_millis(100) * questions.len() as u32;
        let asked =
            questions.into_iter().map(|(scope, roles)| self.access.seems_to_connect(user, scope, roles, ttl).boxed());
        stream::iter(asked.collect::<Vec<_>>()).buffered(REVIEWS_AT_ONCE).try_collect().await
    }

    /// Whether the user has a right on a workspace of a list. It asks about the widest scope first, since the other rows
    /// can use that answer too.
    pub(super) async fn may_in_list(
        &self,
        user: &User,
        right: Right,
        workspace: &GatedWorkspace,
    ) -> Result<bool, Refusal> {
        let own = workspace.scope();
        for scope in [Scope { namespace: "", name: "", ..own }, Scope { name: "", ..own }, own] {
            if self.access.may_in_list(user, right, scope).await? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn group_by_roles<'a>(
    bound: &'a BTreeMap<Box<str>, Bound>,
    workspaces_in: impl Fn(&'a str) -> Workspaces,
) -> impl Iterator<Item = Group> {
    let mut groups = BTreeMap::new();
    for (namespace, bound) in bound {
        let workspaces = workspaces_in(namespace);
        if !workspaces.is_empty() {
            let signature = bound.signature();
            let empty = Group { signature, may_name_workspaces: bound.may_name_workspaces(), workspaces: Vec::new() };
            groups.entry(signature).or_insert(empty).workspaces.extend(workspaces);
        }
    }
    groups.into_values()
}
