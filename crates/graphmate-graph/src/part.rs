use std::ops::Deref;
use std::sync::Arc;

/// A large input that is either borrowed or owned, and cheap to clone in both cases.
///
/// Whatever takes `impl Into<Part<T>>` takes a `&T`, a `T` or an `Arc<T>`.
#[derive(Debug)]
pub enum Part<'a, T> {
    /// The caller keeps it.
    Borrowed(&'a T),
    /// It lives as long as anyone needs it.
    Owned(Arc<T>),
}

impl<T: Clone> Part<'_, T> {
    /// The same value, copied if it was borrowed.
    pub fn into_owned(self) -> Part<'static, T> {
        match self {
            Self::Borrowed(value) => value.clone().into(),
            Self::Owned(value) => Part::Owned(value),
        }
    }
}

impl<T> Clone for Part<'_, T> {
    fn clone(&self) -> Self {
        match self {
            Self::Borrowed(value) => Self::Borrowed(value),
            Self::Owned(value) => Self::Owned(value.clone()),
        }
    }
}

impl<T> Deref for Part<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        match self {
            Self::Borrowed(value) => value,
            Self::Owned(value) => value,
        }
    }
}

impl<T: PartialEq> PartialEq for Part<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<'a, T> From<&'a T> for Part<'a, T> {
    fn from(value: &'a T) -> Self {
        Self::Borrowed(value)
    }
}

impl<T> From<T> for Part<'_, T> {
    fn from(value: T) -> Self {
        Self::Owned(Arc::new(value))
    }
}

impl<T> From<Arc<T>> for Part<'_, T> {
    fn from(value: Arc<T>) -> Self {
        Self::Owned(value)
    }
}
