//! Reads a list one object at a time. kube would hold a whole page in memory, and a page of one tenant's objects can
//! have hundreds of megabytes.

use kube::api::ListParams;
use kube::core::Request;
use kube::core::metadata::ListMeta;
use serde_json::value::RawValue;

use super::client::{Client, collection_request};
use super::response_reader::ResponseReader;
use crate::k8s::api_error::ApiError;
use crate::k8s::resource::{Resource, Watch};

/// The page size limits only the API server's memory for one response, since berth never holds a whole page.
const PAGE_SIZE: u32 = 250;

/// The objects that a list or a watch is for.
#[derive(Clone)]
pub struct Selection {
    pub collection: Request,
    pub labels: Option<String>,
    pub fields: Option<String>,
    pub is_metadata_only: bool,
    pub is_custom: bool,
}

impl Selection {
    /// Selects the objects that the resource's watch covers. An empty `namespace` means all namespaces. A field
    /// selector in `fields` replaces the resource's own, unless it is empty.
    pub fn new(resource: &Resource, namespace: &str, fields: &str) -> Self {
        let (labels, own_fields) = match resource.watch {
            Watch::Labelled(label) => (Some(label.to_owned()), ""),
            Watch::Matching(fields) => (None, fields),
            _ => (None, ""),
        };
        let fields = [fields, own_fields].into_iter().find(|fields| !fields.is_empty()).map(str::to_owned);
        Self {
            collection: collection_request(resource, namespace),
            is_custom: resource.custom,
            labels,
            fields,
            is_metadata_only: resource.metadata_only,
        }
    }
}

pub struct List {
    selection: Selection,
    page: Option<Page>,
    /// The metadata of the last complete page, with its resourceVersion and continue token.
    metadata: Option<ListMeta>,
}

impl List {
    pub fn new(selection: Selection) -> Self {
        Self { selection, page: None, metadata: None }
    }

    /// Returns the resourceVersion of a finished list.
    pub fn version(&self) -> Option<String> {
        self.metadata.as_ref()?.resource_version.clone().filter(|version| !version.is_empty())
    }

    pub async fn next(&mut self, client: &Client) -> Result<Option<Box<RawValue>>, ApiError> {
        loop {
            if let Some(page) = &mut self.page {
                match page.next().await? {
                    None => self.metadata = self.page.take().map(|page| page.metadata),
                    item => return Ok(item),
                }
            }
            let continue_token = self.metadata.as_ref().and_then(|it| it.continue_.clone()).filter(|it| !it.is_empty());
            if self.metadata.is_some() && continue_token.is_none() {
                return Ok(None);
            }
            let Selection { collection, labels, fields, is_metadata_only, .. } = self.selection.clone();
            let params = ListParams { label_selector: labels, field_selector: fields, ..ListParams::default() };
            let params = ListParams { continue_token, ..params.limit(PAGE_SIZE) };
            let request = if is_metadata_only { collection.list_metadata(&params) } else { collection.list(&params) };
            self.page = Some(Page::new(client.open(request).await?));
        }
    }
}

/// A streaming parser for one page of a list. The list's `metadata` comes before `items` for a built-in resource, and
/// after `items` for a custom resource.
struct Page {
    reader: ResponseReader,
    is_in_items: bool,
    metadata: ListMeta,
}

impl Page {
    fn new(reader: ResponseReader) -> Self {
        Self { reader, is_in_items: false, metadata: ListMeta::default() }
    }

    async fn next(&mut self) -> Result<Option<Box<RawValue>>, ApiError> {
        let reader = &mut self.reader;
        loop {
            reader.accept(b',').await?;
            if self.is_in_items {
                if !reader.accept(b']').await? {
                    return reader.value().await.map(Some);
                }
                self.is_in_items = false;
            } else if reader.accept(b'}').await? {
                return reader.finish().await.map(|()| None);
            } else {
                reader.accept(b'{').await?;
                let member = reader.value().await?;
                reader.accept(b':').await?;
                match member.get() {
                    "\"items\"" if reader.accept(b'[').await? => self.is_in_items = true,
                    "\"metadata\"" => {
                        let text = reader.value().await?;
                        self.metadata = serde_json::from_str(text.get()).map_err(ApiError::no_response)?;
                    }
                    _ => drop(reader.value().await?),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use axum::body::Bytes;
    use http_body_util::StreamBody;
    use hyper::body::Frame;

    use super::*;

    /// Returns the items and the version of a response that arrives in pieces of this size.
    async fn read(text: &str, size: usize) -> Result<(Vec<String>, Option<String>), ApiError> {
        let frames: Vec<_> =
            text.as_bytes().chunks(size).map(Bytes::copy_from_slice).map(Frame::data).map(Ok).collect();
        let body = http_body_util::BodyExt::boxed_unsync(StreamBody::new(futures::stream::iter(frames)));
        let mut page = Page::new(ResponseReader::new(body));
        let mut items = Vec::new();
        while let Some(item) = page.next().await? {
            items.push(item.get().to_owned());
        }
        Ok((items, page.metadata.resource_version))
    }

    #[tokio::test]
    async fn a_page_reads_the_same_wherever_it_is_cut_and_never_as_whole_when_it_breaks_off() {
        let items = [r#"{"a": "}],\"é", "items": [-1.5e3, null]}"#, "{}"];
        let metadata = r#""metadata": {"resourceVersion": "7"}"#;
        let joined = items.join(" ,\n");
        let found = items.map(str::to_owned).to_vec();
        for (text, expected) in [
            (format!(r#"{{"kind":"PodList",{metadata},"items":[{joined}]}}"#), found.clone()),
            (format!("{{\n \"items\" : [ {joined} ],\n \"kind\": \"List\", {metadata}\n}}"), found),
            (format!(r#"{{{metadata},"items":null}}"#), Vec::new()),
        ] {
            for size in 1..text.len() {
                assert_eq!(read(&text, size).await.unwrap(), (expected.clone(), Some("7".to_owned())), "{size}");
                assert!(!text.is_char_boundary(size) || read(&text[..size], 5).await.is_err(), "{size}");
            }
        }
    }
}
