//! A back end that exists only here. It is cached, timed out, sharded and merged by the code that
//! serves every back end. The library includes this file, because the trait is not public.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use shaderstat_common::system::process::{Bytes, Limits};
use shaderstat_reports::{Catalogue, Outcome, ResultFormat, Row, Table};

use crate::backend::{Answer, Attempt, Backend, Input, Job, JobRows, Supervisor, Unit};
use crate::measure::merge::merge;
use crate::measure::{Selection, Session};
use crate::side::{Compiler, Config, CorpusSpec, FileSet, Kind, Launcher, Side, SideIdentity};

/// Runs each file as a shell script, and makes a row of each number that it prints.
struct Shell;

impl Backend for Shell {
    fn unit(&self) -> Unit {
        Unit::File
    }

    fn compile(&self, batch: &[&Input], supervisor: &mut Supervisor) -> Result<Attempt> {
        let finished = supervisor.run(Command::new("sh").arg(batch[0].path()), 1, |_| false)?;
        finished.status?;
        let answer = Answer { bytes: finished.stdout.into(), is_cacheable: true };
        Ok(Attempt { finished: vec![(0, Ok(answer))], again: Vec::new() })
    }

    fn rows(&self, job: &Job, answer: &[u8]) -> Result<JobRows> {
        let mut decoded = JobRows::default();
        for (number, stage) in str::from_utf8(answer)?.split_whitespace().zip(["VS", "GS", "FS"]) {
            let mut row = Row::new(job.name(), stage);
            row.metrics.push(("inst".to_owned(), number.parse::<u64>()?.into()));
            decoded.rows.push((row, None));
        }
        Ok(decoded)
    }
}

/// A corpus of these scripts, each of which also adds a byte to the file `log`.
fn corpus(scripts: &[&str]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("shaders")).unwrap();
    for (index, script) in scripts.iter().enumerate() {
        let text = format!("echo >> {:?}\n{script}\n", folder.path().join("log"));
        fs::write(folder.path().join(format!("shaders/{index}.shader_test")), text).unwrap();
    }
    folder
}

/// The results, and how many jobs were compiled for them.
fn measure(folder: &Path, seconds: u64, shard: Option<&str>) -> (Table, usize) {
    let limits = Limits { time: Duration::from_secs(seconds), memory: Bytes(1 << 30) };
    let config = Config::find().unwrap();
    let launcher = Launcher {
        config,
        verify: false,
        limits,
        identifies_files: true,
        builder: Default::default(),
    };
    let selection =
        Selection { shard: shard.map(|it| it.parse().unwrap()), ..Selection::default() };
    let session = Session::new(launcher, selection, Some(folder.join("cache")), 2).unwrap();
    let corpus = CorpusSpec { paths: vec![folder.join("shaders")], ..CorpusSpec::default() };
    let identity = SideIdentity { files: FileSet::of(&[], &[]).ok(), ..SideIdentity::default() };
    let compiler =
        Compiler { backend: Box::new(Shell), identity, gives_statistics: true, _install: None };
    let side = Side {
        name: None,
        kind: Kind::Compiled(session.corpus(&corpus).unwrap(), Box::new(compiler)),
    };
    fs::write(folder.join("log"), "").unwrap();
    let mut measured = session.measure(vec![(Default::default(), vec![side])], None, true).unwrap();
    let table = measured.platforms.remove(0).1.remove(0).table;
    (table, fs::read(folder.join("log")).unwrap().len())
}

#[test]
fn its_jobs_are_cached() {
    let folder = corpus(&["echo 1 2 3", "echo 4 5"]);
    let [(first, compiled), (second, compiled_again)] =
        [(); 2].map(|()| measure(folder.path(), 60, None));
    assert_eq!((first.len(), compiled, compiled_again), (5, 2, 0));
    assert!(first.rows().eq(second.rows()));
}

#[test]
fn a_job_that_hangs_costs_only_its_own_rows() {
    let folder = corpus(&["echo 1 2", "echo 3; sleep 600", "echo 4"]);
    let (table, _) = measure(folder.path(), 2, None);
    let outcomes: Vec<_> = table.rows().map(|row| row.outcome).collect();
    use Outcome::{Compiled, TimedOut};
    assert_eq!(outcomes, [Compiled, Compiled, TimedOut, Compiled]);
}

#[test]
fn its_shards_merge_into_the_rows_of_one_run() {
    let folder = corpus(&["echo 1 2 3", "echo 4", "echo 5 6", "echo 7 8 9"]);
    let shards = ["2/2", "1/2"].map(|shard| {
        let (table, compiled) = measure(folder.path(), 60, Some(shard));
        assert_eq!(compiled, 2);
        let path = folder.path().join(&shard[..1]);
        table.write(ResultFormat::Native, fs::File::create(&path).unwrap()).unwrap();
        path
    });
    let merged = merge(&shards, &Catalogue::builtin()).unwrap();
    assert_eq!(merged.len(), 9);
    assert!(merged.rows().eq(measure(folder.path(), 60, None).0.rows()));
}
