//! How the metrics moved over many revisions.

use crate::render::{html, json, trend_csv};
use crate::text::on_platform;
use crate::trend::{Revision, Track, Trend};
use crate::{Catalogue, Error, Format, Options, Table};
use indexmap::IndexMap;

/// Far more than a page can draw, and few enough that its lists stay small.
const MAX_REVISIONS: usize = 10_000;

/// The results of many revisions, added oldest first. Only each platform's newest table is kept.
///
/// ```
/// use shaderstat_reports::{Catalogue, Format, History, Options, Revision, Row, Table};
///
/// let mut history = History::new(Options::default(), Catalogue::builtin());
/// for (commit, instructions) in [("a1b2c3d", 40_u64), ("e4f5a6b", 30)] {
///     let mut row = Row::new("shaders/game/sky.spv", "FS");
///     row.metrics.push(("inst".into(), instructions.into()));
///     let mut table = Table::new();
///     table.push(&row)?;
///     history.start_revision(Revision::new(commit))?;
///     history.add("v3d", table)?;
/// }
/// assert!(history.text_in(Format::Html)?.contains("40 -&gt; 30 (-25.00%)"));
/// # Ok::<(), shaderstat_reports::Error>(())
/// ```
#[derive(Debug)]
pub struct History {
    options: Options,
    catalogue: Catalogue,
    trend: Trend,
    /// By the name of the platform, in the order of `trend.platforms`.
    newest: IndexMap<String, Option<Table>>,
}

impl History {
    /// The formats that a history has.
    pub const FORMATS: [Format; 3] = [Format::Html, Format::Csv, Format::Json];

    /// A history of no revision yet. The options choose its metrics, stages and applications.
    pub fn new(options: Options, catalogue: Catalogue) -> Self {
        let trend = Trend { notes: Trend::describe_selection(&options), ..Trend::default() };
        Self { options, catalogue, trend, newest: IndexMap::new() }
    }

    /// Starts the next revision, to which the results that are added next belong.
    pub fn start_revision(&mut self, revision: Revision) -> Result<(), Error> {
        let count = self.trend.revisions.len();
        if count == MAX_REVISIONS {
            return Err(Error::Invalid(format!("there are over {MAX_REVISIONS} revisions")));
        }
        self.trend.revisions.push(revision.shown(count, self.options.naming()));
        Ok(())
    }

    /// Adds a platform's results at the current revision. If they have nothing to show, the
    /// history has a gap there, with the reason.
    pub fn add(&mut self, platform: &str, results: Table) -> Result<(), Error> {
        let (revision, index) = self.place(platform)?;
        let (track, newest) = (&mut self.trend.platforms[index], &mut self.newest[index]);
        match track.add(revision, newest.as_ref(), &results, &self.options, &self.catalogue) {
            Ok(()) => *newest = Some(results),
            // An error may quote the names of shaders.
            Err(_) if self.options.anonymise.is_some() => track.add_gap(revision, "no statistics"),
            Err(error) => track.add_gap(revision, &error.to_string()),
        }
        Ok(())
    }

    /// Records why a platform has no results at the current revision.
    pub fn add_gap(&mut self, platform: &str, why: &str) -> Result<(), Error> {
        let (revision, index) = self.place(platform)?;
        self.trend.platforms[index].add_gap(revision, why);
        Ok(())
    }

    /// Adds a sentence that every format shows.
    pub fn add_note(&mut self, note: &str) {
        self.trend.notes.push(on_platform("", note));
    }

    /// The gaps, and whatever else the figures leave out, a line each.
    pub fn notes(&self) -> Vec<String> {
        let gaps = self.trend.platforms.iter().flat_map(|track| {
            track.gaps.iter().map(|gap| {
                let revision = self.trend.revisions[gap.revision].short_id();
                on_platform(&track.name, &format!("no results for {revision}: {}", gap.reason))
            })
        });
        self.trend.notes.iter().cloned().chain(gaps).collect()
    }

    /// The history in one of [`Self::FORMATS`]. Fails if no revision has results.
    pub fn text_in(&self, format: Format) -> Result<String, Error> {
        if self.trend.platforms.iter().all(|track| track.points.is_empty()) {
            let first_gap = self.trend.platforms.iter().find_map(|track| track.gaps.first());
            let why = first_gap.map(|gap| format!(": {}", gap.reason)).unwrap_or_default();
            return Err(Error::NothingToCompare(format!("no revision has results{why}")));
        }
        match format {
            Format::Html => Ok(html::render_trend(&self.trend)),
            Format::Csv => Ok(trend_csv::render(&self.trend)),
            Format::Json => Ok(json::render_trend(&self.trend)),
            _ => Err(Error::Invalid("a history's format is html, csv or json".into())),
        }
    }

    /// The indexes of the current revision and of a platform that has nothing for it yet.
    fn place(&mut self, platform: &str) -> Result<(usize, usize), Error> {
        let Some(revision) = self.trend.revisions.len().checked_sub(1) else {
            return Err(Error::Invalid("results were added before any revision".into()));
        };
        let index = self.newest.get_index_of(platform).unwrap_or_else(|| {
            self.trend.platforms.push(Track::new(platform));
            self.newest.insert_full(platform.into(), None).0
        });
        if self.trend.platforms[index].last_revision() == Some(revision) {
            return Err(Error::Invalid(on_platform(platform, "a revision was added twice")));
        }
        Ok((revision, index))
    }
}
