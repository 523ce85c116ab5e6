//! Times every feature.

fn main() {}
