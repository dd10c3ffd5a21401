//! Each deprecated name still works, as a program written against an earlier release would use it.

#![allow(deprecated)]

#[test]
fn a_deed_is_an_activity() {
    use tiltway::playtest::Deed::Rating;
    use tiltway::playtest::{Activity, Deed};

    let deed: Deed = Rating(4);
    assert_eq!(deed, Activity::Rating(4));
}
