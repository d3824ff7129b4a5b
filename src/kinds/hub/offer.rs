//! What a Hub offers, and to whom.

use std::sync::LazyLock;

use super::api::{HubSpec, Image, People, Size};

/// The only size of a Hub that lists none.
static DEFAULT_SIZES: LazyLock<[Size; 1]> = LazyLock::new(|| [Size { name: "default".to_owned(), ..Size::default() }]);

impl People {
    pub(crate) fn include(&self, name: &str, groups: &[String]) -> bool {
        self.users.iter().any(|user| user == name) || self.groups.iter().any(|group| groups.contains(group))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.users.is_empty() && self.groups.is_empty()
    }
}

/// An image or a size.
pub trait Choice: Sized {
    /// The name of the field that holds a UserServer's choice.
    const FIELD: &str;

    fn all(hub: &HubSpec) -> &[Self];
    fn name(&self) -> &str;
    fn title(&self) -> &str;
    fn groups(&self) -> &[String];

    /// Returns the choices of a user who has these groups. The first is that user's default.
    fn offered<'a>(hub: &'a HubSpec, groups: &[String]) -> Vec<&'a Self> {
        let is_allowed =
            |choice: &&Self| choice.groups().is_empty() || choice.groups().iter().any(|it| groups.contains(it));
        Self::all(hub).iter().filter(is_allowed).collect()
    }

    fn named<'a>(hub: &'a HubSpec, name: &str) -> Option<&'a Self> {
        Self::all(hub).iter().find(|choice| choice.name() == name)
    }

    /// Returns what a UserServer with this choice gets. The operator does not know a user's groups, so a choice that is
    /// gone falls back to the first that everybody may have.
    fn resolved<'a>(hub: &'a HubSpec, name: &str) -> Option<&'a Self> {
        Self::named(hub, name).or_else(|| Self::offered(hub, &[]).first().copied())
    }
}

macro_rules! choice {
    ($type:ty, $field:literal, $all:expr) => {
        impl Choice for $type {
            const FIELD: &str = $field;

            fn all(hub: &HubSpec) -> &[Self] {
                let all: fn(&HubSpec) -> &[Self] = $all;
                all(hub)
            }

            fn name(&self) -> &str {
                &self.name
            }

            fn title(&self) -> &str {
                if self.title.is_empty() { &self.name } else { &self.title }
            }

            fn groups(&self) -> &[String] {
                &self.groups
            }
        }
    };
}

choice!(Image, "image", |hub| &hub.images);
choice!(Size, "size", |hub| if hub.sizes.is_empty() { &*DEFAULT_SIZES } else { &hub.sizes });
