//! The finding codes that any kind can raise.

use super::finding::codes;

codes! {
    WRONG_TYPE = "wrong-type", Blocks,
        "A value has another type than its field takes.",
        "env: [{name: PORT, value: 8080}]",
        "Numbers and booleans that are meant as text need quotes.";
    UNKNOWN_FIELD = "unknown-field", Denies,
        "A field does not exist. A pod field only warns if it resembles no known one, is newer than the cluster, or preflight is off. In a cluster, so does a field far from any pod spec.",
        "volumeMount: []",
        "Correct the spelling or the indentation.";
    UNKNOWN_VERSION = "unknown-version", Blocks,
        "The kind is not served in this `apiVersion`.",
        "apiVersion: submarine.apache.org/v1alpha1",
        "";
    TOO_COMPLEX = "too-complex", Blocks,
        "The spec has more than 64 levels or 10,000 values.",
        "a: {a: {a: {a: ...}}}",
        "";
    MISSING_FIELD = "missing-field", Blocks,
        "A field that nothing can start without is absent or empty.",
        "containers: []",
        "";
    INVALID_VALUE = "invalid-value", Blocks,
        "A value is outside what its field allows.",
        "containerPort: 88888",
        "";
    INVALID_NAME = "invalid-name", Blocks,
        "A name cannot work, itself or in the names and labels derived from it.",
        "metadata: {name: 2024.intro}",
        "";
    INVALID_QUANTITY = "invalid-quantity", Blocks,
        "A size or amount is not a Kubernetes quantity.",
        "memory: 2 GB",
        "Write `2G` or `2Gi`, with no space.";
    TINY_MEMORY = "tiny-memory", Warns,
        "A memory limit is below 1Mi. A bare number is bytes, and `m` is thousandths of one.",
        "limits: {memory: 512m}",
        "Write `512Mi`.";
    INVALID_IMAGE = "invalid-image", Blocks,
        "An image reference can never be pulled.",
        "image: \" jupyter/base-notebook\"",
        "Remove spaces and any `https://`, fill in placeholders, and write the repository in lower case.";
    DUPLICATE = "duplicate", Blocks,
        "A name or path that must be unique is used twice.",
        "volumes: [{name: data}, {name: data}]",
        "";
    UNKNOWN_VOLUME = "unknown-volume", Blocks,
        "A container mounts a volume that the pod does not define.",
        "volumeMounts: [{name: dat, mountPath: /data}]",
        "";
    REQUEST_OVER_LIMIT = "request-over-limit", Blocks,
        "A container requests more of a resource than its limit.",
        "resources: {requests: {cpu: 2}, limits: {cpu: 1}}",
        "";
    RESTART_POLICY = "restart-policy", Blocks,
        "The pod runs under a Deployment or StatefulSet, which restart it for ever and take no deadline.",
        "restartPolicy: Never",
        "Remove `restartPolicy` and `activeDeadlineSeconds`.";
    IMMUTABLE = "immutable", Denies,
        "The field cannot change once the object exists.",
        "minio: {accessKey: another-key}",
        "";
    NAME_TAKEN = "name-taken", Denies,
        "Another object already has the name of a child that this one needs. For a Submarine it warns, and the state becomes `FAILED`.",
        "a Notebook \"train-service\" beside a Viewer \"train\"",
        "";
    POD_REFUSED = "pod-refused", Denies,
        "Kubernetes' own validation refused the pod in a dry run.",
        "tolerations: [{operator: Exists, value: gpu}]",
        "";
    POD_QUESTIONED = "pod-questioned", Warns,
        "Another webhook or policy refused the pod in a dry run, or added something that was refused. It may accept the real pod, which has an owner and another author.",
        "a policy that allows only some registries",
        "";
    POD_SECURITY = "pod-security", Denies,
        "The namespace's Pod Security level forbids the pod.",
        "securityContext: {privileged: true}",
        "";
    LIMIT_RANGE = "limit-range", Denies,
        "The pod is outside a LimitRange of its namespace.",
        "resources: {limits: {memory: 64Gi}}",
        "";
    QUOTA_NEEDS_RESOURCES = "quota-needs-resources", Denies,
        "A ResourceQuota counts a resource for which the pod sets no amount.",
        "resources: {}",
        "";
    QUOTA_EXHAUSTED = "quota-exhausted", Warns,
        "A ResourceQuota has no room for the pod at present.",
        "resources: {limits: {nvidia.com/gpu: 2}}",
        "The pod starts when there is room.";
    MISSING_REFERENCE = "missing-reference", Warns,
        "A claim, Secret, ConfigMap, service account, resource claim or other referenced object does not exist yet.",
        "persistentVolumeClaim: {claimName: workspce}",
        "The workload starts when it appears.";
    API_NOT_INSTALLED = "api-not-installed", Warns,
        "A child needs an API that the cluster does not have.",
        "a VirtualMachine environment without KubeVirt",
        "berth carries on when it is installed.";
    IGNORED_FIELD = "ignored-field", Warns,
        "A field is set but has no effect here.",
        "nodeSelector: {gpu: a100}, with a Template that has none",
        "";
    UNKNOWN_ANNOTATION = "unknown-annotation", Warns,
        "An annotation under `berth.dev/` means nothing on this kind.",
        "berth.dev/idletime: 8h",
        "";
    REWRITE_WITHOUT_SLASH = "rewrite-without-slash", Warns,
        "A rewrite does not end in `/`. Istio joins the rest of the path to it directly; Gateway API puts a `/` between.",
        "rewrite: /files",
        "";
    NO_LOGIN = "no-login", Warns,
        "The object's HTTPRoute would have no login. `berth run` starts with such settings only where the gate is on and the object is a Submarine.",
        "a Submarine under --routing=gateway-api, with no --route-filter",
        "Set `--route-filter`, or `--gateway-has-login` if the gateway itself asks for a login.";
    RESTARTS = "restarts", Warns,
        "The edit replaces a pod that is running, which ends its programs and whatever they have not saved.",
        "a new image for a running Notebook",
        "Use `kubectl apply --dry-run=server` to see this before it happens.";
    NOT_SERVED = "not-served", Warns,
        "berth's settings leave this kind out in this namespace, so it neither checks nor starts the object.",
        "a Viewer outside --viewer-namespace",
        "";
    NOT_CHECKED = "not-checked", Warns,
        "A dry run or a look-up failed or took too long, so the object was admitted without it.",
        "any object, while the API server is overloaded",
        "";
}
