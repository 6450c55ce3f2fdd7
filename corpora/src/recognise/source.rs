//! Decides which shaders a GLSL or HLSL file holds.

use std::collections::BTreeMap;

use super::{Candidate, HeaderIf, Judgement, Reason, Verdict, content, names::Name};
use crate::{
    Define, Problem, Stage, files,
    formats::{
        Format,
        source::{SourceShader, is_hlsl},
    },
    glsl::{SearchPath, Sources, godot},
    hlsl,
    rules::{EntryTable, Instructions, Language, stage_names::stage_in_name},
};

/// The shaders of a file: each entry point with each variant.
struct Plan {
    entry_points: Vec<EntryPoint>,
    variants: BTreeMap<String, Vec<Define>>,
    is_hlsl: Option<bool>,
    is_in_sections: bool,
    /// The functions of HLSL that may be entry points, and get no rows.
    doubtful: Vec<String>,
}

struct EntryPoint {
    stage: Stage,
    name: Option<String>,
    defines: Vec<Define>,
}

impl EntryPoint {
    fn unnamed(stage: Stage) -> Self {
        Self { stage, name: None, defines: Vec::new() }
    }
}

pub(super) fn recognise(
    file: &Candidate,
    name: &Name,
    instructions: &Instructions,
) -> Result<Judgement, Problem> {
    let language = instructions.language.or(name.language());
    let mut plan = Plan {
        entry_points: Vec::new(),
        variants: instructions.variants.clone(),
        is_hlsl: language.map(|language| language == Language::Hlsl),
        is_in_sections: false,
        doubtful: Vec::new(),
    };
    if !instructions.entries.is_empty() {
        let given = instructions.entries.iter().map(|table| given_entry_point(table, name));
        plan.entry_points = given.collect::<Option<_>>().unwrap_or_default();
        return plan.judgement(instructions, HeaderIf::Never);
    }
    if let (Name::Stage(stage, _), None) = (name, language) {
        plan.entry_points.push(EntryPoint::unnamed(*stage));
        return plan.judgement(instructions, HeaderIf::Never);
    }
    let code = files::read_text(&file.path)?;
    if let Some(sections) = godot::sections(&file.name, &code)? {
        plan.entry_points.extend(sections.stages.into_iter().map(EntryPoint::unnamed));
        plan.variants = sections.versions.into_iter().chain(plan.variants).collect();
        plan.is_in_sections = true;
        return plan.judgement(instructions, HeaderIf::Never);
    }
    if let Name::Stage(stage, _) = name {
        plan.entry_points.push(EntryPoint::unnamed(*stage));
        if language == Some(Language::Hlsl) {
            let found = hlsl::entry_points(&[&code]);
            let chosen = hlsl::entry_point_for(*stage, &found);
            plan.doubtful.extend(found.iter().map(|it| it.name.clone()).filter(|it| it != chosen));
        }
        return plan.judgement(instructions, HeaderIf::Never);
    }

    let search = SearchPath::new(&file.path, file.depth, &instructions.settings.include_folders);
    let sources = Sources::read(&file.name, &file.path, code, &search)?;
    let texts = sources.texts();
    let has_entry_point = match *plan.is_hlsl.get_or_insert_with(|| is_hlsl(&texts)) {
        true => plan.add_hlsl(&texts, name),
        false => plan.add_glsl(&texts, name),
    };
    if has_entry_point {
        let is_certain = name.stage().is_some() && !plan.entry_points.is_empty();
        let header_if = if is_certain { HeaderIf::Never } else { HeaderIf::Included };
        return plan.judgement(instructions, header_if);
    }
    // The entry point may be in a file that was not found.
    match (sources.first_missing(), name.stage()) {
        (None, _) => {
            Ok(Verdict::PassedOver(Reason::NoEntryPoint).unless(HeaderIf::IncludedOrNamed))
        }
        (Some(why), None) => Ok(Verdict::Refused(Problem::failed(why)).unless(HeaderIf::Included)),
        (Some(_), Some(stage)) => {
            plan.entry_points.push(EntryPoint::unnamed(stage));
            plan.judgement(instructions, HeaderIf::Included)
        }
    }
}

fn given_entry_point(table: &EntryTable, file_name: &Name) -> Option<EntryPoint> {
    let name = table.entry.clone().map(|entry| entry.0);
    let stage = table.stage.map(|stage| stage.0).or(file_name.stage());
    let stage = stage.or(name.as_deref().and_then(stage_in_name))?;
    Some(EntryPoint { stage, name, defines: table.defines.clone() })
}

impl Plan {
    /// Gives whether the code has an entry point, even one whose stage cannot be told.
    fn add_glsl(&mut self, texts: &[&str], name: &Name) -> bool {
        let (mains, by_words) = content::glsl_mains_and_stage(texts);
        // The first word of `pixel_sort.glsl` is no stage, and the file's own words show it.
        let stage = match name {
            Name::Language(..) => by_words.or(name.stage()),
            _ => name.stage().or(by_words),
        };
        self.entry_points.extend(stage.filter(|_| mains > 0).map(EntryPoint::unnamed));
        mains > 0
    }

    /// Gives whether the code has an entry point, even one whose stage cannot be told.
    fn add_hlsl(&mut self, texts: &[&str], file_name: &Name) -> bool {
        let mut found = hlsl::entry_points(texts);
        found.sort_by_key(|it| it.stage.is_none());
        let has_certain = found.iter().any(|it| it.stage.is_some() || it.name == "main");
        for hlsl::EntryPoint { name, stage } in &found {
            // A function that has semantics and no stage is more often an unused helper.
            let by_file = file_name.stage().filter(|_| !has_certain || name == "main");
            let is_new = self.entry_points.iter().all(|it| it.name.as_ref() != Some(name));
            match stage.or(stage_in_name(name)).or(by_file).filter(|_| is_new) {
                Some(stage) => {
                    let name = Some(name.clone());
                    self.entry_points.push(EntryPoint { name, ..EntryPoint::unnamed(stage) })
                }
                None => self.doubtful.push(name.clone()),
            }
        }
        !found.is_empty()
    }

    fn judgement(self, rules: &Instructions, header_if: HeaderIf) -> Result<Judgement, Problem> {
        if self.entry_points.is_empty() {
            return Ok(Verdict::PassedOver(Reason::NoStage).unless(header_if));
        }
        for (index, it) in self.entry_points.iter().enumerate() {
            let is_same = |other: &EntryPoint| other.stage == it.stage && other.name == it.name;
            if self.entry_points[..index].iter().any(is_same) {
                return Err(Problem::failed(format!(
                    "two of its `entries` are the same {} shader; use `variants`",
                    it.stage
                )));
            }
        }
        let verdict = Verdict::Listed(Format::Source(self.shaders(rules).into()));
        Ok(Judgement { verdict, header_if, doubtful_entry_points: self.doubtful })
    }

    fn shaders(&self, rules: &Instructions) -> Vec<SourceShader> {
        let mut variants: Vec<_> =
            self.variants.iter().map(|(name, defines)| (Some(name), &defines[..])).collect();
        if variants.is_empty() {
            variants.push((None, &[]));
        }
        let mut shaders = Vec::new();
        for (variant, defines) in variants {
            for entry in &self.entry_points {
                let mut settings = rules.settings.clone();
                settings.define(&entry.defines);
                settings.define(defines);
                let is_not_main = entry.name.as_ref().is_some_and(|name| name != "main");
                shaders.push(SourceShader {
                    stage: entry.stage,
                    // GLSL starts at `main`, so only HLSL has another name.
                    is_hlsl: self.is_hlsl.or(is_not_main.then_some(true)),
                    entry: entry.name.clone(),
                    // A `main` that was found keeps the file's name when the file gains others.
                    is_named_for_entry: self.entry_points.len() > 1
                        && (is_not_main || !rules.entries.is_empty()),
                    is_section: self.is_in_sections,
                    variant: variant.cloned(),
                    settings,
                });
            }
        }
        shaders
    }
}
