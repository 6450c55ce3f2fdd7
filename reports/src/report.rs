//! One message about the comparisons of one platform or more.

use crate::causes::{self, Causes, Explanation};
use crate::compare::Comparison;
use crate::gate::Gate;
use crate::platforms::{PlatformReport, Platforms};
use crate::render::{compile_time, csv, html, json, junit, markdown, verdict};
use crate::spool::Spool;
use crate::summary::{ShaderRows, Summary};
use crate::text::on_platform;
use crate::timing::{CompileTime, CompileTimes};
use crate::{Catalogue, Error, Format, Options, Policy, Style, Table, Verdict, render};
use indexmap::IndexSet;
use std::io::{self, Write};

/// The formats that show the default policy's verdict even when the report is not gated.
const FORMATS_WITH_VERDICT: [Format; 3] = [Format::Html, Format::Junit, Format::Verdict];

/// A report, built one platform at a time so that only two tables need be in memory.
#[derive(Debug)]
pub struct Report {
    options: Options,
    catalogue: Catalogue,
    platforms: Platforms,
    spool: Spool,
    summaries: Vec<Summary>,
    /// The compile times and the causes, as the texts that follow Mesa's formats.
    appendices: Vec<String>,
    gate: Gate,
    /// Whether the caller asked for a verdict.
    is_gated: bool,
    notes: Vec<String>,
}

impl Report {
    /// A report on nothing yet.
    pub fn new(options: Options, catalogue: Catalogue) -> Self {
        Self {
            gate: Gate::new(Policy::default(), options.naming()),
            is_gated: false,
            options,
            catalogue,
            platforms: Platforms::default(),
            spool: Spool::default(),
            summaries: Vec::new(),
            appendices: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// A report that also judges each platform, over all its rows whatever the options choose.
    /// Sides that cannot be compared are then no error, but a [`Verdict::CannotTell`].
    pub fn gated(options: Options, catalogue: Catalogue, policy: Policy) -> Self {
        Self {
            gate: Gate::new(policy, options.naming()),
            is_gated: true,
            ..Self::new(options, catalogue)
        }
    }

    /// Compares the two sides of a platform. A report on a single one needs no name for it.
    pub fn add(&mut self, platform: &str, before: &Table, after: &Table) -> Result<(), Error> {
        self.add_timed(platform, before, after, &CompileTimes::default())
    }

    /// Like [`Self::add`], and also reports the change in compile time.
    pub fn add_timed(
        &mut self,
        platform: &str,
        before: &Table,
        after: &Table,
        times: &CompileTimes,
    ) -> Result<(), Error> {
        let (tables, options) = ([before, after], &self.options);
        let comparison = Comparison::new(tables, options, &self.catalogue);
        // A verdict is about every row, whichever of them the options choose to show.
        let unfiltered = options.unfiltered();
        let unfiltered = unfiltered.map(|all| Comparison::new(tables, &all, &self.catalogue));
        let whole = unfiltered.as_ref().unwrap_or(&comparison).as_ref();
        if self.is_gated || FORMATS_WITH_VERDICT.into_iter().any(|format| options.wants(format)) {
            self.gate.judge(platform, tables, whole);
        }
        if self.is_gated && whole.is_err() {
            return Ok(());
        }
        let comparison = comparison?;
        let whole = unfiltered.iter().flatten().next().unwrap_or(&comparison);
        if self.is_gated {
            self.gate.judge_compile_time(platform, CompileTime::new(whole, times, false).as_ref());
        }
        let time = CompileTime::new(&comparison, times, !options.summary_only);
        if let Some(time) = &time {
            let has_details = options.style == Style::Full;
            self.appendices.push(compile_time::render(platform, time, has_details));
        }
        let mut notes = comparison.notes();
        if options.wants_summary() {
            let mut summary =
                Summary::new(platform, &comparison, options, &mut notes, &mut self.spool)?;
            summary.compile_time = time;
            summary.left_out = summary.describe_selection(whole, options);
            if options.wants(Format::Html) {
                let failing = self.gate.failing_rows(platform);
                summary.shader_rows = ShaderRows::new(whole, &mut summary.metrics, failing);
            }
            self.summaries.push(summary);
            let platforms = self.summaries.len();
            self.summaries.iter_mut().for_each(|each| each.shader_rows.share_room(platforms));
        }
        let format = self.text_format(before);
        if format.is_mesa() {
            let body = render::render(platform, &comparison, format, options, &mut notes)?;
            self.platforms.add((platform, before.is_csv), body, &mut self.spool)?;
        } else if options.lists_changes() || options.worst.is_some() || options.best.is_some() {
            notes.push("left out the lists: only the formats of Mesa's scripts have them".into());
        }
        self.note(platform, &notes);
        Ok(())
    }

    /// The shader and stage of each row that [`Self::add_causes`] needs findings for, the worst first.
    pub fn changed_rows<'a>(
        &'a self,
        tables: [&'a Table; 2],
    ) -> Result<Vec<(&'a str, &'a str)>, Error> {
        causes::changed_rows(
            &Comparison::new(tables, &self.options, &self.catalogue)?,
            &self.options,
        )
    }

    /// Says why the platform that was added last changed.
    pub fn add_causes(
        &mut self,
        platform: &str,
        tables: [&Table; 2],
        explanation: &Explanation,
    ) -> Result<(), Error> {
        let comparison = Comparison::new(tables, &self.options, &self.catalogue)?;
        let causes = Causes::new(&comparison, &self.options, explanation)?;
        self.gate.broken_rules(platform).for_each(|check| check.causes = causes.behind(check));
        let omits_loops =
            self.text_format(tables[0]) == Format::ShaderDb && !self.options.ignore_loops;
        self.appendices.push(render::causes::render(platform, &causes, omits_loops));
        if let Some(summary) = self.summaries.last_mut() {
            summary.causes = Some(causes);
        }
        Ok(())
    }

    /// Lists the worst or best shaders of results that have no other side.
    pub fn add_alone(&mut self, platform: &str, results: &Table) -> Result<(), Error> {
        let options = &self.options;
        let is_text =
            options.format.is_none_or(Format::is_mesa) && options.other_formats.is_empty();
        if !is_text || (options.worst.is_none() && options.best.is_none()) {
            return Err(Error::Invalid(
                "one side alone can only show its worst or best shaders, as plain text".into(),
            ));
        }
        let comparison = Comparison::new([results; 2], options, &self.catalogue)?;
        let mut notes = comparison.notes();
        let text = render::extremes(&comparison, options, &mut notes)?;
        let body = PlatformReport::new(text, None);
        self.platforms.add((platform, results.is_csv), body, &mut self.spool)?;
        self.note(platform, &notes);
        Ok(())
    }

    /// Records that results which should be there are not, so that the gate cannot tell.
    pub fn add_missing(&mut self, platform: &str, why: &str) {
        self.gate.doubt(platform, why);
    }

    /// Records a platform whose compiler starts before the change, and not after it. The gate fails.
    pub fn add_failure_to_start(&mut self, platform: &str, why: &str) {
        self.gate.fail_to_start(platform, why);
    }

    /// Records a platform that has no row on either side. The report names it and goes on, and the
    /// gate cannot tell if most platforms are empty.
    pub fn add_empty(&mut self, platform: &str) {
        self.gate.skip_empty(platform);
        self.note(platform, &["left out this platform: both sides are empty".into()]);
    }

    /// The report itself. In Mesa's formats, platforms with similar results share a heading, and
    /// the first is shown.
    ///
    /// # Panics
    ///
    /// If a report of over 64 MB cannot read its temporary file back. [`Self::write`] gives an error
    /// instead, and never holds the whole text in memory.
    pub fn text(&self) -> String {
        self.render(self.options.format.unwrap_or(Format::ShaderDb))
    }

    /// Writes what [`Self::text`] gives or, with a format, what [`Self::text_in`] gives.
    pub fn write(&self, format: Option<Format>, to: impl Write) -> io::Result<()> {
        if format.is_some_and(|format| !self.options.wants(format)) {
            return Err(io::Error::other("the report's options did not ask for this format"));
        }
        let mut to = io::BufWriter::new(to);
        self.write_in(format.or(self.options.format).unwrap_or(Format::ShaderDb), &mut to)?;
        to.flush()
    }

    /// The report in any format that the options asked for.
    pub fn text_in(&self, format: Format) -> Option<String> {
        self.options.wants(format).then(|| self.render(format))
    }

    /// The verdict of a [gated](Self::gated) report.
    pub fn verdict(&self) -> Option<Verdict> {
        self.is_gated.then(|| self.gate.result().verdict)
    }

    /// Why that verdict is [`Verdict::CannotTell`]; empty if it is not.
    pub fn doubts(&self) -> Vec<String> {
        let result = self.is_gated.then(|| self.gate.result());
        result.map(|result| result.doubts).unwrap_or_default()
    }

    /// The verdict and its reasons, as plain text.
    pub fn verdict_text(&self) -> Option<String> {
        self.is_gated.then(|| self.render(Format::Verdict))
    }

    /// Warnings, and whatever the numbers leave out, a line each. Show them beside the text.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    fn text_format(&self, before: &Table) -> Format {
        self.options.format.unwrap_or(if before.is_csv {
            Format::FossilDb
        } else {
            Format::ShaderDb
        })
    }

    fn render(&self, format: Format) -> String {
        let mut bytes = Vec::new();
        self.write_in(format, &mut bytes).expect("the report's temporary file can be read");
        String::from_utf8(bytes).expect("every format is text")
    }

    fn write_in(&self, format: Format, to: &mut impl Write) -> io::Result<()> {
        let (result, summaries) = (self.gate.result(), &self.summaries);
        let requested = self.is_gated.then_some(&result);
        let text = match format {
            Format::Markdown => markdown::render(summaries, requested),
            Format::Html => html::render(summaries, &result, self.is_gated),
            Format::Csv => csv::render(summaries, requested),
            Format::Junit => junit::render(summaries, &result),
            Format::Verdict => verdict::render(&result),
            // These can name every shader of every platform.
            Format::Json => return json::write(summaries, requested, to),
            Format::ShaderDb | Format::FossilDb | Format::Nv => {
                let mut after = self.appendices.clone();
                after.extend(requested.map(verdict::render));
                return self.platforms.write(&after, to);
            }
        };
        to.write_all(text.as_bytes())
    }

    fn note(&mut self, platform: &str, notes: &[String]) {
        let distinct: IndexSet<_> = notes.iter().collect();
        self.notes.extend(distinct.iter().map(|note| on_platform(platform, note)));
    }
}
