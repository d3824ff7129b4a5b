//! A server's image and size, in words for a page.

use crate::framework::finding::shorten;
use crate::k8s::quantity::Quantity;
use crate::k8s::serving_pod::Container;
use crate::k8s::types::Resources;

const MAX_BYTES: usize = 300;

/// Either text is empty if it is not known.
#[derive(Clone, Default)]
pub struct Software {
    pub image: Box<str>,
    /// For example `2 CPUs, 4Gi of memory, 1 GPU`.
    pub size: Box<str>,
}

impl Software {
    pub fn of(container: &Container) -> Self {
        Self::new(&container.image, &container.resources)
    }

    pub fn new(image: &str, resources: &Resources) -> Self {
        Self { image: shorten(image, MAX_BYTES).into(), size: shorten(&size(resources), MAX_BYTES).into() }
    }

    /// Returns an amount of a resource as a user would say it. `amount` is a Kubernetes quantity.
    pub fn amount(resource: &str, amount: &str) -> String {
        let count = Quantity::parse(amount).unwrap_or_default().approximately();
        let plural = if count == 1.0 { "" } else { "s" };
        match resource {
            "cpu" => format!("{count} CPU{plural}"),
            "memory" => format!("{amount} of memory"),
            "storage" | "ephemeral-storage" => format!("{amount} of disk space"),
            _ if resource.ends_with("/gpu") => format!("{count} GPU{plural}"),
            _ => format!("{amount} of {resource}"),
        }
    }
}

/// Gives each resource's limit, or its request if it has no limit.
fn size(resources: &Resources) -> String {
    let mut amounts = resources.requests.clone();
    amounts.extend(resources.limits.clone());
    let amounts = amounts.iter().filter_map(|(resource, amount)| Some((resource, Quantity::of(amount)?)));
    amounts.map(|(resource, amount)| Software::amount(resource, &amount.readable())).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::k8s::read::decode;

    #[test]
    fn a_size_has_each_limit_or_else_the_request() {
        let resources =
            json!({"requests": {"cpu": "500m", "memory": "1Gi"}, "limits": {"memory": "2Gi", "nvidia.com/gpu": 1}});
        assert_eq!(super::size(&decode(&resources)), "0.5 CPUs, 2Gi of memory, 1 GPU");
    }
}
