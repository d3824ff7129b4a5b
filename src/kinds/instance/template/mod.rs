//! CrownLabs' Template, which berth validates because its Instances depend on it. It has no children of its own.

mod admit;
mod changes;

use std::sync::LazyLock;

use serde_json::Value;

use super::api::{self, Environment, TemplateSpec, TemplateStatus};
use super::{GROUP, Settings};
use crate::framework::config::Config;
use crate::framework::crd;
use crate::framework::description::Description;
use crate::framework::field::FieldPath;
use crate::framework::finding::Finding;
use crate::framework::info::{KindInfo, Webhook};
use crate::framework::kind::{Checks, Kind, Parent};
use crate::framework::outcome::{Outcome, Report};
use crate::framework::plan::Plan;
use crate::framework::shape::Shape;
use crate::framework::view::{Context, Unknown};
use crate::k8s::resource::Resource;

type Template = Parent<TemplateSpec, TemplateStatus>;

pub static TEMPLATE: Resource = Resource::custom(GROUP, "v1alpha2", "Template", "templates");
pub const ENVIRONMENTS: [&str; 2] = ["spec", "environmentList"];
const WEBHOOK: Webhook =
    Webhook { name: "template.berth.dev", path: "/validate-crownlabs-polito-it-v1alpha2-template" };

static INFO: KindInfo = KindInfo::new("template", &TEMPLATE, &["v1alpha2"], &SHAPE, WEBHOOK);
static SHAPE: LazyLock<Shape> = LazyLock::new(|| crd::shape(&crd()));

pub fn crd() -> Value {
    let columns = [
        ("Pretty Name", ".spec.prettyName", false),
        ("Image", ".spec.environmentList[0].image", true),
        ("Type", ".spec.environmentList[0].environmentType", true),
        ("GUI", ".spec.environmentList[0].guiEnabled", true),
        ("Persistent", ".spec.environmentList[0].persistent", true),
    ];
    crd::of::<api::Template>(INFO.versions, &columns)
}

/// Returns the index tag of the Instances that use a Template.
pub fn tag(namespace: &str, name: &str) -> String {
    format!("{namespace}/{name}")
}

/// The Template kind, with the settings of Instances.
pub struct Templates(pub Settings);

impl Kind for Templates {
    type Spec = TemplateSpec;
    type Status = TemplateStatus;

    const INFO: &'static KindInfo = &INFO;

    fn config(&self) -> &Config {
        static NOTHING: LazyLock<Config> = LazyLock::new(Config::default);
        &NOTHING
    }

    fn validate(&self, template: &Template) -> Vec<Finding> {
        admit::validate(&self.0, template)
    }

    fn validate_change(&self, template: &Template, old: Option<&Template>, cx: Context) -> Checks {
        changes::validate(&self.0, template, old, cx)
    }

    fn plan(&self, _: &Template, _: Context) -> Result<Plan, Unknown> {
        Ok(Plan::default())
    }

    fn status(&self, _: &Template, _: &Outcome, _: Context) -> Result<Report<TemplateStatus>, Unknown> {
        Ok(Report::default())
    }

    fn describe<'a>(&self, _: &'a Template) -> Description<'a> {
        Description::default()
    }
}

impl Template {
    /// Returns each environment with its field path.
    fn environments(&self) -> impl Iterator<Item = (FieldPath, &Environment)> {
        let environments = self.spec.environment_list.iter().enumerate();
        environments.map(|(index, environment)| (FieldPath::from(ENVIRONMENTS).index(index), environment))
    }

    /// Whether the Template may take a disk or a SharedVolume from this namespace.
    fn may_use(&self, namespace: &str, settings: &Settings) -> bool {
        namespace == self.namespace() || settings.source_namespaces.iter().any(|listed| listed == namespace)
    }
}
