//! The hidden last field of every settings struct.

use core::fmt;

/// Users cannot name this type, so they end their literals in `..default()` and new fields break
/// nobody. It also carries run-time state, which comparisons and files ignore.
#[derive(Clone, Default)]
pub struct Private<T = ()>(pub(crate) T);

impl<T> PartialEq for Private<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> fmt::Debug for Private<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("..")
    }
}
