/// The most crossings that are visited in a tick. A lap has two, where it turns back at each end.
const MOST_CROSSINGS: usize = 512;

/// Visits each fraction of the way from one number to another at which a whole number is passed.
pub(super) fn crossings([start, end]: [f64; 2], visit: &mut impl FnMut(f64)) {
    let wholes = std::iter::successors(Some(start.min(end).floor() + 1.0), |whole| Some(whole + 1.0));
    for whole in wholes.take(MOST_CROSSINGS).take_while(|&whole| whole < start.max(end)) {
        visit((whole - start) / (end - start));
    }
}
