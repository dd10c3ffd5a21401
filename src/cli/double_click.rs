//! The game on Windows, when it was started with no terminal.
//!
//! The program is a console program, since cmd and PowerShell neither wait for any other kind nor give its status.
//! So a double-click opens a console, which the game closes.

use std::io::{self, IsTerminal};
use std::os::windows::io::AsRawHandle;
use std::ptr;

use tiltway::source::printable;
use windows_sys::Win32::System::Console::{
    FreeConsole, GetConsoleProcessList, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MB_SETFOREGROUND, MessageBoxW};

use super::failure::Failure;

/// Closes the console if it was opened for this program alone. A stream that goes to a file or a pipe is kept.
pub fn close_own_console() {
    let mut processes = [0; 2];
    // SAFETY: The count is the array's length.
    let attached = unsafe { GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) };
    if attached != 1 {
        return;
    }
    let streams = [
        (STD_INPUT_HANDLE, io::stdin().is_terminal()),
        (STD_OUTPUT_HANDLE, io::stdout().is_terminal()),
        (STD_ERROR_HANDLE, io::stderr().is_terminal()),
    ];
    for (stream, is_console) in streams {
        if is_console {
            // SAFETY: Rust discards what is written to a null stream. The old handle's number may be given to a file.
            unsafe { SetStdHandle(stream, ptr::null_mut()) };
        }
    }
    // SAFETY: No stream names the console now.
    unsafe { FreeConsole() };
}

/// Shows a failure in a message box, if standard error goes nowhere. It waits until the box is closed.
pub fn show_if_unheard(failure: &Failure) {
    if !io::stderr().as_raw_handle().is_null() {
        return;
    }
    let lines: Vec<String> = failure.to_string().lines().map(printable).collect();
    let text = wide(&format!("Tiltway cannot go on: {}", lines.join("\n")));
    let title = wide("Tiltway");
    // SAFETY: Both strings end with a zero, and outlive the call.
    unsafe { MessageBoxW(ptr::null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR | MB_SETFOREGROUND) };
}

fn wide(text: &str) -> Vec<u16> {
    text.encode_utf16().chain([0]).collect()
}
