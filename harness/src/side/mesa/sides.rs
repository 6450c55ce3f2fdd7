//! What the sides of one run have in common when they come from Mesa.

use anyhow::{Result, ensure};
use shaderstat_common::text::printable;

use super::Mesa;
use crate::build::Method;
use crate::build::mesa::MesaBuild;
use crate::output;
use crate::side::plan::Plan;
use crate::side::spec::Spec;

/// Gives every side that is built from a checkout the drivers of them all, so that one build of a
/// revision serves each target, and the two sides are configured alike.
pub fn share_builds(plans: &mut [Plan]) -> Result<()> {
    let sides = plans.iter().filter_map(|plan| plan.mesa.as_ref());
    let (built, others): (Vec<_>, Vec<_>) =
        sides.partition(|it| matches!(it.mesa, Mesa::Checkout(_)));
    ensure!(
        built.windows(2).all(|pair| pair[0].meson == pair[1].meson),
        "both sides are built with the same Meson options, so give meson.NAME=VALUE with --set"
    );
    ensure!(
        others
            .iter()
            .all(|other| other.meson.is_empty() || built.iter().any(|it| it.meson == other.meson)),
        "meson.NAME=VALUE would have no effect, since it is not given to a Mesa checkout"
    );
    let mut shared = MesaBuild::default();
    plans.iter().filter_map(mesa_build).try_for_each(|build| shared.include(build))?;
    for recipe in plans.iter_mut().filter_map(|plan| plan.recipe.as_mut()) {
        if let Method::Mesa(build) = &mut recipe.method {
            build.clone_from(&shared);
        }
    }
    Ok(())
}

/// Says on standard error which Mesa these sides measure, if any.
pub fn announce(specs: impl Iterator<Item = Spec>) {
    let mut all = Vec::new();
    let with_target = specs.filter(|spec| spec.target().is_some());
    for description in with_target.filter_map(|spec| describe(&Plan::new(&spec).ok()?)) {
        if !all.contains(&description) {
            all.push(description);
        }
    }
    if !all.is_empty() {
        output::note!("measuring {}", printable(&all.join(", and ")));
    }
}

fn mesa_build(plan: &Plan) -> Option<&MesaBuild> {
    match &plan.recipe.as_ref()?.method {
        Method::Mesa(build) => Some(build),
        Method::Commands(_) => None,
    }
}

fn describe(plan: &Plan) -> Option<String> {
    Some(match &plan.mesa.as_ref()?.mesa {
        Mesa::Installed => "the installed Mesa".to_owned(),
        Mesa::Prefix(root) => format!("the Mesa that is installed in {}", root.display()),
        Mesa::Checkout(repository) => format!(
            "the Mesa checkout {}, as a {} build",
            repository.top.display(),
            mesa_build(plan)?.configuration.build_type()
        ),
    })
}
