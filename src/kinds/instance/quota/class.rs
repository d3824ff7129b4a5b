//! The other Instances under one quota. The cache counts them by Template, so most questions read none of them.

use std::collections::BTreeMap;

use super::has_started;
use super::usage::Usage;
use crate::framework::store::COUNTED;
use crate::framework::view::{Context, Unknown};
use crate::k8s::meta::ObjectMeta;
use crate::kinds::instance::identity::WORKSPACE_LABEL;
use crate::kinds::instance::resolved::{Resolved, StoredTemplate};
use crate::kinds::instance::{INSTANCE, Instance};

const RUNNING: char = '+';
const STOPPED: char = '-';

/// Returns the tag that an Instance shares with those that have its Template, and run if it does.
pub fn tag(instance: &Instance) -> String {
    let (namespace, name) = instance.template_key();
    let is_running = instance.run_state().is_running() && !instance.metadata.is_terminating();
    format!("{COUNTED}{}{namespace}/{name}", if is_running { RUNNING } else { STOPPED })
}

/// The Instances that have one tag.
struct Group {
    tag: String,
    count: usize,
    is_running: bool,
    /// What each of them uses.
    usage: Usage,
    has_template: bool,
}

/// One other Instance.
pub struct Sibling<'a> {
    pub metadata: ObjectMeta,
    pub usage: &'a Usage,
    pub has_template: bool,
}

pub struct Class<'a> {
    of: &'a Resolved<'a>,
    groups: Vec<Group>,
}

impl<'a> Class<'a> {
    /// They are found by their Templates, and by their editable label only where the Template has gone.
    pub fn around(of: &'a Resolved<'a>) -> Result<Self, Unknown> {
        let (cx, namespace) = (of.cx, of.instance.namespace());
        let mut counts: BTreeMap<_, _> = cx.view.count_by_tag(&INSTANCE, namespace)?;
        if let Some(stored) = cx.get::<Instance>(namespace, of.instance.name())? {
            counts.entry(tag(&stored)).and_modify(|count| *count -= 1);
        }
        let mut class = Self { of, groups: Vec::new() };
        for (tag, count) in counts.into_iter().filter(|(_, count)| *count > 0) {
            let state_and_template = tag.trim_start_matches(COUNTED);
            let (namespace, name) = state_and_template[1..].split_once('/').unwrap_or_default();
            let template = StoredTemplate::named(of.kind, namespace, name, cx)?.map(|found| found.spec);
            if template.as_ref().is_some_and(|template| template.workspace.name != of.workspace()) {
                continue;
            }
            let (is_running, has_template) = (state_and_template.starts_with(RUNNING), template.is_some());
            let mut group = Group { tag, count, is_running, usage: Usage::of(template.as_ref()), has_template };
            if !has_template {
                group.count = class.members(&group, cx)?.len();
            }
            class.groups.push(group);
        }
        Ok(class)
    }

    fn members<'g>(&self, group: &'g Group, cx: Context) -> Result<Vec<Sibling<'g>>, Unknown> {
        let all = cx.tagged_partial::<Instance>(self.of.instance.namespace(), &group.tag)?.map(|it| it.metadata);
        let belongs = |other: &ObjectMeta| {
            other.name != self.of.instance.name()
                && (group.has_template || other.label(WORKSPACE_LABEL) == Some(self.of.workspace()))
        };
        let sibling = |metadata| Sibling { metadata, usage: &group.usage, has_template: group.has_template };
        Ok(all.filter(belongs).map(sibling).collect())
    }

    fn siblings(&self, pick: impl Fn(&Group) -> bool, cx: Context) -> Result<Vec<Sibling<'_>>, Unknown> {
        let groups = self.groups.iter().filter(|group| pick(group)).map(|group| self.members(group, cx));
        Ok(groups.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    fn usage(&self, pick: impl Fn(&Group) -> bool) -> Usage {
        let groups = self.groups.iter().filter(|group| pick(group));
        groups.fold(Usage::default(), |total, group| total.plus(&group.usage.times(group.count)))
    }

    pub fn usage_if_all_ran(&self) -> Usage {
        self.usage(|_| true)
    }

    /// Returns the usage of those that are meant to run, whether or not they have started.
    pub fn usage_of_the_running(&self) -> Usage {
        self.usage(|group| group.is_running)
    }

    pub fn running(&self, cx: Context) -> Result<Vec<Sibling<'_>>, Unknown> {
        self.siblings(|group| group.is_running, cx)
    }

    pub fn running_without_a_template(&self) -> Result<Vec<Sibling<'_>>, Unknown> {
        self.siblings(|group| group.is_running && !group.has_template, self.of.cx)
    }

    /// Returns those that have been stopped, and still have their places.
    pub fn lingering(&self) -> Result<Vec<Sibling<'_>>, Unknown> {
        let mut lingering = Vec::new();
        for sibling in self.siblings(|group| !group.is_running, self.of.cx)? {
            lingering.extend(has_started(&sibling.metadata, self.of.cx)?.then_some(sibling));
        }
        Ok(lingering)
    }
}
