//! Keeps only as many table files open as the system allows. The others are opened again when they are read.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, RwLock, Weak};

use shakmaty_syzygy::filesystem::{Filesystem, OsFilesystem, RandomAccessFile, ReadHint};

/// Half of these hold every table of up to seven pieces. macOS starts a process with 256.
const WANTED_DESCRIPTORS: u64 = 8192;

/// The other half is left to the rest of the process.
static MOST_OPEN: LazyLock<usize> = LazyLock::new(|| {
    (rlimit::increase_nofile_limit(WANTED_DESCRIPTORS).unwrap_or(256).min(WANTED_DESCRIPTORS) / 2) as usize
});
/// The open files of all engines, since the limit is the process's. The oldest is first.
static OPEN: Mutex<VecDeque<Weak<Slot>>> = Mutex::new(VecDeque::new());

type Slot = RwLock<Option<Box<dyn RandomAccessFile>>>;

pub struct Handles;

struct Handle {
    path: PathBuf,
    slot: Arc<Slot>,
}

impl Filesystem for Handles {
    fn regular_file_size(&self, path: &Path) -> io::Result<u64> {
        OsFilesystem::new().regular_file_size(path)
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        OsFilesystem::new().read_dir(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
        Ok(Box::new(Handle { path: path.into(), slot: Arc::default() }))
    }
}

impl RandomAccessFile for Handle {
    fn read_at(&self, buffer: &mut [u8], offset: u64, hint: ReadHint) -> io::Result<usize> {
        if let Some(file) = &*self.slot.read().unwrap_or_else(PoisonError::into_inner) {
            return file.read_at(buffer, offset, hint);
        }
        let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        let file = loop {
            if open.len() < (*MOST_OPEN).max(1) {
                match OsFilesystem::new().open(&self.path) {
                    Err(error) if is_shortage(&error) && !open.is_empty() => {}
                    opened => break opened?,
                }
            }
            if let Some(oldest) = open.pop_front().and_then(|oldest| oldest.upgrade()) {
                *oldest.write().unwrap_or_else(PoisonError::into_inner) = None;
            }
        };
        open.push_back(Arc::downgrade(&self.slot));
        let mut slot = self.slot.write().unwrap_or_else(PoisonError::into_inner);
        drop(open);
        slot.insert(file).read_at(buffer, offset, hint)
    }
}

/// Whether the system has run out of something, which says nothing against the file.
pub fn is_shortage(error: &io::Error) -> bool {
    // ENFILE and EMFILE, or Windows's ERROR_TOO_MANY_OPEN_FILES. `ErrorKind` has no name for them.
    let too_many_files: &[i32] = if cfg!(windows) { &[4] } else { &[23, 24] };
    error.kind() == io::ErrorKind::OutOfMemory
        || error.raw_os_error().is_some_and(|code| too_many_files.contains(&code))
}
