//! A namespace that is emptied when its test ends. A world lasts until all tests have run. Its berth would go on
//! probing what a test has left, and would pass over all of that at each later fault.

use std::ops::Deref;

use super::{Namespace, PARENTS};

pub struct Transient<'a>(pub Namespace<'a>);

impl<'a> Deref for Transient<'a> {
    type Target = Namespace<'a>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Drop for Transient<'_> {
    fn drop(&mut self) {
        for kind in PARENTS {
            // This fails where a test ends with its API server stopped.
            let _ = self.delete_all(kind);
        }
    }
}
