//! Puts an export's files in place together, and only over files that Vouch wrote and nobody changed.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

pub(super) const MANIFEST: &str = ".vouch-export.json";
pub(super) const STAGING: &str = ".vouch-unfinished-";

/// What Vouch wrote into a folder.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Manifest {
    /// By path within the folder.
    files: BTreeMap<String, Written>,
}

#[derive(Serialize, Deserialize)]
struct Written {
    /// The export that the file belongs to; the next of that name replaces it.
    export: String,
    /// Two while the file is being replaced, so that a crash leaves either version known.
    sha256: Vec<String>,
}

impl Manifest {
    pub fn lists(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    /// Without a readable manifest no file counts as ours, which is the safe side.
    pub fn of(folder: &Path) -> Self {
        let bytes = fs::read(folder.join(MANIFEST)).unwrap_or_default();
        let mut manifest: Self = serde_json::from_slice(&bytes).unwrap_or_default();
        manifest.files.retain(|name, _| Path::new(name).components().all(|part| matches!(part, Component::Normal(_))));
        manifest
    }
}

pub struct Folder {
    path: PathBuf,
    export: String,
    staging: TempDir,
    names: Vec<String>,
}

impl Folder {
    pub fn open(path: &Path, export: &str) -> Result<Self> {
        let failed = || format!("cannot write to the folder {}", path.display());
        fs::create_dir_all(path).with_context(failed)?;
        let prefix = format!("{STAGING}{export}-");
        for entry in fs::read_dir(path).with_context(failed)?.flatten() {
            if entry.file_name().to_string_lossy().starts_with(&prefix) {
                fs::remove_dir_all(entry.path()).with_context(failed)?;
            }
        }
        let staging = TempDir::with_prefix_in(prefix, path).with_context(failed)?;
        Ok(Self { path: path.to_owned(), export: export.to_owned(), staging, names: Vec::new() })
    }

    pub fn cannot_write(&self, name: &str) -> String {
        format!("cannot write {}", self.path.join(name).display())
    }

    /// A new file that takes its `name`, a path with `/`, on `commit`.
    pub fn create(&mut self, name: &str) -> Result<File> {
        let staged = self.staged(self.names.len());
        self.names.push(name.to_owned());
        File::create(staged).with_context(|| self.cannot_write(name))
    }

    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        io::Write::write_all(&mut self.create(name)?, bytes).with_context(|| self.cannot_write(name))
    }

    fn staged(&self, index: usize) -> PathBuf {
        self.staging.path().join(index.to_string())
    }

    /// The name and SHA-256 of each file so far.
    pub fn hashes(&self) -> Result<Vec<(String, String)>> {
        let hashed = |(index, name): (usize, &String)| {
            Ok((name.clone(), sha256_of(&self.staged(index)).with_context(|| self.cannot_write(name))?))
        };
        self.names.iter().enumerate().map(hashed).collect()
    }

    /// Replaces the last export of this name. Nothing is touched until every file is known to be replaceable.
    pub fn commit(self) -> Result<Vec<PathBuf>> {
        let mut manifest = Manifest::of(&self.path);
        let new = self.hashes()?;
        let names: FxHashSet<_> = self.names.iter().collect();
        let is_stale = |name: &String, written: &Written| written.export == self.export && !names.contains(name);
        let stale: Vec<_> = manifest.files.iter().filter(|(n, w)| is_stale(n, w)).map(|(n, _)| n.clone()).collect();
        for name in self.names.iter().chain(&stale) {
            self.ensure_replaceable(name, manifest.files.get(name))?;
        }
        for (index, (name, hash)) in new.iter().enumerate() {
            let prepare = || {
                File::options().write(true).open(self.staged(index))?.sync_all()?;
                self.path.join(name).parent().map_or(Ok(()), fs::create_dir_all)
            };
            prepare().with_context(|| self.cannot_write(name))?;
            let mut sha256 = manifest.files.remove(name).map(|old| old.sha256).unwrap_or_default();
            sha256.insert(0, hash.clone());
            manifest.files.insert(name.clone(), Written { export: self.export.clone(), sha256 });
        }
        self.save(&manifest)?;

        for (index, name) in self.names.iter().enumerate() {
            fs::rename(self.staged(index), self.path.join(name)).with_context(|| self.cannot_write(name))?;
            manifest.files.get_mut(name).expect("listed above").sha256.truncate(1);
        }
        for name in &stale {
            self.remove(name)?;
            manifest.files.remove(name);
        }
        self.save(&manifest)?;
        Ok(self.names.iter().map(|name| self.path.join(name)).collect())
    }

    fn ensure_replaceable(&self, name: &str, written: Option<&Written>) -> Result<()> {
        let path = self.path.join(name);
        let cause = match (sha256_of(&path), written) {
            (Err(error), _) if error.kind() == ErrorKind::NotFound => return Ok(()),
            (Err(error), _) => format!("cannot be replaced: {error}. If it is open in Excel, close it"),
            (Ok(_), None) => "is in the way, and Vouch did not write it. Move it".to_owned(),
            (Ok(hash), Some(written)) if !written.sha256.contains(&hash) => {
                "has been changed since Vouch wrote it. Move or delete it".to_owned()
            }
            // Windows refuses this while Excel has the file open, as it would the rename.
            (Ok(_), Some(_)) => match File::options().write(true).open(&path) {
                Ok(_) => return Ok(()),
                Err(error) => format!("cannot be replaced: {error}. If it is open in Excel, close it"),
            },
        };
        bail!("{} {cause}, or export to another folder; nothing was replaced", path.display())
    }

    fn remove(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        if path.exists() {
            fs::remove_file(&path).with_context(|| format!("cannot remove the outdated {}", path.display()))?;
        }
        if let Some(subfolder) = path.parent().filter(|&parent| parent != self.path) {
            // Fails, as it should, while anything is left in it.
            fs::remove_dir(subfolder).ok();
        }
        Ok(())
    }

    fn save(&self, manifest: &Manifest) -> Result<()> {
        let staged = self.staging.path().join(MANIFEST);
        fs::write(&staged, serde_json::to_vec_pretty(manifest)?)
            .and_then(|()| fs::rename(&staged, self.path.join(MANIFEST)))
            .with_context(|| self.cannot_write(MANIFEST))
    }
}

fn sha256_of(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            length => hasher.update(&buffer[..length]),
        }
    }
}
