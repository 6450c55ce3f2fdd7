//! Checks the rules that every pass relies on and must keep.

use super::texture::TextureMode;
use super::{BlockId, Cfg, End, Inst, Operand, Place, Shader, Space, Unit, Value};

type Checked<T = ()> = Result<T, String>;

fn require(holds: bool, problem: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(problem()) }
}

/// Checks the tree, the shape of each instruction, and that each value is defined once and used
/// only where it is visible.
pub fn validate(shader: &Shader) -> Checked {
    let end = check_region(shader, 0, &mut Vec::new())?;
    require(end == shader.blocks.len(), || format!("b{end} is outside the tree"))?;
    let cfg = Cfg::new(&shader.blocks);
    let mut definer: Vec<Option<BlockId>> = vec![None; shader.places];
    for id in 0..shader.blocks.len() {
        check_block(shader, &cfg, id, &mut definer)
            .map_err(|problem| format!("b{id}: {problem}"))?;
    }
    Ok(())
}

/// Returns the first block past the region. `targets` are where jumps may go from inside it.
fn check_region(shader: &Shader, mut id: BlockId, targets: &mut Vec<BlockId>) -> Checked<BlockId> {
    loop {
        let block = shader.blocks.get(id).ok_or_else(|| format!("b{id} is missing"))?;
        let Some(after) = block.end.after() else {
            if let End::Jump { target, .. } = block.end {
                require(targets.contains(&target), || format!("b{id} cannot jump to b{target}"))?;
            }
            return Ok(id + 1);
        };
        let outer = targets.len();
        targets.push(after);
        if let End::Loop { .. } = block.end {
            targets.push(id + 1);
        }
        let mut next = check_region(shader, id + 1, targets)?;
        if let End::If { otherwise, .. } = block.end {
            require(next == otherwise, || format!("the second arm of b{id} starts at b{next}"))?;
            next = check_region(shader, next, targets)?;
        }
        require(next == after, || format!("the block after b{id} is b{next}"))?;
        targets.truncate(outer);
        id = after;
    }
}

fn check_block(
    shader: &Shader,
    cfg: &Cfg,
    id: BlockId,
    definer: &mut [Option<BlockId>],
) -> Checked {
    let block = &shader.blocks[id];
    let reachable = id == 0 || !cfg.predecessors[id].is_empty();
    require(reachable != (block.end == End::Unreachable), || "wrong reachability".into())?;
    require(reachable || block.writes().next().is_none(), || "unreachable code".into())?;
    require(id != 0 || block.params.is_empty(), || "the entry has parameters".into())?;
    for &predecessor in &cfg.predecessors[id] {
        let end = &shader.blocks[predecessor].end;
        let passed = end.receiver(predecessor).map_or(0, |_| end.operands().len());
        require(passed == block.params.len(), || format!("b{predecessor} passes {passed} values"))?;
    }
    let define = |definer: &mut [Option<BlockId>], &value: &Value| {
        let fresh = definer.get_mut(value.index()).is_some_and(|slot| slot.replace(id).is_none());
        require(fresh, || format!("{} is defined twice or out of range", Operand::Var(value)))
    };
    let check_use = |definer: &[Option<BlockId>], operand: &Operand| {
        let visible = match *operand {
            Operand::Var(value) => {
                matches!(definer.get(value.index()), Some(&Some(home)) if cfg.can_see(id, home))
            }
            Operand::Uniform(index) => (index as usize) < shader.uniforms.len(),
            Operand::Imm(_) => true,
        };
        require(visible, || format!("{operand} is not visible here"))
    };
    block.params.iter().try_for_each(|param| define(definer, param))?;
    for inst in &block.insts {
        check_shape(shader, inst).map_err(|problem| format!("`{inst}`: {problem}"))?;
        inst.srcs.iter().try_for_each(|src| check_use(definer, src))?;
        inst.dests.iter().try_for_each(|dest| define(definer, dest))?;
    }
    block.end.operands().iter().try_for_each(|operand| check_use(definer, operand))
}

fn check_shape(shader: &Shader, inst: &Inst) -> Checked {
    let (op, results) = (inst.op, inst.dests.len());
    require(op.takes(inst.srcs.len()), || "wrong number of sources".into())?;
    let allowed = op.most_results().min(1)..=op.most_results();
    require(allowed.contains(&results), || "wrong number of results".into())?;
    if op.unit() == Unit::Texture {
        let mode = TextureMode::from_bits_retain(inst.mode);
        let channels =
            if inst.returns_halves() { mode.pairs().count() } else { mode.channels().count() };
        require(channels == results, || "the channels and the results differ".into())?;
    }
    if op.has_resource() {
        let space = shader.resources.get(inst.resource.0 as usize).ok_or("no such resource")?.space;
        let matches_unit = (space == Space::Texture) == (op.unit() == Unit::Texture);
        require(matches_unit, || "wrong kind of resource".into())?;
        let writes = op.effect() == super::Effect::Write;
        require(!(writes && space.is_read_only()), || "writes read-only memory".into())?;
    }
    Ok(())
}
