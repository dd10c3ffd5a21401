//! How a time is written, in the game, on the command line and on a server's pages.

/// Seconds to the millisecond, with minutes where there are any.
pub fn clock(seconds: f64) -> String {
    let thousandths = (seconds.max(0.0) * 1000.0).round() as u64;
    let minutes = thousandths / 60_000;
    let seconds = thousandths / 1000 % 60;
    let rest = thousandths % 1000;
    if minutes == 0 { format!("{seconds}.{rest:03}") } else { format!("{minutes}:{seconds:02}.{rest:03}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_carries_into_the_minutes_when_it_rounds() {
        assert_eq!([7.05, 59.9996, 61.5].map(clock), ["7.050", "1:00.000", "1:01.500"]);
    }
}
