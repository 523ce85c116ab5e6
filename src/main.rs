use std::process::ExitCode;

use vouch::{cli, gui};

fn main() -> ExitCode {
    cli::run(|cli::Context { store, read_only }, paths| {
        gui::run(gui::Launch { store, paths, worker: std::env::current_exe()?, read_only })
    })
}
