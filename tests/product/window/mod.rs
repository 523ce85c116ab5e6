//! The window, driven by role and label, without a display.

mod harness;

pub use harness::Window;
