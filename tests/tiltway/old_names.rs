//! Each deprecated name still works, as a program written against an earlier release would use it.

#![allow(deprecated)]

#[test]
fn a_deed_is_an_activity() {
    use tiltway::playtest::Deed::Rating;
    use tiltway::playtest::{Activity, Deed};

    let deed: Deed = Rating(4);
    assert_eq!(deed, Activity::Rating(4));
}

#[test]
fn a_playtest_read_error_is_an_archive_error() {
    use tiltway::playtest::ReadError::Foreign;
    use tiltway::playtest::{ReadError, Report};

    let error: ReadError = Report::from_bytes(b"a shopping list").unwrap_err();
    assert!(matches!(error, Foreign));
}

#[test]
fn the_store_s_document_is_a_save_document() {
    use tiltway::save::{Document, SaveDocument};

    #[derive(Default, serde::Serialize, serde::Deserialize)]
    struct Coins {
        count: u32,
    }

    impl Document for Coins {
        const NAME: &'static str = "coins";
        const FORMAT: u32 = 1;

        fn absorb(&mut self, newer: &Self) {
            self.count = newer.count;
        }
    }

    assert_eq!(<Coins as SaveDocument>::NAME, "coins");
}

#[test]
fn a_watch_is_a_promise_checker() {
    use tiltway::sim::{Input, State, step};
    use tiltway::soak::Watch;

    let stage = crate::common::fair();
    let mut state = State::new(&stage);
    let mut watch = Watch::new(&stage, &state);
    step(&stage, &mut state, Input::default());
    assert_eq!(watch.check(&stage, &state), Ok(()));
}

#[test]
fn the_solver_s_attempt_is_a_simulated_attempt() {
    use std::any::TypeId;

    use tiltway::solver::{Attempt, SimulatedAttempt};

    assert_eq!(TypeId::of::<Attempt>(), TypeId::of::<SimulatedAttempt>());
}

#[test]
fn a_model_s_pieces_are_its_submeshes() {
    use tiltway::source::Disk;
    use tiltway::stage::{Piece, Shape, Stage};

    let stage = Stage::load(&Disk, &crate::common::repository().join("stages/1-breakfast/long-spoon.toml")).unwrap();
    let mut shapes = stage.objects.iter().filter_map(|object| object.shape.as_ref());
    let Some(Shape::Model(model)) = shapes.find(|shape| matches!(shape, Shape::Model(_))) else {
        panic!("the stage has a spoon");
    };
    let pieces: Vec<Piece> = model.pieces();
    assert_eq!(pieces[0].positions, model.submeshes()[0].positions);
}
