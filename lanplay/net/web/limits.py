"""Every bound and timer of the web server. docs/sharing.md explains them to a host."""

from lanplay.net.limits import KIB

# Nobody has to type port 80, and Windows and macOS let any user have it. 0 is any free one.
PORTS = (80, 8080, 0, 0)

MAX_CONNECTIONS = 40
MAX_DOWNLOADS = 24
MAX_DOWNLOADS_PER_ADDRESS = 8
MAX_REQUEST_BYTES = 16 * KIB
REQUESTS_PER_S = 50
REQUEST_BURST = 200
REQUEST_WAIT_S = 0.1

REQUEST_S = 10.0
# For each chunk, and for the whole response.
STALL_S = 30.0
RESPONSE_S = 30 * 60.0
FAREWELL_S = 2.0

CHUNK_BYTES = 64 * KIB
# What all downloads together may have on the way. A heartbeat queues behind that.
IN_FLIGHT_BYTES = 128 * KIB
LEAST_IN_FLIGHT_BYTES = 8 * KIB
