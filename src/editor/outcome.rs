//! How an edit ends.

/// Why something was not done, in words for the user. Nothing has changed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Refused(pub String);

impl<E: std::error::Error> From<E> for Refused {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

pub(crate) type Outcome<T = ()> = Result<T, Refused>;

pub(crate) fn refuse<T>(reason: impl Into<String>) -> Outcome<T> {
    Err(Refused(reason.into()))
}
