//! A few objects and settings, as the surroundings in which a unit test admits or renders one more.

use clap::Command;
use serde_json::Value;

use super::{Kinds, Subject};
use crate::cli::settings::{Setup, of_kinds};
use crate::model::json::Json;
use crate::model::object::Object;
use crate::model::view::Context;
use crate::model::yaml;
use crate::offline;
use crate::offline::files::{Files, Rest};

pub struct Scene {
    pub kinds: Kinds,
    files: Files<'static>,
}

fn in_namespace(mut object: Value) -> Object {
    if object["metadata"]["namespace"].is_null() {
        object.set(&["metadata", "namespace"], "team");
    }
    Object(object)
}

impl Scene {
    pub fn new(flags: &[&str], objects: impl IntoIterator<Item = Value>) -> Self {
        let matches = of_kinds(Command::new("scene").no_binary_name(true)).get_matches_from(flags);
        let objects = objects.into_iter().map(in_namespace).collect::<Vec<_>>().leak();
        Self { kinds: Setup::from(&matches).unwrap().kinds, files: Files::new(&*objects, Rest::Absent) }
    }

    pub fn context(&self) -> Context<'_> {
        self.files.context()
    }

    pub fn subject(&self, object: &Object) -> Subject<'_> {
        offline::subject_of(&self.kinds, object).unwrap()
    }

    pub fn children(&self, object: Value) -> Vec<Value> {
        let object = in_namespace(object);
        let (object, findings) = offline::admit(&self.kinds, self.subject(&object), &object, &self.files);
        assert!(!findings.iter().any(|finding| finding.is_error()), "{findings:#?}");
        offline::children(self.subject(&object), object.clone(), &self.files).0
    }

    pub fn render(&self, object: Value) -> String {
        self.children(object).iter().map(yaml::print).collect::<Vec<_>>().join("---\n")
    }

    pub fn render_only(&self, kind: &str, object: Value) -> String {
        self.children(object).iter().filter(|child| child["kind"] == kind).map(yaml::print).collect()
    }
}
