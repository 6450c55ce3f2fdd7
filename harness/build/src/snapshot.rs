//! Records the user's files as a git tree, through an index of ours.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::{Result, ensure};

use super::checkout::Submodule;
use super::git::{Repository, entries, output, output_given};
use super::own_files::OwnFiles;

impl Repository {
    /// The tree of the user's files as they are now, new ones included. Its new objects last until
    /// the next snapshot in this `workspace`.
    pub fn snapshot(&self, workspace: &Path, own: &OwnFiles) -> Result<String> {
        self.write_tree(workspace, Some(own))
    }

    /// Without `own`, which tells new sources from shaderstat's files, it holds only tracked files.
    fn write_tree(&self, workspace: &Path, own: Option<&OwnFiles>) -> Result<String> {
        super::remove_folder(&workspace.join("git/objects"))?;
        fs::create_dir_all(workspace.join("git"))?;
        let index = workspace.join("git/snapshot-index");
        self.copy_index(&index)?;
        let run =
            |arguments: &[&str]| output(self.writer(workspace, &self.top, &index)?.args(arguments));
        let update = |flags: &[&str], paths: Vec<&Path>| -> Result<()> {
            if !paths.is_empty() {
                let mut git = self.writer(workspace, &self.top, &index)?;
                git.arg("update-index").args(flags).args(["-z", "--stdin"]);
                output_given(&mut git, list_in_file(&paths)?.into())?;
            }
            Ok(())
        };

        // Git does not look at a file that it was told to assume unchanged, or to skip.
        let listed = run(&["ls-files", "-v", "-z"])?;
        let tagged = |is_wanted: fn(u8) -> bool| {
            let wanted = entries(&listed).filter(move |entry| is_wanted(entry[0]));
            wanted.map(|entry| as_path(&entry[2..]))
        };
        update(&["--no-assume-unchanged"], tagged(|tag| tag.is_ascii_lowercase()).collect())?;
        // A skipped file that is missing is outside a sparse checkout, and was not deleted.
        let skipped = tagged(|tag| tag.eq_ignore_ascii_case(&b's'));
        let is_present = |path: &&Path| self.top.join(path).symlink_metadata().is_ok();
        update(&["--no-skip-worktree"], skipped.filter(is_present).collect())?;

        run(&["add", "--update"])?;
        if let Some(own) = own {
            let listed = run(&["ls-files", "--others", "--exclude-standard", "-z"])?;
            // A repository inside this one is listed with a slash at its end.
            let new = entries(&listed).map(|path| as_path(path.strip_suffix(b"/").unwrap_or(path)));
            let new = new.filter(|path| !own.contains(&self.top, &self.top.join(path)));
            update(&["--add", "--replace", "--remove"], new.collect())?;
        }
        let tree = run(&["write-tree"])?.to_string_lossy().into_owned();

        // A tree holds only the commit of a submodule, so changes inside one would go unmeasured.
        for Submodule { repository, workspace, commit, .. } in self.submodules(workspace, &tree)? {
            ensure!(
                repository.write_tree(&workspace, None)? == repository.commit(&commit)?.tree,
                "the submodule {} has uncommitted changes; commit them there",
                repository.top.display()
            );
        }
        Ok(tree)
    }

    /// From a copy of the user's index git knows which files it need not read. It trusts only
    /// those that are older than the index, so the copy keeps its time.
    fn copy_index(&self, to: &Path) -> Result<()> {
        match File::open(self.path("index")?) {
            Ok(mut theirs) => {
                let mut copy = File::create(to)?;
                io::copy(&mut theirs, &mut copy)?;
                copy.set_modified(theirs.metadata()?.modified()?)?;
            }
            Err(_) => drop(fs::remove_file(to)),
        }
        Ok(())
    }
}

fn as_path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

/// A temporary file of these paths, each ended by a zero byte.
fn list_in_file(paths: &[&Path]) -> io::Result<File> {
    let ended = paths.iter().flat_map(|path| [path.as_os_str().as_bytes(), b"\0"]);
    let mut file = tempfile::tempfile()?;
    file.write_all(&Vec::from_iter(ended).concat())?;
    file.rewind()?;
    Ok(file)
}
