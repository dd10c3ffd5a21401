//! What all the glTF files of one stage may hold together, so that naming many cannot fill the memory.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use super::GltfError;
use super::json::Root;
use crate::source::Files;

pub(super) const MAX_FILES: u64 = 10_000;
pub(super) const MAX_BYTES: u64 = 512 << 20;
pub(super) const MAX_TEXELS: u64 = 1 << 27;
pub(super) const MAX_OPTIONAL_FILES: u64 = 10_000;
pub(super) const MAX_OPTIONAL_BYTES: u64 = 512 << 20;
pub(super) const MAX_OPTIONAL_TEXELS: u64 = 1 << 27;
pub(super) const MAX_VALUES: u64 = 10_000_000;
/// An object that is two bytes of JSON can be hundreds once it is parsed.
pub(super) const MAX_JSON_OBJECTS: u64 = 1_000_000;
/// Any number of accessors can share the bytes of these.
pub(super) const MAX_SPARSE_ELEMENTS: u64 = 5_000_000;

/// How much has been spent. Each method fails once any limit has been passed.
///
/// Optional pictures have limits of their own. They spend nothing of the others and never pass their own, so that
/// loading can go on without them.
#[derive(Default)]
pub(in crate::stage) struct Allowance {
    files: u64,
    pub bytes: u64,
    texels: u64,
    optional_files: u64,
    optional_bytes: u64,
    optional_texels: u64,
    pub values: u64,
    json_objects: u64,
    sparse_elements: u64,
}

impl Allowance {
    /// Reads a file, unless that would pass a limit. `name` is what the file that names it calls it.
    pub fn read(&mut self, files: &dyn Files, path: &Path, name: &str) -> Result<Vec<u8>, GltfError> {
        self.files += 1;
        self.check()?;
        match files.read(path, MAX_BYTES - self.bytes) {
            Ok(bytes) => {
                self.spend_bytes(&bytes)?;
                Ok(bytes.into_owned())
            }
            Err(cause) if cause.kind() == ErrorKind::FileTooLarge => {
                self.bytes = MAX_BYTES + 1;
                Err(GltfError::TooManyBytes)
            }
            Err(cause) => Err(GltfError::UnreadableFile { name: name.into(), cause: Arc::new(cause) }),
        }
    }

    pub(super) fn spend_bytes(&mut self, bytes: &[u8]) -> Result<(), GltfError> {
        self.bytes += bytes.len() as u64;
        self.check()
    }

    pub(super) fn spend_texels(&mut self, width: u32, height: u32) -> Result<(), GltfError> {
        self.texels += u64::from(width) * u64::from(height);
        self.check()
    }

    pub(super) fn read_optional(&mut self, files: &dyn Files, path: &Path, name: &str) -> Result<Vec<u8>, GltfError> {
        if self.optional_files >= MAX_OPTIONAL_FILES {
            return Err(GltfError::TooManyOptionalFiles);
        }
        self.optional_files += 1;
        match files.read(path, MAX_OPTIONAL_BYTES - self.optional_bytes) {
            Ok(bytes) => {
                self.spend_optional_bytes(&bytes)?;
                Ok(bytes.into_owned())
            }
            Err(cause) if cause.kind() == ErrorKind::FileTooLarge => Err(GltfError::TooManyOptionalBytes),
            Err(cause) => Err(GltfError::UnreadableFile { name: name.into(), cause: Arc::new(cause) }),
        }
    }

    pub(super) fn spend_optional_bytes(&mut self, bytes: &[u8]) -> Result<(), GltfError> {
        let spent = self.optional_bytes + bytes.len() as u64;
        if spent > MAX_OPTIONAL_BYTES {
            return Err(GltfError::TooManyOptionalBytes);
        }
        self.optional_bytes = spent;
        Ok(())
    }

    pub(super) fn spend_optional_texels(&mut self, width: u32, height: u32) -> Result<(), GltfError> {
        let spent = self.optional_texels + u64::from(width) * u64::from(height);
        if spent > MAX_OPTIONAL_TEXELS {
            return Err(GltfError::TooManyOptionalTexels);
        }
        self.optional_texels = spent;
        Ok(())
    }

    pub(super) fn spend_values(&mut self, json: &str) -> Result<(), GltfError> {
        let count = |sign: char| json.matches(sign).count() as u64;
        let objects = count('{');
        self.json_objects += objects;
        self.values += objects + count('[') + count(',');
        self.check()
    }

    pub(super) fn spend_sparse_elements(&mut self, root: &Root) -> Result<(), GltfError> {
        let counts = root.accessors.iter().filter_map(|accessor| Some(accessor.sparse.as_ref()?.count.0));
        self.sparse_elements = counts.fold(self.sparse_elements, u64::saturating_add);
        self.check()
    }

    pub fn check(&self) -> Result<(), GltfError> {
        if self.files > MAX_FILES {
            Err(GltfError::TooManyFiles)
        } else if self.bytes > MAX_BYTES {
            Err(GltfError::TooManyBytes)
        } else if self.texels > MAX_TEXELS {
            Err(GltfError::TooManyTexels)
        } else if self.values > MAX_VALUES {
            Err(GltfError::TooManyValues)
        } else if self.json_objects > MAX_JSON_OBJECTS {
            Err(GltfError::TooManyJsonObjects)
        } else if self.sparse_elements > MAX_SPARSE_ELEMENTS {
            Err(GltfError::TooManySparseElements)
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Memory;

    fn read_four_optional_bytes(allowance: &mut Allowance) -> Result<Vec<u8>, GltfError> {
        let files = Memory([("a.png".into(), vec![0; 4])].into());
        allowance.read_optional(&files, Path::new("a.png"), "a.png")
    }

    #[test]
    fn an_optional_picture_is_read_when_the_main_limits_have_been_reached() {
        let mut allowance = Allowance { files: MAX_FILES, bytes: MAX_BYTES, ..Allowance::default() };
        assert_eq!(read_four_optional_bytes(&mut allowance).unwrap(), [0; 4]);
        assert!(allowance.check().is_ok());
    }

    #[test]
    fn an_optional_picture_past_its_own_limits_does_not_stop_a_load() {
        let mut allowance = Allowance { optional_bytes: MAX_OPTIONAL_BYTES - 3, ..Allowance::default() };
        assert!(matches!(read_four_optional_bytes(&mut allowance), Err(GltfError::TooManyOptionalBytes)));
        assert!(matches!(allowance.spend_optional_bytes(&[0; 4]), Err(GltfError::TooManyOptionalBytes)));
        allowance.optional_files = MAX_OPTIONAL_FILES;
        assert!(matches!(read_four_optional_bytes(&mut allowance), Err(GltfError::TooManyOptionalFiles)));
        assert!(allowance.check().is_ok());
    }
}
