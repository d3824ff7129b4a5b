//! Support for running as the kubectl plugin `kubectl-berth`, whose users may put flags before the subcommand.

use std::ffi::OsString;
use std::path::Path;

const KUBECTL_FLAGS: [&str; 4] = ["-n", "--namespace", "--context", "--kubeconfig"];

/// Returns what the user types to run this program.
pub fn program() -> &'static str {
    let invoked = std::env::args_os().next().unwrap_or_default();
    if Path::new(&invoked).file_stem().is_some_and(|name| name == "kubectl-berth") { "kubectl berth" } else { "berth" }
}

/// Moves the subcommand in front of any kubectl flags: `berth -n team status` becomes `berth status -n team`.
pub fn put_command_first(arguments: &mut [OsString]) {
    let mut position = 1;
    while let Some(argument) = arguments.get(position).map(|argument| argument.to_string_lossy()) {
        let name = argument.split('=').next().unwrap_or_default();
        if KUBECTL_FLAGS.contains(&&*argument) {
            position += 2;
        } else if KUBECTL_FLAGS.contains(&name) || argument.starts_with("-n") {
            position += 1;
        } else {
            return arguments[1..=position].rotate_right(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kubectls_flags_may_come_before_the_command() {
        for (given, expected) in [
            ("berth", "berth"),
            ("berth status -n a", "berth status -n a"),
            ("berth -n status logs vi/a -f", "berth logs -n status vi/a -f"),
            ("berth --context=c -na --kubeconfig k status", "berth status --context=c -na --kubeconfig k"),
            ("berth -n", "berth -n"),
        ] {
            let mut arguments: Vec<OsString> = given.split(' ').map(Into::into).collect();
            put_command_first(&mut arguments);
            assert_eq!(arguments.join(" ".as_ref()), expected);
        }
    }
}
