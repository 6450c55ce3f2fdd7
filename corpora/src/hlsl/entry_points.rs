//! Finds the entry points of HLSL, which marks few of them, from its words alone.
//!
//! An entry point is `main`, or a function that nothing calls and that has an attribute of a stage,
//! or a semantic in its parameters or its result.

use std::collections::{HashMap, HashSet};

use crate::{Stage, tokens};

/// Attributes of a function, the most telling first. The words of `[shader("...")]` are among them.
const ATTRIBUTES: [(&str, Stage); 22] = [
    ("vertex", Stage::Vertex),
    ("pixel", Stage::Fragment),
    // Slang's word for it.
    ("fragment", Stage::Fragment),
    ("hull", Stage::TessellationControl),
    ("geometry", Stage::Geometry),
    ("compute", Stage::Compute),
    ("amplification", Stage::Task),
    ("mesh", Stage::Mesh),
    ("raygeneration", Stage::RayGeneration),
    ("intersection", Stage::Intersection),
    ("anyhit", Stage::AnyHit),
    ("closesthit", Stage::ClosestHit),
    ("miss", Stage::Miss),
    ("callable", Stage::Callable),
    ("patchconstantfunc", Stage::TessellationControl),
    ("outputcontrolpoints", Stage::TessellationControl),
    ("domain", Stage::TessellationEvaluation),
    ("maxvertexcount", Stage::Geometry),
    ("outputtopology", Stage::Mesh),
    ("dispatchmesh", Stage::Task),
    ("numthreads", Stage::Compute),
    ("earlydepthstencil", Stage::Fragment),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct EntryPoint {
    pub name: String,
    /// Missing if the source does not show it.
    pub stage: Option<Stage>,
}

/// The tokens of a function's definition.
struct Function<'a> {
    name: &'a str,
    /// The function's attributes, then its result's type.
    before: &'a [&'a str],
    parameters: &'a [&'a str],
    /// The semantic of its result.
    after: &'a [&'a str],
    body: &'a [&'a str],
}

/// The entry point of a shader whose stage is all that is known.
pub(crate) fn entry_point_for(stage: Stage, found: &[EntryPoint]) -> &str {
    let main = found.iter().find(|it| it.name == "main");
    let of_stage = found.iter().find(|it| it.stage == Some(stage));
    main.or(of_stage).or(found.first()).map_or("main", |it| &it.name)
}

/// The entry points of the first text, and a `main` of the others, which are its headers. If that
/// text has no entry point, all those of its headers count.
pub(crate) fn entry_points(texts: &[&str]) -> Vec<EntryPoint> {
    let texts: Vec<_> = texts.iter().map(|code| words(code)).collect();
    let mut semantics_of_structures = HashMap::<_, Vec<_>>::new();
    let mut functions: Vec<Vec<Function>> = Vec::new();
    for words in &texts {
        let mut own = Vec::new();
        for (head, body) in blocks(words) {
            match head {
                [.., "struct", name] => {
                    semantics_of_structures.entry(*name).or_default().extend(semantics(body))
                }
                _ => own.extend(Function::of(head, body)),
            }
        }
        functions.push(own);
    }
    // A patch constant function is named in the attributes of its hull shader.
    let uses = functions.iter().flatten().flat_map(|function| [function.before, function.body]);
    let uses =
        uses.flat_map(|words| words.array_windows()).filter(|[_, next]| ["(", "\""].contains(next));
    let used: HashSet<_> = uses.map(|[name, _]| *name).collect();

    let entry = |function: &Function| {
        let of_types = |words: &[&str]| {
            let known = words.iter().filter_map(|word| semantics_of_structures.get(word));
            known.flatten().cloned().chain(semantics(words)).collect::<Vec<_>>()
        };
        let parameters = function.parameters.split(|&word| word == ",");
        let outputs = parameters
            .filter(|words| words.contains(&"out"))
            .chain([function.before, function.after]);
        let outputs: Vec<_> = outputs.flat_map(of_types).collect();
        let stage = function.stage_by_attributes().or(stage_by_outputs(&outputs));
        let has_marks =
            stage.is_some() || !outputs.is_empty() || !of_types(function.parameters).is_empty();
        let is_entry = function.name == "main" || (has_marks && !used.contains(function.name));
        is_entry.then(|| EntryPoint { name: function.name.to_owned(), stage })
    };
    let (own, included) = functions.split_at(1);
    let mut found: Vec<EntryPoint> = own.iter().flatten().filter_map(entry).collect();
    let mut included: Vec<_> = included.iter().flatten().filter_map(entry).collect();
    let is_main = |entry: &EntryPoint| entry.name == "main";
    if !found.is_empty() {
        included.retain(|entry| is_main(entry) && !found.iter().any(is_main));
    }
    found.append(&mut included);
    // The branches of a condition may each define it.
    let mut seen = HashSet::new();
    found.retain(|entry| seen.insert((entry.name.clone(), entry.stage)));
    found
}

/// The tokens outside directives, from the first branch of each condition that changes the depth of braces.
fn words(code: &str) -> Vec<&str> {
    let mut words = Vec::new();
    // For each open condition: the depth at its start, and whether the rest of it is left out.
    let (mut conditions, mut depth) = (Vec::<(i64, bool)>::new(), 0);
    for line in tokens::lines(code) {
        let is_left_out = conditions.last().is_some_and(|&(_, is_left_out)| is_left_out);
        match (tokens::directive(&line), conditions.last_mut()) {
            (Some(("if" | "ifdef" | "ifndef", _)), _) => conditions.push((depth, is_left_out)),
            (Some(("else" | "elif", _)), Some(open)) => open.1 |= open.0 != depth,
            (Some(("endif", _)), _) => _ = conditions.pop(),
            (None, _) if !is_left_out => {
                for token in line {
                    depth += i64::from(token.text == "{") - i64::from(token.text == "}");
                    words.push(token.text);
                }
            }
            _ => {}
        }
    }
    words
}

/// Each outermost pair of braces: the words since the last declaration, and those inside.
fn blocks<'a>(words: &'a [&'a str]) -> Vec<(&'a [&'a str], &'a [&'a str])> {
    let (mut blocks, mut start, mut open, mut depth) = (Vec::new(), 0, 0, 0_usize);
    for (index, &word) in words.iter().enumerate() {
        match (word, depth) {
            (";", 0) => start = index + 1,
            ("{", 0) => (open, depth) = (index, 1),
            ("}", 1) => {
                blocks.push((&words[start..open], &words[open + 1..index]));
                (start, depth) = (index + 1, 0);
            }
            ("{", _) => depth += 1,
            ("}", 2..) => depth -= 1,
            _ => {}
        }
    }
    blocks
}

/// In lower case, the words that follow a colon which is not half of `::`.
fn semantics(words: &[&str]) -> Vec<String> {
    let is_semantic =
        |at: usize| words[at - 1] == ":" && words[at] != ":" && (at < 2 || words[at - 2] != ":");
    (1..words.len())
        .filter(|&at| is_semantic(at))
        .map(|at| words[at].to_ascii_lowercase())
        .collect()
}

fn stage_by_outputs(semantics: &[String]) -> Option<Stage> {
    let has = |start: &str| semantics.iter().any(|semantic| semantic.starts_with(start));
    let fragment = (has("sv_target") || has("sv_depth")).then_some(Stage::Fragment);
    fragment.or(has("sv_position").then_some(Stage::Vertex))
}

impl<'a> Function<'a> {
    fn of(head: &'a [&'a str], body: &'a [&'a str]) -> Option<Self> {
        let close = head.iter().rposition(|&word| word == ")")?;
        let mut depth = 0;
        let open = head[..=close].iter().rposition(|&word| {
            depth += i64::from(word == ")") - i64::from(word == "(");
            depth == 0
        })?;
        let (&name, before) = head[..open].split_last()?;
        // `cbuffer NAME : register(b0)` has parentheses too.
        let is_function = tokens::is_word(name) && before.last().is_some_and(|&last| last != ":");
        is_function.then(|| Self {
            name,
            before,
            parameters: &head[open + 1..close],
            after: &head[close + 1..],
            body,
        })
    }

    fn stage_by_attributes(&self) -> Option<Stage> {
        let attributes = &self.before[..self.before.iter().rposition(|&word| word == "]")?];
        let calls = self.body.iter().filter(|&&word| word == "DispatchMesh");
        let has = |mark: &str| {
            attributes.iter().chain(calls.clone()).any(|word| word.eq_ignore_ascii_case(mark))
        };
        ATTRIBUTES.into_iter().find(|(mark, _)| has(mark)).map(|(_, stage)| stage)
    }
}
