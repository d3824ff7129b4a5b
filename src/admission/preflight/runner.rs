//! Builds and sends preflight's dry runs: of a Pod, of its workload, and of a PodTemplate.

use serde_json::{Value, json};

use crate::admission::review::DryRun;
use crate::cluster::client::{Client, Reply};
use crate::framework::child::Child;
use crate::k8s::api_error::{ApiError, ErrorKind};
use crate::k8s::json::{Json, equivalent};
use crate::k8s::names::is_subdomain;
use crate::k8s::object::Object;
use crate::k8s::pod_spec::canonical;
use crate::k8s::resource::{POD, POD_TEMPLATE, Resource};
use crate::k8s::workload::{DRY_RUN_NAME_PREFIX, dry_run_pod};

/// Makes the dry runs of one workload.
pub struct DryRunner<'a> {
    pub client: &'a Client,
    pub dry_run: &'a DryRun,
    pub workload: &'a Child,
}

impl DryRunner<'_> {
    /// Dry-runs the Pod that the workload's controller would make from `template`.
    ///
    /// A namespace that the same `kubectl apply` has just created gets its default service account a moment later. That
    /// needs no retry here, because the API server itself waits one to two seconds for the account.
    pub async fn pod(&self, template: &Value) -> Reply {
        self.client.dry_run(&POD, &self.dry_run_object(&POD, self.as_in_a_pod(template))).await
    }

    /// Dry-runs the workload, and returns its pod template if a mutating webhook changed it.
    pub async fn mutated_template(&self) -> Option<Value> {
        let mut workload = self.workload.manifest.clone();
        // Use a generated name. The real one may be taken by the workload that this one would replace or adopt.
        workload.unset(&["metadata", "name"]);
        let resource = Some(self.workload.resource).filter(|resource| **resource != POD)?;
        let written = self.workload.manifest.template();
        let mut stored =
            self.client.dry_run_create(resource, &self.dry_run_object(resource, workload.into_json())).await.ok()?;
        let stored = stored.unset(&["spec", "template"])?;
        let is_unchanged = equivalent(&stored["metadata"], &written["metadata"])
            && canonical::spec(&stored["spec"]) == canonical::spec(&written["spec"]);
        if is_unchanged { None } else { Some(stored) }
    }

    /// Validates the pod template as berth rendered it, by dry-running a PodTemplate. A PodTemplate bypasses the
    /// admission plugins and webhooks for pods and workloads. Every Kubernetes version also validates it, whereas a
    /// StatefulSet's template is not validated before 1.34.
    pub async fn validate_template(&self) -> Result<(), ApiError> {
        let body = json!({"template": self.as_in_a_pod(self.workload.manifest.template())});
        match self.client.dry_run(&POD_TEMPLATE, &self.dry_run_object(&POD_TEMPLATE, body)).await.body {
            // Quotas are checked after validation, so this error means that the template is valid.
            Err(error) if error.kind == ErrorKind::OverQuota => Ok(()),
            result => result.map(drop),
        }
    }

    fn dry_run_object(&self, resource: &Resource, body: Value) -> Object {
        let mut object = Object::new(body);
        object.set(&["apiVersion"], resource.api_version());
        object.set(&["kind"], resource.kind);
        object.set(&["metadata", "generateName"], DRY_RUN_NAME_PREFIX);
        object.set(&["metadata", "namespace"], self.dry_run.namespace.as_str());
        object
    }

    fn as_in_a_pod(&self, template: &Value) -> Value {
        let mut pod = dry_run_pod(self.workload.resource, template);
        if let Some(account) = &self.dry_run.substitute_account
            && self.workload.pod_spec().service_account().is_none_or(is_subdomain)
        {
            pod.unset(&["spec", "serviceAccount"]);
            pod.set(&["spec", "serviceAccountName"], account.as_str());
        }
        pod
    }
}
