//! One method per use case: the only door for both front ends.
