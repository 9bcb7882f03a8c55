//! The hidden fields of settings.

use core::{
    fmt,
    ops::{Deref, DerefMut},
};

/// The last field of a settings struct. Users cannot name it, so they end their literals in
/// `..default()` and new fields break nobody.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Private;

/// A field that is no setting, and that comparisons and files ignore. It closes a struct as
/// [`Private`] does.
///
/// It is only for what must travel with the value: what its public methods act on, and what a
/// material binds, since Bevy prepares one from its value alone. All else is a private component.
#[derive(Clone, Default)]
pub struct Runtime<T>(pub(crate) T);

impl<T> Deref for Runtime<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Runtime<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T> PartialEq for Runtime<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> fmt::Debug for Runtime<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("..")
    }
}
