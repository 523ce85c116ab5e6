//! The endpoint's key, which lives in the environment or the system's keychain and nowhere else.

use anyhow::Result;

use super::Endpoint;

const SERVICE: &str = "Vouch";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeySource {
    /// `VOUCH_LLM_KEY`.
    Environment,
    Keychain,
}

pub(super) fn find(endpoint: &Endpoint) -> Option<(String, KeySource)> {
    let tidy = |key: String| Some(key.trim().to_owned()).filter(|key| !key.is_empty());
    let stated = std::env::var("VOUCH_LLM_KEY").ok().and_then(tidy).map(|key| (key, KeySource::Environment));
    stated.or_else(|| Some((tidy(kept(endpoint)?)?, KeySource::Keychain)))
}

#[cfg(any(windows, target_os = "macos"))]
fn kept(endpoint: &Endpoint) -> Option<String> {
    keyring::Entry::new(SERVICE, &endpoint.url).ok()?.get_password().ok()
}

#[cfg(any(windows, target_os = "macos"))]
pub(super) fn keep(endpoint: &Endpoint, key: Option<&str>) -> Result<()> {
    let entry = keyring::Entry::new(SERVICE, &endpoint.url)?;
    Ok(key.map_or_else(|| entry.delete_credential(), |key| entry.set_password(key))?)
}

/// Runs libsecret's own client of the desktop's keychain. The key passes through pipes, never through arguments.
#[cfg(not(any(windows, target_os = "macos")))]
fn secret_tool(action: &[&str], endpoint: &Endpoint, input: &str) -> Result<String> {
    use std::io::Write;
    use std::process::{Command, Stdio};

    use anyhow::{Context, ensure};

    let mut command = Command::new("secret-tool");
    command.args(action).args(["service", SERVICE, "username", &endpoint.url]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().context("secret-tool, of the package libsecret-tools, is not installed")?;
    child.stdin.take().context("it takes no input")?.write_all(input.as_bytes())?;
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "secret-tool failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8(output.stdout)?)
}

#[cfg(not(any(windows, target_os = "macos")))]
fn kept(endpoint: &Endpoint) -> Option<String> {
    secret_tool(&["lookup"], endpoint, "").ok()
}

#[cfg(not(any(windows, target_os = "macos")))]
pub(super) fn keep(endpoint: &Endpoint, key: Option<&str>) -> Result<()> {
    let action: &[&str] = if key.is_some() { &["store", "--label=Vouch language model"] } else { &["clear"] };
    secret_tool(action, endpoint, key.unwrap_or_default()).map(drop)
}
