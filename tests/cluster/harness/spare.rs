//! One world that tests take turns on, to restart berth or to give it other settings without a control plane each.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use serde_json::Value;

use super::{GATEWAY_API, Setup, World, eventually};

/// With berth started afresh on these flags. It begins with Gateway API, and without Istio and KubeVirt: each of those
/// is installed by the one test that needs it absent.
pub fn lock(flags: &[&str]) -> MutexGuard<'static, World> {
    static WORLD: LazyLock<Mutex<World>> =
        LazyLock::new(|| Mutex::new(World::start(Setup { crds: &[GATEWAY_API], ..Setup::default() })));
    let world = WORLD.lock().unwrap_or_else(PoisonError::into_inner);
    world.restart_with(flags);
    world
}

/// Stores objects that no webhook has seen, while berth is down, and starts berth again.
pub fn store_unjudged(world: &World, objects: &[Value]) {
    without_webhooks(world, || {
        for object in objects {
            eventually("the API server to forget the webhooks", || world.api.create(object).map(drop));
        }
    });
}

/// Runs `store` while berth is down and its webhooks are deleted. The API server takes a moment to forget them.
pub fn without_webhooks(world: &World, store: impl FnOnce()) {
    world.berth().stop().unwrap();
    for kind in ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"] {
        world.api.delete("admissionregistration.k8s.io/v1", kind, "", "berth").unwrap();
    }
    store();
    world.berth().restart().unwrap();
}
