//! How Syzygy files are read.

use std::io;

use shakmaty::Chess;
use shakmaty_syzygy::Tablebase;

/// A mapped file holds no descriptor, so any number of them can be in use.
#[cfg(target_pointer_width = "64")]
pub fn tablebase_reader() -> Tablebase<Chess> {
    // SAFETY: tables are never written once they are made. Like other engines, this relies on the user to leave them be.
    unsafe { Tablebase::with_mmap_filesystem() }
}

#[cfg(all(not(target_pointer_width = "64"), not(target_family = "wasm")))]
pub fn tablebase_reader() -> Tablebase<Chess> {
    Tablebase::new()
}

#[cfg(target_family = "wasm")]
pub fn tablebase_reader() -> Tablebase<Chess> {
    use std::path::{Path, PathBuf};

    use shakmaty_syzygy::filesystem::{Filesystem, RandomAccessFile};

    struct NoFiles;

    impl Filesystem for NoFiles {
        fn regular_file_size(&self, _: &Path) -> io::Result<u64> {
            Err(io::ErrorKind::Unsupported.into())
        }

        fn read_dir(&self, _: &Path) -> io::Result<Vec<PathBuf>> {
            Err(io::ErrorKind::Unsupported.into())
        }

        fn open(&self, _: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
            Err(io::ErrorKind::Unsupported.into())
        }
    }

    Tablebase::with_filesystem(std::sync::Arc::new(NoFiles))
}

/// Whether the system has run out of something, which says nothing against the file.
pub fn is_shortage(error: &io::Error) -> bool {
    // ENFILE and EMFILE, or Windows's ERROR_TOO_MANY_OPEN_FILES. `ErrorKind` has no name for them.
    let too_many_files: &[i32] = if cfg!(windows) { &[4] } else { &[23, 24] };
    error.kind() == io::ErrorKind::OutOfMemory
        || error.raw_os_error().is_some_and(|code| too_many_files.contains(&code))
}
