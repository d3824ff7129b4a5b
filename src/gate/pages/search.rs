//! The search, the filter by state and the pages of a list of workspaces.

use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use super::standing::{Shown, Standing};
use crate::gate::cluster::GatedWorkspace;
use crate::k8s::read::is_default;

const ROWS_PER_PAGE: usize = 50;
const MAX_WORDS: usize = 8;

/// The query of a list's address.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Search {
    #[serde(skip_serializing_if = "is_default")]
    q: String,
    #[serde(skip_serializing_if = "is_default")]
    state: String,
    /// One of the orders that the list offers.
    #[serde(skip_serializing_if = "is_default")]
    pub sort: String,
    /// The first page is 1.
    #[serde(skip_serializing_if = "is_default")]
    page: usize,
    /// The uid of the workspace whose button the user has just pressed. It stays in the list although its new state may
    /// not match the filter, so that no other row moves into its place.
    #[serde(skip_serializing_if = "is_default")]
    changed: String,
}

impl Search {
    pub fn is_empty(&self) -> bool {
        self.q.trim().is_empty() && self.state.is_empty()
    }

    /// Whether this asks for the start of the whole list.
    pub fn is_first_of_all(&self) -> bool {
        self.is_empty() && self.page <= 1
    }

    /// Returns a test for whether each word of the search is in one of a workspace's names.
    pub fn matcher(&self) -> impl Fn(&GatedWorkspace) -> bool + use<> {
        let words: Vec<_> = self.q.split_whitespace().take(MAX_WORDS).map(str::to_lowercase).collect();
        move |it| {
            if words.is_empty() {
                return true;
            }
            let names = [&it.title, &it.identity.name, &it.identity.namespace, &it.owner, it.program];
            let names = names.join(" ").to_lowercase();
            words.iter().all(|word| names.contains(word))
        }
    }

    pub fn admits(&self, shown: &Shown) -> bool {
        self.state.is_empty() || self.state == shown.standing.filter() || self.changed == shown.workspace.identity.uid
    }

    /// Returns the number of the page to show, which is the last if the list has become shorter.
    fn page_of(&self, total: usize) -> usize {
        self.page.clamp(1, total.div_ceil(ROWS_PER_PAGE).max(1))
    }

    pub fn rows<'a, T>(&self, all: &'a [T]) -> &'a [T] {
        all.chunks(ROWS_PER_PAGE).nth(self.page_of(all.len()) - 1).unwrap_or_default()
    }

    /// Returns the list's path with this query.
    pub fn target(&self, path: &str) -> String {
        match serde_urlencoded::to_string(self).unwrap_or_default().as_str() {
            "" => path.to_owned(),
            query => format!("{path}?{query}"),
        }
    }

    /// Returns the way back to a workspace's row.
    pub fn row_target(&self, path: &str, workspace: &GatedWorkspace) -> String {
        let uid = &workspace.identity.uid;
        format!("{}#{uid}", Self { changed: uid.clone(), ..self.clone() }.target(path))
    }

    /// `orders` are the values of `sort` with their labels, if the list can be sorted.
    pub fn form(&self, path: &str, orders: &[(&str, &str)]) -> Markup {
        html! {
            form.search role="search" action=(path) {
                input type="search" name="q" value=(self.q) placeholder="Search by name or owner" aria-label="Search";
                select name="state" aria-label="State" {
                    option value="" { "Any state" }
                    @for (value, label) in Standing::FILTERS { option value=(value) selected[self.state == value] { (label) } }
                }
                @if !orders.is_empty() {
                    select name="sort" aria-label="Order" {
                        @for (value, label) in orders { option value=(value) selected[self.sort == *value] { (label) } }
                    }
                }
                button { "Search" }
            }
        }
    }

    pub fn page_links(&self, path: &str, total: usize) -> Markup {
        let page = self.page_of(total);
        let last_row = total.min(page * ROWS_PER_PAGE);
        let target = |page| Self { page, changed: String::new(), ..self.clone() }.target(path);
        html! {
            @if total > ROWS_PER_PAGE {
                nav.pages aria-label="Pages" {
                    span.quiet { ((page - 1) * ROWS_PER_PAGE + 1) " to " (last_row) " of " (total) }
                    @if page > 1 { a.button rel="prev" href=(target(page - 1)) { "Previous" } }
                    @if last_row < total { a.button rel="next" href=(target(page + 1)) { "Next" } }
                }
            }
        }
    }
}
