//! The native libraries that the program carries, unpacked once into the user's cache folder.

use std::borrow::Cow;
use std::io::{self, Cursor};
use std::path::PathBuf;

use zip::ZipArchive;

use super::ReadError;
use crate::platform;

/// A debug build leaves the bundle where `build.rs` put it: carrying it would slow every compilation.
macro_rules! bundle {
    ($name:literal) => {
        || {
            #[cfg(debug_assertions)]
            return std::fs::read(concat!(env!("OUT_DIR"), "/", $name)).map(Cow::Owned);
            #[cfg(not(debug_assertions))]
            return Ok(Cow::Borrowed(&include_bytes!(concat!(env!("OUT_DIR"), "/", $name))[..]));
        }
    };
}

pub struct Library {
    /// Starts with part of the wheel's hash, so that versions never mix.
    file_name: &'static str,
    bundle: fn() -> io::Result<Cow<'static, [u8]>>,
}

pub const PDFIUM: Library = Library { file_name: env!("VOUCH_PYPDFIUM2_FILE"), bundle: bundle!("pypdfium2.zip") };
pub const ONNX_RUNTIME: Library =
    Library { file_name: env!("VOUCH_ONNXRUNTIME_FILE"), bundle: bundle!("onnxruntime.zip") };

impl Library {
    pub fn path(&self) -> Result<PathBuf, ReadError> {
        let folder = platform::cache_folder().map_err(|error| ReadError::Unavailable(error.to_string()))?;
        let path = folder.join(self.file_name);
        let unpack = || {
            platform::create_private_folder(&folder)?;
            // Several workers may do this at once: each renames a whole file into place.
            let mut file = tempfile::NamedTempFile::new_in(&folder)?;
            io::copy(&mut ZipArchive::new(Cursor::new((self.bundle)()?))?.by_index(0)?, &mut file)?;
            file.as_file().sync_all()?;
            io::Result::Ok(file.persist(&path)?)
        };
        if !path.exists()
            && let Err(error) = unpack()
            && !path.exists()
        {
            return Err(ReadError::Unavailable(format!("{} cannot be written ({error})", path.display())));
        }
        Ok(path)
    }
}
