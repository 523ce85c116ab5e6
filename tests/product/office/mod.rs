//! Tests of office.
