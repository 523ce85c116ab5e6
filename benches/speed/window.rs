//! Times the window on a store.

use std::path::Path;

use crate::timings::Timings;

pub fn measure(_store: &Path, _worker: &Path, _timings: &mut Timings) {}
