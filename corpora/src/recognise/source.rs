//! Decides which shaders a GLSL or HLSL file holds.

use super::{Candidate, HeaderIf, Judgement, Reason, Verdict, content, names::Name};
use crate::{
    Define, Problem, Stage, files,
    formats::{
        Format,
        source::{SourceShader, is_hlsl},
    },
    glsl::{SearchPath, Sources},
    hlsl,
    rules::{EntryTable, Instructions, Language, stage_names::stage_in_name},
};

/// An entry point, before it is given each set of defines.
struct Entry {
    stage: Stage,
    name: Option<String>,
    defines: Vec<Define>,
}

pub(super) fn recognise(
    file: &Candidate,
    name: &Name,
    instructions: &Instructions,
) -> Result<Judgement, Problem> {
    let is_hlsl_by_name =
        instructions.language.or(name.language()).map(|language| language == Language::Hlsl);
    let given = |table: &EntryTable| {
        let entry = table.entry.clone().map(|entry| entry.0);
        let stage = table
            .stage
            .map(|stage| stage.0)
            .or(name.stage())
            .or(entry.as_deref().and_then(stage_in_name));
        Some(Entry { stage: stage?, name: entry, defines: table.defines.clone() })
    };
    let Some(mut entries) = instructions.entries.iter().map(given).collect::<Option<Vec<_>>>()
    else {
        return Ok(Verdict::PassedOver(Reason::NoStage).into());
    };
    let only = |stage| vec![Entry { stage, name: None, defines: Vec::new() }];
    if let (Name::Stage(stage, _), []) = (name, &entries[..]) {
        entries = only(*stage);
    }
    if !entries.is_empty() {
        return shaders(entries, is_hlsl_by_name, instructions)
            .map(|it| Verdict::Listed(it).into());
    }

    let search = SearchPath::new(&file.path, file.depth, &instructions.settings.include_folders);
    let sources = Sources::read(&file.name, &file.path, files::read_text(&file.path)?, &search)?;
    let texts = sources.texts();
    let is_hlsl = is_hlsl_by_name.unwrap_or_else(|| is_hlsl(&texts));
    let entries = if is_hlsl {
        let found = hlsl::entries(texts[0], &texts[1..]);
        let entry = |hlsl::EntryPoint { name: entry, stage }: &hlsl::EntryPoint| {
            let stage = stage.or(stage_in_name(entry)).or(name.stage())?;
            Some(Entry { stage, name: Some(entry.clone()), defines: Vec::new() })
        };
        // A function that has semantics and no stage is more often an unused helper.
        let entries: Vec<_> =
            found.iter().filter(|found| found.stage.is_some()).filter_map(entry).collect();
        let named = found.iter().filter(|found| {
            found.stage.is_none() && (entries.is_empty() || stage_in_name(&found.name).is_some())
        });
        let others: Vec<_> = named.filter_map(entry).collect();
        (!found.is_empty()).then(|| entries.into_iter().chain(others).collect())
    } else {
        let (mains, by_words) = content::glsl_mains_and_stage(&texts);
        // The first word of `pixel_sort.glsl` is no stage, and the file's own words show it.
        let stage = if matches!(name, Name::Language(..)) {
            by_words.or(name.stage())
        } else {
            name.stage().or(by_words)
        };
        (mains > 0).then(|| stage.map(only).unwrap_or_default())
    };
    let listed = |entries| shaders(entries, Some(is_hlsl), instructions).map(Verdict::Listed);
    Ok(match entries {
        None => {
            // The entry point may be in a file that was not found.
            let verdict = match (sources.first_missing(), name.stage()) {
                (None, _) => Verdict::PassedOver(Reason::NoEntryPoint),
                (Some(_), Some(stage)) => listed(only(stage))?,
                (Some(missing), None) => Verdict::Refused(Problem::failed(missing)),
            };
            verdict.unless(HeaderIf::IncludedOrNamed)
        }
        Some(entries) if entries.is_empty() => {
            Verdict::PassedOver(Reason::NoStage).unless(HeaderIf::Included)
        }
        Some(entries) if name.stage().is_some() => listed(entries)?.into(),
        Some(entries) => listed(entries)?.unless(HeaderIf::Included),
    })
}

/// Each entry point with each set of defines.
fn shaders(
    entries: Vec<Entry>,
    is_hlsl: Option<bool>,
    instructions: &Instructions,
) -> Result<Format, Problem> {
    for (index, entry) in entries.iter().enumerate() {
        if entries[..index]
            .iter()
            .any(|other| other.stage == entry.stage && other.name == entry.name)
        {
            return Err(Problem::failed(format!(
                "two of its `entries` are the same {} shader; use `variants`",
                entry.stage
            )));
        }
    }
    let mut variants: Vec<_> =
        instructions.variants.iter().map(|(name, defines)| (Some(name), &defines[..])).collect();
    if variants.is_empty() {
        variants.push((None, &[]));
    }
    let mut shaders = Vec::new();
    for (variant, defines) in variants {
        for entry in &entries {
            let mut settings = instructions.settings.clone();
            settings.define(&entry.defines);
            settings.define(defines);
            shaders.push(SourceShader {
                stage: entry.stage,
                // GLSL starts at `main`, so only HLSL has another name.
                is_hlsl: is_hlsl.or(entry
                    .name
                    .as_ref()
                    .filter(|name| *name != "main")
                    .map(|_| true)),
                entry: entry.name.clone(),
                is_named_for_entry: entries.len() > 1,
                variant: variant.cloned(),
                settings,
            });
        }
    }
    Ok(Format::Source(shaders.into()))
}
