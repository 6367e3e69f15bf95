//! Receives HTTP posts from a browser extension, on this machine only.

use super::console;
use crate::Result;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

/// A browser sends every cookie that it has for localhost.
const MAX_HEAD_BYTES: u64 = 64 << 10;
const MAX_BODY_BYTES: u64 = 16 << 20;
const MAX_REQUEST_TIME: Duration = Duration::from_secs(2);

pub struct Inbox<T> {
    pub port: u16,
    arrivals: Receiver<T>,
}

impl<T: Send + 'static> Inbox<T> {
    /// Port 0 means any that is free. A body that `read` rejects is refused.
    pub fn open(port: u16, read: fn(&str) -> Result<T>) -> Result<Self> {
        let cannot = |error: io::Error| format!("cannot listen on port {port}: {error}");
        let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(cannot)?;
        let port = first.local_addr().map_err(cannot)?.port();
        // To a browser `localhost` may be either address, and a machine may lack IPv6.
        let second = match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => return Err(cannot(error)),
            second => second.ok(),
        };
        let (sender, arrivals) = mpsc::channel();
        let sender = Arc::new(Mutex::new(sender));
        for listener in second.into_iter().chain([first]) {
            let sender = sender.clone();
            thread::spawn(move || accept_all(&listener, read, &sender));
        }
        Ok(Inbox { port, arrivals })
    }

    pub fn receive(&self, patience: Duration) -> Option<T> {
        self.arrivals.recv_timeout(patience).ok()
    }
}

fn accept_all<T: Send + 'static>(
    listener: &TcpListener,
    read: fn(&str) -> Result<T>,
    arrivals: &Arc<Mutex<Sender<T>>>,
) {
    for stream in listener.incoming().flatten() {
        // Each request gets a thread, so that a stalled one holds up no other.
        let arrivals = arrivals.clone();
        let _ = thread::Builder::new().spawn(move || serve(&stream, read, &arrivals));
    }
}

fn serve<T>(mut stream: &TcpStream, read: fn(&str) -> Result<T>, arrivals: &Mutex<Sender<T>>) {
    let deadline = Instant::now() + MAX_REQUEST_TIME;
    let mut request = BufReader::new(TimedStream { stream, deadline });
    let outcome = body_of(&mut request).and_then(|body| read(&body).map_err(malformed));
    let status = match &outcome {
        Ok(_) => "200 OK",
        Err(refusal) => refusal.status,
    };
    let response = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    // The answer comes first, as the extension waits only half a second and the script may end
    // with this problem. The lock keeps the next request, which the answer sets off, behind us.
    let Ok(queue) = arrivals.lock() else { return };
    let _ = stream.write_all(response.as_bytes());
    match outcome {
        Ok(value) => {
            let _ = queue.send(value);
        }
        Err(refusal) => {
            console::warn(&format!("refused a request: {}", refusal.cause));
            drop(queue);
            // Closing with unread data would reset the connection, and lose the response.
            let _ = stream.shutdown(std::net::Shutdown::Write);
            let _ = io::copy(&mut request, &mut io::sink());
        }
    }
}

struct Refusal {
    status: &'static str,
    cause: String,
}

fn refusal(status: &'static str, cause: impl ToString) -> Refusal {
    Refusal { status, cause: cause.to_string() }
}

fn malformed(cause: impl ToString) -> Refusal {
    refusal("400 Bad Request", cause)
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        if !matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::WouldBlock) {
            return malformed(error);
        }
        refusal("408 Request Timeout", format!("it took more than {MAX_REQUEST_TIME:?}"))
    }
}

fn body_of(request: &mut impl BufRead) -> Result<String, Refusal> {
    let length = read_head(&mut request.take(MAX_HEAD_BYTES))?;
    if length > MAX_BODY_BYTES {
        return Err(refusal("413 Content Too Large", format!("it is over {MAX_BODY_BYTES} bytes")));
    }
    let mut body = vec![0; length as usize];
    request.read_exact(&mut body)?;
    String::from_utf8(body).map_err(malformed)
}

/// Checks the method and the headers, and returns the length of the body.
fn read_head(head: &mut impl BufRead) -> Result<u64, Refusal> {
    if !read_line(head)?.starts_with("post ") {
        return Err(malformed("it is not a POST"));
    }
    let mut length = None;
    while let Some((name, value)) = read_line(head)?.split_once(':') {
        // Browsers name the sender, and a page cannot pass for an extension.
        let (scheme, _) = value.split_once("://").unwrap_or_default();
        if name == "origin" && !scheme.ends_with("-extension") {
            return Err(refusal("403 Forbidden", "its Origin is a web page"));
        }
        if name == "content-length" {
            length = value.trim().parse().ok();
        }
    }
    length.ok_or(malformed("it has no Content-Length"))
}

/// One line of the head, in lower case.
fn read_line(head: &mut impl BufRead) -> Result<String, Refusal> {
    let mut line = Vec::new();
    head.read_until(b'\n', &mut line)?;
    if !line.ends_with(b"\n") {
        let cause = format!("its headers are cut short, or over {MAX_HEAD_BYTES} bytes");
        return Err(malformed(cause));
    }
    Ok(String::from_utf8_lossy(&line).trim().to_ascii_lowercase())
}

/// A stream with one deadline for all reads, so that a trickle cannot keep it open.
struct TimedStream<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl Read for TimedStream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() {
            return Err(ErrorKind::TimedOut.into());
        }
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_not_answered_before_the_one_ahead_is_queued() {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let mut client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        client.write_all(b"POST / HTTP/1.1\r\nContent-Length: 6\r\n\r\nsecond").unwrap();
        let (sender, arrivals) = mpsc::channel();
        let (sender, stream) = (Mutex::new(sender), listener.accept().unwrap().0);
        thread::scope(|scope| {
            let ahead = sender.lock().unwrap();
            scope.spawn(|| serve(&stream, |body| Ok(body.to_string()), &sender));
            client.set_read_timeout(Some(Duration::from_millis(200))).unwrap();
            assert!(client.read(&mut [0]).is_err());
            ahead.send("first".into()).unwrap();
        });
        assert_eq!(Vec::from_iter(arrivals.try_iter()), ["first", "second"]);
    }
}
