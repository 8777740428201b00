"""Finding the other laptops, and links to them. This is the only code that touches sockets.

`network` is the way in: it offers links to keys, and frames on them, and knows nothing of what a
frame means. Behind it, `discovery` hears of laptops by mDNS, the `dialler` calls them, `listening`
takes their calls, and a `handshake` turns a connection into a `link` inside TLS. `limits` has every
bound and timer, and docs/links.md gives the bytes.

Only the session opens a network. The faces take nothing from here but `advice`, and
`lanplay doctor` measures with `probes`.
"""
