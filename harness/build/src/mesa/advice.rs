//! What to tell a user whose machine lacks something that Mesa's build needs.

use std::fs;

use regex_lite::Regex;

/// Each family of distributions, as `/etc/os-release` names it, and its command.
const COMMANDS: [(&str, &str); 4] = [
    ("debian", "sudo apt-get build-dep mesa"),
    ("fedora", "sudo dnf builddep mesa"),
    ("suse", "sudo zypper source-install --build-deps-only Mesa Mesa-drivers"),
    ("arch", "pkgctl repo clone --protocol=https mesa && cd mesa && makepkg --syncdeps --nobuild"),
];

/// How Meson, and Mesa's own checks, word a program or a library that is missing or too old.
const MISSING: &str = "(?i)ERROR: .*(not found|lookup for|invalid version|unknown compiler|\
    meson version is|could not detect ninja|module.* required|python .*required|\
    downloading is disabled|neither a subproject)";

/// Whether this output of Meson blames the machine.
pub fn lacks_dependency(output: &str) -> bool {
    Regex::new(MISSING).expect("it is valid").is_match(output)
}

/// A sentence with the command that installs Mesa's build dependencies here.
pub fn install_dependencies() -> String {
    let release = fs::read_to_string("/etc/os-release").unwrap_or_default();
    match command_for(&release) {
        Some(command) => format!(
            "To install what Mesa's build needs, run `{command}`. A Mesa that is newer than your \
             distribution's may need newer packages"
        ),
        None => "Install the build dependencies of your distribution's Mesa package".to_owned(),
    }
}

fn command_for(os_release: &str) -> Option<&'static str> {
    let ids =
        os_release.lines().filter(|line| line.starts_with("ID=") || line.starts_with("ID_LIKE="));
    let mut words = ids.flat_map(|line| line.split(['=', '"', ' ']));
    words.find_map(|word| Some(COMMANDS.iter().find(|(family, _)| *family == word)?.1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_distribution_has_the_command_of_its_family() {
        assert_eq!(command_for("ID=ubuntu\nID_LIKE=debian\n"), Some(COMMANDS[0].1));
        assert_eq!(
            command_for("ID=\"rocky\"\nID_LIKE=\"rhel centos fedora\""),
            Some(COMMANDS[1].1)
        );
        assert_eq!(command_for("NAME=\"not debian\"\nID=nixos\n"), None);
    }

    #[test]
    fn a_mistake_in_the_checkout_is_no_missing_dependency() {
        for (message, is_missing) in [
            ("Dependency \"libclc\" not found, tried pkgconfig and cmake", true),
            ("Program 'glslangValidator' not found or not executable", true),
            (
                "Problem encountered: Python (3.x) mako module >= 0.8.0 required to build mesa.",
                true,
            ),
            ("Meson version is 1.0.1 but project requires >= 1.4.0", true),
            ("File gone.c does not exist.", false),
            ("Unknown options: \"lvm\"", false),
        ] {
            let output = format!("Program sphinx not found\nmeson.build:9:0: ERROR: {message}");
            assert_eq!(lacks_dependency(&output), is_missing, "{message}");
        }
    }
}
