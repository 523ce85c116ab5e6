//! Tests of the whole product, in one binary because linking is slow.

mod architecture;
mod audit;
mod commands;
mod extraction;
mod office;
mod reading;
mod screens;
mod support;
mod window;
