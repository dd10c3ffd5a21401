//! What all the glTF files of one stage may hold together, so that naming many cannot fill the memory.

use super::GltfError;

pub(super) const MAX_BYTES: u64 = 512 << 20;
pub(super) const MAX_TEXELS: u64 = 1 << 27;
/// A value that is a few bytes of JSON can be hundreds once it is parsed.
pub(super) const MAX_VALUES: u64 = 10_000_000;

/// How much has been spent. Each method fails once any limit has been passed.
#[derive(Default)]
pub(in crate::stage) struct Allowance {
    pub bytes: u64,
    texels: u64,
    pub values: u64,
}

impl Allowance {
    pub(super) fn spend_bytes(&mut self, bytes: &[u8]) -> Result<(), GltfError> {
        self.bytes += bytes.len() as u64;
        self.check()
    }

    pub(super) fn spend_texels(&mut self, width: u32, height: u32) -> Result<(), GltfError> {
        self.texels += u64::from(width) * u64::from(height);
        self.check()
    }

    pub(super) fn spend_values(&mut self, json: &[u8]) -> Result<(), GltfError> {
        self.values += json.iter().filter(|byte| matches!(byte, b',' | b'{' | b'[')).count() as u64;
        self.check()
    }

    pub fn check(&self) -> Result<(), GltfError> {
        if self.bytes > MAX_BYTES {
            Err(GltfError::TooManyBytes)
        } else if self.texels > MAX_TEXELS {
            Err(GltfError::TooManyTexels)
        } else if self.values > MAX_VALUES {
            Err(GltfError::TooManyValues)
        } else {
            Ok(())
        }
    }
}
