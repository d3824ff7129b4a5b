//! The rules that check a Template without reading the cluster.

use std::collections::{BTreeMap, BTreeSet};

use super::{ENVIRONMENTS, Template};
use crate::framework::codes::{DUPLICATE, IGNORED_FIELD, INVALID_NAME, INVALID_VALUE, MISSING_FIELD};
use crate::framework::field::FieldPath;
use crate::framework::finding::{Finding, quote};
use crate::k8s::names;
use crate::k8s::quantity::Quantity;
use crate::kinds::instance::Settings;
use crate::kinds::instance::admit::{FOREIGN_SOURCE, NO_DISK, UNAUTHENTICATED, selects_nodes};
use crate::kinds::instance::api::{Environment, TemplateSpec};
use crate::kinds::instance::environment::{EnvironmentType, amount};
use crate::kinds::instance::mounts::{MY_DRIVE, volume_part};
use crate::workspace::pod_checks::{image, values};

const MAX_ENVIRONMENTS: usize = 10;

pub fn validate(settings: &Settings, template: &Template) -> Vec<Finding> {
    let spec = &template.spec;
    let mut findings = Vec::new();
    findings.extend(has_some_environments(spec));
    findings.extend(becomes_a_label(["metadata", "name"].into(), template.name()));
    findings.extend(becomes_a_label(
        ["spec", "workspace.crownlabs.polito.it/WorkspaceRef", "name"].into(),
        &spec.workspace.name,
    ));
    let names = template.environments().map(|(field, environment)| (field, environment.name.as_str()));
    findings.extend(values::names_are_usable(names, "environment"));
    findings.extend(spec.node_selector.iter().flat_map(selects_nodes));
    findings.extend(lifetimes_are_times(spec));
    for (field, environment) in template.environments() {
        findings.extend(has_a_type(&field, environment));
        findings.extend(name_is_free(&field, environment, spec));
        findings.extend(image_suits_the_type(&field, environment));
        findings.extend(url_suits_cdi(&field, environment));
        findings.extend(resources_are_usable(&field.field("resources"), environment));
        findings.extend(sizes_suit_a_machine(&field.field("resources"), environment));
        findings.extend(storage_class_is_well_named(&field, environment));
        findings.extend(mounts_are_distinct(&field, environment));
        findings.extend(source_namespaces_are_allowed(settings, template, &field, environment));
        findings.extend(mode_is_known(settings, &field, environment));
    }
    findings
}

fn source_namespaces_are_allowed(
    settings: &Settings,
    template: &Template,
    field: &FieldPath,
    environment: &Environment,
) -> Vec<Finding> {
    let own = template.namespace();
    let disk = environment.source_claim().map(|(namespace, _)| (field.field("image"), namespace));
    let volumes = environment.shared_volume_mounts.iter().enumerate().map(|(index, mount)| {
        (field.item("sharedVolumeMounts", index).field("sharedVolume").field("namespace"), mount.namespace(own))
    });
    let refuse = |(field, namespace): (FieldPath, &str)| {
        FOREIGN_SOURCE
            .at(field, format!("a Template may not take data from the namespace {}", quote(namespace)))
            .fix(format!("Use {own:?}, or ask your administrator to allow that one"))
    };
    let sources = disk.into_iter().chain(volumes);
    sources
        .filter(|(_, namespace)| names::is_label(namespace) && !template.may_use(namespace, settings))
        .map(refuse)
        .collect()
}

fn mode_is_known(settings: &Settings, field: &FieldPath, environment: &Environment) -> Option<Finding> {
    let field = field.field("mode");
    let mode = &environment.mode;
    if environment.guest_mode().is_none() {
        return values::one_of(field, mode, &["Standard", "Exam", "Exercise"]);
    }
    let consequence = if settings.unauthenticated_modes {
        "anyone who has an Instance's URL can use it"
    } else {
        "users would need no login, but berth is set to ask for one all the same"
    };
    Some(UNAUTHENTICATED.at(field, format!("in {mode} mode {consequence}")))
}

fn has_some_environments(spec: &TemplateSpec) -> Option<Finding> {
    match spec.environment_list.len() {
        0 => Some(
            MISSING_FIELD
                .at(ENVIRONMENTS, "the Template has no environment")
                .fix("Add one, with a name, an environmentType, an image and resources"),
        ),
        1..=MAX_ENVIRONMENTS => None,
        count => Some(
            INVALID_VALUE
                .at(ENVIRONMENTS, format!("there are {count} environments, and at most {MAX_ENVIRONMENTS} are allowed"))
                .fix("Split the Template"),
        ),
    }
}

fn becomes_a_label(field: FieldPath, name: &str) -> Option<Finding> {
    (!names::is_label_value(name)).then(|| {
        let finding = INVALID_NAME.at(
            field,
            format!("{} becomes a label on Instances, so it must be a name of at most 63 characters", quote(name)),
        );
        finding.fix(format!("Try {:?}", names::repair(name, "t", 63)))
    })
}

/// Checks the format of `deleteAfter` and the `cleanup` times. CrownLabs' automation reads these fields too, and
/// expects the format that upstream's schema enforced. Only that automation deletes Instances, so a deletion time gets
/// a warning.
fn lifetimes_are_times(spec: &TemplateSpec) -> Vec<Finding> {
    let cleanup = |member| FieldPath::from(["spec", "cleanup", member]);
    let lifetimes = [
        (["spec", "deleteAfter"].into(), &spec.delete_after, "mhd"),
        (cleanup("deleteAfterCreation"), &spec.cleanup.delete_after_creation, "smhd"),
        (cleanup("deleteAfterInactivity"), &spec.cleanup.delete_after_inactivity, "smhd"),
        (cleanup("stopAfterInactivity"), &spec.cleanup.stop_after_inactivity, "smhd"),
    ];
    let is_time = |text: &str, units: &str| {
        let is_count = |count: &str| !count.is_empty() && count.bytes().all(|byte| byte.is_ascii_digit());
        matches!(text, "" | "never") || text.strip_suffix(|unit| units.contains(unit)).is_some_and(is_count)
    };
    let refuse = |(field, text, _): (FieldPath, &String, _)| {
        INVALID_VALUE
            .at(field, format!("{} is not a lifetime", quote(text)))
            .fix("Write never, or a whole number with m, h or d, such as 7d")
            .non_blocking()
    };
    let deletes =
        lifetimes[..3].iter().filter(|(_, text, units)| is_time(text, units) && !matches!(&***text, "" | "never"));
    let warn = |(field, ..): &(FieldPath, _, _)| {
        IGNORED_FIELD
            .at(field, "berth deletes no Instance, so only CrownLabs' own automation acts on this")
            .fix("Run that beside berth, or write never")
    };
    let warnings: Vec<_> = deletes.map(warn).collect();
    lifetimes.into_iter().filter(|(_, text, units)| !is_time(text, units)).map(refuse).chain(warnings).collect()
}

pub fn has_a_type(field: &FieldPath, environment: &Environment) -> Option<Finding> {
    let written = &environment.environment_type;
    let names = EnvironmentType::BY_NAME.map(|(name, _)| name);
    match environment.kind() {
        None if written.is_empty() => {
            let finding = MISSING_FIELD.at(field.field("environmentType"), "the environment has no type");
            Some(finding.fix(format!("Use one of {}", names.join(", "))))
        }
        None => values::one_of(field.field("environmentType"), written, &names),
        Some(EnvironmentType::CloudVm | EnvironmentType::LocalVm) if !environment.persistent => {
            let finding = INVALID_VALUE
                .at(field.field("persistent"), format!("a {written} is copied to a disk, so it must be persistent"));
            Some(finding.fix("Set it to true, and give resources.disk"))
        }
        Some(_) => None,
    }
}

fn name_is_free(field: &FieldPath, environment: &Environment, spec: &TemplateSpec) -> Option<Finding> {
    let holder = match environment.name.as_str() {
        "pe" => "the Service of public exposure",
        "content-downloader" if !environment.is_machine() => "an init container",
        "xvnc" | "websockify" if environment.is_desktop(spec) => "a container of the desktop",
        _ => return None,
    };
    Some(
        INVALID_NAME
            .at(field.field("name"), format!("{:?} is the name of {holder}", environment.name))
            .fix("Choose another"),
    )
}

fn image_suits_the_type(field: &FieldPath, environment: &Environment) -> Option<Finding> {
    let field = field.field("image");
    let image = environment.image.as_str();
    let (is_fine, wanted) = match environment.kind() {
        _ if image.is_empty() => {
            return Some(MISSING_FIELD.at(field, "the environment has no image").fix("Name the image to run"));
        }
        Some(EnvironmentType::CloudVm) => {
            let url = image.parse::<http::Uri>().ok();
            (
                url.is_some_and(|url| matches!(url.scheme_str(), Some("http" | "https"))),
                "the http or https URL of a disk image",
            )
        }
        Some(EnvironmentType::LocalVm) => (
            environment
                .source_claim()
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

/// CDI reads a URL more strictly than the `http` crate does.
fn url_suits_cdi(field: &FieldPath, environment: &Environment) -> Option<Finding> {
    if environment.kind() != Some(EnvironmentType::CloudVm) {
        return None;
    }
    let url = environment.image.parse::<http::Uri>().ok().filter(|url| url.scheme().is_some())?;
    let address = url.authority()?.as_str().rsplit('@').next()?;
    let port = address.strip_prefix(url.host()?)?.strip_prefix(':').unwrap_or_default();
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    let (problem, fix) = if !port.bytes().all(|byte| byte.is_ascii_digit()) {
        ("a port that is not a number", "Correct it, or leave it out")
    } else if !url.path().split('%').skip(1).all(is_escape) {
        ("a \"%\" that starts no escape", "Write it as %25")
    } else {
        return None;
    };
    let message = format!("the URL has {problem}, so CDI refuses it");
    Some(INVALID_VALUE.at(field.field("image"), message).fix(fix).non_blocking())
}

fn resources_are_usable(field: &FieldPath, environment: &Environment) -> Vec<Finding> {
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
            INVALID_VALUE.at(field.field(member), format!("this must be {demand}")).fix(fix)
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
        if !is_usable {
            findings.push(
                INVALID_VALUE
                    .at(field.field("otherResources").key(name), "this must be a whole number of an extended resource")
                    .fix("Write it like nvidia.com/gpu: 1"),
            );
        }
    }
    if environment.lacks_disk() {
        findings.push(
            NO_DISK
                .at(
                    field.field("disk"),
                    "the environment is persistent and has no disk, so no Instance of it can be created",
                )
                .fix("Write a size such as \"10Gi\""),
        );
    }
    findings
}

/// Refuses a machine with less than 1Mi of memory or disk. CDI refuses such a disk. KubeVirt accepts such a memory
/// size, because it checks only the sum with the hypervisor's overhead, but the machine cannot start.
fn sizes_suit_a_machine(field: &FieldPath, environment: &Environment) -> Vec<Finding> {
    if !environment.is_machine() {
        return Vec::new();
    }
    let mut sizes = vec![("memory", amount(&environment.resources.memory), "2Gi")];
    if environment.persistent {
        sizes.push(("disk", amount(&environment.resources.disk), "10Gi"));
    }
    // A size of zero or less has a finding of its own.
    sizes.retain(|(_, size, _)| *size > Quantity::ZERO && *size < Quantity::whole(1 << 20));
    let refuse = |(member, _, example): (&'static str, Quantity, &str)| {
        INVALID_VALUE
            .at(field.field(member), "this is less than 1Mi, with which no machine starts")
            .fix(format!("Write a size with its unit, such as {example:?}"))
            .non_blocking()
    };
    sizes.into_iter().map(refuse).collect()
}

fn storage_class_is_well_named(field: &FieldPath, environment: &Environment) -> Option<Finding> {
    let class = &environment.storage_class_name;
    (environment.persistent && !class.is_empty() && !names::is_subdomain(class)).then(|| {
        INVALID_NAME
            .at(field.field("storageClassName"), format!("no storage class can be named {}", quote(class)))
            .fix("Correct it, or leave it out for the cluster's default")
    })
}

fn mounts_are_distinct(field: &FieldPath, environment: &Environment) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut volumes = BTreeMap::new();
    let mut paths: BTreeSet<_> = environment.mounts_my_drive().then_some(MY_DRIVE).into_iter().collect();
    let content = (!environment.is_machine())
        .then(|| (field.field("containerStartupOptions").field("contentPath"), environment.content_path()));
    let mounts = || {
        environment
            .shared_volume_mounts
            .iter()
            .enumerate()
            .map(|(index, mount)| (field.item("sharedVolumeMounts", index), mount))
    };
    for (field, path) in
        content.into_iter().chain(mounts().map(|(field, mount)| (field.field("mountPath"), mount.mount_path.as_str())))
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
        let field = field.field("sharedVolume");
        let volume = &mount.shared_volume;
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
            findings.push(DUPLICATE.at(field.field("name"), message).fix("Keep one of them"));
        }
    }
    findings
}
