//! The system's store of secrets: a key for each account.

use anyhow::Result;

const SERVICE: &str = "Vouch";

#[cfg(any(windows, target_os = "macos"))]
pub fn kept(account: &str) -> Option<String> {
    keyring::Entry::new(SERVICE, account).ok()?.get_password().ok()
}

#[cfg(any(windows, target_os = "macos"))]
pub fn keep(account: &str, key: Option<&str>) -> Result<()> {
    let entry = keyring::Entry::new(SERVICE, account)?;
    Ok(key.map_or_else(|| entry.delete_credential(), |key| entry.set_password(key))?)
}

/// Runs libsecret's own client of the desktop's keychain. The key passes through pipes, never through arguments.
#[cfg(not(any(windows, target_os = "macos")))]
fn secret_tool(action: &[&str], account: &str, input: &str) -> Result<String> {
    use std::io::Write;
    use std::process::{Command, Stdio};

    use anyhow::{Context, ensure};

    let mut command = Command::new("secret-tool");
    command.args(action).args(["service", SERVICE, "username", account]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().context("secret-tool, of the package libsecret-tools, is not installed")?;
    child.stdin.take().context("it takes no input")?.write_all(input.as_bytes())?;
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "secret-tool failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8(output.stdout)?)
}

#[cfg(not(any(windows, target_os = "macos")))]
pub fn kept(account: &str) -> Option<String> {
    secret_tool(&["lookup"], account, "").ok()
}

#[cfg(not(any(windows, target_os = "macos")))]
pub fn keep(account: &str, key: Option<&str>) -> Result<()> {
    let action: &[&str] = if key.is_some() { &["store", "--label=Vouch language model"] } else { &["clear"] };
    secret_tool(action, account, key.unwrap_or_default()).map(drop)
}
