//! Runs the user's own translators, and checks what they give.

use std::{
    ffi::{OsStr, OsString},
    fs,
    path::Path,
    process::Command,
};

use shaderstat_common::{
    pipeline::{Kind, Object},
    system::{
        process::{Ending, Fault, Process},
        words::{command_in, expand},
    },
    text::excerpt,
};

use super::{Output, Tool, Translator, program};
use crate::{
    ContentHash, Launch, Module, OutsideTranslator, Problem, Stage,
    binary::{self, EntryPoint},
    files,
};

const WITHOUT_VALIDATOR: &str =
    "spirv-val was not found, so the translator's output is only checked to be a whole module";
/// Rust's runtime ends with this status after a panic.
const PANIC_STATUS: i32 = 101;

/// One file for a translator.
pub(crate) struct Given<'a> {
    /// The name of its copy, whose extensions tell the language.
    pub file_name: &'a str,
    pub bytes: &'a [u8],
    /// The shader in it that is wanted, and the folder of the original, unless it is SPIR-V.
    pub source: Option<(&'a EntryPoint, &'a Path)>,
}

impl Translator {
    /// The user's translator for a source file of this name.
    pub fn outside_for(&self, name: &Path) -> Option<&OutsideTranslator> {
        self.options.translator.as_deref().filter(|outside| outside.takes(name))
    }

    pub fn by_outside(
        &self,
        outside: &OutsideTranslator,
        given: &Given,
        wanted: &EntryPoint,
    ) -> Result<Module, Problem> {
        let spirv = self.output_of(outside, given)?;
        let mut entries = binary::entry_points(&spirv)?.0;
        // Some translators call every entry point `main`.
        let is_renamed = !entries.contains(wanted);
        entries.retain(|it| it == wanted || (is_renamed && it.stage == wanted.stage));
        match &entries[..] {
            [only] => Ok(Module::new(only.stage, &only.name, spirv)),
            _ => Err(lacks(outside, wanted)),
        }
    }

    pub fn preprocess(&self, module: Module) -> Result<Module, Problem> {
        let Some(outside) = &self.options.preprocessor else { return Ok(module) };
        let spirv = self.rewrite(outside, module.spirv())?;
        Ok(module.with_spirv(spirv))
    }

    /// Preprocesses each module among the objects of a pipeline.
    pub fn preprocess_pipeline(&self, objects: Vec<u8>) -> Result<Vec<u8>, Problem> {
        let Some(outside) = &self.options.preprocessor else { return Ok(objects) };
        let (mut rest, mut all) = (&objects[..], Vec::new());
        while !rest.is_empty() {
            let (mut object, bytes) = Object::read(&mut rest).map_err(Problem::failed)?;
            if object.kind == Kind::Module {
                object.code = self.rewrite(outside, &object.code)?;
                object.info["codeSize"] = object.code.len().into();
                object.write(&mut all);
            } else {
                all.extend(bytes);
            }
        }
        Ok(all)
    }

    /// A pipeline names its entry points, so each must stay.
    fn rewrite(&self, outside: &OutsideTranslator, bytes: &[u8]) -> Result<Vec<u8>, Problem> {
        let given = Given { file_name: "shader.spv", bytes, source: None };
        let spirv = self.output_of(outside, &given)?;
        let kept = binary::entry_points(&spirv)?.0;
        match binary::entry_points(bytes)?.0.iter().find(|entry| !kept.contains(entry)) {
            Some(lost) => Err(lacks(outside, lost)),
            None => Ok(spirv),
        }
    }

    fn output_of(&self, outside: &OutsideTranslator, given: &Given) -> Result<Vec<u8>, Problem> {
        let name = &outside.name;
        let launch = outside.launch.get();
        let launch = launch.ok_or_else(|| Problem::failed(format!("{name} was not started")))?;
        let validator = outside.validates.then(|| self.validator()).flatten();
        let values = given.source.map_or(Vec::new(), |(EntryPoint { stage, name }, folder)| {
            let stage = OsStr::new(Stage::name(*stage));
            vec![("{stage}", stage), ("{entry}", name.as_ref()), ("{folder}", folder.as_ref())]
        });
        let uses = |placeholder: &str| {
            launch.words.iter().any(|word| word.to_string_lossy().contains(placeholder))
        };
        // The files of that folder are in no key.
        let identity = launch.identity.filter(|_| !uses("{folder}"));
        let owner = identity.map_or(name.clone(), |identity| identity.to_string());
        let version = validator.map_or(&[][..], |tool| &tool.version);
        let mut key = vec![owner.as_bytes(), version, given.file_name.as_bytes(), given.bytes];
        key.extend(values.iter().filter(|it| uses(it.0)).map(|it| it.1.as_encoded_bytes()));
        let cache = if identity.is_some() { &self.translations } else { &self.of_this_run };
        let made = cache.get_or_make(ContentHash::of(&key), || {
            let output = match run(name, launch, given, &values)? {
                Output::Spirv(bytes) => self.checked(name, bytes, given, validator)?,
                refusal => refusal,
            };
            launch.files.iter().try_for_each(|files| files.check()).map_err(Problem::failed)?;
            Ok(output.into_bytes())
        });
        match Output::from_bytes(made?) {
            Output::Spirv(spirv) => Ok(spirv),
            Output::Refusal(why) => Err(Problem::failed(why)),
        }
    }

    /// A translator is not to blame for a module that was invalid when it got it.
    fn checked(
        &self,
        name: &str,
        output: Vec<u8>,
        given: &Given,
        validator: Option<&Tool>,
    ) -> Result<Output, Problem> {
        let invalid = |why: &str| Output::Refusal(format!("{name} gave invalid SPIR-V: {why}"));
        let spirv = match binary::normalize(output) {
            Ok(spirv) => spirv,
            Err(problem) => return Ok(invalid(problem.reason())),
        };
        let Some(tool) = validator else { return Ok(Output::Spirv(spirv)) };
        Ok(match self.complaint(tool, &spirv)? {
            Some(why) if given.source.is_some() || self.complaint(tool, given.bytes)?.is_none() => {
                invalid(&why)
            }
            _ => Output::Spirv(spirv),
        })
    }

    fn complaint(&self, validator: &Tool, spirv: &[u8]) -> Result<Option<String>, Problem> {
        let mut command = Command::new(&validator.path);
        command.args(["--scalar-block-layout", "-"]);
        let time = self.options.time_limit;
        let finished = program::run("spirv-val", &mut command, spirv, time, |_| true)?;
        let is_valid = finished.status.as_ref().is_ok_and(|status| status.success());
        Ok((!is_valid).then(|| first_line(&program::log(&finished))))
    }

    fn validator(&self) -> Option<&Tool> {
        let find = || self.tool(&which::which("spirv-val").ok()?).ok();
        self.validator.get_or_init(|| find().ok_or(WITHOUT_VALIDATOR.into())).as_ref().ok()
    }
}

fn run(
    name: &str,
    launch: &Launch,
    given: &Given,
    values: &[(&str, &OsStr)],
) -> Result<Output, Problem> {
    let cannot_run = |cause| Problem::failed(format!("cannot run {name}: {cause}"));
    let temporary = tempfile::tempdir().map_err(cannot_run)?;
    let folder = std::path::absolute(temporary.path()).map_err(cannot_run)?;
    let (input, output) = (folder.join(given.file_name), folder.join("output.spv"));
    fs::write(&input, given.bytes).map_err(cannot_run)?;
    let values = [values, &[("{in}", input.as_ref()), ("{out}", output.as_ref())]].concat();
    let filled = |word: &OsString| word.to_str().map_or(word.clone(), |it| expand(it, &values));
    let mut command = command_in(&launch.folder, &launch.words[0]);
    command.args(launch.words[1..].iter().map(filled)).env_clear().envs(&launch.variables);
    let process = Process::spawn(&mut command).map_err(cannot_run)?;
    let finished = process.finish(&[], launch.limits, |_| false);
    // With that path in it, one reason would differ from shader to shader.
    let plain = |text: String| text.replace(&format!("{}/", folder.display()), "");
    match &finished.status {
        Ok(status) if status.success() => Ok(match output.exists() {
            true => Output::Spirv(files::read_bytes(&output, files::MAX_SPIRV_BYTES)?),
            false => Output::Refusal(format!("{name} wrote nothing to {{out}}")),
        }),
        // A shell gives the statuses from 126 up for a program that is missing or was killed.
        Ok(status) if status.code().is_some_and(|code| code < 126 && code != PANIC_STATUS) => {
            let log = first_line(&plain(program::log(&finished)));
            Ok(Output::Refusal(format!("{name} refused it: {log}")))
        }
        Ok(status) => {
            let ending = Ending::new(*status, &finished.stderr);
            Err(Problem::crashed(plain(format!("{name} {ending}"))))
        }
        Err(Fault::TimedOut(limit)) => {
            Err(Problem::timed_out(format!("{name} took more than {} s", limit.as_secs_f64())))
        }
        Err(fault) => Err(Problem::crashed(fault.to_string().replace("the compiler", name))),
    }
}

fn first_line(log: &str) -> String {
    excerpt(log.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or("no reason given"))
}

fn lacks(outside: &OutsideTranslator, EntryPoint { stage, name }: &EntryPoint) -> Problem {
    Problem::failed(format!("{} gave SPIR-V with no {stage} entry point `{name}`", outside.name))
}
