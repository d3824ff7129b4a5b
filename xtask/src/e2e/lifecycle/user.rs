//! The owner of the workspaces, who has only the built-in `edit` role in their namespace.

use std::path::Path;

use anyhow::Result;

use super::NAMESPACE;
use crate::e2e::stage::TIMEOUT;
use crate::node::Node;
use crate::testbed::{Api, SPARE_USERS, berth_command, run, wait_for};

pub const NAME: &str = SPARE_USERS[1];

pub struct User<'a> {
    pub node: &'a Node,
    pub api: Api,
    berth: &'a Path,
}

impl<'a> User<'a> {
    pub fn with_edit_role(node: &'a Node, berth: &'a Path) -> Result<Self> {
        let grant = ["create", "rolebinding", NAME, "--clusterrole=edit", "--user", NAME, "--namespace", NAMESPACE];
        run(node.cluster().kubectl().args(grant))?;
        let api = node.cluster().api(NAME);
        wait_for("the edit role to cover Notebooks", TIMEOUT, || {
            api.list("kubeflow.org/v1", "Notebook", NAMESPACE).map(drop)
        })?;
        Ok(Self { node, api, berth })
    }

    /// Runs `berth` with the words of `line`.
    pub fn berth(&self, line: &str) -> Result<()> {
        let mut command = berth_command(self.berth);
        command.args(line.split(' ')).args(["-n", NAMESPACE, "--kubeconfig"]).arg(self.node.cluster().kubeconfig(NAME));
        run(&mut command).map(drop)
    }

    /// The gateway's address and port.
    pub fn host(&self) -> String {
        self.node.gateway_url().replace("http://", "")
    }
}
