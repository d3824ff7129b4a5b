//! The long-running calls that the CLI commands make: streaming a log, forwarding a port, and watching a namespace.

use futures::{AsyncBufRead, Stream, StreamExt};
use k8s_openapi::api::core::v1::Pod;
use kube::Api;
use kube::api::{LogParams, Portforwarder};
use kube::runtime::watcher::Event;

use super::client::Client;
use super::list::Selection;
use super::list_watch;
use super::list_watch::Text;
use super::watch::RETRY;
use crate::k8s::api_error::ApiError;
use crate::k8s::object::Object;
use crate::k8s::resource::Resource;

/// An event from `Client::follow`.
pub enum Change {
    /// A new list begins, so every existing object is about to be delivered as `Seen`.
    ListBegins,
    ListEnds,
    Seen(Object),
    Deleted(Object),
}

impl Client {
    pub async fn log(
        &self,
        namespace: &str,
        pod: &str,
        params: &LogParams,
    ) -> Result<impl AsyncBufRead + use<>, ApiError> {
        Api::<Pod>::namespaced(self.kube.clone(), namespace).log_stream(pod, params).await.map_err(to_api_error)
    }

    /// Opens one connection to a port of a pod.
    pub async fn forward(&self, namespace: &str, pod: &str, port: u16) -> Result<Portforwarder, ApiError> {
        Api::<Pod>::namespaced(self.kube.clone(), namespace).portforward(pod, &[port]).await.map_err(to_api_error)
    }

    /// Lists and then watches a namespace, or all namespaces if `namespace` is empty. After an error the stream backs
    /// off and continues.
    pub fn follow(&self, resource: &Resource, namespace: &str) -> impl Stream<Item = Result<Change, ApiError>> + use<> {
        let mut failures = 0;
        list_watch::events(self.clone(), Selection::new(resource, namespace, "")).then(move |event| {
            failures = match &event {
                Ok(Event::Init) => failures,
                Ok(_) => 0,
                Err(_) => failures + 1,
            };
            async move {
                if let Err(error) = &event {
                    tokio::time::sleep(RETRY.delay(failures).max(error.retry_after)).await;
                }
                change(event?)
            }
        })
    }
}

fn change(event: Event<Text>) -> Result<Change, ApiError> {
    let decode = |text: Text| Object::decode(text.bytes()).map_err(ApiError::no_response);
    Ok(match event {
        Event::Init => Change::ListBegins,
        Event::InitDone => Change::ListEnds,
        Event::InitApply(text) | Event::Apply(text) => Change::Seen(decode(text)?),
        Event::Delete(text) => Change::Deleted(decode(text)?),
    })
}

fn to_api_error(error: kube::Error) -> ApiError {
    match error {
        kube::Error::Api(status) => (*status).into(),
        other => ApiError::of_transport(&other),
    }
}
