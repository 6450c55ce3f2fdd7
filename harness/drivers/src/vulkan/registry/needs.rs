//! Conditions on a device, in the registry's own notation.

use serde::Deserialize;

/// A condition such as `VK_VERSION_1_2,(shaderInt8+VK_KHR_shader_float16_int8)`.
///
/// The names are of versions, extensions, features and properties. `+` is "and" and `,` is "or",
/// with equal precedence. The empty condition always holds.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Needs(pub &'static str);

impl Needs {
    pub fn are_met(self, has: &impl Fn(&str) -> bool) -> bool {
        self.0.is_empty() || evaluate(&mut { self.0 }, has)
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.0.split(PUNCTUATION).filter(|name| !name.is_empty())
    }
}

const PUNCTUATION: [char; 4] = ['(', ')', '+', ','];

/// Takes a condition off the front of `text`, up to and including its closing bracket.
fn evaluate(text: &mut &str, has: &impl Fn(&str) -> bool) -> bool {
    let (mut holds, mut operator) = (false, Some(','));
    while let Some(',' | '+') = operator {
        let operand = if let Some(inside) = text.strip_prefix('(') {
            *text = inside;
            evaluate(text, has)
        } else {
            let name;
            (name, *text) = text.split_at(text.find(PUNCTUATION).unwrap_or(text.len()));
            has(name)
        };
        holds = if operator == Some('+') { holds && operand } else { holds || operand };
        operator = text.chars().next();
        *text = text.get(1..).unwrap_or_default();
    }
    holds
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operators_apply_from_the_left_unless_brackets_say_otherwise() {
        for (text, expected) in [
            ("", true),
            ("yes", true),
            ("no", false),
            ("yes+no", false),
            ("no,yes", true),
            ("yes,no+no", false),
            ("yes,(no+no)", true),
            ("((no,yes)+no),no", false),
            ("(no+(yes,yes)),(yes+(no,yes))", true),
        ] {
            assert_eq!(Needs(text).are_met(&|name| name == "yes"), expected, "{text}");
        }
    }
}
