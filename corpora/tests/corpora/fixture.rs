//! A scratch corpus, and builders of the files that go in it.

use std::{fs, path::PathBuf, process::Command};

use shaderstat_corpora::{Corpus, Module, Options, Problem, Shader};
use tempfile::TempDir;

pub const VERTEX: u32 = 0;
pub const FRAGMENT: u32 = 4;
pub const COMPUTE: u32 = 5;

/// A folder named `shaders`, with a cache beside it.
pub struct Fixture {
    root: TempDir,
    pub options: Options,
}

impl Fixture {
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("shaders")).unwrap();
        let mut options = Options::default();
        options.cache_folder = Some(root.path().join("cache"));
        options.dxc = Some("none".into());
        Self { root, options }
    }

    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let fixture = Self::new();
        fixture.write(name, contents);
        fixture
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("shaders").join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// Writes a shell script beside the corpus.
    pub fn script(&self, name: &str, body: &str) -> PathBuf {
        let text = self.write("../script", format!("#!/bin/sh\n{body}\n"));
        let path = text.with_file_name(name);
        // A file written by this process may still be open in another test's child, and then cannot run.
        assert!(Command::new("install").args([&text, &path]).status().unwrap().success());
        path
    }

    pub fn open(&self) -> Corpus {
        Corpus::open(&[self.path("")], &self.options).unwrap()
    }

    /// Each shader as `NAME STAGE`, less the folder's name.
    pub fn listing(&self) -> Vec<String> {
        let describe = |shader: &Shader| {
            let stage = shader.stage().map_or("?", |stage| stage.name());
            format!("{} {stage}", shader.name().strip_prefix("shaders/").unwrap())
        };
        self.open().shaders().iter().map(describe).collect()
    }

    pub fn load(&self) -> Vec<Result<Module, Problem>> {
        self.open().shaders().iter().map(Shader::load).collect()
    }

    #[track_caller]
    pub fn modules(&self) -> Vec<Module> {
        self.load().into_iter().collect::<Result<_, _>>().unwrap()
    }

    /// The problem of the one shader that has any.
    #[track_caller]
    pub fn problem(&self) -> Problem {
        let mut problems: Vec<_> = self.load().into_iter().filter_map(Result::err).collect();
        assert_eq!(problems.len(), 1, "{problems:?}");
        problems.remove(0)
    }
}

#[track_caller]
pub fn assert_says(message: impl ToString, expected: &str) {
    let message = message.to_string();
    assert!(message.contains(expected), "`{message}` lacks `{expected}`");
}

/// A module whose entry points, each an execution model and a name, do nothing.
pub fn module(entries: &[(u32, &str)]) -> Vec<u8> {
    let mut words = vec![0x0723_0203, 0x0001_0000, 0, 100, 0];
    let mut push = |opcode: u32, operands: &[u32]| {
        words.push((operands.len() as u32 + 1) << 16 | opcode);
        words.extend(operands);
    };
    push(17, &[1]); // OpCapability Shader
    push(14, &[0, 1]); // OpMemoryModel Logical GLSL450
    for (&(model, name), function) in entries.iter().zip(10..) {
        let mut name = name.as_bytes().to_vec();
        name.resize(name.len() / 4 * 4 + 4, 0);
        let name = name.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        push(15, &[model, function].into_iter().chain(name).collect::<Vec<_>>()); // OpEntryPoint
    }
    push(19, &[1]); // OpTypeVoid
    push(33, &[2, 1]); // OpTypeFunction
    for function in (10..).take(entries.len().max(1)) {
        push(54, &[1, function, 0, 2]); // OpFunction
        push(248, &[function + 40]); // OpLabel
        push(253, &[]); // OpReturn
        push(56, &[]); // OpFunctionEnd
    }
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

/// The operands of each instruction with this opcode.
pub fn instructions(module: &Module, opcode: spirv::Op) -> Vec<Vec<u32>> {
    let words: Vec<u32> =
        module.spirv().as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let (mut rest, mut found) = (&words[5..], Vec::new());
    while let Some(first) = rest.first() {
        let instruction = rest.split_off(..(first >> 16) as usize).unwrap();
        if first & 0xffff == opcode as u32 {
            found.push(instruction[1..].to_vec());
        }
    }
    found
}

pub fn has_constant(module: &Module, value: f32) -> bool {
    instructions(module, spirv::Op::Constant).iter().any(|operands| operands[2] == value.to_bits())
}
