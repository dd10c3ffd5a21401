//! What a drag of the handles changes, and how it snaps.

use bevy::math::{DMat3, DQuat, DVec3};
use bevy::prelude::*;
use tiltway::stage::edit::{Address, Data, Document, Edited, Grip, Snapper, Survey};

use super::state::Editor;

/// It is made as the drag begins, and each of its edits is of the whole drag so far.
pub struct Dragged {
    pub snapper: Snapper,
    subject: Subject,
}

enum Subject {
    Start(StartGrip),
    /// They turn together about `centre`, and each is scaled by itself.
    Objects {
        grips: Vec<Grip>,
        centre: DVec3,
    },
}

struct StartGrip {
    /// Of its table.
    address: Address,
    /// The axes that its keys are in: those of the object that it is `on`, or the world's.
    axes: DMat3,
}

impl Dragged {
    pub fn of_selection(editor: &mut Editor) -> Option<Self> {
        if let Some(start) = editor.selected_start() {
            let grip = StartGrip::new(editor);
            return Some(Self { snapper: Snapper::of_point(start.position), subject: Subject::Start(grip) });
        }
        let key = editor.animation_key;
        editor.arrange(|survey, document, entries| {
            let grips = Survey::leaders(document, entries).into_iter().map(|entry| survey.grip(entry));
            let mut grips = grips.collect::<Edited<Vec<_>>>()?;
            if let ([grip], [_]) = (&mut grips[..], entries) {
                grip.key = key;
            }
            let centre = survey.grip(entries[entries.len() - 1])?.centre_of_turning();
            Ok(Self { snapper: survey.snapper(document, entries)?, subject: Subject::Objects { grips, centre } })
        })
    }

    pub fn move_by(&self, document: &mut Document, shift: DVec3) -> Edited {
        match &self.subject {
            Subject::Start(start) => start.move_by(document, shift),
            Subject::Objects { grips, .. } => grips.iter().try_for_each(|grip| grip.move_by(document, shift)),
        }
    }

    pub fn turn_by(&self, document: &mut Document, turn: DQuat) -> Edited {
        match &self.subject {
            Subject::Start(start) => start.turn_by(document, turn),
            Subject::Objects { grips, centre } => match &grips[..] {
                [only] if only.centre_of_turning() == *centre => only.turn_by(document, turn),
                _ => grips.iter().try_for_each(|grip| grip.turn_about(document, turn, *centre)),
            },
        }
    }

    pub fn scale_by(&self, document: &mut Document, factors: DVec3, step: f64) -> Edited {
        match &self.subject {
            Subject::Start(_) => Ok(()),
            Subject::Objects { grips, .. } => grips.iter().try_for_each(|grip| grip.scale_by(document, factors, step)),
        }
    }
}

impl StartGrip {
    fn new(editor: &mut Editor) -> Self {
        let address = editor.selection().address();
        let on = editor.file.document.data().at(&address.key("on")).and_then(Data::as_text);
        let ground = on.and_then(|id| editor.preview.stage.find(id));
        Self { address, axes: ground.map_or(DMat3::IDENTITY, |ground| editor.preview.frame(ground).turn) }
    }

    fn move_by(&self, document: &mut Document, shift: DVec3) -> Edited {
        let address = self.address.key("position");
        let old = DVec3::from([0, 1, 2].map(|axis| number_at(document, &address.item(axis))));
        let shift = (self.axes.transpose() * shift).map(to_thousandths);
        if shift == DVec3::ZERO {
            return Ok(());
        }
        document.set_vector(
            &address,
            old,
            DVec3::select(shift.cmpeq(DVec3::ZERO), old, (old + shift).map(to_thousandths)),
        )
    }

    fn turn_by(&self, document: &mut Document, turn: DQuat) -> Edited {
        let address = self.address.key("yaw");
        let old = number_at(document, &address);
        let (radians, _, _) = turn.to_euler(EulerRot::YXZ);
        let degrees = to_thousandths(radians.to_degrees() * self.axes.determinant().signum());
        if degrees == 0.0 { Ok(()) } else { document.set_number(&address, old, to_thousandths(old + degrees)) }
    }
}

/// Arithmetic is only added to, so what it comes to does not matter, and it counts as 0.
fn number_at(document: &Document, address: &Address) -> f64 {
    document.data().at(address).and_then(Data::as_number).unwrap_or_default()
}

fn to_thousandths(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}
