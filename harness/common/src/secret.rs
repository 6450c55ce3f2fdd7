//! Keeps the values of secret variables out of all that is written.

/// What stands for a secret's value.
pub const HIDDEN: &str = "(secret)";

/// A shorter value would be found in text that has nothing to do with it.
const SHORTEST_SOUGHT: usize = 6;

/// Whether a variable's name or value shows that it holds a credential.
pub fn is_secret(name: &str, value: &str) -> bool {
    const PARTS: [&str; 7] =
        ["TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "APIKEY"];
    const WORDS: [&str; 7] = ["KEY", "PASS", "AUTH", "AUTHORIZATION", "PAT", "JWT", "COOKIE"];
    let name = name.to_ascii_uppercase();
    let has_login = |rest: &str| rest.split('/').next().is_some_and(|host| host.contains('@'));
    // Compilers have passes and keys too, whose switches are short.
    let is_long = value.len() >= SHORTEST_SOUGHT;
    PARTS.iter().any(|part| name.contains(part))
        || (is_long && name.split(['_', '-', '.']).any(|word| WORDS.contains(&word)))
        || value.split("://").skip(1).any(has_login)
}

/// A variable's value, as it may be written.
pub fn shown<'a>(name: &str, value: &'a str) -> &'a str {
    if is_secret(name, value) { HIDDEN } else { value }
}

/// The values to take out of text that may quote them, such as a command line or a compiler's message.
#[derive(Clone, Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn among(variables: impl Iterator<Item = (String, String)>) -> Self {
        let secret = variables
            .filter(|(name, value)| value.len() >= SHORTEST_SOUGHT && is_secret(name, value));
        let mut values = Vec::from_iter(secret.map(|(_, value)| value));
        // One secret may be a part of another.
        values.sort_by_key(|value| std::cmp::Reverse(value.len()));
        Self(values)
    }

    pub fn hide(&self, text: &mut String) {
        for value in self.0.iter().filter(|_| !text.is_empty()).collect::<Vec<_>>() {
            *text = text.replace(value, HIDDEN);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_secret_and_a_compiler_s_switches_are_not() {
        for (name, value, expected) in [
            ("CI_JOB_TOKEN", "1", true),
            ("license_key", "abcdef", true),
            ("MIRROR", "https://me:word@example.org/a", true),
            ("MIRROR", "https://example.org/a@b", false),
            ("MY_PASS", "off", false),
            ("NIR_SKIP", "nir_opt_cse", false),
            ("MONKEY", "abcdef", false),
        ] {
            assert_eq!(is_secret(name, value), expected, "{name}={value}");
        }
    }
}
