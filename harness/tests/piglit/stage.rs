//! One stage of a test: translated, compiled, and run in the simulator.

use std::{collections::BTreeMap, path::Path};

use shaderstat_compiler::{
    Error, Options, Source,
    simulator::{Bound, Program, Results, Slot, Word},
};
use shaderstat_corpora::{Corpus, Module};
use spirv::{BuiltIn, StorageClass};

use crate::{
    Outcome, Stop,
    reflect::{Port, Reflection},
    skip,
    uniforms::{self, Uniforms},
};

/// The words that have been set. Any other is zero, as in OpenGL.
pub type Memory = BTreeMap<Word, u32>;

/// The built-in inputs that the runner gives a value.
const BUILT_INS: [BuiltIn; 9] = [
    BuiltIn::VertexIndex,
    BuiltIn::InstanceIndex,
    BuiltIn::FragCoord,
    BuiltIn::FrontFacing,
    BuiltIn::NumWorkgroups,
    BuiltIn::WorkgroupId,
    BuiltIn::LocalInvocationId,
    BuiltIn::LocalInvocationIndex,
    BuiltIn::GlobalInvocationId,
];

pub fn translate(path: &Path) -> Outcome<Vec<Module>> {
    let mut options = shaderstat_corpora::Options::default();
    options.cache_folder = Some(Path::new(env!("CARGO_TARGET_TMPDIR")).join("piglit"));
    let corpus = Corpus::open(&[path], &options).unwrap();
    let modules: Result<_, _> = corpus.shaders().iter().map(|shader| shader.load()).collect();
    assert_eq!(corpus.notes(), [""; 0]);
    modules.or_else(|_| skip("glslang: refuses the shader"))
}

pub struct Stage {
    program: Program,
    pub module: Reflection,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    pub uniforms: Uniforms,
}

impl Stage {
    pub fn compile(module: &Module, options: &Options) -> Outcome<Self> {
        let program = Program::new(&Source::new(module.spirv()), options);
        let program = program.map_err(|error| match error {
            Error::Unsupported(feature) => Stop::Skipped(format!("compiler: {feature}")),
            Error::TooLarge { .. } => Stop::Skipped(format!("compiler: {error}")),
            error => Stop::Failed(error.to_string()),
        })?;
        let module = Reflection::new(module.spirv());
        let inputs = module.ports(StorageClass::Input);
        let is_supplied = |port: &Port| match port.slot {
            Slot::BuiltIn(number, _) => BUILT_INS.iter().any(|&known| known as u32 == number),
            Slot::Location(..) => true,
        };
        if !inputs.iter().all(is_supplied) {
            return skip("runner: other built-in inputs");
        }
        let (outputs, uniforms) = (module.ports(StorageClass::Output), uniforms::locate(&module));
        Ok(Self { program, module, inputs, outputs, uniforms })
    }

    /// Sets a uniform, and returns whether the stage has it. An array's name is its first element.
    pub fn set(&self, memory: &mut Memory, name: &str, element: u32, words: &[u32]) -> bool {
        let first_element = || self.uniforms.get(&format!("{name}[0]"));
        let Some(uniform) = self.uniforms.get(name).or_else(first_element) else {
            return false;
        };
        let element = if uniform.is_in_array_of_blocks { element } else { 0 };
        let places = uniform.words.iter().map(|&at| (uniform.block, element, at));
        memory.extend(places.zip(words.iter().copied()));
        true
    }

    /// `uniforms` is the stage's own memory, and `storage` is what all stages share.
    pub fn run(
        &self,
        lanes: usize,
        input: impl Fn(&Port, usize) -> u32,
        uniforms: &Memory,
        storage: &Memory,
    ) -> Outcome<Results> {
        let input = |slot, lane| {
            let port = self.inputs.iter().find(|port| port.slot == slot);
            port.map_or(0, |port| input(port, lane))
        };
        let read = |word: Word| {
            let found = match word {
                (Bound::Uniforms(_), ..) => uniforms.get(&word),
                _ => storage.get(&shared_place(word)),
            };
            found.copied().unwrap_or(0)
        };
        let mut results = self.program.run(lanes, &input, &read).map_err(Stop::Failed)?;
        let stores = results.stores.into_iter().map(|(word, bits)| (shared_place(word), bits));
        results.stores = stores.collect();
        Ok(results)
    }
}

/// In OpenGL an array of buffers takes consecutive bindings. Every image is the one texture.
fn shared_place(word: Word) -> Word {
    match word {
        (Bound::Buffer(binding), element, at) => (Bound::Buffer(binding + element), 0, at),
        (Bound::Image(_), row, at) => (Bound::Image(0), row, at),
        _ => word,
    }
}

pub fn built_in(port: &Port) -> Option<BuiltIn> {
    match port.slot {
        Slot::BuiltIn(number, _) => BuiltIn::from_u32(number),
        Slot::Location(..) => None,
    }
}
