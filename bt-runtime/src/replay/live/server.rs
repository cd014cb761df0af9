//! Takes connections, and answers one request on each.

use alloc::sync::Arc;
use alloc::{boxed::Box, format, vec, vec::Vec};
use core::time::Duration;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Condvar, Mutex};
use std::thread::{self, Builder};
use std::time::Instant;

use http::{Request, StatusCode};

use super::lock;

/// Each has a thread, and at most one answer in memory. Further ones wait.
const MOST_CONNECTIONS: usize = 32;
/// A connection is closed if its request takes this long, or it reads nothing for this long.
const PATIENCE: Duration = Duration::from_secs(10);
/// A browser sends the cookies of every program on `localhost`, whatever its port.
const MOST_HEAD_BYTES: usize = 1 << 20;
const MOST_HEADERS: usize = 256;

type WriteBody = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()>>;

pub(super) struct Answer {
    pub(super) status: StatusCode,
    pub(super) content_type: &'static str,
    /// The end of the connection ends the body, so this may go on for as long as it likes.
    pub(super) write_body: WriteBody,
}

impl Answer {
    pub(super) fn whole(
        status: StatusCode,
        content_type: &'static str,
        body: impl AsRef<[u8]> + 'static,
    ) -> Self {
        Self { status, content_type, write_body: Box::new(move |out| out.write_all(body.as_ref())) }
    }

    pub(super) fn refusal(status: StatusCode, text: &'static str) -> Self {
        Self::whole(status, "text/plain; charset=utf-8", text)
    }

    fn write(self, out: &mut dyn Write) -> io::Result<()> {
        // A browser sends no `Origin` when another site embeds an answer, so the last three forbid it.
        let head = format!(
            "HTTP/1.1 {}\r\n\
             content-type: {}\r\n\
             connection: close\r\n\
             cache-control: no-store\r\n\
             cross-origin-resource-policy: same-origin\r\n\
             x-content-type-options: nosniff\r\n\
             x-frame-options: DENY\r\n\r\n",
            self.status, self.content_type
        );
        out.write_all(head.as_bytes())?;
        (self.write_body)(out)
    }
}

/// How many connections are open.
#[derive(Default)]
struct Count {
    open: Mutex<usize>,
    has_fallen: Condvar,
}

/// Counts as a connection until it is dropped.
struct Permit(Arc<Count>);

impl Permit {
    fn wait_for(count: &Arc<Count>) -> Self {
        let open = count.has_fallen.wait_while(lock(&count.open), |open| *open >= MOST_CONNECTIONS);
        *open.unwrap_or_else(std::sync::PoisonError::into_inner) += 1;
        Self(Arc::clone(count))
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        *lock(&self.0.open) -= 1;
        self.0.has_fallen.notify_one();
    }
}

/// Serves until the program ends.
pub(super) fn spawn(
    listener: TcpListener,
    answer: impl Fn(&Request<()>) -> Answer + Send + Sync + 'static,
) -> io::Result<()> {
    let (answer, count) = (Arc::new(answer), Arc::default());
    let accept = move || -> io::Result<()> {
        let (permit, answer) = (Permit::wait_for(&count), Arc::clone(&answer));
        let (socket, _) = listener.accept()?;
        let work = move || {
            // If the browser has gone, there is nobody to tell.
            _ = serve(socket, &*answer);
            drop(permit);
        };
        Builder::new().spawn(work).map(drop)
    };
    let work = move || {
        loop {
            // A lack of files or threads may pass.
            if accept().is_err() {
                thread::sleep(Duration::from_millis(100));
            }
        }
    };
    Builder::new().name("live page".into()).spawn(work).map(drop)
}

fn serve(mut socket: TcpStream, answer: &dyn Fn(&Request<()>) -> Answer) -> io::Result<()> {
    socket.set_nodelay(true)?;
    socket.set_read_timeout(Some(PATIENCE))?;
    socket.set_write_timeout(Some(PATIENCE))?;
    match read_request(&mut socket)? {
        Ok(request) => answer(&request),
        Err(status) => Answer::refusal(status, "The request cannot be read."),
    }
    .write(&mut socket)?;
    // To close a socket with input unread would make the other side drop the answer.
    socket.shutdown(Shutdown::Write)?;
    io::copy(&mut socket.take(MOST_HEAD_BYTES as u64), &mut io::sink()).map(drop)
}

/// A connection that brings no whole request gets no answer. Browsers open some in advance, and
/// would take an answer on one for that to their next request.
fn read_request(socket: &mut TcpStream) -> io::Result<Result<Request<()>, StatusCode>> {
    let (began, mut bytes, mut piece) = (Instant::now(), Vec::new(), vec![0; 1 << 16]);
    while bytes.len() < MOST_HEAD_BYTES {
        let length = socket.read(&mut piece)?;
        if length == 0 || began.elapsed() > PATIENCE {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        bytes.extend(&piece[..length]);
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut head = httparse::Request::new(&mut headers);
        match head.parse(&bytes) {
            Ok(httparse::Status::Partial) => {}
            Ok(httparse::Status::Complete(_)) => return Ok(checked(&head)),
            Err(_) => return Ok(Err(StatusCode::BAD_REQUEST)),
        }
    }
    Ok(Err(StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE))
}

fn checked(head: &httparse::Request<'_, '_>) -> Result<Request<()>, StatusCode> {
    let request = Request::builder().method(head.method.unwrap_or_default());
    let request = request.uri(head.path.unwrap_or_default());
    let request =
        head.headers.iter().fold(request, |request, it| request.header(it.name, it.value));
    request.body(()).map_err(|_| StatusCode::BAD_REQUEST)
}
