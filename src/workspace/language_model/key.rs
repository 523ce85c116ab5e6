//! The endpoint's key, which lives in the environment or the system's keychain and nowhere else.

use super::Endpoint;
use crate::platform::keychain;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeySource {
    /// `VOUCH_LLM_KEY`.
    Environment,
    Keychain,
}

pub(super) fn find(endpoint: &Endpoint) -> Option<(String, KeySource)> {
    let tidy = |key: String| Some(key.trim().to_owned()).filter(|key| !key.is_empty());
    let stated = std::env::var("VOUCH_LLM_KEY").ok().and_then(tidy).map(|key| (key, KeySource::Environment));
    stated.or_else(|| Some((tidy(keychain::kept(&endpoint.url)?)?, KeySource::Keychain)))
}
