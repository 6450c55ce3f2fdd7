//! Edits of a source's sections, and of its preprocessor's conditions.

use super::edit::Edit;
use super::tokens::Tokens;

/// Removes a whole stage of a `.shader_test`.
pub fn sections(tokens: &Tokens) -> Vec<Edit> {
    tokens.sections().into_iter().map(|section| Edit::remove(tokens, section)).collect()
}

/// Replaces `#if` to `#endif` with nothing, or with one of its branches.
pub fn conditions(tokens: &Tokens) -> Vec<Edit> {
    // For each condition that is open, the directives that start its branches.
    let (mut open, mut edits): (Vec<Vec<usize>>, _) = (Vec::new(), Vec::new());
    for index in 0..tokens.all.len() {
        match tokens.directive(index) {
            Some("if" | "ifdef" | "ifndef") => open.push(vec![index]),
            Some("elif" | "else") => {
                open.last_mut().into_iter().for_each(|lines| lines.push(index))
            }
            Some("endif") => {
                let Some(mut lines) = open.pop() else { continue };
                lines.push(index);
                let whole = lines[0]..index + 1;
                let branches = lines.windows(2).map(|ends| ends[0] + 1..ends[1]);
                let branches = branches.filter(|branch| !branch.is_empty());
                edits.extend(branches.map(|branch| Edit::keep(tokens, whole.clone(), branch)));
                edits.push(Edit::remove(tokens, whole));
            }
            _ => {}
        }
    }
    edits
}
