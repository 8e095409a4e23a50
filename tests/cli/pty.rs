//! The program at a pseudo-terminal, as a person would run it.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::process::{Child, Command};

use nix::poll::{PollFd, PollFlags, poll};
use nix::pty::{Winsize, openpty};

/// Only a program that hangs waits this long.
const PATIENCE_IN_MILLISECONDS: u16 = 60_000;
/// The line editor turns on bracketed paste as it starts to read, and off as it ends.
const READING: &str = "\x1b[?2004h";

pub struct Screen {
    child: Child,
    terminal: File,
    /// All that was printed up to the latest prompt, escape sequences included.
    pub raw: String,
}

impl Screen {
    /// Starts the program, and gives what it prints up to its first prompt.
    pub fn open(mut command: Command) -> (Screen, String) {
        let pty = openpty(&Winsize { ws_row: 50, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 }, None).unwrap();
        let end = || pty.slave.try_clone().unwrap();
        let child = command.env("TERM", "xterm").stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
        let mut screen = Screen { child, terminal: pty.master.into(), raw: String::new() };
        let greeting = screen.until_prompt();
        (screen, greeting)
    }

    /// Types each line and Enter, and gives what is printed after the last, with its prompt.
    pub fn enter(&mut self, lines: &str) -> String {
        let answers: Vec<String> = lines.split('\n').map(|line| self.press(&format!("{line}\r"))).collect();
        answers.last().unwrap().split_once('\n').unwrap().1.into()
    }

    /// Presses keys that end in a new prompt, or end the program.
    pub fn press(&mut self, keys: &str) -> String {
        self.terminal.write_all(keys.as_bytes()).unwrap();
        self.until_prompt()
    }

    /// Presses Ctrl-D, and gives the exit code.
    pub fn close(mut self) -> Option<i32> {
        self.press("\x04");
        self.child.wait().unwrap().code()
    }

    fn until_prompt(&mut self) -> String {
        let (mut bytes, mut buffer) = (Vec::new(), [0; 4096]);
        let mut waited = 0;
        loop {
            let text = String::from_utf8_lossy(&bytes).into_owned();
            let is_at_prompt =
                text.split_once(READING).is_some_and(|(_, rest)| rest.contains("> ") || rest.contains(". "));
            let mut ready = [PollFd::new(self.terminal.as_fd(), PollFlags::POLLIN)];
            let has_ended = self.child.try_wait().unwrap().is_some();
            let is_idle = poll(&mut ready, if is_at_prompt || has_ended { 0_u16 } else { 20 }).unwrap() == 0;
            // Linux gives an error, and not an end of file, once the other end is closed.
            let count = if is_idle { 0 } else { self.terminal.read(&mut buffer).unwrap_or(0) };
            if count == 0 && (is_at_prompt || has_ended) {
                self.raw += &text;
                return plain(&text);
            }
            waited += u16::from(is_idle) * 20;
            assert!(waited < PATIENCE_IN_MILLISECONDS, "no prompt after:\n{}", plain(&text));
            bytes.extend(&buffer[..count]);
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}

fn plain(text: &str) -> String {
    regex::Regex::new(r"\x1b\[[0-9;?]*[a-zA-Z]|\r").unwrap().replace_all(text, "").into()
}

/// Each piece is in `text`, however its lines are wrapped.
#[track_caller]
pub fn shows(text: &str, pieces: &[&str]) {
    let flat = text.split_whitespace().filter(|word| *word != "│").collect::<Vec<_>>().join(" ");
    pieces.iter().for_each(|piece| assert!(flat.contains(piece), "no {piece:?} in\n{text}"));
}
