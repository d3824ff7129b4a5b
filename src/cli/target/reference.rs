//! Parses `KIND/NAME` as kubectl does.

use anyhow::{anyhow, ensure};

use crate::framework::dynamic::{AnyKind, Kinds};
use crate::framework::finding::{nearest, quote};
use crate::framework::info::KindInfo;
use crate::k8s::json::Json;
use crate::k8s::names;

pub fn parse<'a, 'k>(text: &'a str, kinds: &'k Kinds) -> anyhow::Result<(&'k dyn AnyKind, &'a str)> {
    let Some((word, name)) = text.split_once('/') else {
        return Err(anyhow!("{} is not KIND/NAME, such as notebook/lab", quote(text)));
    };
    let kind = kind(word, kinds)?;
    ensure!(names::is_subdomain(name), "no object can be named {}", quote(name));
    Ok((kind, name))
}

pub fn kind<'k>(word: &str, kinds: &'k Kinds) -> anyhow::Result<&'k dyn AnyKind> {
    let all = kinds.reconciled().iter();
    let Some(kind) = all.clone().find(|kind| spellings(kind.info()).contains(&word.to_lowercase())) else {
        let known: Vec<_> = all.map(|kind| kind.info().name).collect();
        let hint = nearest(word, known.iter().copied())
            .map_or_else(|| format!("Use one of {}", known.join(", ")), |meant| format!("Did you mean {meant}?"));
        return Err(anyhow!("berth runs no kind {}. {hint}", quote(word)));
    };
    Ok(&**kind)
}

/// Returns every accepted spelling of the kind, in lower case. Its name, plural and short names can each be written as
/// `name`, `name.group` or `name.version.group`.
fn spellings(info: &KindInfo) -> Vec<String> {
    let resource = info.resource;
    let crds = (info.crds)();
    let short_names = crds[0]["spec"]["names"]["shortNames"].items().iter().map(Json::text);
    let mut spellings = Vec::new();
    for name in [resource.kind, resource.plural].into_iter().chain(short_names).map(str::to_lowercase) {
        spellings.extend(info.versions.iter().map(|version| format!("{name}.{version}.{}", resource.group)));
        spellings.extend([format!("{name}.{}", resource.group), name]);
    }
    spellings
}

#[cfg(test)]
mod tests {
    use clap::Command;

    use super::*;
    use crate::cli::settings::{Setup, of_controllers};

    fn read(text: &str) -> String {
        let kinds = Setup::from(&of_controllers(Command::new("logs")).get_matches_from(["logs"])).unwrap().kinds;
        parse(text, &kinds)
            .map_or_else(|error| error.to_string(), |(kind, name)| format!("{} {name}", kind.info().name))
    }

    #[test]
    fn a_kind_is_spelt_as_for_kubectl_and_anything_else_is_explained() {
        for (text, expected) in [
            ("notebook/lab", "notebook lab"),
            ("Notebooks/a.b", "notebook a.b"),
            ("notebook.kubeflow.org/lab", "notebook lab"),
            ("notebooks.v1.kubeflow.org/lab", "notebook lab"),
            ("PVCViewer/files", "pvcviewer files"),
            ("VI/runs", "viewer runs"),
            ("sm/platform", "submarine platform"),
            ("inst/course", "instance course"),
            ("lab", r#""lab" is not KIND/NAME, such as notebook/lab"#),
            ("notbook/lab", r#"berth runs no kind "notbook". Did you mean notebook?"#),
            ("pod/lab-0", r#"berth runs no kind "pod". Use one of pvcviewer, notebook, viewer, submarine, instance"#),
            ("notebook/", r#"no object can be named """#),
            ("notebook/../pods", r#"no object can be named "../pods""#),
        ] {
            assert_eq!(read(text), expected);
        }
    }
}
