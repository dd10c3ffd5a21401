use std::collections::BTreeMap;

use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::{GltfError, GltfFile, item};

/// An accessor that has been checked against its buffer, so that any of its elements can be read.
pub(super) struct Accessor<'a> {
    pub count: usize,
    /// Without them, every element is zero.
    dense: Option<Elements<'a>>,
    sparse: Option<(BTreeMap<usize, usize>, Elements<'a>)>,
}

#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    component: ComponentType,
    width: usize,
    normalized: bool,
}

impl GltfFile {
    pub(super) fn accessor(&self, index: Index<json::Accessor>) -> Result<Accessor<'_>, GltfError> {
        let written = item(&self.root.accessors, index, "accessor")?;
        let unknown = || GltfError::UnknownAccessorType(index.value());
        let Valid(component) = &written.component_type else { return Err(unknown()) };
        let Valid(kind) = &written.type_ else { return Err(unknown()) };
        let layout = Elements {
            bytes: &[],
            stride: 0,
            component: component.0,
            width: kind.multiplicity(),
            normalized: written.normalized,
        };
        let elements = |view, offset: u64, count: u64, layout: Elements<'static>| {
            let (bytes, stride) = self.view(view)?;
            let size = layout.width * layout.component.size();
            let stride = stride.unwrap_or(size).max(size);
            let needed = u128::from(count.saturating_sub(1)) * stride as u128 + size as u128;
            match bytes.get(offset as usize..).filter(|bytes| count == 0 || needed <= bytes.len() as u128) {
                Some(bytes) => Ok(Elements { bytes, stride, ..layout }),
                None => Err(GltfError::AccessorPastBuffer { index: index.value(), count }),
            }
        };
        let offset = written.byte_offset.map_or(0, |offset| offset.0);
        let dense = written.buffer_view.map(|view| elements(view, offset, written.count.0, layout)).transpose()?;
        let mut accessor = Accessor { count: written.count.0 as usize, dense, sparse: None };
        if let Some(json::accessor::sparse::Sparse { count, indices, values, .. }) = &written.sparse {
            let Valid(component) = &indices.component_type else { return Err(unknown()) };
            let places = Elements { component: component.0, width: 1, normalized: false, ..layout };
            let places = elements(indices.buffer_view, indices.byte_offset.0, count.0, places)?;
            let places = (0..count.0 as usize).map(|k| (places.get(k)[0] as usize, k)).collect();
            accessor.sparse = Some((places, elements(values.buffer_view, values.byte_offset.0, count.0, layout)?));
        }
        Ok(accessor)
    }
}

impl Accessor<'_> {
    /// Components that the element does not have are 1.
    pub fn get(&self, index: usize) -> Option<[f64; 4]> {
        let replaced = self.sparse.as_ref().and_then(|(places, values)| Some(values.get(*places.get(&index)?)));
        (index < self.count).then(|| replaced.or_else(|| Some(self.dense?.get(index))).unwrap_or_default())
    }
}

impl Elements<'_> {
    fn get(&self, index: usize) -> [f64; 4] {
        let mut numbers = [1.0; 4];
        let components = self.bytes[index * self.stride..].chunks_exact(self.component.size());
        for (number, b) in numbers.iter_mut().zip(components).take(self.width) {
            let (value, top): (f64, f64) = match self.component {
                ComponentType::I8 => ((b[0] as i8).into(), i8::MAX.into()),
                ComponentType::U8 => (b[0].into(), u8::MAX.into()),
                ComponentType::I16 => (i16::from_le_bytes([b[0], b[1]]).into(), i16::MAX.into()),
                ComponentType::U16 => (u16::from_le_bytes([b[0], b[1]]).into(), u16::MAX.into()),
                ComponentType::U32 => (u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), u32::MAX.into()),
                ComponentType::F32 => (f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), 1.0),
            };
            *number = if self.normalized { value / top } else { value };
        }
        numbers
    }
}
