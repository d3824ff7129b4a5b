//! Adding up what Instances use, and comparing that with a quota.

use std::collections::BTreeMap;

use crate::k8s::quantity::Quantity;
use crate::kinds::instance::api::TemplateSpec;
use crate::kinds::instance::environment::amount;
use crate::kinds::instance::tenancy::Quota;

/// What some Instances use together.
#[derive(Clone, Default)]
pub struct ResourceUsage {
    instances: Quantity,
    cpu: Quantity,
    memory: Quantity,
    disk: Quantity,
    extended: BTreeMap<String, Quantity>,
}

impl ResourceUsage {
    /// Returns what one Instance uses. An Instance whose Template no longer exists counts only towards the number of
    /// Instances.
    pub fn of(template: Option<&TemplateSpec>) -> Self {
        let environments = template.iter().flat_map(|template| &template.environment_list);
        environments.fold(Self { instances: Quantity::whole(1), ..Self::default() }, |usage, environment| {
            let resources = &environment.resources;
            usage.plus(&Self {
                instances: Quantity::ZERO,
                cpu: Quantity::whole(environment.cores()),
                memory: amount(&resources.memory),
                disk: amount(&resources.disk),
                extended: resources.other_resources.iter().map(|(name, count)| (name.clone(), amount(count))).collect(),
            })
        })
    }

    pub fn plus(self, other: &Self) -> Self {
        let mut extended = self.extended;
        for (name, count) in &other.extended {
            let total = extended.entry(name.clone()).or_default();
            *total = *total + *count;
        }
        Self {
            instances: self.instances + other.instances,
            cpu: self.cpu + other.cpu,
            memory: self.memory + other.memory,
            disk: self.disk + other.disk,
            extended,
        }
    }

    pub fn times(&self, count: usize) -> Self {
        // `Quantity` has no multiplication, so multiply by repeated doubling.
        match count {
            0 => Self::default(),
            _ if count % 2 == 1 => self.times(count - 1).plus(self),
            _ => self.clone().plus(self).times(count / 2),
        }
    }

    /// Returns a message for each limit that this usage exceeds. An absent limit on instances, CPU, memory or disk
    /// allows any amount. An absent limit on an extended resource allows none.
    pub fn excess(&self, quota: &Quota) -> Vec<String> {
        let standard = [
            ("Instances", self.instances, amount(&quota.instances)),
            ("CPU", self.cpu, Quantity::whole(amount(&quota.cpu).floor())),
            ("Memory", self.memory, amount(&quota.memory)),
            ("Disk", self.disk, amount(&quota.disk)),
        ];
        let limit_of = |name: &str| quota.other_resources.get(name).map(amount).unwrap_or_default();
        let extended = self.extended.iter().map(|(name, total)| (name.as_str(), *total, limit_of(name)));
        standard
            .into_iter()
            .filter(|(.., limit)| *limit > Quantity::ZERO)
            .chain(extended)
            .filter(|(_, total, limit)| total > limit)
            .map(|(what, total, limit)| format!("quota exceeded: {what} ({} > {})", total.readable(), limit.readable()))
            .collect()
    }

    /// Whether any number of Instances with this usage would fit.
    pub fn always_fits(&self, quota: &Quota) -> bool {
        let standard = [&quota.instances, &quota.cpu, &quota.memory, &quota.disk];
        standard.into_iter().all(|limit| amount(limit) <= Quantity::ZERO)
            && quota.other_resources.is_empty()
            && self.extended.is_empty()
    }
}
