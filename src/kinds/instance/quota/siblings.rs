//! An Instance's siblings: the other Instances in its namespace that count against the same quota. The cache counts
//! Instances by Template, so most quota checks need not read any of them.

use std::collections::BTreeMap;

use super::has_started;
use super::usage::ResourceUsage;
use crate::framework::store::COUNTED;
use crate::framework::view::{Context, Unknown};
use crate::k8s::meta::ObjectMeta;
use crate::kinds::instance::identity::WORKSPACE_LABEL;
use crate::kinds::instance::resolved::{Resolved, StoredTemplate};
use crate::kinds::instance::{INSTANCE, Instance};

const RUNNING: char = '+';
const STOPPED: char = '-';

/// Returns the index tag under which an Instance is counted. Instances share a tag if they have the same Template and
/// the same run state.
pub fn tag(instance: &Instance) -> String {
    let (namespace, name) = instance.template_key();
    let is_running = instance.run_state().is_running() && !instance.metadata.is_terminating();
    format!("{COUNTED}{}{namespace}/{name}", if is_running { RUNNING } else { STOPPED })
}

/// The Instances that share one tag.
struct Group {
    tag: String,
    count: usize,
    is_running: bool,
    /// What one Instance of the group uses.
    usage: ResourceUsage,
    has_template: bool,
}

/// Another Instance that counts against the same quota.
pub struct Sibling<'a> {
    pub metadata: ObjectMeta,
    pub usage: &'a ResourceUsage,
    pub has_template: bool,
}

pub struct Siblings<'a> {
    resolved: &'a Resolved<'a>,
    groups: Vec<Group>,
}

impl<'a> Siblings<'a> {
    /// Finds the siblings of an Instance. A sibling's Workspace is read from its Template. Its Workspace label, which
    /// users can edit, is used only if the Template no longer exists.
    pub fn of(resolved: &'a Resolved<'a>) -> Result<Self, Unknown> {
        let cx = resolved.cx;
        let namespace = resolved.instance.namespace();
        let mut counts: BTreeMap<_, _> = cx.view.count_by_tag(&INSTANCE, namespace)?;
        if let Some(stored) = cx.get::<Instance>(namespace, resolved.instance.name())? {
            counts.entry(tag(&stored)).and_modify(|count| *count -= 1);
        }
        let mut siblings = Self { resolved, groups: Vec::new() };
        for (tag, count) in counts.into_iter().filter(|(_, count)| *count > 0) {
            let state_and_template = tag.trim_start_matches(COUNTED);
            let (namespace, name) = state_and_template[1..].split_once('/').unwrap_or_default();
            let template = StoredTemplate::named(resolved.kind, namespace, name, cx)?.map(|found| found.spec);
            if template.as_ref().is_some_and(|template| template.workspace.name != resolved.workspace()) {
                continue;
            }
            let is_running = state_and_template.starts_with(RUNNING);
            let has_template = template.is_some();
            let mut group = Group { tag, count, is_running, usage: ResourceUsage::of(template.as_ref()), has_template };
            if !has_template {
                group.count = siblings.members(&group, cx)?.len();
            }
            siblings.groups.push(group);
        }
        Ok(siblings)
    }

    fn members<'g>(&self, group: &'g Group, cx: Context) -> Result<Vec<Sibling<'g>>, Unknown> {
        let all = cx.tagged_partial::<Instance>(self.resolved.instance.namespace(), &group.tag)?.map(|it| it.metadata);
        let belongs = |other: &ObjectMeta| {
            other.name != self.resolved.instance.name()
                && (group.has_template || other.label(WORKSPACE_LABEL) == Some(self.resolved.workspace()))
        };
        let sibling = |metadata| Sibling { metadata, usage: &group.usage, has_template: group.has_template };
        Ok(all.filter(belongs).map(sibling).collect())
    }

    fn select(&self, pick: impl Fn(&Group) -> bool, cx: Context) -> Result<Vec<Sibling<'_>>, Unknown> {
        let groups = self.groups.iter().filter(|group| pick(group)).map(|group| self.members(group, cx));
        Ok(groups.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    fn usage(&self, pick: impl Fn(&Group) -> bool) -> ResourceUsage {
        let groups = self.groups.iter().filter(|group| pick(group));
        groups.fold(ResourceUsage::default(), |total, group| total.plus(&group.usage.times(group.count)))
    }

    pub fn usage_if_all_ran(&self) -> ResourceUsage {
        self.usage(|_| true)
    }

    /// Returns the usage of the siblings that are meant to run, whether or not they have started.
    pub fn usage_of_running(&self) -> ResourceUsage {
        self.usage(|group| group.is_running)
    }

    pub fn running(&self, cx: Context) -> Result<Vec<Sibling<'_>>, Unknown> {
        self.select(|group| group.is_running, cx)
    }

    pub fn running_without_a_template(&self) -> Result<Vec<Sibling<'_>>, Unknown> {
        self.select(|group| group.is_running && !group.has_template, self.resolved.cx)
    }

    /// Returns the siblings that are stopped but still hold a slot, because their Service or a running workload
    /// remains.
    pub fn lingering(&self) -> Result<Vec<Sibling<'_>>, Unknown> {
        let mut lingering = Vec::new();
        for sibling in self.select(|group| !group.is_running, self.resolved.cx)? {
            if has_started(&sibling.metadata, self.resolved.cx)? {
                lingering.push(sibling);
            }
        }
        Ok(lingering)
    }
}
