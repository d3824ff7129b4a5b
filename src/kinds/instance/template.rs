//! What a Template must be for its Instances to start.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use super::admit::{FOREIGN_SOURCE, IN_USE, NO_DISK, REMOVED, UNAUTHENTICATED};
use super::api::{Environment, TemplateSpec};
use super::environment::amount;
use super::mounts::{MY_DRIVE, volume_part};
use super::resolved::has_2023_children;
use super::settings::Settings;
use super::{INSTANCE, SHARED_VOLUME, TEMPLATE};
use crate::kinds::{HasHooks, Hooks, Rules, definition};
use crate::model::codes::{DUPLICATE, INVALID_NAME, INVALID_VALUE, MISSING_FIELD};
use crate::model::finding::{Finding, quote};
use crate::model::names;
use crate::model::object::Object;
use crate::model::pod::references::warn_if_missing;
use crate::model::pod::{image, rules};
use crate::model::quantity::Quantity;
use crate::model::shape::Shape;
use crate::model::view::Context;

const LIST: &str = "spec.environmentList";
const CLASSES: [&str; 5] = ["VirtualMachine", "CloudVM", "LocalVM", "Container", "Standalone"];
const MOST_ENVIRONMENTS: usize = 10;

static HOOKS: Hooks = Hooks::validating(
    &TEMPLATE,
    &["v1alpha2"],
    &SHAPE,
    ("template.berth.dev", "/validate-crownlabs-polito-it-v1alpha2-template"),
);
static SHAPE: LazyLock<Shape> = LazyLock::new(|| definition::shape(&super::template_crd()));

pub struct TemplateRules(pub Settings);

impl HasHooks for TemplateRules {
    fn hooks(&self) -> &'static Hooks {
        &HOOKS
    }
}

impl Rules for TemplateRules {
    fn validate(&self, template: &Object) -> Vec<Finding> {
        let spec = template.spec::<TemplateSpec>();
        let mut findings: Vec<_> = has_some_environments(&spec).into_iter().collect();
        findings.extend(becomes_a_label("metadata.name", template.name()));
        findings.extend(becomes_a_label("spec.workspace.crownlabs.polito.it/WorkspaceRef.name", &spec.workspace.name));
        findings.extend(rules::names_are_usable(
            rules::indexed("spec", &template["spec"], "environmentList"),
            "environment",
        ));
        findings.extend(spec.node_selector.iter().flat_map(|selector| selects_nodes("spec.nodeSelector", selector)));
        findings.extend(lifetimes_are_times(&spec));
        for (field, environment) in environments(&spec) {
            findings.extend(has_a_class(&field, environment));
            findings.extend(name_is_free(&field, environment, &spec));
            findings.extend(image_suits_the_class(&field, environment));
            findings.extend(resources_are_usable(&format!("{field}.resources"), environment));
            findings.extend(storage_class_is_well_named(&field, environment));
            findings.extend(mounts_are_distinct(&field, environment));
            findings.extend(self.sources_are_its_own(&field, environment, template.namespace()));
            findings.extend(self.mode_is_known(&field, environment));
        }
        findings
    }

    fn admit(&self, template: &Object, old: Option<&Object>, cx: Context) -> Vec<Finding> {
        let (spec, before) =
            (template.spec::<TemplateSpec>(), old.map(Object::spec::<TemplateSpec>).unwrap_or_default());
        let mut findings = Vec::new();
        for (field, environment) in
            environments(&spec).filter(|(_, environment)| !before.environment_list.contains(environment))
        {
            for (index, mount) in environment.shared_volume_mounts.iter().enumerate() {
                let (field, namespace) = (
                    format!("{field}.sharedVolumeMounts[{index}].sharedVolume"),
                    mount.namespace(template.namespace()),
                );
                // What exists in a namespace that the Template may not use is none of its author's business.
                findings.extend(
                    self.may_use(namespace, template.namespace())
                        .then(|| warn_if_missing(field, &SHARED_VOLUME, namespace, &mount.shared_volume.name, cx))
                        .flatten(),
                );
            }
        }
        let tag = format!("{}/{}", template.namespace(), template.name());
        let users = old.and_then(|_| cx.view.tagged(&INSTANCE, "", &tag)).unwrap_or_default();
        if !users.is_empty() {
            findings.extend(before.environment_list.iter().filter_map(|was| stays_compatible(was, &spec, users.len())));
            findings.extend(first_stays_first(&before, &spec, &users, cx));
        }
        findings
    }
}

fn environments(spec: &TemplateSpec) -> impl Iterator<Item = (String, &Environment)> {
    spec.environment_list.iter().enumerate().map(|(index, environment)| (format!("{LIST}[{index}]"), environment))
}

impl TemplateRules {
    fn may_use(&self, namespace: &str, own: &str) -> bool {
        namespace == own || self.0.source_namespaces.iter().any(|listed| listed == namespace)
    }

    fn sources_are_its_own(&self, field: &str, environment: &Environment, own: &str) -> Vec<Finding> {
        let disk = environment
            .image
            .split_once('/')
            .filter(|_| environment.environment_type == "LocalVM")
            .map(|(namespace, _)| (format!("{field}.image"), namespace));
        let mounts = environment.shared_volume_mounts.iter().enumerate();
        let volumes = mounts.map(|(index, mount)| {
            (format!("{field}.sharedVolumeMounts[{index}].sharedVolume.namespace"), mount.namespace(own))
        });
        let refuse = |(field, namespace): (String, &str)| {
            FOREIGN_SOURCE
                .at(field, format!("a Template may not take data from the namespace {}", quote(namespace)))
                .fix(format!("Use {own:?}, or ask your administrator to allow that one"))
        };
        disk.into_iter()
            .chain(volumes)
            .filter(|(_, namespace)| names::is_label(namespace) && !self.may_use(namespace, own))
            .map(refuse)
            .collect()
    }

    fn mode_is_known(&self, field: &str, environment: &Environment) -> Option<Finding> {
        let (field, mode) = (format!("{field}.mode"), &environment.mode);
        if environment.guest_mode().is_none() {
            return rules::one_of(field, mode, &["Standard", "Exam", "Exercise"]);
        }
        let consequence = if self.0.unauthenticated_modes {
            "anyone who has an Instance's URL can use it"
        } else {
            "users would need no login, but berth is set to ask for one all the same"
        };
        Some(UNAUTHENTICATED.at(field, format!("in {mode} mode {consequence}")))
    }
}

fn has_some_environments(spec: &TemplateSpec) -> Option<Finding> {
    match spec.environment_list.len() {
        0 => Some(
            MISSING_FIELD
                .at(LIST, "the Template has no environment")
                .fix("Add one, with a name, an environmentType, an image and resources"),
        ),
        1..=MOST_ENVIRONMENTS => None,
        count => Some(
            INVALID_VALUE
                .at(LIST, format!("there are {count} environments, and at most {MOST_ENVIRONMENTS} are allowed"))
                .fix("Split the Template"),
        ),
    }
}

fn becomes_a_label(field: &str, name: &str) -> Option<Finding> {
    (!names::is_label_value(name)).then(|| {
        let finding = INVALID_NAME.at(
            field,
            format!("{} becomes a label on Instances, so it must be a name of at most 63 characters", quote(name)),
        );
        finding.fix(format!("Try {:?}", names::repair(name, "t", 63)))
    })
}

pub fn selects_nodes<'a>(field: &'a str, selector: &'a BTreeMap<String, String>) -> impl Iterator<Item = Finding> {
    let malformed = selector.iter().filter(|(key, value)| !names::is_qualified(key) || !names::is_label_value(value));
    malformed.map(move |(key, _)| {
        INVALID_VALUE
            .at(format!("{field}[{key}]"), "no node can have this label")
            .fix("Use letters, digits, \"-\", \"_\" and \".\"")
    })
}

/// Another component acts on these, and expects what upstream's schema enforced.
fn lifetimes_are_times(spec: &TemplateSpec) -> Vec<Finding> {
    let lifetimes = [
        ("deleteAfter", &spec.delete_after),
        ("cleanup.deleteAfterCreation", &spec.cleanup.delete_after_creation),
        ("cleanup.deleteAfterInactivity", &spec.cleanup.delete_after_inactivity),
        ("cleanup.stopAfterInactivity", &spec.cleanup.stop_after_inactivity),
    ];
    let is_time = |member: &str, text: &str| {
        let units: &[char] = if member == "deleteAfter" { &['m', 'h', 'd'] } else { &['s', 'm', 'h', 'd'] };
        let is_count = |count: &str| !count.is_empty() && count.bytes().all(|byte| byte.is_ascii_digit());
        matches!(text, "" | "never") || text.strip_suffix(units).is_some_and(is_count)
    };
    let refuse = |(member, text): (&str, &String)| {
        INVALID_VALUE
            .at(format!("spec.{member}"), format!("{} is not a lifetime", quote(text)))
            .fix("Write never, or a whole number with m, h or d, such as 7d")
            .sparing_stored()
    };
    lifetimes.into_iter().filter(|(member, text)| !is_time(member, text)).map(refuse).collect()
}

fn has_a_class(field: &str, environment: &Environment) -> Option<Finding> {
    let class = &environment.environment_type;
    match class.as_str() {
        "" => Some(
            MISSING_FIELD
                .at(format!("{field}.environmentType"), "the environment has no type")
                .fix(format!("Use one of {}", CLASSES.join(", "))),
        ),
        "CloudVM" | "LocalVM" if !environment.persistent => Some(
            INVALID_VALUE
                .at(format!("{field}.persistent"), format!("a {class} is copied to a disk, so it must be persistent"))
                .fix("Set it to true, and give resources.disk"),
        ),
        _ => rules::one_of(format!("{field}.environmentType"), class, &CLASSES),
    }
}

fn name_is_free(field: &str, environment: &Environment, spec: &TemplateSpec) -> Option<Finding> {
    let holder = match environment.name.as_str() {
        "pe" => "the Service of public exposure",
        "content-downloader" if !environment.is_machine() => "an init container",
        "xvnc" | "websockify" if environment.is_desktop(spec) => "a container of the desktop",
        _ => return None,
    };
    Some(
        INVALID_NAME
            .at(format!("{field}.name"), format!("{:?} is the name of {holder}", environment.name))
            .fix("Choose another"),
    )
}

fn image_suits_the_class(field: &str, environment: &Environment) -> Option<Finding> {
    let (field, image) = (format!("{field}.image"), environment.image.as_str());
    let (is_fine, wanted) = match environment.environment_type.as_str() {
        _ if image.is_empty() => {
            return Some(MISSING_FIELD.at(field, "the environment has no image").fix("Name the image to run"));
        }
        "CloudVM" => {
            let url = image.parse::<http::Uri>().ok();
            (
                url.is_some_and(|url| matches!(url.scheme_str(), Some("http" | "https"))),
                "the http or https URL of a disk image",
            )
        }
        "LocalVM" => (
            image
                .split_once('/')
                .is_some_and(|(namespace, claim)| names::is_label(namespace) && names::is_subdomain(claim)),
            "a claim as namespace/name",
        ),
        _ => return image::check(field, image),
    };
    (!is_fine).then(|| {
        INVALID_VALUE
            .at(field, format!("{} is no image for a {}", quote(image), environment.environment_type))
            .fix(format!("Give {wanted}"))
    })
}

fn resources_are_usable(field: &str, environment: &Environment) -> Vec<Finding> {
    let resources = &environment.resources;
    let is_whole = |count: &serde_json::Value| amount(count) == Quantity::whole(amount(count).floor());
    let demands = [
        (
            "cpu",
            environment.cores() >= 1 && environment.cores() <= i64::from(i32::MAX) && !resources.cpu.is_f64(),
            "a whole number of cores, at least 1",
            "Write 1, and use reservedCPUPercentage for a share of it",
        ),
        (
            "reservedCPUPercentage",
            (1..=100).contains(&resources.reserved_cpu_percentage),
            "from 1 to 100",
            "Write how much of the cores is reserved, such as 25",
        ),
        ("memory", amount(&resources.memory) > Quantity::ZERO, "above zero", "Write a size such as \"2Gi\""),
        ("disk", amount(&resources.disk) >= Quantity::ZERO, "above zero", "Write a size such as \"10Gi\""),
    ];
    let unmet = demands.into_iter().filter(|(_, is_met, ..)| !is_met);
    let mut findings: Vec<_> = unmet
        .map(|(member, _, demand, fix)| {
            INVALID_VALUE.at(format!("{field}.{member}"), format!("this must be {demand}")).fix(fix)
        })
        .collect();
    for (name, count) in &resources.other_resources {
        let is_usable = names::is_qualified(name)
            && amount(count) >= Quantity::ZERO
            && if name.contains('/') {
                is_whole(count)
            } else {
                name.starts_with("hugepages-") || name == "ephemeral-storage"
            };
        let finding = || {
            INVALID_VALUE
                .at(format!("{field}.otherResources[{name}]"), "this must be a whole number of an extended resource")
                .fix("Write it like nvidia.com/gpu: 1")
        };
        findings.extend((!is_usable).then(finding));
    }
    if environment.lacks_disk() {
        findings.push(
            NO_DISK
                .at(
                    format!("{field}.disk"),
                    "the environment is persistent and has no disk, so no Instance of it can be created",
                )
                .fix("Write a size such as \"10Gi\""),
        );
    }
    findings
}

fn storage_class_is_well_named(field: &str, environment: &Environment) -> Option<Finding> {
    let class = &environment.storage_class_name;
    (environment.persistent && !class.is_empty() && !names::is_subdomain(class)).then(|| {
        INVALID_NAME
            .at(format!("{field}.storageClassName"), format!("no storage class can be named {}", quote(class)))
            .fix("Correct it, or leave it out for the cluster's default")
    })
}

fn mounts_are_distinct(field: &str, environment: &Environment) -> Vec<Finding> {
    let (mut findings, mut volumes) = (Vec::new(), BTreeMap::new());
    let mut paths: BTreeSet<_> = environment.mounts_my_drive().then_some(MY_DRIVE).into_iter().collect();
    let content = (!environment.is_machine())
        .then(|| (format!("{field}.containerStartupOptions.contentPath"), environment.content_path()));
    let mounts = || {
        environment
            .shared_volume_mounts
            .iter()
            .enumerate()
            .map(|(index, mount)| (format!("{field}.sharedVolumeMounts[{index}]"), mount))
    };
    for (field, path) in
        content.into_iter().chain(mounts().map(|(field, mount)| (field + ".mountPath", mount.mount_path.as_str())))
    {
        if !path.starts_with('/') {
            findings.push(
                INVALID_VALUE.at(field, format!("{} is not an absolute path", quote(path))).fix("Start it with \"/\""),
            );
        } else if !paths.insert(path.trim_end_matches('/')) {
            findings.push(
                DUPLICATE.at(field, format!("something else is mounted at {}", quote(path))).fix("Choose another path"),
            );
        }
    }
    for (field, mount) in mounts() {
        let (field, volume) = (field + ".sharedVolume", &mount.shared_volume);
        if !names::is_subdomain(&volume.name) || !(volume.namespace.is_empty() || names::is_label(&volume.namespace)) {
            findings.push(
                INVALID_NAME
                    .at(field, "this must name a SharedVolume")
                    .fix("Give its name, and its namespace if that is another"),
            );
        } else if let Some(earlier) = volumes.insert(volume_part(&volume.name), &volume.name) {
            let message = if *earlier == volume.name {
                format!("a SharedVolume named {earlier:?} is mounted twice")
            } else {
                format!("{:?} and {earlier:?} end alike, and would be mirrored by the same claim", volume.name)
            };
            findings.push(DUPLICATE.at(field + ".name", message).fix("Keep one of them"));
        }
    }
    findings
}

fn stays_compatible(was: &Environment, spec: &TemplateSpec, users: usize) -> Option<Finding> {
    let users = if users == 1 { "an Instance uses".to_owned() } else { format!("{users} Instances use") };
    let Some((field, now)) = environments(spec).find(|(_, environment)| environment.name == was.name) else {
        return Some(
            REMOVED
                .at(LIST, format!("{users} the environment {:?}, which will be stopped with its disk kept", was.name)),
        );
    };
    // No Instance has a workload of an environment that could never be created.
    has_a_class("", was).is_none().then_some(())?;
    let (member, change) = match (now.is_machine() != was.is_machine(), now.persistent != was.persistent) {
        (true, _) => ("environmentType", "between virtual machine and container"),
        (false, true) => ("persistent", "between persistent and not"),
        (false, false) => return None,
    };
    Some(
        IN_USE
            .at(format!("{field}.{member}"), format!("{users} this environment, so it cannot change {change}"))
            .fix("Add one under a new name, or create a new Template"),
    )
}

/// Children from 2023 do not carry their environment's name, and so go to whichever is first.
fn first_stays_first(before: &TemplateSpec, spec: &TemplateSpec, users: &[Object], cx: Context) -> Option<Finding> {
    let first = &before.environment_list.first()?.name;
    let (field, _) = environments(spec).skip(1).find(|(_, environment)| environment.name == *first)?;
    users.iter().any(|instance| has_2023_children(instance, cx)).then(|| {
        IN_USE
            .at(field, format!("an Instance from 2023 uses {first:?}, and its disk would go to whichever comes first"))
            .fix(format!("Keep {first:?} first in the list"))
    })
}
