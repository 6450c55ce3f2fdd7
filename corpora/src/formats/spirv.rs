//! SPIR-V files, in either byte order. Only the framing is checked; the meaning is the compiler's.

use std::{
    io::{self, BufReader, Read},
    path::Path,
};

use spirv::{ExecutionModel, MAGIC_NUMBER, Op};

use super::EntryPoint;
use crate::{
    Module, Problem, Stage,
    files::{self, MAX_SPIRV_BYTES},
};

const HEADER_BYTES: usize = 20;

pub(crate) fn list(path: &Path) -> Result<Vec<EntryPoint>, Problem> {
    let file = files::open(path)?;
    let size = file.metadata()?.len();
    files::check_size(size, MAX_SPIRV_BYTES)?;
    let entries = entry_points(BufReader::with_capacity(1024, file))?;
    if entries.is_empty() {
        // A file cut off before its entry points is damaged, not a library.
        normalize(files::read_bytes(path, MAX_SPIRV_BYTES)?)?;
    }
    Ok(entries)
}

pub(crate) fn read(path: &Path, stage: Stage, entry: &str) -> Result<Module, Problem> {
    Ok(Module::new(stage, entry, normalize(files::read_bytes(path, MAX_SPIRV_BYTES)?)?))
}

pub(super) fn has_magic_number(path: &Path) -> Result<bool, Problem> {
    let mut start = Vec::new();
    files::open(path)?.take(4).read_to_end(&mut start)?;
    Ok(start == MAGIC_NUMBER.to_le_bytes() || start == MAGIC_NUMBER.to_be_bytes())
}

/// Whether a module that starts with these bytes is big-endian.
fn is_big_endian(start: &[u8]) -> Result<bool, Problem> {
    let big_endian = start.starts_with(&MAGIC_NUMBER.to_be_bytes());
    if start.is_empty() {
        Err(Problem::failed("not SPIR-V: the file is empty"))
    } else if !big_endian && !start.starts_with(&MAGIC_NUMBER.to_le_bytes()) {
        Err(Problem::failed("not SPIR-V: it does not start with the magic number 0x07230203"))
    } else if start.len() < HEADER_BYTES {
        Err(truncated("inside the header"))
    } else {
        Ok(big_endian)
    }
}

fn truncated(place: &str) -> Problem {
    Problem::failed(format!("truncated SPIR-V: it ends {place}"))
}

/// Splits an instruction's first word into its opcode and its length in words.
fn decode(first_word: u32) -> Result<(Option<Op>, usize), Problem> {
    match first_word >> 16 {
        0 => Err(Problem::failed("damaged SPIR-V: an instruction has a length of zero")),
        length => Ok((Op::from_u32(first_word & 0xffff), length as usize)),
    }
}

/// Reads no further than the entry points, which come near the start of a module.
pub(crate) fn entry_points(mut input: impl Read) -> Result<Vec<EntryPoint>, Problem> {
    let mut header = Vec::new();
    input.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut header)?;
    let word = if is_big_endian(&header)? { u32::from_be_bytes } else { u32::from_le_bytes };
    let mut next_word = || {
        let mut bytes = [0; 4];
        match input.read_exact(&mut bytes) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(None),
            result => result.map(|()| Some(word(bytes))),
        }
    };
    let mut entries = Vec::new();
    while let Some(first_word) = next_word()? {
        let (op, length) = decode(first_word)?;
        if matches!(op, Some(Op::Name | Op::Decorate | Op::TypeVoid | Op::Function)) {
            break;
        }
        let operands = (1..length)
            .map(|_| next_word()?.ok_or_else(|| truncated("inside an instruction")))
            .collect::<Result<Vec<u32>, Problem>>()?;
        if let (Some(Op::EntryPoint), [model, _function, name @ ..]) = (op, &operands[..]) {
            let name: Vec<u8> = name
                .iter()
                .flat_map(|word| word.to_le_bytes())
                .take_while(|&byte| byte != 0)
                .collect();
            entries.push(EntryPoint {
                stage: stage_of(*model)?,
                name: String::from_utf8_lossy(&name).into_owned(),
            });
        }
    }
    Ok(entries)
}

fn stage_of(model: u32) -> Result<Stage, Problem> {
    use ExecutionModel as Model;
    let unknown = || Problem::unsupported(format!("SPIR-V execution model {model}"));
    Ok(match Model::from_u32(model).ok_or_else(unknown)? {
        Model::Vertex => Stage::Vertex,
        Model::TessellationControl => Stage::TessellationControl,
        Model::TessellationEvaluation => Stage::TessellationEvaluation,
        Model::Geometry => Stage::Geometry,
        Model::Fragment => Stage::Fragment,
        Model::GLCompute => Stage::Compute,
        Model::Kernel => Stage::Kernel,
        Model::TaskNV | Model::TaskEXT => Stage::Task,
        Model::MeshNV | Model::MeshEXT => Stage::Mesh,
        Model::RayGenerationKHR => Stage::RayGeneration,
        Model::IntersectionKHR => Stage::Intersection,
        Model::AnyHitKHR => Stage::AnyHit,
        Model::ClosestHitKHR => Stage::ClosestHit,
        Model::MissKHR => Stage::Miss,
        Model::CallableKHR => Stage::Callable,
    })
}

/// Makes a module little-endian, and checks that it is whole.
pub(crate) fn normalize(mut bytes: Vec<u8>) -> Result<Vec<u8>, Problem> {
    let big_endian = is_big_endian(&bytes)?;
    let (words, []) = bytes.as_chunks_mut::<4>() else {
        return Err(truncated("inside a word"));
    };
    if big_endian {
        words.iter_mut().for_each(|word| word.reverse());
    }
    let mut rest = &words[HEADER_BYTES / 4..];
    let mut functions = Functions::default();
    while let Some(&first_word) = rest.first() {
        let (op, length) = decode(u32::from_le_bytes(first_word))?;
        let (instruction, after) =
            rest.split_at_checked(length).ok_or_else(|| truncated("inside an instruction"))?;
        functions.see(op, instruction);
        rest = after;
    }
    functions.check_complete()?;
    Ok(bytes)
}

/// Functions come last in a module, so one that is cut between instructions lacks part of them.
#[derive(Default)]
struct Functions {
    defined: std::collections::HashSet<[u8; 4]>,
    needed: Vec<[u8; 4]>,
    open: bool,
}

impl Functions {
    fn see(&mut self, op: Option<Op>, instruction: &[[u8; 4]]) {
        match (op, instruction) {
            (Some(Op::Function), &[_, _, id, ..]) => {
                self.defined.insert(id);
                self.open = true;
            }
            (Some(Op::FunctionEnd), _) => self.open = false,
            (Some(Op::EntryPoint), &[_, _, id, ..])
            | (Some(Op::FunctionCall), &[_, _, _, id, ..]) => self.needed.push(id),
            _ => {}
        }
    }

    fn check_complete(&self) -> Result<(), Problem> {
        if self.open {
            Err(truncated("inside a function"))
        } else if self.defined.is_empty() || self.needed.iter().any(|id| !self.defined.contains(id))
        {
            Err(truncated("before all of its functions"))
        } else {
            Ok(())
        }
    }
}
