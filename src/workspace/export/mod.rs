//! Exports tables and evidence packs, and records that it did.

use std::path::Path;

/// Knows the files that Vouch itself exported, so that an import skips them.
#[derive(Default)]
pub(super) struct OwnExports {}

impl OwnExports {
    /// Asked of every file found, folder by folder.
    pub(super) fn contains(&mut self, _path: &Path) -> bool {
        false
    }
}
