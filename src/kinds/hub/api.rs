//! `Hub` and `UserServer`, of `berth.dev/v1alpha1`.

use std::collections::BTreeMap;

use kube::CustomResource;
use serde_json::Value;

use crate::framework::schema::{self, api_types};
use crate::k8s::condition::Condition;

api_types! {
    /// Gives each of its members a private server.
    #[derive(CustomResource)]
    #[kube(group = "berth.dev", version = "v1alpha1", kind = "Hub", namespaced)]
    #[kube(status = "HubStatus", category = "berth", doc = "Gives each of its members a private server.")]
    pub struct HubSpec {
        /// The name that users see. The default is the Hub's own name.
        pub title: String,
        /// Whom users should ask for help: an email address, a web address or a name.
        pub contact: String,
        /// Each of these gets a server.
        pub members: People,
        /// These are members too, and may open, start and stop every server of the Hub.
        pub staff: People,
        /// What a server may run. The first is the default.
        pub images: Vec<Image>,
        /// What a server may use. The first is the default. Without any, a server may use 2Gi of memory.
        pub sizes: Vec<Size>,
        /// Where new users' homes are made. A change moves no existing home.
        pub home: Homes,
        /// Folders that members may read and staff may write.
        pub shared: Vec<SharedFolder>,
        /// How long a server may be idle before it is stopped, or `never`. The default is 1h.
        pub idle_time: String,
        /// How long a server may run, even if it is busy.
        pub max_run_time: String,
        /// The base of each server's pod spec. Its first container, if it has one, is the base of the server's.
        #[schemars(schema_with = "schema::opaque")]
        pub pod_spec: Option<Value>,
        /// NetworkPolicy rules for what servers may reach besides DNS and public addresses.
        #[schemars(schema_with = "schema::opaque_list")]
        pub egress: Vec<Value>,
        /// Keeps the images on the nodes that can run them.
        pub pre_pull: bool,
        /// How many placeholder pods of the default size hold room for servers that are yet to start.
        pub spare: i32,
    }

    /// Users, as the gate names them.
    pub struct People {
        /// Their names, with the gate's prefix.
        pub users: Vec<String>,
        /// Their groups, with the gate's prefix. Everybody who can log in is in `system:authenticated`.
        pub groups: Vec<String>,
    }

    /// One program that users can choose.
    pub struct Image {
        /// What a UserServer calls this choice.
        pub name: String,
        /// The name that users see.
        pub title: String,
        /// The container image.
        pub image: String,
        /// `jupyter` (the default), `code-server` or `other`.
        pub server: String,
        /// If set, only these groups may choose it.
        pub groups: Vec<String>,
        /// Replaces the image's entry point, and berth's arguments.
        pub command: Vec<String>,
        /// Replaces berth's arguments.
        pub args: Vec<String>,
        /// Environment variables, as in a container.
        #[schemars(schema_with = "schema::opaque_list")]
        pub env: Vec<Value>,
        /// The server's port. The default is 8888 for Jupyter and 8080 for code-server.
        pub port: i64,
        /// Where the home is mounted. The default is `/home/coder` for code-server, and else `/home/jovyan`.
        pub home_path: String,
    }

    /// One amount of resources that users can choose.
    pub struct Size {
        /// What a UserServer calls this choice.
        pub name: String,
        /// The name that users see.
        pub title: String,
        /// If set, only these groups may choose it.
        pub groups: Vec<String>,
        /// Requests and limits, as in a container.
        #[schemars(schema_with = "schema::opaque")]
        pub resources: Option<Value>,
        /// Replaces the Hub's idle time.
        pub idle_time: String,
        /// Replaces the Hub's maximum run time.
        pub max_run_time: String,
        /// Is added to that of `podSpec`.
        pub node_selector: BTreeMap<String, String>,
        /// These are added to those of `podSpec`.
        #[schemars(schema_with = "schema::opaque_list")]
        pub tolerations: Vec<Value>,
    }

    /// Either a claim for each user, or a folder for each on one claim.
    pub struct Homes {
        /// The size of each user's claim. The default is 10Gi.
        #[schemars(schema_with = "schema::quantity")]
        pub size: Option<Value>,
        /// The storage class of each user's claim.
        pub storage_class: String,
        /// An existing claim on which each user gets a folder.
        pub claim: String,
    }

    /// A claim that every server mounts.
    pub struct SharedFolder {
        /// An existing claim.
        pub claim: String,
        /// Where it is mounted. A relative path is within the home.
        pub path: String,
        /// The folder of the claim to mount. The default is all of it.
        pub sub_path: String,
    }

    /// What berth has observed of a Hub.
    pub struct HubStatus {
        /// `Ready`, and berth's other conditions.
        pub conditions: Vec<Condition>,
        /// The link that leads each member to their own server.
        pub url: String,
        /// The generation that this status is about.
        pub observed_generation: i64,
    }

    /// One user's server in one Hub.
    #[derive(CustomResource)]
    #[kube(group = "berth.dev", version = "v1alpha1", kind = "UserServer", namespaced)]
    #[kube(status = "UserServerStatus", category = "berth", doc = "One user's server in one Hub.")]
    pub struct UserServerSpec {
        /// The Hub, in the same namespace. It cannot be changed.
        pub hub: String,
        /// Whose server it is.
        pub owner: Owner,
        /// The name of one of the Hub's images.
        pub image: String,
        /// The name of one of the Hub's sizes.
        pub size: String,
        /// Whether it should run.
        #[schemars(extend("default" = false))]
        pub running: bool,
        /// Whether the owner was staff at their last start, and so may write the shared folders.
        pub staff: bool,
        /// Where the owner's files are. berth fills it in, and it cannot be changed.
        pub home: Home,
    }

    /// A user.
    pub struct Owner {
        /// The name at their last start.
        pub name: String,
        /// The provider's issuer, `#`, and the user's `sub`. If it is empty, the first to log in with the name fills it in.
        pub id: String,
    }

    /// A claim, or a folder on one.
    pub struct Home {
        /// The claim, in the same namespace.
        pub claim: String,
        /// The folder. It is empty if the whole claim is the home.
        pub sub_path: String,
    }

    /// What berth has observed of a UserServer.
    pub struct UserServerStatus {
        /// `Ready`, and berth's other conditions.
        pub conditions: Vec<Condition>,
        /// The server's address.
        pub url: String,
        /// When berth will stop it, if nothing changes.
        pub next_stop_time: String,
        /// When its last run ended, or was last used before that.
        pub last_used: String,
        /// Whether it has ever been ready, so that its home is known to exist.
        pub has_home: bool,
        /// The present run. It is added to `usage` when it ends.
        pub run: Option<Run>,
        /// The runs that have ended, by month and size, for 13 months.
        pub usage: Vec<MonthlyUse>,
        /// The generation that this status is about.
        pub observed_generation: i64,
    }

    /// The time that one pod has had a node, and what it has requested.
    pub struct Run {
        /// The pod's uid.
        pub pod: String,
        /// When the pod got its node.
        pub since: String,
        /// The name of its size.
        pub size: String,
        /// Whether the pod has been ready.
        pub has_started: bool,
        /// Its request, in thousandths of a CPU.
        pub milli_cpu: i64,
        /// Its request for memory.
        pub mebibytes: i64,
        /// Its GPUs and other extended resources.
        pub accelerators: i64,
    }

    /// The use of one size in one month.
    pub struct MonthlyUse {
        /// The month in UTC, such as `2030-01`.
        pub month: String,
        /// The name of the size.
        pub size: String,
        /// How long the server ran.
        pub seconds: i64,
        /// That time, multiplied by the CPU that it requested.
        pub milli_cpu_seconds: i64,
        /// That time, multiplied by the memory that it requested.
        pub mebibyte_seconds: i64,
        /// That time, multiplied by its accelerators.
        pub accelerator_seconds: i64,
    }
}
