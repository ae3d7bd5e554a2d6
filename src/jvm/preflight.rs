//! Tries options in a child process first: it gives fuller messages, and a failure there leaves this process clean.

use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::mpsc;

use super::launch::{START_TIMEOUT, start_failure};
use super::locate::JavaHome;
use crate::error::Result;

pub(super) fn run(java: &JavaHome, options: &[String]) -> Result<()> {
    // Where no child can run, the hooks around the real creation still protect the host.
    let Ok((output, succeeded)) = try_launcher(java, options) else { return Ok(()) };
    // Some options print their help and exit with 0.
    if succeeded && output.contains(" version \"") { Ok(()) } else { Err(start_failure(&output)) }
}

fn try_launcher(java: &JavaHome, options: &[String]) -> std::io::Result<(String, bool)> {
    let (mut reader, writer) = std::io::pipe()?;
    let mut child = Command::new(java.folder.join("bin/java"))
        // A debugger should meet the real JVM, not this one.
        .args(options.iter().map(|option| option.replace("suspend=y", "suspend=n")))
        .arg("-version")
        .env_remove("JDK_JAVA_OPTIONS")
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .spawn()?;
    let (sender, finished) = mpsc::channel();
    std::thread::Builder::new().name("sunda-preflight".into()).spawn(move || {
        let mut output = Vec::new();
        let _ = reader.read_to_end(&mut output);
        let _ = sender.send(String::from_utf8_lossy(&output).into_owned());
    })?;
    match finished.recv_timeout(START_TIMEOUT) {
        Ok(output) => Ok((output, child.wait()?.success())),
        Err(_) => {
            let _ = child.kill();
            let _ = child.wait();
            Ok((format!("it did not finish starting in {START_TIMEOUT:?}"), false))
        }
    }
}
