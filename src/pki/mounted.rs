//! A certificate that another program, such as cert-manager, maintains in a folder. The files are polled, since the
//! kubelet replaces them by swapping a symlink, which a file watch misses.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;

use super::publish::Publisher;
use super::resolver::Resolver;

/// A folder of certificate files, and the pair from it that is being served.
pub struct Mounted {
    folder: PathBuf,
    resolver: Arc<Resolver>,
    /// Whether berth registers the webhooks, and so must supply the CA too.
    publishes_ca: bool,
    served: (Vec<u8>, Vec<u8>),
}

impl Mounted {
    pub fn new(folder: PathBuf, resolver: Arc<Resolver>, publishes_ca: bool) -> Self {
        Self { folder, resolver, publishes_ca, served: Default::default() }
    }

    fn read(&self, name: &str) -> anyhow::Result<Vec<u8>> {
        let path = self.folder.join(name);
        std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))
    }

    pub async fn maintain(&mut self, publisher: &mut Publisher, is_stale: bool) -> anyhow::Result<()> {
        let pair = (self.read("tls.crt")?, self.read("tls.key")?);
        if pair != self.served || pair.0.is_empty() {
            self.resolver
                .install(&pair.0, &pair.1)
                .with_context(|| format!("cannot use the files in {}", self.folder.display()))?;
            self.served = pair;
        } else if !is_stale {
            return Ok(());
        }
        let bundle =
            if self.publishes_ca { Some(self.read("ca.crt").unwrap_or_else(|_| self.served.0.clone())) } else { None };
        publisher.publish(bundle.as_deref()).await.map(drop)
    }
}
