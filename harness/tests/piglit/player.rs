//! Carries out a test's commands, with as much of OpenGL's state as they need.

use shaderstat_common::Stage as Kind;
use shaderstat_compiler::{Options, simulator::Bound};
use shaderstat_corpora::Module;

use crate::{
    Outcome, Stop, launch,
    raster::Triangle,
    script::{Colour, Command, Script, Units, Vertex},
    skip,
    stage::{Memory, Stage},
};

const IDENTITY_SIDES: [f32; 4] = [-1.0, 1.0, -1.0, 1.0];

/// A stage, with the values of its uniforms.
pub struct Loaded {
    pub stage: Stage,
    pub uniforms: Memory,
}

/// What one draw left in the window, with the memory that its pixels are to be shaded with.
struct Draw {
    triangles: Vec<Triangle>,
    uniforms: Memory,
    storage: Memory,
}

pub struct Player<'a> {
    script: &'a Script,
    stages: Vec<(Kind, Loaded)>,
    storage: Memory,
    block_element: u32,
    tolerance: Vec<f32>,
    clear_colour: Colour,
    background: Colour,
    draws: Vec<Draw>,
    texture_size: [u32; 2],
    probes_texture: bool,
}

impl<'a> Player<'a> {
    pub fn play(script: &'a Script, modules: &[Module], options: &Options) -> Outcome {
        let load = |module: &Module| {
            let (stage, uniforms) = (Stage::compile(module, options)?, Memory::new());
            Ok((module.stage(), Loaded { stage, uniforms }))
        };
        let mut player = Self {
            script,
            stages: modules.iter().map(load).collect::<Outcome<_>>()?,
            storage: Memory::new(),
            block_element: 0,
            tolerance: vec![0.01; 4],
            clear_colour: [0.0; 4],
            background: [0.0; 4],
            draws: Vec::new(),
            texture_size: [0; 2],
            probes_texture: false,
        };
        let mut names = player.stages.iter().flat_map(|(_, it)| it.stage.uniforms.keys());
        if names.any(|name| name.starts_with("gl_") && !name.ends_with("ProjectionMatrix")) {
            return skip("runner: other OpenGL commands and state");
        }
        player.project(IDENTITY_SIDES);
        for (command, line) in &script.commands {
            player.command(command).map_err(|stop| match stop {
                Stop::Failed(problem) => Stop::Failed(format!("line {line}: {problem}")),
                skipped => skipped,
            })?;
        }
        Ok(())
    }

    fn command(&mut self, command: &Command) -> Outcome {
        let [width, height] = self.script.size.map(|side| side as f32);
        let buffer_word = |binding, offset, at| (Bound::Buffer(binding), 0, offset / 4 + at);
        match *command {
            Command::ClearColour(ref colour) => {
                self.clear_colour.iter_mut().zip(colour).for_each(|(to, from)| *to = *from);
            }
            Command::Clear => (self.background, self.draws) = (self.clear_colour, Vec::new()),
            Command::Tolerance(ref channels) => self.tolerance = channels.clone(),
            Command::Ortho(sides) => self.project(sides.unwrap_or([0.0, width, 0.0, height])),
            Command::Uniform(ref name, ref words) => {
                if !self.set_uniform(name, words) {
                    return skip("runner: uniforms that it cannot find");
                }
            }
            Command::BlockElement(element) => self.block_element = element,
            Command::DrawRect([x, y, w, h], units) => {
                let corners = [[x, y], [x + w, y], [x, y + h], [x + w, y + h]].map(|[x, y]| {
                    let position = match units {
                        Units::Pixels => [x / width * 2.0 - 1.0, y / height * 2.0 - 1.0],
                        Units::Relative => [x, y],
                    };
                    Vertex::from([("piglit_vertex".into(), position.map(f32::to_bits).into())])
                });
                self.draw(&corners, &[[0, 1, 2], [2, 1, 3]])?;
            }
            Command::DrawTriangles(ref triangles) => self.draw(&self.script.vertices, triangles)?,
            Command::Compute(groups) => {
                launch::workgroups(find(&self.stages, Kind::Compute)?, groups, &mut self.storage)?;
            }
            Command::Texture(size) => self.texture_size = size,
            Command::ProbeTheTexture => self.probes_texture = true,
            Command::Probe(area, units, ref colour) => self.probe(area, units, colour)?,
            Command::BufferData { binding, offset, ref words } => {
                let places = (0..).map(|at| buffer_word(binding, offset, at));
                self.storage.extend(places.zip(words.iter().copied()));
            }
            Command::ProbeBuffer { binding, offset, ref words } => {
                if !self.draws.is_empty() {
                    return skip("runner: fragment shaders that write memory");
                }
                let word = |at| *self.storage.get(&buffer_word(binding, offset, at)).unwrap_or(&0);
                let found: Vec<u32> = (0..words.len() as u32).map(word).collect();
                if found != *words {
                    return Err(Stop::Failed(format!("found {found:?}")));
                }
            }
        }
        Ok(())
    }

    /// Returns whether any stage has the uniform.
    fn set_uniform(&mut self, name: &str, words: &[u32]) -> bool {
        let mut is_found = false;
        for (_, Loaded { stage, uniforms }) in &mut self.stages {
            is_found |= stage.set(uniforms, name, self.block_element, words);
        }
        is_found
    }

    fn project(&mut self, sides: [f32; 4]) {
        let [left, right, bottom, top] = sides;
        let (width, height) = (right - left, top - bottom);
        let columns = [
            [2.0 / width, 0.0, 0.0, 0.0],
            [0.0, 2.0 / height, 0.0, 0.0],
            [0.0, 0.0, if sides == IDENTITY_SIDES { 1.0 } else { -1.0 }, 0.0],
            [-(right + left) / width, -(top + bottom) / height, 0.0, 1.0],
        ];
        let words: Vec<u32> = columns.into_iter().flatten().map(f32::to_bits).collect();
        self.set_uniform("gl_ProjectionMatrix", &words);
        self.set_uniform("gl_ModelViewProjectionMatrix", &words);
    }

    fn draw(&mut self, vertices: &[Vertex], triangles: &[[usize; 3]]) -> Outcome {
        if self.probes_texture || triangles.iter().flatten().any(|&at| at >= vertices.len()) {
            return skip("runner: other OpenGL commands and state");
        }
        let (vertex, fragment) =
            (find(&self.stages, Kind::Vertex)?, find(&self.stages, Kind::Fragment)?);
        let corners =
            launch::vertices(self.script, vertex, &fragment.stage, vertices, &mut self.storage)?;
        let triangles = triangles.iter().map(|three| Triangle(three.map(|at| corners[at].clone())));
        self.draws.push(Draw {
            triangles: triangles.collect(),
            uniforms: fragment.uniforms.clone(),
            storage: self.storage.clone(),
        });
        Ok(())
    }

    /// Checks the corners of an area, the middles of its sides, and its centre.
    fn probe(&self, area: [f32; 4], units: Units, expected: &[f32]) -> Outcome {
        let size = if self.probes_texture { self.texture_size } else { self.script.size };
        let [columns, rows] = [0, 1].map(|axis| {
            let scale = if units == Units::Relative { size[axis] as f32 } else { 1.0 };
            let first = ((area[axis] * scale) as u32).min(size[axis] - 1);
            let span = ((area[axis + 2] * scale) as u32).saturating_sub(1);
            let mut picks = vec![first, first + span / 2, first + span];
            picks.dedup();
            picks
        });
        for pixel in rows.iter().flat_map(|&y| columns.iter().map(move |&x| [x, y])) {
            let found = self.colour(pixel)?.map(|channel| channel.clamp(0.0, 1.0));
            let mut channels = found.iter().zip(expected).zip(&self.tolerance);
            if !channels.all(|((found, expected), most)| (found - expected).abs() <= *most) {
                return Err(Stop::Failed(format!("found {found:?} at {pixel:?}")));
            }
        }
        Ok(())
    }

    fn colour(&self, pixel: [u32; 2]) -> Outcome<Colour> {
        if self.probes_texture {
            let word = |at| self.storage.get(&(Bound::Image(0), pixel[1], pixel[0] * 4 + at));
            return Ok(
                [0, 1, 2, 3].map(|at| word(at).map_or(f32::NAN, |&bits| f32::from_bits(bits)))
            );
        }
        for draw in self.draws.iter().rev() {
            let stage = &find(&self.stages, Kind::Fragment)?.stage;
            for triangle in draw.triangles.iter().rev().filter(|it| it.covers(pixel)) {
                if let Some(colour) = triangle.shade(stage, pixel, &draw.uniforms, &draw.storage)? {
                    return Ok(colour);
                }
            }
        }
        Ok(self.background)
    }
}

fn find(stages: &[(Kind, Loaded)], kind: Kind) -> Outcome<&Loaded> {
    match stages.iter().find(|(its_kind, _)| *its_kind == kind) {
        Some((_, loaded)) => Ok(loaded),
        None => skip("runner: fixed-function stages"),
    }
}
