//! All of admission that needs no dry run: a kind's own rules, and the checks that follow from its plan.

use crate::engine::decide::{Standing, not_installed, occupation, standing};
use crate::kinds::{Kind, Kinds, Rules, Subject, add_findings, examine};
use crate::model::child::{Child, Origin};
use crate::model::codes::{API_NOT_INSTALLED, INVALID_NAME, MISSING_REFERENCE, NAME_TAKEN, NOT_SERVED};
use crate::model::finding::{Finding, retain_new};
use crate::model::json::Json;
use crate::model::mask::UNDECODABLE;
use crate::model::object::Object;
use crate::model::pod::{self, references};
use crate::model::resource::{Resource, SERVICE_ACCOUNT};
use crate::model::view::{Context, Lookup};

#[derive(Default)]
pub struct Judgement {
    pub findings: Vec<Finding>,
    /// Fields that berth does not know and the old object did not have, each with its best guess.
    pub unknown: Vec<Finding>,
    pub trials: Vec<Trial>,
}

impl Judgement {
    /// That an object does not exist is no news when the reference to it is refused.
    pub fn drop_moot_warnings(&mut self) {
        let errors: Vec<_> = self.findings.iter().filter(|finding| finding.is_error()).cloned().collect();
        self.findings.retain(|finding| {
            finding.is_error()
                || *finding.code != MISSING_REFERENCE
                || !errors.iter().any(|error| error.is_within(&finding.field))
        });
    }
}

/// A new or changed pod template, for preflight to try.
pub struct Trial {
    pub namespace: String,
    pub workload: Child,
    /// The workload that the object had before this update.
    pub previous: Option<Child>,
    /// Stands in for a service account that does not exist yet.
    pub substitute_account: Option<String>,
    /// The pods that this update replaces, whose share of a quota will be free.
    pub replaced: Vec<Object>,
}

/// Whether an update changes nothing that the rules read. The API server skips the webhooks for those, unless the
/// configuration has lost its match conditions.
fn is_exempt(rules: &dyn Rules, object: &Object, old: Option<&Object>) -> bool {
    let Some(old) = old else { return false };
    let is_same = object["spec"] == old["spec"]
        && rules.hooks().annotations.iter().all(|key| object.annotation(key) == old.annotation(key));
    object.is_terminating() || (is_same && object.get(UNDECODABLE) == old.get(UNDECODABLE))
}

pub fn mutate(rules: &dyn Rules, object: &Object, old: Option<&Object>, cx: Context) -> (Object, Vec<Finding>) {
    let mut mutated = object.clone();
    if is_exempt(rules, object, old) || object.get(UNDECODABLE).is_some() || rules.serves(object, cx) == Some(false) {
        return (mutated, Vec::new());
    }
    let findings = rules.mutate(&mut mutated, old, cx);
    (mutated, findings)
}

/// On an update, only what is new is held against the object, so that a stored mistake can be mended a step at a time.
pub fn judge(
    kinds: &Kinds,
    Subject { rules, kind }: Subject,
    object: &Object,
    old: Option<&Object>,
    cx: Context,
) -> Judgement {
    if is_exempt(rules, object, old) {
        return Judgement::default();
    }
    if rules.serves(object, cx) == Some(false) {
        let message = format!(
            "berth does not serve {}s in namespace {:?}, so it will not start this one",
            rules.hooks().resource.kind,
            object.namespace()
        );
        return Judgement { findings: vec![NOT_SERVED.at("metadata.namespace", message)], ..Judgement::default() };
    }
    let new = examine(rules, object.clone());
    let mut judgement = Judgement { findings: new.findings, unknown: new.unknown, trials: Vec::new() };
    let old = old.map(|old| examine(rules, old.clone())).map(|old| {
        retain_new(&mut judgement.unknown, old.unknown);
        (old.object, old.findings)
    });
    let (old, old_findings) = old.unzip();
    add_findings(&mut judgement.findings, rules.admit(&new.object, old.as_ref(), cx));
    if let Some(kind) = kind {
        check_plan(kinds, kind, new.object, old, cx, &mut judgement);
    }
    retain_new(&mut judgement.findings, old_findings.unwrap_or_default());
    judgement.drop_moot_warnings();
    judgement
}

fn check_plan(
    kinds: &Kinds,
    kind: &dyn Kind,
    mut object: Object,
    mut old: Option<Object>,
    cx: Context,
    judgement: &mut Judgement,
) {
    // A name that cannot work would come back from the dry run once for each label made from it.
    let is_misnamed =
        judgement.findings.iter().any(|finding| *finding.code == INVALID_NAME && finding.is_within("metadata"));
    if is_misnamed {
        old.iter_mut().chain([&mut object]).for_each(|object| object.set(&["metadata", "name"], "preflight"));
    }
    let children = kind.plan(&object, cx).children;
    let before = old.map(|old| kind.plan(&old, cx).children).unwrap_or_default();
    let mut findings = Vec::new();
    let mut is_named_well = !is_misnamed;
    let previous_of = |child: &Child| find(&before, child.resource, child.name());
    let has_new_template = |child: &Child| {
        let is_new = |previous: &Child| previous.manifest["spec"]["template"] != child.manifest["spec"]["template"];
        child.create && child.origin.is_some() && previous_of(child).is_none_or(is_new)
    };
    for child in children.iter().filter(|child| child.create) {
        let previous = previous_of(child);
        if is_named_well
            && previous.is_none()
            && let Some(finding) = name_is_free(kinds, kind, &object, child, cx)
        {
            findings.push(finding);
            is_named_well = false;
        }
        if previous.is_none() && !child.is_route() && cx.view.lacks(child.resource) {
            findings.push(API_NOT_INSTALLED.at("spec", not_installed(child.resource).message));
        }
        if let Some(origin) = child.origin.as_ref().filter(|_| has_new_template(child)) {
            findings.extend(references_exist(object.namespace(), child, origin, previous, &children, cx));
        }
    }
    for workload in children.into_iter().filter(has_new_template) {
        let previous = previous_of(&workload);
        judgement.trials.push(trial(kind, object.namespace(), workload, previous, cx));
    }
    add_findings(&mut judgement.findings, findings);
}

fn find<'a>(children: &'a [Child], resource: &Resource, name: &str) -> Option<&'a Child> {
    children.iter().find(|child| child.resource.kind == resource.kind && child.name() == name)
}

/// Looks at what exists, and at what an object of another kind is about to create.
fn name_is_free(kinds: &Kinds, kind: &dyn Kind, object: &Object, child: &Child, cx: Context) -> Option<Finding> {
    let about = kind.about();
    let taken = match cx.view.get(child.resource, object.namespace(), child.name()) {
        Lookup::Found(live) => (standing(about.resource, object, child, &live) == Standing::Foreign)
            .then(|| occupation(child.resource, &live)),
        _ => kinds.iter().filter(|other| other.about().resource != about.resource).find_map(|other| {
            let resource = other.about().resource;
            let rival = cx
                .view
                .get(resource, object.namespace(), other.parent_name(child.name())?)
                .found()
                .filter(|rival| !rival.is_terminating())?;
            let rival = examine(other, rival).object;
            find(&other.plan(&rival, cx).children, child.resource, child.name())?;
            Some(format!("{} {:?} belongs to {} {:?}", child.resource.kind, child.name(), resource.kind, rival.name()))
        }),
    }?;
    let finding =
        NAME_TAKEN.at("metadata.name", format!("{taken}, and this {} needs one of that name", about.resource.kind));
    Some(if about.denies_taken_names {
        finding.fix("Choose another name")
    } else {
        finding.fix("It fails until that is deleted").warning()
    })
}

fn references_exist(
    namespace: &str,
    workload: &Child,
    origin: &Origin,
    previous: Option<&Child>,
    siblings: &[Child],
    cx: Context,
) -> Vec<Finding> {
    /// Far more than a real pod has, and a bound on the search for near misses.
    const MOST_REFERENCES: usize = 200;
    let known = previous.map(|previous| references::of(previous.pod_spec())).unwrap_or_default();
    let check = |reference: references::Reference| {
        let references::Reference { resource, name, path } = reference;
        if find(siblings, resource, name).is_some()
            || known.iter().any(|old| old.resource == resource && old.name == name)
        {
            return None;
        }
        let field = origin.locate(&path).unwrap_or_else(|| origin.field.clone());
        references::warn_if_missing(field, resource, namespace, name, cx)
    };
    references::of(workload.pod_spec()).into_iter().take(MOST_REFERENCES).filter_map(check).collect()
}

fn trial(kind: &dyn Kind, namespace: &str, workload: Child, previous: Option<&Child>, cx: Context) -> Trial {
    let exists = |name: &str| cx.view.has(&SERVICE_ACCOUNT, namespace, name);
    let substitute_account = (!exists(pod::account(workload.pod_spec()).unwrap_or("default"))).then(|| {
        let any = || cx.view.keys(&SERVICE_ACCOUNT, namespace)?.into_iter().next().filter(|_| !exists("default"));
        any().map_or_else(|| "default".to_owned(), |key| key.name.into())
    });
    let replaced = previous.map(|previous| kind.about().pods_of(namespace, &previous.manifest, cx.view));
    Trial {
        namespace: namespace.to_owned(),
        workload,
        previous: previous.cloned(),
        substitute_account,
        replaced: replaced.unwrap_or_default(),
    }
}
