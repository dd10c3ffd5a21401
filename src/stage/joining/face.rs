//! The faces of an object, and the joints at which others meet them.

use super::extent::Extent;
use crate::geometry::Station;
use crate::math::{DMat3, DVec3, euler};
use crate::scene::Frame;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::stage) enum Face {
    Front,
    Back,
    Left,
    Right,
    Top,
    Bottom,
}

/// Where something meets a face.
#[derive(Clone, Copy, Debug)]
pub(super) struct Joint {
    /// The axes of the object that has the face.
    turn: DMat3,
    point: DVec3,
    face: Face,
}

impl Face {
    pub const NAMES: [(&str, Self); 8] = [
        ("front", Self::Front),
        ("back", Self::Back),
        ("left", Self::Left),
        ("right", Self::Right),
        ("top", Self::Top),
        ("bottom", Self::Bottom),
        ("start", Self::Back),
        ("end", Self::Front),
    ];

    fn outwards(self) -> DVec3 {
        match self {
            Self::Front => DVec3::NEG_Z,
            Self::Back => DVec3::Z,
            Self::Left => DVec3::NEG_X,
            Self::Right => DVec3::X,
            Self::Top => DVec3::Y,
            Self::Bottom => DVec3::NEG_Y,
        }
    }

    fn opposite(self) -> Self {
        match self {
            Self::Front => Self::Back,
            Self::Back => Self::Front,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            Self::Top => Self::Bottom,
            Self::Bottom => Self::Top,
        }
    }

    /// The turn that points −Z out of it. The top and the bottom need none.
    fn heading(self) -> DMat3 {
        let yaw = match self {
            Self::Front | Self::Top | Self::Bottom => 0.0,
            Self::Left => 90.0,
            Self::Back => 180.0,
            Self::Right => -90.0,
        };
        euler(DVec3::Y * yaw)
    }

    /// Its middle. That of a side is at the height of the floor.
    fn point_of(self, extent: Extent) -> DVec3 {
        if extent.is_empty() {
            return DVec3::ZERO;
        }
        let bounds = extent.whole;
        let outwards = self.outwards();
        let point = DVec3::select(outwards.cmpgt(DVec3::ZERO), bounds.max, bounds.centre());
        let point = DVec3::select(outwards.cmplt(DVec3::ZERO), bounds.min, point);
        if self == Self::Bottom { point } else { point.with_y(extent.floor()) }
    }
}

impl Joint {
    /// On an object that has this box in its own frame.
    pub fn on_box(frame: Frame, extent: Extent, face: Face) -> Self {
        let turn = unmirrored(frame.turn);
        let axes = Frame::rigid(turn, frame.origin());
        let scaled = extent.transformed(&(axes.inverse() * frame).place);
        Self { turn, point: axes.place.transform_point3(face.point_of(scaled)), face }
    }

    /// At one station of a track that has this frame.
    pub fn on_track(frame: Frame, station: &Station, thickness: f64, face: Face, is_level: bool) -> Self {
        let aside = match face {
            Face::Left | Face::Right => station.section().width / 2.0,
            Face::Bottom => thickness,
            Face::Front | Face::Back | Face::Top => 0.0,
        };
        let point = station.position + station.frame() * face.outwards() * aside;
        let turn = frame.turn * if is_level { station.level } else { station.frame() };
        let is_mirrored = turn.determinant() < 0.0;
        let face = if is_mirrored && matches!(face, Face::Left | Face::Right) { face.opposite() } else { face };
        Self { turn: unmirrored(turn), point: frame.place.transform_point3(point), face }
    }

    /// The frame of a track, or of a thing with no size, that begins here and heads away.
    pub fn leaving(self, gap: f64) -> Frame {
        Frame::rigid(self.turn * self.face.heading(), self.point + self.turn * self.face.outwards() * gap)
    }

    /// The frame of a track's end that arrives here.
    pub fn arriving(self) -> Frame {
        Frame::rigid(self.turn * self.face.opposite().heading(), self.point)
    }

    /// The frame that puts a box, which is in that frame, against the face.
    pub fn holding(self, own: Extent, gap: f64) -> Frame {
        let shift = self.face.outwards() * gap - self.face.opposite().point_of(own);
        Frame::rigid(self.turn, self.point + self.turn * shift)
    }
}

/// What is placed against a mirrored object is not mirrored for that.
fn unmirrored(turn: DMat3) -> DMat3 {
    if turn.determinant() < 0.0 { DMat3::from_cols(-turn.x_axis, turn.y_axis, turn.z_axis) } else { turn }
}
