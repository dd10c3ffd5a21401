use super::json::Whole;
use super::{GltfError, GltfFile, item};

/// An accessor that has been checked against its buffer, so that any of its elements can be read.
pub(super) struct Accessor<'a> {
    pub count: usize,
    /// Without them, every element is zero.
    dense: Option<Elements<'a>>,
    sparse: Option<(&'a [Replacement], Elements<'a>)>,
}

/// An element that a sparse accessor replaces, and which of its values does so.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Replacement {
    element: u32,
    value: u32,
}

#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    component: Component,
    width: usize,
    normalized: bool,
}

#[derive(Clone, Copy)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(code: Whole) -> Option<Self> {
        match code.0 {
            5120 => Some(Self::I8),
            5121 => Some(Self::U8),
            5122 => Some(Self::I16),
            5123 => Some(Self::U16),
            5125 => Some(Self::U32),
            5126 => Some(Self::F32),
            _ => None,
        }
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

/// How many components an element has.
fn width(kind: &str) -> Option<usize> {
    match kind {
        "SCALAR" => Some(1),
        "VEC2" => Some(2),
        "VEC3" => Some(3),
        "VEC4" | "MAT2" => Some(4),
        "MAT3" => Some(9),
        "MAT4" => Some(16),
        _ => None,
    }
}

impl GltfFile {
    pub(super) fn accessor(&self, index: Whole) -> Result<Accessor<'_>, GltfError> {
        let written = item(&self.root.accessors, index, "accessor")?;
        let unknown = || GltfError::UnknownAccessorType(index.0);
        let layout = Elements {
            bytes: &[],
            stride: 0,
            component: Component::of(written.component_type).ok_or_else(unknown)?,
            width: width(&written.kind).ok_or_else(unknown)?,
            normalized: written.normalized,
        };
        let elements = |view, offset: Option<Whole>, Whole(count), layout: Elements<'static>| {
            let (bytes, stride) = self.view(view)?;
            let size = layout.width * layout.component.size();
            let stride = stride.unwrap_or(size).max(size);
            let needed = u128::from(count.saturating_sub(1)) * stride as u128 + size as u128;
            let bytes = bytes.get(offset.unwrap_or_default().index()..);
            match bytes.filter(|bytes| count == 0 || needed <= bytes.len() as u128) {
                Some(bytes) => Ok(Elements { bytes, stride, ..layout }),
                None => Err(GltfError::AccessorPastBuffer { index: index.0, count }),
            }
        };
        let dense = written.buffer_view.map(|view| elements(view, written.byte_offset, written.count, layout));
        let mut accessor = Accessor { count: written.count.index(), dense: dense.transpose()?, sparse: None };
        let Some(sparse) = &written.sparse else { return Ok(accessor) };
        let component = Component::of(sparse.indices.component_type).ok_or_else(unknown)?;
        let indices = Elements { component, width: 1, normalized: false, ..layout };
        let indices = elements(sparse.indices.buffer_view, sparse.indices.byte_offset, sparse.count, indices)?;
        let values = elements(sparse.values.buffer_view, sparse.values.byte_offset, sparse.count, layout)?;
        let replacements = self.replacements[index.index()].get_or_init(|| replacements(indices, sparse.count.index()));
        accessor.sparse = Some((replacements, values));
        Ok(accessor)
    }

    /// The accessor of something that may be left out.
    pub(super) fn optional_accessor(&self, index: Option<Whole>) -> Result<Option<Accessor<'_>>, GltfError> {
        index.map(|index| self.accessor(index)).transpose()
    }
}

/// Sorted by element.
fn replacements(indices: Elements, count: usize) -> Vec<Replacement> {
    let replacement = |value| Replacement { element: indices.get::<1>(value)[0] as u32, value: value as u32 };
    let mut replacements: Vec<_> = (0..count).map(replacement).collect();
    replacements.sort_unstable();
    replacements
}

impl Accessor<'_> {
    /// The first `N` components of an element. Those that it does not have are 1.
    pub fn get<const N: usize>(&self, index: usize) -> Option<[f64; N]> {
        if index >= self.count {
            return None;
        }
        if let Some((replacements, values)) = self.sparse
            && let Some(last) = replacements[..replacements.partition_point(|own| own.element as usize <= index)].last()
            && last.element as usize == index
        {
            return Some(values.get(last.value as usize));
        }
        Some(self.dense.map_or([0.0; N], |dense| dense.get(index)))
    }
}

impl Elements<'_> {
    fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        let mut numbers = [1.0; N];
        let components = self.bytes[index * self.stride..].chunks_exact(self.component.size());
        for (number, b) in numbers.iter_mut().zip(components).take(self.width) {
            let (value, top): (f64, f64) = match self.component {
                Component::I8 => ((b[0] as i8).into(), i8::MAX.into()),
                Component::U8 => (b[0].into(), u8::MAX.into()),
                Component::I16 => (i16::from_le_bytes([b[0], b[1]]).into(), i16::MAX.into()),
                Component::U16 => (u16::from_le_bytes([b[0], b[1]]).into(), u16::MAX.into()),
                Component::U32 => (u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), u32::MAX.into()),
                Component::F32 => (f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), 1.0),
            };
            *number = match self.component {
                _ if !self.normalized => value,
                // A signed integer has one more value below zero than above it.
                Component::I8 | Component::I16 => (value / top).max(-1.0),
                _ => value / top,
            };
        }
        numbers
    }
}
